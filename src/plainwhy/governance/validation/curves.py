"""Each main feature's effect curve: the mean score of background rows with the feature set to each value."""

from functools import partial
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pydantic import BaseModel

from plainwhy.data.arrays import FloatArray
from plainwhy.data.limits import MIN_GROUP_ROWS
from plainwhy.data.types import to_python_value
from plainwhy.evidence.model_context import ModelContext
from plainwhy.evidence.response_curves import QUANTILES, ResponseCurve, predict_at_points
from plainwhy.governance.validation.quality import get_scored_class
from plainwhy.governance.validation.wording import Wording
from plainwhy.models.predictor import predict_or_nan

SAMPLE_ROWS = 200
MAX_LEVELS = 10


class CurvePoint(BaseModel):
    label: str
    score: float
    value: float | None = None  # None for a category, a special code or a missing value


class EffectCurve(BaseModel):
    feature: str
    description: str
    class_label: str | None  # the class that the scores are for; None for a regression
    trend: Literal["rises", "falls"] | None  # of the score as a number grows, if most rows agree
    sample_rows: int
    points: list[CurvePoint]


def compute_effect_curve(model_context: ModelContext, name: str, wording: Wording) -> EffectCurve | None:
    """Return the partial dependence on `name`, or None if fewer than two values can be shown."""
    predictor, background = model_context.predictor, model_context.background.frame
    feature, column = predictor.schema.features[name], background[name]
    is_quantity = (
        column.notna() & ~column.isin(feature.special_values) & (feature.kind == "number") & (not feature.nominal)
    )
    grid, levels = _build_grid(column[is_quantity]), _list_common_values(column[~is_quantity])
    values = np.concatenate([grid, levels]) if len(grid) else levels
    predict = partial(predict_or_nan, predictor)
    if len(values) < 2 or (row_scores := predict_at_points(predict, background, name, values, SAMPLE_ROWS)) is None:
        return None
    scores = row_scores.mean(axis=1)
    if (output_index := get_scored_class(predictor)) is None:
        output_index = int(np.ptp(scores, axis=0).argmax())
    trend = ResponseCurve(grid, row_scores[: len(grid)]).trends[output_index] if len(grid) > 1 else 0
    points = [
        CurvePoint(
            label=wording.format_value(name, to_python_value(value, feature)),
            score=scores[index, output_index],
            value=value if index < len(grid) else None,
        )
        for index, value in enumerate(values)
    ]
    return EffectCurve(
        feature=name,
        description=wording.describe_feature(name),
        class_label=wording.get_class_label(output_index) if predictor.classes else None,
        trend="rises" if trend > 0 else "falls" if trend < 0 else None,
        sample_rows=row_scores.shape[1],
        points=points,
    )


def _list_common_values(values: pd.Series) -> NDArray[Any]:
    counts = values.value_counts(dropna=False)
    return np.asarray(counts.index[counts >= MIN_GROUP_ROWS][:MAX_LEVELS], dtype=values.dtype)


def _build_grid(values: pd.Series) -> FloatArray:
    """Return rounded quantiles with at least `MIN_GROUP_ROWS` rows on each side, so that none is a person's value."""
    if len(values) < 2 * MIN_GROUP_ROWS:
        return np.empty(0)
    ordered = np.sort(values.to_numpy(dtype=float))
    low, high = ordered[MIN_GROUP_ROWS - 1], ordered[-MIN_GROUP_ROWS]
    grid = np.unique(np.quantile(ordered, QUANTILES, method="nearest").clip(low, high))
    if len(grid) == 1:  # a number that is nearly always zero has its effect beyond the last quantile
        grid = np.unique([low, *grid, high])
    if len(grid) == 1:
        return np.empty(0)
    # Round to the order of magnitude of the gaps nearby. One step for all would merge the small values of a long tail.
    gaps = pd.Series(np.diff(grid, prepend=np.nan)).rolling(3, min_periods=1, center=True).max().to_numpy()
    steps = 10 ** np.floor(np.log10(gaps))
    rounded = [float(f"{value:.12g}") + 0.0 for value in np.round(grid / steps) * steps]
    is_common = np.searchsorted(ordered, grid, "right") - np.searchsorted(ordered, grid) >= MIN_GROUP_ROWS
    return np.unique(np.where(is_common, grid, rounded))
