"""The region of a space in which failures gather: a condition on each of a few axes.

A point is one index for each axis. A region is fitted by likelihood, with a penalty for its description length.
"""

from collections.abc import Iterable, Sequence
from math import log
from typing import NamedTuple

import numpy as np

from pairspec.analysis.distributions import log_choose
from pairspec.analysis.intervals import Flags, Floats, Ints, totals

Point = tuple[int, ...]
Condition = range | frozenset[int]
"""A range on an ordered axis, and a set on any other."""
Region = dict[int, Condition]

# The error rates that are tried inside a region, as shares of the way from the rate outside to 1.
_LIFTS = (0.97, 0.7, 0.45)
_DISTINCT_EDGES = 20
_SWEEPS = 6


class Axis(NamedTuple):
    size: int
    ordered: bool


class Fit(NamedTuple):
    region: Region
    gain: float
    """The log likelihood ratio against having no region, minus its `cost`."""


def holds(region: Region, point: Sequence[int]) -> bool:
    return all(point[axis] in condition for axis, condition in region.items())


def _meets(condition: Condition, values: Ints) -> Flags:
    if isinstance(condition, range):
        return (values >= condition.start) & (values < condition.stop)
    return np.isin(values, list(condition))


def inside(region: Region, points: Ints, but: int | None = None) -> Flags:
    """Which points meet every condition, ignoring the one on the axis `but`."""
    found = np.ones(len(points), bool)
    for axis, condition in region.items():
        if axis != but:
            found &= _meets(condition, points[:, axis])
    return found


def _edge_cost(axes: Sequence[Axis], axis: int) -> float:
    return log(2 * len(axes) * min(axes[axis].size, _DISTINCT_EDGES))


def _set_cost(axes: Sequence[Axis], axis: int, members: int) -> float:
    size = axes[axis].size
    return log(2 * len(axes)) + float(log_choose(size, members)) if members < size else 0.0


def cost(region: Region, axes: Sequence[Axis]) -> float:
    """About the log of how many regions are as simple as this one."""
    return sum(
        _edge_cost(axes, axis) * ((condition.start > 0) + (condition.stop < axes[axis].size))
        if isinstance(condition, range)
        else _set_cost(axes, axis, len(condition))
        for axis, condition in region.items()
    )


def fit_region(
    points: Ints, wrong: Flags, around: Point, axes: Sequence[Axis], outside: float, starts: Iterable[Region] = ()
) -> Fit:
    """The best region that holds the point `around`, where the error rate is otherwise `outside`.

    Each axis in turn gets its best condition given the others. That is tried from no conditions, from a condition
    on every axis, and from `starts`.
    """
    tight: Region = {
        axis: range(max(at - size // 4, 0), min(at + size // 4 + 1, size)) if ordered else frozenset([at])
        for axis, ((size, ordered), at) in enumerate(zip(axes, around, strict=True))
    }
    fits, starts = [], [*starts, tight, {}]
    for lift in _LIFTS:
        rate = outside + lift * (1 - outside)
        weights = np.where(wrong, log(rate / outside), log(1 - lift))
        for start in starts:
            region = _climb(dict(start), points, weights, around, axes)
            fits.append(Fit(region, float(weights[inside(region, points)].sum()) - cost(region, axes)))
    return max(fits, key=lambda fit: fit.gain)


def _climb(region: Region, points: Ints, weights: Floats, around: Point, axes: Sequence[Axis]) -> Region:
    met = np.ones((len(axes), len(points)), bool)
    for axis, condition in region.items():
        met[axis] = _meets(condition, points[:, axis])
    for _ in range(_SWEEPS):
        before = dict(region)
        for axis, (size, ordered) in enumerate(axes):
            met[axis] = True
            rows = met.all(axis=0)
            best = (_best_range if ordered else _best_set)(points[rows, axis], weights[rows], around[axis], axes, axis)
            region.pop(axis, None)
            if len(best) < size:
                region[axis], met[axis] = best, _meets(best, points[:, axis])
        if region == before:
            break
    return dict(sorted(region.items()))


def _best_range(values: Ints, weights: Floats, at: int, axes: Sequence[Axis], axis: int) -> Condition:
    seen, index = np.unique(values, return_inverse=True)
    sums, price = totals(index, weights, len(seen)), _edge_cost(axes, axis)
    above, below = seen > at, seen < at
    up = _reach(seen[above] - at, sums[above], price)
    down = _reach((at - seen[below])[::-1], sums[below][::-1], price)
    return range(0 if down is None else at - down, axes[axis].size if up is None else at + up + 1)


def _reach(distances: Ints, sums: Floats, price: float) -> int | None:
    """The distance to the range's edge, midway between two values. None if an edge gains less than its `price`."""
    gains = np.concatenate([[0], np.cumsum(sums)])
    taken = int(gains.argmax())
    if gains[taken] - price <= gains[-1]:
        return None
    return ((int(distances[taken - 1]) if taken else 0) + int(distances[taken])) // 2


def _best_set(values: Ints, weights: Floats, at: int, axes: Sequence[Axis], axis: int) -> Condition:
    size = axes[axis].size
    sums = totals(values, weights, size)
    sums[at] = np.inf
    order = np.argsort(-sums, kind="stable")
    members = np.arange(1, size + 1)
    costs = (log(2 * len(axes)) + log_choose(size, members)) * (members < size)
    gains = np.concatenate([[0], np.cumsum(sums[order[1:]])]) - costs
    return frozenset(order[: int(gains.argmax()) + 1].tolist())


def fisher_p(wrong_inside: int, n_inside: int, wrong_outside: int, n_outside: int) -> float:
    """Fisher's exact test, one-sided: the chance of this many failures inside if both sides failed alike."""
    wrong = wrong_inside + wrong_outside
    counts = np.arange(wrong_inside, min(wrong, n_inside) + 1)
    ways = log_choose(n_inside, counts) + log_choose(n_outside, wrong - counts)
    return min(1.0, float(np.exp(ways - log_choose(n_inside + n_outside, wrong)).sum()))
