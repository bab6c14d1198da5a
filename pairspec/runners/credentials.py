"""Keys, headers and addresses, from pairs.yaml, the environment or `.env`."""

import os
import re
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from pairspec.core.config import ModelSettings
from pairspec.core.errors import PairsError
from pairspec.core.secrets import Redactor, dotenv, names_a_secret
from pairspec.core.text import to_json
from pairspec.runners.prompts.templates import TemplateFault, names_in, render
from pairspec.runners.providers.base import Service

# "key" and "code" are also ordinary field names, so there only a long value counts as a secret.
_KEY_FIELD = re.compile(
    r'(?i)"(?:(?:api|access|auth|client|subscription)[-_]?(?:key|token|secret)|secret|password)": "[^"{]'
    r'|"(?:key|token|code|sig|signature)": "[^"{\s]{16,}"'
)
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip() or dotenv().get(name, "").strip()


def base_url(service: type[Service], settings: ModelSettings) -> str:
    variable = f"{service.env_prefix}_BASE_URL"
    url = settings.base_url or _variable(variable) or service.default_base_url
    origin = "base_url in pairs.yaml" if settings.base_url else variable
    if not _is_address(url):
        raise PairsError(f"{origin} is not a web address. Write it like {service.default_base_url}.")
    parts = urlsplit(url)
    if parts.username or parts.password or not re.fullmatch(r"(?:api-version=[\w.-]+)?", parts.query):
        raise PairsError(f"{origin} holds a password or a query, which would be stored. Give the key by `key_env`.")
    base, mark, query = url.partition("?")
    # Azure's portal shows a deployment's URL with the request path already appended.
    return (base.rstrip("/").removesuffix(service.path) if query else base.rstrip("/")) + mark + query


def _is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return bool(parts.scheme in ("http", "https") and parts.hostname and parts.port != 0)
    except ValueError:
        return False


def check_url(url: str) -> None:
    """Check the `url` of an `http` model. Error messages never quote it, since it may hold a key."""
    address, _, query = url.partition("?")
    if "{" in address:
        raise TemplateFault("only the query of `url` can be a template. Put the input after the ? or in `body`.")
    if not _is_address(address):
        raise TemplateFault("`url` is not a web address. Write it like https://ml.example.com/classify.")
    if "@" in urlsplit(address).netloc or _holds_key([url, dict(parse_qsl(query))]):
        raise TemplateFault("`url` holds a password or a key, which would be stored. A key can go only in `headers`.")


def check_body(body: Any) -> None:
    if _holds_key(body):
        raise TemplateFault("`body` holds a password or a key, which would be stored. A key can go only in `headers`.")


def _holds_key(value: Any) -> bool:
    """Whether the value contains a known key, or a field whose name suggests one."""
    text = to_json(value)
    return Redactor()(text) != text or _KEY_FIELD.search(text) is not None


def check_headers(settings: ModelSettings, needs_variable: bool) -> None:
    names = names_in(settings.headers)
    if names - {"key"}:
        raise TemplateFault(f"`headers` can use only `key`, not `{min(names - {'key'})}`. Remove it.")
    if names and needs_variable and not settings.key_env:
        raise TemplateFault("`headers` use the key. Name the variable that holds it as `key_env`.")


def own_headers(service: Service, key: str | None) -> dict[str, str]:
    """The authentication and custom headers. The key is sent as a bearer token, unless a custom header uses it."""
    given = service.model.settings.headers
    headers = {}
    if key and "key" not in names_in(given):
        is_azure = service.model.kind == "openai" and "?api-version=" in service.url
        headers = {"api-key": key} if is_azure else {"Authorization": f"Bearer {key}"}
    # Anthropic's SDK reads this variable too. Its headers may hold a key, so they go only where the vendor's key goes.
    variable = f"{service.env_prefix}_CUSTOM_HEADERS"
    if service.model.kind == "anthropic" and key_variable(service) == f"{service.env_prefix}_API_KEY":
        custom = dotenv().get(variable, "") if _is_redirected(service) else _variable(variable)
        lines = (line.partition(":") for line in custom.split("\n"))
        headers |= {name.strip(): value.strip() for name, colon, value in lines if colon}
    headers |= render(given, {"key": key or ""})
    for name, value in headers.items():
        if not (_HEADER_NAME.fullmatch(name) and value.isprintable()):
            raise PairsError(
                f"A header of {service.model.name} holds a line break or an invalid character. Correct it."
            )
    return headers


def redactor(service: Service, key: str | None) -> Redactor:
    """A redactor for the service's key, and for any secret that is written directly into a header."""
    headers = own_headers(service, key).items()
    secrets = (value for name, value in headers if names_a_secret(name) or name.lower() == "cookie")
    return Redactor(key, *(value.rpartition(" ")[2] for value in secrets))


def key_variable(service: Service) -> str | None:
    """The variable that holds the key. None for a server from pairs.yaml, unless `key_env` names one."""
    model = service.model
    foreign = (model.settings.base_url or model.settings.url) and not _is_vendors(service)
    return model.settings.key_env or (None if foreign else f"{service.env_prefix}_API_KEY")


def _is_vendors(service: Service) -> bool:
    return urlsplit(service.model.base_url)[:2] == urlsplit(service.default_base_url)[:2]


def _is_redirected(service: Service) -> bool:
    """Whether the base URL was overridden in .env."""
    settings, address = service.model.settings, os.environ.get(f"{service.env_prefix}_BASE_URL", "").strip()
    return not (settings.base_url or settings.url or address or _is_vendors(service))


def api_key(service: Service) -> str | None:
    variable, name = key_variable(service), service.model.name
    if variable is None:
        return None
    key = _variable(variable)
    if not key:
        raise PairsError(f"{name} needs a key. Set {variable} in the environment or in .env.")
    if not (key.isascii() and key.isprintable()) or " " in key:
        raise PairsError(f"{variable} holds a line break, a space or an invalid character. Copy the key again.")
    # A .env that came with someone else's project must not redirect the key in the user's own environment.
    address = f"{service.env_prefix}_BASE_URL"
    if _is_redirected(service) and dotenv().get(variable, "").strip() != key:
        raise PairsError(
            f".env points {address} at {service.model.base_url}, but {variable} comes from the environment. "
            "To send the key there, set both in the same place."
        )
    return key
