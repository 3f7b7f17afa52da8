import pytest

from tests.stories.prose_cases import (
    BARE_LABEL,
    CHURN,
    FLOWER,
    FRAUD,
    GOOD_RISK,
    HEALTHY_HEART,
    HEART,
    HIRING,
    HOUSE,
    LOAN,
    get_findings,
    get_signs,
    tag_stories,
)

DIRECTION_CASES = [
    (HEART, "High cholesterol increased the risk of heart disease.", {"chol": 1}),
    (HEART, "Her cholesterol of 286 contributed positively to the prediction.", {"chol": 1}),
    (HEART, "At 41, her age was a protective factor.", {"Age": -1}),
    (HEART, "Her young age helped lower the predicted risk.", {"Age": -1}),
    (HEART, "Her age worked in her favour, while smoking counted against her.", {"Age": -1, "smoker": 1}),
    (HEART, "Smoking is a well-known risk factor.", {"smoker": 1}),
    (HEART, "Her maximum heart rate raised the likelihood of being healthy.", {"thalach": -1}),
    (HEART, "Her age pushed the prediction towards not having heart disease.", {"Age": -1}),
    (HEART, "The risk was pushed up by her resting blood pressure.", {"trestbps": 1}),
    (HEART, "The risk was slightly reduced by her age.", {"Age": -1}),
    (HEART, "Being female lowered her chances of developing the condition.", {"sex": -1}),
    (HEART, "Her blood pressure mattered too. It nudged the probability upward.", {"trestbps": 1}),
    (HEART, "Her age had a mitigating effect.", {"Age": -1}),
    (HEART, "Her cholesterol further added to the risk, but her age partly offset this.", {"chol": 1, "Age": -1}),
    (HEART, "Her elevated cholesterol strongly suggested heart disease.", {"chol": 1}),
    (HEART, "Despite her age, the model predicted that she has heart disease.", {"Age": -1}),
    (HEART, "Her age was outweighed by her cholesterol.", {"Age": -1, "chol": 1}),
    (HEART, "Her age was not enough to outweigh her cholesterol.", {"Age": -1, "chol": 1}),
    (HEART, "Her tobacco use raised the risk.", {"smoker": 1}),
    (HEART, "Her cholesterol (286) is high, which is associated with a higher risk of heart disease.", {"chol": 1}),
    (HEART, "Her age had a negative effect on her chance of heart disease, lowering her risk.", {"Age": -1}),
    (HEART, "Her age made heart disease less likely.", {"Age": -1}),
    (HEART, "- **Cholesterol**: increases the risk\n- **Age**: decreases the risk", {"chol": 1, "Age": -1}),
    (HEALTHY_HEART, "Her age further supported this prediction.", {"Age": -1}),
    (HEALTHY_HEART, "Her age contributed to the low probability of heart disease.", {"Age": -1}),
    (HEALTHY_HEART, "Her age contributed positively to the prediction of no heart disease.", {"Age": -1}),
    (HEALTHY_HEART, "Her age increased the model's confidence.", {"Age": -1}),
    (HEALTHY_HEART, "Her age helped keep the overall risk low.", {"Age": -1}),
    (HEALTHY_HEART, "Her cholesterol slightly increased her chances.", {"chol": 1}),
    (HEALTHY_HEART, "Her cholesterol pushed the prediction slightly higher.", {"chol": 1}),
    (LOAN, "The main reason is your loan term.", {"dur_m": 1}),
    (LOAN, "Your application was declined because of the loan term.", {"dur_m": 1}),
    (LOAN, "The 48-month term counted against you, but your income helped.", {"dur_m": 1, "inc": -1}),
    (LOAN, "Your income had a positive effect on your application.", {"inc": -1}),
    (LOAN, "Your income improved your chances of approval.", {"inc": -1}),
    (LOAN, "Your earnings improved your chances.", {"inc": -1}),
    (LOAN, "Renting hurt your chances. So did your card utilisation.", {"housing": 1, "util": 1}),
    (LOAN, "Your income did not help.", {"inc": 1}),
    (LOAN, "You have no late payments. That spoke for you.", {"n_late": -1}),
    (LOAN, "On the plus side, you have no late payments.", {"n_late": -1}),
    (
        LOAN,
        "The term, your housing and your card utilisation all weighed against you.",
        {"dur_m": 1, "housing": 1, "util": 1},
    ),
    (GOOD_RISK, "The long loan term increased the perceived risk.", {"dur_m": -1}),
    (GOOD_RISK, "The long loan term raised the likelihood of being classified as a bad risk.", {"dur_m": -1}),
    (GOOD_RISK, "The loan term lowered the probability of being a good risk.", {"dur_m": -1}),
    (GOOD_RISK, "The customer's income reduced the risk of default.", {"inc": 1}),
    (GOOD_RISK, "The customer's income had a positive impact on their creditworthiness.", {"inc": 1}),
    (GOOD_RISK, "The loan term negatively affected the prediction.", {"dur_m": -1}),
    (GOOD_RISK, "The loan term pushed the model towards a bad rating.", {"dur_m": -1}),
    (GOOD_RISK, "The loan term was seen as risky.", {"dur_m": -1}),
    (GOOD_RISK, "The long loan term raised concerns about repayment.", {"dur_m": -1}),
    (GOOD_RISK, "The absence of late payments slightly mitigated the negative prediction.", {"n_late": 1}),
    (GOOD_RISK, "The loan term negatively impacted their risk assessment.", {"dur_m": -1}),
    (HEART, "Her age slightly reduced the impact of other risk factors.", {"Age": -1}),
    (HEART, "Her smoking further compounded the risk.", {"smoker": 1}),
    (BARE_LABEL, "Your application was declined. Your income helped you.", {"inc": -1}),
    (
        BARE_LABEL,
        "The loan term pushed the model towards class 1, and income towards class 0.",
        {"dur_m": 1, "inc": -1},
    ),
    (CHURN, "Her long tenure makes her more likely to stay.", {"tenure": -1}),
    (
        CHURN,
        "The monthly charges drove the churn risk up, whereas tenure pulled it down.",
        {"MonthlyCharges": 1, "tenure": -1},
    ),
    (CHURN, "Seven support calls increased the odds of leaving.", {"support_calls": 1}),
    (
        HIRING,
        "Your coding test score was a real strength, but your experience held you back.",
        {"test": 1, "yrs_exp": -1},
    ),
    (HIRING, "Having no referral made a rejection more likely.", {"referred": -1}),
    (HIRING, "Your doctorate counted in your favour.", {"degree": 1}),
    (FRAUD, "V14 (SHAP +2.1) stood out. V4 pointed to a legitimate payment.", {"V14": 1, "V4": -1}),
    (FRAUD, "The amount was a red flag.", {"amt_usd": 1}),
    (HOUSE, "The floor area raised the price, while the year built pulled it down.", {"sqft": 1, "built": -1}),
    (HOUSE, "The slate roof added $4,000 to the estimate.", {"roof": 1}),
    (HOUSE, "The year built took about $18,000 off the value.", {"built": -1}),
    (
        FLOWER,
        "The petal length points to virginica, though the sepal width favours versicolor.",
        {"petal_length": 1, "sepal_width": -1},
    ),
]


@pytest.fixture(scope="module", autouse=True)
def tagged_stories():
    tag_stories(story for _, story, _ in DIRECTION_CASES)


@pytest.mark.parametrize(
    ("case_fields", "story", "expected"), DIRECTION_CASES, ids=[story for _, story, _ in DIRECTION_CASES]
)
def test_reader_extracts_signs(case_fields, story, expected):
    assert get_signs(case_fields, story) == set(expected.items())


@pytest.mark.parametrize(
    ("case_fields", "story", "expected"), DIRECTION_CASES, ids=[story for _, story, _ in DIRECTION_CASES]
)
def test_negated_contributions_produce_direction_findings(case_fields, story, expected):
    negated_contributions = [
        item | {"contribution": -expected[item["feature"]] * abs(item["contribution"])}
        if item["feature"] in expected
        else item
        for item in case_fields["contributions"]
    ]
    assert get_findings(case_fields | {"contributions": negated_contributions}, story) >= {
        ("direction", name) for name in expected
    }


def test_later_contradiction_is_detected():
    story = "Your income helped. The loan term hurt your chances. In short, your income counted against you."
    assert get_findings(LOAN, story) == {("direction", "inc")}


def test_contradiction_beside_another_feature_is_detected():
    story = "Her age lowered the risk. Smoking raised the risk, and her age increased the risk as well."
    assert get_findings(HEART, story) == {("direction", "Age")}


def test_loose_summary_does_not_overrule_plain_statement():
    story = "Her age lowered the risk. Overall, the prediction was driven by her cholesterol, smoking and age."
    assert get_findings(HEART, story) == set()


def test_speculation_produces_no_finding():
    story = "Her cholesterol raised the risk, possibly because a poor diet at her age increases the risk."
    assert get_findings(HEART, story) == set()


def test_valence_is_unclear_without_label_vocabulary():
    assert get_findings(BARE_LABEL, "Your income counted against you.") == {("unclear", "inc")}


def test_vocabulary_defines_label_valence():
    verdicts = {"1": {"says": "you were placed in band one", "would": "placed you there", "welcome": False}}
    case_fields = BARE_LABEL | {"vocabulary": {"voice": {"verdicts": verdicts}, "features": {}}}
    assert get_signs(case_fields, "Your income counted against you.") == {("inc", 1)}
