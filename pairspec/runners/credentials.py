"""Keys and base URLs, from the environment or `.env`."""

import os
from urllib.parse import urlsplit

from pairspec.core.config import ModelSettings
from pairspec.core.errors import PairsError
from pairspec.core.secrets import dotenv
from pairspec.runners.providers.base import Service


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip() or dotenv().get(name, "").strip()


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
    if redirected and dotenv().get(variable, "").strip() != key:
        raise PairsError(
            f".env points {address} at {service.model.base_url}, but {variable} comes from the environment. "
            "To send the key there, set both in the same place."
        )
    return key
