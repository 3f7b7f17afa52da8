"""The scored rows of a validation. The cells of a large table stay on disk."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from plainwhy.data.arrays import BoolArray, FloatArray, IndexArray
from plainwhy.data.lazy_frame import Frame, build_lazy_frame
from plainwhy.data.types import ValidatedRows
from plainwhy.evidence.holdout import find_holdout
from plainwhy.evidence.model_context import ModelContext, TableSource
from plainwhy.evidence.table_scoring import ScoredBatch, score_table
from plainwhy.spool import ColumnSpool


@dataclass(frozen=True)
class ValidationBatch:
    source: str
    frame: Frame
    row_numbers: IndexArray
    scores: FloatArray
    truth: FloatArray  # a class index or a number; NaN where unknown
    is_holdout: BoolArray  # the row has a label, and does not occur in the background
    set_aside_count: int

    def select(self, row_indices: IndexArray) -> Self:
        frame = self.frame
        return replace(
            self,
            frame=build_lazy_frame(
                list(frame.columns), len(row_indices), lambda name: frame[name].take(row_indices).reset_index(drop=True)
            ),
            row_numbers=self.row_numbers[row_indices],
            scores=self.scores[row_indices],
            truth=self.truth[row_indices],
            is_holdout=self.is_holdout[row_indices],
        )

    def load_rows(self, row_indices: IndexArray) -> ScoredBatch:
        """Return the rows for the evidence builder. Each row's id is its index in this batch."""
        frame = self.frame.take(row_indices).reset_index(drop=True)
        ids, row_numbers = tuple(map(str, row_indices.tolist())), tuple(self.row_numbers[row_indices].tolist())
        return ScoredBatch(
            ValidatedRows(self.source, frame, ids, row_numbers, pd.DataFrame(index=frame.index)),
            self.scores[row_indices],
            [None] * len(row_indices),  # the model is validated, whatever production recorded
            self.truth[row_indices],
        )


def score_validation_rows(model_context: ModelContext, source: TableSource) -> ValidationBatch:
    table, spool = score_table(model_context, source), ColumnSpool()
    row_numbers, is_holdout = [], []
    for batch in table.iter_batches():
        spool.append(dict(batch.rows.frame.items()))
        row_numbers.append(np.array(batch.rows.row_numbers))
        is_holdout.append(find_holdout(model_context, batch))
    frame = build_lazy_frame(
        list(model_context.schema.features),
        len(table.scores),
        lambda name: pd.concat(spool.iter_chunks(name), ignore_index=True),
    )
    return ValidationBatch(
        source=batch.rows.source,
        frame=frame,
        row_numbers=np.concatenate(row_numbers),
        scores=table.scores,
        truth=table.truth,
        is_holdout=np.concatenate(is_holdout),
        set_aside_count=len(table.set_aside),
    )
