"""Reading JSON and JSON Lines, with line numbers. Duplicate keys are errors."""

import json
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import jiter

from pairspec.core.errors import InputError, Problem, collect
from pairspec.core.files import open_text, read_text
from pairspec.core.yamlfile import TOO_DEEP, LinedList

Json = dict[str, Any]

parse_json = partial(jiter.from_json, allow_inf_nan=False, catch_duplicate_keys=True, cache_mode="keys")

_PLACE = re.compile(r"(?P<cause>.*) at line (?P<line>\d+) column (?P<column>\d+)", re.DOTALL)
_BETWEEN_VALUES = re.compile(r"[ \t\r\n,:]*")
_skip_value = json.JSONDecoder().raw_decode


def read_json(path: Path) -> Any:
    """The file's value. Lists in its top two levels record the line of each entry."""
    text = read_text(path)
    if not text.strip():
        return None
    try:
        document = parse_json(text.encode())
    except ValueError as error:
        line, message = _explain(error, "Correct it, or name the file .jsonl if it has an object on each line.")
        raise InputError(Problem(message, str(path), line)) from None
    start = len(text) - len(text.lstrip())
    if isinstance(document, list):
        return _with_lines(document, text, start)
    if isinstance(document, dict):
        value_starts = list(_starts(text, start, 2 * len(document)))[1::2]
        for name, at in zip(list(document), value_starts, strict=True):
            if isinstance(document[name], list) and any(isinstance(entry, dict) for entry in document[name]):
                document[name] = _with_lines(document[name], text, at)
    return document


def _starts(text: str, opening: int, values: int) -> Iterator[int]:
    """Where each value begins in the array or object at `opening`; an object's keys count as values."""
    at = opening + 1
    for remaining in reversed(range(values)):
        at = gap.end() if (gap := _BETWEEN_VALUES.match(text, at)) else at
        yield at
        if remaining:
            at = _skip_value(text, at)[1]


def _with_lines(entries: list[Any], text: str, opening: int) -> LinedList:
    lined = LinedList(entries)
    lined.line, lined.lines = text.count("\n", 0, opening) + 1, {}
    line, counted = lined.line, opening
    for index, at in enumerate(_starts(text, opening, len(entries))):
        line, counted = line + text.count("\n", counted, at), at
        lined.lines[index] = line
    return lined


def read_json_lines(path: Path, problems: list[Problem]) -> Iterator[tuple[int, Any]]:
    """Each line's value. A line that is not JSON goes to `problems`."""
    with open_text(path, newline=None) as lines:
        for line, text in enumerate(lines, 1):
            try:
                value = parse_json(text.encode())
            except ValueError as error:
                if line == 1 and text.strip() in ("[", "{"):
                    message = "this JSON is spread over several lines. Name the file .json."
                    raise InputError(Problem(message, str(path), line)) from None
                if text.strip():
                    message = _explain(error, "Put one whole object on each line.")[1]
                    collect(problems, Problem(message, str(path), line))
            else:
                yield line, value


def _explain(error: ValueError, remedy: str) -> tuple[int | None, str]:
    found = _PLACE.fullmatch(str(error))
    if not found:
        return None, f"not valid JSON: {error}. {remedy}"
    line, cause = int(found["line"]), found["cause"]
    if cause.startswith("recursion limit"):
        return line, TOO_DEEP
    if cause.startswith("Detected duplicate key"):
        return line, f"{cause.removeprefix('Detected duplicate key ')} is given twice. Keep one."
    if "hex escape" in cause or "unicode" in cause:
        remedy = "Remove the broken character, and save the file as UTF-8."
    elif cause == "expected value":
        cause = "expected a value (comments, code fences, NaN and single quotes are not JSON)"
    return line, f"not valid JSON at column {found['column']}: {cause}. {remedy}"
