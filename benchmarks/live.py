"""Record live decisions from concurrent clients while the server is killed and restarted, and check the store.

For PostgreSQL, set BENCHMARK_STORE to the URL of an empty database.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from benchmarks.harness import format_number, print_header, print_row
from benchmarks.projects import create_credit_workspace
from plainwhy.audit.decisions import read_decision_payloads
from plainwhy.audit.store import Store

MODELS = ("forest", "boosting", "scorecard")  # of the credit tasks
CLIENT_COUNT = 8
TIMEOUT_SECONDS = 300


class Acknowledgement(NamedTuple):
    id: str
    number: int
    story: str
    seconds: float  # of the attempt that was answered
    attempt_count: int
    is_repeat: bool  # an interrupted attempt had already committed


@dataclass
class LoadResult:
    acknowledgements: list[Acknowledgement]
    seconds: float  # from the first request to the last answer
    downtime_seconds: float


class Server:
    """A `plainwhy serve` subprocess. Each start takes a free port, so clients must ask for the current one."""

    def __init__(self, flags: Sequence[str], log_path: Path) -> None:
        self.flags, self._log_path = list(flags), log_path
        self.is_listening = threading.Event()

    def start(self) -> None:
        with self._log_path.open("w") as log:
            command = [sys.executable, "-m", "plainwhy", "serve", "--port=0", *self.flags]
            self.process = subprocess.Popen(command, stderr=log)
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not (match := re.search(r"http://127\.0\.0\.1:(\d+)/", self._log_path.read_text())):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(f"The server did not start:\n{self._log_path.read_text()}")
            time.sleep(0.02)
        self.port = int(match[1])
        self.is_listening.set()

    def kill(self) -> None:
        self.is_listening.clear()
        self.process.kill()
        self.process.wait()


def send_decisions(server: Server, token: str, bodies: Sequence[dict[str, Any]], *, kill_count: int) -> LoadResult:
    """Send each body until it is acknowledged, and kill the running `server` at even intervals."""
    acknowledgements: list[Acknowledgement] = []
    client_state, is_aborted = threading.local(), threading.Event()
    connections: list[HTTPConnection] = []
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def send_decision(body: dict[str, Any]) -> None:
        for attempt_count in range(1, kill_count + 3):
            server.is_listening.wait(TIMEOUT_SECONDS)
            if is_aborted.is_set():
                return
            connection = getattr(client_state, "connection", None)
            if connection is None or connection.port != server.port:
                connection = client_state.connection = HTTPConnection("127.0.0.1", server.port, TIMEOUT_SECONDS)
                connections.append(connection)
            start_time = time.perf_counter()
            try:
                connection.request("POST", "/api/decisions", json.dumps(body).encode(), headers)
                response = connection.getresponse()
                answer = json.loads(response.read())
            except (OSError, HTTPException):
                connection.close()
                continue
            seconds, is_repeat = time.perf_counter() - start_time, response.getheader("Idempotent-Replayed") == "true"
            if response.status != 200 or answer["withheld"]:
                raise RuntimeError(f"The server answered {response.status}: {answer}")
            row_id, story = answer["explanation"]["id"], answer["explanation"]["story"]
            acknowledgements.append(Acknowledgement(row_id, answer["number"], story, seconds, attempt_count, is_repeat))
            return
        raise RuntimeError("A request failed more often than the server was killed.")

    start_time, downtime_seconds = time.perf_counter(), 0.0
    with ThreadPoolExecutor(CLIENT_COUNT) as clients:
        try:
            futures = [clients.submit(send_decision, body) for body in bodies]
            kill_indices = {len(bodies) * number // (kill_count + 1) for number in range(1, kill_count + 1)}
            for index, future in enumerate(futures):
                future.result()
                if index in kill_indices:
                    kill_time = time.perf_counter()
                    server.kill()
                    server.start()
                    downtime_seconds += time.perf_counter() - kill_time
        finally:
            is_aborted.set()
            server.is_listening.set()
    for connection in connections:
        connection.close()
    return LoadResult(acknowledgements, time.perf_counter() - start_time, downtime_seconds)


def check_store(store: Store, acknowledgements: Sequence[Acknowledgement]) -> None:
    """Raise unless the store holds exactly the acknowledged decisions, as answered, and its trail verifies."""
    with store.trail.begin_read() as transaction:
        payloads = read_decision_payloads(transaction)
    stored = sorted((item.explanation.id, number, item.explanation.story) for number, item in payloads.items())
    expected = sorted((item.id, item.number, item.story) for item in acknowledgements)
    if stored != expected:
        raise RuntimeError(f"{len(expected)} decisions were acknowledged, and the {len(stored)} stored ones differ.")
    if faults := store.verify().faults:
        raise RuntimeError(f"The trail is broken: {faults[0]}")


def main(arguments: Sequence[str] = ()) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.live", description=__doc__)
    parser.add_argument("--requests", type=int, default=10_000)
    parser.add_argument("--model", choices=MODELS, default="forest")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--kills", type=int, default=3)
    options = parser.parse_args(arguments)
    with create_credit_workspace(options.model) as workspace:
        directory, release = workspace.directory, workspace.create_release()
        location = os.environ.get("BENCHMARK_STORE", str(directory / "store"))
        rows = pd.read_csv(workspace.write_rows(options.requests)).to_dict("records")
        bodies = [{"row": row, "idempotency_key": f"key-{index}"} for index, row in enumerate(rows)]
        flags = [f"--store={location}", f"--release={release}", f"--workers={options.workers}"]
        with Store(location, create=True) as store:
            token, server = store.users.add("benchmark", "service", actor="benchmark"), Server(flags, directory / "log")
            server.start()
            try:
                result = send_decisions(server, token, bodies, kill_count=options.kills)
            finally:
                server.kill()
            check_store(store, result.acknowledgements)
    count = len(result.acknowledgements)
    median, percentile_99 = 1000 * np.percentile([item.seconds for item in result.acknowledgements], [50, 99])
    print_header(f"{options.model}, {CLIENT_COUNT} clients, --workers {options.workers}", "Value")
    print_row("Decisions acknowledged, each stored once in a trail that verifies", f"{count:,} of {len(bodies):,}")
    print_row("Kills", options.kills)
    print_row("Requests that were sent again", sum(item.attempt_count > 1 for item in result.acknowledgements))
    print_row("Of those, committed before the kill", sum(item.is_repeat for item in result.acknowledgements))
    print_row("Decisions a second, while up", format_number(count / (result.seconds - result.downtime_seconds)))
    print_row("Decisions a second, with the restarts", format_number(count / result.seconds))
    print_row("Median (ms)", format_number(median))
    print_row("99th percentile (ms)", format_number(percentile_99))


if __name__ == "__main__":
    main(sys.argv[1:])
