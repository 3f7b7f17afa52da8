"""Read input column metadata from a fitted model."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from plainwhy.data.column_hint import ColumnHint
from plainwhy.models.adapters import get_adapter
from plainwhy.models.introspection import get_sub_estimators, is_instance, unwrap_model
from plainwhy.models.lineage import trace_columns

_IMPUTER_FILL_VALUES = ("missing", "missing_value")


def get_column_hints(model: Any, *, columns: Sequence[str] = ()) -> list[ColumnHint]:
    """Return a hint for each input column in the model's order, or [] if the model has no feature names.

    `columns` are the table's column names; they restore the spaces that LightGBM replaces with underscores.
    """
    names = get_input_names(model, columns=columns)
    if not names:
        return []
    hints = [ColumnHint(name) for name in names]
    imputers: dict[int, Any] = {}
    for step, step_columns in trace_columns(model, len(names)).step_inputs:
        adapter, width = get_adapter(step), len(step_columns)
        step_hints = adapter.get_input_hints(width) if adapter.get_input_count() in (None, width) else {}
        for index, step_hint in step_hints.items():
            if (raw_index := step_columns[index].raw_index) is not None:
                hints[raw_index] = _merge_hints(hints[raw_index], step_hint)
        if is_instance(step, "sklearn", "SimpleImputer"):
            imputers |= {column.raw_index: step for column in step_columns if column.raw_index is not None}
    return [_undo_imputation(hint, imputers[i]) if i in imputers else hint for i, hint in enumerate(hints)]


def _iter_input_steps(model: Any) -> Iterator[Any]:
    """Yield the steps that receive the model's input unchanged."""
    parts = unwrap_model(model)
    if parts.steps:
        yield parts.steps[0]
    else:
        for member in get_sub_estimators(parts.estimator):
            yield from _iter_input_steps(member)
        yield parts.estimator


def get_input_names(model: Any, *, columns: Sequence[str] = ()) -> list[str]:
    # A bound method, such as model.decision_function, takes the columns of its model.
    adapters = map(get_adapter, _iter_input_steps(getattr(model, "__self__", model)))
    return next(filter(None, (adapter.get_input_names(columns) for adapter in adapters)), [])


def get_input_count(model: Any) -> int | None:
    return next(filter(None, (get_adapter(step).get_input_count() for step in _iter_input_steps(model))), None)


def _merge_hints(existing: ColumnHint, step_hint: ColumnHint) -> ColumnHint:
    """Merge two hints. Calibration folds may each miss a category, and a column may be both scaled and encoded."""
    if existing.kind is None or (existing.kind == "number" and step_hint.kind == "category"):
        return replace(step_hint, name=existing.name)
    categories = tuple(dict.fromkeys(existing.categories + step_hint.categories))
    return replace(existing, categories=categories, accepts_unseen=existing.accepts_unseen and step_hint.accepts_unseen)


def _undo_imputation(hint: ColumnHint, imputer: Any) -> ColumnHint:
    if hint.kind != "category":
        return hint
    fill_value = (imputer.fill_value or "missing_value") if imputer.strategy == "constant" else None
    kept = [
        value
        for value in hint.categories
        if not (value == fill_value and str(value).casefold() in _IMPUTER_FILL_VALUES)
    ]
    marker = [] if pd.isna(imputer.missing_values) else [imputer.missing_values]
    return replace(hint, categories=tuple(dict.fromkeys(kept + marker)))
