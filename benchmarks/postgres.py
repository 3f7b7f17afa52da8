"""A temporary PostgreSQL server that listens only on a Unix socket."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


def find_initdb() -> Path | str | None:
    return max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None) or shutil.which("initdb")


@contextmanager
def start_postgres(*, fsync: bool) -> Iterator[Path]:
    """Yield the private directory of the server's socket."""
    if not (initdb_path := find_initdb()):
        raise RuntimeError("PostgreSQL is not installed: apt-get install postgresql")
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    with TemporaryDirectory(prefix="plainwhy-pg-") as temporary_directory:
        directory = Path(temporary_directory)
        if user:
            shutil.chown(directory, user)

        def run_program(program: str, *arguments: str | Path) -> None:
            command = [Path(initdb_path).with_name(program), "-D", directory / "data", *arguments]
            subprocess.run(command, user=user, cwd=directory, check=True, stdout=subprocess.DEVNULL)

        run_program("initdb", "--no-sync", "--auth=trust", "--username=plainwhy", "--encoding=UTF8", "--locale=C")
        server_options = f"-c fsync={fsync} -k {directory} -c listen_addresses="
        run_program("pg_ctl", "start", "--wait", "-l", directory / "log", "-o", server_options)
        try:
            yield directory
        finally:
            run_program("pg_ctl", "stop", "--wait", "--mode=immediate")


def reset_database(socket_directory: Path) -> str:
    """Empty the database of the server at `socket_directory`, and return its URL."""
    import psycopg

    with psycopg.connect(host=str(socket_directory), user="plainwhy", dbname="postgres", autocommit=True) as connection:
        connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    return f"postgresql://plainwhy@/postgres?host={socket_directory}"
