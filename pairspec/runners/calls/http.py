"""Sending a job over HTTP."""

from collections.abc import Callable

import orjson

from pairspec.runners.calls.failures import Failure, classify, error_text
from pairspec.runners.calls.jobs import Job
from pairspec.runners.calls.senders import Attempt, ReplyReader, Sender, lost_call
from pairspec.runners.calls.transport import NoResponse, Transport
from pairspec.runners.credentials import redactor
from pairspec.runners.providers.base import Amendment, Service, parse_reply
from pairspec.runners.store.calls import Call

LONGEST_TIMEOUT = 600


class HttpSender(Sender):
    def __init__(self, service: Service, service_id: bytes, key: str | None, note: Callable[[str], None]) -> None:
        self._service, self._note = service, note
        self.redact = redactor(service, key)
        self._reader = ReplyReader(service, service_id, self.redact)
        self._transport = Transport(service, key)
        self._slowest = 0.0
        self._amendments: list[Amendment] = []

    def _timeout(self, job: Job) -> float:
        # A request that times out may still be billed. So the timeout adapts to the slowest reply so far, and doubles
        # after each timeout.
        usual = self._service.model.settings.timeout or max(self._service.timeout, 4 * self._slowest)
        return float(max(usual, min(usual * 2**job.timeouts, LONGEST_TIMEOUT)))

    async def send(self, job: Job) -> Attempt:
        service, prompts = self._service, job.prompts
        request = service.sent(prompts)
        body = request["body"]
        for amendment in (*self._amendments, *job.amendments):
            body = amendment.apply(body)
        data = None if body is None else orjson.dumps(body)
        try:
            status, headers, text, seconds = await self._transport.fetch(data, self._timeout(job), url=request["url"])
        except NoResponse as error:
            job.timeouts += error.failure.kind == "timeout"
            return Attempt(self.abandon(job) if error.sent else (), error.failure)
        reply = parse_reply(text)
        if text.lstrip()[:1] == "<" or not service.is_answer(status, reply, prompts[0]):
            # Some gateways report a rejected request as a 500.
            if status in (400, 403, 422, 500) and (change := service.amendment(body, error_text(reply or text))):
                job.amendments += (change,)
                return Attempt(failure=Failure("amended", change.note))
            return Attempt(failure=classify(service, status, headers, reply or text, prompts))
        self._adopt(job)
        self._slowest = max(self._slowest, seconds)
        is_packed = len(prompts) > 1
        by_key = {each.cache_key: prompt for each, prompt in zip(job.questions, prompts, strict=False)}
        by_key |= {each.cache_key: each.prompt for each in job.questions[len(prompts) :]}
        unusual = data if is_packed or body != request["body"] else None
        return self._reader.read(text, reply, by_key, seconds * 1000, unusual, is_packed)

    def _adopt(self, job: Job) -> None:
        """Apply the job's amendments to all later requests.

        This waits until the amended request has succeeded, because the error may only have been quoting the field.
        """
        for amendment in job.amendments:
            if amendment not in self._amendments:
                self._amendments.append(amendment)
                self._note(f"{self._service.model.name} {amendment.note}.")

    def abandon(self, job: Job) -> list[Call]:
        return [lost_call(job.questions[0])]

    async def close(self) -> None:
        await self._transport.close()
