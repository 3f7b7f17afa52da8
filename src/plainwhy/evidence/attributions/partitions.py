"""Group rows by mask, the set of players that they fail, while `tree_shap` descends a tree."""

from typing import NamedTuple

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from plainwhy.data.arrays import BoolArray, FloatArray
from plainwhy.evidence.attributions.simd import LANES, find_disjoint
from plainwhy.models.compiled.traversal import SplitRule, goes_left, inline_kernel

_ONE = uint64(1)
_SIGN_BIT = -(2**63)


class Partition(NamedTuple):
    """The traversal state of the rows, or of the background. Level 0 is a virtual parent of the root."""

    columns: FloatArray  # shape (encoded columns, rows); the background's rows are padded
    # By level: the rows that reach the path's node there. A key is 2 * the row's group, plus 1 if it goes left.
    row_counts: NDArray[np.uint64]
    row_ids: NDArray[np.uint32]
    row_keys: NDArray[np.uint32]
    key_sizes: NDArray[np.uint32]
    # By level: the node's groups. Bit i of a mask is slot i, the i-th distinct player on the path.
    group_counts: NDArray[np.uint64]
    masks: NDArray[np.int64]
    # For the node just entered.
    successors: NDArray[np.uint32]  # the group of each of the parent's keys
    group_sizes: NDArray[np.uint32]
    is_live: BoolArray
    # Scratch space for two sorted lists of masks with their keys.
    entry_masks: NDArray[np.int64]
    entry_keys: NDArray[np.uint32]


def allocate_partition(columns: FloatArray, row_count: int, level_count: int) -> Partition:
    """Return the state at a root, where all rows are in one group with an empty mask."""
    capacity = (row_count // LANES + 2) * LANES  # leaves room for padding and sentinels
    partition = Partition(
        columns=columns,
        row_counts=np.full(level_count, row_count, np.uint64),
        row_ids=np.empty((level_count, capacity), np.uint32),
        row_keys=np.empty((level_count, capacity), np.uint32),
        key_sizes=np.empty((level_count, 2 * capacity), np.uint32),
        group_counts=np.ones(level_count, np.uint64),
        masks=np.empty((level_count, capacity), np.int64),
        successors=np.empty(2 * capacity, np.uint32),
        group_sizes=np.empty(capacity, np.uint32),
        is_live=np.empty(capacity, np.bool_),
        entry_masks=np.empty(2 * capacity, np.int64),
        entry_keys=np.empty(2 * capacity, np.uint32),
    )
    partition.row_ids[0], partition.row_keys[0], partition.masks[1, 0] = np.arange(capacity), 0, 0
    partition.key_sizes[0, :2] = row_count, 0
    return partition


@inline_kernel
def route_rows(side: Partition, level: uint64, column_index: uint64, rule: SplitRule, categories: BoolArray) -> None:
    """Compute the keys of the rows in live groups at the node just entered."""
    parent, row_count = level - _ONE, uint64(0)
    for index in range(side.group_counts[level] << _ONE):
        side.key_sizes[level, index] = 0
    for i in range(side.row_counts[parent]):
        row_id, group = side.row_ids[parent, i], side.successors[side.row_keys[parent, i]]
        key = uint64(2 * group + goes_left(side.columns[column_index, row_id], rule, categories))
        side.row_ids[level, row_count], side.row_keys[level, row_count] = row_id, key
        is_live = side.is_live[group]
        side.key_sizes[level, key] += is_live
        row_count += uint64(is_live)
    side.row_counts[level] = row_count


@inline_kernel
def split_groups(side: Partition, level: uint64, slot: int, going_left: bool, needs_merge: bool) -> None:
    """Compute the groups of a child: rows that go the other way add `slot` to their mask."""
    child, group_count = level + _ONE, uint64(0)
    if needs_merge:
        group_count = _merge_groups(side, level, slot, going_left)
    else:
        for has_failed in range(2):
            for group in range(side.group_counts[level]):
                key = group + group + uint64(going_left ^ has_failed)
                side.masks[child, group_count] = side.masks[level, group] | has_failed << slot
                side.group_sizes[group_count], side.successors[key] = side.key_sizes[level, key], group_count
                group_count += uint64(side.key_sizes[level, key] > 0)
    side.group_counts[child] = group_count
    for lane in range(LANES):  # padding for `match_masks`
        side.masks[child, group_count + uint64(lane)] = _SIGN_BIT


@inline_kernel
def _merge_groups(side: Partition, level: uint64, slot: int, going_left: bool) -> uint64:
    """Split on a slot that masks may already contain, keeping them sorted and distinct. Return the group count."""
    # List the keys whose mask is unchanged, and those whose mask grows. Both lists are sorted, and are then merged.
    child, bit, second_start = level + _ONE, 1 << slot, uint64(len(side.is_live))
    first, second = uint64(0), second_start
    for group in range(side.group_counts[level]):
        mask, key = side.masks[level, group], group + group + uint64(going_left)
        side.entry_masks[first], side.entry_keys[first] = mask, key
        first += uint64(side.key_sizes[level, key] > 0)
        is_used, has_slot = side.key_sizes[level, key ^ _ONE] > 0, mask & bit != 0
        side.entry_masks[first], side.entry_keys[first] = mask, key ^ _ONE
        side.entry_masks[second], side.entry_keys[second] = mask | bit, key ^ _ONE
        first += uint64(is_used & has_slot)
        second += uint64(is_used & (not has_slot))
    side.entry_masks[first], side.entry_masks[second] = -1, -1  # sentinels, since masks are compared unsigned
    entry_count, first, second = first + second - second_start, uint64(0), second_start
    group_count, previous_mask, size = uint64(0), -1, 0
    for _ in range(entry_count):
        takes_first = uint64(side.entry_masks[first]) <= uint64(side.entry_masks[second])
        entry = first if takes_first else second
        first, second = first + uint64(takes_first), second + uint64(not takes_first)
        mask, key = side.entry_masks[entry], uint64(side.entry_keys[entry])
        group_count += uint64(mask != previous_mask)
        size = size * (mask == previous_mask) + side.key_sizes[level, key]
        successor, previous_mask = group_count - _ONE, mask
        side.masks[child, successor], side.group_sizes[successor], side.successors[key] = mask, size, successor
    return group_count


@inline_kernel
def match_masks(side: Partition, level: uint64, start: uint64, mask: int) -> int:
    """Return a bitset of the up to 64 groups from `start` whose masks are disjoint from `mask`."""
    first_vector, matches = np.int64(level * uint64(len(side.is_live)) + start) // LANES, 0
    for offset in range((min(int(np.int64(side.group_counts[level] - start)), 64) + LANES - 1) // LANES):
        matches |= find_disjoint(side.masks, first_vector + offset, mask | _SIGN_BIT) << offset * LANES
    return matches


@inline_kernel
def mark_live_groups(side: Partition, other: Partition, level: uint64) -> bool:
    """Mark the groups with a disjoint mask on the other side, and return whether there are any."""
    has_live_group, other_first = False, other.masks[level, 0]
    for group in range(side.group_counts[level]):
        mask = side.masks[level, group]
        is_live, start = mask & other_first == 0, uint64(0)
        if (other_first != 0) & (other.group_counts[level] > _ONE):
            while not is_live and start < other.group_counts[level]:
                is_live, start = match_masks(other, level, start, mask) != 0, start + uint64(64)
        side.is_live[group] = is_live
        has_live_group |= is_live
    return has_live_group
