"""Read a file of explanations into batches for the store."""

import multiprocessing
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from datetime import date
from itertools import chain, count, islice
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

from more_itertools import chunked

from plainwhy.audit.decisions import BATCH_SIZE
from plainwhy.audit.prepared import PreparedDecision, prepare_decision
from plainwhy.audit.recorder import compare_row_numbers, has_decisions, withdraw_batches
from plainwhy.audit.trail import ROW_PREFIX, AuditTrail
from plainwhy.audit.types import NotFoundError
from plainwhy.errors import PlainwhyError
from plainwhy.evidence.row_identity import has_row_number_id
from plainwhy.files import read_jsonl
from plainwhy.stories.explanation import Explanation

PREFETCH_MIN_BYTES = 50_000_000  # from this file size, a reader process saves more than its startup time


class IngestBatch(NamedTuple):
    decisions: list[PreparedDecision]
    snapshot_examples: list[Explanation]  # the first explanation of each new snapshot id


def iter_ingest_batches(file: Path, prefix: str) -> Generator[IngestBatch, None, None]:
    """Yield the file's batches. Parsing costs as much as storing, so a large file is parsed in a subprocess."""
    is_large = file.is_file() and file.stat().st_size >= PREFETCH_MIN_BYTES
    return (_prefetch_batches if is_large else _read_batches)(file, prefix)


def iter_decision_batches(file: Path, prefix: str) -> Iterator[list[PreparedDecision]]:
    with closing(iter_ingest_batches(file, prefix)) as batches:
        yield from (batch.decisions for batch in batches)


def find_row_prefix(trail: AuditTrail, file: Path) -> str:
    """Return the prefix of the file's row numbers: that of the same table in the store, or else an unused one."""

    def compare_rows(prefix: str) -> set[str]:
        decisions = (
            prepare_decision(item, prefix) for item in read_jsonl(file, Explanation) if has_row_number_id(item)
        )
        results = set[str]()
        # The first rows rule out most tables.
        for batch in chain([list(islice(decisions, 5))], chunked(decisions, BATCH_SIZE)):
            results.add(compare_row_numbers(trail, batch))
            if "different" in results or (results == {"unused"} and not prefix.startswith(ROW_PREFIX)):
                break
        return results

    def iter_prefixes(start: str) -> Iterator[str]:
        return chain([start], (f"{start}{number}/" for number in count(2)))

    if not has_decisions(trail) or not any(map(has_row_number_id, islice(read_jsonl(file, Explanation), 1))):
        return ROW_PREFIX
    # Store format 1 recorded row numbers without ROW_PREFIX.
    for prefix in iter_prefixes(""):
        if (results := compare_rows(prefix)) == {"unused"}:
            break
        if "different" not in results:
            return prefix
    return next(prefix for prefix in iter_prefixes(ROW_PREFIX) if "different" not in compare_rows(prefix))


def withdraw_file(trail: AuditTrail, file: Path, *, actor: str, reason: str, decided_on: date | None) -> int:
    """Withdraw the current decisions that were recorded from `file`, and return their count."""
    batches = iter_decision_batches(file, find_row_prefix(trail, file))
    if withdrawn_count := withdraw_batches(trail, batches, actor=actor, reason=reason, decided_on=decided_on):
        return withdrawn_count
    raise NotFoundError(f"No current decision was recorded from {file}. Check the file, the store and the date.")


def _read_batches(file: Path, prefix: str) -> Generator[IngestBatch, None, None]:
    examples: dict[str, Explanation] = {}

    def prepare_and_track(explanation: Explanation) -> PreparedDecision:
        decision = prepare_decision(explanation, prefix)
        examples.setdefault(decision.snapshot_id, explanation)
        return decision

    seen_count = 0
    for decisions in chunked(map(prepare_and_track, read_jsonl(file, Explanation)), BATCH_SIZE):
        yield IngestBatch(decisions, list(examples.values())[seen_count:])
        seen_count = len(examples)


def _prefetch_batches(file: Path, prefix: str) -> Generator[IngestBatch, None, None]:
    # Unlike a pool, a pipe keeps the reader at most one batch ahead, and ends it if this process is killed.
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    reader = context.Process(target=_send_batches, args=(file, prefix, sender), daemon=True)
    with sender:
        reader.start()
    try:
        while (message := receiver.recv()) is not None:
            if isinstance(message, PlainwhyError):
                raise message
            yield message
    except (EOFError, OSError):
        raise PlainwhyError(f"The process reading {file} stopped early. Record it again to add the rest.") from None
    finally:
        reader.terminate()
        reader.join()
        receiver.close()


def _send_batches(file: Path, prefix: str, sender: Connection) -> None:
    with suppress(BrokenPipeError, KeyboardInterrupt):
        try:
            for batch in _read_batches(file, prefix):
                sender.send(batch)
            sender.send(None)
        except PlainwhyError as error:
            sender.send(error)
