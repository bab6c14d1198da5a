"""Finds inputs that appear in other text, such as training data, in one pass over that text."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import LCSseq

from pairspec.validators.suite import CorpusText
from pairspec.validators.words import BOILERPLATE, RUN

Integers = NDArray[np.int64]

MOST_HOLDERS = 16
"""A tile found in more inputs than this is not searched for, which keeps the work linear in the text."""
ALWAYS_ALLOWED = 2
"""Words that may differ even in an input that is nearly all boilerplate."""
CHUNK_WORDS = 200_000
_MIXER = 0x5851F42D4C957F2D


class Leak(NamedTuple):
    changed: int
    file: str
    line: int | None


class _Chunk(NamedTuple):
    """Consecutive texts joined together, so that an input is found even if it spans lines or columns."""

    words: list[str]
    starts: list[int]
    passages: list[CorpusText]


def leaks(
    wording: Mapping[str, str], passages: Iterable[CorpusText], max_words: float, max_share: float
) -> dict[str, Leak]:
    """The closest match for each input that has one, by id. Inputs and passages must already be `plain` words."""
    whole: dict[str, Leak | None] = dict.fromkeys(wording.values())
    texts = list(whole)
    index = _Index(texts, max_words, max_share)
    found: dict[str, Leak] = {}
    for chunk in _chunks(passages, overlap=int((index.lengths + index.allowed).max(initial=0))):
        # Exact matches catch the inputs that are too short, or too alike, to have tiles of their own.
        for text, file, line in chunk.passages:
            if text in whole and whole[text] is None:
                whole[text] = Leak(0, file, line)
        for number, start, anchor, allowed in index.likely_places(chunk.words):
            text = texts[number]
            if whole[text] or (text in found and found[text].changed == 0):
                continue
            words = text.split()
            window = chunk.words[max(start - allowed, 0) : start + len(words) + allowed]
            changed = len(words) - LCSseq.similarity(words, window, score_cutoff=max(len(words) - allowed, 0))
            if changed <= (found[text].changed - 1 if text in found else allowed):
                _, file, line = chunk.passages[bisect_right(chunk.starts, anchor) - 1]
                found[text] = Leak(changed, file, line)
    return {id: leak for id, text in wording.items() if (leak := whole[text] or found.get(text))}


class _Index:
    """An index of the inputs' tiles, or non-overlapping n-grams. A near match still has most of an input's tiles."""

    def __init__(self, texts: Sequence[str], max_words: float, max_share: float) -> None:
        self.lengths = np.array([text.count(" ") + bool(text) for text in texts], dtype=np.int64)
        per_text = np.where(self.lengths >= 2 * RUN, self.lengths // RUN, 0)
        owners = np.repeat(np.arange(len(texts)), per_text)
        offsets = RUN * _counting(per_text)
        runs = _run_hashes(chain.from_iterable(map(str.split, texts)))
        hashes = runs[(np.cumsum(self.lengths) - self.lengths)[owners] + offsets]
        order = np.argsort(hashes)
        owners, offsets = owners[order], offsets[order]
        distinct, holders = np.unique(hashes[order], return_counts=True)
        rare = holders <= MOST_HOLDERS
        own = RUN * np.bincount(owners[np.repeat(holders < BOILERPLATE, holders)], minlength=len(texts))
        by_share = max_share * self.lengths
        self.allowed = np.minimum(np.maximum(max_share * own, ALWAYS_ALLOWED), by_share.clip(max=max_words)).astype(int)
        self._needed = np.bincount(owners[np.repeat(rare, holders)], minlength=len(texts)) - self.allowed
        self._hashes, self._holders, self._firsts = distinct[rare], holders[rare], (np.cumsum(holders) - holders)[rare]
        self._owners, self._offsets = owners, offsets

    def likely_places(self, words: Sequence[str]) -> Iterator[tuple[int, int, int, int]]:
        """Places where enough of an input's tiles line up to be worth comparing.

        Each is the input's number, where it would start, the position of one shared word, and the changes allowed.
        """
        if not len(self._hashes):
            return iter(())
        runs = _run_hashes(words)
        places = np.argsort(runs)  # Sorted look-ups are much faster, as they read the index in order.
        at = np.searchsorted(self._hashes, runs[places]).clip(max=len(self._hashes) - 1)
        known = self._hashes[at] == runs[places]
        places, at = places[known], at[known]
        held = self._holders[at]
        tiles = np.repeat(self._firsts[at], held) + _counting(held)
        anchors, owners = np.repeat(places, held), self._owners[tiles]
        starts = anchors - self._offsets[tiles]
        # Sort the matches by input, and then by the start position that each implies.
        keys = (owners << 32) + starts
        order = np.argsort(keys)
        keys, owners, starts, anchors = keys[order], owners[order], starts[order], anchors[order]
        firsts = np.flatnonzero(np.diff(keys, prepend=keys[:1] - 1))
        owners, allowed = owners[firsts], self.allowed[owners[firsts]]
        votes = np.searchsorted(keys, keys[firsts] + allowed, side="right") - firsts
        columns = (owners, starts[firsts], np.minimum.reduceat(anchors, firsts), allowed)
        return zip(*(column[votes >= self._needed[owners]].tolist() for column in columns), strict=True)


def _run_hashes(words: Iterable[str]) -> Integers:
    """The hash of the n-gram that starts at each word."""
    single = np.fromiter(map(hash, words), dtype=np.int64)
    runs = np.zeros(max(len(single) - RUN + 1, 0), dtype=np.int64)
    for step in range(RUN):
        runs *= _MIXER
        runs += single[step : step + len(runs)]
    return runs


def _counting(sizes: Integers) -> Integers:
    """0 up to each size in turn: [2, 3] gives [0, 1, 0, 1, 2]."""
    return np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)


def _chunks(passages: Iterable[CorpusText], overlap: int) -> Iterator[_Chunk]:
    """Each chunk begins with the last `overlap` words of the one before, so no input falls between two."""
    size = max(CHUNK_WORDS, 4 * overlap)
    chunk = _Chunk([], [], [])
    for passage in passages:
        chunk.starts.append(len(chunk.words))
        chunk.passages.append(passage)
        words = passage.text.split()
        for start in range(0, len(words), size):
            chunk.words.extend(words[start : start + size])
            if len(chunk.words) >= size:
                yield chunk
                cut = len(chunk.words) - overlap
                first = bisect_right(chunk.starts, cut) - 1
                chunk = _Chunk(chunk.words[cut:], [at - cut for at in chunk.starts[first:]], chunk.passages[first:])
    yield chunk
