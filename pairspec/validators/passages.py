"""Reads the files given to `lint --against`, which the items must not appear in."""

import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from pairspec.core.errors import InputError, PairsError, Problem
from pairspec.core.files import read_text
from pairspec.core.jsonfile import read_json, read_json_lines
from pairspec.core.yamlfile import line_of
from pairspec.items.formats.cells import from_cell
from pairspec.items.formats.columns import ANY_COLUMNS
from pairspec.items.formats.rows import JSON_LINES_SUFFIXES, TABLE_SUFFIXES
from pairspec.items.formats.tables import dialect_of, parse_cells
from pairspec.items.item import Item
from pairspec.validators.suite import CorpusText
from pairspec.validators.words import plain, without_escapes

_NumberedRecord = tuple[int | None, Any]


def corpus_files(paths: Iterable[Path]) -> list[Path]:
    """The named files, and the visible files of every type in the named folders, so that no leak is missed."""
    files = []
    for path in paths:
        if not path.is_dir():
            files.append(path)
            continue
        shown = (file for file in path.rglob("*") if not any(part[0] in ".~" for part in file.relative_to(path).parts))
        if not (found := sorted(filter(Path.is_file, shown))):
            raise PairsError(f"{path} holds no file to check against. Check the path.")
        files += found
    if missing := next((file for file in files if not file.exists()), None):
        raise PairsError(f"{missing}: no such file or folder. Check the path.")
    return files


def read_passages(paths: Iterable[Path], items: Sequence[Item], encoding: str | None = None) -> Iterator[CorpusText]:
    """Every field of every record, and every line of any other file, as `plain` words."""
    key_orders = {frozenset(item.state): list(item.state) for item in items if isinstance(item.state, dict)}
    for path in paths:
        file = str(path)
        above: dict[Any, Any] = {}
        for line, record in _records(path, encoding):
            # A record with the same keys as a JSON input is also read as a whole, with its keys in that input's order.
            fields = record if isinstance(record, dict) else {None: record}
            if key_orders and frozenset(fields) in key_orders:
                fields = {None: record, **fields}
            for name, value in fields.items():
                # Skip a value that repeats from the row above. A question or system prompt is often most of the file.
                if value == above.get(name):
                    continue
                if isinstance(value, dict) and (order := key_orders.get(frozenset(value))):
                    value = {key: value[key] for key in order}
                if words := plain(value):
                    yield CorpusText(words, file, line)
            above = fields


def _records(path: Path, encoding: str | None) -> Iterator[_NumberedRecord]:
    suffix = path.suffix.lower()
    if suffix in JSON_LINES_SUFFIXES:
        problems: list[Problem] = []
        yield from read_json_lines(path, problems)
        if problems:
            raise InputError(problems)
    elif suffix == ".json":
        document = read_json(path)
        for part in document.values() if isinstance(document, dict) else [document]:
            entries = part if isinstance(part, list) else [part]
            yield from ((line_of(part, [index]), entry) for index, entry in enumerate(entries))
    elif suffix in TABLE_SUFFIXES:
        yield from ((line, dict(enumerate(map(from_cell, cells)))) for line, cells in _table_rows(path, encoding))
    elif "\0" in (text := read_text(path, encoding)):
        raise InputError(Problem("this is not text. Unpack it, or save it as JSON Lines or a table.", str(path)))
    else:
        yield from enumerate(map(without_escapes, io.StringIO(text, newline=None)), 1)


def _table_rows(path: Path, encoding: str | None) -> Iterable[tuple[int, Sequence[str]]]:
    """Every row, including the first, since there may be no header."""
    if path.suffix.lower() == ".xlsx":
        from pairspec.items.formats.workbook import read_sheets

        return (row for rows in read_sheets(path).values() for row in rows)
    data = read_text(path, encoding).encode()
    return parse_cells(data, str(path), **dialect_of(path, data, ANY_COLUMNS))
