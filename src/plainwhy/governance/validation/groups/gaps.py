"""Split the gap in score between two groups among the features, and find the proxies among them."""

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from plainwhy.data.arrays import BoolArray, FloatArray
from plainwhy.data.limits import MIN_GROUP_ROWS
from plainwhy.governance.validation.groups.types import GapSource
from plainwhy.governance.validation.intervals import Estimate, build_estimate, compute_margin
from plainwhy.governance.validation.wording import Wording

MAX_SOURCES = 5
MIN_SOURCE_SHARE = 0.05
MIN_PROXY_SHARE, MIN_PROXY_AUC = 0.15, 0.7
VALUE_BINS = 10


def estimate_difference(higher: FloatArray, lower: FloatArray) -> Estimate:
    return build_estimate(float(higher.mean() - lower.mean()), compute_margin(higher, lower), len(higher) + len(lower))


def find_gap_sources(
    higher: FloatArray,
    lower: FloatArray,
    values: pd.DataFrame,
    outputs: FloatArray,
    is_higher: BoolArray,
    *,
    is_rate_gap_clear: bool,
    group_feature: str | None,
    wording: Wording,
) -> tuple[Estimate | None, list[GapSource]]:
    """Return the gap in score and the features that clearly widen it, the largest first.

    `higher` and `lower` are the contributions in a uniform sample of each group. `values` holds all rows of the two
    groups in random order, `outputs` their scores in the contributions' units, and `is_higher` marks the first group.
    """
    higher, lower = (rows[~np.isnan(rows).any(axis=1)] for rows in (higher, lower))
    if min(len(higher), len(lower)) < MIN_GROUP_ROWS:
        return None, []
    gap = estimate_difference(outputs[is_higher], outputs[~is_higher])
    # The shares of a gap that may be zero mean nothing, unless the decisions confirm it.
    if gap.low <= 0 <= gap.high and not (is_rate_gap_clear and gap.value > 0):
        return gap, []
    sources = []
    for index, name in enumerate(values.columns):
        difference = estimate_difference(higher[:, index], lower[:, index])
        share = difference.value / gap.value
        if share >= MIN_SOURCE_SHARE and not difference.low <= 0 <= difference.high:
            auc = measure_membership_auc(values[name], is_higher)
            sources.append(
                GapSource(
                    feature=name,
                    description=wording.describe_feature(name),
                    difference=difference,
                    share=share,
                    membership_auc=auc,
                    is_proxy=name != group_feature and share >= MIN_PROXY_SHARE and auc >= MIN_PROXY_AUC,
                )
            )
    return gap, sorted(sources, key=lambda source: -source.share)[:MAX_SOURCES]


def measure_membership_auc(values: pd.Series, is_member: BoolArray) -> float:
    """Return the ROC AUC of `values` for `is_member`. It is cross-fitted, so that many levels do not inflate it."""
    if values.dtype != object and values.nunique() > VALUE_BINS:
        values = np.ceil(values.rank(pct=True) * VALUE_BINS)
    codes = pd.factorize(values, use_na_sentinel=False)[0]
    is_even = pd.Series(is_member).groupby(is_member).cumcount().to_numpy() % 2 == 0
    areas = []
    for is_fitted in (is_even, ~is_even):
        member_counts, counts = (
            np.bincount(codes[mask], minlength=codes.max() + 1) for mask in (is_fitted & is_member, is_fitted)
        )
        rates = (member_counts + is_member.mean()) / (counts + 1)
        areas.append(roc_auc_score(is_member[~is_fitted], rates[codes[~is_fitted]]))
    return max(0.5, float(np.mean(areas)))
