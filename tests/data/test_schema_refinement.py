import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from plainwhy import CounterfactualSettings, Explainer
from plainwhy.data.column_names import is_protected_name
from plainwhy.data.one_hot import merge_one_hot_groups
from plainwhy.data.schema import Feature
from plainwhy.data.schema_io import load_schema, save_schema
from plainwhy.evidence.erasure_list import ErasureList, serialize_row
from tests.models.policies import POLICY_COUNT, explain_policies, make_policies

FRAME, RISK = make_policies()
RNG = np.random.default_rng(1)
CHANNEL = pd.Series(RNG.choice(["agent", "phone", "web"], POLICY_COUNT))
AGE = RNG.integers(20, 60, POLICY_COUNT)
DATES = pd.Series(pd.Timestamp("2019-01-01") + pd.to_timedelta(RNG.integers(0, 900, POLICY_COUNT), unit="D"))
COUNTS = RNG.integers(0, 40, POLICY_COUNT)
IS_UNKNOWN = RNG.random(POLICY_COUNT) < 0.3


def build_explainer(frame, **options):
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(frame, RISK > 0)
    return Explainer(model, frame, outcome=True, writer="template", **options)


def infer_features(**columns):
    return build_explainer(FRAME.assign(**columns)).schema.features


@pytest.mark.parametrize(
    ("options", "name", "values", "change"),
    [
        ({"prefix": "channel"}, "channel", ["agent", "phone", "web"], "any"),
        ({"prefix": "sales_channel", "drop_first": True}, "sales_channel", ["phone", "web", "other"], "any"),
        ({"prefix": "race", "prefix_sep": "="}, "race", ["agent", "phone", "web"], "never"),
        ({}, "agent/phone/web group", ["agent", "phone", "web"], "never"),
        ({"drop_first": True}, "phone/web group", ["phone", "web", "other"], "never"),
    ],
)
def test_one_hot_columns_become_one_category(options, name, values, change, tmp_path):
    frame = FRAME.join(pd.get_dummies(CHANNEL, **options))
    explainer = build_explainer(frame)
    feature = explainer.schema.features[name]
    assert ([level.value for level in feature.levels], feature.change) == (values, change)
    save_schema(tmp_path / "schema.yaml", explainer.schema)
    reloaded = build_explainer(frame, schema=load_schema(tmp_path / "schema.yaml"))
    explanations = explainer.explain(frame.head(5)).explanations
    assert len(explanations) == 5 and reloaded.explain(frame.head(5)).explanations == explanations


def test_independent_flags_are_not_grouped():
    features = infer_features(has_claim=np.arange(POLICY_COUNT) < 4, has_pet=np.arange(POLICY_COUNT) > 295)
    assert (features["has_claim"].description, features["has_pet"].kind) == ("has-claim flag", "category")


def test_row_with_two_active_dummies_is_set_aside():
    frame = FRAME.join(pd.get_dummies(CHANNEL, prefix="channel", dtype=int))
    rows = pd.concat([frame.head(1), frame.head(1).assign(channel_web=1, channel_agent=1)])
    explainer = build_explainer(frame, immutable=["channel_web"])
    assert [(row.row, row.column) for row in explainer.explain(rows).set_aside] == [(2, "channel")]
    assert explainer.schema.features["channel"].change == "never"


def test_row_erased_by_column_values_stays_excluded_from_one_hot_group(tmp_path):
    frame = FRAME.join(pd.get_dummies(CHANNEL, prefix="channel", dtype=int))
    ErasureList().with_added([serialize_row(frame.head(1).to_dict("records")[0])]).save(tmp_path / "erased.yaml")
    result = build_explainer(frame, erased=tmp_path / "erased.yaml").explain(frame.head(2))
    assert [item.id for item in result.explanations] == ["2"]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        *((np.where(IS_UNKNOWN, sentinel, COUNTS), sentinel) for sentinel in (-999, -1, 999, 9999)),
        (COUNTS - 1, None),
        (np.where(IS_UNKNOWN, 999, COUNTS * 25), None),
    ],
)
def test_sentinel_is_inferred_only_if_isolated(values, expected):
    assert infer_features(days_idle=values)["days_idle"].missing_value == expected


@pytest.mark.parametrize(
    "values",
    [
        DATES.dt.strftime("%Y%m%d").astype(int),
        DATES.dt.strftime("%Y%m").astype(int),
        DATES.dt.year,
        DATES.astype("datetime64[s]").astype(int),
        DATES.astype("datetime64[ms]").astype(int),
        3.0,
    ],
)
def test_dates_and_constants_are_immutable(values):
    features = infer_features(start=values)
    assert (features["start"].change, features["premium"].change) == ("never", "any")


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (FRAME.premium**2, "premium ** 2"),
        (np.sqrt(FRAME.premium), "sqrt(premium)"),
        (np.log1p(FRAME.premium), "log(premium + 1)"),
        (FRAME.premium, "premium"),
        (2.5 * FRAME.premium - 40, "2.5 * premium - 40"),
        (67 - AGE, "-1 * age + 67"),
    ],
)
def test_single_column_formulas_are_inferred(values, expected):
    features = infer_features(age=AGE, derived=values)
    assert {name: feature.formula for name, feature in features.items() if feature.formula} == {"derived": expected}


def test_function_of_protected_column_is_immutable():
    features = infer_features(age=AGE, band=AGE // 10, tariff=(AGE > 50).astype(int), calls=COUNTS)
    assert [features[name].change for name in ("band", "tariff", "calls")] == ["never", "never", "any"]


def test_protected_names_include_compounds_italian_and_polish():
    assert all(map(is_protected_name, ["custage", "driverage", "ageyears", "età", "sesso", "wiek", "płeć"]))
    assert not any(map(is_protected_name, ["mortgage", "coverage", "mileage", "usage", "agent"]))


MODELS = [
    make_pipeline(StandardScaler(), LogisticRegression()),
    make_pipeline(StandardScaler(), KNeighborsClassifier(9)),
    RandomForestClassifier(8, max_depth=5, random_state=0),
    HistGradientBoostingClassifier(max_iter=10),
]


@pytest.mark.parametrize("method", ["search", "dice"])
def test_counterfactuals_propose_only_existing_codes(method):
    frame = FRAME.assign(product=np.resize([10, 20, 70], POLICY_COUNT))
    options = {"immutable": list(FRAME), "counterfactuals": CounterfactualSettings(method=method)}
    explanations = explain_policies(
        lambda rows: rows["product"] / 80, frame, classes=["kept", "lapsed"], outcome="lapsed", **options
    )
    assert {item.changes["product"] for record in explanations for item in record.counterfactuals} == {20}


def test_many_rare_flags_are_not_grouped_by_chance():
    flags = {f"word{index}": values for index, values in enumerate(np.random.default_rng(0).random((200, 500)) < 0.1)}
    features = {name: Feature(kind="number", description=name) for name in flags}
    assert merge_one_hot_groups(features, flags, preserve_order=False) == features


def test_rare_flags_with_common_prefix_stay_separate_and_immutable():
    features = infer_features(prior_claim=np.arange(POLICY_COUNT) < 8, prior_lapse=np.arange(POLICY_COUNT) > 294)
    assert [features[name].change for name in ("prior_claim", "prior_lapse")] == ["never", "never"]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (np.where(IS_UNKNOWN, -9, COUNTS), (-9,)),
        (np.where(IS_UNKNOWN, 365243, -100 * COUNTS), (365243,)),
        (np.where(IS_UNKNOWN, 0, 500 + 8 * COUNTS), (0,)),
        (np.where(IS_UNKNOWN, 998 + COUNTS % 2, COUNTS), (998, 999)),
        (np.where(IS_UNKNOWN, -7 - COUNTS % 3, COUNTS), (-9, -8, -7)),
        (np.where(IS_UNKNOWN, 0, 500 + 100 * COUNTS), ()),
        (COUNTS - 2, ()),
    ],
)
def test_isolated_recurring_values_are_special(values, expected):
    feature = infer_features(bureau=values)["bureau"]
    assert (feature.special_values, feature.missing_value, feature.change) == (expected, None, "any")


def test_special_value_is_not_compared_changed_or_advised():
    frame = pd.DataFrame({"bureau": np.where(IS_UNKNOWN, 0, 500 + 8 * COUNTS)})
    explanations = (
        Explainer(
            lambda rows: 0.9 - 0.6 * (rows.bureau > 700) - 0.6 * rows.bureau.between(1, 499),
            frame,
            classes=[0, 1],
            outcome=1,
            writer="template",
        )
        .explain(frame.head(40))
        .explanations
    )
    advised = [item.changes["bureau"] for explanation in explanations for item in explanation.counterfactuals]
    special = [item for item in explanations if item.contributions[0].value == 0]
    assert advised and min(advised) > 700
    assert special and not any(item.counterfactuals or "lower than" in item.story for item in special)


@pytest.mark.parametrize(
    "columns",
    [
        {"grp_Black": CHANNEL == "web", "grp_White": CHANNEL == "phone"},
        {"grp_White": (CHANNEL == "web") * 1},
        {"xl_date": 42000 + 30 * COUNTS},
        {"region_cd": COUNTS % 9},
        {"has_default": IS_UNKNOWN},
        {"prior_claims": COUNTS},
    ],
)
def test_traits_dates_codes_and_past_events_are_immutable(columns):
    features = infer_features(**columns)
    assert {feature.change for name, feature in features.items() if name not in FRAME} == {"never"}


@pytest.mark.parametrize(
    ("name", "dtype", "expected"), [("guarantor", bool, "guarantor"), ("has_card", int, "has-card")]
)
def test_flag_is_stated_as_yes_or_no(name, dtype, expected):
    frame = FRAME.assign(**{name: IS_UNKNOWN.astype(dtype)})
    model = LogisticRegression().fit(frame, RISK + 9 * IS_UNKNOWN > 2)
    explanations = (
        Explainer(model, frame, outcome=True, writer="template").explain(frame[IS_UNKNOWN].head(1)).explanations
    )
    assert f"the {expected} flag is “yes”" in explanations[0].story.lower()


def test_bounds_leave_out_outlier():
    assert infer_features(debt=np.where(np.arange(POLICY_COUNT) == 0, 987654, 600 * COUNTS))["debt"].maximum <= 30000


def test_unobserved_and_dropped_levels_are_distinct_and_not_advisable():
    feature = infer_features(via_web=CHANNEL == "web", via_Other=CHANNEL == "phone", via_post=False)["via"]
    levels = [(level.value, level.advisable) for level in feature.levels]
    assert levels == [("web", True), ("Other", True), ("post", False), ("none of the others", False)]
    assert feature.change == "any"
