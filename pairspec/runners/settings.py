"""A run's settings in the form that the store keeps them. Changing that form breaks existing stores."""

from collections.abc import Iterable
from hashlib import blake2b

import orjson

from pairspec.core.config import ModelSettings, PromptSettings, VariantSettings
from pairspec.core.jsonfile import Json
from pairspec.runners.prompts.variants import Reading
from pairspec.runners.providers.base import Provider

# A model's other settings, such as its rate limit and price, affect neither the request nor how the reply is parsed.
_IN_REQUEST = ("system", "body", "max_tokens", "messages")
_READING = ("answer", "probs", "labels")


def digest(data: bytes, key: bytes = b"") -> bytes:
    return blake2b(key + data, digest_size=16).digest()


def run_name(model: str, variant: str) -> str:
    return model if variant == "default" else f"{model}@{variant}"


def _non_default(settings: PromptSettings, names: Iterable[str]) -> Json:
    fields = type(settings).model_fields
    values = {name: getattr(settings, name) for name in sorted(names)}
    return {name: value for name, value in values.items() if value != fields[name].default}


def request_settings(settings: ModelSettings) -> Json:
    """The settings of a model that change its requests, without those left at their defaults."""
    return _non_default(settings, _IN_REQUEST)


def prompt_settings(settings: VariantSettings) -> Json:
    """The settings of a variant that change its requests, without those left at their defaults."""
    return _non_default(settings, VariantSettings.model_fields.keys() - _READING)


def reading_settings(reading: Reading) -> Json:
    values = zip(_READING, (reading.answer, reading.probs, dict(reading.labels)), strict=True)
    return {name: value for name, value in values if value}


def reading_from(provider: Provider, *settings: PromptSettings) -> Reading:
    """Take each of `answer`, `probs` and `labels` from the first settings that give it."""
    if not (provider.takes_messages or provider.reads_results):
        return Reading()
    answer, probs, labels = (
        next((value for each in settings if (value := getattr(each, name)) is not None), None) for name in _READING
    )
    return Reading(answer or "", probs or "", tuple((labels or {}).items()))


def header_digest(settings: ModelSettings) -> str:
    """Headers can select the model, so they count as settings. They can also hold a key, so only a digest is kept."""
    return digest(orjson.dumps(sorted(settings.headers.items()))).hex() if settings.headers else ""
