"""Whether stated probabilities come true as often as they say."""

from dataclasses import dataclass

import numpy as np

from pairspec.analysis.distributions import log_choose
from pairspec.analysis.intervals import Flags, Floats, Ints, ratio, totals


@dataclass(slots=True)
class Bin:
    """The items whose probability is above `low` and at most `high`."""

    low: float
    high: float
    items: int
    stated: float
    observed: float


def _bin_of(stated: Floats, bins: int) -> Ints:
    # Rounding keeps 0.7 in the bin that ends at 0.7, although 0.7 * 10 is a hair over 7.
    return np.clip(np.ceil(np.round(stated * bins, 9)).astype(np.int64) - 1, 0, bins - 1)


def reliability(stated: Floats, happened: Flags, bins: int) -> list[Bin]:
    """Equal bins, closed on the right. Empty ones are left out."""
    index = _bin_of(stated, bins)
    counts, said, seen = np.bincount(index), totals(index, stated), totals(index, happened)
    return [
        Bin(at / bins, (at + 1) / bins, int(counts[at]), float(said[at] / counts[at]), float(seen[at] / counts[at]))
        for at in np.flatnonzero(counts).tolist()
    ]


def calibration_error(bins: list[Bin]) -> float:
    return sum(bin.items * abs(bin.stated - bin.observed) for bin in bins) / sum(bin.items for bin in bins)


def error_if_calibrated(stated: Floats, bins: int) -> float:
    """The ECE to expect from chance alone, were every stated probability true."""
    _, index, counts = np.unique(_bin_of(stated, bins), return_inverse=True, return_counts=True)
    mean = np.minimum(totals(index, stated) / counts, 1)
    # De Moivre's mean absolute deviation of a binomial, narrowed by the spread of probabilities within the bin.
    above = np.minimum(np.floor(counts * mean) + 1, counts)
    with np.errstate(divide="ignore"):  # A bin of certainties has no deviation.
        chance = above * np.log(mean) + (counts - above + 1) * np.log1p(-mean)
    deviation = 2 * above * np.exp(log_choose(counts, above) + chance)
    narrowing = np.nan_to_num(ratio(totals(index, stated * (1 - stated)), counts * mean * (1 - mean)))
    return float(deviation @ np.sqrt(narrowing) / len(stated))
