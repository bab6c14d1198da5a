"""Which of a cheap model's answers to pass on to a strong one.

Items fall into numbered buckets, such as steps of confidence or the answer given. A rule lists the buckets that are
passed on.
"""

from typing import NamedTuple

import numpy as np

from pairspec.analysis.intervals import Flags, Floats, Ints, totals

FORCED = -1
"""The bucket of items that are passed on under every rule."""
_SLACK = 1e-9


class Routing(NamedTuple):
    bucket: Ints
    gain: Floats
    """What passing each item on gains: in items right, or in money."""
    ordered: bool
    """Buckets are passed on from 0 upwards. Otherwise those with the highest gain per item go first."""
    tolerance: float | None
    """Accuracy that may be given up against the strong model. None asks for the largest gain."""
    most: float
    """The largest share of items that may be passed on."""

    def choose(self, among: Flags) -> Ints:
        """The rule within tolerance that passes on the fewest of these items. If there is none, the most accurate."""
        bucket, gain = self.bucket[among], self.gain[among]
        free = bucket != FORCED
        counts, gains = np.bincount(bucket[free]), totals(bucket[free], gain[free])
        order = np.flatnonzero(counts)
        if not self.ordered:
            order = order[np.argsort(-gains[order] / counts[order], kind="stable")]
        passed = np.cumsum([(~free).sum(), *counts[order]])
        gained = np.cumsum([gain[~free].sum(), *gains[order]])
        gained = gained[: max(1, int((passed <= self.most * len(bucket) + _SLACK).sum()))]
        wanted = min(np.inf if self.tolerance is None else gain.sum() - self.tolerance * len(bucket), gained.max())
        rule = order[: np.argmax(gained >= wanted - _SLACK)]
        return np.arange(rule[-1] + 1) if self.ordered and len(rule) else rule

    def passes(self, rule: Ints) -> Flags:
        return np.isin(self.bucket, [FORCED, *rule])

    def held_out(self, fold: Ints, among: Flags) -> Flags:
        """Whether each item is passed on, under the rule chosen on the other folds."""
        passed = np.zeros(len(fold), bool)
        for number in np.unique(fold):
            held = fold == number
            passed[held] = self.passes(self.choose(among & ~held))[held]
        return passed
