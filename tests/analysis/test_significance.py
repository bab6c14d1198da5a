from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

from pairspec.analysis.leaderboard import pareto_front, tie_groups
from pairspec.analysis.power import assumed_spread, cases_for_width, items_to_detect, observed_spread
from pairspec.analysis.significance import holm, mcnemar_p, sign_flip_p


def counted_p(gains):
    """By counting sign patterns in whole numbers."""
    ways = Counter({0: 1})
    for gain in gains:
        ways = Counter({total + gain: n for total, n in ways.items()}) + Counter(
            {total - gain: n for total, n in ways.items()}
        )
    return sum(n for total, n in ways.items() if abs(total) >= abs(sum(gains))) / 2 ** len(gains)


@given(st.integers(0, 400), st.integers(0, 400))
def test_mcnemar_agrees_with_statsmodels(a_only, b_only):
    assert mcnemar_p(a_only, b_only) == pytest.approx(mcnemar([[0, a_only], [b_only, 0]]).pvalue, rel=1e-9, abs=0)


@given(st.lists(st.integers(-3, 4) | st.integers(-200, 200), max_size=30))
def test_the_sign_flip_test_is_exact(gains):
    assert sign_flip_p(np.array(gains, float)) == pytest.approx(counted_p(gains), rel=1e-9, abs=0)


def test_the_sign_flip_test_agrees_with_scipy():
    gains = np.array([2, 1, 1, -1, 2, 40, 0, 1, -2, 2, 1], float)
    assert sign_flip_p(gains) == pytest.approx(
        stats.permutation_test([gains], np.sum, permutation_type="samples").pvalue
    )


def test_the_sign_flip_test_stays_exact_far_in_the_tail():
    gains = [1] * 150 + [2] * 120 + [-1] * 20 + [-2] * 10 + [7] * 9
    assert sign_flip_p(np.array(gains, float)) == pytest.approx(counted_p(gains), rel=1e-9, abs=0)


def test_the_sign_flip_test_nears_the_normal_curve_on_large_sets():
    gains = np.random.default_rng(0).integers(-4, 5, 100_000).astype(float)
    gains[:400] = 4
    assert sign_flip_p(gains) == pytest.approx(2 * stats.norm.sf(abs(gains.sum()) / np.hypot.reduce(gains)), rel=0.02)
    assert sign_flip_p(np.abs(gains)) == 0


@pytest.mark.parametrize("pairs", [25, 200])
def test_halves_that_fail_together_fool_mcnemar_but_not_the_pair_test(pairs):
    generator = np.random.default_rng(4)
    trials = 2.0 * np.diff((generator.random((3000, 2, pairs)) < 0.8).astype(int), axis=1)[:, 0]
    by_pair = [sign_flip_p(gains) < 0.05 for gains in trials]
    by_item = [mcnemar_p(2 * (gains > 0).sum(), 2 * (gains < 0).sum()) < 0.05 for gains in trials]
    assert np.mean(by_pair) <= 0.05 < 0.1 < np.mean(by_item)


@given(st.lists(st.floats(0, 1), min_size=1, max_size=12))
def test_holm_is_monotone_and_between_no_correction_and_bonferroni(p_values):
    adjusted = holm(p_values)
    assert all(p <= after <= min(1, p * len(p_values)) for p, after in zip(p_values, adjusted, strict=True))
    assert [after for _, after in sorted(zip(p_values, adjusted, strict=True))] == sorted(adjusted)


def test_holm_agrees_with_statsmodels():
    p_values = (np.random.default_rng(5).random(30) ** 6).tolist()
    assert holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])


def simulated_gains(generator, pairs, gap, disagreement, correlation):
    """With chance `correlation` the second half repeats the first."""
    chances = [(disagreement - gap) / 2, 1 - disagreement, (disagreement + gap) / 2]
    first, second = generator.choice([-1.0, 0.0, 1.0], (2, pairs), p=chances)
    return first + np.where(generator.random(pairs) < correlation, first, second)


@pytest.mark.parametrize(
    ("gap", "disagreement", "correlation", "power"),
    [(0.05, 0.1, 0.5, 0.8), (0.03, 0.1, 0, 0.8), (0.1, 0.3, 1, 0.9), (0.02, 0.02, 0.5, 0.8), (0.2, 0.25, 0.5, 0.8)],
)
def test_the_planned_size_has_the_promised_power(gap, disagreement, correlation, power):
    generator = np.random.default_rng(6)
    pairs = items_to_detect(gap, assumed_spread(gap, disagreement, correlation), power) // 2
    found = [sign_flip_p(simulated_gains(generator, pairs, gap, disagreement, correlation)) < 0.05 for _ in range(600)]
    # The formula errs on the safe side where one run wins every disagreement.
    assert power - 0.04 <= np.mean(found) <= (power + 0.08 if gap < disagreement else 0.95)


def test_a_large_pilot_gives_the_size_that_its_true_spread_does():
    gains = simulated_gains(np.random.default_rng(7), 100_000, 0.04, 0.15, 0.3)
    from_pilot = items_to_detect(0.04, observed_spread(gains, np.full(len(gains), 2.0), 0.04))
    assert from_pilot == pytest.approx(items_to_detect(0.04, assumed_spread(0.04, 0.15, 0.3)), rel=0.03)


def test_the_planned_size_gives_the_promised_width():
    cases = cases_for_width(0.9, 0.05)
    low, high = stats.binomtest(round(0.9 * cases), cases).proportion_ci(method="exact")
    assert high - low == pytest.approx(0.05, abs=0.0005)


def test_tie_groups_overlap_and_never_hold_two_runs_told_apart():
    apart = {frozenset(names) for names in ("ac", "ad", "bd", "cd")}
    assert tie_groups("abcd", apart) == [["a", "b"], ["b", "c"], ["d"]]


def test_the_pareto_front_keeps_equals_and_drops_the_beaten():
    points = {"dear": (9, 0.9), "beaten": (5, 0.7), "cheap": (1, 0.7), "twin": (1, 0.7), "worse": (1, 0.6)}
    assert pareto_front(points) == ["cheap", "twin", "dear"]
