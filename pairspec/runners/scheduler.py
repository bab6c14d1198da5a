"""Concurrency, rate limits, retries, the spending cap and storing: once, for every model."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, Protocol

from pairspec.items.answers import Answer
from pairspec.items.text import dollars, shorten
from pairspec.runners.budget import Budget
from pairspec.runners.faults import Fault
from pairspec.runners.health import PROBES, Health, backoff, limit_patience
from pairspec.runners.jobs import Job
from pairspec.runners.pacing import Pacer
from pairspec.runners.senders import DETAIL_WIDTH, Attempt, Sender
from pairspec.runners.store import Call

RETRIES = 5
# After Ctrl-C, seconds to wait for calls that are already paid for.
GRACE = 5


def over_cap(budget: Budget) -> str:
    return f"another call could pass the cap of {dollars(budget.cap)}. Raise --max-cost."


class Work(Protocol):
    """All that one model is asked."""

    stopped: str | None

    async def run(self) -> None: ...

    def interrupt(self) -> None: ...


class Lane:
    def __init__(
        self,
        jobs: Sequence[Job],
        sender: Sender,
        *,
        concurrency: int,
        rpm: float | None,
        budget: Budget,
        ceiling: Callable[[Job], float] | None,
        save: Callable[[Sequence[Call]], object],
    ) -> None:
        """`ceiling` gives the most that a job can cost, where there is a cap to keep."""
        self.stopped: str | None = None
        self._ready = deque(jobs)
        self._sender, self._budget, self._ceiling, self._save = sender, budget, ceiling, save
        self._concurrency = concurrency
        self._pacer = Pacer(rpm, concurrency)
        self._in_flight: dict[Any, tuple[Job, float]] = {}
        self._backing_off = 0
        self._unsaved: list[Call] = []
        self._changed = asyncio.Event()
        self._crash: BaseException | None = None
        self._health = Health()
        self._untried = len(jobs)
        self._dearest = 0.0

    async def run(self) -> None:
        try:
            while True:
                self._changed.clear()
                # Saved before anything more is sent, so that a kill loses only the calls in flight.
                if self._unsaved:
                    calls, self._unsaved = self._unsaved, []
                    self._save(calls)
                if self._crash:
                    raise self._crash
                pause = self._launch()
                if not self._in_flight and (self.stopped or not (self._ready or self._backing_off)):
                    return
                with suppress(TimeoutError):
                    async with asyncio.timeout(pause):
                        await self._changed.wait()
        finally:
            self._cancel()
            await self._sender.close()

    def interrupt(self) -> None:
        """Send no more. Calls in flight get a moment to arrive, or none if this is the second time."""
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
        """Once only retries are left for a model that has answered, failures are put down to their items."""
        health = self._health
        return health.in_doubt and (self._untried > 0 or health.is_limited or not health.successes)

    def _launch(self) -> float | None:
        """Start what may be started. Gives the seconds until more may be, if time is what holds it up."""
        width, not_before = self._concurrency, 0.0
        if self._probing:
            # Under a cap, the first bill is seen before a second is run up.
            width, not_before = min(width, 1 if self._ceiling else PROBES), self._health.next_probe
        while self._ready and not self.stopped and len(self._in_flight) < width:
            now = time.monotonic()
            if (pause := max(self._pacer.delay(now), not_before - now)) > 0:
                return pause
            held = max(self._ceiling(self._ready[0]), self._dearest) if self._ceiling else 0.0
            if not self._budget.hold(held):
                if self._budget.holds:
                    return 0.02
                self._stop(over_cap(self._budget))
                break
            job = self._ready.popleft()
            number = self._pacer.send(now, is_probe=self._probing)
            attempt = self._attempt(job, number, held, self._probing)
            self._in_flight[asyncio.create_task(attempt)] = job, held
            self._untried -= not job.tried
            job.tried = True
        return None

    async def _attempt(self, job: Job, number: int, held: float, is_probe: bool) -> None:
        try:
            self._settle(job, await self._sender.send(job), number, held, is_probe)
        except Exception as error:
            self._crash = error
        finally:
            self._budget.release(held)
            self._in_flight.pop(asyncio.current_task(), None)
            self._changed.set()

    def _settle(self, job: Job, attempt: Attempt, number: int, held: float, is_probe: bool) -> None:
        calls, fault = attempt
        self._record(calls, held)
        if fault is None:
            self._health.succeeded()
            return
        message = self._sender.redact(fault.message)
        if fault.kind == "fatal":
            self._stop(shorten(message, 600))
            return
        fault = fault._replace(message=shorten(message, DETAIL_WIDTH))
        if fault.passes:
            self._retry(job, fault, number)
            if is_probe and self._probing:
                self._health.probe_failed(fault, time.monotonic())
                if self._health.is_down:
                    remedy = "Wait, or lower --rpm." if fault.kind == "limited" else self._sender.remedy
                    self._stop(f"it keeps failing, last on {job.questions[0].item.id}: {fault.message}. {remedy}")
        elif len(job.questions) > 1:
            self._ready.extend(Job((question,)) for question in job.questions)
            self._untried += len(job.questions)
        else:
            self._fail(job, fault)
            if fault.kind == "rejected":
                self._health.rejected()
                if self._health.rejects_everything:
                    self._stop(f"every request is rejected: {fault.message}.")

    def _record(self, calls: Sequence[Call], held: float) -> None:
        self._unsaved += calls
        if calls and calls[0].billed:
            share = calls[0].answer.cost_usd
            cost = share and share * len(calls)
            self._budget.charge(cost, held)
            self._dearest = max(self._dearest, cost or 0)

    def _retry(self, job: Job, fault: Fault, number: int) -> None:
        now, successes = time.monotonic(), self._health.successes
        if fault.kind == "limited" and successes:
            # A service that has answered is only busy. That uses up no retry, but patience has an end.
            if successes > job.successes_seen:
                job.successes_seen, job.refusals, job.refused_since = successes, 0, now
            else:
                self._health.failed(fault)
            job.refusals += 1
            delay = fault.wait or backoff(job.refusals + 1)
            is_spent = job.refusals > RETRIES and now - job.refused_since > limit_patience()
        else:
            self._health.failed(fault)
            job.failures += 1
            delay, is_spent = max(fault.wait, backoff(job.failures)), job.failures > RETRIES
        if fault.kind == "limited":
            self._pacer.refuse(number, delay, now)
        if is_spent:
            self._fail(job, fault)
        else:
            self._backing_off += 1
            asyncio.get_running_loop().call_later(delay, self._requeue, job)

    def _requeue(self, job: Job) -> None:
        self._backing_off -= 1
        (self._ready.append if self._probing else self._ready.appendleft)(job)
        self._changed.set()

    def _fail(self, job: Job, fault: Fault) -> None:
        for question in job.questions:
            answer = Answer("failed", detail=fault.message, at=time.time())
            self._unsaved.append(Call(question.plan.service, question.address, answer))


def run_side_by_side(works: Sequence[Work]) -> None:
    """Run them to the end. The loop has its own thread, so this works where one is already running."""

    async def run_all() -> None:
        running = [asyncio.create_task(work.run()) for work in works]
        await asyncio.wait(running, return_when=asyncio.FIRST_EXCEPTION)
        if not all(task.done() for task in running):
            interrupt_all()
        for outcome in await asyncio.gather(*running, return_exceptions=True):
            if isinstance(outcome, BaseException):
                raise outcome

    def interrupt_all() -> None:
        for work in works:
            work.interrupt()

    loop = asyncio.new_event_loop()
    interrupted = False
    with ThreadPoolExecutor(1) as thread:
        finished = thread.submit(loop.run_until_complete, run_all())
        while not finished.done():
            try:
                wait([finished], timeout=0.5)
            except KeyboardInterrupt:
                interrupted = True
                loop.call_soon_threadsafe(interrupt_all)
    loop.close()
    finished.result()
    if interrupted:
        raise KeyboardInterrupt
