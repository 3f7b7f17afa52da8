"""The default search: its results are robust, realistic and consistent with the story."""

import numpy as np
import pandas as pd
import pytest

from plainwhy import Explainer
from plainwhy.data.change_limits import infer_change_limits
from plainwhy.data.schema import Feature, Level
from plainwhy.errors import ConfigError
from plainwhy.evidence.counterfactuals.generator import CounterfactualGenerator
from plainwhy.evidence.counterfactuals.settings import CounterfactualSettings
from tests.evidence.counterfactual_helpers import (
    extract_changes,
    find_and_verify,
    make_category_feature,
    make_classifier,
    make_frame,
    make_number_feature,
)


def make_background(predictor, row_count=600):
    """Return independent columns: numbers uniform from 0 to 100, and equally frequent levels."""
    rng = np.random.default_rng(0)
    columns = [
        rng.choice([level.value for level in feature.levels], row_count).tolist()
        if feature.levels
        else rng.uniform(0, 100, row_count)
        for feature in predictor.schema.features.values()
    ]
    return make_frame(predictor.schema, list(zip(*columns, strict=True)))


def search_row(predictor, row, *, background=None, contributions=None):
    """Return the changes of the row's advice, and those of its nearest counterfactual."""
    frame = make_frame(predictor.schema, [row])
    generator = CounterfactualGenerator(
        predictor, make_background(predictor) if background is None else background, CounterfactualSettings()
    )
    [result] = generator.generate(frame, predictor.predict_scores(frame), contributions and np.array([contributions]))
    assert all(counterfactual.robust for counterfactual in result.counterfactuals)
    return [item.changes for item in result.counterfactuals], result.nearest and result.nearest.changes


def make_percent_features(*names, **options):
    return {name: make_number_feature(0, 100, 1, **options) for name in names}


def test_advice_clears_threshold_by_margin_and_nearest_does_not():
    model = make_classifier(make_percent_features("x"), lambda df: (df.x - 50.5) / 10)
    # The margins' standard deviation is 2.9, and 0.15 of that is 4.3 units of x.
    assert search_row(model, (10,)) == ([{"x": 55}], {"x": 51})


def test_advice_keeps_distance_from_step():
    model = make_classifier(make_percent_features("x"), lambda df: np.sign(df.x - 50.5))
    [advice], nearest = search_row(model, (10,))
    assert nearest == {"x": 51}
    assert 52 < advice["x"] < 65


def test_narrow_spike_is_nearest_but_not_advice():
    model = make_classifier(make_percent_features("x"), lambda df: np.where(df.x.between(49.5, 50.5), 1, -1))
    assert search_row(model, (10,)) == ([], {"x": 50})


def test_value_beyond_typical_rows_is_not_advice():
    model = make_classifier({"x": make_number_feature(0, 500, 1)}, lambda df: df.x - 200.5)
    assert search_row(model, (10,)) == ([], {"x": 201})


def test_combination_absent_from_background_is_not_advice():
    features = {"internet": make_category_feature("yes", "no", change="never")}
    features["backup"] = make_category_feature("on", "off", "no internet")
    features["id"] = make_number_feature(change="never")
    model = make_classifier(features, lambda df: df.backup.map({"no internet": 3, "on": 1, "off": -1}))
    rows = [("yes", "on"), ("yes", "off"), ("no", "no internet")] * 100
    background = make_frame(model.schema, [(*row, index) for index, row in enumerate(rows)])
    assert search_row(model, ("yes", "off", -5), background=background)[0] == [{"backup": "on"}]
    only_absent = make_classifier(features, lambda df: np.where(df.backup == "no internet", 1, -1))
    assert search_row(only_absent, ("yes", "off", -5), background=background) == ([], {"backup": "no internet"})


def test_advice_follows_overall_trend():
    model = make_classifier(
        make_percent_features("x"), lambda df: np.where(df.x.between(71.5, 78.5), 2, (40.5 - df.x) / 10)
    )
    [advice], nearest = search_row(model, (70,))
    assert nearest == {"x": 72}
    assert advice["x"] < 40


def test_advice_never_worsens_blamed_value():
    model = make_classifier(make_percent_features("x"), lambda df: ((df.x - 55).abs() - 20.5) / 5)
    assert search_row(model, (70,))[0][0]["x"] > 70
    assert search_row(model, (70,), contributions=[0.2])[0][0]["x"] < 35


def test_advice_never_changes_counterweight_or_undoes_helpful_value():
    features = make_percent_features("a", "b") | {"plan": make_category_feature("p", "q", "r")}
    model = make_classifier(features, lambda df: (df.a + df.b - 120) / 10 + df.plan.map({"p": -4, "q": 0, "r": 5}))
    row = (80, 20, "q")
    assert {name for changes in search_row(model, row)[0] for name in changes} >= {"b", "plan"}
    advice, nearest = search_row(model, row, contributions=[-0.2, 0.5, -0.01])
    assert [set(changes) for changes in advice] == [{"b"}]
    assert len(nearest) == 1


def test_advice_never_worsens_blamed_derived_feature():
    features = make_percent_features("a") | make_percent_features("b", change="never")
    features["total"] = make_number_feature(formula="a + b")
    model = make_classifier(features, lambda df: (df.a - 70.5) / 5)
    background = make_background(model).assign(total=lambda df: df.a + df.b)
    assert search_row(model, (60, 90, 150), background=background)[0]
    assert not search_row(model, (60, 90, 150), background=background, contributions=[0.1, 0, 0.2])[0]


@pytest.mark.parametrize(
    ("options", "slope", "start", "has_advice"),
    [({}, 1, 30, True), ({}, 1, 5, False), ({}, -1, 70, False), ({"max_change": 60}, 1, 5, True)],
)
def test_elapsed_time_only_rises_and_by_three_years_at_most(options, slope, start, has_advice):
    feature = Feature(kind="number", description="time at present job", unit="months", step=1, **options)
    advice, nearest = search_row(make_classifier({"x": feature}, lambda df: slope * (df.x - 50.5) / 10), (start,))
    assert nearest
    assert bool(advice) == has_advice


def test_max_change_and_cost_apply_to_nearest_counterfactuals():
    features = (
        make_percent_features("a", cost=5) | make_percent_features("b") | make_percent_features("c", max_change=9)
    )
    model = make_classifier(features, lambda df: 2 * df.a + df.b + 2 * df.c - 20.5)
    results = find_and_verify(model, [(0, 0, 0)], make_background(model))
    assert extract_changes(results) == [[{"b": 21}, {"a": 11}]]


@pytest.mark.parametrize(
    ("options", "contribution", "is_supplied"),
    [({}, 0.3, True), ({"change": "down"}, 0.3, True), ({}, -0.3, False), ({"can_supply": False}, 0.3, False),
     ({"change": "never"}, 0.3, False)],
)  # fmt: skip
def test_missing_value_is_supplied_near_median(options, contribution, is_supplied):
    model = make_classifier(make_percent_features("x", **options), lambda df: ((80 - df.x) / 10).fillna(-2))
    advice, _ = search_row(model, (np.nan,), contributions=[contribution])
    assert [45 < changes["x"] < 55 for changes in advice] == [True] * is_supplied


@pytest.mark.parametrize(
    ("name", "description", "unit", "expected"),
    [
        ("CLAGE", "age of oldest credit line", "months", ("up", 36, False)),
        ("years_at_address", "years at address", "", ("up", 3, True)),
        ("mths_since_last_inquiry", "mths since last inquiry", "", ("up", 36, False)),
        ("duration", "loan term", "months", ("any", None, True)),
        ("hours_per_week", "working week", "hours", ("any", None, True)),
        ("visits", "visits in the last 6 months", "", ("any", None, True)),
        ("MORTDUE", "amount due on existing mortgage", "$", ("down", None, True)),
        ("LOAN", "Amount of the loan request", "$", ("down", None, True)),
        ("loan_amnt", "loan amnt", "", ("down", None, True)),
        ("credit_limit", "credit limit", "$", ("any", None, True)),
        ("DELINQ", "Number of delinquent credit lines", "", ("down", None, False)),
        ("MonthlyCharges", "monthly charges", "$", ("down", None, True)),
        ("bmi", "body mass index", "", ("down", None, True)),
        ("income_to_debt", "income to debt", "", ("any", None, True)),
        ("TotalCharges", "total charges", "$", ("never", None, False)),
        ("fico", "credit score", "", ("up", None, False)),
        ("VALUE", "Value of current property", "$", ("up", None, True)),
        ("installment", "payment as a share of income", "%", ("any", None, True)),
    ],
)
def test_limits_are_inferred_from_name_and_unit(name, description, unit, expected):
    limits = infer_change_limits(name, Feature(kind="number", description=description, unit=unit))
    assert (limits.direction, limits.max_change, limits.can_supply) == expected


@pytest.mark.parametrize(("ordered", "expected"), [(True, ("up", 1)), (False, ("never", None))])
def test_band_of_elapsed_time_rises_by_one_level_or_stays_if_unordered(ordered, expected):
    levels = tuple(Level(value=value) for value in ("0-9y", "10-19y", "20-29y"))
    feature = Feature(kind="category", description="years of driving experience", levels=levels, ordered=ordered)
    limits = infer_change_limits("experience", feature)
    assert (limits.direction, limits.max_change) == expected


def test_unknown_and_unreachable_levels_are_excluded():
    levels = tuple(Level(value=value) for value in ("Unknown", "smokes", "never smoked", "formerly smoked"))
    limits = infer_change_limits("smoking", Feature(kind="category", description="smoking status", levels=levels))
    assert limits.excluded_levels == {"Unknown", "smokes", "never smoked"}


def test_settings_of_wrong_type_raise_config_error():
    with pytest.raises(ConfigError, match=r"counterfactuals.*CounterfactualSettings"):
        Explainer(lambda df: df.x, pd.DataFrame({"x": np.linspace(0, 1, 30)}), counterfactuals="none")
