"""Metrics with bootstrap intervals, vectorized over resamples. NaN marks a row without a valid answer."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from plainwhy.data.arrays import FloatArray
from plainwhy.study.types import MetricScore

RESAMPLES = 1000
MIN_INTERVAL_ROWS = 3


class Estimate(NamedTuple):
    draws: FloatArray  # the point estimate, followed by one value per resample
    valid: int  # number of valid answers
    asked: int  # number of requested answers
    rows: int  # number of independent rows


@lru_cache(maxsize=8)
def _get_resample_counts(row_count: int) -> FloatArray:
    """Return each row's count in the original sample and in each resample. All models share these resamples."""
    counts = np.random.default_rng(0).multinomial(row_count, np.full(row_count, 1 / row_count), RESAMPLES)
    return np.vstack([np.ones(row_count), counts])


def _divide_or_nan(numerator: FloatArray, denominator: FloatArray) -> FloatArray:
    return numerator / np.where(denominator > 0, denominator, np.nan)


def estimate_ratio(numerator: FloatArray, denominator: FloatArray) -> Estimate:
    counts = _get_resample_counts(len(numerator))
    return Estimate(
        _divide_or_nan(counts @ numerator, counts @ denominator),
        int(denominator.sum()),
        int(denominator.sum()),
        int((denominator > 0).sum()),
    )


def estimate_mean(values: FloatArray | Sequence[float]) -> Estimate:
    is_valid = np.isfinite(values)
    return estimate_ratio(np.where(is_valid, values, 0), is_valid.astype(float))._replace(asked=len(values))


def estimate_rmse(errors: FloatArray) -> Estimate:
    mse = estimate_mean(errors**2)
    return mse._replace(draws=np.sqrt(mse.draws))


def estimate_balanced_accuracy(predicted: FloatArray, truth: FloatArray) -> Estimate:
    is_correct = np.where(np.isnan(predicted + truth), np.nan, predicted == truth)
    classes = np.unique(truth[~np.isnan(is_correct)])
    if len(classes) < 2:
        return estimate_mean(np.full(len(truth), np.nan))
    recalls = [estimate_mean(np.where(truth == label, is_correct, np.nan)).draws for label in classes]
    return estimate_mean(is_correct)._replace(draws=np.mean(recalls, axis=0))


def estimate_rank_correlation(predicted: FloatArray, expected: FloatArray) -> Estimate:
    """Estimate Spearman's correlation across rows. Resamples reuse the ranks of the full sample."""
    from scipy.stats import rankdata

    is_valid = ~np.isnan(predicted + expected)
    predicted_ranks, expected_ranks = (
        rankdata(np.where(is_valid, item, np.nan), nan_policy="omit") for item in (predicted, expected)
    )

    def compute_covariance(first: FloatArray, second: FloatArray) -> FloatArray:
        # Round, so that floating-point error cannot make a zero variance nonzero.
        return np.round(
            estimate_mean(first * second).draws - estimate_mean(first).draws * estimate_mean(second).draws, 8
        )

    scale = np.sqrt(
        compute_covariance(predicted_ranks, predicted_ranks) * compute_covariance(expected_ranks, expected_ranks)
    )
    return estimate_mean(predicted_ranks)._replace(
        draws=np.clip(_divide_or_nan(compute_covariance(predicted_ranks, expected_ranks), scale), -1, 1)
    )


def pool_estimates(estimates: Sequence[Estimate]) -> Estimate:
    """Average over the models that have the metric, as in the paper."""
    draws = np.array([estimate.draws for estimate in estimates])
    return Estimate(
        _divide_or_nan(np.nansum(draws, axis=0), np.isfinite(draws).sum(axis=0)),
        valid=sum(estimate.valid for estimate in estimates),
        asked=sum(estimate.asked for estimate in estimates),
        rows=max(estimate.rows for estimate in estimates),
    )


def to_score(estimate: Estimate) -> MetricScore:
    value, resampled_values = estimate.draws[0], estimate.draws[1:]
    if np.isnan(value):
        return MetricScore(value=None, valid=estimate.valid, asked=estimate.asked)
    low, high = np.nanquantile(resampled_values, [0.025, 0.975]) if estimate.rows >= MIN_INTERVAL_ROWS else (None, None)
    return MetricScore(value=value, low=low, high=high, valid=estimate.valid, asked=estimate.asked)
