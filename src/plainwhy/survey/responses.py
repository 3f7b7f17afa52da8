"""Read saved responses, and keep those that are complete and pass the attention check."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from plainwhy.errors import InputError
from plainwhy.files import read_json
from plainwhy.survey.questions import ATTENTION
from plainwhy.survey.types import Questionnaire, SurveyKey, SurveyQuestion, SurveyResponse


class ScoredAnswer(NamedTuple):
    question: SurveyQuestion
    text: str
    seconds: float  # time spent on the whole step

    @property
    def success(self) -> bool:
        if self.question.options:
            return self.text in self.question.right
        return any(re.search(rf"\b{re.escape(word)}(e?s)?\b", self.text, re.I) for word in self.question.right)


@dataclass
class ResponseSet:
    answers: list[ScoredAnswer] = field(default_factory=list)
    status_counts: Counter[tuple[str, str]] = field(default_factory=Counter)  # respondents by (questionnaire, status)
    unusable: list[str] = field(default_factory=list)  # one error message per skipped file


def read_responses(key: SurveyKey, files: Iterable[Path]) -> ResponseSet:
    questionnaires = {item.fingerprint: item for item in key.questionnaires}
    responses, seen_respondents = ResponseSet(), set()
    for file in files:
        try:
            response = read_json(file, SurveyResponse)
        except InputError as error:
            responses.unusable.append(str(error))
            continue
        if not (questionnaire := questionnaires.get(response.questionnaire)):
            responses.unusable.append(f"{file} answers another survey. Analyse it with that survey's directory.")
            continue
        answers = _match_answers(questionnaire, response)
        if response.respondent in seen_respondents:
            status = "duplicate"
        elif answers is None:
            status = "incomplete"
        elif not all(answer.success for answer in answers if answer.question.measure == ATTENTION):
            status = "inattentive"
        else:
            status = "kept"
            responses.answers += answers
        seen_respondents.add(response.respondent)
        responses.status_counts[questionnaire.name, status] += 1
    return responses


def _match_answers(questionnaire: Questionnaire, response: SurveyResponse) -> list[ScoredAnswer] | None:
    """Return the answers, or None unless they cover exactly one variant of each draw and the closing steps."""
    steps_by_id = {step.id: step for step in response.steps}
    expected_steps = list(questionnaire.closing)
    for draw in questionnaire.draws:
        expected_steps += next((variant for variant in draw if variant[0].id in steps_by_id), draw[0])
    if sorted(step.id for step in expected_steps) != sorted(step.id for step in response.steps):
        return None
    answers = []
    for step in expected_steps:
        if len(steps_by_id[step.id].answers) != len(step.questions):
            return None
        for question, text in zip(step.questions, steps_by_id[step.id].answers, strict=True):
            if not (text in question.options if question.options else text.strip() or question.optional):
                return None
            answers.append(ScoredAnswer(question, text, steps_by_id[step.id].seconds))
    return answers
