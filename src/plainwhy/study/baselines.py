"""Lower and upper baselines: random answers, and the reference answers."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from plainwhy.models.predictor import Predictor
from plainwhy.study.scoring import score_answers
from plainwhy.study.settings import StudyProfile
from plainwhy.study.types import AnswerKind, Answers, BaselineScores, RoleScores, StudyTask

MAX_NAMED_FEATURES = 3


def list_answer_kinds(task: StudyTask, model: str) -> list[AnswerKind]:
    """Return the answer kinds that can be scored for `model`."""
    expected = task.references[model].answers
    kinds: tuple[AnswerKind, ...] = ("predictions", "probabilities", "importance", "coefficients", "contributions")
    return [*(kind for kind in kinds if getattr(expected, kind)), "influential", "counterfactuals", "explanations"]


def sample_random_answer(kind: AnswerKind, task: StudyTask, rng: np.random.Generator) -> Any:
    """Return a well-formed random answer, independent of the row and the model."""
    column_count = len(task.columns)
    column_indices = rng.choice(
        column_count, rng.integers(1, max(1, min(MAX_NAMED_FEATURES, column_count - 1)) + 1), replace=False
    )
    match kind:
        case "predictions" if task.classes:
            return int(rng.integers(len(task.classes)))
        case "predictions":
            predictions = np.array(
                [reference.answers.predictions for reference in task.references.values()], dtype=float
            )
            return float(f"{rng.uniform(predictions.min(), predictions.max()):.3g}")
        case "probabilities":
            return round(rng.random(), 2)
        case "influential":
            return [task.columns[index].name for index in column_indices]
        case "counterfactuals":
            return {task.columns[index].name: task.columns[index].sample_value(rng) for index in column_indices}
        case "explanations":
            return None
        case _:
            return (rng.integers(1, 11, column_count) * rng.choice([-1, 1], column_count)).tolist()


def score_controls(task: StudyTask, predictors: Mapping[str, Predictor], profile: StudyProfile) -> BaselineScores:
    rng = np.random.default_rng(profile.seed)

    def build_random_answers(model_name: str) -> Answers:
        answers = Answers(
            repeats=[
                [sample_random_answer("influential", task, rng) for _ in range(profile.repeats)] for _ in task.repeated
            ]
        )
        for kind in list_answer_kinds(task, model_name):
            if kind != "explanations":
                setattr(
                    answers,
                    kind,
                    [
                        sample_random_answer(kind, task, rng)
                        for _ in range(1 if kind == "coefficients" else len(task.rows))
                    ],
                )
        return answers

    def build_reference_answers(model_name: str) -> Answers:
        expected = task.references[model_name].answers
        repeats = [[expected.influential[index]] * profile.repeats for index in task.repeated if expected.influential]
        return expected.model_copy(update={"repeats": repeats})

    def score_control(answers: dict[str, Answers]) -> RoleScores:
        scores = score_answers(task, answers, predictors, role="explainer")
        scores.unmeasured["comprehensibility"] = "A control writes no text."
        return scores

    return BaselineScores(
        rows=len(task.rows),
        quality={
            model_name: reference.quality for model_name, reference in task.references.items() if reference.quality
        },
        random=score_control({model_name: build_random_answers(model_name) for model_name in task.references}),
        reference=score_control({model_name: build_reference_answers(model_name) for model_name in task.references}),
    )
