"""Searches one template for regions where a model fails.

1. Draw inputs uniformly until one fails.
2. Test whether its neighbours fail too.
3. If they do, fit a region around it, and refine the fit with inputs near its bounds.
4. Confirm the region on fresh draws from inside and outside it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from math import exp, log
from random import Random

import numpy as np

from pairspec.analysis.intervals import Flags, Ints
from pairspec.analysis.regions import Fit, Region, cost, fisher_p, fit_region, holds, inside
from pairspec.analysis.weak_spots import Rate
from pairspec.authoring.hunt.asking import Asker, said
from pairspec.authoring.hunt.conditions import rounded
from pairspec.authoring.hunt.space import Space, TemplateInput

_EXPLORED_AT_ONCE = 32
_PROBED_AT_ONCE = 16
_FEWEST_ROUNDS, _MOST_ROUNDS = 5, 10
_MOST_NEIGHBOURS = 14
_CONFIRMED_ON, _FEWEST_TO_CONFIRM = 40, 12
_COMPARED_WITH = 60
# Bounds of the sequential test, as log odds that a failure is part of a region and not a stray error.
_FOLLOW, _LET_GO = 4.0, -3.0
# A fit uses only this many of the latest answers, so that a long search does not slow down.
_REMEMBERED = 3000
# The penalised log likelihood ratio that a fitted region needs before confirming it is attempted.
_LEAST_GAIN = 4.0
# How much higher the error rate must be inside a weak spot than outside it.
_LEAST_LIFT = 0.15
# The chance of reporting a false weak spot. It is divided among the attempts to confirm a region.
_FALSE_ALARMS = 0.01


@dataclass
class Confirmed:
    region: Region
    inside: Rate
    since: int
    """How many uniform draws had been made when the region was chosen."""
    example: tuple[TemplateInput, TemplateInput] | None
    """An input that the model got right, and a neighbour inside the region that it got wrong."""


class TemplateSearch:
    def __init__(self, space: Space, asker: Asker, seed: int, found: Callable[[Confirmed], object]) -> None:
        self.space, self.asker, self._found = space, asker, found
        name = f"{seed} {space.family} {space.template.name}"
        # Uniform draws have their own random stream, so a longer search starts with the same draws as a shorter one.
        self._stream, self.random = space.draws({}, Random(name)), Random(f"{name} probes")
        self._is_exhausted = False
        self.cases: dict[str, TemplateInput] = {}
        self.answers: dict[str, str] = {}
        self.uniform: list[TemplateInput] = []
        self.confirmed: list[Confirmed] = []
        self._given_up: list[Region] = []
        self._attempts = 0

    def run(self) -> None:
        followed = 0
        while self.asker.left and not self._is_exhausted:
            self._explore(_EXPLORED_AT_ONCE)
            while followed < len(self.uniform) and self._may_go_on():
                case, followed = self.uniform[followed], followed + 1
                if self._is_lead(case) and self._has_failing_neighbours(case):
                    self._follow(case)

    def is_wrong(self, case: TemplateInput) -> bool:
        return self.answers[case.text] != case.gold

    def elsewhere(self, region: Region, since: int, earlier: Sequence[Confirmed]) -> list[TemplateInput]:
        """The uniform draws outside this region and the `earlier` ones.

        Only draws made after the region was chosen count, unless the template has run out of inputs.
        """
        regions, drawn = (
            [region, *(spot.region for spot in earlier)],
            self.uniform[0 if self._is_exhausted else since :],
        )
        return [case for case in drawn if not any(holds(one, case.point) for one in regions)]

    def rate(self, cases: Iterable[TemplateInput]) -> Rate:
        return Rate.among([self.is_wrong(case) for case in cases])

    def _ask(self, cases: Iterable[TemplateInput | None]) -> list[TemplateInput]:
        """Asks about the inputs that are new, and returns all that now have an answer."""
        wanted = {case.text: case for case in cases if case}
        new = [case for text, case in wanted.items() if text not in self.answers]
        for case, answer in zip(new, self.asker.answers(list(map(self.space.item, new))), strict=True):
            if answer:
                self.cases[case.text], self.answers[case.text] = case, said(answer)
        return [case for text, case in wanted.items() if text in self.answers]

    def _explore(self, number: int) -> None:
        number = min(number, self.asker.left)
        drawn = list(islice(self._stream, number))
        self._is_exhausted = self._is_exhausted or len(drawn) < number
        self.uniform += self._ask(drawn)

    def _may_go_on(self, calls: int = 0) -> bool:
        """Whether enough calls would be left to confirm a region after making this many more."""
        return self._is_exhausted or self.asker.left >= calls + 3 * _FEWEST_TO_CONFIRM

    def _is_explained(self, case: TemplateInput) -> bool:
        return any(holds(spot.region, case.point) for spot in self.confirmed)

    def _is_lead(self, case: TemplateInput) -> bool:
        """Whether this is a failure outside every region that has been confirmed or rejected so far."""
        is_old = self._is_explained(case) or any(holds(region, case.point) for region in self._given_up)
        return self.is_wrong(case) and not is_old and bool(self.space.varying)

    def _background(self) -> float:
        """The error rate outside the known weak spots, smoothed so that it is never 0 or 1."""
        wrong, of = self.rate(case for case in self.uniform[-_REMEMBERED:] if not self._is_explained(case))
        return min((wrong + 0.5) / (of + 10), 0.9)

    def _has_failing_neighbours(self, case: TemplateInput) -> bool:
        """A sequential probability ratio test. The neighbours of a stray error fail no more often than other inputs."""
        stray, odds, asked = self._background(), 0.0, 0
        near = stray + 0.45 * (1 - stray)
        neighbours = (other for other in self.neighbours(case, self.space.varying) if not self._is_explained(other))
        while _LET_GO < odds < _FOLLOW and asked < _MOST_NEIGHBOURS:
            if not (answered := self._ask(islice(neighbours, 2 if asked else 4))):
                break
            wrong, of = self.rate(answered)
            odds += wrong * log(near / stray) + (of - wrong) * log((1 - near) / (1 - stray))
            asked += of
        return odds > 1

    def neighbours(self, case: TemplateInput, axes: Sequence[int]) -> Iterator[TemplateInput]:
        """Inputs that differ from this one in one value, taking the axes in turn."""
        seen = set()
        for _ in range(_MOST_NEIGHBOURS):
            for axis in self.random.sample(axes, len(axes)):
                other = self.space.varied(case, {axis: self.space.other_value(case, axis, self.random)})
                if other and other.text not in seen:
                    seen.add(other.text)
                    yield other

    def _evidence(self, lead: TemplateInput) -> tuple[list[TemplateInput], Ints, Flags]:
        recent = islice(reversed(self.cases.values()), _REMEMBERED)
        cases = [lead, *(case for case in recent if case is not lead and not self._is_explained(case))]
        return cases, np.array([case.point for case in cases]), np.array(list(map(self.is_wrong, cases)))

    def _follow(self, lead: TemplateInput) -> None:
        """Fits a region around the failure, asks about inputs that test the fit, and repeats until it is stable."""
        lead = self.cases[lead.text]
        if self._is_explained(lead):  # The same text was first seen at another point, which is in a known region.
            return
        fit, steady = Fit({}, 0.0), 0
        for turn in range(_MOST_ROUNDS + 1):
            cases, points, wrong = self._evidence(lead)
            before, fit = fit, fit_region(points, wrong, lead.point, self.space.axes, self._background(), [fit.region])
            steady = steady + 1 if self._is_alike(before.region, fit.region) else 0
            if turn >= 3 and fit.gain < _LEAST_GAIN:
                return
            if (turn >= _FEWEST_ROUNDS and steady >= 2) or turn == _MOST_ROUNDS or not self._may_go_on(_PROBED_AT_ONCE):
                break
            failures = [cases[at] for at in np.flatnonzero(wrong & inside(fit.region, points))]
            probes = (self._probe(fit.region, self.random.choice(failures)) for _ in range(10 * _PROBED_AT_ONCE))
            self._ask(islice((case for case in probes if case and case.text not in self.answers), _PROBED_AT_ONCE))
        if fit.region and fit.gain >= _LEAST_GAIN:
            self._confirm(rounded(fit.region, self.space, points))

    def _is_alike(self, first: Region, second: Region) -> bool:
        if first.keys() != second.keys():
            return False
        for axis, one in first.items():
            other, slack = second[axis], self.space.axes[axis].size // 50
            if isinstance(one, range) and isinstance(other, range):
                if abs(one.start - other.start) + abs(one.stop - other.stop) > slack:
                    return False
            elif one != other:
                return False
        return True

    def _probe(self, region: Region, failure: TemplateInput) -> TemplateInput | None:
        """A variation of a failure that tests the region.

        Values that the region says are irrelevant are drawn again. Three times in four, one of its conditions is also
        tested, with a value near the bound or another value from the list.
        """
        space, random = self.space, self.random
        idle = [axis for axis in space.varying if axis not in region]
        share = random.choice((0.3, 1.0))
        values = {axis: space.other_value(failure, axis, random) for axis in idle if random.random() < share}
        if (tested := [axis for axis in space.varying if axis in region]) and random.random() < 0.75:
            axis = random.choice(tested)
            condition, size = region[axis], space.axes[axis].size
            if isinstance(condition, range):
                edges = [(condition.start, -1)] if condition.start > 0 else []
                edges += [(condition.stop - 1, 1)] if condition.stop < size else []
                edge, outwards = random.choice(edges)
                step = round(size * 0.5 * exp(-5 * random.random())) if random.random() < 0.7 else 0
                at = edge + outwards * (step + 1 if random.random() < 0.65 else -step)
                values[axis] = min(max(at, 0), size - 1)
            else:
                values[axis] = space.other_value(failure, axis, random)
        return space.varied(failure, values)

    def _confirm(self, region: Region) -> None:
        """Tests the region on draws made after it was chosen, so that the search does not bias its error rate."""
        self._attempts += 1
        known, since = set(self.answers), len(self.uniform)
        number = _CONFIRMED_ON if self._is_exhausted else min(_CONFIRMED_ON, self.asker.left // 3)
        within = self._ask(islice(self.space.draws(region, self.random), number))
        for _ in range(_MOST_ROUNDS):
            if len(self.elsewhere(region, since, self.confirmed)) < _COMPARED_WITH:
                self._explore(_EXPLORED_AT_ONCE)
        sides = (within, self.elsewhere(region, since, self.confirmed))
        # A small region may have no unseen inputs. It is then tested on all its inputs, at a stricter level that allows
        # for every region that could have been chosen.
        level = _FALSE_ALARMS / (self._attempts * (self._attempts + 1))
        fresh = [[case for case in cases if case.text not in known] for cases in sides]
        if self._differ(fresh, level) or self._differ(sides, level * exp(-cost(region, self.space.axes))):
            self.confirmed.append(Confirmed(region, self.rate(within), since, self._nearest_pair(region, within)))
            self._found(self.confirmed[-1])
        else:
            self._given_up.append(region)

    def _differ(self, sides: Sequence[list[TemplateInput]], level: float) -> bool:
        """Whether the error rate is significantly higher inside than outside, leaving out known weak spots."""
        within, beyond = (self.rate(case for case in cases if not self._is_explained(case)) for cases in sides)
        if within.share is None or beyond.share is None:
            return False
        return within.share >= beyond.share + _LEAST_LIFT and fisher_p(*within, *beyond) <= level

    def _nearest_pair(self, region: Region, within: list[TemplateInput]) -> tuple[TemplateInput, TemplateInput] | None:
        """An input just outside the region that the model gets right, and a failure that differs in one value."""
        candidates = []
        for case in filter(self.is_wrong, within):
            for axis in self.space.editable:
                size, ordered = self.space.axes[axis]
                for value in (0, size - 1) if ordered else (self.space.other_value(case, axis, self.random),):
                    if other := self._just_outside(region, case, axis, value):
                        distance = abs(other.point[axis] - case.point[axis]) / size if ordered else 0.05
                        candidates.append((distance, other, case))
        candidates.sort(key=lambda entry: entry[0])
        for _, other, case in candidates[:8]:
            if self._ask([other]) and not self.is_wrong(other):
                return other, case
        return None

    def _just_outside(self, region: Region, case: TemplateInput, axis: int, value: int) -> TemplateInput | None:
        """The input with this value, if that lies outside the region. An ordered value is bisected to the bound."""

        def outside(at: int) -> TemplateInput | None:
            other = self.space.varied(case, {axis: at})
            return other if other and not holds(region, other.point) else None

        found, near = outside(value), case.point[axis]
        while found and self.space.axes[axis].ordered and abs(found.point[axis] - near) > 1:
            middle = (found.point[axis] + near) // 2
            found, near = (nearer, near) if (nearer := outside(middle)) else (found, middle)
        return found
