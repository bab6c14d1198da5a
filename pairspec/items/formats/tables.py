"""Tables as people save them: finding the header, and turning cells into fields."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from statistics import median_low
from typing import Any

from pairspec.core.errors import InputError, Problem, collect
from pairspec.core.files import MAX_FILE_BYTES, read_text
from pairspec.core.text import shorten
from pairspec.items.formats.cells import THOUSANDS_OR_DECIMALS, from_cell, parse_number, text_of
from pairspec.items.formats.columns import ITEM_COLUMNS, Columns, Row
from pairspec.items.formats.guessing import import_command

Cells = tuple[int, Sequence[str]]
"""A line number, and the text of each cell in the row that starts there."""

HEADER_WITHIN = 50
CONTINUED = "(continued)"
"""The header of a column that continues over-long cells from the column to its left."""
_SAMPLE_BYTES = 2**16
_ROWS_AT_ONCE = 1000


def filled(rows: Iterable[Cells]) -> Iterator[Cells]:
    return (row for row in rows if any(map(str.strip, row[1])))


def header_fit(cells: Sequence[str], columns: Columns) -> tuple[int, bool]:
    """How much a row looks like the header: how many known columns it names, and whether it fills several cells."""
    named = len(columns.known.intersection(columns.name(cell) for cell in cells if len(cell) < 200))
    return named if named >= min(2, len(columns.known)) else 0, sum(bool(cell.strip()) for cell in cells) > 1


def _header(top: Sequence[Cells], columns: Columns) -> Cells:
    """The row most like a header. If no row names known columns, one narrower than the table is taken for a title."""
    reach = {line: max((at for at, cell in enumerate(cells) if cell.strip()), default=0) for line, cells in top}
    usual = median_low(reach.values())

    def fit(row: Cells) -> tuple[int, bool, bool]:
        named, wide = header_fit(row[1], columns)
        return named, wide, named > 0 or reach[row[0]] >= usual

    return max(top, key=fit)


def table_rows(
    rows: Iterable[Cells], columns: Columns, file: str, problems: list[Problem], decimal_comma: bool = False
) -> Iterator[Row]:
    """The rows below the header. An empty cell is "" in a required or text column, and no field at all in another."""
    rows = filled(rows)
    top = list(islice(rows, HEADER_WITHIN))
    if not top:
        return
    header_line, header = _header(top, columns)
    places = _places(header, columns, file, header_line)
    if missing := columns.missing(places):
        message = columns.explain_missing(missing, places)
        if columns is ITEM_COLUMNS:
            below = (dict(zip(header, cells, strict=False)) for line, cells in top if line > header_line)
            message += f" {import_command(file, below)}"
        raise InputError(Problem(message, file, header_line))
    # Unnamed columns on the left are row numbers, as pandas and R write them.
    first = min(places.values(), default=0)
    continued = [at for at in reversed(range(first + 1, len(header))) if header[at] == CONTINUED]
    unnamed = [at for at in range(first, len(header)) if not header[at].strip()]
    blank = dict.fromkeys((name for name in places if name in (*columns.expected, *columns.texts)), "")
    readers = [(name, at, _reader(name, columns)) for name, at in places.items()]
    numbers = {name: at for name, at in places.items() if name in columns.numbers}
    marks: dict[str, tuple[int, str]] = {}
    for line, given in chain(top, rows):
        if line <= header_line or given == header or given == ["```"]:
            continue
        cells = list(given)
        strays = [*cells[len(header) :], *(cells[at] for at in unnamed if at < len(cells))]
        if stray := next(filter(str.strip, strays), None):
            remedy = "Name the column, or quote text and numbers that hold the separator."
            collect(problems, Problem(f"'{shorten(stray, 40)}' is in a column with no name. {remedy}", file, line))
            continue
        cells += [""] * (len(header) - len(cells))
        for at in continued:
            cells[at - 1] += cells[at]
        row: dict[str, Any] = blank | {name: read(cells[at]) for name, at, read in readers if cells[at].strip()}
        for name, at in numbers.items():
            if cells[at].count(",") == 1 and "." not in cells[at].partition(",")[2]:
                with suppress(ValueError):
                    row[name] = parse_number(cells[at], decimal_comma)
                    marks.setdefault(",", (line, cells[at]))
            elif THOUSANDS_OR_DECIMALS.fullmatch(cells[at]):
                marks.setdefault(".", (line, cells[at]))
        yield line, row
    if len(marks) == 2:
        line, number = marks["."]
        message = f"'{number}' may mean thousands, as line {marks[','][0]} has a decimal comma. Use one decimal mark."
        collect(problems, Problem(message, file, line))


def _reader(name: str, columns: Columns) -> Callable[[str], Any]:
    if name in columns.texts:
        return text_of
    # In a required column, `null` is the user's label and not a missing value.
    return (lambda cell: cell if cell == "null" else from_cell(cell)) if name in columns.expected else from_cell


def _places(header: Sequence[str], columns: Columns, file: str, line: int) -> dict[str, int]:
    named = {at: cell for at, cell in enumerate(header) if cell.strip() and cell != CONTINUED}
    try:
        names = columns.names(map(text_of, named.values()))
    except ValueError as error:
        raise InputError(Problem(f"the column {error}", file, line)) from None
    return dict(zip(names, named, strict=True))


def read_delimited(path: Path, columns: Columns, problems: list[Problem], encoding: str | None) -> Iterator[Row]:
    data = read_text(path, encoding).encode()
    dialect = dialect_of(path, data, columns)
    rows = parse_cells(data, str(path), **dialect)
    return table_rows(rows, columns, str(path), problems, decimal_comma=dialect["delimiter"] == ";")


@contextmanager
def _long_cells() -> Iterator[None]:
    """Raise the csv module's limit on cell size, and restore it afterwards, since it is process-wide."""
    usual = csv.field_size_limit(MAX_FILE_BYTES)
    try:
        yield
    finally:
        csv.field_size_limit(usual)


@_long_cells()
def dialect_of(path: Path, data: bytes, columns: Columns) -> dict[str, Any]:
    """Arguments for `csv.reader`. The separator is the one that reveals the header, or else splits the most rows."""
    separators = "\t,;|" if path.suffix.lower() == ".tsv" else ",;\t|"
    sample = data[:_SAMPLE_BYTES]

    def fit(separator: str) -> tuple[int, float, bool]:
        top = [cells for _, cells in _top(sample, separator, padded=True)]
        fits = [header_fit(cells, columns) for cells in top]
        split = sum(len(cells) > 1 for cells in top) / len(top)
        # A separator found in under half of the rows may be just punctuation.
        return max(fits)[0], max(split, 0.5), fits[0][1]

    separator = max(separators, key=fit)
    _, header = _header(_top(sample, separator, padded=False), columns)
    padded = any(cell.startswith(" ") for cell in header[1:])
    if separator == "\t" and _is_unquoted(data):
        return {"delimiter": "\t", "quoting": csv.QUOTE_NONE}
    return {"delimiter": separator, "skipinitialspace": padded, "strict": True}


def _lines(data: bytes) -> Iterator[str]:
    # A sample may end inside a character.
    return io.TextIOWrapper(io.BytesIO(data), "utf-8", errors="ignore", newline="")


def _top(sample: bytes, separator: str, padded: bool) -> list[Cells]:
    rows = filled(enumerate(csv.reader(_lines(sample), delimiter=separator, skipinitialspace=padded)))
    return list(islice(rows, HEADER_WITHIN)) or [(0, [])]


def _is_unquoted(data: bytes) -> bool:
    """Whether quotes are ordinary text, as in many research TSVs: parsing as CSV fails, and each line is a full row."""
    with suppress(csv.Error):
        for _ in csv.reader(_lines(data), delimiter="\t", strict=True):
            pass
        return False
    return len({line.count("\t") for line in _lines(data) if line.strip()}) == 1


def parse_cells(data: bytes, file: str, **dialect: Any) -> Iterator[Cells]:
    reader = csv.reader(_lines(data), **dialect)
    line = 1
    try:
        while True:
            rows = []
            with _long_cells():
                for cells in islice(reader, _ROWS_AT_ONCE):
                    rows.append((line, cells))
                    line = reader.line_num + 1
            if not rows:
                return
            yield from rows
    except csv.Error:
        message = 'a quoted cell in this row is not closed properly. Close it, and write each " inside it as "".'
        raise InputError(Problem(message, file, line)) from None
