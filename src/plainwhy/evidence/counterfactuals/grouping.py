"""Array operations within groups. All are stable, so a group's result does not depend on the other groups."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from plainwhy.data.arrays import IndexArray

KeyArray = NDArray[np.int64]  # hashes; their sums and products wrap around


def expand_counts(counts: IndexArray) -> tuple[IndexArray, IndexArray]:
    """Return two arrays that list every pair (i, j) with `j < counts[i]`, in ascending order."""
    owners = np.arange(len(counts)).repeat(counts)
    return owners, np.arange(len(owners)) - (counts.cumsum() - counts).repeat(counts)


def join_groups(groups: IndexArray, sorted_groups: IndexArray) -> tuple[IndexArray, IndexArray]:
    """Return every pair of indices at which `groups` and `sorted_groups` are equal."""
    starts = sorted_groups.searchsorted(groups)
    owners, offsets = expand_counts(sorted_groups.searchsorted(groups, "right") - starts)
    return owners, starts[owners] + offsets


def rank_in_groups(sorted_groups: NDArray[Any]) -> IndexArray:
    """Return the number of earlier elements in each element's group."""
    ranks = np.arange(len(sorted_groups))
    ranks[1:] -= np.maximum.accumulate(ranks[1:] * (sorted_groups[1:] != sorted_groups[:-1]))
    return ranks


def select_smallest(
    groups: IndexArray, *sort_keys: NDArray[Any], count: int | IndexArray = 1, distinct: KeyArray | None = None
) -> IndexArray:
    """Return the indices of the first `count` elements of each group, sorted by group and then by `sort_keys`.

    An array `count` is by group. Of the elements with equal `distinct` keys, only the first is kept.
    """
    order = np.lexsort((*sort_keys[::-1], groups))
    if distinct is not None:
        order = order[find_first_occurrences(distinct[order])]
    groups = groups[order]
    return order[rank_in_groups(groups) < (count if isinstance(count, int) else count[groups])]


def find_first_occurrences(keys: KeyArray) -> IndexArray:
    return np.sort(np.unique(keys, return_index=True)[1])


def contains_keys(sorted_keys: KeyArray, keys: KeyArray) -> NDArray[np.bool_]:
    """Like `np.isin(keys, sorted_keys)`, without sorting `sorted_keys` on each call."""
    if not len(sorted_keys):
        return np.zeros(keys.shape, dtype=bool)
    return np.asarray(sorted_keys.take(sorted_keys.searchsorted(keys), mode="clip") == keys)


def hash_integers(values: NDArray[Any]) -> KeyArray:
    """Return well-mixed keys of 64-bit `values`. The key of 0 is 0."""
    keys = values.astype(np.uint64)
    for multiplier in (0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93):
        keys = (keys ^ keys >> np.uint64(32)) * np.uint64(multiplier)
    return np.asarray(keys ^ keys >> np.uint64(32)).view(np.int64)
