"""Claude through Message Batches, at half price."""

import asyncio
import json
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import orjson

from pairspec.core.jsonfile import Json
from pairspec.core.text import count, shorten
from pairspec.items.answers import DETAIL_WIDTH, Answer
from pairspec.items.item import Option
from pairspec.runners.calls.budget import Budget
from pairspec.runners.calls.failures import Failure, classify, error_text
from pairspec.runners.calls.health import backoff
from pairspec.runners.calls.jobs import Job
from pairspec.runners.calls.queue import RETRIES
from pairspec.runners.calls.senders import ReplyReader, lost_call
from pairspec.runners.calls.transport import NoResponse, Transport
from pairspec.runners.credentials import redactor
from pairspec.runners.prices import BATCH_DISCOUNT
from pairspec.runners.prompts.variants import Prompt
from pairspec.runners.providers.base import WRONG_SHAPE, Service, parse_reply
from pairspec.runners.store.calls import Call
from pairspec.runners.store.store import Store

# The service takes 100,000 requests or 256 MB.
MAX_REQUESTS = 100_000
MAX_BYTES = 200_000_000
MAX_RESULTS_BYTES = 2**31
FIRST_POLL, LONGEST_POLL = 0.5, 30
TIMEOUT = 600


class _Failed(Exception):
    def __init__(self, failure: Failure, status: int | None, sent: bool) -> None:
        self.failure, self.status = failure, status
        self.may_have_acted = sent and status != 529 and (status is None or status >= 500)


class Batches:
    """Collects batches left open by earlier commands, then submits the jobs as new batches and collects those."""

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
        save: Callable[[Sequence[Call], str | None], bool],
        note: Callable[[str], None],
        give_up_missing: bool,
    ) -> None:
        self.stopped: str | None = None
        self._jobs = list(jobs)
        self._service, self._service_id, self._give_up_missing = service, service_id, give_up_missing
        self._store, self._budget, self._ceiling, self._save, self._note = store, budget, ceiling, save, note
        self._redact = redactor(service, key)
        self._reader = ReplyReader(service, service_id, self._redact)
        self._transport = Transport(service, key)
        self._interrupted = asyncio.Event()

    def interrupt(self) -> None:
        self.stopped = "interrupted."
        self._interrupted.set()

    async def run(self) -> None:
        try:
            await self._collect_open()
            while self._jobs and not self.stopped:
                await self._one_round()
        except _Failed as failure:
            self.stopped = self.stopped or shorten(self._redact(failure.failure.message), 600).rstrip(".") + "."
        except WRONG_SHAPE:
            self.stopped = "the batch service gave a malformed reply."
        finally:
            await self._transport.close()

    async def _fetch(self, path: str, body: bytes | None = None) -> str:
        failures = 0
        while True:
            try:
                status, headers, text, _ = await self._transport.fetch(body, TIMEOUT, path, MAX_RESULTS_BYTES)
                if status == 200:
                    return text
                failure = _Failed(classify(self._service, status, headers, parse_reply(text) or text), status, True)
            except NoResponse as error:
                failure = _Failed(error.failure, None, error.sent)
            failures += 1
            # A submission that may have been accepted is not retried, since it would be paid for twice.
            if (
                self.stopped
                or failures > RETRIES
                or not failure.failure.is_retried
                or (body and failure.may_have_acted)
            ):
                raise failure
            await self._pause(failure.failure.wait or backoff(failures))

    async def _one_round(self) -> None:
        """Submit as many jobs as the spending cap allows, and collect their results."""
        held: list[float] = []
        requests: list[bytes] = []
        size = 0
        try:
            for job in self._jobs:
                amount = self._ceiling(job) * BATCH_DISCOUNT if self._ceiling else 0.0
                if len(requests) == MAX_REQUESTS or size > MAX_BYTES or not self._budget.hold(amount):
                    break
                question = job.questions[0]
                held.append(amount)
                params = self._service.request(question.prompt)
                requests.append(orjson.dumps({"custom_id": question.cache_key.hex(), "params": params}))
                size += len(requests[-1])
            if requests:
                await self._submit(requests, sum(held))
                await self._collect_open()
            elif self._budget.holds:
                await self._pause(FIRST_POLL)
            else:
                self.stopped = self._budget.stop_reason
        finally:
            for amount in held:
                self._budget.release(amount)

    async def _submit(self, requests: list[bytes], held: float) -> None:
        jobs = self._jobs[: len(requests)]
        questions = [job.questions[0] for job in jobs]
        del self._jobs[: len(requests)]
        try:
            batch = parse_reply(await self._fetch("batches", b'{"requests":[%b]}' % b",".join(requests)))
        except _Failed as failure:
            if failure.may_have_acted:
                self._budget.charge(None, held)
                self._save([lost_call(questions[0])], None)
                self.stopped = (
                    f"a batch was sent but not confirmed ({shorten(self._redact(failure.failure.message))}). "
                    "Before you run again, look for it in the vendor's console and cancel it, or it is paid for twice."
                )
            raise
        options: Json = {question.cache_key.hex(): list(map(list, question.prompt.options)) for question in questions}
        # For a question that shares another's request, store that one's cache key instead of options.
        options |= {
            each.cache_key.hex(): job.questions[0].cache_key.hex() for job in jobs for each in job.questions[1:]
        }
        self._store.calls.add_batch(batch["id"], self._service_id, options)

    async def _pause(self, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._interrupted.wait(), seconds)

    async def _collect_open(self) -> None:
        for batch_id, options in self._store.calls.open_batches(self._service_id).items():
            self._note(
                f"{self._service.model.name}: waiting for batch {batch_id} of {count(len(options), 'request')}, "
                "which may take up to 24 hours. If you stop now, the same command collects it later."
            )
            try:
                if await self._ended(batch_id):
                    await self._collect(batch_id, options)
            except _Failed as failure:
                if failure.status != 404:
                    raise
                remedy = "Use the key that made it, or abandon it with --refresh."
                if self._give_up_missing:
                    self._save([], batch_id)
                    remedy = "It has been abandoned."
                self.stopped = f"the service does not know batch {batch_id}. {remedy}"

    async def _ended(self, batch_id: str) -> bool:
        pause = FIRST_POLL
        while not self.stopped:
            if parse_reply(await self._fetch(f"batches/{batch_id}"))["processing_status"] == "ended":
                return True
            await self._pause(pause)
            pause = min(pause * 1.5, LONGEST_POLL)
        return False

    async def _collect(self, batch_id: str, options: Json) -> None:
        # The batch's `results_url` is not used, since it could send the key to another server.
        lines = (await self._fetch(f"batches/{batch_id}/results")).split("\n")
        entries = {entry["custom_id"]: entry["result"] for entry in map(parse_reply, filter(str.strip, lines))}
        sharing: dict[str, list[bytes]] = {}
        for name, listed in options.items():
            sharing.setdefault(listed if isinstance(listed, str) else name, []).append(bytes.fromhex(name))
        calls = [call for name, keys in sharing.items() for call in self._calls(keys, entries[name], options[name])]
        if self._save(calls, batch_id):
            for call in calls:
                if call.billed:
                    share = call.answer.cost_usd
                    self._budget.charge(share and share * len(sharing[call.cache_key.hex()]), 0)

    def _calls(self, cache_keys: list[bytes], result: Json, options: list[Any]) -> list[Call]:
        calls: Sequence[Call] = ()
        detail = f"{result['type']} in its batch: {error_text(result.get('error', 'no reason given'))}"
        if result["type"] == "succeeded":
            prompt = Prompt("", options=tuple(Option(*option) for option in options))
            prompts = dict.fromkeys(cache_keys, prompt)
            calls, failure = self._reader.read(json.dumps(result["message"]), result["message"], prompts)
            if failure is None:
                return list(calls)
            detail = failure.message
        failed = Answer("failed", detail=shorten(self._redact(detail), DETAIL_WIDTH), at=time.time())
        return [*calls, *(Call(self._service_id, key, replace(failed), sent="batch") for key in cache_keys)]
