"""Build hybrid rows, which take some columns from the explained row and the rest from a background row."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from plainwhy.data.arrays import BoolArray, IndexArray
from plainwhy.evidence.row_hashes import HashArray, hash_rows
from plainwhy.models.compiled.encoding import build_frame

BLOCK_CELLS = 25_000  # a block stays in the CPU cache between passes

Columns = list[NDArray[Any]]


def compute_row_seeds(frame: pd.DataFrame, seed: int) -> HashArray:
    """Return a seed per row, derived from its content so that results do not depend on order or batch."""
    return hash_rows(frame) ^ np.random.SeedSequence(seed).generate_state(1, np.uint64)


def draw_random_words(seeds: HashArray, count: int) -> HashArray:
    """Return `count` random 64-bit words per seed. Creating a generator per row would dominate the run time."""
    counters = pd.util.hash_array(seeds)[:, None] + np.arange(count, dtype=np.uint64)
    return pd.util.hash_array(counters.ravel()).reshape(counters.shape)


class TabularMasker:
    """Builds hybrids of rows and one background."""

    def __init__(self, background: pd.DataFrame) -> None:
        self.background_count, self._names = len(background), list(background)
        self._columns = self.split_columns(background)
        # An all-float table is handled as one block, which saves pandas' and scikit-learn's cost per column.
        self._is_one_block = all(values.dtype == float for values in self._columns)
        self._labels = background.columns

    def split_columns(self, frame: pd.DataFrame) -> Columns:
        return [frame[name].to_numpy() for name in self._names]

    def get_difference_mask(self, row: Columns) -> BoolArray:
        """Return, for each background row and column, whether the value differs from that of the row."""
        pairs = zip(self._columns, row, strict=True)
        return np.column_stack([~pd.isna(values) if pd.isna(cell) else values != cell for values, (cell,) in pairs])

    def build_hybrids(
        self, rows: Columns, row_indices: IndexArray | int, background_indices: IndexArray, from_row: BoolArray
    ) -> pd.DataFrame:
        # Select each cell by integer arithmetic, since np.where is slow on random masks.
        if self._is_one_block and isinstance(row_indices, int):
            row_bits = np.array([values[row_indices] for values in rows], dtype=float).view(np.int64)
            used_indices, inverse = np.unique(background_indices, return_inverse=True)
            background_bits = np.column_stack([values[used_indices] for values in self._columns]).view(np.int64)
            differences, bits = background_bits ^ row_bits, np.empty(from_row.shape, np.int64)
            for start in range(0, len(bits), step := max(1, BLOCK_CELLS // len(row_bits))):
                block = np.take(differences, inverse[start : start + step], 0, bits[start : start + step], mode="clip")
                block *= ~from_row[start : start + step]
                block ^= row_bits
            return pd.DataFrame(bits.view(float), columns=self._labels, copy=False)
        offsets, row_masks = self.background_count + row_indices - background_indices, np.ascontiguousarray(from_row.T)
        columns = [
            np.concatenate(parts)[background_indices + offsets * row_mask]
            for *parts, row_mask in zip(self._columns, rows, row_masks, strict=True)
        ]
        return build_frame(self._names, columns)
