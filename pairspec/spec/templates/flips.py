"""Finds where changing one fact changes the answer.

A point gives each fact a value, by index. A line is the set of points that differ only in one fact, its axis. For
numbers and dates, each comparison is bisected along the line, so edges are found exactly however wide the range is.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise, product
from math import prod
from operator import call
from random import Random
from typing import Any, NamedTuple

from pairspec.spec.templates.budget import WorkBudget
from pairspec.spec.templates.compiled import EXCLUDED, CompiledTemplate
from pairspec.spec.templates.expressions import EVALUATION_ERRORS, Boundary, Scope

FactIndices = tuple[int, ...]

_FEW_LINES = 3_000
_FARTHEST_JUMP = 16


class Flip(NamedTuple):
    """Two ranges on one line that have different answers. Each side lists its values starting nearest the other."""

    point: FactIndices
    axis: int
    sides: tuple[Sequence[int], Sequence[int]]
    rules: tuple[int, int]
    touching: bool


def moved(point: FactIndices, axis: int, index: int) -> FactIndices:
    return (*point[:axis], index, *point[axis + 1 :])


class Explorer:
    def __init__(self, template: CompiledTemplate, random: Random, budget: WorkBudget) -> None:
        self.names, self.domains = list(template.facts), list(template.facts.values())
        self._lookups = [domain.at for domain in self.domains]
        self.rules_met: set[int] = set()
        self._template, self._random, self._budget = template, random, budget
        self._visited: set[tuple[int, FactIndices]] = set()
        self._cuts: dict[tuple[Any, ...], list[int]] = {}
        self._boundaries: dict[int, list[tuple[Boundary, list[int]]]] = {}

    def scope(self, point: FactIndices) -> Scope:
        return dict(zip(self.names, map(call, self._lookups, point), strict=True))

    def every_line(self) -> Iterator[tuple[FactIndices, int]] | None:
        """Every line, or None if there are too many to visit."""
        sizes = [domain.size for domain in self.domains]
        points = prod(sizes)
        if sum(points // size for size in sizes) > _FEW_LINES:
            return None
        return (
            (point, axis) for axis in range(len(sizes)) for point in product(*map(range, moved(tuple(sizes), axis, 1)))
        )

    def some_line(self, near: Flip | None = None) -> tuple[FactIndices, int]:
        """A random line. One `near` a known flip is likely to have a flip too, even if flips are rare."""
        random = self._random
        self._budget.spend(20 * len(self.domains))
        if near is None:
            point, share = self.any_point(), 0.7
        else:
            point, share = moved(near.point, near.axis, random.choice(near.sides)[0]), random.random()
        for axis, domain in enumerate(self.domains):
            if random.random() < share:
                # Choose a range first and then a value in it, or narrow ranges would never be drawn.
                stretch = random.choice(self._stretches(point, axis)) if domain.ordered else range(domain.size)
                point = moved(point, axis, random.choice(stretch))
        return point, random.randrange(len(self.domains))

    def any_point(self) -> FactIndices:
        """A uniform random point. This is cheap, and good enough when flips are common."""
        return tuple(self._random.randrange(domain.size) for domain in self.domains)

    def rule_at(self, point: FactIndices) -> int:
        self._budget.spend(5 + len(point) + self._template.rules.steps)
        self.rules_met.add(rule := self._template.rule_for(self.scope(point)))
        return rule

    def is_clear(self, point: FactIndices) -> bool:
        """Whether every fact with a margin can move that far, either way, and leave the answer as it is."""
        rule = self.rule_at(point)
        for axis, domain in enumerate(self.domains):
            if domain.margin:
                ends = max(0, point[axis] - domain.margin), min(domain.size - 1, point[axis] + domain.margin)
                if any(self._differ(rule, other) for other in self._rules_at(point, axis, ends)):
                    return False
        return True

    def point_for(self, rule: int) -> FactIndices | None:
        """Hill-climbs to a point where this rule decides. Random draws would miss a rule with many conditions."""
        random = self._random
        point, _ = self.some_line()
        for axis in random.sample(range(len(point)), len(point)) * 2:
            domain = self.domains[axis]
            indices = list(map(random.choice, self._stretches(point, axis))) if domain.ordered else range(domain.size)
            self._budget.spend(3 * len(indices) * (len(point) + self._template.rules.steps))
            nearby = [moved(point, axis, index) for index in indices]
            distance, _, point = min(
                (self._template.distance(self.scope(at), rule), random.random(), at) for at in nearby
            )
            if distance == 0:
                return point
        return None

    def flips_on(self, point: FactIndices, axis: int) -> list[Flip]:
        """The flips on a line. Empty if the line was visited before, or its fact cannot be edited."""
        point = moved(point, axis, 0)
        if (axis, point) in self._visited or not self.domains[axis].editable:
            return []
        self._visited.add((axis, point))
        flips = list((self._along if self.domains[axis].ordered else self._among)(point, axis))
        self._budget.spend(50 + 10 * len(point) + 20 * len(flips))
        return flips

    def _rules_at(self, point: FactIndices, axis: int, indices: Sequence[int]) -> list[int]:
        self._budget.spend(len(indices) * (5 + self._template.rules.steps))
        scope, name, at = self.scope(point), self.names[axis], self.domains[axis].at
        rules = []
        for index in indices:
            scope[name] = at(index)
            rules.append(self._template.rule_for(scope))
        self.rules_met.update(rules)
        return rules

    def _differ(self, a: int, b: int) -> bool:
        return EXCLUDED not in (a, b) and self._template.golds[a] != self._template.golds[b]

    def _among(self, point: FactIndices, axis: int) -> Iterator[Flip]:
        groups: dict[int, list[int]] = {}
        for index, rule in enumerate(self._rules_at(point, axis, range(self.domains[axis].size))):
            groups.setdefault(rule, []).append(index)
        self._budget.spend(10 * len(groups) ** 2)
        for a, b in combinations(sorted(groups), 2):
            if self._differ(a, b):
                yield Flip(point, axis, (groups[a], groups[b]), (a, b), True)

    def _along(self, point: FactIndices, axis: int) -> Iterator[Flip]:
        stretches = self._stretches(point, axis)
        runs: list[tuple[int, range]] = []
        for rule, stretch in zip(self._rules_at(point, axis, [part[0] for part in stretches]), stretches, strict=True):
            start = runs.pop()[1].start if runs and runs[-1][0] == rule else stretch.start
            runs.append((rule, range(start, stretch.stop)))
        for at, (a, lower) in enumerate(runs):
            reached = set()
            for distance, (b, upper) in enumerate(runs[at + 1 : at + 1 + _FARTHEST_JUMP]):
                if self._differ(a, b) and b not in reached:
                    reached.add(b)
                    sides = lower[::-1], upper
                    if distance:  # These sides are not adjacent. Leave their edge values for the pairs whose sides are.
                        sides = sides[0][1:] or sides[0], upper[1:] or upper
                    yield Flip(point, axis, sides, (a, b), distance == 0)

    def _stretches(self, point: FactIndices, axis: int) -> list[range]:
        """The line, cut into ranges wherever a comparison changes its result."""
        if axis not in self._boundaries:
            self._budget.spend(len(self._template.rules.boundaries) * len(point))
            self._boundaries[axis] = [
                (
                    boundary,
                    [other for other, name in enumerate(self.names) if name in boundary.names and other != axis],
                )
                for boundary in self._template.rules.boundaries
                if self.names[axis] in boundary.names
            ]
        cuts = {0, self.domains[axis].size}
        for number, (boundary, others) in enumerate(self._boundaries[axis]):
            key = (axis, number, *[point[other] for other in others])
            if key not in self._cuts:
                self._cuts[key] = self._bisect(boundary, point, axis, probes=2 if others else 64)
            cuts.update(self._cuts[key])
            self._budget.spend(5 + len(key) + len(self._cuts[key]))
        return [range(start, stop) for start, stop in pairwise(sorted(cuts))]

    def _bisect(self, boundary: Boundary, point: FactIndices, axis: int, probes: int) -> list[int]:
        scope, name, domain = self.scope(point), self.names[axis], self.domains[axis]

        def read(index: int) -> tuple[int, Any]:
            self._budget.spend(10 + boundary.steps)
            scope[name] = domain.at(index)
            try:
                return index, boundary.read(scope)
            # An earlier condition may guard this one. If not, labelling will report the error.
            except EVALUATION_ERRORS:
                return index, None

        # The two ends are enough for a monotonic comparison. Probes between them catch a periodic one, such as `n % 7`.
        probed = {0, domain.size - 1, *self._random.sample(range(domain.size), min(probes, domain.size))}
        spans = list(pairwise(map(read, sorted(probed))))
        cuts = []
        while spans:
            low, high = spans.pop()
            if low[1] == high[1]:
                continue
            if high[0] - low[0] == 1:
                cuts.append(high[0])
            else:
                middle = read((low[0] + high[0]) // 2)
                spans += [(low, middle), (middle, high)]
        return cuts
