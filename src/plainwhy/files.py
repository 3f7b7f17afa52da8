"""Read and write plainwhy's own files: YAML settings, and JSON and JSON Lines records."""

import codecs
import glob
import hashlib
import logging
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from os import PathLike
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from plainwhy.errors import ConfigError, FileAccessError, FormatError, InputError

logger = logging.getLogger(__name__)

_SIGNATURE_BYTES = 2**22
_SafeLoader: Any = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader  # libyaml is ten times as fast

ModelT = TypeVar("ModelT", bound=BaseModel)

FilePath = str | PathLike[str]


class StrictModel(BaseModel):
    """Base class of user-edited models. Unknown keys are errors, so that a misspelled setting is not ignored."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class YamlLoader(_SafeLoader):
    """Rejects a duplicate key. PyYAML has no option for that, and silently keeps the last value."""

    def __init__(self, stream: str) -> None:
        super().__init__(stream)
        self._checked_nodes: set[yaml.MappingNode] = set()

    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        # Flattening prepends the keys merged by `<<`, which may be overridden, so each node is checked only once.
        own_keys = [] if node in self._checked_nodes else [key for key, _ in node.value if key.value != "<<"]
        self._checked_nodes.add(node)
        super().flatten_mapping(node)
        line_by_key: dict[Any, int] = {}
        for key_node in (key for key in own_keys if isinstance(key, yaml.ScalarNode)):
            key, line_number = self.construct_object(key_node, deep=True), key_node.start_mark.line + 1
            if key in line_by_key:
                raise yaml.YAMLError(
                    f'the key "{key_node.value}" is given twice, on lines {line_by_key[key]} and {line_number}. '
                    "Merge the two entries, or remove one."
                )
            line_by_key[key] = line_number


@contextmanager
def open_atomic(path: Path) -> Iterator[IO[str]]:
    """Open a text file for writing that atomically replaces `path` on success. Only its owner can read it."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(
            "w",
            encoding="utf-8",
            newline="",
            dir=path.parent,
            prefix=_get_temporary_prefix(path),
            suffix=".part",
            delete=False,
        ) as temporary:
            try:
                yield temporary
                temporary.flush()
                os.fsync(temporary.fileno())
                Path(temporary.name).replace(path)
            finally:
                Path(temporary.name).unlink(missing_ok=True)
    except OSError as error:
        raise FileAccessError(
            f"Cannot write {path}: {error.strerror or error}. Check the path and disk space."
        ) from None


def _get_temporary_prefix(path: Path) -> str:
    return f".{path.name[:40]}.plainwhy-"  # truncated, so that a long name stays within the file system's limit


def list_temporary_files(path: Path) -> list[Path]:
    """Return the temporary files of `open_atomic(path)`, which a killed process leaves behind."""
    return sorted(path.parent.glob(f"{glob.escape(_get_temporary_prefix(path))}*.part"))


@contextmanager
def acquire_lock(lock_path: Path, *, holder: str) -> Iterator[None]:
    """Hold an exclusive lock between processes. `holder` is logged as what is awaited, if the lock is taken."""
    from filelock import FileLock, Timeout

    lock = FileLock(lock_path)
    try:
        lock_path.parent.mkdir(exist_ok=True)
        try:
            lock.acquire(timeout=2)
        except Timeout:
            logger.warning(f"Waiting for {holder} to finish.")
            lock.acquire()
    except OSError as error:
        raise FileAccessError(f"Cannot lock {lock_path}: {error.strerror}. Make its directory writable.") from None
    try:
        yield
    finally:
        lock.release()


def lock_project(directory: Path) -> AbstractContextManager[None]:
    """Serialize a project's stages and erasures: a running stage would write an erased person back."""
    return acquire_lock(directory / ".plainwhy/project.lock", holder=f"a stage or an erasure in {directory.resolve()}")


def require_replaceable(path: Path, signature: bytes, *, description: str) -> None:
    """Raise ConfigError unless `path` is absent, empty, or starts with a match of the pattern `signature`."""
    if path.exists() and not path.is_file():
        raise ConfigError(f"{path} is a directory or a device. Name a new file.")
    if path.exists():
        with translate_read_errors(path), path.open("rb") as file:
            start = file.read(_SIGNATURE_BYTES).removeprefix(codecs.BOM_UTF8)
        if start and not re.match(signature, start):
            raise ConfigError(f"{path} is not {description}, and would be overwritten. Name a new file.")


def write_text(path: Path, text: str) -> None:
    with open_atomic(path) as out:
        out.write(text)


def read_text(path: Path) -> str:
    with translate_read_errors(path):
        return path.read_text(encoding="utf-8-sig")


@contextmanager
def translate_read_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FileAccessError(f"Cannot read {path}: {error.strerror or error}. Check the path.") from None
    except UnicodeDecodeError:
        raise FormatError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def validate_model(
    model_type: type[ModelT], content: Any, *, source: str, error_type: type[InputError] = ConfigError
) -> ModelT:
    try:
        return model_type.model_validate(content)
    except ValidationError as error:
        raise error_type(_format_validation_error(error, source)) from None


def _format_validation_error(error: ValidationError, source: str) -> str:
    # pydantic's own message quotes the input, which may be personal.
    problems = [
        ": ".join(filter(None, [".".join(map(str, problem["loc"])), problem["msg"].removeprefix("Value error, ")]))
        for problem in error.errors()[:3]
    ]
    return f"{source}: {'; '.join(problems)}"


def load_yaml(path: Path, *, loader: type[YamlLoader] = YamlLoader, error_type: type[InputError] = FormatError) -> Any:
    """Return the content of a YAML file without validating it. An empty file gives an empty dict."""
    try:
        return yaml.load(read_text(path), loader) or {}
    except (yaml.YAMLError, ValueError) as error:
        raise error_type(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None


def read_yaml(path: Path, model_type: type[ModelT]) -> ModelT:
    return validate_model(model_type, load_yaml(path), source=str(path))


def write_yaml(path: Path, content: Any, *, header: str = "") -> None:
    comment = "".join(f"# {line}".rstrip() + "\n" for line in header.splitlines())
    write_text(path, comment + yaml.safe_dump(content, sort_keys=False, allow_unicode=True, width=120))


def read_jsonl(path: Path, model_type: type[ModelT]) -> Iterator[ModelT]:
    """Yield the records of a JSON Lines file."""
    return parse_jsonl(read_numbered_lines(path), model_type, source=path)


def read_numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Yield each line that is not blank, with its number."""
    with translate_read_errors(path), path.open(encoding="utf-8-sig") as lines:
        yield from ((number, line) for number, line in enumerate(lines, start=1) if not line.isspace())


def parse_jsonl(lines: Iterable[tuple[int, str]], model_type: type[ModelT], *, source: Path) -> Iterator[ModelT]:
    for line_number, line in lines:
        try:
            yield model_type.model_validate_json(line)
        except ValidationError as error:
            cause = _format_validation_error(error, f"{source}, line {line_number}")
            raise FormatError(f"{cause}. Each line must be one whole record, as a JSON object.") from None


def write_jsonl(path: Path, records: Iterable[BaseModel]) -> None:
    with open_atomic(path) as out:
        out.writelines(map(to_json_line, records))


def to_json_line(record: BaseModel) -> str:
    return record.model_dump_json() + "\n"


def compute_file_sha256(path: Path) -> str:
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def read_json(path: Path, model_type: type[ModelT]) -> ModelT:
    try:
        return model_type.model_validate_json(read_text(path))
    except ValidationError as error:
        raise FormatError(_format_validation_error(error, str(path))) from None


def write_json(path: Path, record: BaseModel) -> None:
    write_text(path, record.model_dump_json(indent=1) + "\n")


def add_to_gitignore(directory: Path, paths: Iterable[str]) -> None:
    """Make git ignore `paths`, which are literal and relative to `directory`."""
    gitignore = directory / ".gitignore"
    lines = gitignore.read_text(encoding="utf-8").splitlines() if gitignore.exists() else []
    patterns = ["/" + re.sub(r"[][*?\\]", r"\\\g<0>", path) for path in paths]
    write_text(gitignore, "".join(f"{line}\n" for line in [*lines, *(item for item in patterns if item not in lines)]))
