"""Fitting text into a chart, without knowing which font the browser will use."""

import unicodedata
from collections.abc import Iterator, Sequence
from math import tau
from typing import NamedTuple

import numpy as np

from pairspec.analysis.intervals import Floats
from pairspec.core.text import printable

FONT_SIZE, TICK_FONT_SIZE = 13, 11.5
"""As in page.css."""

# Upper bounds on the widths in DejaVu Sans, in ems. The other fonts that the page may get are narrower.
_WIDTHS = {
    character: width
    for width, characters in {
        0.34: " ',./:;IJ\\ijl|",
        0.46: '!"()-[]frt',
        0.64: "$*0123456789?EFLPSTY_`abcdeghknopqsuvxyz{}",
        0.7: "ABCKRVXZ",
        0.84: "#&+<=>DGHNOQU^w~",
        1.0: "%@MWm…æœжмфшщыю",
    }.items()
    for character in characters
}
# Clock directions around a dot, starting with right and left, where a label reads best.
_ANGLES = tau / 12 * np.array([0, 6, 1, 11, 5, 7, 2, 10, 4, 8, 3, 9])
_DISTANCES = (8, 17, 28, *range(42, 200, 16))

Position = tuple[float, float]


class DotLabel(NamedTuple):
    text: str
    position: Position
    anchor: str
    leader: tuple[Position, Position] | None
    """A line from the dot, if the label had to be put further away."""


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def text_width(text: str, size: float = FONT_SIZE) -> float:
    """An estimate that errs on the wide side."""
    return size * sum(_WIDTHS.get(each) or _other_width(each) for each in unicodedata.normalize("NFD", text))


def _other_width(character: str) -> float:
    """By Unicode category: combining marks, small letters, symbols such as emoji, and the rest, such as CJK."""
    if "\u1160" <= character <= "\u11ff":  # The later letters of a Korean syllable share the first one's square.
        return 0
    return {"Mn": 0, "Ll": 0.75, "So": 1.4}.get(unicodedata.category(character), 1.1)


def fitted(name: str, width: float) -> str:
    """The name, cut in the middle if it is too wide, since its end often tells it from the others."""
    name = shown = one_line(name)
    kept = min(len(name), int(width))
    while (needed := text_width(shown)) > width and kept > 2:
        kept = max(2, min(kept - 1, int(len(shown) * width / needed)))
        shown = f"{name[: kept - kept // 2]}…{name[-(kept // 2) :]}"
    return shown


def place_labels(
    dots: Sequence[Position],
    texts: Sequence[str],
    lines: Sequence[tuple[Position, Position]],
    corners: tuple[Position, Position],
) -> Iterator[DotLabel]:
    """Puts each label at the nearest place within `corners` where it covers no dot or label, and if it can, no line.

    The lines must be horizontal or vertical. A box is a row of left, top, right and bottom.
    """
    spots = np.array(dots)
    taken, surroundings = np.hstack([spots - 5, spots + 5]), np.hstack([spots - 14, spots + 14])
    strokes = np.hstack([np.min(lines, axis=1) - 1, np.max(lines, axis=1) + 1])
    directions = np.tile(np.column_stack([np.cos(_ANGLES), -np.sin(_ANGLES)]), (len(_DISTANCES), 1))
    distances = np.repeat(_DISTANCES, len(_ANGLES))
    for at, (dot, text) in enumerate(zip(dots, texts, strict=True)):
        half = np.array([text_width(text) / 2 + 1, FONT_SIZE / 2 + 1])
        ends = dot + directions * distances[:, None]
        centres = ends + half * np.clip(2 * directions, -1, 1)
        low, high = centres - half, centres + half
        outside = ((low < corners[0]) | (high > corners[1])).any(axis=1)
        penalty = distances + 0.4 * _overlap(low, high, strokes) + 1e4 * _overlap(low, high, taken) + 1e12 * outside
        # A label beside another run's dot would be read as that run's.
        penalty += _overlap(low, high, np.delete(surroundings, at, axis=0))
        best = int(np.argmin(penalty))
        taken = np.vstack([taken, [*low[best], *high[best]]])
        # The text is anchored at the end nearer its dot, so that it stays close in a narrower font.
        side = int(np.sign(directions[best, 0].round(2)))
        x, y = (centres[best] - (side * half[0], 0)).round(2).tolist()
        leader = (dot, tuple(ends[best].round(2).tolist())) if distances[best] > _DISTANCES[0] else None
        yield DotLabel(text, (x, y), ("middle", "start", "end")[side], leader)


def _overlap(low: Floats, high: Floats, boxes: Floats) -> Floats:
    """For each box from `low` to `high`, the area that it shares with `boxes`."""
    sides = np.minimum(high[:, None], boxes[:, 2:]) - np.maximum(low[:, None], boxes[:, :2])
    area: Floats = sides.clip(0).prod(axis=2).sum(axis=1)
    return area
