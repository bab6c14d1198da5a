"""Items changed or removed in their file's own text, so that everything else in it stays as it is."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pairspec.items.columns import ITEM_COLUMNS
from pairspec.items.errors import Problem
from pairspec.items.files import replacing
from pairspec.items.item import Item
from pairspec.items.read import items_from_rows, read_items
from pairspec.items.rows import JSON_LINES_SUFFIXES, TABLE_SUFFIXES, read_rows
from pairspec.items.validation import as_typed
from pairspec.spec.editing.outline import Node, Outline
from pairspec.spec.editing.splices import (
    LINE,
    REMOVE,
    Reorder,
    Splice,
    cannot_edit,
    encoded_like,
    read_editable,
    spliced,
)
from pairspec.spec.editing.tables import RowChanges, changed_workbook, delimited_splices

Fields = Mapping[str, Any]
Changes = Mapping[str, Fields | None]
"""By item id: its new fields, or None to remove it."""


class ItemsFile:
    """Malformed rows are passed over, and stay as they are."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._problems: list[Problem] = []
        rows = list(read_rows(path, self._problems, ITEM_COLUMNS))
        self._row_ids = [str(as_typed(row.get("id"))).strip() for _, row in rows]
        self.items = items_from_rows(rows, str(path), self._problems)

    def save(self, changes: Changes) -> None:
        """Leaves the file as it was unless it reads back as intended."""
        intended = [_changed(item, fields) for item in self.items if (fields := changes.get(item.id, {})) is not None]
        with replacing(self.path) as scratch:
            scratch.write_bytes(self._rewritten(changes))
            problems: list[Problem] = []
            found = read_items(scratch, problems)
            if list(map(_settled, found)) != list(map(_settled, intended)) or len(problems) != len(self._problems):
                raise cannot_edit(self.path)

    def _rewritten(self, changes: Changes) -> bytes:
        suffix = self.path.suffix.lower()
        by_line = {item.line: changes[item.id] for item in self.items if item.id in changes}
        if suffix == ".xlsx":
            return changed_workbook(self.path, by_line)
        text = read_editable(self.path)
        if suffix in TABLE_SUFFIXES:
            splices = delimited_splices(self.path, text, by_line)
        else:
            splices = self._lines(text, by_line) if suffix in JSON_LINES_SUFFIXES else self._list(text, changes)
        return encoded_like(self.path, spliced(text, splices))

    def _lines(self, text: str, changes: RowChanges) -> Iterator[Splice]:
        for number, line in enumerate(LINE.finditer(text), 1):
            if number in changes:
                fields, outline = changes[number], Outline(line[0], str(self.path))
                new = "" if fields is None else spliced(line[0], _set_fields(outline, outline.root, fields))
                yield Splice(*line.span(), new)

    def _list(self, text: str, changes: Changes) -> Iterator[Splice]:
        outline = Outline(text, str(self.path))
        root = outline.root
        values = (
            [value for name, (_, value) in root.fields.items() if name != "options"] if root.shape == "{" else [root]
        )
        for entries in (node for node in values if node.shape == "["):
            places = [at for at, entry in enumerate(entries.children) if entry.shape == "{"]
            if len(places) == len(self._row_ids):
                break
        else:
            raise cannot_edit(self.path)
        place_of, removed = dict(zip(self._row_ids, places, strict=True)), []
        for item in self.items:
            if (fields := changes.get(item.id, {})) is None:
                removed.append(place_of[item.id])
            elif fields:
                yield from _set_fields(outline, entries.children[place_of[item.id]], fields, item.extra)
        yield from outline.remove_entries(entries, removed)


def differences(old: Item, new: Item) -> dict[str, Any]:
    """The fields that give an item another's state, gold and option order."""
    fields: dict[str, Any] = {"state": new.state} if new.text != old.text else {}
    if new.options != old.options:
        fields["options"] = Reorder(list(map(old.options.index, new.options)), new.keys)
    # An exact score that went with the old level would contradict the new one.
    return fields | ({"gold": new.gold, "gold_score": REMOVE} if new.gold != old.gold else {})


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
    state, gold = extra.pop("state", item.state), extra.pop("gold", item.gold)
    options = tuple(item.options[at] for at in extra.pop("options").order) if "options" in fields else item.options
    return replace(item, state=state, gold=gold, options=options, extra=extra)


def _settled(item: Item) -> Item:
    """`draft: false` and no `draft` mean the same."""
    return _changed(item, {"draft": REMOVE}) if item.extra.get("draft") is False else item
