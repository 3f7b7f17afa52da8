"""Leave out the rows of erased people."""

import logging
from dataclasses import replace
from itertools import compress

from plainwhy.data.raw_table import RawTable
from plainwhy.data.schema import Schema
from plainwhy.data.types import ValidatedRows, to_python_rows
from plainwhy.data.validation import set_aside_rows
from plainwhy.evidence.erasure_list import ErasureList, list_row_forms, serialize_row

logger = logging.getLogger(__name__)


class ErasedRows:
    """Collects the row numbers of erased people in one table: by subject id, and then by value."""

    def __init__(self, erased: ErasureList, subjects_by_row: dict[int, str]) -> None:
        self._erased, self._subjects_by_row = erased, subjects_by_row
        self.row_numbers: set[int] = set()
        if erased.marks:
            self._add_matches(list(subjects_by_row.items()))

    def search(self, rows: ValidatedRows, schema: Schema) -> None:
        """Match `rows` by value. Call it for each `schema` under which an erasure may have serialized them."""
        if self._erased.marks:
            self._add_matches(
                [
                    (row_number, self._subjects_by_row.get(row_number, "") + form)
                    for row_number, row in zip(rows.row_numbers, to_python_rows(rows.frame, schema), strict=True)
                    for form in list_row_forms(serialize_row(row))
                ]
            )

    def _add_matches(self, identifiers: list[tuple[int, str]]) -> None:
        is_erased = self._erased.contains_each(identifier for _, identifier in identifiers)
        self.row_numbers.update(row_number for row_number, _ in compress(identifiers, is_erased))

    def drop(self, rows: ValidatedRows) -> ValidatedRows:
        """Return `rows` without the matches. Setting them aside would name them."""
        rows = set_aside_rows(
            rows, {index: "" for index, row_number in enumerate(rows.row_numbers) if row_number in self.row_numbers}
        )
        return replace(rows, set_aside=tuple(row for row in rows.set_aside if row.row not in self.row_numbers))


def log_erased_rows(table: RawTable, erased_count: int) -> None:
    if erased_count:
        logger.warning(f"{table.source}: {erased_count} rows of erased people were left out.")
