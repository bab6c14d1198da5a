"""Changes or removes items in a file, keeping its format, its comments and its other rows."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from io import StringIO
from pathlib import Path
from typing import Any

from pairspec.authoring.editing.files import REMOVE, Reorder, cannot_edit, encoded_like
from pairspec.authoring.editing.tables import RowChanges, changed_delimited, changed_workbook
from pairspec.authoring.editing.yaml_document import Document
from pairspec.core.errors import Problem
from pairspec.core.files import read_text, replacing
from pairspec.core.validation import as_typed
from pairspec.items.formats.columns import ITEM_COLUMNS
from pairspec.items.formats.read import items_from_rows, read_items
from pairspec.items.formats.rows import JSON_LINES_SUFFIXES, TABLE_SUFFIXES, read_rows
from pairspec.items.item import Item

Fields = Mapping[str, Any]
Changes = Mapping[str, Fields | None]
"""Each item's new fields, by id. None removes the item."""


class ItemsFile:
    """An items file open for editing. Malformed rows are skipped and left unchanged."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._problems: list[Problem] = []
        rows = list(read_rows(path, self._problems, ITEM_COLUMNS))
        self._row_ids = [str(as_typed(row.get("id"))).strip() for _, row in rows]
        self.items = items_from_rows(rows, str(path), self._problems)

    def save(self, changes: Changes) -> None:
        """Raises, and leaves the file unchanged, unless the result reads back as the intended items."""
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
        text = read_text(self.path)
        if suffix in TABLE_SUFFIXES:
            text = changed_delimited(self.path, text, by_line)
        else:
            text = "".join(self._lines(text, by_line)) if suffix in JSON_LINES_SUFFIXES else self._list(text, changes)
        return encoded_like(self.path, text)

    def _lines(self, text: str, changes: RowChanges) -> Iterator[str]:
        for number, line in enumerate(StringIO(text, newline=""), 1):
            if fields := changes.get(number, {}):
                document = Document(line, str(self.path))
                _set_fields(document, document.root, fields)
                yield document.dump()
            elif fields is not None:
                yield line

    def _list(self, text: str, changes: Changes) -> str:
        document = Document(text, str(self.path))
        root = document.root
        values = [value for name, value in root.items() if name != "options"] if isinstance(root, dict) else [root]
        for entries in (value for value in values if isinstance(value, list)):
            places = [at for at, entry in enumerate(entries) if isinstance(entry, dict)]
            if len(places) == len(self._row_ids):
                break
        else:
            raise cannot_edit(self.path)
        place_of = dict(zip(self._row_ids, places, strict=True))
        for item in reversed(self.items):
            if (fields := changes.get(item.id, {})) is None:
                document.remove(entries, place_of[item.id])
            elif fields:
                _set_fields(document, entries[place_of[item.id]], fields, item.extra)
        return document.dump()


def differences(old: Item, new: Item) -> dict[str, Any]:
    """The field changes that turn `old` into `new`. Only the state, gold and option order are compared."""
    fields: dict[str, Any] = {"state": new.state} if new.text != old.text else {}
    if new.options != old.options:
        fields["options"] = Reorder(list(map(old.options.index, new.options)), new.keys)
    # A `gold_score` belongs to the old label and would contradict the new one.
    return fields | ({"gold": new.gold, "gold_score": REMOVE} if new.gold != old.gold else {})


def _set_fields(document: Document, entry: Any, fields: Fields, extra: Fields | None = None) -> None:
    spellings = {ITEM_COLUMNS.name(typed): typed for typed in entry}
    values = {spellings.get(name, name): value for name, value in fields.items()}
    if values.get("draft") is REMOVE and "draft" not in spellings and "draft" in (extra or {}):
        values["draft"] = False  # `draft: true` is set at the top of the file, so this item must override it.
    document.set_fields(entry, values)


def _changed(item: Item, fields: Fields) -> Item:
    if not fields:
        return item
    extra = {name: value for name, value in {**item.extra, **fields}.items() if value is not REMOVE}
    state, gold = extra.pop("state", item.state), extra.pop("gold", item.gold)
    options = tuple(item.options[at] for at in extra.pop("options").order) if "options" in fields else item.options
    return replace(item, state=state, gold=gold, options=options, extra=extra)


def _settled(item: Item) -> Item:
    """The item without any `draft: false`, which means the same as no `draft` field."""
    return _changed(item, {"draft": REMOVE}) if item.extra.get("draft") is False else item
