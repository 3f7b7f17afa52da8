"""Paired comparisons of two models on the same rows. The intervals come from the delta method."""

import numpy as np
from scipy import stats

from plainwhy.data.arrays import BoolArray, FloatArray, IndexArray
from plainwhy.governance.validation.champion.types import PairedFigure
from plainwhy.governance.validation.groups.disparity import FALSE_ALARM_RATE
from plainwhy.governance.validation.intervals import UPPER_QUANTILE, Estimate, build_estimate, compute_margin
from plainwhy.governance.validation.quality import MIN_CLASS_ROWS, compute_placements

# Each pair holds the champion's array, and then the challenger's.
FloatPair = tuple[FloatArray, FloatArray]
# With fewer holdout rows, the sample often misses the rows on which the models differ, so the interval is too narrow.
MIN_PROMOTION_ROWS, MIN_PROMOTION_CLASS_ROWS = 100, 40


def has_enough_labels(truth: FloatArray, class_count: int, scored_class: int | None) -> bool:
    """Return whether the labels `truth` can rule out a loss of quality. `class_count` is 0 for a regression."""
    if len(truth) < MIN_PROMOTION_ROWS or not class_count:
        return len(truth) >= MIN_PROMOTION_ROWS
    classes = truth if scored_class is None else truth == scored_class
    counts = np.bincount(classes.astype(np.intp), minlength=2)
    return bool((counts >= MIN_PROMOTION_CLASS_ROWS).sum() >= 2)


def compare_classifiers(
    truth: IndexArray, scores: FloatPair, decisions: tuple[IndexArray, IndexArray], scored_class: int | None
) -> dict[str, PairedFigure]:
    """Compare the ROC AUC by DeLong's test, and the mean recall of the classes at each model's threshold."""
    counts = np.bincount(truth, minlength=scores[0].shape[1])
    classes = np.flatnonzero((counts >= MIN_CLASS_ROWS) & (len(truth) - counts >= MIN_CLASS_ROWS)).tolist()
    areas, margins = [], []
    for index in classes if scored_class is None else {scored_class}.intersection(classes):
        before, after = (compute_placements(truth == index, model_scores[:, index]) for model_scores in scores)
        areas.append((before[0].mean(), after[0].mean()))
        margins.append(compute_margin(after[0] - before[0], after[1] - before[1]))
    if not areas:
        return {}
    hits = [np.array([decided[truth == index] == index for decided in decisions], dtype=float) for index in classes]
    recall_margin = compute_margin(*(after - before for before, after in hits)) / len(hits)
    return {
        "roc_auc": _build_figure(np.mean(areas, axis=0), float(np.mean(margins)), len(truth)),
        "balanced_accuracy": _build_figure(
            np.mean([hit.mean(axis=1) for hit in hits], axis=0), recall_margin, len(truth)
        ),
    }


def compare_regressions(truth: FloatArray, estimates: FloatPair) -> dict[str, PairedFigure]:
    if not np.ptp(truth):
        return {}
    deviations = (truth - truth.mean()) ** 2
    losses = (np.array(estimates) - truth) ** 2 / deviations.mean()
    gains = losses[0] - losses[1]
    margin = compute_margin(gains - gains.mean() * deviations / deviations.mean())
    return {"r2": _build_figure(1 - losses.mean(axis=1), margin, len(truth))}


def compare_ratios(
    values: FloatPair, is_lower: BoolArray, is_higher: BoolArray, comparison_count: int
) -> PairedFigure | None:
    """Compare the ratio of two groups' means. The interval allows for the comparisons that the pair was chosen from."""
    lower, higher = np.array(values)[:, is_lower], np.array(values)[:, is_higher]
    denominators = higher.mean(axis=1, keepdims=True)
    if (denominators <= 0).any():
        return None
    ratios = lower.mean(axis=1, keepdims=True) / denominators
    influences = (np.diff(terms / denominators, axis=0)[0] for terms in (lower, ratios * higher))
    quantile = max(1 - FALSE_ALARM_RATE / comparison_count, UPPER_QUANTILE)
    margin = compute_margin(*influences) * stats.norm.ppf(quantile) / stats.norm.ppf(UPPER_QUANTILE)
    return _build_figure(ratios[:, 0], margin, lower.shape[1] + higher.shape[1])


def estimate_concordance(scores: FloatPair) -> Estimate:
    """Return Lin's concordance of two score matrices. Unlike a correlation, it is low if one score hardly varies."""
    before, after = (matrix - matrix.mean(axis=0) for matrix in scores)
    # The means are left out: class weights shift every score, although the model is as good.
    products, squares = 2 * (before * after).sum(axis=1), (before**2 + after**2).sum(axis=1)
    if not squares.any():
        return build_estimate(1, 0, len(squares))
    value = float(products.mean() / squares.mean())
    return build_estimate(value, compute_margin((products - value * squares) / squares.mean()), len(squares), (-1, 1))


def _build_figure(values: FloatArray, margin: float, row_count: int) -> PairedFigure:
    difference = build_estimate(float(values[1] - values[0]), margin, row_count)
    return PairedFigure(champion=values[0], challenger=values[1], difference=difference)
