"""Searches for harmless edits that change a model's answer.

Calls are spent on the inputs, kinds of edit and words that have moved the model's answers most so far.
"""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from math import log
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz.distance import OSA

from pairspec.analysis.intervals import Floats, Ints
from pairspec.analysis.weak_spots import FoundPair, SearchedEdits
from pairspec.authoring.hunt.asking import Asker, said
from pairspec.authoring.perturb.english import COMMON
from pairspec.authoring.perturb.kinds import Kind, edits_of
from pairspec.authoring.perturb.original import Edited, Original
from pairspec.authoring.perturb.pairing import Input, content_id, same_pair
from pairspec.items.answers import Answer
from pairspec.items.item import Item

# One input is searched for every so many calls.
_CALLS_PER_INPUT = 4
# The most candidate edits of one kind for one input.
_MAX_TYPOS, _MAX_OTHER_EDITS = 48, 8
# Long inputs get fewer edits to choose from, which bounds the memory.
_CHARACTERS_PER_KIND = 50_000
_MIN_BATCH, _MOST_ROUNDS = 16, 200
_PER_INPUT_PER_BATCH = 2
# After this many changed answers, one kind of edit is no longer tried on that input.
_ENOUGH_FINDS = 3
_FIRST_GUESS = 0.1
_PRIOR_WEIGHT = 0.15
_SMALLEST_PROBABILITY = 1e-6


class _CandidateEdit(NamedTuple):
    source: int
    edited: Edited


def search_edits(
    inputs: Sequence[Input],
    kinds: Mapping[str, Kind],
    protected: re.Pattern[str] | None,
    asker: Asker,
    seed: int,
    marks: Mapping[str, Any],
) -> SearchedEdits:
    """Each word or added text is reported at most once for an input, however many edits of it would work."""
    random = Random(seed)
    with_edits = ((one, _edits(one, kinds, protected, seed)) for one in random.sample(inputs, len(inputs)))
    chosen = list(islice((entry for entry in with_edits if entry[1]), max(asker.left // _CALLS_PER_INPUT, 1)))
    answered = zip(chosen, asker.answers([one.item for one, _ in chosen]), strict=True)
    sources = [(one.item, edits, answer) for (one, edits), answer in answered if answer and answer.key is not None]
    candidates = [_CandidateEdit(at, edited) for at, (_, edits, _) in enumerate(sources) for edited in edits]
    random.shuffle(candidates)
    first = [answer for *_, answer in sources]
    ranking = _Ranking(candidates, first)
    changed: list[tuple[int, int, FoundPair]] = []
    tried, at_once = 0, max(_MIN_BATCH, asker.left // _MOST_ROUNDS)
    while asker.left and (places := ranking.best(min(at_once, asker.left))):
        batch = [candidates[place] for place in places]
        answers = asker.answers([replace(sources[source][0], state=edited.state) for source, edited in batch])
        for place, (source, edited), answer in zip(places, batch, answers, strict=True):
            ranking.record(place, answer)
            tried += answer is not None
            if answer and answer.key != first[source].key:
                pair = same_pair(sources[source][0], edited, marks)
                found = FoundPair(pair, (said(first[source]), said(answer)), _name(sources[source][0]))
                changed.append((OSA.distance(pair.a.text, pair.b.text), source, found))
    changed.sort(key=lambda entry: entry[:2])
    return SearchedEdits(inputs=len(sources), tried=tried, changed=[found for *_, found in changed])


def _name(item: Item) -> str:
    return f"{Path(item.file).name}:{item.line}" if item.line and item.id == content_id(item.state) else item.id


def _edits(one: Input, kinds: Mapping[str, Kind], protected: re.Pattern[str] | None, seed: int) -> list[Edited]:
    original, random = Original(one.item, one.twins, protected), one.random(seed)
    room = max(_CHARACTERS_PER_KIND // len(one.item.text), 1)
    return [
        edited
        for name, kind in kinds.items()
        for edited in islice(
            edits_of(original, name, kind, random), min(room, _MAX_TYPOS if name == "typo" else _MAX_OTHER_EDITS)
        )
    ]


def _margin(answer: Answer, key: str | None) -> float | None:
    """The log odds of `key` against the likeliest other answer. None if the model gives no probabilities."""
    if not answer.probs or key is None:
        return None
    rival = max((chance for other, chance in answer.probs.items() if other != key), default=0)
    return log(max(answer.probs.get(key, 0), _SMALLEST_PROBABILITY) / max(rival, _SMALLEST_PROBABILITY))


def _numbered(labels: Sequence[Hashable]) -> Ints:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels], dtype=np.int64)


def _highest_first(places: Ints, scores: Floats, chunk: int) -> Iterator[int]:
    """The places by falling score, with ties in order. Sorted a chunk at a time, as few of them are ever needed."""
    while len(places):
        own, cut = scores[places], max(len(places) - chunk, 0)
        is_top = own >= np.partition(own, cut)[cut]
        yield from places[is_top][np.argsort(-own[is_top], kind="stable")].tolist()
        places, chunk = places[~is_top], 4 * chunk


class _Ranking:
    """Predicts how far each edit will move the answer, from 0 (not at all) to 1 (the answer changes).

    The prediction is a product of one factor for each trait of the edit, such as its kind or its input. A factor is the
    observed movement of edits with that trait divided by their predicted movement, shrunk towards 1. For a model
    without probabilities, observed movement is always 0 or 1.
    """

    def __init__(self, candidates: Sequence[_CandidateEdit], first: Sequence[Answer]) -> None:
        self._first, self._margins = first, [_margin(answer, answer.key) for answer in first]
        self._source = np.array([source for source, _ in candidates], dtype=np.int64)
        self._group = _numbered([(source, edited.kind) for source, edited in candidates])
        """A group is the edits of one kind to one input."""
        self._members = np.split(np.argsort(self._group, kind="stable"), np.cumsum(np.bincount(self._group))[:-1])
        self._word = _numbered([(source, edited.kind, edited.place) for source, edited in candidates])
        """Within a group, the edits that change the same word or add the same text."""
        self._traits = [
            _numbered([edited.kind for _, edited in candidates]),
            _numbered([(edited.kind, edited.place in COMMON) for _, edited in candidates]),
            _numbered([(edited.kind, edited.place, first[source].key) for source, edited in candidates]),
            self._source,
            self._group,
            self._word,
        ]
        self._sizes = [int(trait.max(initial=0)) + 1 for trait in self._traits]
        margins = np.array([1.0 if margin is None else max(margin, 0) for margin in self._margins])
        # Expect more from edits to the inputs on which the model is least sure.
        nearness = 1 - np.searchsorted(np.sort(margins), margins) / max(len(margins), 1)
        self._expected: Floats = (_FIRST_GUESS * (0.15 + 3 * nearness**3))[self._source]
        self._moved = np.full(len(candidates), np.nan)
        self._is_open = np.ones(len(candidates), bool)

    def record(self, place: int, answer: Answer | None) -> None:
        self._is_open[place] = False
        if answer is None:
            return
        source = self._source[place]
        before, after = self._margins[source], _margin(answer, self._first[source].key)
        if answer.key != self._first[source].key:
            self._moved[place] = 1
            group = self._members[self._group[place]]
            is_enough = np.count_nonzero(self._moved[group] == 1) >= _ENOUGH_FINDS
            self._is_open[group if is_enough else group[self._word[group] == self._word[place]]] = False
        else:
            self._moved[place] = min(max(1 - after / before, 0), 1) if before and after is not None else 0

    def best(self, number: int) -> list[int]:
        """The untried edits with the highest predictions, taking at most one from each group."""
        asked = np.flatnonzero(~np.isnan(self._moved))
        predicted = self._expected.copy()
        for trait, size in zip(self._traits, self._sizes, strict=True):
            seen = np.bincount(trait[asked], self._moved[asked], size)
            expected = np.bincount(trait[asked], predicted[asked], size)
            predicted *= ((seen + _PRIOR_WEIGHT) / (expected + _PRIOR_WEIGHT))[trait]
        chosen: dict[int, int] = {}
        of_input: Counter[int] = Counter()
        for place in _highest_first(np.flatnonzero(self._is_open), predicted, 32 * number):
            if len(chosen) == number:
                break
            group, source = self._group[place], self._source[place]
            if group not in chosen and of_input[source] < _PER_INPUT_PER_BATCH:
                chosen[group] = place
                of_input[source] += 1
        return list(chosen.values())
