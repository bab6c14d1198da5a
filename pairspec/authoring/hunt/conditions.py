"""Writes a region as a condition in the syntax of a template's rules, such as `days > 30 and not member`."""

import re
from bisect import bisect_left, bisect_right
from datetime import date
from decimal import ROUND_CEILING, Decimal
from typing import Any

from pairspec.analysis.intervals import Ints
from pairspec.analysis.regions import Region, inside
from pairspec.authoring.hunt.space import Space
from pairspec.spec.templates.values import Domain, to_text


def in_words(region: Region, space: Space) -> str:
    parts = []
    for axis, condition in region.items():
        if axis == space.rule_axis:
            parts += _deciding_rules(min(condition), max(condition), space)
        elif isinstance(condition, range):
            parts += _between(space.names[axis], space.domains[space.names[axis]], condition)
        else:
            parts.append(_among(space.names[axis], space.domains[space.names[axis]], condition))
    return " and ".join(parts)


def _deciding_rules(first: int, last: int, space: Space) -> list[str]:
    """Conditions that hold when the first matching rule is one of those from `first` to `last`."""
    rules = space.template.rules
    whens = [
        " ".join((rule.when or "true").strip().removeprefix("{{").removesuffix("}}").splitlines()) for rule in rules
    ]
    parts = [_negated(when.strip()) for when in whens[:first]]
    matching = [when.strip() for when in whens[first : last + 1]]
    matching = [when for when in matching if not any(_is_narrower(when, other) for other in matching)]
    if "true" not in matching:
        either = " or ".join(f"({when})" if " if " in when else when for when in matching)
        parts.append(f"({either})" if re.search(r"\bor\b", either) else either)
    return parts


def _is_narrower(first: str, second: str) -> bool:
    """Whether `first` implies `second`, as `total > 5000` implies `total > 500`."""
    a, b = (re.fullmatch(r"(\w+ [<>])=? (\d+(?:\.\d+)?)", when) for when in (first, second))
    if not (a and b and a[1] == b[1]):
        return False
    return Decimal(a[2]) > Decimal(b[2]) if a[1].endswith(">") else Decimal(a[2]) < Decimal(b[2])


def _negated(when: str) -> str:
    if re.fullmatch(r"(not )?\w+", when):
        return when.removeprefix("not ") if when.startswith("not ") else f"not {when}"
    if simple := re.fullmatch(r"(\w+) (<=|>=|<|>|==|!=) ([\w.]+|'[^']*')", when):
        opposite = {"<=": ">", ">=": "<", "<": ">=", ">": "<=", "==": "!=", "!=": "=="}
        return f"{simple[1]} {opposite[simple[2]]} {simple[3]}"
    return f"not ({when})"


def _between(name: str, domain: Domain, values: range) -> list[str]:
    """Conditions for a range. Each bound is written in its rounder form: `> 500` instead of `>= 501`."""
    if len(values) == 1:
        return [f"{name} == {_literal(domain.at(values.start))}"]
    parts = []
    for edge, within, beyond, sign in (
        (values.start, values.start, values.start - 1, ">"),
        (values.stop, values.stop - 1, values.stop, "<"),
    ):
        if 0 < edge < domain.size:
            kept, left_out = domain.at(within), domain.at(beyond)
            is_strict = _zeros(left_out) > _zeros(kept)
            parts.append(f"{name} {sign} {_literal(left_out)}" if is_strict else f"{name} {sign}= {_literal(kept)}")
    return parts


def _is_number(value: Any) -> bool:
    return isinstance(value, int | Decimal) and not isinstance(value, bool)


def _zeros(value: Any) -> int:
    return int(Decimal(value).normalize().as_tuple().exponent) if _is_number(value) and value else 0


def _among(name: str, domain: Domain, members: frozenset[int]) -> str:
    values = [domain.at(at) for at in range(domain.size)]
    if all(isinstance(value, bool) for value in values):
        return name if values[min(members)] else f"not {name}"
    subject, literals = _told_apart(name, values)
    is_listed = 2 * len(members) <= len(values)
    named = [literal for at, literal in enumerate(literals) if (at in members) == is_listed]
    if len(named) == 1:
        return f"{subject} {'==' if is_listed else '!='} {named[0]}"
    return f"{subject} {'in' if is_listed else 'not in'} [{', '.join(named)}]"


def _told_apart(name: str, values: list[Any]) -> tuple[str, list[str]]:
    """An expression that tells the values apart, and its literal for each value.

    Conditions have no literals for mappings, so a mapping is identified by one of its fields, or else by its text.
    """
    if all(map(_has_literal, values)):
        return name, list(map(_literal, values))
    if all(isinstance(value, dict) for value in values):
        for key in filter(str.isidentifier, values[0]):
            fields = [value.get(key) for value in values]
            if None not in fields and all(map(_has_literal, fields)) and len(set(map(_literal, fields))) == len(fields):
                return f"{name}.{key}", list(map(_literal, fields))
    return f"({name} | string)", [repr(str(to_text(value))) for value in values]


def _has_literal(value: Any) -> bool:
    if isinstance(value, list):
        return all(map(_has_literal, value))
    return value is None or isinstance(value, str | int | Decimal | date)


def _literal(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    if value is None:
        return "none"
    return to_text(value) if isinstance(value, int | Decimal) else repr(str(to_text(value)))


def rounded(region: Region, space: Space, points: Ints) -> Region:
    """Moves each numeric bound to the roundest value that keeps all the `points` on the same side of it."""
    region = dict(region)
    for axis, values in region.items():
        if not isinstance(values, range) or axis == space.rule_axis:
            continue
        domain, seen = space.domains[space.names[axis]], points[inside(region, points, but=axis), axis]
        edges = [values.start, values.stop]
        for side, edge in enumerate(edges):
            below, above = seen[seen < edge], seen[seen >= edge]
            if len(below) and len(above) and _is_number(domain.at(0)):
                low, high = domain.at(int(below.max())), domain.at(int(above.min()))
                value = _roundest(Decimal(low), Decimal(high))
                edges[side] = (bisect_left if value == high else bisect_right)(range(domain.size), value, key=domain.at)
        region[axis] = range(*edges)
    return region


def _roundest(low: Decimal, high: Decimal) -> Decimal:
    unit = Decimal(10) ** (max(abs(low), abs(high)).adjusted() + 1)
    while True:
        for step in (unit, unit / 2):
            if (value := (low / step).to_integral_value(ROUND_CEILING) * step) <= high:
                return value
        unit /= 10
