"""Score results on the user's model, from their reported changes alone."""

from collections.abc import Iterable

import numpy as np

from plainwhy.data.schema import FeatureValue, Schema
from plainwhy.evidence.counterfactuals.candidates import Candidates
from plainwhy.evidence.counterfactuals.codes import select_rows
from plainwhy.evidence.counterfactuals.evaluator import CandidateEvaluator, RowJudge
from plainwhy.evidence.types import Counterfactual
from plainwhy.models.compiled.cells import Cells

Edit = tuple[int, tuple[tuple[int, float], ...]]  # a row index, and sorted pairs of a column and its new code


def list_edits(evaluator: CandidateEvaluator, candidates: Candidates) -> list[Edit]:
    moves: list[list[tuple[int, float]]] = [[] for _ in range(len(candidates))]
    for index, column, code in zip(
        *(values.tolist() for values in evaluator.ranges.get_cells(candidates)), strict=True
    ):
        moves[index].append((column, code))
    rows = evaluator.rows[candidates.searches].tolist()
    return [(row, tuple(sorted(items))) for row, items in zip(rows, moves, strict=True)]


def verify_edits(judge: RowJudge, edits: Iterable[Edit]) -> dict[Edit, Counterfactual]:
    """Return the counterfactual of each of `edits` that reaches the goal."""
    unique_edits = list(dict.fromkeys(edits))
    verified: dict[Edit, Counterfactual] = {}
    for batch in judge.scorer.model.split_batches(len(unique_edits)):
        verified |= _verify_batch(judge, [unique_edits[index] for index in batch])
    return verified


def _verify_batch(judge: RowJudge, edits: list[Edit]) -> dict[Edit, Counterfactual]:
    scorer, rows = judge.scorer, np.array([row for row, _ in edits])
    schema, names = scorer.model.predictor.schema, list(scorer.model.predictor.schema.features)
    moves = [(index, *move) for index, (_, items) in enumerate(edits) for move in items]
    cells = scorer.add_derived_cells(rows, Cells(*map(np.array, zip(*moves, strict=True))))[0]
    columns = select_rows(scorer.columns, rows)
    changes: list[dict[str, FeatureValue]] = [{} for _ in edits]
    for index, column, code in sorted(zip(*(values.tolist() for values in cells), strict=True)):
        columns[column][index] = changes[index][names[column]] = scorer.model.codec.decode_value(column, code)
    scores, original_decisions = scorer.predict_columns(columns), judge.original_decisions[rows]
    outcomes = judge.goal.get_outcomes(scores, original_decisions)
    return {
        edits[index]: _build_counterfactual(schema, changes[index], *outcomes[index])
        for index in np.flatnonzero(judge.goal.is_reached(scores, original_decisions))
    }


def _build_counterfactual(
    schema: Schema, feature_changes: dict[str, FeatureValue], score: float, decision: str | float
) -> Counterfactual:
    changes = schema.encode_row(feature_changes)
    grouped_changes = None if changes == feature_changes else feature_changes
    return Counterfactual(changes=changes, score=score, decision=decision, grouped_changes=grouped_changes)
