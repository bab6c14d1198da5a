"""95% intervals that treat a cluster (a pair, or a group of pairs) as the unit that was sampled."""

import numpy as np
from numpy.typing import NDArray

from pairspec.analysis.distributions import beta_quantile_logit, sigmoid, t_critical, t_two_sided

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Interval = tuple[float, float]

TAIL = 0.025
_FEWEST_RESAMPLES, _MOST_RESAMPLES = 2_000, 10_000
_DRAWS_AT_ONCE = 2**18


def totals(index: Ints, values: Floats | Ints | Flags, length: int = 0) -> Floats:
    """The sum of the values at each index."""
    return np.bincount(index, values, length).astype(float, copy=False)


def dot(a: Floats | Ints, b: Floats | Ints) -> float:
    """For long vectors, `@` starts BLAS threads, which take many times longer than the sum on a busy machine."""
    return float(np.einsum("i,i", a, b))


def ratio(top: Floats | Ints, bottom: Floats | Ints) -> Floats:
    """NaN where the bottom is 0."""
    return top / np.where(bottom == 0, np.nan, bottom)


def clopper_pearson(share: Floats, size: Floats) -> tuple[Floats, Floats]:
    """The exact binomial interval, for a size that need not be whole."""
    low, high = [], []
    for hits, misses in zip((share * size).tolist(), ((1 - share) * size).tolist(), strict=True):
        low.append(0.0 if hits == 0 else sigmoid(beta_quantile_logit(hits, misses + 1, TAIL)))
        high.append(1.0 if misses == 0 else sigmoid(-beta_quantile_logit(misses, hits + 1, TAIL)))
    return np.array(low), np.array(high)


def _t_criticals(freedom: Floats) -> Floats:
    return np.array([t_critical(each, TAIL) for each in freedom.tolist()])


def effective_sizes(hits: Floats, sizes: Floats, part: Ints, parts: int) -> tuple[Floats, Floats, Floats]:
    """For each part: its share of hits, its effective sample size, and the lowest that this could be.

    Entry i is a cluster of `sizes[i]` items in part `part[i]`. The lowest is Kish's effective number of
    clusters, which is the effective sample size if every cluster is right or wrong as a whole.
    """
    size = totals(part, sizes, parts)
    share = ratio(totals(part, hits, parts), size)
    least = ratio(size**2, totals(part, sizes**2, parts))
    with np.errstate(divide="ignore", invalid="ignore"):
        # A large cluster pulls the mean towards itself, so its residual is scaled up by its leverage.
        squares = (hits - share[part] * sizes) ** 2 / (1 - sizes / size[part])
        # Residuals understate the variance if no large cluster happened to fail, so the pooled estimate is a floor.
        pooled = totals(part, share[part] * (1 - share[part]) * sizes**2 - hits * (sizes - hits), parts)
        worth = share * (1 - share) * size**2 / np.maximum(totals(part, squares, parts), pooled)
        worth *= (_t_criticals(size - 1) / _t_criticals(np.maximum(least - 1, 0.1))) ** 2
    # With under two effective clusters, or with only hits or only misses, the variance cannot be estimated.
    worth = np.where(np.isnan(worth) | (least < 2), least, worth)
    return share, np.clip(worth, least, size), least


def share_intervals(hits: Floats, sizes: Floats, part: Ints, parts: int) -> tuple[Floats, Floats, Floats]:
    """Each part's share with its Korn-Graubard interval; NaN for an empty part."""
    share, worth, least = effective_sizes(hits, sizes, part, parts)
    low, high = clopper_pearson(share, worth)
    # Scattered misses do not rule out clusters that fail as a whole, so no bound may be tighter than a perfect score's.
    surest = TAIL ** (1 / least)
    return share, np.minimum(low, surest), np.maximum(high, 1 - surest)


def share_interval(hits: Floats, sizes: Floats) -> Interval:
    _, low, high = share_intervals(hits, sizes, np.zeros(len(hits), np.int64), 1)
    return float(low[0]), float(high[0])


def bootstrap_interval(hits: Floats, sizes: Floats, seed: int = 0) -> Interval:
    """The percentile interval from resampling whole clusters.

    Clusters with the same hits and size are interchangeable, so a resample is one multinomial draw over the kinds.
    """
    base = sizes.max() + 1
    kinds, counts = np.unique(hits * base + sizes, return_counts=True)
    kind_hits, kind_sizes = np.divmod(kinds, base)
    generator = np.random.default_rng(seed)
    batch = max(1, _DRAWS_AT_ONCE // len(kinds))
    resamples = min(max(batch, _FEWEST_RESAMPLES), _MOST_RESAMPLES)
    shares = []
    for start in range(0, resamples, batch):
        drawn = generator.multinomial(len(hits), counts / len(hits), min(batch, resamples - start))
        shares.append((drawn @ kind_hits) / (drawn @ kind_sizes))
    low, high = np.quantile(np.concatenate(shares), [TAIL, 1 - TAIL])
    return float(low), float(high)


def added_clusters(grouped: bool) -> float:
    """How many pseudo-clusters of gains, and as many of losses, are added to a paired difference.

    One of each (Bonett and Price) keeps the interval from having no width when two runs agree. With groups it is 1.5,
    because a model may fail whole groups even though the sample shows none.
    """
    return 1.5 if grouped else 1


def _difference(gains: Floats, sizes: Floats, grouped: bool) -> tuple[float, float, float]:
    """The difference's centre, standard error and degrees of freedom."""
    typical, added = dot(sizes, sizes) / sizes.sum(), added_clusters(grouped)
    size = sizes.sum() + 2 * added * typical
    centre = gains.sum() / size
    squares = ((gains - centre * sizes) ** 2 / (1 - sizes / size)).sum()
    squares += 2 * added * typical**2 * (1 + centre**2) / (1 - typical / size)
    return float(centre), float(np.sqrt(squares) / size), float(size / typical - 1)


def difference_interval(gains: Floats, sizes: Floats, grouped: bool = False) -> Interval:
    """The interval of a paired difference in shares, from each cluster's net gain in hits."""
    observed = gains.sum() / sizes.sum()
    centre, error, freedom = _difference(gains, sizes, grouped)
    margin = t_critical(freedom, TAIL) * error
    return float(max(-1, min(centre - margin, observed))), float(min(1, max(centre + margin, observed)))


def grouped_difference_p(gains: Floats, sizes: Floats) -> float:
    """Under 0.05 exactly when `difference_interval` leaves 0 out."""
    centre, error, freedom = _difference(gains, sizes, True)
    return t_two_sided(freedom, centre / error)
