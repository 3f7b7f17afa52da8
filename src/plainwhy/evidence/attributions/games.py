"""The scores of coalitions for one explained row, from the user's model or from its compiled form."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from plainwhy.data.arrays import BoolArray, FloatArray, IndexArray
from plainwhy.evidence.attributions.hybrids import EncodedBackground
from plainwhy.evidence.attributions.masker import Columns, TabularMasker
from plainwhy.models.predictor import Predictor, predict_or_nan

MAX_MODEL_CELLS = 4_000_000  # per call; a pipeline's fixed cost grows with the column count
MAX_COMPILED_CELLS = 1_000_000


class CoalitionGame(Protocol):
    def compute_marginals(self, background_indices: IndexArray, ranks: IndexArray, differs: BoolArray) -> FloatArray:
        """Return each column's marginal contribution when the columns are unmasked in `ranks` order.

        `differs` marks, by background row, the columns that can change the score.
        """

    def evaluate(self, background_indices: IndexArray, from_row: BoolArray) -> FloatArray:
        """Return the score of each hybrid."""


@dataclass(frozen=True)
class ModelGame:
    predictor: Predictor
    masker: TabularMasker
    row: Columns  # of length 1
    output_index: int
    background_scores: FloatArray

    def evaluate(self, background_indices: IndexArray, from_row: BoolArray) -> FloatArray:
        """A call in which the model raises an exception gives NaN."""
        scores = np.empty(len(from_row))
        for part in _iter_slices(len(from_row), from_row.shape[1], MAX_MODEL_CELLS):
            frame = self.masker.build_hybrids(self.row, 0, background_indices[part], from_row[part])
            scores[part] = predict_or_nan(self.predictor, frame)[:, self.output_index]
        return scores

    def compute_marginals(self, background_indices: IndexArray, ranks: IndexArray, differs: BoolArray) -> FloatArray:
        marginals = np.zeros(ranks.shape)
        for part in _iter_slices(len(ranks), ranks.shape[1] ** 2, MAX_MODEL_CELLS):
            indices, order = background_indices[part], ranks[part].argsort(axis=1)
            permutation, step = np.nonzero(np.take_along_axis(differs[indices], order, axis=1))
            scores = self.evaluate(indices[permutation], ranks[part][permutation] <= step.astype(ranks.dtype)[:, None])
            previous_scores = np.where(
                np.diff(permutation, prepend=-1) > 0,
                self.background_scores[indices[permutation], self.output_index],
                np.roll(scores, 1),
            )
            marginals[part][permutation, order[permutation, step]] = scores - previous_scores
        return marginals


@dataclass(frozen=True)
class CompiledGame:
    """A permutation costs time linear in the column count, where `ModelGame` scores one whole row per column."""

    background: EncodedBackground
    row: FloatArray  # encoded
    output_index: int

    def evaluate(self, background_indices: IndexArray, from_row: BoolArray) -> FloatArray:
        scores = np.empty(len(background_indices))
        for part in _iter_slices(len(scores), len(self.row), MAX_COMPILED_CELLS):
            hybrids = self.background.build_hybrids(self.row, background_indices[part], from_row[part])
            scores[part] = self.background.scorer.predict_encoded(hybrids)[:, self.output_index]
        return scores

    def compute_marginals(self, background_indices: IndexArray, ranks: IndexArray, differs: BoolArray) -> FloatArray:
        marginals = np.empty(ranks.shape)
        for part in _iter_slices(len(ranks), max(ranks.shape[1], len(self.row)), MAX_COMPILED_CELLS):
            starts = self.background.rows[background_indices[part]]
            scores = self.background.scorer.predict_transitions(starts, self.row, ranks[part])[:, :, self.output_index]
            marginals[part] = np.take_along_axis(np.diff(scores, axis=1), ranks[part], axis=1)
        return marginals


def _iter_slices(count: int, cells_per_item: int, max_cells: int) -> Iterator[slice]:
    size = max(1, max_cells // max(1, cells_per_item))
    return (slice(start, start + size) for start in range(0, count, size))
