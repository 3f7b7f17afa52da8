"""A tree ensemble as flat arrays, for the compiled kernels."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plainwhy.data.arrays import FloatArray
from plainwhy.models.trees import Tree

Int32Array = NDArray[np.int32]


class TreeEnsemble(NamedTuple):
    """The nodes of all trees. A row goes left if its value is at most the threshold, or is in the node's categories."""

    roots: Int32Array
    left: Int32Array  # -1 at a leaf
    right: Int32Array
    feature: Int32Array
    threshold: FloatArray
    missing_left: NDArray[np.bool_]
    zero_is_missing: NDArray[np.bool_]
    first_category: Int32Array  # start offset of each node's slice of `categories`
    categories: NDArray[np.bool_]  # True for each category code that goes left
    value: FloatArray  # shape (nodes, outputs)


def concatenate_trees(trees: list[Tree]) -> TreeEnsemble:
    sizes = [np.size(tree.left) for tree in trees]
    starts = np.cumsum([0, *sizes[:-1]]).tolist()
    node_counts = [count for tree, size in zip(trees, sizes, strict=True) for count in tree.node_counts or [size]]
    roots = np.cumsum([0, *node_counts[:-1]])

    def concatenate_field(name: str, dtype: type) -> Any:
        values: Any = np.empty(sum(sizes), dtype)
        for tree, start, size in zip(trees, starts, sizes, strict=True):
            values[start : start + size] = getattr(tree, name)
        return values

    lengths = np.zeros(sum(sizes) + 1, dtype=np.int32)
    category_masks = [np.zeros(0, dtype=bool)]
    for start, tree in zip(starts, trees, strict=True):
        for node, codes in sorted(tree.categories.items()):
            category_masks.append(np.bincount(np.asarray(codes, dtype=int), minlength=1) > 0)
            lengths[start + node + 1] = len(category_masks[-1])
    left, offsets = concatenate_field("left", np.int32), np.repeat(roots, node_counts).astype(np.int32)
    return TreeEnsemble(
        roots=np.array(roots, dtype=np.int32),
        left=np.where(left < 0, left, left + offsets),
        right=concatenate_field("right", np.int32) + offsets,
        feature=concatenate_field("feature", np.int32),
        threshold=concatenate_field("threshold", float),
        missing_left=concatenate_field("missing_left", bool),
        zero_is_missing=concatenate_field("zero_is_missing", bool),
        first_category=np.cumsum(lengths, dtype=np.int32),
        categories=np.concatenate(category_masks),
        value=np.concatenate([np.reshape(tree.value, (np.size(tree.left), -1)) for tree in trees]),
    )
