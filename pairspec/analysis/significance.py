"""Exact paired tests, and the correction for making many."""

from collections.abc import Sequence

import numpy as np

from pairspec.analysis.distributions import fair_binomial
from pairspec.analysis.intervals import Floats, Ints, grouped_difference_p

ALPHA = 0.05


def mcnemar_p(a_only: int, b_only: int) -> float:
    """Exact and two-sided. It takes every item as independent."""
    return _two_sided(_heads_at_most(np.array([min(a_only, b_only)]), a_only + b_only)[0])


def sign_flip_p(gains: Floats) -> float:
    """The chance of a net gain this far from 0 if each cluster's whole-number gain were as likely a loss.

    Exact: the gains of one size add up to a scaled binomial, and the sizes are convolved.
    """
    sizes, counts = np.unique(np.abs(gains[gains != 0]).astype(np.int64), return_counts=True)
    if not len(sizes):
        return 1.0
    lesser_side = int(np.abs(gains).sum() - abs(gains.sum())) // 2
    *others, (most, most_size) = sorted(zip(counts.tolist(), sizes.tolist(), strict=True))
    chances, first = np.ones(1), 0
    for count, size in others:
        chances = _add_flips(chances, count, size)[: lesser_side - first + 1]
        # Far tails underflow to 0. Dropping them keeps the work near the square root of the count.
        alive = np.flatnonzero(chances)
        if not len(alive):
            return 0.0
        chances, first = chances[alive[0] : alive[-1] + 1], first + int(alive[0])
    room = lesser_side - first - np.arange(len(chances))
    return _two_sided(np.dot(chances, _heads_at_most(room // most_size, most)))


def cluster_p(gains: Floats, sizes: Floats, grouped: bool) -> float:
    """The p-value that decides whether two runs differ.

    The sign-flip test takes gains to be symmetric. In groups they need not be: of two equal models, one may lose a
    little in every group and the other everything in a few. So there the interval must leave 0 out too.
    """
    return max(sign_flip_p(gains), grouped_difference_p(gains, sizes) if grouped else 0)


def tarone(p_values: Sequence[float], least: Sequence[float]) -> list[float]:
    """Bonferroni's correction, counting only the tests whose `least` possible p-value could be significant."""
    ranked = sorted(least)
    tests = next((number for number, p in enumerate(ranked[1:], 1) if p > ALPHA / number), len(ranked))
    return [min(1.0, p * tests) for p in p_values]


def _add_flips(chances: Floats, count: int, size: int) -> Floats:
    binomial = fair_binomial(count)
    summed = np.zeros(len(chances) + count * size)
    if count < size:
        for shift, chance in zip(range(0, count * size + 1, size), binomial, strict=True):
            summed[shift : shift + len(chances)] += chance * chances
    else:
        alive = np.flatnonzero(binomial)
        for residue in range(min(size, len(chances))):
            spread = np.convolve(chances[residue::size], binomial[alive])
            summed[residue + alive[0] * size :: size][: len(spread)] = spread
    return summed


def _heads_at_most(heads: Ints, flips: int) -> Floats:
    return fair_binomial(flips).cumsum()[np.minimum(heads, flips)]


def _two_sided(tail: float) -> float:
    # Twelve digits drop the rounding noise, so that 1/8 is 0.125.
    return min(1.0, float(f"{2 * tail:.12g}"))


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted so that the chance of any false alarm in the family is at most the level they are read at."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return list(map(float, np.minimum(adjusted, 1)))
