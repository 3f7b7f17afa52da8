"""Validate and score a table of decisions."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from plainwhy.data.arrays import FloatArray
from plainwhy.data.limits import LIMITS
from plainwhy.data.raw_table import RawTable
from plainwhy.data.set_aside import SetAsideRow
from plainwhy.data.tables import read_table
from plainwhy.data.types import ExtraColumns, ValidatedRows
from plainwhy.data.validation import iter_validated_rows, parse_ids, set_aside_rows
from plainwhy.evidence import recorded_decisions
from plainwhy.evidence.erased_rows import ErasedRows, log_erased_rows
from plainwhy.evidence.model_context import ModelContext, TableSource, drop_unscorable_rows, require_rows
from plainwhy.evidence.settings import ColumnSettings
from plainwhy.evidence.subjects import map_subjects
from plainwhy.evidence.types import RecordedResult
from plainwhy.models.dtype_probe import LOCAL_DATE
from plainwhy.models.predictor import PredictFunction
from plainwhy.spool import Spool, count_per_chunk

_Chunk: TypeAlias = tuple[ValidatedRows, list[str] | None]  # rows and their subjects


@dataclass
class ScoredBatch:
    """Rows that the model has scored."""

    rows: ValidatedRows
    scores: FloatArray
    recorded: list[RecordedResult | None]
    truth: FloatArray  # a class index or a number; NaN where unknown
    set_aside: list[SetAsideRow] = field(default_factory=list)  # extended while the evidence is built
    subjects: list[str] | None = None  # from the subject column, if one is named


@dataclass(frozen=True)
class ScoredTable:
    """A scored table of any size. Its cells are read one chunk at a time."""

    chunk_loaders: list[Callable[[], _Chunk]]
    scores: FloatArray
    recorded: recorded_decisions.RecordedColumns
    truth: FloatArray
    set_aside: list[SetAsideRow]  # every batch shares this list

    def iter_batches(self) -> Iterator[ScoredBatch]:
        stop = 0
        for load_chunk in self.chunk_loaders:
            rows, subjects = load_chunk()
            part = slice(stop, stop := stop + len(rows.ids))
            recorded = self.recorded.select_results(part)
            yield ScoredBatch(rows, self.scores[part], recorded, self.truth[part], self.set_aside, subjects)


def score_rows(
    context: ModelContext, source: TableSource, *, keep_erased: bool = False, predict: PredictFunction | None = None
) -> ScoredBatch:
    """Score a table, and return all of its rows in memory."""
    table = score_table(context, source, chunk_rows=LIMITS["rows"], keep_erased=keep_erased, predict=predict)
    return next(table.iter_batches())


def score_table(
    context: ModelContext,
    source: TableSource,
    *,
    chunk_rows: int | None = None,
    keep_erased: bool = False,
    predict: PredictFunction | None = None,
) -> ScoredTable:
    """Score a table in chunks. Recorded results and the target are interpreted over the whole table."""
    columns, inputs = context.columns, list(context.schema.map_input_columns())
    table = read_table(source, expected=inputs, name=None if isinstance(source, Path) else "rows")
    for name in columns.groups:
        if name not in context.background_groups and not context.find_feature(name):
            table.find_column(name)  # raises if neither table has it; only a validation needs it in the rows
    decision, score = _select_recorded_columns(table, columns, inputs)
    if columns.target and columns.target not in context.background.extras:
        table.find_column(columns.target)  # raises, since neither table has the target
    extras = [name for name in (*context.find_target_column(table), decision, score) if name]
    spool, loaders, set_aside = Spool(), list[Callable[[], _Chunk]](), list[SetAsideRow]()
    score_parts, number_parts, extra_parts = [], [], []
    chunk_rows, drop_erased = chunk_rows or count_per_chunk(len(inputs)), bool(context.erased.marks) and not keep_erased
    for rows, subjects_by_row in _iter_chunks(context, table, extras, chunk_rows, drop_erased=drop_erased):
        rows = _drop_unusable_rows(context, rows, subjects_by_row)
        rows, chunk_scores = drop_unscorable_rows(context.predictor, rows, predict(rows.frame) if predict else None)
        set_aside += rows.set_aside
        if rows.ids:
            subjects = [subjects_by_row[number] for number in rows.row_numbers] if columns.subject else None
            loaders.append(spool.store((rows, subjects), in_memory=not loaders))
            score_parts.append(chunk_scores)
            number_parts.append(np.array(rows.row_numbers))
            extra_parts.append(rows.extras.astype(pd.ArrowDtype(pa.large_string())))
    require_rows(table.source, sum(map(len, score_parts)), set_aside)
    scores = np.concatenate(score_parts)
    extra_columns = ExtraColumns(
        table.source, np.concatenate(number_parts), pd.concat(extra_parts), rows.decimal_marks, table.separator
    )
    recorded = recorded_decisions.compare_recorded(
        extra_columns,
        scores,
        context.predictor,
        decision=decision,
        score=score,
        detected={name for name in {decision, score} - {columns.recorded_decision, columns.recorded_score} if name},
        labels=columns.recorded_labels,
    )
    return ScoredTable(loaders, scores, recorded, context.get_ground_truth(extra_columns), set_aside)


def _select_recorded_columns(
    table: RawTable, columns: ColumnSettings, inputs: list[str]
) -> tuple[str | None, str | None]:
    """Return the columns of recorded decisions and scores. One that `columns` leaves as None is detected by name."""
    used = (*inputs, columns.target, columns.id, columns.subject, *columns.groups)
    used_keys = {name.strip().casefold() for name in used if name}
    unused = [name for name in table.column_names if name.strip().casefold() not in used_keys]
    decision, score = columns.recorded_decision, columns.recorded_score
    return (
        recorded_decisions.detect_recorded_column("decision", unused) if decision is None else decision,
        recorded_decisions.detect_recorded_column("score", unused) if score is None else score,
    )


def _iter_chunks(
    context: ModelContext, table: RawTable, extras: list[str], chunk_rows: int, *, drop_erased: bool
) -> Iterator[tuple[ValidatedRows, dict[int, str]]]:
    """Yield each chunk's validated rows, and their subjects by row number."""
    validate_chunks = partial(iter_validated_rows, table, chunk_rows=chunk_rows, hints=context.hints)
    other_schema = context.unrefined_schema if drop_erased else None
    other_chunks = validate_chunks(other_schema) if other_schema else iter(())
    subject_column = context.columns.subject or (context.columns.id if drop_erased else None)
    subject_ids, subjects_by_row, erased_count = None, {}, 0
    for index, rows in enumerate(validate_chunks(context.schema, id_column=context.columns.id, extras=extras)):
        if subject_column:
            subject_ids = parse_ids(table.get_column(subject_column)) if subject_ids is None else subject_ids
            part = slice(index * chunk_rows, (index + 1) * chunk_rows)
            subjects_by_row = map_subjects(table.row_numbers[part], subject_ids[part])
        if drop_erased:
            erased_rows = ErasedRows(context.erased, subjects_by_row)
            erased_rows.search(rows, context.schema)
            if other_schema:
                erased_rows.search(next(other_chunks), other_schema)
            rows = erased_rows.drop(rows)
            erased_count += len(erased_rows.row_numbers)
        yield rows, subjects_by_row
    log_erased_rows(table, erased_count)


def _drop_unusable_rows(context: ModelContext, rows: ValidatedRows, subjects_by_row: dict[int, str]) -> ValidatedRows:
    if subject := context.columns.subject:
        blank = [index for index, row_number in enumerate(rows.row_numbers) if not subjects_by_row[row_number]]
        rows = set_aside_rows(rows, dict.fromkeys(blank, f"{subject} is blank. Name the person"), subject)
    for name in context.iso_date_features:
        is_ambiguous = rows.frame[name].astype(str).str.fullmatch(LOCAL_DATE).to_numpy(dtype=bool)
        cause = f"{name} is in another date format than the background. Write it as YYYY-MM-DD"
        rows = set_aside_rows(rows, dict.fromkeys(np.flatnonzero(is_ambiguous).tolist(), cause), name)
    return rows
