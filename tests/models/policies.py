"""Synthetic insurance policies, for end-to-end tests of models and column kinds."""

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from plainwhy import Explainer

POLICY_COUNT, EXPLAINED_COUNT = 300, 12


def make_policies(seed=0):
    """Return the policies and their log-odds of lapsing."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {"premium": rng.integers(20, 200, POLICY_COUNT) * 5, "discount": rng.uniform(1, 30, POLICY_COUNT).round(1)}
    )
    return frame, (frame.premium - 550) / 200 - (frame.discount - 15) / 10 + rng.logistic(size=POLICY_COUNT) / 2


def make_regional_policies():
    """Return policies with a string column, and whether each lapsed."""
    frame, risk = make_policies()
    frame["region"] = np.resize(["east", "north", "west"], POLICY_COUNT)
    return frame, (risk + (frame.region == "west") > 0.3).astype(int)


def fit_regional_pipeline(estimator=None, *, handle_unknown="error"):
    encoder = make_column_transformer(
        (OneHotEncoder(handle_unknown=handle_unknown), ["region"]), remainder=StandardScaler()
    )
    return make_pipeline(encoder, estimator or LogisticRegression()).fit(*make_regional_policies())


def assert_scores_equal(explanations, expected):
    assert explanations
    np.testing.assert_allclose([item.score for item in explanations], expected[: len(explanations)], atol=1e-6)


def explain_policies(model, frame, **options):
    result = Explainer(model, frame, writer="template", **options).explain(frame.head(EXPLAINED_COUNT))
    assert not result.set_aside
    return result.explanations
