"""Represent rows as one float matrix, so that the search needs no loop over columns.

A number's code is its value, and a level's is its index. Other text has a negative hash, and a missing value is NaN.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from plainwhy.data.arrays import FloatArray
from plainwhy.data.schema import FeatureValue, Schema

Columns = Sequence[NDArray[Any]]  # the values of a table, by column


class _LevelCodes(dict[Any, float]):
    def __missing__(self, value: Any) -> float:
        return np.nan if pd.isna(value) else -1.0 - hash(value) % 2**52


class RowCodec:
    def __init__(self, schema: Schema) -> None:
        self.features = list(schema.features.values())
        self._levels = {
            column: np.array([level.value for level in feature.levels], dtype=object)
            for column, feature in enumerate(self.features)
            if feature.kind != "number"
        }
        self._codes = {
            column: _LevelCodes({value: index for index, value in enumerate(levels)})
            for column, levels in self._levels.items()
        }
        self._special_values = pad_rows([feature.special_values for feature in self.features], np.nan)

    def encode(self, columns: Columns) -> FloatArray:
        codes = np.empty((len(columns[0]), len(columns)))
        for column, values in enumerate(columns):
            codes[:, column] = self.encode_column(column, values)
        return codes

    def encode_column(self, column: int, values: NDArray[Any]) -> FloatArray:
        if column not in self._codes:
            return np.asarray(values, dtype=float)
        return np.fromiter(map(self._codes[column].__getitem__, values), float, len(values))

    def decode(self, column: int, codes: FloatArray) -> NDArray[Any]:
        """Return the values of `codes`, which are numbers or listed levels."""
        return self._levels[column][codes.astype(np.intp)] if column in self._levels else codes

    def decode_value(self, column: int, code: float) -> FeatureValue:
        feature = self.features[column]
        return feature.levels[int(code)].value if column in self._levels else int(code) if feature.integer else code

    def mask_special(self, codes: FloatArray) -> FloatArray:
        """Return the matrix `codes` with NaN for each infinite or special value."""
        return np.where(np.isinf(codes) | (codes[:, :, None] == self._special_values).any(axis=2), np.nan, codes)


def list_columns(frame: pd.DataFrame) -> Columns:
    return [values.to_numpy() for _, values in frame.items()]


def select_rows(columns: Columns, selection: NDArray[Any] | slice) -> Columns:
    return [values[selection] for values in columns]


def pad_rows(rows: Sequence[Any], fill_value: float) -> FloatArray:
    """Return the ragged `rows` as a matrix."""
    matrix = np.full((len(rows), max(map(len, rows), default=0)), fill_value, dtype=float)
    for index, row in enumerate(rows):
        matrix[index, : len(row)] = row
    return matrix
