"""Find the columns whose dtype affects a model's scores, by scoring the background under each interpretation."""

import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from plainwhy.data.arrays import FloatArray, IndexArray
from plainwhy.data.column_hint import ColumnHint
from plainwhy.data.raw_table import MISSING_MARKERS, RawColumn, RawTable, match_pattern, match_words
from plainwhy.data.schema import Feature, Schema
from plainwhy.errors import DataError, ModelError, SchemaError
from plainwhy.models.adapters import get_adapter
from plainwhy.models.input_adapter import InputAdapter, build_input_adapter, list_input_formats
from plainwhy.models.outputs import get_model_labels, get_score_function, to_score_matrix

ISO_DATE = r"\d{4}-\d\d-\d\d([ T]\d\d:.*)?"
LOCAL_DATE = r"\d\d?[-./]\d\d?[-./]\d{2,4}( \d\d?:.*)?"
_MAX_ROWS = 400
_CHUNK_COUNT = 4  # a row that the model rejects invalidates only its own chunk
_MIN_SPARSE_EVIDENCE, _CONCLUSIVE_SPARSE_EVIDENCE = 4.0, 10.0  # log-likelihood ratios
_DATETIME = "datetime64[us]"


@dataclass(frozen=True)
class _Probe:
    model: Any
    schema: Schema
    rows: pd.DataFrame

    def predict(self, dtypes: Mapping[str, str], **columns: Any) -> FloatArray:
        """Return one number per row that summarizes its scores, or NaN if the model fails on it."""
        schema, rows = _set_dtypes(self.schema, dtypes), self.rows.assign(**columns)
        score_function = get_score_function(self.model, is_classifier=get_model_labels(self.model) != ())
        scores = np.full(len(rows), np.nan)

        def score_chunk(input_adapter: InputAdapter, chunk: IndexArray) -> bool:
            try:
                with warnings.catch_warnings(action="ignore"):
                    output = to_score_matrix(score_function(input_adapter(rows.iloc[chunk])))
                scores[chunk] = output @ np.arange(1, output.shape[1] + 1)
            except ModelError:
                raise
            except Exception:  # user code may raise any exception
                return False
            return True

        for input_format in list_input_formats(self.model, schema):
            input_adapter, indices = build_input_adapter(self.model, schema, input_format), np.arange(len(rows))
            if not score_chunk(input_adapter, indices):
                for chunk in np.array_split(indices, _CHUNK_COUNT):
                    score_chunk(input_adapter, chunk)
            if not _has_failed(scores):
                break
        return scores

    def has_effect(self, name: str, dtypes: Mapping[str, str]) -> bool:
        reversed_column = self.rows[name].iloc[::-1].set_axis(self.rows.index)
        return not _are_close(self.predict(dtypes), self.predict(dtypes, **{name: reversed_column}))


def resolve_dtypes(
    model: Any, schema: Schema, table: RawTable, rows: pd.DataFrame, *, is_inferred: bool, hints: Sequence[ColumnHint]
) -> Schema:
    """Return `schema` with a dtype on each feature that the model scores differently as a float or a string."""
    rows = rows.iloc[:: -(-len(rows) // _MAX_ROWS)]
    # Complete rows first, so that a model that rejects missing values can score a chunk.
    probe = _Probe(model, schema, rows.iloc[np.argsort(rows.isna().any(axis=1).to_numpy(), kind="stable")])
    columns = {
        name: table.get_column((feature.dummy_columns or [name])[0])
        for name, feature in schema.features.items()
        if not feature.dtype
    }
    dtypes = {
        name: dtype for name, column in columns.items() if (dtype := _get_table_dtype(column, schema.features[name]))
    }
    if len(columns) == len(schema.features) and "sparse" not in dtypes.values() and _is_fitted_on_sparse(probe):
        dtypes = dict.fromkeys(columns, "sparse")
    else:
        dtypes = _select_required_dtypes(probe, dtypes, columns) if dtypes else {}
    encoded_names = {hint.name for hint in hints if hint.kind}  # the model's own steps read these as given
    for name, column in columns.items():
        if name not in encoded_names and schema.features[name].kind != "number" and _match_all(column, LOCAL_DATE):
            _check_date_format(probe, name, dtypes, table.source)
    schema = _set_dtypes(schema, dtypes)
    if not is_inferred:
        return schema
    codes = {name: _mark_as_code(schema.features[name]) for name in dtypes if "int" in dtypes[name].lower()}
    return schema.model_copy(update={"features": schema.features | codes})


def _is_fitted_on_sparse(probe: _Probe) -> bool:
    """Return whether a model without column names was fitted on a sparse matrix, whose zeros it reads as missing."""
    model, schema = probe.model, probe.schema
    if list_input_formats(model, schema)[0] != "array":
        return False
    matrix = build_input_adapter(model, schema, "array")(probe.rows)
    evidence = get_adapter(model).measure_sparse_fit(matrix) if matrix.dtype == float else 0.0
    if _MIN_SPARSE_EVIDENCE < evidence < _CONCLUSIVE_SPARSE_EVIDENCE:
        name = list(schema.map_input_columns())[(matrix == 0).sum(axis=0).argmax()]
        raise SchemaError(
            f"The model may have been fitted on a sparse matrix, in which the zeros of {name} are missing values. "
            "Pass a function that builds its input, or set every dtype in the schema to sparse or to float64."
        )
    return evidence >= _CONCLUSIVE_SPARSE_EVIDENCE


def _get_table_dtype(column: RawColumn, feature: Feature) -> str:
    """Return the dtype of `column` in pandas, if the model would otherwise receive another one."""
    values = tuple(level.value for level in feature.levels)
    if column.dtype == "sparse" or column.dtype.startswith("datetime"):
        return column.dtype
    if column.dtype == "category":
        return column.dtype if values == column.categories else ""
    is_untyped = column.dtype in ("", "object")
    if feature.kind == "number" or feature.dummy_columns or {type(value) for value in values} == {int}:
        if is_untyped:
            return "int64" if _match_all(column, r"-?\d+") else ""
        return column.dtype if re.fullmatch(r"(?i)u?int\d+|bool(ean)?", column.dtype) else ""
    return _DATETIME if is_untyped and _match_all(column, ISO_DATE) else ""


def _select_required_dtypes(probe: _Probe, dtypes: dict[str, str], columns: Mapping[str, RawColumn]) -> dict[str, str]:
    fallbacks = {name: "" if dtype.startswith(("cat", "date")) else "float64" for name, dtype in dtypes.items()}
    if _has_failed(scores := probe.predict(dtypes)):  # the model may parse dates itself
        dtypes = {name: "" if dtype == _DATETIME else dtype for name, dtype in dtypes.items()}
        scores = probe.predict(dtypes)
    if _has_failed(scores) or _are_close(scores, probe.predict(fallbacks)):
        return {}
    if not _are_close(scores, probe.predict(dtypes)):
        return {}  # not deterministic, which `build_predictor` reports
    if "sparse" in dtypes.values():
        return dtypes
    for name in dtypes:
        alternative = dtypes | {name: fallbacks[name]}
        alternative_scores = probe.predict(alternative)
        if _are_close(scores, alternative_scores):
            dtypes = alternative
        elif not columns[name].dtype and not _has_failed(alternative_scores):
            # A file has no dtypes. In the wrong one, every code is unknown to the encoder and has no effect.
            alternative_has_effect = probe.has_effect(name, alternative)
            if probe.has_effect(name, dtypes) == alternative_has_effect:
                raise SchemaError(
                    f"The model scores {name} differently as {dtypes[name]} and as {fallbacks[name] or 'str'}. Give "
                    f"the background as Parquet, or set the dtype of {name} in the schema to the one used in training."
                )
            if alternative_has_effect:
                dtypes, scores = alternative, alternative_scores
    return {name: dtype for name, dtype in dtypes.items() if dtype != fallbacks[name]}


def _check_date_format(probe: _Probe, name: str, dtypes: Mapping[str, str], source: str) -> None:
    """Reject dates such as 03/04/2020 if the model scores the same dates differently in ISO format."""
    text = probe.rows[name].astype("str")
    is_day_first = not (text.str.extract(r"^\d+\D(\d+)")[0].astype(float) > 12).any()
    dates = pd.to_datetime(text, format="mixed", dayfirst=is_day_first, errors="coerce")
    iso_dates = dates.astype(str).astype(object).where(dates.notna(), np.nan)
    scores = probe.predict(dtypes)
    for dtype in ("", _DATETIME):
        iso_scores = probe.predict({**dtypes, name: dtype}, **{name: iso_dates})
        if np.isfinite(iso_scores).all() and not _are_close(scores, iso_scores):
            raise DataError(
                f"{source}: the model may swap the day and month of {name}. Write its dates as YYYY-MM-DD. If the "
                f"model was fitted on exactly this text, set the dtype of {name} to str in the schema."
            )


def _mark_as_code(feature: Feature) -> Feature:
    """An integer that the model distinguishes from the equal float is a code, whose neighbors may not exist."""
    if feature.kind != "number" or feature.formula:
        return feature
    return feature.model_copy(update={"nominal": True, "change": "never"})


def _set_dtypes(schema: Schema, dtypes: Mapping[str, str]) -> Schema:
    features = {name: schema.features[name].model_copy(update={"dtype": dtype}) for name, dtype in dtypes.items()}
    return schema.model_copy(update={"features": schema.features | features})


def _match_all(column: RawColumn, pattern: str) -> bool:
    text = column.text.filter(~match_words(column.text, MISSING_MARKERS))
    return len(text) > 0 and bool(match_pattern(text, pattern).all())


def _has_failed(scores: FloatArray) -> bool:
    return bool(np.isnan(scores).all())


def _are_close(first: FloatArray, second: FloatArray) -> bool:
    return bool(np.allclose(first, second, rtol=1e-6, atol=0, equal_nan=True))
