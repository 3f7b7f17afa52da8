"""Infer what the values of the background reveal: sentinels, dates, constants, proxies and one-hot groups."""

import re
from collections.abc import Collection
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from plainwhy.data.arrays import FloatArray
from plainwhy.data.column_names import is_date_name, is_flag_name, is_history_name, is_protected_name, tokenize_name
from plainwhy.data.formulas import get_formula_inputs
from plainwhy.data.one_hot import merge_one_hot_groups
from plainwhy.data.schema import Feature, Level, Schema
from plainwhy.data.schema_inference import disambiguate_descriptions, infer_number_feature
from plainwhy.data.schema_io import is_protected_feature

FLAG_LABELS = ("no", "yes")
_SENTINEL = re.compile(r"-1|-9+|9{3,}")
_MIN_DEPENDENT_ROWS = 10
_MAX_CHOICES = 20
_MAX_SPECIAL_VALUES = 4  # at each end
_MIN_MEASUREMENTS = 10  # distinct values
_MIN_SERIAL_DATE = 1000  # a smaller number in a column named after a date is a duration
_MAX_ROWS = 5000
_UNIX_SECONDS = (9.4e8, 2.1e9)  # late 1999 to 2036


def refine_schema(
    schema: Schema, background: pd.DataFrame, *, preserve_order: bool, boolean_columns: Collection[str] = ()
) -> Schema:
    """Return the inferred `schema` with these properties. `preserve_order` is for a model without column names."""
    formula_inputs = {name for feature in schema.features.values() for name in get_formula_inputs(feature.formula)}
    features = {
        name: _refine_feature(name, feature, background[name], is_formula_input=name in formula_inputs)
        for name, feature in schema.features.items()
    }
    protected = [name for name, feature in features.items() if is_protected_feature(name, feature)]
    sample = background.iloc[:: -(-len(background) // _MAX_ROWS)]
    for name, feature in features.items():
        is_mutable = feature.change != "never" and not feature.formula
        if is_mutable and any(_are_dependent(sample[name], sample[source]) for source in protected):
            features[name] = feature.model_copy(update={"change": "never"})
    flags = {
        name: background[name].to_numpy(dtype=bool)
        for name, feature in features.items()
        if (feature.kind == "number" or [repr(level.value) for level in feature.levels] == ["False", "True"])
        and background[name].isin([0, 1]).all()
    }
    features = merge_one_hot_groups(features, flags, preserve_order=preserve_order)
    for name in flags.keys() & features.keys() - formula_inputs:
        features[name] = _convert_flag(name, features[name], is_boolean=name in boolean_columns)
    return Schema(features=disambiguate_descriptions(features))


def _refine_feature(name: str, feature: Feature, column: pd.Series, *, is_formula_input: bool) -> Feature:
    update: dict[str, Any] = {}
    # A lone dummy, such as grp_White, has its level in its name.
    is_protected_dummy = column.nunique() == 2 and is_protected_name("", tokenize_name(name)[-1:])
    if is_history_name(name) or is_protected_dummy:
        update["change"] = "never"
    if feature.kind == "number" and len(values := column.dropna().to_numpy(dtype=float)):
        sentinel = None if feature.formula else _find_sentinel(values)
        special_values = () if feature.formula else _find_special_values(values[values != sentinel])
        known = values[(values != sentinel) & ~np.isin(values, special_values)]
        if len(known) < len(values):
            feature = infer_number_feature(name, known)
        # Keep the number if it may be a real amount, if the column also has blanks, or if a formula reads it.
        if sentinel not in (None, -9, -99) and not (special_values or column.hasnans or is_formula_input):
            update["missing_value"] = sentinel
        elif len(known) < len(values):
            update["special_values"] = tuple(sorted({*special_values, *([] if sentinel is None else [sentinel])}))
        if _are_dates(known) or (is_date_name(name) and known.min() > _MIN_SERIAL_DATE):
            update |= {"change": "never", "nominal": True}
            if name.endswith("ed"):
                update["description"] = f"date {feature.description}"
        elif (known == known[0]).all():
            update["change"] = "never"
        elif feature.integer and not feature.formula and (choices := _find_choices(known)):
            update |= {"choices": choices, "step": None}
    return feature.model_copy(update=update)


def _find_sentinel(values: FloatArray) -> float | None:
    """Return a recurring extreme such as -999, if it is too isolated to be a measurement."""
    distinct, counts = np.unique(values, return_counts=True)
    for index, others in ((0, distinct[1:]), (-1, distinct[:-1])):
        value = float(distinct[index])
        if len(others) < 3 or counts[index] < 3 or not _SENTINEL.fullmatch(f"{value:.15g}"):
            continue
        if value == -1:  # an ordinary value, unless it is a spike next to a non-negative range
            is_isolated = others[0] >= 0 and len(others) >= 10 and counts[0] >= 3 * counts[1:].max()
        else:
            is_isolated = value < 0 <= others[0] or np.abs(others - value).min() > 3 * np.ptp(others)
        if is_isolated:
            return value
    return None


def _find_special_values(values: FloatArray) -> tuple[float, ...]:
    """Return the few recurring extremes that a wide gap separates from the measurements, whatever their digits."""
    distinct, counts = np.unique(values, return_counts=True)
    for size, is_low in product(range(_MAX_SPECIAL_VALUES, 0, -1), (True, False)):
        is_outer = np.arange(len(distinct)) < size if is_low else np.arange(len(distinct)) >= len(distinct) - size
        outer, others = distinct[is_outer], distinct[~is_outer]
        if len(others) < _MIN_MEASUREMENTS or counts[is_outer].min() < 3 or counts[is_outer].sum() < len(values) / 100:
            continue
        gap = others[0] - outer[-1] if is_low else outer[0] - others[-1]
        are_negative_codes = is_low and outer[-1] < -1 and others[0] >= 0 and (outer == outer.round()).all()
        if gap > np.ptp(others) or are_negative_codes:
            return (*outer.tolist(), *_find_special_values(values[~np.isin(values, outer)]))
    return ()


def _convert_flag(name: str, feature: Feature, *, is_boolean: bool) -> Feature:
    """Return a 0/1 column as a category, if its dtype or its name shows that 1 means yes."""
    if not (is_boolean or is_flag_name(name)) or feature.formula:
        return feature
    description = feature.description.removesuffix(" flag")
    description = description.replace(" ", "-") if is_flag_name(name) else description
    values = (False, True) if is_boolean or feature.levels else (0, 1)
    levels = tuple(Level(value=value, label=label) for value, label in zip(values, FLAG_LABELS, strict=True))
    return Feature(kind="category", description=f"{description} flag", levels=levels, change=feature.change)


def _find_choices(values: FloatArray) -> tuple[int, ...]:
    """Return the distinct integers if they are few, recurring and not consecutive, like codes or loan terms."""
    distinct, counts = np.unique(values, return_counts=True)
    is_discrete = len(distinct) <= _MAX_CHOICES and len(values) >= 10 * len(distinct) and np.median(counts) >= 5
    # A rare value could identify a person, and the schema is committed to git.
    return tuple(map(int, distinct[counts >= 5])) if is_discrete and np.ptp(distinct) >= len(distinct) else ()


def _are_dates(values: FloatArray) -> bool:
    """Return whether all `values` are years, YYYYMM, YYYYMMDD or Unix timestamps."""

    def are_between(numbers: FloatArray, low: float, high: float) -> bool:
        return bool(((numbers >= low) & (numbers <= high)).all())

    if any(are_between(values / scale, *_UNIX_SECONDS) for scale in (1, 1e3, 1e6, 1e9)):
        return True
    return bool((values == values.round()).all()) and (
        are_between(values, 1850, 2100)
        or any(
            are_between(months // 100, 1850, 2100) and are_between(months % 100, 1, 12)
            for months in (values, values // 100)
        )
    )


def _are_dependent(first: pd.Series, second: pd.Series) -> bool:
    """Return whether one column is a function of the other, with enough repeated values to rule out chance."""
    codes = [pd.factorize(column, use_na_sentinel=False)[0] for column in (first, second)]
    pair_count = len(np.unique(codes[0] * len(first) + codes[1]))
    for source, result in (codes, codes[::-1]):
        if pair_count == source.max() + 1:
            # Only a repeated source value can contradict the dependency, and only with an uncommon result.
            is_informative = pd.Series(source).duplicated().to_numpy() & (result != np.bincount(result).argmax())
            if is_informative.sum() >= _MIN_DEPENDENT_ROWS:
                return True
    return False
