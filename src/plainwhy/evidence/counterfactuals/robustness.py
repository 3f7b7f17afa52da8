"""Test whether a candidate clears the goal by more than the model's own uncertainty.

There are two tests. The required margin scales with the spread of the model's scores, and guides the search. The
neighborhood test then rejects a result that sits on a spike or next to a step, which retraining would move.
"""

from itertools import pairwise

import numpy as np

from plainwhy.data.arrays import BoolArray, FloatArray
from plainwhy.evidence.counterfactuals.background import SortedColumns
from plainwhy.evidence.counterfactuals.candidates import REMOVED_STEP, Candidates
from plainwhy.evidence.counterfactuals.codes import RowCodec
from plainwhy.evidence.counterfactuals.evaluator import CandidateEvaluator
from plainwhy.evidence.counterfactuals.goals import ClassGoal, Goal
from plainwhy.models.compiled.cells import Cells

NEIGHBOR_COUNT = 8
MARGIN_PER_DEVIATION = 0.15  # in standard deviations of the background's margins
_MAX_LOG_ODDS = 7.0  # a probability of 0 or 1 would otherwise dominate the deviation
_MAX_RANK_SHIFT = 0.03  # as a share of the background's rows
_MAX_FAILING_NEIGHBORS = 2
_PADDING_SHARE = 0.04  # of the background's spread
_PADDING_MULTIPLES = (1, 3)


def compute_required_margin(goal: Goal, background_scores: FloatArray, original_decision: int) -> float:
    """Return the margin by which advice for a row with `original_decision` must clear `goal`."""
    margins = goal.compute_margins(background_scores, np.full(len(background_scores), original_decision))
    if isinstance(goal, ClassGoal):
        margins, max_margin = margins.clip(-_MAX_LOG_ODDS, _MAX_LOG_ODDS), np.inf
    else:
        max_margin = (goal.high - goal.low) / 4
    if (margins >= 0).any():
        # A rule-based model may give every favorable row a score just past the threshold.
        max_margin = min(max_margin, float(np.median(margins[margins >= 0])) / 2)
    return min(MARGIN_PER_DEVIATION * float(margins.std()), max_margin)


class NeighborSampler:
    """Shifts each quantity by a few ranks among the background's values. Every row gets the same shifts."""

    def __init__(self, codec: RowCodec, background: SortedColumns, seed: int) -> None:
        self._codec, self._background = codec, background
        is_quantity = [item.kind == "number" and not (item.formula or item.nominal) for item in codec.features]
        self._columns = np.flatnonzero(np.array(is_quantity) & (background.counts > 0))
        # Every column gets the same evenly spaced shifts, in its own random order.
        shifts = np.tile(np.linspace(-_MAX_RANK_SHIFT, _MAX_RANK_SHIFT, NEIGHBOR_COUNT), (len(self._columns), 1))
        self._rank_shifts = np.random.default_rng(seed).permuted(shifts, axis=1).T * background.counts[self._columns]

    def shift_cells(self, original: FloatArray, moves: Cells) -> Cells:
        """Return the edits that turn `NEIGHBOR_COUNT` consecutive copies of each row into the neighbors of `moves`."""
        columns, edited = self._columns, moves.apply_to(original.copy())
        centers = self._codec.mask_special(edited)[:, None, columns]
        ranks = np.add(*self._background.rank_codes(columns, centers)) / 2
        shifted = self._background.get_codes(columns, ranks + self._rank_shifts)
        is_shifted = (shifted != self._background.get_codes(columns, ranks)) & ~np.isnan(centers)
        neighbors = edited[:, None].repeat(NEIGHBOR_COUNT, axis=1)
        neighbors[:, :, columns] = np.where(is_shifted, shifted, neighbors[:, :, columns])
        is_changed = (neighbors != original[:, None]) & ~np.isnan(neighbors)
        return Cells(*np.divmod(np.flatnonzero(is_changed), original.shape[1]), neighbors[is_changed])


def stabilize_candidates(evaluator: CandidateEvaluator, sampler: NeighborSampler, candidates: Candidates) -> Candidates:
    """Return each of the minimal `candidates`, or else a variant with larger moves, if its neighborhood passes."""
    is_stable = _test_neighborhoods(evaluator, sampler, candidates)
    results, pending, ranges = [candidates[is_stable]], candidates[~is_stable], evaluator.ranges
    if not len(pending):
        return candidates
    # A grid's step, in units of the background's spread.
    step_sizes = np.where(ranges.is_grid, ranges.unit_sizes * np.abs(ranges.numerators) / ranges.denominators, 1)
    strides = np.rint(_PADDING_SHARE / step_sizes).clip(1, ranges.counts).astype(np.intp)
    for previous_multiple, multiple in pairwise((0, *_PADDING_MULTIPLES)):
        last_steps, move_strides = ranges.counts[pending.ranges] - 1, strides[pending.ranges]
        can_grow = np.flatnonzero((pending.steps + previous_multiple * move_strides < last_steps).any(axis=1))
        steps, pending = np.minimum(pending.steps + multiple * move_strides, last_steps)[can_grow], pending[can_grow]
        variants = _score_minimal(evaluator, Candidates.from_moves(pending.searches, pending.ranges, steps))
        is_stable = evaluator.find_usable(variants)
        is_stable[is_stable] = _test_neighborhoods(evaluator, sampler, variants[is_stable])
        results.append(variants[is_stable])
        pending = pending[~is_stable]
    return Candidates.concatenate(results)


def _score_minimal(evaluator: CandidateEvaluator, candidates: Candidates) -> Candidates:
    """Return `candidates` with scores. One counts as reaching the goal only if each of its changes is necessary."""
    owners, positions = candidates.find_removable_moves().nonzero()
    subsets = candidates.replace_moves(owners, positions, np.full(len(owners), REMOVED_STEP))
    scored = Candidates.concatenate([candidates, subsets])
    evaluator.score_candidates(scored, 0)
    is_unproven = (evaluator.find_sufficient(scored) | np.isnan(scored.margins))[len(candidates) :]
    scored.is_reached[owners[is_unproven]] = False
    return scored[np.arange(len(candidates))]


def _test_neighborhoods(evaluator: CandidateEvaluator, sampler: NeighborSampler, candidates: Candidates) -> BoolArray:
    """Return whether the rows around each candidate reach the goal too; False if the budget is exhausted."""
    judge, is_stable = evaluator.judge, np.zeros(len(candidates), dtype=bool)
    indices = evaluator.spend_budgets(candidates.searches, 0, NEIGHBOR_COUNT)
    for batch in judge.scorer.model.split_batches(len(indices), rows_per_item=NEIGHBOR_COUNT):
        centers = candidates[indices[batch]]
        rows = evaluator.rows[centers.searches]
        cells = sampler.shift_cells(judge.scorer.codes[rows], evaluator.ranges.get_cells(centers))
        rows = rows.repeat(NEIGHBOR_COUNT)
        cells, is_valid = judge.scorer.add_derived_cells(rows, cells)
        margins = judge.judge_scores(judge.scorer.predict_edits(rows, cells, is_valid), rows)[0]
        # A neighbor that breaks a derived feature's constraint says nothing about the model.
        failure_counts = ((margins < 0) & is_valid).reshape(-1, NEIGHBOR_COUNT).sum(axis=1)
        is_stable[indices[batch]] = failure_counts <= _MAX_FAILING_NEIGHBORS
    return is_stable
