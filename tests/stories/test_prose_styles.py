"""Tool-specific layouts, encodings and wordings, and unparsed text that must produce a finding."""

import pytest

from tests.stories.prose_cases import (
    CHURN,
    HEART,
    HIRING,
    HOUSE,
    LOAN,
    build_contributions,
    get_findings,
    get_signs,
    tag_stories,
)

GYM = {
    "outcome": "the member cancels",
    "opposite": "the member stays",
    "score": 0.7,
    "contributions": build_contributions(
        ("TotalFees", "Total amount billed to the member", 940, 0.2),
        ("MonthlyFees", "Amount billed to the member each month", 47, -0.12),
        ("Plan_Family", "", 0, 0.08),
        ("tier", "Membership tier (1: bronze, 2: silver, 3: gold)", 2, -0.05),
        ("visits_z", "Visits, standardised", -1.4, 0.04),
    ),
}
TENANT = {
    "outcome": "the applicant is a good risk",
    "opposite": "the applicant is a bad risk",
    "score": 0.38,
    "contributions": build_contributions(
        ("cur", "Status of the current account (0: no account, 1: below 0 EUR, 2: 0 to 300 EUR)", 1, -0.14),
        ("sav", "Status of the savings account (0: no savings, 1: below 150 EUR, 2: over 600 EUR)", 2, 0.07),
        ("months", "Lease duration in months", 12, 0.05),
    ),
}
PAYROLL = GYM | {"contributions": build_contributions(("pay", "Salary, in thousands of dollars", 52, 0.2))}
TERM_SENTENCE = "The loan term counted against you. "
FREEFORM_LOAN = LOAN | {"story_type": "whole"}

DIRECTION_CASES = [
    (
        TENANT,
        "The savings account status lowered the risk, but the current account status raised it.",
        {"sav": 1, "cur": -1},
    ),
    (TENANT, "Their current account, which is below 0 EUR, increased the risk of default.", {"cur": -1}),
    (
        TENANT,
        "The negative effect of the current account outweighed the benefit of the short lease duration.",
        {"cur": -1, "months": 1},
    ),
    (
        HEART,
        "### Raising the risk\n- Cholesterol\n- Smoking\n### Lowering the risk\n- Age",
        {"chol": 1, "smoker": 1, "Age": -1},
    ),
    (HEART, "Negative factors: age and maximum heart rate.", {"Age": -1, "thalach": -1}),
    (HOUSE, "| Floor area | 2,400 | +$61,000 |\n| Year built | 1931 | -$18,000 |", {"sqft": 1, "built": -1}),
    (
        HEART,
        "There is a 16% chance that she is healthy. Her age boosted this chance. Smoking cut it.",
        {"Age": -1, "smoker": 1},
    ),
    (HEART, "Cholesterol raised the risk, as did smoking.", {"chol": 1, "smoker": 1}),
    (HEART, "Her cholesterol put upward pressure on the risk.", {"chol": 1}),
    (HIRING, "Neither your experience nor your referral helped.", {"yrs_exp": -1, "referred": -1}),
    (
        GYM,
        "The features MonthlyFees (Amount billed to the member each month) and tier decrease the predicted value, "
        "while TotalFees (Total amount billed to the member) and visits_z (Visits, standardised) increase it.",
        {"MonthlyFees": -1, "tier": -1, "TotalFees": 1, "visits_z": 1},
    ),
    (
        GYM | {"outcome": "making an insurance claim", "opposite": None},
        "The claim risk is 70%. Total fees raised the risk, while monthly fees helped.",
        {"TotalFees": 1, "MonthlyFees": -1},
    ),
    (CHURN, "Her tenure guards against churn.", {"tenure": -1}),
    (GYM, "Total fees raised the risk, while monthly fees trimmed it.", {"TotalFees": 1, "MonthlyFees": -1}),
]
VALID_STORIES = [
    (TENANT, "Their savings of over 600 EUR helped."),
    (GYM, "Not being on the family plan raised the risk."),
    (GYM, "The silver tier lowered the risk."),
    (GYM, "Low visits raised the risk."),
    (PAYROLL, "The salary of $52,000 raised the risk."),
    (GYM | {"contributions": build_contributions(("pay", "Salary in 1000s", 52, 0.2))}, "A salary of 52,000 hurt."),
    (
        GYM | {"contributions": build_contributions(("work", "Weekly working time", 40, 0.2))},
        "A working time of 40 hours raised the risk.",
    ),
    (GYM, "Total fees (940 vs. 610) raised the risk."),
    (GYM, "The member's total fees, or what they have been billed so far, raised the risk."),
    (GYM, "Total fees raised the risk by 20 percentage points."),
    (HOUSE, "The floor area added about $60,000."),
    (
        HEART | {"contributions": build_contributions(("temp", "temperature in kelvin", 311, 0.1))},
        "The temperature of 311 K raised the risk.",
    ),
    (LOAN, TERM_SENTENCE + "Your late payments had minimal impact."),
    (LOAN, TERM_SENTENCE + "Your income is above average."),
    (LOAN, "The loan term counted against you, as the average is 20 months."),
]
INVALID_STORIES = [
    (GYM, "The family plan raised the risk.", "value", "Plan_Family"),
    (GYM, "The gold tier lowered the risk.", "value", "tier"),
    (GYM | {"score": None}, "Total fees raised the risk by 10%.", "value", "TotalFees"),
    (GYM, "Total fees raised the risk that the member will cancel within six months.", "invented", None),
    (GYM | {"score": None}, "The risk was increased by 10% due to total fees.", "value", "TotalFees"),
    (PAYROLL, "The salary of $520,000 raised the risk.", "value", "pay"),
    (PAYROLL, "The salary of $25,000 raised the risk.", "value", "pay"),
    (GYM, "High visits raised the risk.", "value", "visits_z"),
    (GYM, "Total fees raised the risk by 35 percentage points.", "value", "TotalFees"),
    (HOUSE, "The floor area added about $90,000.", "value", "sqft"),
    (HOUSE, "It was built in 1975, which lowered the price.", "value", "built"),
    (LOAN, TERM_SENTENCE + "You have been turned away 14 times.", "invented", None),
    (LOAN, TERM_SENTENCE + "Your income of 52,340 is what sank you.", "direction", "inc"),
    (LOAN, "The loan term had minimal impact. Your income helped.", "rank", "dur_m"),
    (FREEFORM_LOAN, TERM_SENTENCE + "Your income is above average.", "unclear", "inc"),
    (FREEFORM_LOAN, "The loan term counted against you, as the average is 20 months.", "value", "dur_m"),
]


@pytest.fixture(scope="module", autouse=True)
def tagged_stories():
    tag_stories(case[1] for case in DIRECTION_CASES + VALID_STORIES + INVALID_STORIES)


@pytest.mark.parametrize(
    ("case_fields", "story", "expected"), DIRECTION_CASES, ids=[story for _, story, _ in DIRECTION_CASES]
)
def test_reader_extracts_signs(case_fields, story, expected):
    assert get_signs(case_fields, story) == set(expected.items())
    assert get_findings(case_fields, story) == set()


@pytest.mark.parametrize(("case_fields", "story"), VALID_STORIES, ids=[story for _, story in VALID_STORIES])
def test_valid_story_has_no_findings(case_fields, story):
    assert get_findings(case_fields, story) == set()


@pytest.mark.parametrize(
    ("case_fields", "story", "kind", "feature"), INVALID_STORIES, ids=[case[1] for case in INVALID_STORIES]
)
def test_invalid_story_has_only_expected_finding(case_fields, story, kind, feature):
    assert get_findings(case_fields, story) == {(kind, feature)}


def test_usual_effect_does_not_overrule_actual_effect():
    story = "Smoking typically lowers the risk, but here it raised the risk."
    assert get_signs(HEART, story) == {("smoker", 1)}
