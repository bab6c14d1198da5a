"""Concurrency, rate limits, retries, the spending cap and storing: once, for every model."""

import asyncio
import math
import random
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Protocol

from pairspec.items.answers import Answer
from pairspec.items.text import dollars, shorten
from pairspec.runners.budget import Budget
from pairspec.runners.faults import Fault
from pairspec.runners.jobs import Job
from pairspec.runners.pacing import Pacer
from pairspec.runners.senders import DETAIL_WIDTH, Attempt, Sender
from pairspec.runners.store import Call

RETRIES = 5
FIRST_BACKOFF = 0.25
DOUBLINGS = 4
# Until a model has answered, and again after a run of failures, this few requests are in flight.
PROBES = 2
FAILURES_TO_DOUBT = 20
# Failed probes before giving up: about 5 s of back-off for a service that never answered, 30 s for one that did.
PROBES_OF_DEAD, PROBES_OF_DOWN = 10, 24
REJECTIONS_TO_STOP = 10
# After Ctrl-C, seconds to wait for calls that are already paid for.
GRACE = 5


def backoff(failures: int) -> float:
    return FIRST_BACKOFF * 2.0 ** min(failures - 1, DOUBLINGS) * random.uniform(0.75, 1)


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
        save: Callable[[Sequence[Call]], None],
    ) -> None:
        """`ceiling` gives the most that a job can cost, where there is a cap to keep."""
        self.stopped: str | None = None
        self._ready = deque(jobs)
        self._sender, self._budget, self._ceiling, self._save = sender, budget, ceiling, save
        self._concurrency = concurrency
        self._pacer = Pacer(rpm, concurrency)
        self._in_flight: set[asyncio.Task[None]] = set()
        self._backing_off = 0
        self._unsaved: list[Call] = []
        self._changed = asyncio.Event()
        self._crash: BaseException | None = None
        self._successes = self._failures_in_a_row = self._failed_probes = self._rejections = 0
        self._next_probe = 0.0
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
        for attempt in self._in_flight:
            attempt.cancel()
        self._in_flight.clear()
        self._changed.set()

    def _stop(self, reason: str) -> None:
        self.stopped = self.stopped or reason
        self._changed.set()

    @property
    def _in_doubt(self) -> bool:
        return not self._successes or self._failures_in_a_row >= FAILURES_TO_DOUBT

    def _launch(self) -> float | None:
        """Start what may be started. Gives the seconds until more may be, if time is what holds it up."""
        width, not_before = self._concurrency, 0.0
        if self._in_doubt:
            # Under a cap, the first bill is seen before a second is run up.
            width, not_before = min(width, 1 if self._ceiling else PROBES), self._next_probe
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
            attempt = self._attempt(self._ready.popleft(), self._pacer.send(now), held, self._in_doubt)
            self._in_flight.add(asyncio.create_task(attempt))
        return None

    async def _attempt(self, job: Job, number: int, held: float, is_probe: bool) -> None:
        try:
            self._settle(job, await self._sender.send(job), number, held, is_probe)
        except Exception as error:
            self._crash = error
        finally:
            self._budget.release(held)
            self._in_flight.discard(asyncio.current_task())
            self._changed.set()

    def _settle(self, job: Job, attempt: Attempt, number: int, held: float, is_probe: bool) -> None:
        calls, fault = attempt
        self._unsaved += calls
        if calls and calls[0].billed:
            share = calls[0].answer.cost_usd
            cost = share and share * len(calls)
            self._budget.charge(cost, held)
            self._dearest = max(self._dearest, cost or 0)
        if fault is None:
            self._successes += 1
            self._failures_in_a_row = self._failed_probes = self._rejections = 0
            return
        message = self._sender.redact(fault.message)
        if fault.kind == "fatal":
            self._stop(shorten(message, 600))
            return
        fault = fault._replace(message=shorten(message, DETAIL_WIDTH))
        if fault.kind in ("passing", "limited"):
            self._retry(job, fault, number)
            if is_probe:
                self._probe_failed(job, fault)
        elif len(job.questions) > 1:
            self._ready.extend(Job((question,)) for question in job.questions)
        else:
            self._fail(job, fault)
            self._rejections += fault.kind == "rejected"
            if self._rejections >= REJECTIONS_TO_STOP and not self._successes:
                self._stop(f"every request is rejected: {fault.message}.")
            self._probe_elsewhere()

    def _retry(self, job: Job, fault: Fault, number: int) -> None:
        # A service that refuses us while it answers other requests is only busy: that uses up no retry.
        busy = fault.kind == "limited" and self._successes > max(job.successes_seen, 0)
        job.successes_seen = self._successes
        job.failures += not busy
        delay = fault.wait or backoff(max(job.failures, 2 * busy))
        if fault.kind == "limited":
            self._pacer.refuse(number, delay, time.monotonic())
        self._failures_in_a_row += not busy
        if job.failures > RETRIES:
            self._fail(job, fault)
        else:
            self._backing_off += 1
            asyncio.get_running_loop().call_later(delay, self._requeue, job)

    def _requeue(self, job: Job) -> None:
        self._backing_off -= 1
        (self._ready.append if self._in_doubt else self._ready.appendleft)(job)
        self._changed.set()

    def _probe_failed(self, job: Job, fault: Fault) -> None:
        if not self._in_doubt:
            return
        self._failed_probes += 1
        if self._failed_probes >= (PROBES_OF_DOWN if self._successes else PROBES_OF_DEAD):
            self._stop(f"it keeps failing, last on {job.questions[0].item.id}: {fault.message}. {self._sender.remedy}")
        # One unlucky probe should not hold up the start.
        if self._failed_probes > PROBES:
            self._next_probe = time.monotonic() + max(fault.wait, backoff(math.ceil(self._failed_probes / PROBES) - 1))
        self._probe_elsewhere()

    def _probe_elsewhere(self) -> None:
        # Neighbouring items fail alike, and must not be taken for the service.
        if self._in_doubt:
            self._ready.rotate(-(len(self._ready) * 3 // 8))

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
