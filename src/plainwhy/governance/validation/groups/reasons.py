"""The reasons and the recourse in a uniform sample of adverse decisions."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from plainwhy.data.arrays import FloatArray
from plainwhy.data.limits import MIN_GROUP_ROWS
from plainwhy.evidence.types import Evidence
from plainwhy.governance.validation.groups.types import ReasonShare
from plainwhy.governance.validation.intervals import Estimate, estimate_mean, estimate_share
from plainwhy.governance.validation.reasons import ReasonTable
from plainwhy.governance.validation.wording import Wording

MAX_TOP_REASONS = 3


def find_top_reasons(table: ReasonTable, wording: Wording) -> list[ReasonShare]:
    features = list(table.frame.columns)
    counts = np.bincount(table.top_reasons[table.has_reason], minlength=len(features))
    return [
        ReasonShare(
            feature=features[index],
            description=wording.describe_feature(features[index]),
            share=estimate_share(table.top_reasons == index),
        )
        for index in np.argsort(-counts, kind="stable")[:MAX_TOP_REASONS]
        if counts[index]
    ]


def measure_recourse(records: Sequence[Evidence], background: pd.DataFrame) -> dict[str, Estimate]:
    """Return the recourse fields of `GroupFigures` that enough of `records` support."""
    searched = [record for record in records if record.searched]
    if len(searched) < MIN_GROUP_ROWS:
        return {}
    figures = {"recourse": estimate_share(np.array([bool(record.counterfactuals) for record in searched]))}
    advised = [record for record in searched if record.counterfactuals]
    if len(advised) < MIN_GROUP_ROWS:
        return figures
    numbers = {name: np.sort(column.dropna()) for name, column in background.select_dtypes(float).items()}
    shifts = [_measure_shifts(record, numbers) for record in advised]
    return figures | {
        "recourse_changes": estimate_mean(np.array([len(row) for row in shifts], dtype=float), (1, np.inf)),
        "recourse_distance": estimate_mean(np.array([sum(row) for row in shifts]), (0, np.inf)),
    }


def _measure_shifts(record: Evidence, sorted_numbers: Mapping[str, FloatArray]) -> list[float]:
    """Return the share of the background that each change moves past, or 1 for a change that is not numeric."""
    values, shifts = {item.feature: item.value for item in record.contributions}, []
    for name, new_value in record.counterfactuals[0].feature_changes.items():
        numbers, old_value = sorted_numbers.get(name), values.get(name)
        if numbers is None or not len(numbers) or old_value is None:
            shifts.append(1.0)
        else:
            pair = np.array([old_value, new_value], dtype=float)
            ranks = np.searchsorted(numbers, pair, side="left") + np.searchsorted(numbers, pair, side="right")
            shifts.append(float(np.ptp(ranks)) / (2 * len(numbers)))
    return shifts
