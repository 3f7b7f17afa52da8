"""The cells of a sheet, before the header is located. All blocks of rows but the first are stored on disk."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from more_itertools import chunked, constrained_batches
from numpy.typing import NDArray

from plainwhy import spool
from plainwhy.data.arrays import FloatArray, IndexArray
from plainwhy.data.limits import check_limit
from plainwhy.data.padding import PADDING
from plainwhy.data.raw_table import RawColumn, strip_padding, to_bool_array

_BATCH_ROWS = 500  # rows held as Python objects at a time

CountArray = NDArray[np.int16]  # numbers of cells in a row, which the limit on columns bounds


class _Block(NamedTuple):
    start: int  # the index of its first row
    stop: int
    load_rows: Callable[[], pa.ListArray]
    column_loaders: list[Callable[[], pa.Array]]  # a column omits the rows that are too short to have it


@dataclass(frozen=True)
class CellGrid:
    blocks: Sequence[_Block]
    widths: CountArray
    nonempty_counts: CountArray
    used_widths: CountArray  # without trailing empty cells
    numbers: FloatArray | None = None  # in row-major order: the cells that a workbook stores as numbers

    @cached_property
    def _row_offsets(self) -> IndexArray:
        return np.cumsum(self.widths, dtype=np.intp) - self.widths

    def get_row(self, index: int | np.integer) -> list[str]:
        block = next(block for block in self.blocks if index < block.stop)
        return [cell.strip(PADDING) for cell in block.load_rows()[int(index) - block.start].as_py()]

    def get_column(self, column_index: int, rows: IndexArray, *, name: str = "") -> RawColumn:
        """Return the cells of `rows`, which are in ascending order. A cell past the end of its row is empty."""
        parts = [pa.array([], pa.large_string())]
        for block in self.blocks:
            offsets = rows[slice(*np.searchsorted(rows, (block.start, block.stop)))] - block.start
            if len(offsets) and column_index < len(block.column_loaders):
                is_present = self.widths[block.start : block.stop] > column_index
                positions = pa.array(np.cumsum(is_present)[offsets] - 1, mask=~is_present[offsets])
                parts.append(block.column_loaders[column_index]().take(positions).fill_null(""))
            elif len(offsets):
                parts.append(pa.repeat(pa.scalar("", pa.large_string()), len(offsets)))
        numbers = None
        if self.numbers is not None:
            is_absent = self.widths[rows] <= column_index
            cells = np.where(is_absent, 0, self._row_offsets[rows] + column_index)
            numbers = np.where(is_absent, np.nan, self.numbers[cells])
        return RawColumn(name, pa.concat_arrays(parts), numbers)


def build_grid(records: Iterable[Sequence[str]], source: str) -> CellGrid:
    storage, blocks, counts = spool.Spool(), list[_Block](), [np.zeros((3, 0), dtype=np.int16)]
    for batches in constrained_batches(
        _iter_batches(records, source), spool.CHUNK_CELLS, get_len=lambda batch: len(batch.values), strict=False
    ):
        rows, start, in_memory = pa.concat_arrays(batches), blocks[-1].stop if blocks else 0, not blocks
        offsets, widths = rows.offsets.to_numpy()[:-1], rows.value_lengths().to_numpy()
        columns = (rows.values.take(offsets[widths > index] + index) for index in range(widths.max()))
        loaders = [storage.store(column, in_memory=in_memory) for column in columns]
        blocks.append(_Block(start, start + len(rows), storage.store(rows, in_memory=in_memory), loaders))
        counts.append(np.array([widths, *_count_nonempty(rows)], dtype=np.int16))
    return CellGrid(blocks, *np.concatenate(counts, axis=1))


def _iter_batches(records: Iterable[Sequence[str]], source: str) -> Iterator[pa.ListArray]:
    row_count = cell_count = 0
    for batch in chunked(records, _BATCH_ROWS):
        rows = pa.array(batch, pa.list_(pa.large_string()))
        row_count, cell_count = row_count + len(batch), cell_count + len(rows.values)
        check_limit(source, "rows", row_count)
        check_limit(source, "cells", cell_count)
        check_limit(source, "columns", pc.max(rows.value_lengths()).as_py())
        check_limit(source, "characters in one cell", pc.max(pc.utf8_length(rows.values)).as_py() or 0)
        yield rows


def _count_nonempty(rows: pa.ListArray) -> tuple[IndexArray, IndexArray]:
    """Return each row's number of non-empty cells, and its width without trailing empty cells."""
    cells = np.flatnonzero(to_bool_array(pc.not_equal(strip_padding(rows.values), "")))
    offsets = rows.offsets.to_numpy()
    ranks = np.searchsorted(cells, offsets)
    last_cells = np.append(cells, -1)[ranks[1:] - 1]
    return np.diff(ranks), np.where(np.diff(ranks), last_cells - offsets[:-1] + 1, 0)
