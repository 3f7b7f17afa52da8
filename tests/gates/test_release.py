import math

import pytest

from plainwhy.data.schema import Feature, Level, Schema
from plainwhy.data.set_aside import SetAsideRow
from plainwhy.evidence.types import Contribution, RecordedResult
from plainwhy.gates import GateSettings, check_story
from plainwhy.stories.explanation import Finding
from tests.gates.factories import evaluate_gate, make_attempts, make_explanation, make_reason
from tests.stories.factories import build_contribution, build_evidence, generate_story


def get_failures(verdict):
    assert verdict.passed == (not verdict.failures)
    return {result.key: result.figure for result in verdict.failures}


def get_skipped_keys(verdict):
    return {result.key for result in verdict.results if result.passed is None}


def test_valid_stories_pass_without_output(capfd):
    verdict = evaluate_gate([make_explanation("1"), make_explanation("2")])
    assert get_failures(verdict) == {}
    assert get_skipped_keys(verdict) == {"mismatch_share"}
    assert (verdict.figures.count, verdict.figures.llm_share, verdict.figures.attempts) == (2, 1, 10)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("error_kind", ["missing", "extra", "invalid", "failed_check"])
def test_writer_error_rate_fails_gate_despite_repair(error_kind):
    assert get_failures(evaluate_gate([make_explanation()], attempts=make_attempts(passed=1, **{error_kind: 24}))) == {
        f"{error_kind}_rate": 0.96
    }


def test_metric_equal_to_threshold_passes():
    explanations = [make_explanation(str(n), [make_reason(source="llm" if n else "template")]) for n in range(10)]
    assert (
        get_failures(
            evaluate_gate(explanations, attempts=make_attempts(passed=12, missing=1, invalid=2, failed_check=5))
        )
        == {}
    )


def test_llm_share_counts_reasons_and_excludes_reviewer_sentences():
    sentences = [
        make_reason(),
        make_reason(source="template", role="counterweight"),
        make_reason(role="free"),
        make_reason(role="free"),
    ]
    sentences += [make_reason(source="reviewer"), make_reason(source="template", role="summary")]
    assert get_failures(evaluate_gate([make_explanation(sentences=sentences)])) == {"llm_share": 0.75}


def test_fully_reviewed_phrasebook_skips_llm_share():
    verdict = evaluate_gate([make_explanation(sentences=[make_reason(source="reviewer")])])
    assert verdict.passed
    assert "llm_share" in get_skipped_keys(verdict)


def test_stories_without_reasons_fail_llm_share():
    assert get_failures(evaluate_gate([make_explanation(sentences=[make_reason(role="decision")])])) == {
        "llm_share": None
    }


def test_template_writer_skips_llm_expectations():
    verdict = evaluate_gate(
        [make_explanation(sentences=[make_reason(source="template")])], attempts=[], llm_expected=False
    )
    assert verdict.passed
    assert {result.passed for result in verdict.results if result.suite.startswith("The writer")} == {None}
    assert verdict.figures.llm_share == 0


@pytest.mark.parametrize("llm_expected", [True, False])
def test_empty_input_fails_all_story_expectations(llm_expected):
    verdict = evaluate_gate([], llm_expected=llm_expected)
    assert get_failures(verdict)["count"] == 0
    assert {result.passed for result in verdict.results if result.suite == "The stories"} == {False}


def test_zero_attempts_fail_when_llm_is_expected():
    assert get_failures(evaluate_gate([make_explanation()], attempts=[]))["attempts"] == 0


@pytest.mark.parametrize(
    ("explanation", "expected"),
    [
        (make_explanation(story=None), {"blank": 1, "altered": 1}),
        (make_explanation(sentences=[make_reason(" \n")]), {"blank": 1}),
        (make_explanation("sound"), {"shared_id": 2}),
        (make_explanation(findings=[Finding(kind="direction")]), {"findings": 1}),
        (make_explanation(story="Your loan was approved."), {"altered": 1}),
        (make_explanation(sentences=[make_reason()] * 9), {"too_long": 1}),
        (make_explanation(base=0.301), {"not_additive": 1}),
        (make_explanation(score=0.75), {"wrong_output": 1}),
        (make_explanation(decision="good"), {"wrong_decision": 1}),
        (make_explanation(base=math.nan), {"not_additive": 1}),
        (make_explanation(story_type="baseline"), {"baseline": 1}),
        (make_explanation(sentences=[make_reason("Your term is {value}.")]), {"slots": 1}),
        (make_explanation(sentences=[make_reason("Your dti SHAP is 0.4.")]), {"jargon": 1}),
        (make_explanation(recorded=RecordedResult(decision="good", matches=False)), {"mismatch_share": 1}),
        (make_explanation(sentences=[make_reason("Your dti SHAP is 0.4.")], audience="scientist"), {}),
        (make_explanation(sentences=[make_reason("The shape of your plot helped.")] * 8), {}),
    ],
)
def test_invalid_story_fails_matching_expectation(explanation, expected):
    assert get_failures(evaluate_gate([make_explanation("sound"), explanation])) == expected
    assert set(check_story(explanation, GateSettings())) == expected.keys() - {"shared_id", "mismatch_share"}


def test_user_vocabulary_is_not_flagged_as_jargon_or_slots():
    contributions = [Contribution(feature="ad_attribution", value="{name}", contribution=0.4)]
    vocabulary = Schema(features={"ad_attribution": Feature(kind="text", description="ad", says="you saw {value}")})

    def evaluate_text(text):
        return evaluate_gate(
            [make_explanation(sentences=[make_reason(text)], contributions=contributions, vocabulary=vocabulary)]
        )

    assert get_failures(evaluate_text("Your ad attribution is {name}, and that hurt.")) == {}
    assert get_failures(evaluate_text("Your ad has a SHAP of {value}.")) == {"slots": 1, "jargon": 1}


def test_high_mean_reading_grade_fails():
    complex_explanation = make_explanation(
        sentences=[make_reason("Insufficient collateralisation necessitated unfavourable adjudication.")]
    )
    assert list(get_failures(evaluate_gate([complex_explanation]))) == ["flesch_kincaid"]
    assert evaluate_gate([complex_explanation], settings=GateSettings(max_flesch_kincaid=60)).passed
    assert "flesch_kincaid" in get_skipped_keys(
        evaluate_gate([complex_explanation.model_copy(update={"audience": "scientist"})])
    )


def test_long_column_names_pass_default_thresholds():
    texts = [
        "The main reason is that the number of open credit lines and loans is 108.548, as that is higher than most.",
        "Another reason is that the average monthly transaction amount is 244.37.",
        "The revolving utilization of unsecured lines is 0.457087, which also made “default” more likely.",
    ]
    verdict = evaluate_gate([make_explanation(sentences=[make_reason(text) for text in texts])])
    assert verdict.passed
    assert verdict.figures.flesch_kincaid > 12


def test_set_aside_share_is_relative_to_all_rows():
    rejected_rows = [SetAsideRow(row=2, cause="unknown category", message="")]
    assert get_failures(evaluate_gate([make_explanation(str(n)) for n in range(3)], set_aside=rejected_rows)) == {
        "set_aside_share": 0.25
    }


def test_failed_verdict_contains_no_row_values():
    explanation = make_explanation("id-4711", [make_reason("Your SHAP for Elm Street is {value}.")])
    rejected_rows = [SetAsideRow(row=2, id="id-4711", cause="unknown category", message="Elm Street")]
    text = evaluate_gate([explanation, explanation], set_aside=rejected_rows).model_dump_json()
    assert "4711" not in text
    assert "Elm" not in text


def test_llm_share_ignores_facts_that_llm_was_not_asked_to_word():
    sentences = [
        make_reason(claim="passed0"),
        make_reason(source="template", claim="passed1"),
        make_reason(source="template", claim="other"),
    ]
    assert evaluate_gate([make_explanation(sentences=sentences)]).figures.llm_share == 0.5


@pytest.mark.parametrize(
    ("number", "is_raw"), [("163.3666667", True), ("1,234,567.25", False), ("0.000123", False), ("“1.2345678”", False)]
)
def test_unrounded_number_fails_gate(number, is_raw):
    explanation = make_explanation(sentences=[make_reason(f"It is {number}.")])
    assert ("raw_decimals" in get_failures(evaluate_gate([explanation]))) == is_raw


@pytest.mark.parametrize(
    ("name", "value", "described", "is_raw"),
    [
        ("debtinc", 7, False, True),
        ("debtinc", 7, None, False),
        ("discount", 7, False, False),
        ("purpose", "DebtCon", True, True),
        ("purpose", "A41", True, True),
        ("purpose", "Month-to-month", True, False),
    ],
)
def test_raw_name_or_code_fails_gate_only_with_dictionary(name, value, described, is_raw):
    fields = {"kind": "category", "levels": [Level(value=value)]} if isinstance(value, str) else {"kind": "number"}
    schema = Schema(features={name: Feature(description=name, described=described, **fields)})
    explanation = generate_story(build_evidence([build_contribution(name, value, 0.2)]), schema)
    assert ("raw_names" in get_failures(evaluate_gate([explanation], llm_expected=False))) == is_raw


def test_default_thresholds_pass_few_attempts_that_all_fail_check():
    explanations = [make_explanation(sentences=[make_reason(source="template")])]
    verdict = evaluate_gate(explanations, attempts=make_attempts(failed_check=4), settings=GateSettings())
    assert verdict.passed and {"failed_check_rate", "llm_share"} <= get_skipped_keys(verdict)
    assert (verdict.figures.failed_check_rate, verdict.figures.llm_share) == (1, 0)
