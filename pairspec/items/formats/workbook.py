"""Excel workbooks."""

import datetime
import io
import json
import re
import warnings
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from operator import itemgetter
from pathlib import Path
from typing import Any

import openpyxl
import xlsxwriter
from openpyxl.utils import column_index_from_string

from pairspec.core.errors import InputError, PairsError, Problem
from pairspec.core.files import read_bytes, replacing
from pairspec.core.text import shorten
from pairspec.items.formats.cells import from_cell
from pairspec.items.formats.columns import Columns, Row
from pairspec.items.formats.tables import CONTINUED, HEADER_WITHIN, Cells, filled, header_fit, table_rows

MAX_UNPACKED_BYTES = 2**29
MAX_GROWTH = 1000
# Excel's own limits. A cell takes 32,767 UTF-16 units, and a character may need two.
MAX_ROWS, MAX_COLUMNS, CELL_CHARACTERS = 1_048_576, 16_384, 16_383

_ESCAPE = re.compile(r"_x(?![dD][89a-fA-F])([0-9a-fA-F]{4})_")
_ZERO_PADDED = re.compile("00+")
_MERGED = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+)(\d+):[A-Z]+(\d+)["']\s*/?>""")


def read_workbook(path: Path, columns: Columns, problems: list[Problem]) -> Iterator[Row]:
    return table_rows(sheet_with(columns, path)[1], columns, str(path), problems)


def sheet_with(columns: Columns, path: Path) -> tuple[str, list[Cells]]:
    """The name and rows of the one visible sheet that has the columns. Formulas give the values saved with them."""
    sheets = read_sheets(path)

    def fit(name: str) -> int:
        return max(header_fit(cells, columns)[0] for _, cells in islice(sheets[name], HEADER_WITHIN))

    ranked = sorted(sheets, key=lambda name: (fit(name), len(sheets[name])), reverse=True)
    if len(ranked) > 1 and fit(ranked[1]) >= max(1, min(len(columns.required), fit(ranked[0]))):
        message = f"the sheets '{ranked[0]}' and '{ranked[1]}' both have the columns. Save each as a file of its own."
        raise InputError(Problem(message, str(path)))
    return (ranked[0], sheets[ranked[0]]) if ranked else ("", [])


def _allowance(packed: bytes) -> int:
    return min(MAX_UNPACKED_BYTES, MAX_GROWTH * len(packed))


def _unpacked_size(packed: bytes) -> int:
    return sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(packed)).infolist())


def _row_size(cells: Sequence[str]) -> int:
    # The archive's size does not bound this: one shared string can fill many cells, and a distant cell pads its row.
    return 32 * len(cells) + sum(map(len, cells))


def read_sheets(path: Path) -> dict[str, list[Cells]]:
    data = read_bytes(path)
    allowance = _allowance(data)
    too_large = f"unpacks past the limit of 512 MiB or {MAX_GROWTH:,} times its size. Save the sheet as CSV."
    sheets: dict[str, list[Cells]] = {}
    try:
        if _unpacked_size(data) > allowance:
            raise InputError(Problem(too_large, str(path)))
        with warnings.catch_warnings(action="ignore"):  # openpyxl warns of styles and extensions that it drops.
            workbook: Any = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
            for sheet in (sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"):
                sheet.reset_dimensions()  # The stated size is often wrong, and rows would be padded to it.
                rows: list[Cells] = []
                for line, cells in enumerate(sheet.iter_rows(), 1):
                    texts = ["" if cell.value is None else _text(cell) for cell in cells]
                    allowance -= _row_size(texts)
                    if allowance < 0 or line > MAX_ROWS:
                        raise InputError(Problem(too_large, str(path)))
                    rows += filled([(line, texts)])
                for size in _fill_merged(rows, sheet):
                    if (allowance := allowance - size) < 0:
                        raise InputError(Problem(too_large, str(path)))
                if rows:
                    sheets[sheet.title] = rows
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged part raises.
        remedy = "Save it again as .xlsx, without a password."
        raise InputError(Problem(f"not a readable workbook ({shorten(str(error))}). {remedy}", str(path))) from None
    return sheets


def _fill_merged(rows: list[Cells], sheet: Any) -> Iterator[int]:
    """Repeat a merged cell in each row that it spans, and yield the size of every row so changed."""
    with sheet._get_source() as source:  # In read-only mode, openpyxl does not report merged cells.
        merges = _MERGED.findall(source.read())
    for letters, first, last in merges:
        column = column_index_from_string(letters.decode()) - 1
        top = bisect_left(rows, int(first), key=itemgetter(0))
        if top < len(rows) and rows[top][0] == int(first) and column < len(rows[top][1]):
            for at in range(top + 1, bisect_right(rows, int(last), key=itemgetter(0))):
                line, cells = rows[at]
                padding = [""] * (column - len(cells))
                rows[at] = line, [*cells[:column], *padding, rows[top][1][column], *cells[column + 1 :]]
                yield _row_size(rows[at][1])


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str):
        return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), value) if "_x" in value else value
    if isinstance(value, datetime.datetime) and value.time() == datetime.time.min:
        return value.date().isoformat()
    if type(value) is int and _ZERO_PADDED.fullmatch(cell.number_format):
        return str(value).zfill(len(cell.number_format))
    return json.dumps(value) if isinstance(value, int | float) else str(value)


def write_workbook(table: Sequence[Sequence[str]], path: Path) -> None:
    """Write text and numbers, never formulas. Text that is too long for one cell continues in extra columns."""
    spans = [max(1, -(-max(map(len, column)) // CELL_CHARACTERS)) for column in zip(*table, strict=True)]
    if len(table) > MAX_ROWS or sum(spans) > MAX_COLUMNS:
        raise PairsError(f"{path}: a sheet holds {MAX_ROWS:,} rows of {MAX_COLUMNS:,} cells. Write .csv or .jsonl.")
    packed = io.BytesIO()
    with xlsxwriter.Workbook(packed, {"constant_memory": True, "use_zip64": True}) as workbook:
        sheet = workbook.add_worksheet()
        sheet.freeze_panes(1, 0)
        sheet.set_row(0, None, workbook.add_format({"bold": True}))
        starts = [0, *accumulate(spans[:-1])]
        for column, span, sample in zip(starts, spans, zip(*table[:100], strict=True), strict=True):
            sheet.set_column(column, column, min(60, max(map(len, sample)) + 2))
            sheet.write_row(0, column + 1, [CONTINUED] * (span - 1))
        for row, cells in enumerate(table):
            for column, cell in zip(starts, cells, strict=True):
                if _is_exact_number(cell):
                    sheet.write_number(row, column, float(cell))
                else:
                    for part, start in enumerate(range(0, len(cell), CELL_CHARACTERS)):
                        sheet.write_string(row, column + part, cell[start : start + CELL_CHARACTERS])
    data = packed.getvalue()
    if max(_unpacked_size(data), sum(map(_row_size, table))) > _allowance(data):
        raise PairsError(f"{path}: the workbook would be too large to read back. Write .csv or .jsonl.")
    with replacing(path) as scratch:
        scratch.write_bytes(data)


def _is_exact_number(cell: str) -> bool:
    """Whether Excel, with its 15 digits, would give the number back spelt the same."""
    return len(cell) < 25 and type(from_cell(cell)) in (int, float) and f"{float(cell):.15g}" == cell
