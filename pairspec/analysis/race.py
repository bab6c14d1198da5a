"""Runs that are asked pair by pair, until one is ahead of the rest or they are all alike."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import combinations, permutations
from math import ceil, comb
from typing import Literal, NamedTuple

import numpy as np

from pairspec.analysis.intervals import Flags, Floats, ratio, totals
from pairspec.analysis.results import ItemTable
from pairspec.analysis.sequential import Draws, needed_log_wealth

Outcome = Literal["winner", "within_margin", "unsettled"]
# The log e-value that a pair adds when two runs differ on one of its halves.
_USUAL_STEP = 0.41
# A step is at least this share of the pairs asked so far. That saves round trips, for a few extra calls.
_GROWTH = 1 / 50
_LARGEST_STEP = 2000


@dataclass(slots=True, kw_only=True)
class Settled:
    """How a race ended. Field names are JSON keys."""

    winner: str | None
    pairs: int
    """How many were asked. An unpaired item counts as one pair."""
    outcome: Outcome
    margin: float
    total_pairs: int
    left: list[str]
    """The runs that were not dropped."""
    dropped: dict[str, int]
    """For each dropped run, how many pairs had been asked when it fell clearly behind."""
    calls_saved: int = 0
    usd_saved: float | None = 0.0
    """An estimate; None where a price is unknown."""
    _sample: "Sample" = field(repr=False)

    @property
    def sample(self) -> "Sample":
        return self._sample


class Sample(NamedTuple):
    """The items that a race asked, by id."""

    counted: frozenset[str]
    """The items that count towards accuracy in the whole set."""
    first: frozenset[str]
    """The items of the first pair drawn from each cluster."""

    def draws(self, table: ItemTable, values: Floats | Flags, among: Flags) -> Draws:
        """The mean value of each pair's items. NaN for a pair with an item that `among` leaves out."""
        counted, first = (np.array([id in chosen for id in table.ids]) for chosen in self)
        sizes = totals(table.unit, counted)
        means = np.where(totals(table.unit, ~among) > 0, np.nan, ratio(totals(table.unit, values * counted), sizes))
        return Draws(means, sizes / (1 if table.unpaired == len(table.ids) else 2), totals(table.unit, first) > 0)


@dataclass
class Race:
    """`shares[name][i]` is the share of pair i that the run has right, or NaN while it is unknown.

    The pairs must stand in a random order. `weights` and `first` are as in `Draws`.
    """

    shares: Mapping[str, Floats]
    weights: Floats
    first: Flags
    margin: float
    asked: int = 0
    """How many pairs, from the first, have been asked of the runs that are left."""
    dropped: dict[str, int] = field(default_factory=dict)
    """For each dropped run, the value of `asked` when it was dropped."""

    def __post_init__(self) -> None:
        self.left = list(self.shares)
        self._needed = needed_log_wealth(comb(len(self.shares), 2))

    def gaps(self, a: str, b: str, end: int | None) -> Draws:
        return Draws(self.shares[a][:end] - self.shares[b][:end], self.weights[:end], self.first[:end])

    def _evidence(self, a: str, b: str, mean: float = 0) -> float:
        """The log e-value for a's lead over b being above `mean`.

        It is the lower of two: on the pairs asked, which are a random sample, and on all pairs with stored answers.
        So a user who adds pairs and runs again continues the same test, and gets no second chance of a false alarm.
        """
        return min(self.gaps(a, b, end).evidence(mean) for end in (self.asked, None))

    def _beats(self, a: str, b: str) -> bool:
        return self._evidence(a, b) >= self._needed

    def advance(self, pairs: int) -> list[str]:
        """Count this many more pairs as asked, and return the runs that are now clearly behind."""
        self.asked += pairs
        behind = [name for name in self.left if any(self._beats(other, name) for other in self.left if other != name)]
        # If runs lack different pairs, every run can lose to some other run. None is dropped then.
        behind = behind if len(behind) < len(self.left) else []
        self.dropped |= dict.fromkeys(behind, self.asked)
        self.left = [name for name in self.left if name not in behind]
        return behind

    @property
    def outcome(self) -> Outcome:
        if len(self.left) == 1:
            return "winner"
        alike = all(self._evidence(a, b, -self.margin) >= self._needed for a, b in permutations(self.left, 2))
        return "within_margin" if alike else "unsettled"

    def next_step(self) -> int:
        """How many pairs to ask next: about the fewest after which a run could be dropped. 0 if the race is over."""
        if self.outcome != "unsettled":
            return 0
        best = max(max(self._evidence(a, b), self._evidence(b, a)) for a, b in combinations(self.left, 2))
        step = max(1, int(self.asked * _GROWTH), ceil(min(self._needed - best, self._needed) / _USUAL_STEP))
        return min(step, _LARGEST_STEP, len(self.weights) - self.asked)
