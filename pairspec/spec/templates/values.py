"""The values that a template computes with, and the domains that they are drawn from.

Numbers with a decimal point are `Decimal`, so a rule's edge is exact. Every value prints as it was typed.
"""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from math import ceil
from typing import Any, NamedTuple

from pairspec.spec.model import SpecError, Values
from pairspec.spec.templates.clock import as_seconds, as_time, spelt
from pairspec.spec.templates.invented import invented, patterned

MAX_NUMBER = 10**18
NUMBERS = (int, Decimal)

_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]{1,18})?")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")


class _Spelt(Decimal):
    """A number such as 1.10, which must keep its typed form and so becomes a string in JSON."""


class _No(str):
    """A string such as "no" that is falsy, so that with `member: [yes, no]` the condition `member` works."""

    def __bool__(self) -> bool:
        return False


def as_date(text: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(text) if _DATE.fullmatch(text) else None
    return None


def from_yaml(given: Any) -> Any:
    if isinstance(given, dict):
        return {key: from_yaml(value) for key, value in given.items()}
    if isinstance(given, list):
        return list(map(from_yaml, given))
    if isinstance(given, float):
        return Decimal(repr(given))
    if not isinstance(given, str):
        return given
    if "." in given and _NUMBER.fullmatch(given):
        return _Spelt(given)
    return _No(given) if given.lower() in ("no", "false", "off") else as_date(given) or given


def to_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if type(value) is int or type(value) is date:
        return str(value)
    if isinstance(value, Decimal):
        return format(value, "f")
    if isinstance(value, datetime | timedelta):
        return spelt(value)
    return json.dumps(to_json(value), ensure_ascii=False)


def to_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: to_json(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(to_json, value))
    if isinstance(value, str | date | timedelta | _Spelt):
        return str(to_text(value))
    return float(value) if isinstance(value, Decimal) else value


class Domain(NamedTuple):
    """The values of one fact or fill, by index. A range is never listed, so its size costs nothing."""

    size: int
    at: Callable[[int], Any]
    ordered: bool
    """True for numbers, dates, times and durations, which are sorted, so that an edit can sit on an edge."""
    kind: str
    width: int = 40
    """The longest value, in characters."""
    steps: int = 0
    """The cost of traversing one value, if it is a list or mapping."""
    values: Sequence[Any] = ()
    """Empty for a range, and for made-up values."""
    editable: bool = True
    """False where both halves of a pair must have the same value: a limit, a list's length, a phrasing."""
    margin: int = 0
    """How many steps an input must stay away from any edge."""


def domain_of(given: Values, *path: str, place: int = 0, among: int = 1) -> Domain:
    """`place` and `among` divide up made-up values: this is variable number `place` of `among` that share a list."""
    ranges = (given.range, given.dates, given.times, given.durations)
    if sum(form is not None for form in (given.values, given.fake, given.pattern, *ranges)) != 1:
        forms = "`values`, `range`, `dates`, `times`, `durations`, `fake` and `pattern`"
        raise SpecError(f"'{path[-1]}' needs exactly one of {forms}. Correct it.", *path)
    for key, value in (("step", given.step), ("margin", given.margin)):
        if value is not None and not any(ranges):
            raise SpecError(f"`{key}` goes with `range`, `dates`, `times` or `durations`. Remove it.", *path)
    try:
        if given.range:
            domain = _numbers(given.range, given.step)
        elif given.dates:
            domain = _days(given.dates, given.step)
        elif given.times:
            domain = _times(given.times, given.step)
        elif given.durations:
            domain = _durations(given.durations, given.step)
        elif given.fake:
            domain = Domain(*invented(given.fake, place, among), False, "field_value", 60)
        elif given.pattern:
            domain = Domain(*patterned(given.pattern, place, among), False, "field_value", len(given.pattern))
        else:
            domain = _listed(given.values or [])
        # A search looks the same few values up again and again, and dates and names are slow to build.
        at = domain.at if domain.values else lru_cache(1024)(domain.at)
        return domain._replace(at=at, kind=given.kind or domain.kind, margin=_margin(given, domain))
    except ValueError as error:
        raise SpecError(f"'{path[-1]}' {error}", *path) from None


def _margin(given: Values, domain: Domain) -> int:
    if given.margin is None or domain.size == 1:
        return 0
    step = domain.at(1) - domain.at(0)
    if given.times or given.durations:
        steps = Fraction(_seconds(given.margin), int(step.total_seconds()))
    else:
        steps = Fraction(_number(given.margin)) / Fraction(step.days if given.dates else step)
    if steps <= 0:
        raise ValueError("needs a `margin` above 0. Correct it.")
    return ceil(steps)


def _listed(given: list[Any]) -> Domain:
    distinct = {to_text(value): value for value in map(from_yaml, given)}
    values = list(distinct.values())
    types = set(map(type, values))
    kind = "number" if types <= {int, Decimal, _Spelt} else "date" if types == {date} else "field_value"
    if ordered := kind != "field_value":
        values.sort()
    width = max(map(len, distinct))
    steps = width // 2 if types & {list, dict} else 0
    return Domain(len(values), values.__getitem__, ordered, "flag" if types == {bool} else kind, width, steps, values)


def _number(text: str) -> Decimal:
    if not _NUMBER.fullmatch(text):
        raise ValueError(
            f"needs plain numbers within the limit of 18 digits, not '{text[:30]}'. For days, use `dates`."
        )
    return Decimal(text)


def _numbers(bounds: list[str], given_step: str | None) -> Domain:
    numbers = [_number(text) for text in (*bounds, given_step or "1")]
    places = max(len(format(number, "f").partition(".")[2]) for number in numbers)
    low, high, step = (int(number.scaleb(places)) for number in numbers)
    units = _steps(low, high, step if given_step else 1)
    at = (lambda index: Decimal(units[index]).scaleb(-places)) if places else units.__getitem__
    return Domain(len(units), at, True, "number")


def _days(bounds: list[str], step: str | None) -> Domain:
    first, last = map(as_date, bounds)
    if first is None or last is None:
        raise ValueError("needs two real dates, as YYYY-MM-DD. Correct them.")
    if step is not None and not (step.isdecimal() and len(step) < 8):
        raise ValueError("needs a whole number of days as its `step`. Correct it.")
    offsets = _steps(0, (last - first).days, int(step or 1))
    return Domain(len(offsets), lambda index: first + timedelta(offsets[index]), True, "date")


def _seconds(text: str) -> int:
    if (seconds := as_seconds(text)) is None:
        raise ValueError(f"needs a duration such as 90s, 45m or 2d 4h, not '{text[:30]}'. Correct it.")
    return seconds


def _times(bounds: list[str], step: str | None) -> Domain:
    first, last = map(as_time, bounds)
    if first is None or last is None:
        raise ValueError("needs two real times with an offset, as 2026-03-02T09:00Z or ...T09:00+01:00. Correct them.")
    offsets = _steps(0, int((last - first).total_seconds()), _seconds(step or "1m"))
    if last.year == date.max.year:
        raise ValueError("must end before the year 9999. Correct it.")
    return Domain(len(offsets), lambda index: first + timedelta(seconds=offsets[index]), True, "time")


def _durations(bounds: list[str], step: str | None) -> Domain:
    seconds = _steps(*map(_seconds, (*bounds, step or "1m")))
    return Domain(len(seconds), lambda index: timedelta(seconds=seconds[index]), True, "duration")


def _steps(low: int, high: int, step: int) -> range:
    if low > high:
        raise ValueError("runs backwards. Put the lower end first.")
    if step <= 0:
        raise ValueError("needs a `step` above 0. Correct it.")
    if max(-low, high) >= MAX_NUMBER:
        raise ValueError("is past the limit of 18 digits. Narrow it.")
    return range(low, high + 1, step)
