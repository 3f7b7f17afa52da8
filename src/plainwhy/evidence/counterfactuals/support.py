"""Which values, and which pairs of values, the background supports. Advice is restricted to those."""

import numpy as np

from plainwhy.data.arrays import BoolArray, FloatArray, IndexArray
from plainwhy.evidence.counterfactuals.background import SortedColumns
from plainwhy.evidence.counterfactuals.codes import Columns, RowCodec, pad_rows, select_rows
from plainwhy.models.compiled.cells import Cells

_MIN_LEVEL_SHARE = 0.02  # scaled down for a feature with more than 10 levels
_BIN_QUANTILES = np.array([0.1, 0.3, 0.5, 0.7, 0.9])
# A pair of bins is unsupported if independence predicts at least `_MIN_EXPECTED_ROWS` rows, and the background has at
# most `_MAX_OBSERVED_RATIO` of that prediction. By chance, that happens to fewer than 1 in 20,000 pairs.
_MIN_EXPECTED_ROWS, _MAX_OBSERVED_RATIO = 10, 0.05
_MAX_ROWS, _MAX_BINS = 5000, 4000


class BackgroundSupport:
    """Bins each feature, and finds the pairs of bins that the background avoids. Bin 0 means "no bin"."""

    def __init__(self, codec: RowCodec, sorted_columns: SortedColumns, background: Columns) -> None:
        self._codec = codec
        # By column. A number's bin i holds the values in (cuts[i - 1], cuts[i]], and a category's holds level i.
        self.cuts: list[FloatArray] = [np.empty(0)] * len(codec.features)
        is_common: list[BoolArray] = []  # by column, then by bin
        for column, (feature, codes) in enumerate(zip(codec.features, sorted_columns.codes, strict=True)):
            # A derived feature follows its inputs, so it cannot conflict with them.
            if feature.formula or not len(codes):
                is_common.append(np.zeros(len(feature.levels) + 1, dtype=bool))
            elif feature.kind == "number":
                cuts = np.unique(codes[(_BIN_QUANTILES * (len(codes) - 1)).astype(np.intp)])
                self.cuts[column] = cuts[cuts < codes[-1]]
                is_common.append(np.ones(len(self.cuts[column]) + 1, dtype=bool))
            else:
                min_count = _MIN_LEVEL_SHARE * min(10 / len(feature.levels), 1) * len(codes)
                is_common.append(sorted_columns.count_levels(column, len(feature.levels)) >= min_count)
        self._padded_cuts = pad_rows(self.cuts, np.inf)
        self._is_number = np.array([feature.kind == "number" for feature in codec.features])
        self._first_entries = np.cumsum([1, *map(len, is_common)])
        is_bin = np.concatenate([[False], *is_common])
        self._bins = is_bin.cumsum() * is_bin  # by entry; 0 for a rare level
        sample = select_rows(background, slice(None, None, -(-len(background[0]) // _MAX_ROWS)))
        first_bins, second_bins = _find_conflicts(self._get_row_bins(codec.encode(sample)), int(is_bin.sum()) + 1)
        # Only the bins with a conflict get a row and a column of the matrix. All others share index 0.
        has_conflict = np.bincount(first_bins, minlength=len(is_bin)) > 0
        self._matrix_indices = has_conflict.cumsum() * has_conflict
        self._conflicts = np.zeros((has_conflict.sum() + 1,) * 2, dtype=bool)
        self._conflicts[self._matrix_indices[first_bins], self._matrix_indices[second_bins]] = True

    def get_bins(self, columns: IndexArray, codes: FloatArray) -> IndexArray:
        """Return the bin of each of `codes` in `columns`."""
        offsets = np.where(
            self._is_number[columns], (codes[..., None] > self._padded_cuts[columns]).sum(axis=-1), codes
        )
        has_bin = (offsets >= 0) & ~np.isnan(codes)
        return np.asarray(self._bins[np.where(has_bin, self._first_entries[columns] + offsets, 0).astype(np.intp)])

    def _get_row_bins(self, codes: FloatArray) -> IndexArray:
        return self.get_bins(np.arange(codes.shape[1]), self._codec.mask_special(codes))

    def find_row_conflicts(self, codes: FloatArray, bins: IndexArray) -> BoolArray:
        """Return, for each row of `codes`, which of `bins` conflict with any of its values."""
        conflicts = self._conflicts[self._matrix_indices[self._get_row_bins(codes)]].any(axis=1)
        return np.asarray(conflicts[:, self._matrix_indices[bins]])

    def find_move_conflicts(self, moves: Cells) -> IndexArray:
        """Return the indices of the candidates whose new values conflict with each other. `moves` is sorted."""
        found = [moves.indices[:0]]
        if len(self._conflicts) > 1:
            indices = self._matrix_indices[self.get_bins(moves.columns, moves.codes)]
            owners, indices = moves.indices[indices > 0], indices[indices > 0]
            distance = 1
            while (is_pair := owners[distance:] == owners[:-distance]).any():
                found.append(owners[distance:][is_pair & self._conflicts[indices[distance:], indices[:-distance]]])
                distance += 1
        return np.concatenate(found)


def _find_conflicts(bins: IndexArray, bin_count: int) -> tuple[IndexArray, IndexArray]:
    """Return the unsupported pairs, in both orders, given the bin of each cell of the background."""
    is_member = np.zeros((len(bins), bin_count), dtype=bool)
    np.put_along_axis(is_member, bins, True, axis=1)
    owners = np.zeros(bin_count, dtype=np.intp)
    owners[bins] = np.arange(bins.shape[1])
    # The counts below take quadratic memory, so only the largest bins are compared.
    compared = 1 + np.argsort(-is_member[:, 1:].sum(axis=0), kind="stable")[:_MAX_BINS]
    members, owners = is_member.take(compared, axis=1).astype(np.float32), owners[compared]
    # known[i, j]: the rows of bin i that have a bin in column j. A missing value is no evidence against a pair.
    is_known = (bins > 0).astype(np.float32)
    known, observed = members.T @ is_known, members.T @ members
    first, second = np.nonzero(observed <= _MAX_OBSERVED_RATIO * observed.diagonal())  # expected <= diagonal
    expected = known[first, owners[second]] * known[second, owners[first]]
    expected /= np.maximum(is_known.T @ is_known, 1)[owners[first], owners[second]]
    is_conflict = (expected >= _MIN_EXPECTED_ROWS) & (observed[first, second] <= _MAX_OBSERVED_RATIO * expected)
    is_conflict &= owners[first] != owners[second]
    return compared[first[is_conflict]], compared[second[is_conflict]]
