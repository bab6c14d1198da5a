"""Estimating what calls will cost, and enforcing the spending cap."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import orjson

from pairspec.core.text import dollars
from pairspec.items.answers import Spend
from pairspec.runners.calls.jobs import Job
from pairspec.runners.prices import Rates
from pairspec.runners.providers.base import Service, Usage

COSTLY_USD = 3
BYTES_PER_TOKEN = 4.5
# Room for a chat template's own tokens.
TEMPLATE_TOKENS = 100
ESTIMATE_SAMPLE = 200
_SETTINGS = ("model", "response_format", "chat_template_kwargs")


def _request_bytes(service: Service, job: Job) -> int:
    request = service.request_for(job.prompts)
    return len(orjson.dumps([value for name, value in request.items() if name not in _SETTINGS]))


def estimate(service: Service, rates: Rates, jobs: Sequence[Job]) -> float:
    """The likely cost of the jobs, from an evenly spread sample of them."""
    # The step is odd, so that the sample includes both first and second halves of pairs.
    sample = jobs[:: len(jobs) // ESTIMATE_SAMPLE | 1]
    tokens = (_request_bytes(service, job) / BYTES_PER_TOKEN + service.added_tokens for job in sample)
    return sum(rates.cost(Usage(each, service.usual_output_tokens)) for each in tokens) * len(jobs) / len(sample)


def ceiling(service: Service, rates: Rates, job: Job) -> float:
    """The most that a job can cost: a token for every byte, and a reply of full length."""
    tokens = _request_bytes(service, job) + service.added_tokens + TEMPLATE_TOKENS
    output = service.max_output_tokens
    return max(rates.cost(Usage(tokens, output)), rates.cost(Usage(tokens, output, cache_write=tokens)))


@dataclass
class Budget:
    """Tracks spending. Each call in flight holds its maximum cost, so the cap is kept at any concurrency."""

    cap: float = math.inf
    spend: Spend = field(default_factory=Spend)
    holds: int = 0
    estimated: float = 0.0
    approved: float = 0.0
    """The total that the user last agreed to."""
    is_waiting: bool = False
    """Whether spending has passed the allowance, so that paid calls are waiting for the user's approval."""
    refusal: str | None = None
    _held: float = 0.0
    _committed: float = 0.0

    @property
    def allowance(self) -> float:
        """How much may be spent before the user is asked again. It applies only where there is no cap."""
        return max(COSTLY_USD, 2 * self.estimated, 2 * self.approved) if self.cap == math.inf else math.inf

    @property
    def may_free_up(self) -> bool:
        return self.holds > 0 or self.is_waiting

    @property
    def stop_reason(self) -> str:
        return self.refusal or f"another call could exceed the cap of {dollars(self.cap)}. Raise --max-cost."

    def hold(self, amount: float) -> bool:
        if amount and self._committed + self._held + amount > self.cap:
            return False
        if amount and self.spend.usd + self._held > self.allowance:
            self.is_waiting = not self.holds and not self.refusal
            return False
        self._held += amount
        self.holds += amount > 0
        return True

    def release(self, amount: float) -> None:
        self.holds -= amount > 0
        self._held = self._held - amount if self.holds else 0.0

    def charge(self, cost: float | None, held: float) -> None:
        """Count one billed call. If its cost is unknown, the amount that it held counts against the cap."""
        self.spend.calls += 1
        self.spend.usd += cost or 0
        self.spend.unpriced_calls += cost is None
        self._committed += held if cost is None else cost
