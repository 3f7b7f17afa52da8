"""Route the background with one bitset per group, 64 rows per operation, for as long as its groups are few.

Only the sizes of the background's groups enter a result. They are equal to those of `route_rows`, which takes over
in a subtree where it is cheaper.
"""

from typing import NamedTuple

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from plainwhy.data.arrays import BoolArray, FloatArray
from plainwhy.evidence.attributions.partitions import Partition, route_rows
from plainwhy.evidence.attributions.simd import count_bits, find_lowest_bit
from plainwhy.models.compiled.traversal import SplitRule, goes_left, inline_kernel

# Costs, in units of one operation on one word.
ROW_COST = 48  # of a row in `route_rows`, with its conversion from a bitset
SPLIT_COST = 12  # of applying a split rule to the 64 rows of a word
KEY_COST = 64  # of starting the loop over a key's words
MAX_GROUPS = 384  # per level, which bounds the memory
CACHED_RULES = 509  # a prime, since it is the modulus of a hash

_ONE, _WORD_BITS = uint64(1), uint64(64)


class RowBitsets(NamedTuple):
    """The rows of a `Partition` by level. Bit i of word w is row 64 * w + i."""

    groups: NDArray[np.uint64]  # a stack with one bitset per group
    first_groups: NDArray[np.uint64]  # by level: the index in `groups` of its group 0
    left_rows: NDArray[np.uint64]  # by level: the rows that go left, whether or not they reach the node
    has_bitsets: BoolArray  # by level
    has_row_lists: BoolArray  # by level: whether the partition's `row_ids` and `row_keys` are valid
    # A direct-mapped cache of `left_rows`. Trees repeat their rules, and a column is 64 times the size of a bitset.
    cached_rules: FloatArray  # the column, the threshold and `missing_left`
    cached_left_rows: NDArray[np.uint64]


def transpose_padded(rows: FloatArray) -> FloatArray:
    """Return the columns of `rows`, padded to whole words."""
    columns = np.zeros((rows.shape[1], -(-len(rows) // 64) * 64))
    for start in range(0, len(rows), 256):  # a block stays in the CPU cache
        block = rows[start : start + 256]
        columns[:, start : start + len(block)] = block.T
    return columns


def allocate_bitsets(row_count: int, level_count: int) -> RowBitsets:
    """Return the state at a root, where all rows have key 0."""
    word_count = -(-row_count // 64)
    groups = np.empty((level_count * MAX_GROUPS, word_count), np.uint64)
    groups[0] = np.packbits(np.arange(64 * word_count) < row_count, bitorder="little").view("<u8")
    return RowBitsets(
        groups=groups,
        first_groups=np.zeros(level_count, np.uint64),
        left_rows=np.zeros((level_count, word_count), np.uint64),
        has_bitsets=np.ones(level_count, bool),
        has_row_lists=np.ones(level_count, bool),
        cached_rules=np.full((CACHED_RULES, 3), np.nan),
        cached_left_rows=np.empty((CACHED_RULES, word_count), np.uint64),
    )


@inline_kernel
def route_background(
    side: Partition, bitsets: RowBitsets, level: uint64, column_index: uint64, rule: SplitRule, categories: BoolArray
) -> None:
    """Like `route_rows`, in the cheaper representation."""
    parent = level - _ONE
    uses_bitsets = bitsets.has_bitsets[parent] and _are_bitsets_cheaper(side, level, bitsets.groups.shape[1])
    bitsets.has_bitsets[level], bitsets.has_row_lists[level] = uses_bitsets, not uses_bitsets
    if uses_bitsets:
        _apply_rule(side.columns, bitsets, level, column_index, rule, categories)
        _route_bitsets(side, bitsets, level)
        return
    if not bitsets.has_row_lists[parent]:
        _list_rows(side, bitsets, parent)
    route_rows(side, level, column_index, rule, categories)


@inline_kernel
def _are_bitsets_cheaper(side: Partition, level: uint64, word_count: int) -> bool:
    live_count, row_count = 0, 0
    for group in range(side.group_counts[level]):
        live_count += side.is_live[group]
        row_count += side.is_live[group] * np.int64(side.group_sizes[group])
    cost = SPLIT_COST * word_count + live_count * (word_count + KEY_COST)
    return (side.group_counts[level] <= MAX_GROUPS) & (cost < ROW_COST * row_count)


@inline_kernel
def _apply_rule(
    columns: FloatArray,
    bitsets: RowBitsets,
    level: uint64,
    column_index: uint64,
    rule: SplitRule,
    categories: BoolArray,
) -> None:
    """Set `left_rows[level]`."""
    threshold, missing_left, zero_is_missing, _, category_count = rule
    if category_count or zero_is_missing:
        _pack_branches(columns, column_index, rule, categories, bitsets.left_rows, level)
        return
    rules, cache = bitsets.cached_rules, bitsets.cached_left_rows
    index = (np.float64(threshold).view(np.uint64) + (column_index << _ONE) + uint64(missing_left)) % uint64(
        CACHED_RULES
    )
    if rules[index, 0] != column_index or rules[index, 1] != threshold or rules[index, 2] != missing_left:
        rules[index, 0], rules[index, 1], rules[index, 2] = column_index, threshold, missing_left
        # Constant fields remove the branches of `goes_left`, so that LLVM vectorizes the loop.
        if missing_left:
            _pack_branches(columns, column_index, (threshold, True, False, 0, 0), categories, cache, index)
        else:
            _pack_branches(columns, column_index, (threshold, False, False, 0, 0), categories, cache, index)
    for word_index in range(uint64(cache.shape[1])):
        bitsets.left_rows[level, word_index] = cache[index, word_index]


@inline_kernel
def _pack_branches(
    columns: FloatArray,
    column_index: uint64,
    rule: SplitRule,
    categories: BoolArray,
    output: NDArray[np.uint64],
    output_index: uint64,
) -> None:
    for word_index in range(uint64(output.shape[1])):
        word = uint64(0)
        for bit in range(_WORD_BITS):
            word |= uint64(goes_left(columns[column_index, word_index * _WORD_BITS + bit], rule, categories)) << bit
        output[output_index, word_index] = word


@inline_kernel
def _route_bitsets(side: Partition, bitsets: RowBitsets, level: uint64) -> None:
    """Compute the bitset of each live group from the parent's keys, and the sizes of its own keys."""
    parent, groups, left_rows = level - _ONE, bitsets.groups, bitsets.left_rows
    bitsets.first_groups[level] = bitsets.first_groups[parent] + side.group_counts[parent]
    for index in range(side.group_counts[level] << _ONE):
        side.key_sizes[level, index] = 0
    for key in range(side.group_counts[parent] << _ONE):
        size, group = side.key_sizes[parent, key], uint64(side.successors[key])
        if not size or not side.is_live[group]:
            continue
        source, target = bitsets.first_groups[parent] + (key >> _ONE), bitsets.first_groups[level] + group
        right_key, inversion, left_count = group + group, (key & _ONE) - _ONE, uint64(0)
        is_merged = side.key_sizes[level, right_key] + side.key_sizes[level, right_key + _ONE] > 0
        for word_index in range(uint64(groups.shape[1])):
            word = groups[source, word_index] & (left_rows[parent, word_index] ^ inversion)
            groups[target, word_index] = groups[target, word_index] | word if is_merged else word
            left_count += count_bits(word & left_rows[level, word_index])
        side.key_sizes[level, right_key] += size - left_count
        side.key_sizes[level, right_key + _ONE] += left_count


@inline_kernel
def _list_rows(side: Partition, bitsets: RowBitsets, level: uint64) -> None:
    """Convert the bitsets of `level` to the row lists that `route_rows` reads."""
    row_count = uint64(0)
    for group in range(side.group_counts[level]):
        if not side.key_sizes[level, group + group] + side.key_sizes[level, group + group + _ONE]:
            continue
        for word_index in range(uint64(bitsets.groups.shape[1])):
            word = bitsets.groups[bitsets.first_groups[level] + group, word_index]
            while word:
                bit = find_lowest_bit(word)
                side.row_ids[level, row_count] = word_index * _WORD_BITS + bit
                side.row_keys[level, row_count] = group + group + (bitsets.left_rows[level, word_index] >> bit & _ONE)
                row_count, word = row_count + _ONE, word & (word - _ONE)
    side.row_counts[level], bitsets.has_row_lists[level] = row_count, True
