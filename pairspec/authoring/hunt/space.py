"""All the inputs that a template can produce, as points that a search can draw and vary."""

from collections.abc import Iterator, Sequence
from math import prod
from random import Random
from typing import NamedTuple

from pairspec.analysis.regions import Axis, Point, Region, holds
from pairspec.items.item import Item, State, state_text
from pairspec.spec.model import SpecError, Template
from pairspec.spec.question import SpecQuestion
from pairspec.spec.templates.compiled import EXCLUDED, CompiledTemplate
from pairspec.spec.templates.expressions import Scope
from pairspec.spec.templates.values import Domain

# A region with up to this many points is enumerated. Drawing from a larger one stops after this many draws in a row
# give nothing new.
_MAX_ENUMERATED = 5000
# No condition can be learnt over this many unordered values, such as made-up ids, so a small sample is used.
_MOST_UNORDERED, _STAND_INS = 500, 24


def _is_too_wide(domain: Domain) -> bool:
    return not domain.ordered and domain.size > _MOST_UNORDERED


def _some_of(domain: Domain, seed: str) -> Domain:
    random = Random(seed)
    values = [domain.at(at) for at in sorted({random.randrange(domain.size) for _ in range(_STAND_INS)})]
    return domain._replace(size=len(values), at=values.__getitem__)


class TemplateInput(NamedTuple):
    point: Point
    state: State
    question: SpecQuestion
    text: str
    """Identifies the input. If the template has `limits`, it includes the question and options, which then vary."""
    gold: str


class Space:
    """Each fact and fill value is an axis. One more axis, computed from them, is the rule that gives the answer."""

    def __init__(self, family: str, template: Template, question: SpecQuestion, compiled: CompiledTemplate) -> None:
        self.family, self.template, self.question, self._compiled = family, template, question, compiled
        self.group = template.group or f"{family}-{template.name}"
        self.domains = compiled.facts | compiled.fill
        self.domains |= {name: _some_of(one, name) for name, one in self.domains.items() if _is_too_wide(one)}
        self.names = list(self.domains)
        self.rule_axis = len(self.names)
        self.axes = [Axis(domain.size, domain.ordered) for domain in self.domains.values()]
        self.axes.append(Axis(len(compiled.golds), True))
        self.varying = [axis for axis in range(self.rule_axis) if self.axes[axis].size > 1]
        self.editable = [axis for axis in self.varying if self.domains[self.names[axis]].editable]
        """The axes on which the halves of a pair may differ."""
        self._last: tuple[Point, Scope] = (), {}
        if (first := next(self.draws({}, Random(0)), None)) is None:
            raise SpecError("no values were found that meet its `where`. Correct it, or narrow the facts.")
        self.sample = self.item(first)

    def case(self, point: Point, region: Region | None = None) -> TemplateInput | None:
        """The input at a point. None if the template's `where` excludes it, or it lies outside the region."""
        return self._case(point, self._scope(point), region)

    def _scope(self, point: Point) -> Scope:
        return {name: domain.at(at) for (name, domain), at in zip(self.domains.items(), point, strict=False)}

    def _case(self, point: Sequence[int], scope: Scope, region: Region | None) -> TemplateInput | None:
        rule = self._compiled.rule_for(scope)
        point = (*point[: self.rule_axis], rule)
        if rule == EXCLUDED or (region and not holds(region, point)):
            return None
        state, question = self._compiled.render(scope), self._compiled.question_for(scope)
        policy = f"\n{question.text}\n{question.options}" if self.template.limits else ""
        return TemplateInput(point, state, question, state_text(state) + policy, self._compiled.golds[rule])

    def varied(self, case: TemplateInput, values: dict[int, int], region: Region | None = None) -> TemplateInput | None:
        """The input with these axes set to these values. None if the result is excluded or has the same text."""
        if self._last[0] is not case.point:  # One input is usually varied many times in a row.
            self._last = case.point, self._scope(case.point)
        point, scope = list(case.point), self._last[1].copy()
        for axis, at in values.items():
            name = self.names[axis]
            point[axis], scope[name] = at, self.domains[name].at(at)
        other = self._case(point, scope, region)
        return other if other and other.text != case.text else None

    def other_answers(self, gold: str) -> Region:
        """The region whose right answer is not `gold`."""
        return {self.rule_axis: frozenset(rule for rule, key in enumerate(self._compiled.golds) if key != gold)}

    def other_value(self, case: TemplateInput, axis: int, random: Random) -> int:
        at = random.randrange(self.axes[axis].size - 1)
        return at + (at >= case.point[axis])

    def draws(self, region: Region, random: Random) -> Iterator[TemplateInput]:
        """Distinct inputs, drawn uniformly from the region."""
        conditions = [region.get(axis, range(size)) for axis, (size, _) in enumerate(self.axes[:-1])]
        choices = [values if isinstance(values, range) else sorted(values) for values in conditions]
        size = prod(map(len, choices))
        is_small = size <= _MAX_ENUMERATED
        numbers = random.sample(range(size), size) if is_small else iter(lambda: random.randrange(size), None)
        seen, useless = set(), 0
        for number in numbers:
            point = []
            for values in choices:
                number, at = divmod(number, len(values))
                point.append(values[at])
            if (case := self.case(tuple(point), region)) and case.text not in seen:
                seen.add(case.text)
                useless = 0
                yield case
            elif (useless := useless + 1) > _MAX_ENUMERATED:
                return

    def item(self, case: TemplateInput) -> Item:
        return Item(
            id=f"{self.family}-{self.template.name}",
            state=case.state,
            question=case.question.text,
            options=case.question.options,
            gold=case.gold,
            type=self.question.type,
            family=self.family,
            extra={"ordered": True} if self.question.ordered else {},
        )
