"""What each kind of mistake costs."""

from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches

import numpy as np

from pairspec.analysis.intervals import Floats
from pairspec.analysis.results import Results
from pairspec.core.errors import PairsError
from pairspec.items.item import Item, Option
from pairspec.items.keys import match_key

ANY = "*"
UNLISTED_COST = 1.0


class MistakeCosts:
    """`given` maps the right answer to a cost, or to a cost for each wrong answer."""

    def __init__(self, given: Mapping[str, float | Mapping[str, float]], items: Sequence[Item]) -> None:
        options = tuple(map(Option, dict.fromkeys(key for each in {item.options for item in items} for key, _ in each)))
        self.notes: list[str] = []
        self._rows: dict[str, dict[str, float]] = {}
        for gold, row in given.items():
            costs = row if isinstance(row, Mapping) else {ANY: row}
            self._rows[self._key(gold, options)] = {self._key(key, options): cost for key, cost in costs.items()}

    def _key(self, typed: str, options: tuple[Option, ...]) -> str:
        if typed == ANY or (key := match_key(typed, options) or match_key(typed, options, "noul")):
            return typed if typed == ANY else key or ""
        # With a typo in its key, a costly mistake would get the default cost, and a gate would pass it.
        if near := get_close_matches(typed, [option.key for option in options], 1, 0.8):
            raise PairsError(
                f"`mistake_costs` in pairs.yaml names '{typed}', which is no option. Did you mean '{near[0]}'?"
            )
        self.notes.append(f"`mistake_costs` in pairs.yaml names '{typed}', which is no option of these items.")
        return typed

    def of(self, gold: str, key: str | None) -> float:
        """The cost of a wrong answer. An unusable reply costs as much as the costliest wrong answer."""
        rows = [row for name in (gold, ANY) if (row := self._rows.get(name))]
        if key is None:
            return max(self.of(gold, other) for other in {ANY, *(name for row in rows for name in row)} - {gold})
        return next(_listed(rows, key), UNLISTED_COST)

    def by_item(self, results: Results) -> Floats:
        costs, labels = np.zeros(len(results.right)), results.table.labels
        wrong = results.asked & ~results.right & (results.gold >= 0)
        kinds, kind = np.unique(np.column_stack([results.gold, results.key])[wrong], axis=0, return_inverse=True)
        each = [self.of(labels[gold][1], labels[key][1] if key >= 0 else None) for gold, key in kinds.tolist()]
        costs[wrong] = np.array(each)[kind.ravel()]
        return costs


def _listed(rows: Sequence[Mapping[str, float]], key: str) -> Iterator[float]:
    return (row[name] for row in rows for name in (key, ANY) if name in row)
