"""Encode validated rows one feature at a time, without the fixed cost of a call to the model's pipeline."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from plainwhy.data.arrays import FloatArray, IndexArray
from plainwhy.data.schema import Schema
from plainwhy.models.lineage import Scaling

MAX_CACHED_VALUES = 10_000  # per feature

FeatureColumns = Mapping[int, NDArray[Any]]  # raw values by feature index


@dataclass(frozen=True)
class EncodingSpec:
    """Encoded columns, each of which depends on one feature."""

    transform: Callable[[pd.DataFrame], FloatArray]  # calls the model's transformers
    feature_indices: IndexArray  # by encoded column
    scalings: Sequence[Scaling | None]  # by encoded column; None unless it is a scaled number
    cast: Callable[[FloatArray], FloatArray] = np.asarray  # applies the estimator's precision and missing values
    tolerance: float = 0.0  # between a scaling and `transform`, relative to the column's magnitude


class FeatureEncoder:
    """Computes scaled numbers directly, and caches the result of `spec.transform` for every other value.

    A value's encoding does not depend on the cache's state, and concurrent calls are safe.
    """

    def __init__(self, spec: EncodingSpec, schema: Schema, sample: pd.DataFrame) -> None:
        self.feature_indices, self._spec, self._names = spec.feature_indices, spec, list(schema.features)
        self.column_indices = {
            int(index): np.flatnonzero(spec.feature_indices == index) for index in np.unique(spec.feature_indices)
        }
        self._caches: dict[int, dict[Any, FloatArray]] = {index: {} for index in self.column_indices}
        self._scalings: dict[int, Scaling] = {}
        features = list(schema.features.values())
        for index, column_indices in self.column_indices.items():
            scalings = [spec.scalings[column_index] for column_index in column_indices.tolist()]
            # The input adapter rounds a narrow float, and converts a date.
            is_converted = features[index].dtype.lower().startswith(("float32", "float16", "datetime"))
            if features[index].kind == "number" and not is_converted and None not in scalings:
                self._scalings[index] = Scaling(*np.array(scalings).T)
        columns = [sample[name].to_numpy() for name in self._names]
        self._template = [values[:1].copy() for values in columns]
        # Append a row of zeros, which a sparse matrix omits.
        columns = [
            np.concatenate([values, [0.0] if index in self._scalings else values[:1]])
            for index, values in enumerate(columns)
        ]
        encoded = spec.transform(build_frame(self._names, columns))
        for index, column_indices in self.column_indices.items():
            self._initialize_feature(index, columns[index], encoded[:, column_indices])
        self._column_scalings = (
            np.array([item or Scaling() for item in spec.scalings], dtype=float).reshape(-1, len(Scaling())).T
        )

    def _initialize_feature(self, index: int, values: NDArray[Any], expected: FloatArray) -> None:
        """Discard the feature's scaling unless it reproduces `expected`, and cache all other values."""
        uncovered = np.ones(len(values), dtype=bool)
        if index in self._scalings:
            is_present = ~pd.isna(values)
            actual, present = self._scale(index, values[is_present]), expected[is_present]
            tolerance = self._spec.tolerance * np.nan_to_num(np.abs(present)).max(axis=0)
            if ((np.abs(actual - present) <= tolerance) | (np.isnan(actual) & np.isnan(present))).all():
                uncovered = ~is_present
            else:
                del self._scalings[index]
        codes, keys = _factorize(values[uncovered])
        first_rows = np.flatnonzero(uncovered)[np.unique(codes, return_index=True)[1]]
        self._caches[index].update(zip(keys, expected[first_rows], strict=True))

    def is_scaled(self, feature_index: int) -> bool:
        """Return whether each encoded column of the feature is a monotone function of its present values."""
        return feature_index in self._scalings

    def encode(self, frame: pd.DataFrame) -> FloatArray:
        """Return a matrix of shape (rows, encoded columns)."""
        return self.encode_columns([frame[name].to_numpy() for name in self._names])

    def encode_columns(self, columns: Sequence[NDArray[Any]]) -> FloatArray:
        """Like `encode`, given the raw values of every feature."""
        matrix = np.empty((len(columns[0]), len(self.feature_indices)))
        for index, block in self.encode_features(dict(enumerate(columns))).items():
            matrix[:, self.column_indices[index]] = block
        return matrix

    def scale_cells(self, column_indices: IndexArray, values: FloatArray) -> FloatArray:
        """Return the encoded column `column_indices[i]` for the present `values[i]`; arbitrary unless it is scaled."""
        return self._spec.cast(Scaling(*self._column_scalings[:, column_indices]).apply(values)[:, None])[:, 0]

    def encode_features(self, columns: FeatureColumns) -> dict[int, FloatArray]:
        """Return each feature's encoded columns. Features that the model does not read are omitted."""
        blocks, lookups = {}, {}
        for index, values in columns.items():
            if index in self._scalings:
                blocks[index] = self._scale(index, values)
                if (is_missing := pd.isna(values)).any():
                    lookups[index] = (is_missing, *_factorize(values[is_missing][:1]))
            elif index in self.column_indices:
                blocks[index] = np.empty((len(values), len(self.column_indices[index])))
                lookups[index] = (slice(None), *_factorize(values))
        for index, table in self._look_up({index: keys for index, (_, _, keys) in lookups.items() if keys}).items():
            selection, codes, _ = lookups[index]
            blocks[index][selection] = table[codes]
        return blocks

    def _scale(self, index: int, values: NDArray[Any]) -> FloatArray:
        return self._spec.cast(self._scalings[index].apply(np.asarray(values, dtype=float)[:, None]))

    def _look_up(self, keys: Mapping[int, list[Any]]) -> dict[int, FloatArray]:
        """Return the encoding of each key by feature index. All cache misses share one call to the transformers."""
        misses = {index: [key for key in keys[index] if key not in self._caches[index]] for index in keys}
        computed: dict[int, dict[Any, FloatArray]] = {index: {} for index in keys}
        if row_count := max(map(len, misses.values()), default=0):
            columns = [np.repeat(values, row_count) for values in self._template]
            for index, missed in misses.items():
                columns[index][: len(missed)] = [np.nan if key is None else key for key in missed]
            encoded = self._spec.transform(build_frame(self._names, columns))
            for index, missed in misses.items():
                computed[index] = dict(zip(missed, encoded[: len(missed), self.column_indices[index]], strict=True))
                if len(self._caches[index]) + len(missed) <= MAX_CACHED_VALUES:
                    self._caches[index].update(computed[index])
        return {
            index: np.array([computed[index][key] if key in computed[index] else cache[key] for key in keys[index]])
            for index, cache in self._caches.items()
            if index in keys
        }


def build_frame(names: Sequence[str], columns: Sequence[NDArray[Any]]) -> pd.DataFrame:
    if all(values.dtype == float for values in columns):  # one block is much faster than one for each column
        return pd.DataFrame(np.array(columns).T, columns=list(names), copy=False)
    # An explicit dtype stops pandas from inferring its string dtype for object columns.
    series = (pd.Series(values, dtype=object, copy=False) if values.dtype == object else values for values in columns)
    return pd.DataFrame(dict(zip(names, series, strict=True)), copy=False)


def _factorize(values: NDArray[Any]) -> tuple[IndexArray, list[Any]]:
    """Return codes and their distinct values, with None for a missing value, since NaN is no usable dict key."""
    codes, distinct = (
        (np.arange(len(values)), values) if len(values) < 2 else pd.factorize(values, use_na_sentinel=False)
    )
    return codes, [None if value is pd.NA or value != value else value for value in distinct.tolist()]
