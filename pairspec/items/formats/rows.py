"""Flat rows, with their line numbers, from any file format we read."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pairspec.core.errors import InputError, Problem, collect
from pairspec.core.jsonfile import read_json, read_json_lines
from pairspec.core.text import shorten
from pairspec.core.validation import as_typed
from pairspec.core.yamlfile import line_of, read_yaml
from pairspec.items.formats.columns import ANY_COLUMNS, ITEM_COLUMNS, Columns
from pairspec.items.formats.columns import Row as Row
from pairspec.items.formats.rasa import is_rasa, rasa_rows
from pairspec.items.formats.tables import read_delimited

YAML_SUFFIXES = (".yaml", ".yml")
JSON_LINES_SUFFIXES = (".jsonl", ".ndjson")
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
SUFFIXES = (*YAML_SUFFIXES, *JSON_LINES_SUFFIXES, ".json", *TABLE_SUFFIXES)
# Keys at the top of an items file that describe the file and are not defaults for its items.
FILE_KEYS = ("items", "format", "checksum", "generated_from", "generated_with", "$schema")
FORMAT = 1


def read_rows(
    path: Path, problems: list[Problem], columns: Columns = ANY_COLUMNS, encoding: str | None = None
) -> Iterator[Row]:
    """A bad row goes to `problems`; a file that cannot be read at all raises InputError. `encoding` is for tables."""
    suffix, file = path.suffix.lower(), str(path)
    if suffix in YAML_SUFFIXES:
        return document_rows(read_yaml(path, problems, plain_under="items"), file, problems, columns)
    if suffix in JSON_LINES_SUFFIXES:
        return named_rows(read_json_lines(path, problems), file, problems, columns)
    if suffix == ".json":
        return document_rows(read_json(path), file, problems, columns)
    if suffix == ".xlsx":
        from pairspec.items.formats.workbook import read_workbook

        return read_workbook(path, columns, problems)
    if suffix in TABLE_SUFFIXES:
        return read_delimited(path, columns, problems, encoding)
    raise InputError(Problem(f"this file extension is not supported. Use one of {', '.join(SUFFIXES)}.", file))


def named_rows(
    entries: Iterable[tuple[int | None, Any]], file: str, problems: list[Problem], columns: Columns = ITEM_COLUMNS
) -> Iterator[Row]:
    """The entries that are mappings, with the fields under their proper names."""
    for line, entry in entries:
        try:
            if not isinstance(entry, dict):
                raise ValueError(f"expected a mapping of fields to values, not {shorten(repr(entry), 40)}. Correct it.")
            row = columns.rename(entry)
        except ValueError as error:
            collect(problems, Problem(str(error), file, line))
        else:
            yield line, row


def is_spec(document: Any) -> bool:
    if not isinstance(document, dict) or "items" in document:
        return False
    if "pairs" in document or "templates" in document:
        return True
    # A spec that has no pairs yet names its family, and holds neither an item nor a list of them.
    fields = {ITEM_COLUMNS.name(name): value for name, value in document.items()}
    lists = (value for name, value in fields.items() if isinstance(value, list) and name != "options")
    holds_items = "state" in fields or any(isinstance(entry, dict) for entries in lists for entry in entries)
    return "family" in document and not holds_items


def document_rows(document: Any, file: str, problems: list[Problem], columns: Columns = ITEM_COLUMNS) -> Iterator[Row]:
    """The rows of a top-level list, or of `items:` merged with the fields beside it. The list is emptied."""
    if is_spec(document):
        raise InputError(Problem("this is a spec. Turn it into items with `pairs generate`.", file))
    if is_rasa(document):
        yield from named_rows(rasa_rows(document), file, problems, columns)
        return
    entries, shared = _unwrap(document, file, columns) if isinstance(document, dict) else (document, {})
    if entries in (None, ""):
        return
    if not isinstance(entries, list):
        raise InputError(Problem("expected a list of entries, or `items:` with such a list.", file, 1))
    lines = getattr(entries, "lines", {})
    descriptions = shared.get("options")
    numbered = ((lines.get(index), entry) for index, entry in enumerate(_drained(entries)))
    for line, entry in named_rows(numbered, file, problems, columns):
        row = shared | entry
        if isinstance(descriptions, dict) and isinstance(entry.get("options"), list):
            row["options"] = [_described(key, descriptions) for key in entry["options"]]
        yield line, row


def _drained(entries: list[Any]) -> Iterator[Any]:
    """Remove each entry from the list as it is yielded, so that a large file is not in memory twice."""
    entries.reverse()
    while entries:
        yield entries.pop()


def _unwrap(document: dict[str, Any], file: str, columns: Columns) -> tuple[Any, dict[str, Any]]:
    """The list of entries in a document, and the top-level fields that are defaults for all of them."""
    heading = next((name for name in document if name.strip().lower() == "items"), None)
    try:
        shared = columns.rename({name: value for name, value in document.items() if name not in (heading, *FILE_KEYS)})
    except ValueError as error:
        raise InputError(Problem(str(error), file, line_of(document))) from None
    if heading is not None:
        if str(document.get("format", FORMAT)) != str(FORMAT):
            message = f"the file has format {document['format']}, and this version reads {FORMAT}. Upgrade pairspec."
            raise InputError(Problem(message, file, line_of(document, ["format"])))
        return document[heading], shared
    if (columns.required or columns.expected & shared.keys()) and not columns.missing(shared):
        return [document], {}
    # Other programs use headings of their own, such as `data` or `answers`.
    lists = [name for name, value in shared.items() if isinstance(value, list) and name not in columns.known]
    if "tests" in lists:  # promptfoo's settings also list prompts and providers.
        lists = ["tests"]
    return (shared[lists[0]] if len(lists) == 1 else document), {}


def _described(option: Any, descriptions: dict[str, Any]) -> Any:
    key = as_typed(option)
    return {"key": key, "description": descriptions.get(key)} if isinstance(key, str) else option
