import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

from pairspec.analysis import distributions
from pairspec.analysis.intervals import clopper_pearson


def magnitudes(low, high):
    return st.floats(low, high).map(lambda power: 10**power)


@settings(max_examples=1500, derandomize=True)
@given(magnitudes(-2, 7), st.floats(0, 1) | st.sampled_from([0, 1, 1e-7, 1 - 1e-7]))
def test_the_exact_interval_is_scipys(size, share):
    share = round(share, 9)
    (low,), (high,) = clopper_pearson(np.array([share], float), np.array([size]))
    hits, misses = share * size, (1 - share) * size
    assert low == pytest.approx(special.betaincinv(hits, misses + 1, 0.025) if hits else 0, rel=1e-7, abs=1e-300)
    assert high == pytest.approx(special.betaincinv(hits + 1, misses, 0.975) if misses else 1, rel=1e-7)


@settings(max_examples=500, derandomize=True)
@given(magnitudes(-1, 15) | st.integers(1, 2000))
def test_critical_values_of_t_are_scipys(freedom):
    assert distributions.t_critical(freedom, 0.025) == pytest.approx(stats.t.isf(0.025, freedom), rel=1e-9)


@settings(max_examples=500, derandomize=True)
@given(magnitudes(-1, 6), magnitudes(-6, 1.5) | st.just(0), st.sampled_from([1, -1]))
def test_p_values_of_t_are_scipys(freedom, t, sign):
    assert distributions.t_two_sided(freedom, sign * t) == pytest.approx(2 * stats.t.sf(t, freedom), rel=1e-8, abs=0)


@pytest.mark.parametrize("flips", [0, 1, 2, 3, 53, 54, 55, 101, 5000, 400_001])
def test_the_binomial_is_scipys_far_into_the_tails(flips):
    expected = stats.binom.pmf(np.arange(flips + 1), flips, 0.5)
    np.testing.assert_allclose(distributions.fair_binomial(flips), expected, rtol=1e-9, atol=1e-300)


def test_log_choose():
    assert distributions.log_choose(60, np.arange(61)) == pytest.approx([math.log(math.comb(60, k)) for k in range(61)])


def test_an_empty_part_has_no_interval():
    assert np.isnan(clopper_pearson(np.array([np.nan]), np.array([0.0]))).all()
    assert math.isnan(distributions.t_critical(0, 0.025))
    assert math.isnan(distributions.t_critical(math.nan, 0.025))
