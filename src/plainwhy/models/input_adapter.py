"""Convert validated rows to the input format that a model was fitted on."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from plainwhy.data.schema import Feature, Schema
from plainwhy.errors import ModelError, suggest_close_match
from plainwhy.models.adapters import get_adapter
from plainwhy.models.adapters.base import InputFormat
from plainwhy.models.input_metadata import get_input_count, get_input_names
from plainwhy.models.introspection import is_instance
from plainwhy.models.lineage import trace_columns

Conversion = Callable[[pd.Series], Any]


@dataclass(frozen=True)
class InputAdapter:
    schema: Schema
    input_names: list[str]  # columns that the model reads, in its order
    input_format: InputFormat
    conversions: dict[str, Conversion]

    @cached_property
    def input_features(self) -> list[str]:
        """The feature that each input column belongs to."""
        return list(map(self.schema.map_input_columns().__getitem__, self.input_names))

    @cached_property
    def _encoded_features(self) -> dict[str, Feature]:
        features = self.schema.features.items()
        return {name: item for name, item in features if item.dummy_columns or item.missing_value is not None}

    def __call__(self, frame: pd.DataFrame) -> Any:
        frame = _encode_features(frame, self._encoded_features)
        model_input = frame.copy(deep=False) if list(frame.columns) == self.input_names else frame[self.input_names]
        for name, convert in self.conversions.items():
            model_input[name] = convert(model_input[name])
        if self.input_format == "frame":
            return model_input
        if self.input_format == "texts":
            return model_input.iloc[:, 0].tolist()
        dtypes = {feature.dtype for feature in self.schema.features.values()}
        if dtypes == {"sparse"}:
            from scipy.sparse import csr_matrix

            return csr_matrix(model_input.to_numpy(dtype=float))
        if all(dtype.startswith(("int", "uint")) for dtype in dtypes):
            return model_input.to_numpy()
        is_numeric = all(dtype.kind in "biuf" for dtype in model_input.dtypes)
        return model_input.to_numpy(dtype=float if is_numeric else object)


def _encode_features(frame: pd.DataFrame, features: dict[str, Feature]) -> pd.DataFrame:
    """Add the columns of each one-hot group, and replace missing values with their sentinel."""
    if not features:
        return frame
    columns: dict[Any, Any] = dict(frame.items())
    for name, feature in features.items():
        if feature.missing_value is not None:
            columns[name] = frame[name].fillna(feature.missing_value)
        values = frame[name].to_numpy()
        columns |= {level.column: (values == level.value).astype(float) for level in feature.levels if level.column}
    return pd.DataFrame(columns, copy=False)


def list_input_formats(model: Any, schema: Schema) -> list[InputFormat]:
    """Return the input formats to try, most likely first."""
    if input_formats := get_adapter(model).get_input_formats():
        return input_formats
    if get_input_names(model, columns=list(schema.map_input_columns())):
        return ["frame"]
    if {feature.dtype for feature in schema.features.values()} == {"sparse"}:
        return ["array"]
    if get_input_count(model):
        return ["array", "frame"]
    if [feature.kind for feature in schema.features.values()] == ["text"]:
        return ["texts", "frame"] if is_instance(model, "sklearn", "BaseEstimator") else ["frame", "texts"]
    return ["frame", "array"]


def build_input_adapter(model: Any, schema: Schema, input_format: InputFormat) -> InputAdapter:
    columns = {
        column: Feature(kind="number", description=column, dtype=feature.dtype) if feature.dummy_columns else feature
        for name, feature in schema.features.items()
        for column in feature.dummy_columns or [name]
    }
    inputs = _resolve_input_names(model, list(columns))
    conversions: dict[str, Conversion] = {
        name: partial(_cast_to_dtype, dtype=dtype) for name in inputs if (dtype := _get_level_dtype(columns[name]))
    }
    imputed: set[int | None] = set()
    for step, step_columns in trace_columns(model, len(inputs)).step_inputs:
        adapter = get_adapter(step)
        names = {
            index: inputs[column.raw_index] for index, column in enumerate(step_columns) if column.raw_index is not None
        }
        for index, missing_value in adapter.get_object_columns(len(step_columns)).items():
            if index in names and step_columns[index].raw_index not in imputed:
                conversions.pop(names[index], None)
                if missing_value is None or columns[names[index]].kind == "number":
                    conversions[names[index]] = partial(_cast_to_object, missing_value=missing_value)
        if is_instance(step, "sklearn", "SimpleImputer"):
            imputed |= {column.raw_index for column in step_columns}
        if input_format == "frame":
            features = {index: columns[name] for index, name in names.items()}
            for index, categories in adapter.resolve_categories(
                features, all_columns_raw=len(names) == len(step_columns)
            ).items():
                if index in names:
                    conversions[names[index]] = partial(_cast_to_categorical, dtype=pd.CategoricalDtype(categories))
    conversions |= {
        name: partial(_cast_to_declared_dtype, feature=columns[name])
        for name in inputs
        if columns[name].dtype not in ("", "str", "sparse")
    }
    return InputAdapter(schema, inputs, input_format, conversions)


def _resolve_input_names(model: Any, features: list[str]) -> list[str]:
    names = get_input_names(model, columns=features)
    for name in names:
        if name not in features:
            hint = suggest_close_match(name, set(features) - set(names)) or " Add it to the table and the schema."
            raise ModelError(f'The model needs a column "{name}", which is not among the features.{hint}')
    if not names and (count := get_input_count(model)) not in (None, len(features)):
        raise ModelError(
            f"The model was fitted on {count} unnamed columns, but there are {len(features)} features: "
            f"{', '.join(features)}. Name the target and id columns, or list the model's columns in order in a schema."
        )
    return names or features


def _get_level_dtype(feature: Feature) -> type | None:
    """Return the dtype of a category with non-string levels, or None."""
    kinds = {type(level.value) for level in feature.levels}
    if not kinds or str in kinds:
        return None
    return kinds.pop() if len(kinds) == 1 else float


def _cast_to_dtype(values: pd.Series, *, dtype: type) -> Any:
    """Cast `values`, unless that changes one: a value outside the schema's levels may have another type."""
    cells = values.to_numpy()
    with suppress(ValueError):
        converted = cells.astype(float if values.hasnans else dtype)
        if ((converted == cells) | values.isna()).all():
            return converted
    return values


def _cast_to_declared_dtype(values: pd.Series, *, feature: Feature) -> Any:
    dtype = feature.dtype
    if dtype == "category":
        categories = [level.value for level in feature.levels]
        return _cast_to_categorical(values, dtype=pd.CategoricalDtype(categories, feature.ordered))
    if dtype.startswith("datetime"):
        return pd.to_datetime(values, format="ISO8601", utc="," in dtype).astype(dtype)
    numbers = values.to_numpy(dtype=float)
    with suppress(TypeError, ValueError), np.errstate(invalid="ignore"):
        is_nullable = dtype[0].isupper() or dtype == "boolean"
        converted: Any = pd.array(numbers, dtype=dtype) if is_nullable else numbers.astype(dtype)
        if is_nullable or dtype.startswith("float") or (converted == numbers).all():
            return converted
    # A missing, fractional or overflowing value in one row must not change how the other rows are passed.
    scalar_type = bool if dtype.startswith("bool") else int
    cells = [
        scalar_type(cell) if cell.is_integer() and scalar_type(cell) == cell else cell for cell in numbers.tolist()
    ]
    return pd.Series(cells, values.index, dtype=object)


def _cast_to_object(values: pd.Series, *, missing_value: float | None) -> pd.Series:
    return pd.Series(np.where(values.isna(), np.array(missing_value, dtype=object), values), values.index, dtype=object)


def _cast_to_categorical(values: pd.Series, *, dtype: pd.CategoricalDtype) -> pd.Categorical:
    codes = dtype.categories.astype(object).get_indexer(pd.Index(values, dtype=object))
    return pd.Categorical.from_codes(codes, dtype=dtype, validate=False)
