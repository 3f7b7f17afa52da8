"""Find the largest change in each input. Every test compares a share of rows, so an alert can state it as it is."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from plainwhy.data.arrays import FloatArray
from plainwhy.data.limits import MIN_GROUP_ROWS
from plainwhy.data.schema import FeatureValue
from plainwhy.governance.monitoring.batch import Batch
from plainwhy.governance.monitoring.statistics import (
    CUT_LEVELS,
    AlarmBudget,
    compare_shares,
    count_above,
    select_cuts,
    sort_by_effect,
)
from plainwhy.governance.monitoring.types import Condition, InputChange, ScaleChange

MAX_CATEGORIES, MAX_REPEATED_NUMBERS = 200, 5  # the most frequent values, which are tested one by one
MIN_SCALE_FACTOR = 1.5
MAX_RESCALED_DISTANCE_RATIO = 0.3  # of the distance between the distributions, that may remain after rescaling
# A fault in the data is described in preference to the shift that it causes, unless that is larger by this factor.
FAULT_PREFERENCE = 1.25


def is_quantity(columns: Sequence[pd.Series]) -> bool:
    return all(column.isna().all() or (is_numeric_dtype(column) and not is_bool_dtype(column)) for column in columns)


def compare_missing(feature: str, columns: Sequence[pd.Series], budget: AlarmBudget) -> InputChange:
    (fields,) = compare_shares([[column.isna().sum()] for column in columns], list(map(len, columns)), budget)
    return InputChange(feature=feature, condition="missing", **fields)


def compare_values(
    feature: str, columns: Sequence[pd.Series], budget: AlarmBudget, *, is_nominal: bool
) -> list[InputChange]:
    """Compare the rows that have a value. The conditions come from both batches pooled, which keeps the tests exact."""
    present = [column.dropna() for column in columns]
    totals = list(map(len, present))
    if min(totals) < MIN_GROUP_ROWS:
        return []
    is_ordered = is_quantity(present) and not is_nominal
    codes, values = pd.factorize(pd.concat([column.astype(float if is_ordered else object) for column in present]))
    value_counts = np.stack([np.bincount(part, minlength=len(values)) for part in np.split(codes, totals[:1])])
    pooled_counts = value_counts.sum(axis=0)
    frequent = np.argsort(-pooled_counts, kind="stable")[: MAX_REPEATED_NUMBERS if is_ordered else MAX_CATEGORIES]
    frequent = frequent[pooled_counts[frequent] >= MIN_GROUP_ROWS]
    counts = value_counts[:, frequent]
    conditions: list[tuple[Condition, FeatureValue | None]] = [
        ("value" if is_ordered or count else "new", value)
        for value, count in zip(values[frequent].tolist(), counts[0], strict=True)
    ]
    scale = None
    if is_ordered:
        samples = [column.to_numpy(dtype=float) for column in present]
        cuts, scale = select_cuts(np.concatenate(samples)), detect_scale_change(*samples)
        conditions += [("above", cut) for cut in cuts.tolist()]
        counts = np.hstack([counts, [count_above(sample, cuts) for sample in samples]])
    else:
        conditions.append(("rare", None))
        counts = np.column_stack([counts, value_counts[:, pooled_counts < MIN_GROUP_ROWS].sum(axis=1)])
    shared = {"feature": feature, "excludes_missing": totals != list(map(len, columns))}
    return [
        InputChange(
            condition=condition, value=value, scale=scale if fields["is_significant"] else None, **shared | fields
        )
        for (condition, value), fields, count in zip(
            conditions, compare_shares(list(counts), totals, budget), counts.max(axis=0, initial=0), strict=True
        )
        if count >= MIN_GROUP_ROWS or condition in ("above", "rare")  # a rarer value could point at a person
    ]


def select_main_change(changes: Sequence[InputChange], limit: float) -> InputChange:
    """Return the change that describes a feature best. It exceeds `limit` if any of `changes` does."""
    largest, *_ = ordered = sort_by_effect(changes)
    for change in ordered:
        is_fault = change.condition in ("missing", "new", "value") and change.current > change.baseline
        is_comparable = change.condition == "new" or FAULT_PREFERENCE * change.effect >= largest.effect
        if is_fault and is_comparable and change.significant_effect > limit:
            return change
    return largest


def detect_scale_change(baseline: FloatArray, current: FloatArray) -> ScaleChange | None:
    """Return the medians if one factor explains the difference between the distributions."""
    before, after = baseline[baseline != 0], current[current != 0]
    if min(len(np.unique(before)), len(np.unique(after))) < 3 or min(len(before), len(after)) < MIN_GROUP_ROWS:
        return None
    medians = [float(f"{np.median(sample):.3g}") for sample in (before, after)]
    if medians[0] * medians[1] <= 0 or 1 / MIN_SCALE_FACTOR < medians[1] / medians[0] < MIN_SCALE_FACTOR:
        return None
    # Distances between quantiles of logarithms, in which a change of unit is a constant.
    before_logs, after_logs = (np.quantile(np.log(np.abs(sample)), CUT_LEVELS[2:-2]) for sample in (before, after))
    log_factor = np.log(medians[1] / medians[0])
    if np.abs(after_logs - before_logs - log_factor).mean() > MAX_RESCALED_DISTANCE_RATIO * abs(log_factor):
        return None
    has_zeros = len(before) + len(after) < len(baseline) + len(current)
    return ScaleChange(baseline_median=medians[0], current_median=medians[1], excludes_zeros=has_zeros)


def compare_set_aside(batches: Sequence[Batch], budget: AlarmBudget) -> list[InputChange]:
    """Return each rise in set-aside rows. A value that the model rejects shows nowhere else."""
    features = batches[1].table.features
    counts = [
        [
            *(batch.set_aside_counts[name] for name in features),
            sum(count for name, count in batch.set_aside_counts.items() if name not in features),
        ]
        for batch in batches
    ]
    totals = [len(batch.table.ids) + batch.set_aside_counts.total() for batch in batches]
    return [
        InputChange(feature=name, condition="set_aside", **fields)
        for name, fields in zip([*features, None], compare_shares(counts, totals, budget), strict=True)
        if fields["is_significant"] and fields["current"] > fields["baseline"]
    ]


def sort_by_importance(changes: Sequence[InputChange]) -> list[InputChange]:
    """Sort by effect size, with a preference for set-aside rows, whose loss shifts the other inputs."""
    return sorted(
        sort_by_effect(changes),
        key=lambda change: -change.significant_effect * (FAULT_PREFERENCE if change.condition == "set_aside" else 1),
    )
