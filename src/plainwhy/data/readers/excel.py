"""Reader for Excel workbooks."""

import io
import re
import warnings
import zipfile
import zlib
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from plainwhy.data.limits import check_limit
from plainwhy.data.raw_table import RawTable, quote_text
from plainwhy.data.readers.cell_grid import CellGrid, build_grid
from plainwhy.data.readers.dataframe import cell_to_number, cell_to_text
from plainwhy.data.readers.table_detection import HEADER_SEARCH_ROWS, extract_table, find_header
from plainwhy.errors import DataError

# openpyxl's streaming reader shows both of these as blank cells, which would pass for missing values.
_UNCALCULATED = re.compile(rb'<c r="(\w+)"(?![^<>]*t="str")[^<>]*><f[^<>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>')
_MERGED = re.compile(rb'<mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"')


def read_workbook(content: bytes, source: str, *, expected: Sequence[str]) -> RawTable:
    from openpyxl.reader.excel import ExcelReader

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive, warnings.catch_warnings(action="ignore"):
            check_limit(source, "bytes of workbook XML", sum(part.file_size for part in archive.infolist()))
            reader = ExcelReader(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
            reader.read()
            sheet = _select_sheet(reader.wb, source, expected)
            xml = archive.read(
                next(link.target for item, link in reader.parser.find_sheets() if item.name == sheet.title)
            )
            if uncalculated := _UNCALCULATED.search(xml):
                raise DataError(
                    f"{source}, cell {uncalculated[1].decode()}: a formula has no saved result. "
                    "Open the workbook in a spreadsheet program and save it again."
                )
            grid = _read_grid(sheet, source, merged=_find_merged_rows(xml))
    except (zipfile.BadZipFile, zlib.error, KeyError, IndexError, OSError, ValueError, TypeError, SyntaxError):
        raise DataError(f"{source} is damaged, or is not an Excel workbook. Save it as .xlsx or CSV.") from None
    return extract_table(grid, source, expected=expected)


def _select_sheet(workbook: Any, source: str, expected: Sequence[str]) -> Any:
    """Return the visible sheet with the most expected columns; ties go to the widest header."""
    sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"] or workbook.worksheets
    if len(sheets) == 1:
        return sheets[0]
    headers = [
        find_header(_read_grid(sheet, source, merged={}, max_rows=HEADER_SEARCH_ROWS), expected) for sheet in sheets
    ]
    ranks = [(header.match_count, sum(map(bool, header.names))) if header else (0, 0) for header in headers]
    best = [sheet for sheet, rank in zip(sheets, ranks, strict=True) if rank == max(ranks)]
    if len(best) > 1 and any(headers):
        raise DataError(
            f"{source} has a table on both {quote_text(best[0].title)} and {quote_text(best[1].title)}. "
            "Hide the sheets that you do not mean, or save the one that you do as its own file."
        )
    return best[0]


def _find_merged_rows(xml: bytes) -> dict[tuple[int, int], int]:
    """Return the last row of each merged range, keyed by its first row and column."""
    from openpyxl.utils import column_index_from_string

    return {
        (int(top), column_index_from_string(column.decode()) - 1): int(bottom)
        for column, top, bottom in _MERGED.findall(xml)
    }


def _read_grid(sheet: Any, source: str, *, merged: dict[tuple[int, int], int], max_rows: int | None = None) -> CellGrid:
    numbers = array("d")
    sheet.reset_dimensions()  # some programs save wrong dimensions, which would truncate the table

    def iter_records() -> Iterator[list[str]]:
        spans: dict[int, tuple[int, Any]] = {}
        for row_number, row in enumerate(islice(sheet.iter_rows(), max_rows), start=1):
            cells = {index: cell for index, cell in enumerate(row) if cell.value is not None}
            spans = {index: span for index, span in spans.items() if span[0] >= row_number}
            spans |= {
                index: (merged[row_number, index], cell)
                for index, cell in cells.items()
                if (row_number, index) in merged
            }
            if cells:
                cells |= {index: cell for index, (_, cell) in spans.items()}
            line = [cells.get(index) for index in range(max(cells, default=-1) + 1)]
            numbers.extend(np.nan if cell is None else cell_to_number(cell.value) for cell in line)
            yield ["" if cell is None else _format_cell(cell) for cell in line]

    return replace(build_grid(iter_records(), source), numbers=np.array(numbers))


def _format_cell(cell: Any) -> str:
    """Return the cell as displayed. An id such as 00123 is often the number 123 with the format 00000."""
    if type(cell.value) is int and re.fullmatch("0{2,}", cell.number_format or ""):
        return str(cell.value).zfill(len(cell.number_format))
    return cell_to_text(cell.value)
