"""The erased people that a project excludes, stored as HMACs whose key is kept outside the project."""

import hmac
import json
import os
import re
import secrets
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath
from tempfile import NamedTemporaryFile
from typing import Literal

from platformdirs import user_config_path

from plainwhy.data.schema import FeatureValue
from plainwhy.errors import ConfigError, FileAccessError
from plainwhy.files import StrictModel, read_text, read_yaml, write_yaml

ERASED_FILE = "erased.yaml"
_SCALAR = re.compile(r"-?[0-9]{1,30}(\.[0-9]+)?|true|false", re.IGNORECASE | re.ASCII)
_RETYPABLE_VALUE = re.compile(r': "?(true|false)|: "-?[0-9]', re.IGNORECASE)  # spares most rows the parsing
_HEADER = """People whom `plainwhy erase` has erased, and whose rows the pipeline leaves out. Commit this file.
Each mark is a keyed hash. The key is not in the project: `plainwhy audit key` says where it is."""


def get_keys_directory() -> Path:
    return Path(os.environ.get("PLAINWHY_KEYS") or user_config_path("plainwhy") / "keys").expanduser()


def ensure_key_file(name: str, generate_key: Callable[[], str]) -> Path:
    """Return the path of the user's key file `name`, creating it on first use. It is never overwritten."""
    path = get_keys_directory() / name
    if not path.exists():
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with NamedTemporaryFile("w", dir=path.parent) as temporary_file, suppress(FileExistsError):
                temporary_file.write(generate_key())
                temporary_file.flush()
                os.fsync(temporary_file.fileno())
                os.link(temporary_file.name, path)
        except OSError as error:
            raise FileAccessError(
                f"Cannot write {path}: {error.strerror}. Set PLAINWHY_KEYS to another directory."
            ) from None
    return path


def serialize_row(values: Mapping[str, FeatureValue | None]) -> str:
    """Return the canonical JSON that identifies a row without an id."""
    normalized_values = {name: int(v) if isinstance(v, float) and v.is_integer() else v for name, v in values.items()}
    return json.dumps(normalized_values, sort_keys=True)


def normalize_row(serialized_row: str) -> str:
    """Return `serialized_row` without its types, which an inferred schema may change: 1, "1" and true become 1."""
    if not _RETYPABLE_VALUE.search(serialized_row):
        return serialized_row
    return serialize_row({name: _normalize_value(value) for name, value in json.loads(serialized_row).items()})


def list_row_forms(serialized_row: str) -> set[str]:
    """Return the forms under which an erased row is marked and looked up. Format 1 marked only the exact one."""
    return {serialized_row, normalize_row(serialized_row)}


def list_image_names(image_id: str) -> list[str]:
    """Return the names by which an image can be erased: its path, with or without the suffix, and its directories."""
    path = PurePosixPath(image_id)
    directories = [str(parent) for parent in path.parents if parent.name]
    return [image_id, image_id.removesuffix(path.suffix), *directories, *(f"{name}/" for name in directories)]


def _normalize_value(value: FeatureValue | None) -> FeatureValue | None:
    if isinstance(value, bool):
        return int(value)
    if not isinstance(value, str) or not _SCALAR.fullmatch(value):
        return value
    if value.isalpha():
        return int(value.lower() == "true")
    return float(value) if "." in value else int(value)


class ErasureList(StrictModel):
    format_version: Literal[1] = 1
    key_check: str = ""  # detects a wrong key, which would silently exclude nobody
    marks: tuple[str, ...] = ()  # truncated HMAC-SHA256 digests of the erased subjects and rows

    @classmethod
    def load(cls, path: Path | None) -> "ErasureList":
        return read_yaml(path, cls) if path and path.exists() else cls()

    def save(self, path: Path) -> None:
        write_yaml(path, self.model_dump(mode="json"), header=_HEADER)

    def with_added(self, names: Iterable[str]) -> "ErasureList":
        """Return a copy with `names` added. Each is a subject, a serialized row, or both concatenated."""
        compute_mark = self._build_hasher()
        return ErasureList(key_check=compute_mark(""), marks=tuple(sorted({*self.marks, *map(compute_mark, names)})))

    def with_removed(self, names: Iterable[str]) -> "ErasureList":
        return self.model_copy(update={"marks": tuple(sorted(set(self.marks) - set(map(self._build_hasher(), names))))})

    def contains_each(self, names: Iterable[str]) -> list[bool]:
        if not self.marks:
            return [False for _ in names]
        compute_mark, marks = self._build_hasher(), set(self.marks)
        return [compute_mark(name) in marks for name in names]

    def _build_hasher(self) -> Callable[[str], str]:
        path = get_keys_directory() / "erasure.key"
        if not self.marks:
            ensure_key_file(path.name, lambda: secrets.token_hex(32))
        key = read_text(path).strip().encode() if path.exists() else b""

        def compute_mark(name: str) -> str:
            return "m" + hmac.digest(key, name.encode(errors="surrogatepass"), "sha256")[:16].hex()

        if self.marks and compute_mark("") != self.key_check:
            raise ConfigError(
                f"{ERASED_FILE} lists erased people, but {path} is missing or is not its key, so they cannot be "
                "excluded. Copy erasure.key from the machine that erased them, or set PLAINWHY_KEYS to its directory."
            )
        return compute_mark
