"""Parse values that a person typed for one decision: as a table's cells are parsed, plus labels and range checks."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

import pandas as pd
from babel.numbers import get_group_symbol

from plainwhy.audit.letters.formatter import LetterFormatter
from plainwhy.audit.letters.types import Language
from plainwhy.audit.letters.wording import LetterWording
from plainwhy.data.column_hint import ColumnHint
from plainwhy.data.formatting import find_level, format_number, format_value
from plainwhy.data.raw_table import normalize_text, quote_text
from plainwhy.data.schema import Feature, FeatureValue, Schema
from plainwhy.data.tables import read_table
from plainwhy.data.types import to_python_rows
from plainwhy.data.validation import validate_rows
from plainwhy.errors import DataError, suggest_close_match
from plainwhy.models.dtype_probe import ISO_DATE
from plainwhy.stories.catalog import SOURCE_LANGUAGE, list_languages, load_catalog

InputRow = Mapping[str, FeatureValue | None]

_DIGITS = re.compile(r"\d(?:[\d.,\s'’]*\d)?")
_AMBIGUOUS_DIGITS = re.compile(r"([1-9]\d{0,2})([.,])(\d{3})")
_LABEL_PUNCTUATION = '“”„«»"* '
_MAX_LISTED_LABELS = 12
_MIN_YEAR = 1000  # a lower year was typed with two digits
# A column whose maximum exceeds this multiple of its median has a long tail, which a background sample cuts short.
_LONG_TAIL_RATIO, _LONG_TAIL_FACTOR = 5, 10


@dataclass(frozen=True)
class NumberRange:
    known_low: float  # of the background sample, the schema's bounds and the person's own value
    known_high: float
    low: float  # the accepted values; rounded, so that an error message reveals no background row
    high: float


class ValueParser:
    """Parses new values for `row`. `language` is that of the letter from which labels and numbers may be copied."""

    def __init__(
        self,
        schema: Schema,
        row: InputRow,
        *,
        background: pd.DataFrame,
        hints: Mapping[str, ColumnHint],
        language: Language,
    ) -> None:
        self._schema, self._row, self._background, self._hints = schema, row, background, hints
        self._group_symbol = get_group_symbol(load_catalog(language).locale)
        self._formatters = [
            LetterFormatter(LetterWording(schema, item)) for item in dict.fromkeys([language, SOURCE_LANGUAGE])
        ]

    def resolve_feature(self, name: str) -> str:
        """Return the feature that `name` is the column name or the label of."""
        if name in self._schema.features:
            return name
        matches = {
            feature
            for formatter in self._formatters
            for feature, label in formatter.feature_labels.items()
            if _normalize_label(name) in (_normalize_label(label), _normalize_label(feature))
        }
        if len(matches) != 1:
            suggestion = suggest_close_match(name, matches or self._schema.features) or " Use a feature name."
            raise DataError(f"The model has no input {quote_text(name)}.{suggestion}")
        return matches.pop()

    def parse(self, name: str, value: FeatureValue | None) -> FeatureValue | None:
        feature = self._schema.features[name]
        if value is None:
            return None
        if isinstance(value, str) and not find_level(feature, value):
            if matches := self._match_labels(name, value):
                if len(matches) > 1:
                    codes = " or ".join(quote_text(str(match)) for match in matches)
                    raise DataError(f"{name} is {quote_text(value)}, which could be {codes}. Give one of these.")
                return matches[0]
            if _normalize_label(value) in self._list_missing_words():
                return None
        if feature.kind == "number":
            number = self._parse_number(name, value)
            if number is not None and self._is_compact_date_feature(name) and not _is_compact_date(number):
                raise DataError(f"{name} is {number}, which is not a date. Write it as YYYYMMDD.")
            return number
        parsed = self._parse_cell(name, feature, value)
        if isinstance(parsed, str) and self._is_iso_date_feature(name) and not _is_iso_date(parsed):
            raise DataError(f"{name} is {quote_text(str(parsed))}, which is not a date. Write it as YYYY-MM-DD.")
        return parsed

    def is_extrapolated(self, name: str, value: FeatureValue | None) -> bool:
        """Return whether `value` is outside the known range, or is an unknown category that the model accepts."""
        feature = self._schema.features[name]
        if value is None or value in feature.special_values or (feature.kind == "text" and not feature.unlisted_levels):
            return False
        if feature.kind == "number" and not (feature.nominal and feature.choices):
            known_values = self._list_known_numbers(name)
            return bool(float(value) < known_values.min() or float(value) > known_values.max())
        return value not in {
            *(level.value for level in feature.levels),
            *feature.choices,
            *self._hints.get(name, ColumnHint(name)).categories,
            *self._background[name].dropna(),
            self._row[name],
        }

    def _list_missing_words(self) -> list[str]:
        return [
            _normalize_label(text)
            for formatter in self._formatters
            for text in (formatter.messages.no_record, *formatter.messages.no_record_synonyms)
        ]

    def _match_labels(self, name: str, text: str) -> list[FeatureValue]:
        return [
            level.value
            for level in self._schema.features[name].levels
            if any(
                _normalize_label(formatter.format_value(name, level.value)) == _normalize_label(text)
                for formatter in self._formatters
            )
        ]

    def _is_iso_date_feature(self, name: str) -> bool:
        known = self._background[name].dropna().astype(str)
        return self._schema.features[name].kind == "text" and bool(len(known) and known.str.fullmatch(ISO_DATE).all())

    def _is_compact_date_feature(self, name: str) -> bool:
        known = self._background[name].dropna()
        return self._schema.features[name].nominal and len(known) > 0 and all(map(_is_compact_date, known))

    def _list_known_numbers(self, name: str) -> pd.Series:
        feature = self._schema.features[name]
        values = [*self._background[name], feature.minimum, feature.maximum, self._row[name]]
        numbers = pd.Series(values, dtype=float).dropna()
        return numbers[~numbers.isin(feature.special_values)]

    def _parse_cell(self, name: str, feature: Feature, value: FeatureValue) -> FeatureValue | None:
        # The value is not encoded yet, so it has neither one-hot columns nor a sentinel.
        levels = tuple(level.model_copy(update={"column": ""}) for level in feature.levels)
        schema = Schema(features={name: feature.model_copy(update={"levels": levels, "missing_value": None})})
        table = read_table(pd.DataFrame({name: [value]}))
        try:
            rows = validate_rows(table, schema, hints=[self._hints.get(name, ColumnHint(name))])
        except DataError:  # the other causes are about files, or are resolved in `_parse_number`
            raise DataError(f"{name} is {quote_text(str(value))}, which is ambiguous. Write a plain number.") from None
        if not rows.set_aside:
            return to_python_rows(rows.frame, schema)[0][name]
        if labels := [level.label for level in feature.levels if level.label]:  # the table's error lists the codes
            fix = (
                suggest_close_match(str(value), labels)
                or f" Use one of {', '.join(map(quote_text, labels[:_MAX_LISTED_LABELS]))}."
            )
            raise DataError(f"{name} is {quote_text(str(value))}, which the model has never seen.{fix}")
        raise DataError(rows.set_aside[0].message.removeprefix(f"{table.format_location(0)}: "))

    def _parse_number(self, name: str, value: FeatureValue) -> FeatureValue | None:
        feature, bounds = self._schema.features[name], self._get_range(name)
        cell = value
        if isinstance(value, str) and (bounds.low, bounds.high) == (0, 1) and (flag := _parse_flag(value)) is not None:
            cell = flag
        elif isinstance(value, str | bool):
            cell = self._resolve_separator(name, self._strip_unit(name, str(value)), bounds)
        elif not math.isfinite(value):
            raise DataError(f"{name} is not a finite number. Write it in digits, or leave it blank if unknown.")
        # The table parser decides by `maximum` whether "true" is 1, and whether "5%" is 0.05.
        maximum = bounds.known_high if math.isfinite(bounds.known_high) else None
        number = self._parse_cell(name, feature.model_copy(update={"maximum": maximum}), cell)
        if number is None or number == feature.missing_value:
            return None
        assert isinstance(number, int | float)
        if number == self._row[name] or number in feature.special_values:
            return number
        if not bounds.low <= number <= bounds.high:
            limit = bounds.low if number < bounds.low else bounds.high
            raise DataError(
                f"{name} is {format_value(feature, number)}, which is implausible for this model. Give "
                f"{'at least' if number < bounds.low else 'at most'} {format_number(limit, feature.unit)}."
            )
        if feature.integer and not isinstance(number, int):
            raise DataError(f"{name} is {format_value(feature, number)}, but it is an integer. Give a whole number.")
        return number

    def _strip_unit(self, name: str, text: str) -> str:
        """Remove the feature's unit. The table parser would also drop another currency, without converting it."""
        unit = self._schema.features[name].unit
        if not unit:
            return text
        spellings = {unit.removesuffix("s") or unit} | {
            spelling
            for feature in (formatter.vocabulary.features[name] for formatter in self._formatters)
            for spelling in filter(None, [feature.unit, feature.unit_one])
        }
        pattern = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
        stripped = re.sub(rf"(?i)(?<=\d)\s*(?:{pattern})\s*$|^\s*(-?)(?:{pattern})\s*(?=[-\d])", r"\1", text)
        if re.search(r"\d", stripped) and re.search(r"[^\d\s.,'’+\-−–()eE]", stripped):
            raise DataError(f"{name} is {quote_text(text)}, which is not a number in {unit}. Write it in digits.")
        return stripped

    def _resolve_separator(self, name: str, text: str, bounds: NumberRange) -> str:
        """Rewrite a number such as 15.000 so that it has one reading. A single value has no column to compare with."""
        digits = _DIGITS.search(text)
        if not digits or not (parts := _AMBIGUOUS_DIGITS.fullmatch(digits[0])):
            return text
        leading, separator, trailing = parts.groups()
        as_thousands, as_decimal = leading + trailing, f"{leading}.{trailing}0"
        if max(-bounds.low, bounds.high) < 1000 and not self._schema.features[name].integer:
            return text.replace(digits[0], as_decimal)
        if separator == self._group_symbol:
            return text.replace(digits[0], as_thousands)
        raise DataError(
            f"{name} is {quote_text(text)}, which could be {as_thousands} or {float(as_decimal):g}. Write "
            f"{as_thousands}, or {as_decimal} for the smaller number."
        )

    def _get_range(self, name: str) -> NumberRange:
        feature = self._schema.features[name]
        sample = self._background[name].dropna()
        sample = sample[~sample.isin(feature.special_values)]
        values = self._list_known_numbers(name)
        low, high = float(values.min()), float(values.max())
        if feature.nominal or not low < high:  # codes have no scale, and a constant shows none
            return NumberRange(-math.inf, math.inf, 0 if low >= 0 else -math.inf, math.inf)
        if feature.integer and set(values) == {0, 1} and feature.maximum == 1:
            return NumberRange(0, 1, 0, 1)
        has_long_tail = len(sample) > 0 and max(-low, high) > _LONG_TAIL_RATIO * sample.abs().median()
        margin = (high - low) * (_LONG_TAIL_FACTOR if has_long_tail else 1)
        grid = 10.0 ** (math.floor(math.log10(margin)))
        accepted_low, accepted_high = math.floor((low - margin) / grid) * grid, math.ceil((high + margin) / grid) * grid
        return NumberRange(low, high, max(0, accepted_low) if low >= 0 else accepted_low, accepted_high)


def _parse_flag(text: str) -> int | None:
    """Return 1 or 0 if `text` is the word for yes or no in any language."""
    for catalog in map(load_catalog, list_languages()):
        for word, flag in ((catalog.affirmative, 1), (catalog.negative, 0)):
            if _normalize_label(word) == _normalize_label(text):
                return flag
    return None


def _is_iso_date(text: str) -> bool:
    return bool(re.fullmatch(ISO_DATE, text)) and _is_valid_date(text[:10])


def _is_compact_date(number: FeatureValue) -> bool:
    """Return whether `number` is a date in the form YYYYMMDD."""
    digits = f"{float(number):.0f}"
    return float(digits) == number and len(digits) == 8 and _is_valid_date(digits)


def _is_valid_date(text: str) -> bool:
    try:
        return date.fromisoformat(text).year >= _MIN_YEAR
    except ValueError:
        return False


def _normalize_label(text: str) -> str:
    """Remove the quotation marks and the asterisk that a letter puts around an untranslated label."""
    return normalize_text(text).strip(_LABEL_PUNCTUATION)
