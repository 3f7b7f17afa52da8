"""Encode a task's columns as numbers, which shap, lime and dice-ml require."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from plainwhy.data.arrays import FloatArray
from plainwhy.data.schema import FeatureValue, Schema
from plainwhy.data.types import build_frame
from plainwhy.study.columns import EncodedColumn, RowValues


def build_columns(schema: Schema, frame: pd.DataFrame) -> list[EncodedColumn]:
    columns = []
    for name, feature in schema.features.items():
        cells = frame[name]
        observed_values = [*(level.value for level in feature.levels), *map(_to_python, cells.unique())]
        is_unencoded = feature.kind == "number" and not cells.hasnans
        statistics = {}
        if feature.kind == "number" and cells.notna().any():
            statistics = {
                "low": cells.min(),
                "high": cells.max(),
                "mean": cells.mean(),
                "deviation": cells.std(ddof=0) or 1,
            }
        columns.append(
            EncodedColumn(
                name=name,
                feature=feature,
                values=None if is_unencoded else list(dict.fromkeys(observed_values)),
                **statistics,
            )
        )
    return columns


def to_row_values(frame: pd.DataFrame) -> list[RowValues]:
    return [list(map(_to_python, cells)) for cells in frame.to_numpy(dtype=object)]


def rows_to_frame(rows: Sequence[RowValues], columns: Sequence[EncodedColumn]) -> pd.DataFrame:
    return build_frame(zip(*rows, strict=True), {column.name: column.feature for column in columns})


def encode_frame(frame: pd.DataFrame, columns: Sequence[EncodedColumn]) -> FloatArray:
    def encode_column(column: EncodedColumn) -> Any:
        codes_by_value = {value: index for index, value in enumerate(column.values or ())}
        return (
            [codes_by_value[_to_python(cell)] for cell in frame[column.name]] if codes_by_value else frame[column.name]
        )

    return np.column_stack([encode_column(column) for column in columns]).astype(float)


def decode_frame(codes: FloatArray, columns: Sequence[EncodedColumn]) -> pd.DataFrame:
    cells = [
        values if column.values is None else np.array(column.values, dtype=object)[np.rint(values).astype(int)]
        for column, values in zip(columns, codes.T, strict=True)
    ]
    return build_frame(cells, {column.name: column.feature for column in columns})


def _to_python(cell: Any) -> FeatureValue | None:
    return None if pd.isna(cell) else cell.item() if isinstance(cell, np.generic) else cell
