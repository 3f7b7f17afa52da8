"""Split a scikit-learn pipeline or meta-estimator into its parts."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

# Wrappers that return the scores of one inner model, and the attributes that may hold it.
_WRAPPED_MODEL_ATTRIBUTES = {
    "BaseSearchCV": ("best_estimator_",),
    "FrozenEstimator": ("estimator",),
    "BaseThresholdClassifier": ("estimator_", "estimator"),
}


def is_instance(value: Any, library: str, *names: str) -> bool:
    """Like isinstance, but by class name, so that `library` need not be imported."""
    cls: type = type(value)
    return not _get_class_names(cls, library).isdisjoint(names)


@lru_cache(maxsize=1024)
def _get_class_names(cls: type, library: str) -> frozenset[str]:
    return frozenset(base.__name__ for base in cls.__mro__ if base.__module__.split(".")[0] == library)


@dataclass(frozen=True)
class ModelParts:
    steps: tuple[Any, ...]  # the transformers, in order
    estimator: Any
    wrappers: tuple[Any, ...]  # outermost first


def unwrap_model(model: Any) -> ModelParts:
    """Split `model` into its transformers, final estimator and wrappers."""
    steps: list[Any] = []
    wrappers = []
    while True:
        if is_instance(model, "sklearn", "Pipeline"):
            # Resamplers act on training data only.
            steps += [step for _, step in model.steps[:-1] if hasattr(step, "transform")]
            model = model.steps[-1][1]
        elif (inner := _get_wrapped_model(model)) is not None:
            wrappers.append(model)
            model = inner
        else:
            return ModelParts(tuple(steps), model, tuple(wrappers))


def _get_wrapped_model(model: Any) -> Any | None:
    attributes = next(
        (attributes for name, attributes in _WRAPPED_MODEL_ATTRIBUTES.items() if is_instance(model, "sklearn", name)),
        (),
    )
    return next((vars(model)[attribute] for attribute in attributes if attribute in vars(model)), None)


def get_sub_estimators(estimator: Any) -> list[Any]:
    """Return the fitted sub-estimators to which an ensemble or calibrator passes its whole input."""
    if is_instance(estimator, "sklearn", "CalibratedClassifierCV"):
        return [calibrated.estimator for calibrated in estimator.calibrated_classifiers_]
    if is_instance(estimator, "sklearn", "TransformedTargetRegressor"):
        return [estimator.regressor_]
    if is_instance(estimator, "sklearn", "_BaseVoting", "_BaseStacking", "OneVsRestClassifier"):
        return list(estimator.estimators_)
    return []


def find_threshold_wrapper(model: Any) -> Any | None:
    wrappers = unwrap_model(model).wrappers
    return next((item for item in wrappers if is_instance(item, "sklearn", "BaseThresholdClassifier")), None)
