"""Questions that several questionnaires share."""

from plainwhy.survey.types import SurveyQuestion, SurveyStep

AGREEMENT_SCALE = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"]
CONFIDENCE_SCALE = ["Not at all sure", "Slightly sure", "Fairly sure", "Very sure", "Completely sure"]
ATTENTION = "attention"

_STATEMENTS = {
    "Ease": "The {aids} were easy for {me} to follow.",
    "Confidence": "With the {aids}, {i} would feel surer of having understood a decision than without them.",
    "Speed": "With the {aids}, {i} would understand a decision sooner than without them.",
    "Likeliness to use": "The {aids} add something of value, and I would like to use them{whom}.",
}


def build_likert_step(group: str, *, aids: str = "stories", for_others: bool = False) -> SurveyStep:
    lay_reader = "someone outside data science"
    words = (
        {"me": lay_reader, "i": lay_reader, "whom": f" for {lay_reader}"}
        if for_others
        else {"me": "me", "i": "I", "whom": ""}
    )
    statements = {measure: text.format(aids=aids, **words) for measure, text in _STATEMENTS.items()}
    if for_others:
        statements["Ease"] = statements["Ease"].replace("were", "would be")
    questions = [
        SurveyQuestion(text=text, options=AGREEMENT_SCALE, measure=measure, group=group, right=AGREEMENT_SCALE[3:])
        for measure, text in statements.items()
    ]
    return SurveyStep(
        id=f"opinion of {aids}{' for others' * for_others}", text="How far do you agree?", questions=questions
    )


def build_attention_check() -> list[list[SurveyStep]]:
    """Return the check as a draw, so that its position and its answer vary between respondents."""
    text = "This one only shows that you are reading. Please choose “{}”."
    questions = [
        SurveyQuestion(text=text.format(answer), options=AGREEMENT_SCALE, measure=ATTENTION, right=[answer])
        for answer in AGREEMENT_SCALE[:2]
    ]
    return [[SurveyStep(id=f"check {number}", questions=[question])] for number, question in enumerate(questions)]


def build_yes_no_question(text: str, measure: str, group: str) -> SurveyQuestion:
    return SurveyQuestion(text=text, options=["Yes", "No"], measure=measure, group=group, right=["Yes"])
