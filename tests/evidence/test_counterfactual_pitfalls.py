"""Cases in which DiCE with its defaults returns invalid counterfactuals. Both methods must return valid ones."""

import random
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from plainwhy.data.schema import Schema
from plainwhy.errors import MissingExtraError
from plainwhy.evidence.counterfactuals.generator import CounterfactualGenerator
from plainwhy.evidence.counterfactuals.settings import CounterfactualSettings
from plainwhy.files import read_yaml
from plainwhy.models.predictor import Predictor
from tests.evidence.counterfactual_helpers import (
    extract_changes,
    find_and_verify,
    get_counterfactuals,
    make_category_feature,
    make_classifier,
    make_frame,
    make_number_feature,
)
from tests.models.policies import explain_policies

REPOSITORY_ROOT = Path(__file__).parents[2]

parametrize_methods = pytest.mark.parametrize("method", ["search", "dice"])


@pytest.fixture(scope="module")
def german_credit_case():
    schema = read_yaml(REPOSITORY_ROOT / "examples/german-credit/schema.yaml", Schema)
    raw_frame = pd.read_csv(REPOSITORY_ROOT / "data/german.data", sep=" ", names=[*schema.features, "target"])
    categories = [name for name, feature in schema.features.items() if feature.kind == "category"]
    model = make_pipeline(
        make_column_transformer((OneHotEncoder(), categories), remainder="passthrough"),
        RandomForestClassifier(20, max_depth=8, random_state=0),
    ).fit(raw_frame[list(schema.features)][:800], raw_frame["target"][:800].map({1: "good", 2: "bad"}))
    frame = make_frame(schema, raw_frame.to_numpy().tolist())
    predictor = Predictor(model, schema, ("bad", "good"), 0, 0.3)
    declined = frame[800:][predictor.predict_scores(frame[800:])[:, 0] >= 0.3]
    return predictor, declined.head(8).reset_index(drop=True), frame[:800]


@parametrize_methods
def test_german_credit_counterfactuals_respect_threshold_and_protected_features(german_credit_case, method):
    results = find_and_verify(*german_credit_case, method=method)
    assert sum(map(bool, results)) >= 7
    for counterfactual in (counterfactual for row in results for counterfactual in row):
        assert counterfactual.score < 0.3
        assert counterfactual.decision == "good"
        assert not {"age", "personal_status_sex", "foreign_worker"} & set(counterfactual.changes)


@parametrize_methods
@pytest.mark.parametrize(("threshold", "expected"), [(0.3, 59), (0.5, 51), (0.7, 42)])
def test_threshold_determines_counterfactual_distance(method, threshold, expected):
    model = make_classifier({"x": make_number_feature(0, 100, 1)}, lambda df: (df.x - 50) / 10, threshold=threshold)
    assert extract_changes(find_and_verify(model, [(0,)], method=method)) == [[{"x": expected}]]


@parametrize_methods
def test_immutable_features_never_change(method):
    features = {
        "age": make_number_feature(18, 80, 1, change="never"),
        "sex": make_category_feature("f", "m", change="never"),
        "x": make_number_feature(0, 9, 1),
    }
    model = make_classifier(features, lambda df: df.age - 30 + 10 * (df.sex == "m") + df.x - 7.5)
    assert extract_changes(find_and_verify(model, [(30, "f", 0), (20, "f", 0)], method=method)) == [[{"x": 8}], []]


@parametrize_methods
def test_derived_ratio_is_recomputed_from_inputs(method):
    features = {
        "amount": make_number_feature(100, 3000, 100),
        "term": make_number_feature(6, 48, 6),
        "ratio": make_number_feature(formula="amount / term"),
    }
    model = make_classifier(features, lambda df: 101 - df.ratio)
    [row_changes] = extract_changes(find_and_verify(model, [(2800, 12, 2800 / 12)], method=method))
    assert row_changes == [{"term": 30, "ratio": 93.3333333333}, {"amount": 1200, "ratio": 100}]


@parametrize_methods
def test_missing_values_remain_missing(method):
    features = {
        "income": make_number_feature(0, 9, 1),
        "job": make_category_feature("a", "b"),
        "x": make_number_feature(0, 9, 1),
        "y": make_number_feature(formula="x * 2"),
    }
    model = make_classifier(
        features, lambda df: 9 * df.income.notna() + 9 * df.job.notna() + 9 * df.y.notna() + df.x - 4.5
    )
    assert extract_changes(find_and_verify(model, [(np.nan, np.nan, 0, np.nan)], method=method)) == [[{"x": 5}]]


@parametrize_methods
@pytest.mark.parametrize("budget", [100, 600])
def test_unsuccessful_search_stays_within_budget(method, budget):
    model = make_classifier(
        {f"x{index}": make_number_feature(0, 1e9, 1) for index in range(40)}, lambda df: -1 - df.x0 / 1e9
    )
    frame = make_frame(model.schema, [(5,) * 40])
    generator, scores = (
        CounterfactualGenerator(model, frame, CounterfactualSettings(method=method, budget=budget)),
        model.predict_scores(frame),
    )
    generator.generate(frame, scores)  # warm-up: only the first call also evaluates the background
    model.model.batch_sizes.clear()
    assert get_counterfactuals(generator.generate(frame, scores)) == [[]]
    assert 0 < sum(model.model.batch_sizes) <= budget


@parametrize_methods
def test_counterfactual_never_equals_background_row(method):
    model = make_classifier(
        {"x": make_number_feature(0, 9, 1), "job": make_category_feature(1, 2, change="never")}, lambda df: df.x - 4.5
    )
    background = [(5, 1), (6, 1), (7, 2), (5, np.nan)]
    results = find_and_verify(model, [(0, 1), (0, 2), (0, np.nan)], background, method=method)
    assert extract_changes(results) == [[{"x": 7}], [{"x": 5}], [{"x": 6}]]
    assert find_and_verify(model, [(0, 1)], [(value, 1) for value in range(10)], method=method) == [[]]


@parametrize_methods
def test_search_handles_non_monotonic_model(method):
    model = make_classifier(
        {"amount": make_number_feature(0, 10_000, 100)}, lambda df: np.where(df.amount.between(6100, 6400), 1, -1)
    )
    assert extract_changes(find_and_verify(model, [(9000,)], method=method)) == [[{"amount": 6400}]]


def test_dice_prints_nothing_and_preserves_global_rng_state(capsys):
    model = make_classifier(
        {"x": make_number_feature(0, 9, 1), "y": make_number_feature(0, 9, change="never")},
        lambda df: df.x + df.y - 12.5,
    )
    python_state, numpy_state = random.getstate(), np.random.get_state()[1:3]
    assert extract_changes(find_and_verify(model, [(0, 9), (0, 0)], method="dice")) == [[{"x": 4}], []]
    assert capsys.readouterr() == ("", "")
    assert random.getstate() == python_state
    np.testing.assert_equal(np.random.get_state()[1:3], numpy_state)


def test_missing_dice_extra_error_names_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "dice_ml", None)
    with pytest.raises(MissingExtraError, match=r"\[dice\]"):
        find_and_verify(
            make_classifier({"x": make_number_feature(0, 9, 1)}, lambda df: df.x - 5), [(0,)], method="dice"
        )


def test_table_with_few_distinct_rows_has_counterfactuals():
    frame = pd.DataFrame({"housing": ["rent", "own", "free"] * 20, "cards": [0, 1] * 30})
    explanations = explain_policies(
        lambda rows: 0.2 + 0.6 * (rows.housing != "own"), frame, classes=["good", "bad"], outcome="bad"
    )
    assert [counterfactual.changes for counterfactual in explanations[0].counterfactuals] == [{"housing": "own"}]


@parametrize_methods
@pytest.mark.parametrize("options", [{}, {"choices": (0, 1, 2, 3)}])
def test_special_value_within_bounds_is_never_advised(method, options):
    feature = make_number_feature(0, 3, 1, integer=True, special_values=(0,), **options)
    predictor = make_classifier({"rating": feature}, lambda frame: np.where(frame.rating == 0, 1, -1))
    assert extract_changes(find_and_verify(predictor, [[1]], [[0], [1], [2], [3]], method=method)) == [[]]
