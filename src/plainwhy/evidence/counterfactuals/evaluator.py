"""Score the candidates of many searches together, within each search's budget."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from plainwhy.data.arrays import BoolArray, FloatArray, IndexArray
from plainwhy.evidence.counterfactuals.advice_space import AdviceRules
from plainwhy.evidence.counterfactuals.background import BackgroundRowIndex
from plainwhy.evidence.counterfactuals.candidates import Candidates, Ranges
from plainwhy.evidence.counterfactuals.goals import ClassGoal, Goal
from plainwhy.evidence.counterfactuals.grouping import KeyArray, rank_in_groups
from plainwhy.evidence.counterfactuals.row_scorer import RowScorer
from plainwhy.models.compiled.cells import Cells


@dataclass(frozen=True)
class RowJudge:
    """Compares the scores of edited rows with their goal."""

    scorer: RowScorer
    goal: Goal
    original_decisions: IndexArray

    def judge_scores(self, scores: FloatArray, rows: IndexArray) -> tuple[FloatArray, BoolArray]:
        """Return the margins of `scores`, which are of edited copies of `rows`, and which of them reach the goal."""
        original_decisions = self.original_decisions[rows]
        margins = _quantize(self.goal.compute_margins(scores, original_decisions))
        if (compiled := self.scorer.model.compiled) and isinstance(self.goal, ClassGoal):
            # The user's model may round a tie the other way. The factor converts a probability's error to log-odds.
            return margins, margins > 10 * compiled.checker.tolerance
        return margins, self.goal.is_reached(scores, original_decisions)


@dataclass(frozen=True)
class CandidateEvaluator:
    """The state of the searches for a chunk of consecutive rows. Each array is by search."""

    judge: RowJudge
    ranges: Ranges
    background_index: BackgroundRowIndex
    advice_rules: AdviceRules | None
    rows: IndexArray
    is_advice: BoolArray
    original_margins: FloatArray  # of the unchanged row
    required_margins: FloatArray  # 0 unless the search is for advice
    budgets: IndexArray  # what remains

    def score_candidates(self, candidates: Candidates, reserves: IndexArray | int) -> None:
        """Score `candidates` in place and in order, each unless its search has only its `reserves` left."""
        indices = self.spend_budgets(candidates.searches, reserves)
        for batch in self.judge.scorer.model.split_batches(len(indices)):
            selected = indices[batch]
            results = self._score_batch(candidates[selected])
            candidates.margins[selected], candidates.is_reached[selected] = results[:2]
            candidates.is_background_row[selected] = results[2]

    def spend_budgets(self, searches: IndexArray, reserves: IndexArray | int, cost: int = 1) -> IndexArray:
        """Charge `cost` for each of `searches`, and return the indices that were affordable."""
        order = searches.argsort(kind="stable")
        indices = order[(rank_in_groups(searches[order]) + 1) * cost <= (self.budgets[searches] - reserves)[order]]
        self.budgets[:] -= cost * np.bincount(searches[indices], minlength=len(self.budgets))
        return indices

    def find_sufficient(self, candidates: Candidates) -> BoolArray:
        """Return which `candidates` reach the goal by their search's required margin."""
        required_margins = self.required_margins[candidates.searches]
        return np.asarray(candidates.is_reached & ((candidates.margins >= required_margins) | (required_margins == 0)))

    def find_usable(self, candidates: Candidates) -> BoolArray:
        return self.find_sufficient(candidates) & ~candidates.is_background_row

    def mark_searches(self, searches: IndexArray) -> BoolArray:
        return np.bincount(searches, minlength=len(self.budgets)) > 0

    def _score_batch(self, candidates: Candidates) -> tuple[FloatArray, BoolArray, BoolArray]:
        scorer, rows, moves = self.judge.scorer, self.rows[candidates.searches], self.ranges.get_cells(candidates)
        cells, is_valid = scorer.add_derived_cells(rows, moves)
        if self.advice_rules:
            violations = self.advice_rules.find_violations(rows - self.rows[0], moves, cells)
            is_valid &= ~(self.is_advice[candidates.searches] & violations)
        margins, is_reached = self.judge.judge_scores(scorer.predict_edits(rows, cells, is_valid), rows)
        is_reached = is_reached & is_valid
        is_background_row = is_reached & self._find_background_rows(rows, moves.select(is_reached[moves.indices]))
        return np.where(is_valid, margins, -np.inf), is_reached, is_background_row

    def _find_background_rows(self, rows: IndexArray, moves: Cells) -> BoolArray:
        old_codes = self.judge.scorer.codes[rows[moves.indices], moves.columns]
        return self.background_index.contains_edits(self._row_hashes[rows - self.rows[0]], old_codes, moves)

    @cached_property
    def _row_hashes(self) -> KeyArray:
        return self.background_index.hash_rows(self.judge.scorer.codes[self.rows[0] : self.rows[-1] + 1])


def _quantize(margins: FloatArray) -> FloatArray:
    """Drop the low bits of `margins`, in which matrix products can vary with the batch size."""
    mantissas, exponents = np.frexp(np.where(np.isnan(margins), -np.inf, margins))
    return np.ldexp(np.rint(mantissas * 2**30), exponents - 30)
