"""The queue that sends every model's calls: concurrency, rate limits, retries, the spending cap and saving."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from math import inf
from typing import Any, Protocol

from pairspec.core.text import shorten
from pairspec.items.answers import DETAIL_WIDTH, Answer
from pairspec.runners.calls.budget import Budget
from pairspec.runners.calls.failures import Failure
from pairspec.runners.calls.health import PROBES, Health, backoff, limit_patience
from pairspec.runners.calls.jobs import Job
from pairspec.runners.calls.pacing import Pacer
from pairspec.runners.calls.senders import Attempt, Sender
from pairspec.runners.store.calls import Call

RETRIES = 5
# After Ctrl-C, seconds to wait for calls that are already paid for.
GRACE = 5
# Unbilled answers are saved in groups, until they add up to this many milliseconds of work or this many answers.
_QUICK_MS, _MOST_UNSAVED = 2, 64


class Work(Protocol):
    """Sends all the jobs for one model: a `CallQueue`, or `Batches`."""

    stopped: str | None

    async def run(self) -> None: ...

    def interrupt(self) -> None: ...


@dataclass
class Channel:
    """A model's state that lasts between asks: its connections or weights, its rate limiter and its health."""

    sender: Sender
    concurrency: int
    pacer: Pacer
    ceiling: Callable[[Job], float] | None = None
    """The most that a job can cost. Set only if there is a spending cap."""
    health: Health = field(default_factory=Health)
    highest_cost: float = 0.0
    """The cost of the most expensive call so far. Each new call holds at least this much of the budget."""


class CallQueue:
    def __init__(
        self, jobs: Sequence[Job], channel: Channel, budget: Budget, save: Callable[[Sequence[Call]], object]
    ) -> None:
        self.stopped: str | None = None
        self._untried = len(jobs)
        self._ready = deque(jobs)
        self._channel, self._budget, self._save = channel, budget, save
        self._sender, self._pacer, self._health = channel.sender, channel.pacer, channel.health
        self._in_flight: dict[Any, tuple[Job, float]] = {}
        self._backing_off = 0
        self._unsaved: list[Call] = []
        self._unsaved_ms = 0.0
        """The total latency of the unsaved calls. It is infinite if one was billed or failed, which forces a save."""
        self._changed = asyncio.Event()
        self._crash: BaseException | None = None

    async def run(self) -> None:
        try:
            while True:
                self._changed.clear()
                # Save before sending more, so that killing the process loses no paid call except those in flight.
                if not self._saving_can_wait():
                    self._flush()
                if self._crash:
                    raise self._crash
                pause = self._launch()
                if not self._in_flight:  # Save now: the work is done, or a rate limit or a retry means a wait.
                    self._flush()
                    if self.stopped or not (self._ready or self._backing_off):
                        return
                with suppress(TimeoutError):
                    async with asyncio.timeout(pause):
                        await self._changed.wait()
        finally:
            self._cancel()

    def _saving_can_wait(self) -> bool:
        """Whether the unsaved calls were free, and so quick that repeating them would cost no more than saving them."""
        return not (self._crash or self.stopped) and len(self._unsaved) < _MOST_UNSAVED and self._unsaved_ms < _QUICK_MS

    def _flush(self) -> None:
        calls, self._unsaved, self._unsaved_ms = self._unsaved, [], 0
        if calls:
            self._save(calls)

    def interrupt(self) -> None:
        """Stop sending. Calls in flight get GRACE seconds to finish, or none on a second interrupt."""
        asyncio.get_running_loop().call_later(0 if self.stopped else GRACE, self._cancel)
        self._stop("interrupted.")

    def _cancel(self) -> None:
        for attempt, (job, held) in self._in_flight.items():
            attempt.cancel()
            self._record(self._sender.abandon(job), held)
        self._in_flight.clear()
        self._changed.set()

    def _stop(self, reason: str) -> None:
        self.stopped = self.stopped or reason
        self._changed.set()

    @property
    def _probing(self) -> bool:
        """Whether to send only a few requests at a time, because the model may be down.

        If the model has answered before and only retries are left, the items are to blame and not the model.
        """
        health = self._health
        return health.in_doubt and (self._untried > 0 or health.is_limited or not health.successes)

    def _launch(self) -> float | None:
        """Start as many jobs as the limits allow.

        Returns the seconds to wait, if the next job is waiting for a time.
        """
        channel = self._channel
        width, not_before = channel.concurrency, 0.0
        if self._probing:
            # Under a spending cap, learn what the first call costs before sending a second.
            width, not_before = min(width, 1 if channel.ceiling else PROBES), self._health.next_probe
        while self._ready and not self.stopped and len(self._in_flight) < width:
            now = time.monotonic()
            if (pause := max(self._pacer.delay(now), not_before - now)) > 0:
                return pause
            held = max(channel.ceiling(self._ready[0]) if channel.ceiling else 0.0, channel.highest_cost)
            if not self._budget.hold(held):
                if self._budget.may_free_up:
                    return 0.02
                self._stop(self._budget.stop_reason)
                break
            job = self._ready.popleft()
            number = self._pacer.send(now, is_probe=self._probing)
            attempt = self._attempt(job, number, held, self._probing)
            task = asyncio.create_task(attempt)
            task.add_done_callback(partial(self._landed, held))
            self._in_flight[task] = job, held
            self._untried -= not job.tried
            job.tried = True
        return None

    async def _attempt(self, job: Job, number: int, held: float, is_probe: bool) -> None:
        try:
            self._settle(job, await self._sender.send(job), number, held, is_probe)
        except Exception as error:
            self._crash = error
        finally:
            self._in_flight.pop(asyncio.current_task(), None)

    def _landed(self, held: float, _task: object) -> None:
        """Release the attempt's hold on the budget. This runs even if the attempt was cancelled before it started."""
        self._budget.release(held)
        self._changed.set()

    def _settle(self, job: Job, attempt: Attempt, number: int, held: float, is_probe: bool) -> None:
        calls, failure = attempt
        self._record(calls, held)
        if failure is None:
            self._health.succeeded()
            return
        if failure.kind == "amended":
            self._ready.appendleft(job)
            return
        message = self._sender.redact(failure.message)
        if failure.kind == "fatal":
            self._stop(shorten(message, 600))
            return
        failure = failure._replace(message=shorten(message, DETAIL_WIDTH))
        if failure.is_retried:
            self._retry(job, failure, number)
            if is_probe and self._probing:
                self._health.probe_failed(failure, time.monotonic())
                if self._health.is_down:
                    remedy = "Wait, or lower --rpm." if failure.kind == "limited" else self._sender.remedy
                    self._stop(f"it keeps failing, last on {job.questions[0].item.id}: {failure.message}. {remedy}")
        elif len(parts := job.parts) > 1:
            self._ready.extend(Job.of([part]) for part in parts)
            self._untried += len(parts)
        else:
            self._fail(job, failure)
            if failure.kind == "rejected":
                self._health.rejected()
                if self._health.rejects_everything:
                    self._stop(f"every request is rejected: {failure.message}.")

    def _record(self, calls: Sequence[Call], held: float) -> None:
        self._unsaved += calls
        for call in calls:
            self._unsaved_ms += inf if call.billed or call.answer.latency_ms is None else call.answer.latency_ms
        if calls and calls[0].billed:
            share = calls[0].answer.cost_usd
            cost = share and share * len(calls)
            self._budget.charge(cost, held)
            self._channel.highest_cost = max(self._channel.highest_cost, cost or 0)

    def _retry(self, job: Job, failure: Failure, number: int) -> None:
        now, successes = time.monotonic(), self._health.successes
        if failure.kind == "limited" and successes:
            # A service that has answered before is just busy. That does not use up a retry, unless nothing at all
            # succeeds for `limit_patience` seconds.
            if successes > job.successes_seen:
                job.successes_seen, job.refusals, job.refused_since = successes, 0, now
            else:
                self._health.failed(failure)
            job.refusals += 1
            delay = failure.wait or backoff(job.refusals + 1)
            is_spent = job.refusals > RETRIES and now - job.refused_since > limit_patience()
        else:
            self._health.failed(failure)
            job.failures += 1
            delay, is_spent = max(failure.wait, backoff(job.failures)), job.failures > RETRIES
        if failure.kind == "limited":
            self._pacer.refuse(number, delay, now)
        if is_spent:
            self._fail(job, failure)
        else:
            self._backing_off += 1
            asyncio.get_running_loop().call_later(delay, self._requeue, job)

    def _requeue(self, job: Job) -> None:
        self._backing_off -= 1
        (self._ready.append if self._probing else self._ready.appendleft)(job)
        self._changed.set()

    def _fail(self, job: Job, failure: Failure) -> None:
        for question in job.questions:
            answer = Answer("failed", detail=failure.message, at=time.time())
            self._record([Call(question.plan.service, question.cache_key, answer)], 0)
