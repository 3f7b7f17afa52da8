"""Infer a schema from the background. It is committed to git, so it omits free text, ids and exact extremes."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from decimal import Decimal

import numpy as np
import pyarrow.compute as pc

from plainwhy.data.arrays import FloatArray
from plainwhy.data.categories import has_numeric_codes, parse_numeric_code
from plainwhy.data.column_hint import ColumnHint
from plainwhy.data.column_names import describe_column, is_code_name, is_identifier_name, is_protected_name
from plainwhy.data.formatting import round_to_125
from plainwhy.data.formula_detection import find_formulas
from plainwhy.data.number_parsing import FALSE_WORDS, TRUE_WORDS, match_numeric, parse_number_column
from plainwhy.data.padding import PADDING
from plainwhy.data.raw_table import (
    MISSING_MARKERS,
    NULL_MARKERS,
    RawColumn,
    RawTable,
    match_pattern,
    match_words,
    normalize_text,
)
from plainwhy.data.schema import Feature, FeatureValue, Level, Schema
from plainwhy.errors import DataError

MAX_LEVELS = 500
_MAX_CODE_COUNT = 20  # a column with at most this many distinct values may hold codes
_SAMPLE_SIZE = 5000
_TRIMMED_ROWS, _MIN_ROWS_TO_TRIM = 4, 100
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*|\d\d?[-./]\d\d?[-./]\d{2,4}")
_PERSONAL_TEXT = re.compile(r"\S@\S+\.\w|^.{100}", re.DOTALL)


def infer_schema(background: RawTable, *, hints: Sequence[ColumnHint] = (), exclude: Collection[str] = ()) -> Schema:
    hints = hints or _build_default_hints(background, exclude)
    reserved = {hint.name for hint in hints}
    features: dict[str, Feature] = {}
    numbers: dict[str, FloatArray] = {}
    for hint in hints:
        column = background.get_column(hint.name, reserved=reserved)
        if hint.kind == "number" or (not hint.kind and not hint.categories and _is_numeric_column(background, column)):
            numbers[hint.name] = _parse_numeric_column(background, column)
            features[hint.name] = infer_number_feature(hint.name, numbers[hint.name])
        else:
            features[hint.name] = _infer_category_or_text(background, column, hint)
    immutable = {name for name in numbers if features[name].change == "never"}
    for name, formula in find_formulas(numbers, excluded=immutable).items():
        features[name] = features[name].model_copy(update={"formula": formula, "step": None})
    return Schema(features=disambiguate_descriptions(features))


def disambiguate_descriptions(features: dict[str, Feature]) -> dict[str, Feature]:
    """Describe a feature by its exact column name if its description is duplicated or a single character."""
    description_counts = Counter(feature.description.casefold() for feature in features.values())
    ambiguous = [
        name
        for name, feature in features.items()
        if description_counts[feature.description.casefold()] > 1 or len(feature.description) < 2
    ]
    return features | {
        name: features[name].model_copy(update={"description": f"column “{name}”"}) for name in ambiguous
    }


def _build_default_hints(table: RawTable, exclude: Collection[str]) -> list[ColumnHint]:
    excluded = {column.name for name in exclude for column in table.find_matching_columns(name)}
    hints = [
        ColumnHint(column.name)
        for column in table.columns
        if not (column.is_index or column.name in excluded or re.fullmatch(r"Unnamed: \d+(\.\d+)?", column.name))
    ]
    if not hints:
        raise DataError(f"{table.source} has no column left to be a feature. Check its header and its separator.")
    return hints


def _is_numeric_column(table: RawTable, column: RawColumn) -> bool:
    if column.categories:
        return False
    if column.strings is None:
        return True
    text = column.text.filter(table.aligned_mask & ~match_words(column.text, MISSING_MARKERS))
    if not len(text):
        return not match_words(column.text, MISSING_MARKERS - NULL_MARKERS).any()
    text = text.take(np.arange(0, len(text), -(-len(text) // _SAMPLE_SIZE)))
    numeric = match_numeric(text)
    if numeric.mean() < 0.75 or match_pattern(text, r"0\d+").any():
        return False
    if len(pc.unique(text)) > _MAX_CODE_COUNT:
        return True
    # A non-numeric value that recurs, such as "4+", is a code; a typo does not recur.
    max_repeats = max(Counter(text.filter(~numeric).to_pylist()).values(), default=0)
    return max_repeats < 3 and not (table.is_typed and column.numbers is None)


def is_boolean_column(column: RawColumn) -> bool:
    if column.dtype.startswith("bool") or column.strings is None:
        return column.dtype.startswith("bool")
    text = column.text[:_SAMPLE_SIZE]
    is_word = match_words(text, TRUE_WORDS | FALSE_WORDS)
    return bool(is_word.any() and (is_word | match_words(text, MISSING_MARKERS)).all())


def _parse_numeric_column(table: RawTable, column: RawColumn) -> FloatArray:
    numbers = parse_number_column(table, column)
    if numbers.invalid.any() and np.isnan(numbers.values).all():
        raise DataError(
            f"{table.format_location(int(numbers.invalid.argmax()))}: the model expects {column.name} to be a number, "
            "but no "
            "cell is numeric. Pass the table encoded as the model expects, or pass the whole pipeline as the model."
        )
    return numbers.values


def infer_number_feature(name: str, values: FloatArray) -> Feature:
    known = values[~np.isnan(values)]
    distinct = np.unique(known)
    integer = len(known) > 0 and bool((distinct == np.round(distinct)).all())
    feature = Feature(kind="number", description=describe_column(name), integer=integer)
    if not len(known) or (is_identifier_name(name) and integer and len(distinct) > max(2, len(known) / 2)):
        return feature.model_copy(update={"change": "never"})
    # An outlier is one person's value even after rounding, so a large table's few extremes are left out.
    trimmed = np.sort(known)[_TRIMMED_ROWS:-_TRIMMED_ROWS] if len(known) >= _MIN_ROWS_TO_TRIM else distinct
    low, high = (0.0, 1.0) if set(distinct[:3]) <= {0, 1} else (float(trimmed[0]), float(trimmed[-1]))
    span = high / 10 - low / 10 or abs(high)
    spread = float(np.subtract(*np.quantile(known, [0.95, 0.05]))) or span * 10
    min_step = 1.0 if integer else 0.0
    step = max(round_to_125(spread / 20), min_step)
    if integer and len(distinct) >= 5 and max(-low, high) < 2**53:
        unit = int(np.gcd.reduce(distinct.astype(np.int64)))
        step = math.ceil(step / unit) * unit
    return feature.model_copy(
        update={
            "minimum": -_round_bound_up(-low, span, min_step) + 0.0,
            "maximum": _round_bound_up(high, span, min_step),
            "step": float(step),
            "change": "never" if is_protected_name(name) or is_code_name(name) else "any",
        }
    )


def _round_bound_up(bound: float, span: float, min_step: float) -> float:
    """Round `bound` up, keeping its order of magnitude so that a minimum term of 4 months does not become 0."""
    magnitude = float("1e" + f"{bound:e}".partition("e")[2])
    grid = Decimal(str(max(min(round_to_125(span), magnitude), min_step)))
    return float(math.ceil(Decimal(str(bound)) / grid) * grid)


def _infer_category_or_text(table: RawTable, column: RawColumn, hint: ColumnHint) -> Feature:
    description = describe_column(hint.name)
    value_counts = pc.value_counts((column.raw if table.is_typed else column.text).filter(table.aligned_mask))
    counts = Counter(dict(zip(value_counts.field(0).to_pylist(), value_counts.field(1).to_pylist(), strict=True)))
    for blank in [text for text in counts if text.strip(PADDING).lower() in ({""} if table.is_typed else NULL_MARKERS)]:
        del counts[blank]
    values: Sequence[FeatureValue] = hint.categories or column.categories
    if not values and hint.kind != "text" and len(counts) <= 2 * MAX_LEVELS:
        values = _infer_levels(table, column, hint, counts)
    if hint.kind == "text" or not values or _has_identifying_values(hint, values, counts):
        return Feature(kind="text", description=description, change="never")
    immutable = is_protected_name(hint.name, values) or all(_DATE.fullmatch(str(value)) for value in values)
    ordered = column.ordered and set(values) == set(column.categories)
    if ordered:
        values = sorted(values, key=column.categories.index)
    levels = tuple(Level(value=value) for value in values)
    return Feature(
        kind="category", description=description, levels=levels, ordered=ordered, change="never" if immutable else "any"
    )


def _infer_levels(table: RawTable, column: RawColumn, hint: ColumnHint, counts: Counter[str]) -> Sequence[FeatureValue]:
    present = [text for text in counts if normalize_text(text) not in MISSING_MARKERS]
    if (
        present
        and {normalize_text(text) for text in present} <= TRUE_WORDS | FALSE_WORDS
        and not (table.is_typed and set(present) - {"True", "False"})
    ):
        return (False, True)
    if hint.kind == "category" and has_numeric_codes(table, column):
        return sorted({code for code in map(parse_numeric_code, present) if code is not None})
    if table.is_typed:
        return sorted(counts)
    canonical_spellings: dict[str, str] = {}
    distinct = []
    for text, count in sorted(counts.items(), key=lambda entry: (-entry[1], entry[0])):
        canonical = canonical_spellings.setdefault(normalize_text(text), text)
        # Merge case variants ("Rent", "rent"), except frequent short codes such as the grades "a" and "A".
        if canonical == text or (len(text) <= 2 and count > counts[canonical] / 10):
            distinct.append(text)
    return sorted(distinct)


def _has_identifying_values(hint: ColumnHint, values: Sequence[FeatureValue], counts: Counter[str]) -> bool:
    """Return whether listing `values` in the schema would publish ids, names or free text."""
    if len(values) > MAX_LEVELS or any(_PERSONAL_TEXT.search(str(value)) for value in values):
        return True
    row_count = counts.total()
    distinct_ratio = len(counts) / max(row_count, 1)
    if distinct_ratio <= 0.5:
        unique_phrases = [text for text, count in counts.items() if count == 1 and len(text.split()) >= 4]
        return (is_identifier_name(hint.name) and len(values) > 8) or len(unique_phrases) > max(2, len(counts) / 2)
    is_free_text = sum(len(text.split()) for text in counts) >= 4 * len(counts)
    has_many_values = len(counts) > (50 if hint.categories else _MAX_CODE_COUNT)
    return (
        has_many_values
        or (is_free_text and not hint.categories)
        or is_identifier_name(hint.name)
        or (row_count >= 10 and distinct_ratio > 0.9)
    )
