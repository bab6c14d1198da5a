"""The text that items are held out from, as `--against` reads it."""

import io
from collections.abc import Iterable, Iterator
from pathlib import Path

from pairspec.items.errors import InputError, Problem
from pairspec.items.files import read_loose_text
from pairspec.items.jsonfile import read_json
from pairspec.items.rows import JSON_LINES_SUFFIXES, TABLE_SUFFIXES, read_rows
from pairspec.items.yamlfile import line_of
from pairspec.validators.suite import Passage
from pairspec.validators.words import plain, without_escapes


def read_passages(paths: Iterable[Path]) -> Iterator[Passage]:
    """Every field of every row of a table, and every line of any other file, as `plain` words."""
    for path in paths:
        if path.suffix.lower() in (*JSON_LINES_SUFFIXES, *TABLE_SUFFIXES):
            yield from _fields(path)
        elif path.suffix.lower() == ".json":
            yield from _json_entries(path)
        else:
            file = str(path)
            for line, text in enumerate(io.StringIO(read_loose_text(path), newline=None), 1):
                if words := plain(without_escapes(text)):
                    yield Passage(words, file, line)


def _json_entries(path: Path) -> Iterator[Passage]:
    document = read_json(path)
    for part in document.values() if isinstance(document, dict) else [document]:
        for index, entry in enumerate(part if isinstance(part, list) else [part]):
            if words := plain(entry):
                yield Passage(words, str(path), line_of(part, [index]))


def _fields(path: Path) -> Iterator[Passage]:
    problems: list[Problem] = []
    file = str(path)
    above: dict[str, object] = {}
    for line, row in read_rows(path, problems):
        for name, value in row.items():
            # A question or system prompt is the same row after row, and often most of the file.
            if value != above.get(name) and (words := plain(value)):
                yield Passage(words, file, line)
        above = row
    if problems:
        raise InputError(problems)
