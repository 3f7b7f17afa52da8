"""Recorded decisions: their stored form, their status, and how they are read back."""

import json
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from more_itertools import chunked, flatten
from pydantic import BaseModel
from sqlalchemy import ColumnElement, select

from plainwhy.audit.crypto import SubjectKeys, compute_hmac, compute_sha256, to_canonical_json
from plainwhy.audit.tables import events, tombstones
from plainwhy.audit.trail import AuditTrail, ReadTransaction, WriteTransaction
from plainwhy.audit.types import ConflictError, DecisionStatus, NotFoundError, Origin, StoredDecision
from plainwhy.data.schema import FeatureValue
from plainwhy.errors import ConfigError
from plainwhy.evidence.erasure_list import serialize_row
from plainwhy.evidence.types import Evidence
from plainwhy.stories.explanation import Explanation

BATCH_SIZE = 1000  # decisions per transaction; small enough for one SQL statement
RECORDED = "decision.recorded"
SUPERSEDED = "decision.superseded"
WITHDRAWN = "decision.withdrawn"
SNAPSHOT_SAVED = "kit.kept"  # stored event kind; a "kit" is a model snapshot
ANY_INPUTS = ""  # in a tombstone: the subject was erased on request
SNAPSHOT_PROVENANCE_KEYS = ("model_sha256", "background_sha256", "schema_sha256", "attributions")


class DecisionPayload(BaseModel):
    """The encrypted payload of a decision event."""

    subject: str
    explanation: Explanation


class DecisionState(NamedTuple):
    status: DecisionStatus
    event: int  # sequence number of the event that set `status`
    superseded_by: int | None


def get_snapshot_id(provenance: dict[str, str]) -> str:
    """Return the id of the snapshot needed for replay. It is a content hash, so the snapshot can be saved later."""
    return _hash_snapshot_parts(*map(provenance.get, SNAPSHOT_PROVENANCE_KEYS))


@lru_cache
def _hash_snapshot_parts(*parts: str | None) -> str:
    return compute_sha256(to_canonical_json(parts).encode())[:32]


def serialize_inputs(evidence: Evidence) -> str:
    return serialize_row({contribution.feature: contribution.value for contribution in evidence.contributions})


def serialize_cells(evidence: Evidence) -> str:
    """Return the row as its table has it, which does not depend on how a schema groups or reads its columns."""
    cells: dict[str, FeatureValue | None] = {}
    for item in evidence.contributions:
        cells |= item.cells or {item.feature: item.value}
    return serialize_row(cells)


def get_model_marker(evidence: Evidence) -> str:
    """Return the text that stands for the inputs in a tombstone, for a model that decided on an erased subject."""
    # An unnamed model cannot be told from the earlier one, so it gets the marker that every erased subject has.
    return f"model {sha256}" if (sha256 := evidence.provenance.get("model_sha256")) else ANY_INPUTS


def compute_tombstone(transaction: ReadTransaction, name: str, inputs: str) -> bytes:
    return compute_hmac(transaction.secret, "barred", name, inputs)  # "barred": the stored label for tombstones


def find_tombstones(transaction: ReadTransaction, candidates: Sequence[bytes]) -> set[bytes]:
    return set(transaction.connection.scalars(select(tombstones.c.mark).where(tombstones.c.mark.in_(candidates))))


def has_tombstones(transaction: ReadTransaction) -> bool:
    return transaction.connection.scalar(select(tombstones.c.mark).limit(1)) is not None


def match_tombstones(transaction: ReadTransaction, rows: Iterable[Sequence[tuple[str, str]]]) -> list[bool]:
    """Return for each row whether any of its (name, inputs) pairs was erased."""
    if not has_tombstones(transaction):
        return [False for _ in rows]
    candidates = [[compute_tombstone(transaction, *pair) for pair in pairs] for pairs in rows]
    erased = {
        mark for marks in chunked(flatten(candidates), BATCH_SIZE) for mark in find_tombstones(transaction, marks)
    }
    return [not erased.isdisjoint(marks) for marks in candidates]


def read_decision_payloads(
    transaction: ReadTransaction, *conditions: ColumnElement[bool]
) -> dict[int, DecisionPayload]:
    contents = transaction.read_payloads(events.c.kind == RECORDED, *conditions)
    return {seq: DecisionPayload.model_validate_json(content) for seq, content in contents.items()}


def read_states(transaction: ReadTransaction, pseudonyms: Iterable[str]) -> dict[int, DecisionState]:
    """Return, by decision number, the state of each decision on `pseudonyms` that is no longer current."""
    changes = transaction.read_events(events.c.kind.in_([SUPERSEDED, WITHDRAWN]), events.c.subject.in_(set(pseudonyms)))
    states = {
        int(event.ref): DecisionState("withdrawn", event.seq, None) for event in changes if event.kind == WITHDRAWN
    }
    # Withdrawing a correction reinstates the decision that it superseded.
    return states | {
        int(event.ref): DecisionState("superseded", event.seq, event.details["by"])
        for event in changes
        if event.kind == SUPERSEDED and event.details["by"] not in states
    }


def read_decisions(transaction: ReadTransaction, *conditions: ColumnElement[bool]) -> list[StoredDecision]:
    payloads = read_decision_payloads(transaction, *conditions)
    recorded_events = transaction.read_events(events.c.seq.in_(payloads))
    states = read_states(transaction, (event.subject for event in recorded_events))
    reasons = transaction.read_payloads(events.c.seq.in_([state.event for state in states.values()]))
    return [
        StoredDecision(
            number=event.seq,
            subject=payloads[event.seq].subject,
            decided_on=event.details["decided_on"],
            recorded_at=event.at,
            explanation=payloads[event.seq].explanation,
            origin=Origin(**transaction.read_events(events.c.seq == event.details["origin"])[0].details),
            replayable=transaction.find_latest_event(SNAPSHOT_SAVED, event.details["kit"]) is not None,
            status=state.status if (state := states.get(event.seq)) else "current",
            status_reason=json.loads(reasons[state.event])["reason"] if state else None,
            supersedes=event.details.get("supersedes"),
            superseded_by=state.superseded_by if state else None,
        )
        for event in recorded_events
    ]


def read_decision(transaction: ReadTransaction, number: int) -> StoredDecision:
    if 0 < number <= transaction.length and (decisions := read_decisions(transaction, events.c.seq == number)):
        return decisions[0]
    raise NotFoundError(f"There is no decision {number}, or it was erased. Look up the subject's decision numbers.")


def get_pseudonym(transaction: ReadTransaction, number: int) -> str:
    return transaction.read_events(events.c.seq == number)[0].subject


def read_current_decision(transaction: ReadTransaction, number: int) -> StoredDecision:
    decision = read_decision(transaction, number)
    if decision.status == "superseded":
        raise ConflictError(f"Decision {number} was superseded by decision {decision.superseded_by}. Use that one.")
    if decision.status == "withdrawn":
        raise ConflictError(f"Decision {number} was withdrawn. Choose a current decision.")
    return decision


def encode_reason(reason: str) -> bytes:
    """Return the payload that holds `reason`, which may be personal."""
    if not reason.strip():
        raise ConfigError("The reason is blank. Say why the recorded decision is wrong.")
    return json.dumps({"reason": reason.strip()}).encode()


def append_withdrawal(transaction: WriteTransaction, subject_keys: SubjectKeys, number: int, *, reason: str) -> None:
    """Mark decision `number`, which must be current, as recorded by mistake. It stays in the trail."""
    transaction.append(
        WITHDRAWN, subject=subject_keys, ref=str(number), payload=encode_reason(reason), decisions=[number]
    )


class DecisionRepository:
    def __init__(self, trail: AuditTrail) -> None:
        self._trail = trail

    def withdraw(self, number: int, *, actor: str, reason: str) -> None:
        """Withdraw a decision that was recorded by mistake, so that no later letter gives it.

        Raises:
            NotFoundError: The decision does not exist, or was erased.
            ConflictError: It is already superseded or withdrawn.
        """
        with self._trail.begin_write(actor) as transaction:
            read_current_decision(transaction, number)
            subject_keys = transaction.require_pseudonym(get_pseudonym(transaction, number))
            append_withdrawal(transaction, subject_keys, number, reason=reason)

    def find(self, subject: str, *, actor: str) -> list[StoredDecision]:
        """Look up the decisions about a data subject, and log the read.

        Args:
            subject: The subject's id.
            actor: The name logged for this access.

        Returns:
            The decisions of every `status`, oldest first. Empty for an unknown or erased subject.
        """
        with self._trail.begin_write(actor) as transaction:
            subject_keys = transaction.find_subject(subject)
            decisions = read_decisions(transaction, events.c.subject == subject_keys.pseudonym) if subject_keys else []
            if subject_keys:
                transaction.append(
                    "decision.read", subject=subject_keys, decisions=[decision.number for decision in decisions]
                )
        return decisions

    def read(self, number: int, *, actor: str) -> StoredDecision:
        with self._trail.begin_write(actor) as transaction:
            decision = read_decision(transaction, number)
            transaction.append("decision.read", subject=get_pseudonym(transaction, number), decisions=[number])
        return decision
