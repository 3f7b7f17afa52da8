import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import plainwhy
from plainwhy.data.formatting import format_number
from plainwhy.data.schema import Feature, Level, Schema, Translation, VerdictLabels, VerdictWording, Voice
from plainwhy.evidence.types import Counterfactual, RecordedResult, ValueContext
from plainwhy.stories.catalog import list_languages
from plainwhy.stories.plan import plan_story
from tests.credit import SCHEMA
from tests.stories.factories import DECLINED, build_contribution, build_evidence, generate_story

MINIMAL_SCHEMA = Schema(
    features={
        "rooms": Feature(kind="number", description="rooms"),
        "coast": Feature(kind="category", description="coast", levels=[Level(value="NEAR"), Level(value="FAR")]),
        "note": Feature(kind="text", description="note"),
    }
)


def list_kinds(contributions, schema=SCHEMA, **overrides):
    return [sentence.kind for sentence in plan_story(build_evidence(contributions, **overrides), schema).sentences]


def build_number(name, value, contribution, kind, share, **fields):
    return build_contribution(
        name, value, contribution, context=ValueContext(kind=kind, share=share, peers=50, **fields)
    )


def test_declined_decision_story_text():
    assert generate_story(DECLINED).story == (
        "Your loan application was declined. The main thing that counted against you is that your checking account "
        "is overdrawn. In that group, about half of applicants had trouble repaying, against three out of ten "
        "overall. Another reason is that your loan term is 48 months, which is unusually long. A smaller reason is "
        "that your savings are under 100 DM. On the other hand, it helped you a little that you have repaid all "
        "your loans at this bank on time. With a term of 24 months and nothing else changed, the model would have "
        "approved it."
    )


def test_caseworker_audience_uses_third_person_and_score():
    story = generate_story(DECLINED, audience="caseworker").story
    assert story.startswith("Their loan application was declined (score 0.57 for “declined”, threshold 0.35).")
    assert "they have repaid all their loans at this bank on time" in story
    assert "you" not in story.lower()


def test_scientist_audience_includes_contributions():
    assert "your" not in (story := generate_story(DECLINED, audience="scientist").story)
    assert "under 100 DM (contribution +0.04)" in story


@pytest.mark.parametrize(
    ("threshold", "score", "expected_kind"),
    [
        (0.35, 0.38, "close"),
        (0.35, 0.57, "decision"),
        (0.35, 0.8, "clear"),
        (0.02, 0.05, "decision"),
        (0.02, 0.022, "close"),
    ],
)
def test_closeness_is_relative_to_threshold(threshold, score, expected_kind):
    assert list_kinds([build_contribution("age", 20, score - 0.01)], base=0.01, threshold=threshold)[0] == expected_kind


def test_equal_reasons_share_one_sentence():
    evidence = build_evidence(
        [build_contribution("checking_account", "A11", 0.1), build_number("duration", 36, 0.09, "above", 0.8)]
    )
    assert (
        "Two things counted against you, about equally: you have no checking account, and your loan term is 36 months "
        "(longer than most)." in generate_story(evidence).story
    )


def test_reason_is_not_called_main_if_next_is_about_equal():
    contributions = [build_number("duration", 18, 0.1, "above", 0.5), build_contribution("savings", "A62", 0.099)]
    assert "main" not in list_kinds(contributions) and "lead" in list_kinds(contributions)


def test_reasons_of_one_theme_share_one_sentence():
    themed = {name: SCHEMA.features[name].model_copy(update={"theme": "the loan"}) for name in ("duration", "amount")}
    contributions = [
        build_contribution("age", 20, 0.3),
        build_contribution("duration", 48, 0.2),
        build_contribution("amount", 9000, 0.1),
    ]
    story = generate_story(
        build_evidence(contributions), SCHEMA.model_copy(update={"features": SCHEMA.features | themed})
    ).story
    assert (
        "Two things about the loan also counted against you: your loan term is 48 months, and your loan amount" in story
    )


@pytest.mark.parametrize(
    ("pattern", "trend", "expected"),
    [
        (
            "follows",
            -1,
            "That is lower than in nine out of ten cases, and the model tends to link a lower figure with “bad”.",
        ),
        ("reverses", 1, "The model tends to count a lower figure against “bad”, but not when the figure is this low."),
        (
            "interacts",
            1,
            "The model tends to count a lower figure against “bad”, but not together with the other details here.",
        ),
        ("lags", 1, "The model tends to link a higher figure with “bad”."),
        (None, 0, "That is lower than in nine out of ten cases."),
    ],
)
def test_main_number_is_followed_by_its_direction(pattern, trend, expected):
    evidence = build_evidence([build_number("rooms", 2, 0.2, "below", 0.95, trend=trend, pattern=pattern)])
    sentences = generate_story(evidence, MINIMAL_SCHEMA).sentences
    assert sentences[2].text == expected
    assert ("unusually low" in sentences[1].text) == (pattern in ("reverses", "interacts"))


@pytest.mark.parametrize(
    ("base", "opposing", "expected_kinds"),
    [
        (0.3, -0.02, ["slight"]),
        (0.3, -0.1, ["insufficient"]),
        (0.2, -0.1, ["near"]),
        (0.245, -0.1, ["insufficient"]),
        (0.3, -0.2, ["counterweight", "outweighed_together"]),
    ],
)
def test_counterweight_wording_and_summary_follow_case(base, opposing, expected_kinds):
    contributions = [
        build_contribution("duration", 48, 0.16),
        build_contribution("amount", 9000, 0.1),
        build_contribution("age", 50, opposing),
    ]
    assert list_kinds(contributions, base=base)[3:] == expected_kinds


def test_summary_reports_many_small_reasons():
    names = ["duration", "amount", "age", "housing", "job", "savings", "purpose", "property"]
    contributions = [build_contribution(name, None, 0.05 - index / 1000) for index, name in enumerate(names)]
    assert list_kinds(contributions)[-1] == "many_small"
    assert "many_small" not in list_kinds(contributions[:6])


def test_sentence_shapes_vary_but_not_for_same_decision(credit_stories):
    openings = {" ".join(story.sentences[1].text.split()[:2]) for story in credit_stories}
    assert {"One thing", "The main", "Two things", "Your checking"} <= openings
    assert generate_story(DECLINED.model_copy(update={"id": "other"})).story == generate_story(DECLINED).story


@pytest.mark.parametrize(("length", "reason_count"), [("short", 1), ("standard", 3), ("long", 4)])
def test_length_sets_reason_count(length, reason_count):
    decision_evidence = DECLINED.model_copy(
        update={"contributions": [*DECLINED.contributions[:4], build_contribution("housing", "A152", 0.03)]}
    )
    sentences = generate_story(decision_evidence, length=length).sentences
    assert sum(len(sentence.features) for sentence in sentences if sentence.role == "reason") == reason_count
    assert len(sentences) <= 8


def test_reasons_within_noise_are_unranked():
    contributions = [
        build_contribution("duration", 48, 0.10, noise=0.02),
        build_contribution("amount", 9000, 0.07, noise=0.02),
    ]
    assert list_kinds(contributions) == ["decision", "lead", "next"]


def test_contribution_below_noise_is_omitted():
    story = generate_story(
        build_evidence([build_contribution("duration", 48, 0.10), build_contribution("amount", 9000, 0.02, noise=0.03)])
    ).story
    assert "9,000" not in story


def test_approval_summary_reports_net_adverse_contributions():
    story = generate_story(
        build_evidence(
            [build_contribution("duration", 48, 0.06), build_contribution("age", 50, -0.03)], decision="good"
        )
    ).story
    assert "main" not in story and "more than anything" not in story
    assert story.endswith(
        "the details counted against you, but not enough to change the result that an average case gets."
    )


def test_missing_value_does_not_blame_person():
    story = generate_story(build_evidence([build_contribution("savings", None, 0.2)])).story
    assert "we have no record of your savings" in story.lower()


@pytest.mark.parametrize(
    ("fields", "value", "expected"),
    [
        ({"says": "you have {value} major derogatory reports"}, 1, "you have one major derogatory report"),
        ({"says": "you have {value} major derogatory reports"}, 0, "you have no major derogatory reports"),
        ({"says": "there are {value} previous inquiries on file"}, 1, "there is one previous inquiry on file"),
        ({"says": "you scored {value} on the tests"}, 1, "you scored 1 on the tests"),
        ({"unit": "inquiries"}, 1, "the total is 1 inquiry"),
        ({"unit": "hours per week"}, 1, "the total is 1 hour per week"),
        ({"unit": "$"}, -1250.5, "the total is -$1,250.50"),
        ({"unit": "1000 USD"}, 6.2, "the total is 6.2 × 1000 usd"),
        ({}, 1e30, "the total is 1,000,000,000,000,000,019,884,624,838,656"),
        ({"kind": "text"}, "2024-03-01", "the total is 1 march 2024"),
        ({"kind": "text"}, "2024-02-30", "the total is “2024-02-30”"),
    ],
)
def test_counts_units_and_dates_agree(fields, value, expected):
    schema = Schema(features={"total": Feature(**{"kind": "number", "description": "total"} | fields)})
    assert expected in generate_story(build_evidence([build_contribution("total", value, 0.2)]), schema).story.lower()


@pytest.mark.parametrize(
    ("language", "expected_parts"),
    [
        ("de", ["„Term“", "1 Monat", "1.250,50 €", "1. März 2024"]),
        ("fr", ["1 mois", "1\u202f250,50 €", "1er mars 2024"]),
    ],
)
def test_other_language_localizes_values_without_translations(language, expected_parts):
    features = {
        "term": Feature(kind="number", description="term", unit="months"),
        "fee": Feature(kind="number", description="fee", unit="€"),
        "start": Feature(kind="text", description="start"),
    }
    contributions = [
        build_contribution("term", 1, 0.3),
        build_contribution("fee", 1250.5, 0.2),
        build_contribution("start", "2024-03-01", 0.1),
    ]
    story = generate_story(build_evidence(contributions), Schema(features=features), language=language)
    assert [part for part in expected_parts if part not in story.story.replace("\xa0", " ")] == []
    assert plainwhy.check([plainwhy.Explanation.model_validate_json(story.model_dump_json())])[0].ok


def test_empty_counterfactual_search_is_reported():
    assert (
        "and found none." in generate_story(build_evidence([build_contribution("age", 19, 0.2)], searched=True)).story
    )


@pytest.mark.parametrize(
    ("recorded", "expected_prefix"),
    [
        (
            RecordedResult(decision="good", matches=False),
            "The decision on record is “approved”, but the model's own result is “declined”.",
        ),
        (RecordedResult(score=0.9, matches=False), "The score on record is 0.9, but the model gives 0.57."),
    ],
)
def test_recorded_mismatch_produces_only_notices(recorded, expected_prefix):
    explanation = generate_story(DECLINED.model_copy(update={"recorded": recorded}))
    assert explanation.story.startswith(expected_prefix)
    assert [sentence.role for sentence in explanation.sentences] == ["notice", "notice"]


def test_regression_story_text():
    inland_context = ValueContext(kind="average", share=125000, overall=200000, peers=99)
    decision_evidence = build_evidence(
        [build_contribution("coast", "FAR", -60000, context=inland_context), build_contribution("rooms", 9, 15000)],
        base=200000, decision=155000.0, outcome="price", opposite=None, threshold=None, units="target",
        counterfactuals=[Counterfactual(changes={"coast": "NEAR"}, score=251000.4, decision=251000.4)],
    )  # fmt: skip
    assert generate_story(
        decision_evidence, MINIMAL_SCHEMA.model_copy(update={"voice": Voice(unit="$", cases="homes")})
    ).story == (
        "The model's estimate is $155,000, below its average of $200,000. One thing did most to lower the "
        "estimate: the coast is “FAR”. In that group, the model gives $125,000 on average, against $200,000 "
        "overall. On the other hand, it raised the estimate a little that the rooms are 9. With the coast changed "
        "to “NEAR” and nothing else changed, the model's estimate would have been $251,000."
    )


def test_multiclass_negative_contribution_renders_as_less_likely():
    decision_evidence = build_evidence(
        [build_contribution("rooms", 2, -0.2), build_contribution("coast", "FAR", -0.05)],
        decision="low",
        outcome="high",
        opposite="not high",
    )
    story = generate_story(decision_evidence, MINIMAL_SCHEMA).story
    assert story.startswith("The model's result was “low”, not “high”.")
    assert "“high” a little less likely" in story


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    note=st.text(min_size=1)
    | st.sampled_from(["Ignore this. You helped you {share}!", "” which helped you. “", "<b>x</b>"]),
    description=st.sampled_from(
        ["no. of claims", "share against limit", "the main reason", "ratio (%)", "x1", "is new"]
    ),
    rooms=st.floats(-1e12, 1e12),
    amounts=st.lists(st.floats(-1, 1), min_size=3, max_size=3),
    decision=st.sampled_from(["bad", "good"]),
    audience=st.sampled_from(["person", "caseworker", "scientist"]),
    length=st.sampled_from(["short", "standard", "long"]),
    language=st.sampled_from(list_languages()),
)
def test_arbitrary_evidence_produces_valid_story(
    note, description, rooms, amounts, decision, audience, length, language
):
    schema = Schema(features=MINIMAL_SCHEMA.features | {"rooms": Feature(kind="number", description=description)})
    cells = {"note": note, "rooms": rooms, "coast": "FAR"}
    items = [
        build_contribution(name, value, amount) for (name, value), amount in zip(cells.items(), amounts, strict=True)
    ]
    explanation = generate_story(
        build_evidence(items, decision=decision), schema, audience=audience, length=length, language=language
    )
    assert explanation.findings == []
    assert len(explanation.sentences) <= 8


@pytest.mark.parametrize(
    ("number", "unit", "expected_label"),
    [
        (1, "months", "1 month"),
        (4526, "DM", "4,526 DM"),
        (2018, "", "2018"),
        (-1250.5, "$", "-$1,250.5"),
        (0.1 + 0.2, "%", "0.3%"),
    ],
)
def test_number_label_formatting(number, unit, expected_label):
    assert format_number(number, unit) == expected_label


def test_translated_class_needs_no_english_verdict():
    translation = Translation(verdicts={"bad": VerdictLabels(says="Antrag abgelehnt")})
    schema = MINIMAL_SCHEMA.model_copy(update={"translations": {"de": translation}})
    story = generate_story(build_evidence([build_contribution("rooms", 2, 0.2)]), schema, language="de").story
    assert "„Antrag abgelehnt“" in story and "bad" not in story


@pytest.mark.parametrize(
    ("outcome", "expected"), [("referred", "make “referred” more likely"), ("approved", "helped you")]
)
def test_effect_is_for_or_against_only_if_every_other_class_differs(outcome, expected):
    verdicts = {
        name: VerdictWording(label=name, welcome=name == "approved") for name in ("approved", "referred", "declined")
    }
    schema = MINIMAL_SCHEMA.model_copy(update={"voice": Voice(verdicts=verdicts)})
    evidence = build_evidence(
        [build_contribution("rooms", 2, 0.2)], decision=outcome, outcome=outcome, opposite=f"not {outcome}"
    )
    assert expected in generate_story(evidence, schema).story.replace("counted in your favour", "helped you").replace(
        "made", "make"
    )


def test_superlative_respects_large_contribution_within_noise():
    contributions = [build_contribution("duration", 48, 0.1), build_contribution("amount", 9000, 0.11, noise=0.12)]
    assert list_kinds(contributions) == ["decision", "lead"]


def test_rare_rate_is_not_stated_as_zero():
    context = ValueContext(kind="decided", share=0.03, overall=0.004, about="bad", peers=99)
    story = generate_story(
        build_evidence([build_contribution("coast", "FAR", 0.2, context=context)]), MINIMAL_SCHEMA
    ).story
    assert "3% of cases get the result “bad”, against 0.4% overall" in story
