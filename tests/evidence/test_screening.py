import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from plainwhy.evidence.attributions.explainer import AttributionSettings, ShapleyExplainer
from plainwhy.evidence.attributions.screening import FIRST_SAMPLE_SIZE
from tests.models.factories import wrap_model

RNG = np.random.default_rng(0)
TABLE = pd.DataFrame(RNG.normal(size=(104, 120))).add_prefix("x")
BACKGROUND, ROWS = TABLE.head(100), TABLE.tail(4)
WEIGHTS = RNG.normal(size=(120, 8)) * np.r_[0.5 * 0.96 ** np.arange(119), 0][:, None]  # the last column is unused


def predict_network(frame):
    return expit(np.tanh(frame.to_numpy() @ WEIGHTS) @ np.linspace(-1, 1, 8))


def explain_rows(predict, rows=ROWS, background=BACKGROUND, **settings):
    """Return the attributions, and the count of rows that the model scored for them."""
    row_counts = []
    predictor = wrap_model(lambda frame: row_counts.append(len(frame)) or predict(frame), background)
    explainer = ShapleyExplainer(predictor, background, AttributionSettings(**settings))
    row_counts.clear()
    return explainer.explain(rows, np.zeros(len(rows))), sum(row_counts)


def select_reasons(result):
    """Return each row's four largest significant values of each sign, down to a tenth of the largest."""
    values = np.where(np.abs(result.values) > result.noise, result.values, 0)
    ranks, is_large = values.argsort().argsort(), np.abs(values) >= 0.1 * np.abs(values).max(axis=1, keepdims=True)
    return values * (((ranks < 4) & (values < 0)) | ((ranks >= values.shape[1] - 4) & (values > 0))) * is_large


def test_screening_gives_reasons_of_full_sampling_from_fewer_rows():
    expected, full_row_count = explain_rows(predict_network, method="permutation")

    result, row_count = explain_rows(predict_network)

    assert row_count < 0.5 * full_row_count
    assert result.is_additive.all()
    assert select_reasons(result) == pytest.approx(select_reasons(expected), abs=1e-12)
    assert np.mean(np.abs(result.values - expected.values) <= result.noise) > 0.9
    assert not result.values[:, -1].any()


@pytest.mark.parametrize("column", ["x100", "x119"])
def test_screening_finds_reason_that_first_sample_misses(column):
    background = BACKGROUND.copy()
    background.loc[[FIRST_SAMPLE_SIZE + 5, 99], column] = 9.0

    def predict(frame):
        return predict_network(frame) + 3 * (frame[column].to_numpy() > 8)

    expected = select_reasons(explain_rows(predict, background=background, method="permutation")[0])
    assert expected[:, TABLE.columns.get_loc(column)].all()
    assert select_reasons(explain_rows(predict, background=background)[0]) == pytest.approx(expected, abs=1e-12)


def test_row_is_not_additive_if_model_fails_on_screened_hybrid():
    def predict(frame):
        return np.where((frame.x0 == ROWS.x0.iloc[0]) & (frame.x1 == BACKGROUND.x1[3]), np.nan, predict_network(frame))

    assert explain_rows(predict, ROWS.head(2))[0].is_additive.tolist() == [False, True]


def test_explicit_background_size_scores_every_step():
    """Released records have an explicit size, and their replay must give the same values."""
    assert explain_rows(predict_network, ROWS.head(1), background_rows=100)[1] == 1 + 400 * 120
