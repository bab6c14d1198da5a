"""Sections of sentences and tables, which every format renders. All text is unescaped, so renderers must escape it."""

from dataclasses import dataclass


@dataclass(slots=True)
class Table:
    columns: list[str]
    rows: list[list[str]]
    text_columns: tuple[int, ...] = (0,)
    """The columns that hold text, which is aligned left and may wrap. The others hold numbers."""
    caption: str = ""


@dataclass(slots=True)
class Note:
    """An explanation of the block above it, shown in a muted style."""

    text: str


@dataclass(slots=True)
class Verbatim:
    """Text whose line breaks and spaces matter."""

    text: str


class Bullet(str):
    """An entry of a list. Its text starts with "- "."""


Block = str | Table | Note | Verbatim


@dataclass(slots=True)
class Section:
    key: str
    """A stable id, which the page uses for anchors and for placing charts."""
    heading: str
    """Empty for the verdict."""
    blocks: list[Block]


def table(columns: list[str], rows: list[list[str]], text_columns: tuple[int, ...] = (0,), caption: str = "") -> Table:
    """A table without its empty columns."""
    kept = [at for at in range(len(columns)) if at == 0 or any(row[at] not in ("", "-") for row in rows)]
    return Table(
        [columns[at] for at in kept],
        [[row[at] for at in kept] for row in rows],
        tuple(place for place, at in enumerate(kept) if at in text_columns),
        caption,
    )
