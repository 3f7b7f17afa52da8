"""One adapter class per model format."""

from typing import Any

from plainwhy.models.adapters.base import ModelAdapter
from plainwhy.models.adapters.catboost import CatBoostAdapter
from plainwhy.models.adapters.endpoint import EndpointAdapter
from plainwhy.models.adapters.lightgbm import LightGbmAdapter
from plainwhy.models.adapters.mlflow import PyfuncAdapter
from plainwhy.models.adapters.onnx import OnnxAdapter
from plainwhy.models.adapters.sklearn import AnomalyAdapter, SklearnAdapter
from plainwhy.models.adapters.statsmodels import StatsmodelsAdapter
from plainwhy.models.adapters.torch import TorchAdapter
from plainwhy.models.adapters.xgboost import XgboostAdapter
from plainwhy.models.introspection import unwrap_model

# The first match is used, so a subclass precedes its base.
ADAPTER_TYPES: tuple[type[ModelAdapter], ...] = (
    XgboostAdapter,
    LightGbmAdapter,
    CatBoostAdapter,
    AnomalyAdapter,
    SklearnAdapter,
    StatsmodelsAdapter,
    TorchAdapter,
    OnnxAdapter,
    PyfuncAdapter,
    EndpointAdapter,
)


def get_adapter(step: Any) -> ModelAdapter:
    if isinstance(step, ModelAdapter):
        return step
    return next((adapter_type for adapter_type in ADAPTER_TYPES if adapter_type.matches(step)), ModelAdapter)(step)


def get_estimator_adapter(model: Any) -> ModelAdapter:
    """Return the adapter of the final estimator, inside any pipeline and wrappers."""
    return get_adapter(unwrap_model(model).estimator)
