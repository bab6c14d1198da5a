"""How often the gates and the verdicts are wrong. docs/reference/statistics.md gives these rates."""

import numpy as np
import pytest
from scipy.stats import binomtest

from pairspec.analysis.comparisons import compare_results
from pairspec.analysis.intervals import totals
from pairspec.analysis.race import Race
from pairspec.analysis.regression import drops
from pairspec.analysis.sequential import log_wealth
from pairspec.analysis.significance import cluster_p, sign_flip_p
from tests.analysis.simulated import at_random, by_cluster, rate, results_of, table_of


def fails(table, before, after, margin=0.05):
    return any(drop.fails for drop in drops(results_of(table, before), results_of(table, after), margin))


@pytest.mark.parametrize("table", [table_of(5), table_of(5, 40), table_of(1)], ids=["pairs", "templates", "one"])
def test_a_fall_to_nothing_fails_however_small_the_set(table):
    everything = np.ones(len(table.ids), bool)
    assert fails(table, everything, ~everything)
    assert not fails(table, ~everything, everything)


def test_a_fall_of_20_points_on_25_pairs_nearly_always_fails():
    table = table_of(25)
    assert rate(lambda r: fails(table, at_random(r, table, 0.95), at_random(r, table, 0.75)), 1000) >= 0.98


def test_a_fall_in_pairs_fails_though_item_accuracy_holds():
    table = table_of(200)

    def trial(random):
        halves = random.choice([[True, True], [True, False], [False, True]], 200, p=[0.6, 0.2, 0.2])
        return fails(table, by_cluster(random, table, 0.8), halves.ravel())

    assert rate(trial, 300) >= 0.99


@pytest.mark.parametrize("table", [table_of(200), table_of(10, 20, families=3)], ids=["pairs", "groups"])
def test_identical_answers_always_pass(table):
    assert rate(lambda r: fails(table, *[at_random(r, table, r.random())] * 2, margin=0), 50) == 0


@pytest.mark.parametrize("families", [1, 8])
@pytest.mark.parametrize("halves", [at_random, by_cluster])
def test_equal_models_with_noise_mostly_pass(halves, families):
    table = table_of(200, families=families)
    assert rate(lambda r: fails(table, halves(r, table, 0.95), halves(r, table, 0.95)), 500) <= 0.15


def differ(table, a, b):
    return cluster_p(totals(table.cluster, b.astype(int) - a), np.bincount(table.cluster) * 1.0, table.grouped) < 0.05


@pytest.mark.parametrize(
    ("groups", "sizes"),
    [(10, 20), (20, 10), (20, 50), (60, 5), (100, 20), (200, 1), (12, [100, 50] + [5] * 10), (63, [1] * 60 + [2] * 3)],
)
@pytest.mark.parametrize(("accuracy", "correlation"), [(0.95, 1), (0.8, 1), (0.9, 0.3)])
def test_equal_models_are_seldom_called_different_when_one_fails_by_template(groups, sizes, accuracy, correlation):
    table = table_of(groups, sizes)

    def trial(random):
        return differ(table, by_cluster(random, table, accuracy, correlation), at_random(random, table, accuracy))

    assert rate(trial, 1000) <= 0.05


def test_the_sign_flip_test_alone_would_not_do_for_groups():
    table = table_of(10, 20)

    def trial(random):
        gains = at_random(random, table, 0.95).astype(int) - by_cluster(random, table, 0.95)
        return sign_flip_p(totals(table.cluster, gains)) < 0.05

    assert rate(trial, 300) > 0.35


def test_plain_pairs_keep_the_power_of_the_exact_test():
    table, random = table_of(200), np.random.default_rng(0)
    for _ in range(20):
        a, b = by_cluster(random, table, 0.88), by_cluster(random, table, 0.95)
        found = compare_results("a", results_of(table, a), "b", results_of(table, b))
        assert found.p == pytest.approx(binomtest(found.b_only // 2, (found.a_only + found.b_only) // 2).pvalue)


def raced(table, runs, margin=0.05):
    order = np.random.default_rng(int(runs[0].sum())).permutation(len(table.a))
    first = np.isin(np.arange(len(order)), np.unique(table.cluster[table.a][order], return_index=True)[1])
    shares = {str(at): right.reshape(-1, 2).mean(axis=1)[order] for at, right in enumerate(runs)}
    race = Race(shares, np.ones(len(order)), first, margin)
    while step := race.next_step():
        race.advance(min(max(step, race.asked // 5), len(order) - race.asked))  # Longer steps keep this quick.
    return race


@pytest.mark.parametrize("table", [table_of(2000), table_of(200, 10)], ids=["pairs", "groups"])
@pytest.mark.parametrize("first", [at_random, by_cluster])
def test_equal_models_seldom_get_a_winner_however_long_they_race(table, first):
    def trial(random):
        return raced(table, [first(random, table, 0.95), at_random(random, table, 0.95)], margin=0).outcome == "winner"

    assert rate(trial, 150) <= 0.05


def test_looking_after_every_pair_keeps_false_alarms_under_the_level():
    def trial(random):
        gaps = random.choice([-0.5, 0, 0.5], 300, p=[0.05, 0.9, 0.05])
        looks = np.flatnonzero(gaps) + 1
        return any(max(log_wealth(gaps[:end]), log_wealth(-gaps[:end])) >= np.log(40) for end in looks)

    assert rate(trial, 600) <= 0.05


def test_one_of_several_equal_models_is_seldom_dropped():
    table = table_of(400)
    assert rate(lambda r: raced(table, [at_random(r, table, 0.9) for _ in range(4)], 0).dropped, 60) <= 0.05


def test_the_interval_at_the_stop_covers_the_true_gap():
    table = table_of(600)

    def trial(random):
        race = raced(table, [at_random(random, table, 0.87), at_random(random, table, 0.95)])
        low, high = race.gaps("1", "0", race.asked).interval()
        return low <= 0.08 <= high

    assert rate(trial, 200) >= 0.95


def test_models_further_apart_than_the_margin_are_seldom_called_alike():
    table = table_of(1000)

    def outcome(random, gap):
        return raced(table, [at_random(random, table, 0.95 - gap), at_random(random, table, 0.95)]).outcome

    assert rate(lambda random: outcome(random, 0.05) == "within_margin", 100) <= 0.05
    assert rate(lambda random: outcome(random, 0) == "within_margin", 30) >= 0.8


def test_one_large_template_cannot_be_outvoted_by_many_small_pairs():
    table = table_of(101, [200] + [1] * 100)
    large = table.cluster == 0

    def outcome(random, plain_accuracy):
        race = raced(table, [large | at_random(random, table, plain_accuracy), ~large])
        return race.outcome, race.left

    assert rate(lambda random: outcome(random, 0.8) == ("winner", ["1"]), 30) == 0
    assert rate(lambda random: outcome(random, 0.995)[0] == "within_margin", 30) == 0
