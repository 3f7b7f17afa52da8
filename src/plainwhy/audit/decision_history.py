"""Compare incoming decisions with those that the store holds for the same subject, row and date."""

import json
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from sqlalchemy import select

from plainwhy.audit.crypto import SubjectKeys, compute_hmac, compute_sha256
from plainwhy.audit.decisions import (
    ANY_INPUTS,
    RECORDED,
    encode_reason,
    has_tombstones,
    match_tombstones,
    read_decision_payloads,
    read_states,
)
from plainwhy.audit.prepared import PreparedDecision, prepare_for_subject
from plainwhy.audit.tables import events
from plainwhy.audit.trail import ReadTransaction
from plainwhy.audit.types import ConflictError, DecisionStatus
from plainwhy.errors import ConfigError
from plainwhy.evidence.erasure_list import list_row_forms


@dataclass(frozen=True, kw_only=True)
class RecordOptions:
    # None: the date is today, and a row's decision on any earlier date counts as its decision for this run.
    decided_on: date | None = None
    # What a result is, if the row already has another for the date.
    second_result: Literal["refuse", "skip", "new decision", "correction"] = "refuse"
    reason: str = ""  # for a correction

    def __post_init__(self) -> None:
        if self.decided_on and self.decided_on > date.today():
            raise ConfigError(f"The decisions are dated {self.decided_on}, which is in the future. Correct the date.")
        if self.second_result == "correction":
            encode_reason(self.reason)


@dataclass
class DecisionEntry:
    """A decision in the store. Its payload is decrypted only if its event's hashes cannot settle a comparison."""

    number: int
    fingerprint: str
    details: dict[str, Any]
    status: DecisionStatus = "current"
    decision: PreparedDecision | None = None


class Match(NamedTuple):
    kind: Literal["new", "known", "conflict"]
    record: DecisionEntry | None = None  # the known decision, or the one that a new decision supersedes


class DecisionHistory:
    """The recorded decisions on the subjects of a batch."""

    def __init__(self, transaction: ReadTransaction, batch: list[PreparedDecision]) -> None:
        self._transaction = transaction
        lookups = [transaction.compute_lookup(item.subject) for item in batch]
        self.subjects = transaction.read_subjects(set(lookups))
        self.items = list(zip(lookups, batch, strict=True))
        if has_tombstones(transaction):
            self.items = self._filter_unerased(batch)
        self.records: dict[str, list[DecisionEntry]] = {}
        if not self.subjects:
            return
        pseudonyms = [keys.pseudonym for keys in self.subjects.values()]
        states = read_states(transaction, pseudonyms)
        query = select(events.c.seq, events.c.kind, events.c.subject, events.c.ref, events.c.details)
        for seq, kind, pseudonym, ref, details in transaction.connection.execute(
            query.where(events.c.subject.in_(pseudonyms)).order_by(events.c.seq)
        ):
            if kind == RECORDED:
                status = states[seq].status if seq in states else "current"
                self.records.setdefault(pseudonym, []).append(DecisionEntry(seq, ref, json.loads(details), status))

    def _filter_unerased(self, batch: list[PreparedDecision]) -> list[tuple[bytes, PreparedDecision]]:
        has_erased_row, has_erased_subject, has_same_model = (
            match_tombstones(self._transaction, map(list_pairs, batch))
            for list_pairs in (
                lambda item: [(item.owner, form) for row in {item.inputs, item.cells} for form in list_row_forms(row)],
                lambda item: [(item.subject, ANY_INPUTS)],
                lambda item: [(item.subject, item.model_marker)],
            )
        )
        # Another model may read an erased row with other columns or units, so its values cannot prove a new row. The
        # subject then stays out until they have a key again, which a readmission gives them.
        return [
            (lookup, item)
            for index, (lookup, item) in enumerate(self.items)
            if not has_erased_row[index]
            and (not has_erased_subject[index] or has_same_model[index] or lookup in self.subjects)
        ]

    def get_records(self, lookup: bytes) -> list[DecisionEntry]:
        return self.records.get(self.subjects[lookup].pseudonym, []) if lookup in self.subjects else []

    def load(self, record: DecisionEntry) -> PreparedDecision:
        if record.decision is None:
            (payload,) = read_decision_payloads(self._transaction, events.c.seq == record.number).values()
            record.decision = prepare_for_subject(payload.explanation, payload.subject)
        return record.decision

    def filter_same_row(
        self, records: list[DecisionEntry], keys: SubjectKeys, item: PreparedDecision
    ) -> list[DecisionEntry]:
        hashes = hash_row(keys, item)
        return [
            record
            for record in records
            if (
                record.details["row"] == hashes["row"]
                if record.details.get("columns") == hashes["columns"]
                else self.load(record).has_same_row(item)
            )
        ]

    def match(self, lookup: bytes, item: PreparedDecision, options: RecordOptions) -> Match:
        if not (records := self.get_records(lookup)):
            return Match("new")
        # Format 1, whose events have no "row", stored row numbers without a prefix.
        if "row" not in records[0].details and self.load(records[0]).is_row_number and not item.is_row_number:
            raise ConflictError(
                "An id in this file is the row number of another person, whom an earlier plainwhy recorded without "
                "an id. Record this file in another store, or give its ids a prefix."
            )
        keys, mode = self.subjects[lookup], options.second_result
        if day := options.decided_on or (date.today() if mode == "new decision" else None):
            records = [record for record in records if record.details["decided_on"] == day.isoformat()]
        if mode in ("new decision", "correction"):
            candidates = [record for record in records if record.status == "current"]
        else:
            candidates = records  # so that rerunning a batch does not bring back a withdrawn or superseded result
        fingerprint = compute_fingerprint(keys, item)
        for record in candidates:
            if record.fingerprint == fingerprint:
                return Match("known", record)
        same_row = self.filter_same_row(records, keys, item)
        if mode == "correction":
            if current := [record for record in same_row if record.status == "current"]:
                return Match("new", current[-1])
            if superseded := [record for record in same_row if record.status == "superseded"]:
                return Match("known", superseded[-1])  # the file has values that were corrected since
            return Match("new", next((record for record in candidates[::-1] if self.load(record).id == item.id), None))
        for record in same_row:
            if record in candidates and self.load(record).has_same_result(item):
                return Match("known", record)
        # A retrained model may read the same row with other values, such as another unit or other bins.
        rivals = same_row + [
            record
            for record in records
            if record.details["decided_on"] == (day or date.today()).isoformat()
            and record.details["kit"] != item.snapshot_id
            and self.load(record).id == item.id
        ]
        is_conflict = mode != "new decision" and any(record.status != "withdrawn" for record in rivals)
        return Match("conflict" if is_conflict else "new")


def compute_fingerprint(keys: SubjectKeys, item: PreparedDecision) -> str:
    result = f"{item.decision} {item.score:.9g} {item.threshold}"
    return compute_hmac(keys.key, item.id, item.inputs, item.snapshot_id, result, item.story)[:16].hex()


def hash_row(keys: SubjectKeys, item: PreparedDecision) -> dict[str, str]:
    row_hash = compute_hmac(keys.key, "row", item.id, item.normalized_inputs)
    return {"row": row_hash[:8].hex(), "columns": _hash_columns(item.columns)}


@lru_cache
def _hash_columns(columns: str) -> str:
    return compute_sha256(columns.encode())[:8]
