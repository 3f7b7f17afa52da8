from itertools import combinations, product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from plainwhy.data.schema_io import load_schema
from plainwhy.evidence.erasure_list import ErasureList
from plainwhy.evidence.model_context import ModelContext
from plainwhy.evidence.settings import ColumnSettings, DecisionRule
from plainwhy.evidence.table_scoring import score_rows
from plainwhy.study import benchmarks
from plainwhy.study.baselines import score_controls
from plainwhy.study.reference_explainers import ReferenceExplainers
from plainwhy.study.references import build_project_task
from plainwhy.study.settings import ModelFamily, StudyProfile
from tests.study.tasks import generate_applicants

DATA_DIRECTORY = Path(__file__).parents[2] / "data"


@pytest.mark.parametrize(("name", "rows", "test_row_count"), [("adult", 26_048, 261), ("housing", 20_640, 207)])
def test_benchmark_row_counts_match_paper(name, rows, test_row_count):
    train, test = benchmarks.split_table(DATA_DIRECTORY / f"{name}.parquet", 0)
    assert (len(train) + len(test), len(test), test.shape[1]) == (rows, test_row_count, 9)


@pytest.mark.parametrize("family", ModelFamily.__args__)
def test_each_model_family_predicts_house_values_in_dollars(family):
    train, test = benchmarks.split_table(DATA_DIRECTORY / "housing.parquet", 0)
    schema, profile = load_schema(DATA_DIRECTORY / "housing.yaml"), StudyProfile(tuning_rows=100, candidates=1, folds=2)
    model = benchmarks.train_tuned_model(
        train[:1000],
        schema,
        benchmarks.BENCHMARK_TARGETS["housing"],
        family,
        profile.model_copy(update={"candidates": 2}),
    )
    assert 20_000 < np.abs(model.predict(test[list(schema.features)]) - test.value).mean() < 65_000


def test_linear_model_references_match_closed_form(housing):
    task, predictors, _ = housing
    expected, model = task.references["linear"].answers, predictors["linear"].model
    assert expected.coefficients[0] == approx(model["model"].coef_)
    # Between two rows, the SHAP difference is the slope times the feature difference, for any background.
    slopes, rows, shap = (
        model["model"].coef_ / model["scale"].scale_,
        np.array(task.rows),
        np.array(expected.contributions),
    )
    assert shap[1] - shap[0] == approx(slopes * (rows[1] - rows[0]), abs=0.01)
    max_income_index, min_income_index = rows[:, 0].argmax(), rows[:, 0].argmin()
    assert expected.importance[max_income_index][0] > 0 > expected.importance[min_income_index][0]


def test_logistic_coefficients_are_oriented_to_high_income(adult):
    task, predictors, _ = adult
    model = predictors["linear"].model
    feature_order = [name.partition("__")[2] for name in model["encode"].get_feature_names_out()]
    assert model.classes_[1] == "low"
    coefficients = dict(zip(task.names, task.references["linear"].answers.coefficients[0], strict=True))
    assert coefficients == approx(dict(zip(feature_order, -model["model"].coef_[0], strict=True)))
    assert task.references["tree"].answers.coefficients == []


def test_reference_baseline_gets_maximum_scores(adult, housing):
    for benchmark, goal in ((adult, "flipped"), (housing, "on_target")):
        scores = score_controls(*benchmark).reference.scores["all"]
        perfect_metrics = [f"contrastness.{goal}", "selectivity.overlap", "stability.overlap", "completeness.cosine"]
        perfect_metrics += [
            f"{name}.{metric}"
            for name in ("fidelity", "completeness", "importance")
            for metric in ("sign_agreement", "rank_correlation", "overlap")
        ]
        assert {key: scores[key].value for key in perfect_metrics} == approx(dict.fromkeys(perfect_metrics, 1))
    assert 0.2 <= scores["contrastness.mean_change"].value <= 0.4


def test_random_baseline_scores_at_chance(adult):
    task, predictors, _ = adult
    scores_by_seed = [
        score_controls(task, predictors, StudyProfile(seed=seed)).random.scores["all"] for seed in range(10)
    ]
    scores = {
        key: np.mean([seed_scores[key].value or 0 for seed_scores in scores_by_seed]) for key in scores_by_seed[0]
    }
    chance_scores = {
        "accuracy.agreement": 0.5,
        "completeness.sign_agreement": 0.5,
        "completeness.cosine": 0,
        "completeness.rank_correlation": 0,
        "completeness.overlap": 3 / 8,
        "importance.sign_agreement": 0.5,
        "stability.beyond_habit": 0,
    }
    assert {key: scores[key] for key in chance_scores} == approx(chance_scores, abs=0.05)
    # Expected Jaccard index of two random subsets of one to three of the eight features.
    subsets_by_size = [[set(names) for names in combinations(range(8), size)] for size in (1, 2, 3)]
    overlap = np.mean(
        [
            np.mean([len(a & b) / len(a | b) for a, b in product(*size_pair)])
            for size_pair in product(subsets_by_size, subsets_by_size)
        ]
    )
    assert scores["stability.overlap"] == approx(overlap, abs=0.05)


@pytest.fixture(scope="module")
def mixed_type_model():
    """A three-class model with missing numeric and categorical values and a text column."""
    table = generate_applicants(150).assign(
        note=[f"{word} case {n}" for n, word in enumerate(["late", "calm", "new"] * 50)]
    )
    table["grade"] = np.where(table.debt > 76_000, "c", np.where(table.years > 15, "a", "b"))
    table.loc[::3, "years"] = table.loc[::7, "home"] = np.nan
    preprocessor = make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), ["debt", "years"]),
        (OneHotEncoder(), ["home"]),
        (CountVectorizer(), "note"),
    )
    model = make_pipeline(preprocessor, LogisticRegression()).fit(table.drop(columns="grade"), table.grade)
    deployment = ModelContext(
        model, table, schema=None, columns=ColumnSettings(target="grade"), rule=DecisionRule(), erased=ErasureList()
    )
    return deployment, score_rows(deployment, table[:3])


def test_mixed_type_model_gets_all_references(mixed_type_model):
    task = build_project_task(*mixed_type_model, [], StudyProfile())
    assert (task.references["model"].gaps, task.focus) == ({}, None)
    scores = score_controls(task, {"model": mixed_type_model[0].predictor}, StudyProfile()).reference.scores["all"]
    assert [(scores[key].value, scores[key].valid) for key in ("contrastness.flipped", "importance.overlap")] == [
        (1, 3)
    ] * 2


def test_reference_explainers_are_skipped_above_column_limit():
    table = pd.DataFrame(np.random.default_rng(0).random((30, 101))).add_prefix("x")
    model = LinearRegression().fit(table, table.x0)
    deployment = ModelContext(
        model, table, schema=None, columns=ColumnSettings(), rule=DecisionRule(), erased=ErasureList()
    )
    task = build_project_task(deployment, score_rows(deployment, table[:2]), [], StudyProfile())
    role_scores = score_controls(task, {"model": deployment.predictor}, StudyProfile()).reference
    assert "more than 100 columns" in role_scores.unmeasured["completeness"]


@pytest.mark.parametrize(
    ("error", "expected_reason"), [(ModuleNotFoundError, "'study' extra"), (ValueError, "lime failed")]
)
def test_reference_explainer_failure_leaves_property_unmeasured(mixed_type_model, monkeypatch, error, expected_reason):
    def raise_error(self):
        raise error("a row's cell")

    monkeypatch.setattr(ReferenceExplainers, "compute_lime", raise_error)
    role_scores = score_controls(
        build_project_task(*mixed_type_model, [], StudyProfile()),
        {"model": mixed_type_model[0].predictor},
        StudyProfile(),
    ).random
    assert (
        expected_reason in role_scores.unmeasured["importance"] and "cell" not in role_scores.unmeasured["importance"]
    )
    assert "completeness.overlap" in role_scores.scores["all"]
