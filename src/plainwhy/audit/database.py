"""Connections and transactions, including everything that differs between SQLite and PostgreSQL."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from plainwhy.audit.types import BrokenTrailError, StoreError
from plainwhy.errors import ConfigError, FileAccessError, MissingExtraError
from plainwhy.files import add_to_gitignore

FILE_NAME = "audit.sqlite"
LOCK_TIMEOUT_SECONDS = 60
_FILE_SUFFIXES = ("", "-wal", "-shm", "-journal")  # SQLite's auxiliary files hold data too
_CORRUPTION_ERRORS = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "Could not decode to UTF-8", "no such column")
_KEY_TABLES = ("plainwhy_subjects", "plainwhy_idempotency_keys")  # erasure overwrites values in these
_ADVISORY_LOCK_ID = int.from_bytes(b"plainwhy")


class Database:
    def __init__(self, location: str | os.PathLike[str], *, create: bool) -> None:
        url = _parse_location(os.fspath(location))
        self.file = Path(url.database or "") if url.get_backend_name() == "sqlite" else None
        self.name = str(location) if self.file else url.set(query={}).render_as_string(hide_password=True)
        if self.file and not self.file.is_file():
            if not create:
                raise self.build_missing_error()
            _create_database_file(self.file, add_gitignore="://" not in str(location))
        self._engine = _create_sqlite_engine(url) if self.file else _create_postgres_engine(url)

    def build_missing_error(self) -> ConfigError:
        return ConfigError(f"There is no audit store at {self.name}. Check --store; plainwhy record starts a new one.")

    @contextmanager
    def begin_read(self) -> Iterator[Connection]:
        """Open a read transaction on a consistent snapshot. It does not block writers."""
        with self._begin("BEGIN" if self.file else "BEGIN ISOLATION LEVEL REPEATABLE READ") as connection:
            yield connection

    @contextmanager
    def begin_write(self) -> Iterator[Connection]:
        """Open the exclusive write transaction. Its changes are durable when the block exits."""
        begin_sql = "BEGIN IMMEDIATE" if self.file else f"BEGIN; SELECT pg_advisory_xact_lock({_ADVISORY_LOCK_ID})"
        with self._begin(begin_sql) as connection:
            yield connection

    def purge(self) -> bool:
        """Remove overwritten keys from the database files. Return False if an open reader prevents this."""
        with self._connect() as connection:
            if self.file:
                # Page splits leave stale copies of index entries.
                for table in _KEY_TABLES:
                    connection.exec_driver_sql(f"REINDEX {table}_lookup")
                deadline = time.monotonic() + LOCK_TIMEOUT_SECONDS
                # SQLite's busy timeout does not cover the checkpoint lock, which a concurrent erasure may hold.
                while connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()[0]:
                    if time.monotonic() > deadline:
                        return False
                    time.sleep(0.01)
                return True
            return _vacuum_key_tables(connection)

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _begin(self, begin_sql: str) -> Iterator[Connection]:
        with self._connect() as connection:
            try:
                connection.exec_driver_sql(begin_sql)
                yield connection
                connection.exec_driver_sql("COMMIT")
            finally:
                if not connection.invalidated:
                    connection.connection.rollback()

    @contextmanager
    def _connect(self) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except DBAPIError as error:
            # Later lines of a driver's message may contain row values.
            cause = str(error.orig).partition("\n")[0]
            if getattr(error.orig, "sqlite_errorname", "").startswith(_CORRUPTION_ERRORS) or cause.startswith(
                _CORRUPTION_ERRORS
            ):
                cause = cause.partition(" with text")[0]
                raise BrokenTrailError(f"The store at {self.name} is damaged ({cause}). Restore a backup.") from None
            raise StoreError(f"Cannot use the store at {self.name}: {cause}. Fix the cause, and try again.") from None


def _parse_location(location: str) -> URL:
    if "://" not in location:
        if not location.strip() or Path(location).is_file():
            raise ConfigError(f'The store "{location}" is not a directory. Pass a directory or a database URL.')
        return URL.create("sqlite", database=str(Path(location).absolute() / FILE_NAME))
    try:
        url = make_url(location)
    except (ArgumentError, ValueError):
        raise ConfigError("The store's URL cannot be read. Write it as postgresql://USER@HOST/DATABASE.") from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return URL.create("sqlite", database=str(Path(url.database or "").absolute()))
    raise ConfigError("A store is a directory, a sqlite:///FILE URL or a postgresql:// URL. Give one of these.")


def _create_database_file(file: Path, *, add_gitignore: bool) -> None:
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if add_gitignore:
            add_to_gitignore(file.parent, [FILE_NAME + suffix for suffix in _FILE_SUFFIXES])
        file.touch(mode=0o600)
    except OSError as error:
        raise FileAccessError(
            f"Cannot create a store in {file.parent}: {error.strerror}. Choose another directory."
        ) from None


def _create_sqlite_engine(url: URL) -> Engine:
    engine = create_engine(
        url,
        isolation_level="AUTOCOMMIT",
        hide_parameters=True,
        max_overflow=-1,
        connect_args={"timeout": LOCK_TIMEOUT_SECONDS},
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: Any) -> None:
        # A negative cache_size is in KiB, so the page cache is 64 MiB.
        connection.executescript("PRAGMA secure_delete=ON; PRAGMA synchronous=FULL; PRAGMA cache_size=-65536")
        # With the default of 1000 pages, most index pages would be rewritten after each batch of decisions.
        connection.execute("PRAGMA wal_autocheckpoint=16000")
        deadline = time.monotonic() + LOCK_TIMEOUT_SECONDS
        while True:
            try:
                connection.execute("PRAGMA journal_mode=WAL")
                return
            except sqlite3.OperationalError as error:
                # SQLite's busy timeout does not cover this lock, which concurrent first writers contend for.
                if error.sqlite_errorname != "SQLITE_BUSY" or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    return engine


def _create_postgres_engine(url: URL) -> Engine:
    try:
        engine = create_engine(
            url,
            isolation_level="AUTOCOMMIT",
            hide_parameters=True,
            pool_pre_ping=True,
            # Prepared statements would not survive a connection pooler.
            connect_args={"prepare_threshold": None},
        )
    except ImportError:
        raise MissingExtraError("postgres", needed_for="A PostgreSQL store") from None

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        connection.execute(
            f"SET lock_timeout = '{LOCK_TIMEOUT_SECONDS}s'; SET default_transaction_isolation = 'read committed';"
            "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'"
        )
        connection.commit()

    return engine


def _vacuum_key_tables(connection: Connection) -> bool:
    """Rewrite `_KEY_TABLES`. Wait for older transactions first: VACUUM FULL keeps rows that they can see."""
    current_xid = connection.exec_driver_sql("SELECT pg_snapshot_xmax(pg_current_snapshot())::xid::text").scalar_one()
    older_transactions_query = (
        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() "
        "AND greatest(age(backend_xmin), age(backend_xid)) > age(%s::xid)"
    )
    deadline = time.monotonic() + LOCK_TIMEOUT_SECONDS
    while connection.exec_driver_sql(older_transactions_query, (current_xid,)).scalar_one():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return all(_vacuum_table(connection, table) for table in _KEY_TABLES)


def _vacuum_table(connection: Connection, table: str) -> bool:
    filenode_query = f"SELECT pg_relation_filenode('{table}')"
    old_filenode = connection.exec_driver_sql(filenode_query).scalar_one()
    # VACUUM only warns and skips the table unless its owner runs it. A new file node shows that it was rewritten.
    connection.exec_driver_sql(f"VACUUM FULL {table}")
    return bool(connection.exec_driver_sql(filenode_query).scalar_one() != old_filenode)
