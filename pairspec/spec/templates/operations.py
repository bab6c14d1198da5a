"""All that an expression can do. Nothing here reaches Python's attributes or multiplies the size of a value."""

import operator
import re
from collections.abc import Callable
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from typing import Any

from pairspec.core.text import shorten
from pairspec.spec.templates.values import MAX_NUMBER, NUMBERS, to_text

# Spelt out, since `strftime` follows the locale and the same seed must give the same bytes everywhere.
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_LONGEST_SEPARATOR = 10


def bounded(number: Any) -> Any:
    tiny = isinstance(number, Decimal) and number.adjusted() < -40
    if tiny or not -MAX_NUMBER < number < MAX_NUMBER:
        raise ValueError("a number is past the limit of 18 digits")
    return number


def _add(a: Any, b: Any) -> Any:
    if type(a) is date and type(b) is int:
        return a + timedelta(b)
    return b + timedelta(a) if type(b) is date and type(a) is int else a + b


def _subtract(a: Any, b: Any) -> Any:
    if type(a) is not date:
        return a - b
    return a - timedelta(b) if type(b) is int else (a - b).days


def _on_numbers(symbol: str, operation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def apply(a: Any, b: Any) -> Any:
        if not (isinstance(a, NUMBERS) and isinstance(b, NUMBERS)):
            raise ValueError(f"'{symbol}' takes two numbers")
        if not b and symbol != "*":
            raise ValueError("division by zero")
        return bounded(operation(a, b))

    return apply


def _floor_divide(a: Any, b: Any) -> int:
    # Decimal's own `//` rounds towards zero.
    quotient, remainder = divmod(a, b)
    return int(quotient) - int(remainder * b < 0)


ARITHMETIC = {
    "+": _add,
    "-": _subtract,
    "*": _on_numbers("*", operator.mul),
    "/": _on_numbers("/", lambda a, b: Decimal(a) / b),
    "//": _on_numbers("//", _floor_divide),
    "%": _on_numbers("%", lambda a, b: a - b * _floor_divide(a, b)),
}
COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "eq": operator.eq,
    "ne": operator.ne,
    "lt": operator.lt,
    "lteq": operator.le,
    "gt": operator.gt,
    "gteq": operator.ge,
    "in": lambda a, b: a in b,
    "notin": lambda a, b: a not in b,
}


def field(value: Any, name: Any) -> Any:
    """A mapping's key, a list's entry or a part of a date."""
    if isinstance(value, dict) and name in value:
        return value[name]
    if isinstance(value, list) and isinstance(name, int):
        return value[name]
    if type(value) is date and name in ("year", "month", "day", "weekday"):
        return {"year": value.year, "month": value.month, "day": value.day, "weekday": _WEEKDAYS[value.weekday()]}[name]
    if type(value) is int and name == "days":  # The difference of two dates.
        return value
    raise ValueError(f"'{shorten(to_text(value), 30)}' has no field '{name}'")


@lru_cache(maxsize=4096)
def _date(day: Any, pattern: str = "%-d %B %Y") -> str:
    if type(day) is not date:
        raise ValueError("`date` takes a date")
    month, weekday = _MONTHS[day.month - 1], _WEEKDAYS[day.weekday()]
    codes = {"Y": str(day.year), "y": f"{day.year % 100:02}", "B": month, "b": month[:3], "A": weekday}
    codes |= {"a": weekday[:3], "m": f"{day.month:02}", "-m": str(day.month), "d": f"{day.day:02}", "-d": str(day.day)}
    if unknown := set(re.findall("%(-?.)", pattern)) - set(codes):
        raise ValueError(f"`date` has no code %{min(unknown)}, only %{' %'.join(codes)}")
    return re.sub("%(-?.)", lambda found: codes[found[1]], pattern)


def _round(number: Any, places: int = 0) -> Decimal:
    if not isinstance(number, NUMBERS) or not 0 <= places <= 9:
        raise ValueError("rounding takes a number, and from 0 to 9 places")
    return Decimal(number).quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)


def _int(number: Any) -> int:
    if not isinstance(number, NUMBERS):
        raise ValueError("`int` takes a number")
    return int(number)


def _join(values: Any, separator: str = "") -> str:
    if not isinstance(values, list) or len(separator) > _LONGEST_SEPARATOR:
        raise ValueError(f"`join` takes a list, and a separator of up to {_LONGEST_SEPARATOR} characters")
    return separator.join(map(to_text, values))


FILTERS: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "capitalize": lambda value: to_text(value).capitalize(),
    "date": _date,
    "int": _int,
    "join": _join,
    "length": len,
    "lower": lambda value: to_text(value).lower(),
    "max": lambda values: max(values),
    "min": lambda values: min(values),
    "number": lambda number, places=0: format(_round(number, places), ",f"),
    "round": _round,
    "string": to_text,
    "title": lambda value: to_text(value).title(),
    "upper": lambda value: to_text(value).upper(),
}
