"""Items changed or removed in their file's own text, so that everything else in it stays as it is."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import accumulate, islice
from pathlib import Path
from typing import Any

from pairspec.items.cells import to_cell
from pairspec.items.columns import ITEM_COLUMNS
from pairspec.items.errors import InputError, PairsError, Problem
from pairspec.items.files import MAX_FILE_BYTES
from pairspec.items.item import Item
from pairspec.items.read import read_items
from pairspec.items.rows import JSON_LINES_SUFFIXES, TABLE_SUFFIXES
from pairspec.items.tables import HEADER_WITHIN, header_fit
from pairspec.spec.editing.outline import REMOVE, Node, Outline, Splice, cannot_edit, read_editable, rewriting, spliced

Fields = Mapping[str, Any]
Changes = Mapping[str, Fields | None]
"""By item id: its new fields, or None to remove it."""

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


class ItemsFile:
    def __init__(self, path: Path) -> None:
        check_editable(path)
        self.path, self.text = path, read_editable(path)
        problems: list[Problem] = []
        self.items = read_items(path, problems)
        if problems:
            raise InputError(problems)

    def save(self, changes: Changes) -> None:
        """Leaves the file as it was unless it reads back as intended."""
        suffix = self.path.suffix.lower()
        edit = self._table if suffix in TABLE_SUFFIXES else self._lines if suffix in JSON_LINES_SUFFIXES else self._list
        text = spliced(self.text, edit(changes))
        intended = [_changed(item, fields) for item in self.items if (fields := changes.get(item.id, {})) is not None]
        with rewriting(self.path, text) as scratch:
            problems: list[Problem] = []
            if list(map(_settled, read_items(scratch, problems))) != list(map(_settled, intended)) or problems:
                raise cannot_edit(self.path)

    def _by_line(self, changes: Changes) -> dict[int | None, Fields | None]:
        return {item.line: changes[item.id] for item in self.items if item.id in changes}

    def _lines(self, changes: Changes) -> Iterator[Splice]:
        by_line = self._by_line(changes)
        for number, line in enumerate(_LINE.finditer(self.text), 1):
            if number in by_line:
                fields, outline = by_line[number], Outline(line[0], str(self.path))
                new = "" if fields is None else spliced(line[0], _set_fields(outline, outline.root, fields))
                yield Splice(*line.span(), new)

    def _list(self, changes: Changes) -> Iterator[Splice]:
        outline = Outline(self.text, str(self.path))
        lists = [
            node
            for node in [outline.root, *outline.root.children]
            if node.shape == "[" and [entry.shape for entry in node.children] == ["{"] * len(self.items)
        ]
        if not lists:
            raise cannot_edit(self.path)
        # A list of options above the items may happen to be as long.
        entries, removed = lists[-1], []
        for index, item in enumerate(self.items):
            if (fields := changes.get(item.id, {})) is None:
                removed.append(index)
            elif fields:
                yield from _set_fields(outline, entries.children[index], fields, item.extra)
        yield from outline.remove_entries(entries, removed)

    def _table(self, changes: Changes) -> Iterator[Splice]:
        csv.field_size_limit(MAX_FILE_BYTES)
        tops = [(mark, row) for mark in ",\t;|" for row in islice(_records(self.text, mark), HEADER_WITHIN)]
        separator, (header_line, _, header) = max(tops, key=lambda top: header_fit(top[1][2], ITEM_COLUMNS))
        names = list(map(ITEM_COLUMNS.name, header))
        given = {name for fields in changes.values() for name, value in (fields or {}).items() if value is not REMOVE}
        added = sorted(given.difference(names))
        by_line = self._by_line(changes)
        for line, span, cells in _records(self.text, separator):
            if line < header_line or not cells or not (added or line in by_line):
                continue
            if (fields := by_line.get(line, {})) is None:
                yield span
                continue
            old = self.text[span.start : span.end]
            end = span.start + len(old.rstrip("\r\n"))
            more = [*[""] * (len(header) - len(cells)), *(added if cells == header else [""] * len(added))]
            if not fields:
                yield Splice(end, end, "".join(separator + cell for cell in more))
                continue
            cells += more
            for at, name in enumerate(names + added):
                if name in fields:
                    cells[at] = "" if fields[name] is REMOVE else to_cell(fields[name])
            record = io.StringIO()
            quoting = csv.QUOTE_ALL if old.startswith('"') else csv.QUOTE_MINIMAL
            csv.writer(record, delimiter=separator, quoting=quoting).writerow(cells)  # type: ignore[arg-type]
            yield Splice(span.start, end, record.getvalue().removesuffix("\r\n"))


def check_editable(path: Path) -> None:
    if path.suffix.lower() == ".xlsx":
        raise PairsError(
            f"{path} is a workbook, which would lose formulas and formatting if rewritten. "
            "Review a copy from `pairs export --out FILE.csv`."
        )


def _records(text: str, separator: str) -> Iterator[tuple[int, Splice, list[str]]]:
    """Each row's first line, its place in the text and its cells."""
    lines = _LINE.findall(text)
    starts = [0, *accumulate(map(len, lines))]
    reader, before = csv.reader(lines, delimiter=separator), 0
    for cells in reader:
        yield before + 1, Splice(starts[before], starts[reader.line_num]), cells
        before = reader.line_num


def _set_fields(outline: Outline, entry: Node, fields: Fields, extra: Fields | None = None) -> Iterator[Splice]:
    spellings = {ITEM_COLUMNS.name(typed): typed for typed in entry.fields}
    values = {spellings.get(name, name): value for name, value in fields.items()}
    if values.get("draft") is REMOVE and "draft" not in spellings and "draft" in (extra or {}):
        values["draft"] = False  # The top of the file marks every item.
    return outline.set_fields(entry, values)


def _changed(item: Item, fields: Fields) -> Item:
    if not fields:
        return item
    extra = {name: value for name, value in {**item.extra, **fields}.items() if value is not REMOVE}
    return replace(item, state=extra.pop("state", item.state), gold=extra.pop("gold", item.gold), extra=extra)


def _settled(item: Item) -> Item:
    """`draft: false` and no `draft` mean the same."""
    return _changed(item, {"draft": REMOVE}) if item.extra.get("draft") is False else item
