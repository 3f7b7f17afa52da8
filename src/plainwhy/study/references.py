"""Build a study task: its sample of rows, and the reference answers for each model."""

import logging
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from plainwhy.errors import MissingExtraError
from plainwhy.evidence.attributions.settings import AttributionSettings
from plainwhy.evidence.builder import EvidenceBuilder
from plainwhy.evidence.counterfactuals.generator import CounterfactualGenerator
from plainwhy.evidence.counterfactuals.settings import CounterfactualSettings
from plainwhy.evidence.model_context import ModelContext
from plainwhy.evidence.table_scoring import ScoredBatch, score_rows
from plainwhy.evidence.types import Evidence
from plainwhy.models.predictor import Predictor
from plainwhy.study import bootstrap
from plainwhy.study.encoding import build_columns, encode_frame, to_row_values
from plainwhy.study.reference_explainers import TARGET_INCREASE, ReferenceExplainers
from plainwhy.study.settings import PROJECT_TASK, StudyProfile
from plainwhy.study.types import AnswerKind, Answers, MetricScore, Reference, StudyTask

logger = logging.getLogger(__name__)

MAX_BACKGROUND_ROWS = 30_000
MAX_COLUMNS = 100  # the reference explainers are quadratic in the column count


def build_project_task(
    model_context: ModelContext, batch: ScoredBatch, evidence: Iterable[Evidence], profile: StudyProfile
) -> StudyTask:
    """Build the task for the project's model. The translator receives the evidence of the production stories."""
    order = np.random.default_rng(profile.seed).permutation(len(batch.rows.ids))
    row_indices = order[: profile.own_rows].tolist()
    evidence_by_id: dict[str, Evidence | None] = dict.fromkeys(batch.rows.ids[index] for index in row_indices)
    evidence_by_id |= {item.id: item for item in evidence if item.id in evidence_by_id}
    task = _build_task(PROJECT_TASK, model_context, batch, row_indices, profile)
    task.references["model"] = _build_reference(task, model_context, batch, row_indices, profile)
    task.references["model"].evidence = [evidence_by_id[batch.rows.ids[index]] for index in row_indices]
    return task


def build_benchmark_task(
    name: str, model_contexts: Mapping[str, ModelContext], test: pd.DataFrame, profile: StudyProfile
) -> StudyTask:
    row_indices = list(range(len(test)))[: profile.rows]
    batches = {model_name: score_rows(model_context, test) for model_name, model_context in model_contexts.items()}
    first_name = next(iter(model_contexts))
    task = _build_task(name, model_contexts[first_name], batches[first_name], row_indices, profile)
    for model_name, model_context in model_contexts.items():
        task.references[model_name] = reference = _build_reference(
            task, model_context, batches[model_name], row_indices, profile
        )
        reference.evidence = _build_evidence(model_context, score_rows(model_context, test.iloc[row_indices]), profile)
        reference.quality = _estimate_quality(model_context.predictor, batches[model_name])
    return task


def _build_task(
    name: str, model_context: ModelContext, batch: ScoredBatch, row_indices: list[int], profile: StudyProfile
) -> StudyTask:
    predictor, frame = model_context.predictor, batch.rows.frame.iloc[row_indices]
    return StudyTask(
        name=name,
        voice=model_context.schema.voice,
        target=model_context.columns.target,
        columns=build_columns(model_context.schema, pd.concat([_sample_background(model_context, profile), frame])),
        classes=predictor.classes,
        focus=1 if predictor.outcome is None and len(predictor.classes) == 2 else predictor.outcome,
        rows=to_row_values(frame),
        truth=[None if np.isnan(truth) else truth for truth in batch.truth[row_indices]],
        repeated=list(range(len(row_indices)))[: profile.stability_rows],  # the rows are already in random order
        references={},
    )


def _sample_background(model_context: ModelContext, profile: StudyProfile) -> pd.DataFrame:
    frame = model_context.background.frame
    return frame.sample(min(len(frame), MAX_BACKGROUND_ROWS), random_state=profile.seed)


def _build_reference(
    task: StudyTask, model_context: ModelContext, batch: ScoredBatch, row_indices: list[int], profile: StudyProfile
) -> Reference:
    predictor, scores = model_context.predictor, batch.scores[row_indices]
    decisions = predictor.decide(scores)
    score_columns = decisions if task.focus is None else np.full_like(decisions, task.focus)
    explained_scores = scores[np.arange(len(row_indices)), score_columns].tolist()
    background = encode_frame(_sample_background(model_context, profile), task.columns)
    rows = encode_frame(batch.rows.frame.iloc[row_indices], task.columns)
    explainers = ReferenceExplainers(predictor, task.columns, background, rows, score_columns.tolist(), profile)
    failure_reasons: dict[AnswerKind, str] = {}

    def run_explainer(kind: AnswerKind, library: str, method: Callable[[], list[Any]]) -> list[Any]:
        if len(task.columns) > (max_columns := max(MAX_COLUMNS, profile.max_columns)):
            failure_reasons[kind] = f"The model has more than {max_columns} columns. Raise study.profile.max_columns."
            return []
        try:
            return method()
        except ModuleNotFoundError:
            failure_reasons[kind] = str(MissingExtraError("study", needed_for=f"The reference from {library}"))
        # the user's model may raise anything, and its message may contain row values
        except Exception as error:
            failure_reasons[kind] = (
                f"{library} failed on this model ({type(error).__name__}), so there is no reference."
            )
        logger.warning(failure_reasons[kind])
        return []

    changes = run_explainer("counterfactuals", "dice-ml", explainers.compute_dice)
    answers = Answers(
        predictions=decisions.tolist() if task.classes else explained_scores,
        probabilities=explained_scores if task.classes else [],
        influential=[None if change is None else list(change) for change in changes],
        importance=run_explainer("importance", "lime", explainers.compute_lime),
        coefficients=run_explainer("coefficients", "least squares", explainers.compute_coefficients),
        contributions=run_explainer("contributions", "shap", explainers.compute_shap),
        counterfactuals=changes,
    )
    return Reference(answers=answers, gaps=failure_reasons, evidence=[])


def _build_evidence(model_context: ModelContext, batch: ScoredBatch, profile: StudyProfile) -> list[Evidence | None]:
    attributions = AttributionSettings(background_rows=profile.background_rows, seed=profile.seed)
    builder = EvidenceBuilder.from_model_context(
        model_context, attributions, CounterfactualSettings(count=1, robust=False, seed=profile.seed)
    )
    evidence_by_id = {item.id: item for item in builder.build_evidence(batch)}
    evidence = [evidence_by_id.get(key) for key in batch.rows.ids]
    if not model_context.predictor.classes:
        background = model_context.background.frame.head(1000)
        # The goal is relative to each row's prediction, so each row needs its own generator.
        for index, item in enumerate(evidence):
            if item:
                low, high = (item.score + share * abs(item.score) for share in TARGET_INCREASE)
                settings = CounterfactualSettings(count=1, robust=False, range=(low, high), seed=profile.seed)
                row = batch.rows.frame.iloc[[index]]
                (search,) = CounterfactualGenerator(model_context.predictor, background, settings).generate(
                    row, batch.scores[[index]]
                )
                item.counterfactuals, item.searched = search.counterfactuals if search else [], True
    return evidence


def _estimate_quality(predictor: Predictor, batch: ScoredBatch) -> dict[str, MetricScore]:
    truth = batch.truth
    if predictor.classes:
        decisions = predictor.decide(batch.scores)
        is_predicted, is_actual = (1.0 * (item == predictor.outcome) for item in (decisions, truth))
        metrics = {
            "accuracy": bootstrap.estimate_mean(1.0 * (decisions == truth)),
            "f1": bootstrap.estimate_ratio(2 * is_predicted * is_actual, is_predicted + is_actual)._replace(
                valid=len(truth), asked=len(truth)
            ),
        }
    else:
        errors = np.abs(batch.scores[:, 0] - truth)
        metrics = {
            "rmse": bootstrap.estimate_rmse(errors),
            "mae": bootstrap.estimate_mean(errors),
            "mape": bootstrap.estimate_mean(errors / truth),
        }
    return {name: bootstrap.to_score(estimate) for name, estimate in metrics.items()}
