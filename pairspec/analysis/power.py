"""How large a test must be."""

from bisect import bisect_left
from math import ceil, sqrt
from typing import NamedTuple

import numpy as np

from pairspec.analysis.distributions import normal_quantile, t_critical
from pairspec.analysis.intervals import TAIL, Floats, added_clusters, clopper_pearson, dot

FEWEST_TO_TELL = 6
"""With fewer clusters the sign-flip test cannot reach 5%."""
POWER = 0.8
USUAL_DISAGREEMENT, USUAL_CORRELATION = 0.1, 0.5


class Spread(NamedTuple):
    """How the gap in accuracy between two runs varies from cluster to cluster."""

    variance: float
    step: float
    """The smallest gap that one cluster shows."""
    size: float
    """The mean number of items in a cluster."""
    added: float = 0
    """With groups, the sum of the squared gaps of the interval's pseudo-clusters."""


def assumed_spread(gap: float, disagreement: float, correlation: float) -> Spread:
    """For plain pairs. `disagreement` is the share of items that exactly one of the two runs gets right."""
    return Spread((disagreement - gap**2) * (1 + correlation) / 2, 1 if correlation == 1 else 0.5, 2)


def observed_spread(gains: Floats, sizes: Floats, gap: float, grouped: bool = False) -> Spread:
    """If the runs differ on too few clusters to estimate a variance, a typical variance is the floor."""
    size = float(sizes.mean())
    residuals = (gains - gains.sum() / sizes.sum() * sizes) / size
    step = max(1, int(np.gcd.reduce(gains.astype(np.int64)))) / size
    variance = dot(residuals, residuals) / max(1, len(gains) - 1)
    if not shows_spread(gains):
        usual = (max(USUAL_DISAGREEMENT, gap) - gap**2) * (1 + (size - 1) * USUAL_CORRELATION) / size
        variance = max(variance, usual)
    added = 2 * added_clusters(True) * float(dot(sizes, sizes) / sizes.sum() / size) ** 2 if grouped else 0
    return Spread(variance, min(step, 1), size, added)


def shows_spread(gains: Floats) -> bool:
    return bool(np.count_nonzero(gains) >= FEWEST_TO_TELL)


def items_to_detect(gap: float, spread: Spread, power: float = POWER) -> int:
    """How many items the test needs to find a true gap with this power.

    Connor's formula for paired shares, with a correction for the test's discreteness.
    """
    # Clusters that move in steps cannot give a mean gap without at least this much spread.
    square = max(spread.variance + gap**2, spread.step * gap)
    margin = normal_quantile(1 - TAIL) * sqrt(square) + normal_quantile(power) * sqrt(max(0, square - gap**2))
    clusters = max(FEWEST_TO_TELL, ceil((margin / gap) ** 2 + spread.step / gap))

    def interval_leaves_0_out(number: int) -> bool:
        noise = number * spread.variance
        return bool(
            gap * number
            >= t_critical(number + 1, TAIL) * sqrt(noise + spread.added) + normal_quantile(power) * sqrt(noise)
        )

    if spread.added:
        clusters = bisect_left(range(10**15), True, lo=clusters, key=interval_leaves_0_out)
    return ceil(clusters * spread.size)


def cases_for_width(share: float, width: float) -> int:
    """The number of independent cases at which the interval around this share is no wider than `width`."""

    def narrow_enough(cases: int) -> bool:
        low, high = clopper_pearson(np.array([share]), np.array([float(cases)]))
        return bool(high[0] - low[0] <= width)

    return bisect_left(range(ceil(16 / width**2)), True, lo=1, key=narrow_enough)
