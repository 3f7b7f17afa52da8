"""Report a model that was saved with another version of scikit-learn."""

import logging
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.metadata import version
from pathlib import Path

from plainwhy.errors import ModelError, PlainwhyError

logger = logging.getLogger(__name__)


# The key of the version in a pickle or in skops's schema.json, followed by its value.
_SAVED_VERSION = re.compile(rb"(?s)_sklearn_version.{1,400}?(\d\.\d+\.\d+)")
_MAX_SEARCH_BYTES = 200_000_000


def build_version_error(name: str, saved_version: str) -> ModelError:
    return ModelError(
        f"{name} was saved with scikit-learn {saved_version}, and does not work with {version('scikit-learn')}. Run "
        f"`pip install scikit-learn=={saved_version}` here, or use the model's own environment to export it as ONNX or "
        "to serve it at a scoring URL."
    )


def find_saved_version(path: Path) -> str | None:
    """Return the scikit-learn version in a file that cannot be loaded, if it differs from the installed one."""
    from joblib.compressor import _COMPRESSORS

    with suppress(Exception), ExitStack() as stack:  # the file may be damaged in any way
        if zipfile.is_zipfile(path):
            file = stack.enter_context(stack.enter_context(zipfile.ZipFile(path)).open("schema.json"))
        else:
            file = stack.enter_context(path.open("rb"))
            head = file.read(8)
            file.seek(0)
            for compressor in _COMPRESSORS.values():
                if head.startswith(compressor.prefix):
                    file = stack.enter_context(compressor.decompressor_file(file))
        match = _SAVED_VERSION.search(file.read(_MAX_SEARCH_BYTES))
        if match and match[1].decode() != version("scikit-learn"):
            return match[1].decode()
    return None


@contextmanager
def report_version_mismatch() -> Iterator[None]:
    """Replace a model's failure with its likely cause, if the block loads an estimator from another version."""
    from sklearn.exceptions import InconsistentVersionWarning

    def get_saved_version() -> str | None:
        mismatches = (item.message for item in caught if isinstance(item.message, InconsistentVersionWarning))
        return next((mismatch.original_sklearn_version for mismatch in mismatches), None)

    with warnings.catch_warnings(record=True, action="always", category=InconsistentVersionWarning) as caught:
        try:
            yield
        except Exception as error:  # an estimator that lacks a newer attribute can fail in any way
            is_model_failure = isinstance(error, ModelError) or not isinstance(error, PlainwhyError)
            if is_model_failure and (saved_version := get_saved_version()):
                raise build_version_error("The model", saved_version) from error
            raise
    if saved_version := get_saved_version():
        logger.warning(f"The model was saved with scikit-learn {saved_version}, not {version('scikit-learn')}.")
    for item in caught:
        if not isinstance(item.message, InconsistentVersionWarning):
            warnings.showwarning(item.message, item.category, item.filename, item.lineno)
