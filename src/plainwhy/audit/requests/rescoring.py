"""Rescore a decision's row with its model snapshot, and explain the decision that supersedes it."""

import sys
from dataclasses import replace

import numpy as np
import pandas as pd

from plainwhy.audit.letters.story import compose_template_explanation
from plainwhy.audit.letters.types import Language, Translations
from plainwhy.audit.replay import RestoredModel
from plainwhy.audit.types import WITHHELD_KEY, ConflictError, NotReplayableError
from plainwhy.audit.value_parser import InputRow
from plainwhy.audit.what_if import WhatIfResult, get_inputs, rows_to_frame, score_changes
from plainwhy.data.schema import Schema
from plainwhy.data.types import ValidatedRows
from plainwhy.errors import DataError, FormatError
from plainwhy.evidence.attributions.explainer import MAX_AUTO_BACKGROUND_ROWS, ShapleyExplainer
from plainwhy.evidence.builder import EvidenceBuilder
from plainwhy.evidence.counterfactuals.goals import build_goal
from plainwhy.evidence.counterfactuals.settings import CounterfactualSettings
from plainwhy.evidence.model_context import MIN_BACKGROUND_ROWS
from plainwhy.evidence.table_scoring import ScoredBatch
from plainwhy.evidence.types import Contribution, Evidence, RecordedResult
from plainwhy.models.predictor import Predictor
from plainwhy.stories.checker.verifier import get_sign
from plainwhy.stories.explanation import Explanation

_WORDING_PROVENANCE_KEYS = ("phrasebook_sha256", "prompts_sha256", "writer_revision", WITHHELD_KEY, "checker_models")


def _build_explainer(predictor: Predictor, model: RestoredModel) -> ShapleyExplainer:
    # A snapshot lacks the size of the table that it sampled, so assume the largest sampling error.
    limit = MAX_AUTO_BACKGROUND_ROWS if model.settings.background_rows == "auto" else model.settings.background_rows
    is_sample = len(model.background) + model.erased_row_count >= limit
    return ShapleyExplainer(
        predictor, model.background, model.settings, population_size=sys.maxsize if is_sample else 0
    )


def restore_outcome(predictor: Predictor, evidence: Evidence) -> Predictor:
    """Return `predictor` with the outcome of `evidence`. A restored predictor has one only with a threshold."""
    # Without verdicts, only an outcome makes a decision adverse, and so leads to a search.
    has_outcome = evidence.outcome != evidence.decision or (evidence.searched and not predictor.schema.voice.verdicts)
    if predictor.classes and predictor.outcome is None and has_outcome:
        return replace(predictor, outcome=predictor.classes.index(evidence.outcome))
    return predictor


def score_real_changes(
    evidence: Evidence, model: RestoredModel, changes: InputRow, language: Language, translations: Translations | None
) -> WhatIfResult:
    """Parse and score `changes`. The result's `changes` omit the values that equal the recorded ones."""
    result = score_changes(
        evidence, model.predictor, model.background, changes, language=language, translations=translations
    )
    inputs = get_inputs(evidence)
    real_changes = {name: value for name, value in result.changes.items() if value != inputs[name]}
    if all(model.predictor.schema.features[name].formula for name in real_changes):
        raise DataError("No value differs from the one on record. Change at least one.")
    return result.model_copy(update={"changes": real_changes})


def build_evidence(old: Evidence, model: RestoredModel, row: InputRow) -> Evidence:
    """Return the evidence for `row`, which corrects the row of `old`, from the model that `old` was made with."""
    if len(model.background) < MIN_BACKGROUND_ROWS:
        raise NotReplayableError(
            "Too few of the rows that this decision was compared with are left to explain it again. Have the corrected "
            "row decided and recorded as a correction."
        )
    predictor, settings = restore_outcome(model.predictor, old), CounterfactualSettings()
    old_scores = predictor.predict_scores(rows_to_frame([get_inputs(old)], predictor.schema))
    was_adverse = build_goal(predictor, settings).is_needed(old_scores)[0]
    if not old.searched and (was_adverse or not predictor.schema.voice.verdicts):
        # The search was turned off for the original, or nothing says which result the person would prefer.
        settings = CounterfactualSettings(method="none")
    frame = rows_to_frame([row], predictor.schema)
    rows = ValidatedRows("The snapshot", frame, (old.id,), (0,), pd.DataFrame())
    subjects = [old.subject] if old.subject else None
    batch = ScoredBatch(rows, predictor.predict_scores(frame), [None], np.array([np.nan]), subjects=subjects)
    builder = EvidenceBuilder(
        predictor,
        model.background,
        _build_explainer(predictor, model),
        settings,
        provenance=old.provenance,
        estimate_name=old.outcome,
    )
    for evidence in builder.build_evidence(batch):
        contributions = [_restore_context(item, evidence, old) for item in evidence.contributions]
        return evidence.model_copy(update={"contributions": contributions})
    raise ConflictError(f"The corrected row cannot be explained: {batch.set_aside[0].cause}")


def _restore_context(item: Contribution, new: Evidence, old: Evidence) -> Contribution:
    """Prefer the original's context, which had the true outcomes that a snapshot lacks, wherever it still holds."""
    old_item = next(each for each in old.contributions if each.feature == item.feature)
    is_comparable = old.units == "target" or old.outcome == new.outcome
    if is_comparable and old_item.context and old_item.value == item.value and get_sign(old_item) == get_sign(item):
        return item.model_copy(update={"context": old_item.context})
    return item


def replace_result(evidence: Evidence, result: str | float) -> Evidence:
    """Return `evidence` with `result` as the decision on record."""
    matches = result == evidence.decision
    recorded = (
        RecordedResult(decision=result, matches=matches)
        if isinstance(result, str)
        else RecordedResult(score=result, matches=matches)
    )
    return evidence.model_copy(update={"recorded": recorded})


def compose_explanation(evidence: Evidence, schema: Schema) -> Explanation:
    """Return `evidence` with a checked story in template wording."""
    explanation = compose_template_explanation(evidence, schema)
    if not explanation.findings:
        # The wording is no longer that of the original's phrasebook.
        provenance = {key: value for key, value in evidence.provenance.items() if key not in _WORDING_PROVENANCE_KEYS}
        return explanation.model_copy(update={"provenance": provenance})
    raise FormatError("The story of the new decision fails the check. Have the wording in the schema corrected.")
