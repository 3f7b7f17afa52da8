import numpy as np
import pandas as pd
import pytest
from pydantic import ValidationError
from scipy.special import softmax

from plainwhy.data.schema import Feature, Schema, VerdictWording, Voice
from plainwhy.errors import InputError
from plainwhy.evidence.counterfactuals.generator import CounterfactualGenerator
from plainwhy.evidence.counterfactuals.settings import CounterfactualSettings
from plainwhy.models.predictor import Predictor
from tests.evidence.counterfactual_helpers import (
    RecordingModel,
    extract_changes,
    find_and_verify,
    make_category_feature,
    make_classifier,
    make_frame,
    make_number_feature,
    make_regressor,
)


def test_results_are_sorted_by_change_count_then_distance():
    features = {name: make_number_feature(0, 100, 1, integer=True) for name in "abcd"}
    model = make_classifier(features, lambda df: 2 * df.a + df.b + 0.5 * df.c + 0.5 * df.d - 60.25)
    [row_changes] = extract_changes(find_and_verify(model, [(0, 0, 0, 0)], [(0, 0, 0, 0), (100, 100, 100, 100)]))
    assert row_changes[:2] == [{"a": 31}, {"b": 61}]
    assert set(row_changes[2]) == {"c", "d"}
    assert sum(row_changes[2].values()) == 121


def test_alternatives_have_at_most_one_more_change_than_best():
    features = {name: make_number_feature(0, 1, 1) for name in "abcd"}
    model = make_classifier(features, lambda df: 3 * df.a + df.b + df.c + df.d - 2.5)
    assert extract_changes(find_and_verify(model, [(0, 0, 0, 0)])) == [[{"a": 1}]]


@pytest.mark.parametrize(("max_changes", "expected"), [(2, []), (3, [{"a": 9, "b": 9, "c": 9}])])
def test_search_respects_max_changes(max_changes, expected):
    model = make_classifier(
        {name: make_number_feature(0, 9, 1) for name in "abc"}, lambda df: df.a + df.b + df.c - 26.5
    )
    assert extract_changes(find_and_verify(model, [(0, 0, 0)], max_changes=max_changes)) == [expected]


@pytest.mark.parametrize(
    ("feature", "background_values", "boundary", "expected"),
    [
        (make_number_feature(0, 1, 0.1), (0, 1), 0.25, 0.3),
        (make_number_feature(0, 1000, 2.5, integer=True), (0, 1000), 11, 15),
        (make_number_feature(), (0, 1.013), 0.6789, 0.68),
        (make_number_feature(), (0, 0.00001013), 0.0000067, 0.0000068),
        (make_number_feature(), (0, 123_456.78), 50_123, 52_000),
        (make_number_feature(), (0, 1), 0.2, 1),
        (make_number_feature(0, 1e12, 1, integer=True), (0, 1e5), 12_345.5, 12_346),
    ],
)
def test_changed_values_are_rounded(feature, background_values, boundary, expected):
    model = make_classifier(
        {"x": feature, "id": make_number_feature(change="never")}, lambda df: np.sign(df.x - boundary)
    )
    assert extract_changes(find_and_verify(model, [(0, 0)], [(value, 1) for value in background_values])) == [
        [{"x": expected}]
    ]


@pytest.mark.parametrize(("change", "expected"), [("any", 4), ("up", 8), ("down", 4), ("never", None)])
@pytest.mark.parametrize("kind", ["number", "levels"])
def test_search_respects_change_direction(kind, change, expected):
    feature = (
        make_number_feature(0, 9, 1, change=change)
        if kind == "number"
        else make_category_feature(*range(10), ordered=True, change=change)
    )
    model = make_classifier({"x": feature}, lambda df: np.where((df.x >= 8) | (df.x <= 4), 1, -1))
    assert extract_changes(find_and_verify(model, [(5,)])) == [[] if expected is None else [{"x": expected}]]


def test_inadvisable_level_is_skipped():
    feature = make_category_feature("none", "some", "much", inadvisable=["some"], ordered=True, change="up")
    model = make_classifier({"x": feature}, lambda df: np.where(df.x == "none", -1, 1))
    assert extract_changes(find_and_verify(model, [("none",)])) == [[{"x": "much"}]]


@pytest.mark.parametrize(("change", "expected"), [("any", [{"x": 10}]), ("up", [])])
@pytest.mark.parametrize("value", [50, 1e308])
def test_out_of_bounds_value_changes_only_to_in_bounds_value(value, change, expected):
    model = make_classifier(
        {"x": make_number_feature(0, 10, 0.5, change=change)}, lambda df: np.where(df.x == value, -1, 1)
    )
    assert extract_changes(find_and_verify(model, [(value,)], [(0,)])) == [expected]


def test_unbounded_number_stays_within_background_range():
    model = make_classifier({"x": make_number_feature(step=1)}, lambda df: df.x - 10.5)
    assert extract_changes(find_and_verify(model, [(0,)], [(0,), (10,)])) == [[]]
    assert extract_changes(find_and_verify(model, [(0,)], [(0,), (12,)])) == [[{"x": 11}]]


def test_text_features_never_change():
    model = make_classifier(
        {"note": Feature(kind="text", description="note")}, lambda df: np.where(df.note == "ok", 1, -1)
    )
    assert extract_changes(find_and_verify(model, [("late",), ("ok",)])) == [[], None]


def make_loan_features(**ratio_options):
    return {
        "amount": make_number_feature(100, 1000, 100),
        "term": make_number_feature(1, 10, 1),
        "ratio": make_number_feature(formula="amount / term", **ratio_options),
    }


def test_derived_feature_bounds_constrain_inputs():
    model = make_classifier(make_loan_features(maximum=200), lambda df: 3.5 - df.term)
    assert extract_changes(find_and_verify(model, [(1000, 5, 200)])) == [[{"amount": 600, "term": 3}]]


def test_immutable_derived_feature_changes_inputs_jointly():
    model = make_classifier(make_loan_features(change="never"), lambda df: 650 - df.amount)
    assert extract_changes(find_and_verify(model, [(1000, 10, 100)])) == [[{"amount": 600, "term": 6}]]


def test_derived_feature_with_unchanged_inputs_keeps_original_value():
    features = make_loan_features() | {
        "fees": make_number_feature(0, 50, 1),
        "total": make_number_feature(formula="ratio + fees"),
    }
    model = make_classifier(features, lambda df: np.where(df.fees < 10, 1, -1))
    frame = make_frame(model.schema, [(1000, 3, 333.33, 20, 353.33)])
    [result] = CounterfactualGenerator(model, frame, CounterfactualSettings()).generate(
        frame, model.predict_scores(frame)
    )
    assert result.nearest.changes == {"fees": 9, "total": 342.33}


def test_derived_feature_never_becomes_undefined():
    features = {
        "debt": make_number_feature(change="never"),
        "cards": make_number_feature(0, 5, 1),
        "each": make_number_feature(formula="debt / cards"),
    }
    assert extract_changes(find_and_verify(make_classifier(features, lambda df: 0.5 - df.cards), [(90, 3, 30)])) == [[]]


def test_search_does_not_add_redundant_change_to_avoid_background_row():
    features = {name: make_number_feature(0, 1, 1) for name in "abcd"}
    model = make_classifier(features, lambda df: 2 * df.a + df.b + df.c - 1.5)
    assert extract_changes(find_and_verify(model, [(0, 0, 0, 0)], [(1, 0, 0, 0)])) == [[{"b": 1, "c": 1}]]


def test_search_finds_jointly_required_changes():
    features = {name: make_category_feature("p", "q", "r") for name in "abcde"}
    model = make_classifier(features, lambda df: np.where((df.a == "q") & (df.c == "r") & (df.e == "q"), 1, -1))
    assert extract_changes(find_and_verify(model, [("p",) * 5])) == [[{"a": "q", "c": "r", "e": "q"}]]


def test_search_handles_saturated_probabilities():
    features = {f"x{index}": make_number_feature(0, 100, 1) for index in range(30)}
    model = make_classifier(features, lambda df: df.x3 + df.x11 + df.x29 - 298.5)
    [[changed_values]] = extract_changes(find_and_verify(model, [(0,) * 30]))
    assert set(changed_values) == {"x3", "x11", "x29"}


@pytest.mark.parametrize(
    "logit_fn", [lambda df: df.x7 + df.x120 + df.x199 - 14.5, lambda df: np.sign(df[["x7", "x199"]].min(axis=1) - 2.5)]
)
def test_search_solves_200_features_within_budget(logit_fn):
    model = make_classifier({f"x{index}": make_number_feature(-5, 5, 1) for index in range(200)}, logit_fn)
    background = pd.DataFrame(np.random.default_rng(0).uniform(-5, 5, (300, 200)), columns=list(model.schema.features))
    rows = make_frame(model.schema, [(0,) * 200])
    [result] = CounterfactualGenerator(model, background, CounterfactualSettings(robust=False)).generate(
        rows, model.predict_scores(rows)
    )
    assert result.counterfactuals[0].changes in ({"x7": 5, "x120": 5, "x199": 5}, {"x7": 3, "x199": 3})


@pytest.mark.parametrize("robust", [True, False])
def test_results_are_independent_of_chunk_size(robust, monkeypatch):
    features = make_loan_features() | {"plan": make_category_feature("p", "q", "r")}
    model = make_classifier(features, lambda df: (60 - df.ratio) / 50 + (df.plan == "q"))
    amounts, terms, plans = np.arange(100, 1000, 10), np.arange(90) % 7 + 1, ["p", "q", "r"] * 30
    frame = make_frame(model.schema, list(zip(amounts, terms, amounts / terms, plans, strict=True)))
    generator = CounterfactualGenerator(model, frame, CounterfactualSettings(robust=robust))
    arguments = frame, model.predict_scores(frame), np.random.default_rng(0).normal(size=frame.shape)
    expected = generator.generate(*arguments)
    assert sum(bool(result and result.counterfactuals) for result in expected) > 20
    monkeypatch.setattr("plainwhy.evidence.counterfactuals.generator._MAX_CHUNK_SIZE", 7 * 2000)
    assert generator.generate(*arguments) == expected


def test_model_calls_are_batched_across_rows():
    model = make_classifier(
        {"a": make_number_feature(0, 1000, 1), "b": make_number_feature(0, 1000, 1)}, lambda df: df.a + df.b - 1500.5
    )
    frame = make_frame(model.schema, [(value, 2 * value) for value in range(200)])
    results = CounterfactualGenerator(model, frame, CounterfactualSettings()).generate(
        frame, model.predict_scores(frame)
    )
    assert all(result.nearest for result in results)
    assert len(model.model.batch_sizes) < 50


def make_grade_predictor(voice=None, outcome=None, threshold=None):
    """Return a predictor that decides "low" for x <= 3, "mid" for 4 <= x <= 6 and "high" for x >= 7."""
    model = RecordingModel(lambda df: softmax(-np.abs(df[["x"]].to_numpy() - [2, 5, 8]), axis=1))
    schema = Schema(features={"x": make_number_feature(0, 10, 1)}, voice=voice or Voice())
    return Predictor(model, schema, ("low", "mid", "high"), outcome, threshold)


def make_voice(**welcome):
    return Voice(verdicts={label: VerdictWording(says="", would="", welcome=value) for label, value in welcome.items()})


@pytest.mark.parametrize(
    ("model", "options", "expected"),
    [
        (make_grade_predictor(), {}, [None, None, None]),
        (make_grade_predictor(), {"target": "mid"}, [4, None, 6]),
        (make_grade_predictor(outcome=0), {}, [4, None, None]),
        (make_grade_predictor(outcome=0, threshold=0.99), {"target": "high"}, [7, 7, None]),
        (make_grade_predictor(outcome=0, threshold=0.01), {}, [8, 8, None]),
        (make_grade_predictor(make_voice(low=False, mid=False, high=True), outcome=2), {}, [7, 7, None]),
        (make_grade_predictor(make_voice(high=False)), {}, [None, None, 6]),
        (make_grade_predictor(make_voice(low=True)), {}, [None, 3, 3]),
        (make_grade_predictor(make_voice(low=True)), {"target": "high"}, [7, 7, None]),
        (make_grade_predictor(), {"method": "none"}, [None, None, None]),
    ],
)
def test_settings_and_verdicts_determine_searched_rows_and_target_class(model, options, expected):
    results = extract_changes(find_and_verify(model, [(0,), (6,), (10,)], [(0,), (10,)], **options))
    assert results == [value and [{"x": value}] for value in expected]


def test_regression_search_runs_only_for_rows_outside_range():
    model = make_regressor({"x": make_number_feature(0, 100, 1)}, lambda df: 10 * df.x)
    rows = [(0,), (50,), (100,)]
    assert find_and_verify(model, rows) == [None, None, None]
    assert extract_changes(find_and_verify(model, rows, range=(400, 600))) == [[{"x": 40}], None, [{"x": 60}]]
    assert extract_changes(find_and_verify(model, rows, range=(None, 600))) == [None, None, [{"x": 60}]]


def test_search_reaches_narrow_target_range():
    model = make_regressor({name: make_number_feature(0, 1e6, 1) for name in "ab"}, lambda df: df.a + 2 * df.b)
    assert extract_changes(find_and_verify(model, [(0, 0)], range=(612_344, 612_346))) == [
        [{"b": 306_172}, {"a": 612_344}]
    ]


def test_empty_batch_returns_no_results():
    model = make_grade_predictor()
    assert (
        CounterfactualGenerator(model, make_frame(model.schema, [(0,)]), CounterfactualSettings()).generate(
            make_frame(model.schema, []), np.empty((0, 3))
        )
        == []
    )


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        (make_grade_predictor(), {"target": "hihg"}, 'Did you mean "high"'),
        (make_grade_predictor(), {"range": (0, 1)}, "set a target instead"),
        (make_regressor({"x": make_number_feature()}, lambda df: df.x), {"target": "high"}, "set a range instead"),
    ],
)
def test_goal_incompatible_with_model_raises(model, options, message):
    with pytest.raises(InputError, match=message):
        find_and_verify(model, [(0,)], **options)


@pytest.mark.parametrize("options", [{"range": (2, 1)}, {"range": (None, None)}, {"count": 0}, {"budget": 5}])
def test_invalid_settings_raise(options):
    with pytest.raises(ValidationError):
        CounterfactualSettings(**options)


def test_numeric_target_is_coerced_to_string():
    assert CounterfactualSettings(target=1).target == "1"
