"""Keep values that could point at a person out of an inferred schema, which goes into git and outlives an erasure."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import pandas as pd

from plainwhy.data.column_hint import ColumnHint
from plainwhy.data.limits import MIN_GROUP_ROWS
from plainwhy.data.schema import Feature, Schema

# In a small background, a level that a large share of the rows have is also listed.
MIN_SMALL_LEVEL_ROWS, MIN_SMALL_LEVEL_SHARE = 5, 0.05


def remove_rare_levels(schema: Schema, background: pd.DataFrame) -> Schema:
    features = {name: _remove_from_feature(feature, background[name]) for name, feature in schema.features.items()}
    return schema.model_copy(update={"features": features})


def _remove_from_feature(feature: Feature, values: pd.Series) -> Feature:
    # The model needs every level of an order, a categorical dtype or a one-hot group.
    if feature.ordered or feature.dtype == "category" or feature.dummy_columns or not feature.levels:
        return feature
    counts = values.value_counts().to_dict()
    min_rows = min(MIN_GROUP_ROWS, max(MIN_SMALL_LEVEL_ROWS, MIN_SMALL_LEVEL_SHARE * len(values)))
    levels = tuple(
        level
        for level in feature.levels
        if isinstance(level.value, bool) or level.label or counts.get(level.value, 0) >= min_rows
    )
    if levels == feature.levels:
        return feature
    update = {"levels": levels, "unlisted_levels": True}
    return feature.model_copy(update=update if levels else update | {"kind": "text", "change": "never"})


def accept_unlisted_levels(schema: Schema, hints: Sequence[ColumnHint]) -> list[ColumnHint]:
    """Return the hints for reading the background, which is what defines the unlisted levels."""
    return _update_hints(schema, hints, lambda hint: replace(hint, accepts_unseen=True))


def add_unlisted_levels(schema: Schema, hints: Sequence[ColumnHint], background: pd.DataFrame) -> list[ColumnHint]:
    """Return the hints for reading other rows, with the background's values as the known categories."""
    return _update_hints(
        schema, hints, lambda hint: replace(hint, categories=tuple(background[hint.name].dropna().unique()))
    )


def _update_hints(
    schema: Schema, hints: Sequence[ColumnHint], update: Callable[[ColumnHint], ColumnHint]
) -> list[ColumnHint]:
    """Apply `update` to the hint of each feature with unlisted levels that the model does not list either."""
    hints_by_name = {hint.name: hint for hint in hints}
    for name, feature in schema.features.items():
        hint = hints_by_name.get(name, ColumnHint(name))
        if feature.unlisted_levels and not hint.categories:
            hints_by_name[name] = update(hint)
    return list(hints_by_name.values())
