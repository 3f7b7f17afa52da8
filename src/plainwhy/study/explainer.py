"""Evaluate an LLM as an explainer, given only rows and the model's predictions."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from more_itertools import chunked

from plainwhy.llm.base import LLMRequest
from plainwhy.llm.client import LLMClient
from plainwhy.llm.prompts import PromptLibrary
from plainwhy.models.predictor import Predictor
from plainwhy.study.baselines import MAX_NAMED_FEATURES, list_answer_kinds, sample_random_answer
from plainwhy.study.columns import RowValues
from plainwhy.study.parsing import parse_reply
from plainwhy.study.scoring import score_answers
from plainwhy.study.settings import StudyProfile
from plainwhy.study.types import AnswerKind, Answers, Exchange, FormatErrorCounts, RoleScores, StudyTask

# The prompts of these kinds omit the model's predictions, so one request serves all models.
MODEL_FREE_KINDS: tuple[AnswerKind, ...] = ("predictions", "probabilities")
COEFFICIENT_ROWS = 25
MAX_LISTED_LEVELS = 12


@dataclass(frozen=True)
class Question:
    kind: AnswerKind
    model: str | None
    rows: list[int]

    @property
    def answer_rows(self) -> list[int]:
        return self.rows[:1] if self.kind == "coefficients" else self.rows


def evaluate_explainer(
    task: StudyTask,
    predictors: Mapping[str, Predictor],
    client: LLMClient,
    prompts: PromptLibrary,
    profile: StudyProfile,
) -> tuple[RoleScores, list[Exchange]]:
    answers = {model_name: Answers(repeats=[[] for _ in task.repeated]) for model_name in task.references}
    exchanges: list[Exchange] = []
    error_counts: list[tuple[str | None, FormatErrorCounts]] = []
    for is_repeat, questions in (
        (False, list(_iter_questions(task, profile))),
        (True, list(_iter_repeat_questions(task, profile))),
    ):
        requests = [_build_request(question, task, prompts, profile) for question in questions]
        replies = client.generate_replies(
            requests, title="Asking again" if is_repeat else "Asking", bypass_cache=is_repeat
        )
        for question, request, reply in zip(questions, requests, replies, strict=True):
            parsed_answers, counts = parse_reply(reply, question.kind, task, question.answer_rows)
            error_counts.append((question.model, counts))
            exchanges.append(
                Exchange(
                    role="explainer",
                    kind="stability" if is_repeat else question.kind,
                    model=question.model,
                    rows=question.rows,
                    question=request.messages[-1].content,
                    reply=reply,
                )
            )
            for model_name in [question.model] if question.model else answers:
                if is_repeat:
                    for row_index, names in zip(question.rows, parsed_answers, strict=True):
                        answers[model_name].repeats[task.repeated.index(row_index)].append(names)
                else:
                    getattr(answers[model_name], question.kind).extend(parsed_answers)
    return score_answers(task, answers, predictors, role="explainer", error_counts=error_counts), exchanges


def _iter_questions(task: StudyTask, profile: StudyProfile) -> Iterator[Question]:
    row_indices = list(range(len(task.rows)))
    kinds_by_model = dict.fromkeys(
        (kind, None if kind in MODEL_FREE_KINDS else model_name)
        for model_name in task.references
        for kind in list_answer_kinds(task, model_name)
    )
    for kind, model_name in kinds_by_model:
        for batch in (
            [row_indices[:COEFFICIENT_ROWS]] if kind == "coefficients" else chunked(row_indices, profile.batch_rows)
        ):
            yield Question(kind, model_name, batch)


def _iter_repeat_questions(task: StudyTask, profile: StudyProfile) -> Iterator[Question]:
    rng = np.random.default_rng(profile.seed)
    for model_name in task.references:
        for batch in chunked(rng.permutation(task.repeated * profile.repeats).tolist(), profile.batch_rows):
            yield Question("influential", model_name, batch)


def _build_request(question: Question, task: StudyTask, prompts: PromptLibrary, profile: StudyProfile) -> LLMRequest:
    kind, rng = question.kind, np.random.default_rng(profile.seed)
    predictions = task.references[question.model].answers.predictions if question.model else [None] * len(task.rows)
    # Synthetic rows with random answers show the format, so copying them scores at chance.
    examples = [
        _format_row(
            [column.sample_value(rng) for column in task.columns],
            None if kind in MODEL_FREE_KINDS else sample_random_answer("predictions", task, rng),
            task,
        )
        | {"answer": format_answer(sample_random_answer(kind, task, rng), kind, task)}
        for _ in range(min(2, profile.batch_rows))
    ]
    messages = prompts.render(
        kind,
        voice=task.voice,
        target=task.target,
        classes=task.classes,
        focus=None if task.focus is None else task.classes[task.focus],
        columns=[
            {
                "name": column.name,
                "description": column.feature.description,
                "unit": column.feature.unit,
                "range": [column.format_cell(column.low), column.format_cell(column.high)]
                if column.is_numeric
                else None,
                "levels": [column.format_cell(level.value) for level in column.feature.levels[:MAX_LISTED_LEVELS]],
            }
            for column in task.columns
        ],
        examples=examples,
        rows=[_format_row(task.rows[row_index], predictions[row_index], task) for row_index in question.rows],
    )
    return LLMRequest(
        messages=messages, max_tokens=8 + len(question.answer_rows) * _estimate_answer_tokens(kind, task), personal=True
    )


def _format_row(row: RowValues, prediction: float | None, task: StudyTask) -> dict[str, Any]:
    cells = " | ".join(column.format_cell(cell) for column, cell in zip(task.columns, row, strict=True))
    return {"cells": cells, "result": None if prediction is None else format_answer(prediction, "predictions", task)}


def format_answer(answer: Any, kind: AnswerKind, task: StudyTask) -> str:
    """Serialize `answer` in the format that `parse_reply` expects."""
    if kind == "predictions":
        return task.classes[int(answer)] if task.classes else f"{answer:.6g}"
    if kind == "counterfactuals":
        columns = dict(zip(task.names, task.columns, strict=True))
        answer = {
            name: value if columns[name].is_numeric else columns[name].format_cell(value)
            for name, value in answer.items()
        }
    return json.dumps(answer, ensure_ascii=False)


def _estimate_answer_tokens(kind: AnswerKind, task: StudyTask) -> int:
    """Return a token limit for one row's answer, allowing one token per digit."""
    name_tokens = sorted((len(name) // 2 + 3 for name in task.names), reverse=True)
    value_tokens = [
        len(column.format_cell(level.value)) // 3 for column in task.columns for level in column.feature.levels
    ]
    match kind:
        case "predictions" | "probabilities":
            return 6 + max([8, *(len(name) // 2 for name in task.classes)])
        case "influential":
            return 6 + sum(name_tokens[:MAX_NAMED_FEATURES])
        case "counterfactuals":
            return 6 + sum(name_tokens[:MAX_NAMED_FEATURES]) + MAX_NAMED_FEATURES * max([8, *value_tokens])
        case "explanations":
            return 70
        case _:
            return 6 + 5 * len(task.columns)
