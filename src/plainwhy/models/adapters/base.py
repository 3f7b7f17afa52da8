"""The protocol that every model format implements."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal

import numpy as np
import pandas as pd

from plainwhy.data.arrays import FloatArray
from plainwhy.data.column_hint import ColumnHint
from plainwhy.data.schema import Feature
from plainwhy.errors import ModelError
from plainwhy.models.trees import TreeModel

InputFormat = Literal["frame", "array", "texts", "tensor"]
ScoreFunction = Callable[[Any], Any]

_MAX_INTEGER_LABEL = 9


class ModelAdapter:
    """Everything that depends on the library of one estimator or pipeline step.

    The defaults suit a function, or any object that follows scikit-learn's conventions. Where a method takes `model`,
    it is the whole model, whose final estimator is this adapter's.
    """

    file_signature: ClassVar[bytes | None] = None  # a pattern that matches the first bytes of the format's files
    is_self_contained: ClassVar[bool] = False  # whether the object's state determines its scores
    # For a score with a built-in decision: its name, and the range in which no row is flagged.
    score_name: ClassVar[str] = ""
    normal_range: ClassVar[tuple[float | None, float | None]] = (None, None)

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    @classmethod
    def matches(cls, estimator: Any) -> bool:
        """Return whether this class adapts `estimator`, without importing its library."""
        return False

    @classmethod
    def load(cls, path: Path) -> Any:
        """Return the model in a file that matches `file_signature`."""
        raise NotImplementedError

    def read_content(self, path: Path) -> bytes:
        """Return the bytes that `load` needs to restore the model that it read from `path`."""
        return path.read_bytes()

    def get_name(self) -> str:
        return str(getattr(self.estimator, "__name__", type(self.estimator).__name__))

    def get_request_count(self) -> int:
        """Return the number of requests sent to a remote model so far."""
        return 0

    def validate(self, name: str) -> None:
        """Raise ModelError if the estimator cannot predict. `name` is how the message refers to it."""
        if not any(hasattr(self.estimator, method) for method in ("__call__", "predict", "predict_proba")):
            raise ModelError(f"{name} is a {self.get_name()}, which cannot predict. Give the fitted model itself.")

    def get_input_names(self, columns: Sequence[str]) -> list[str]:
        """Return the names that it was fitted on, or []. The table's `columns` restore names that a library alters."""
        return list(map(str, getattr(self.estimator, "feature_names_in_", ())))

    def get_input_count(self) -> int | None:
        return getattr(self.estimator, "n_features_in_", None)

    def get_input_formats(self) -> list[InputFormat]:
        """Return the formats that it accepts, or [] to derive them from its input names."""
        return []

    def get_input_hints(self, width: int) -> dict[int, ColumnHint]:
        """Return what it requires of its `width` input columns, by index. The hints have no names."""
        return {}

    def get_object_columns(self, width: int) -> dict[int, float | None]:
        """Return the missing value of each input column that must have object dtype."""
        return {}

    def resolve_categories(self, features: Mapping[int, Feature], *, all_columns_raw: bool) -> dict[int, list[Any]]:
        """Return the categories, in code order, of each input column that must be a pandas categorical."""
        return {}

    def measure_sparse_fit(self, rows: FloatArray) -> float:
        """Return the log-likelihood ratio for having been fitted on a sparse matrix, if that changes its scores."""
        return 0.0

    def get_labels(self, model: Any) -> tuple[str, ...] | None:
        """Return a classifier's labels as strings, () for a regressor, or None if the model does not say."""
        if (labels := getattr(model, "classes_", None)) is None:
            return None
        if np.ndim(labels[0]) or getattr(self.estimator, "multilabel_", False):
            raise ModelError("The model predicts several targets. Wrap the one to explain in a function.")
        if not hasattr(model, "predict_proba"):
            raise ModelError(
                f"{self.get_name()} gives no probabilities, so there is no score to explain. "
                "Deploy it inside CalibratedClassifierCV, or pass its decision_function to explain that as a number."
            )
        return tuple(map(str, labels))

    def has_binary_output(self) -> bool:
        """Return whether its single output is known to be the probability of class 1."""
        return hasattr(self.estimator, "predict_proba")

    def get_score_function(self, model: Any, *, is_classifier: bool) -> ScoreFunction:
        """Return the function that computes probabilities or regression predictions."""
        if is_classifier and hasattr(model, "predict_proba"):
            return model.predict_proba
        return getattr(model, "predict", model)

    def check_scores(self, scores: FloatArray) -> None:
        """Raise ModelError if the output for a sample is not a score."""

    def follows_probabilities(self, model: Any, model_input: Any, expected_indices: Mapping[int, int]) -> bool:
        """Return whether the model itself decides the class at `expected_indices[row]` for each of those rows."""
        if not hasattr(model, "predict"):
            return True
        decisions = np.ravel(model.predict(model_input))
        return all(decisions[row] == model.classes_[index] for row, index in expected_indices.items())

    def is_float32(self) -> bool:
        return getattr(getattr(self.estimator, "coef_", None), "dtype", None) == np.float32

    def get_coefficients(self) -> FloatArray | None:
        """Return the coefficients of a linear model, with one row per output if it has several, or None."""
        coefficients = getattr(self.estimator, "coef_", None)
        return coefficients.astype(float) if isinstance(coefficients, np.ndarray) else None

    def extract_trees(self) -> TreeModel | None:
        return None


class RuntimeAdapter(ModelAdapter):
    """An adapter with state, such as a session. It is created once, and then stands for the model."""

    def validate(self, name: str) -> None:
        """Creating the adapter has validated the model."""

    def get_score_function(self, model: Any, *, is_classifier: bool) -> ScoreFunction:
        return self.predict_scores

    def predict_scores(self, model_input: Any) -> Any:
        raise NotImplementedError


def build_category_hint(categories: Iterable[Any], *, accepts_unseen: bool) -> ColumnHint:
    values = (value.item() if isinstance(value, np.generic) else value for value in categories if not pd.isna(value))
    return ColumnHint("", "category", tuple(values), accepts_unseen)


def build_numeric_hints(width: int, category_hints: Mapping[int, ColumnHint]) -> dict[int, ColumnHint]:
    """Return `category_hints`, and a number hint for each other column."""
    return {index: category_hints.get(index, ColumnHint("", "number")) for index in range(width)}


def are_class_labels(scores: FloatArray) -> bool:
    """Return whether a single output has only small integers, as `predict` returns for a classifier."""
    return scores.shape[1] == 1 and bool(np.isin(scores, range(-1, _MAX_INTEGER_LABEL + 1)).all())
