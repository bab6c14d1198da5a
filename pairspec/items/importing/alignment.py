"""Detects edits that were paired with the wrong originals, when rows are linked by position."""

from collections.abc import Iterable
from typing import NamedTuple

from pairspec.core.errors import Problem
from pairspec.items.formats.paths import leaves
from pairspec.items.importing.linking import Versions
from pairspec.items.item import Item
from pairspec.items.matching import near_matches, wording

# Character similarities, from 0 to 1. Two unrelated sentences score about 0.4.
_PLAINLY_AN_EDIT, _BETTER_BY = 0.7, 0.2
_FEWEST_CHARACTERS, _MOST_CHARACTERS = 15, 4000
_SHARE_OF_UNLIKE, _IN_A_RUN = 0.3, 5
_FEWEST_UNRELATED, _MOSTLY = 20, 0.7
_REMEDY = (
    "Look for a missing, extra or moved row, or link the rows with --id and --original. "
    "If they are right as they stand, add --in-step."
)


class _Link(NamedTuple):
    original: Item
    edit: Item
    before: str
    after: str
    similarity: float


def _words(item: Item) -> str:
    return wording(" ".join(str(value) for _, value in leaves(item.state)))[:_MOST_CHARACTERS]


def _similarity(a: str, b: str) -> float:
    from rapidfuzz.distance import Indel

    return Indel.normalized_similarity(a, b)


def out_of_step(sets: Iterable[Versions]) -> list[Problem]:
    """Reports the first sign that edits do not belong to the originals they are paired with, if there is one."""
    links = []
    for original, edit in ((own.items, each.items) for own, *edits in sets for each in edits):
        if original and edit:
            before, after = _words(original[0]), _words(edit[0])
            links.append(_Link(original[0], edit[0], before, after, _similarity(before, after)))
    unlike = [
        at
        for at, link in enumerate(links)
        if link.similarity < _PLAINLY_AN_EDIT and len(link.after) >= _FEWEST_CHARACTERS
    ]
    return _misplaced(links, unlike) or _unrelated(links, unlike)


def _misplaced(links: list[_Link], unlike: list[int]) -> list[Problem]:
    """Reports when many edits are unlike their own originals and clearly match other ones."""
    originals = {link.before: link.original for link in reversed(links)}
    texts = list(originals)
    homes: dict[int, Item] = {}
    for _, place, other in sorted(near_matches([links[at].after for at in unlike], texts)):
        link = links[unlike[place]]
        if _similarity(link.after, texts[other]) >= link.similarity + _BETTER_BY:
            homes[unlike[place]] = originals[texts[other]]
    places = sorted(homes)
    # A missing or extra row shifts every row after it, whereas chance resemblances are rare and scattered.
    in_a_run = any(last - first < 2 * _IN_A_RUN for first, last in zip(places, places[_IN_A_RUN - 1 :], strict=False))
    if not in_a_run and len(places) < max(2, _SHARE_OF_UNLIKE * len(unlike)):
        return []
    first = links[places[0]]
    message = (
        "the originals and edits are out of step from about here. This row would be paired with "
        f"{_place(first.original)}, but is far more like {_place(homes[places[0]])}; "
        f"{len(places):,} of {len(links):,} edits are misplaced like this. {_REMEDY}"
    )
    return [Problem(message, first.edit.file, first.edit.line)]


def _unrelated(links: list[_Link], unlike: list[int]) -> list[Problem]:
    """Reports when most edits share no more words with their own original than with a distant one."""
    if len(unlike) < max(_FEWEST_UNRELATED, _MOSTLY * len(links)):
        return []
    far = (links[at - len(links) // 2].before for at in unlike)
    nearer = sum(
        _shared(links[at].after, links[at].before) > _shared(links[at].after, other)
        for at, other in zip(unlike, far, strict=True)
    )
    if nearer >= _MOSTLY * len(unlike):
        return []
    message = "the originals and edits seem out of step, or from different sets: most edits are unlike their originals."
    return [Problem(f"{message} {_REMEDY}", links[0].edit.file)]


def _shared(a: str, b: str) -> float:
    left, right = set(a.split()), set(b.split())
    return len(left & right) / max(1, len(left | right))


def _place(item: Item) -> str:
    return f"{item.file}:{item.line}" if item.line else item.id
