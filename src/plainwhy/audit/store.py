"""The audit store's public interface. It is thread-safe, and several processes may use one store."""

import os
import re
import threading
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Self

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from plainwhy.audit.database import Database
from plainwhy.audit.decisions import SNAPSHOT_SAVED, DecisionRepository, get_pseudonym, get_snapshot_id, read_decision
from plainwhy.audit.letters.types import Language, Translations
from plainwhy.audit.requests import RequestRepository, get_opened_event
from plainwhy.audit.requests.calendar_setting import CalendarSetting
from plainwhy.audit.retention import RetentionPolicy
from plainwhy.audit.snapshots import ModelSnapshot, read_blob, save_snapshot
from plainwhy.audit.tables import events
from plainwhy.audit.trail import AuditTrail
from plainwhy.audit.types import (
    AuditEvent,
    BrokenTrailError,
    ReplayResult,
    StoredDecision,
    VerificationResult,
)
from plainwhy.audit.users import UserRepository
from plainwhy.audit.verification import Checkpoint, verify_store
from plainwhy.data.schema import FeatureValue, Schema
from plainwhy.errors import ConfigError

if TYPE_CHECKING:
    from plainwhy.audit.replay import Replayer
    from plainwhy.audit.what_if import WhatIfResult


class Store:
    """An append-only, hash-chained record of decisions and GDPR requests. Use it as a context manager.

    Args:
        location: A directory, or a database URL.
        create: Whether to create the store if it does not exist.
        trust_pickle: Whether a replay may load stored models that can execute code.
        actor: The name logged for the creation or migration of the store.

    Raises:
        InputError: `location` is invalid, or has no store and `create` is false.
        StoreError: The database cannot be reached.
    """

    def __init__(
        self,
        location: str | os.PathLike[str],
        *,
        create: bool = False,
        trust_pickle: bool = False,
        actor: str = "plainwhy",
    ) -> None:
        database = Database(location, create=create)
        try:
            self.trail = AuditTrail(database, create=create, actor=actor)
        except BaseException:
            database.close()
            raise
        self.decisions = DecisionRepository(self.trail)
        self.requests = RequestRepository(
            self.trail, replay=lambda decision: self.get_replayer().replay(decision), get_schema=self.get_schema
        )
        self.calendar = CalendarSetting(self.trail)
        self.retention = RetentionPolicy(self.trail)
        self.users = UserRepository(self.trail)
        self._trust_pickle = trust_pickle
        self._lock = threading.Lock()
        self._replayer: Replayer | None = None
        self._read_schema_cached = lru_cache(16)(self._read_schema)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.trail.database.close()

    def save_snapshot(self, snapshot: ModelSnapshot, *, actor: str) -> bool:
        """Save a model snapshot; return False if it already exists."""
        with self.trail.begin_write(actor) as transaction:
            return save_snapshot(transaction, snapshot)

    def get_schema(self, decision: StoredDecision) -> Schema | None:
        """Return the schema from the decision's snapshot, or None if there is none."""
        with self.trail.begin_read() as transaction:
            snapshot = transaction.find_latest_event(SNAPSHOT_SAVED, get_snapshot_id(decision.explanation.provenance))
        return self._read_schema_cached(snapshot.details["schema_sha256"]) if snapshot else None

    def replay(self, number: int, *, actor: str) -> ReplayResult:
        """Recompute decision `number` from its model snapshot, and compare the results."""
        decision, pseudonym = self._read_decision(number)
        replay = self.get_replayer().replay(decision)
        with self.trail.begin_write(actor) as transaction:
            transaction.append("decision.replayed", subject=pseudonym, decisions=[number], result=replay.result)
        return replay

    def what_if(
        self,
        number: int,
        changes: Mapping[str, FeatureValue | None],
        *,
        actor: str,
        language: Language = "en",
        translations: Translations | None = None,
    ) -> "WhatIfResult":
        """Score a decision's row, with `changes` applied, on the model that made the decision.

        Args:
            number: The decision's number.
            changes: New values by column name or label. None sets a value to missing.
            actor: The name logged for this access.
            language: The language of the letter from which labels and numbers may be copied.
            translations: The controller's labels, which fill gaps in the schema's.

        Returns:
            The score and decision for the changed row, and the values as they were understood.

        Raises:
            NotFoundError: The decision does not exist, or was erased.
            NotReplayableError: Its model is not stored, or cannot be loaded.
            InputError: A feature or value does not match the schema, or a value is ambiguous or implausible.
        """
        from plainwhy.audit.what_if import score_changes

        decision, pseudonym = self._read_decision(number)
        with self.get_replayer().use_model(decision) as model:
            result = score_changes(
                decision.explanation,
                model.predictor,
                model.background,
                changes,
                language=language,
                translations=translations,
            )
        with self.trail.begin_write(actor) as transaction:
            transaction.append("decision.rescored", subject=pseudonym, decisions=[number])
        return result

    def get_history(self, *, actor: str, subject: str | None = None, request: str | None = None) -> list[AuditEvent]:
        """Return the events about a subject or a request, oldest first."""
        with self.trail.begin_write(actor) as transaction:
            if request is not None:
                pseudonym = get_opened_event(transaction, request).subject
            else:
                pseudonym = transaction.require_subject(subject or "").pseudonym
            transaction.append("history.read", subject=pseudonym, ref=request or "")
            return transaction.read_events(
                events.c.subject == pseudonym, *([events.c.ref == request] if request else [])
            )

    def list_events(self, *, before: int | None = None, limit: int = 100) -> list[AuditEvent]:
        """Return a page of the trail, newest first. It contains no personal data, so the read is not logged."""
        with self.trail.begin_read() as transaction:
            end = transaction.length + 1 if before is None else max(0, min(before, transaction.length + 1))
            return transaction.read_events(events.c.seq.between(max(0, end - limit), end - 1))[::-1]

    def log_event(
        self, kind: str, *, actor: str, subject: str | None = None, **details: bool | int | float | str
    ) -> int:
        """Append an event of kind "app.KIND". `details` can never be erased, so it must not contain personal data."""
        if not re.fullmatch(r"[a-z_.]{1,60}", kind):
            raise ConfigError("An event's kind is up to 60 lower-case letters, dots and underscores. Rename it.")
        with self.trail.begin_write(actor) as transaction:
            subject_keys = transaction.find_subject(subject) if subject else None
            return transaction.append(f"app.{kind}", subject=subject_keys or "", notes=details)

    def verify(self, checkpoints: Sequence[Checkpoint] = (), key: Ed25519PublicKey | None = None) -> VerificationResult:
        """Verify the whole store. This is read-only, so it also works on a replica."""
        with self.trail.begin_read() as transaction:
            return verify_store(transaction, checkpoints, key)

    def sign_checkpoint(self, key: Ed25519PrivateKey, *, actor: str) -> Checkpoint:
        """Verify the trail and sign its current state."""
        with self.trail.begin_write(actor) as transaction:
            transaction.append("checkpoint.signed", public_key=key.public_key().public_bytes_raw().hex())
        verification = self.verify()
        if not verification.ok:
            raise BrokenTrailError(f"The trail is broken, so it was not signed. {verification.faults[0]}")
        return Checkpoint.sign(store=transaction.store_id, length=verification.events, hash=verification.head, key=key)

    def _read_decision(self, number: int) -> tuple[StoredDecision, str]:
        with self.trail.begin_read() as transaction:
            return read_decision(transaction, number), get_pseudonym(transaction, number)

    def _read_schema(self, sha256: str) -> Schema:
        with self.trail.begin_read() as transaction:
            return Schema.model_validate_json(read_blob(transaction, sha256))

    def get_replayer(self) -> "Replayer":
        """Create the replayer lazily, so that recording and verification import no machine learning library."""
        from plainwhy.audit.replay import Replayer

        with self._lock:
            self._replayer = self._replayer or Replayer(self.trail, trust_pickle=self._trust_pickle)
            return self._replayer
