"""Figures that depend on how scores order the items. Ties never depend on the order of the input."""

import numpy as np

from pairspec.analysis.intervals import Flags, Floats, Ints, dot, totals

THRESHOLDS = np.arange(2, 99) / 100


def _steps(scores: Floats, flags: Flags) -> tuple[Ints, Floats]:
    """How many items, and how many flagged items, have each distinct score, from the highest down."""
    _, index, counts = np.unique(-scores, return_inverse=True, return_counts=True)
    return counts, totals(index, flags)


def risk_curve(confidence: Floats, right: Flags) -> Floats:
    """The error rate among the k most confident items, for k from 1; averaged over every order of tied items."""
    counts, errors = _steps(confidence, ~right)
    return np.cumsum(np.repeat(errors / counts, counts)) / np.arange(1, len(right) + 1)


def risk_at(curve: Floats, coverage: float) -> float:
    return float(curve[max(1, round(coverage * len(curve))) - 1])


def _ranks(values: Floats) -> Floats:
    _, index, counts = np.unique(values, return_inverse=True, return_counts=True)
    ranks: Floats = (np.cumsum(counts) - (counts - 1) / 2)[index]
    return ranks


def auroc(truth: Flags, scores: Floats) -> float | None:
    positives, negatives = int(truth.sum()), int((~truth).sum())
    if not positives or not negatives:
        return None
    return float((_ranks(scores)[truth].sum() - positives * (positives + 1) / 2) / (positives * negatives))


def average_precision(truth: Flags, scores: Floats) -> float | None:
    if not truth.any():
        return None
    counts, positives = _steps(scores, truth)
    return float(dot(positives, np.cumsum(positives) / np.cumsum(counts)) / truth.sum())


def spearman(truth: Floats, scores: Floats) -> float | None:
    if len(truth) < 2 or np.ptp(truth) == 0 or np.ptp(scores) == 0:
        return None
    return float(np.corrcoef(_ranks(truth), _ranks(scores))[0, 1])


def f1(truth: Flags, said_yes: Flags) -> float | None:
    involved = int(truth.sum() + said_yes.sum())
    return 2 * int((truth & said_yes).sum()) / involved if involved else None


def best_threshold(truth: Flags, scores: Floats, costs: tuple[float, float] | None = None) -> float:
    """The threshold with the best F1 when a score at or above it means yes. Ties go to the one nearest 0.5.

    With the `costs` of a missed yes and of a false one, it is the threshold whose mistakes cost least.
    """
    if not truth.any():
        return 0.5
    said_yes = len(scores) - np.searchsorted(np.sort(scores), THRESHOLDS)
    found = truth.sum() - np.searchsorted(np.sort(scores[truth]), THRESHOLDS)
    if costs:
        merit = -(costs[0] * (truth.sum() - found) + costs[1] * (said_yes - found))
    else:
        merit = found / (said_yes + truth.sum())
    best = THRESHOLDS[merit == merit.max()]
    return float(best[np.abs(best - 0.5).round(2).argmin()])
