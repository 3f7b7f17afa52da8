"""What the model does with a number across the background, and how one row's contribution relates to that."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from plainwhy.data.arrays import FloatArray, IndexArray
from plainwhy.evidence.types import ResponsePattern
from plainwhy.models.predictor import PredictFunction

SAMPLE_ROWS = 32
QUANTILES = (0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98)
# Of the differences between all pairs of points, weighted by size, 80% must go one way: 0.8 - 0.2.
MIN_MONOTONICITY = 0.6
MIN_AGREEMENT = 0.75  # the share of the responding rows whose own curve goes the same way


@dataclass(frozen=True)
class ResponseCurve:
    """The partial dependence of each output on one feature."""

    grid: FloatArray  # the background's values at `QUANTILES`
    row_scores: FloatArray  # by grid point, then by background row, then by output

    @cached_property
    def scores(self) -> FloatArray:
        return np.asarray(self.row_scores.mean(axis=1))

    @cached_property
    def trends(self) -> list[int]:
        """For each output, 1 if its score tends to rise with the feature, -1 if it tends to fall, else 0."""
        earlier, later = np.triu_indices(len(self.grid), 1)
        differences = self.scores[later] - self.scores[earlier]
        net, total = differences.sum(axis=0), np.abs(differences).sum(axis=0)
        is_trend = (total > 1e-9 * np.abs(self.scores).max(axis=0)) & (np.abs(net) >= MIN_MONOTONICITY * total)
        row_signs = np.sign((self.row_scores[later] - self.row_scores[earlier]).sum(axis=0)) * np.sign(net)
        is_shared = (row_signs > 0).sum(axis=0) >= MIN_AGREEMENT * (row_signs != 0).sum(axis=0)
        return [int(trend) for trend in np.sign(net) * (is_trend & is_shared)]

    def classify_value(self, value: float, output_index: int, *, side: int, sign: int) -> ResponsePattern | None:
        """Relate the trend to a contribution with `sign`. `side` is 1 for a high `value`, -1 for a low one, else 0."""
        if not (trend := self.trends[output_index]):
            return None
        if trend * side * sign > 0:
            return "follows"
        effects = sign * self.scores[:, output_index]
        last_index = len(self.grid) - 1
        lower, upper = np.searchsorted(self.grid, value, "right") - 1, np.searchsorted(self.grid, value)
        indices = np.clip([lower, upper], 0, last_index)
        neighbors = effects[indices]
        if not (neighbors > effects[2:-2].mean()).any():  # the deciles' mean estimates the background's
            # Only if some rows do respond this way here. Otherwise the grid has missed a narrow band.
            row_effects = sign * self.row_scores[:, :, output_index]
            is_exception = (row_effects[indices] > row_effects[last_index // 2] + 1e-12).all(axis=0)
            return "interacts" if side and is_exception.any() and 0 <= lower <= upper <= last_index else None
        is_beyond_median = neighbors > effects[last_index // 2] + 0.05 * np.ptp(effects)
        if not side or not is_beyond_median.any():
            return "lags" if side else "follows"
        return "reverses" if is_beyond_median.all() else None


def compute_response_curve(
    predict: PredictFunction, background: pd.DataFrame, feature: str, values: FloatArray
) -> ResponseCurve | None:
    """Score a sample of `background` with `feature` at each quantile of `values`. Return None if the model cannot."""
    grid = np.quantile(values, QUANTILES, method="nearest")
    points, inverse = np.unique(grid, return_inverse=True)
    scores = predict_at_points(predict, background, feature, points, SAMPLE_ROWS)
    return None if scores is None else ResponseCurve(grid, scores[inverse])


def select_sample_rows(row_count: int, sample_rows: int) -> IndexArray:
    """Return at most `sample_rows` evenly spaced indices below `row_count`."""
    return np.unique(np.linspace(0, row_count - 1, sample_rows).astype(np.intp))


def predict_at_points(
    predict: PredictFunction, background: pd.DataFrame, feature: str, points: NDArray[Any], sample_rows: int
) -> FloatArray | None:
    """Return the scores by point, sampled row and output, with `feature` set to each point; None if any is invalid."""
    rows = select_sample_rows(len(background), sample_rows)
    frame = background.iloc[np.tile(rows, len(points))].reset_index(drop=True)
    frame[feature] = pd.Series(np.repeat(points, len(rows)), dtype=background[feature].dtype)
    scores = predict(frame).reshape(len(points), len(rows), -1)
    return scores if np.isfinite(scores).all() else None
