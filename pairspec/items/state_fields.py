"""Finding and replacing the fields of a JSON state."""

from collections.abc import Iterable, Iterator
from typing import Any

JsonPath = tuple[str | int, ...]
"""The keys and list indices that lead to a field. It is empty for the whole state."""


def children(value: Any) -> Iterable[tuple[Any, Any]]:
    """The keys or indices of an object or list, each with its value."""
    return value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()


def fields_in(value: Any, kind: type, path: JsonPath = ()) -> Iterator[tuple[JsonPath, Any]]:
    """Every field of this type at any depth, the value itself included."""
    if isinstance(value, kind):
        yield path, value
    for step, inner in children(value):
        yield from fields_in(inner, kind, (*path, step))


def field_at(value: Any, path: JsonPath) -> Any:
    """None if there is no such field."""
    try:
        for step in path:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value


def with_field(value: Any, path: JsonPath, new: Any) -> Any:
    """A copy with `new` at the path."""
    if not path:
        return new
    copy = value.copy()
    copy[path[0]] = with_field(value[path[0]], path[1:], new)
    return copy
