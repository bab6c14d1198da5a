"""Text that the page can link and highlight. To every other format it is an ordinary string."""

from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import urlencode

View = dict[str, str]
"""Which examples to show. The keys are those of `DEFAULTS` in html/filters.js."""


class Piece(NamedTuple):
    text: str
    href: str = ""
    half: str = ""
    """`a` or `b` if this is the edited text of that half. `rich` puts such a piece in square brackets."""


class Rich(str):
    pieces: list[Piece]


def rich(parts: Iterable[str | Piece]) -> Rich:
    pieces = [piece for part in parts for piece in ([part] if isinstance(part, Piece) else pieces_of(part))]
    text = Rich("".join(f"[{piece.text}]" if piece.half else piece.text for piece in pieces))
    text.pieces = pieces
    return text


def pieces_of(text: str) -> list[Piece]:
    return text.pieces if isinstance(text, Rich) else [Piece(text)]


def link(text: str, **view: str) -> Rich:
    """Text that leads to the examples behind it."""
    return rich([Piece(text, f"#examples?{urlencode(view, errors='backslashreplace')}")])


def counted(text: str, number: float | None, **view: str) -> str:
    """A link to the examples that `number` counts, or plain text if there are none."""
    return link(text, **view) if number else text


def score(text: str, share: float | None, **view: str) -> str:
    """An accuracy that links to its mistakes, or to the right answers if it is 100%."""
    return text if share is None else link(text, show="passed" if share == 1 else "failed", **view)


def linked_list(parts: Iterable[str], separator: str = ", ") -> Rich:
    return rich([piece for part in parts for piece in (separator, part)][1:])
