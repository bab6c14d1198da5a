import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from pairspec.analysis.intervals import bootstrap_interval, difference_interval, share_interval, share_intervals

DESIGNS = {
    "25 pairs": [2] * 25,
    "200 pairs": [2] * 200,
    "one group": [200],
    "three groups": [100] * 3,
    "ten groups": [40] * 10,
    "a template beside pairs": [200] + [2] * 50,
    "templates beside pairs": [20] * 16 + [2] * 200,
}
clusters = st.lists(st.integers(1, 50).flatmap(lambda size: st.tuples(st.integers(0, size), st.just(size))), min_size=1)


def simulated_hits(generator, sizes, accuracy, correlation, trials):
    """Each cluster has its own accuracy, which makes its items correlate."""
    shape = (trials, len(sizes))
    if correlation == 1:
        return (generator.random(shape) < accuracy) * np.array(sizes, float)
    scale = (1 - correlation) / correlation if correlation else 1e9
    return generator.binomial(sizes, generator.beta(accuracy * scale, (1 - accuracy) * scale, shape)).astype(float)


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("correlation", [0, 0.3, 1])
def test_the_shown_intervals_keep_their_coverage(design, correlation):
    generator, sizes, trials = np.random.default_rng(1), np.array(DESIGNS[design]), 1500
    trial = np.repeat(np.arange(trials), len(sizes))
    for accuracy in (0.65, 0.8, 0.9, 0.97, 0.99):
        hits = simulated_hits(generator, sizes, accuracy, correlation, trials).ravel()
        _, low, high = share_intervals(hits, np.tile(sizes, trials).astype(float), trial, trials)
        assert np.mean((low <= accuracy) & (accuracy <= high)) >= 0.93, accuracy


@pytest.mark.parametrize("pairs", [25, 200])
@pytest.mark.parametrize("accuracy", [0.65, 0.8, 0.9, 0.97, 0.99])
def test_the_pair_accuracy_interval_keeps_its_coverage(pairs, accuracy):
    covered = 0
    for right in range(pairs + 1):
        low, high = share_interval((np.arange(pairs) < right).astype(float), np.ones(pairs))
        covered += stats.binom.pmf(right, pairs, accuracy) * (low <= accuracy <= high)
    assert covered >= 0.95


@pytest.mark.parametrize(("right", "pairs"), [(0, 5), (1, 1), (7, 25), (160, 200), (199, 200), (20, 20)])
def test_single_cases_get_the_exact_binomial_interval(right, pairs):
    exact = stats.binomtest(right, pairs).proportion_ci(method="exact")
    assert share_interval((np.arange(pairs) < right).astype(float), np.ones(pairs)) == pytest.approx(tuple(exact))


@given(clusters)
def test_an_interval_holds_its_estimate_and_ignores_order(drawn):
    hits, sizes = np.array(drawn, float).T
    low, high = share_interval(hits, sizes)
    assert 0 <= low <= hits.sum() / sizes.sum() <= high <= 1
    assert low < high
    assert share_interval(hits[::-1], sizes[::-1]) == pytest.approx((low, high))
    assert share_interval(sizes - hits, sizes) == pytest.approx((1 - high, 1 - low))


def test_a_miss_never_raises_the_lower_bound():
    sizes = np.full(10, 40.0)
    assert share_interval(sizes - (np.arange(10) == 0), sizes)[0] <= share_interval(sizes, sizes)[0]


def test_the_bootstrap_agrees_with_resampling_clusters_one_by_one():
    generator = np.random.default_rng(2)
    sizes = generator.integers(1, 30, 150).astype(float)
    hits = generator.binomial(sizes.astype(int), generator.beta(6, 2, 150)).astype(float)
    plain = stats.bootstrap(
        (hits, sizes), lambda h, n, axis: h.sum(axis) / n.sum(axis), paired=True, method="percentile", rng=generator
    )
    assert bootstrap_interval(hits, sizes) == pytest.approx(tuple(plain.confidence_interval), abs=0.003)
    assert bootstrap_interval(hits, sizes) == bootstrap_interval(hits[::-1], sizes[::-1])


@pytest.mark.parametrize("design", ["25 pairs", "200 pairs", "three groups", "templates beside pairs"])
@pytest.mark.parametrize(("a", "b"), [(0.7, 0.8), (0.95, 0.99)])
def test_the_paired_interval_keeps_its_coverage(design, a, b):
    generator, sizes = np.random.default_rng(3), DESIGNS[design]
    gains = simulated_hits(generator, sizes, b, 0.5, 1000) - simulated_hits(generator, sizes, a, 0.5, 1000)
    low, high = np.transpose([difference_interval(each, np.array(sizes, float)) for each in gains])
    assert np.mean((low <= b - a) & (b - a <= high)) >= 0.93


def test_runs_that_agree_still_have_a_paired_interval():
    low, high = difference_interval(np.zeros(20), np.ones(20))
    assert low == -high < -0.1
