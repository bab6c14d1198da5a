"""Rate limiting: requests are spaced at the user's `rpm`, or at a rate learned from rate-limit errors.

A refusal is one such error, usually HTTP 429. Once refusals are frequent, the rate drops to what the service accepted.
It is then adjusted about once a second, and each such period is called a stretch.
"""

import math
from collections import deque

# Stay just under a stated limit, since requests do not arrive as evenly as they are sent.
MARGIN = 0.99
# If LIMITED_SHARE of the recent requests are refused, the service has a rate limit. With fewer, only the refused
# requests wait. Once limited, the rate is lowered after a stretch in which over TOLERATED_SHARE are refused.
LIMITED_SHARE = 0.4
TOLERATED_SHARE = 0.15
# The rate doubles after each stretch without refusals. After a refusal it grows by only 5% a stretch, until there have
# been CLEAN_STRETCHES in a row without one.
CLEAN_STRETCHES = 8
FAST_GROWTH, SLOW_GROWTH = 2, 1.05
# Requests a second.
FIRST_GUESS, SLOWEST = 5, 0.1
# If the service asks for a wait of more seconds than this, its quota for the window is spent, so all requests wait.
WINDOW_WAIT = 5
# After a late request, the next ones may go early to catch up, by this many seconds at most.
CATCH_UP = 0.02


class Pacer:
    def __init__(self, rpm: float | None, concurrency: int) -> None:
        self._ceiling = rpm / 60 * MARGIN if rpm else math.inf
        self._rate = self._ceiling
        self._growth: float = FAST_GROWTH
        self._window = max(32, concurrency)
        self._next = 0.0
        self._sent = self._clean_stretches = 0
        self._refusals: deque[int] = deque()
        self._limited_at_request = 0
        # When the current stretch began, and how many requests have been sent and refused in it.
        self._since = math.nan
        self._sent_since = self._refused_since = 0

    def delay(self, now: float) -> float:
        return self._next - now

    def send(self, now: float, *, is_probe: bool = False) -> int:
        """Record a request and return its number. Probes are too slow to reveal the limit, so they get the number 0."""
        if is_probe:
            self._next = max(self._next, now - CATCH_UP) + 1 / self._ceiling
            self._measure_from(now, self._rate)
            return 0
        if not self._sent:
            self._since = now
        elif self._limited_at_request and now - self._since >= 1 and self._sent_since >= 5:
            self._adjust(now)
        self._next = max(self._next, now - CATCH_UP) + 1 / self._rate
        self._sent += 1
        self._sent_since += 1
        return self._sent

    def refuse(self, number: int, wait: float, now: float) -> None:
        """Record that request `number` was refused, and told to wait `wait` seconds."""
        if number <= self._limited_at_request:
            return
        self._refused_since += 1
        self._refusals.append(number)
        while self._refusals and self._refusals[0] <= self._sent - self._window:
            self._refusals.popleft()
        if len(self._refusals) < LIMITED_SHARE * self._window:
            return
        if self._limited_at_request and wait <= WINDOW_WAIT:
            self._adjust(now)
        else:
            self._next = max(self._next, now + wait)
            self._growth = FAST_GROWTH
            self._measure_from(self._next, max(self._accepted_rate(self._next), FIRST_GUESS))
        self._limited_at_request = self._sent
        self._refusals.clear()

    def _accepted_rate(self, now: float) -> float:
        return (self._sent_since - self._refused_since) / max(now - self._since, 0.1)

    def _adjust(self, now: float) -> None:
        rate = self._rate
        self._clean_stretches = 0 if self._refused_since else self._clean_stretches + 1
        if self._refused_since:
            self._growth = SLOW_GROWTH
        else:
            self._growth = FAST_GROWTH if self._clean_stretches >= CLEAN_STRETCHES else self._growth
            rate = max(rate, self._accepted_rate(now) * self._growth)
        # A spent quota refuses everything, whatever the rate. So the rate is at most halved, and is left as it is if no
        # request got through.
        if TOLERATED_SHARE * self._sent_since < self._refused_since < self._sent_since:
            rate = max(self._accepted_rate(now), min(rate, self._sent_since / max(now - self._since, 0.1)) / 2)
        self._measure_from(now, rate)

    def _measure_from(self, now: float, rate: float) -> None:
        self._rate = min(max(rate, SLOWEST), self._ceiling)
        self._since, self._sent_since, self._refused_since = now, 0, 0
