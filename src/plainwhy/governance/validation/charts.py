"""The geometry of the page's SVG charts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from plainwhy.data.formatting import round_to_125

PLOT_WIDTH, PLOT_HEIGHT = 190, 110
MAX_TICK_STEPS = 4


@dataclass(frozen=True)
class Axis:
    ticks: list[float]
    length: float
    is_reversed: bool = False  # SVG's y axis points down

    def locate(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.length * (1 - share if self.is_reversed else share), 1)


def build_axis(values: Sequence[float], length: float, *, is_reversed: bool = False) -> Axis:
    """Return an axis whose round ticks enclose `values`."""
    low, high = min(values), max(values)
    step = round_to_125(max(high - low, 1e-6 * abs(high)) / MAX_TICK_STEPS or 1, up=True)
    first = int(np.floor(low / step))
    last = max(int(np.ceil(high / step)), first + 1)
    return Axis([float(f"{index * step:.12g}") for index in range(first, last + 1)], length, is_reversed)


def format_tick(value: float) -> str:
    for size, suffix in ((1e9, "B"), (1e6, "M"), (1e4, "k")):
        if abs(value) >= size:
            return f"{value / (1e3 if suffix == 'k' else size):.6g}{suffix}"
    return np.format_float_positional(value, precision=6, fractional=False, trim="-")
