"""Match cell text to the categories that a model was fitted on."""

import re
from collections.abc import Iterable
from decimal import Decimal

from plainwhy.data.number_parsing import FALSE_WORDS, TRUE_WORDS
from plainwhy.data.padding import PADDING
from plainwhy.data.raw_table import (
    MISSING_MARKERS,
    RawColumn,
    RawTable,
    match_pattern,
    match_words,
    normalize_text,
)
from plainwhy.data.schema import FeatureValue

_YES_WORDS, _NO_WORDS = TRUE_WORDS | {"yes", "y", "t"}, FALSE_WORDS | {"no", "n", "f"}


def parse_numeric_code(text: str) -> int | float | None:
    """Parse a numeric code such as 3, 3.0 or 2,5; return None if `text` is not one.

    A comma before three digits is rejected, since it could be a decimal mark or a thousands separator.
    """
    if not re.fullmatch(r"[-+]?\d{1,30}(\.\d*|,(?!\d{3}$)\d+)?([eE][-+]?\d\d?)?", text):
        return None
    number = Decimal(text.replace(",", "."))
    return int(number) if number == int(number) else float(number)


def has_numeric_codes(table: RawTable, column: RawColumn) -> bool:
    """Return whether all non-missing cells are numeric codes. Values with leading zeros, such as 007, are text."""
    if table.is_typed and column.numbers is None:
        return False
    present = table.aligned_mask & ~match_words(column.text, MISSING_MARKERS)
    return bool(present.any() and match_pattern(column.text.filter(present), r"-?(0|[1-9]\d{0,14})(\.\d+)?").all())


class CategoryMatcher:
    """Matches alternative spellings to a feature's category values."""

    def __init__(self, values: Iterable[FeatureValue]) -> None:
        self.values = tuple(values)
        self._exact = {value: value for value in self.values if isinstance(value, str)}
        self._numbers = {value: value for value in self.values if not isinstance(value, str)}
        self._by_normalized_text: dict[str, list[FeatureValue]] = {}
        self._by_number: dict[float | None, list[FeatureValue]] = {}
        for value in self._exact:
            self._by_normalized_text.setdefault(normalize_text(value), []).append(value)
            self._by_number.setdefault(parse_numeric_code(value), []).append(value)

    @property
    def is_numeric(self) -> bool:
        return not self._exact

    def find_matches(self, text: str, stored: float | None = None) -> list[FeatureValue]:
        """Return the categories that match `text`: none if it is unknown, several if it is ambiguous."""
        for spelling in (text, text.strip(PADDING)):
            if spelling in self._exact:
                return [spelling]
        normalized = normalize_text(text)
        if normalized in self._by_normalized_text:
            return self._by_normalized_text[normalized]
        for number in (parse_numeric_code(normalized), stored, self._parse_boolean(normalized)):
            if number is not None and number in self._numbers:
                return [self._numbers[number]]
        # A spreadsheet turns the code "007" into the number 7.
        return [] if stored is None else self._by_number.get(stored, [])

    def _parse_boolean(self, normalized: str) -> bool | None:
        is_boolean = all(isinstance(value, bool) for value in self._numbers)
        true_words, false_words = (_YES_WORDS, _NO_WORDS) if is_boolean else (TRUE_WORDS, FALSE_WORDS)
        return (
            normalized in true_words
            if normalized in true_words | false_words and set(self._numbers) <= {0, 1}
            else None
        )
