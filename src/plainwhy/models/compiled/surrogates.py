"""Surrogates that reimplement a tree or linear estimator from its parameters, on its additive scale."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, TypeAlias

import numpy as np
import pandas as pd

from plainwhy.data.arrays import FloatArray, IndexArray
from plainwhy.models.adapters import get_estimator_adapter
from plainwhy.models.compiled.cells import Cells
from plainwhy.models.compiled.encoding import EncodingSpec
from plainwhy.models.compiled.ensemble import TreeEnsemble, concatenate_trees
from plainwhy.models.introspection import unwrap_model
from plainwhy.models.lineage import Scaling, TracedColumn, trace_columns
from plainwhy.models.predictor import Predictor
from plainwhy.models.trees import TreeModel

LINEAR_SCALING_TOLERANCE = 1e-11  # a term's scaling merges the coefficients with the scalers, which changes rounding


@dataclass(frozen=True)
class TreeSurrogate:
    name: ClassVar[str] = "tree"
    encoding: EncodingSpec
    ensemble: TreeEnsemble
    is_float32: bool
    missing_values: tuple[float, ...]  # after rounding
    zero_is_absent: bool  # whether a 0 is a gap in a sparse matrix, which the trees treat as missing

    @property
    def output_count(self) -> int:
        return self.ensemble.value.shape[1]

    def compute_totals(self, rows: FloatArray) -> FloatArray:
        """Return the outputs of encoded `rows` up to a constant, with shape (rows, outputs)."""
        from plainwhy.models.compiled.traversal import predict_ensemble

        return predict_ensemble(self.ensemble, rows)

    def compute_edited_totals(self, encoded: FloatArray, rows: IndexArray, cells: Cells) -> FloatArray:
        """Like `compute_totals`, for copies of `encoded[rows]` with `cells` applied."""
        from plainwhy.models.compiled.edit_traversal import predict_edits

        return predict_edits(self.ensemble, encoded, rows, cells)

    def compute_increments(self, starts: FloatArray, end: FloatArray, ranks: IndexArray, step_count: int) -> FloatArray:
        """Return the totals of `starts` at step 0, and their change at step r + 1, when columns of rank r become `end`.

        The shape is (starts, steps, outputs).
        """
        from plainwhy.models.compiled.traversal import add_leaf_increments

        increments = np.zeros((len(starts), step_count + 1, self.output_count))
        ranks, stack = np.ascontiguousarray(ranks, dtype=np.int32), np.empty((step_count, 3), dtype=np.int64)
        add_leaf_increments(self.ensemble, np.ascontiguousarray(starts), end.copy(), ranks, stack, increments)
        return increments[:, :-1]


@dataclass(frozen=True)
class LinearSurrogate:
    """Encoded column `output * feature_count + feature` is the sum of that feature's terms in that output."""

    name: ClassVar[str] = "linear"
    encoding: EncodingSpec
    output_count: int

    def compute_totals(self, rows: FloatArray) -> FloatArray:
        terms = np.ascontiguousarray(rows).reshape(len(rows), self.output_count, rows.shape[1] // self.output_count)
        return np.asarray(terms.sum(axis=2))

    def compute_edited_totals(self, encoded: FloatArray, rows: IndexArray, cells: Cells) -> FloatArray:
        return self.compute_totals(cells.apply_to(encoded[rows]))

    def compute_increments(self, starts: FloatArray, end: FloatArray, ranks: IndexArray, step_count: int) -> FloatArray:
        increments = np.zeros((len(starts), step_count, self.output_count))
        outputs = np.arange(len(end)) // (len(end) // self.output_count)
        increments[:, 0] = self.compute_totals(starts)
        increments[np.arange(len(starts))[:, None], ranks + 1, outputs] = end - starts
        return increments


Surrogate: TypeAlias = TreeSurrogate | LinearSurrogate


def trace_features(predictor: Predictor, model: Any) -> list[TracedColumn]:
    """Trace the input columns of `model`'s final estimator, with feature indices as their sources."""
    features = list(predictor.schema.features)
    indices = [features.index(name) for name in predictor.input_adapter.input_features]
    return [
        TracedColumn(frozenset(indices[i] for i in column.sources), scaling=column.scaling)
        for column in trace_columns(model, len(indices)).encoded
    ]


def build_surrogate(predictor: Predictor, model: Any, sample: pd.DataFrame) -> Surrogate | None:
    """Return a surrogate of `model`, which takes `predictor`'s input, or None if it is unsupported."""
    adapter, columns = get_estimator_adapter(model), trace_features(predictor, model)
    feature_indices = np.array([min(item.sources, default=0) if len(item.sources) <= 1 else -1 for item in columns])
    scalings = [column.scaling for column in columns]
    transform = partial(_apply_transformers, predictor, unwrap_model(model).steps)
    if adapter.get_input_count() == len(columns) and (tree_model := adapter.extract_trees()) and tree_model.trees:
        is_sparse = tree_model.absent_is_missing and hasattr(transform(sample.head(1)), "tocsr")
        return _build_tree_surrogate(tree_model, transform, feature_indices, scalings, is_sparse=is_sparse)
    if (coefficients := adapter.get_coefficients()) is not None and np.shape(coefficients)[-1] == len(columns):
        feature_count = len(predictor.schema.features)
        return _build_linear_surrogate(np.atleast_2d(coefficients), transform, feature_indices, scalings, feature_count)
    return None


def _build_tree_surrogate(
    tree_model: TreeModel,
    transform: partial[Any],
    feature_indices: IndexArray,
    scalings: Sequence[Scaling | None],
    *,
    is_sparse: bool,
) -> TreeSurrogate | None:
    ensemble = concatenate_trees(tree_model.trees)
    used_columns = np.flatnonzero(np.bincount(ensemble.feature[ensemble.left >= 0]))
    inputs = used_columns if tree_model.input_indices is None else tree_model.input_indices[used_columns]
    if (feature_indices[inputs] < 0).any():
        return None
    # A library may recode a categorical column, even one that holds numbers.
    has_categories = np.isin(used_columns, ensemble.feature[np.diff(ensemble.first_category) > 0])
    is_recoded = has_categories | (used_columns >= len(feature_indices))

    encoding = EncodingSpec(
        lambda frame: tree_model.cast(tree_model.select(transform(frame), used_columns)),
        feature_indices[inputs],
        [None if recoded else scalings[index] for index, recoded in zip(inputs, is_recoded, strict=True)],
        lambda matrix: tree_model.cast(np.where(matrix == 0, np.nan, matrix) if is_sparse else matrix),
    )
    compact_columns = np.zeros(used_columns.max(initial=0) + 1, dtype=np.int32)
    compact_columns[used_columns] = np.arange(len(used_columns))
    ensemble = ensemble._replace(feature=compact_columns.take(ensemble.feature, mode="clip"))
    return TreeSurrogate(encoding, ensemble, tree_model.is_float32, tree_model.missing_values, is_sparse)


def _build_linear_surrogate(
    coefficients: FloatArray,
    transform: partial[Any],
    feature_indices: IndexArray,
    scalings: Sequence[Scaling | None],
    feature_count: int,
) -> LinearSurrogate | None:
    from scipy.sparse import csr_array

    outputs, inputs = np.nonzero(coefficients)
    if (feature_indices[inputs] < 0).any():
        return None
    weights = csr_array(
        (coefficients[outputs, inputs], (inputs, outputs * feature_count + feature_indices[inputs])),
        shape=(len(feature_indices), len(coefficients) * feature_count),
    )

    def compute_terms(frame: pd.DataFrame) -> FloatArray:
        encoded = transform(frame)
        if hasattr(encoded, "tocsr"):
            return np.asarray((encoded @ weights).toarray())
        return np.asarray(np.asarray(encoded, dtype=float) @ weights)

    lines = [(item.factor / item.divisor, item.apply(0.0)) if item else (np.nan, np.nan) for item in scalings]
    term_scalings = [
        None if np.isnan(slope) else Scaling(factor=slope, offset=intercept)
        for slope, intercept in weights.T @ np.array(lines)
    ]
    term_features = np.tile(np.arange(feature_count), len(coefficients))
    encoding = EncodingSpec(compute_terms, term_features, term_scalings, tolerance=LINEAR_SCALING_TOLERANCE)
    return LinearSurrogate(encoding, len(coefficients))


def _apply_transformers(predictor: Predictor, steps: Sequence[Any], frame: pd.DataFrame) -> Any:
    encoded = predictor.input_adapter(frame)
    for step in steps:
        encoded = step.transform(encoded)
    return encoded
