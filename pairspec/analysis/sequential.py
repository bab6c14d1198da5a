"""Tests and intervals that stay valid however often they are looked at.

Each cluster gives one value from -1 to 1. A bettor stakes a fixed share of their wealth on every value being above a
mean. If it is not, Ville's inequality keeps the chance that the wealth ever grows k-fold under 1 in k. The wealth is
averaged over several stakes, and is an e-process.
"""

import numpy as np

from pairspec.analysis.intervals import Floats, Interval
from pairspec.analysis.significance import ALPHA

# Good models seldom lose a whole pair to each other, which makes the boldest stake the quickest. The others take over
# where it is lost.
_STAKES = np.array([0.999, 0.6, 0.3, 0.12, 0.04])
_LOG_WEIGHTS = np.log([0.92, 0.035, 0.02, 0.015, 0.01])
_HALVINGS = 20


def log_wealth(values: Floats, mean: float = 0) -> float:
    """The evidence that the values' true mean is above `mean`. Their order does not matter."""
    distinct, counts = np.unique(values, return_counts=True)
    return _log_wealth(distinct, counts.astype(float), mean)


def _log_wealth(distinct: Floats, counts: Floats, mean: float) -> float:
    growth = np.log1p(np.outer(_STAKES, (distinct - mean) / (1 + mean)))
    return float(np.logaddexp.reduce(growth @ counts + _LOG_WEIGHTS))


def needed_log_wealth(comparisons: int = 1) -> float:
    """Each comparison is two bets, one on each side."""
    return float(np.log(2 * comparisons / ALPHA))


def anytime_p(values: Floats, comparisons: int = 1) -> float:
    """Two-sided, and corrected over the comparisons."""
    return float(np.exp(min(0, np.log(2 * comparisons) - max(log_wealth(values), log_wealth(-values)))))


def confidence_sequence(values: Floats, comparisons: int = 1) -> Interval:
    """The means that neither bettor has ruled out."""
    return _lower_bound(values, comparisons), -_lower_bound(-values, comparisons)


def share_sequence(shares: Floats) -> Interval:
    """For values from 0 to 1."""
    low, high = confidence_sequence(2 * shares - 1)
    return (low + 1) / 2, (high + 1) / 2


def _lower_bound(values: Floats, comparisons: int) -> float:
    distinct, counts = np.unique(values, return_counts=True)
    low, high, needed = -1.0, float(values.mean()), needed_log_wealth(comparisons)
    for _ in range(_HALVINGS if high > low else 0):
        middle = (low + high) / 2
        low, high = (middle, high) if _log_wealth(distinct, counts.astype(float), middle) >= needed else (low, middle)
    return low
