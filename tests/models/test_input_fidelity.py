"""The model receives what it was fitted on, so each score equals the user's own prediction."""

import operator
from unittest.mock import patch

import catboost
import joblib
import numpy as np
import pandas as pd
import polars
import pytest
import scipy.sparse
import statsmodels.api as sm
import xgboost
from scipy.special import expit
from sklearn.compose import make_column_transformer
from sklearn.ensemble import VotingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from plainwhy import ConfigError, DataError, Explainer, ModelError, SchemaError
from plainwhy.data.schema_io import load_schema, save_schema
from tests.models import library_versions
from tests.models.policies import (
    EXPLAINED_COUNT,
    assert_scores_equal,
    explain_policies,
    fit_regional_pipeline,
    make_policies,
    make_regional_policies,
)

CLASSES = {"classes": ["kept", "lapsed"], "outcome": "lapsed"}


def score_with_dummies(rows):
    dummies = pd.get_dummies(rows, columns=["plan"]).reindex(columns=["premium", "plan_2", "plan_7"], fill_value=0)
    return expit(dummies.to_numpy(dtype=float) @ [0.002, 2, -3] - 1)


def make_policies_with_plan():
    frame, risk = make_policies()
    return frame.assign(plan=np.resize([1, 2, 7], len(frame))), risk


@pytest.mark.parametrize("source", ["frame", "csv", "parquet"])
def test_integer_codes_reach_function_as_integers(source, tmp_path):
    frame, _ = make_policies_with_plan()
    table = frame if source == "frame" else tmp_path / f"policies.{source}"
    if source != "frame":
        getattr(frame, f"to_{source}")(table, index=False)
    explainer = Explainer(score_with_dummies, table, writer="template", **CLASSES)
    assert_scores_equal(explainer.explain(frame.head(9)).explanations, score_with_dummies(frame))
    assert (explainer.schema.features["plan"].dtype, explainer.schema.features["premium"].dtype) == ("int64", "")
    save_schema(tmp_path / "schema.yaml", explainer.schema)
    assert load_schema(tmp_path / "schema.yaml") == explainer.schema


def test_missing_code_does_not_change_other_rows():
    frame, risk = make_policies_with_plan()
    to_string = FunctionTransformer(operator.methodcaller("astype", str))
    encoder = make_pipeline(to_string, OneHotEncoder(handle_unknown="ignore"))
    model = make_pipeline(
        make_column_transformer((encoder, ["plan"]), remainder=StandardScaler()), LogisticRegression()
    )
    model.fit(frame, risk + 2 * (frame.plan == 7) > 0)
    rows = frame.head(6).assign(plan=lambda rows: rows.plan.where(rows.index < 5))
    explanations = Explainer(model, frame, outcome=True, writer="template").explain(rows).explanations
    assert_scores_equal(explanations[:5], model.predict_proba(frame)[:, 1])


def test_ambiguous_csv_dtype_error_names_column(tmp_path):
    frame, _ = make_policies_with_plan()
    frame.to_csv(tmp_path / "policies.csv", index=False)
    with pytest.raises(SchemaError, match="plan differently as int64 and as float64"):
        Explainer(
            lambda rows: rows.plan.astype(str).str.len() * rows.plan, tmp_path / "policies.csv", writer="template"
        )


@pytest.mark.parametrize("timezone", [None, "Europe/Paris"])
def test_datetime_column_reaches_function_as_datetime(timezone):
    frame, _ = make_policies()
    frame["signed"] = pd.date_range("2021-03-01", periods=len(frame), freq="12h", tz=timezone)

    def estimate(rows):
        return rows.premium + rows.signed.dt.hour + 10 * rows.signed.dt.month

    assert_scores_equal(explain_policies(estimate, frame), estimate(frame))


def test_categorical_column_keeps_its_codes():
    frame, _ = make_policies()
    frame["tier"] = pd.Categorical(np.resize(["low", "mid", "high"], len(frame)), ["mid", "low", "high"])

    def estimate(rows):
        return rows.premium + 100.0 * rows.tier.cat.codes

    assert_scores_equal(explain_policies(estimate, frame), estimate(frame))


def test_day_first_dates_are_rejected_unless_model_declares_format():
    frame, _ = make_policies()
    dates = pd.Series(pd.date_range("2021-01-01", periods=len(frame)))
    iso_frame, local_frame = (frame.assign(signed=dates.dt.strftime(form)) for form in ("%Y-%m-%d", "%d/%m/%Y"))

    def make_estimator(date_format):
        return lambda rows: rows.premium + pd.to_datetime(rows.signed, format=date_format).dt.month

    with pytest.raises(DataError, match="swap the day and month of signed"):
        explain_policies(make_estimator("mixed"), local_frame)
    assert_scores_equal(explain_policies(make_estimator("%d/%m/%Y"), local_frame), frame.premium + dates.dt.month)
    rows = pd.concat([iso_frame.head(1), local_frame.head(2)])
    result = Explainer(make_estimator("mixed"), iso_frame, writer="template").explain(rows)
    assert [row.column for row in result.set_aside] == ["signed", "signed"]


@pytest.mark.parametrize("model_type", [catboost.CatBoostClassifier, catboost.CatBoostRegressor])
def test_catboost_file_matches_columns_by_name(model_type, tmp_path):
    frame, risk = make_policies_with_plan()
    model = model_type(iterations=10, depth=2, cat_features=["plan"], silent=True, allow_writing_files=False)
    model.fit(frame, (risk + (frame.plan == 2) > 0).astype(int), plot=False).save_model(str(tmp_path / "model.cbm"))
    is_classifier = model_type is catboost.CatBoostClassifier
    options = {"outcome": 1} if is_classifier else {}
    explanations = explain_policies(tmp_path / "model.cbm", frame.iloc[:, ::-1], **options)
    assert_scores_equal(explanations, model.predict_proba(frame)[:, 1] if is_classifier else model.predict(frame))


def test_statsmodels_matches_columns_by_name():
    frame, risk = make_policies()
    frame = sm.add_constant(frame)
    model = sm.Logit((risk > 0).astype(int), frame).fit(disp=False)
    assert_scores_equal(explain_policies(model, frame.iloc[:, ::-1], outcome=1), model.predict(frame))


def test_xgboost_fitted_on_sparse_matrix_receives_sparse_matrix():
    frame, risk = make_policies()
    matrix = scipy.sparse.csr_matrix(frame.assign(premium=frame.premium.where(risk > 0, 0)))
    model = xgboost.XGBClassifier(n_estimators=5, max_depth=2).fit(matrix, (risk > 0).astype(int))
    assert not np.allclose(model.predict_proba(matrix), model.predict_proba(matrix.toarray()))
    explanations = Explainer(model, matrix, outcome=1, writer="template").explain(matrix[:10]).explanations
    assert len(explanations) == 10
    assert_scores_equal(explanations, model.predict_proba(matrix)[:, 1])


def test_polars_frame_gives_same_explanations_as_pandas():
    frame, _ = make_policies_with_plan()
    expected = explain_policies(score_with_dummies, frame, **CLASSES)
    assert explain_policies(score_with_dummies, polars.from_pandas(frame), **CLASSES) == expected


def test_inverted_scores_are_rejected():
    frame, risk = make_policies()
    background = frame.assign(status=np.where(risk > 0, "lapsed", "kept"))
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(frame, risk > 0)
    assert explain_policies(model.predict_proba, background, target="status", **CLASSES)
    with pytest.raises(ModelError, match="wrong order"):
        explain_policies(lambda rows: model.predict_proba(rows)[:, 0], background, target="status", **CLASSES)
    with pytest.raises(ModelError, match="wrong order"):
        explain_policies(lambda rows: -rows.premium, frame.assign(cost=risk), target="cost")


@pytest.mark.parametrize("outcome", ["lapsed", 1])
def test_single_output_function_requires_classes(outcome):
    with pytest.raises(ConfigError, match=f"--classes OTHER,{outcome}"):
        explain_policies(score_with_dummies, make_policies_with_plan()[0], outcome=outcome)


def test_hard_voting_error_gives_working_advice():
    frame, risk = make_policies()
    trees = [(str(depth), DecisionTreeClassifier(max_depth=depth, random_state=0)) for depth in (1, 2, 3)]
    model = VotingClassifier(trees).fit(frame, np.where(risk > 0, "lapsed", "kept"))
    with pytest.raises(ModelError, match=r"model\.transform\(rows\)\.mean\(axis=1\)"):
        explain_policies(model, frame)
    explanations = explain_policies(lambda rows: model.transform(rows).mean(axis=1), frame, **CLASSES)
    assert [item.decision for item in explanations] == model.predict(frame)[:EXPLAINED_COUNT].tolist()


def test_version_mismatch_is_named_as_cause(tmp_path, caplog):
    frame, risk = make_policies()
    model = make_pipeline(SimpleImputer(), StandardScaler(), LogisticRegression()).fit(frame, risk > 0)
    with patch("sklearn.base.__version__", "1.4.0"):
        joblib.dump(model, tmp_path / "compatible.joblib")
        del model[1].with_mean
        joblib.dump(model, tmp_path / "incompatible.joblib")
    assert explain_policies(tmp_path / "compatible.joblib", frame, trust_pickle=True)
    assert "scikit-learn 1.4.0" in caplog.text
    with pytest.raises(ModelError, match=r"scikit-learn 1\.4\.0, and does not work with \d"):
        explain_policies(tmp_path / "incompatible.joblib", frame, trust_pickle=True)


@pytest.mark.parametrize("labels", [(1, 0), ("lapsed", "kept")])
def test_regression_negatively_correlated_with_binary_target_is_accepted(labels):
    frame, risk = make_policies()
    background = frame.assign(status=np.where(risk > 0, *labels))
    explainer = Explainer(lambda rows: 900 - rows.premium, background, target="status", writer="template")
    assert explainer.explain(frame.head(1)).explanations[0].score == 900 - frame.premium[0]


def test_encoded_date_strings_are_passed_as_given():
    frame, risk = make_policies()
    frame["tariff"] = np.resize(["01/04/2020", "01/10/2020"], len(frame))
    columns = make_column_transformer((OneHotEncoder(handle_unknown="ignore"), ["tariff"]), remainder=StandardScaler())
    model = make_pipeline(columns, LogisticRegression()).fit(frame, risk > 0)
    assert_scores_equal(explain_policies(model, frame, outcome=True), model.predict_proba(frame)[:, 1])


def test_random_model_is_not_reported_as_dtype_ambiguity(tmp_path):
    make_policies()[0].to_csv(tmp_path / "policies.csv", index=False)
    rng = np.random.default_rng(0)
    with pytest.raises(ModelError, match="not deterministic"):
        Explainer(lambda rows: rng.random(len(rows)), tmp_path / "policies.csv", writer="template")


@pytest.mark.parametrize("is_sparse", [True, False])
def test_xgboost_sparse_fit_is_detected_from_dense_table(is_sparse):
    frame, risk = make_policies()
    frame["claims"] = np.resize([0, 0, 1, 3], len(frame))
    matrix = scipy.sparse.csr_matrix(frame) if is_sparse else frame.to_numpy()
    model = xgboost.XGBClassifier(n_estimators=5, max_depth=2)
    model.fit(matrix, (risk + 3 * (frame.claims != 1) > 2) * 1)
    assert not np.allclose(model.predict_proba(frame.to_numpy()), model.predict_proba(scipy.sparse.csr_matrix(frame)))
    assert_scores_equal(explain_policies(model, frame, outcome=1), model.predict_proba(matrix)[:, 1])


def test_new_category_is_scored_only_if_encoder_accepts_it():
    frame, _ = make_regional_policies()
    rows = frame.head(3).assign(region=["south", "West", "east"])
    model = fit_regional_pipeline(handle_unknown="ignore")
    explanations = Explainer(model, frame, outcome=1, writer="template").explain(rows).explanations
    assert_scores_equal(explanations, model.predict_proba(rows.assign(region=["south", "west", "east"]))[:, 1])
    result = Explainer(fit_regional_pipeline(), frame, outcome=1, writer="template").explain(rows)
    assert ([row.id for row in result.set_aside], len(explanations)) == (["1"], 3)


@pytest.mark.parametrize("has_wrapper", [False, True])
def test_no_advice_without_outcome(has_wrapper):
    frame, lapsed = make_regional_policies()
    model = fit_regional_pipeline()
    model = library_versions.make_fixed_threshold(model, threshold=0.4).fit(frame, lapsed) if has_wrapper else model
    assert not any(item.searched or item.counterfactuals for item in explain_policies(model, frame))
    assert any(item.counterfactuals for item in explain_policies(model, frame, outcome=1))
