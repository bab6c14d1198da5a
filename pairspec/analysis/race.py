"""Runs that are asked cluster by cluster, until one is ahead of the rest or they are all alike."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import combinations, permutations
from math import ceil, comb
from typing import Literal

import numpy as np

from pairspec.analysis.intervals import Floats
from pairspec.analysis.sequential import log_wealth, needed_log_wealth

Outcome = Literal["winner", "within_margin", "unsettled"]
# What one pair can add to the evidence where one half of it differs.
_USUAL_STEP = 0.41
# Late in a long race, steps grow with it: fewer round trips, for a few more calls.
_GROWTH = 1 / 50
_LARGEST_STEP = 2000


@dataclass(slots=True, kw_only=True)
class Settled:
    """How a race ended. Field names are JSON keys."""

    winner: str | None
    pairs: int
    """Those asked, with an unpaired item counted as one."""
    outcome: Outcome
    margin: float
    total_pairs: int
    left: list[str]
    """The runs that were not dropped."""
    dropped: dict[str, int]
    """By run, the pairs after which it was clearly behind."""
    calls_saved: int = 0
    usd_saved: float | None = 0.0
    """An estimate; None where a price is unknown."""


@dataclass
class Race:
    """`shares[name][i]` is the share of cluster i that the run has right, or NaN while it is unknown.

    The clusters must stand in a random order. Each counts as one observation, whatever its size.
    """

    shares: Mapping[str, Floats]
    sizes: Floats
    margin: float
    asked: int = 0
    """How many clusters, from the first, have been asked of the runs that are left."""
    dropped: dict[str, int] = field(default_factory=dict)
    """By run, `asked` when it was dropped."""

    def __post_init__(self) -> None:
        self.left = list(self.shares)
        self._needed = needed_log_wealth(comb(len(self.shares), 2))

    def _gaps(self, a: str, b: str, end: int | None) -> Floats:
        gaps = self.shares[a][:end] - self.shares[b][:end]
        known: Floats = gaps[~np.isnan(gaps)]
        return known

    def _evidence(self, a: str, b: str, mean: float = 0) -> float:
        """That a's lead over b is above `mean`.

        It must hold for the clusters asked, which are a fair sample, and also for every cluster whose answers are
        stored. Then running again after adding pairs is one more look at the same test, not a new chance.
        """
        return min(log_wealth(self._gaps(a, b, end), mean) for end in (self.asked, None))

    def _beats(self, a: str, b: str) -> bool:
        lead = np.nansum((self.shares[a] - self.shares[b])[: self.asked] * self.sizes[: self.asked])
        return bool(lead > 0) and self._evidence(a, b) >= self._needed

    def advance(self, clusters: int) -> list[str]:
        """Count this many more as asked, and give the runs that are now clearly behind."""
        self.asked += clusters
        behind = [name for name in self.left if any(self._beats(other, name) for other in self.left if other != name)]
        # Where clusters are missing for some runs, each could beat another in a circle.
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
        """About the fewest clusters that could drop a run; 0 if the race is over."""
        if self.outcome != "unsettled":
            return 0
        best = max(max(self._evidence(a, b), self._evidence(b, a)) for a, b in combinations(self.left, 2))
        step = max(1, int(self.asked * _GROWTH), ceil(min(self._needed - best, self._needed) / _USUAL_STEP))
        return min(step, _LARGEST_STEP, len(self.sizes) - self.asked)
