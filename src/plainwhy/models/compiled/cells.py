"""Sparse edits to a matrix."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plainwhy.data.arrays import FloatArray, IndexArray


class Cells(NamedTuple):
    """Edits to a matrix: element (`indices[i]`, `columns[i]`) becomes `codes[i]`."""

    indices: IndexArray
    columns: IndexArray
    codes: FloatArray

    def select(self, selection: NDArray[Any]) -> "Cells":
        return Cells(self.indices[selection], self.columns[selection], self.codes[selection])

    def concatenate(self, other: "Cells") -> "Cells":
        return Cells._make(map(np.concatenate, zip(self, other, strict=True)))

    def apply_to(self, matrix: FloatArray) -> FloatArray:
        """Edit `matrix` in place, and return it."""
        matrix[self.indices, self.columns] = self.codes
        return matrix

    def split_columns(self) -> Iterator[tuple[int, "Cells"]]:
        order = self.columns.argsort(kind="stable")
        columns, starts = np.unique(self.columns[order], return_index=True)
        return zip(columns.tolist(), map(self.select, np.split(order, starts[1:])), strict=False)
