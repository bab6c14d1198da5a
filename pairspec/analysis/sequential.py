"""Tests and intervals that stay valid however often they are looked at.

This is testing by betting. Each pair gives one value from -1 to 1, and a bettor stakes a fixed share of their wealth
on each value being above a given mean. If the true mean is not higher, the chance that the wealth ever grows k-fold is
at most 1 in k (Ville's inequality). The wealth, averaged over several sizes of stake, is an e-process.
"""

from typing import NamedTuple

import numpy as np

from pairspec.analysis.intervals import Flags, Floats, Interval
from pairspec.analysis.significance import ALPHA

# One good model seldom loses both halves of a pair to another, so the largest stake usually wins soonest and gets most
# of the weight. The smaller stakes keep the test going if the largest is lost.
_STAKES = np.array([0.999, 0.6, 0.3, 0.12, 0.04])
_LOG_WEIGHTS = np.log([0.92, 0.035, 0.02, 0.015, 0.01])
_HALVINGS = 20


def log_wealth(values: Floats, mean: float = 0, weights: Floats | float = 1) -> float:
    """The evidence that the values' true mean is above `mean`. No weight is above 1, and order does not matter."""
    gains, counts = np.unique(weights * (values - mean) / (1 + mean), return_counts=True)
    return float(np.logaddexp.reduce(np.log1p(np.outer(_STAKES, gains)) @ counts + _LOG_WEIGHTS))


def needed_log_wealth(comparisons: int = 1) -> float:
    """Each comparison is two bets, one on each side."""
    return float(np.log(2 * comparisons / ALPHA))


class Draws(NamedTuple):
    """A value for each pair that was drawn at random, or NaN where it is unknown."""

    values: Floats
    weights: Floats
    """1 for a pair, and 0.5 for an unpaired item or a pair with only one half that counts."""
    first: Flags
    """Whether it was the first of its cluster to be drawn."""

    def evidence(self, mean: float = 0) -> float:
        """The log wealth of the less successful of two bets that the values are above `mean`.

        The bet on every pair tests the score on this set, whatever the sizes of its groups. The bet on the first pair
        of each cluster uses only independent pairs, so a few groups cannot decide it.
        """
        known = ~np.isnan(self.values) & (self.weights > 0)
        bets = [known] if self.first.all() else [known, known & self.first]
        return min(log_wealth(self.values[among], mean, self.weights[among]) for among in bets)

    def negated(self) -> "Draws":
        return self._replace(values=-self.values)

    def p(self, comparisons: int = 1) -> float:
        """Two-sided, and corrected over the comparisons."""
        return float(np.exp(min(0, np.log(2 * comparisons) - max(self.evidence(), self.negated().evidence()))))

    def interval(self, comparisons: int = 1) -> Interval:
        """The means that the bettors have not ruled out: a confidence sequence."""
        return self._lower_bound(comparisons), -self.negated()._lower_bound(comparisons)

    def share_interval(self) -> Interval:
        """For values from 0 to 1."""
        low, high = self._replace(values=2 * self.values - 1).interval()
        return (low + 1) / 2, (high + 1) / 2

    def _lower_bound(self, comparisons: int) -> float:
        low, high, needed = -1.0, 1.0, needed_log_wealth(comparisons)
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            low, high = (middle, high) if self.evidence(middle) >= needed else (low, middle)
        return low
