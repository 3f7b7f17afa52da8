"""German Credit cases in which typical shap usage silently produces incorrect attributions."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from plainwhy.evidence.attributions.explainer import sample_background
from plainwhy.evidence.attributions.settings import AttributionSettings
from plainwhy.evidence.erasure_list import ErasureList
from plainwhy.evidence.model_context import ModelContext
from plainwhy.evidence.settings import ColumnSettings, DecisionRule
from plainwhy.evidence.table_scoring import score_rows
from tests.models import factories, library_versions
from tests.models.factories import run_attribution, wrap_model

FRAME, LABELS = factories.load_german_credit()
CATEGORICAL_COLUMNS = list(FRAME.columns[FRAME.dtypes == "object"])
SAMPLE_SETTINGS = AttributionSettings(background_rows=100)
BACKGROUND, ROWS = sample_background(FRAME, SAMPLE_SETTINGS), FRAME.head(100)


def make_one_hot_pipeline(estimator, categories=CATEGORICAL_COLUMNS, **options):
    encoder = OneHotEncoder(handle_unknown="ignore")
    return make_pipeline(
        make_column_transformer((encoder, categories), remainder=SimpleImputer(), **options), estimator
    )


@cache
def get_fitted_forest():
    return make_one_hot_pipeline(factories.make_forest()).fit(FRAME, LABELS)


def compute_implied_probability(result):
    totals = result.base + result.values.sum(axis=1)
    assert result.is_additive.all()
    return expit(totals) if result.units == "log-odds" else totals


def test_histogram_boosting_with_native_categories_is_additive():
    model = HistGradientBoostingClassifier(max_iter=20, categorical_features=CATEGORICAL_COLUMNS).fit(FRAME, LABELS)
    result = run_attribution(wrap_model(model, FRAME), ROWS, BACKGROUND)
    assert result.method == factories.TREE_METHOD
    assert compute_implied_probability(result) == pytest.approx(model.predict_proba(ROWS)[:, 0], abs=1e-9)


def test_sparse_xgboost_input_is_not_densified():
    model = make_one_hot_pipeline(factories.make_xgboost(), sparse_threshold=1).fit(FRAME, LABELS == "bad")
    expected, dense_probabilities = (
        model.predict_proba(ROWS)[:, 1],
        model[-1].predict_proba(model[0].transform(ROWS).toarray())[:, 1],
    )
    assert ((expected > 0.5) != (dense_probabilities > 0.5)).any()
    result = run_attribution(wrap_model(model, FRAME), ROWS, BACKGROUND, 1)
    assert result.method == factories.TREE_METHOD
    assert compute_implied_probability(result) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("adverse_label", ["bad", "worse"])
def test_attribution_sign_is_independent_of_label_sort_order(adverse_label):
    table = FRAME[["duration"]]
    model = factories.make_logistic_regression().fit(table, np.where(LABELS == "bad", adverse_label, "good"))
    predictor = wrap_model(model, table, outcome=adverse_label)
    assert run_attribution(predictor, table.nlargest(1, "duration"), table, predictor.outcome).values[0, 0] > 1


def test_custom_threshold_applies_to_decision_and_attribution():
    model = library_versions.make_fixed_threshold(get_fitted_forest(), threshold=0.3, pos_label="bad")
    predictor = wrap_model(model, FRAME)
    declined = predictor.decide(predictor.predict_scores(ROWS)) == predictor.outcome
    assert (declined == (model.predict(ROWS) == "bad")).all()
    assert (declined != (get_fitted_forest().predict(ROWS) == "bad")).any()
    assert (
        (compute_implied_probability(run_attribution(predictor, ROWS, BACKGROUND, predictor.outcome)) >= 0.3)
        == declined
    ).all()


def test_calibrated_model_attribution_includes_calibration():
    model, rows = (
        CalibratedClassifierCV(make_one_hot_pipeline(factories.make_forest()), cv=2).fit(FRAME, LABELS),
        ROWS.head(3),
    )
    expected = model.predict_proba(rows)[:, 0]
    assert model.calibrated_classifiers_[0].estimator.predict_proba(rows)[:, 0] != pytest.approx(expected, abs=0.01)
    assert compute_implied_probability(run_attribution(wrap_model(model, FRAME), rows, BACKGROUND)) == pytest.approx(
        expected
    )


def test_one_hot_encoded_column_is_one_feature():
    table = FRAME[["checking_account", "purpose", "duration"]]
    model = make_one_hot_pipeline(factories.make_forest(), ["checking_account", "purpose"]).fit(table, LABELS)
    rows, background = table.head(10), table.tail(100)
    expected = factories.compute_brute_force_shapley(lambda frame: model.predict_proba(frame)[:, 0], rows, background)
    assert run_attribution(wrap_model(model, table), rows, background).values == pytest.approx(expected, abs=1e-9)


def test_missing_value_reaches_imputer_without_mutating_row():
    table = FRAME[["duration"]].mask(FRAME[["duration"]] > 36)
    model = make_pipeline(SimpleImputer(add_indicator=True), factories.make_logistic_regression()).fit(table, LABELS)
    rows = pd.DataFrame({"duration": [np.nan, table.duration.mean()]})
    missing_contribution, present_contribution = run_attribution(wrap_model(model, table), rows, table).values[:, 0]
    assert missing_contribution > 0 > present_contribution
    assert np.isnan(rows.duration[0])


def test_background_sample_depends_only_on_content_and_seed():
    pd.testing.assert_frame_equal(sample_background(FRAME.sample(frac=1, random_state=1), SAMPLE_SETTINGS), BACKGROUND)
    assert not sample_background(FRAME, AttributionSettings(background_rows=100, seed=1)).equals(BACKGROUND)
    assert (len(BACKGROUND), len(sample_background(ROWS.head(7), AttributionSettings()))) == (100, 7)


def test_background_over_100_rows_is_not_subsampled():
    result = run_attribution(wrap_model(get_fitted_forest(), FRAME), ROWS.head(2), FRAME)
    assert result.base == pytest.approx(get_fitted_forest().predict_proba(FRAME)[:, 0].mean())
    assert result.is_additive.all()


def test_scoring_handles_reordered_columns_letter_case_and_na_like_levels(tmp_path):
    housing = FRAME.housing.map({"A151": "rent", "A152": "None", "A153": "NA"})
    table = FRAME[["duration", "age"]].assign(housing=housing)
    model = make_one_hot_pipeline(factories.make_forest(), ["housing"]).fit(table, LABELS)
    table.to_csv(tmp_path / "background.csv", index=False)
    input_frame = table.head(50).replace({"rent": "Rent"}).assign(id=[f"{index:05}" for index in range(50)])
    input_frame[["id", "housing", "age", "duration"]].to_csv(tmp_path / "rows.csv", index=False)

    context = ModelContext(
        model,
        tmp_path / "background.csv",
        schema=None,
        columns=ColumnSettings(id="id"),
        rule=DecisionRule(),
        erased=ErasureList(),
    )
    batch = score_rows(context, tmp_path / "rows.csv")

    assert (batch.scores == model.predict_proba(table.head(50))).all()
    assert batch.rows.ids == tuple(input_frame.id)


def test_exact_solver_failure_is_logged_without_cell_values(monkeypatch, caplog):
    def build_broken_solver(*_):
        raise KeyError("A14")

    monkeypatch.setattr("plainwhy.models.compiled.scorer.build_surrogate", build_broken_solver)
    result = run_attribution(wrap_model(get_fitted_forest(), FRAME), ROWS.head(1), BACKGROUND.head(5))
    assert result.method != factories.TREE_METHOD
    assert "KeyError in build_broken_solver" in caplog.text and "A14" not in caplog.text
