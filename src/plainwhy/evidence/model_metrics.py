"""Model quality metrics on labeled rows."""

from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from plainwhy.data.arrays import FloatArray

if TYPE_CHECKING:
    from plainwhy.models.predictor import Predictor


class ModelQuality(BaseModel):
    model: str  # the model's name, such as "RandomForestClassifier"
    measured_on: Literal["rows"] | None = None  # None if there are too few holdout rows
    count: int = 0  # number of holdout rows: labeled, and not in the background
    # Classifiers: accuracy, balanced_accuracy, and for one outcome roc_auc, brier, precision, recall.
    # Regressions: r2, mae, rmse.
    scores: dict[str, float] = {}
    confusion: dict[str, dict[str, int]] = {}  # true class -> predicted class -> row count


def compute_classification_metrics(
    truth: NDArray[np.intp], scores: FloatArray, predictor: "Predictor"
) -> tuple[dict[str, float], dict[str, dict[str, int]]]:
    from sklearn import metrics

    decisions, classes = predictor.decide(scores), predictor.classes
    confusion = metrics.confusion_matrix(truth, decisions, labels=range(len(classes)))
    values = {
        "accuracy": metrics.accuracy_score(truth, decisions),
        "balanced_accuracy": metrics.recall_score(truth, decisions, labels=np.unique(truth), average="macro"),
    }
    outcome = 1 if predictor.outcome is None and len(classes) == 2 else predictor.outcome
    if outcome is not None and 0 < (is_actual := truth == outcome).sum() < len(truth):
        values |= {
            "roc_auc": metrics.roc_auc_score(is_actual, scores[:, outcome]),
            "brier": metrics.brier_score_loss(is_actual, scores[:, outcome].clip(0, 1)),
        }
        if predictor.outcome is not None and (is_predicted := decisions == outcome).any():
            values |= {
                "precision": metrics.precision_score(is_actual, is_predicted),
                "recall": metrics.recall_score(is_actual, is_predicted),
            }
    return values, {
        name: dict(zip(classes, row, strict=True)) for name, row in zip(classes, confusion.tolist(), strict=True)
    }


def compute_regression_metrics(truth: FloatArray, predicted: FloatArray) -> dict[str, float]:
    from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error

    values = {"mae": mean_absolute_error(truth, predicted), "rmse": root_mean_squared_error(truth, predicted)}
    return values | ({"r2": r2_score(truth, predicted)} if truth.var() else {})
