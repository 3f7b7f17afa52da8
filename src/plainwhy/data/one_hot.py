"""Detect columns that one-hot encode one category, and merge them into one feature."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from more_itertools import longest_common_prefix

from plainwhy.data.arrays import BoolArray
from plainwhy.data.column_names import describe_column, is_flag_name, is_protected_name
from plainwhy.data.schema import Feature, Level

_SEPARATOR = re.compile(r"[_=:. -]+")
_MAX_DESCRIBED_COLUMNS = 3
_MIN_EXPECTED_OVERLAP = 5  # expected rows; independent flags then have no overlap with a probability below 1%


def merge_one_hot_groups(
    features: dict[str, Feature], flags: Mapping[str, BoolArray], *, preserve_order: bool
) -> dict[str, Feature]:
    """Replace each group of mutually exclusive `flags` with a category, at the position of its first column.

    With `preserve_order`, a group must be contiguous, because the model identifies its columns by position. Columns
    that may be a group but cannot be merged become immutable.
    """
    merged = list(features.items())
    for group, is_confirmed in _iter_groups(flags):
        positions = [index for index, (name, _) in enumerate(merged) if name in group]
        if not is_confirmed or (preserve_order and positions[-1] - positions[0] >= len(group)):
            merged = [(name, _freeze(feature) if name in group else feature) for name, feature in merged]
            continue
        name, feature = _build_group_feature(group, flags, [features[column] for column in group])
        while name in features or name in dict(merged):
            name += " group"
        merged[positions[0]] = (name, feature)
        merged = [entry for entry in merged if entry[0] not in group]
    return dict(merged)


def _freeze(feature: Feature) -> Feature:
    return feature.model_copy(update={"change": "never"})


def _iter_groups(flags: Mapping[str, BoolArray]) -> Iterator[tuple[list[str], bool]]:
    """Yield mutually exclusive flags, and whether chance cannot explain that they never overlap."""
    remaining = dict(flags)
    by_prefix: dict[str, list[str]] = {}
    for name in flags:
        for separator in _SEPARATOR.finditer(name, 1):
            by_prefix.setdefault(name[: separator.start()], []).append(name)
    for prefix in sorted(by_prefix, key=len):
        group = [name for name in by_prefix[prefix] if name in remaining]
        if len(group) > 1 and not is_flag_name(prefix) and np.sum([flags[name] for name in group], axis=0).max() == 1:
            _, covered, overlap = _grow_group({name: flags[name] for name in group}, 0)
            yield group, bool(covered.all() or overlap >= _MIN_EXPECTED_OVERLAP)
            remaining = {name: values for name, values in remaining.items() if name not in group}
    # Independent flags with an expected overlap of n rows have none with probability exp(-n). This bound keeps the
    # probability of a false group below 1% over all pairs of flags.
    min_overlap = _MIN_EXPECTED_OVERLAP + 2 * math.log(len(flags) or 1)
    while remaining:
        group, covered, overlap = _grow_group(remaining, min_overlap)
        is_group = len(group) > 1 and (covered.all() or overlap >= min_overlap)
        if is_group:
            yield group, True
        for name in group if is_group else group[:1]:
            del remaining[name]


def _grow_group(flags: Mapping[str, BoolArray], min_overlap: float) -> tuple[list[str], BoolArray, float]:
    """Return the first flag with those that exclude it, the rows they cover, and their overlap if independent."""
    (first, covered), *others = flags.items()
    group, total_overlap, is_adjacent = [first], 0.0, True
    for name, values in others:
        is_exclusive = not (covered & values).any() and values.any()
        overlap = float(covered.mean() * values.sum()) if is_exclusive else 0.0
        if is_adjacent := bool(is_exclusive and (is_adjacent or overlap >= min_overlap)):
            group, covered, total_overlap = [*group, name], covered | values, total_overlap + overlap
    return group, covered, total_overlap


def _build_group_feature(
    columns: Sequence[str], flags: Mapping[str, BoolArray], members: Sequence[Feature]
) -> tuple[str, Feature]:
    common_prefix = longest_common_prefix(columns)
    separators = list(_SEPARATOR.finditer("".join(common_prefix), 1))
    prefix = columns[0][: separators[-1].start()] if separators else ""
    prefix = "" if is_flag_name(prefix) else prefix
    start = separators[-1].end() if prefix else 0
    levels = [Level(value=column[start:], column=column, advisable=bool(flags[column].any())) for column in columns]
    values = [level.value for level in levels]
    if not np.any([flags[column] for column in columns], axis=0).all():
        # The dropped level has no known name, so nobody could follow advice to choose it.
        levels.append(
            Level(value="none of the others" if "other" in str(values).casefold() else "other", advisable=False)
        )
    name = prefix or "/".join(columns[:_MAX_DESCRIBED_COLUMNS]) + " group"
    # Without a prefix, nothing says what the category is or whether a person can change it.
    is_immutable = not prefix or is_protected_name(prefix, values) or any(map(is_protected_name, columns))
    is_immutable |= any(
        member.change == "never" and flags[column].any() for column, member in zip(columns, members, strict=True)
    )
    return name, Feature(
        kind="category",
        description=describe_column(name) if prefix else name,
        dtype="bool" if all(member.kind == "category" for member in members) else "",
        levels=tuple(levels),
        change="never" if is_immutable else "any",
    )
