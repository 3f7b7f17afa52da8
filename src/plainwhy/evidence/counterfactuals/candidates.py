"""The candidates of many searches, as arrays. A candidate is a few moves, and a move is one step of one range."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plainwhy.data.arrays import BoolArray, FloatArray, IndexArray
from plainwhy.evidence.counterfactuals.grouping import KeyArray, expand_counts, hash_integers
from plainwhy.models.compiled.cells import Cells

REMOVED_STEP = -1


@dataclass(slots=True)
class Candidates:
    """Candidate i belongs to `searches[i]`. Its move k is step `steps[i, k]` of `ranges[i, k]`; range 0 is no move."""

    searches: IndexArray
    ranges: IndexArray
    steps: IndexArray
    margins: FloatArray  # distance past the goal; -inf if a constraint is broken, and NaN until scored
    is_reached: BoolArray  # the constraints hold and the model's decision is the goal
    is_background_row: BoolArray

    @classmethod
    def from_moves(cls, searches: IndexArray, ranges: IndexArray, steps: IndexArray) -> "Candidates":
        count = len(searches)
        return cls(searches, ranges, steps, np.full(count, np.nan), np.zeros(count, bool), np.zeros(count, bool))

    @classmethod
    def create_empty(cls, searches: IndexArray, max_changes: int) -> "Candidates":
        """Return one candidate without moves for each of `searches`."""
        return cls.from_moves(searches, *np.zeros((2, len(searches), max_changes), dtype=np.intp))

    @classmethod
    def concatenate(cls, parts: Iterable["Candidates"]) -> "Candidates":
        return cls(*map(np.concatenate, zip(*(part._get_arrays() for part in parts), strict=True)))

    def _get_arrays(self) -> tuple[NDArray[Any], ...]:
        return self.searches, self.ranges, self.steps, self.margins, self.is_reached, self.is_background_row

    def __len__(self) -> int:
        return len(self.searches)

    def __getitem__(self, selection: NDArray[Any]) -> "Candidates":
        indices = selection.nonzero()[0] if selection.dtype == bool else selection
        return Candidates(*[values.take(indices, axis=0) for values in self._get_arrays()])

    def count_changes(self) -> IndexArray:
        return sum_rows(self.ranges > 0)

    def replace_moves(
        self, owners: IndexArray, positions: IndexArray | int, steps: IndexArray, ranges: IndexArray | None = None
    ) -> "Candidates":
        """Return unscored copies of the candidates `owners`, each with one move replaced, or removed."""
        variants = Candidates.from_moves(self.searches[owners], self.ranges.take(owners, 0), self.steps.take(owners, 0))
        moves = np.arange(len(owners)), positions
        variants.ranges[moves] = (variants.ranges[moves] if ranges is None else ranges) * (steps != REMOVED_STEP)
        variants.steps[moves] = np.maximum(steps, 0)
        return variants

    def find_removable_moves(self) -> BoolArray:
        """Return the mask of moves whose necessity must be tested. Without its only move, a row misses the goal."""
        return np.asarray((self.ranges > 0) & (self.count_changes() > 1)[:, None])


def sum_rows(matrix: NDArray[Any]) -> NDArray[Any]:
    """Like `matrix.sum(axis=1)`, and several times as fast for few columns."""
    return np.asarray(sum(matrix.T))


@dataclass(frozen=True)
class Ranges:
    """The non-empty ranges of all searches, sorted by search and column. Each array but `table` is by range."""

    searches: IndexArray
    columns: IndexArray
    counts: IndexArray  # of steps
    typical_counts: IndexArray  # of steps within the background's typical values
    is_supplied: BoolArray
    is_grid: BoolArray  # if so, step s is (first + s) * numerator / denominator, and else table[offset + s]
    firsts: FloatArray
    numerators: FloatArray
    denominators: FloatArray
    offsets: IndexArray
    table: FloatArray
    origins: FloatArray  # a move's size is cost * (unit size * distance from the origin + base size)
    unit_sizes: FloatArray
    base_sizes: FloatArray
    costs: FloatArray

    def select_ranges(self, is_selected: BoolArray) -> IndexArray:
        """Return the ranges of the searches that `is_selected` marks."""
        return is_selected[self.searches[1:]].nonzero()[0] + 1

    def list_ranges(self, search: int) -> IndexArray:
        return np.arange(*self.searches[1:].searchsorted([search, search + 1])) + 1

    def list_moves(self, ranges: IndexArray) -> tuple[IndexArray, IndexArray]:
        """Return the range and the step of every move of `ranges`."""
        owners, steps = expand_counts(self.counts[ranges])
        return ranges[owners], steps

    def get_codes(self, ranges: IndexArray, steps: IndexArray) -> FloatArray:
        grid_codes = (self.firsts[ranges] + steps) * self.numerators[ranges] / self.denominators[ranges] + 0.0
        return np.where(self.is_grid[ranges], grid_codes, self.table.take(self.offsets[ranges] + steps, mode="clip"))

    def get_cells(self, candidates: Candidates) -> Cells:
        """Return the moves of `candidates`, sorted by candidate."""
        moves = np.flatnonzero(candidates.ranges)
        ranges, indices = candidates.ranges.take(moves), moves // candidates.ranges.shape[1]
        return Cells(indices, self.columns[ranges], self.get_codes(ranges, candidates.steps.take(moves)))

    def get_costs(self, candidates: Candidates) -> tuple[IndexArray, FloatArray]:
        """Return two sort keys: the number of changes, and their total size."""
        ranges = candidates.ranges
        distances = np.abs(self.get_codes(ranges, candidates.steps) - self.origins[ranges])
        sizes = self.costs[ranges] * (distances * self.unit_sizes[ranges] + self.base_sizes[ranges])
        return candidates.count_changes(), sum_rows(sizes).round(12)

    @cached_property
    def _range_keys(self) -> KeyArray:
        return hash_integers(np.arange(len(self.searches)))

    @cached_property
    def _column_keys(self) -> KeyArray:
        return np.append(0, hash_integers(self.columns[1:] + 1))

    def hash_moves(self, candidates: Candidates) -> KeyArray:
        """Return a key for each move. Their sum identifies a candidate."""
        return self._range_keys[candidates.ranges] * (2 * candidates.steps + 1)

    def hash_columns(self, candidates: Candidates) -> tuple[KeyArray, KeyArray]:
        """Return the key of each candidate's search and set of columns, and that key without each move's column."""
        column_keys = self._column_keys[candidates.ranges]
        keys = sum_rows(column_keys) + candidates.searches
        return keys, keys[:, None] - column_keys
