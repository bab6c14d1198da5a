"""Comparing a stored run with the model as it is now. Nothing here runs the user's code or needs a key."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pairspec.core.config import Config, ModelSettings
from pairspec.core.errors import PairsError
from pairspec.core.jsonfile import Json
from pairspec.items.formats.read import load_items
from pairspec.items.item import Item
from pairspec.runners.credentials import base_url
from pairspec.runners.models import declared, with_messages
from pairspec.runners.prompts.variants import Reading, Variant, find_variant
from pairspec.runners.providers.base import InProcess, Model, Provider, Service
from pairspec.runners.settings import header_digest, prompt_settings, reading_from, request_settings, run_name
from pairspec.runners.versions import files_matching, patterns_from, version_from

# In a model's version, the user's label may be followed by a digest of its files and one of its `local:` folder.
_DIGESTS = r"(?: files:[0-9a-f]{16})?(?: [0-9a-f]{16})?"


def what_changed(name: str, provider: Provider, variant: Variant, headers: str, config: Config) -> str | None:
    """What has changed since the stored run was made, as a phrase for a message.

    None if nothing has, or if the change cannot be seen because the files or the entry in pairs.yaml are missing.
    Also None for an earlier or renamed run, which is kept as a record of the model as it was.
    """
    model = provider.model
    if name != run_name(model.name, variant.name):
        return None
    entry = config.models.get(model.name)
    if model.reuses_answers:
        if entry and _version_differs(model, entry):
            return "its `version`"
        # A `python:` model lists more files after those from pairs.yaml: its function's own, and its module.
        patterns = patterns_from(config.folder, entry.depends_on) if entry else []
        patterns += model.depends_on[len(patterns) :]
        with suppress(PairsError):
            if version_from(name, None, files_matching(name, patterns)) not in model.version:
                return "a file that it depends on" if patterns == list(model.depends_on) else "its `depends_on`"
        if isinstance(provider, InProcess) and provider.version_of(model.id) not in model.version:
            return "its folder"
    with suppress(PairsError):
        if entry and _names_a_model(entry, model) and _entry_differs(provider, headers, config):
            return "its entry in pairs.yaml"
    with suppress(PairsError):
        now = config.variants.get(variant.name)
        if now and prompt_settings(with_messages(now, config)) != prompt_settings(variant.settings):
            return "its variant in pairs.yaml"
    with suppress(PairsError):
        if (path := variant.settings.examples) and _shown(load_items([Path(path)])) != _shown(variant.examples):
            return "a worked example"
    return None


def current_reading(name: str, stored: Json, provider: Provider, headers: str, config: Config) -> Reading | None:
    """How pairs.yaml now says to parse a stored run's replies. None if its entry no longer describes that run.

    This lets a user correct `answer`, `probs` or `labels` without calling the model again.
    """
    model = provider.model
    entry = config.models.get(model.name)
    # The same labels may have meant something else to an earlier run or another version.
    if entry is None or name != run_name(model.name, stored["variant"]) or _version_differs(model, entry):
        return None
    # Worked examples are written with the model's labels, so new labels would change the requests too.
    if stored["examples"] and (model.kind == "http" or model.settings.messages or "messages" in stored["prompt"]):
        return None
    with suppress(PairsError):
        variant = with_messages(find_variant(stored["variant"], config), config)
        is_other_model = _names_a_model(entry, model) and _entry_differs(provider, headers, config)
        if not is_other_model and prompt_settings(variant) == stored["prompt"]:
            return reading_from(provider, variant, entry)
    return None


def _version_differs(model: Model, entry: ModelSettings) -> bool:
    # A function can add a label of its own, which cannot be known without importing it.
    rest = "(?: .*)?" if model.kind == "python" else _DIGESTS
    return bool(entry.version and not re.fullmatch(re.escape(entry.version) + rest, model.version, re.DOTALL))


def _names_a_model(entry: ModelSettings, model: Model) -> bool:
    """False for an entry that only holds the settings of a function passed to the Python API."""
    return bool(entry.model) or model.kind != "python"


def _entry_differs(provider: Provider, headers: str, config: Config) -> bool:
    """Whether the entry in pairs.yaml would now send other requests, or send them elsewhere."""
    model = provider.model
    kind, model_id, entry = declared(model.name, config)
    # An address from the environment is not compared, since a report is often made without those variables.
    address = entry.url or model.base_url
    if entry.base_url and isinstance(provider, Service):
        address = base_url(type(provider), entry)
    now = kind, model_id, address, header_digest(entry), request_settings(entry)
    return now != (model.kind, model.id, model.base_url, headers, request_settings(model.settings))


def _shown(examples: Sequence[Item]) -> list[tuple[str, str]]:
    return [(example.digest, example.gold) for example in examples]
