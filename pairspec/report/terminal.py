"""Sections as text that fits a terminal."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest

from rich.cells import cell_len, chop_cells

from pairspec.core.text import printable
from pairspec.report.document import Note, Section, Table, Verbatim

_GAP = "  "
_NARROWEST_TEXT = 22
_BOLD, _DIM = "1", "2"


def render_text(sections: Sequence[Section], width: int = 80, colour: bool = False) -> str:
    def styled(line: str, style: str) -> str:
        return f"\x1b[{style}m{line}\x1b[0m" if colour and style and line else line

    parts = ["\n".join(styled(*line) for line in _lines(section, width)) for section in sections]
    return "\n\n".join(parts) + "\n"


def _lines(section: Section, width: int) -> Iterator[tuple[str, str]]:
    """(text, style) for each line."""
    if section.heading:
        yield from ((line, _BOLD) for line in _wrap(_clean(section.heading), width))
    for at, block in enumerate(section.blocks):
        if (
            at
            and not isinstance(block, Note | Verbatim)
            and (isinstance(block, Table) or not isinstance(section.blocks[at - 1], str))
        ):
            yield "", ""
        if isinstance(block, Table):
            yield from _table_lines(block, width)
        elif isinstance(block, Verbatim):
            yield from ((line, "") for line in printable(block.text).split("\n"))
        elif isinstance(block, Note):
            yield from ((line, _DIM) for line in _wrap(_clean(block.text), width))
        else:
            yield from ((line, "" if at or section.heading else _BOLD) for line in _wrap(_clean(block), width))


def _clean(text: str) -> str:
    return printable(" ".join(text.split()))


def _wrap(text: str, width: int) -> list[str]:
    if cell_len(text) <= width:
        return [text]
    lines = textwrap.wrap(text, width, break_on_hyphens=False)
    return [piece for line in lines for piece in chop_cells(line, width)]


def _table_lines(table: Table, width: int) -> Iterator[tuple[str, str]]:
    columns = list(map(_clean, table.columns))
    rows = [list(map(_clean, row)) for row in table.rows]
    widths = _widths(columns, rows, table.text_columns, width)
    below: list[str] = [""] * len(rows)
    if _is_cramped(widths, table.text_columns, width):
        heading = columns.pop()
        below = [text and f"{heading}: {text}" for text in map(list.pop, rows)]
        widths = _widths(columns, rows, table.text_columns, width)
    while _span(widths) > width and (
        wide := [at for at in range(len(widths)) if at in table.text_columns and widths[at] > _NARROWEST_TEXT]
    ):
        widths[max(wide, key=widths.__getitem__)] -= 1

    def laid_out(cells: list[str], shown: list[int], heading: bool = False) -> Iterator[str]:
        wrapped = [_wrap(cells[at], widths[at]) for at in shown]
        if heading:
            height = max(map(len, wrapped))
            wrapped = [[""] * (height - len(lines)) + lines for lines in wrapped]
        for line in zip_longest(*wrapped, fillvalue=""):
            padded = []
            for at, text in zip(shown, line, strict=True):
                padding = " " * (widths[at] - cell_len(text))
                padded.append(text + padding if at in table.text_columns else padding + text)
            yield _GAP.join(padded).rstrip()

    if table.caption:
        yield from ((line, "") for line in _wrap(_clean(table.caption), width))
    for number, shown in enumerate(_panels(widths, width)):
        if number:
            yield "", ""
        yield from ((line, _DIM) for line in laid_out(columns, shown, heading=True))
        yield _GAP.join("-" * widths[at] for at in shown), _DIM
        for row, text in zip(rows, below, strict=True):
            yield from ((line, "") for line in laid_out(row, shown))
            if text and not number:
                yield from ((_GAP + line, "") for line in _wrap(text, width - len(_GAP)))


def _span(widths: list[int]) -> int:
    return sum(widths) + len(_GAP) * (len(widths) - 1)


def _is_cramped(widths: list[int], text_columns: tuple[int, ...], width: int) -> bool:
    """Whether the last column is text that would read better under its row than beside it."""
    last = len(widths) - 1
    return last > 1 and last in text_columns and widths[last] > _NARROWEST_TEXT // 2 and _span(widths) > width


def _widths(columns: list[str], rows: list[list[str]], text_columns: tuple[int, ...], width: int) -> list[int]:
    """The width of each column. If the table is too wide, wrap the headings first, and then the text columns."""
    cells = [[row[at] for row in rows] for at in range(len(columns))]
    whole = [max(map(cell_len, [*column, "--"])) for column in cells]
    widths = [min(max(cell, cell_len(heading)), width) for cell, heading in zip(whole, columns, strict=True)]
    headings = [min(_longest_word([heading]), _NARROWEST_TEXT) for heading in columns]

    def narrow(text_width: Callable[[int], int]) -> None:
        floors = [max(headings[at], text_width(at) if at in text_columns else whole[at]) for at in range(len(columns))]
        for _ in range(_span(widths) - width):
            slack, at = max((widths[at] - floor, at) for at, floor in enumerate(floors))
            widths[at] -= slack > 0

    narrow(whole.__getitem__)
    narrow(lambda at: max(_longest_word(cells[at]), whole[at] // 3 if whole[at] < width else width // 2))
    return widths


def _longest_word(texts: list[str]) -> int:
    return max((cell_len(word) for text in texts for word in text.split()), default=0)


def _panels(widths: list[int], width: int) -> Iterator[list[int]]:
    """Split a table that is too wide into several that fit. Each repeats the first column."""
    shown = [0]
    for at in range(1, len(widths)):
        if len(shown) > 1 and sum(widths[column] + len(_GAP) for column in shown) + widths[at] > width:
            yield shown
            shown = [0]
        shown.append(at)
    yield shown
