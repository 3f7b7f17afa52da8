"""The permitted values of each feature. The search can only select these, so it cannot violate a constraint.

A range holds one feature's values in one direction from a row's value, nearest first. Each unordered level is a range
of length 1. A template describes a range for all rows. A signed value is a code times its template's direction, so
that both directions ascend.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from plainwhy.data.arrays import BoolArray, FloatArray, IndexArray
from plainwhy.data.formatting import round_to_125
from plainwhy.data.schema import Feature
from plainwhy.evidence.counterfactuals.background import SortedColumns
from plainwhy.evidence.counterfactuals.candidates import Ranges
from plainwhy.evidence.counterfactuals.codes import RowCodec, pad_rows

_STEPS_PER_SPREAD = 40
_QUANTILES = np.array([0.01, 0.05, 0.5, 0.95, 0.99])
_SUPPLY_SIZE = 0.01  # the size of supplying a missing value, before its distance from the median
_MAX_STEPS = 2**52  # beyond this, adjacent steps are the same float
_MAX_MAGNITUDE = 1e200  # keeps sums and products finite
_SLACK = 1e-9  # in steps; absorbs floating-point error


@dataclass(frozen=True)
class NumberGrid:
    """The permitted values of a number: integer multiples of `step`, counted in steps to avoid floating-point error."""

    step: Fraction
    lowest: int
    highest: int
    typical_bounds: tuple[float, float]  # the middle 98% of the background
    spread: float  # the background's 95th minus its 5th percentile, or a fallback range if that is 0
    median: float

    def get_value(self, steps: int) -> float:
        return steps * self.step.numerator / self.step.denominator


class Template(NamedTuple):
    """One template, or with an array in each field, all of them."""

    column: Any = 0
    direction: Any = 1
    is_permitted: Any = False  # by the feature's `change`
    is_unordered: Any = False
    max_change: Any = math.inf
    unit_size: Any = 0.0  # the size of a change by 1
    supply_origin: Any = -1.0  # stands in for a missing value
    # The rest describes a grid in signed steps. Without one, the values are listed as options.
    is_grid: Any = False
    numerator: Any = 1.0
    denominator: Any = 1.0
    lowest: Any = 0.0
    highest: Any = 0.0
    last_typical: Any = math.inf


class RangeLimits(NamedTuple):
    """What limits each range, by row and then by template."""

    origins: FloatArray  # signed
    lower: FloatArray  # signed and inclusive
    upper: FloatArray
    costs: FloatArray
    is_supplied: BoolArray  # the row's value is missing, so the origin is the background's median
    is_option_allowed: BoolArray  # by row and then by option


class SearchSpace:
    """The moves that the schema and the background permit for each feature."""

    def __init__(self, codec: RowCodec, background: SortedColumns) -> None:
        self._codec = codec
        self.grids: dict[int, NumberGrid] = {}
        self.levels: dict[int, IndexArray] = {}  # by categorical column: those that are advisable or that occur
        items: list[tuple[Template, list[float]]] = [(Template(), [])]  # the first one is the empty move's
        for column, feature in enumerate(codec.features):
            if feature.change == "never" or feature.formula:
                continue
            if feature.kind == "category":
                is_advisable = np.array([level.advisable for level in feature.levels], dtype=bool)
                counts = background.count_levels(column, len(feature.levels))
                self.levels[column] = np.flatnonzero(is_advisable | (counts > 0))
                items += _build_level_templates(column, feature, background.codes[column])
            elif feature.kind == "number" and (grid := _fit_grid(feature, background.codes[column])):
                self.grids[column] = grid
                items += _build_number_templates(column, feature, grid)
        self.columns = sorted(self.grids | self.levels)
        self.templates = templates = Template(*map(np.array, zip(*(template for template, _ in items), strict=True)))
        self.is_level = np.isin(templates.column, list(self.levels))  # by template
        self.option_templates = np.arange(len(items)).repeat([len(options) for _, options in items])
        self.option_codes = np.array([code for _, options in items for code in options], dtype=float)
        self._option_bounds = self.option_templates.searchsorted(np.arange(len(items) + 1))
        self._costs = np.array([feature.cost or 1.0 for feature in codec.features])[templates.column]
        special_steps = [_list_special_steps(feature, self.grids.get(i)) for i, feature in enumerate(codec.features)]
        self._special_steps = pad_rows(special_steps, np.nan)[templates.column] * templates.direction[:, None]

    def get_limits(self, codes: FloatArray, is_supplied: BoolArray | None = None) -> RangeLimits:
        """Return the schema's limits for the rows `codes`. `is_supplied` marks the missing cells that get ranges."""
        templates = self.templates
        is_supplied = (np.zeros(codes.shape, dtype=bool) if is_supplied is None else is_supplied)[:, templates.column]
        values = np.where(is_supplied, templates.supply_origin, self._codec.mask_special(codes)[:, templates.column])
        # A category outside the schema has no position in the order.
        is_unplaced = (values < 0) & self.is_level & ~templates.is_unordered
        is_open = templates.is_permitted & ~(np.isnan(values) | is_unplaced)
        origins = np.where(np.isnan(values), 0, values).clip(-_MAX_MAGNITUDE, _MAX_MAGNITUDE) * templates.direction
        # Supplying a value is no movement, so the feature's direction and `max_change` do not apply.
        upper = np.where(is_supplied, np.inf, np.where(is_open, origins + templates.max_change, -np.inf))
        is_allowed = np.ones((len(codes), len(self.option_codes)), dtype=bool)
        lower, costs = np.full(upper.shape, -np.inf), np.tile(self._costs, (len(codes), 1))
        return RangeLimits(origins, lower, upper, costs, is_supplied, is_allowed)

    def build_ranges(self, limits: RangeLimits) -> Ranges:
        """Return the non-empty ranges. Each row of `limits` is one search."""
        firsts, grid_counts = self._bound_grids(limits)
        offsets, option_counts, table = self._select_options(limits)
        counts = np.where(self.templates.is_grid, grid_counts, option_counts)
        counts[0, 0] = 1  # the empty move
        cells = searches, template_indices = counts.nonzero()
        templates = Template(*(values[template_indices] for values in self.templates))
        counts, firsts, costs, is_supplied = (
            counts[cells],
            firsts[cells],
            limits.costs[cells],
            limits.is_supplied[cells],
        )
        typical_counts = (templates.last_typical - firsts + 1).clip(0, counts).astype(np.intp)
        return Ranges(
            searches=searches,
            columns=templates.column,
            counts=counts,
            typical_counts=np.where(typical_counts > 0, typical_counts, counts),
            is_supplied=is_supplied,
            is_grid=templates.is_grid,
            firsts=firsts,
            numerators=templates.numerator * templates.direction,
            denominators=templates.denominator,
            offsets=offsets[cells],
            table=table,
            origins=limits.origins[cells] * templates.direction,
            unit_sizes=templates.unit_size,
            base_sizes=(templates.is_unordered + _SUPPLY_SIZE * is_supplied) * (template_indices > 0),
            costs=costs,
        )

    def find_truncated_rows(self, codes: FloatArray) -> BoolArray:
        """Return which of the rows `codes` have permitted values beyond a special value, which no range contains."""
        limits = self.get_limits(codes)
        _, firsts, lasts = self._get_step_bounds(limits)
        is_inside = (self._special_steps >= firsts[:, :, None]) & (self._special_steps <= lasts[:, :, None])
        has_gap = is_inside.any(axis=2) & (lasts - firsts + 1 - is_inside.sum(axis=2) > self._bound_grids(limits)[1])
        return np.asarray((has_gap & self.templates.is_grid).any(axis=1))

    def _get_step_bounds(self, limits: RangeLimits) -> tuple[FloatArray, FloatArray, FloatArray]:
        """Return the signed steps of each range's origin, first value and last value, ignoring special values."""
        templates = self.templates
        step = templates.numerator / templates.denominator
        origins = (limits.origins / step).clip(templates.lowest - 1, templates.highest + 1)
        # Snap to the grid within floating-point error, so that 0.3 is not a change from 0.30000000000000004.
        origins = np.floor(origins + np.minimum(np.maximum(1e-12 * np.abs(origins), _SLACK), 0.5))
        firsts = np.maximum(np.maximum(origins + 1, templates.lowest), np.ceil(limits.lower / step - _SLACK))
        return origins, firsts, np.minimum(templates.highest, np.floor(limits.upper / step + _SLACK))

    def _bound_grids(self, limits: RangeLimits) -> tuple[FloatArray, IndexArray]:
        """Return the first signed step of each range, and the number of steps."""
        origins, firsts, lasts = self._get_step_bounds(limits)
        # A range ends before a special value, which is a code and never advice.
        stops = np.where(self._special_steps > origins[:, :, None], self._special_steps, np.inf)
        lasts = np.minimum(lasts, stops.min(axis=2, initial=np.inf) - 1)
        return firsts, (lasts - firsts + 1).clip(0, _MAX_STEPS).astype(np.intp)

    def _select_options(self, limits: RangeLimits) -> tuple[IndexArray, IndexArray, FloatArray]:
        """Return each range's offset into a table of permitted options, its number of options, and the table."""
        indices = self.option_templates
        values, origins = self.option_codes * self.templates.direction[indices], limits.origins[:, indices]
        is_allowed = np.where(self.templates.is_unordered[indices], values != origins, values > origins)
        is_allowed &= limits.is_option_allowed & (values >= limits.lower[:, indices] - _SLACK)
        is_allowed &= values <= limits.upper[:, indices] + _SLACK
        entries = np.flatnonzero(is_allowed)
        bounds = entries.searchsorted(np.arange(len(origins))[:, None] * len(values) + self._option_bounds)
        return bounds[:, :-1], np.diff(bounds), np.append(self.option_codes[is_allowed.nonzero()[1]], 0.0)


def _build_directions(column: int, feature: Feature, **fields: Any) -> Iterator[Template]:
    for direction, opposite in ((1, "down"), (-1, "up")):
        yield Template(column, direction, feature.change != opposite, False, feature.max_change or math.inf, **fields)


def _build_level_templates(column: int, feature: Feature, codes: FloatArray) -> Iterator[tuple[Template, list[float]]]:
    options = [float(index) for index, level in enumerate(feature.levels) if level.advisable]
    if not feature.ordered:
        yield from ((Template(column, is_permitted=True, is_unordered=True), [code]) for code in options)
        return
    median, unit_size = codes[len(codes) // 2] if len(codes) else 0, 1 / max(len(feature.levels) - 1, 1)
    for template in _build_directions(column, feature, unit_size=unit_size, supply_origin=median - 0.5):
        yield template, options[:: template.direction]


def _build_number_templates(column: int, feature: Feature, grid: NumberGrid) -> Iterator[tuple[Template, list[float]]]:
    step, measurements = float(grid.step), set(feature.choices).difference(feature.special_values)
    options = sorted(float(choice) for choice in measurements if grid.lowest <= choice <= grid.highest)
    # Half a step below a grid point, so that the upward range starts at the rounded median.
    supply_origin = (round(grid.median / step) - 0.5) * step
    for template in _build_directions(column, feature, unit_size=1 / grid.spread, supply_origin=supply_origin):
        sign = template.direction
        bounds = [
            float(min(max(sign * bound, -_MAX_MAGNITUDE), _MAX_MAGNITUDE)) for bound in (grid.lowest, grid.highest)
        ]
        grid_template = template._replace(
            is_grid=True,
            numerator=float(grid.step.numerator),
            denominator=float(grid.step.denominator),
            lowest=bounds[::sign][0],
            highest=bounds[::sign][1],
            last_typical=np.floor(sign * grid.typical_bounds[sign > 0] / step),
        )
        yield (template, options[::sign]) if feature.choices else (grid_template, [])


def _list_special_steps(feature: Feature, grid: NumberGrid | None) -> list[float]:
    positions = [Fraction(str(value)) / grid.step for value in set(feature.special_values)] if grid else []
    return [float(position) for position in positions if position.denominator == 1]


def _fit_grid(feature: Feature, values: FloatArray) -> NumberGrid | None:
    """Return the feature's grid, or None if neither the schema nor the background's sorted `values` give a range."""
    if not len(values):
        values = np.array([bound for bound in (feature.minimum, feature.maximum) if bound is not None])
        values = np.sort(values[np.isfinite(values)])
    if not len(values):
        return None
    low = feature.minimum if feature.minimum is not None and math.isfinite(feature.minimum) else float(values.min())
    high = feature.maximum if feature.maximum is not None and math.isfinite(feature.maximum) else float(values.max())
    if low > high:
        return None
    p1, p5, median, p95, p99 = np.interp(_QUANTILES * (len(values) - 1), np.arange(len(values)), values).tolist()
    spread = p95 - p5 or float(np.ptp(values)) or high - low or 1.0
    if feature.choices:
        step = Fraction(1)
    elif feature.step is None:
        step = Fraction(str(round_to_125(min(spread, high - low or spread) / _STEPS_PER_SPREAD)))
        # Counts and 0/1 flags stay integers even if the schema does not declare it.
        is_integer = feature.integer or bool((values == values.round()).all())
        step = max(step, Fraction(1)) if is_integer else step
    else:
        step = Fraction(str(feature.step))
        step = Fraction(step.numerator) if feature.integer else step
    lowest, highest = math.ceil(Fraction(str(low)) / step), math.floor(Fraction(str(high)) / step)
    return NumberGrid(step, lowest, highest, (p1, p99), spread, median)
