"""Sending a job over HTTP."""

import time
from contextvars import ContextVar
from typing import Any
from urllib.request import getproxies, proxy_bypass

import aiohttp
import orjson
from yarl import URL

from pairspec import __version__
from pairspec.items.answers import Answer
from pairspec.items.errors import PairsError
from pairspec.runners.adapter import Service
from pairspec.runners.credentials import Redactor
from pairspec.runners.faults import Fault, classify
from pairspec.runners.jobs import Job
from pairspec.runners.senders import Attempt, ReplyReader, Sender
from pairspec.runners.store import Call

MAX_REPLY_BYTES = 16 * 2**20
CONNECT_TIMEOUT = 5
LONGEST_TIMEOUT = 600

_connected_at: ContextVar[float | None] = ContextVar("connected_at")


class _Connector(aiohttp.TCPConnector):
    """Starts the clock once there is a connection, so that setting one up is not counted as latency."""

    async def connect(self, *arguments: Any, **options: Any) -> Any:
        connection = await super().connect(*arguments, **options)
        _connected_at.set(time.perf_counter())
        return connection


def _proxy_for(url: URL) -> URL | None:
    proxies = getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(url.host_port_subcomponent or ""):
        return None
    if proxy.startswith("socks"):
        raise PairsError("SOCKS proxies are not supported. Name an HTTP proxy in HTTPS_PROXY.")
    return URL(proxy if "://" in proxy else f"http://{proxy}")


def _certificates(url: URL) -> Any:
    if url.scheme != "https":
        return True
    # The same trust as the vendors' SDKs: SSL_CERT_FILE or SSL_CERT_DIR, or else the system's store.
    from httpx2 import create_ssl_context

    try:
        return create_ssl_context()
    except OSError as error:
        raise PairsError(f"The certificate bundle cannot be read: {error}. Check SSL_CERT_FILE.") from None


class HttpSender(Sender):
    def __init__(self, service: Service, service_id: bytes, key: str | None) -> None:
        self._service, self._service_id = service, service_id
        self.redact = Redactor(key)
        self._reader = ReplyReader(service, service_id, self.redact)
        self._url = URL(service.url)
        self._proxy = _proxy_for(self._url)
        self._ssl = _certificates(self._url)
        self._headers = {"Content-Type": "application/json", "User-Agent": f"pairs/{__version__}", **service.headers}
        if key:
            self._headers["Authorization"] = f"Bearer {key}"
        self._client: aiohttp.ClientSession | None = None
        self._slowest = 0.0

    def _timeout(self, job: Job) -> float:
        # Giving up on a slow reply means paying twice, so patience follows the service and grows with each try.
        usual = self._service.model.settings.timeout or max(self._service.timeout, 4 * self._slowest)
        return float(max(usual, min(usual * 2**job.timeouts, LONGEST_TIMEOUT)))

    async def send(self, job: Job) -> Attempt:
        if self._client is None:
            connector = _Connector(limit=0, ssl=self._ssl)
            self._client = aiohttp.ClientSession(connector=connector, cookie_jar=aiohttp.DummyCookieJar())
        tasks = [question.task for question in job.questions]
        timeout = self._timeout(job)
        _connected_at.set(None)
        try:
            async with self._client.post(
                self._url,
                data=orjson.dumps(self._service.request_for(tasks)),
                headers=self._headers,
                proxy=self._proxy,
                allow_redirects=False,
                timeout=aiohttp.ClientTimeout(total=timeout, connect=CONNECT_TIMEOUT),
            ) as response:
                body = bytearray()
                while chunk := await response.content.readany():
                    body += chunk
                    if len(body) > MAX_REPLY_BYTES:
                        return self._lost(job, Fault("rejected", "the reply is over the limit of 16 MiB"))
                seconds = time.perf_counter() - (_connected_at.get() or 0)
        except aiohttp.ClientConnectorCertificateError as error:
            remedy = "To trust your own authority, name its bundle in SSL_CERT_FILE."
            return Attempt(fault=Fault("fatal", f"{self._url.host}: {error.certificate_error}. {remedy}"))
        except aiohttp.ClientHttpProxyError as error:  # Its text would show the proxy's password.
            return Attempt(fault=Fault("passing", f"the proxy answered HTTP {error.status}"))
        except TimeoutError:
            job.timeouts += 1
            waited = f"no reply in {timeout:g} s" if _connected_at.get() else f"no connection in {CONNECT_TIMEOUT} s"
            return self._lost(job, Fault("passing", waited))
        except (aiohttp.ClientError, OSError) as error:
            if isinstance(error, aiohttp.ClientConnectorError):
                return Attempt(fault=Fault("passing", f"cannot connect to {error.host}:{error.port}"))
            return self._lost(job, Fault("passing", f"the connection broke ({type(error).__name__})"))

        text = body.decode(errors="replace")
        try:
            reply = orjson.loads(text)
        except orjson.JSONDecodeError:
            reply = None
        is_error = reply.get("error") or reply.get("detail") if isinstance(reply, dict) else text.lstrip()[:1] == "<"
        if response.status != 200 or is_error:
            return Attempt(fault=classify(self._service, response.status, response.headers, reply or text))
        self._slowest = max(self._slowest, seconds)
        return self._reader.read(reply, text, [question.address for question in job.questions], tasks, seconds * 1000)

    def _lost(self, job: Job, fault: Fault) -> Attempt:
        """A request that reached the service may have been billed, though no bill came back."""
        if _connected_at.get() is None:
            return Attempt(fault=fault)
        lost = Answer("failed", detail=fault.message, at=time.time())
        return Attempt([Call(self._service_id, job.questions[0].address, lost, billed=True, discarded=True)], fault)

    async def close(self) -> None:
        if self._client:
            await self._client.close()
