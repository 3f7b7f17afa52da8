"""Indexes of the background table: the distribution of each column, and the rows that identify a person."""

from itertools import pairwise

import numpy as np

from plainwhy.data.arrays import BoolArray, FloatArray, IndexArray
from plainwhy.evidence.counterfactuals.codes import Columns, RowCodec, select_rows
from plainwhy.evidence.counterfactuals.grouping import KeyArray, contains_keys, hash_integers
from plainwhy.models.compiled.cells import Cells

_HASH_BATCH_CELLS = 1_000_000


class SortedColumns:
    """Each column's codes in ascending order, without missing, special and unlisted values."""

    def __init__(self, codec: RowCodec, background: Columns) -> None:
        parts = []
        for column, (feature, values) in enumerate(zip(codec.features, background, strict=True)):
            codes = codec.encode_column(column, values)
            is_kept = np.isfinite(codes) if feature.kind == "number" else codes >= 0
            parts.append(np.sort(codes[is_kept & ~np.isin(codes, feature.special_values)]))
        self.counts: IndexArray = np.array(list(map(len, parts)))
        self._starts = np.r_[0, self.counts.cumsum()]
        self._keys = np.empty(self._starts[-1], dtype=complex)
        for column, (start, stop) in enumerate(pairwise(self._starts)):
            self._keys[start:stop] = _build_keys(np.array(column), parts[column])
        self.codes: list[FloatArray] = [self._keys.imag[start:stop] for start, stop in pairwise(self._starts)]

    def rank_codes(self, columns: IndexArray, codes: FloatArray) -> tuple[IndexArray, IndexArray]:
        """Return how many codes in `columns` are below each of `codes`, and how many are at most that."""
        keys, starts = _build_keys(columns, codes), self._starts[columns]
        return self._keys.searchsorted(keys) - starts, self._keys.searchsorted(keys, "right") - starts

    def get_codes(self, columns: IndexArray, ranks: FloatArray) -> FloatArray:
        """Return the codes at `ranks`, which are clipped to the non-empty `columns`."""
        return self._keys.imag[self._starts[columns] + ranks.astype(np.intp).clip(0, self.counts[columns] - 1)]

    def count_levels(self, column: int, level_count: int) -> IndexArray:
        return np.diff(self.codes[column].searchsorted(np.arange(level_count + 1)))


def _build_keys(columns: IndexArray, codes: FloatArray) -> np.ndarray:
    """NumPy orders complex numbers by real and then imaginary part, so one binary search serves all columns."""
    keys = np.empty(codes.shape, dtype=complex)
    keys.real, keys.imag = columns, codes
    return keys


class BackgroundRowIndex:
    """Hashes of the background rows that identify a person. A row's hash is the sum of its cells' hashes.

    Derived features are excluded, so their rounding cannot hide a match.
    """

    def __init__(self, codec: RowCodec, background: Columns) -> None:
        self._is_included = np.array([not feature.formula for feature in codec.features])
        self._salts = hash_integers(np.arange(len(codec.features)) + 1)
        row_count, batch_rows = len(background[0]), max(_HASH_BATCH_CELLS // len(codec.features), 1)
        hashes = [
            self.hash_rows(codec.encode(select_rows(background, slice(start, start + batch_rows))))
            for start in range(0, row_count, batch_rows)
        ]
        self._hashes, counts = np.unique(np.concatenate(hashes), return_counts=True)
        # If most rows repeat, the table has few possible rows, and nearly every counterfactual equals one.
        if (counts == 1).sum() <= row_count / 2:
            self._hashes = self._hashes[:0]

    def hash_rows(self, codes: FloatArray) -> KeyArray:
        return np.asarray(self._hash_cells(np.arange(codes.shape[1]), codes).sum(axis=1))

    def contains_edits(self, row_hashes: KeyArray, old_codes: FloatArray, cells: Cells) -> BoolArray:
        """Return which of the rows with `row_hashes` equal a background row once `cells` replace `old_codes`."""
        new_hashes, old_hashes = self._hash_cells(cells.columns, np.array([cells.codes, old_codes]))
        row_hashes = row_hashes.copy()
        np.add.at(row_hashes, cells.indices, new_hashes - old_hashes)
        return contains_keys(self._hashes, row_hashes)

    def _hash_cells(self, columns: IndexArray, codes: FloatArray) -> KeyArray:
        bits = np.where(np.isnan(codes), np.nan, codes + 0.0).view(np.int64)  # one NaN and one zero
        return hash_integers(bits + self._salts[columns]) * self._is_included[columns]
