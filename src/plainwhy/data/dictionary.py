"""Read and write a data dictionary, with the columns `column`, `description` and optionally `unit` and `theme`."""

import csv
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from plainwhy.data.raw_table import NULL_MARKERS, normalize_header, quote_text
from plainwhy.data.tables import read_table
from plainwhy.errors import DataError
from plainwhy.files import open_atomic

_HEADER = ("column", "description", "unit")
_FORMULA_PREFIXES = ("=", "+", "-", "@")


class DictionaryEntry(NamedTuple):
    description: str
    unit: str
    theme: str = ""


def read_dictionary(
    source: Path | pd.DataFrame, columns: Iterable[str], *, target: str | None = None
) -> dict[str, DictionaryEntry]:
    """Return the entry of `target` and each of `columns` that has one. A dictionary may describe other columns too."""
    table = read_table(source, expected=_HEADER[:2], name=None if isinstance(source, Path) else "dictionary")
    for position, cause in table.ragged_rows.items():
        raise DataError(f"{table.format_location(position)}: {cause}. Quote a description that contains the separator.")
    names, descriptions = (table.get_column(name).text.to_pylist() for name in _HEADER[:2])
    units, themes = (
        table.get_column(name).text.to_pylist() if table.find_matching_columns(name) else [""] * len(names)
        for name in ("unit", "theme")
    )
    columns = [*columns, *filter(None, [target])]
    columns_by_key = {normalize_header(column): column for column in columns} | {column: column for column in columns}
    entries: dict[str, DictionaryEntry] = {}
    matched_count = 0
    for position, (name, *cells) in enumerate(zip(names, descriptions, units, themes, strict=True)):
        column = columns_by_key.get(name) or columns_by_key.get(normalize_header(name.removeprefix("'")))
        entry = DictionaryEntry(*("" if cell.lower() in NULL_MARKERS else _clean_text(cell) for cell in cells))
        matched_count += column not in (None, target)
        if column is not None and any(entry) and entries.setdefault(column, entry) != entry:
            raise DataError(f"{table.format_location(position)} describes {quote_text(name)} again. Keep one row.")
    if not matched_count:
        raise DataError(
            f"{table.source} names none of the model's columns, such as {quote_text(columns[0])}. Add them."
        )
    return entries


def _clean_text(text: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text).split())


def write_blank_dictionary(path: Path, columns: Iterable[str]) -> None:
    with open_atomic(path) as out:
        # The apostrophe stops a spreadsheet from evaluating a name.
        rows = (("'" * column.startswith(_FORMULA_PREFIXES) + column, "", "") for column in columns)
        csv.writer(out, lineterminator="\n").writerows([_HEADER, *rows])
