"""Sending a job over HTTP."""

import orjson

from pairspec.runners.adapter import Service
from pairspec.runners.credentials import Redactor
from pairspec.runners.faults import classify
from pairspec.runners.jobs import Job
from pairspec.runners.senders import Attempt, ReplyReader, Sender, lost_call
from pairspec.runners.store import Call
from pairspec.runners.transport import NoResponse, Transport, parse_reply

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
        tasks = [question.task for question in job.questions]
        body = orjson.dumps(self._service.request_for(tasks))
        try:
            status, headers, text, seconds = await self._transport.fetch(body, self._timeout(job))
        except NoResponse as error:
            job.timeouts += error.fault.kind == "silent"
            return Attempt(self.abandon(job) if error.sent else (), error.fault)
        reply = parse_reply(text)
        is_error = reply.get("error") or reply.get("detail") if isinstance(reply, dict) else text.lstrip()[:1] == "<"
        if status != 200 or is_error:
            return Attempt(fault=classify(self._service, status, headers, reply or text))
        self._slowest = max(self._slowest, seconds)
        return self._reader.read(reply, text, [question.address for question in job.questions], tasks, seconds * 1000)

    def abandon(self, job: Job) -> list[Call]:
        return [lost_call(job.questions[0])]

    async def close(self) -> None:
        await self._transport.close()
