"""Append decisions to the trail: a first result, a declared second one, or a correction."""

from collections import Counter
from collections.abc import Callable, Iterable
from datetime import date
from typing import Any, Literal

from plainwhy.audit.crypto import SubjectKeys, compute_sha256, to_canonical_json
from plainwhy.audit.decision_history import DecisionEntry, DecisionHistory, RecordOptions, compute_fingerprint, hash_row
from plainwhy.audit.decisions import (
    RECORDED,
    SNAPSHOT_SAVED,
    SUPERSEDED,
    append_withdrawal,
    encode_reason,
    get_pseudonym,
    read_current_decision,
)
from plainwhy.audit.environment import capture_libraries
from plainwhy.audit.prepared import PreparedDecision, prepare_for_subject
from plainwhy.audit.tables import events
from plainwhy.audit.trail import ORIGIN_NOTED, ROW_PREFIX, AuditTrail, ReadTransaction, WriteTransaction
from plainwhy.audit.types import Origin, RecordReceipt, SecondResultError
from plainwhy.stories.explanation import Explanation


def has_decisions(trail: AuditTrail) -> bool:
    with trail.begin_read() as transaction:
        return bool(transaction.read_events(events.c.kind == ORIGIN_NOTED))


def check_batches(trail: AuditTrail, batches: Iterable[list[PreparedDecision]], options: RecordOptions) -> None:
    """Raise what `record_batches` would raise for the decisions already stored, before any batch is committed."""
    conflict_count = 0
    for batch in batches:
        with trail.begin_read() as transaction:
            history = DecisionHistory(transaction, batch)
            conflict_count += sum(history.match(*item, options).kind == "conflict" for item in history.items)
    if conflict_count and options.second_result == "refuse":
        raise SecondResultError(conflict_count)


def compare_row_numbers(trail: AuditTrail, batch: list[PreparedDecision]) -> Literal["unused", "same", "different"]:
    """Return whether the subjects of `batch`, which are row numbers, are in the store, and with which rows."""
    result: Literal["unused", "same"] = "unused"
    with trail.begin_read() as transaction:
        history = DecisionHistory(transaction, batch)
        for lookup, item in history.items:
            if lookup in history.subjects:
                same_row = history.filter_same_row(history.get_records(lookup), history.subjects[lookup], item)
                if not same_row or not (item.subject.startswith(ROW_PREFIX) or history.load(same_row[0]).is_row_number):
                    return "different"
                result = "same"
    return result


def record_batches(
    trail: AuditTrail,
    batches: Iterable[list[PreparedDecision]],
    *,
    actor: str,
    options: RecordOptions,
    origin: Origin,
    save_snapshot: Callable[[str], None] = lambda _: None,
) -> RecordReceipt:
    """Record the decisions that the store lacks. Each batch is durable before the next one is requested.

    `save_snapshot` is called once with the id of each snapshot that these decisions need and the store lacks.
    """
    receipt, attempted_ids = RecordReceipt(), set[str]()
    for batch in batches:
        for snapshot_id in _find_needed_snapshots(trail, batch, options, attempted_ids):
            attempted_ids.add(snapshot_id)
            save_snapshot(snapshot_id)
        with trail.begin_write(actor) as transaction:
            counts = Counter(_record_batch(transaction, batch, receipt, options, origin))
            receipt.unreplayable += sum(
                count for snapshot_id, count in counts.items() if not _has_snapshot(transaction, snapshot_id)
            )
    return receipt


def withdraw_batches(
    trail: AuditTrail, batches: Iterable[list[PreparedDecision]], *, actor: str, reason: str, decided_on: date | None
) -> int:
    """Withdraw the current decisions that were recorded from `batches`, and return their count."""
    withdrawn_count = 0
    for batch in batches:
        with trail.begin_write(actor) as transaction:
            history = DecisionHistory(transaction, batch)
            for lookup, item in history.items:
                for record in history.get_records(lookup):
                    if (
                        record.status == "current"
                        and record.fingerprint == compute_fingerprint(history.subjects[lookup], item)
                        and decided_on in (None, date.fromisoformat(record.details["decided_on"]))
                    ):
                        append_withdrawal(transaction, history.subjects[lookup], record.number, reason=reason)
                        record.status = "withdrawn"
                        withdrawn_count += 1
    return withdrawn_count


def supersede_decision(
    transaction: WriteTransaction, number: int, explanation: Explanation, *, reason: str, decided_on: date | None = None
) -> int:
    """Record `explanation` as the correction of the current decision `number`, and return its number.

    The correction has the subject of the old decision, whatever its own id, and is dated today by default.
    """
    options = RecordOptions(decided_on=decided_on, second_result="correction", reason=reason)
    item = prepare_for_subject(explanation, read_current_decision(transaction, number).subject)
    origin = Origin(libraries=capture_libraries(), row_numbers=item.subject.startswith(ROW_PREFIX))
    keys = transaction.require_pseudonym(get_pseudonym(transaction, number))
    day = (decided_on or date.today()).isoformat()
    record = append_decision(transaction, keys, item, options, day, ensure_origin(transaction, origin), number)
    transaction.flush()
    return record.number


def _record_batch(
    transaction: WriteTransaction,
    batch: list[PreparedDecision],
    receipt: RecordReceipt,
    options: RecordOptions,
    origin: Origin,
) -> list[str]:
    """Record `batch`, and return the snapshot id of each decision that was recorded or is known."""
    history = DecisionHistory(transaction, batch)
    receipt.erased += len(batch) - len(history.items)
    subjects = history.subjects = transaction.ensure_subjects(lookup for lookup, _ in history.items)
    origins: dict[bool, int] = {}
    snapshot_ids, conflict_count = [], 0
    # Append in pseudonym order, so that an event's position does not reveal its row in the file.
    for lookup, item in sorted(history.items, key=lambda pair: subjects[pair[0]].pseudonym):
        kind, earlier = history.match(lookup, item, options)
        if kind == "conflict":
            conflict_count += 1
            continue
        if kind == "known" and earlier:
            receipt.known += 1
            snapshot_ids.append(earlier.details["kit"])
            continue
        if item.is_row_number not in origins:
            item_origin = origin.model_copy(update={"row_numbers": item.subject.startswith(ROW_PREFIX)})
            origins[item.is_row_number] = ensure_origin(transaction, item_origin)
        day = earlier.details["decided_on"] if earlier else (options.decided_on or date.today()).isoformat()
        record = append_decision(
            transaction,
            subjects[lookup],
            item,
            options,
            day,
            origins[item.is_row_number],
            earlier.number if earlier else None,
        )
        history.records.setdefault(subjects[lookup].pseudonym, []).append(record)
        if earlier:
            earlier.status = "superseded"
            receipt.superseded += 1
        receipt.recorded += 1
        snapshot_ids.append(item.snapshot_id)
    if conflict_count and options.second_result == "refuse":
        raise SecondResultError(conflict_count)
    receipt.skipped += conflict_count
    return snapshot_ids


def append_decision(
    transaction: WriteTransaction,
    keys: SubjectKeys,
    item: PreparedDecision,
    options: RecordOptions,
    day: str,
    origin_seq: int,
    supersedes: int | None,
    **extra_details: str,
) -> DecisionEntry:
    # "kit" is the stored key for the snapshot id.
    details: dict[str, Any] = {
        "decided_on": day,
        "kit": item.snapshot_id,
        "origin": origin_seq,
        **hash_row(keys, item),
        **extra_details,
    }
    if supersedes:
        details["supersedes"] = supersedes
    elif options.second_result == "new decision":
        details["declared"] = options.second_result
    fingerprint = compute_fingerprint(keys, item)
    number = transaction.append(RECORDED, subject=keys, ref=fingerprint, payload=item.content, **details)
    if supersedes:
        reason = encode_reason(options.reason)
        transaction.append(
            SUPERSEDED, subject=keys, ref=str(supersedes), payload=reason, decisions=[supersedes], by=number
        )
    return DecisionEntry(number, fingerprint, details, decision=item)


def _has_snapshot(transaction: ReadTransaction, snapshot_id: str) -> bool:
    return transaction.find_latest_event(SNAPSHOT_SAVED, snapshot_id) is not None


def _find_needed_snapshots(
    trail: AuditTrail, batch: list[PreparedDecision], options: RecordOptions, attempted_ids: set[str]
) -> set[str]:
    """Return the missing snapshots of `batch`, except those of results that are refused or known under another one."""
    with trail.begin_read() as transaction:
        snapshot_ids = {item.snapshot_id for item in batch} - attempted_ids
        if not (missing_ids := {id for id in snapshot_ids if not _has_snapshot(transaction, id)}):
            return missing_ids
        history = DecisionHistory(transaction, batch)
        matches = [(item, history.match(lookup, item, options)) for lookup, item in history.items]
    if options.second_result == "refuse" and any(match.kind == "conflict" for _, match in matches):
        return set()
    return missing_ids & {
        item.snapshot_id if kind == "new" else record and record.details["kit"] for item, (kind, record) in matches
    }


def ensure_origin(transaction: WriteTransaction, origin: Origin) -> int:
    """Return the sequence number of the event that records `origin`, appending the event if there is none."""
    details = origin.model_dump(mode="json")
    ref = compute_sha256(to_canonical_json(details).encode())[:32]
    origin_event = transaction.find_latest_event(ORIGIN_NOTED, ref)
    return origin_event.seq if origin_event else transaction.append(ORIGIN_NOTED, ref=ref, **details)
