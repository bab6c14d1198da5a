"""What every format renders: sections of sentences and tables, all in plain text that the renderer must escape."""

from dataclasses import dataclass


@dataclass(slots=True)
class Table:
    columns: list[str]
    rows: list[list[str]]
    text_columns: tuple[int, ...] = (0,)
    """Aligned left, and may wrap. The others hold numbers."""
    caption: str = ""


@dataclass(slots=True)
class Note:
    """How to read what is above it; shown quietly."""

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
    """Stable, for anchors and for placing charts."""
    heading: str
    """Empty for the verdict."""
    blocks: list[Block]


def table(columns: list[str], rows: list[list[str]], text_columns: tuple[int, ...] = (0,), caption: str = "") -> Table:
    """A table without the columns in which nothing is defined."""
    kept = [at for at in range(len(columns)) if at == 0 or any(row[at] not in ("", "-") for row in rows)]
    return Table(
        [columns[at] for at in kept],
        [[row[at] for at in kept] for row in rows],
        tuple(place for place, at in enumerate(kept) if at in text_columns),
        caption,
    )
