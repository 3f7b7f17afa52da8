"""MLflow's generic Python models, for flavors that have no adapter of their own."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from plainwhy.data.arrays import FloatArray
from plainwhy.errors import ModelError
from plainwhy.models.adapters.base import RuntimeAdapter, are_class_labels
from plainwhy.models.introspection import is_instance

LABEL_ADVICE = (
    "The model returns class labels, so there is no score to explain. Make it return probabilities; for a "
    'scikit-learn model in MLflow, log it with pyfunc_predict_fn="predict_proba".'
)


class PyfuncAdapter(RuntimeAdapter):
    @classmethod
    def matches(cls, estimator: Any) -> bool:
        return is_instance(estimator, "mlflow", "PyFuncModel")

    def get_name(self) -> str:
        return "MLflow model"

    def get_input_names(self, columns: Sequence[str]) -> list[str]:
        signature = self.estimator.metadata.get_input_schema()
        has_names = signature is not None and signature.has_input_names() and not signature.is_tensor_spec()
        return list(signature.input_names()) if has_names else []

    def predict_scores(self, model_input: Any) -> FloatArray:
        if (signature := self.estimator.metadata.get_input_schema()) is None:
            return parse_predictions(self.estimator.predict(model_input))
        # MLflow rejects a float for an integer column, and a float64 for a float32.
        if signature.is_tensor_spec():
            model_input = np.asarray(model_input, dtype=signature.numpy_types()[0])
        else:
            model_input = model_input.copy(deep=False)
            for name, dtype in zip(model_input.columns, signature.numpy_types(), strict=True):
                values = model_input[name]
                if dtype.kind == "f" or (dtype.kind in "ib" and values.eq(values.fillna(0).astype(dtype)).all()):
                    model_input[name] = values.astype(dtype)
                elif dtype.kind == "M":
                    model_input[name] = pd.to_datetime(values, format="ISO8601")
        return parse_predictions(self.estimator.predict(model_input))

    def check_scores(self, scores: FloatArray) -> None:
        if are_class_labels(scores):
            raise ModelError(LABEL_ADVICE)


def parse_predictions(predictions: Any) -> FloatArray:
    """Return the numeric columns of a list, array, frame or list of records."""
    frame = pd.DataFrame(predictions).fillna(np.nan).infer_objects().select_dtypes(["number", "bool"])
    if frame.columns.empty:
        raise ModelError(LABEL_ADVICE)
    return frame.to_numpy(dtype=float)
