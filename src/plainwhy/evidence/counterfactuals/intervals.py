"""Widen the advice for one number to an interval in which every value reaches the goal.

A tree ensemble is constant between its split points, so scoring those covers every value. A linear model is monotone.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from more_itertools import constrained_batches

from plainwhy.data.arrays import FloatArray, IndexArray
from plainwhy.data.formulas import get_formula_inputs
from plainwhy.data.schema import Schema
from plainwhy.evidence.counterfactuals.candidates import Candidates
from plainwhy.evidence.counterfactuals.evaluator import CandidateEvaluator, RowJudge
from plainwhy.evidence.counterfactuals.grouping import rank_in_groups
from plainwhy.evidence.counterfactuals.search_space import NumberGrid
from plainwhy.evidence.counterfactuals.verification import Edit
from plainwhy.models.compiled.cells import Cells
from plainwhy.models.compiled.scorer import CompiledScorer

_MAX_POINTS = 128  # on each side of the advised value; the interval ends at the last one
_LINEAR_POINTS = 64


@dataclass(frozen=True)
class IntervalScan:
    """The values to score for one row."""

    row_index: int
    column: int
    value: float  # the advised one
    grid: NumberGrid
    points: FloatArray  # ascending, and including the advised value
    is_stepwise: bool  # whether each point also stands for the values between it and the previous point
    min_margin: float


class IntervalFinder:
    def __init__(self, schema: Schema, compiled: CompiledScorer, grids: dict[int, NumberGrid]) -> None:
        self._compiled, names = compiled, list(schema.features)
        formula_inputs = {name for item in schema.features.values() for name in get_formula_inputs(item.formula)}
        self._grids = {column: grid for column, grid in grids.items() if names[column] not in formula_inputs}
        self._split_points: dict[int, FloatArray | None] = {}

    def find_intervals(self, evaluator: CandidateEvaluator, advice: Candidates) -> list[tuple[Edit, Edit]]:
        """Return the edits to both ends of the interval of each search's first `advice`, where it has one."""
        ranges, judge = evaluator.ranges, evaluator.judge
        advice = advice[(rank_in_groups(advice.searches) == 0) & (advice.count_changes() == 1)]
        advice = advice[ranges.is_grid[advice.ranges.max(axis=1)]]
        values, last_values = (
            ranges.get_cells(advice).codes,
            ranges.get_codes(np.arange(len(ranges.counts)), ranges.counts - 1),
        )
        scans = []
        for search, index, value in zip(advice.searches, advice.ranges.max(axis=1), values.tolist(), strict=True):
            column, siblings = int(ranges.columns[index]), ranges.list_ranges(search)
            # A supplied value may also move in the opposite direction.
            indices = siblings[ranges.columns[siblings] == column] if ranges.is_supplied[index] else index
            bounds, row = np.append(value, last_values[indices]), int(evaluator.rows[search])
            scans.append(self._plan_scan(row, column, bounds, evaluator.required_margins[search]))
        batches = constrained_batches(
            filter(None, scans), judge.scorer.model.rows_per_call, get_len=lambda scan: len(scan.points), strict=False
        )
        return [ends for batch in batches for ends in _run_scans(judge, batch) if ends]

    def _plan_scan(self, row_index: int, column: int, bounds: FloatArray, min_margin: float) -> IntervalScan | None:
        """Return the scan around the advised `bounds[0]` within `bounds`, or None if no interval can be verified."""
        value, low, high = float(bounds[0]), bounds.min(), bounds.max()
        if column not in self._grids or low == high:
            return None
        if column not in self._split_points:
            self._split_points[column] = self._compiled.find_split_points(column)
        if (splits := self._split_points[column]) is not None:
            inner = splits[splits.searchsorted(low) : splits.searchsorted(high)]
        elif self._compiled.is_monotone(column):
            inner = np.linspace(low, high, _LINEAR_POINTS)
        else:
            return None
        points = np.union1d(inner, bounds)
        index = int(points.searchsorted(value))
        points = points[max(index - _MAX_POINTS, 0) : index + _MAX_POINTS + 1]
        return IntervalScan(row_index, column, value, self._grids[column], points, splits is not None, min_margin)


def _run_scans(judge: RowJudge, scans: Sequence[IntervalScan]) -> list[tuple[Edit, Edit] | None]:
    """Return, for each of `scans`, the edits to both ends of its interval, or None if that is a single value."""
    sizes = [len(scan.points) for scan in scans]
    rows = np.repeat([scan.row_index for scan in scans], sizes)
    columns = np.repeat([scan.column for scan in scans], sizes)
    cells = Cells(np.arange(len(rows)), columns, np.concatenate([scan.points for scan in scans]))
    scores = judge.scorer.predict_edits(rows, cells, np.ones(len(rows), dtype=bool))
    margins, is_reached = judge.judge_scores(scores, rows)
    is_enough = is_reached & (margins >= np.repeat([scan.min_margin for scan in scans], sizes))
    # Several classes may reach the goal, but a story names one. A regression's decisions are all 0.
    decisions = np.where(is_enough, judge.scorer.model.predictor.decide(scores), -1)
    return list(map(_find_ends, scans, np.split(decisions, np.cumsum(sizes)[:-1])))


def _find_ends(scan: IntervalScan, decisions: IndexArray) -> tuple[Edit, Edit] | None:
    """`decisions` holds the class index at each point, or -1 where the goal or its margin is missed."""
    points, grid = scan.points, scan.grid
    index = points.searchsorted(scan.value)
    if decisions[index] < 0:
        return None
    failures = np.flatnonzero(decisions != decisions[index])
    first = failures[failures < index].max(initial=-1) + 1
    last = failures[failures > index].min(initial=len(points)) - 1
    low = np.nextafter(points[first - 1], np.inf) if first and scan.is_stepwise else points[first]
    high, step = points[last], float(grid.step)
    # Compare the values themselves, since a division may round across a split point.
    low_position = next(item for item in _list_nearby(low / step) if grid.get_value(item) >= low)
    high_position = next(item for item in _list_nearby(high / step)[::-1] if grid.get_value(item) <= high)
    if low_position >= high_position:
        return None
    low_move, high_move = ((scan.column, grid.get_value(position)) for position in (low_position, high_position))
    return (scan.row_index, (low_move,)), (scan.row_index, (high_move,))


def _list_nearby(position: float) -> range:
    return range(math.floor(position) - 2, math.floor(position) + 4)
