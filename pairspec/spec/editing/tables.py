"""Items' cells changed in CSV, TSV and xlsx files. Every other cell keeps its spelling."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, islice, pairwise, zip_longest
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape
from zipfile import ZipFile

from pairspec.items.cells import to_cell
from pairspec.items.columns import ITEM_COLUMNS
from pairspec.items.files import read_bytes
from pairspec.items.tables import HEADER_WITHIN, Cells, dialect_of, filled, header_fit, parse_cells
from pairspec.spec.editing.outline import Outline
from pairspec.spec.editing.splices import LINE, REMOVE, Reorder, Splice, cannot_edit, spliced

RowChanges = Mapping[int | None, Mapping[str, Any] | None]
"""By the line that a row starts on: its new fields, or None to remove it."""

_SHEET_CELL = re.compile(r"<((?:\w+:)?)c\s([^>]*?)(?:/>|>(.*?)</\1c>)", re.DOTALL)
_ATTRIBUTE = re.compile(r"""([\w:]+)=["']([^"']*)""")
# What XML cannot hold, and an underscore that would be read as the start of such an escape.
_EXCEL_ESCAPED = re.compile(r"[\x00-\x08\x0b-\x1f]|_(?=x[0-9a-fA-F]{4}_)")


def delimited_splices(path: Path, text: str, changes: RowChanges) -> Iterator[Splice]:
    """A field that the table lacks becomes its last column."""
    data, lines = text.encode(), LINE.findall(text)
    dialect = dialect_of(path, data, ITEM_COLUMNS)
    separator, rows = dialect["delimiter"], list(parse_cells(data, str(path), **dialect))
    starts = [0, *accumulate(map(len, lines))]
    spans = pairwise([*(starts[line - 1] for line, _ in rows), len(text)])
    header_line, header = _header(filled(rows))
    names = list(map(ITEM_COLUMNS.name, header))
    given = {name for fields in changes.values() for name, value in (fields or {}).items() if value is not REMOVE}
    added = sorted(given.difference(names))
    for (line, cells), (start, end) in zip(rows, spans, strict=True):
        if line < header_line or not cells or not (added or line in changes):
            continue
        if (fields := changes.get(line, {})) is None:
            yield Splice(start, end)
            continue
        record = text[start:end].rstrip("\r\n")
        spellings = list(_spellings(record, cells, dialect))
        all_quoted = all(spelling.startswith('"') for spelling in spellings)
        spellings += [""] * (len(header) - len(cells))
        spellings[len(header) : len(header)] = added if cells == header else [""] * len(added)
        for at, (name, cell) in enumerate(zip_longest(names + added, cells[: len(header)], fillvalue="")):
            if name in fields and (new := _new_cell(path, cell, fields[name])) != cell:
                quoted = all_quoted or spellings[at].lstrip().startswith('"') or set(new) & set(f'{separator}"\r\n')
                padding = " " * (at > 0 and dialect.get("skipinitialspace", False))
                spellings[at] = padding + (_quoted(new) if quoted and "quoting" not in dialect else new)
        yield Splice(start, start + len(record), separator.join(spellings))


def changed_workbook(path: Path, changes: RowChanges) -> bytes:
    """Existing cells, changed in the sheet's XML: saving with openpyxl would drop charts and formulas' values."""
    from openpyxl.reader.excel import ExcelReader
    from openpyxl.utils import get_column_letter

    from pairspec.items.workbook import sheet_with

    title, rows = sheet_with(ITEM_COLUMNS, path)
    names = list(map(ITEM_COLUMNS.name, _header(rows)[1]))
    texts = {
        f"{get_column_letter(column)}{line}": _new_cell(path, cell, fields[name])
        for line, cells in rows
        if (fields := changes.get(line))
        for column, (name, cell) in enumerate(zip(names, cells, strict=False), 1)
        if name in fields
    }

    def rewritten(cell: re.Match[str]) -> str:
        prefix, attributes = cell[1], dict(_ATTRIBUTE.findall(cell[2]))
        if (place := attributes.get("r", "")) not in texts:
            return cell[0]
        if f"<{prefix}f" in (cell[3] or ""):
            raise cannot_edit(path, f"the formula in {place}")
        text = escape(_EXCEL_ESCAPED.sub(lambda found: f"_x{ord(found[0]):04X}_", texts[place]))
        content = f'<{prefix}is><{prefix}t xml:space="preserve">{text}</{prefix}t></{prefix}is>'
        return f'<{prefix}c r="{place}" s="{attributes.get("s", 0)}" t="inlineStr">{content}</{prefix}c>'

    book: Any = ExcelReader(io.BytesIO(read_bytes(path)), read_only=True, keep_links=False)
    book.read_manifest()
    book.read_workbook()
    target = next(link.target for sheet, link in book.parser.find_sheets() if sheet.name == title)
    packed = io.BytesIO()
    with book.archive as old, ZipFile(packed, "w") as new:
        for part in old.infolist():
            data = old.read(part)
            if part.filename == target:
                data = _SHEET_CELL.sub(rewritten, data.decode(errors="surrogateescape")).encode(
                    errors="surrogateescape"
                )
            new.writestr(part, data)
    return packed.getvalue()


def _header(rows: Iterable[Cells]) -> Cells:
    return max(islice(rows, HEADER_WITHIN), key=lambda row: header_fit(row[1], ITEM_COLUMNS))


def _spellings(record: str, cells: Sequence[str], dialect: Mapping[str, Any]) -> Iterator[str]:
    """Each cell as it is typed in the record."""
    at = 0
    for cell in cells:
        start = at
        while dialect.get("skipinitialspace") and record.startswith(" ", at):
            at += 1
        at += len(_quoted(cell) if record.startswith('"', at) and "quoting" not in dialect else cell)
        yield record[start:at]
        at += 1


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def _new_cell(path: Path, cell: str, value: Any) -> str:
    if not isinstance(value, Reorder):
        return "" if value is REMOVE else to_cell(value)
    if cell.lstrip().startswith(("[", "{")):
        outline = Outline(cell, str(path))
        return spliced(cell, outline.reorder(outline.root, value.order))
    for mark in "\n|;,":
        parts = cell.split(mark)
        if len(entries := [part.strip() for part in parts if part.strip()]) == len(value.order):
            moved = (entries[at] for at in value.order)
            return mark.join(part.replace(part.strip(), next(moved)) if part.strip() else part for part in parts)
    raise cannot_edit(path, "the way that its options are listed")
