"""HTTP to one service: its key, the user's proxy and certificates, and no redirects."""

import time
from collections.abc import Mapping
from contextvars import ContextVar
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.request import getproxies, proxy_bypass

import aiohttp
from yarl import URL

from pairspec.core.errors import PairsError
from pairspec.core.version import __version__
from pairspec.runners.calls.failures import Failure
from pairspec.runners.credentials import own_headers
from pairspec.runners.providers.base import Service

MAX_REPLY_BYTES = 16 * 2**20
CONNECT_TIMEOUT = 5

_connected_at: ContextVar[float | None] = ContextVar("connected_at")


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    text: str
    seconds: float


class NoResponse(Exception):
    def __init__(self, failure: Failure) -> None:
        self.failure = failure
        self.sent = _connected_at.get() is not None
        """Whether the request reached the service, and so may have been billed."""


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
    # Trust the same certificates as the vendors' SDKs: SSL_CERT_FILE or SSL_CERT_DIR, or else the system's.
    from httpx2 import create_ssl_context

    try:
        return create_ssl_context()
    except OSError as error:
        raise PairsError(f"The certificate bundle cannot be read: {error}. Check SSL_CERT_FILE.") from None


@lru_cache(maxsize=16)
def _timeouts(total: float) -> aiohttp.ClientTimeout:
    return aiohttp.ClientTimeout(total=total, connect=CONNECT_TIMEOUT)


class Transport:
    def __init__(self, service: Service, key: str | None) -> None:
        self._url = URL(service.url)
        self._proxy = _proxy_for(self._url)
        self._ssl = _certificates(self._url)
        usual = {"Content-Type": "application/json", "User-Agent": f"pairs/{__version__}", **service.headers}
        by_name = {name.lower(): (name, value) for name, value in (usual | own_headers(service, key)).items()}
        self._headers = dict(by_name.values())
        self._client: aiohttp.ClientSession | None = None

    async def fetch(
        self, body: bytes | None, timeout: float, path: str = "", limit: int = MAX_REPLY_BYTES, url: str = ""
    ) -> Response:
        """POST the body, or GET if there is none, to `path` under the service's URL. Raises NoResponse.

        Only the query of `url` is used, so that an item's text can never send the key to another address.
        """
        target = self._url / path if path else self._url
        if query := url.partition("?")[2]:
            target = URL(f"{target.with_query(None).with_fragment(None)}?{query}", encoded=True)
        if self._client is None:
            connector = _Connector(limit=0, ssl=self._ssl)
            self._client = aiohttp.ClientSession(connector=connector, cookie_jar=aiohttp.DummyCookieJar())
        _connected_at.set(None)
        try:
            async with self._client.request(
                "GET" if body is None else "POST",
                target,
                data=body,
                headers=self._headers,
                proxy=self._proxy,
                allow_redirects=False,
                timeout=_timeouts(timeout),
            ) as response:
                content = bytearray()
                while chunk := await response.content.readany():
                    content += chunk
                    if len(content) > limit:
                        raise NoResponse(Failure("rejected", f"the reply is over the limit of {limit >> 20} MiB"))
                seconds = time.perf_counter() - (_connected_at.get() or 0)
        except (aiohttp.ClientError, OSError) as error:
            raise NoResponse(_failure_of(error, timeout)) from None
        return Response(response.status, response.headers, content.decode(errors="replace"), seconds)

    async def close(self) -> None:
        if self._client:
            await self._client.close()


def _failure_of(error: Exception, timeout: float) -> Failure:
    # An error's own text is not shown, since it may hold the proxy's password.
    match error:
        case aiohttp.ClientConnectorCertificateError():
            remedy = "To trust your own authority, name its bundle in SSL_CERT_FILE."
            return Failure("fatal", f"{error.host}: {error.certificate_error}. {remedy}")
        case aiohttp.ClientHttpProxyError():
            return Failure("transient", f"the proxy answered HTTP {error.status}")
        case aiohttp.ClientConnectorError():
            return Failure("transient", f"cannot connect to {error.host}:{error.port}")
        case TimeoutError():
            return Failure("timeout", f"no reply in {timeout:g} s" if _connected_at.get() else "no connection in time")
    return Failure("transient", f"the connection broke ({type(error).__name__})")
