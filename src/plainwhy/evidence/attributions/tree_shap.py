"""Exact interventional TreeSHAP, with each raw column as one player.

A hybrid of a row and a background row reaches a leaf if, for each player on the path, one of the two satisfies all
of that player's conditions. If only the row satisfies them for `a` players and only the background row for `b`, each
of the former gains (a-1)! b! / (a+b)! of the leaf value, and each of the latter loses a! (b-1)! / (a+b)!.

So at a node, all that matters of a row is its mask: the set of players that it fails. The rows and the background
descend each tree together, each in groups of equal masks, and a leaf is evaluated once per pair of disjoint masks.
The cost per node is rows plus background; `bitsets` lowers the background's share. A group is pruned when no
mask of the other side is disjoint from its own.

The order of two groups depends only on the path, and pruning removes only terms that are absent from a row's sums.
A row's result is therefore bit-identical in every batch.

Inner loops use unsigned indices to avoid numba's negative-index checks. numba's cache tracks only this file: delete
`__pycache__` after changing a module that it imports.
"""

from collections.abc import Sequence
from math import comb
from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy import uint64
from numpy.typing import NDArray

from plainwhy.data.arrays import FloatArray, IndexArray
from plainwhy.evidence.attributions.bitsets import RowBitsets, allocate_bitsets, route_background, transpose_padded
from plainwhy.evidence.attributions.partitions import (
    Partition,
    allocate_partition,
    mark_live_groups,
    match_masks,
    route_rows,
    split_groups,
)
from plainwhy.evidence.attributions.simd import (
    LANES,
    add_scaled,
    count_bits,
    create_zeros,
    find_lowest_bit,
    load_vector,
    store_vector,
)
from plainwhy.models.compiled.ensemble import TreeEnsemble
from plainwhy.models.compiled.traversal import get_split_rule, inline_kernel, map_in_threads

MAX_PLAYERS_PER_PATH = 63  # a mask is a bitset in one signed 64-bit integer
BLOCK_ROWS = 5000  # larger blocks share more work, until they exceed the CPU cache
TASKS_PER_BLOCK = 8  # fixed, so that the order of summation does not depend on the thread count

_ONE = uint64(1)
_BYTE_LANES = (np.arange(2**LANES)[:, None] >> np.arange(LANES) & 1).astype(float)  # the bits of each byte


class _Workspace(NamedTuple):
    # By level.
    path: NDArray[np.int64]
    visit_counts: NDArray[np.int64]  # children entered so far
    slots: NDArray[np.int64]  # of the node's player
    slot_counts: NDArray[np.int64]  # above the node
    slot_players: NDArray[np.int64]  # by slot
    shares: FloatArray  # a leaf's values for one band of `LANES` slots, by group of rows
    # Partial sums by band and row. They move to the result when the traversal leaves a slot's first node.
    pending_values: FloatArray
    byte_lanes: FloatArray


class TreeShap:
    """Shapley values of a tree ensemble against each of several backgrounds. Concurrent calls are safe."""

    def __init__(
        self,
        ensemble: TreeEnsemble,
        backgrounds: Sequence[FloatArray],
        *,
        feature_indices: IndexArray,
        player_count: int,
        depth: int,
    ) -> None:
        """`feature_indices` gives the player of each encoded column."""
        self._ensemble, self._feature_indices, self._player_count = ensemble, feature_indices, player_count
        self._backgrounds = [(transpose_padded(background), len(background)) for background in backgrounds]
        self._root_sets = np.array_split(ensemble.roots, max(1, TASKS_PER_BLOCK // len(backgrounds)))
        self._level_count, self._slot_count = depth + 2, min(depth, player_count, MAX_PLAYERS_PER_PATH)
        # [a, b] is the gain of each of `a` players, [b, a] the loss of each of `b` players.
        sizes = range(self._slot_count + 1)
        self._weights = np.array([[1 / (a * comb(a + b, a)) if a else 0.0 for b in sizes] for a in sizes])

    def compute_values(self, rows: FloatArray, output_index: int) -> FloatArray:
        """Return the values of encoded `rows`, with shape (backgrounds, rows, players)."""
        block_count = -(-len(rows) // max(BLOCK_ROWS, self._backgrounds[0][1]))
        blocks = [np.ascontiguousarray(block.T) for block in np.array_split(rows, block_count)]
        tasks = [(block, *side, roots) for block in blocks for side in self._backgrounds for roots in self._root_sets]
        results = map_in_threads(lambda task: self._solve_task(*task, output_index), tasks)
        values: list[list[Any]] = [
            [sum(next(results) for _ in self._root_sets) / row_count for _, row_count in self._backgrounds]
            for _ in blocks
        ]
        return np.ascontiguousarray(np.concatenate(values, axis=2).transpose(0, 2, 1))

    def _solve_task(
        self,
        columns: FloatArray,
        background_columns: FloatArray,
        background_count: int,
        roots: NDArray[np.int32],
        output_index: int,
    ) -> FloatArray:
        row_count, band_count = columns.shape[1], -(-self._slot_count // LANES)
        path, visit_counts, slots, slot_counts, slot_players = np.zeros((5, self._level_count), np.int64)
        shares, pending_values = _allocate_vectors(row_count), _allocate_vectors(band_count * row_count)
        values = np.zeros((self._player_count, row_count))
        _descend_trees(
            self._ensemble._replace(roots=roots),
            allocate_partition(columns, row_count, self._level_count),
            allocate_partition(background_columns, background_count, self._level_count),
            allocate_bitsets(background_count, self._level_count),
            _Workspace(path, visit_counts, slots, slot_counts, slot_players, shares, pending_values, _BYTE_LANES),
            output_index,
            self._feature_indices,
            self._weights,
            values,
        )
        return values


def _allocate_vectors(count: int) -> FloatArray:
    """Return a zeroed (count, LANES) array whose rows are aligned to CPU cache lines."""
    buffer = np.zeros((count + 1) * LANES)
    start = -buffer.ctypes.data // buffer.itemsize % LANES
    return buffer[start : start + count * LANES].reshape(count, LANES)


@inline_kernel
def _evaluate_leaf(
    rows: Partition, background: Partition, workspace: _Workspace, level: uint64, value: float, weights: FloatArray
) -> None:
    parent, byte_lanes, pending_values = level - _ONE, workspace.byte_lanes, workspace.pending_values
    for band in range((workspace.slot_counts[level] + LANES - 1) // LANES):
        shift = band * LANES & 63
        for group in range(rows.group_counts[level]):
            mask, gains, loss, start = rows.masks[level, group], create_zeros(), 0.0, uint64(0)
            failure_count = count_bits(mask)
            while start < background.group_counts[level]:
                matches = match_masks(background, level, start, mask)
                while matches:
                    other = start + find_lowest_bit(matches)
                    matches &= matches - 1
                    other_mask, size = background.masks[level, other], float(background.group_sizes[other])
                    gain = size * weights[count_bits(other_mask), failure_count]
                    gains = add_scaled(gains, load_vector(byte_lanes, other_mask >> shift & 255), gain)
                    loss += size * weights[failure_count, count_bits(other_mask)]
                start += uint64(64)
            shares = add_scaled(gains, load_vector(byte_lanes, mask >> shift & 255), -loss)
            store_vector(workspace.shares, group, add_scaled(create_zeros(), shares, value))
        band_start = band * rows.columns.shape[1]
        for i in range(rows.row_counts[parent]):
            index = band_start + rows.row_ids[parent, i]
            shares = load_vector(workspace.shares, rows.successors[rows.row_keys[parent, i]])
            store_vector(pending_values, index, add_scaled(load_vector(pending_values, index), shares, 1.0))


@inline_kernel
def _flush_slot(rows: Partition, workspace: _Workspace, level: uint64, slot: int, values: FloatArray) -> None:
    start, lane = uint64(slot // LANES * rows.columns.shape[1]), uint64(slot % LANES)
    player_index = uint64(workspace.slot_players[slot])
    for i in range(rows.row_counts[level]):
        row_id = rows.row_ids[level, i]
        values[player_index, row_id] += workspace.pending_values[start + row_id, lane]
        workspace.pending_values[start + row_id, lane] = 0.0


@njit(cache=True, nogil=True, _nrt=False, no_cfunc_wrapper=True)
def _descend_trees(
    ensemble: TreeEnsemble,
    rows: Partition,
    background: Partition,
    bitsets: RowBitsets,
    workspace: _Workspace,
    output_index: int,
    feature_indices: IndexArray,
    weights: FloatArray,
    values: FloatArray,
) -> None:
    path, visit_counts, slots = workspace.path, workspace.visit_counts, workspace.slots
    slot_counts, slot_players = workspace.slot_counts, workspace.slot_players
    for root in ensemble.roots:
        if ensemble.left[root] < 0:
            continue
        level, path[1], visit_counts[1] = _ONE, root, 0
        rows.successors[0], rows.is_live[0], background.successors[0], background.is_live[0] = 0, True, 0, True
        background.group_sizes[0] = background.row_counts[0]
        while level:
            child, node, slot = level + _ONE, path[level], slots[level]
            if visit_counts[level] == 2:
                if slot == slot_counts[level]:
                    _flush_slot(rows, workspace, level, slot, values)
                level -= _ONE
                continue
            going_left = visit_counts[level] == 0
            visit_counts[level] += 1
            if going_left:
                column_index, rule, slot = uint64(ensemble.feature[node]), get_split_rule(ensemble, node), 0
                while slot < slot_counts[level] and slot_players[slot] != feature_indices[column_index]:
                    slot += 1
                slots[level], slot_players[slot] = slot, feature_indices[column_index]
                slot_counts[child] = max(slot_counts[level], slot + 1)
                route_rows(rows, level, column_index, rule, ensemble.categories)
                route_background(background, bitsets, level, column_index, rule, ensemble.categories)
            path[child] = child_node = ensemble.left[node] if going_left else ensemble.right[node]
            is_leaf = ensemble.left[child_node] < 0
            # A new slot is the highest bit, so it keeps masks sorted. At a leaf, duplicates cost less than a merge.
            needs_merge = (slot < slot_counts[level]) & (not is_leaf)
            split_groups(rows, level, slot, going_left, needs_merge)
            split_groups(background, level, slot, going_left, needs_merge)
            if is_leaf:
                value = ensemble.value[child_node, output_index]
                if value != 0:
                    _evaluate_leaf(rows, background, workspace, child, value, weights)
            elif mark_live_groups(rows, background, child):
                mark_live_groups(background, rows, child)
                level, visit_counts[child] = child, 0
