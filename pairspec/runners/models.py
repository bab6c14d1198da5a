"""From a name given to `-m`, or a callable, to a provider."""

import inspect
import pkgutil
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from pairspec.core.config import Config, ModelSettings, PromptSettings
from pairspec.core.errors import PairsError
from pairspec.core.text import suggest
from pairspec.runners.credentials import base_url, check_body, check_headers, check_url
from pairspec.runners.prompts.messages import load_messages
from pairspec.runners.prompts.templates import TemplateFault, check_template, texts_in
from pairspec.runners.providers.base import InProcess, Model, Provider, Service, undeclared_version
from pairspec.runners.providers.local.objects import provider_for
from pairspec.runners.providers.local.python import find_function, loaded_since
from pairspec.runners.versions import files_matching, patterns_from, version_from

# Given by name, so that a command imports only the providers that it uses.
PROVIDERS = {
    "anthropic": "anthropic:Claude",
    "decisions": "decisions:Decisions",
    "embed": "local.embed:Embed",
    "first": "local.baselines:First",
    "http": "endpoint:Endpoint",
    "jev": "jev:SystemOne",
    "keyword": "local.baselines:Keyword",
    "local": "local.huggingface:Local",
    "openai": "openai:OpenAIChat",
    "python": "local.python:Function",
    "random": "local.baselines:Random",
    "tev": "tev:Tev",
}
_USUAL_PREFIXES = {"claude": "anthropic", "gpt": "openai", "jev": "jev"}
_SLOT = re.compile(r"\{\{-? *(?:state|question|options|key)\b[^{}]*\}\}")

Settings = TypeVar("Settings", bound=PromptSettings)


def provider_class(kind: str) -> type[Provider]:
    provider: type[Provider] = pkgutil.resolve_name(f"pairspec.runners.providers.{PROVIDERS[kind]}")
    return provider


def _parse(name: str, config: Config) -> tuple[str, str, ModelSettings]:
    settings = config.models.get(name) or ModelSettings.model_construct()
    kind, _, model_id = (settings.model or name).partition(":")
    own_kind = name.partition(":")[0]
    if own_kind in PROVIDERS and own_kind != kind:
        raise PairsError(f"pairs.yaml gives the built-in name '{name}' to another kind of model. Rename the entry.")
    if kind not in PROVIDERS:
        prefix = _USUAL_PREFIXES.get(kind.partition("-")[0])
        known = [*PROVIDERS, *(each for each in config.models if each != name)]
        hint = f"Did you mean '{prefix}:{kind}'?" if prefix and "-" in kind else suggest(kind, known)
        if model_id.isidentifier() and not hint.startswith("Did"):
            hint = f"For a function of your own, write python:{kind}:{model_id}."
        raise PairsError(f"There is no model '{settings.model or name}'. {hint}")
    provider = provider_class(kind)
    if not model_id and provider.default_id is None:
        raise PairsError(f"'{kind}' needs more after a colon. Write {kind}:{provider.id_hint}.")
    return kind, model_id or provider.default_id or "", settings


@contextmanager
def _setting(config: Config, *place: str) -> Iterator[None]:
    """Report any template error inside the block at this setting's line in pairs.yaml."""
    try:
        yield
    except TemplateFault as error:
        raise config.fault(str(error), *place) from None


def with_messages(settings: Settings, config: Config, *place: str) -> Settings:
    """The settings with their messages checked, and read from any files."""
    if settings.messages is None:
        return settings
    with _setting(config, *place, "messages"):
        return settings.model_copy(update={"messages": load_messages(settings.messages, config.folder)})


def declared(name: str, config: Config) -> tuple[str, str, ModelSettings]:
    """A model's kind, id and checked settings. Runs none of the user's code."""
    kind, model_id, settings = _parse(name, config)
    return kind, model_id, _checked(name, kind, settings, config)


def _checked(name: str, kind: str, settings: ModelSettings, config: Config) -> ModelSettings:
    provider, place = provider_class(kind), ("models", name)
    if kind == "http" and not settings.url:
        raise config.fault(f"{name} needs the `url` of its endpoint. Give it one in pairs.yaml.", *place)
    is_read = provider.takes_messages or provider.reads_results
    fitting = dict.fromkeys(("answer", "probs", "labels"), is_read)
    fitting |= {"messages": provider.takes_messages, "url": kind == "http", "headers": issubclass(provider, Service)}
    for setting, fits in (fitting | {"base_url": kind != "http"}).items():
        if getattr(settings, setting) and not fits:
            remedy = {"url": "Write `base_url`, or `model: http`.", "base_url": "Write `url`."}.get(setting)
            raise config.fault(
                f"`{setting}` does not apply to a `{kind}` model. {remedy or 'Remove it.'}", *place, setting
            )
    with _setting(config, *place, "headers"):
        check_headers(settings, needs_variable=bool(settings.url or settings.base_url))
    if settings.url:
        with _setting(config, *place, "url"):
            check_url(settings.url)
        with _setting(config, *place, "body"):
            check_body(settings.body)
            check_template([settings.url, settings.body], "`url` or `body`")
        return settings
    if provider.takes_messages and settings.body.get("messages"):
        if settings.messages is not None:
            raise config.fault("`messages` is given twice. Remove the one under `body`.", *place, "body")
        body = dict(settings.body)
        settings = settings.model_copy(update={"messages": body.pop("messages"), "body": body})
    if slot := next(filter(None, map(_SLOT.search, texts_in(settings.body))), None):
        remedy = "The input goes in `messages`, and the key in `headers`."
        raise config.fault(f"{slot[0]} in `body` would be sent literally. {remedy}", *place, "body")
    return with_messages(settings, config, *place)


def resolve(name: str, config: Config) -> Provider:
    kind, model_id, settings = declared(name, config)
    if kind == "python":
        return from_callable(find_function(model_id), name, config, model_id)
    provider = provider_class(kind)
    patterns = patterns_from(config.folder, settings.depends_on)
    version = version_from(name, settings.version, files_matching(name, patterns))
    if settings.url:
        return provider(Model(name, kind, model_id, settings, settings.url, version or undeclared_version(), patterns))
    url = base_url(provider, settings) if issubclass(provider, Service) else ""
    own = provider.version_of(model_id) if issubclass(provider, InProcess) else ""
    return provider(Model(name, kind, model_id, settings, url, " ".join(filter(None, (version, own))), patterns))


def callable_name(function: Callable[..., Any]) -> str:
    return str(getattr(function, "__name__", type(function).__name__)).strip("<>")


def from_callable(function: Callable[..., Any], name: str, config: Config, model_id: str | None = None) -> Provider:
    settings = _checked(name, "python", config.models.get(name) or ModelSettings.model_construct(), config)
    # An object's `version` attribute may be its library's, so attributes are read only from plain functions.
    attributes = vars(function) if inspect.isfunction(function) else {}
    own = attributes.get("depends_on") or ()
    patterns = patterns_from(config.folder, settings.depends_on)
    patterns += patterns_from(Path(), [own] if isinstance(own, str | PathLike) else own)
    module = inspect.getmodule(function)
    if model_id and hasattr(function, "predict"):  # Use the user's module that builds the estimator, not the library's.
        module = sys.modules.get(model_id.rpartition(":")[0].removesuffix(".py").rpartition("/")[2], module)
    source = getattr(module, "__file__", None)
    if patterns and source and Path(source).is_file():
        patterns += patterns_from(Path(), [source])
    files = files_matching(name, patterns)
    labels = [str(label) for label in (settings.version, attributes.get("version")) if label is not None]
    version = version_from(name, " ".join(labels), files)
    # If a file changed after the module was imported, as can happen in a notebook, the weights in memory may be older
    # than the file. The answers must then not be stored under that file's digest.
    if not version or any(max(each.st_mtime, each.st_ctime) > loaded_since(module) for each in map(Path.stat, files)):
        version = undeclared_version()
    return provider_for(
        Model(name, "python", model_id or name, settings, version=version, depends_on=patterns), function
    )


def option_limit(provider: Provider | type[Provider], settings: ModelSettings) -> int:
    return settings.max_options or provider.max_options


def configured_limits(config: Config) -> list[tuple[str, int | None, int | None]]:
    """Each model in pairs.yaml with the most options and input tokens that it takes. Runs none of the user's code."""
    limits: list[tuple[str, int | None, int | None]] = []
    for name, settings in config.models.items():
        # An entry without `model` may only hold settings for a function passed to the Python API.
        if settings.model or name.partition(":")[0] in PROVIDERS:
            provider = provider_class(_parse(name, config)[0])
            tokens = settings.max_input_tokens or provider.max_input_tokens
            limits.append((name, option_limit(provider, settings), tokens))
    return limits
