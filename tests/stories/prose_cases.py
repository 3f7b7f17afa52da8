"""Synthetic decisions from several domains, for testing the prose reader."""

from plainwhy.stories.checker import prose
from plainwhy.stories.checker.types import CheckInput
from plainwhy.stories.checker.verifier import verify_reading


def build_contributions(*rows):
    return [dict(zip(("feature", "description", "value", "contribution"), row, strict=True)) for row in rows]


HEART = {
    "outcome": "the patient has heart disease",
    "opposite": "the patient does not have heart disease",
    "score": 0.84,
    "contributions": build_contributions(
        ("chol", "Serum cholesterol in mg/dl", 286, 0.21),
        ("thalach", "Maximum heart rate achieved", 172, -0.12),
        ("smoker", "Whether the patient smokes (0: no, 1: yes)", 1, 0.09),
        ("Age", "Age of the patient in years", 41, -0.06),
        ("trestbps", "Resting blood pressure (mm Hg)", 131.6, 0.03),
        ("sex", "Sex of the patient (0: female, 1: male)", 0, -0.02),
    ),
}
HEALTHY_HEART = HEART | {"score": 0.08}
LOAN = {
    "outcome": "bad",
    "opposite": "good",
    "decision": "bad",
    "score": 0.71,
    "threshold": 0.3,
    "contributions": build_contributions(
        ("dur_m", "loan term", 48, 0.2),
        ("housing", "housing", "rent", 0.12),
        ("inc", "yearly income", 52340, -0.08),
        ("util", "card utilisation", 0.634, 0.05),
        ("n_late", "late payments", 0, -0.03),
    ),
    "counterfactuals": [{"changes": {"dur_m": 24}, "score": 0.27}],
}
GOOD_RISK = LOAN | {
    "outcome": "the customer is a good risk",
    "opposite": "the customer is a bad risk",
    "decision": None,
    "threshold": None,
    "score": 0.09,
    "contributions": [item | {"contribution": -item["contribution"]} for item in LOAN["contributions"]],
}
BARE_LABEL = LOAN | {"outcome": 1, "opposite": 0, "decision": 1}
CHURN = {
    "outcome": "churn",
    "score": 0.9,
    "contributions": build_contributions(
        ("Contract", "", "month-to-month", 0.3),
        ("tenure", "", 61, -0.2),
        ("MonthlyCharges", "", 99.65, 0.1),
        ("support_calls", "", 7, 0.05),
    ),
}
HIRING = {
    "outcome": "hired",
    "opposite": "rejected",
    "decision": "rejected",
    "score": 0.2,
    "contributions": build_contributions(
        ("yrs_exp", "years of experience", 1, -0.3),
        ("test", "coding test score", 91, 0.15),
        ("degree", "degree", "PhD", 0.05),
        ("referred", "referral", False, -0.04),
    ),
}
FRAUD = {
    "outcome": "fraud",
    "opposite": "legitimate",
    "score": 0.95,
    "contributions": build_contributions(
        ("V14", "", -7.2, 2.1), ("amt_usd", "amount", 1890, 0.8), ("V4", "", 0.3, -0.4)
    ),
}
HOUSE = {
    "outcome": "price",
    "units": "target",
    "score": 412_300,
    "contributions": build_contributions(
        ("sqft", "floor area", 2400, 61_000), ("built", "year built", 1931, -18_000), ("roof", "roof", "slate", 4_000)
    ),
}
FLOWER = {
    "outcome": "virginica",
    "opposite": "versicolor",
    "decision": "virginica",
    "contributions": build_contributions(("petal_length", "", 5.8, 0.4), ("sepal_width", "", 2.2, -0.1)),
}


def read_story(case_fields, story):
    return prose.parse_prose([CheckInput(story=story, **case_fields)])[0]


def get_signs(case_fields, story):
    return {
        (statement.feature, statement.sign) for statement in read_story(case_fields, story).statements if statement.sign
    }


def get_findings(case_fields, story):
    """Return (kind, feature) pairs, excluding "omitted" so that `story` can mention a single feature."""
    verdict = verify_reading(CheckInput(story=story, **case_fields), read_story(case_fields, story))
    return {(finding.kind, finding.feature) for finding in verdict.findings if finding.kind != "omitted"}


def tag_stories(stories):
    """Fill the tagger's cache in one batch, which is several times faster than one call per test."""
    prose.parse_prose([CheckInput(story=story, **LOAN) for story in stories])
