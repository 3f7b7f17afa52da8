"""Types for validated rows, rejected rows and model input metadata."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from plainwhy.data.arrays import IndexArray
from plainwhy.data.schema import Feature, FeatureValue, Schema
from plainwhy.data.set_aside import SetAsideRow


@dataclass(frozen=True)
class ValidatedRows:
    source: str
    # The schema's features in its order, on a RangeIndex. Numbers are float64; categories and text are objects that
    # equal a Level.value; anything missing is NaN.
    frame: pd.DataFrame
    ids: tuple[str, ...]
    row_numbers: tuple[int, ...]  # row numbers in the source file
    extras: pd.DataFrame  # requested non-feature columns, such as the target
    set_aside: tuple[SetAsideRow, ...] = ()
    # The source's number format, for parsing an extra column later.
    decimal_marks: Mapping[str, str] = field(default_factory=dict)
    separator: str = ""


@dataclass(frozen=True)
class ExtraColumns:
    """The non-feature columns of a table that is too large for one `ValidatedRows`, under the same field names."""

    source: str
    row_numbers: IndexArray
    extras: pd.DataFrame
    decimal_marks: Mapping[str, str]
    separator: str


def build_frame(columns: Iterable[Any], features: Mapping[str, Feature]) -> pd.DataFrame:
    """Return one sequence of values per feature as a frame typed like `ValidatedRows.frame`. None becomes NaN."""
    series = {
        name: pd.Series(values, dtype=float if feature.kind == "number" else object)
        for (name, feature), values in zip(features.items(), columns, strict=True)
    }
    for name, values in series.items():
        if values.dtype == object and (is_missing := pd.isna(values.to_numpy())).any():
            series[name] = values.mask(is_missing, np.nan)
    return pd.DataFrame(series)


def to_python_rows(frame: pd.DataFrame, schema: Schema) -> list[dict[str, FeatureValue | None]]:
    return [
        {
            name: to_python_value(cell, feature)
            for (name, feature), cell in zip(schema.features.items(), row, strict=True)
        }
        for row in frame.to_numpy(dtype=object).tolist()
    ]


def to_python_value(cell: Any, feature: Feature) -> FeatureValue | None:
    if pd.isna(cell):
        return None
    value = cell.item() if isinstance(cell, np.generic) else cell
    return int(value) if feature.kind == "number" and float(value).is_integer() and abs(value) < 2**53 else value
