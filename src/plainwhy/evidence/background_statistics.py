"""Compare a value with the background. Apart from the schema, this is the only source of a reason's context."""

from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from plainwhy.data.arrays import FloatArray
from plainwhy.data.column_names import is_code_name
from plainwhy.data.formulas import get_formula_inputs
from plainwhy.data.limits import MIN_GROUP_ROWS
from plainwhy.data.schema import FeatureValue
from plainwhy.evidence.response_curves import ResponseCurve, compute_response_curve
from plainwhy.evidence.types import ValueContext
from plainwhy.models.compiled.scorer import CompiledScorer
from plainwhy.models.predictor import Predictor, predict_or_nan
from plainwhy.row_caches import register_row_cache

Z_THRESHOLD = 1.64
MAX_CACHED_CELLS = 10_000


@dataclass(frozen=True)
class _QuantityProfile:
    values: FloatArray  # the background's, sorted
    curve: ResponseCurve | None


class BackgroundStatistics:
    def __init__(
        self,
        predictor: Predictor,
        background: pd.DataFrame,
        truth: NDArray[np.intp] | None,
        *,
        baseline: FloatArray | None = None,
        scores: FloatArray | None = None,
        scorer: CompiledScorer | None = None,
    ) -> None:
        """`truth` is each background row's true class index, or -1 where it is unknown.

        `scores` and `scorer` save model calls. A regression's story states the attributions' `baseline`, so groups
        are compared with that same average.
        """
        self._predictor = predictor
        self._predict = scorer.predict_scores if scorer else partial(predict_or_nan, predictor)
        self._kind = "average" if not predictor.classes else "decided" if truth is None else "observed"
        self._all_rows = background
        # One-hot true or decided classes; for a regression, the predictions.
        if truth is not None:
            background, self._targets = background[truth >= 0], np.eye(len(predictor.classes))[truth[truth >= 0]]
        else:
            scores = predictor.predict_scores(background) if scores is None else scores
            self._targets = np.eye(len(predictor.classes))[predictor.decide(scores)] if predictor.classes else scores
        self._labeled_rows = background
        self._mean, self._std = self._targets.mean(axis=0), self._targets.std(axis=0)
        if baseline is not None and not predictor.classes:
            self._mean = baseline
        self._profiles: dict[str, _QuantityProfile] = {}
        self.get_context = register_row_cache(lru_cache(MAX_CACHED_CELLS, typed=True)(self._compute_context))
        self._is_quantity_cache: dict[str, bool] = {}

    def _compute_context(
        self, feature: str, value: FeatureValue | None, *, output_index: int, is_positive: bool
    ) -> ValueContext | None:
        """Return a number's position, or else the rate among like rows if it leans significantly the same way."""
        definition = self._predictor.schema.features[feature]
        if definition.kind == "text" and value is not None:
            return None
        if (
            definition.kind == "number"
            and value not in (None, *definition.special_values, *definition.value_labels)
            and self._is_quantity(feature)
        ):
            return self._compute_quantile_context(feature, float(value or 0), output_index, is_positive)
        return self._compute_rate_context(feature, value, output_index, is_positive)

    def _is_significant(self, total: float, peers: int, output_index: int, is_positive: bool) -> bool:
        if peers < MIN_GROUP_ROWS:
            return False
        difference = (total / peers - self._mean[output_index]) * (1 if is_positive else -1)
        standard_error = self._std[output_index] * np.sqrt((1 - peers / len(self._targets)) / peers)
        return bool(difference > Z_THRESHOLD * standard_error + 1e-12)

    def _compute_rate_context(
        self, feature: str, value: FeatureValue | None, output_index: int, is_positive: bool
    ) -> ValueContext | None:
        column = self._labeled_rows[feature]
        peers = self._targets[(column.isna() if value is None else column == value).to_numpy(), output_index]
        if not self._is_significant(peers.sum(), len(peers), output_index, is_positive):
            return None
        class_name = self._predictor.classes[output_index] if self._predictor.classes else None
        statistics = {"share": peers.mean(), "overall": self._mean[output_index], "peers": len(peers)}
        return ValueContext.model_validate({"kind": self._kind, "about": class_name} | statistics)

    def _is_quantity(self, feature: str) -> bool:
        """Return whether `feature` is an ordered quantity, as opposed to a binary flag or a code such as a postcode."""
        if feature not in self._is_quantity_cache:
            is_nominal = self._predictor.schema.features[feature].nominal or is_code_name(feature)
            self._is_quantity_cache[feature] = self._all_rows[feature].nunique() > 2 and not is_nominal
        return self._is_quantity_cache[feature]

    def _get_profile(self, feature: str) -> _QuantityProfile:
        if feature not in self._profiles:
            features = self._predictor.schema.features
            column = self._all_rows[feature].dropna()
            values = np.sort(column[~column.isin(features[feature].special_values)].to_numpy(dtype=float))
            # A feature in a formula cannot vary alone, so its curve would describe rows that do not exist.
            formulas = {name: item.formula for name, item in features.items() if item.formula}
            is_free = feature not in formulas and all(
                feature not in get_formula_inputs(text) for text in formulas.values()
            )
            has_curve = is_free and len(values) >= 2 * MIN_GROUP_ROWS
            curve = compute_response_curve(self._predict, self._all_rows, feature, values) if has_curve else None
            self._profiles[feature] = _QuantityProfile(values, curve)
        return self._profiles[feature]

    def _compute_quantile_context(
        self, feature: str, value: float, output_index: int, is_positive: bool
    ) -> ValueContext | None:
        profile = self._get_profile(feature)
        if (count := len(profile.values)) < 2 * MIN_GROUP_ROWS:
            return None
        lower, higher = (
            int(profile.values.searchsorted(value)),
            count - int(profile.values.searchsorted(value, "right")),
        )
        share, side = max(lower, higher) / count, 1 if lower > higher else -1
        context = ValueContext(kind="above" if side > 0 else "below", share=share, peers=count - max(lower, higher))
        # Between two clusters, a value is the median but not typical.
        radius = 0.25 * (profile.values[count * 9 // 10] - profile.values[count // 10])
        neighbor_count = profile.values.searchsorted(value + radius, "right") - profile.values.searchsorted(
            value - radius
        )
        if context.is_typical and neighbor_count < count / 10:
            return None
        if profile.curve is None:
            return context
        # The lowest or highest value is on its side even if most rows share it.
        side *= not context.is_typical or not min(lower, higher)
        pattern = profile.curve.classify_value(value, output_index, side=side, sign=1 if is_positive else -1)
        return (
            context.model_copy(update={"trend": profile.curve.trends[output_index], "pattern": pattern})
            if pattern
            else context
        )
