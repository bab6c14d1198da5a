"""A circuit breaker: it tracks a model's recent outcomes, to slow down or stop when the model is failing."""

import math
import random

from pairspec.runners.calls.failures import Failure

FIRST_BACKOFF = 0.25
DOUBLINGS = 4
# Until a model first answers, and again after FAILURES_TO_DOUBT failures in a row, only this many requests are sent at
# a time. Those requests are called probes.
PROBES = 2
FAILURES_TO_DOUBT = 20
# Failed probes before giving up: about 5 s of back-off for a service that never answered, 30 s for one that did.
PROBES_OF_DEAD, PROBES_OF_DOWN = 10, 24
# A rate limit can take a minute to lift, so it counts for less. A timeout has already cost a long wait, so it counts
# for more.
_PROBE_WEIGHTS = {"limited": 0.4, "timeout": 2.5}
REJECTIONS_OF_NEW, REJECTIONS_OF_PROVEN = 10, 20


def backoff(failures: int) -> float:
    return FIRST_BACKOFF * 2.0 ** min(failures - 1, DOUBLINGS) * random.uniform(0.75, 1)


def limit_patience() -> float:
    """How many seconds to keep retrying a rate limit while nothing succeeds. It outlasts a per-minute window."""
    return 300 * FIRST_BACKOFF


class Health:
    def __init__(self) -> None:
        self.successes = 0
        self.next_probe = 0.0
        self.is_limited = False
        """Whether the latest failure was a rate limit."""
        self._failures = self._probes = self._rejections = 0
        self._evidence = 0.0

    @property
    def in_doubt(self) -> bool:
        return not self.successes or self._failures >= FAILURES_TO_DOUBT

    @property
    def is_down(self) -> bool:
        return self._evidence >= (PROBES_OF_DOWN if self.successes else PROBES_OF_DEAD)

    @property
    def rejects_everything(self) -> bool:
        return self._rejections >= (REJECTIONS_OF_PROVEN if self.successes else REJECTIONS_OF_NEW)

    def succeeded(self) -> None:
        self.successes += 1
        self._evidence = self._failures = self._probes = self._rejections = 0

    def failed(self, failure: Failure) -> None:
        self.is_limited = failure.kind == "limited"
        self._failures += 1

    def rejected(self) -> None:
        self._rejections += 1

    def probe_failed(self, failure: Failure, now: float) -> None:
        self._probes += 1
        self._evidence += _PROBE_WEIGHTS.get(failure.kind, 1)
        # One unlucky probe should not hold up the start.
        if self._probes > PROBES:
            self.next_probe = now + max(failure.wait, backoff(math.ceil(self._probes / PROBES) - 1))
