"""The values that a template computes with, and the domains that they are drawn from.

Numbers with a decimal point are `Decimal`, so a rule's edge is exact. Every value prints as it was typed.
"""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

from pairspec.spec.model import SpecError, Values

MAX_NUMBER = 10**18
NUMBERS = (int, Decimal)

_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]{1,18})?")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")


class _Spelt(Decimal):
    """A number such as 1.10, which JSON would respell."""


class _No(str):
    """With `member: [yes, no]`, the condition `member` must not hold for both."""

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
    return json.dumps(to_json(value), ensure_ascii=False)


def to_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: to_json(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(to_json, value))
    if isinstance(value, str | date | _Spelt):
        return str(to_text(value))
    return float(value) if isinstance(value, Decimal) else value


class Domain(NamedTuple):
    """The values of one fact or fill, by index. A range is never listed, so its size costs nothing."""

    size: int
    at: Callable[[int], Any]
    ordered: bool
    """Numbers or dates, rising: an edit can sit on an edge."""
    kind: str
    width: int = 40
    """The longest value, in characters."""
    steps: int = 0
    """The work of walking through it, if it is a list or mapping."""
    values: Sequence[Any] = ()
    """Empty for a range."""


def domain_of(given: Values, *path: str) -> Domain:
    if sum(form is not None for form in (given.values, given.range, given.dates)) != 1:
        raise SpecError(f"'{path[-1]}' needs exactly one of `values`, `range` and `dates`. Correct it.", *path)
    if given.values is not None and given.step is not None:
        raise SpecError("`step` goes with `range` or `dates`. Remove it.", *path)
    try:
        if given.range is not None:
            domain = _numbers(given.range, given.step)
        else:
            domain = _days(given.dates, given.step) if given.dates else _listed(given.values or [])
    except ValueError as error:
        raise SpecError(f"'{path[-1]}' {error}", *path) from None
    return domain._replace(kind=given.kind or domain.kind)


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


def _steps(low: int, high: int, step: int) -> range:
    if low > high:
        raise ValueError("runs backwards. Put the lower end first.")
    if step <= 0:
        raise ValueError("needs a `step` above 0. Correct it.")
    if max(-low, high) >= MAX_NUMBER:
        raise ValueError("is past the limit of 18 digits. Narrow it.")
    return range(low, high + 1, step)
