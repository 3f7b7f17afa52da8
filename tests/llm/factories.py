"""Factories for minimal LLM requests."""

from plainwhy.llm.base import LLMRequest, Message


def build_request(text="rent", **options):
    return LLMRequest(messages=(Message(role="user", content=text),), **{"max_tokens": 20, **options})


def build_requests(count, **options):
    return [build_request(f"claim {index}", **options) for index in range(count)]
