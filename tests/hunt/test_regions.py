"""The search against planted regions, and its statistics against scipy."""

from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest, fisher_exact

from benchmarks.hunting import trial
from pairspec.analysis.regions import fisher_p, holds
from pairspec.analysis.weak_spots import Rate
from pairspec.authoring.hunt.conditions import in_words, rounded
from pairspec.authoring.hunt.space import Space
from pairspec.spec.reader import read_templates
from pairspec.spec.templates.expressions import Compiler

COUNTS = st.tuples(st.integers(0, 60), st.integers(1, 60))


@given(COUNTS, COUNTS)
def test_fishers_test_agrees_with_scipy(inside, outside):
    expected = fisher_exact([inside, outside], alternative="greater").pvalue
    assert fisher_p(inside[0], sum(inside), outside[0], sum(outside)) == pytest.approx(expected)


@given(COUNTS)
def test_a_rates_interval_holds_the_exact_one(counts):
    low, high = Rate(counts[0], sum(counts)).interval
    exact = binomtest(counts[0], sum(counts)).proportion_ci()
    assert (low, high) == pytest.approx((exact.low, exact.high), abs=1e-9)


@pytest.mark.parametrize(("planted", "rate", "least"), [(1, 1.0, 9), (1, 0.7, 8), (2, 1.0, 8)])
def test_planted_regions_are_named(planted, rate, least):
    assert sum(trial(seed, planted, rate)[0] for seed in range(10 // planted)) >= least


@pytest.mark.parametrize("stray", [0.02, 0.5])
def test_stray_failures_make_no_rule(stray):
    assert [trial(seed, 0, 1.0, stray=stray) for seed in range(4)] == [(0, 0)] * 4


TEMPLATE = {
    "name": "all",
    "state": "{{ price }} {{ day }} {{ member }} {{ plan }} {{ tags }} {{ story }} {{ odd }} {{ size }} {{ yes }}",
    "facts": {
        "price": {"range": ["-5.00", "3000.00"]},
        "day": {"dates": ["2025-01-01", "2025-03-01"]},
        "member": [True, False],
        "size": [1, 5, 20, 100],
    },
    "fill": {
        "plan": ["free", "it's", 'say "hi"', "a\\b", "né\n", "2025-01-01"],
        "tags": [["a"], ["a", "b"], []],
        "story": [{"kind": "x", "title": "One"}, {"kind": "x", "title": "Two"}, {"kind": "y", "title": "Three"}],
        "odd": [{"a": [1]}, None, 3, "x"],
        "yes": ["yes", "no"],
    },
    "rules": [
        {"when": "price > 2500", "gold": "no"},
        {"when": "price > 2000", "gold": "yes"},
        {"when": "not member", "gold": "no"},
        {"when": "size < 5 or day < '2025-01-20'", "gold": "yes"},
        {"when": "price > (10 if member else 900)", "gold": "no"},
        {"gold": "yes"},
    ],
}
SPACE = Space(
    "f", *read_templates({"family": "f", "question": "?", "type": "noul", "templates": [TEMPLATE]}, "", [])[0]
)


@given(st.integers(0, 10**6))
def test_a_region_in_words_is_a_condition_that_holds_just_there(seed):
    random, region = Random(seed), {}
    for axis in random.sample(range(len(SPACE.axes)), 2):
        size, ordered = SPACE.axes[axis]
        number = random.randrange(1, size)
        start = random.choice([0, size - number, random.randrange(size - number + 1)])
        region[axis] = range(start, start + number) if ordered else frozenset(random.sample(range(size), number))
    condition = Compiler(SPACE.domains).condition(in_words(region, SPACE))
    for _ in range(40):
        point = [random.randrange(size) for size, _ in SPACE.axes]
        for axis, values in region.items():
            if isinstance(values, range) and random.random() < 0.7:
                edge = random.choice([values.start - 1, values.start, values.stop - 1, values.stop])
                point[axis] = min(max(edge, 0), SPACE.axes[axis].size - 1)
        scope = {name: domain.at(at) for (name, domain), at in zip(SPACE.domains.items(), point, strict=False)}
        assert bool(condition.holds(scope)) == holds(region, SPACE.case(tuple(point)).point)


def test_an_edge_is_put_at_the_roundest_number_that_the_answers_allow():
    def at(price):
        return round(100 * (price + 5))

    points = np.zeros((2, len(SPACE.axes)), np.int64)
    points[:, 0] = at(1587.13), at(1631.5)
    assert in_words(rounded({0: range(at(1610), SPACE.axes[0].size)}, SPACE, points), SPACE) == "price > 1600.00"
