"""Draws pairs at a distance from the rules' edges, for a template with `on_edge` or a `margin`."""

from pairspec.spec.templates.compiled import EXCLUDED
from pairspec.spec.templates.flips import FactIndices, Flip, moved
from pairspec.spec.templates.sampler import Bucket, DrawnPair, Sampler

_SURVEY_POINTS = 300
_SURVEY_ROUNDS = 4
_SURVEY_STEPS = 600_000
_CLIMBS = 20
_TRIES = 40


class SpreadSampler(Sampler):
    """Starts from a known flip, and redraws every other fact that can change without changing which rules apply."""

    def _survey(self) -> None:
        explorer, stop = self.explorer, self._budget.spent + _SURVEY_STEPS
        rules = range(len(self._template.golds))
        starts: dict[int, list[FactIndices]] = {rule: [] for rule in (EXCLUDED, *rules)}
        for _ in range(_SURVEY_POINTS):
            if self._budget.spent < stop - _SURVEY_STEPS // 2:
                point = explorer.any_point()
                starts[explorer.rule_at(point)].append(point)
        for turn in range(_CLIMBS):
            for rule in rules:
                # Keep searching longer for a rule that has no flip yet.
                wanted = self._budget.spent < stop and turn < _SURVEY_ROUNDS
                if wanted or (rule not in self._rules_flipped and self._budget.spent < stop + 2 * _SURVEY_STEPS):
                    start = (starts[rule].pop() if starts[rule] else explorer.point_for(rule)) or ()
                    for axis in range(len(start)):
                        self._visit(start, axis)

    def _draw(self, bucket: Bucket) -> DrawnPair | None:
        random = self._random
        on_edge = random.random() < self._template.on_edge
        for attempt in range(_TRIES):
            flip = random.choice(bucket.known)
            self._visit(self.explorer.any_point(), flip.axis)
            if points := self._points(flip, on_edge and attempt < _TRIES // 2):
                fill = self.any_fill()
                if drawn := self._pair(flip, self.candidate((points[0], fill)), self.candidate((points[1], fill))):
                    return drawn._replace(on_edge=None)
        bucket.near.clear()
        return None

    def _points(self, flip: Flip, on_edge: bool) -> list[FactIndices] | None:
        random, explorer = self._random, self.explorer
        domain = explorer.domains[flip.axis]
        points = []
        for side in flip.sides:
            if not domain.ordered:
                index = random.choice(side)
            elif on_edge and not domain.margin:
                index = side[0]
            elif len(side) > domain.margin:
                nearest = min(len(side) - 1, domain.margin or max(1, domain.size // 20))
                index = side[random.randint(nearest, min(len(side) - 1, 2 * nearest + domain.size // 6))]
            else:
                return None
            points.append(moved(flip.point, flip.axis, index))
        rules = list(map(explorer.rule_at, points))
        for axis in random.sample(range(len(flip.point)), len(flip.point)):
            index = random.randrange(explorer.domains[axis].size)
            others = [moved(point, axis, index) for point in points]
            if axis != flip.axis and all(explorer.rule_at(at) == rule for at, rule in zip(others, rules, strict=True)):
                points = others
        return points if all(map(explorer.is_clear, points)) else None
