import numpy as np
import pandas as pd
import pytest

from plainwhy import Explainer

RANDOM = np.random.default_rng(0)
BACKGROUND = pd.DataFrame({"amount": RANDOM.lognormal(0, 1.5, 400).round(2), "flag": (RANDOM.random(400) < 0.1) * 1.0})
RANKS = np.sort(BACKGROUND.amount)


def rank(rows):
    return np.searchsorted(RANKS, rows.amount) / 400


@pytest.mark.parametrize(
    ("model", "quantile", "flag", "expected"),
    [
        (rank, 0.95, 0, ("above", 1, "follows")),
        (lambda rows: -rank(rows), 0.05, 0, ("below", -1, "follows")),
        # Above the median but below the mean: it is too low, which is no exception to the trend.
        (lambda rows: rows.amount, 0.65, 0, ("above", 1, "lags")),
        (lambda rows: rank(rows) + 0.7 * (rank(rows) < 0.06), 0.03, 0, ("below", 1, "reverses")),
        (lambda rows: rank(rows) * (1 - 4 * rows.flag), 0.95, 1, ("above", 1, "interacts")),
        # A band between two grid points is not an interaction.
        (lambda rows: rank(rows) - 2 * (abs(rank(rows) - 0.75) < 0.02), 0.75, 0, ("above", 0, None)),
        (lambda rows: abs(rank(rows) - 0.5), 0.95, 0, ("above", 0, None)),
    ],
)
def test_context_relates_value_to_model_trend(model, quantile, flag, expected):
    row = pd.DataFrame({"amount": [RANKS[int(quantile * 400)]], "flag": [flag]})
    (explanation,) = Explainer(model, BACKGROUND, writer="template").explain(row).explanations
    context = next(item.context for item in explanation.contributions if item.feature == "amount")
    assert (context.kind, context.trend, context.pattern) == expected


def test_rows_that_respond_in_opposite_ways_give_no_trend():
    background = BACKGROUND.assign(flag=np.where(RANDOM.random(400) < 0.6, 1.0, -1.0))
    explainer = Explainer(lambda rows: rank(rows) * rows.flag, background, writer="template")
    (explanation,) = explainer.explain(pd.DataFrame({"amount": [RANKS[390]], "flag": [1.0]})).explanations
    assert next(item.context.trend for item in explanation.contributions if item.feature == "amount") == 0
