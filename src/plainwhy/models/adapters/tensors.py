"""Convert rows to the typed input tensors that ONNX models and inference servers declare."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from plainwhy.data.column_hint import ColumnHint
from plainwhy.errors import ModelError
from plainwhy.models.adapters.base import InputFormat, RuntimeAdapter


@dataclass(frozen=True)
class TensorSpec:
    name: str
    dtype: np.dtype[Any]  # object for strings
    row_shape: tuple[int | None, ...]  # without the batch dimension; None for an unknown size


class TensorAdapter(RuntimeAdapter):
    """A model whose input is one matrix of unnamed columns, or one named tensor per column."""

    def get_input_specs(self) -> Sequence[TensorSpec]:
        raise NotImplementedError

    def _has_named_columns(self) -> bool:
        specs = self.get_input_specs()
        if len(specs) > 1 and any(spec.row_shape not in ((), (1,)) for spec in specs):
            raise ModelError(
                "The model has several inputs that are not single columns. Wrap it in a function that builds them."
            )
        return len(specs) > 1

    def get_input_names(self, columns: Sequence[str]) -> list[str]:
        # Converters replace punctuation in column names.
        original_names = {re.sub(r"\W", "_", name): name for name in columns} | {name: name for name in columns}
        specs = self.get_input_specs() if self._has_named_columns() else ()
        return [original_names.get(spec.name, spec.name) for spec in specs]

    def get_input_count(self) -> int | None:
        specs = self.get_input_specs()
        return (specs[0].row_shape or (1,))[0] if len(specs) == 1 else len(specs) or None

    def get_input_formats(self) -> list[InputFormat]:
        return ["array"] if len(self.get_input_specs()) == 1 else []

    def get_input_hints(self, width: int) -> dict[int, ColumnHint]:
        specs = self.get_input_specs() if self._has_named_columns() else ()
        return {index: ColumnHint("", "number") for index, spec in enumerate(specs) if spec.dtype.kind in "fiu"}


def build_tensors(model_input: Any, specs: Sequence[TensorSpec]) -> dict[str, NDArray[Any]]:
    frame = pd.DataFrame(model_input)
    parts = [frame] if len(specs) == 1 else [frame.iloc[:, [index]] for index in range(len(specs))]
    return {
        spec.name: _cast_values(part, spec).reshape((len(frame), -1) if spec.row_shape else -1)
        for spec, part in zip(specs, parts, strict=True)
    }


def _cast_values(frame: pd.DataFrame, spec: TensorSpec) -> NDArray[Any]:
    """Cast `frame` to the tensor's dtype. Raise ValueError where that would silently change a value."""
    if spec.dtype.kind == "f":
        return frame.to_numpy(dtype=spec.dtype)
    if frame.isna().to_numpy().any():
        raise ValueError(f"the input {spec.name} cannot hold a missing value")
    if spec.dtype == object:
        return frame.map(lambda cell: str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)).to_numpy(
            dtype=object
        )
    numbers = frame.to_numpy(dtype=float)
    if (numbers.astype(spec.dtype) != numbers).any():
        raise ValueError(f"the input {spec.name} takes only values of type {spec.dtype}")
    return numbers.astype(spec.dtype)
