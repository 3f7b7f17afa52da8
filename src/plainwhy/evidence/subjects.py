"""Read the id of the person whom each row is about."""

import pyarrow as pa

from plainwhy.data.arrays import IndexArray
from plainwhy.data.raw_table import RawTable
from plainwhy.data.validation import parse_ids


def read_subjects(table: RawTable, column: str | None) -> dict[int, str]:
    """Return the ids in `column` by row number, with "" for a blank, or {} if there is no such column."""
    if not column or not table.find_matching_columns(column):
        return {}
    return map_subjects(table.row_numbers, parse_ids(table.get_column(column)))


def map_subjects(row_numbers: IndexArray, ids: pa.Array) -> dict[int, str]:
    return dict(zip(row_numbers.tolist(), ids.to_pylist(), strict=True))
