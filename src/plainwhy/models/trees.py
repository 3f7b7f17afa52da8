"""The decision trees of any library, in one representation."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from plainwhy.data.arrays import FloatArray, IndexArray

LIGHTGBM_ZERO_THRESHOLD = float(np.float32(1e-35))  # LightGBM reads a number of at most this magnitude as 0


@dataclass(frozen=True)
class Tree:
    """A row goes left if its value is at most the threshold, or is in the node's categories.

    The arrays may hold several trees in sequence. A child's index then counts from the root of its own tree.
    """

    left: ArrayLike
    right: ArrayLike
    feature: ArrayLike
    threshold: ArrayLike
    missing_left: ArrayLike
    value: ArrayLike
    zero_is_missing: ArrayLike = False
    categories: dict[int, ArrayLike] = field(default_factory=dict)  # node -> the codes that go left
    node_counts: Sequence[int] = ()  # of each tree, if there are several


@dataclass(frozen=True)
class TreeModel:
    """Trees whose sum is an estimator's output or log-odds, up to a constant."""

    trees: list[Tree]
    # Maps the estimator's input and some tree columns to their values.
    select: Callable[[Any, IndexArray], FloatArray]
    input_indices: IndexArray | None = None  # the estimator's input column of each tree column; None: the same index
    is_float32: bool = False  # whether the library rounds values to float32
    missing_values: tuple[float, ...] = ()  # numbers that it treats as missing, after rounding
    absent_is_missing: bool = False  # whether it treats a sparse matrix's gaps as missing

    def cast(self, matrix: FloatArray) -> FloatArray:
        """Apply the library's precision and missing values."""
        matrix = matrix.astype(np.float32).astype(float) if self.is_float32 else matrix
        for value in self.missing_values:
            matrix = np.where(matrix == value, np.nan, matrix)
        return matrix


def expand_outputs(tree: Tree, output_indices: ArrayLike, output_count: int) -> Tree:
    """Return single-output trees of a multiclass booster as ones that add 0 to the other outputs.

    `output_indices` is the output of each tree in `tree`.
    """
    if output_count == 1:
        return tree
    is_own_output = np.repeat(output_indices, tree.node_counts or 1)[:, None] == np.arange(output_count)
    return replace(tree, value=np.asarray(tree.value)[:, None] * is_own_output)


def select_columns(
    inputs: Any, indices: IndexArray, *, absent: float = 0.0, categories: Mapping[int, Sequence[Any]] | None = None
) -> FloatArray:
    """Return columns of a frame, array or sparse matrix as floats. `absent` replaces a sparse matrix's gaps."""
    if hasattr(inputs, "tocsr"):
        sparse_columns = inputs.tocsr()[:, indices].tocoo()
        matrix = np.full(sparse_columns.shape, absent)
        matrix[sparse_columns.row, sparse_columns.col] = sparse_columns.data
        return matrix
    if not isinstance(inputs, pd.DataFrame):
        return np.asarray(inputs)[:, indices].astype(float)
    matrix = np.empty((len(inputs), len(indices)))
    for index, column_index in enumerate(indices):
        matrix[:, index] = _encode_column(inputs.iloc[:, column_index], (categories or {}).get(column_index))
    return matrix


def _encode_column(values: pd.Series, categories: Sequence[Any] | None) -> FloatArray:
    if not isinstance(values.dtype, pd.CategoricalDtype):
        return values.to_numpy(dtype=float, na_value=np.nan)
    codes = (values if categories is None else values.cat.set_categories(categories)).cat.codes.to_numpy()
    return np.where(codes < 0, np.nan, codes)
