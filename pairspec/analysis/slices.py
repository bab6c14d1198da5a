"""Accuracy within parts of the item set: families, difficulties, edits and any field."""

from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import Any

import numpy as np

from pairspec.analysis.intervals import Flags, Floats, Interval, Ints, share_interval, share_intervals, totals
from pairspec.analysis.results import ItemTable, Results, defined, encode
from pairspec.analysis.scores import Accuracy, Agreement, Invariance
from pairspec.core.errors import PairsError
from pairspec.core.text import suggest
from pairspec.items.item import Item, state_text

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

    def __init__(self, table: ItemTable, part: Ints, names: Sequence[str | None]) -> None:
        """Item i is in the part `names[part[i]]`. The part named None is not scored."""
        self.part, self.names = part, names
        self._table = table
        cells, self._cell = np.unique(part * table.clusters + table.cluster, return_inverse=True)
        self._cell_part = cells // table.clusters
        self._pair_part = part[table.a]
        self._whole = self._pair_part == part[table.b]

    def score(self, results: Results) -> dict[str, dict[str, Any]]:
        """The fields of `Accuracy` for each part in which the run was asked something."""
        table = self._table
        pair_asked = results.pair_asked & self._whole
        items = self._shares(self._cell, results.right & results.scored, results.scored)
        pairs = self._shares(self._cell[table.a], results.pair_right & pair_asked, pair_asked)
        repeated = pair_asked & results.usable[table.a] & (results.key[table.a] == results.key[table.b])
        same = totals(self._pair_part, repeated, len(self.names)).tolist()
        return {
            name: accuracy_fields(items[at], pairs[at], same[at])
            for at, name in enumerate(self.names)
            if name is not None and (items[at][0] or pairs[at][0])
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


def accuracies(slicing: Slicing | None, results: Results) -> dict[str, Accuracy]:
    return {name: Accuracy(**fields) for name, fields in slicing.score(results).items()} if slicing else {}


def _by_values(table: ItemTable, values: Iterable[str | None], order: Sequence[str] = ()) -> Slicing | None:
    part, names = encode(values)
    if names == [None]:
        return None
    ranked = sorted(names, key=lambda name: (order.index(name) if name in order else len(order), name or ""))
    place = {name: at for at, name in enumerate(ranked)}
    return Slicing(table, np.array([place[name] for name in names])[part], ranked)


def _by_pair(table: ItemTable, values: Iterable[str | None], order: Sequence[str] = ()) -> Slicing | None:
    of_item = np.full(len(table.items), None)
    of_item[table.a] = of_item[table.b] = np.array(list(values), object)
    return _by_values(table, of_item.tolist(), order)


def invariance(results: Results) -> Invariance | None:
    table = results.table
    asked = results.same_asked
    if not asked.any():
        return None
    a, b = table.same_a[asked], table.same_b[asked]
    held = results.held[asked]

    def among(chosen: Flags) -> dict[str, Any]:
        cluster = np.unique(table.cluster[a][chosen], return_inverse=True)[1]
        interval = share_interval(totals(cluster, held[chosen]), np.bincount(cluster).astype(float))
        return {"pairs": int(chosen.sum()), "held": float(held[chosen].mean()), "held_ci": interval}

    def by(field: str) -> dict[str, Agreement]:
        def value(at: int) -> Any:
            return table.items[at].edit if field == "edit" else table.items[at].extra.get(field)

        code, names = encode(str(value(other) or value(one) or "") for one, other in zip(a, b, strict=True))
        return {
            name: Agreement(**among(code == at)) for at, name in sorted(enumerate(names), key=itemgetter(1)) if name
        }

    return Invariance(**among(np.ones(len(a), bool)), edits=by("edit"), name_groups=by("name_group"))


def by_difficulty(table: ItemTable) -> Slicing | None:
    return _by_values(table, [item.difficulty for item in table.items])


def by_edit_kind(table: ItemTable) -> Slicing | None:
    kinds = np.array([item.edit for item in table.items], object)
    return _by_pair(table, [a or b for a, b in zip(kinds[table.a], kinds[table.b], strict=True)])


def by_edit_size(table: ItemTable, sizes: Iterable[int]) -> Slicing | None:
    bands = [next((name for most, name in _EDIT_SIZES.items() if size <= most), _LARGEST_EDIT) for size in sizes]
    return _by_pair(table, bands, [*_EDIT_SIZES.values(), _LARGEST_EDIT])


def _field_values(items: Sequence[Item], field: str, whole_set: Sequence[Item]) -> list[str]:
    """Raises for a field that cannot be sliced on."""
    if field in _ITEM_FIELDS:
        values = [getattr(item, _ITEM_FIELDS[field]) for item in items]
    else:
        values = [item.extra.get(field) for item in items]
        if all(item.extra.get(field) is None for item in whole_set):
            known = dict.fromkeys([*_ITEM_FIELDS, *(name for item in whole_set for name in item.extra)])
            raise PairsError(f"No item has a field '{field}' to slice by. {suggest(field, known)}")
    texts = [UNSET if value is None or value == "" else state_text(value) for value in values]
    if (distinct := len(set(texts))) > MAX_VALUES:
        raise PairsError(f"'{field}' has {distinct:,} values, over the limit of {MAX_VALUES:,}. Slice by another.")
    return texts


def by_field(table: ItemTable, field: str, whole_set: Sequence[Item]) -> Slicing | None:
    texts = _field_values(table.items, field, whole_set)
    return _by_values(table, texts, sorted(filter(str.isdecimal, set(texts)), key=float))
