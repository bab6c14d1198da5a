"""Times, durations and business days. A time has a fixed offset, so no zone database can change what a seed gives."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from functools import lru_cache
from typing import Any

SECONDS = {"days": 86_400, "hours": 3_600, "minutes": 60, "seconds": 1}
MAX_HOLIDAYS = 100

# Spelt out, since `strftime` follows the locale and the same seed must give the same bytes everywhere.
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_DURATION = re.compile("(-?)" + " ?".join(f"(?:([0-9]{{1,8}}){unit[0]})?" for unit in SECONDS))
_TIME = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}[T ][0-9]{2}:[0-9]{2}(:[0-9]{2})?(Z|[+-][0-9]{2}:[0-9]{2})")
_OFFSET = re.compile(r"([+-])([01][0-9]):([0-5][0-9])")
_CODE = re.compile("%([-:]?.)")


def as_time(text: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(text) if _TIME.fullmatch(text) else None
    return None


def as_seconds(text: str) -> int | None:
    """The seconds in a duration such as `1h 30m`. None if the text is not a duration."""
    found = _DURATION.fullmatch(text)
    if not found or not any(found.groups()[1:]):
        return None
    total = sum(int(number or 0) * size for number, size in zip(found.groups()[1:], SECONDS.values(), strict=True))
    return -total if found[1] else total


def spelt(value: datetime | timedelta) -> str:
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds").replace("+00:00", "Z")
    left, parts = abs(int(value.total_seconds())), []
    for unit, size in SECONDS.items():
        number, left = divmod(left, size)
        parts += [f"{number}{unit[0]}"] * bool(number)
    return "-" * (value < timedelta()) + (" ".join(parts) or "0m")


def part(value: date | timedelta, name: str) -> Any:
    """A field such as `.hour`, or None. For a duration, `.hours` is its whole length in hours, and so on."""
    if isinstance(value, timedelta):
        if name not in SECONDS:
            return None
        seconds, size = int(value.total_seconds()), SECONDS[name]
        return Decimal(seconds) / size if seconds % size else seconds // size
    if name == "weekday":
        return _WEEKDAYS[value.weekday()]
    parts: dict[str, Any] = {"year": value.year, "month": value.month, "day": value.day}
    if isinstance(value, datetime):
        parts |= {"hour": value.hour, "minute": value.minute, "date": value.date()}
    return parts.get(name)


def formatted(value: Any, pattern: str = "%-d %B %Y") -> str:
    if not isinstance(value, date):
        raise ValueError("`date` takes a date or a time")
    # The offset is part of the cache key: two times can be equal and still print differently.
    return _formatted(value, value.utcoffset() if isinstance(value, datetime) else None, pattern)


@lru_cache(maxsize=4096)
def _formatted(day: date, _offset: timedelta | None, pattern: str) -> str:
    month, weekday = _MONTHS[day.month - 1], _WEEKDAYS[day.weekday()]
    codes = {"Y": str(day.year), "y": f"{day.year % 100:02}", "B": month, "b": month[:3], "A": weekday}
    codes |= {"a": weekday[:3], "m": f"{day.month:02}", "-m": str(day.month), "d": f"{day.day:02}", "-d": str(day.day)}
    if isinstance(day, datetime):
        offset = day.isoformat()[-6:]
        codes |= {"H": f"{day.hour:02}", "M": f"{day.minute:02}", "S": f"{day.second:02}"}
        codes |= {"-I": str(day.hour % 12 or 12), "p": "AM" if day.hour < 12 else "PM"}
        codes |= {"z": offset.replace(":", ""), ":z": offset}
    if unknown := set(_CODE.findall(pattern)) - set(codes):
        raise ValueError(f"`date` has no code %{min(unknown)}, only %{' %'.join(codes)}")
    return _CODE.sub(lambda found: codes[found[1]], pattern)


def duration_in(unit: str) -> Callable[[Any], timedelta]:
    def duration(number: Any) -> timedelta:
        if not isinstance(number, int | Decimal):
            raise ValueError(f"`{unit}` takes a number")
        return timedelta(seconds=round(number * SECONDS[unit]))

    return duration


def _zone(offset: Any) -> timezone:
    if offset == "Z":
        return UTC
    if not (isinstance(offset, str) and (found := _OFFSET.fullmatch(offset))):
        raise ValueError("an offset is written as '+05:30', '-08:00' or 'Z'")
    return timezone(int(f"{found[1]}1") * timedelta(hours=int(found[2]), minutes=int(found[3])))


def in_zone(moment: Any, offset: Any) -> datetime:
    if not isinstance(moment, datetime):
        raise ValueError("`zone` takes a time")
    return moment.astimezone(_zone(offset))


def at_time(day: Any, clock: Any, offset: Any = "Z") -> datetime:
    if type(day) is not date or not (isinstance(clock, str) and re.fullmatch("[0-9]{2}:[0-9]{2}", clock)):
        raise ValueError("`at` takes a date, and a time of day such as '09:30'")
    return datetime.combine(day, time.fromisoformat(clock), _zone(offset))


def _holidays(days: list[Any], holidays: Any) -> tuple[date, ...]:
    if not isinstance(holidays, list | tuple) or len(holidays) > MAX_HOLIDAYS:
        raise ValueError(f"holidays are a list of up to {MAX_HOLIDAYS} dates")
    if any(type(day) is not date for day in (*days, *holidays)):
        raise ValueError("business days are counted between dates; of a time, take `.date`")
    return tuple(holidays)


def business_days(start: Any, end: Any, holidays: Any = ()) -> int:
    """Mondays to Fridays after `start`, up to and including `end`. Negative if `end` comes first."""
    import numpy

    closed = _holidays([start, end], holidays)
    first, last = (day + timedelta(1) for day in sorted((start, end)))
    return int(numpy.busday_count(first, last, holidays=closed)) * (1 if start <= end else -1)


def add_business_days(start: Any, number: Any, holidays: Any = ()) -> date:
    import numpy

    closed = _holidays([start], holidays)
    if type(number) is not int or abs(number) > 100_000:
        raise ValueError("`add_business_days` takes a whole number, up to 100,000")
    # Starting on a day off, the next business day counts as day one.
    moved = numpy.busday_offset(start, number, roll="backward" if number > 0 else "forward", holidays=closed)
    return date.fromisoformat(str(moved))
