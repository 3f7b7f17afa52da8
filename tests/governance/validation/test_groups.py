import logging

import numpy as np
import pandas as pd
import pytest
from fairlearn import metrics
from playwright.sync_api import sync_playwright
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import mean_absolute_error, zero_one_loss

from plainwhy import Explainer
from plainwhy.data.schema import Feature, Schema
from plainwhy.errors import ConfigError, DataError
from plainwhy.governance.validation.groups.columns import GroupColumn, build_group_column, select_publishable
from plainwhy.governance.validation.groups.disparity import find_disparity
from plainwhy.governance.validation.groups.gaps import measure_membership_auc
from plainwhy.governance.validation.intervals import Estimate
from plainwhy.governance.validation.settings import ValidationSettings
from plainwhy.governance.validation.wording import format_share_interval
from tests.service.browser import CHROMIUM

SETTINGS = ValidationSettings(sample_rows=40, stratum_rows=40, property_rows=20, lime_rows=20)
INPUTS = ["income", "debt", "commute"]


def build_table(row_count, seed):
    """`commute` is a proxy for `sex`, and `team` is unrelated to everything."""
    rng = np.random.default_rng(seed)
    is_female = rng.random(row_count) < 0.4
    income, debt, noise = rng.normal(size=(3, row_count))
    commute = 2 * is_female + noise
    risk = debt - income + 0.8 * commute - 1 + rng.normal(size=row_count)
    return pd.DataFrame(
        {"income": income, "debt": debt, "commute": commute, "sex": is_female.astype(int)}
        | {"team": rng.choice(["north", "south"], row_count), "default": (risk > 0).astype(int), "risk": risk + 10}
    )


TRAIN, HOLDOUT = build_table(300, 0), build_table(600, 1)
MODEL = LogisticRegression().fit(TRAIN[INPUTS], TRAIN["default"])


def get_alerts(validation, kind):
    return [alert for alert in validation.alerts if alert.kind == kind]


def build_column(values, name="group", **fields):
    series = pd.Series(values, name=name, dtype=float if fields else object)
    feature = Feature(kind="number" if fields else "text", description=name, **fields)
    return build_group_column(name, series, Schema(features={name: feature}), None)


@pytest.fixture(scope="module")
def output_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("groups")


@pytest.fixture(scope="module")
def validation(output_directory):
    entries = [("income", "Income"), ("sex", "Sex (0 = male, 1 = <b>female)")]
    explainer = Explainer(
        MODEL,
        TRAIN,
        target="default",
        outcome=1,
        class_labels={1: "declined", 0: "approved"},
        groups=["sex", "team"],
        dictionary=pd.DataFrame(entries, columns=["column", "description"]),
    )
    return explainer.validate(HOLDOUT, settings=SETTINGS, out=output_directory)


def test_rates_equal_fairlearns(validation):
    functions = {
        "declined": metrics.selection_rate,
        "error_rate": zero_one_loss,
        "false_positive_rate": metrics.false_positive_rate,
        "false_negative_rate": metrics.false_negative_rate,
    }
    decisions = MODEL.predict(HOLDOUT[INPUTS])
    for report in validation.groups:
        expected = metrics.MetricFrame(
            metrics=functions, y_true=HOLDOUT["default"], y_pred=decisions, sensitive_features=HOLDOUT[report.column]
        ).by_group
        estimates = [[(group.decision_rates | group.errors)[name] for name in functions] for group in report.groups]
        np.testing.assert_allclose([[item.value for item in row] for row in estimates], expected, rtol=1e-12)
        assert all(item.low < item.value < item.high for row in estimates for item in row)


def test_alert_names_planted_proxy(validation):
    (alert,) = get_alerts(validation, "disparity")
    assert alert.feature == "sex"
    assert alert.message.endswith("Likely proxy for the group: commute.")
    assert [source.feature for source in validation.groups[0].disparity.sources if source.is_proxy] == ["commute"]


def test_groups_have_labels_reasons_and_recourse(validation, output_directory):
    male, female = validation.groups[0].groups
    assert (male.label, female.label) == ("male", "<b>female")
    assert female.top_reasons[0].feature == "commute" != male.top_reasons[0].feature
    assert female.recourse.row_count >= 40
    assert 0 < female.recourse_distance.value <= female.recourse_changes.value
    page = (output_directory / "validation.html").read_text()
    assert "&lt;b&gt;female" in page
    assert "<b>female" not in page


@pytest.mark.parametrize(
    ("value", "low", "high", "expected"),
    [(0.32, 0.301, 0.341, "30–34%"), (0.009, 0.0051, 0.0144, "0.5–1.4%"), (0.008, 0.006, 0.016, "0.6–1.6%")],
)
def test_formatted_interval_contains_its_share(value, low, high, expected):
    assert format_share_interval(Estimate(value=value, low=low, high=high, row_count=1000)) == expected


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on PATH")
def test_page_fits_a_narrow_viewport(tmp_path):
    rows = HOLDOUT.assign(team=HOLDOUT["team"].replace("north", "northeastern"))
    explainer = Explainer(
        MODEL, TRAIN, target="default", outcome=1, groups=["team"], class_labels={"1": "declined", "0": "approved"}
    )
    explainer.validate(rows, settings=SETTINGS, out=tmp_path)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page(viewport={"width": 375, "height": 667})
        page.goto((tmp_path / "validation.html").as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_protected_input_alerts_if_it_is_a_reason(validation):
    inputs = ["income", "debt", "sex"]
    model = LogisticRegression().fit(TRAIN[inputs], TRAIN["default"])
    result = Explainer(model, TRAIN, outcome=1, groups=["sex"]).validate(HOLDOUT, settings=SETTINGS)
    assert [alert.feature for alert in get_alerts(result, "protected_reason")] == ["sex"]
    (reason,) = result.protected_reasons
    assert reason.group_support_share.value == 1
    assert not any(source.is_proxy for source in result.groups[0].disparity.sources)
    assert not validation.protected_reasons


def test_regression_compares_estimates_and_errors(tmp_path):
    model = LinearRegression().fit(TRAIN[INPUTS], TRAIN["risk"])
    result = Explainer(model, TRAIN, target="risk", groups=["sex"]).validate(HOLDOUT, settings=SETTINGS, out=tmp_path)
    expected = metrics.MetricFrame(
        metrics={"mean": metrics.mean_prediction, "mae": mean_absolute_error},
        y_true=HOLDOUT["risk"],
        y_pred=model.predict(HOLDOUT[INPUTS]),
        sensitive_features=HOLDOUT["sex"],
    ).by_group
    (report,) = result.groups
    actual = [[group.mean_estimate.value, group.errors["mae"].value] for group in report.groups]
    np.testing.assert_allclose(actual, expected)
    assert report.disparity.ratio.value == pytest.approx(expected["mean"].min() / expected["mean"].max())
    assert report.disparity.sources[0].feature == "commute"


def find_rate_disparity(codes, is_flagged):
    column = GroupColumn("group", "group", None, list(map(str, range(codes.max() + 1))), codes, False)
    return find_disparity(column, {"flagged": is_flagged, "cleared": ~is_flagged}, 0.8)


@pytest.mark.parametrize(
    ("flagged_counts", "decision"), [((72, 185), "flagged"), ((88, 655), "cleared"), ((0, 84), "flagged")]
)
def test_disparity_considers_both_rates(flagged_counts, decision):
    is_flagged = np.concatenate([np.arange(160) < flagged_counts[0], np.arange(840) < flagged_counts[1]])
    disparity = find_rate_disparity(np.repeat([0, 1], [160, 840]), is_flagged)
    assert disparity.decision == decision
    assert disparity.ratio.low <= disparity.ratio.value < disparity.ratio.high < 0.8


def test_uncertain_low_ratio_is_reported_rather_than_its_opposite():
    is_flagged = np.concatenate([np.arange(300) < 30, np.arange(700) < 112])
    disparity = find_rate_disparity(np.repeat([0, 1], [300, 700]), is_flagged)
    assert disparity.decision == "flagged"
    assert disparity.ratio.value < 0.8 < disparity.ratio.high


def test_many_small_groups_rarely_alert():
    rng, codes = np.random.default_rng(0), np.repeat(np.arange(30), 25)
    ratios = [find_rate_disparity(codes, rng.random(len(codes)) < 0.3).ratio for _ in range(20)]
    assert all(ratio.value < 0.8 for ratio in ratios)
    assert sum(ratio.high < 0.8 for ratio in ratios) <= 1


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ({"a": 30, "b": 50, None: 20}, {"a": 30, "b": 50, "not recorded": 20}),
        ({"a": 30, "b": 50, "c": 3}, {"a": 30, "b and rarer values": 53}),
        ({"a": 30, "b": 15, "c": 15}, {"a": 30, "rarer values": 30}),
        ({"a": 80, "b": 19}, {"a and rarer values": 99}),
        ({"a": 10, "b": 10}, {"rarer values": 20}),
    ],
)
def test_small_groups_are_pooled(counts, expected):
    column = build_column([value for value, count in counts.items() for _ in range(count)])
    assert dict(zip(column.labels, np.bincount(column.codes), strict=True)) == expected


def test_suppression_prevents_subtraction():
    assert select_publishable([50, 30, 5]).tolist() == [True, False, False]
    assert select_publishable([50, 15, 15]).tolist() == [True, False, False]
    assert select_publishable([50, 30, 0]).tolist() == [True, True, False]
    assert select_publishable([90, 40, 40], [50, 30, 5]).tolist() == [True, False, False]


def test_numbers_are_binned():
    ages = build_column([*range(20, 67)] * 5 + [np.nan] * 20, "age", integer=True)
    assert ages.labels == ["under 25", "25 to 34", "35 to 44", "45 to 54", "55 or more", "not recorded"]
    assert np.bincount(ages.codes).tolist() == [25, 50, 50, 50, 60, 20]
    assert build_column([0] * 400 + [*range(1, 41)], "claims", integer=True).labels == ["under 1", "1 or more"]


def test_band_edges_are_not_a_rows_value():
    incomes = [round(1000.05 + 61.37 * index, 2) for index in range(121)]  # each quartile is a row
    assert build_column(incomes, "income", integer=False).labels == [
        "under 2800",
        "2800 to under 4700",
        "4700 to under 6500",
        "6500 or more",
    ]
    assert build_column([*range(10_000, 10_121)], "balance", integer=True).labels[0] == "under 10,030"


def test_many_levels_do_not_make_a_proxy():
    is_member = np.arange(200) < 100
    assert measure_membership_auc(pd.Series(np.arange(200).astype(str), dtype=object), is_member) == 0.5


def test_function_is_not_given_unread_groups(caplog):
    seen = set()

    def score_rows(frame):
        seen.update(frame.columns)
        return 1 / (1 + np.exp(frame["income"] - frame["sex"]))

    table = TRAIN[["income", "sex", "team"]]
    with caplog.at_level(logging.WARNING):
        explainer = Explainer(score_rows, table, groups=["team"])
    assert "runs without team" in caplog.text
    assert "north" not in explainer.explain(table.head(2)).explanations[0].model_dump_json()
    assert seen == {"income", "sex"}
    assert list(Explainer(score_rows, table, groups=["team", "sex"]).schema.features) == ["income", "sex"]


def test_positional_model_needs_schema_if_groups_are_ambiguous():
    model = LogisticRegression().fit(TRAIN[["income", "debt"]].to_numpy(), TRAIN["default"])
    table = TRAIN[["income", "debt", "sex"]]
    assert list(Explainer(model, table, groups=["sex"]).schema.features) == ["income", "debt"]
    with pytest.raises(ConfigError, match="reads 1 of the group columns debt, sex"):
        Explainer(model, table, groups=["debt", "sex"])


def test_unknown_group_column_is_an_error():
    with pytest.raises(DataError, match=r'no column "teem"\. Did you mean "team"'):
        Explainer(MODEL, TRAIN, groups=["teem"]).explain(HOLDOUT.head(1))
    explainer = Explainer(MODEL, TRAIN, groups=["team"])
    assert len(explainer.explain(HOLDOUT[INPUTS].head(1)).explanations) == 1
    with pytest.raises(DataError, match='rows has no column "team"'):
        explainer.validate(HOLDOUT[INPUTS])
