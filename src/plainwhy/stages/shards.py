"""Split, shard and merge functions of the evidence and stories stages."""

import json
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from more_itertools import chunked, ilen

from plainwhy.data.schema import Schema
from plainwhy.data.set_aside import SetAsideRow
from plainwhy.data.types import ValidatedRows, build_frame
from plainwhy.evidence.attributions.settings import AttributionSettings
from plainwhy.evidence.builder import EvidenceBuilder
from plainwhy.evidence.counterfactuals.settings import CounterfactualSettings
from plainwhy.evidence.table_scoring import ScoredBatch, score_table
from plainwhy.evidence.types import RecordedResult
from plainwhy.files import open_atomic, read_json, write_json, write_jsonl
from plainwhy.llm.client import Usage
from plainwhy.spool import count_per_chunk
from plainwhy.stages.evidence import BatchOutputs, ModelSource
from plainwhy.stories.generator import GenerationStats
from plainwhy.stories.settings import StorySettings


class _ScoredRow(NamedTuple):
    """One line of a shard. The json module round-trips floats, NaN and types exactly."""

    source: str
    number: int  # row number in the source table
    id: str
    subject: str | None
    cells: list[Any]
    scores: list[float]
    truth: float  # the true outcome
    recorded: dict[str, Any] | None


def score_rows(*, source: ModelSource, outputs: BatchOutputs, rows: Path, lines: Path) -> None:
    """Score the whole table: duplicate ids, decimal marks, recorded results and metrics cannot be read per shard."""
    model_context = source.load()
    table = score_table(model_context, rows)
    with open_atomic(lines) as out:
        for batch in table.iter_batches():
            out.writelines(json.dumps(row, default=np.generic.item) + "\n" for row in _iter_scored_rows(batch))
    outputs.write(model_context, table)


def build_shard_evidence(
    *,
    source: ModelSource,
    rows: Path,
    evidence: Path,
    set_aside: Path,
    attributions: AttributionSettings,
    counterfactuals: CounterfactualSettings,
) -> None:
    model_context = source.load()
    builder = EvidenceBuilder.from_model_context(model_context, attributions, counterfactuals)
    schema, failed_rows = model_context.schema, list[SetAsideRow]()
    with rows.open(encoding="utf-8") as lines:
        row_count = ilen(lines)
        lines.seek(0)
        chunks = chunked(lines, count_per_chunk(len(schema.features)))
        batches = (_parse_batch(chunk, schema, failed_rows) for chunk in chunks)
        write_jsonl(evidence, builder.build_table_evidence(batches, row_count))
    write_jsonl(set_aside, failed_rows)


def _iter_scored_rows(batch: ScoredBatch) -> Iterator[_ScoredRow]:
    rows = batch.rows
    for index, cells in enumerate(rows.frame.itertuples(index=False, name=None)):
        recorded = batch.recorded[index]
        yield _ScoredRow(
            source=rows.source,
            number=rows.row_numbers[index],
            id=rows.ids[index],
            subject=batch.subjects[index] if batch.subjects else None,
            cells=list(cells),
            scores=batch.scores[index].tolist(),
            truth=batch.truth[index],
            recorded=recorded.model_dump() if recorded else None,
        )


def _parse_batch(lines: list[str], schema: Schema, set_aside: list[SetAsideRow]) -> ScoredBatch:
    scored_rows = [_ScoredRow(*json.loads(line)) for line in lines]
    frame = build_frame(zip(*(row.cells for row in scored_rows), strict=True), schema.features)
    ids, row_numbers = tuple(row.id for row in scored_rows), tuple(row.number for row in scored_rows)
    return ScoredBatch(
        rows=ValidatedRows(scored_rows[0].source, frame, ids, row_numbers, pd.DataFrame(index=frame.index)),
        scores=np.array([row.scores for row in scored_rows]),
        recorded=[RecordedResult(**row.recorded) if row.recorded else None for row in scored_rows],
        truth=np.array([row.truth for row in scored_rows]),
        set_aside=set_aside,
        subjects=[row.subject for row in scored_rows if row.subject is not None] or None,
    )


def merge_lines(parts: Iterable[Path], out: Path) -> None:
    with out.open("wb") as destination:
        for part in parts:
            with part.open("rb") as lines:
                shutil.copyfileobj(lines, destination)


def merge_stats(parts: Iterable[Path], out: Path, stories: StorySettings) -> None:
    write_json(out, GenerationStats.merge((read_json(part, GenerationStats) for part in parts), stories.type))


def merge_usage(parts: Iterable[Path], out: Path) -> None:
    write_json(out, sum((read_json(part, Usage) for part in parts), Usage()))
