"""The operators and filters of expressions. None exposes Python attributes or multiplies the size of a value."""

import operator
from collections.abc import Callable
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from functools import reduce
from typing import Any, NamedTuple

from pairspec.core.text import shorten
from pairspec.spec.templates import clock
from pairspec.spec.templates.values import MAX_NUMBER, NUMBERS, to_text

_LONGEST_SEPARATOR = 10


def bounded(number: Any) -> Any:
    tiny = isinstance(number, Decimal) and number.adjusted() < -40
    if tiny or not -MAX_NUMBER < number < MAX_NUMBER:
        raise ValueError("a number is past the limit of 18 digits")
    return number


def _whole_days(a: Any, b: Any) -> None:
    if {type(a), type(b)} == {date, timedelta}:  # Python would drop the hours.
        raise ValueError("a date has no time of day; add a number of days, or make it a time with `at('09:00')`")


def _add(a: Any, b: Any) -> Any:
    _whole_days(a, b)
    if type(a) is date and type(b) is int:
        return a + timedelta(b)
    return b + timedelta(a) if type(b) is date and type(a) is int else a + b


def _subtract(a: Any, b: Any) -> Any:
    if type(a) is not date:
        return a - b
    _whole_days(a, b)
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
    """A mapping's key, a list's entry or a part of a date, time or duration."""
    if isinstance(value, dict) and name in value:
        return value[name]
    if isinstance(value, list) and isinstance(name, int):
        return value[name]
    if isinstance(value, date | timedelta) and (part := clock.part(value, name)) is not None:
        return part
    if type(value) is int and name == "days":  # The difference of two dates.
        return value
    raise ValueError(f"'{shorten(to_text(value), 30)}' has no field '{name}'")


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


def _sum(values: Any) -> Any:
    if not isinstance(values, list) or not all(isinstance(value, (*NUMBERS, timedelta)) for value in values):
        raise ValueError("`sum` takes a list of numbers, or of durations")
    return reduce(operator.add, values) if values else 0


def _unique(values: Any) -> list[Any]:
    if not isinstance(values, list):
        raise ValueError("`unique` takes a list")
    return list({to_text(value): value for value in values}.values())


FILTERS: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "capitalize": lambda value: to_text(value).capitalize(),
    "date": clock.formatted,
    "int": _int,
    "join": _join,
    "length": len,
    "lower": lambda value: to_text(value).lower(),
    "max": max,
    "min": min,
    "number": lambda number, places=0: format(_round(number, places), ",f"),
    "round": _round,
    "string": to_text,
    "sum": _sum,
    "title": lambda value: to_text(value).title(),
    "unique": _unique,
    "upper": lambda value: to_text(value).upper(),
}
FILTERS |= {unit: clock.duration_in(unit) for unit in clock.SECONDS}
# These filters accept any expression as an argument, because their results are always small.
CALCULATIONS: dict[str, Callable[..., Any]] = {
    "add_business_days": clock.add_business_days,
    "at": clock.at_time,
    "business_days": clock.business_days,
    "zone": clock.in_zone,
}


class Fold(NamedTuple):
    """A filter on a list of records. Its first argument is evaluated for each record; a second is the default."""

    apply: Callable[[list[Any]], Any]
    arguments: tuple[int, ...]
    example: str
    tests: bool = False


FOLDS = {
    "all": Fold(all, (1,), "(amount > 50)", tests=True),
    "any": Fold(any, (1,), "(amount > 50)", tests=True),
    "count": Fold(lambda found: sum(map(bool, found)), (0, 1), "(amount > 50)", tests=True),
    "first": Fold(operator.itemgetter(0), (1, 2), "(amount)"),
    "last": Fold(operator.itemgetter(-1), (1, 2), "(amount)"),
    "length": Fold(len, (0,), ""),
    "map": Fold(list, (1,), "(amount)"),
    "max": Fold(max, (1, 2), "(amount)"),
    "min": Fold(min, (1, 2), "(amount)"),
    "sum": Fold(_sum, (1,), "(amount)"),
}
