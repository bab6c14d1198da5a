"""Detecting an answers file whose ids have shifted, as when an item was inserted and the rest renumbered."""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np

from pairspec.items.item import Item

# The accuracy assumed of the model. A much weaker model's answers cannot be told from shifted ones.
_RIGHT = 0.8
# The accepted chance of rejecting a file whose ids are right.
_RISK = 1e-3
_NEAR = 3
_FEWEST = 4


def shifted_ids(items: Sequence[Item], keys: Sequence[str | None], unknown: int) -> tuple[str, str] | None:
    """If the ids have shifted: the id where the shift starts, and the id that its answer really belongs to.

    Each candidate shift is tested by a likelihood ratio against chance, over the range of pairs that supports it best.
    Chance allows for labels that repeat in a pattern, so that a model with systematic errors is not rejected. `keys`
    has each item's answer, or "" for none. `unknown` counts the file's ids that match no item.
    """
    firsts: dict[str, int] = {}
    lasts = {}
    for at, item in enumerate(items):
        lasts[at if item.pair_id is None else firsts.setdefault(item.pair_id, at)] = at
    places = [(first, last) for first, last in lasts.items() if items[first].gold]
    cases, labels = [items[first] for first, _ in places], [item.gold for item in items]
    # Halves may have changed places, so a pair is the set of its answers.
    shared: Callable[[str | None, str | None], frozenset[str | None]] = cache(lambda *both: frozenset(both))
    golds = [shared(labels[first], labels[last]) for first, last in places]
    said = [shared(keys[first], keys[last]) for first, last in places]
    if sum(gold != given and "" not in given for gold, given in zip(golds, said, strict=True)) < _FEWEST:
        return None

    def numbered(values: Iterable[Hashable], codes: dict[Hashable, int]) -> Any:
        return np.array([codes.setdefault(value, len(codes)) for value in values])

    def among(known: Any, wanted: Any) -> Any:
        """How often each value of `wanted` occurs in `known`."""
        values, counts = np.unique(known, return_counts=True)
        at = np.minimum(np.searchsorted(values, wanted), len(values) - 1)
        return np.where(values[at] == wanted, counts[at], 0)

    codes: dict[Hashable, int] = {}
    gold, given = numbered(golds, codes), numbered(said, codes)
    family = numbered((case.family for case in cases), {})
    asked = np.array(["" not in each for each in said])
    size, fits = len(codes), gold == given
    common = among(family * size + gold, family * size + given) / among(family, family)
    # The numbers of unknown ids and of unanswered items suggest how far the other ids may have moved.
    implied = {-unknown // len(set(places[0])), int((~asked).sum())} - {0}
    shifts = {shift for shift in {*range(-_NEAR, _NEAR + 1), *implied} if 0 < abs(shift) < len(cases)}
    alike = among(gold, gold) - 1
    for shift in sorted(shifts, key=lambda shift: (shift not in implied, abs(shift))):
        neighbour = np.roll(gold, -shift)
        matches = neighbour == given
        patterned = (among(gold * size + neighbour, gold * size + given) - matches) / np.maximum(alike, 1)
        chance = np.clip(np.maximum(common, patterned), 0.02, _RIGHT)
        evidence = asked * np.log(np.where(matches, _RIGHT / chance, (1 - _RIGHT) / (1 - chance)))
        total = np.concatenate([[0], np.cumsum(evidence)])
        end = int(np.argmax(total - np.minimum.accumulate(total)))
        start = end - int(np.argmin(total[end::-1]))
        needed = math.log(len(cases) * (1 if shift in implied else len(shifts)) / _RISK)
        if total[end] - total[start] > needed and fits[start:end].sum() < _RIGHT * matches[start:end].sum():
            return cases[start].id, cases[(start + shift) % len(cases)].id
    return None
