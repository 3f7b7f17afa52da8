"""Build the evidence for each decision in a batch."""

import hashlib
import logging
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, Self

import numpy as np
import pandas as pd

from plainwhy.canonical import hash_canonical
from plainwhy.data.arrays import FloatArray, IndexArray
from plainwhy.data.formatting import format_value, round_for_reading
from plainwhy.data.schema import SCHEMA_LAYOUT, Feature
from plainwhy.data.set_aside import SetAsideRow
from plainwhy.data.types import to_python_value
from plainwhy.evidence.attributions.explainer import ShapleyExplainer, sample_background, select_background_rows
from plainwhy.evidence.attributions.hybrids import RowHybrids
from plainwhy.evidence.attributions.settings import AttributionSettings
from plainwhy.evidence.background_statistics import MAX_CACHED_CELLS, BackgroundStatistics
from plainwhy.evidence.counterfactuals.generator import CounterfactualGenerator
from plainwhy.evidence.counterfactuals.settings import CounterfactualSettings
from plainwhy.evidence.model_context import ModelContext, TableSource
from plainwhy.evidence.table_scoring import ScoredBatch, score_rows
from plainwhy.evidence.types import Contribution, Counterfactual, Evidence
from plainwhy.models.predictor import Predictor, predict_frames, predict_or_nan
from plainwhy.progress import track_progress
from plainwhy.row_caches import register_row_cache

logger = logging.getLogger(__name__)

CONTEXTS_PER_SIGN = 4  # the most reasons that a story gives
ROUNDING_DIGITS = (2, 3, 4, 6)  # significant digits, in the order tried
MAX_ROUNDING_ERROR = 0.05  # relative to the range of the middle 80% of the background
MIN_CHUNK_ROWS, MAX_CHUNK_ROWS = 200, 5000
MIN_TREE_CHUNK_ROWS = 2000  # each chunk pays for one traversal of the background
ADDITIVITY_ERROR = "its contributions do not add up to the model's output. Is the model deterministic?"


@dataclass(frozen=True)
class _Probes:
    """The variants of some rows that their evidence needs, with the scores of the user's model."""

    hybrids: RowHybrids
    hybrid_scores: FloatArray
    rounded: pd.DataFrame  # to the fewest digits
    rounded_scores: FloatArray  # empty if rounding cannot change a decision


@dataclass
class _ProbedBatch(ScoredBatch):
    probes: _Probes | None = None


def build_provenance(
    model_context: ModelContext, attributions: AttributionSettings, sample: pd.DataFrame | None = None
) -> dict[str, str]:
    """Return hashes and settings that identify everything the evidence depends on, except the row and threshold.

    `sample` is the result of `sample_background`, if the caller has it.
    """
    background = sample_background(model_context.background.frame, attributions) if sample is None else sample
    return model_context.provenance | {
        "background_sha256": hashlib.sha256(background.to_csv(index=False).encode()).hexdigest(),
        "schema_sha256": hash_canonical(SCHEMA_LAYOUT, model_context.schema),
        "attributions": attributions.to_provenance(),
    }


def _get_class_indices(model_context: ModelContext) -> IndexArray | None:
    """Return each background row's true class, or -1 where unknown. Return None if stories cannot cite the target."""
    predictor, target = model_context.predictor, model_context.columns.target
    # A label such as "declined" names the decision, not what happened afterwards.
    lacks_wording = any(verdict.label and not verdict.observed for verdict in predictor.schema.voice.verdicts.values())
    if not predictor.classes or lacks_wording:
        return None
    truth = np.nan_to_num(model_context.get_ground_truth(model_context.background), nan=-1).astype(np.intp)
    if (truth >= 0).any():
        return truth
    if target in model_context.background.extras:
        logger.warning(f'"{target}" contains none of the model\'s classes, so it is not used.')
    return None


def _compute_rounding_tolerance(column: pd.Series) -> float:
    spread = float(column.quantile(0.9) - column.quantile(0.1))
    return MAX_ROUNDING_ERROR * spread if spread > 0 else math.inf


class EvidenceBuilder:
    def __init__(
        self,
        predictor: Predictor,
        background: pd.DataFrame,
        explainer: ShapleyExplainer,
        counterfactual_settings: CounterfactualSettings,
        *,
        provenance: dict[str, str],
        estimate_name: str,
        truth: IndexArray | None = None,
        background_scores: FloatArray | None = None,
    ) -> None:
        self._predictor, self.explainer = predictor, explainer
        self._provenance, self._estimate_name = provenance, estimate_name
        self._counterfactuals = CounterfactualGenerator(
            predictor, background, counterfactual_settings, explainer.scorer
        )
        self._rounding_tolerances = {
            name: _compute_rounding_tolerance(background[name])
            for name, feature in predictor.schema.features.items()
            if feature.kind == "number" and not (feature.integer or feature.nominal)
        }
        features = list(predictor.schema.features.items())
        self._describe_cell = register_row_cache(
            lru_cache(MAX_CACHED_CELLS, typed=True)(partial(_describe_cell, features))
        )
        self._statistics = BackgroundStatistics(
            predictor,
            background,
            truth,
            baseline=explainer.base_values,
            scores=background_scores,
            scorer=explainer.scorer,
        )

    @classmethod
    def from_model_context(
        cls, model_context: ModelContext, attributions: AttributionSettings, counterfactuals: CounterfactualSettings
    ) -> Self:
        predictor, frame = model_context.predictor, model_context.background.frame
        indices, scores = select_background_rows(frame, attributions), model_context.background_scores
        sample = frame.iloc[indices].reset_index(drop=True)
        return cls(
            predictor,
            frame,
            ShapleyExplainer(
                predictor, sample, attributions, population_size=len(frame), background_scores=scores[indices]
            ),
            counterfactuals,
            provenance=build_provenance(model_context, attributions, sample),
            estimate_name=predictor.adapter.score_name or model_context.columns.target or "the estimate",
            truth=_get_class_indices(model_context),
            background_scores=scores,
        )

    def score_rows(self, model_context: ModelContext, source: TableSource, *, keep_erased: bool = False) -> ScoredBatch:
        """Like `score_rows`. A small table shares one model call with its probes, which saves the fixed cost."""
        probes: _Probes | None = None

        def predict_with_probes(frame: pd.DataFrame) -> FloatArray:
            nonlocal probes
            if not 0 < len(frame) <= MIN_CHUNK_ROWS:
                return predict_or_nan(self._predictor, frame)
            scores, probes = self._score_probes(frame, extra_rows=frame)
            return scores

        batch = score_rows(model_context, source, keep_erased=keep_erased, predict=predict_with_probes)
        # The probes no longer match if a row was unscorable.
        return _ProbedBatch(
            **vars(batch), probes=probes if probes and len(probes.rounded) == len(batch.scores) else None
        )

    def _score_probes(self, frame: pd.DataFrame, *, extra_rows: pd.DataFrame) -> tuple[FloatArray, _Probes]:
        """Return the scores of `extra_rows` and the probes of `frame`, from one model call."""
        hybrids, rounded = self.explainer.draw_hybrids(frame), self._round_numbers(frame, ROUNDING_DIGITS[0])
        needs_scores = self._predictor.classes and self._rounding_tolerances and not rounded.equals(frame)
        scores, hybrid_scores, rounded_scores = predict_frames(
            self._predictor, [extra_rows, hybrids.frame, rounded if needs_scores else frame[:0]]
        )
        return scores, _Probes(hybrids, hybrid_scores, rounded, rounded_scores)

    def build_evidence(self, batch: ScoredBatch) -> Iterator[Evidence]:
        """Yield each row's evidence. A row that fails the additivity check is appended to `batch.set_aside` instead."""
        return self.build_table_evidence([batch], len(batch.rows.ids))

    def build_table_evidence(self, batches: Iterable[ScoredBatch], row_count: int) -> Iterator[Evidence]:
        """Like `build_evidence`, for consecutive `batches` with `row_count` rows in total."""
        min_rows = MIN_TREE_CHUNK_ROWS if self.explainer.method == "exact tree" else MIN_CHUNK_ROWS
        chunk_size = min(MAX_CHUNK_ROWS, max(min_rows, row_count // 20))
        with track_progress("Finding evidence", row_count) as advance:
            for batch in batches:
                for start in range(0, len(batch.scores), chunk_size):
                    yield from self._build_chunk(batch, slice(start, start + chunk_size))
                    advance(min(chunk_size, len(batch.scores) - start))
        if request_count := self._predictor.adapter.get_request_count():
            logger.info(f"The scoring URL has received {request_count:,} requests.")

    def _build_chunk(self, batch: ScoredBatch, row_slice: slice) -> Iterator[Evidence]:
        predictor, rows = self._predictor, batch.rows
        frame, scores = rows.frame.iloc[row_slice].reset_index(drop=True), batch.scores[row_slice]
        predicted_indices = predictor.decide(scores)
        output_indices = (
            predicted_indices if predictor.outcome is None else np.full_like(predicted_indices, predictor.outcome)
        )
        probes = (isinstance(batch, _ProbedBatch) and batch.probes) or self._score_probes(frame, extra_rows=frame[:0])[
            1
        ]
        attributions = self.explainer.explain_scored(
            frame, output_indices, scores=scores, hybrids=probes.hybrids, hybrid_scores=probes.hybrid_scores
        )
        # Zero out floating-point residue, so that it is not reported as a contribution.
        scale = np.maximum(np.abs(attributions.base), np.abs(attributions.output))[:, None]
        values = np.where(np.abs(attributions.values) > 1e-12 * scale, attributions.values, 0.0)
        searches = self._counterfactuals.generate(frame, scores, values * (np.abs(values) > attributions.noise))
        counterfactuals = [search.counterfactuals if search else None for search in searches]
        rounded_rows = self._select_rounding(frame, probes, predicted_indices, counterfactuals)
        for offset, cells in enumerate(frame.to_numpy(dtype=object).tolist()):
            position, output_index = row_slice.start + offset, int(output_indices[offset])
            if not attributions.is_additive[offset]:
                message = f"{rows.source}, row {rows.row_numbers[position]}: {ADDITIVITY_ERROR}"
                batch.set_aside.append(
                    SetAsideRow(
                        row=rows.row_numbers[position], id=rows.ids[position], cause=ADDITIVITY_ERROR, message=message
                    )
                )
                continue
            score, truth, search = float(scores[offset, output_index]), batch.truth[position], searches[offset]
            yield Evidence(
                id=rows.ids[position],
                subject=batch.subjects[position] if batch.subjects else None,
                decision=self._get_label(predicted_indices[offset]) if predictor.classes else score,
                outcome=self._get_label(output_index) if predictor.classes else self._estimate_name,
                opposite=self._get_opposite_label(output_index),
                score=score,
                threshold=predictor.threshold,
                units=attributions.units,
                base=attributions.base[offset],
                output=attributions.output[offset],
                method=attributions.method,
                contributions=self._build_contributions(
                    cells, rounded_rows[offset], values[offset], attributions.noise[offset], output_index
                ),
                counterfactuals=counterfactuals[offset] or [],
                nearest_counterfactual=search.nearest if search else None,
                searched=search is not None,
                none_proven=bool(search and search.is_none_proven),
                recorded=batch.recorded[position],
                truth=None if np.isnan(truth) else self._get_label(truth) if predictor.classes else truth,
                provenance=self._provenance,
            )

    def _round_numbers(self, frame: pd.DataFrame, digits: int) -> pd.DataFrame:
        rounded = frame.copy()
        for name, tolerance in self._rounding_tolerances.items():
            cells = frame[name].tolist()
            rounded[name] = [
                cell if math.isnan(cell) else round_for_reading(cell, digits=digits, tolerance=tolerance)
                for cell in cells
            ]
        return rounded

    def _select_rounding(
        self,
        frame: pd.DataFrame,
        probes: _Probes,
        predicted_indices: IndexArray,
        counterfactuals: Sequence[list[Counterfactual] | None],
    ) -> list[list[Any]]:
        """Return each row's cells for a story. A row keeps more digits if fewer cross a decision or a what-if."""
        rounded, rounded_scores = probes.rounded, probes.rounded_scores
        predictor, cells, pending = self._predictor, frame.to_numpy(dtype=object, copy=True), np.arange(len(frame))
        names = list(self._rounding_tolerances)
        indices = [frame.columns.get_loc(name) for name in names]
        changes = [items[0].changes if items else {} for items in counterfactuals]
        advised = np.array([[item.get(name) for name in names] for item in changes], dtype=float)
        originals = cells[:, indices].astype(float)
        for digits in ROUNDING_DIGITS:
            if digits != ROUNDING_DIGITS[0]:
                rounded = self._round_numbers(frame.iloc[pending], digits)
                needs_scores = predictor.classes and not rounded.equals(frame.iloc[pending])
                rounded_scores = predict_or_nan(predictor, rounded if needs_scores else frame[:0])
            rounded_cells, targets = rounded.to_numpy(dtype=object), advised[pending]
            offsets = rounded_cells[:, indices].astype(float) - targets
            has_crossed = (offsets * (originals[pending] - targets) <= 0).any(axis=1)
            if len(rounded_scores):
                has_crossed |= np.isnan(rounded_scores).any(axis=1)
                has_crossed |= predictor.decide(rounded_scores) != predicted_indices[pending]
            cells[pending[~has_crossed]] = rounded_cells[~has_crossed]
            if not len(pending := pending[has_crossed]):
                break
        return list(cells.tolist())

    def _get_label(self, index: float) -> str:
        return self._predictor.classes[int(index)]

    def _get_opposite_label(self, output_index: int) -> str | None:
        classes = self._predictor.classes
        return (
            None if not classes else classes[1 - output_index] if len(classes) == 2 else f"not {classes[output_index]}"
        )

    def _build_contributions(
        self, cells: list[Any], rounded_cells: list[Any], values: FloatArray, noise: FloatArray, output_index: int
    ) -> list[Contribution]:
        contributions, remaining_contexts = [], {True: CONTEXTS_PER_SIGN, False: CONTEXTS_PER_SIGN}
        amounts, noises = values.tolist(), noise.tolist()
        for index in np.argsort(-np.abs(values), kind="stable").tolist():
            cell, amount, context = cells[index], amounts[index], None
            # NaN is no usable cache key.
            fields = self._describe_cell(index, *((cell, rounded_cells[index]) if cell == cell else (None, None)))
            if abs(amount) > noises[index] and remaining_contexts[amount > 0]:
                remaining_contexts[amount > 0] -= 1
                context = self._statistics.get_context(
                    fields["feature"], fields["value"], output_index=output_index, is_positive=amount > 0
                )
            contributions.append(Contribution(**fields, contribution=amount, noise=noises[index], context=context))
        return contributions


def _describe_cell(features: Sequence[tuple[str, Feature]], index: int, cell: Any, rounded_cell: Any) -> dict[str, Any]:
    """Return the fields of a contribution that depend only on its cell."""
    name, feature = features[index]
    value = to_python_value(cell, feature)
    is_rounded, encoded = value is not None and rounded_cell != cell, feature.encode_value(name, value)
    return {
        "feature": name,
        "description": feature.description,
        "value": value,
        "label": f"about {format_value(feature, rounded_cell)}" if is_rounded else format_value(feature, value),
        "rounded": rounded_cell if is_rounded else None,
        "cells": None if encoded == {name: value} else encoded,
    }
