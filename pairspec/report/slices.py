"""Accuracy within parts of the item set: families, difficulties, edits and any field."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from pairspec.analysis.intervals import Flags, Floats, Interval, Ints, share_intervals, totals
from pairspec.items.errors import PairsError
from pairspec.items.item import state_text
from pairspec.items.text import suggest
from pairspec.report.figures import Accuracy
from pairspec.report.sheet import Marks, Sheet, defined, encode

MAX_VALUES = 1000
UNSET = "(none)"
_ITEM_FIELDS = {"category": "family"} | {
    name: name for name in ("family", "type", "question", "gold", "difficulty", "edit", "group", "pair_id", "id")
}
_EDIT_SIZES = {1: "1 word", 3: "2-3 words", 7: "4-7 words", 15: "8-15 words"}
_LARGEST_EDIT = "16+ words"

_Share = tuple[int, int, float | None, Interval | None]


class Slicing:
    """A division of the items into named parts. A pair is in a part if both its halves are."""

    def __init__(self, sheet: Sheet, part: Ints, names: Sequence[str | None]) -> None:
        """Item i is in the part `names[part[i]]`. The part named None is not scored."""
        self.names = names
        self._sheet = sheet
        cells, self._cell = np.unique(part * sheet.clusters + sheet.cluster, return_inverse=True)
        self._cell_part = cells // sheet.clusters
        self._pair_part = part[sheet.a]
        self._whole = self._pair_part == part[sheet.b]

    def score(self, marks: Marks) -> dict[str, dict[str, Any]]:
        """The fields of `Accuracy` for each part in which the run was asked something."""
        sheet = self._sheet
        pair_asked = marks.pair_asked & self._whole
        items = self._shares(self._cell, marks.right, marks.asked)
        pairs = self._shares(self._cell[sheet.a], marks.pair_right & pair_asked, pair_asked)
        repeated = pair_asked & marks.usable[sheet.a] & (marks.key[sheet.a] == marks.key[sheet.b])
        same = totals(self._pair_part, repeated, len(self.names)).tolist()
        return {
            name: accuracy_fields(items[at], pairs[at], same[at])
            for at, name in enumerate(self.names)
            if name is not None and items[at][0]
        }

    def _shares(self, cell: Ints, right: Flags, asked: Flags) -> list[_Share]:
        sizes = totals(cell, asked, len(self._cell_part))
        used = sizes > 0
        hits, sizes, part = totals(cell, right, len(sizes))[used], sizes[used], self._cell_part[used]
        parts = len(self.names)
        columns: list[Floats] = [totals(part, sizes, parts), totals(part, hits, parts)]
        columns += share_intervals(hits, sizes, part, parts)
        return [
            (int(size), int(hit), defined(share), (low, high) if size else None)
            for size, hit, share, low, high in np.transpose(columns).tolist()
        ]


def accuracy_fields(
    items: _Share = (0, 0, None, None), pairs: _Share = (0, 0, None, None), same: float = 0
) -> dict[str, Any]:
    return {
        **dict(zip(("items", "items_right", "accuracy", "accuracy_ci"), items, strict=True)),
        **dict(zip(("pairs", "pairs_right", "pair_accuracy", "pair_accuracy_ci"), pairs, strict=True)),
        "same_answer": same / pairs[0] if pairs[0] else None,
    }


def accuracies(slicing: Slicing | None, marks: Marks) -> dict[str, Accuracy]:
    return {name: Accuracy(**fields) for name, fields in slicing.score(marks).items()} if slicing else {}


def _by_values(sheet: Sheet, values: Iterable[str | None], order: Sequence[str] = ()) -> Slicing | None:
    part, names = encode(values)
    if names == [None]:
        return None
    ranked = sorted(names, key=lambda name: (order.index(name) if name in order else len(order), name or ""))
    place = {name: at for at, name in enumerate(ranked)}
    return Slicing(sheet, np.array([place[name] for name in names])[part], ranked)


def _by_pair(sheet: Sheet, values: Iterable[str | None], order: Sequence[str] = ()) -> Slicing | None:
    of_item = np.full(len(sheet.items), None)
    of_item[sheet.a] = of_item[sheet.b] = np.array(list(values), object)
    return _by_values(sheet, of_item.tolist(), order)


def by_difficulty(sheet: Sheet) -> Slicing | None:
    return _by_values(sheet, [item.difficulty for item in sheet.items])


def by_edit_kind(sheet: Sheet) -> Slicing | None:
    kinds = np.array([item.edit for item in sheet.items], object)
    return _by_pair(sheet, [a or b for a, b in zip(kinds[sheet.a], kinds[sheet.b], strict=True)])


def by_edit_size(sheet: Sheet, sizes: Iterable[int]) -> Slicing | None:
    bands = [next((name for most, name in _EDIT_SIZES.items() if size <= most), _LARGEST_EDIT) for size in sizes]
    return _by_pair(sheet, bands, [*_EDIT_SIZES.values(), _LARGEST_EDIT])


def by_field(sheet: Sheet, field: str) -> Slicing | None:
    if field in _ITEM_FIELDS:
        values = [getattr(item, _ITEM_FIELDS[field]) for item in sheet.items]
    else:
        values = [item.extra.get(field) for item in sheet.items]
        if all(value is None for value in values):
            known = dict.fromkeys([*_ITEM_FIELDS, *(name for item in sheet.items for name in item.extra)])
            raise PairsError(f"No item has a field '{field}' to slice by. {suggest(field, known)}")
    texts = [UNSET if value is None or value == "" else state_text(value) for value in values]
    distinct = set(texts)
    if len(distinct) > MAX_VALUES:
        raise PairsError(f"'{field}' has {len(distinct):,} values, over the limit of {MAX_VALUES:,}. Slice by another.")
    return _by_values(sheet, texts, sorted(filter(str.isdecimal, distinct), key=float))
