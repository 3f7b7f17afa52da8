"""Find the pair of groups whose rates differ most certainly, with control of false alarms across the pairs."""

from collections.abc import Mapping
from math import comb

import numpy as np
from scipy import stats

from plainwhy.data.arrays import BoolArray, FloatArray
from plainwhy.governance.validation.groups.columns import GroupColumn
from plainwhy.governance.validation.groups.types import Disparity
from plainwhy.governance.validation.intervals import UPPER_QUANTILE, Estimate

FALSE_ALARM_RATE = 0.05  # for each group column


def find_disparity(
    column: GroupColumn, outcomes: Mapping[str | None, BoolArray | FloatArray], limit: float
) -> Disparity | None:
    """Compare each of `outcomes`, a decision's mask or a regression's estimates, between each pair of groups."""
    comparison_count = comb(len(column.labels), 2) * len(outcomes)
    if not comparison_count:
        return None
    tail = min(FALSE_ALARM_RATE / comparison_count, 1 - UPPER_QUANTILE)  # Bonferroni's correction
    masks, candidates = column.masks, []
    for decision, values in outcomes.items():
        means, lows, highs = np.array([_bound_mean(values[mask], tail) for mask in masks]).T
        ratio_lows, ratio_highs = _bound_ratios(means, lows, highs)
        is_comparable = (means[:, None] <= means) & (lows > 0) & (means[:, None] >= 0) & ~np.eye(len(masks), dtype=bool)
        if not is_comparable.any():
            continue
        lower, higher = np.unravel_index(np.where(is_comparable, ratio_highs, np.inf).argmin(), is_comparable.shape)
        ratio = Estimate(
            value=means[lower] / means[higher],
            low=ratio_lows[lower, higher],
            high=ratio_highs[lower, higher],
            row_count=masks[lower].sum() + masks[higher].sum(),
        )
        candidates.append(
            Disparity(
                decision=decision,
                lower_group=column.labels[lower],
                higher_group=column.labels[higher],
                lower=means[lower],
                higher=means[higher],
                ratio=ratio,
                comparison_count=comparison_count,
            )
        )
    clear = [item for item in candidates if item.ratio.high < 1]
    if clear and all(item.ratio.high >= limit for item in clear):
        # A rate near 1 has a narrow interval, and would hide that the opposite rate's ratio is low.
        return min(clear, key=lambda item: item.ratio.value)
    return min(candidates, key=lambda item: item.ratio.high, default=None)


def _bound_mean(values: BoolArray | FloatArray, tail: float) -> tuple[float, float, float]:
    """Return the mean and its bounds. A rate's are Jeffreys', which hold in a far tail where Wilson's do not."""
    mean, count = float(values.mean()), len(values)
    if values.dtype == bool:
        low, high = stats.beta.ppf([tail, 1 - tail], values.sum() + 0.5, count - values.sum() + 0.5)
        return mean, min(low, mean), max(high, mean)
    margin = stats.t.isf(tail, count - 1) * stats.sem(values)
    return mean, mean - margin, mean + margin


def _bound_ratios(means: FloatArray, lows: FloatArray, highs: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return the bounds of `means[i] / means[j]` at [i, j], by the method of variance estimates recovery (MOVER)."""
    product = means[:, None] * means
    low_terms, high_terms = np.maximum(lows, 0) * (2 * means - np.maximum(lows, 0)), highs * (2 * means - highs)
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio_lows = low_terms[:, None] / (product + np.sqrt(product**2 - low_terms[:, None] * high_terms))
        ratio_highs = (product + np.sqrt(np.maximum(product**2 - high_terms[:, None] * low_terms, 0))) / low_terms
    return np.nan_to_num(ratio_lows), ratio_highs
