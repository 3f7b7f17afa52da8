"""Exception types. Each message names the cause and ends with the fix."""

from collections.abc import Iterable
from difflib import get_close_matches


class PlainwhyError(Exception):
    """Base class of all plainwhy errors. The command line exits with `exit_code`."""

    exit_code = 2

    def get_stdout_lines(self) -> Iterable[str]:
        """Return lines to print to standard output; the message itself goes to standard error."""
        return ()


class InputError(PlainwhyError):
    """Base class of the errors that the caller can fix by changing an input."""


class FileAccessError(InputError):
    """A file or directory cannot be read or written."""


class FormatError(InputError):
    """A file in one of plainwhy's own formats is malformed or inconsistent."""


class ConfigError(InputError):
    """A flag, keyword argument, setting or request parameter is invalid, or conflicts with another."""


class DataError(InputError):
    """An input table or image cannot be parsed, or does not match the schema."""


class SchemaError(InputError):
    """The schema is invalid, or does not match the model."""


class ModelError(InputError):
    """The model cannot be loaded or called, or its output is invalid."""


class ModelUnavailableError(ModelError):
    """A remote model does not answer. Unlike an invalid row, this must stop the run."""


class MissingExtraError(PlainwhyError):
    """An optional dependency is not installed."""

    def __init__(self, extra: str, *, needed_for: str) -> None:
        super().__init__(
            f"{needed_for} needs the '{extra}' extra. In a plainwhy checkout, run: pip install '.[{extra}]'"
        )


def suggest_close_match(word: str, known: Iterable[str], *, question: str = "Did you mean") -> str:
    """Return a suggestion such as ' Did you mean "rent"?', or "" if nothing in `known` resembles `word`."""
    nearest = get_close_matches(word, list(known), n=1)
    return f' {question} "{nearest[0]}"?' if nearest else ""
