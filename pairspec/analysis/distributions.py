"""The beta, Student's t and binomial distributions.

scipy has them, but it would be a quarter of the install and of a small run's time. The tests hold these to it.
"""

from functools import lru_cache
from itertools import count
from math import comb, exp, isnan, lgamma, log, log1p, nan, sqrt
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

normal_quantile = NormalDist().inv_cdf
_log_gamma = np.vectorize(lgamma, otypes=[float])
_MOST_NEWTON_STEPS = 60
_EXACT_FLIPS = 53  # The bits in a float.
# From here on, the series for a quantile of t is exact to twelve digits.
_LARGE_FREEDOM = 1000


def log_choose(total: int | NDArray[np.number], chosen: int | NDArray[np.number]) -> NDArray[np.float64]:
    return np.asarray(_log_gamma(total + 1) - _log_gamma(chosen + 1) - _log_gamma(total - chosen + 1))


def fair_binomial(flips: int) -> NDArray[np.float64]:
    """The chance of each number of heads."""
    if flips <= _EXACT_FLIPS:
        return np.array([comb(flips, heads) / 2**flips for heads in range(flips + 1)])
    # Built outward from the middle, where the chances are largest, so that rounding errors fall on the tails.
    heads = np.arange((flips + 1) // 2, flips)
    upper = np.exp(np.append(0, np.log((flips - heads) / (heads + 1)).cumsum()))
    chances = np.append(upper[::-1], upper[1 - flips % 2 :])
    return np.asarray(chances / chances.sum())


def _log_sigmoid(logit: float) -> float:
    return min(logit, 0) - log1p(exp(-abs(logit)))


def _continued_fraction(a: float, b: float, x: float) -> float:
    """That of the incomplete beta function, by Lentz's method. It converges quickly where x is below the mean."""
    c, d = 1.0, 1 / (1 - (a + b) * x / (a + 1))
    value = d
    for step in count(1):
        middle = a + 2 * step
        even = step * (b - step) * x / ((middle - 1) * middle)
        c, d = 1 + even / c, 1 / (1 + even * d)
        value *= c * d
        odd = -(a + step) * (a + b + step) * x / (middle * (middle + 1))
        c, d = 1 + odd / c, 1 / (1 + odd * d)
        value *= c * d
        if not abs(c * d - 1) > 1e-14:
            break
    return value


def _log_beta_cdf(a: float, b: float, logit: float) -> tuple[float, float]:
    """The log of the CDF and of its slope. Taking the logit of x keeps the digits of both x and 1 - x."""
    log_x, log_rest = _log_sigmoid(logit), _log_sigmoid(-logit)
    log_slope = a * log_x + b * log_rest + lgamma(a + b) - lgamma(a) - lgamma(b)
    if logit < log((a + 1) / (b + 1)):
        return log_slope + log(_continued_fraction(a, b, exp(log_x)) / a), log_slope
    return log1p(-exp(log_slope) * _continued_fraction(b, a, exp(log_rest)) / b), log_slope


@lru_cache(maxsize=2**12)
def beta_quantile_logit(a: float, b: float, tail: float) -> float:
    """The logit of the value that has `tail` of the distribution below it, for a tail under a half.

    The log of the CDF is concave in the logit, so Newton's method converges from any start.
    """
    if not (a > 0 and b > 0):
        return nan
    spread = sqrt(1 / a + 1 / b)
    logit = log(a / b) + normal_quantile(tail) * spread
    for _ in range(_MOST_NEWTON_STEPS):
        log_cdf, log_slope = _log_beta_cdf(a, b, logit)
        step = (log_cdf - log(tail)) * exp(log_cdf - log_slope)
        logit -= step
        if abs(step) < 1e-6 * min(spread, 1):  # What is left is about the square of this.
            break
    return logit


def sigmoid(logit: float) -> float:
    return exp(_log_sigmoid(logit))


def t_critical(freedom: float, tail: float) -> float:
    """The value that has `tail` of Student's distribution above it."""
    if freedom >= _LARGE_FREEDOM:
        z = -normal_quantile(tail)
        terms = (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96, (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384
        return z + sum(term / freedom**power for power, term in enumerate(terms, 1))
    logit = beta_quantile_logit(freedom / 2, 0.5, 2 * tail)
    return nan if isnan(logit) else sqrt(freedom) * exp(-logit / 2)


def t_two_sided(freedom: float, t: float) -> float:
    """The chance of a value at least this far from 0."""
    return exp(_log_beta_cdf(freedom / 2, 0.5, log(freedom) - 2 * log(abs(t)))[0]) if t else 1.0
