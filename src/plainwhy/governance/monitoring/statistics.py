"""Two-sample tests and effect sizes, with Bonferroni's control of false alarms."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

import numpy as np
from scipy import special, stats

from plainwhy.data.arrays import FloatArray, IndexArray
from plainwhy.data.limits import MIN_GROUP_ROWS
from plainwhy.governance.monitoring.types import Change

ChangeT = TypeVar("ChangeT", bound=Change)

CUT_LEVELS = np.array([0.01, 0.025, *np.linspace(0.05, 0.95, 19), 0.975, 0.99])
MAX_CUT_ROUNDING_SHARE = 0.01  # of the rows, that rounding may move across a cut


@dataclass(frozen=True)
class AlarmBudget:
    """A part of the run's false alarm rate. The parts sum to at most 1, whatever the dependence between tests."""

    false_alarm_rate: float
    share: float = 1.0

    def split(self, part_count: float) -> Self:
        return replace(self, share=self.share / max(part_count, 1))

    def adjust(self, p_value: float) -> dict[str, Any]:
        """Return the fields `p_value` and `is_significant` of a `Change`."""
        adjusted = min(1.0, float(p_value) / self.share)
        return {"p_value": adjusted, "is_significant": adjusted <= self.false_alarm_rate}


def compute_fisher_p_values(counts: Sequence[Any], totals: Sequence[int]) -> FloatArray:
    """Return the two-sided exact p-value of each pair of baseline and current counts."""
    baseline, current = (np.asarray(item, dtype=np.int64) for item in counts)
    pooled, total = baseline + current, sum(totals)
    is_lower = current * total < pooled * totals[1]
    # The lower tail in one batch is the upper tail in the other.
    tail = stats.hypergeom.sf(np.where(is_lower, baseline, current) - 1, total, pooled, np.where(is_lower, *totals))
    return np.minimum(1.0, 2 * tail)


def compare_shares(counts: Sequence[Any], totals: Sequence[int], budget: AlarmBudget) -> list[dict[str, Any]]:
    """Return the fields of a `Change` for each pair of counts, with Cohen's h as the effect size."""
    baseline, current = (np.asarray(item) / total for item, total in zip(counts, totals, strict=True))
    effects = 2 * np.abs(np.arcsin(np.sqrt(current)) - np.arcsin(np.sqrt(baseline)))
    each = budget.split(len(effects))
    return [
        {"baseline": float(before), "current": float(after), "effect": float(effect), **each.adjust(p_value)}
        for before, after, effect, p_value in zip(
            baseline, current, effects, compute_fisher_p_values(counts, totals), strict=True
        )
    ]


def compute_welch_p_value(baseline: FloatArray, current: FloatArray) -> float:
    variances = [sample.var(ddof=1) / len(sample) for sample in (baseline, current)]
    difference = abs(current.mean() - baseline.mean())
    if not sum(variances):
        return float(not difference)
    degrees = min(len(baseline), len(current)) - 1
    return float(2 * special.stdtr(degrees, -difference / np.sqrt(sum(variances))))


def compute_distribution_p_value(baseline: FloatArray, current: FloatArray) -> float:
    """Return an exact p-value for equal distributions. Unlike Welch's, it is valid for skewed, small samples."""
    cuts = np.unique(np.quantile(np.concatenate([baseline, current]), CUT_LEVELS[::2], method="lower"))
    counts = [count_above(sample, cuts) for sample in (baseline, current)]
    return float(min(1.0, len(cuts) * compute_fisher_p_values(counts, (len(baseline), len(current))).min()))


def count_above(sample: FloatArray, cuts: FloatArray) -> IndexArray:
    return len(sample) - np.searchsorted(np.sort(sample), cuts, side="right")


def select_cuts(pooled: FloatArray) -> FloatArray:
    """Return round numbers near the quantiles of `pooled`, each with at least MIN_GROUP_ROWS values on either side."""
    pooled, cuts_by_rank = np.sort(pooled), dict[int, float]()
    for quantile in np.unique(np.quantile(pooled, CUT_LEVELS, method="lower")):
        candidates = [*(float(f"{quantile:.{digits}g}") for digits in range(1, 13)), quantile]
        ranks = np.searchsorted(pooled, candidates, side="right")
        index = np.argmax(np.abs(ranks - ranks[-1]) <= max(1, MAX_CUT_ROUNDING_SHARE * len(pooled)) * 0.5)
        if MIN_GROUP_ROWS <= ranks[index] <= len(pooled) - MIN_GROUP_ROWS:
            cuts_by_rank[int(ranks[index])] = candidates[index]
    return np.array(list(cuts_by_rank.values()))


def sort_by_effect(changes: Sequence[ChangeT]) -> list[ChangeT]:
    """Return the significant changes by descending effect size, then the others by strength of evidence."""
    return sorted(changes, key=lambda change: (-round(change.significant_effect, 9), change.p_value, -change.effect))
