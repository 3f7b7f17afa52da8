"""Restrict the permitted moves to those that make sensible advice."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from plainwhy.data.arrays import BoolArray, FloatArray, IndexArray
from plainwhy.data.change_limits import infer_change_limits
from plainwhy.data.formulas import get_formula_inputs
from plainwhy.data.limits import MIN_GROUP_ROWS
from plainwhy.data.schema import Schema
from plainwhy.evidence.counterfactuals.background import SortedColumns
from plainwhy.evidence.counterfactuals.codes import RowCodec, pad_rows
from plainwhy.evidence.counterfactuals.effects import FeatureEffects
from plainwhy.evidence.counterfactuals.search_space import RangeLimits, SearchSpace
from plainwhy.evidence.counterfactuals.support import BackgroundSupport
from plainwhy.evidence.response_curves import QUANTILES
from plainwhy.evidence.types import MAX_TYPICAL_SHARE
from plainwhy.models.compiled.cells import Cells

_TOLERANCE = 1e-9  # relative; absorbs floating-point error in a difference of mean scores


class StoryContext(NamedTuple):
    """What each row's story says, relative to the row's goal. Each array is by row, and a matrix then by column."""

    output_indices: IndexArray  # the explained output
    goal_signs: IndexArray  # 1 if raising the explained output approaches the goal, else -1
    gains: FloatArray  # the contribution towards the goal, or 0 if it is within its noise
    is_counterweight: BoolArray  # the story names the column as having helped
    sides: IndexArray  # 1 if the story may call the number high, -1 if it may call it low, else 0


@dataclass(frozen=True)
class AdviceRules:
    """The limits of advice for a chunk of rows."""

    limits: RangeLimits
    support: BackgroundSupport
    codes: FloatArray
    forbidden_directions: IndexArray  # by row and column: the way in which a derived feature must not move, or 0

    def find_violations(self, rows: IndexArray, moves: Cells, cells: Cells) -> BoolArray:
        """Return which copies of `rows` break a rule that no range expresses. `cells` extends `moves`."""
        is_violation = np.zeros(len(rows), dtype=bool)
        is_violation[self.support.find_move_conflicts(moves)] = True
        if len(cells.indices) > len(moves.indices):
            originals = rows[cells.indices], cells.columns
            is_forbidden = np.sign(cells.codes - self.codes[originals]) * self.forbidden_directions[originals] > 0
            is_violation[cells.indices[is_forbidden]] = True
        return is_violation


class AdviceSpace:
    """Keeps the moves that are realistic, and that agree with the row's story and with the model's trends."""

    def __init__(
        self,
        schema: Schema,
        codec: RowCodec,
        background: SortedColumns,
        support: BackgroundSupport,
        space: SearchSpace,
        effects: FeatureEffects,
    ) -> None:
        self._codec, self._background, self._support, self._space = codec, background, support, space
        self._effects, templates = effects, space.templates
        limits = [infer_change_limits(name, feature) for name, feature in schema.features.items()]
        # A blank derived feature stays blank, so supplying one of its inputs would make the row inconsistent.
        formula_inputs = {name for feature in codec.features for name in get_formula_inputs(feature.formula)}
        self._can_supply = np.array([item.can_supply for item in limits]) & ~np.isin(
            list(schema.features), list(formula_inputs)
        )
        self._is_derived = np.array([bool(feature.formula) for feature in codec.features])
        # The remaining arrays are by template.
        directions = np.array([item.direction for item in limits])[templates.column]
        self._is_permitted = (directions == "any") | (directions == np.where(templates.direction > 0, "up", "down"))
        self._max_changes = np.array([item.max_change or np.inf for item in limits], dtype=float)[templates.column]
        self._max_changes[templates.is_unordered] = np.inf
        self._costs = np.array([item.cost for item in limits])[templates.column]
        self._init_numbers()
        self._init_levels([item.excluded_levels for item in limits])

    def _init_numbers(self) -> None:
        """Tabulate the response curve and the bins of each numeric template, in signed values."""
        templates, curves = self._space.templates, self._effects.curves
        self._numbers = np.flatnonzero(np.isin(templates.column, list(curves)))
        items = list(zip(templates.column[self._numbers].tolist(), templates.direction[self._numbers], strict=True))
        shape = len(items), len(QUANTILES), len(self._effects.base_scores)
        self._grids = np.reshape([sign * curves[column].grid[::sign] for column, sign in items], shape[:2])
        self._curve_scores = np.reshape([curves[column].scores[::sign] for column, sign in items], shape)
        self._trends = np.reshape([curves[column].trends for column, _ in items], shape[::2])
        bounds = {}
        for column in curves:
            cuts = self._support.cuts[column]  # each belongs to the bin below
            above = cuts + _TOLERANCE * np.maximum(np.abs(cuts), 1e-6)
            bounds[column] = np.array([[-np.inf, *above], [*cuts, np.inf]])
        self._bin_lowers, self._bin_uppers = (
            pad_rows([sign * bounds[column][::sign, ::sign][end] for column, sign in items], -np.inf) for end in (0, 1)
        )
        signs = templates.direction[self._numbers, None]
        self._number_bins = self._support.get_bins(templates.column[self._numbers, None], signs * self._bin_uppers)

    def _init_levels(self, excluded_levels: list[frozenset[object]]) -> None:
        space, effects, features = self._space, self._effects, self._codec.features
        # Row 0 of the table is for a value without a score of its own.
        tables = [
            effects.level_scores.get(column, np.empty((0, len(effects.base_scores)))) for column in range(len(features))
        ]
        self._first_level_rows = np.cumsum([1, *map(len, tables)])
        level_scores = np.vstack([effects.base_scores, *tables])
        self._level_scores = np.where(np.isnan(level_scores), effects.base_scores, level_scores)
        self._level_options = np.flatnonzero(space.is_level[space.option_templates])
        columns = space.templates.column[space.option_templates[self._level_options]]
        codes = space.option_codes[self._level_options]
        self._level_bins = self._support.get_bins(columns, codes)
        self._option_scores = level_scores[self._first_level_rows[columns] + codes.astype(np.intp)]
        is_included = [
            self._codec.decode_value(column, code) not in excluded_levels[column]
            for column, code in zip(columns.tolist(), codes.tolist(), strict=True)
        ]
        self._is_realistic = np.array(is_included, bool) & (self._level_bins > 0) & ~np.isnan(self._option_scores[:, 0])

    def build_rules(
        self, codes: FloatArray, contributions: FloatArray, output_indices: IndexArray, goal_signs: IndexArray
    ) -> AdviceRules:
        """Return the rules for the rows `codes`, whose `contributions` are to their `output_indices`."""
        gains, templates = contributions * goal_signs[:, None], self._space.templates
        # If the features helped on balance, a story names no counterweight, and advice may reinforce any of them.
        is_named = (gains.max(axis=1) > 0) & (gains.sum(axis=1) < 0)
        is_counterweight = is_named[:, None] & (gains.argmax(axis=1)[:, None] == np.arange(gains.shape[1]))
        context = StoryContext(output_indices, goal_signs, gains, is_counterweight, self._get_sides(codes))
        limits = self._space.get_limits(codes, np.isnan(codes) & self._can_supply & (gains <= 0))
        limits.costs[:] = self._costs
        np.minimum(limits.upper, limits.origins + self._max_changes, out=limits.upper, where=~limits.is_supplied)
        is_open = self._space.is_level & ~(templates.is_unordered & (gains[:, templates.column] > 0))
        is_open[:, self._numbers] = limits.is_supplied[:, self._numbers] | self._find_improvements(limits, context)
        is_open &= (self._is_permitted | limits.is_supplied) & ~is_counterweight[:, templates.column]
        limits.upper[~is_open] = -np.inf
        self._restrict_numbers(codes, limits)
        self._restrict_levels(codes, limits, context)
        forbidden_directions = context.sides * ((gains < 0).astype(np.intp) - is_counterweight) * self._is_derived
        return AdviceRules(limits, self._support, codes, forbidden_directions)

    def _restrict_levels(self, codes: FloatArray, limits: RangeLimits, context: StoryContext) -> None:
        """Keep the common levels that are supported with the row's values, and no worse on average than its own."""
        indices = self._space.option_templates[self._level_options]
        columns = self._space.templates.column[indices]
        table_rows = np.where(codes[:, columns] >= 0, self._first_level_rows[columns] + codes[:, columns], 0)
        old_scores = self._level_scores[table_rows.astype(np.intp), context.output_indices[:, None]]
        gains = context.goal_signs[:, None] * (self._option_scores.T[context.output_indices] - old_scores)
        is_no_worse = limits.is_supplied[:, indices] | (gains >= -_TOLERANCE * np.abs(old_scores))
        is_supported = ~self._support.find_row_conflicts(codes, self._level_bins)
        limits.is_option_allowed[:, self._level_options] = self._is_realistic & is_no_worse & is_supported

    def _restrict_numbers(self, codes: FloatArray, limits: RangeLimits) -> None:
        """Keep the typical values in the first run of bins without a conflict, starting at the origin's bin."""
        numbers = self._numbers
        is_supported = self._bin_uppers >= limits.origins[:, numbers, None]
        is_supported &= ~self._support.find_row_conflicts(codes, self._number_bins)
        has_started = np.logical_or.accumulate(is_supported, axis=2)
        is_in_run = has_started & ~np.logical_or.accumulate(has_started & ~is_supported, axis=2)
        lower = np.where(is_in_run, self._bin_lowers, np.inf).min(axis=2, initial=np.inf)
        upper = np.where(is_in_run, self._bin_uppers, -np.inf).max(axis=2, initial=-np.inf)
        limits.lower[:, numbers] = np.maximum(lower, self._grids[:, 0])
        limits.upper[:, numbers] = np.minimum(np.minimum(upper, self._grids[:, -1]), limits.upper[:, numbers])

    def _find_improvements(self, limits: RangeLimits, context: StoryContext) -> BoolArray:
        """Return, by row and numeric template, whether its direction agrees with the model's trend and the story."""
        templates, origins = self._space.templates, limits.origins[:, self._numbers]
        columns, directions = templates.column[self._numbers], templates.direction[self._numbers]
        gains, sides = context.gains[:, columns], context.sides[:, columns] * directions
        trends = context.goal_signs[:, None] * self._trends.T[context.output_indices] * directions
        is_worsening = (gains < 0) & (sides > 0)
        is_improvement = (trends > 0) & ~is_worsening & ~((gains > 0) & (sides < 0))
        # The story calls a blamed value high or low, unless it merely falls short of where the effect turns.
        for row, index in np.argwhere(is_worsening & (trends > 0)).tolist():
            curve, side = self._effects.curves[columns[index]], directions[index]
            pattern = curve.classify_value(
                origins[row, index] * side, context.output_indices[row], side=side, sign=-context.goal_signs[row]
            )
            is_improvement[row, index] = pattern == "lags"
        cells = rows, indices = np.nonzero((trends == 0) & (gains <= 0) & ~is_worsening)
        scores = context.goal_signs[rows, None] * self._curve_scores[indices, :, context.output_indices[rows]]
        is_improvement[cells] = _is_no_worse_beyond(origins[cells], self._grids[indices], scores)
        return np.asarray(is_improvement)

    def _get_sides(self, codes: FloatArray) -> IndexArray:
        counts = self._background.counts
        lower, not_higher = self._background.rank_codes(np.arange(len(counts)), np.nan_to_num(codes))
        higher = counts - not_higher
        is_typical = (np.maximum(lower, higher) < MAX_TYPICAL_SHARE * counts) & (np.minimum(lower, higher) > 0)
        return np.asarray(np.where(lower > higher, 1, -1) * (~is_typical & (counts >= 2 * MIN_GROUP_ROWS)))


def _is_no_worse_beyond(values: FloatArray, grids: FloatArray, scores: FloatArray) -> BoolArray:
    """Return whether each curve's mean score above its value is at least its interpolated score at that value."""
    is_beyond, rows = grids > values[:, None], np.arange(len(values))
    counts = is_beyond.sum(axis=1)
    upper = np.minimum(grids.shape[1] - counts, grids.shape[1] - 1)
    lower = np.maximum(upper - 1, 0)
    widths = grids[rows, upper] - grids[rows, lower]
    shares = np.divide(values - grids[rows, lower], widths, np.zeros(len(values)), where=(widths > 0) & (counts > 0))
    old_scores = scores[rows, lower] + shares * (scores[rows, upper] - scores[rows, lower])
    means = (scores * is_beyond).sum(axis=1) / np.maximum(counts, 1)
    return np.asarray((counts > 0) & (means >= old_scores - _TOLERANCE * np.abs(old_scores)))
