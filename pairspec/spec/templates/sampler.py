"""Draws a template's pairs, balancing the answers, preferring a rule's edges, and never repeating an input."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import gcd, prod
from random import Random
from typing import NamedTuple

from pairspec.core.jsonfile import Json
from pairspec.core.text import shorten
from pairspec.items.item import Option, state_text
from pairspec.spec.model import Half, SpecError
from pairspec.spec.question import SpecQuestion
from pairspec.spec.templates.budget import WorkBudget
from pairspec.spec.templates.compiled import EXCLUDED, CompiledTemplate
from pairspec.spec.templates.explanation import why
from pairspec.spec.templates.expressions import Scope
from pairspec.spec.templates.flips import Explorer, FactIndices, Flip, moved

_SURVEY_LINES = 500
_SURVEY_STEPS = 2_000_000
_CLIMBS = 20
_REFILL_LINES = 300
# Give up after this many tries in a row produce a text that is already in use.
_PATIENCE = 32

InputKey = tuple[FactIndices, int]
"""The facts of one input, and its fill values as one number."""
UsedInputs = defaultdict[tuple[str, frozenset[Option]], dict[str, str]]
"""For each question and its options, the inputs in use and their answers."""


class DrawnPair(NamedTuple):
    a: Half
    b: Half
    kind: str
    on_edge: bool | None
    """None unless a number or date was edited."""
    question: SpecQuestion
    marks: Json
    """The rule, fact and steps that decide the pair, as fields for its items."""
    points: tuple[FactIndices, FactIndices]


class Candidate(NamedTuple):
    key: InputKey
    text: str
    half: Half
    rule: int
    scope: Scope
    question: SpecQuestion


@dataclass(eq=False, slots=True)
class Bucket:
    """The flips of one fact between two rules. Pairs are drawn at the edge until that gives no new inputs."""

    touching: bool
    ordered: bool
    known: list[Flip] = field(default_factory=list)
    near: list[tuple[Flip, Iterator[DrawnPair]]] = field(default_factory=list)
    far: list[Iterator[DrawnPair]] = field(default_factory=list)
    drawn: int = 0
    dry: bool = False

    @property
    def rank(self) -> tuple[bool, int, bool]:
        """Sort key: buckets with an unused edge come first, then the least drawn, then numbers and dates."""
        return not self.touching or (self.dry and not self.near), self.drawn, not self.ordered


class Sampler:
    """The inputs that it draws are added to `taken`."""

    def __init__(self, template: CompiledTemplate, random: Random, budget: WorkBudget, taken: UsedInputs) -> None:
        self._template, self._random, self._budget, self._taken = template, random, budget, taken
        self.explorer = Explorer(template, random, budget)
        self._latest: tuple[SpecQuestion | None, dict[str, str]] = None, {}
        self._buckets: dict[tuple[str, int, int, bool], Bucket] = {}
        self._contrasts: dict[str, dict[str, list[Bucket]]] = {}
        self._rules_flipped: set[int] = set()
        self._used: set[InputKey] = set()
        self._whys: dict[tuple[FactIndices, int, str], str] = {}
        self._complete = False
        self._fills = prod(domain.size for domain in template.fill.values())
        # A stride that is coprime with the total visits every combination of fill values once, in a mixed order.
        self._stride = random.randrange(self._fills)
        while gcd(self._stride, self._fills) != 1:
            self._stride += 1
        self._survey()

    @property
    def can_flip(self) -> bool:
        return bool(self._buckets)

    @property
    def idle_rules(self) -> list[int]:
        return [rule for rule in range(len(self._template.golds)) if rule not in self.explorer.rules_met]

    def _survey(self) -> None:
        """Finds flips to draw from: on every line if there are few, and otherwise on a sample aimed at each rule."""
        stop = self._budget.spent + _SURVEY_STEPS
        if (lines := self.explorer.every_line()) is not None:
            for line in lines:
                if self._budget.spent > stop:
                    break
                self._visit(*line)
            else:
                self._complete = True
                return
        for rule in list(range(len(self._template.golds))) * _CLIMBS:
            if rule not in self._rules_flipped and self._budget.spent < stop:
                point = self.explorer.point_for(rule) or ()
                for axis in range(len(point)):
                    self._visit(point, axis)
        for visit in range(_SURVEY_LINES):
            if self._budget.spent > stop:
                break
            near = None
            if self._buckets and visit % 2:
                near = self._random.choice(self._random.choice(list(self._buckets.values())).known)
            self._visit(*self.explorer.some_line(near))

    def _visit(self, point: FactIndices, axis: int) -> None:
        for flip in self.explorer.flips_on(point, axis):
            key = (self._template.labels[self.explorer.names[axis]], *flip.rules, flip.touching)
            if key not in self._buckets:
                self._buckets[key] = Bucket(flip.touching, self.explorer.domains[axis].ordered)
                self._rules_flipped.update(flip.rules)
                a, b = (self._template.golds[rule] for rule in flip.rules)
                both = self._contrasts.setdefault(a, {}).setdefault(b, [])
                self._contrasts.setdefault(b, {})[a] = both
                both.insert(self._random.randint(0, len(both)), self._buckets[key])
            bucket = self._buckets[key]
            bucket.known.append(flip)
            bucket.near.append((flip, self._at_edge(flip) if flip.touching else self._outwards(flip)))

    def __iter__(self) -> Iterator[DrawnPair]:
        """Yields pairs until none is left. Each has the rarest answer so far, and the rarest answer it can flip to."""
        counts: Counter[str] = Counter()
        while self._contrasts:
            self._budget.spend(10 * len(self._contrasts))
            first = self._random.choice(_rarest(list(self._contrasts), counts))
            partners = self._contrasts[first]
            choices = [(bucket, other) for other in _rarest(list(partners), counts) for bucket in partners[other]]
            bucket, second = min(choices, key=lambda choice: choice[0].rank)
            if (drawn := self._draw(bucket)) is not None:
                bucket.drawn += 1
                counts[drawn.a.gold] += 1
                counts[drawn.b.gold] += 1
                yield drawn
            elif not bucket.near and not bucket.far:
                self._retire(bucket, first, second)

    def _retire(self, bucket: Bucket, first: str, second: str) -> None:
        self._contrasts[first][second].remove(bucket)
        if not self._contrasts[first][second]:
            for one, other in ((first, second), (second, first)):
                del self._contrasts[one][other]
                if not self._contrasts[one]:
                    del self._contrasts[one]

    def _draw(self, bucket: Bucket) -> DrawnPair | None:
        """Returns None once when the edges run out, so that another bucket can go first, and again when it is empty."""
        while bucket.near or not bucket.dry:
            if not bucket.near and not self._refill(bucket):
                bucket.dry = True
                return None
            at = self._random.randrange(len(bucket.near))
            flip, source = bucket.near[at]
            if (drawn := next(source, None)) is not None:
                return drawn
            bucket.near[at] = bucket.near[-1]
            bucket.near.pop()
            if flip.touching:
                bucket.far.append(self._outwards(flip))
        while bucket.far:
            at = self._random.randrange(len(bucket.far))
            if (drawn := next(bucket.far[at], None)) is not None:
                return drawn
            bucket.far[at] = bucket.far[-1]
            bucket.far.pop()
        return None

    def _refill(self, bucket: Bucket) -> bool:
        for attempt in range(0 if self._complete else _REFILL_LINES):
            near = self._random.choice(bucket.known)
            self._visit(self.explorer.any_point() if attempt < 3 else self.explorer.some_line(near)[0], near.axis)
            if bucket.near:
                return True
        return False

    def any_fill(self, random: Random | None = None) -> int:
        return (random or self._random).randrange(self._fills)

    def _fill_order(self) -> Iterator[int]:
        start = self.any_fill()
        return ((start + step * self._stride) % self._fills for step in range(self._fills))

    def _at_edge(self, flip: Flip) -> Iterator[DrawnPair]:
        ordered = self.explorer.domains[flip.axis].ordered
        misses = 0
        for fill in self._fill_order():
            keys = [
                (moved(flip.point, flip.axis, side[0] if ordered else self._random.choice(side)), fill)
                for side in flip.sides
            ]
            self._budget.spend(10)
            if not self._used.isdisjoint(keys):
                continue
            if drawn := self._pair(flip, self.candidate(keys[0]), self.candidate(keys[1])):
                misses = 0
                yield drawn
            elif (misses := misses + 1) > _PATIENCE:
                return

    def _outwards(self, flip: Flip) -> Iterator[DrawnPair]:
        """Pairs away from the edge. Cycles through the fill values, taking the nearest unused values for each."""
        live: Iterator[tuple[int, list[Iterator[int]]]]
        live = ((fill, [iter(side) for side in flip.sides]) for fill in self._fill_order())
        while True:
            again = []
            misses = 0
            for fill, sides in live:
                a = self._next_free(flip, sides[0], fill)
                if drawn := self._pair(flip, a, a and self._next_free(flip, sides[1], fill)):
                    misses = 0
                    again.append((fill, sides))
                    yield drawn
                elif (misses := misses + 1) > _PATIENCE:
                    break
            if not again:
                return
            live = iter(again)

    def _next_free(self, flip: Flip, side: Iterator[int], fill: int) -> Candidate | None:
        misses = 0
        for index in side:
            key = moved(flip.point, flip.axis, index), fill
            self._budget.spend(5)
            if key not in self._used and ((found := self.candidate(key)) or (misses := misses + 1) > _PATIENCE):
                return found
        return None

    def candidate(self, key: InputKey) -> Candidate | None:
        """The input for a key, or None if it is excluded or in use. Its label always comes from running the rules."""
        template = self._template
        self._budget.spend(30 + template.rules.steps + template.state.steps + template.policy.steps)
        point, fill = key
        scope = self.explorer.scope(point)
        if (rule := template.rule_for(scope)) == EXCLUDED:
            return None
        for name, domain in template.fill.items():
            fill, index = divmod(fill, domain.size)
            scope[name] = domain.at(index)
        state, gold, question = template.render(scope), template.golds[rule], template.question_for(scope)
        text, taken = state_text(state), self._inputs(question)
        if taken.get(text, gold) != gold:
            raise _two_answers(text, gold, taken[text])
        return None if text in taken else Candidate(key, text, Half(state, gold), rule, scope, question)

    def _inputs(self, question: SpecQuestion) -> dict[str, str]:
        if question is not self._latest[0]:
            self._latest = question, self._taken[question.text, frozenset(question.options)]
        return self._latest[1]

    def _pair(self, flip: Flip, a: Candidate | None, b: Candidate | None) -> DrawnPair | None:
        if a is None or b is None or a.half.gold == b.half.gold:
            return None
        if a.text == b.text:
            raise _two_answers(a.text, a.half.gold, b.half.gold)
        domain = self.explorer.domains[flip.axis]
        on_edge = abs(a.key[0][flip.axis] - b.key[0][flip.axis]) == 1 if domain.ordered else None
        return self.take(a, b, self.explorer.names[flip.axis], domain.kind, on_edge)

    def take(self, a: Candidate, b: Candidate, name: str, kind: str, on_edge: bool | None) -> DrawnPair:
        """Makes a pair from two halves that differ in `name`, and marks their inputs as used."""
        template, deciding = self._template, min(a.rule, b.rule)
        self._budget.earn()
        self._used.update((a.key, b.key))
        self._inputs(a.question).update({a.text: a.half.gold, b.text: b.half.gold})
        marks: Json = {"rule": template.reasons[deciding].name, "fact": template.labels[name]}
        marks |= {"expect": "same"} if a.rule == b.rule else {"steps": template.steps_for(deciding, name)}
        first, second = self._explained(a, deciding, name), self._explained(b, deciding, name)
        return DrawnPair(first, second, kind, on_edge, a.question, marks, (a.key[0], b.key[0]))

    def _explained(self, one: Candidate, deciding: int, name: str) -> Half:
        # The same facts recur with other fill values. Their explanation is the same, unless a fill value is the edit.
        key = one.key[0], deciding, name
        if key not in self._whys or name in self._template.fill:
            self._whys[key] = why(self._template.reasons, one.scope, one.rule, deciding, name)
        return Half(one.half.state, one.half.gold, self._whys[key])


def _rarest(answers: Sequence[str], counts: Counter[str]) -> list[str]:
    fewest = min([counts[answer] for answer in answers])
    return [answer for answer in answers if counts[answer] == fewest]


def _two_answers(text: str, one: str, other: str) -> SpecError:
    message = f"the input '{shorten(text, 60)}' would be both '{one}' and '{other}'. Show what decides the answer."
    return SpecError(message, "state")
