"""Compare a warm `Explainer` and a running service with the model's own `predict_proba`, in elapsed time.

Every timed row is new to the explainer. For single rows, the calls alternate, and the figures are medians.
"""

import json
import logging
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from statistics import median

import pandas as pd

from benchmarks.harness import (
    choose_size,
    format_number,
    format_ratio_cells,
    print_header,
    print_row,
    report_failure,
    time_call,
)
from benchmarks.live import TIMEOUT_SECONDS, Server
from benchmarks.projects import Workspace, add_ids, create_workspace
from plainwhy import Explainer
from plainwhy.audit.store import Store

TASK_NAMES = ("Lending, forest", "Flights, forest")  # both have 200 trees of depth 10
BATCH_ROW_COUNT, SINGLE_ROW_COUNT, WARM_UP_ROW_COUNT = choose_size(2000, 100), choose_size(60, 10), 5
MAX_BATCH_RATIO, MAX_SINGLE_ROW_RATIO, MAX_HTTP_RATIO = 100, 4, 6


def time_single_rows(
    workspace: Workspace, rows: pd.DataFrame, explain_row: Callable[[pd.DataFrame], object]
) -> tuple[float, float]:
    """Return the median milliseconds of `explain_row` and of `predict_proba`, without the first rows."""
    timings = []
    for index in range(len(rows)):
        row = rows.iloc[[index]]
        timings.append((time_call(explain_row, add_ids(row))[1], time_call(workspace.task.model.predict_proba, row)[1]))
    explain_seconds, predict_seconds = zip(*timings[WARM_UP_ROW_COUNT:], strict=True)
    return 1000 * median(explain_seconds), 1000 * median(predict_seconds)


def time_batch(workspace: Workspace, explainer: Explainer) -> tuple[float, float]:
    """Return the milliseconds of `explain` and the median of five calls of `predict_proba`."""
    rows = workspace.task.sample_rows(BATCH_ROW_COUNT)
    result, explain_seconds = time_call(explainer.explain, add_ids(rows))
    assert len(result.explanations) == len(rows)
    predict_seconds = median(time_call(workspace.task.model.predict_proba, rows)[1] for _ in range(5))
    return 1000 * explain_seconds, 1000 * predict_seconds


@contextmanager
def start_service(workspace: Workspace) -> Iterator[tuple[Callable[[pd.DataFrame], None], float]]:
    """Serve a release. Yield a function that records one declined row, and the seconds until the port opened."""
    location = workspace.directory / "store"
    with Store(location, create=True) as store:
        token = store.users.add("benchmark", "service", actor="benchmark")
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    server = Server([f"--store={location}", f"--release={workspace.create_release()}"], workspace.directory / "log")

    def record_decision(rows: pd.DataFrame) -> None:
        row = dict(zip(rows.columns, rows.to_numpy(object)[0], strict=True))
        body = json.dumps({"row": row, "idempotency_key": row["applicant"]}).encode()
        connection.request("POST", "/api/decisions", body, headers)
        response = connection.getresponse()
        answer = json.loads(response.read())
        if response.status != 200 or answer["withheld"] or response.getheader("Idempotent-Replayed") != "false":
            raise RuntimeError(f"The server answered {response.status}: {answer}")
        assert answer["explanation"]["decision"] == "bad"

    _, startup_seconds = time_call(server.start)
    try:
        with closing(HTTPConnection("127.0.0.1", server.port, TIMEOUT_SECONDS)) as connection:
            yield record_decision, startup_seconds
    finally:
        server.kill()


def measure_task(task_name: str) -> float:
    """Print the task's rows, and return the seconds that its service took to start."""

    def print_timings(work: str, timings: tuple[float, float], max_ratio: float) -> None:
        print_row(task_name, work, *format_ratio_cells(*timings, max_ratio))

    def explain_row(row: pd.DataFrame) -> None:
        (explanation,) = explainer.explain(row).explanations
        assert explanation.decision == "bad"

    with create_workspace(task_name) as workspace:
        other_rows = workspace.task.test_rows[BATCH_ROW_COUNT:]
        declined_rows = other_rows[workspace.task.predict_adverse(other_rows)][: WARM_UP_ROW_COUNT + SINGLE_ROW_COUNT]
        explainer = Explainer(**workspace.options)
        print_timings("One declined row", time_single_rows(workspace, declined_rows, explain_row), MAX_SINGLE_ROW_RATIO)
        batch_timings = time_batch(workspace, explainer)
        print_timings(f"Evidence and story for {BATCH_ROW_COUNT:,} rows", batch_timings, MAX_BATCH_RATIO)
        with start_service(workspace) as (record_decision, startup_seconds):
            http_timings = time_single_rows(workspace, declined_rows, record_decision)
        print_timings("One declined row, gated and recorded over HTTP", http_timings, MAX_HTTP_RATIO)
    return startup_seconds


def main() -> None:
    logging.getLogger("plainwhy").setLevel(logging.ERROR)
    print_header("Task", "Work", "plainwhy (ms)", "`predict_proba` (ms)", "Ratio", "Target", "Met")
    startup_notes = []
    for task_name in TASK_NAMES:
        with report_failure(task_name):
            startup_notes.append(f"{format_number(measure_task(task_name))} s ({task_name})")
    print(f"\n`plainwhy serve --release` opens its port after {' and '.join(startup_notes)}.")
