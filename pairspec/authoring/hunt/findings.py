"""Turns the results of a template search into weak spots and regression pairs."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, chain, filterfalse
from operator import mul
from typing import Any

import numpy as np

from pairspec.analysis.regions import Region, holds
from pairspec.analysis.weak_spots import PAIRS_PER_WEAK_SPOT, FoundPair, TemplateWeakSpot
from pairspec.authoring.hunt.conditions import in_words
from pairspec.authoring.hunt.space import Space, TemplateInput
from pairspec.authoring.hunt.templates import TemplateSearch
from pairspec.authoring.perturb.pairing import short_digest
from pairspec.items.item import Pair

_TRIES_PER_AXIS = 4


def weak_spots(search: TemplateSearch, marks: Mapping[str, Any]) -> Iterator[TemplateWeakSpot]:
    space = search.space
    for at, spot in enumerate(search.confirmed):
        when, example = in_words(spot.region, space), None
        if spot.example:
            right, wrong = spot.example
            pair = _pair(space, right, wrong, {**marks, "weak_spot": when})
            example = FoundPair(pair, (search.answers[right.text], search.answers[wrong.text]))
        yield TemplateWeakSpot(
            family=space.family,
            template=space.template.name,
            when=when,
            inside=spot.inside,
            elsewhere=search.rate(search.elsewhere(spot.region, spot.since, search.confirmed[:at])),
            example=example,
        )


def regression_pairs(search: TemplateSearch, marks: Mapping[str, Any]) -> Iterator[Pair]:
    """Pairs for a varied choice of the failures in each weak spot, and of those that are in none.

    Half `b` is the failure, and half `a` differs from it in one value. For half `a`, an input with a different right
    answer is preferred, and then one that the model got right.
    """
    space = search.space
    right: defaultdict[tuple[int, int], list[TemplateInput]] = defaultdict(list)
    strides = list(accumulate((size for size, _ in space.axes[:-2]), mul, initial=1))
    for case in filterfalse(search.is_wrong, search.cases.values()):
        for line in _lines_through(case, space.editable, strides):
            right[line].append(case)
    rules = [(spot.region, in_words(spot.region, space)) for spot in search.confirmed]
    examples = {spot.example[1].text: spot.example[0] for spot in search.confirmed if spot.example}
    failures: defaultdict[str | None, list[TemplateInput]] = defaultdict(list)
    # A weak spot's example comes first, so that it is always saved.
    for case in sorted(filter(search.is_wrong, search.cases.values()), key=lambda case: case.text not in examples):
        failures[next((when for region, when in rules if holds(region, case.point)), None)].append(case)
    for when, case in ((when, case) for when, cases in failures.items() for case in _varied(cases)):
        known = [other for line in _lines_through(case, space.editable, strides) for other in right.get(line, ())]
        changes = [{axis: space.other_value(case, axis, search.random)} for axis in space.editable * _TRIES_PER_AXIS]
        twins = chain(
            (other for other in known if other.gold != case.gold),
            _not_known_wrong(search, case, changes, space.other_answers(case.gold)),
            known,
            _not_known_wrong(search, case, changes),
            search.neighbours(case, space.editable),
        )
        if twin := examples.get(case.text) or next(twins, None):
            yield _pair(space, twin, case, {**marks, "weak_spot": when} if when else marks)


def _varied(cases: list[TemplateInput]) -> list[TemplateInput]:
    """The first case, then each time the one that is farthest from all those chosen."""
    if len(cases) <= PAIRS_PER_WEAK_SPOT:
        return cases
    points = np.array([case.point for case in cases], dtype=float)
    spread = np.maximum(np.ptp(points, axis=0), 1)
    chosen, nearest = [0], np.full(len(cases), np.inf)
    while len(chosen) < PAIRS_PER_WEAK_SPOT:
        gaps = np.abs(points - points[chosen[-1]])
        # Each value that differs counts 1, and up to 1 more for how far apart the two are.
        nearest = np.minimum(nearest, ((gaps > 0) + gaps / spread).sum(axis=1))
        nearest[chosen[-1]] = -1
        chosen.append(int(nearest.argmax()))
    return [cases[at] for at in chosen]


def _lines_through(case: TemplateInput, axes: Sequence[int], strides: Sequence[int]) -> list[tuple[int, int]]:
    """A key for each axis, shared by the inputs that differ from this one on that axis alone."""
    number = sum(map(mul, case.point, strides))
    return [(axis, number - case.point[axis] * strides[axis]) for axis in axes]


def _not_known_wrong(
    search: TemplateSearch, case: TemplateInput, changes: Sequence[dict[int, int]], region: Region | None = None
) -> Iterator[TemplateInput]:
    """Lazy, because rendering an input is slow and only the first is needed."""
    for change in changes:
        other = search.space.varied(case, change, region)
        if other and not (other.text in search.answers and search.is_wrong(other)):
            yield other


def _pair(space: Space, first: TemplateInput, second: TemplateInput, marks: Mapping[str, Any]) -> Pair:
    template = space.template
    name = next(name for name, a, b in zip(space.names, first.point, second.point, strict=False) if a != b)
    digest = short_digest(*sorted((first.text, second.text)), marks["found_against"])
    pair_id = f"{space.family}-{template.name}-found-{digest}"
    extra = {**marks, **({"expect": "same"} if first.gold == second.gold else {})}
    a, b = (
        replace(
            item := space.item(case),
            id=pair_id + letter,
            pair_id=pair_id,
            edit=space.domains[name].kind,
            group=space.group,
            difficulty=template.difficulty,
            extra={**item.extra, **template.extra, **extra},
        )
        for letter, case in (("a", first), ("b", second))
    )
    return Pair(a, b)
