import shutil

import pytest

from benchmarks.postgres import find_initdb, reset_database, start_postgres
from plainwhy.audit.store import Store
from tests.audit import helpers
from tests.recording import record_decisions


@pytest.fixture(autouse=True)
def isolate_key_directory(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("PLAINWHY_KEYS", str(tmp_path_factory.mktemp("keys")))


@pytest.fixture(scope="session")
def postgres():
    """Start a PostgreSQL server that listens only on a Unix socket, and yield the socket's private directory."""
    if not find_initdb():
        pytest.skip("PostgreSQL is not installed: apt-get install postgresql")
    pytest.importorskip("psycopg")
    # The tests kill only writers, never the server or the machine, so they need no fsync.
    with start_postgres(fsync=False) as directory:
        yield directory


@pytest.fixture(params=["sqlite", "postgres"])
def location(request, tmp_path):
    if request.param == "sqlite":
        return str(tmp_path / "store")
    return reset_database(request.getfixturevalue("postgres"))


@pytest.fixture
def store(location):
    with Store(location, create=True) as new_store:
        yield new_store


@pytest.fixture(scope="session")
def credit_project(tmp_path_factory):
    return helpers.CreditProject(tmp_path_factory.mktemp("credit_project"))


@pytest.fixture
def populated_store(store, credit_project):
    store.save_snapshot(credit_project.snapshot, actor="pipeline")
    record_decisions(store, credit_project.explanations, actor="pipeline")
    return store


@pytest.fixture
def run_cli(run_cli, tmp_path, credit_project, monkeypatch):
    """Run commands in a copy of the project's files, with the store named in the environment."""
    monkeypatch.chdir(shutil.copytree(credit_project.directory, tmp_path / "work"))
    monkeypatch.setenv("PLAINWHY_STORE", "store")
    return run_cli
