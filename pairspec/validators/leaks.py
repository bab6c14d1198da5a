"""Inputs that appear in other text, found in one pass over it."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from pairspec.validators.suite import Passage
from pairspec.validators.words import RUN, all_runs, own_words, tiles

MOST_HOLDERS = 16
"""A tile that more inputs hold is not looked for, which keeps the work in step with the text."""
SPARE_TILES = 4
"""Tiles looked for beyond those that the allowed changes could spoil."""
BLOCK_WORDS = 400


class Leak(NamedTuple):
    changed: int
    file: str
    line: int | None


class _Sought(NamedTuple):
    id: str
    allowed: int
    needed: int
    """A match holds at least this many of the tiles looked for."""


class _Block(NamedTuple):
    """Passages joined up, so that an input is found across lines and columns."""

    words: list[str]
    starts: list[int]
    passages: list[Passage]


def leaks(
    wording: Mapping[str, str], passages: Iterable[Passage], max_words: float, max_share: float
) -> dict[str, Leak]:
    """The closest match of each input that has one, by id. Inputs and passages are `plain` words."""
    sought, by_tile = _index(wording, max_words, max_share)
    whole: dict[str, Passage | None] = dict.fromkeys(wording.values())
    longest = max((text.count(" ") + 1 + int(max_words) for text in wording.values()), default=0)
    found: dict[str, Leak] = {}
    for block in _blocks(passages, longest):
        for passage in block.passages:
            if whole.get(passage.text, passage) is None:
                whole[passage.text] = passage
        places = dict(zip(all_runs(block.words), range(len(block.words)), strict=False))
        votes = Counter(chain.from_iterable(filter(None, map(by_tile.get, places))))
        for target in [sought[number] for number, held in votes.items() if held >= sought[number].needed]:
            allowed = found[target.id].changed - 1 if target.id in found else target.allowed
            if allowed >= 0 and (leak := _match(wording[target.id].split(), allowed, block, places)):
                found[target.id] = leak
    # Inputs too short or too alike to have tiles of their own are still found whole.
    return found | {id: Leak(0, place.file, place.line) for id, text in wording.items() if (place := whole[text])}


def _index(
    wording: Mapping[str, str], max_words: float, max_share: float
) -> tuple[list[_Sought], dict[int, list[int]]]:
    holders = Counter(chain.from_iterable(tiles(text.split()) for text in wording.values()))
    sought: list[_Sought] = []
    by_tile: dict[int, list[int]] = {}
    for id, text in wording.items():
        words = text.split()
        own_tiles = tiles(words)
        allowed = int(min(max_words, max_share * len(words), max(max_share * own_words(own_tiles, holders), 2)))
        rarest = sorted(dict.fromkeys(own_tiles), key=holders.__getitem__)[: allowed + SPARE_TILES]
        rare = [tile for tile in rarest if holders[tile] <= MOST_HOLDERS]
        if len(own_tiles) > 1:
            for tile in rare:
                by_tile.setdefault(tile, []).append(len(sought))
            sought.append(_Sought(id, allowed, len(rare) - allowed))
    return sought, by_tile


def _blocks(passages: Iterable[Passage], overlap: int) -> Iterator[_Block]:
    """Each block begins with the last `overlap` words of the one before, so no input falls between two."""
    size = max(BLOCK_WORDS, 4 * overlap)
    block = _Block([], [], [])
    for passage in passages:
        block.starts.append(len(block.words))
        block.passages.append(passage)
        words = passage.text.split()
        for start in range(0, len(words), size):
            block.words.extend(words[start : start + size])
            if len(block.words) >= size:
                yield block
                cut = len(block.words) - overlap
                first = bisect_right(block.starts, cut) - 1
                block = _Block(block.words[cut:], [at - cut for at in block.starts[first:]], block.passages[first:])
    yield block


def _match(words: list[str], allowed: int, block: _Block, places: Mapping[int, int]) -> Leak | None:
    # Each shared tile says where the input would start. Words added to it there are not counted as changes.
    anchors = {places[tile] - RUN * at: places[tile] for at, tile in enumerate(tiles(words)) if tile in places}
    best = None
    for start, anchor in anchors.items():
        window = block.words[max(start - allowed, 0) : start + len(words) + allowed]
        changed = len(words) - LCSseq.similarity(words, window, score_cutoff=len(words) - allowed)
        if changed <= allowed and (best is None or changed < best.changed):
            passage = block.passages[bisect_right(block.starts, anchor) - 1]
            best = Leak(changed, passage.file, passage.line)
    return best
