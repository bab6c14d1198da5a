"""The parts of an item set in which a run does worst."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pairspec.analysis.intervals import Flags, Ints, clopper_pearson, ratio, totals
from pairspec.analysis.results import ItemTable, Results, encode
from pairspec.items.item import Item, state_text

TEMPLATE_FIELDS = ("rule", "fact", "steps")
MOST = 8
_FEWEST_WRONG = 3


@dataclass(slots=True, kw_only=True)
class WeakSpot:
    field: str
    """`family`, `answer`, `edit`, or one of the fields that templates give their items."""
    value: str
    family: str | None
    """Set where `field` is `answer`, since the same key in two families is two answers."""
    items: int
    wrong: int
    error_rate: float
    elsewhere: float
    """The error rate on all other items."""


def edit_kinds(table: ItemTable) -> list[str | None]:
    """For each item, the kind of edit of its pair, whichever half names it."""
    kinds = [item.edit for item in table.items]
    for first, second in zip([*table.a, *table.same_b], [*table.b, *table.same_a], strict=True):
        kinds[first] = kinds[second] = kinds[first] or kinds[second]
    return kinds


def extra_values(items: Sequence[Item], field: str) -> list[str | None]:
    values = (item.extra.get(field) for item in items)
    return [None if value is None or value == "" else state_text(value) for value in values]


class WeakSpotFinder:
    def __init__(self, table: ItemTable) -> None:
        self._table = table
        columns = {"edit": edit_kinds(table)} | {field: extra_values(table.items, field) for field in TEMPLATE_FIELDS}
        self._parts = {field: encode(values) for field, values in columns.items() if any(values)}

    def find(self, results: Results) -> list[WeakSpot]:
        """The parts whose error rate is clearly above that of the rest, ranked by the low end of its interval.

        The interval only keeps a few unlucky items from coming first. It takes items as independent, and is not shown.
        """
        table, scored = self._table, results.scored
        wrong = ~results.right[scored]
        divisions: list[tuple[str, Ints, Sequence[tuple[str | None, str | None]]]] = [
            ("family", table.family, [(name, None) for name in table.families]),
            ("answer", results.gold, [(key, table.families[family]) for family, key in table.labels]),
            *((field, part, [(name, None) for name in names]) for field, (part, names) in self._parts.items()),
        ]
        candidates: list[tuple[float, WeakSpot, Flags]] = []
        for field, of_item, names in divisions if wrong.any() else ():
            part = of_item[scored]
            sizes, errors = np.bincount(part).astype(float), totals(part, wrong)
            rates, elsewhere = ratio(errors, sizes), ratio(wrong.sum() - errors, len(wrong) - sizes)
            low, _ = clopper_pearson(rates, sizes)
            clear = np.flatnonzero((errors >= _FEWEST_WRONG) & (low > elsewhere)).tolist()
            for at in sorted(clear, key=lambda at: (-low[at], str(names[at])))[: MOST + 1]:
                if (value := names[at][0]) is not None:
                    spot = WeakSpot(
                        field=field,
                        value=value,
                        family=names[at][1],
                        items=int(sizes[at]),
                        wrong=int(errors[at]),
                        error_rate=float(rates[at]),
                        elsewhere=float(elsewhere[at]),
                    )
                    candidates.append((float(low[at]), spot, wrong & (part == at)))
        # Two parts that hold the very same mistakes are one finding.
        distinct: dict[bytes, WeakSpot] = {}
        for _, spot, mistakes in sorted(candidates, key=lambda candidate: -candidate[0]):
            distinct.setdefault(mistakes.tobytes(), spot)
        return list(distinct.values())[:MOST]
