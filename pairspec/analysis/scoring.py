"""What the metrics of every run on one item set share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from pairspec.analysis import slices
from pairspec.analysis.costs import MistakeCosts
from pairspec.analysis.question_types import LevelScorer, YesNoScorer
from pairspec.analysis.results import ItemTable
from pairspec.core.errors import PairsError
from pairspec.items.item import Item

MAX_BINS = 1000


@dataclass
class Scoring:
    """Raises for an option that cannot be used, so it is made before anything is paid for."""

    items: Sequence[Item]
    bins: int = 15
    by: Sequence[str] = ()
    whole_set: Sequence[Item] = ()
    """Lets yes-or-no thresholds be tuned on dev items that are not among `items`."""
    mistake_costs: Mapping[str, float | Mapping[str, float]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not 1 <= self.bins <= MAX_BINS:
            raise PairsError(f"Calibration cannot use {self.bins} bins. Give a number from 1 to {MAX_BINS:,}.")
        whole_set = self.whole_set or self.items
        self.table = table = ItemTable(self.items)
        self.costs = MistakeCosts(self.mistake_costs, whole_set) if self.mistake_costs else None
        self.overall = slices.Slicing(table, np.zeros(len(self.items), np.int64), ["all"])
        self.families = slices.Slicing(table, table.family, table.families)
        self.difficulty = slices.by_difficulty(table)
        self.edits = slices.by_edit_kind(table)
        self.fields = {name: slices.by_field(table, name, whole_set) for name in self.by}
        has_yes_no = (table.of_type("noul") & table.counted).any()
        self.yes_no = YesNoScorer(table, whole_set, self.costs) if has_yes_no else None
        self.levels = LevelScorer(table) if table.of_type("score").any() else None

    def on(self, items: Sequence[Item]) -> "Scoring":
        """The same, on some of the items."""
        return Scoring(items, self.bins, self.by, self.whole_set or self.items, self.mistake_costs)
