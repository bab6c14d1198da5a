"""Writes the `why` field, which explains how a template's rules give a half its label."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from pairspec.core.text import shorten
from pairspec.spec.templates.expressions import EVALUATION_ERRORS, Evaluate, Scope
from pairspec.spec.templates.values import to_text

FIELDS = ("rule", "fact", "steps", "why")
MOST_VALUES = 8
_PLACES = 4


class Reason(NamedTuple):
    """What is needed to explain one rule."""

    name: str
    """Unique within the spec."""
    title: str
    condition: str
    values: Sequence[tuple[str, Evaluate]]
    calculations: dict[str, int]
    """For each fact that the rule reads, the number of calculations between the fact and the rule's result."""

    def told(self, scope: Scope, applies: bool, stated: set[str]) -> str:
        """A sentence on whether the rule applies. It quotes the values not yet in `stated`, and adds them to that."""
        if not self.condition:
            return f"{self.title} applies, as no earlier rule does."
        new = [(name, value) for name, value in self.values if name not in stated]
        stated.update(name for name, _ in new)
        values = ", ".join(filter(None, (_stated(name, value, scope) for name, value in new)))
        verdict = "applies" if applies else "does not apply"
        return f"{self.title} {verdict}: {self.condition}{values and f', with {values}'}."


def why(reasons: Sequence[Reason], scope: Scope, rule: int, deciding: int, fact: str) -> str:
    """`rule` labels this half. `deciding` is the earlier of the two halves' rules, and `fact` what they differ in."""
    stated: set[str] = set()
    told = [reasons[at].told(scope, at == rule, stated) for at in dict.fromkeys((deciding, rule))]
    if fact not in stated:
        told.append(f"Here {shorten(fact, 60)} = {_spelt(scope[fact])}.")
    return " ".join(told)


def _stated(name: str, value: Evaluate, scope: Scope) -> str | None:
    try:
        return f"{name} = {_spelt(value(scope))}"
    except EVALUATION_ERRORS:  # The condition short-circuits before it needs this value.
        return None


def _spelt(value: Any) -> str:
    if isinstance(value, Decimal) and len(to_text(value).partition(".")[2]) > _PLACES:
        return f"about {value:.{_PLACES}f}"
    text = to_text(value)
    return text if len(text) <= 40 else shorten(text, 40)
