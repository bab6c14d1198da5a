"""Sending a job over HTTP."""

import orjson

from pairspec.core.secrets import Redactor
from pairspec.runners.calls.failures import classify
from pairspec.runners.calls.jobs import Job
from pairspec.runners.calls.senders import Attempt, ReplyReader, Sender, lost_call
from pairspec.runners.calls.transport import NoResponse, Transport
from pairspec.runners.providers.base import Service, parse_reply
from pairspec.runners.store.calls import Call

LONGEST_TIMEOUT = 600


class HttpSender(Sender):
    def __init__(self, service: Service, service_id: bytes, key: str | None) -> None:
        self._service = service
        self.redact = Redactor(key)
        self._reader = ReplyReader(service, service_id, self.redact)
        self._transport = Transport(service, key)
        self._slowest = 0.0

    def _timeout(self, job: Job) -> float:
        # Giving up on a slow reply means paying twice, so patience follows the service and grows with each try.
        usual = self._service.model.settings.timeout or max(self._service.timeout, 4 * self._slowest)
        return float(max(usual, min(usual * 2**job.timeouts, LONGEST_TIMEOUT)))

    async def send(self, job: Job) -> Attempt:
        prompts = {question.cache_key: question.prompt for question in job.questions}
        body = orjson.dumps(self._service.request_for(list(prompts.values())))
        try:
            status, headers, text, seconds = await self._transport.fetch(body, self._timeout(job))
        except NoResponse as error:
            job.timeouts += error.failure.kind == "silent"
            return Attempt(self.abandon(job) if error.sent else (), error.failure)
        reply = parse_reply(text)
        is_error = reply.get("error") or reply.get("detail") if isinstance(reply, dict) else text.lstrip()[:1] == "<"
        if status != 200 or is_error:
            return Attempt(failure=classify(self._service, status, headers, reply or text))
        self._slowest = max(self._slowest, seconds)
        return self._reader.read(text, reply, prompts, seconds * 1000, body)

    def abandon(self, job: Job) -> list[Call]:
        return [lost_call(job.questions[0])]

    async def close(self) -> None:
        await self._transport.close()
