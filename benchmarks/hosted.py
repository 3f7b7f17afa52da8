"""Benchmark the hosted writers against sequential SDK calls, on a loopback server with a latency of 1 second."""

import time

from groq import Groq
from openai import OpenAI

from benchmarks.harness import format_number, print_header, print_row, time_call
from plainwhy.llm.client import LLMClient
from tests.llm.factories import build_requests
from tests.llm.fake_server import FakeServer, RecordedRequest, Response, echo_prompt

LATENCY_SECONDS = 1.0
REQUEST_COUNT = 150  # about the number of distinct claims in `make run`
BASELINE_SAMPLE_SIZE = 10  # the sequential time is extrapolated from this many requests


def echo_with_latency(request: RecordedRequest) -> Response:
    time.sleep(LATENCY_SECONDS)
    return echo_prompt(request)


def main() -> None:
    requests = build_requests(REQUEST_COUNT, one_line=True)
    print_header(f"{REQUEST_COUNT} calls", "One after another (s)", "plainwhy (s)", "Times faster")
    for provider, sdk_class in (("openai", OpenAI), ("groq", Groq)):
        with (
            FakeServer(echo_with_latency) as server,
            sdk_class(api_key="none", base_url=server.get_base_url(provider)) as sdk_client,
        ):
            start_time = time.perf_counter()
            for request in requests[:BASELINE_SAMPLE_SIZE]:
                sdk_client.chat.completions.create(model="test-model", messages=request.model_dump()["messages"])
            baseline_seconds = (time.perf_counter() - start_time) * REQUEST_COUNT / BASELINE_SAMPLE_SIZE
            replies, plainwhy_seconds = time_call(
                lambda settings: LLMClient(settings).generate_replies(requests, bypass_cache=True),
                server.build_settings(provider),
            )
        assert not any(reply.failure for reply in replies)
        speedup = baseline_seconds / plainwhy_seconds
        print_row(provider, f"({format_number(baseline_seconds)})", *map(format_number, (plainwhy_seconds, speedup)))
