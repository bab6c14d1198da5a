"""Flat rows, with their line numbers, from any file format we read."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson

from pairspec.items.errors import InputError, Problem
from pairspec.items.files import read_text
from pairspec.items.validation import as_typed
from pairspec.items.yamlfile import LinedList, line_of, read_yaml

Row = tuple[int | None, dict[str, Any]]

YAML_SUFFIXES = (".yaml", ".yml")
SUFFIXES = (*YAML_SUFFIXES, ".jsonl", ".ndjson")
# Keys at the top of an items file that describe the file and are not defaults for its items.
FILE_KEYS = ("items", "format", "checksum", "generated_from")
FORMAT = 1


def read_rows(path: Path, problems: list[Problem]) -> Iterator[Row]:
    """A bad row goes to `problems`; a file that cannot be read at all raises InputError."""
    suffix = path.suffix.lower()
    if suffix in YAML_SUFFIXES:
        return document_rows(read_yaml(path, problems), str(path), problems)
    if suffix in SUFFIXES:
        return _json_lines(path, problems)
    raise InputError(Problem(f"'{suffix}' files are not read. Use one of {', '.join(SUFFIXES)}.", str(path)))


def is_spec(document: Any) -> bool:
    return isinstance(document, dict) and "items" not in document and ("pairs" in document or "templates" in document)


def document_rows(document: Any, file: str, problems: list[Problem]) -> Iterator[Row]:
    """Rows of a list, or of `items:` under fields that all of them share."""
    if is_spec(document):
        raise InputError(Problem("this is a spec. Turn it into items with `pairs generate`.", file))
    shared: dict[str, Any] = {}
    if isinstance(document, dict) and "items" in document:
        if document.get("format", FORMAT) != FORMAT:
            message = f"the file has format {document['format']}, and this version reads {FORMAT}. Upgrade pairspec."
            raise InputError(Problem(message, file, line_of(document, ["format"])))
        shared = {name: value for name, value in document.items() if name not in FILE_KEYS}
        document = document["items"]
    if not isinstance(document, list):
        raise InputError(Problem("expected a list of items, or `items:` with such a list.", file, 1))
    descriptions = shared.get("options")
    for index, entry in enumerate(document):
        line = document.lines[index] if isinstance(document, LinedList) else None
        if not isinstance(entry, dict):
            problems.append(Problem("an item should be a mapping of fields to values. Correct it.", file, line))
            continue
        row = shared | entry
        if isinstance(descriptions, dict) and isinstance(entry.get("options"), list):
            row["options"] = [_described(key, descriptions) for key in entry["options"]]
        yield line, row


def _described(option: Any, descriptions: dict[str, Any]) -> Any:
    key = as_typed(option)
    return {"key": key, "description": descriptions.get(key)} if isinstance(key, str) else option


def _json_lines(path: Path, problems: list[Problem]) -> Iterator[Row]:
    for line, text in enumerate(io.StringIO(read_text(path), newline=None), 1):
        if text.isspace():
            continue
        try:
            row = orjson.loads(text)
        except orjson.JSONDecodeError as error:
            message = f"not valid JSON at column {error.colno}: {error.msg}. Put one whole object on each line."
            problems.append(Problem(message, str(path), line))
            continue
        if isinstance(row, dict):
            yield line, row
        else:
            problems.append(Problem("expected a JSON object. Put one on each line.", str(path), line))
