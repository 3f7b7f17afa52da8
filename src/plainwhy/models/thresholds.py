"""Read the decision rule of a scikit-learn threshold wrapper."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from plainwhy.data.arrays import FloatArray
from plainwhy.errors import ModelError
from plainwhy.models.introspection import find_threshold_wrapper


@dataclass(frozen=True)
class Cutoff:
    """The class at `index` is predicted if its probability is at least `threshold`."""

    index: int
    threshold: float


def get_wrapper_cutoff(model: Any, model_input: Any, scores: FloatArray) -> Cutoff | None:
    """Return the wrapper's cutoff, or None. `model_input` and `scores` are a sample's input and output."""
    from scipy.special import expit

    if (wrapper := find_threshold_wrapper(model)) is None:
        return None
    if hasattr(wrapper, "best_threshold_"):
        label, threshold = wrapper._curve_scorer._get_pos_label(), wrapper.best_threshold_
    else:
        label, threshold = wrapper.pos_label, wrapper.threshold
    index = 1 if label is None else list(wrapper.classes_).index(label)
    if wrapper.response_method != "decision_function":
        return Cutoff(index, 0.5 if threshold == "auto" else float(threshold))
    if not np.allclose(expit(model.decision_function(model_input)), scores[:, 1], rtol=0, atol=1e-6):
        raise ModelError(
            "The model's threshold is set on a decision_function that is not its log-odds, so no probability matches "
            'it. Set the threshold with response_method="predict_proba".'
        )
    return Cutoff(index, 0.5 if threshold == "auto" else float(expit(threshold)))
