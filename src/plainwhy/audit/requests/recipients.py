"""Read the table of addresses for a batch of notices."""

from pathlib import Path

from pydantic import BaseModel

from plainwhy.audit.letters.sanitization import split_address
from plainwhy.audit.letters.types import Language
from plainwhy.errors import ConfigError, DataError
from plainwhy.stories.catalog import list_languages


class Recipient(BaseModel, frozen=True):
    addressee: str = ""  # the name, followed by the lines of the address
    language: Language | None = None


def read_recipients(path: Path) -> dict[str, Recipient]:
    """Return the recipients by subject. The columns are subject, name, address and optionally language.

    Raises:
        DataError: A column is missing, or a row is invalid. The message never quotes a cell.
    """
    from plainwhy.data.tables import read_table
    from plainwhy.data.validation import parse_ids

    table = read_table(path, expected=["subject", "name", "address"])
    subjects = parse_ids(table.get_column("subject")).to_pylist()
    names, addresses = (table.get_column(name).text.to_pylist() for name in ("name", "address"))
    has_language = table.find_matching_columns("language")
    languages = table.get_column("language").text.to_pylist() if has_language else [""] * len(table)
    recipients: dict[str, Recipient] = {}
    for position, (subject, name, address, language) in enumerate(
        zip(subjects, names, addresses, languages, strict=True)
    ):
        location = table.format_location(position)
        if position in table.ragged_rows:
            raise DataError(
                f"{location} has another number of cells than the header. Quote the cells that hold commas."
            )
        if not (subject and name and address):
            raise DataError(f"{location} lacks a subject, a name or an address. Complete the row, or remove it.")
        if language.lower() not in ("", *list_languages()):
            raise DataError(f"{location} has an unknown language. Write one of: {', '.join(list_languages())}.")
        try:
            addressee = "\n".join(split_address(f"{name}\n{address}"))
        except ConfigError as error:
            raise DataError(f"{location}: {error}") from None
        recipient = Recipient(addressee=addressee, language=language.lower() or None)
        if recipients.setdefault(subject, recipient) != recipient:
            raise DataError(f"{location} gives a second address for a subject. Keep one row for each.")
    return recipients
