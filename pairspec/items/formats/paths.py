"""Paths into nested records, such as `messages.0.content`."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

_INDEX = re.compile(r"-?[0-9]{1,9}")
_DEEPEST, _FIRST_ENTRIES = 8, 4


def follow(value: Any, steps: Sequence[str]) -> Any:
    """What the steps lead to, or None. A number counts a list's entries from 0, or from its end if negative."""
    for step in steps:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and _INDEX.fullmatch(step) and -len(value) <= int(step) < len(value):
            value = value[int(step)]
        else:
            return None
    return value


def replaced(value: Any, steps: Sequence[str], new: Any) -> Any:
    """A copy of `value` with `new` at the path, which must exist."""
    if not steps:
        return new
    copy = value.copy()
    key = int(steps[0]) if isinstance(value, list) else steps[0]
    copy[key] = replaced(follow(value, steps[:1]), steps[1:], new)
    return copy


def leaves(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, Any]]:
    """Each path in a record with its value, for messages. Only the first few records of a list are included."""
    if isinstance(value, list) and any(isinstance(entry, dict) for entry in value[:1]):
        value = {str(at): entry for at, entry in enumerate(value[:_FIRST_ENTRIES])}
    if isinstance(value, dict) and len(path) < _DEEPEST:
        for name, inner in value.items():
            yield from leaves(inner, (*path, str(name)))
    else:
        yield ".".join(path), value
