"""Pairs in a table: a row for each half, with its text around the edit and what was answered."""

import re
from collections.abc import Iterable, Iterator, Sequence

from rapidfuzz.distance import Postfix, Prefix

from pairspec.core.text import shorten
from pairspec.items.answers import Run
from pairspec.items.edit import Edit, Span, edit_between, marked_parts
from pairspec.items.item import Item
from pairspec.items.keys import right_keys
from pairspec.report.document import Block, Note, Table
from pairspec.report.links import Piece, Rich, link, rich
from pairspec.report.numbers import joined

COLUMNS = ["Item", "Input", "Answer"]
LISTED_PAIRS = 200
"""The most pairs that a table lists, even in a full report."""
_LONGEST_INPUT = 200
# Placeholders for the input's own brackets, and for the empty side of an insertion. All are Unicode noncharacters.
_BRACKETS, _STAND_INS, _NOTHING = "[]{}", "\ufdd0\ufdd1\ufdd2\ufdd3", "\ufdd4"
_HIDE, _RESTORE = str.maketrans(_BRACKETS, _STAND_INS), str.maketrans(_STAND_INS, _BRACKETS, _NOTHING)
_NOT_PLAIN = re.compile(r"[^\w -~\t\n]")
_SPACE_SIGNS = str.maketrans({" ": "<space>", "\t": "<tab>", "\n": "<newline>"})


def _spelt_out(text: str) -> str:
    return _NOT_PLAIN.sub(lambda found: found[0] if found[0].isprintable() else f"<U+{ord(found[0]):04X}>", text)


def _spans(a: Item, b: Item) -> Iterator[Span]:
    """The spans of the edit, with invisible characters spelt out."""
    edit = edit_between(a.state, b.state)
    if edit.changes or a.text == b.text:
        for span in edit.spans:
            yield Span(_spelt_out(span.a), _spelt_out(span.b), True) if span.changed else span
        return
    # Only white space differs, which the word-by-word comparison ignores, so compare characters instead.
    head = a.text[: Prefix.similarity(a.text, b.text)]
    left, right = a.text[len(head) :], b.text[len(head) :]
    tail = left[len(left) - Postfix.similarity(left, right) :]
    left, right = (_spelt_out(side.removesuffix(tail)).translate(_SPACE_SIGNS) for side in (left, right))
    yield from (Span(head, head, False), Span(left, right, True), Span(tail, tail, False))


def _pieces(spans: Iterable[Span]) -> list[Piece]:
    """The shortened edit in pieces. Brackets in the input are hidden meanwhile, so that none is read as a mark."""
    hidden = [Span(a.translate(_HIDE), b.translate(_HIDE), changed) for a, b, changed in spans]
    return [
        Piece((text[2:-2] if half else text).translate(_RESTORE), half=half)
        for text, half in marked_parts(Edit(hidden, 0, 0).marked.strip())
    ]


def marked_edit(edit: Edit) -> Rich:
    """The edit as `kept [-removed-]{+added+}`. The page shows highlights instead."""
    text = Rich(edit.marked)
    text.pieces = list(_pieces(edit.spans))
    return text


def excerpts(halves: Sequence[Item]) -> list[str]:
    """Each half on one line, with the words that the edit changes marked."""
    if len(halves) == 1:
        return [shorten(halves[0].text, _LONGEST_INPUT)]
    pieces = _pieces(
        Span(a.strip() or _NOTHING * changed, b.strip() or _NOTHING * changed, changed)
        for a, b, changed in _spans(*halves)
    )
    return [rich(piece for piece in pieces if piece.half in ("", side)) for side in "ab"]


def outcome(item: Item, runs: Sequence[Run], named: bool = False) -> str:
    """What the runs answered on one item, and its label if they were wrong. With `named`, say which run said what."""
    rights = right_keys(item)
    saying: dict[str, list[str]] = {}
    for run in runs:
        answer = run.answers.get(item.id)
        said = "not asked" if answer is None else answer.key or f"({answer.status})"
        saying.setdefault(said, []).append(run.name)
    wrong = {said: names for said, names in saying.items() if said not in rights}
    if not wrong:
        return f"{joined(list(saying))}, which is right"
    told = "; ".join(f"{said} from {joined(names)}" if named else said for said, names in wrong.items())
    return f"{told}; expected {' or '.join(rights)}" if rights else told


def example_rows(halves: Sequence[Item], runs: Sequence[Run], named: bool = False) -> list[list[str]]:
    return [
        [link(item.id, item=item.id), text, outcome(item, runs, named)]
        for item, text in zip(halves, excerpts(halves), strict=True)
    ]


def example_table(rows: list[list[str]], note: str = "") -> list[Block]:
    return [Table(list(COLUMNS), rows, (0, 1, 2)), *([Note(note)] if note else [])] if rows else []
