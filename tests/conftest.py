import logging
import shlex

import pytest

from plainwhy.cli import app
from plainwhy.errors import PlainwhyError
from tests import credit

SLOW_TEST_FILES = {"test_real_llm.py", "test_runs.py", "test_project.py"}


def pytest_collection_modifyitems(items):
    """Schedule `SLOW_TEST_FILES` first: a slow file that starts last leaves the other workers idle."""
    items.sort(key=lambda item: item.path.name not in SLOW_TEST_FILES)


@pytest.fixture(autouse=True, scope="session")
def isolate_user_directories(tmp_path_factory):
    """Redirect the cache and key directories, so that tests never access the developer's."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PLAINWHY_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("PLAINWHY_KEYS", str(tmp_path_factory.mktemp("keys")))
        yield


@pytest.fixture(scope="session")
def credit_stories():
    return credit.build_explainer().explain(credit.get_rows(120)).explanations


@pytest.fixture(autouse=True)
def reset_logging():
    """Undo `configure_logging` after an in-process CLI call, which would hide later records from `caplog`."""
    yield
    logger = logging.getLogger("plainwhy")
    logger.handlers, logger.propagate = [], True
    logger.setLevel(logging.NOTSET)


@pytest.fixture
def run_cli(capsys):
    """Return a function that runs a command in this process, and returns its stdout, stderr and error text."""

    def invoke_command(command, *, exit_code=0):
        actual_exit_code, message = 0, ""
        capsys.readouterr()
        try:
            app(shlex.split(command), standalone_mode=False)
        except PlainwhyError as error:
            actual_exit_code, message = error.exit_code, str(error)
        output = "".join(capsys.readouterr()) + message
        assert actual_exit_code == exit_code, output
        return output

    return invoke_command
