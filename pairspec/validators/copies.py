"""Finds near copies in a set. Each case is compared only with a few likely originals."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from pairspec.items.item import Item
from pairspec.validators.suite import Case
from pairspec.validators.words import BOILERPLATE, RUN

CANDIDATES = 3
AROUND_EDIT = 5
"""How many words on each side of an edit are compared to decide whether two pairs test the same thing."""


def near_copies(
    cases: Sequence[Case], wording: Mapping[str, str], max_words: float, max_share: float
) -> Iterator[tuple[Item, Item]]:
    """For each case that copies an earlier one, one of its items and the item that it copies."""
    alike: dict[tuple[str, ...], list[Case]] = {}
    first: dict[tuple[str, str, str], Item] = {}
    for case in cases:
        # Sorting by answer lines up the halves of a copy with those of its original.
        halves = tuple(sorted(case, key=lambda half: half.gold))
        repeated = [
            (half, original)
            for half in halves
            if (words := wording[half.id])
            and (original := first.setdefault((half.question, half.gold, words), half)) is not half
            and original.cluster != half.cluster
        ]
        if repeated:
            yield repeated[0]
        else:
            alike.setdefault((case[0].question, *(half.gold for half in halves)), []).append(halves)
    for similar in alike.values():
        if len({case[0].cluster for case in similar}) > 1:
            yield from _copies_among(similar, wording, max_words, max_share)


def _copies_among(
    cases: Sequence[Case], wording: Mapping[str, str], max_words: float, max_share: float
) -> Iterator[tuple[Item, Item]]:
    # An unpaired item has no edit to show which part matters, so text that many items share is not counted.
    unpaired = len(cases[0]) == 1
    holders = Counter(chain.from_iterable(_tiles(wording[case[0].id].split()) for case in cases if unpaired))
    lengths = [wording[case[0].id].count(" ") + 1 for case in cases]
    first_holder: dict[int, int] = {}
    for number, case in enumerate(cases, 1):
        words = wording[case[0].id].split()
        own_tiles = _tiles(words)
        allowed = int(min(max_words, max_share * (_own_words(own_tiles, holders) if unpaired else len(words))))
        votes = Counter(filter(None, map(first_holder.get, _all_runs(words))))
        for candidate in sorted(votes, key=votes.__getitem__, reverse=True)[:CANDIDATES]:
            original = cases[candidate - 1]
            if (
                original[0].cluster != case[0].cluster
                and abs(lengths[candidate - 1] - len(words)) <= allowed
                and _within(words, wording[original[0].id].split(), allowed)
                and (unpaired or _same_pair(case, original, wording, allowed, max_share))
            ):
                yield case[0], original[0]
                break
        for tile in own_tiles:
            first_holder.setdefault(tile, number)


def _within(a: Sequence[str], b: Sequence[str], allowed: int) -> bool:
    return Levenshtein.distance(a, b, score_cutoff=allowed) <= allowed


def _same_pair(copy: Case, original: Case, wording: Mapping[str, str], allowed: int, max_share: float) -> bool:
    ours, theirs = ([wording[half.id].split() for half in case] for case in (copy, original))
    focus = _around_edit(ours[0], ours[1])
    return _within(ours[1], theirs[1], allowed) and _within(
        focus, _around_edit(theirs[0], theirs[1]), round(max_share * len(focus))
    )


def _around_edit(a: list[str], b: list[str]) -> list[str]:
    start = Prefix.similarity(a, b)
    end = len(a) - Postfix.similarity(a[start:], b[start:])
    return a[max(start - AROUND_EDIT, 0) : end + AROUND_EDIT]


def _tiles(words: Sequence[str]) -> list[int]:
    """Hashes of the text's non-overlapping n-grams, or tiles. Changing a word changes only one tile."""
    return list(map(hash, zip(*[iter(words)] * RUN, strict=False)))


def _all_runs(words: Sequence[str]) -> Iterator[int]:
    """The hash of the n-gram that starts at each word."""
    return map(hash, zip(*[words[start:] for start in range(RUN)], strict=False))


def _own_words(text_tiles: Sequence[int], holders: Mapping[int, int]) -> int:
    """About how many of a text's words are not boilerplate, given how many texts hold each tile."""
    return RUN * len([tile for tile in text_tiles if holders[tile] < BOILERPLATE])
