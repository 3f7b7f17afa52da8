"""A task's columns, each with the codes of its values."""

import numpy as np
from pydantic import BaseModel

from plainwhy.data.formatting import format_value
from plainwhy.data.schema import Feature, FeatureValue

RowValues = list[FeatureValue | None]

MAX_CELL_CHARACTERS = 80  # per cell in a prompt


class EncodedColumn(BaseModel):
    name: str
    feature: Feature
    # A value's index is its code. None for a numeric column without missing values, which is not encoded.
    values: RowValues | None
    low: float = 0
    high: float = 0
    mean: float = 0
    deviation: float = 1

    @property
    def is_numeric(self) -> bool:
        return self.feature.kind == "number"

    def scale_value(self, value: FeatureValue | None) -> float:
        """Return the z-score of a number or the code of a category, as in the paper."""
        if self.is_numeric:
            return 0.0 if value is None else (float(value) - self.mean) / self.deviation
        return float((self.values or []).index(value))

    def format_cell(self, value: FeatureValue | None) -> str:
        text = f"{value:.10g}" if self.is_numeric and value is not None else format_value(self.feature, value)
        return " ".join(text.replace("|", "/").split())[:MAX_CELL_CHARACTERS]

    def sample_value(self, rng: np.random.Generator) -> FeatureValue:
        if self.is_numeric:
            number = rng.uniform(self.low, self.high)
            return round(number) if self.feature.integer else min(max(float(f"{number:.3g}"), self.low), self.high)
        candidates = [value for value in self.values or [] if value is not None] or [""]
        return candidates[rng.integers(len(candidates))]
