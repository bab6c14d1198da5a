"""Wording shared by messages and reports."""

import json
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from difflib import get_close_matches

# Control codes, lone surrogates and direction overrides: each can change what a terminal shows.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

to_json = json.JSONEncoder(ensure_ascii=False).encode


def printable(text: str) -> str:
    """The text with control characters escaped, so that a terminal shows them instead of acting on them."""
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def shorten(text: str, width: int = 80) -> str:
    """The text on one line of at most `width` characters."""
    line = " ".join(text.split())
    return line if len(line) <= width else line[: width - 3] + "..."


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listing(names: Iterable[str], most: int = 12) -> str:
    names = list(names)
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def suggest(typed: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or else lists them."""
    known = list(known)
    nearest = get_close_matches(typed.lower(), known, n=1)
    return f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {listing(known, 20)}."


def dollars(usd: float | None) -> str:
    """An amount with enough digits to tell a small cost from none."""
    if usd is None:
        return "unknown"
    if usd == 0:
        return "$0"
    if usd >= 0.1:
        return f"${usd:,.2f}"
    exponent = int(f"{usd:.1e}".partition("e")[2])
    return f"${usd:.{1 - exponent}f}"


def iso_time(seconds: float | None) -> str | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")


def minute(iso: str | None) -> str:
    """An `iso_time` cut to the minute, for display."""
    return iso[:16].replace("T", " ") if iso else ""
