"""A minimal task with closed-form scores: the model is 10 + 3a - 2b + c, and d has no effect."""

import numpy as np
import pandas as pd

from plainwhy.data.schema import Feature, Schema, Voice
from plainwhy.models.predictor import build_predictor
from plainwhy.study.columns import EncodedColumn
from plainwhy.study.encoding import rows_to_frame
from plainwhy.study.scoring import score_answers
from plainwhy.study.types import Answers, Reference, StudyTask

COLUMNS = [
    EncodedColumn(name=name, feature=Feature(kind="number", description=name), values=None, low=0, high=9)
    for name in "abcd"
]
ROWS = [[1.0, 2.0, 1.0, 0.0], [2.0, 0.0, 4.0, 1.0], [0.0, 1.0, 2.0, 5.0]]  # predictions: 10, 20 and 10


def predict_value(frame):
    return 10 + np.asarray(frame, dtype=float) @ [3, -2, 1, 0]


def predict_probabilities(frame):
    return np.column_stack([1 - predict_value(frame) / 100 - 0.35, predict_value(frame) / 100 + 0.35])


def build_task(*, classes=(), truth=(None, None, None), models=("m",), **expected_answers):
    return StudyTask(
        name="own",
        voice=Voice(),
        target=None,
        columns=COLUMNS,
        classes=classes,
        focus=1 if classes else None,
        rows=ROWS,
        truth=list(truth),
        repeated=[0, 1],
        references={model: Reference(answers=Answers(**expected_answers), evidence=[]) for model in models},
    )


def make_test_predictor(classes=()):
    schema = Schema(features={column.name: column.feature for column in COLUMNS})
    model = predict_probabilities if classes else predict_value
    return build_predictor(model, schema, sample=rows_to_frame(ROWS, COLUMNS), classes=classes)


def score_model_answers(task, *answers, format_errors=()):
    answers_by_model = dict(zip(task.references, answers, strict=True))
    return score_answers(
        task,
        answers_by_model,
        dict.fromkeys(answers_by_model, make_test_predictor(task.classes)),
        role="explainer",
        error_counts=format_errors,
    )


def compute_metrics(task, *answers, **options):
    return {key: score.value for key, score in score_model_answers(task, *answers, **options).scores["all"].items()}


def generate_applicants(row_count, seed=0):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "debt": rng.integers(70_001, 79_999, row_count).astype(float),
            "years": rng.integers(0, 30, row_count).astype(float),
            "home": rng.choice(["rent", "own", "free"], row_count).astype(object),
        }
    )
