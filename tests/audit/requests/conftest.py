import shutil

import pytest

from plainwhy.audit.store import Store
from tests.audit.requests.helpers import DECIDED_ON, record_project


@pytest.fixture(scope="package")
def seed_directory(credit_project, tmp_path_factory):
    directory = tmp_path_factory.mktemp("seed") / "store"
    with Store(directory, create=True) as seed_store:
        record_project(seed_store, credit_project, decided_on=DECIDED_ON)
    return directory


@pytest.fixture
def credit_store(seed_directory, tmp_path):
    """A SQLite store with the credit project's snapshot and decisions."""
    with Store(shutil.copytree(seed_directory, tmp_path / "store")) as store_copy:
        yield store_copy
