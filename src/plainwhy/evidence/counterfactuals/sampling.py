"""List every candidate of one size, or draw a sample where the budget is too small for all."""

import numpy as np

from plainwhy.data.arrays import BoolArray, FloatArray, IndexArray
from plainwhy.evidence.counterfactuals.candidates import Candidates, Ranges, sum_rows
from plainwhy.evidence.counterfactuals.grouping import expand_counts, find_first_occurrences, rank_in_groups

_DRAWS_PER_CANDIDATE = 2  # a draw is discarded if it repeats a column or an earlier draw
_WEIGHT_SCALE = 2**30


class CandidateSampler:
    def __init__(self, ranges: Ranges, empty: Candidates, influence: FloatArray, seed: int) -> None:
        """`empty` holds one candidate without moves for each search. `influence` is by column."""
        self._ranges, self._empty, self._influence, self._seed = ranges, empty, influence, seed
        self._groups = ranges.searches * len(influence) + ranges.columns  # by range: its search and column
        self._groups[0] = -1
        first_ranges = np.flatnonzero(rank_in_groups(self._groups) == 0)[1:]
        self.column_counts = np.bincount(ranges.searches[first_ranges], minlength=len(empty))  # by search

    def enumerate_or_sample(self, size: int, budgets: IndexArray) -> Candidates:
        """Return candidates with `size` changes for each search with a positive budget."""
        is_enumerable = self._count_candidates(size) <= budgets
        parts = [self._enumerate(size, is_enumerable & (budgets > 0)), self._sample(size, budgets * ~is_enumerable)]
        return Candidates.concatenate(parts)

    def _count_candidates(self, size: int) -> FloatArray:
        shape = len(self._empty), len(self._influence)
        move_counts = np.bincount(self._groups[1:], self._ranges.counts[1:], shape[0] * shape[1]).reshape(shape)
        counts = move_counts  # by search, then by the candidate's last column
        for _ in range(size - 1):
            counts = move_counts * (counts.cumsum(axis=1) - counts)
        return np.asarray(counts.sum(axis=1))

    def _enumerate(self, size: int, is_selected: BoolArray) -> Candidates:
        ranges, steps = self._ranges.list_moves(self._ranges.select_ranges(is_selected))
        searches, groups = self._ranges.searches[ranges], self._groups[ranges]
        candidates = self._empty.replace_moves(searches, 0, steps, ranges)
        for position in range(1, size):
            # Append each move of the same search with a later column.
            starts = groups.searchsorted(self._groups[candidates.ranges[:, position - 1]], "right")
            owners, offsets = expand_counts(searches.searchsorted(candidates.searches, "right") - starts)
            moves = starts[owners] + offsets
            candidates = candidates.replace_moves(owners, position, steps[moves], ranges[moves])
        return candidates

    def _sample(self, size: int, budgets: IndexArray) -> Candidates:
        all_ranges = self._ranges
        searches, draws = expand_counts(_DRAWS_PER_CANDIDATE * budgets)
        # Every search uses the same draws and integer weights, so that its result does not depend on the batch.
        uniforms = np.random.default_rng(self._seed).random((draws.max(initial=0) + 1, 3, size))
        range_counts = np.bincount(self._groups + 1)[self._groups + 1]
        weights = np.ceil(_WEIGHT_SCALE * self._influence[all_ranges.columns] / self._influence.sum() / range_counts)
        totals = weights.astype(np.int64).cumsum()
        bounds = totals[all_ranges.searches[1:].searchsorted(np.arange(len(budgets) + 1))]
        targets = bounds[searches, None] + (uniforms[draws, 0] * np.diff(bounds)[searches, None]).astype(np.int64)
        ranges = totals.searchsorted(targets, "right")
        columns = all_ranges.columns[ranges]
        is_distinct = np.ones(len(searches), dtype=bool)
        for position in range(1, size):
            is_distinct &= sum_rows(columns[:, :position] == columns[:, position, None]) == 0
        ranges, (kinds, fractions) = ranges[is_distinct], uniforms[draws[is_distinct], 1:].swapaxes(0, 1)
        # Favor the last step, which usually has the largest effect, and typical values, where the model is detailed.
        counts = np.where(kinds < 1 / 2, all_ranges.counts[ranges], all_ranges.typical_counts[ranges])
        candidates = self._empty[searches[is_distinct]]
        candidates.ranges[:, :size] = ranges
        candidates.steps[:, :size] = np.where(kinds < 1 / 4, counts - 1, (fractions * counts).astype(np.intp))
        return candidates[find_first_occurrences(sum_rows(all_ranges.hash_moves(candidates)))]
