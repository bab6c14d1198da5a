from itertools import permutations

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics
from sklearn.calibration import calibration_curve

from pairspec.analysis import ranking
from pairspec.analysis.calibration import calibration_error, error_if_calibrated, reliability

scored = st.lists(st.tuples(st.booleans(), st.integers(0, 20)), min_size=2, max_size=60).map(
    lambda rows: (np.array([truth for truth, _ in rows]), np.array([score / 20 for _, score in rows]))
)


@given(scored)
def test_ranking_figures_agree_with_scikit_learn_and_scipy(drawn):
    truth, scores = drawn
    assume(0 < truth.sum() < len(truth) and np.ptp(scores))
    assert ranking.auroc(truth, scores) == pytest.approx(metrics.roc_auc_score(truth, scores))
    assert ranking.average_precision(truth, scores) == pytest.approx(metrics.average_precision_score(truth, scores))
    assert ranking.f1(truth, scores >= 0.5) == pytest.approx(metrics.f1_score(truth, scores >= 0.5))
    assert ranking.spearman(truth.astype(float), scores) == pytest.approx(stats.spearmanr(truth, scores).statistic)


def test_figures_without_both_classes_are_undefined():
    nothing, scores = np.zeros(3, bool), np.array([0.1, 0.2, 0.3])
    assert ranking.auroc(nothing, scores) is ranking.auroc(~nothing, scores) is None
    assert ranking.average_precision(nothing, scores) is ranking.f1(nothing, nothing) is None
    assert ranking.spearman(np.ones(3), scores) is None
    assert ranking.best_threshold(nothing, scores) == 0.5


@given(scored)
def test_the_threshold_has_the_best_f1_and_lies_nearest_a_half(drawn):
    truth, scores = drawn
    assume(truth.any())
    best = max(range(2, 99), key=lambda step: (ranking.f1(truth, scores >= step / 100), -abs(step - 50)))
    assert ranking.best_threshold(truth, scores) == best / 100


def test_tied_confidences_give_the_mean_of_every_order():
    confidence, right = np.array([0.9, 0.9, 0.9, 0.6, 0.6]), np.array([True, False, True, False, True])
    curves = []
    for order in map(list, permutations(range(5))):
        ranked = right[order][np.argsort(-confidence[order], kind="stable")]
        curves.append(np.cumsum(~ranked) / np.arange(1, 6))
    assert ranking.risk_curve(confidence, right) == pytest.approx(np.mean(curves, axis=0))


def test_reliability_agrees_with_scikit_learn():
    generator = np.random.default_rng(0)
    stated = generator.random(500)
    happened = generator.random(500) < stated**2
    observed, said = calibration_curve(happened, stated, n_bins=15)
    bins = reliability(stated, happened, 15)
    assert [bin.observed for bin in bins] == pytest.approx(observed)
    assert [bin.stated for bin in bins] == pytest.approx(said)
    assert calibration_error(bins) == pytest.approx(np.histogram(stated, 15, (0, 1))[0] @ abs(observed - said) / 500)


@pytest.mark.parametrize("bins", [10, 15, 100])
def test_bins_are_closed_on_the_right(bins):
    edges = np.arange(bins + 1) / bins
    found = reliability(edges, np.ones(bins + 1, bool), bins)
    assert [(bin.high, bin.items) for bin in found] == [(edge, 1 + (edge == edges[1])) for edge in edges[1:]]


@pytest.mark.parametrize(("items", "shape"), [(40, (2, 1)), (400, (8, 0.3)), (2000, (3, 2))])
def test_the_ece_of_a_calibrated_model_agrees_with_simulation(items, shape):
    generator = np.random.default_rng(1)
    stated = generator.beta(*shape, items).round(2)
    errors = [calibration_error(reliability(stated, generator.random(items) < stated, 15)) for _ in range(600)]
    assert error_if_calibrated(stated, 15) == pytest.approx(np.mean(errors), rel=0.05)


def test_certainty_leaves_nothing_to_chance():
    assert error_if_calibrated(np.array([1.0, 1.0, 0.0]), 15) == 0
