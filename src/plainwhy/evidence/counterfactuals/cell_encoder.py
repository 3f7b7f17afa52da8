"""Translate edits of codes into edits of the compiled model's encoded columns."""

import numpy as np

from plainwhy.data.arrays import IndexArray
from plainwhy.evidence.counterfactuals.codes import RowCodec
from plainwhy.evidence.counterfactuals.grouping import expand_counts
from plainwhy.models.compiled.cells import Cells
from plainwhy.models.compiled.encoding import FeatureEncoder

_MAX_TABLE_SIZE = 100_000  # levels times encoded columns, for one feature


class CellEncoder:
    """Encodes scaled numbers and tabulated levels of all features at once, and other values one feature at a time."""

    def __init__(self, encoder: FeatureEncoder, codec: RowCodec, levels: dict[int, IndexArray]) -> None:
        self._encoder, self._codec = encoder, codec
        self._widths = np.bincount(encoder.feature_indices, minlength=len(codec.features))
        self._first_targets = self._widths.cumsum() - self._widths
        self._targets = encoder.feature_indices.argsort(kind="stable")  # the encoded columns, grouped by feature
        sizes = np.zeros_like(self._widths)
        for column in levels:
            size = len(codec.features[column].levels) * self._widths[column]
            sizes[column] = size if size <= _MAX_TABLE_SIZE else 0
        self._is_tabulated, self._table_starts, self._table = sizes > 0, sizes.cumsum() - sizes, np.zeros(sizes.sum())
        values = {
            column: codec.decode(column, codes.astype(float)) for column, codes in levels.items() if sizes[column]
        }
        for column, block in encoder.encode_features(values).items():
            table = self._table[self._table_starts[column] :][: sizes[column]]
            table.reshape(-1, self._widths[column])[levels[column]] = block
        is_scaled = np.array([encoder.is_scaled(column) for column in range(len(sizes))])
        self._needs_lookup = ~(self._is_tabulated | is_scaled) & (self._widths > 0)

    def encode_cells(self, cells: Cells) -> Cells:
        owners, offsets = expand_counts(self._widths[cells.columns])
        indices, columns, codes = cells.select(owners)
        targets, tabulated = (
            self._targets[self._first_targets[columns] + offsets],
            self._is_tabulated[columns].nonzero(),
        )
        values, columns = self._encoder.scale_cells(targets, codes), columns[tabulated]
        entries = self._table_starts[columns] + codes[tabulated].astype(np.intp) * self._widths[columns]
        values[tabulated] = self._table[entries + offsets[tabulated]]
        if (needs_lookup := self._needs_lookup[cells.columns]).any():
            # The index of a cell's first encoded value, which the others follow.
            first_entries = np.flatnonzero((offsets == 0) & needs_lookup[owners])
            parts = dict(cells.select(needs_lookup)._replace(indices=first_entries).split_columns())
            raw_values = {column: self._codec.decode(column, part.codes) for column, part in parts.items()}
            for column, block in self._encoder.encode_features(raw_values).items():
                values[parts[column].indices[:, None] + np.arange(block.shape[1])] = block
        return Cells(indices, targets, values)
