"""Time recording, verification and answers to requests on SQLite and PostgreSQL, beside the baseline.

Each revision records its own explanations of the same rows, repeated under distinct ids. An answer includes the replay,
the letter in all three formats, and the commit. No two answers are about the same row.
"""

import json
import random
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from benchmarks.harness import choose_size, format_number, format_ratio_cells, print_header, print_row, report_failure
from benchmarks.postgres import reset_database, start_postgres
from benchmarks.projects import HELD_OUT_TASK, Workspace, create_workspace, read_records, write_copies
from benchmarks.revisions import CURRENT, Revision, extract_baseline

DECISION_COUNT, WARM_ANSWER_COUNT = choose_size(10_000, 1000), choose_size(100, 10)
MAX_BASELINE_RATIO = 0.5


class StoreTimings(NamedTuple):
    record_seconds: float
    verify_seconds: float
    first_answer_seconds: float
    median_answer_milliseconds: float
    p95_answer_milliseconds: float


@contextmanager
def create_store_location(database_name: str) -> Iterator[str]:
    if database_name == "SQLite":
        with TemporaryDirectory() as directory:
            yield directory
    else:
        with start_postgres(fsync=True) as socket_directory:
            yield reset_database(socket_directory)


def write_decisions(workspace: Workspace, revision: Revision, path: Path) -> Path:
    workspace.run_explain(workspace.write_rows(WARM_ANSWER_COUNT + 1), path, revision)
    write_copies(path, read_records(path), DECISION_COUNT)
    return path


def choose_subjects() -> list[str]:
    """Return a random copy of each distinct row."""
    rng, row_count = random.Random(0), WARM_ANSWER_COUNT + 1
    return [f"copy-{rng.randrange(index, DECISION_COUNT, row_count)}" for index in range(row_count)]


def measure_store(database_name: str, revision: Revision, decisions_path: Path) -> StoreTimings:
    latencies_path, probe_path = decisions_path.with_suffix(".json"), Path(__file__).with_name("answer_probe.py")
    with create_store_location(database_name) as location:
        record_usage = revision.run_command("plainwhy", "record", decisions_path, "--store", location)
        verify_usage = revision.run_command("plainwhy", "audit", "verify", "--store", location)
        probe_arguments = (location, revision.controller_path, latencies_path, *choose_subjects())
        revision.run_command("python", "-P", probe_path, *probe_arguments)
    first_seconds, *warm_seconds = json.loads(latencies_path.read_text())
    percentiles = 1000 * np.percentile(warm_seconds, [50, 95])
    return StoreTimings(record_usage.seconds, verify_usage.seconds, first_seconds, *percentiles)


def main() -> None:
    baseline = extract_baseline()
    labels = ("`record` (s)", "`audit verify` (s)", "The first answer (s)", "A warm answer, median (ms)")
    with create_workspace() as workspace:
        paths = {
            revision: write_decisions(workspace, revision, workspace.directory / f"decisions-{index}.jsonl")
            for index, revision in enumerate((CURRENT, baseline))
        }
        title = f"{HELD_OUT_TASK}, {DECISION_COUNT:,} decisions"
        print_header("Database", title, "plainwhy", baseline.name, "Ratio", "Target", "Met")
        for database_name in ("SQLite", "PostgreSQL"):
            with report_failure(database_name):
                timings = [measure_store(database_name, revision, path) for revision, path in paths.items()]
                *other_pairs, p95_pair = zip(*timings, strict=True)
                for label, (value, reference) in zip(labels, other_pairs, strict=True):
                    print_row(database_name, label, *map(format_number, (value, reference, value / reference)), "", "")
                label = f"A warm answer, 95th percentile of {WARM_ANSWER_COUNT} (ms)"
                print_row(database_name, label, *format_ratio_cells(*p95_pair, MAX_BASELINE_RATIO))
