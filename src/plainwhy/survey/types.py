"""Questionnaires and responses."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from plainwhy.canonical import Layout, hash_canonical

QuestionnaireName = Literal["own-story", "lay", "scientists", "comprehension"]


class SurveyQuestion(BaseModel):
    text: str
    options: list[str] = []  # empty for a free-text question
    shuffled: bool = False
    optional: bool = False
    # The following fields are stored only in the answer key, and never rendered on the page.
    measure: str  # the metric that the answer contributes to
    group: str = ""  # condition: story or plot, CFstory or LLMstory
    item: str = ""  # the image, or the question's number
    right: list[str] = []  # answers that count as a success; for free text, keywords


class Bar(BaseModel):
    text: str
    value: float


class Plot(BaseModel):
    towards: str  # the outcome that positive bars point to
    note: str
    bars: list[Bar]


class SurveyStep(BaseModel):
    """One timed screen."""

    id: str
    follows: bool = False  # never shuffled away from the previous step
    text: str = ""
    pictures: list[str] = []  # data URLs
    facts: list[tuple[str, str]] = []  # (label, value)
    plot: Plot | None = None
    story: str = ""
    echo: bool = False  # shows what the respondent wrote in the step before
    questions: list[SurveyQuestion]


class Questionnaire(BaseModel):
    name: QuestionnaireName
    title: str
    introduction: str
    # Indexed [draw][variant][step]. Each respondent gets one random variant per draw, with the steps shuffled.
    draws: list[list[list[SurveyStep]]]
    closing: list[SurveyStep] = []  # displayed last

    @property
    def fingerprint(self) -> str:
        return hash_canonical(_LAYOUT, self)[:16]

    def iter_steps(self) -> Iterator[SurveyStep]:
        yield from (step for draw in self.draws for variant in draw for step in variant)
        yield from self.closing


_LAYOUT: Layout = {
    Questionnaire: "name title introduction draws closing",
    SurveyStep: "id follows text pictures facts plot story echo questions",
    SurveyQuestion: "text options shuffled optional measure group item right",
    Plot: "towards note bars",
    Bar: "text value",
}


class SurveyKey(BaseModel):
    format_version: Literal[1] = 1
    questionnaires: list[Questionnaire]


class StepAnswers(BaseModel):
    id: str
    seconds: Annotated[float, Field(ge=0, allow_inf_nan=False)]
    answers: list[str]


class SurveyResponse(BaseModel):
    format_version: Literal[1]
    questionnaire: str  # its fingerprint
    respondent: str  # a random number
    steps: list[StepAnswers]  # in the order shown
