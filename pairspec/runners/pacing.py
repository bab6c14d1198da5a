"""When the next request may go: at the rate given, or at one found from the service's refusals."""

import math
from collections import deque

# A hair under a stated limit, since requests do not arrive as evenly as they leave.
MARGIN = 0.99
# Refusals that come this thickly mean a limit. Fewer are noise, and only the refused requests wait.
LIMITED_SHARE = 0.4
TOLERATED_SHARE = 0.15
GROWTH = 1.1
# A late start is made up for, by this many seconds at most.
CATCH_UP = 0.02


class Pacer:
    def __init__(self, rpm: float | None, concurrency: int) -> None:
        self._ceiling = rpm / 60 * MARGIN if rpm else math.inf
        self._rate = self._ceiling
        self._window = max(32, concurrency)
        self._next = 0.0
        self._sent = 0
        self._refusals: deque[int] = deque()
        self._paused_at_request = 0
        # Where the current measurement of the accepted rate began.
        self._since = math.nan
        self._sent_since = self._refused_since = 0
        self._growth = GROWTH

    def delay(self, now: float) -> float:
        return self._next - now

    def send(self, now: float) -> int:
        """Note a request, and give its number."""
        if not self._sent:
            self._since = self._next = now
        elif self._paused_at_request and now - self._since >= 1 and self._sent_since >= 10:
            self._adjust(now)
        self._next = max(self._next, now - CATCH_UP) + 1 / self._rate
        self._sent += 1
        self._sent_since += 1
        return self._sent

    def refuse(self, number: int, wait: float, now: float) -> None:
        """Note that request `number` was refused and told to wait."""
        if number <= self._paused_at_request:
            return
        self._refused_since += 1
        self._refusals.append(number)
        while self._refusals and self._refusals[0] <= self._sent - self._window:
            self._refusals.popleft()
        if len(self._refusals) >= LIMITED_SHARE * self._window:
            resume = now + wait
            if not self._paused_at_request:
                self._rate, self._growth = self._accepted_rate(resume), 2
            self._next = max(self._next, resume)
            self._paused_at_request = self._sent
            self._refusals.clear()
            self._restart(resume)

    def _accepted_rate(self, now: float) -> float:
        accepted = self._sent_since - self._refused_since
        return min(max(accepted / max(now - self._since, 0.1), 2), self._ceiling)

    def _adjust(self, now: float) -> None:
        if self._refused_since > TOLERATED_SHARE * self._sent_since:
            self._rate, self._growth = self._accepted_rate(now), GROWTH
            self._refusals.clear()
        elif self._refused_since:
            self._growth = GROWTH
        else:
            self._rate = min(self._accepted_rate(now) * self._growth, self._ceiling)
        self._restart(now)

    def _restart(self, now: float) -> None:
        self._since, self._sent_since, self._refused_since = now, 0, 0
