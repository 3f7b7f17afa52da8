"""Estimates with 95% confidence intervals. They are closed forms, so that 100,000 rows need no resampling."""

import numpy as np
from pydantic import BaseModel
from scipy import stats

from plainwhy.data.arrays import BoolArray, FloatArray

UPPER_QUANTILE = 0.975


class Estimate(BaseModel):
    value: float
    low: float
    high: float
    row_count: int


def build_estimate(
    value: float, margin: float, row_count: int, bounds: tuple[float, float] = (-np.inf, np.inf)
) -> Estimate:
    low, high = np.clip([value - margin, value + margin], *bounds)
    return Estimate(value=value, low=low, high=high, row_count=row_count)


def compute_margin(*samples: FloatArray) -> float:
    """Return the half-width of the t interval for the sum of the means of independent `samples`."""
    variance = sum(sample.var(ddof=1) / len(sample) for sample in samples)
    return float(stats.t.ppf(UPPER_QUANTILE, min(map(len, samples)) - 1) * np.sqrt(variance))


def estimate_mean(values: FloatArray, bounds: tuple[float, float] = (-np.inf, np.inf)) -> Estimate:
    return build_estimate(float(values.mean()), compute_margin(values), len(values), bounds)


def estimate_share(is_true: BoolArray) -> Estimate:
    """Return the share of true values, with Wilson's interval."""
    result = stats.binomtest(int(is_true.sum()), len(is_true))
    low, high = result.proportion_ci(method="wilson")
    return Estimate(value=result.statistic, low=low, high=high, row_count=len(is_true))
