"""Score edited copies of rows: on the compiled model if there is one, and else on the user's."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from plainwhy.data.arrays import BoolArray, FloatArray, IndexArray
from plainwhy.evidence.counterfactuals.cell_encoder import CellEncoder
from plainwhy.evidence.counterfactuals.codes import Columns, RowCodec, select_rows
from plainwhy.evidence.counterfactuals.derived import DerivedFeatureUpdater
from plainwhy.models.compiled.cells import Cells
from plainwhy.models.compiled.encoding import build_frame
from plainwhy.models.compiled.scorer import CompiledScorer
from plainwhy.models.predictor import Predictor

_MAX_CELLS_PER_CALL = 1_000_000


class SearchModel:
    """The user's model, and what is needed to score codes on it."""

    def __init__(
        self, predictor: Predictor, compiled: CompiledScorer | None, codec: RowCodec, levels: dict[int, IndexArray]
    ) -> None:
        """`levels` holds, by column, the codes of the levels that an edit may set."""
        self.predictor, self.compiled, self.codec = predictor, compiled, codec
        self.derived_updater = DerivedFeatureUpdater(predictor.schema)
        self.cell_encoder = CellEncoder(compiled.encoder, codec, levels) if compiled else None
        self.rows_per_call = max(_MAX_CELLS_PER_CALL // len(codec.features), 1)

    def split_batches(self, count: int, *, rows_per_item: int = 1) -> Iterator[IndexArray]:
        """Yield the indices below `count` in batches that fit into one call to the model."""
        size = max(self.rows_per_call // rows_per_item, 1)
        return (np.arange(start, min(start + size, count)) for start in range(0, count, size))


@dataclass(frozen=True)
class RowScorer:
    model: SearchModel
    columns: Columns  # of the unchanged rows

    @cached_property
    def codes(self) -> FloatArray:
        return self.model.codec.encode(self.columns)

    @cached_property
    def _encoded(self) -> FloatArray:
        assert self.model.compiled
        return self.model.compiled.encoder.encode_columns(self.columns)

    def add_derived_cells(self, rows: IndexArray, cells: Cells) -> tuple[Cells, BoolArray]:
        """Return `cells` with the derived features that follow, and which copies of `rows` keep those valid."""
        if not self.model.derived_updater.columns:
            return cells, np.ones(len(rows), dtype=bool)
        return self.model.derived_updater.add_derived_cells(self.codes[rows], cells)

    def encode_edits(self, rows: IndexArray, cells: Cells) -> FloatArray:
        """Return copies of `rows` with `cells` applied, as the compiled model takes them."""
        assert self.model.cell_encoder
        return self.model.cell_encoder.encode_cells(cells).apply_to(self._encoded[rows])

    def predict_edits(self, rows: IndexArray, cells: Cells, is_valid: BoolArray) -> FloatArray:
        """Return the scores of copies of `rows` with `cells` applied. They are arbitrary unless `is_valid`."""
        predictor, compiled = self.model.predictor, self.model.compiled
        if compiled and self.model.cell_encoder:
            return compiled.predict_edits(self._encoded, rows, self.model.cell_encoder.encode_cells(cells))
        columns = select_rows(self.columns, rows)
        for column, part in cells.split_columns():
            columns[column][part.indices] = self.model.codec.decode(column, part.codes)
        scores = np.zeros((len(rows), len(predictor.classes) or 1))
        scores[is_valid] = self.predict_columns(select_rows(columns, is_valid))
        return scores

    def predict_unchanged(self) -> FloatArray:
        compiled = self.model.compiled
        return compiled.predict_encoded(self._encoded) if compiled else self.predict_columns(self.columns)

    def predict_columns(self, columns: Columns) -> FloatArray:
        """Return the scores of the user's model."""
        return self.model.predictor.predict_scores(build_frame(list(self.model.predictor.schema.features), columns))
