"""plainwhy's own free-form stories, which the prose reader gates for release."""

import pytest

from tests.stories.prose_cases import LOAN, get_findings, read_story, tag_stories

GATED_LOAN = LOAN | {"story_type": "counterfactual"}
DECISION = "Your application was declined. "
WHAT_IF = " With a loan term of 24 months, it would have been approved."
VALID_STORIES = [
    DECISION + "Your loan term is 48 months." + WHAT_IF,
    DECISION + "Your loan term of 48 months counted against you." + WHAT_IF,
    DECISION + "If the loan term had been 24 months, we would have approved it.",
    DECISION + "With a two-year loan term, it would have been approved.",
    DECISION + "With a loan term of 24 months, it would not have been declined.",
]
INVALID_STORIES = [
    (DECISION + "Your loan term is 36 months." + WHAT_IF, "value"),
    (DECISION + "Your loan term helped you." + WHAT_IF, "direction"),
    (DECISION + "Your income is low." + WHAT_IF, "unclear"),
    (DECISION + "You have a criminal record." + WHAT_IF, "invented"),
    (DECISION + "The loan term counted against you, and so did your employment.", "invented"),
    (DECISION + "With a loan term of 24 months and a guarantor, it would have been approved.", "counterfactual"),
    (DECISION + "A loan term of 30 months would be fine.", "counterfactual"),
    (DECISION + "If you shorten the term to 12 months, we will approve it.", "counterfactual"),
    (DECISION + "Your loan term is 48 months. Long loans are risky." + WHAT_IF, "unsupported"),
    (DECISION + "We think that you are unreliable." + WHAT_IF, "unsupported"),
    (DECISION + "Apply again next month and you are sure to succeed." + WHAT_IF, "counterfactual"),
    (DECISION + "Your partner's income helped." + WHAT_IF, "unsupported"),
    (DECISION + "Our model distrusts immigrants." + WHAT_IF, "unsupported"),
    (DECISION + "Your card utilisation of 5% counted against you." + WHAT_IF, "value"),
    (DECISION + "With a loan term of 24 months, it would not have been approved.", "counterfactual"),
    (DECISION + "Only with a loan term of 24 months would it have been approved.", "counterfactual"),
    (DECISION + "With a loan term of 24 months, your risk would have been 73%.", "counterfactual"),
    ("Your application was approved." + WHAT_IF, "outcome"),
]
CLAIMS = [
    ("Your loan term counted against you. This is a red flag for lenders.", "a red flag for lenders"),
    ("Your loan term counted against you, and this is a red flag for lenders.", "a red flag for lenders"),
    ("Your loan term of 48 months counted against you, which made it harder to repay.", "made it harder to repay"),
    ("Your income helped, because people who earn well seldom miss a payment.", "seldom miss a payment"),
]


@pytest.fixture(scope="module", autouse=True)
def tagged_stories():
    tag_stories([*VALID_STORIES, *(story for story, _ in INVALID_STORIES + CLAIMS)])


@pytest.mark.parametrize("story", VALID_STORIES)
def test_valid_story_passes_gate(story):
    assert get_findings(GATED_LOAN, story) == set()


@pytest.mark.parametrize(("story", "expected_kind"), INVALID_STORIES)
def test_invalid_story_fails_gate(story, expected_kind):
    assert expected_kind in {kind for kind, _ in get_findings(GATED_LOAN, story)}


@pytest.mark.parametrize("case_fields", [LOAN, GATED_LOAN], ids=["other_tool", "gated"])
@pytest.mark.parametrize(("story", "expected_quote"), CLAIMS)
def test_unsupported_claim_is_quoted(case_fields, story, expected_quote):
    (finding,) = read_story(case_fields, story).findings
    assert finding.kind == "unsupported"
    assert expected_quote in finding.detail
    assert expected_quote in finding.quote


def test_what_if_without_counterfactuals_fails_gate():
    assert ("counterfactual", "dur_m") in get_findings(GATED_LOAN | {"counterfactuals": None}, DECISION + WHAT_IF)


def test_what_if_may_quote_a_label_that_names_another_feature():
    label = "owned, or paid from yearly income"
    levels = [{"value": "rent", "label": "rented"}, {"value": "own", "label": label}]
    case_fields = GATED_LOAN | {
        "vocabulary": {"features": {"housing": {"kind": "category", "description": "housing", "levels": levels}}},
        "counterfactuals": [{"changes": {"housing": "own"}, "score": 0.2}],
    }
    story = f"{DECISION}With your housing changed to “{label}”, it would have been approved."
    assert get_findings(case_fields, story) == set()


def test_wrong_time_unit_fails_gate():
    term = LOAN["contributions"][0] | {"description": "loan term in months"}
    story = DECISION + "Your loan term is 48 years." + WHAT_IF
    assert ("value", "dur_m") in get_findings(GATED_LOAN | {"contributions": [term]}, story)
