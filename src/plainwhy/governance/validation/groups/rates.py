"""Decision and error rates by group, computed by Fairlearn."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plainwhy.data.arrays import BoolArray, FloatArray, IndexArray
from plainwhy.governance.validation.groups.columns import GroupColumn, select_publishable
from plainwhy.governance.validation.intervals import Estimate, estimate_mean, estimate_share

EstimatesByGroup = dict[int, Estimate]  # by the group's code


def estimate_selection_rates(codes: IndexArray, is_selected: BoolArray) -> EstimatesByGroup:
    from fairlearn.metrics import selection_rate

    return _estimate_by_group(selection_rate, is_selected, is_selected, codes, lambda rows: is_selected[rows])


def estimate_mean_predictions(codes: IndexArray, predicted: FloatArray) -> EstimatesByGroup:
    from fairlearn.metrics import mean_prediction

    return _estimate_by_group(mean_prediction, predicted, predicted, codes, lambda rows: predicted[rows])


def estimate_classifier_errors(
    column: GroupColumn, is_holdout: BoolArray, truth: FloatArray, decisions: IndexArray, positive_class: int | None
) -> dict[str, EstimatesByGroup]:
    from fairlearn.metrics import false_negative_rate, false_positive_rate
    from sklearn.metrics import zero_one_loss

    rows = _select_rows(column, is_holdout)
    is_wrong = decisions != truth
    errors = {
        "error_rate": _estimate_by_group(
            zero_one_loss, truth[rows].astype(int), decisions[rows], column.codes[rows], is_wrong[rows].__getitem__
        )
    }
    if positive_class is None:
        return errors
    # Either rate, with the error rate, gives the other by subtraction. So both classes need enough rows.
    rows = _select_rows(column, is_holdout, truth == positive_class, truth != positive_class)
    is_actual, is_decided, codes = truth[rows] == positive_class, decisions[rows] == positive_class, column.codes[rows]
    return errors | {
        "false_positive_rate": _estimate_by_group(
            false_positive_rate, is_actual, is_decided, codes, lambda mask: is_decided[mask & ~is_actual]
        ),
        "false_negative_rate": _estimate_by_group(
            false_negative_rate, is_actual, is_decided, codes, lambda mask: ~is_decided[mask & is_actual]
        ),
    }


def estimate_regression_errors(
    column: GroupColumn, is_holdout: BoolArray, truth: FloatArray, predicted: FloatArray
) -> dict[str, EstimatesByGroup]:
    rows = _select_rows(column, is_holdout)
    errors = (predicted - truth)[rows]
    return {
        "mae": estimate_mean_predictions(column.codes[rows], np.abs(errors)),
        "bias": estimate_mean_predictions(column.codes[rows], errors),
    }


def _select_rows(column: GroupColumn, is_holdout: BoolArray, *cells: BoolArray) -> BoolArray:
    """Return the holdout rows of the groups whose figures may be shown for each of the masks in `cells`."""
    group_count = len(column.labels)
    counts = [np.bincount(column.codes[is_holdout & cell], minlength=group_count) for cell in cells or [is_holdout]]
    return is_holdout & select_publishable(*counts)[column.codes]


def _estimate_by_group(
    metric: Callable[..., float],
    y_true: NDArray[Any],
    y_pred: NDArray[Any],
    codes: IndexArray,
    get_observations: Callable[[BoolArray], NDArray[Any]],
) -> EstimatesByGroup:
    """Return Fairlearn's figures. Its intervals need resampling, so these are closed forms of `get_observations`."""
    from fairlearn.metrics import MetricFrame

    if not len(codes):
        return {}
    y_true, y_pred = (values.astype(int) if values.dtype == bool else values for values in (y_true, y_pred))
    figures = MetricFrame(metrics=metric, y_true=y_true, y_pred=y_pred, sensitive_features=codes).by_group
    estimates = {}
    for code, figure in figures.items():
        observations = get_observations(codes == code)
        estimate = estimate_share(observations) if observations.dtype == bool else estimate_mean(observations)
        estimates[int(code)] = estimate.model_copy(update={"value": float(figure)})
    return estimates
