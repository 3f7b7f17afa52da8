"""A table as stored in its source, before the schema is applied."""

import json
import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from plainwhy.data.arrays import BoolArray, FloatArray
from plainwhy.data.padding import PADDING
from plainwhy.data.schema import FeatureValue
from plainwhy.errors import DataError, suggest_close_match

# NULL_MARKERS are written by programs. The other MISSING_MARKERS are typed by people, and can also be category names.
NULL_MARKERS = frozenset({"", "nan", "null", "<na>", "nat", "#n/a", "#nv", "\\n"})
MISSING_MARKERS = NULL_MARKERS | {"na", "n/a", "n.a.", "n.a", "none", "?", "."}
HEAD_ROWS = 500


def strip_padding(text: pa.Array) -> pa.Array:
    return pc.utf8_trim(text, PADDING)


def to_bool_array(mask: pa.Array) -> BoolArray:
    return mask.to_numpy(zero_copy_only=False)


def match_pattern(text: pa.Array, pattern: str) -> BoolArray:
    return to_bool_array(pc.match_substring_regex(text, f"^(?:{pattern})$", ignore_case=True))


def match_words(text: pa.Array, words: Collection[str]) -> BoolArray:
    return to_bool_array(pc.is_in(pc.ascii_lower(text), pa.array(sorted(words), text.type)))


def normalize_text(text: str) -> str:
    """Normalize letter case, whitespace and apostrophes, for comparing spellings."""
    return " ".join(unicodedata.normalize("NFKC", text.strip(PADDING)).casefold().replace("’", "'").split())


def normalize_header(name: str) -> str:
    return re.sub(r"[\s_]+|(?<=\D)[-.](?=\D)", "", normalize_text(name))


def quote_text(text: str) -> str:
    """Format a cell or header for an error message: quoted, truncated and on one line."""
    return json.dumps(text if len(text) <= 60 else text[:57] + "...", ensure_ascii=False)


@dataclass(frozen=True)
class RawColumn:
    name: str
    strings: pa.Array | None  # no nulls; None if the source stores every cell as a number
    numbers: FloatArray | None = None  # cells that the source stores as numbers; NaN for the others
    categories: tuple[FeatureValue, ...] = ()  # of a pandas Categorical
    ordered: bool = False
    is_index: bool = False
    dtype: str = ""  # of a typed table

    @cached_property
    def raw(self) -> pa.Array:
        if self.strings is not None:
            return self.strings
        assert self.numbers is not None
        is_integer = (self.numbers == np.round(self.numbers)) & (np.abs(self.numbers) < 2**63)
        integers = pa.array(np.where(is_integer, self.numbers, 0).astype(np.int64)).cast(pa.large_string())
        fractions = pa.array(self.numbers, from_pandas=True).cast(pa.large_string())
        return pc.if_else(is_integer, integers, fractions).fill_null("")

    @cached_property
    def text(self) -> pa.Array:
        return strip_padding(self.raw)

    def get_cell(self, position: int | np.integer) -> str:
        return self.text[int(position)].as_py()

    @property
    def head(self) -> "RawColumn":
        """A copy of the first HEAD_ROWS cells."""
        return replace(
            self,
            strings=None if self.strings is None else pa.concat_arrays([self.strings[:HEAD_ROWS]]),
            numbers=None if self.numbers is None else self.numbers[:HEAD_ROWS].copy(),
        )

    def load(self) -> "RawColumn":
        return self


@dataclass(frozen=True)
class SpooledColumn:
    """A column of a large table, which stays on disk between uses."""

    head: RawColumn
    load: Callable[[], RawColumn]

    @property
    def name(self) -> str:
        return self.head.name

    @property
    def is_index(self) -> bool:
        return self.head.is_index


StoredColumn = RawColumn | SpooledColumn


@dataclass(frozen=True)
class RawTable:
    source: str
    stored_columns: tuple[StoredColumn, ...]
    row_numbers: NDArray[np.int64]  # as displayed by a spreadsheet
    separator: str = ""  # text files only
    is_typed: bool = False  # True for a DataFrame or Parquet, whose strings are not reinterpreted
    # row position -> how its width differs from the header
    ragged_rows: Mapping[int, str] = field(default_factory=dict)

    @cached_property
    def columns(self) -> tuple[RawColumn, ...]:
        """The whole table in memory. `get_column` loads one column."""
        return tuple(column.load() for column in self.stored_columns)

    @property
    def column_names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.stored_columns)

    def __len__(self) -> int:
        return len(self.row_numbers)

    @cached_property
    def aligned_mask(self) -> BoolArray:
        """True for each row whose width matches the header."""
        return ~np.isin(np.arange(len(self)), list(self.ragged_rows))

    @cached_property
    def _columns_by_key(self) -> dict[str, list[StoredColumn]]:
        groups: dict[str, list[StoredColumn]] = {}
        for column in self.stored_columns:
            groups.setdefault(normalize_header(column.name), []).append(column)
        return groups

    def find_matching_columns(self, name: str, *, reserved: Collection[str] = ()) -> list[StoredColumn]:
        """Return the columns named `name` or, if there are none, similarly spelled columns not in `reserved`."""
        similar = self._columns_by_key.get(normalize_header(name), [])
        return (
            [column for column in similar if column.name == name]
            or [column for column in similar if column.name == name.strip(PADDING)]
            or [column for column in similar if column.name not in reserved]
        )

    def get_column(self, name: str, *, reserved: Collection[str] = ()) -> RawColumn:
        return self.find_column(name, reserved=reserved).load()

    def find_column(self, name: str, *, reserved: Collection[str] = ()) -> StoredColumn:
        """Return the column without loading it. Raise DataError unless exactly one matches."""
        matches = self.find_matching_columns(name, reserved=reserved)
        matches = [column for column in matches if not column.is_index] or matches
        if len(matches) > 1:
            raise DataError(
                f"{self.source} has {len(matches)} columns named {quote_text(name)}. Rename or remove all but one."
            )
        if not matches:
            unused = [column for column in self.column_names if column not in reserved]
            hint = suggest_close_match(name, unused) or " Add it, or check that the header row names it."
            raise DataError(f"{self.source} has no column {quote_text(name)}.{hint}")
        return matches[0]

    def format_location(self, position: int) -> str:
        return f"{self.source}, row {self.row_numbers[position]}"
