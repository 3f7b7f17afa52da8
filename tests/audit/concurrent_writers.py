"""Fork concurrent writers against a store, and print a JSON summary of acknowledged and stored records.

Usage: python -m tests.audit.concurrent_writers {kills,race} LOCATION EXPLANATION_JSON

Each writer reports over a pipe: the ids of each committed batch and, in `kills` mode, "B" for BEGIN and "C" for COMMIT.
"""

import gc
import json
import os
import random
import signal
import sys
import time
import traceback
from collections import Counter
from itertools import count
from select import select

import alembic.command  # noqa: F401  imported before forking, so that child processes do not repeat the import
from sqlalchemy import Engine, event

from plainwhy.audit.decisions import read_decision_payloads
from plainwhy.audit.store import Store
from plainwhy.stories.explanation import Explanation
from tests.recording import record_decisions

mode, location, template_explanation = sys.argv[1], sys.argv[2], Explanation.model_validate_json(sys.argv[3])
BATCH_SIZE = 3


def write_batch(store, batch_name, write_fd):
    row_ids = [f"{batch_name}:{index}" for index in range(BATCH_SIZE)]
    record_decisions(
        store, [template_explanation.model_copy(update={"id": row_id}) for row_id in row_ids], actor="writer"
    )
    os.write(write_fd, "".join(f"{row_id}\n" for row_id in row_ids).encode())


def fork_writer(target):
    read_fd, write_fd = os.pipe()
    if pid := os.fork():
        os.close(write_fd)
        return pid, os.fdopen(read_fd)
    try:
        target(write_fd)
        os._exit(0)
    except BaseException:
        traceback.print_exc()
        os._exit(1)


def run_kill_scenario():
    """SIGKILL writers in pairs, so that some are killed while waiting for the other writer's lock."""
    store, rng = Store(location, create=True), random.Random(0)
    devnull_fd, start = os.open(os.devnull, os.O_WRONLY), time.perf_counter()
    for batch_index in range(5):
        write_batch(store, f"warm-{batch_index}", devnull_fd)
    max_kill_delay = min(0.03, (time.perf_counter() - start) / 5 * 2)
    store.close()

    def write_forever(name, write_fd):
        @event.listens_for(Engine, "after_cursor_execute")
        def report_transaction_boundary(connection, cursor, statement, *_):
            if statement.startswith(("BEGIN", "COMMIT")):
                os.write(write_fd, statement[0].encode() + b"\n")

        for batch_index in count():
            write_batch(store, f"{name}-{batch_index}", write_fd)

    messages, exit_codes, interrupted_count = [], [], 0
    for round_index in range(100):
        writers = [
            fork_writer(lambda write_fd, name=f"{round_index}-{writer_index}": write_forever(name, write_fd))
            for writer_index in range(2)
        ]
        early_output = dict.fromkeys((reader for _, reader in writers), "")
        while not any(":" in text for text in early_output.values()):
            for reader in select(list(early_output), [], [])[0]:
                chunk = os.read(reader.fileno(), 4096).decode()
                early_output[reader] += chunk or sys.exit("A writer exited before SIGKILL.")
        for pid, _ in rng.sample(writers, 2):
            time.sleep(rng.uniform(0, max_kill_delay))
            os.kill(pid, signal.SIGKILL)
        for pid, reader in writers:
            exit_codes.append(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
            with reader:
                writer_messages = (early_output[reader] + reader.read()).split()
            interrupted_count += writer_messages[-1:] == ["B"]
            messages += writer_messages
    return messages, {"killed": exit_codes.count(-signal.SIGKILL), "killed_mid_transaction": interrupted_count}


def run_race_scenario():
    def write_batches(name, write_fd):
        with Store(location, create=True) as store:
            for batch_index in range(20):
                write_batch(store, f"{name}-{batch_index}", write_fd)
                write_batch(store, f"shared-{batch_index}", write_fd)

    writers = [fork_writer(lambda write_fd, name=name: write_batches(name, write_fd)) for name in range(8)]
    messages = [name for _, reader in writers for name in reader.read().split()]
    return messages, {"exit_codes": [os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) for pid, _ in writers]}


gc.disable()  # Garbage collection would trigger copy-on-write of every page in each child process.
messages, summary = {"kills": run_kill_scenario, "race": run_race_scenario}[mode]()
acknowledged = set(messages) - {"B", "C"}
with Store(location) as store, store.trail.begin_read() as transaction:
    stored_counts = Counter(payload.subject for payload in read_decision_payloads(transaction).values())
    summary |= {
        "acknowledged": len(acknowledged),
        "stored": len(stored_counts),
        "lost": len(acknowledged - stored_counts.keys()),
        "duplicated": stored_counts.total() - len(stored_counts),
        "partial_batches": sum(
            size != BATCH_SIZE for size in Counter(name.split(":")[0] for name in stored_counts).values()
        ),
        "integrity_errors": store.verify().faults,
    }
print(json.dumps(summary))
