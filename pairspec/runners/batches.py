"""Claude through Message Batches, at half price."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import anthropic
import orjson

from pairspec.items.answers import Answer
from pairspec.items.item import Option
from pairspec.items.text import count, shorten
from pairspec.runners.adapter import Json, Service
from pairspec.runners.budget import Budget
from pairspec.runners.credentials import Redactor
from pairspec.runners.faults import classify, error_text
from pairspec.runners.jobs import Job
from pairspec.runners.prices import BATCH_DISCOUNT
from pairspec.runners.prompts import Task
from pairspec.runners.scheduler import RETRIES, over_cap
from pairspec.runners.senders import DETAIL_WIDTH, ReplyReader
from pairspec.runners.store import Call, Store

# The service takes 100,000 requests or 256 MB.
MAX_REQUESTS = 100_000
MAX_BYTES = 200_000_000
FIRST_POLL, LONGEST_POLL = 0.5, 30


class Batches:
    """Collects the model's open batches, then submits the jobs and collects those."""

    def __init__(
        self,
        jobs: Sequence[Job],
        service: Service,
        service_id: bytes,
        key: str | None,
        *,
        store: Store,
        budget: Budget,
        ceiling: Callable[[Job], float] | None,
        save: Callable[[Sequence[Call], str], None],
        note: Callable[[str], None],
    ) -> None:
        self.stopped: str | None = None
        self._jobs = list(jobs)
        self._service, self._service_id, self._key = service, service_id, key
        self._store, self._budget, self._ceiling, self._save, self._note = store, budget, ceiling, save, note
        self._redact = Redactor(key)
        self._reader = ReplyReader(service, service_id, self._redact)
        self._interrupted = asyncio.Event()

    def interrupt(self) -> None:
        self.stopped = "interrupted."
        self._interrupted.set()

    async def run(self) -> None:
        base_url = self._service.url.removesuffix(self._service.path)
        # An explicit key, or the SDK would look for one of its own to send to this server.
        async with anthropic.AsyncAnthropic(
            api_key=self._key or "none", base_url=base_url, max_retries=RETRIES
        ) as client:
            self._client = client
            try:
                await self._collect_open()
                while self._jobs and not self.stopped:
                    await self._one_round()
            except anthropic.APIStatusError as error:
                fault = classify(self._service, error.status_code, error.response.headers, error.body)
                self.stopped = shorten(self._redact(fault.message), 600).rstrip(".") + "."
            except Exception as error:
                if not type(error).__module__.startswith(("anthropic", "httpx2", "json")):
                    raise
                self.stopped = f"the batch service gave no whole reply ({type(error).__name__})."

    async def _one_round(self) -> None:
        """Submit all that the cap allows, and collect it."""
        held: list[float] = []
        requests: list[Any] = []
        options: Json = {}
        size = 0
        try:
            for job in self._jobs:
                amount = self._ceiling(job) * BATCH_DISCOUNT if self._ceiling else 0.0
                if len(requests) == MAX_REQUESTS or size > MAX_BYTES or not self._budget.hold(amount):
                    break
                (question,) = job.questions
                task = question.task
                held.append(amount)
                requests.append({"custom_id": question.address.hex(), "params": self._service.request(task)})
                options[question.address.hex()] = list(map(list, task.options))
                size += len(orjson.dumps(requests[-1]))
            if requests:
                del self._jobs[: len(requests)]
                # Not retried: a submission that only seemed to fail would be paid for twice.
                batch = await self._client.with_options(max_retries=0).messages.batches.create(requests=requests)
                self._store.add_batch(batch.id, self._service_id, options)
                await self._collect_open()
            elif self._budget.holds:
                await self._pause(FIRST_POLL)
            else:
                self.stopped = over_cap(self._budget)
        finally:
            for amount in held:
                self._budget.release(amount)

    async def _pause(self, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._interrupted.wait(), seconds)

    async def _collect_open(self) -> None:
        for batch_id, options in self._store.open_batches(self._service_id).items():
            self._note(
                f"{self._service.model.name}: waiting for batch {batch_id} of {count(len(options), 'request')}, "
                "which may take up to 24 hours. If you stop now, the same command collects it later."
            )
            try:
                if await self._ended(batch_id):
                    self._save(await self._results(batch_id, options), batch_id)
            except anthropic.NotFoundError:
                self._save([], batch_id)
                self.stopped = f"the service no longer has batch {batch_id}."

    async def _ended(self, batch_id: str) -> bool:
        pause = FIRST_POLL
        while not self.stopped:
            if (await self._client.messages.batches.retrieve(batch_id)).processing_status == "ended":
                return True
            await self._pause(pause)
            pause = min(pause * 1.5, LONGEST_POLL)
        return False

    async def _results(self, batch_id: str, options: Json) -> list[Call]:
        calls: list[Call] = []
        async for entry in await self._client.messages.batches.results(batch_id):
            if entry.custom_id not in options:
                continue
            address, result = bytes.fromhex(entry.custom_id), entry.result.to_dict(mode="json", warnings=False)
            detail = f"{result['type']} in its batch: {error_text(result.get('error', 'no reason given'))}"
            if result["type"] == "succeeded":
                task = Task("", options=tuple(Option(*option) for option in options[entry.custom_id]))
                text = orjson.dumps(result["message"]).decode()
                read, fault = self._reader.read(result["message"], text, [address], [task], None)
                calls += read
                if fault is None:
                    continue
                detail = fault.message
            failure = Answer("failed", detail=shorten(self._redact(detail), DETAIL_WIDTH), at=time.time())
            calls.append(Call(self._service_id, address, failure, sent="batch"))
        for call in calls:
            if call.billed:
                self._budget.charge(call.answer.cost_usd, 0)
        return calls
