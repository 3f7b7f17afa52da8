"""Run a validation: score every row, explain a sample, measure, and judge."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from importlib.metadata import version

import numpy as np

from plainwhy.data.arrays import BoolArray, FloatArray, IndexArray
from plainwhy.data.limits import MIN_GROUP_ROWS
from plainwhy.errors import DataError
from plainwhy.evidence.attributions.settings import AttributionSettings
from plainwhy.evidence.builder import EvidenceBuilder, build_provenance
from plainwhy.evidence.counterfactuals.settings import CounterfactualSettings
from plainwhy.evidence.model_context import ModelContext, TableSource
from plainwhy.evidence.row_hashes import extend_hashes, hash_rows
from plainwhy.governance.validation import properties
from plainwhy.governance.validation.batch import ValidationBatch, score_validation_rows
from plainwhy.governance.validation.champion.comparison import ChampionAnalysis, ExplainedModel
from plainwhy.governance.validation.champion.promotion import build_promotion_criteria, decide_promotion
from plainwhy.governance.validation.champion.types import ChampionReport
from plainwhy.governance.validation.contributions import ContributionCache
from plainwhy.governance.validation.criteria import (
    build_property_criteria,
    build_quality_criteria,
    build_size_criterion,
)
from plainwhy.governance.validation.curves import compute_effect_curve
from plainwhy.governance.validation.drivers import DecisionDrivers, find_drivers, rank_features, split_by_decision
from plainwhy.governance.validation.groups.analysis import GroupAnalysis
from plainwhy.governance.validation.groups.columns import read_group_columns
from plainwhy.governance.validation.groups.criteria import build_group_criteria
from plainwhy.governance.validation.overview import build_overview
from plainwhy.governance.validation.properties import NotMeasurableError, Property
from plainwhy.governance.validation.quality import measure_quality
from plainwhy.governance.validation.reasons import ReasonTable
from plainwhy.governance.validation.sample import explain_sample, select_sample, shuffle_rows
from plainwhy.governance.validation.scored_model import ScoredModel
from plainwhy.governance.validation.settings import ValidationSettings
from plainwhy.governance.validation.types import Findings, ModelIdentity, SampleSizes, Validation
from plainwhy.governance.verdict import judge_criteria
from plainwhy.stories.settings import StoryLength

CURVE_COUNT = 6


@dataclass(frozen=True)
class ValidationTarget:
    """A model, with the settings that its explanations are made with."""

    model_context: ModelContext
    attributions: AttributionSettings
    counterfactuals: CounterfactualSettings
    length: StoryLength
    champion: ModelContext | None = None  # from `load_champion`


def validate_target(
    target: ValidationTarget, rows: TableSource, settings: ValidationSettings, *, require_rows: bool = True
) -> Validation:
    """Return the validation. Too few rows raise DataError with `require_rows`, and otherwise give an alert."""
    batch = score_validation_rows(target.model_context, rows)
    if require_rows and len(batch.scores) < MIN_GROUP_ROWS:
        raise DataError(
            f"{batch.source} has {len(batch.scores)} usable rows. A validation needs at least {MIN_GROUP_ROWS}: "
            "give a holdout table, with a few hundred rows or more."
        )
    return _Validator(target, rows, batch, settings).run()


class _Validator:
    def __init__(
        self, target: ValidationTarget, rows: TableSource, batch: ValidationBatch, settings: ValidationSettings
    ) -> None:
        self._target, self._rows, self._batch, self._settings = target, rows, batch, settings
        self._context, self._predictor = target.model_context, target.model_context.predictor
        self._model = ScoredModel(self._context, batch, target.counterfactuals, target.length)
        self._wording = self._model.wording
        self._groups = GroupAnalysis(
            self._model, read_group_columns(self._context, rows, batch), settings.min_rate_ratio
        )
        self._builder = EvidenceBuilder.from_model_context(self._context, target.attributions, target.counterfactuals)
        self._decisions = split_by_decision(self._context, batch, self._wording)
        self._is_adverse = self._model.is_adverse
        order, strata = shuffle_rows(batch.frame, settings.seed), [mask for _, mask in self._decisions]
        strata += [self._is_adverse, *self._groups.iter_strata()]
        row_indices = select_sample(order, settings.sample_rows, strata, settings.stratum_rows)
        self._sample = explain_sample(self._builder, batch, order, row_indices)
        self._contributions = ContributionCache(
            self._predictor, self._builder.explainer, batch.frame, self._sample.evidence
        )

    def run(self) -> Validation:
        settings, findings = self._settings, self._measure()
        champion = self._compare_with_champion(findings)
        shared_gaps = [item.column for item in champion.groups if item.gap and item.gap.is_shared] if champion else []
        verdict = judge_criteria(
            [
                build_size_criterion(findings.samples.uniform),
                *(build_promotion_criteria(champion, settings) if champion else ()),
                *build_quality_criteria(findings.quality, settings, is_classifier=bool(self._predictor.classes)),
                *build_group_criteria(
                    findings.groups, findings.protected_reasons, settings, self._wording, shared_gaps=shared_gaps
                ),
                *build_property_criteria(findings.properties, settings),
            ]
        )
        max_changes = self._target.counterfactuals.max_changes
        overview = (
            build_overview(findings, self._predictor, self._wording, max_changes=max_changes)
            if findings.decisions
            else []
        )
        return Validation(**dict(verdict), **dict(findings), overview=overview, champion=champion)

    def _compare_with_champion(self, findings: Findings) -> ChampionReport | None:
        if self._target.champion is None or findings.samples.uniform < MIN_GROUP_ROWS:
            return None
        challenger = ExplainedModel(self._model, self._sample, self._contributions)
        analysis = ChampionAnalysis(
            challenger, self._target.champion, self._rows, self._target.attributions, self._settings
        )
        disparities = [report.disparity for report in findings.groups]
        comparison = analysis.compare_models(list(zip(self._groups.columns, disparities, strict=True)))
        return ChampionReport(**dict(comparison), promotion=decide_promotion(comparison, self._settings))

    def _measure(self) -> Findings:
        uniform_rows = self._sample.select_uniform()
        table = self._build_table(uniform_rows)
        importances = rank_features(table, self._wording) if len(uniform_rows) >= MIN_GROUP_ROWS else []
        curves = (
            compute_effect_curve(self._context, item.feature, self._wording) for item in importances[:CURVE_COUNT]
        )
        return Findings(
            validated_on=date.today(),
            model=self._identify_model(),
            settings=self._settings,
            samples=SampleSizes(
                rows=len(self._batch.scores),
                set_aside=self._batch.set_aside_count,
                background=len(self._context.background.ids),
                uniform=len(uniform_rows),
                explained=len(self._sample.evidence),
            ),
            method=table.decisions.first.method,
            units=table.decisions.first.units,
            estimate_unit=self._wording.voice.unit,
            quality=measure_quality(self._context, self._batch, self._wording),
            importances=importances,
            decisions=[
                self._find_drivers(label, mask)
                for label, mask in self._decisions
                if mask.any() and len(uniform_rows) >= MIN_GROUP_ROWS
            ],
            curves=[curve for curve in curves if curve],
            properties=self._measure_properties(uniform_rows, table),
            groups=self._groups.measure_groups(self._sample, self._contributions),
            protected_reasons=self._groups.measure_protected_reasons(self._sample),
        )

    def _build_table(self, row_indices: IndexArray) -> ReasonTable:
        return self._model.build_reason_table(self._sample, row_indices)

    def _identify_model(self) -> ModelIdentity:
        predictor, batch = self._predictor, self._batch
        row_hashes = extend_hashes(hash_rows(batch.frame), batch.truth)
        return ModelIdentity(
            name=predictor.adapter.get_name(),
            about=self._wording.voice.about,
            classes=list(predictor.classes),
            outcome=None if predictor.outcome is None else predictor.classes[predictor.outcome],
            threshold=predictor.threshold,
            inputs=list(predictor.schema.features),
            provenance=build_provenance(self._context, self._target.attributions),
            rows_sha256=hashlib.sha256(np.sort(row_hashes).astype("<u8").tobytes()).hexdigest(),
            plainwhy_version=version("plainwhy"),
        )

    def _find_drivers(self, label: str, is_member: BoolArray) -> DecisionDrivers:
        row_indices, drivers = self._sample.select_uniform(is_member), []
        if len(row_indices) >= MIN_GROUP_ROWS:
            drivers = find_drivers(self._context, self._build_table(row_indices), self._wording)
        return DecisionDrivers(label=label, row_count=is_member.sum(), sample_rows=len(row_indices), drivers=drivers)

    def _measure_properties(self, uniform_rows: IndexArray, table: ReasonTable) -> dict[str, Property]:
        context, seed = self._context, self._settings.seed
        small_table = self._build_table(uniform_rows[: self._settings.property_rows])
        lime_table = self._build_table(uniform_rows[: self._settings.lime_rows])
        measures: dict[str, Callable[[], BoolArray | FloatArray]] = {
            "faithfulness": lambda: properties.measure_faithfulness(context, small_table, seed),
            "stability": lambda: properties.measure_stability(context, self._builder.explainer, small_table, seed),
            "lime_agreement": lambda: properties.measure_lime_agreement(context, lime_table, seed),
            "coverage": lambda: properties.measure_coverage(table),
            "recourse": self._measure_recourse,
        }
        results = {}
        for key, measure in measures.items():
            try:
                results[key] = Property(estimate=properties.summarize_property(measure()))
            except NotMeasurableError as error:
                results[key] = Property(not_measured=str(error))
        return results

    def _measure_recourse(self) -> BoolArray:
        if self._target.counterfactuals.method == "none":
            raise NotMeasurableError("the search for counterfactuals is turned off")
        if not self._is_adverse.any():
            raise NotMeasurableError("no result is adverse, or none is named as such")
        records = self._sample.get_records(self._sample.select_uniform(self._is_adverse))
        return np.array([bool(record.counterfactuals) for record in records], dtype=bool)
