"""Counterfactual goals: which rows need a search, and what a result must reach."""

from dataclasses import dataclass

import numpy as np

from plainwhy.data.arrays import BoolArray, FloatArray, IndexArray
from plainwhy.errors import ConfigError, suggest_close_match
from plainwhy.evidence.counterfactuals.settings import CounterfactualSettings
from plainwhy.models.predictor import Predictor

_EPSILON = 1e-300


@dataclass(frozen=True)
class ClassGoal:
    """The goal of a classifier. In its methods, `original` holds each row's original decision."""

    predictor: Predictor
    targets: BoolArray  # shape (original decisions, classes); all False for a decision that needs no search

    def get_original_decisions(self, scores: FloatArray) -> IndexArray:
        return self.predictor.decide(scores)

    def is_needed(self, scores: FloatArray) -> BoolArray:
        return np.asarray(self.targets.any(axis=1))[self.get_original_decisions(scores)]

    def is_reached(self, scores: FloatArray, original: IndexArray) -> BoolArray:
        return self.targets[original, self.predictor.decide(scores)]

    def compute_margins(self, scores: FloatArray, original: IndexArray) -> FloatArray:
        """Return the signed distance past the goal, in log space to keep a gradient where probabilities saturate."""
        targets, log_scores = self.targets[original], np.log(np.maximum(scores, _EPSILON))
        outcome, threshold = self.predictor.outcome, self.predictor.threshold
        if outcome is None or threshold is None:
            return _compute_class_margin(log_scores, targets)
        others = [index for index in range(scores.shape[1]) if index != outcome]
        other_scores = np.maximum(scores[:, others].sum(axis=1), _EPSILON)
        threshold_margin = (
            log_scores[:, outcome]
            - np.log(other_scores)
            - np.log(max(threshold, _EPSILON) / max(1 - threshold, _EPSILON))
        )
        if len(others) == 1:
            return np.where(targets[:, outcome], threshold_margin, -threshold_margin)
        class_margin = _compute_class_margin(log_scores[:, others], targets[:, others])
        return np.where(
            targets[:, outcome], np.maximum(threshold_margin, class_margin), np.minimum(-threshold_margin, class_margin)
        )

    def get_directions(self, scores: FloatArray) -> tuple[IndexArray, IndexArray]:
        """Return each row's explained output, and 1 where raising it approaches the goal or else -1."""
        original = self.get_original_decisions(scores)
        class_indices = self._get_explained_classes(original)
        return class_indices, np.where(self.targets[original, class_indices], 1, -1)

    def _get_explained_classes(self, original: IndexArray) -> IndexArray:
        return original if self.predictor.outcome is None else np.full_like(original, self.predictor.outcome)

    def get_outcomes(self, scores: FloatArray, original: IndexArray) -> list[tuple[float, str | float]]:
        """Return, for each row, the score of the explained class and the new decision."""
        class_indices = self._get_explained_classes(original)
        labels = [self.predictor.classes[decision] for decision in self.predictor.decide(scores)]
        return list(zip(scores[np.arange(len(scores)), class_indices].tolist(), labels, strict=True))


@dataclass(frozen=True)
class RangeGoal:
    low: float
    high: float

    def get_original_decisions(self, scores: FloatArray) -> IndexArray:
        return np.zeros(len(scores), dtype=np.intp)

    def is_needed(self, scores: FloatArray) -> BoolArray:
        return (scores[:, 0] < self.low) | (scores[:, 0] > self.high)

    def is_reached(self, scores: FloatArray, original: IndexArray) -> BoolArray:
        return self.compute_margins(scores, original) >= 0

    def compute_margins(self, scores: FloatArray, original: IndexArray) -> FloatArray:
        return np.minimum(scores[:, 0] - self.low, self.high - scores[:, 0])

    def get_directions(self, scores: FloatArray) -> tuple[IndexArray, IndexArray]:
        return self.get_original_decisions(scores), np.where(scores[:, 0] < self.low, 1, -1)

    def get_outcomes(self, scores: FloatArray, original: IndexArray) -> list[tuple[float, str | float]]:
        return [(prediction, prediction) for prediction in scores[:, 0].tolist()]


Goal = ClassGoal | RangeGoal


def build_goal(predictor: Predictor, settings: CounterfactualSettings) -> Goal:
    if predictor.classes:
        if settings.range is not None:
            raise ConfigError("The counterfactual range is for a regression. For a classifier, set a target instead.")
        return ClassGoal(predictor, _build_target_matrix(predictor, settings.target))
    if settings.target is not None:
        raise ConfigError("The counterfactual target is for a classifier. For a regression, set a range instead.")
    low, high = settings.range or predictor.adapter.normal_range
    return RangeGoal(-np.inf if low is None else low, np.inf if high is None else high)


def _build_target_matrix(predictor: Predictor, target: str | None) -> BoolArray:
    classes, verdicts = predictor.classes, predictor.schema.voice.verdicts
    if target is not None:
        if target not in classes:
            raise ConfigError(
                f'The counterfactual target "{target}" is not a class of the '
                f"model.{suggest_close_match(target, classes)} "
                f"Choose one of: {', '.join(classes)}."
            )
        is_target = np.array([label == target for label in classes])
        return np.outer(~is_target, is_target)
    is_favorable = np.array([label in verdicts and verdicts[label].welcome for label in classes])
    is_unfavorable = np.array([label in verdicts and not verdicts[label].welcome for label in classes])
    if is_favorable.any() or is_unfavorable.any():
        # If verdicts cover only favorable or only unfavorable classes, the remaining classes are the opposite.
        return np.outer(
            is_unfavorable if is_unfavorable.any() else ~is_favorable,
            is_favorable if is_favorable.any() else ~is_unfavorable,
        )
    if predictor.outcome is not None and not predictor.is_outcome_implicit:
        is_outcome = np.arange(len(classes)) == predictor.outcome
        return np.outer(is_outcome, ~is_outcome)
    return np.zeros((len(classes), len(classes)), dtype=bool)  # any other class could be a worse result


def _compute_class_margin(log_scores: FloatArray, targets: BoolArray) -> FloatArray:
    """Return the best target class's log score minus that of the best other class."""
    return np.where(targets, log_scores, -np.inf).max(axis=1) - np.where(targets, -np.inf, log_scores).max(axis=1)
