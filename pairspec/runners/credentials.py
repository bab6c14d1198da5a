"""Keys and base URLs, from the environment or `.env`."""

import os
from pathlib import Path
from urllib.parse import urlsplit

from pairspec.config import ModelSettings
from pairspec.items.errors import PairsError
from pairspec.items.files import read_text
from pairspec.runners.adapter import Service

DOTENV = Path(".env")
# Shorter values are placeholders for servers that check no key; blanking them would garble replies.
SHORTEST_SECRET = 6
REDACTED = "[key]"
SECRET_SUFFIXES = ("_KEY", "_TOKEN", "_SECRET", "_PASSWORD")


def _dotenv() -> dict[str, str]:
    if not DOTENV.is_file():
        return {}
    from io import StringIO

    from dotenv import dotenv_values

    values = dotenv_values(stream=StringIO(read_text(DOTENV)), interpolate=False)
    return {name: value for name, value in values.items() if value}


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip() or _dotenv().get(name, "").strip()


def base_url(service: type[Service], settings: ModelSettings) -> str:
    variable = f"{service.env_prefix}_BASE_URL"
    url = settings.base_url or _variable(variable) or service.default_base_url
    origin = "base_url in pairs.yaml" if settings.base_url else variable
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise PairsError(f"{origin} is not a web address. Write it like {service.default_base_url}.")
    if parts.username or parts.password or parts.query:
        raise PairsError(f"{origin} holds a password or a query, which would be stored. Give the key by `key_env`.")
    return url.rstrip("/")


def key_variable(service: Service) -> str | None:
    """A server named in pairs.yaml gets no key unless `key_env` ties one to it."""
    model = service.model
    foreign = model.settings.base_url and not _is_vendors(service)
    return model.settings.key_env or (None if foreign else f"{service.env_prefix}_API_KEY")


def _is_vendors(service: Service) -> bool:
    return urlsplit(service.model.base_url)[:2] == urlsplit(service.default_base_url)[:2]


def api_key(service: Service) -> str | None:
    variable, name = key_variable(service), service.model.name
    if variable is None:
        return None
    key = _variable(variable)
    if not key:
        raise PairsError(f"{name} needs a key. Set {variable} in the environment or in .env.")
    if not (key.isascii() and key.isprintable()) or " " in key:
        raise PairsError(f"{variable} holds a line break, a space or an odd character. Copy the key again.")
    # A .env that came with someone else's project must not redirect the key in the user's own environment.
    address = f"{service.env_prefix}_BASE_URL"
    redirected = not (service.model.settings.base_url or os.environ.get(address, "").strip() or _is_vendors(service))
    if redirected and _dotenv().get(variable, "").strip() != key:
        raise PairsError(
            f".env points {address} at {service.model.base_url}, but {variable} comes from the environment. "
            "To send the key there, set both in the same place."
        )
    return key


class Redactor:
    """Blanks every key in reach, should a server or an exception repeat one."""

    def __init__(self, key: str | None) -> None:
        variables = _dotenv() | dict(os.environ)
        others = [value.strip() for name, value in variables.items() if name.endswith(SECRET_SUFFIXES)]
        # Such a name with a short value, like SORT_KEY=answer, is no secret.
        others = [value for value in others if len(value) >= 2 * SHORTEST_SECRET]
        self._secrets = [secret for secret in (key or "", *others) if len(secret) >= SHORTEST_SECRET]
        self._secrets += [secret.replace("/", "\\/") for secret in self._secrets if "/" in secret]

    def __call__(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, REDACTED)
        # Half of a character could be neither stored nor printed.
        return text if text.isascii() else text.encode(errors="replace").decode()
