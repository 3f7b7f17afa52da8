"""How a record identifies its row, in a table with or without an id column."""

from collections.abc import Mapping
from typing import Protocol

ROW_NUMBER_PROVENANCE = {"ids": "row numbers"}  # of a table without an id column


class RowRecord(Protocol):
    @property
    def id(self) -> str | None: ...

    @property
    def subject(self) -> str | None: ...

    @property
    def provenance(self) -> Mapping[str, str]: ...


def has_numbered_rows(record: RowRecord) -> bool:
    """Return whether the ids of the record's table are row numbers. Its rows may still have subjects."""
    return ROW_NUMBER_PROVENANCE.items() <= record.provenance.items()


def has_row_number_id(record: RowRecord) -> bool:
    """Return whether only a row number identifies the row. In another table, that number is a different person's."""
    return has_numbered_rows(record) and not record.subject


def get_row_owner(record: RowRecord) -> str:
    """Return the name that an erasure matches along with the inputs: the id, or the subject if ids are row numbers."""
    return (has_numbered_rows(record) and record.subject) or record.id or ""
