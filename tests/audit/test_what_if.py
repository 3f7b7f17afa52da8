from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier

from plainwhy import Explainer
from plainwhy.audit.letters.formatter import LetterFormatter
from plainwhy.audit.letters.wording import LetterWording
from plainwhy.audit.value_parser import ValueParser
from plainwhy.audit.what_if import get_inputs, rows_to_frame, score_changes
from plainwhy.data.schema import Feature, FeatureLabels, Level, Schema, Translation
from plainwhy.errors import DataError
from plainwhy.models.predictor import build_predictor
from tests import credit


@cache
def get_credit_case():
    background = rows_to_frame(credit.get_background()[:100].to_dict("records"), credit.SCHEMA)
    predictor = build_predictor(credit.get_model(), credit.SCHEMA, sample=background, outcome="bad", threshold=0.35)
    return credit.build_explainer().explain(credit.get_rows(1)).explanations[0], predictor, background


def score_credit(changes, **options):
    return score_changes(*get_credit_case(), changes, **options)


def parse_value(feature, known_values, value, language="en"):
    schema = Schema(features={"x": feature})
    background = rows_to_frame([{"x": known} for known in known_values], schema)
    return ValueParser(schema, {"x": known_values[0]}, background=background, hints={}, language=language).parse(
        "x", value
    )


@pytest.mark.parametrize(
    ("changes", "language", "expected_message"),
    [
        ({"amount": -500}, "en", "implausible for this model. Give at least 0 DM"),
        ({"amount": "-500"}, "de", "implausible"),
        ({"age": 500}, "en", r"Give at most 1\d0 years"),
        ({"amount": 1e300}, "en", "implausible"),
        ({"amount": "abc"}, "en", "not a finite number"),
        ({"amount": float("nan")}, "en", "not a finite number"),
        ({"age": True}, "en", "not a finite number"),
        ({"age": "true"}, "en", "not a finite number"),
        ({"duration": 12.5}, "en", "whole number"),
        ({"duration": "2 years"}, "en", "not a number in months"),
        ({"amount": "$5,000"}, "en", "not a number in DM"),
        ({"amount": "15.000"}, "en", "could be 15000 or 15"),
        ({"amount": "15.000 DM"}, "fr", "could be 15000 or 15"),
        ({"amount": "15,000"}, "de", "could be 15000 or 15"),
        ({"duration": "15.000"}, "de", "implausible"),
        ({"housing": "castle"}, "en", 'never seen. Use one of "for free", "rented", "owned"'),
        ({"housing": "rentd"}, "en", 'Did you mean "rented"'),
        ({"duraton": 6}, "en", 'Did you mean "duration"'),
        ({"duration": 6, "Loan term": 9}, "en", "given twice"),
    ],
)
def test_invalid_change_is_rejected(changes, language, expected_message):
    with pytest.raises(DataError, match=expected_message) as error:
        score_credit(changes, language=language)
    assert "row" not in str(error.value)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("15.000", "de"),
        ("15.000,00 dm", "de"),
        ("15,000", "en"),
        (" 15000 ", "fr"),
        ("15 000", "fr"),
        ("DM 15000", "en"),
    ],
)
def test_number_is_parsed_in_letter_language_and_echoed(text, language):
    result = score_credit({"amount": text}, language=language)
    assert result == score_credit({"amount": 15000})
    assert [(item.description, item.new, item.extrapolated) for item in result.understood] == [
        ("loan amount", "15,000 DM", False)
    ]


@pytest.mark.parametrize("language", ["en", "de", "fr"])
@pytest.mark.parametrize("is_translated", [True, False])
def test_every_label_in_letter_round_trips(language, is_translated):
    evidence, _, background = get_credit_case()
    schema = credit.SCHEMA if is_translated else credit.SCHEMA.model_copy(update={"translations": {}})
    formatter = LetterFormatter(LetterWording(schema, language))
    parser = ValueParser(schema, get_inputs(evidence), background=background, hints={}, language=language)
    for name, feature in schema.features.items():
        assert parser.resolve_feature(formatter.feature_labels[name]) == name
        for value in [None, *([level.value for level in feature.levels] or [1, *background[name][:5]])]:
            assert parser.parse(name, formatter.format_value(name, value)) == value


def test_value_outside_known_range_is_flagged():
    assert [item.extrapolated for item in score_credit({"amount": 30000, "duration": 12}).understood] == [True, False]


def test_small_scale_feature_takes_three_decimals_in_any_language():
    feature = Feature(kind="number", description="ratio")
    assert (
        parse_value(feature, [0.5, 1.5, 2.5], "1.250", "de") == parse_value(feature, [0.5, 1.5, 2.5], "1,250") == 1.25
    )


def test_sentinel_is_missing_and_negative_values_follow_background():
    feature = Feature(kind="number", description="balance", missing_value=-999)
    assert parse_value(feature, [10, 20, 30], "-999") is None
    assert parse_value(feature, [-10, 20, 30], "-20") == -20


def test_duplicate_label_is_rejected():
    levels = (Level(value="a", label="other"), Level(value="b", label="other"))
    with pytest.raises(DataError, match='could be "a" or "b"'):
        parse_value(Feature(kind="category", description="job", levels=levels), ["a"], "Other")


def test_date_feature_requires_iso_date():
    feature = Feature(kind="text", description="start date")
    assert parse_value(feature, ["2020-01-31"], "2021-03-04") == "2021-03-04"
    with pytest.raises(DataError, match="YYYY-MM-DD"):
        parse_value(feature, ["2020-01-31"], "03/04/2021")


def test_derived_feature_is_recomputed_and_echoed():
    generator = np.random.default_rng(0)
    rows = pd.DataFrame({"debt": generator.integers(100, 900, 60), "income": generator.integers(1000, 5000, 60)})
    rows = rows.assign(ratio=rows.debt / rows.income).astype(float)
    features = {name: Feature(kind="number", description=name) for name in rows}
    schema = Schema(features=features | {"ratio": Feature(kind="number", description="ratio", formula="debt / income")})
    model = RandomForestClassifier(3, random_state=0).fit(rows, np.where(rows.ratio > 0.2, "bad", "good"))
    evidence = Explainer(model, rows, schema=schema, outcome="bad", writer="template").explain(rows[:1]).explanations[0]
    case = evidence, build_predictor(model, schema, sample=rows, outcome="bad", threshold=0.5), rows
    result = score_changes(*case, {"debt": "500", "income": "2,000"})
    assert result.changes == {"debt": 500, "income": 2000, "ratio": 0.25}
    assert result.score == model.predict_proba(pd.DataFrame([result.changes]))[0, 0]
    assert [(item.new, item.derived) for item in result.understood] == [("500", False), ("2000", False), ("0.25", True)]
    translations = {"de": Translation(features={"debt": FeatureLabels(description="Schulden")})}
    assert score_changes(*case, {"Schulden": "500"}, language="de", translations=translations).changes["debt"] == 500
    for changes, expected_message in [({"ratio": 0.1}, "computed from"), ({"income": 0}, "undefined")]:
        with pytest.raises(DataError, match=expected_message):
            score_changes(*case, changes)


def test_one_hot_group_takes_level_or_counterfactual_columns():
    housing = np.random.default_rng(0).choice(["own", "rent", "free"], 60)
    rows = pd.DataFrame({f"housing_{value}": housing == value for value in ("own", "rent")}).astype(float)
    levels = (Level(value="own", column="housing_own"), Level(value="rent", column="housing_rent"), Level(value="free"))
    rows["income"] = np.arange(60.0)
    features = {"housing": Feature(kind="category", description="housing", levels=levels)}
    schema = Schema(features=features | {"income": Feature(kind="number", description="income")})
    model = RandomForestClassifier(9, random_state=0).fit(rows, np.where(housing == "rent", "bad", "good"))
    explainer = Explainer(model, rows, schema=schema, outcome="bad", writer="template")
    evidence = explainer.explain(rows[housing == "rent"][:1]).explanations[0]
    background = rows_to_frame([{"housing": value} for value in housing], schema)
    case = evidence, build_predictor(model, schema, sample=background, outcome="bad", threshold=0.5), background
    counterfactual = evidence.counterfactuals[0]
    result = score_changes(*case, counterfactual.changes)
    assert result == score_changes(*case, counterfactual.feature_changes) and result.decision == "good"
    assert score_changes(*case, {"housing_rent": 0}).changes == {"housing": "free"}
    for changes in ({"housing_own": 1}, {"housing_rent": 2}):
        with pytest.raises(DataError, match="do not select one level"):
            score_changes(*case, changes)


@pytest.mark.parametrize(
    ("kind", "known_values", "invalid_values"),
    [
        ("number", [20180304, 20191125], ["20181345", 20190229, "5"]),
        ("text", ["2018-03-04", "2019-11-25"], ["2019-02-29", "0027-01-01"]),
    ],
)
def test_impossible_date_is_rejected(kind, known_values, invalid_values):
    feature = Feature(kind=kind, description="opening date", nominal=kind == "number")
    assert parse_value(feature, known_values, str(known_values[1])) == known_values[1]
    for value in invalid_values:
        with pytest.raises(DataError, match="not a date"):
            parse_value(feature, known_values, value)


def test_special_values_do_not_widen_accepted_range():
    feature = Feature(kind="number", description="enquiries", special_values=(998, 999))
    known_values = [998, 999, 0, 10, 20, 30]
    assert parse_value(feature, known_values, "999") == 999
    with pytest.raises(DataError, match="implausible"):
        parse_value(feature, known_values, "500")


@pytest.mark.parametrize(("language", "text"), [("de", "ja"), ("fr", "oui")])
def test_flag_labels_are_translated_and_parsed(language, text):
    levels = (Level(value=0, label="no"), Level(value=1, label="yes"))
    feature = Feature(kind="category", description="guarantor", levels=levels)
    assert LetterFormatter(LetterWording(Schema(features={"x": feature}), language)).format_value("x", 1) == text
    assert parse_value(feature, [0, 1], text, language) == 1


@pytest.mark.parametrize("text", ["no record", "not provided", "liegt nicht vor", "keine Angabe"])
def test_words_for_missing_value_are_parsed(text):
    assert parse_value(Feature(kind="number", description="debt"), [1, 5], text, "de") is None
