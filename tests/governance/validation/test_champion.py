import json

import numpy as np
import pandas as pd
import pytest
import skops.io
from scipy.special import expit
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import r2_score, roc_auc_score
from typer.testing import CliRunner

from plainwhy import Explainer
from plainwhy.cli import app
from plainwhy.errors import ConfigError, DataError
from plainwhy.governance.validation.champion.flips import rescale_to_probability
from tests.governance.validation.test_groups import HOLDOUT, INPUTS, MODEL, SETTINGS, TRAIN, get_alerts

SHUFFLED = np.random.default_rng(0).permutation(TRAIN["default"])
UNBIASED_INPUTS = ["income", "debt"]
UNBIASED = LogisticRegression().fit(TRAIN[UNBIASED_INPUTS], TRAIN["default"])


def validate_model(challenger, champion, rows=HOLDOUT, **options):
    options = {"target": "default", "outcome": 1} | options
    return Explainer(challenger, TRAIN, **options).validate(rows, champion=champion, settings=SETTINGS)


def test_shuffled_labels_are_rejected(tmp_path):
    challenger = clone(MODEL).fit(TRAIN[INPUTS], SHUFFLED)
    for name, model in (("model", challenger), ("champion", MODEL)):
        skops.io.dump(model, tmp_path / name)
    for name, table in (("background", TRAIN), ("rows", HOLDOUT)):
        table.to_csv(tmp_path / name, index=False)
    flags = [f"--{name}={tmp_path / name}" for name in ("model", "champion", "background", "rows", "out")]
    flags += ["--target=default", "--outcome=1", "--groups=sex", "--settings=sample_rows=20,stratum_rows=20"]
    assert CliRunner().invoke(app, ["validate", *flags]).exit_code == 1
    report = json.loads((tmp_path / "out/validation.json").read_text())
    assert report["champion"]["promotion"] == {"verdict": "reject", "reason": report["alerts"][0]["message"]}
    assert report["alerts"][0]["kind"] == "performance"
    for name, model in (("challenger", challenger), ("champion", MODEL)):
        expected = roc_auc_score(HOLDOUT["default"], model.predict_proba(HOLDOUT[INPUTS])[:, 1])
        assert report["champion"]["quality"]["roc_auc"][name] == pytest.approx(expected)
    assert "Promotion: rejected" in (tmp_path / "out/validation.html").read_text()


def test_immutable_columns_are_logged_once(caplog):
    train = TRAIN.rename(columns={"debt": "age"})
    model = LogisticRegression().fit(train[["income", "age"]], train["default"])
    with caplog.at_level("INFO", logger="plainwhy"):
        explainer = Explainer(model, train, target="default", outcome=1)
        explainer.validate(HOLDOUT.rename(columns={"debt": "age"}), champion=model, settings=SETTINGS)
    assert caplog.text.count("Counterfactuals will not change age.") == 1


def test_retraining_is_not_rejected_for_a_shared_disparity():
    challenger, champion = (
        RandomForestClassifier(20, max_depth=4, random_state=seed).fit(TRAIN[INPUTS], TRAIN["default"])
        for seed in (1, 2)
    )
    result = validate_model(challenger, champion, groups=["sex"])
    assert result.champion.promotion.verdict != "reject"
    assert result.champion.flip_share.value > 0
    (alert,) = get_alerts(result, "disparity")
    assert alert.message.endswith("no reason against promotion.")


def test_without_labels_only_unrelated_scores_are_rejected():
    rows = HOLDOUT.drop(columns="default")
    shuffled = validate_model(clone(MODEL).fit(TRAIN[INPUTS], SHUFFLED), MODEL, rows)
    assert (shuffled.champion.promotion.verdict, shuffled.alerts[0].kind) == ("reject", "decision_drift")
    promotion = validate_model(
        clone(MODEL).fit(TRAIN[INPUTS][:200], TRAIN["default"][:200]), MODEL, rows
    ).champion.promotion
    assert promotion.verdict == "inconclusive"
    assert "nothing shows which model is more accurate" in promotion.reason


def test_promotion_names_gap_that_widens_within_limits():
    settings = SETTINGS.model_copy(update={"min_rate_ratio": None})
    explainer = Explainer(MODEL, TRAIN, target="default", outcome=1, groups=["sex"])
    promotion = explainer.validate(HOLDOUT, champion=UNBIASED, settings=settings).champion.promotion
    assert promotion.verdict == "promote" and "it widens the gap" in promotion.reason


def test_new_proxy_explains_flips_and_is_rejected():
    result = validate_model(MODEL, UNBIASED, groups=["sex"])
    report, before, after = result.champion, UNBIASED.predict(HOLDOUT[UNBIASED_INPUTS]), MODEL.predict(HOLDOUT[INPUTS])
    assert report.added_inputs == ["commute"]
    assert {flip.after: flip.row_count for flip in report.flips} == {"1": sum(after > before), "0": sum(after < before)}
    assert [(flip.causes[0].feature, flip.causes[0].read_by) for flip in report.flips] == [
        ("commute", "challenger")
    ] * 2
    expected = [(after > before)[HOLDOUT["sex"] == sex].mean() for sex in (0, 1)]
    index = [flip.after for flip in report.flips].index("1")
    assert [group.shares[index].value for group in report.groups[0].groups] == pytest.approx(expected)
    assert next(item.champion.value for item in report.reasons if item.feature == "commute") == 0
    assert 0 < report.advice_holds.value < 1
    assert report.quality["roc_auc"].difference.low > 0
    assert report.promotion.verdict == "reject"
    assert "widens the gap" in report.promotion.reason


@pytest.mark.parametrize(
    "champion",
    [
        clone(MODEL).fit(TRAIN[INPUTS], TRAIN["default"].map({1: "bad", 0: "good"})),  # sorts in the other order
        lambda frame: MODEL.predict_proba(frame[INPUTS])[:, 0],
    ],
)
def test_equivalent_champion_with_other_classes_changes_nothing(champion):
    report = validate_model(MODEL, champion, threshold=0.3).champion
    assert (report.promotion.verdict, report.flip_share.value) == ("promote", 0)
    assert report.quality["balanced_accuracy"].difference.value == 0
    assert report.advice_holds.value == 1


@pytest.mark.parametrize(
    ("class_row_counts", "expected"),
    [((15, 10), "inconclusive"), ((45, 45), "inconclusive"), ((200, 39), "inconclusive"), ((60, 40), "promote")],
)
def test_promotion_needs_enough_labelled_rows(class_row_counts, expected):
    rows = pd.concat(HOLDOUT[HOLDOUT["default"] == label][:count] for label, count in enumerate(class_row_counts))
    promotion = validate_model(MODEL, MODEL, rows).champion.promotion
    assert promotion.verdict == expected
    assert ("at most 0.02 worse" if expected == "promote" else "too few labelled holdout rows") in promotion.reason


def test_page_separates_sentences_with_spaces(tmp_path):
    champion = LogisticRegression().fit(TRAIN[["income", "commute"]], TRAIN["default"])
    rows = HOLDOUT.assign(team=HOLDOUT["team"].mask(HOLDOUT.index < 3, "west"))
    explainer = Explainer(UNBIASED, TRAIN, target="default", outcome=1, groups=["team"])
    explainer.validate(rows, champion=champion, settings=SETTINGS, out=tmp_path)
    page = " ".join((tmp_path / "validation.html").read_text().split())
    assert "reads debt. Only the champion reads commute. The" in page
    assert "such a figure. Values" in page


def test_regression_compares_r2():
    challenger, champion = (LinearRegression().fit(TRAIN[names], TRAIN["risk"]) for names in (UNBIASED_INPUTS, INPUTS))
    report = validate_model(challenger, champion, target="risk", outcome=None).champion
    assert report.quality["r2"].champion == pytest.approx(r2_score(HOLDOUT["risk"], champion.predict(HOLDOUT[INPUTS])))
    assert report.promotion.verdict == "reject"
    assert {(flip.causes[0].feature, flip.causes[0].read_by) for flip in report.flips} == {("commute", "champion")}


def test_few_rows_that_the_champion_cannot_score_are_not_revealed():
    rows = HOLDOUT.assign(commute=HOLDOUT["commute"].where(HOLDOUT.index >= 3))
    assert validate_model(UNBIASED, MODEL, rows).champion.row_count == len(rows) - 20


def test_unusable_champion_is_named():
    with pytest.raises(ConfigError, match=r"champion cannot be used\. It is a regression"):
        validate_model(MODEL, LinearRegression().fit(TRAIN[INPUTS], TRAIN["risk"]))
    with pytest.raises(DataError, match=r'champion cannot score the rows\. rows has no column "commute"'):
        validate_model(UNBIASED, MODEL, HOLDOUT.drop(columns="commute"))


def test_log_odds_are_rescaled_to_add_up_in_probability():
    contributions = np.array([[2.0, -0.5], [1.0, -1.0]])
    scores = expit(contributions.sum(axis=1) - 1)
    rescaled = rescale_to_probability(contributions, scores)
    np.testing.assert_allclose(rescaled.sum(axis=1), scores - expit(-1), atol=1e-12)
    assert (np.sign(rescaled) == np.sign(contributions)).all()
