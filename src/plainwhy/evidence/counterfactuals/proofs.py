"""Prove that no permitted candidate reaches the goal, for a tree or linear model with one additive score.

The proof is an upper bound on the score over every combination of permitted values. Failing to prove says nothing.
"""

import math
from collections.abc import Callable
from itertools import combinations

import numpy as np

from plainwhy.data.arrays import BoolArray, FloatArray, IndexArray
from plainwhy.evidence.counterfactuals.evaluator import CandidateEvaluator, RowJudge
from plainwhy.evidence.counterfactuals.goals import ClassGoal
from plainwhy.models.compiled.cells import Cells
from plainwhy.models.compiled.scorer import CompiledScorer
from plainwhy.models.compiled.surrogates import TreeSurrogate

# Beyond these limits a proof would take longer than the search.
_MAX_OPTIONS, _MAX_LEAVES, _MAX_SUBSETS, _MAX_PRODUCTS = 2000, 10_000, 120, 100_000_000
_SLACK = 1e-4  # relative to the largest total; covers the float32 arithmetic of boosters


def prove_unreachable(evaluator: CandidateEvaluator, row_index: int, max_changes: int) -> bool:
    """Return True only if no combination of at most `max_changes` permitted or supplied values reaches the goal."""
    judge, compiled = evaluator.judge, evaluator.judge.scorer.model.compiled
    if compiled is None or not _is_supported(judge, compiled):
        return False
    ranges = evaluator.ranges.select_ranges(evaluator.rows == row_index)
    ranges = ranges[evaluator.ranges.is_supplied[ranges] | ~evaluator.is_advice[evaluator.ranges.searches[ranges]]]
    if evaluator.ranges.counts[ranges].sum(dtype=float) > _MAX_OPTIONS:
        return False
    options, offsets = _encode_options(evaluator, row_index, ranges)
    surrogate, row = compiled.members[0].surrogate, options[0]
    totals, link = surrogate.compute_totals(row[None]), compiled.members[0].link
    # A forest has one output for each class, and they sum to 1.
    direction = np.array([-1.0, 1.0] if surrogate.output_count == 2 else [1.0])

    def compute_margin(change: float) -> float:
        scores = link.compute_scores(totals + change * direction)
        return float(judge.judge_scores(scores, np.array([row_index]))[0][0])

    slack = _SLACK * max(float(np.abs(totals).max()), 1.0)
    if (slope := compute_margin(slack) - compute_margin(-slack)) == 0 or math.isnan(slope):
        return False
    sign = math.copysign(1, slope)

    def is_insufficient(gain: float) -> bool:
        return compute_margin(sign * (gain + slack)) < 0

    if isinstance(surrogate, TreeSurrogate):
        return _bound_trees(surrogate, options, offsets, max_changes, sign, is_insufficient)
    gains = np.maximum.reduceat(sign * (surrogate.compute_totals(options) - totals)[:, 0], offsets[:-1])
    return is_insufficient(float(np.sort(gains)[-max_changes:].sum()))


def _is_supported(judge: RowJudge, compiled: CompiledScorer) -> bool:
    """Return whether the goal is a threshold on one total, to which the features contribute independently."""
    goal, member = judge.goal, compiled.members[0]
    if isinstance(goal, ClassGoal):
        has_one_total = member.surrogate.output_count == 1 or member.link.name == "identity"
        is_one_sided = len(goal.predictor.classes) == 2 and has_one_total
    else:
        is_one_sided = math.isinf(goal.low) or math.isinf(goal.high)
    return is_one_sided and not (member.calibrate or judge.scorer.model.derived_updater.columns)


def _encode_options(evaluator: CandidateEvaluator, row_index: int, ranges: IndexArray) -> tuple[FloatArray, IndexArray]:
    """Return encoded copies of the row: for each feature, one unchanged and one with each value of its `ranges`."""
    all_ranges, scorer = evaluator.ranges, evaluator.judge.scorer
    ranges, steps = all_ranges.list_moves(ranges[all_ranges.columns[ranges].argsort(kind="stable")])
    columns = all_ranges.columns[ranges]
    offsets = np.r_[0, (np.bincount(columns, minlength=len(scorer.columns)) + 1).cumsum()]
    cells = Cells(np.arange(len(columns)) + columns + 1, columns, all_ranges.get_codes(ranges, steps))
    return scorer.encode_edits(np.full(offsets[-1], row_index), cells), offsets


def _bound_trees(
    surrogate: TreeSurrogate,
    options: FloatArray,
    offsets: IndexArray,
    max_changes: int,
    sign: float,
    is_insufficient: Callable[[float], bool],
) -> bool:
    """Return whether the best gain of each subset of features is insufficient."""
    mutable = np.flatnonzero(np.diff(offsets) > 1).tolist()
    size = min(max_changes, len(mutable))
    if not mutable or math.comb(len(mutable), size) > _MAX_SUBSETS:
        return not mutable
    from plainwhy.evidence.counterfactuals.reachable_leaves import find_reachable_leaves

    ensemble = surrogate.ensemble
    is_compatible, leaves = np.empty((_MAX_LEAVES, len(options)), dtype=bool), np.empty(_MAX_LEAVES, dtype=np.intp)
    feature_indices = surrogate.encoding.feature_indices
    count = find_reachable_leaves(ensemble, options, offsets, feature_indices, size, is_compatible, leaves)
    if count < 0:
        return False
    is_compatible, leaves = is_compatible[:count], leaves[:count]
    values, trees = sign * ensemble.value[leaves, -1], ensemble.roots.searchsorted(leaves, "right")
    needs_change = ~is_compatible[:, offsets[:-1]]
    change_counts = needs_change.sum(axis=1)
    current_total, remaining_products = values[change_counts == 0].sum(), _MAX_PRODUCTS
    for subset in combinations(mutable, size):
        selected = np.flatnonzero(needs_change[:, subset].sum(axis=1) == change_counts)
        # First let each tree take its best leaf, which is cheap but loose.
        tree_starts = np.flatnonzero(np.diff(trees[selected], prepend=-1))
        if is_insufficient(np.maximum.reduceat(values[selected], tree_starts).sum() - current_total):
            continue
        masks = [is_compatible[selected, offsets[column] : offsets[column + 1]] for column in subset]
        remaining_products -= len(selected) * math.prod(mask.shape[1] for mask in masks)
        if remaining_products < 0 or not is_insufficient(_maximize_total(values[selected], masks) - current_total):
            return False
    return True


def _maximize_total(leaf_values: FloatArray, masks: list[BoolArray]) -> float:
    """Return the largest sum of `leaf_values` over all combinations of one option from each of `masks`."""
    *others, widest = sorted(masks, key=lambda mask: mask.shape[1])
    is_reached = np.ones((len(leaf_values), 1), dtype=bool)
    for mask in others:
        is_reached = (is_reached[:, :, None] & mask[:, None, :]).reshape(len(leaf_values), -1)
    return float(((widest * leaf_values[:, None]).T @ is_reached).max())
