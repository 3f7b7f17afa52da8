"""Validate a raw table against the schema. An invalid row is set aside with its cause; the rest are kept."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pandas.util import hash_array

from plainwhy.data.arrays import FloatArray, IndexArray
from plainwhy.data.categories import CategoryMatcher, has_numeric_codes, parse_numeric_code
from plainwhy.data.column_hint import ColumnHint
from plainwhy.data.number_parsing import detect_decimal_mark, parse_number_column
from plainwhy.data.padding import PADDING
from plainwhy.data.raw_table import (
    MISSING_MARKERS,
    NULL_MARKERS,
    RawColumn,
    RawTable,
    StoredColumn,
    match_pattern,
    match_words,
    normalize_text,
    quote_text,
    to_bool_array,
)
from plainwhy.data.schema import Feature, FeatureValue, Schema
from plainwhy.data.set_aside import SetAsideRow
from plainwhy.data.types import ExtraColumns, ValidatedRows
from plainwhy.errors import DataError, suggest_close_match
from plainwhy.spool import ColumnSpool

_NUMBER_FIX = "Write it in digits, or leave it blank if unknown."
_MAX_SUGGESTIONS = 100  # per column, because fuzzy matching is slow


class _RowError(NamedTuple):
    column: str | None
    cause: str
    fix: str
    detail: str = ""  # the cause with the cell's value


class _RowErrors:
    """Collects the first error of each row."""

    def __init__(self, table: RawTable) -> None:
        self.table = table
        self.by_position: dict[int, _RowError] = {
            position: _RowError(
                None, cause, "Give it one cell for each column, and quote cells that contain the separator."
            )
            for position, cause in table.ragged_rows.items()
        }

    def add(self, position: int | np.integer, error: _RowError) -> None:
        self.by_position.setdefault(int(position), error)

    def to_set_aside_row(self, position: int, row_id: str) -> SetAsideRow:
        error = self.by_position[position]
        return SetAsideRow(
            row=int(self.table.row_numbers[position]),
            id=row_id or None,
            column=error.column,
            cause=error.cause,
            fix=error.fix,
            message=f"{self.table.format_location(position)}: {error.detail or error.cause}. {error.fix}",
        )


def validate_rows(
    table: RawTable,
    schema: Schema,
    *,
    id_column: str | None = None,
    extras: Sequence[str] = (),
    hints: Sequence[ColumnHint] = (),
) -> ValidatedRows:
    return next(iter_validated_rows(table, schema, len(table), id_column=id_column, extras=extras, hints=hints))


def iter_validated_rows(
    table: RawTable,
    schema: Schema,
    chunk_rows: int,
    *,
    id_column: str | None = None,
    extras: Sequence[str] = (),
    hints: Sequence[ColumnHint] = (),
) -> Iterator[ValidatedRows]:
    """Validate `table` one whole column at a time, so that the result does not depend on `chunk_rows`."""
    inputs = schema.map_input_columns()
    required_names = dict.fromkeys([*inputs, *extras, *([id_column] if id_column else [])])
    columns = {name: table.find_column(name, reserved=inputs if name in inputs else ()) for name in required_names}
    ids = parse_ids(columns[id_column].load()) if id_column else None
    duplicates = _DuplicateIds(ids)
    errors, spool, starts = _RowErrors(table), ColumnSpool(), range(0, len(table), chunk_rows)

    def store_column(key: tuple[str, str], values: NDArray[Any]) -> None:
        duplicates.add_column(values)
        for start in starts:
            spool.append({key: values[start : start + chunk_rows].copy()})

    def load_frame(role: str, names: Sequence[str], index: int, row_count: int) -> pd.DataFrame:
        arrays = {name: spool.load_chunk((role, name), index) for name in names}
        series = {name: pd.Series(values, dtype=values.dtype, copy=False) for name, values in arrays.items()}
        return pd.DataFrame(series, index=pd.RangeIndex(row_count), copy=False)

    hints_by_name, marks = {hint.name: hint for hint in hints}, {}
    for name, feature in schema.features.items():
        hint = hints_by_name.get(name, ColumnHint(name))
        store_column(
            ("feature", name),
            _parse_one_hot_group(table, columns, name, feature, errors)
            if feature.dummy_columns
            else _parse_feature_column(table, columns[name].load(), name, feature, hint, errors),
        )
    for name in dict.fromkeys(extras):
        marks[name] = "." if columns[name].head.numbers is not None else detect_decimal_mark(table)
        store_column(("extra", name), _get_stripped_text(columns[name].load()))
    if id_column:
        _validate_ids(ids, id_column, errors)
        duplicates.reject(id_column, errors)
    for index, start in enumerate(starts):
        row_numbers = tuple(table.row_numbers[start : start + chunk_rows].tolist())
        positions = range(start, start + len(row_numbers))
        chunk_ids = (
            [str(position + 1) for position in positions] if ids is None else ids[start : positions.stop].to_pylist()
        )
        frame = load_frame("feature", list(schema.features), index, len(positions))
        extra_frame = load_frame("extra", extras, index, len(positions))
        rows = ValidatedRows(
            table.source, frame, tuple(chunk_ids), row_numbers, extra_frame, (), marks, table.separator
        )
        invalid = [position - start for position in positions if position in errors.by_position]
        yield _drop_rows(rows, invalid, [errors.to_set_aside_row(start + at, chunk_ids[at]) for at in invalid])


def set_aside_rows(rows: ValidatedRows, reasons: Mapping[int, str], column: str | None = None) -> ValidatedRows:
    """Set aside the rows at the positions in `reasons`. A reason must not contain a value from its row."""
    set_aside = [
        SetAsideRow(
            row=rows.row_numbers[position],
            id=rows.ids[position],
            column=column,
            cause=cause,
            message=f"{rows.source}, row {rows.row_numbers[position]}: {cause.removesuffix('.')}.",
        )
        for position, cause in reasons.items()
    ]
    return _drop_rows(rows, list(reasons), set_aside)


def parse_extra_numbers(rows: ValidatedRows | ExtraColumns, column: str) -> FloatArray:
    """Parse an extra column as numbers, with NaN for blank cells."""
    text = pa.table({"text": rows.extras[column]})["text"].cast(pa.large_string()).combine_chunks()
    cells = RawColumn(column, text.fill_null(""))
    table = RawTable(rows.source, (cells,), np.array(rows.row_numbers), separator=rows.separator)
    numbers = parse_number_column(table, cells, mark=rows.decimal_marks.get(column, ""))
    if numbers.invalid.any():
        position = int(numbers.invalid.argmax())
        raise DataError(f"{table.format_location(position)}: {column} is not a finite number. {_NUMBER_FIX}")
    return numbers.values


def _drop_rows(rows: ValidatedRows, positions: list[int], set_aside: Sequence[SetAsideRow]) -> ValidatedRows:
    if not positions:
        return rows
    kept = np.delete(np.arange(len(rows.ids)), positions).tolist()
    all_set_aside = tuple(sorted([*rows.set_aside, *set_aside], key=lambda row: row.row or 0))
    return replace(select_rows(rows, kept), set_aside=all_set_aside)


def select_rows(rows: ValidatedRows, positions: list[int]) -> ValidatedRows:
    return replace(
        rows,
        frame=rows.frame.iloc[positions].reset_index(drop=True),
        ids=tuple(rows.ids[position] for position in positions),
        row_numbers=tuple(rows.row_numbers[position] for position in positions),
        extras=rows.extras.iloc[positions].reset_index(drop=True),
    )


def _parse_feature_column(
    table: RawTable, column: RawColumn, name: str, feature: Feature, hint: ColumnHint, errors: _RowErrors
) -> NDArray[Any]:
    if feature.kind == "number":
        numbers = parse_number_column(table, column, feature)
        for position in np.flatnonzero(numbers.invalid):
            detail = f"{name} is {quote_text(column.get_cell(position))}, which is not a finite number"
            errors.add(position, _RowError(name, f"{name} is not a finite number", _NUMBER_FIX, detail))
        if (sentinel := feature.missing_value) is None:
            return numbers.values
        # The model may score a blank differently from the sentinel.
        for position in np.flatnonzero(np.isnan(numbers.values)):
            errors.add(position, _RowError(name, f"{name} is blank", f"Write {sentinel:.15g} if it is unknown."))
        return np.where(numbers.values == sentinel, np.nan, numbers.values)
    if feature.levels or hint.categories:
        values = _parse_categories(column, [level.value for level in feature.levels], hint, errors)
    elif hint.kind == "category" and has_numeric_codes(table, column):
        codes = parse_number_column(table, column).values.tolist()
        values = np.array([int(code) if code.is_integer() else code for code in codes], dtype=object)
    else:
        blank = match_words(column.text, {""} if table.is_typed else NULL_MARKERS)
        values = np.where(blank, np.nan, (column.raw if table.is_typed else column.text).to_numpy(zero_copy_only=False))
    return values.astype(object, copy=False)


def _parse_one_hot_group(
    table: RawTable, columns: Mapping[str, StoredColumn], name: str, feature: Feature, errors: _RowErrors
) -> NDArray[np.object_]:
    codes, set_counts = np.full(len(table), -1), np.zeros(len(table))
    level_indices = {level.column: index for index, level in enumerate(feature.levels)}
    for column in feature.dummy_columns:
        indicator = parse_number_column(table, columns[column].load()).values
        set_counts += np.where(np.isin(indicator, (0, 1)), indicator, np.nan)
        codes[indicator == 1] = level_indices[column]
    if "" in level_indices:  # the level that has no column
        codes[set_counts == 0] = level_indices[""]
    for position in np.flatnonzero((codes < 0) | ~(set_counts <= 1)):
        cause = f"the one-hot columns of {name} do not select one level"
        fix = f"Set one of {', '.join(feature.dummy_columns)} to 1, and the others to 0."
        errors.add(position, _RowError(name, cause, fix))
    return np.array([level.value for level in feature.levels], dtype=object)[codes]


def _parse_categories(
    column: RawColumn, listed: Sequence[FeatureValue], hint: ColumnHint, errors: _RowErrors
) -> NDArray[np.object_]:
    name, matcher = hint.name, CategoryMatcher(dict.fromkeys([*listed, *hint.categories]))
    encoded = column.raw.dictionary_encode()
    codes = encoded.indices.to_numpy()
    numbers = np.full(len(encoded.dictionary), np.nan)
    if column.numbers is not None:
        numbers[codes] = column.numbers
    values = np.full(len(numbers), np.nan, dtype=object)
    problems: dict[int, _RowError] = {}
    for code, raw in enumerate(encoded.dictionary.to_pylist()):
        text = raw.strip(PADDING)
        matches = matcher.find_matches(raw, None if np.isnan(numbers[code]) else float(numbers[code]))
        unseen = parse_numeric_code(text) if matcher.is_numeric else text
        if len(matches) == 1:
            values[code] = matches[0]
        elif matches:
            choices = " or ".join(quote_text(str(value)) for value in matches)
            detail = f"{name} is {quote_text(text)}, which could be {choices}"
            cause = f"{name} could be more than one category"
            problems[code] = _RowError(name, cause, "Write it exactly as one of them.", detail)
        elif normalize_text(text) in MISSING_MARKERS:
            continue
        elif hint.accepts_unseen and unseen is not None:
            values[code] = unseen
        else:
            # Suggest only the schema's levels: an unlisted one may point at another person.
            fix = _suggest_category(text, listed if len(problems) < _MAX_SUGGESTIONS else ()).strip()
            detail = f"{name} is {quote_text(text)}, which the model has never seen"
            problems[code] = _RowError(name, f"{name} is a category that the model has never seen", fix, detail)
    for position in np.flatnonzero(np.isin(codes, list(problems))):
        errors.add(position, problems[codes[position]])
    return values[codes]


def _suggest_category(text: str, known: Sequence[FeatureValue]) -> str:
    words = [str(value) for value in known]
    suggestion = suggest_close_match(text, words) or suggest_close_match(text.lower(), words)
    if not suggestion and 0 < len(words) <= 12:
        return f" Use one of {', '.join(map(quote_text, words))}."
    return suggestion or " Use one of the categories that it was fitted on."


def _get_stripped_text(column: RawColumn) -> NDArray[np.object_]:
    encoded = column.text.dictionary_encode()  # so that equal cells share one object
    return np.array([text or None for text in encoded.dictionary.to_pylist()], dtype=object)[encoded.indices.to_numpy()]


def parse_ids(column: RawColumn) -> pa.Array:
    """Return the cells of an id column, with "" for a missing id."""
    # Exports write ="007" to stop a spreadsheet from dropping the zeros.
    text = pc.replace_substring_regex(column.text, r'^="(.*)"$', r"\1")
    # "Nan" and "Nat" are names.
    blank = match_words(text, NULL_MARKERS - {"nan", "nat"}) | to_bool_array(
        pc.is_in(text, pa.array(["nan", "NaN"], text.type))
    )
    return pc.if_else(blank, "", text)


def _validate_ids(ids: pa.Array, name: str, errors: _RowErrors) -> None:
    for position in np.flatnonzero(to_bool_array(pc.equal(ids, ""))):
        errors.add(position, _RowError(name, f"{name} is blank", "Give every row an id."))
    for position in np.flatnonzero(match_pattern(ids, r"\d([.,]\d+)?e\+\d+")):
        detail = f"{name} is {quote_text(ids[position].as_py())}, a long id that a spreadsheet has rounded"
        errors.add(position, _RowError(name, f"{name} has lost digits", "Export it again as text.", detail))


class _DuplicateIds:
    """Compares the rows that share an id, one column at a time."""

    def __init__(self, ids: pa.Array | None) -> None:
        self._positions: IndexArray = np.zeros(0, dtype=np.intp)
        self._ids: list[str] = []
        if ids is not None:
            # Sorting takes a fraction of the memory of a hash table.
            order = pc.sort_indices(ids).to_numpy().astype(np.intp)
            ordered = ids.take(order)
            is_repeat = to_bool_array(pc.and_(pc.equal(ordered[1:], ordered[:-1]), pc.not_equal(ordered[1:], "")))
            self._positions = np.union1d(order[1:][is_repeat], order[:-1][is_repeat])
            self._ids = ids.take(self._positions).to_pylist()
        self._digests = np.zeros(len(self._positions), dtype=np.uint64)

    def add_column(self, values: NDArray[Any]) -> None:
        if self._ids:
            self._digests = hash_array(self._digests + hash_array(values[self._positions]))

    def reject(self, name: str, errors: _RowErrors) -> None:
        """Keep the first of identical rows with one id. If they differ, reject all: the correct one is unknown."""
        groups: dict[str, list[tuple[int, int]]] = {}
        for row_id, position, digest in zip(self._ids, self._positions.tolist(), self._digests.tolist(), strict=True):
            groups.setdefault(row_id, []).append((position, digest))
        for row_id, group in groups.items():
            identical = len({digest for _, digest in group}) == 1
            for position, _ in group[1:] if identical else group:
                other_row_number = errors.table.row_numbers[group[1][0] if position == group[0][0] else group[0][0]]
                detail = f"{name} is {quote_text(row_id)}, as in row {other_row_number}"
                cause = f"{name} is the same as another row's"
                errors.add(position, _RowError(name, cause, "Give every row its own id.", detail))
