"""Measure how the challenger differs from the champion on the rows that both can score."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from plainwhy.data.arrays import BoolArray, FloatArray, IndexArray
from plainwhy.data.limits import MIN_GROUP_ROWS
from plainwhy.errors import DataError
from plainwhy.evidence.attributions.settings import AttributionSettings
from plainwhy.evidence.builder import EvidenceBuilder
from plainwhy.evidence.model_context import ModelContext, TableSource
from plainwhy.governance.validation.batch import score_validation_rows
from plainwhy.governance.validation.champion import paired
from plainwhy.governance.validation.champion.advice import check_advice
from plainwhy.governance.validation.champion.flips import (
    FlipDirection,
    find_causes,
    iter_directions,
    rescale_to_probability,
)
from plainwhy.governance.validation.champion.types import (
    ChampionComparison,
    Flip,
    GapChange,
    GroupChange,
    GroupFlips,
    PairedFigure,
    ReasonChange,
)
from plainwhy.governance.validation.contributions import ContributionCache
from plainwhy.governance.validation.groups.columns import GroupColumn, select_publishable
from plainwhy.governance.validation.groups.types import Disparity
from plainwhy.governance.validation.intervals import Estimate, estimate_share
from plainwhy.governance.validation.quality import get_scored_class
from plainwhy.governance.validation.sample import ExplainedSample, explain_sample, select_sample
from plainwhy.governance.validation.scored_model import ScoredModel
from plainwhy.governance.validation.settings import ValidationSettings

MAX_DIRECTIONS = 4
MAX_REASONS = 6


@dataclass(frozen=True)
class ExplainedModel:
    model: ScoredModel
    sample: ExplainedSample
    contributions: ContributionCache

    def get_contributions(self, row_indices: IndexArray, decision: str) -> tuple[pd.DataFrame, FloatArray]:
        """Return the rows' contributions to `decision` on the scale of its score, and their scores."""
        output_index = self.model.get_output_index(decision)
        values = self.contributions.get_contributions(row_indices, output_index)
        scores = self.model.batch.scores[row_indices, output_index]
        if self.contributions.units == "log-odds":
            values = rescale_to_probability(values, scores)
        return pd.DataFrame(values, columns=self.contributions.features), scores

    def list_top_reasons(self) -> pd.Series:
        """Return the first reason, or "", of each adverse decision in a uniform sample."""
        rows = self.sample.select_uniform(self.model.is_of_concern)
        if len(rows) < MIN_GROUP_ROWS:
            return pd.Series([], dtype=object)
        features = np.array([*self.contributions.features, ""], dtype=object)
        return pd.Series(features[self.model.build_reason_table(self.sample, rows).top_reasons])


class ChampionAnalysis:
    """Row indices are into the rows that both models score. `_common` maps them to the challenger's batch."""

    def __init__(
        self,
        challenger: ExplainedModel,
        champion: ModelContext,
        rows: TableSource,
        attributions: AttributionSettings,
        settings: ValidationSettings,
    ) -> None:
        self._challenger, self._settings = challenger, settings
        try:
            batch = score_validation_rows(champion, rows)
        except DataError as error:
            raise DataError(f"The champion cannot score the rows. {error}") from error
        positions = pd.Index(batch.row_numbers).get_indexer(challenger.model.batch.row_numbers)
        common = _select_common_rows(challenger.sample.order, positions >= 0)
        self._common, self._order = np.sort(common), np.searchsorted(np.sort(common), common)
        self._after = replace(challenger.model, batch=challenger.model.batch.select(self._common))
        before = replace(challenger.model, context=champion, batch=batch.select(positions[self._common]))
        builder = EvidenceBuilder.from_model_context(champion, attributions, before.counterfactuals)
        row_indices = select_sample(self._order, MIN_GROUP_ROWS, [before.is_of_concern], settings.stratum_rows)
        sample = explain_sample(builder, before.batch, self._order, row_indices)
        contributions = ContributionCache(champion.predictor, builder.explainer, before.batch.frame, sample.evidence)
        self._before, self._champion = before, ExplainedModel(before, sample, contributions)
        self._descriptions = {
            name: model.wording.describe_feature(name)
            for model in (before, self._after)
            for name in model.context.schema.features
        }

    def compare_models(self, columns: list[tuple[GroupColumn, Disparity | None]]) -> ChampionComparison:
        before, after = self._before, self._after
        old_inputs, new_inputs = (model.context.schema.map_input_columns() for model in (before, after))
        directions = list(iter_directions(before, after))
        main_directions = sorted(directions, key=lambda item: -item.mask.sum())[:MAX_DIRECTIONS]
        classes = before.context.predictor.classes
        # The champion's score columns, in the challenger's order.
        score_columns = [classes.index(name) for name in after.context.predictor.classes] or [0]
        scores = (before.batch.scores[:, score_columns], after.batch.scores)
        truth = after.batch.truth[after.batch.is_holdout]
        return ChampionComparison(
            name=before.context.predictor.adapter.get_name(),
            model_sha256=before.context.provenance["model_sha256"],
            threshold=before.context.predictor.threshold,
            row_count=len(self._common),
            added_inputs=[name for name in new_inputs if name not in old_inputs],
            removed_inputs=[name for name in old_inputs if name not in new_inputs],
            quality=self._compare_quality(scores, np.argsort(score_columns)),
            has_enough_labels=paired.has_enough_labels(truth, len(classes), get_scored_class(after.context.predictor)),
            concordance=paired.estimate_concordance(scores),
            flip_share=estimate_share(np.any([item.mask for item in directions], axis=0)),
            flips=[self._explain_flip(item) for item in main_directions],
            groups=[self._compare_groups(column, disparity, main_directions) for column, disparity in columns],
            reasons=self._compare_reasons(),
            advice_holds=self._measure_advice(),
        )

    def _compare_quality(self, scores: paired.FloatPair, class_map: IndexArray) -> dict[str, PairedFigure]:
        context, batch = self._after.context, self._after.batch
        if (is_holdout := batch.is_holdout).sum() < MIN_GROUP_ROWS:
            return {}
        truth, before, after = batch.truth[is_holdout], scores[0][is_holdout], scores[1][is_holdout]
        if not context.predictor.classes:
            return paired.compare_regressions(truth, (before[:, 0], after[:, 0]))
        decisions = (class_map[self._before.decisions[is_holdout]], self._after.decisions[is_holdout])
        scored_class = get_scored_class(context.predictor)
        return paired.compare_classifiers(truth.astype(np.intp), (before, after), decisions, scored_class)

    def _explain_flip(self, direction: FlipDirection) -> Flip:
        mask = direction.mask
        flip = Flip(before=direction.before, after=direction.after, row_count=mask.sum(), share=estimate_share(mask))
        rows = self._order[mask[self._order]][: self._settings.stratum_rows]
        if len(rows) >= MIN_GROUP_ROWS:
            before, old_scores = self._champion.get_contributions(rows, direction.after)
            after, new_scores = self._challenger.get_contributions(self._common[rows], direction.after)
            flip.causes, flip.baseline_change = find_causes(before, after, new_scores - old_scores, self._descriptions)
        return flip

    def _compare_groups(
        self, column: GroupColumn, disparity: Disparity | None, directions: list[FlipDirection]
    ) -> GroupChange:
        masks = {label: mask[self._common] for label, mask in zip(column.labels, column.masks, strict=True)}
        is_shown = select_publishable([mask.sum() for mask in masks.values()])
        masks = {label: mask for (label, mask), shown in zip(masks.items(), is_shown, strict=True) if shown}
        groups = [
            GroupFlips(
                label=label, row_count=mask.sum(), shares=[estimate_share(item.mask[mask]) for item in directions]
            )
            for label, mask in masks.items()
        ]
        gap = self._compare_gap(disparity, masks) if disparity else None
        return GroupChange(
            column=column.name, description=column.description, groups=groups if groups[1:] else [], gap=gap
        )

    def _compare_gap(self, disparity: Disparity, masks: dict[str, BoolArray]) -> GapChange | None:
        lower, higher = disparity.lower_group, disparity.higher_group
        if lower not in masks or higher not in masks:
            return None
        before, after = (model.outcomes[disparity.decision].astype(float) for model in (self._before, self._after))
        ratio = paired.compare_ratios((before, after), masks[lower], masks[higher], disparity.comparison_count)
        if ratio is None:
            return None
        limit, max_loss = self._settings.min_rate_ratio or 0, self._settings.max_rate_ratio_loss or 0
        is_shared = ratio.champion < limit and ratio.difference.high >= -max_loss
        return GapChange(
            decision=disparity.decision, lower_group=lower, higher_group=higher, ratio=ratio, is_shared=is_shared
        )

    def _compare_reasons(self) -> list[ReasonChange]:
        before, after = self._champion.list_top_reasons(), self._challenger.list_top_reasons()
        if before.empty or after.empty:
            return []
        changes = [
            ReasonChange(
                feature=name,
                description=self._descriptions[name],
                champion=estimate_share((before == name).to_numpy()),
                challenger=estimate_share((after == name).to_numpy()),
            )
            for name in sorted({*before, *after} - {""})
        ]
        return sorted(changes, key=lambda item: -max(item.champion.value, item.challenger.value))[:MAX_REASONS]

    def _measure_advice(self) -> Estimate | None:
        sample = self._champion.sample
        rows = [
            index for index in sample.select_uniform(self._before.is_adverse) if sample.evidence[index].counterfactuals
        ]
        if len(rows) < MIN_GROUP_ROWS:
            return None
        advice = [sample.evidence[index].counterfactuals[0] for index in rows]
        return estimate_share(check_advice(self._after, self._after.batch.frame.take(rows), advice))


def _select_common_rows(order: IndexArray, is_scored: BoolArray) -> IndexArray:
    """Return the rows of `order` that the champion scores.

    If it fails on a few, more are left out, since subtraction from the challenger's figures would reveal those few.
    """
    common = order[is_scored[order]]
    if 0 < (left_out_count := len(is_scored) - len(common)) < MIN_GROUP_ROWS:
        common = common[: left_out_count - MIN_GROUP_ROWS]
    if len(common) < MIN_GROUP_ROWS:
        raise DataError(
            f"Only {len(common)} rows can be compared with the champion, and at least {MIN_GROUP_ROWS} are needed. "
            "Give more rows that both models can score."
        )
    return common
