import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from plainwhy.audit.store import Store
from tests.audit.helpers import SUBJECT_ID, make_explanation


def run_writers(mode, location):
    """Run the writers from a separate small process, which is fast and safe to fork, and return its summary."""
    command = [
        sys.executable,
        "-m",
        "tests.audit.concurrent_writers",
        mode,
        location,
        make_explanation("").model_dump_json(),
    ]
    return json.loads(subprocess.run(command, cwd=Path(__file__).parents[2], check=True, stdout=subprocess.PIPE).stdout)


def test_acknowledged_records_survive_200_sigkills(location):
    summary = run_writers("kills", location)
    assert summary["killed"] == 200 and summary["killed_mid_transaction"] > 50 and summary["acknowledged"] > 200
    assert (summary["lost"], summary["duplicated"], summary["partial_batches"], summary["integrity_errors"]) == (
        0,
        0,
        0,
        [],
    )


def test_concurrent_writers_create_one_store_without_duplicates(location):
    summary = run_writers("race", location)
    assert summary["exit_codes"] == [0] * 8 and summary["acknowledged"] == summary["stored"] == (8 + 1) * 20 * 3
    assert (summary["lost"], summary["duplicated"], summary["integrity_errors"]) == (0, 0, [])


def test_store_is_thread_safe(populated_store: Store):
    def replay_and_open_request(actor):
        number = populated_store.decisions.find(SUBJECT_ID, actor=actor)[0].number
        return populated_store.replay(number, actor=actor).result, populated_store.requests.open(
            SUBJECT_ID, actor=actor, allow_second=True
        ).reference

    with ThreadPoolExecutor(8) as executor:
        results = set(executor.map(replay_and_open_request, map(str, range(16))))
    assert results == {("same", f"R{number}") for number in range(1, 17)}
    assert populated_store.verify().ok
