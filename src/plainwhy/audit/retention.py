"""Legal holds and the retention period."""

import json
from datetime import date, timedelta

from sqlalchemy import select

from plainwhy.audit.crypto import DESTROYED_KEY
from plainwhy.audit.decisions import RECORDED
from plainwhy.audit.requests import find_pending_requests
from plainwhy.audit.snapshots import BACKGROUND_ROW_SAVED
from plainwhy.audit.tables import events, subjects
from plainwhy.audit.trail import AuditTrail, ReadTransaction
from plainwhy.audit.types import AuditEvent, ConflictError, LegalHold
from plainwhy.errors import ConfigError

MAX_RETENTION_DAYS = 36_500  # 100 years


def read_holds(transaction: ReadTransaction) -> dict[str, list[AuditEvent]]:
    """Return the active holds by pseudonym."""
    holds: dict[str, list[AuditEvent]] = {}
    for event in transaction.read_events(events.c.kind.in_(["hold.placed", "hold.lifted"])):
        if event.kind == "hold.placed":
            holds.setdefault(event.subject, []).append(event)
        else:
            holds.pop(event.subject, None)
    return holds


def find_expired_subjects(transaction: ReadTransaction) -> list[str]:
    """Return the pseudonyms that have no hold, no open request and no activity within the retention period.

    Activity is a decision or the end of a request. A subject who appears only in a snapshot's background expires
    with the last decision that uses the snapshot.
    """
    days = _read_retention_days(transaction)
    if days is None:
        raise ConfigError("The store has no retention period. Set one with: plainwhy audit retention --days N")
    cutoff = (date.today() - timedelta(days=days)).isoformat()
    retained_subjects = {*read_holds(transaction), *(event.subject for event in find_pending_requests(transaction))}
    snapshots_by_subject: dict[str, set[str]] = {}
    background_snapshots: dict[str, set[str]] = {}
    kinds = [RECORDED, BACKGROUND_ROW_SAVED, "request.sent", "request.closed"]
    query = select(events.c.kind, events.c.subject, events.c.ref, events.c.details, events.c.at)
    for kind, subject, ref, details_json, timestamp in transaction.connection.execute(
        query.where(events.c.kind.in_(kinds))
    ):
        details = json.loads(details_json)
        if kind == BACKGROUND_ROW_SAVED:
            background_snapshots.setdefault(subject, set()).add(ref)
            continue
        if kind == RECORDED:
            snapshots_by_subject.setdefault(subject, set()).add(details["kit"])  # "kit" is the snapshot id
        if (details.get("decided_on") or details.get("on") or timestamp[:10]) >= cutoff:
            retained_subjects.add(subject)
    live_subjects = list(
        transaction.connection.scalars(select(subjects.c.pseudonym).where(subjects.c.key != DESTROYED_KEY))
    )
    used_snapshots = {
        snapshot
        for subject in retained_subjects.intersection(live_subjects)
        for snapshot in snapshots_by_subject.get(subject, ())
    }
    return [
        pseudonym
        for pseudonym in live_subjects
        if pseudonym not in retained_subjects and not background_snapshots.get(pseudonym, set()) & used_snapshots
    ]


class RetentionPolicy:
    def __init__(self, trail: AuditTrail) -> None:
        self._trail = trail

    def place_hold(self, subject: str, *, actor: str, reason: str) -> None:
        """Place a legal hold, which blocks both erasure and expiry of the subject."""
        if not reason.strip():
            raise ConfigError("The reason is blank. Say why the records must be kept.")
        with self._trail.begin_write(actor) as transaction:
            payload = json.dumps({"subject": subject, "reason": reason}).encode()
            transaction.append("hold.placed", subject=transaction.require_subject(subject), payload=payload)

    def lift_holds(self, subject: str, *, actor: str) -> None:
        """Lift all of the subject's holds."""
        with self._trail.begin_write(actor) as transaction:
            subject_keys = transaction.require_subject(subject)
            if subject_keys.pseudonym not in read_holds(transaction):
                raise ConflictError("This subject is under no hold. Run: plainwhy audit holds list")
            transaction.append("hold.lifted", subject=subject_keys)

    def list_holds(self, *, actor: str) -> list[LegalHold]:
        with self._trail.begin_write(actor) as transaction:
            hold_events = [event for subject_holds in read_holds(transaction).values() for event in subject_holds]
            contents = transaction.read_payloads(events.c.kind == "hold.placed")
            if hold_events:
                transaction.append("holds.read", holds=len(hold_events))
        return [
            LegalHold(**json.loads(contents[event.seq]), placed_by=event.actor, placed_at=event.at)
            for event in hold_events
        ]

    def get_days(self) -> int | None:
        with self._trail.begin_read() as transaction:
            return _read_retention_days(transaction)

    def set_days(self, days: int, *, actor: str) -> None:
        if not 1 <= days <= MAX_RETENTION_DAYS:
            raise ConfigError(f"The retention period is {days} days. Give a number from 1 to {MAX_RETENTION_DAYS}.")
        with self._trail.begin_write(actor) as transaction:
            transaction.append("retention.set", days=days)

    def count_expired(self) -> int:
        with self._trail.begin_read() as transaction:
            return len(find_expired_subjects(transaction))


def _read_retention_days(transaction: ReadTransaction) -> int | None:
    setting = transaction.find_latest_event("retention.set")
    return setting.details["days"] if setting else None
