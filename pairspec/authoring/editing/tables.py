"""Changes items' cells in CSV, TSV and xlsx files, leaving every other cell as it is."""

import csv
import io
from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from pairspec.authoring.editing.files import REMOVE, Reorder, cannot_edit
from pairspec.authoring.editing.yaml_document import reordered_text
from pairspec.core.files import read_bytes
from pairspec.items.formats.cells import to_cell
from pairspec.items.formats.columns import ITEM_COLUMNS
from pairspec.items.formats.tables import HEADER_WITHIN, Cells, dialect_of, filled, header_fit, parse_cells

RowChanges = Mapping[int | None, Mapping[str, Any] | None]
"""Each row's new fields, by the line that the row starts on. None removes the row."""

# The parts of a workbook that openpyxl writes back as they were.
_KEPT_PARTS = (
    *("[Content_Types]", "_rels/", "docProps/", "xl/_rels/", "xl/workbook", "xl/worksheets/"),
    *("xl/sharedStrings", "xl/styles", "xl/theme/", "xl/tables/", "xl/printerSettings/"),
)


def changed_delimited(path: Path, text: str, changes: RowChanges) -> str:
    """A new field is added as the last column. Rows that do not change keep their exact text."""
    data, lines = text.encode(), list(io.StringIO(text, newline=""))
    dialect = dialect_of(path, data, ITEM_COLUMNS)
    rows = list(parse_cells(data, str(path), **dialect))
    header_line, header = _header(filled(rows))
    names = list(map(ITEM_COLUMNS.name, header))
    given = {name for fields in changes.values() for name, value in (fields or {}).items() if value is not REMOVE}
    added = sorted(given.difference(names))
    written = io.StringIO(newline="")
    for (line, cells), end in zip(rows, [*(line for line, _ in rows[1:]), len(lines) + 1], strict=True):
        typed, fields = "".join(lines[line - 1 : end - 1]), changes.get(line, {})
        if line < header_line or not cells or (fields == {} and not added):
            written.write(typed)
        elif fields is not None:
            new = [*cells[: len(header)], *[""] * (len(header) - len(cells))]
            new += [*(added if cells == header else [""] * len(added)), *cells[len(header) :]]
            for at, name in enumerate(names + added):
                new[at] = _new_cell(path, new[at], fields[name]) if name in fields else new[at]
            written.write(_record(path, new, typed, dialect))
    return written.getvalue()


def _record(path: Path, cells: list[str], typed: str, dialect: Mapping[str, Any]) -> str:
    """Formats a row with the same quoting and line ending as its `typed` original."""
    record = typed.rstrip("\r\n")
    is_quoted = record.startswith('"') and record.endswith('"')
    quoting = dialect.get("quoting", csv.QUOTE_ALL if is_quoted else csv.QUOTE_MINIMAL)
    written = io.StringIO(newline="")
    try:
        quote = None if quoting == csv.QUOTE_NONE else '"'
        csv.writer(written, delimiter=dialect["delimiter"], quoting=quoting, quotechar=quote).writerow(cells)
    except csv.Error:
        raise cannot_edit(path, "the lack of quotes around its cells") from None
    return written.getvalue().removesuffix("\r\n") + typed[len(record) :]


def changed_workbook(path: Path, changes: RowChanges) -> bytes:
    """Changes existing cells only. Refuses a workbook with content that openpyxl would lose on saving."""
    import openpyxl
    from openpyxl.utils.exceptions import IllegalCharacterError

    from pairspec.items.formats.workbook import sheet_with

    title, rows = sheet_with(ITEM_COLUMNS, path)
    data = io.BytesIO(read_bytes(path))
    if not all(name.startswith(_KEPT_PARTS) or name.endswith("/") for name in ZipFile(data).namelist()):
        raise cannot_edit(path, "its charts, pictures, comments or formulas")
    workbook = openpyxl.load_workbook(data, rich_text=True)
    if any(cell.data_type == "f" for sheet in workbook.worksheets for row in sheet.iter_rows() for cell in row):
        raise cannot_edit(path, "the saved values of its formulas")
    names = list(map(ITEM_COLUMNS.name, _header(rows)[1]))
    for line, cells in rows:
        for column, (name, text) in enumerate(zip(names, cells, strict=False), 1):
            if name in (fields := changes.get(line) or {}):
                try:
                    workbook[title].cell(line, column, _new_cell(path, text, fields[name]))
                except (AttributeError, IllegalCharacterError):
                    raise cannot_edit(path, "merged cells or control characters") from None
    workbook.save(saved := io.BytesIO())
    return saved.getvalue()


def _header(rows: Iterable[Cells]) -> Cells:
    return max(islice(rows, HEADER_WITHIN), key=lambda row: header_fit(row[1], ITEM_COLUMNS))


def _new_cell(path: Path, cell: str, value: Any) -> str:
    if isinstance(value, Reorder):
        return reordered_text(cell, value.order, str(path))
    return "" if value is REMOVE else to_cell(value)
