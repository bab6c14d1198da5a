"""The stand-in's HTTP side. Tests set `brain` to script answers and `trouble` to script faults."""

import asyncio
import json
import re
import threading
import time
from dataclasses import dataclass

from aiohttp import web

from tests.standin.wire import FORMATS, Said, messages

KEY = "stand-in-key-4f9a27"


@dataclass
class Request:
    number: int
    path: str
    headers: dict
    body: dict
    at: float
    port: int
    """The client's, which tells one connection from another."""
    query: dict


def error(status, body=None, **headers):
    body = {"error": {"message": f"scripted {status}"}} if body is None else body
    return web.json_response(body, status=status, headers={k.replace("_", "-"): v for k, v in headers.items()})


def first_option(asked):
    return Said(asked.keys[0])


class StandIn:
    def __init__(self, ssl_context=None):
        self.brain = first_option
        self.trouble = lambda request: None
        """Given a Request: None to answer, a response to send instead, or 'drop', 'hang' or 'cut'."""
        self.endpoint = None
        """Given a Request to a path that is no vendor's: the JSON to send."""
        self.delay = 0
        self.requests = []
        self.most_in_flight = self._in_flight = 0
        self.batches = {}
        self.batches_end = True
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self.url = self._call(self._start(ssl_context))

    @property
    def env(self):
        bases = {"TYPESAFE": self.url, "TOGETHER": self.url, "ANTHROPIC": self.url, "OPENAI": self.url + "/v1"}
        return {f"{name}_BASE_URL": url for name, url in bases.items()} | {f"{name}_API_KEY": KEY for name in bases}

    def close(self):
        self._call(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _call(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _start(self, ssl_context):
        app = web.Application(client_max_size=2**28)
        app.add_routes([web.post(path, self._answer) for path in FORMATS])
        app.router.add_post("/v1/messages/batches", self._create_batch)
        app.router.add_get("/v1/messages/batches/{id}", self._batch)
        app.router.add_get("/v1/messages/batches/{id}/results", self._batch_results)
        app.router.add_route("*", "/{path:.*}", self._answer)
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, ssl_context=ssl_context, backlog=1024).start()
        return f"{'https' if ssl_context else 'http'}://127.0.0.1:{self._runner.addresses[0][1]}"

    async def _record(self, http):
        port = http.transport.get_extra_info("peername")[1]
        body = await http.json() if http.body_exists else None
        request = Request(
            len(self.requests) + 1, http.path, dict(http.headers), body, time.monotonic(), port, dict(http.query)
        )
        self.requests.append(request)
        return request

    async def _answer(self, http):
        request = await self._record(http)
        trouble = self.trouble(request)
        if isinstance(trouble, web.StreamResponse):
            return trouble
        self._in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self._in_flight)
        try:
            await asyncio.sleep(3600 if trouble == "hang" else self.delay)
        finally:
            self._in_flight -= 1
        vendor = FORMATS.get(re.sub(r"^/openai/deployments/[^/]+", "/v1", request.path))
        if not (vendor or self.endpoint):
            return error(404)
        text = json.dumps(vendor(request.body, self.brain) if vendor else self.endpoint(request))
        if trouble == "drop":
            http.transport.abort()
        return web.Response(text=text[: len(text) // 2] if trouble == "cut" else text, content_type="application/json")

    async def _create_batch(self, http):
        request = await self._record(http)
        if (trouble := self.trouble(request)) is not None:
            return trouble
        batch_id = f"msgbatch_{len(self.batches) + 1}"
        self.batches[batch_id] = request.body["requests"]
        return self._describe(batch_id, ended=False)

    async def _batch(self, http):
        if http.match_info["id"] not in self.batches:
            return error(404)
        return self._describe(http.match_info["id"], self.batches_end)

    def _describe(self, batch_id, ended):
        size = len(self.batches[batch_id])
        counts = {
            "processing": 0 if ended else size,
            "succeeded": size * ended,
            "errored": 0,
            "canceled": 0,
            "expired": 0,
        }
        return web.json_response(
            {
                "id": batch_id,
                "type": "message_batch",
                "processing_status": "ended" if ended else "in_progress",
                "request_counts": counts,
                "created_at": "2027-01-01T00:00:00Z",
                "expires_at": "2027-01-02T00:00:00Z",
                "results_url": f"{self.url}/v1/messages/batches/{batch_id}/results" if ended else None,
            }
        )

    async def _batch_results(self, http):
        lines = []
        for entry in reversed(self.batches[http.match_info["id"]]):
            try:
                result = {"type": "succeeded", "message": messages(entry["params"], self.brain)}
            except TimeoutError:  # A brain raises this to have one request expire.
                result = {"type": "expired"}
            lines.append(json.dumps({"custom_id": entry["custom_id"], "result": result}))
        return web.Response(text="\n".join(lines) + "\n", content_type="application/binary")
