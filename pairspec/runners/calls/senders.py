"""One attempt at a job, turned into rows for the store. This is where replies are timed, priced and redacted."""

import asyncio
import inspect
import sysconfig
import time
import traceback
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from pairspec.core.secrets import Redactor
from pairspec.core.text import shorten
from pairspec.items.answers import DETAIL_WIDTH, Answer
from pairspec.runners.calls.failures import Failure
from pairspec.runners.calls.jobs import Job, PendingQuestion
from pairspec.runners.prices import BATCH_DISCOUNT, Rates, service_rates
from pairspec.runners.prompts.variants import Prompt
from pairspec.runners.providers.base import WRONG_SHAPE, InProcess, Service, Usage
from pairspec.runners.store.calls import Call, Sent


class Attempt(NamedTuple):
    calls: Sequence[Call] = ()
    failure: Failure | None = None


def lost_call(question: PendingQuestion) -> Call:
    """The row for a request that got no reply. It reached the service, so it may have been billed."""
    lost = Answer("failed", detail="no reply came", at=time.time())
    return Call(question.plan.service, question.cache_key, lost, billed=True, discarded=True)


class Sender(ABC):
    redact: Redactor
    remedy = "Check the model and its address."
    """What to do when every attempt fails."""

    @abstractmethod
    async def send(self, job: Job) -> Attempt: ...

    def abandon(self, job: Job) -> list[Call]:
        """The rows to store for a job that was sent but whose reply will never arrive."""
        return []

    @abstractmethod
    async def close(self) -> None: ...


class ReplyReader:
    """Reads a service's replies, however they were fetched."""

    def __init__(self, service: Service, service_id: bytes, redact: Redactor) -> None:
        self._service, self._service_id, self._redact = service, service_id, redact
        self._rates: dict[str | None, Rates | None] = {}

    def read(
        self,
        text: str,
        reply: Any,
        prompts: Mapping[bytes, Prompt],
        latency_ms: float | None = None,
        request: bytes | None = None,
        is_packed: bool = False,
    ) -> Attempt:
        """Turn a reply into rows for the store. `prompts` are by cache key, in the order sent.

        `latency_ms` is None for a reply from a batch. `request` is stored too, and is given only if the run's settings
        could not rebuild it.
        """
        sent: Sent = "batch" if latency_ms is None else "packed" if is_packed else "alone"
        served = self._service.served(reply)
        served = served and self._redact(served)
        usage = self._usage(reply)
        if served not in self._rates:
            self._rates[served] = service_rates(self._service, served)
        rates = self._rates[served]
        cost = rates.cost(usage) * (BATCH_DISCOUNT if sent == "batch" else 1) if rates and usage else None
        failure = None
        try:
            answers = [self._service.read(reply, prompt, at) for at, prompt in enumerate(prompts.values())]
        except WRONG_SHAPE as error:
            reason = "it is not whole JSON" if reply is None else f"{type(error).__name__}: {error}"
            failure = Failure("transient", f"a malformed reply ({reason})")
            answers = [Answer("failed", detail=failure.message)]
        if len(answers) > 1:
            usage = usage and Usage(*(tokens / len(answers) for tokens in usage))
            cost = cost and cost / len(answers)
        calls: list[Call] = []
        now = time.time()
        for at, (answer, (cache_key, prompt)) in enumerate(zip(answers, prompts.items(), strict=False)):
            answer.served, answer.cost_usd, answer.at, answer.packed = served, cost, now, sent == "packed"
            answer.latency_ms = latency_ms if sent == "alone" else None
            if usage:
                answer.input_tokens, answer.output_tokens = usage.input, usage.output
            if answer.detail:
                answer.detail = shorten(self._redact(str(answer.detail)), DETAIL_WIDTH)
            if answer.key and not prompt.options:
                answer.key = self._redact(answer.key)
            raw = None if at else self._redact(text)
            packed = self._redact(request.decode()) if request and not at else None
            calls.append(Call(self._service_id, cache_key, answer, usage, sent, not at, raw, bool(failure), at, packed))
        return Attempt(calls, failure)

    def _usage(self, reply: Any) -> Usage | None:
        try:
            usage = self._service.usage(reply)
            return usage if all(0 <= tokens < 1e15 for tokens in usage) else None
        except WRONG_SHAPE:
            return None


class InProcessSender(Sender):
    remedy = "Fix the error, and run again."

    def __init__(self, provider: InProcess, service_id: bytes, concurrency: int) -> None:
        self._provider, self._service_id = provider, service_id
        self._threads = ThreadPoolExecutor(concurrency)
        self.redact = Redactor()

    def _timed(self, requests: list[Any]) -> tuple[Any, float]:
        start = time.perf_counter()
        try:
            return self._provider.answer(requests), time.perf_counter() - start
        except (StopIteration, SystemExit) as error:  # Neither can pass through a future.
            raise RuntimeError(repr(error)) from None

    async def send(self, job: Job) -> Attempt:
        prompts = [question.prompt for question in job.questions]
        requests = list(map(self._provider.request, prompts))
        try:
            replies, seconds = await asyncio.get_running_loop().run_in_executor(self._threads, self._timed, requests)
            if inspect.isawaitable(replies):
                start = time.perf_counter()
                replies = await asyncio.wait_for(replies, self._provider.model.settings.timeout)
                seconds += time.perf_counter() - start
        except Exception as error:  # The user's own code may raise anything.
            # A rejected batch is split up and retried, so that one bad input fails only its own item.
            return Attempt(failure=Failure("rejected" if len(job.parts) > 1 else "transient", _explained(error)))
        calls, now, latency = [], time.time(), seconds * 1000 / len(job.parts)
        for question, prompt, reply in zip(job.questions, prompts, replies, strict=True):
            answer = self._provider.read(reply, prompt)
            answer.served, answer.latency_ms, answer.at = reply.get("model"), latency, now
            answer.cost_usd = 0.0 if self._provider.free else None
            answer.detail = answer.detail and shorten(self.redact(answer.detail), DETAIL_WIDTH)
            raw = self.redact(orjson.dumps(reply, option=orjson.OPT_SERIALIZE_NUMPY).decode())
            calls.append(Call(self._service_id, question.cache_key, answer, reply=raw))
        return Attempt(calls)

    async def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)


def _explained(error: Exception) -> str:
    """The error, and the innermost line of the user's own code that led to it."""
    # The environment is read now, since the user's code may have added a key to it.
    text = f"{type(error).__name__}: {Redactor().exception(error)}"
    not_theirs = (Path(__file__).parents[2], Path(sysconfig.get_path("stdlib")))
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        file = Path(frame.filename)
        if "site-packages" not in file.parts and not any(map(file.is_relative_to, not_theirs)):
            return f"{file.name}:{frame.lineno}: {text}"
    return text
