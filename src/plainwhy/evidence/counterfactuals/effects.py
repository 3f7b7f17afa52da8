"""The partial dependence of the model on each mutable feature, measured once on a sample of the background."""

from dataclasses import dataclass

import numpy as np

from plainwhy.data.arrays import FloatArray
from plainwhy.evidence.counterfactuals.background import SortedColumns
from plainwhy.evidence.counterfactuals.row_scorer import RowScorer
from plainwhy.evidence.counterfactuals.search_space import SearchSpace
from plainwhy.evidence.response_curves import QUANTILES, ResponseCurve
from plainwhy.models.compiled.cells import Cells

_MAX_LEVELS = 100  # the most frequent ones are measured


@dataclass(frozen=True)
class FeatureEffects:
    base_scores: FloatArray  # the mean of each output over the sample
    curves: dict[int, ResponseCurve]  # by numeric column; the same curves that give a story its trends
    level_scores: dict[int, FloatArray]  # by categorical column, then by level and output; NaN unless measured
    influence: FloatArray  # by column: the mean absolute change of the scores, with a positive floor


def measure_effects(scorer: RowScorer, background: SortedColumns, space: SearchSpace) -> FeatureEffects:
    """Score the sample in `scorer` with each mutable column at its quantiles or levels in `background`."""
    base_scores, features = scorer.predict_unchanged(), scorer.model.codec.features
    grids = {
        column: codes[np.rint(np.multiply(QUANTILES, len(codes) - 1)).astype(np.intp)]
        for column in space.grids
        if len(codes := background.codes[column])
    }
    points = {column: np.unique(grid) for column, grid in grids.items()}
    for column in space.levels:
        counts = background.count_levels(column, len(features[column].levels))
        points[column] = np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), _MAX_LEVELS)].astype(float)
    sizes = [len(codes) for codes in points.values()]
    columns, codes = np.repeat(list(points), sizes).astype(np.intp), np.concatenate([[], *points.values()])
    all_scores = np.empty((len(codes), *base_scores.shape))  # by point, then by sampled row, then by output
    for batch in scorer.model.split_batches(len(codes), rows_per_item=len(base_scores)):
        indices, rows = batch.repeat(len(base_scores)), np.tile(np.arange(len(base_scores)), len(batch))
        cells, is_valid = scorer.add_derived_cells(rows, Cells(np.arange(len(rows)), columns[indices], codes[indices]))
        batch_scores = scorer.predict_edits(rows, cells, is_valid)
        all_scores[indices, rows] = np.where(
            np.isfinite(batch_scores) & is_valid[:, None], batch_scores, base_scores[rows]
        )
    scores = dict(zip(points, np.split(all_scores, np.cumsum(sizes, dtype=np.intp)), strict=False))
    totals = np.bincount(columns, np.abs(all_scores - base_scores).mean(axis=(1, 2)), len(features))
    changes = totals / np.maximum(np.bincount(columns, minlength=len(features)), 1)
    # These are sampling weights, so the floor lets the search sample a column with no measured effect.
    floor = changes.sum() / max(4 * len(space.columns), 1) or 1.0
    level_scores = {
        column: np.full((len(features[column].levels), base_scores.shape[1]), np.nan) for column in space.levels
    }
    for column, table in level_scores.items():
        table[points[column].astype(np.intp)] = scores[column].mean(axis=1)
    curves = {
        column: ResponseCurve(grid, scores[column][points[column].searchsorted(grid)]) for column, grid in grids.items()
    }
    return FeatureEffects(base_scores.mean(axis=0), curves, level_scores, changes + floor)
