"""Transactions on the hash chain and the subjects' keys."""

import json
import os
import re
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sqlalchemy import ColumnElement, Connection, insert, inspect, select, update

from plainwhy.audit import tables
from plainwhy.audit.crypto import (
    DESTROYED_KEY,
    GENESIS_HASH,
    KEY_BYTES,
    SubjectKeys,
    compute_event_hash,
    compute_hmac,
    compute_sha256,
    decrypt_payload,
    encrypt_payload,
    to_canonical_json,
)
from plainwhy.audit.database import Database
from plainwhy.audit.tables import FORMAT_VERSION, events, payloads, subjects
from plainwhy.audit.types import AuditEvent, BrokenTrailError, NotFoundError, StoreError
from plainwhy.data.padding import PADDING
from plainwhy.errors import ConfigError

MAX_NAME_LENGTH = 200
ORIGIN_NOTED = "origin.noted"
ROW_PREFIX = "row:"  # separates subjects that are row numbers from real ids
_LATER_TABLES = range(2, 100)
ROW_SUBJECT = re.compile(rf"{ROW_PREFIX}(\d+/)?\d+")  # row 5 of the first table is row:5, and of the second row:2/5
_EVENT_COLUMNS = events.columns.keys()


def validate_name(name: str, field_name: str) -> str:
    if not name.strip() or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise ConfigError(f"{field_name} is blank, too long or not printable. Give up to {MAX_NAME_LENGTH} characters.")
    return name


class ReadTransaction:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        heads = connection.execute(select(tables.head)).all()
        if len(heads) != 1 or not isinstance(heads[0].secret, bytes):
            raise BrokenTrailError("The store's head row is missing, duplicated or changed. Restore a backup.")
        self.store_id, version, self.secret, self.length, self.hash = heads[0]
        if version != FORMAT_VERSION:
            raise StoreError(f"The store has format {version}, and this plainwhy knows {FORMAT_VERSION}. Upgrade it.")

    def read_events(self, *conditions: ColumnElement[bool]) -> list[AuditEvent]:
        rows = self.connection.execute(select(events).where(*conditions).order_by(events.c.seq))
        return [AuditEvent(**{**row._mapping, "details": json.loads(row.details)}) for row in rows]

    def find_latest_event(self, kind: str, ref: str = "") -> AuditEvent | None:
        matches = self.read_events(events.c.kind == kind, events.c.ref == ref)
        return matches[-1] if matches else None

    def compute_lookup(self, name: str) -> bytes:
        return compute_hmac(self.secret, "subject", name)

    def read_subjects(self, lookups: Iterable[bytes]) -> dict[bytes, SubjectKeys]:
        query = select(subjects.c.pseudonym, subjects.c.lookup, subjects.c.key)
        rows = self.connection.execute(query.where(subjects.c.lookup.in_(list(lookups))))
        return {row.lookup: _verify_subject_keys(*row) for row in rows}

    def resolve_name(self, name: str) -> str:
        """Return the stored form of a subject's name. A row number needs no prefix while it is unambiguous."""
        if not ROW_SUBJECT.fullmatch(ROW_PREFIX + name) or not self.read_subjects(
            [self.compute_lookup(ROW_PREFIX + name)]
        ):
            return name
        if self.read_subjects([self.compute_lookup(f"{ROW_PREFIX}{table}/{name}") for table in _LATER_TABLES]):
            return name  # the number is another person's in a later table
        origins = self.read_events(events.c.kind == ORIGIN_NOTED)
        return ROW_PREFIX + name if all(origin.details.get("row_numbers") for origin in origins) else name

    def find_subject(self, name: str) -> SubjectKeys | None:
        return next(iter(self.read_subjects([self.compute_lookup(self.resolve_name(name))]).values()), None)

    def trim_name(self, name: str) -> str:
        """Trim a pasted id, unless the store has it with its padding."""
        return name if self.find_subject(name) else name.strip(PADDING)

    def require_subject(self, name: str) -> SubjectKeys:
        if subject := self.find_subject(name):
            return subject
        raise NotFoundError(
            "The store holds nothing on this subject. Check the id: case and leading zeros count, and row 5 of a "
            f"table without ids is {ROW_PREFIX}5."
        )

    def require_pseudonym(self, pseudonym: str) -> SubjectKeys:
        """Return the keys of the subject of an event."""
        query = select(subjects.c.pseudonym, subjects.c.lookup, subjects.c.key)
        row = self.connection.execute(query.where(subjects.c.pseudonym == pseudonym)).first()
        if row is None or row.key == DESTROYED_KEY:
            raise NotFoundError("This subject was erased.")
        return _verify_subject_keys(*row)

    def read_payloads(self, *conditions: ColumnElement[bool]) -> dict[int, bytes]:
        """Return the decrypted payloads of the matching events by sequence number, omitting erased ones."""
        query = (
            select(events.c.seq, events.c.kind, events.c.payload_sha256, payloads.c.sealed, subjects.c.key)
            .join(subjects, subjects.c.pseudonym == events.c.subject)
            .outerjoin(payloads, payloads.c.seq == events.c.seq)
            .where(events.c.payload_sha256 != "", subjects.c.key != DESTROYED_KEY, *conditions)
            .order_by(events.c.seq)
        )
        contents = {}
        for seq, kind, expected_sha256, ciphertext, key in self.connection.execute(query).all():
            if not isinstance(ciphertext, bytes) or compute_sha256(ciphertext) != expected_sha256:
                raise BrokenTrailError(f"The content of event {seq} was changed. Have the trail verified.")
            contents[seq] = decrypt_payload(key, ciphertext, kind=kind)
        return contents


class WriteTransaction(ReadTransaction):
    """A write transaction. Appended events are not visible to its queries until `flush`."""

    def __init__(self, connection: Connection, actor: str) -> None:
        super().__init__(connection)
        self._actor, self._timestamp = actor, datetime.now(UTC).isoformat(timespec="microseconds")
        self._events: list[dict[str, Any]] = []
        self._payloads: list[dict[str, Any]] = []

    def append(
        self, kind: str, *, subject: SubjectKeys | str = "", ref: str = "", payload: bytes | None = None, **details: Any
    ) -> int:
        """Append an event and return its sequence number. Personal data must go in `payload`, which is encrypted."""
        self.length += 1
        ciphertext = b""
        if payload is not None:
            assert isinstance(subject, SubjectKeys)
            ciphertext = encrypt_payload(subject.key, payload, kind=kind)
            self._payloads.append({"seq": self.length, "sealed": ciphertext})
        pseudonym = subject if isinstance(subject, str) else subject.pseudonym
        payload_sha256 = compute_sha256(ciphertext) if ciphertext else ""
        fields = (
            self.length,
            self._timestamp,
            self._actor,
            kind,
            pseudonym,
            ref,
            to_canonical_json(details),
            payload_sha256,
        )
        self.hash = compute_event_hash(self.hash, fields)
        self._events.append(dict(zip(_EVENT_COLUMNS, (*fields, self.hash), strict=True)))
        return self.length

    def ensure_subjects(self, lookups: Iterable[bytes]) -> dict[bytes, SubjectKeys]:
        """Return the subjects with `lookups`, creating a key for each new one."""
        unique_lookups = set(lookups)
        existing_subjects = self.read_subjects(unique_lookups)
        new_subjects = [
            SubjectKeys.from_key(lookup, os.urandom(KEY_BYTES)) for lookup in unique_lookups - existing_subjects.keys()
        ]
        if new_subjects:
            rows = [
                {"pseudonym": subject.pseudonym, "lookup": subject.lookup, "key": subject.key}
                for subject in new_subjects
            ]
            self.connection.execute(insert(subjects), rows)
        return existing_subjects | {subject.lookup: subject for subject in new_subjects}

    def flush(self) -> None:
        if self._events:
            self.connection.execute(insert(events), self._events)
            self.connection.execute(update(tables.head).values(length=self.length, hash=self.hash))
        if self._payloads:
            self.connection.execute(insert(payloads), self._payloads)
        self._events, self._payloads = [], []


class AuditTrail:
    def __init__(self, database: Database, *, create: bool, actor: str) -> None:
        self.database = database
        with database.begin_read() as connection:
            version = _read_format_version(connection)
        if version is None and not create:
            raise database.build_missing_error()
        if version is None or version < FORMAT_VERSION:
            self._migrate(validate_name(actor, "The actor"))
        with self.begin_read():  # validates the head row and the format version
            pass

    @contextmanager
    def begin_read(self) -> Iterator[ReadTransaction]:
        with self.database.begin_read() as connection:
            yield ReadTransaction(connection)

    @contextmanager
    def begin_write(self, actor: str) -> Iterator[WriteTransaction]:
        validate_name(actor, "The actor")
        with self.database.begin_write() as connection:
            transaction = WriteTransaction(connection, actor)
            yield transaction
            transaction.flush()

    def _migrate(self, actor: str) -> None:
        from alembic import command
        from alembic.config import Config

        with self.database.begin_write() as connection:
            version = _read_format_version(connection)
            if version is not None and version >= FORMAT_VERSION:
                return
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
            command.upgrade(config, str(FORMAT_VERSION))
            if version is None:
                initial_values = {
                    "id": uuid.uuid4().hex,
                    "secret": os.urandom(KEY_BYTES),
                    "length": 0,
                    "hash": GENESIS_HASH,
                }
                connection.execute(insert(tables.head).values(**initial_values, format_version=FORMAT_VERSION))
            connection.execute(update(tables.head).values(format_version=FORMAT_VERSION))
            transaction = WriteTransaction(connection, actor)
            kind = "store.created" if version is None else "store.migrated"
            transaction.append(
                kind,
                ref=transaction.store_id,
                format_version=FORMAT_VERSION,
                secret_sha256=compute_sha256(transaction.secret),
            )
            transaction.flush()


def _read_format_version(connection: Connection) -> int | None:
    """Return the store's format version, or None for an empty database."""
    missing_tables = tables.metadata.tables.keys() - (existing_tables := set(inspect(connection).get_table_names()))
    if not existing_tables & tables.metadata.tables.keys():
        return None
    version = None if tables.head.name in missing_tables else connection.scalar(select(tables.head.c.format_version))
    if not isinstance(version, int) or version < 1 or (version == FORMAT_VERSION and missing_tables):
        raise BrokenTrailError("The store has lost a table or its format version. Restore a backup.")
    return version


def _verify_subject_keys(pseudonym: str, lookup: bytes, key: bytes) -> SubjectKeys:
    subject = SubjectKeys.from_key(lookup, key)
    if subject.pseudonym != pseudonym:
        raise BrokenTrailError("A subject's key was changed. Have the trail verified.")
    return subject
