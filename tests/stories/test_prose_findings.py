import pytest

from plainwhy.stories.checker import prose
from tests.stories.prose_cases import CHURN, HEART, HIRING, HOUSE, LOAN, get_findings, read_story, tag_stories

TERM_SENTENCE = "The loan term counted against you. "
HOUSING_LEVELS = [
    {"value": "rent", "label": "rented"},
    {"value": "own", "label": "owned"},
    {"value": "free", "label": "free"},
]
HOUSING_VOCABULARY = {"features": {"housing": {"kind": "category", "description": "housing", "levels": HOUSING_LEVELS}}}
SAVINGS_LEVELS = [
    {"value": "A", "label": "under 100", "says": "you keep less than 100 euros aside"},
    {"value": "B", "label": "100 to 499", "says": "you keep 100 to 499 euros aside"},
]
SAVINGS_CASE = LOAN | {
    "contributions": [
        {"feature": "sav", "description": "savings", "value": "A", "label": "under 100", "contribution": 1}
    ],
    "vocabulary": {"features": {"sav": {"kind": "category", "description": "savings", "levels": SAVINGS_LEVELS}}},
}

VALID_STORIES = [
    (SAVINGS_CASE, "They keep less than 100 euros aside, which counted against them."),
    (SAVINGS_CASE, "Your savings are under 100 euros, which made “bad” more likely."),
    (LOAN, "Your loan term of forty-eight months counted against you."),
    (LOAN, "Your income of about $52,000 helped."),
    (LOAN, "Your income of 52k helped, as the average income is 31,000."),
    (LOAN, "Your income of over 50,000 helped."),
    (LOAN, "Your card utilisation of 63% counted against you."),
    (LOAN, "Your rented housing counted against you."),
    (LOAN, "Not owning a house counted against you."),
    (LOAN, "Your housing situation counted against you."),
    (LOAN, "Your 4-year loan term counted against you."),
    (HEART, "Her resting blood pressure (132) raised the risk by 3 percentage points."),
    (HEART, "The model gives her an 84% probability of heart disease. Being a smoker raised the risk."),
    (
        HEART,
        "There is a 16% chance that she is healthy. Her cholesterol mattered more than smoking: both raised the risk.",
    ),
    (HOUSE, "The estimated price is about $410,000. The floor area of 2,400 square feet raised it."),
    (LOAN, "Your application was declined. The main reason is the loan term."),
    (LOAN, TERM_SENTENCE + "With a loan term of 24 months, it would have been approved."),
    (LOAN, TERM_SENTENCE + "Had the term been 24 months instead of 48, we would have approved it."),
    (LOAN, TERM_SENTENCE + "A shorter term would have changed the decision."),
    (LOAN | {"counterfactuals": None}, TERM_SENTENCE + "With a higher income, it might have been approved."),
    (LOAN | {"counterfactuals": []}, TERM_SENTENCE + "No change that we tried would have led to approval."),
    (LOAN, TERM_SENTENCE + "This may suggest that your job counted against you."),
]
INVALID_STORIES = [
    (SAVINGS_CASE, "They keep 100 to 499 euros aside, which counted against them.", "value", "sav"),
    (SAVINGS_CASE | {"vocabulary": None}, "Your savings of 100 to 499 euros counted against you.", "value", "sav"),
    (SAVINGS_CASE, "Your savings made “good” more likely.", "direction", "sav"),
    (LOAN, "Your loan term of 36 months counted against you.", "value", "dur_m"),
    (LOAN, "The thirty-six-month term counted against you.", "value", "dur_m"),
    (LOAN, "Your income of under 50,000 helped.", "value", "inc"),
    (LOAN, "Your card utilisation is 36%, which counted against you.", "value", "util"),
    (LOAN, "Having two late payments helped.", "value", "n_late"),
    (LOAN, "The applicant owns a house, which increased the risk.", "value", "housing"),
    (LOAN, "You own your home, which counted against you.", "value", "housing"),
    (LOAN | {"vocabulary": HOUSING_VOCABULARY}, "Your free housing counted against you.", "value", "housing"),
    (HEART, "Being a non-smoker raised the risk.", "value", "smoker"),
    (HEART, "Being male lowered the risk.", "value", "sex"),
    (HEART, "Being 58 years old lowered the risk.", "value", "Age"),
    (CHURN, "Her two-year contract raised the risk of churn.", "value", "Contract"),
    (CHURN, "Having no support calls raised the risk of churn.", "value", "support_calls"),
    (HIRING, "Your bachelor's degree helped.", "value", "degree"),
    (LOAN, "Your application was approved. " + TERM_SENTENCE, "outcome", None),
    (LOAN, "We are pleased to approve your application. " + TERM_SENTENCE, "outcome", None),
    (HEART, "The model predicts that she does not have heart disease. Smoking raised the risk.", "outcome", None),
    (HEART, "Her probability of heart disease is 48%. Smoking raised the risk.", "outcome", None),
    (HEART, "She has a 16% chance of heart disease. Smoking raised the risk.", "outcome", None),
    (HOUSE, "The estimated price is $350,000. The floor area raised the price.", "outcome", None),
    (LOAN, "The main reason is your card utilisation.", "rank", "util"),
    (HEART, "Smoking was the most important factor, raising the risk.", "rank", "smoker"),
    (HEART, "Smoking mattered more than her cholesterol: both raised the risk.", "rank", "smoker"),
    (HEART, "The second most important factor was her blood pressure, which raised the risk.", "rank", "trestbps"),
    (LOAN, TERM_SENTENCE + "Your postcode also counted against you.", "invented", None),
    (LOAN, "The loan term and your criminal record counted against you.", "invented", None),
    (LOAN, TERM_SENTENCE + "Another reason is your nationality.", "invented", None),
    (LOAN, TERM_SENTENCE + "You changed jobs recently, which hurt your chances.", "invented", None),
    (HEART, "Smoking raised the risk. Her family history of cancer also increased the risk.", "invented", None),
    (LOAN, TERM_SENTENCE + "With a loan term of 36 months, it would have been approved.", "counterfactual", "dur_m"),
    (LOAN, TERM_SENTENCE + "With a term of 24 months or less, it would have been approved.", "counterfactual", "dur_m"),
    (LOAN, TERM_SENTENCE + "A longer term would have changed the decision.", "counterfactual", "dur_m"),
    (LOAN, TERM_SENTENCE + "If your income were higher, we would approve it.", "counterfactual", "inc"),
    (LOAN, TERM_SENTENCE + "With a term of 24 months, it would still have been declined.", "counterfactual", "dur_m"),
    (
        LOAN,
        "Your income hurt your chances, but with a term of 24 months it would have been approved.",
        "direction",
        "inc",
    ),
    (LOAN, "Your income hurt your chances, as it is not as high as it could have been.", "direction", "inc"),
    (LOAN, TERM_SENTENCE + "Your employment counted against you.", "invented", None),
    (LOAN, TERM_SENTENCE + "Your income also played a role.", "unclear", "inc"),
    (LOAN, TERM_SENTENCE + "Your income torpedoed the application.", "direction", "inc"),
    (LOAN, TERM_SENTENCE + "Your income had no effect.", "direction", "inc"),
    (LOAN, "", "unclear", None),
    (LOAN, "Thank you for your patience.", "unclear", None),
    (LOAN, "Your income is 52,340.", "unclear", None),
    (LOAN, TERM_SENTENCE * 1000, "unclear", None),
]


@pytest.fixture(scope="module", autouse=True)
def tagged_stories():
    tag_stories(case[1] for case in VALID_STORIES + INVALID_STORIES)


@pytest.mark.parametrize(("case_fields", "story"), VALID_STORIES, ids=[story for _, story in VALID_STORIES])
def test_valid_story_has_no_findings(case_fields, story):
    assert get_findings(case_fields, story) == set()


@pytest.mark.parametrize(
    ("case_fields", "story", "kind", "feature"), INVALID_STORIES, ids=[case[1][:99] for case in INVALID_STORIES]
)
def test_invalid_story_has_only_expected_finding(case_fields, story, kind, feature):
    assert get_findings(case_fields, story) == {(kind, feature)}


def test_statement_quotes_are_verbatim():
    story = "Your loan was declined. **Your income** didn’t hurt your chances."
    assert [statement.quote for statement in read_story(LOAN, story).statements] == [
        "**Your income** didn’t hurt your chances."
    ]


def test_split_prose_handles_decimals_abbreviations_and_lists():
    text = "It is 2.5 vs.\nthe usual 3. Why?\n\nReasons:\n1. Age\n2. Income"
    assert prose.split_prose(text) == ["It is 2.5 vs. the usual 3.", "Why?", "Reasons:", "1. Age", "2. Income"]


def test_assumptions_returns_speculative_sentences():
    story = "The term hurt. This may suggest strain. Income helped, possibly as a cushion. It was signed in May."
    assert prose.extract_assumptions(story) == ["This may suggest strain.", "Income helped, possibly as a cushion."]


@pytest.mark.parametrize("fragment", ["income ", "(", "1,", "raised the ", "\u200b", "語 ", "5 MİLLİON "])
def test_repetitive_text_fails(fragment):
    assert get_findings(LOAN, fragment * (240 // len(fragment)))


def test_overlong_sentence_is_unclear():
    reading = read_story(LOAN, TERM_SENTENCE + "And " * 400)
    assert [finding.detail for finding in reading.findings] == ["The sentence is longer than 1,200 characters."]
