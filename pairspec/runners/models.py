"""From a name given to `-m` to an adapter."""

import pkgutil
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

from pairspec.config import Config, ModelSettings
from pairspec.items.errors import PairsError
from pairspec.items.text import suggest
from pairspec.runners import adapters
from pairspec.runners.adapter import Adapter, InProcess, Model, Service
from pairspec.runners.credentials import base_url

_USUAL_PREFIXES = {"claude": "anthropic", "gpt": "openai", "jev": "jev"}


@cache
def kinds() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(adapters.__path__)]


def adapter_class(kind: str) -> type[Adapter]:
    adapter: type[Adapter] = import_module(f"{adapters.__name__}.{kind}").ADAPTER
    return adapter


def _parse(name: str, config: Config) -> tuple[str, str, ModelSettings]:
    settings = config.models.get(name) or ModelSettings.model_construct()
    kind, _, model_id = (settings.model or name).partition(":")
    own_kind = name.partition(":")[0]
    if own_kind in kinds() and own_kind != kind:
        raise PairsError(f"pairs.yaml gives the built-in name '{name}' to another kind of model. Rename the entry.")
    if kind not in kinds():
        prefix = _USUAL_PREFIXES.get(kind.partition("-")[0])
        known = [*kinds(), *(each for each in config.models if each != name)]
        hint = f"Did you mean '{prefix}:{kind}'?" if prefix and "-" in kind else suggest(kind, known)
        if model_id.isidentifier() and not hint.startswith("Did"):
            hint = f"For a function of your own, write python:{kind}:{model_id}."
        raise PairsError(f"There is no model '{settings.model or name}'. {hint}")
    adapter = adapter_class(kind)
    if not model_id and adapter.default_id is None:
        raise PairsError(f"'{kind}' needs more after a colon. Write {kind}:{adapter.id_hint}.")
    return kind, model_id or adapter.default_id or "", settings


def resolve(name: str, config: Config) -> Adapter:
    kind, model_id, settings = _parse(name, config)
    adapter = adapter_class(kind)
    url = base_url(adapter, settings) if issubclass(adapter, Service) else ""
    fingerprint = adapter.fingerprint(model_id) if issubclass(adapter, InProcess) else ""
    return adapter(Model(name, kind, model_id, settings, url, fingerprint))


def from_callable(function: Callable[..., Any], name: str | None, config: Config) -> Adapter:
    from pairspec.runners.adapters.python import Function
    from pairspec.runners.fingerprint import fingerprint_of

    name = name or getattr(function, "__name__", type(function).__name__).strip("<>")
    settings = config.models.get(name) or ModelSettings.model_construct()
    return Function(Model(name, "python", "", settings, fingerprint=fingerprint_of(function)), function)


def option_limit(adapter: Adapter | type[Adapter], settings: ModelSettings) -> int:
    return settings.max_options or adapter.max_options


def configured_limits(config: Config) -> list[tuple[str, int | None, int | None]]:
    """Each model in pairs.yaml with the most options and input tokens that it takes. Runs none of the user's code."""
    limits: list[tuple[str, int | None, int | None]] = []
    for name in config.models:
        kind, _, settings = _parse(name, config)
        adapter = adapter_class(kind)
        limits.append((name, option_limit(adapter, settings), settings.max_input_tokens or adapter.max_input_tokens))
    return limits
