"""The registry of lint rules. Each rule is one documented function in `rules/`, marked with `@rule`."""

import inspect
import pkgutil
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Literal, NamedTuple, TypeVar

from pairspec.core.errors import PairsError
from pairspec.core.text import suggest
from pairspec.items.item import Item, State

Severity = Literal["error", "warning"]
Topic = Literal["errors", "files", "pairs", "families", "labels", "held out", "suppressions"]


class Hit(NamedTuple):
    """What a rule yields. For a finding about a whole family, `item` supplies the family, file and line."""

    item: Item
    message: str
    compared: tuple[State, State] | None = None
    """Two texts to show a diff of."""


Check = Callable[..., Iterable[Hit]]
_Check = TypeVar("_Check", bound=Check)


@dataclass(frozen=True)
class Rule:
    name: str
    topic: Topic
    doc: str
    check: Check
    """Takes the `Suite`, and its thresholds as keywords."""
    unless: str | None
    """Another rule. If that one fires on a pair, this one is not reported for it."""

    @property
    def severity(self) -> Severity:
        return "error" if self.topic == "errors" else "warning"

    @property
    def thresholds(self) -> dict[str, float]:
        return dict(self.check.__kwdefaults__ or {})


_RULES: dict[str, Rule] = {}


def rule(topic: Topic, *, unless: str | None = None) -> Callable[[_Check], _Check]:
    """Makes a function a rule, named after it with dashes and explained by its docstring."""

    def register(check: _Check) -> _Check:
        name = check.__name__.replace("_", "-")
        _RULES[name] = Rule(name, topic, inspect.cleandoc(check.__doc__ or ""), check, unless)
        return check

    return register


@cache
def all_rules() -> dict[str, Rule]:
    rules = import_module("pairspec.validators.rules")
    for module in pkgutil.iter_modules(rules.__path__):
        import_module(f"{rules.__name__}.{module.name}")
    return dict(sorted(_RULES.items()))


def rule_named(name: str) -> Rule:
    if name not in all_rules():
        raise PairsError(f"There is no lint rule '{name}'. {suggest(name, all_rules())}")
    return all_rules()[name]


def choose_rules(
    select: Iterable[str], ignore: Iterable[str], tuned: Mapping[str, Mapping[str, float]]
) -> dict[str, dict[str, float]]:
    """The rules to run, with their thresholds. `schema` always runs, since unreadable items escape every other rule."""
    for name, thresholds in tuned.items():
        known = rule_named(name).thresholds
        for threshold, value in thresholds.items():
            if threshold not in known:
                remedy = suggest(threshold, known) if known else "It has none."
                raise PairsError(f"The lint rule '{name}' has no threshold '{threshold}'. {remedy}")
            if not value >= 0:
                raise PairsError(f"'{threshold}' of the lint rule '{name}' is {value}. Give a number from 0 up.")
    selected = {rule_named(name).name for name in select} or set(all_rules())
    chosen = (selected - {rule_named(name).name for name in ignore}) | {"schema"}
    return {name: found.thresholds | dict(tuned.get(name, {})) for name, found in all_rules().items() if name in chosen}
