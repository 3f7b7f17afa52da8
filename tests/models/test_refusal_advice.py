"""Following the advice in each refusal of a model leads to explanations."""

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.mixture import GaussianMixture
from sklearn.svm import SVC, LinearSVC

from plainwhy import InputError
from tests.models.policies import assert_scores_equal, explain_policies, make_policies

FRAME, RISK = make_policies()
FRAME = (FRAME - FRAME.mean()) / FRAME.std()
LAPSED = (RISK > 0).astype(int)
LINEAR_SVC = LinearSVC(dual=False).fit(FRAME, LAPSED)
CALIBRATED = CalibratedClassifierCV(LINEAR_SVC, cv=2).fit(FRAME, LAPSED)
KERNEL_SVC = SVC(probability=True, random_state=0).fit(FRAME, LAPSED)
LOGISTIC = LogisticRegression().fit(FRAME, LAPSED)
MIXTURE = GaussianMixture(2, random_state=0).fit(FRAME)
TWO_TARGETS = LinearRegression().fit(FRAME, np.column_stack([RISK, -RISK]))


def predict_logits(rows):
    return 3 * TWO_TARGETS.predict(rows[FRAME.columns])


def predict_lapse(rows):
    return LOGISTIC.predict_proba(rows)[:, 1]


def select_last_column(predict):
    return np.reshape(predict(FRAME), (len(FRAME), -1))[:, -1]


@pytest.mark.parametrize(
    ("refused", "advice", "accepted", "predict"),
    [
        (
            {"model": LINEAR_SVC},
            "CalibratedClassifierCV",
            {"model": CALIBRATED, "outcome": 1},
            CALIBRATED.predict_proba,
        ),
        (
            {"model": LINEAR_SVC},
            "decision_function",
            {"model": LINEAR_SVC.decision_function},
            LINEAR_SVC.decision_function,
        ),
        (
            {"model": KERNEL_SVC},
            "outcome and threshold",
            {"model": KERNEL_SVC, "outcome": 1, "threshold": 0.5},
            KERNEL_SVC.predict_proba,
        ),
        ({"model": MIXTURE}, "its scoring function", {"model": MIXTURE.score_samples}, MIXTURE.score_samples),
        (
            {"model": TWO_TARGETS},
            "in a function",
            {"model": lambda rows: TWO_TARGETS.predict(rows)[:, 1]},
            TWO_TARGETS.predict,
        ),
        (
            {"model": predict_logits},
            "softmax",
            {"model": lambda rows: softmax(predict_logits(rows), axis=1), "outcome": 1},
            lambda rows: softmax(predict_logits(rows), axis=1),
        ),
        (
            {"model": predict_lapse, "outcome": "bad"},
            "--classes OTHER,bad",
            {"model": predict_lapse, "outcome": "bad", "classes": ["good", "bad"]},
            predict_lapse,
        ),
        (
            {"model": LOGISTIC, "outcome": "bad"},
            "name the classes",
            {"model": LOGISTIC, "outcome": "bad", "classes": ["good", "bad"]},
            predict_lapse,
        ),
        (
            {"model": LOGISTIC, "threshold": 0.3},
            "needs an outcome",
            {"model": LOGISTIC, "outcome": 1, "threshold": 0.3},
            predict_lapse,
        ),
    ],
)
def test_advice_of_refusal_works(refused, advice, accepted, predict):
    with pytest.raises(InputError, match=advice):
        explain_policies(frame=FRAME, **refused)
    assert_scores_equal(explain_policies(frame=FRAME, **accepted), select_last_column(predict))
