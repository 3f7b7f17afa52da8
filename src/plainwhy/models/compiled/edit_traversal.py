"""Score sparse edits of encoded rows on a tree ensemble, with numba.

Up to 64 edits of one row descend each tree together, as a bit mask. A node tests the unchanged row once, and then only
the edits that change its column. numba's cache tracks only this file: delete it after changing `traversal.py`.
"""

import numpy as np
from numba import njit
from numba.cpython.unsafe.numbers import trailing_zeros

from plainwhy.data.arrays import FloatArray, IndexArray
from plainwhy.models.compiled.cells import Cells
from plainwhy.models.compiled.ensemble import TreeEnsemble
from plainwhy.models.compiled.traversal import get_split_rule, goes_left, inline_kernel, map_in_threads

_GROUP_SIZE, _BLOCK_EDITS = 64, 4096
_ONE = np.uint64(1)


def predict_edits(ensemble: TreeEnsemble, encoded: FloatArray, rows: IndexArray, cells: Cells) -> FloatArray:
    """Return the sum of the trees for copies of `encoded[rows]` with `cells` applied, with shape (rows, outputs)."""
    _, columns, values = cells.select(cells.indices.argsort(kind="stable"))
    bounds = np.append(0, np.bincount(cells.indices, minlength=len(rows)).cumsum())
    encoded, order = np.ascontiguousarray(encoded), rows.argsort(kind="stable")
    blocks = [order[start : start + _BLOCK_EDITS] for start in range(0, len(rows) or 1, _BLOCK_EDITS)]
    sums = map_in_threads(lambda block: _sum_edits(ensemble, encoded, rows, block, bounds, columns, values), blocks)
    totals = np.empty((len(rows), ensemble.value.shape[1]))
    totals[order] = np.concatenate(list(sums))
    return totals


@njit(cache=True, nogil=True)
def _sum_edits(
    ensemble: TreeEnsemble,
    encoded: FloatArray,
    rows: IndexArray,
    edits: IndexArray,
    bounds: IndexArray,
    columns: IndexArray,
    values: FloatArray,
) -> FloatArray:
    """Return the sums of `edits`, which are sorted by row. Edit e has the cells from `bounds[e]` to `bounds[e + 1]`."""
    sums = np.zeros((len(edits) + 1, ensemble.value.shape[1]))
    masks, new_values = np.zeros(encoded.shape[1], np.uint64), np.empty((encoded.shape[1], _GROUP_SIZE))
    stack, start = np.empty((_GROUP_SIZE, 2), np.uint64), 0  # the masks on the stack are disjoint and not empty
    while start < len(edits):
        row, count = rows[edits[start]], 0
        while count < _GROUP_SIZE and start + count < len(edits) and rows[edits[start + count]] == row:
            edit = edits[start + count]
            for cell in range(bounds[edit], bounds[edit + 1]):
                if values[cell] != encoded[row, columns[cell]]:
                    masks[columns[cell]] |= _ONE << np.uint64(count)
                    new_values[columns[cell], count] = values[cell]
            count += 1
        _sum_group(ensemble, encoded[row], masks, new_values, stack, sums[start : start + count + 1])
        for column in range(len(masks)):
            masks[column] = 0
        start += count
    return sums[:-1]


@inline_kernel
def _sum_group(
    ensemble: TreeEnsemble,
    row: FloatArray,
    masks: np.ndarray,
    new_values: FloatArray,
    stack: np.ndarray,
    sums: FloatArray,
) -> None:
    """Fill `sums` with one total for each edit of `row`. Its last element is scratch space, and is reset to 0."""
    count, outputs = len(sums) - 1, range(sums.shape[1])
    for root in ensemble.roots:
        node, mask, stack_size, own_leaf = np.uint64(root), ~np.uint64(0), 0, np.int64(-1)
        while True:
            while ensemble.left[node] >= 0:
                column, rule = np.uint64(ensemble.feature[node]), get_split_rule(ensemble, node)
                is_left = goes_left(row[column], rule, ensemble.categories)
                pending, diverging = mask & masks[column], np.uint64(0)
                while pending:
                    bit = np.uint64(trailing_zeros(pending))
                    diverging |= (
                        np.uint64(goes_left(new_values[column, bit], rule, ensemble.categories) != is_left) << bit
                    )
                    pending &= pending - _ONE
                # The first descent follows the unchanged row, even if no edit is left with it.
                if diverging == mask and own_leaf >= 0:
                    is_left = not is_left
                elif diverging:
                    stack[stack_size, 0] = ensemble.right[node] if is_left else ensemble.left[node]
                    stack[stack_size, 1], stack_size, mask = diverging, stack_size + 1, mask & ~diverging
                node = np.uint64(ensemble.left[node] if is_left else ensemble.right[node])
            if own_leaf < 0:
                own_leaf, mask = np.int64(node), np.uint64(0)
                for output in outputs:
                    sums[count, output] += ensemble.value[node, output]
            while mask:
                bit, mask = np.uint64(trailing_zeros(mask)), mask & (mask - _ONE)
                for output in outputs:
                    sums[bit, output] += ensemble.value[node, output] - ensemble.value[own_leaf, output]
            if not stack_size:
                break
            stack_size -= 1
            node, mask = stack[stack_size, 0], stack[stack_size, 1]
    for output in outputs:
        for index in range(count):
            sums[index, output] += sums[count, output]
        sums[count, output] = 0
