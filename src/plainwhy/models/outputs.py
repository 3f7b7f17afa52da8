"""Call a model and label its output columns."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plainwhy.data.arrays import FloatArray
from plainwhy.errors import ConfigError, ModelError, suggest_close_match
from plainwhy.models.adapters import get_estimator_adapter
from plainwhy.models.adapters.base import ScoreFunction

_BOOLEAN_LABELS = {"true": 1.0, "false": 0.0}


def get_score_function(model: Any, *, is_classifier: bool) -> ScoreFunction:
    return get_estimator_adapter(model).get_score_function(model, is_classifier=is_classifier)


def to_score_matrix(output: Any) -> FloatArray:
    if hasattr(output, "detach"):
        output = output.detach().cpu().double().numpy()
    matrix = np.asarray(output, dtype=float)
    return matrix[:, None] if matrix.ndim == 1 else matrix


def get_model_labels(model: Any) -> tuple[str, ...] | None:
    return get_estimator_adapter(model).get_labels(model)


def resolve_class_labels(model: Any, width: int, *, classes: Sequence[str], outcome: str | None) -> tuple[str, ...]:
    """Return the class labels of a model with `width` output columns, or () for a regression."""
    model_labels = get_model_labels(model)
    if model_labels == () and width > 1:
        raise ModelError(f"The model predicts {width} targets. Wrap the one to explain in a function.")
    if model_labels == () and (classes or outcome is not None):
        raise ConfigError("The model is a regression, so it has no classes. Leave out the outcome and the classes.")
    if model_labels is not None and all(match_label(model_labels, name) is not None for name in classes):
        return model_labels
    if model_labels and any(match_label(model_labels, name) is not None for name in classes):
        raise ConfigError(f"The model's own classes are {', '.join(model_labels[:20])}. Leave the classes out.")
    if classes:
        if len(set(classes)) != len(classes) or len(classes) != max(width, 2):
            raise ConfigError(f"The model has {max(width, 2)} classes. Give that many different names, in its order.")
        return tuple(classes)
    if width > 1 or get_estimator_adapter(model).has_binary_output():
        return tuple(map(str, range(max(width, 2))))
    if outcome is None:
        return ()
    raise ConfigError(
        "The model returns one number, and nothing says which class it is the probability of. Name both classes, with "
        f'that class last: --classes OTHER,{outcome} if it is the probability of "{outcome}".'
    )


def match_label(labels: Sequence[str], text: str) -> int | None:
    """Return the index of the only label equivalent to `text`, ignoring case; 1, "1.0" and "true" are equivalent."""
    if text in labels:
        return labels.index(text)
    matches = [index for index, label in enumerate(labels) if _normalize_label(label) == _normalize_label(text)]
    return matches[0] if len(matches) == 1 else None


def _normalize_label(label: str) -> str | float:
    normalized = label.strip().casefold()
    try:
        return _BOOLEAN_LABELS[normalized] if normalized in _BOOLEAN_LABELS else float(normalized)
    except ValueError:
        return normalized


def get_label_index(labels: Sequence[str], text: str) -> int:
    if (index := match_label(labels, text)) is not None:
        return index
    is_numbered = list(labels) == [str(i) for i in range(len(labels))]
    hint = (
        suggest_close_match(text, labels)
        or f" Choose one of them{', or name the classes in that order' * is_numbered}."
    )
    raise ConfigError(f'The outcome "{text}" is not one of the model\'s classes: {", ".join(labels[:20])}.{hint}')


def is_in_unit_range(probabilities: FloatArray) -> NDArray[np.bool_]:
    return np.asarray((np.abs(probabilities - 0.5) <= 0.5 + 1e-6).all(axis=1))


def check_probabilities(scores: FloatArray) -> None:
    if not is_in_unit_range(scores).all():
        raise ModelError(
            "The model's output goes outside 0 to 1, so it is not a probability. If it is a logit, apply a sigmoid or "
            "softmax; if it contains several targets, return the one to explain."
        )
    if np.abs(scores.sum(axis=1) - 1).max() > 1e-3:
        raise ModelError(
            f"The model's {scores.shape[1]} outputs do not add up to 1, so they are not the probabilities of classes. "
            "Apply a softmax, or return the one output to explain."
        )
