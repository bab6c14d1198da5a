"""From a name given to `-m`, or a callable, to a provider."""

import glob
import inspect
import pkgutil
from collections.abc import Callable, Iterable, Iterator
from hashlib import file_digest, sha256
from os import PathLike
from pathlib import Path
from typing import Any

from pairspec.core.config import Config, ModelSettings
from pairspec.core.errors import PairsError
from pairspec.core.text import suggest
from pairspec.runners.credentials import base_url
from pairspec.runners.providers.base import InProcess, Model, Provider, Service
from pairspec.runners.providers.local.python import Function, find_function

# Named rather than imported, so that a command loads only those that it uses.
PROVIDERS = {
    "anthropic": "anthropic:Claude",
    "decisions": "decisions:Decisions",
    "embed": "local.embed:Embed",
    "first": "local.baselines:First",
    "jev": "jev:SystemOne",
    "keyword": "local.baselines:Keyword",
    "local": "local.huggingface:Local",
    "openai": "openai:Chat",
    "python": "local.python:Function",
    "random": "local.baselines:Random",
    "tev": "tev:Tev",
}
_USUAL_PREFIXES = {"claude": "anthropic", "gpt": "openai", "jev": "jev"}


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


def resolve(name: str, config: Config) -> Provider:
    kind, model_id, settings = _parse(name, config)
    if kind == "python":
        return from_callable(find_function(model_id), name, config, model_id)
    provider = provider_class(kind)
    url = base_url(provider, settings) if issubclass(provider, Service) else ""
    declared = _version(name, settings.version, _files(name, settings.depends_on, config.folder))
    own = provider.version_of(model_id) if issubclass(provider, InProcess) else ""
    return provider(Model(name, kind, model_id, settings, url, " ".join(filter(None, (declared, own)))))


def callable_name(function: Callable[..., Any]) -> str:
    return str(getattr(function, "__name__", type(function).__name__)).strip("<>")


def from_callable(function: Callable[..., Any], name: str, config: Config, model_id: str | None = None) -> Provider:
    settings = config.models.get(name) or ModelSettings.model_construct()
    # An object's own `version` may be that of its library, so only a function's attributes declare anything.
    attributes = vars(function) if inspect.isfunction(function) else {}
    patterns = attributes.get("depends_on") or ()
    files = _files(name, settings.depends_on, config.folder)
    files += _files(name, [patterns] if isinstance(patterns, str | PathLike) else patterns, Path())
    source = getattr(inspect.getmodule(function), "__file__", None)
    if files and source and Path(source).is_file():
        files.append(Path(source))
    labels = [str(label) for label in (settings.version, attributes.get("version")) if label is not None]
    version = _version(name, " ".join(labels), files) or Function.version_of(name)
    return Function(Model(name, "python", model_id or name, settings, version=version), function)


def _files(name: str, patterns: Iterable[str | PathLike[str]], folder: Path) -> list[Path]:
    files = []
    for pattern in patterns:
        path = folder / Path(pattern).expanduser()
        matches = [path] if path.exists() else sorted(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
        if not (found := [file for match in matches for file in _files_in(match)]):
            raise PairsError(f"{name} depends on {path}, where there is no file. Correct its `depends_on`.")
        files += found
    return files


def _files_in(path: Path) -> Iterator[Path]:
    if path.is_dir():
        for entry in sorted(path.iterdir()):
            # These change without the model changing.
            if entry.name not in ("__pycache__", ".git", ".pairs"):
                yield from _files_in(entry)
    elif path.is_file():
        yield path
        # SQLite keeps its latest changes in a second file.
        if (log := path.with_name(f"{path.name}-wal")).is_file() and log.stat().st_size:
            yield log


def _version(name: str, label: str | None, files: list[Path]) -> str:
    """The label, and a digest of the files' content."""
    digest = sha256()
    for path in files:
        try:
            with path.open("rb") as file:
                digest.update(file_digest(file, "sha256").digest())
        except OSError as error:
            raise PairsError(f"{name} depends on {path}, which cannot be read: {error.strerror}. Check it.") from None
    return " ".join(filter(None, (label, f"files:{digest.hexdigest()[:16]}" if files else "")))


def option_limit(provider: Provider | type[Provider], settings: ModelSettings) -> int:
    return settings.max_options or provider.max_options


def configured_limits(config: Config) -> list[tuple[str, int | None, int | None]]:
    """Each model in pairs.yaml with the most options and input tokens that it takes. Runs none of the user's code."""
    limits: list[tuple[str, int | None, int | None]] = []
    for name, settings in config.models.items():
        # An entry with a name alone may hold the settings of a callable.
        if settings.model or name.partition(":")[0] in PROVIDERS:
            provider = provider_class(_parse(name, config)[0])
            tokens = settings.max_input_tokens or provider.max_input_tokens
            limits.append((name, option_limit(provider, settings), tokens))
    return limits
