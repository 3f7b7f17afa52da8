import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import plainwhy
from plainwhy import ConfigError, DataError, Explainer
from plainwhy.data.descriptions import apply_dictionary, describe_outcomes
from plainwhy.data.dictionary import DictionaryEntry, read_dictionary, write_blank_dictionary
from plainwhy.data.schema import Feature, Schema
from tests.credit import DICTIONARY_SCHEMA
from tests.models.policies import POLICY_COUNT, assert_scores_equal, make_policies
from tests.stories.factories import build_contribution, build_evidence, generate_story

NUMBERS, _ = make_policies()
FRAME = pd.DataFrame(
    {
        "PRM": NUMBERS.premium,
        "CH": np.resize(["A1", "A2", "A3"], POLICY_COUNT),
        "NCLM": np.resize([0, 0, 1, 1], POLICY_COUNT),
        "V9": np.resize(range(20, 71), POLICY_COUNT),
    }
)
DICTIONARY = pd.DataFrame(
    [
        ("prm", "The yearly premium.", "€"),
        ("CH", "Sales channel (A1 = agent, A2 = phone or post, A3 = Web)", None),
        ("NCLM", "Claim last year: 1 = on record; 0 = none", None),
        ("V9", "Age of the customer", "years"),
        ("LAPSE", "The target", None),
    ],
    columns=["Column", "Description", "Unit"],
)
OPTIONS = {"classes": [0, 1], "outcome": 1, "writer": "template"}


def predict(rows):
    return expit((rows.PRM - 550) / 200 + 2 * (rows.CH == "A2") + rows.NCLM - (rows.V9 - 30) / 20)


def describe_column(description, values):
    fields = (
        {"kind": "category", "levels": [{"value": value} for value in values]}
        if isinstance(values[0], str)
        else {"kind": "number"}
    )
    schema = Schema(features={"X1": Feature(description="x1", **fields)})
    schema = apply_dictionary(schema, {"X1": DictionaryEntry(description, "")}, pd.DataFrame({"X1": values}))
    return schema.features["X1"]


def test_stories_use_dictionary_and_class_labels():
    wording = {"dictionary": DICTIONARY, "about": "renewal", "class_labels": {1: "declined", 0: "approved"}}
    background = FRAME.assign(LAPSE=(predict(FRAME) > 0.5) * 1)
    explanations = (
        Explainer(predict, background, target="LAPSE", **OPTIONS, **wording).explain(FRAME.head(30)).explanations
    )
    assert_scores_equal(explanations, predict(FRAME))
    text = " ".join(item.story for item in explanations).lower()
    assert len(explanations) == 30 and all(verdict.ok for verdict in plainwhy.check(explanations))
    for expected in (
        "your renewal was declined",
        "your yearly premium is €",
        "your sales channel is “phone or post”",
        "your claim last year is “on record”",
        "your renewal would have been approved",
    ):
        assert expected in text
    assert not [raw for raw in ("prm", "nclm", "a2", "v9", "“1”", "turned out") if raw in text]
    changed = {
        name for item in explanations for counterfactual in item.counterfactuals for name in counterfactual.changes
    }
    assert "PRM" in changed and "V9" not in changed


@pytest.mark.parametrize(
    ("text", "expected_description", "expected_labels"),
    [
        ("Applicant's gross income (before tax). Taken from the form.", "gross income (before tax)", {}),
        ("DTI as of {today}", "DTI as of (today)", {}),
        ("Whether the customer pays by card", "entry for “whether the customer pays by card”", {}),
        (
            "Travel time (numeric: 1 - under 15 min, or 2 - 15 - 30 min)",
            "travel time",
            {1: "under 15 min", 2: "15 - 30 min"},
        ),
        (
            "Savings: 0 = unknown, 1 = under 1,000 DM, 2 = more (any amount)",
            "savings",
            {1: "under 1,000 DM", 2: "more (any amount)"},
        ),
        ('Job (nominal: "clerk" (e.g. in an office) or "other")', "job", {}),
        ("Attended a course: 1 = Yes; 2 = No", "entry for “attended a course”", {1: "Yes", 2: "No"}),
        ("1 = low; 2 = high", "x1", {1: "low", 2: "high"}),
        ("Grade, where 1 = best", "grade", {}),
        ("Rating from 1 - 5", "rating from 1 - 5", {}),
    ],
)
def test_description_becomes_noun_phrase_and_labels(text, expected_description, expected_labels):
    schema = Schema(features={"x1": Feature(kind="number", description="x1")})
    feature = apply_dictionary(schema, {"x1": DictionaryEntry(text, "")}, pd.DataFrame({"x1": [1.0, 2.0]})).features[
        "x1"
    ]
    assert (feature.description, {level.value: level.label for level in feature.levels}) == (
        expected_description,
        expected_labels,
    )


def test_words_of_schema_take_precedence():
    schema = Explainer(predict, FRAME, **OPTIONS).schema
    premium = schema.features["PRM"].model_copy(update={"description": "price", "unit": "£"})
    schema = schema.model_copy(update={"features": schema.features | {"PRM": premium}})
    features = Explainer(predict, FRAME, schema=schema, dictionary=DICTIONARY, **OPTIONS).schema.features
    assert (features["PRM"], features["CH"].description) == (
        premium.model_copy(update={"described": True}),
        "sales channel",
    )


def test_blank_dictionary_round_trips_names_that_look_like_formulas(tmp_path):
    write_blank_dictionary(path := tmp_path / "dictionary.csv", ["=a", "b, c"])
    assert read_dictionary(path, ["=a", "b, c"]) == {} and "\n'=a," in path.read_text()
    path.write_text(path.read_text().replace(",,", ",price,"))
    assert list(read_dictionary(path, ["=a", "b, c"])) == ["=a", "b, c"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("column,description\nother,price\n", "none of the model's columns"),
        ("column,description\nPRM,price\nprm,cost\n", 'row 3 describes "prm" again'),
        ("column,description\nCH,channel\nV9,age\nPRM,price, yearly\n", "Quote a description"),
        ("column,meaning\nPRM,price\n", 'no column "description"'),
    ],
)
def test_invalid_dictionary_error_names_cause(text, message, tmp_path):
    (tmp_path / "dictionary.csv").write_text(text)
    with pytest.raises(DataError, match=message):
        read_dictionary(tmp_path / "dictionary.csv", FRAME.columns)


@pytest.mark.parametrize(
    ("outcome", "labels", "expected_welcome"),
    [
        (0, {1: "Declined", 0: "Approved"}, {"0": True, "1": False}),
        (None, {1: "flagged"}, {"0": True, "1": False}),
        (1, {1: "high risk", 0: "low risk"}, {"0": True, "1": False}),
    ],
)
def test_good_news_follows_label_then_outcome(outcome, labels, expected_welcome):
    explainer = Explainer(predict, FRAME, **OPTIONS | {"outcome": outcome}, class_labels=labels)
    assert {name: verdict.welcome for name, verdict in explainer.schema.voice.verdicts.items()} == expected_welcome
    assert not explainer.explain(FRAME.head(10)).set_aside


@pytest.mark.parametrize(
    ("labels", "message"),
    [({1: "red", 0: "blue"}, "good news"), ({2: "declined"}, "not one of"), ({1: "same", 0: "Same"}, "own label")],
)
def test_unusable_class_labels_are_rejected(labels, message):
    with pytest.raises(ConfigError, match=message):
        Explainer(predict, FRAME, **OPTIONS | {"outcome": None}, class_labels=labels)


@pytest.mark.parametrize(
    ("description", "unit", "expected"),
    [
        ("Age of oldest account in months", "", "your oldest account is 12 months old"),
        ("Years at present job", "", "you have been at your present job for 12 years"),
        ("Number of late payments", "payments", "you have 12 late payments"),
        ("Rate of unemployment", "%", "your rate of unemployment is 12%"),
        ("Number of months the customer has stayed", "", "the number of months you have stayed is 12"),
        (
            "Satisfaction (numeric: from 1 - very low to 20 - very high)",
            "",
            "your satisfaction is 12 on a scale of 1 to 20",
        ),
        ("Balance; in thousands", "$", "your balance (in thousands) is $12"),
        ("Balance (unit: thousands of euros)", "", "your balance (thousands of euros) is 12"),
        ("Call length, in seconds (numeric)", "", "your call length is 12 seconds"),
        ("Days between order and delivery (e.g. by post)", "", "the time between order and delivery is 12 days"),
        ("Fees paid by this client before renewal", "€", "the fees paid by you before renewal are €12"),
        ("Yearly fee, in euros", "€", "your yearly fee is €12"),
        ("Balance; a negative figure is a debt", "€", "you have a balance of €12"),
        ("A measure of how active the account is", "", "your entry for “a measure of how active the account is” is 12"),
    ],
)
def test_description_becomes_grammatical_fact(description, unit, expected):
    schema = Schema(voice=DICTIONARY_SCHEMA.voice, features={"X1": Feature(kind="number", description="x1")})
    schema = apply_dictionary(schema, {"X1": DictionaryEntry(description, unit)}, pd.DataFrame({"X1": [1, 2, 3]}))
    assert expected in generate_story(build_evidence([build_contribution("X1", 12, 0.2)]), schema).story.lower()


def test_dictionary_gives_theme_and_unit_of_estimate():
    dictionary = pd.DataFrame(
        {"column": ["PRM", "COST"], "description": ["Premium", "Cost"], "unit": ["", "€"], "theme": ["Your policy", ""]}
    )
    schema = Explainer(
        predict, FRAME.assign(COST=predict(FRAME)), target="COST", dictionary=dictionary, writer="template"
    ).schema
    assert (schema.features["PRM"].theme, schema.voice.unit) == ("your policy", "€")


@pytest.mark.parametrize(
    ("description", "fields", "expected_fields"),
    [
        ("Evictions; 9 = unknown", {}, {"value_labels": {9: "unknown"}, "special_values": (9,)}),
        ("Days since contact (9 = never)", {"missing_value": 9}, {"special_values": (9,), "missing_value": None}),
        ("Days since contact (numeric, 9 means never)", {}, {"value_labels": {9: "never"}}),
        ("Days since contact (9 = unknown)", {"missing_value": 9}, {"value_labels": {}, "missing_value": 9}),
        ("Rating (0:Not Applicable;1-3)", {}, {"value_labels": {0: "Not Applicable"}, "special_values": (0,)}),
        ("Status: 0 = current; 1 = late", {}, {"value_labels": {0: "current", 1: "late"}, "special_values": (0,)}),
    ],
)
def test_labeled_code_of_number_keeps_its_meaning(description, fields, expected_fields):
    schema = Schema(features={"X1": Feature(kind="number", description="x1", **fields)})
    values = [0, 1, 2, 3] + [9] * (not fields)
    schema = apply_dictionary(schema, {"X1": DictionaryEntry(description, "")}, pd.DataFrame({"X1": values}))
    assert {name: getattr(schema.features["X1"], name) for name in expected_fields} == expected_fields
    for value, label in schema.features["X1"].value_labels.items():
        assert f"“{label}”" in generate_story(build_evidence([build_contribution("X1", int(value), 0.2)]), schema).story


@pytest.mark.parametrize(
    "description",
    [
        "Tariff -- Value 1: day rate -- Value 2: night rate",
        "Tariff 1 = day rate 2 = night rate",
        "Tariff: 1 'day rate' 2 'night rate'",
        "Tariff (day rate = 1, night rate = 2)",
        "Tariff (1 - day rate, 2- night rate)",
        "Tariff | 1: day rate | 2: night rate",
    ],
)
def test_usual_forms_of_code_list_give_labels(description):
    schema = Schema(features={"X1": Feature(kind="number", description="x1")})
    feature = apply_dictionary(schema, {"X1": DictionaryEntry(description, "")}, pd.DataFrame({"X1": [1, 2]})).features[
        "X1"
    ]
    assert (feature.description, [level.label for level in feature.levels]) == ("tariff", ["day rate", "night rate"])


@pytest.mark.parametrize(
    "description", ["The customer’s tariff (Day, Night (summer), Flat)", "Tariff: Day, Flat or Other"]
)
def test_list_that_repeats_values_is_dropped(description):
    values = ["Day", "Night (summer)", "Flat"]
    schema = Schema(
        features={"X1": Feature(kind="category", description="x1", levels=[{"value": value} for value in values])}
    )
    described = apply_dictionary(schema, {"X1": DictionaryEntry(description, "")}, pd.DataFrame({"X1": values}))
    assert described.features["X1"].description == "tariff"


@pytest.mark.parametrize(
    ("description", "values", "expected_labels"),
    [
        ("Plan: Plan 1 – Basic; No Plan – None chosen", ["Plan 1", "No Plan"], ["Basic", "None chosen"]),
        ("Month of arrival", [4, 12], ["April", "December"]),
        ("Last contact month", ["apr", "dec"], ["April", "December"]),
        ("Visits per month", [4, 12], []),
    ],
)
def test_spaced_codes_and_months_get_labels(description, values, expected_labels):
    assert [level.label for level in describe_column(description, values).levels] == expected_labels


@pytest.mark.parametrize(
    ("description", "values", "expected"),
    [
        (
            "0 if the patient has no asthma, 1 if the patient has asthma",
            [0, 1],
            "entry for “whether the patient has asthma”",
        ),
        ("1 if the client owns a car or 0 if not", [0, 1], "entry for “whether the client owns a car”"),
        ('"Rural" or "Urban"', ["Rural", "Urban"], "x1"),
        ("No of employees of the candidate", [3, 7], "number of employees"),
        ("Year of registration: 0: Before 2015; 1: 2015 or later", ["old", "new"], "year of registration"),
        ("Occupational categories", ["Office", "Sales"], "occupational category"),
        ("Travel class of the passengers", ["Eco", "First"], "travel class"),
        ("Number of the passengers", [3, 7], "number of the passengers"),
        ("Number of fines received by the client", [3, 7], "number of fines received"),
    ],
)
def test_description_without_noun_phrase_is_not_garbled(description, values, expected):
    assert describe_column(description, values).description == expected


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("1 = customer churned; 0 = did not churn", {"0": "did not churn", "1": "churned"}),
        (
            "1 = defaulted or seriously late; 0 = loan repaid",
            {"0": "had the outcome “loan repaid”", "1": "had the outcome “defaulted or seriously late”"},
        ),
        ("Churn (1 = yes, 0 = no)", {}),
        ("Whether they churned", {}),
    ],
)
def test_target_description_says_what_happened(description, expected):
    assert describe_outcomes(description, ["0", "1"]) == expected
