"""Replay a decision with its model snapshot."""

import json
import threading
from collections import OrderedDict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy.special import logit
from sqlalchemy import func, select

from plainwhy.audit.decisions import SNAPSHOT_SAVED, get_snapshot_id
from plainwhy.audit.snapshots import BACKGROUND_ROW_SAVED, read_blob
from plainwhy.audit.tables import events, payloads
from plainwhy.audit.trail import AuditTrail, ReadTransaction
from plainwhy.audit.types import NotReplayableError, ReplayResult, StoredDecision
from plainwhy.audit.what_if import get_inputs, list_results, rows_to_frame
from plainwhy.data.arrays import FloatArray
from plainwhy.data.schema import FeatureValue, Schema
from plainwhy.errors import PlainwhyError
from plainwhy.evidence.attributions.explainer import (
    AUTO_ENUMERATION_FEATURES,
    MODEL_AGNOSTIC_BACKGROUND_ROWS,
    Attributions,
    ShapleyExplainer,
)
from plainwhy.evidence.attributions.screening import REASONS_PER_SIGN
from plainwhy.evidence.attributions.settings import AttributionSettings
from plainwhy.models.loader import load_model
from plainwhy.models.predictor import Predictor, build_predictor, predict_frames
from plainwhy.row_caches import register_row_cache

MAX_LOADED_MODELS = 4
TOLERANCE = 1e-6  # relative; boosters compute in float32
SUM_TOLERANCE_FACTOR = 100  # rounding errors accumulate over the features


@dataclass(frozen=True)
class RestoredModel:
    predictor: Predictor
    background: pd.DataFrame  # other people's rows, which must never be displayed
    erased_indices: tuple[int, ...]  # in the background as it was recorded
    settings: AttributionSettings

    @property
    def erased_row_count(self) -> int:
        return len(self.erased_indices)

    @cached_property
    def explainer(self) -> ShapleyExplainer:
        return ShapleyExplainer(self.predictor, self.background, self.settings)


class Replayer:
    def __init__(self, trail: AuditTrail, *, trust_pickle: bool) -> None:
        self._trail, self._trust_pickle = trail, trust_pickle
        self._loaded: OrderedDict[tuple[object, ...], RestoredModel] = OrderedDict()
        self._lock = threading.RLock()  # models may not be thread-safe
        register_row_cache(self)  # each loaded model holds its background rows

    def cache_clear(self) -> None:
        with self._lock:
            self._loaded.clear()

    def get_model(self, decision: StoredDecision) -> RestoredModel:
        explanation = decision.explanation
        snapshot_id = get_snapshot_id(explanation.provenance)
        with self._lock, self._trail.begin_read() as transaction:
            # The row count is part of the cache key, so an erasure in any process invalidates the cached model.
            query = select(func.count()).join_from(events, payloads, events.c.seq == payloads.c.seq)
            row_count = transaction.connection.scalar(
                query.where(events.c.kind == BACKGROUND_ROW_SAVED, events.c.ref == snapshot_id)
            )
            key = (
                snapshot_id,
                row_count,
                explanation.threshold,
                None if explanation.threshold is None else explanation.outcome,
            )
            if key not in self._loaded:
                self._loaded[key] = self._load(transaction, decision)
            self._loaded.move_to_end(key)
            if len(self._loaded) > MAX_LOADED_MODELS:
                self._loaded.popitem(last=False)
            return self._loaded[key]

    @contextmanager
    def use_model(self, decision: StoredDecision) -> Iterator[RestoredModel]:
        """Yield the decision's model, which no other thread uses meanwhile."""
        with self._lock:
            yield self.get_model(decision)

    def replay(self, decision: StoredDecision) -> ReplayResult:
        with self.use_model(decision) as model:
            return _replay_decision(decision, model)

    def _load(self, transaction: ReadTransaction, decision: StoredDecision) -> RestoredModel:
        explanation = decision.explanation
        snapshot = transaction.find_latest_event(SNAPSHOT_SAVED, get_snapshot_id(explanation.provenance))
        if snapshot is None:
            raise NotReplayableError(
                f"Decision {decision.number} cannot be replayed, as its model was not kept. Whoever recorded it "
                "can add the model by recording its file again with the model and the background."
            )
        schema = Schema.model_validate_json(read_blob(transaction, snapshot.details["schema_sha256"]))
        contents = transaction.read_payloads(events.c.kind == BACKGROUND_ROW_SAVED, events.c.ref == snapshot.ref)
        rows = [json.loads(content) for content in contents.values()]
        background = rows_to_frame([row["values"] for row in sorted(rows, key=lambda row: row["place"])], schema)
        settings = snapshot.details["settings"]
        with TemporaryDirectory() as directory:
            file = Path(directory) / "model"
            file.write_bytes(read_blob(transaction, snapshot.details["model_sha256"]))
            try:
                predictor = build_predictor(
                    load_model(file, trust_pickle=self._trust_pickle),
                    schema,
                    sample=background.head(50) if len(background) else rows_to_frame([get_inputs(explanation)], schema),
                    outcome=None if explanation.threshold is None else explanation.outcome,
                    threshold=explanation.threshold,
                    classes=settings["classes"],
                )
            except PlainwhyError as error:
                cause = str(error).replace(str(file), "Its model")
                raise NotReplayableError(f"Decision {decision.number} cannot be replayed here. {cause}") from None
        erased_indices = sorted(set(range(snapshot.details["background_rows"])) - {row["place"] for row in rows})
        return RestoredModel(
            predictor, background, tuple(erased_indices), AttributionSettings(**settings["attributions"])
        )


def _replay_decision(decision: StoredDecision, model: RestoredModel) -> ReplayResult:
    explanation, predictor = decision.explanation, model.predictor
    inputs, schema = get_inputs(explanation), predictor.schema
    if inputs.keys() != schema.features.keys() or (predictor.classes and explanation.outcome not in predictor.classes):
        raise NotReplayableError(f"Decision {decision.number} has other columns or classes than the model it names.")
    counterfactuals = explanation.all_counterfactuals
    interval_ends = [
        (number, counterfactual, end)
        for number, counterfactual in enumerate(explanation.counterfactuals, start=1)
        for end in (counterfactual.interval if predictor.classes else None) or ()
    ]
    changes: list[Mapping[str, FeatureValue | None]] = [
        *(counterfactual.feature_changes for counterfactual in counterfactuals),
        *(dict.fromkeys(counterfactual.feature_changes, end) for _, counterfactual, end in interval_ends),
    ]
    frame = rows_to_frame([inputs, *({**inputs, **change} for change in changes)], schema)
    column = predictor.classes.index(explanation.outcome) if predictor.classes else 0
    recomputed, bound = None, 0.0
    if len(model.background) and not model.erased_indices:
        scores, recomputed = _score_and_attribute(model, frame, column)
    else:
        scores = predictor.predict_scores(frame)
        if len(model.background):
            recomputed, bound = _recompute_without_erased(decision, model, frame[:1], column)
    (score, decided), *changed_results = list_results(explanation, predictor, scores)
    counterfactual_results, end_results = (
        changed_results[: len(counterfactuals)],
        changed_results[len(counterfactuals) :],
    )
    tolerance = TOLERANCE * max(1.0, abs(explanation.output), abs(explanation.base))

    def is_equal(old: str | float | None, new: str | float) -> bool:
        return old in (None, new) or (isinstance(old, float) and isinstance(new, float) and abs(old - new) <= tolerance)

    checks = {"the score": is_equal(explanation.score, score), "the decision": is_equal(explanation.decision, decided)}
    for number, (old, new) in enumerate(zip(counterfactuals, counterfactual_results, strict=True), start=1):
        checks[f"counterfactual {number}"] = is_equal(old.score, new[0]) and is_equal(old.decision, new[1])
    for (number, counterfactual, _), (_, end_decision) in zip(interval_ends, end_results, strict=True):
        checks[f"counterfactual {number}"] &= end_decision == counterfactual.decision
    max_difference = 0.0
    if recomputed:
        values = dict(zip(schema.features, recomputed.values[0].tolist(), strict=True))
        max_difference = max(abs(item.contribution - values[item.feature]) for item in explanation.contributions)
        total = explanation.base + sum(item.contribution for item in explanation.contributions)
        checks["the contributions"] = max_difference <= bound + tolerance and recomputed.units == explanation.units
        checks["the base"] = abs(explanation.base - recomputed.base[0]) <= bound + tolerance
        checks["the output"] = is_equal(explanation.output, float(recomputed.output[0]))
        if model.erased_indices:
            # Whatever the missing rows held, the parts still add up.
            recomputed_total = recomputed.base[0] + recomputed.values[0].sum()
            checks["the sum of the contributions"] = abs(total - recomputed_total) <= SUM_TOLERANCE_FACTOR * tolerance
    differences = [name for name, is_match in checks.items() if not is_match]
    return ReplayResult(
        decision=decision.number,
        result="different" if differences else "partial" if model.erased_row_count else "same",
        score=score,
        largest_gap=max_difference,
        allowed_gap=bound,
        differences=differences,
        erased_background_rows=model.erased_row_count,
    )


def _score_and_attribute(model: RestoredModel, frame: pd.DataFrame, column: int) -> tuple[FloatArray, Attributions]:
    """Return the scores of `frame` and its first row's attributions. They share a call, which has a fixed cost."""
    row = frame[:1]
    hybrids = model.explainer.draw_hybrids(row)
    scores, hybrid_scores = predict_frames(model.predictor, [frame, hybrids.frame])
    if np.isnan(scores).all():
        scores = model.predictor.predict_scores(frame)  # raises the model's own error
    return scores, model.explainer.explain_scored(
        row, np.array([column]), scores=scores[:1], hybrids=hybrids, hybrid_scores=hybrid_scores
    )


def _recompute_without_erased(
    decision: StoredDecision, model: RestoredModel, row: pd.DataFrame, column: int
) -> tuple[Attributions, float]:
    """Return the attributions with `row` in place of each erased background row, and the most that this can move one.

    A contribution is the mean of one term per background row. The term is 0 for `row` itself, and at most the range
    of the model's output for any other, so the bound is that range times the erased rows' share of the background.
    """
    explanation, columns = decision.explanation, np.array([column])
    is_erased = np.isin(np.arange(len(model.background) + model.erased_row_count), model.erased_indices)
    if model.explainer.method in ("exact enumeration", "sampled permutations"):
        # These may use only the first rows, and draw permutations by index, so every row must keep its index.
        indices = np.where(is_erased, 0, np.cumsum(~is_erased))
        background = pd.concat([row, model.background], ignore_index=True).iloc[indices].reset_index(drop=True)
        recomputed = ShapleyExplainer(model.predictor, background, model.settings).explain(row, columns)
        is_auto = model.settings.background_rows == "auto"
        row_counts = [MODEL_AGNOSTIC_BACKGROUND_ROWS * 2**power for power in range(AUTO_ENUMERATION_FEATURES + 1)]
        share = max(float(is_erased[:count].mean()) for count in (row_counts if is_auto else [len(is_erased)]))
    else:
        remaining, share = model.explainer.explain(row, columns), float(is_erased.mean())
        base = (1 - share) * remaining.base + share * remaining.output
        recomputed = replace(remaining, values=(1 - share) * remaining.values, base=base)
    bound = share
    if recomputed.units != "probability" and share:
        # Log-odds and targets have no fixed range. Take twice that of the outputs known, among which is the erased
        # rows' mean, so that an erased outlier widens the bound.
        scores = model.predictor.predict_scores(model.background)[:, column]
        outputs = logit(scores.clip(1e-12, 1 - 1e-12)) if recomputed.units == "log-odds" else scores
        erased_mean = recomputed.output[0] + (explanation.base - recomputed.base[0]) / share
        bound = share * 2 * float(np.ptp([*outputs, recomputed.output[0], erased_mean]))
    if decision.supersedes and recomputed.method == "sampled permutations":
        # A correction made after an erasure drew its permutations for other indices.
        bound += 4 * max(item.noise for item in explanation.contributions)
    elif share and model.explainer.is_screened and not model.explainer.scorer:
        # Screening now scores other steps, which moves each contribution except the largest, within its noise.
        bound += 4 * max(item.noise for item in explanation.contributions[REASONS_PER_SIGN:])
    return recomputed, bound
