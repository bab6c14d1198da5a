"""The confidence above which a run's answers can be accepted, chosen with cross-validation."""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from pairspec.analysis.intervals import Flags, Floats, Interval, Ints, share_interval, totals
from pairspec.analysis.ranking import auroc
from pairspec.analysis.results import Results

TARGETS = (0.9, 0.95, 0.99)
FOLDS = 5
FEWEST_ACCEPTED = 20
# Round numbers, so that the rule that is printed is exactly the rule that was chosen.
THRESHOLDS = np.array([*np.arange(1, 100) / 100, 0.995, 0.999, 0.9999, 1])


@dataclass(slots=True)
class Threshold:
    """Accept the answers whose probability is `threshold` or more. All but the target is None if none reaches it."""

    target: float
    threshold: float | None = None
    kept: float | None = None
    """The share of the scored items that this accepts."""
    accuracy: float | None = None
    """On the accepted answers: the lower of the cross-validated and the in-sample accuracy."""
    accuracy_ci: Interval | None = None


def _lowest_step(step: Ints, right: Flags, target: float) -> int | None:
    """The lowest threshold, as an index, that reaches the target accuracy. 0 if it accepts every answer."""
    counts = np.bincount(step)
    accepted, hits = counts[::-1].cumsum()[::-1], totals(step, right)[::-1].cumsum()[::-1]
    enough = np.flatnonzero((counts > 0) & (accepted >= FEWEST_ACCEPTED) & (hits >= target * accepted - 1e-9))
    if not len(enough):
        return None
    return 0 if accepted[enough[0]] == len(step) else int(enough[0])


def _lower_on_mistakes(confidence: Floats, right: Flags) -> bool:
    """Whether confidence is lower on mistakes, by two standard errors of the Mann-Whitney statistic."""
    area, hits = auroc(right, confidence), int(right.sum())
    return area is not None and area - 0.5 > 2 * sqrt((len(right) + 1) / (12 * hits * (len(right) - hits)))


def thresholds(results: Results) -> list[Threshold]:
    """One for each target. A reply without a probability is never accepted."""
    table, rated, right = results.table, results.rated, results.right
    step = np.searchsorted(THRESHOLDS, np.nan_to_num(results.confidence), side="right")
    fold = table.folds(FOLDS)
    others = [rated & (fold != number) for number in range(FOLDS)]
    # Even if confidence means nothing, one of a hundred thresholds often reaches a target by luck.
    informative = _lower_on_mistakes(results.confidence[rated], right[rated])

    def at(target: float) -> Threshold:
        chosen = _lowest_step(step[rated], right[rated], target)
        held_out = np.zeros(len(step), bool)
        for among in others:
            if (lowest := _lowest_step(step[among], right[among], target)) is not None:
                held_out |= rated & ~among & (step >= lowest)
        if chosen is None or (chosen and not informative) or not held_out.any():
            return Threshold(target)
        accepted = rated & (step >= chosen)
        worse = min(held_out, accepted, key=lambda kept: right[kept].mean())
        bounds = share_interval(*table.by_cluster(right, worse))
        if bounds[1] < target:  # It met the target only by luck.
            return Threshold(target)
        return Threshold(
            target,
            float(THRESHOLDS[chosen - 1]) if chosen else 0.0,
            float(accepted.sum() / results.scored.sum()),
            float(right[worse].mean()),
            bounds,
        )

    return list(map(at, TARGETS))
