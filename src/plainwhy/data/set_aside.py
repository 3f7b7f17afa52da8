"""The record of a row that was not explained."""

from pydantic import BaseModel, Field


class SetAsideRow(BaseModel):
    """A row that was not explained."""

    row: int | None = None  # as displayed by an editor or spreadsheet; None if only the id is known
    id: str | None = None
    column: str | None = None
    cause: str  # contains no value from the row, so it is safe to log
    message: str  # full error message: file, row, column, value and fix
    fix: str = Field("", exclude=True)  # like `cause`, it contains no value from any row

    def format_without_values(self, source: str) -> str:
        """Return the message for an exception, which may reach a log."""
        return f"{source}, row {self.row}: {self.cause.removesuffix('.')}. {self.fix}".rstrip()
