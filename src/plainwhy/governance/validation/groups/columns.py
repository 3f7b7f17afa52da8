"""Read the group columns, and assign each row to a group of at least `MIN_GROUP_ROWS` rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from plainwhy.data.arrays import BoolArray, FloatArray, IndexArray
from plainwhy.data.column_hint import ColumnHint
from plainwhy.data.column_names import is_code_name, tokenize_name
from plainwhy.data.descriptions import apply_dictionary
from plainwhy.data.dictionary import read_dictionary
from plainwhy.data.formatting import format_number
from plainwhy.data.limits import MIN_GROUP_ROWS
from plainwhy.data.raw_table import RawTable
from plainwhy.data.schema import Feature, Schema
from plainwhy.data.schema_inference import infer_schema
from plainwhy.data.tables import read_table
from plainwhy.data.types import to_python_value
from plainwhy.data.validation import validate_rows
from plainwhy.evidence.model_context import ModelContext, TableSource
from plainwhy.governance.validation.batch import ValidationBatch
from plainwhy.governance.validation.wording import FeatureWording

MAX_GROUPS = 100
MAX_UNBINNED_VALUES = 10
AGE_EDGES = (18, 25, 35, 45, 55, 65)
MISSING_LABEL, POOLED_LABEL = "not recorded", "rarer values"


@dataclass(frozen=True)
class GroupColumn:
    name: str
    description: str
    feature: str | None  # the model's feature that holds this column; None if the model does not read it
    labels: list[str]
    codes: IndexArray  # each row's index in `labels`
    has_pooled_values: bool

    @property
    def masks(self) -> list[BoolArray]:
        return [self.codes == code for code in range(len(self.labels))]


def read_group_columns(model_context: ModelContext, source: TableSource, batch: ValidationBatch) -> list[GroupColumn]:
    columns, table = [], None
    for name in dict.fromkeys(model_context.columns.groups):
        feature = model_context.find_feature(name)
        # One column of a one-hot group is read from the table, like a column that is not an input.
        if feature and name not in model_context.schema.features[feature].dummy_columns:
            columns.append(build_group_column(name, batch.frame[feature], model_context.schema, feature))
            continue
        table = table or read_table(source, expected=[name], name=None if isinstance(source, Path) else "rows")
        schema, values = _read_column(model_context, table, name)
        columns.append(build_group_column(name, values.reindex(batch.row_numbers), schema, feature))
    return columns


def _read_column(model_context: ModelContext, table: RawTable, name: str) -> tuple[Schema, pd.Series]:
    """Return the column's schema, and its values by row number. An invalid cell has no entry."""
    schema = infer_schema(table, hints=[ColumnHint(name)])
    rows = validate_rows(table, schema)
    if model_context.dictionary is not None:
        entries = read_dictionary(model_context.dictionary, [*model_context.schema.features, name])
        if name in entries:
            schema = apply_dictionary(schema, {name: entries[name]}, rows.frame)
            rows = validate_rows(table, schema)  # labeled codes are now categories
    return schema, rows.frame[name].set_axis(rows.row_numbers)


def build_group_column(name: str, values: pd.Series, schema: Schema, feature: str | None) -> GroupColumn:
    """Group `values`, whose name is that of their feature in `schema`."""
    key, wording = str(values.name), FeatureWording(schema)
    labels = _label_rows(values.reset_index(drop=True), schema.features[key], wording)
    names, codes, has_pooled_values = _pool_small_groups(labels)
    return GroupColumn(name, wording.describe_feature(key), feature, names, codes, has_pooled_values)


def _label_rows(values: pd.Series, feature: Feature, wording: FeatureWording) -> pd.Categorical:
    name, labels, bands = str(values.name), pd.Series(MISSING_LABEL, index=values.index, dtype=object), []
    is_discrete = values.notna()
    is_quantity = feature.kind == "number" and not (feature.nominal or is_code_name(name))
    if is_quantity and values.nunique() > MAX_UNBINNED_VALUES:
        is_discrete = values.isin(feature.special_values)
        numbers = values[values.notna() & ~is_discrete]
        edges = _choose_edges(numbers.to_numpy(dtype=float), f"{name} {feature.description}")
        bands = _label_bands(edges, feature)
        labels[numbers.index] = np.array(bands, dtype=object)[np.searchsorted(edges, numbers, side="right")]
    distinct = sorted(values[is_discrete].unique(), key=lambda value: (isinstance(value, str), value))
    labels_by_value = {value: wording.format_value(name, to_python_value(value, feature)) for value in distinct}
    labels[is_discrete] = values[is_discrete].map(labels_by_value)
    categories = dict.fromkeys([*bands, *labels_by_value.values(), MISSING_LABEL])
    return pd.Categorical(labels, categories=list(categories)).remove_unused_categories()


def _choose_edges(numbers: FloatArray, name: str) -> list[float]:
    """Return the usual age bands, or else rounded quartiles, without an edge that would leave a band too small."""
    if len(numbers) < 2 * MIN_GROUP_ROWS:
        return []
    if "age" in tokenize_name(name) and AGE_EDGES[0] <= np.median(numbers) <= AGE_EDGES[-1]:
        candidates: Sequence[float] = AGE_EDGES
    else:
        quartiles = np.quantile(numbers, [0.25, 0.5, 0.75])
        if not np.ptp(quartiles):  # one value dominates, such as 0, so separate the larger ones from it
            quartiles = np.append(quartiles, np.sort(numbers[numbers > quartiles[0]])[:1])
        tolerance = float(np.ptp(quartiles)) / 10 or np.inf
        candidates = sorted({_round_edge(float(edge), tolerance) for edge in quartiles})
    edges, assigned_count = [], 0
    for edge in candidates:
        below_count = int((numbers < edge).sum())
        if min(below_count - assigned_count, len(numbers) - below_count) >= MIN_GROUP_ROWS:
            edges.append(float(edge))
            assigned_count = below_count
    return edges


def _round_edge(edge: float, tolerance: float) -> float:
    """Round to the fewest significant digits, from two, within `tolerance`. An exact quartile is one row's value."""
    candidates = (float(f"{edge:.{digits}g}") for digits in range(2, 17))
    return next((rounded for rounded in candidates if abs(rounded - edge) <= tolerance), edge)


def _label_bands(edges: list[float], feature: Feature) -> list[str]:
    if not edges:
        return ["recorded"]
    unit = feature.unit
    inner = [
        f"{format_number(low)} to {format_number(high - 1, unit)}"
        if feature.integer and low.is_integer() and high.is_integer() and high - low > 1
        else f"{format_number(low)} to under {format_number(high, unit)}"
        for low, high in pairwise(edges)
    ]
    return [f"under {format_number(edges[0], unit)}", *inner, f"{format_number(edges[-1], unit)} or more"]


def _pool_small_groups(labels: pd.Categorical) -> tuple[list[str], IndexArray, bool]:
    """Pool the groups that are too small to show.

    A pool that is still too small joins the largest group, which it distorts least. Leaving it out would reveal it, as
    the difference between the total and the other groups.
    """
    counts = np.bincount(labels.codes)
    kept = np.sort([code for code in np.argsort(-counts, kind="stable")[:MAX_GROUPS] if counts[code] >= MIN_GROUP_ROWS])
    names = [str(labels.categories[code]) for code in kept]
    codes = pd.Index(kept).get_indexer(labels.codes)
    is_pooled = codes < 0
    if is_pooled.sum() >= MIN_GROUP_ROWS or not names:
        codes[is_pooled] = len(names)
        names.append(POOLED_LABEL)
    elif is_pooled.any():
        largest = int(counts[kept].argmax())
        codes[is_pooled] = largest
        names[largest] += f" and {POOLED_LABEL}"
    return names, codes, bool(is_pooled.any())


def select_publishable(*counts: Sequence[int] | IndexArray) -> BoolArray:
    """Return which groups' figures may be shown beside the total, given each group's row count in each cell.

    The hidden groups must have no row in a cell, or enough together, since subtraction gives their joint figure.
    """
    sizes = np.array(counts)
    is_shown = np.asarray((sizes >= MIN_GROUP_ROWS).all(axis=0))
    hidden_counts = sizes[:, ~is_shown].sum(axis=1)
    if is_shown.any() and ((hidden_counts > 0) & (hidden_counts < MIN_GROUP_ROWS)).any():
        is_shown[np.flatnonzero(is_shown)[sizes.sum(axis=0)[is_shown].argmin()]] = False
    return is_shown
