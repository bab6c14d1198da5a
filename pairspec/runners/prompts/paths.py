"""Paths into a JSON reply, such as `predictions.0.label`, and finding JSON in a model's text."""

import json
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from pairspec.runners.prompts.markup import LONGEST_READ, final_text

_STEP = re.compile(r"""\[["']([^"']*)["']\]|([^.\[\]]+)""")
_OPENS_JSON = re.compile(r"""\{\s*"|\[\s*["{\[\]]""")
_MOST_FAULTS = 20


@lru_cache(maxsize=256)
def steps_of(path: str) -> tuple[str, ...]:
    """`a.0.b`, `a[0].b` and `$.a[0]["b"]` are one path. A name that holds a dot needs the last form."""
    return tuple(quoted or bare for quoted, bare in _STEP.findall(re.sub(r"^\$(?=$|[.\[])", "", path)))


def value_at(value: Any, steps: Sequence[str]) -> Any:
    """The value at the path. A string on the way is parsed for JSON. Raises LookupError."""
    for at, step in enumerate(steps):
        if isinstance(value, str):
            return agreed_value(json_in(value), steps[at:])
        if isinstance(value, dict):
            value = value[step]
        elif isinstance(value, list) and step.removeprefix("-").isdecimal():
            value = value[int(step)]
        else:
            raise LookupError(step)
    return value


def agreed_value(documents: Sequence[Any], steps: Sequence[str]) -> Any:
    """What the documents hold at the path. Raises LookupError where none has it, or two disagree."""
    found = []
    for document in documents:
        try:
            found.append(value_at(document, steps))
        except LookupError:
            continue
    if not found or any(each != found[0] for each in found):
        raise LookupError(steps)
    return found[0]


def json_in(text: str) -> list[Any]:
    """The objects and lists in a model's text, outside its thinking."""
    text = final_text(text)
    decoder = json.JSONDecoder(strict=False, object_pairs_hook=_without_conflicts)
    documents, at, faults = [], 0, 0
    while faults < _MOST_FAULTS and (opening := _OPENS_JSON.search(text, at)):
        try:
            document, at = decoder.raw_decode(text, opening.start())
            documents.append(document)
        except (ValueError, RecursionError):
            # Skip the whole broken value, so that an object nested in it is not taken for the reply.
            faults, at = faults + 1, _end_of_brackets(text, opening.start())
    return documents if faults < _MOST_FAULTS else []


def _end_of_brackets(text: str, start: int) -> int:
    depth = 0
    for bracket in re.finditer(r"[\[\]{}]", text[start : start + LONGEST_READ]):
        depth += 1 if bracket[0] in "[{" else -1
        if not depth:
            return start + bracket.end()
    return len(text)


def _without_conflicts(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    """Drop any field that appears twice with different values."""
    last = dict(fields)
    conflicts = {name for name, value in fields if value is not last[name] and value != last[name]}
    return {name: value for name, value in last.items() if name not in conflicts}
