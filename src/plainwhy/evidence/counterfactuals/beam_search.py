"""Search for feature sets that change a decision, in order of increasing size."""

import numpy as np

from plainwhy.data.arrays import BoolArray, FloatArray, IndexArray
from plainwhy.evidence.counterfactuals.candidates import Candidates, sum_rows
from plainwhy.evidence.counterfactuals.evaluator import CandidateEvaluator
from plainwhy.evidence.counterfactuals.grouping import (
    contains_keys,
    join_groups,
    rank_in_groups,
    select_smallest,
)
from plainwhy.evidence.counterfactuals.sampling import CandidateSampler
from plainwhy.evidence.counterfactuals.settings import CounterfactualSettings

_PROBE_FRACTIONS = np.array([1 / 2, 1 / 4, 3 / 4, 1 / 8, 0])  # of a range's typical steps, tried after its last step
_BEAM_WIDTH = 8  # number of misses with the highest margins that are extended by one more change
_MOVES_PER_FEATURE = 3
_MAX_EXTENSIONS = 60
_HILL_CLIMB_STARTS = 3
_STRIDE_MULTIPLES = np.array([-2, -1, 1, 2])


class BeamSearch:
    """Runs many searches in lockstep, so that each round is one call to the model.

    A hit is a candidate that reaches the goal by the required margin, and a miss is one that does not.

    For each number of changes, three strategies run in order until one succeeds: extend the best smaller misses with
    the best single moves; hill-climb from the best misses, which finds narrow regions; and enumerate or sample
    candidates, which needs no gradient.
    """

    def __init__(
        self,
        evaluator: CandidateEvaluator,
        settings: CounterfactualSettings,
        influence: FloatArray,
        reserves: IndexArray,
    ) -> None:
        """`influence` is by column. `reserves` is the budget that each search must leave."""
        self._evaluator, self._ranges, self._settings = evaluator, evaluator.ranges, settings
        self._influence, self._reserves = influence, reserves
        self._empty = Candidates.create_empty(np.arange(len(reserves)), settings.max_changes)
        self._reached = self._empty[np.arange(0)]
        self._misses: dict[int, list[Candidates]] = {}  # by size
        self._hit_keys = np.empty(0, dtype=np.int64)  # of each set of columns with a hit; sorted
        self._hit_counts = np.zeros(len(reserves), dtype=np.intp)  # of such sets, by search

    def run(self, counts: IndexArray) -> Candidates:
        """Return the candidates that reach the goal. Each search stops at its `counts` of feature sets with a hit."""
        sampler = CandidateSampler(self._ranges, self._empty, self._influence, self._settings.seed)
        max_sizes, is_active = np.minimum(sampler.column_counts, self._settings.max_changes), counts > 0
        for size in range(1, self._settings.max_changes + 1):
            if not (is_active := is_active & (size <= max_sizes)).any():
                break
            had_hits = self._hit_counts > 0
            if size == 1:
                self._evaluate(self._build_probes(is_active), size, self._get_floors(1 / 2))
            else:
                self._evaluate(self._build_extensions(size, is_active), size, self._reserves)
            if (is_unsolved := is_active & (self._hit_counts == 0)).any():
                starts = self._select_misses(size, is_unsolved, _HILL_CLIMB_STARTS)
                self._hill_climb(starts, size, self._get_floors(1 / (2 * np.maximum(max_sizes - size + 1, 1))))
            if (is_unsolved := is_active & (self._hit_counts == 0)).any():
                # Small sizes have few candidates, so allocate most of the budget to larger ones.
                weights = np.arange(self._settings.max_changes + 1) ** 2
                floors = self._get_floors(size**2 / np.maximum((weights * (weights >= size**2)).cumsum()[max_sizes], 1))
                budgets = (self._evaluator.budgets - floors) * is_unsolved
                self._evaluate(sampler.enumerate_or_sample(size, budgets), size, floors)
            # Candidates with two or more changes beyond the best one are never released.
            is_active &= (self._hit_counts < counts) & ~had_hits
        return self._reached

    def _get_floors(self, shares: FloatArray | float) -> IndexArray:
        """Return the budget that each search has left once it has spent `shares` of what is available."""
        budgets = self._evaluator.budgets
        return budgets - (np.maximum(budgets - self._reserves, 0) * np.minimum(shares, 1)).astype(np.intp)

    def _evaluate(self, candidates: Candidates, size: int, floors: IndexArray) -> None:
        evaluator = self._evaluator
        evaluator.score_candidates(candidates, floors[candidates.searches])
        is_sufficient = evaluator.find_sufficient(candidates)
        self._misses.setdefault(size, []).append(candidates[~is_sufficient & (candidates.margins > -np.inf)])
        if not candidates.is_reached.any():
            return
        reached = candidates[candidates.is_reached]
        if self._reached.is_background_row.any():
            # Drop each candidate that is a background row plus an unnecessary change.
            is_sufficient = evaluator.find_sufficient(self._reached) & self._reached.is_background_row
            keys = np.sort(sum_rows(self._ranges.hash_moves(self._reached[is_sufficient])))
            move_keys = self._ranges.hash_moves(reached)
            reached = reached[sum_rows(contains_keys(keys, sum_rows(move_keys)[:, None] - move_keys)) == 0]
        self._reached = Candidates.concatenate([self._reached, reached])
        hits = self._reached[evaluator.find_usable(self._reached)]
        self._hit_keys, indices = np.unique(self._ranges.hash_columns(hits)[0], return_index=True)
        self._hit_counts = np.bincount(hits.searches[indices], minlength=len(self._hit_counts))

    def _build_probes(self, is_active: BoolArray) -> Candidates:
        """Return single moves from coarse to fine, so that every feature of a wide table is tried."""
        all_ranges = self._ranges
        ranges = all_ranges.select_ranges(is_active)
        searches, columns = all_ranges.searches[ranges], all_ranges.columns[ranges]
        ranks = rank_in_groups(searches * len(self._influence) + columns)
        ranges = ranges[np.lexsort((-self._influence[columns], ranks, searches))]
        fine_steps = (_PROBE_FRACTIONS[:, None] * all_ranges.typical_counts[ranges]).astype(np.intp)
        steps = np.vstack([all_ranges.counts[ranges] - 1, fine_steps])
        is_repeat = [(steps[:index] == steps[index]).any(axis=0) for index in range(len(steps))]
        probes = np.nonzero(~np.array(is_repeat))
        ranges = ranges[probes[1]]
        return self._empty.replace_moves(all_ranges.searches[ranges], 0, steps[probes], ranges)

    def _list_misses(self, size: int, is_selected: BoolArray) -> Candidates:
        return Candidates.concatenate(part[is_selected[part.searches]] for part in self._misses[size])

    def _select_misses(self, size: int, is_selected: BoolArray, count: int) -> Candidates:
        """Return the best `count` misses of each selected search, with distinct feature sets that have no hit."""
        misses = self._list_misses(size, is_selected)
        keys = self._ranges.hash_columns(misses)[0]
        indices = np.flatnonzero(~contains_keys(self._hit_keys, keys))
        order = select_smallest(misses.searches[indices], -misses.margins[indices], count=count, distinct=keys[indices])
        return misses[indices[order]]

    def _rank_single_moves(self, is_active: BoolArray) -> tuple[Candidates, BoolArray, FloatArray]:
        """Return the best single misses, sorted by search, whether each improves the margin, and its priority."""
        moves = self._list_misses(1, is_active)
        groups = moves.searches * len(self._influence) + self._ranges.columns[moves.ranges[:, 0]]
        keys = sum_rows(self._ranges.hash_moves(moves))
        order = select_smallest(groups, -moves.margins, count=_MOVES_PER_FEATURE, distinct=keys)
        moves = moves[order]
        gains = (moves.margins - self._evaluator.original_margins[moves.searches]).clip(-1e300, 1e300)
        priorities = gains - rank_in_groups(groups[order]) * np.abs(gains) / 2
        order = select_smallest(moves.searches, gains <= 0, -priorities, count=_MAX_EXTENSIONS)
        return moves[order], gains[order] > 0, priorities[order]

    def _build_extensions(self, size: int, is_active: BoolArray) -> Candidates:
        misses = self._select_misses(size - 1, is_active, _BEAM_WIDTH)
        moves, is_improvement, priorities = self._rank_single_moves(is_active)
        owners, indices = join_groups(misses.searches, moves.searches)
        extensions = misses.replace_moves(owners, size - 1, moves.steps[indices, 0], moves.ranges[indices, 0])
        columns = self._ranges.columns[extensions.ranges[:, :size]]
        is_redundant = sum_rows(columns[:, :-1] == columns[:, -1:])
        is_redundant += sum_rows(contains_keys(self._hit_keys, self._ranges.hash_columns(extensions)[1]))
        kept = np.flatnonzero(is_redundant == 0)
        extensions, owners, indices = extensions[kept], owners[kept], indices[kept]
        order = select_smallest(
            extensions.searches,
            ~is_improvement[indices],
            -misses.margins[owners] - priorities[indices],
            count=_MAX_EXTENSIONS,
            distinct=sum_rows(self._ranges.hash_moves(extensions)),
        )
        return extensions[order]

    def _hill_climb(self, candidates: Candidates, size: int, floors: IndexArray) -> None:
        """Shift one value at a time by up to two strides, which shrink to a third in each round."""
        subdivisions = 12.0 if size == 1 else 4.0  # the probes have already divided each range into four
        while len(candidates):
            counts = self._ranges.counts[candidates.ranges]
            strides = np.maximum(np.ceil(counts / subdivisions), 1).astype(np.intp)
            steps = candidates.steps[:, :, None] + strides[:, :, None] * _STRIDE_MULTIPLES
            moves = owners, positions, _ = np.nonzero((steps >= 0) & (steps < counts[:, :, None]))
            neighbors = candidates.replace_moves(owners, positions, steps[moves])
            self._evaluate(neighbors, size, floors)
            best = select_smallest(owners, -neighbors.margins)
            best = best[~np.isnan(neighbors.margins[best])]  # an unscored one means that the budget is exhausted
            owners = owners[best]
            is_better = neighbors.margins[best] > candidates.margins[owners]
            is_coarse = (strides[owners] > 1).any(axis=1)
            successors = np.where(is_better, best + len(candidates), owners)[is_better | is_coarse]
            candidates = Candidates.concatenate([candidates, neighbors])[successors]
            candidates, subdivisions = candidates[~self._evaluator.find_sufficient(candidates)], subdivisions * 3
