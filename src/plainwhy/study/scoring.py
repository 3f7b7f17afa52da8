"""Score the answers of one LLM or baseline on the eleven properties."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from plainwhy.data.arrays import FloatArray
from plainwhy.models.predictor import Predictor, predict_or_nan
from plainwhy.stories.readability import Readability, compute_readability
from plainwhy.study import bootstrap, similarity
from plainwhy.study.bootstrap import Estimate
from plainwhy.study.encoding import rows_to_frame
from plainwhy.study.properties import PROPERTIES, StudyRole
from plainwhy.study.reference_explainers import compute_relative_change, is_goal_reached
from plainwhy.study.types import (
    ALL_MODELS,
    AnswerKind,
    Answers,
    Changes,
    FormatErrorCounts,
    RoleScores,
    StudyTask,
    Weights,
)

MetricEstimates = Iterator[tuple[str, Estimate]]
FeatureSelection = list[str] | None

_REQUIRED_REFERENCES: dict[str, AnswerKind] = {
    "selectivity": "counterfactuals",
    "completeness": "contributions",
    "importance": "importance",
    "fidelity": "coefficients",
}
_UNMEASURED_REASONS = {
    "certainty": "A regression has no probabilities.",
    "fidelity": "It needs a linear model with one coefficient for each column.",
    "consistency": "It needs two models of the same task.",
    "contrastness": "No counterfactual with this goal was sought for these rows.",
    "robustness": "No LLM was asked.",
}


def score_answers(
    task: StudyTask,
    answers: Mapping[str, Answers],
    predictors: Mapping[str, Predictor],
    *,
    role: StudyRole,
    error_counts: Sequence[tuple[str | None, FormatErrorCounts]] = (),
) -> RoleScores:
    """Score `answers`. `error_counts` has one entry per first reply, with its model, or None if it covers all."""
    by_model = {
        model_name: dict(_iter_metrics(task, model_name, answer, predictors[model_name], role))
        for model_name, answer in answers.items()
    }
    by_metric = defaultdict(list)
    for model_name, metrics in by_model.items():
        for key, estimate in metrics.items():
            by_metric[key].append(estimate)
        metrics.update(_score_robustness([item for reply_model, item in error_counts if reply_model == model_name]))
    overall_metrics = {key: bootstrap.pool_estimates(item) for key, item in by_metric.items()}
    overall_metrics.update(_score_robustness([item for _, item in error_counts]))
    selections = [answer.influential for answer in answers.values() if answer.influential]
    if len(selections) > 1:
        overall_metrics.update(
            _score_selection_similarity("consistency", task, range(len(task.rows)), list(zip(*selections, strict=True)))
        )
    measured_properties = {key.partition(".")[0] for key in overall_metrics}
    return RoleScores(
        scores={
            model_name: {key: bootstrap.to_score(estimate) for key, estimate in metrics.items()}
            for model_name, metrics in ({ALL_MODELS: overall_metrics} | by_model).items()
        },
        unmeasured={
            name: _explain_unmeasured(name, task, role) for name in PROPERTIES if name not in measured_properties
        },
        faults=sum((item for _, item in error_counts), FormatErrorCounts()) if error_counts else None,
    )


def _explain_unmeasured(name: str, task: StudyTask, role: StudyRole) -> str:
    if role == "translator" and not PROPERTIES[name].applies_to_translator:
        return "A story makes no such statement."
    reasons = [
        reference.gaps[_REQUIRED_REFERENCES[name]]
        for reference in task.references.values()
        if _REQUIRED_REFERENCES.get(name) in reference.gaps
    ]
    return reasons[0] if reasons else _UNMEASURED_REASONS.get(name, "There is nothing to compare.")


def _iter_metrics(
    task: StudyTask, model_name: str, actual: Answers, predictor: Predictor, role: StudyRole
) -> MetricEstimates:
    expected = task.references[model_name].answers
    if actual.predictions:
        yield from _score_accuracy(task, _to_floats(actual.predictions), _to_floats(expected.predictions))
    if actual.probabilities:
        probabilities, reference = _to_floats(actual.probabilities), _to_floats(expected.probabilities)
        yield "certainty.rmse", bootstrap.estimate_rmse(probabilities - reference)
        yield "certainty.rank_correlation", bootstrap.estimate_rank_correlation(probabilities, reference)
    if actual.influential and expected.influential:
        pairs = list(zip(actual.influential, expected.influential, strict=True))
        yield from _score_selection_similarity("selectivity", task, range(len(task.rows)), pairs)
    yield from _score_weights("fidelity", actual.coefficients, expected.coefficients, role)
    yield from _score_weights("completeness", actual.contributions, expected.contributions, role)
    if actual.conveyed:
        yield "completeness.conveyed", bootstrap.estimate_mean(_to_floats(actual.conveyed))
    yield from _score_weights("importance", actual.importance, expected.importance, role)
    if actual.counterfactuals:
        yield from _score_contrastness(task, actual.counterfactuals, predictor)
    if actual.repeats:
        yield from _score_selection_similarity("stability", task, task.repeated, actual.repeats)
    if actual.explanations:
        scores = [compute_readability(text or "") for text in actual.explanations]
        for name in Readability._fields:
            yield (
                f"comprehensibility.{name}",
                bootstrap.estimate_mean([getattr(score, name, np.nan) for score in scores]),
            )


def _to_floats(values: Sequence[Any]) -> FloatArray:
    return np.array(values, dtype=float)


def _mean_ignoring_nan(values: Sequence[float]) -> float:
    valid_values = [value for value in values if not np.isnan(value)]
    return sum(valid_values) / len(valid_values) if valid_values else np.nan


def _score_accuracy(task: StudyTask, actual: FloatArray, expected: FloatArray) -> MetricEstimates:
    def estimate_agreement(other: FloatArray) -> Estimate:
        return bootstrap.estimate_mean(np.where(np.isnan(actual + other), np.nan, actual == other))

    truth = _to_floats(task.truth)
    has_labels = not np.isnan(truth).all()
    if task.classes:
        yield "accuracy.agreement", estimate_agreement(expected)
        if has_labels:
            yield "accuracy.accuracy", estimate_agreement(truth)
            yield "accuracy.balanced_accuracy", bootstrap.estimate_balanced_accuracy(actual, truth)
    else:
        yield "accuracy.rank_correlation", bootstrap.estimate_rank_correlation(actual, expected)
        if has_labels:
            yield "accuracy.rmse", bootstrap.estimate_rmse(actual - truth)


def _score_selection_similarity(
    name: str, task: StudyTask, row_indices: Sequence[int], selections: Sequence[Sequence[FeatureSelection]]
) -> MetricEstimates:
    """Compare the feature selections made for each row pairwise."""
    cosines, overlaps, strict_subsets = [], [], []
    for index, row_selections in zip(row_indices, selections, strict=True):
        vectors = [
            similarity.build_selection_vector(selection, task.rows[index], task.columns)
            for selection in row_selections
            if selection
        ]
        cosines.append(
            _mean_ignoring_nan([similarity.compute_paper_cosine(*pair) for pair in combinations(vectors, 2)])
        )
        # Exclude answers that select every feature, which the paper's metric would reward.
        strict_subsets.append(
            [selection for selection in row_selections if selection and len(selection) < max(2, len(task.columns))]
        )
        overlaps.append(
            _mean_ignoring_nan([similarity.compute_jaccard(*pair) for pair in combinations(strict_subsets[-1], 2)])
        )
    yield f"{name}.paper_cosine", bootstrap.estimate_mean(cosines)
    yield f"{name}.overlap", bootstrap.estimate_mean(overlaps)
    if name != "selectivity":
        yield (
            f"{name}.beyond_habit",
            bootstrap.estimate_mean(_to_floats(overlaps) - _compute_cross_row_overlap(strict_subsets, task.names)),
        )


def _compute_cross_row_overlap(selections: Sequence[Sequence[list[str]]], names: list[str]) -> FloatArray:
    """Return each row's mean Jaccard overlap with the selections for other rows; a constant answer scores 1."""
    row_indices = np.array([index for index, row_selections in enumerate(selections) for _ in row_selections])
    indicators = _to_floats(
        [[name in selection for name in names] for row_selections in selections for selection in row_selections]
    ).reshape(-1, len(names))
    overlaps = np.full(len(selections), np.nan)
    for index in np.unique(row_indices):
        row_indicators, other_indicators = indicators[row_indices == index], indicators[row_indices != index]
        if len(other_indicators):
            intersections = row_indicators @ other_indicators.T
            overlaps[index] = np.mean(
                intersections / (row_indicators.sum(axis=1)[:, None] + other_indicators.sum(axis=1) - intersections)
            )
    return overlaps


def _score_weights(
    name: str, actual: list[Weights | None], expected: list[Weights | None], role: StudyRole
) -> MetricEstimates:
    if not (actual and expected):
        return
    expected_weights = _to_floats(expected)
    actual_weights = _to_floats([item or [None] * expected_weights.shape[1] for item in actual])

    def estimate_by_row(
        compare: Callable[[FloatArray, FloatArray], float],
        actual_rows: FloatArray = actual_weights,
        expected_rows: FloatArray = expected_weights,
    ) -> Estimate:
        rows = zip(actual_weights, actual_rows, expected_rows, strict=True)
        return bootstrap.estimate_mean(
            [
                compare(actual_row, expected_row) if np.nan_to_num(raw_row).any() else np.nan
                for raw_row, actual_row, expected_row in rows
            ]
        )

    yield f"{name}.sign_agreement", estimate_by_row(similarity.compute_sign_agreement)
    yield f"{name}.rank_correlation", estimate_by_row(similarity.compute_rank_correlation)
    yield f"{name}.overlap", estimate_by_row(similarity.compute_top_overlap)
    if role == "translator":  # a story states directions and an order, but no magnitudes
        return
    if name != "completeness":
        yield f"{name}.paper_cosine", estimate_by_row(similarity.compute_paper_cosine)
        return
    yield "completeness.cosine", estimate_by_row(similarity.compute_cosine, np.nan_to_num(actual_weights))
    # The paper asks for values from 0 to 1, and compares them with SHAP values that it standardises by feature.
    max_magnitudes = np.abs(np.nan_to_num(actual_weights)).max(axis=1, keepdims=True)
    deviations = expected_weights.std(axis=0)
    z_scores = (expected_weights - expected_weights.mean(axis=0)) / np.where(deviations, deviations, np.inf)
    yield (
        "completeness.paper_cosine",
        estimate_by_row(
            similarity.compute_paper_cosine,
            np.abs(actual_weights) / np.where(max_magnitudes, max_magnitudes, 1),
            z_scores,
        ),
    )


def _score_contrastness(task: StudyTask, actual: Sequence[Changes | None], predictor: Predictor) -> MetricEstimates:
    """Rescore the counterfactuals. An empty change is a valid answer, meaning that none was found."""
    changed_rows = [
        [(changes or {}).get(name, cell) for name, cell in zip(task.names, row, strict=True)]
        for changes, row in zip(actual, task.rows, strict=True)
    ]
    old_scores, new_scores = (
        predict_or_nan(predictor, rows_to_frame(rows, task.columns)) for rows in (task.rows, changed_rows)
    )
    is_valid = np.array([changes is not None for changes in actual]) & np.isfinite(new_scores).all(axis=1)

    def estimate_valid_mean(values: FloatArray) -> Estimate:
        return bootstrap.estimate_mean(np.where(is_valid, values, np.nan))

    yield (
        f"contrastness.{'flipped' if task.classes else 'on_target'}",
        estimate_valid_mean(is_goal_reached(predictor, old_scores, new_scores)),
    )
    yield (
        "contrastness.changes",
        estimate_valid_mean(_to_floats([len(changes) if changes else None for changes in actual])),
    )
    if not task.classes:
        yield (
            "contrastness.mean_change",
            estimate_valid_mean(compute_relative_change(old_scores[:, 0], new_scores[:, 0])),
        )


def _score_robustness(reply_counts: Sequence[FormatErrorCounts]) -> MetricEstimates:
    if not reply_counts:
        return
    counts = {
        name: _to_floats([getattr(item, name) for item in reply_counts]) for name in FormatErrorCounts.model_fields
    }
    for metric, numerator, denominator in (
        ("row_error_rate", "rows", "asked"),
        ("column_error_rate", "columns", "returned"),
        ("invalid_rate", "invalid", "returned"),
    ):
        rate = bootstrap.estimate_ratio(counts[numerator], counts[denominator])
        yield (
            f"robustness.{metric}",
            rate._replace(valid=int(counts["returned"].sum()), asked=int(counts["asked"].sum())),
        )
