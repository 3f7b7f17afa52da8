"""A model with its decisions on one batch, as the comparisons of groups and of models need them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from plainwhy.data.arrays import BoolArray, FloatArray, IndexArray
from plainwhy.evidence.counterfactuals.goals import Goal, build_goal
from plainwhy.evidence.counterfactuals.settings import CounterfactualSettings
from plainwhy.evidence.model_context import ModelContext
from plainwhy.governance.validation.batch import ValidationBatch
from plainwhy.governance.validation.drivers import split_by_decision
from plainwhy.governance.validation.reasons import ReasonTable, build_reason_table
from plainwhy.governance.validation.sample import ExplainedSample
from plainwhy.governance.validation.wording import Wording
from plainwhy.stories.settings import StoryLength


@dataclass(frozen=True)
class ScoredModel:
    context: ModelContext
    batch: ValidationBatch
    counterfactuals: CounterfactualSettings
    length: StoryLength

    @cached_property
    def wording(self) -> Wording:
        return Wording(self.context.predictor)

    @cached_property
    def goal(self) -> Goal:
        return build_goal(self.context.predictor, self.counterfactuals)

    @cached_property
    def decisions(self) -> IndexArray:
        return self.context.predictor.decide(self.batch.scores)

    @cached_property
    def is_adverse(self) -> BoolArray:
        return self.goal.is_needed(self.batch.scores)

    @cached_property
    def has_adverse_results(self) -> bool:
        """Whether any result is named as adverse, even if no row has it."""
        class_count = len(self.context.predictor.classes)
        return bool(self.goal.is_needed(np.eye(class_count) if class_count else np.array([[-np.inf], [np.inf]])).any())

    @cached_property
    def is_of_concern(self) -> BoolArray:
        """The rows whose reasons are compared: the adverse ones, or all if no result is named as adverse."""
        return self.is_adverse if self.has_adverse_results else np.ones_like(self.is_adverse)

    @cached_property
    def outcomes(self) -> dict[str | None, BoolArray | FloatArray]:
        """What groups are compared on: each decision's mask by its label, or a regression's estimates under None."""
        if self.context.predictor.classes:
            return dict(split_by_decision(self.context, self.batch, self.wording))
        if self.has_adverse_results:
            return {"outside the goal range": self.is_adverse, "within the goal range": ~self.is_adverse}
        return {None: self.batch.scores[:, 0]}

    def get_output_index(self, decision: str | None) -> int:
        """Return the score column behind a key of `outcomes`."""
        labels = [self.wording.get_class_label(index) for index in range(len(self.context.predictor.classes))]
        return labels.index(decision or "") if labels else 0

    def build_reason_table(self, sample: ExplainedSample, row_indices: IndexArray) -> ReasonTable:
        return build_reason_table(self.context.predictor, self.batch, sample, row_indices, self.length)
