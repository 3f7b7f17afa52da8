"""The results of fitting a statsmodels model."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from plainwhy.data.arrays import FloatArray
from plainwhy.models.adapters.base import ModelAdapter, ScoreFunction
from plainwhy.models.introspection import is_instance

_CONSTANT = "const"  # the column that add_constant adds


class StatsmodelsAdapter(ModelAdapter):
    is_self_contained = True

    @classmethod
    def matches(cls, estimator: Any) -> bool:
        return is_instance(estimator, "statsmodels", "ResultsWrapper")

    def get_name(self) -> str:
        return type(self.estimator.model).__name__

    def _get_design_names(self) -> list[str]:
        """Return the columns of the design matrix, or [] for a formula, which selects its own columns by name."""
        model = self.estimator.model
        if hasattr(model, "formula"):
            return []
        # remove_data discards the names.
        positions = range(len(self.estimator.params))
        fallback = [_CONSTANT if index == model.data.const_idx else f"x{index}" for index in positions]
        return list(map(str, model.exog_names or fallback))

    def get_input_names(self, columns: Sequence[str]) -> list[str]:
        names = [name for name in self._get_design_names() if name != _CONSTANT or name in columns]
        are_generated = all(re.fullmatch(rf"{_CONSTANT}|x\d+", name) for name in names)  # as for an array
        return [] if are_generated and not set(names) <= set(columns) else names

    def get_labels(self, model: Any) -> tuple[str, ...] | None:
        labels = getattr(self.estimator.model, "_ynames_map", None)
        return tuple(map(str, labels.values())) if labels else None

    def has_binary_output(self) -> bool:
        parts = (self.estimator.model, getattr(self.estimator.model, "family", None))
        return any(is_instance(part, "statsmodels", "BinaryModel", "Binomial") for part in parts)

    def get_score_function(self, model: Any, *, is_classifier: bool) -> ScoreFunction:
        names = self._get_design_names()

        def predict(model_input: Any) -> Any:
            if not names:
                return model.predict(model_input)
            design = pd.DataFrame(model_input).to_numpy(dtype=float)
            if _CONSTANT in names and design.shape[1] == len(names) - 1:
                design = np.insert(design, names.index(_CONSTANT), 1.0, axis=1)
            return model.predict(design)

        return predict

    def follows_probabilities(self, model: Any, model_input: Any, expected_indices: Mapping[int, int]) -> bool:
        return True  # it has no decision rule of its own

    def get_coefficients(self) -> FloatArray | None:
        names, coefficients = self._get_design_names(), np.asarray(self.estimator.params, dtype=float)
        return coefficients[np.not_equal(names, _CONSTANT)] if names and coefficients.shape == (len(names),) else None
