"""The edit between two halves, word by word."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import LCSseq, Levenshtein, Postfix, Prefix

from pairspec.core.text import shorten
from pairspec.items.item import State, state_text

# Thai, Lao, Myanmar, Khmer, kana and Han are written without spaces, so each character counts as a word.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef"
_WORD = re.compile(rf"\s*(?:[{UNSPACED}]|[^\s{UNSPACED}]+)\s*")
_ASCII_WORD = re.compile(r"\s*\S+\s*")
_MARKS = re.compile(r"(\[-.*?-\])|(\{\+.*?\+\})", re.DOTALL)
_CONTEXT, _LONGEST_CHANGE, _LONGEST_LINE = 30, 60, 300

MOST_ALIGNED = 2000
"""If more words than this differ, the whole differing range counts as one change, since aligning is quadratic."""


class Span(NamedTuple):
    """A piece of text as it appears in each half. Joining the spans in order gives back both texts."""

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

    @property
    def marked(self) -> str:
        """The first changes on one line, with some context: `kept [-half a-]{+half b+} kept`."""
        line = ""
        for at, span in enumerate(self.spans):
            part = _marked_change(span) if span.changed else _context(span.a, at > 0, at < len(self.spans) - 1)
            if len(line) + len(part) > _LONGEST_LINE:
                return f"{line}..."
            line += f"{part} "
        return line.rstrip()


def _marked_change(span: Span) -> str:
    removed, added = shorten(span.a, _LONGEST_CHANGE), shorten(span.b, _LONGEST_CHANGE)
    return (removed and f"[-{removed}-]") + (added and f"{{+{added}+}}")


def _context(text: str, after_change: bool, before_change: bool) -> str:
    text = " ".join(text.split())
    if len(text) <= 2 * _CONTEXT:
        return text
    head = text[:_CONTEXT].split(" ") if after_change else []
    tail = text[-_CONTEXT:].split(" ") if before_change else []
    # The outermost words may have been cut through.
    return " ".join([*(head[:-1] or head), "...", *(tail[1:] or tail)])


def marked_parts(marked: str) -> Iterator[tuple[str, str]]:
    """Split `Edit.marked` into pieces, each with the half that it is in: "a", "b", or "" for both."""
    for at, part in enumerate(_MARKS.split(marked)):
        if part:
            yield part, ("", "a", "b")[at % 3]


def _split_words(text: str) -> list[str]:
    """Words with the white space around them."""
    return (_ASCII_WORD if text.isascii() else _WORD).findall(text)


def edit_between(a: State, b: State) -> Edit:
    left, right = _split_words(state_text(a)), _split_words(state_text(b))
    spans = []
    at_left = at_right = shared = size = 0
    for start_left, start_right, length in _shared_runs(list(map(str.strip, left)), list(map(str.strip, right))):
        if start_left > at_left or start_right > at_right:
            spans.append(Span("".join(left[at_left:start_left]), "".join(right[at_right:start_right]), True))
            size += max(start_left - at_left, start_right - at_right)
        at_left, at_right = start_left + length, start_right + length
        if length:
            spans.append(Span("".join(left[start_left:at_left]), "".join(right[start_right:at_right]), False))
            shared += length
    words = len(left) + len(right)
    return Edit(spans, 2 * shared / words if words else 1.0, size)


def _shared_runs(a: list[str], b: list[str]) -> list[tuple[int, int, int]]:
    """The matching blocks, as (start in a, start in b, length). The last one ends at the end of both lists."""
    start = Prefix.similarity(a, b)
    end = Postfix.similarity(a[start:], b[start:])
    if min(len(a), len(b)) - start - end <= MOST_ALIGNED:
        steps = LCSseq.editops(a, b)
    elif (distance := Levenshtein.distance(a, b, score_cutoff=MOST_ALIGNED)) <= MOST_ALIGNED:
        steps = Levenshtein.editops(a, b, score_hint=distance)  # The hint confines the search to a narrow band.
    else:
        return [(0, 0, start), (len(a) - end, len(b) - end, end)]
    return [(block.a, block.b, block.size) for block in steps.as_matching_blocks()]
