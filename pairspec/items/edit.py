"""The edit between two halves, word by word."""

import re
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from pairspec.items.item import State, state_text

# Thai, Lao, Myanmar, Khmer, kana and Han are written without spaces, so each character counts as a word.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef"
_WORD = re.compile(rf"\s*(?:[{UNSPACED}]|[^\s{UNSPACED}]+)\s*")
_ASCII_WORD = re.compile(r"\s*\S+\s*")


class Span(NamedTuple):
    """A stretch of text as it stands in each half. Joined in order, spans give back both texts."""

    a: str
    b: str
    changed: bool


class Edit(NamedTuple):
    spans: list[Span]
    kept: float
    """The share of both halves' words that they have in common."""
    size: int
    """Words changed, counting the longer side of each change."""

    @property
    def changes(self) -> list[Span]:
        return [span for span in self.spans if span.changed]


def split_words(text: str) -> list[str]:
    """Words with the white space around them."""
    return (_ASCII_WORD if text.isascii() else _WORD).findall(text)


def edit_between(a: State, b: State) -> Edit:
    left, right = split_words(state_text(a)), split_words(state_text(b))
    blocks = LCSseq.editops(list(map(str.strip, left)), list(map(str.strip, right))).as_matching_blocks()
    spans = []
    at_left = at_right = shared = size = 0
    for block in blocks:
        if block.a > at_left or block.b > at_right:
            spans.append(Span("".join(left[at_left : block.a]), "".join(right[at_right : block.b]), True))
            size += max(block.a - at_left, block.b - at_right)
        at_left, at_right = block.a + block.size, block.b + block.size
        if block.size:
            spans.append(Span("".join(left[block.a : at_left]), "".join(right[block.b : at_right]), False))
            shared += block.size
    words = len(left) + len(right)
    return Edit(spans, 2 * shared / words if words else 1.0, size)
