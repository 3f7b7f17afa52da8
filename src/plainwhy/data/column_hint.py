"""What a fitted model tells about one of its input columns."""

from dataclasses import dataclass
from typing import Literal

from plainwhy.data.schema import FeatureValue


@dataclass(frozen=True)
class ColumnHint:
    """Metadata of one input column, read from a fitted model."""

    name: str
    kind: Literal["number", "category", "text"] | None = None
    categories: tuple[FeatureValue, ...] = ()  # fitted values, excluding the missing value
    accepts_unseen: bool = False  # the model scores a category that it was not fitted on
