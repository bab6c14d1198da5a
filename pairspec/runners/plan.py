"""A run to make or to read back: a model under a variant, and the cache key of each of its requests."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Self

import orjson

from pairspec.core.config import Config, ModelSettings, VariantSettings
from pairspec.core.errors import InputError, PairsError, Problem
from pairspec.core.jsonfile import Json
from pairspec.items.answers import Answer, Run
from pairspec.items.formats.read import load_items
from pairspec.items.formats.record import to_item, to_row
from pairspec.items.item import Item
from pairspec.runners.models import PROVIDERS, option_limit, provider_class
from pairspec.runners.prices import Rates, own_rates, service_rates
from pairspec.runners.prompts.chat import system_prompt
from pairspec.runners.prompts.variants import Prompt, Variant, find_variant
from pairspec.runners.providers.base import Model, Provider, Service
from pairspec.runners.providers.chat import ChatService

# The settings that change what is asked. The others only say how fast, and at what price.
_SHAPING = {"system", "body", "max_tokens"}


def _digest(data: bytes, key: bytes = b"") -> bytes:
    return blake2b(key + data, digest_size=16).digest()


@dataclass
class RunPlan:
    name: str
    provider: Provider
    variant: Variant

    @cached_property
    def service(self) -> bytes:
        """Stands for the model: where it is, its id and its version."""
        model = self.provider.model
        endpoint = self.provider.url if isinstance(self.provider, Service) else model.kind
        return _digest(orjson.dumps([endpoint, model.id, model.version]))

    @property
    def own_rates(self) -> Rates | None:
        price = self.provider.model.settings.price
        return own_rates(price) if price else None

    def cache_keys(self, items: Iterable[Item], repeats: int = 1) -> list[list[bytes]]:
        """For each repeat, a key for each item. Any change here makes users pay again for what they have stored."""
        request, service = self.provider.request, self.service
        # A rubric's request may leave its keys out, and a stored answer names one.
        first = [
            _digest(orjson.dumps((request(prompt), prompt.type != "noul" and prompt.keys)), service)
            for prompt in map(self.variant.prompt, items)
        ]
        return [first, *([_digest(b"repeat %d" % repeat, key) for key in first] for repeat in range(1, repeats))]

    def request(self, item: Item) -> Json:
        """What is sent for the item, but for the headers."""
        url = self.provider.url if isinstance(self.provider, Service) else None
        return {"url": url, "body": self.provider.request(self.variant.prompt(item))}

    @cached_property
    def settings(self) -> Json:
        """What it takes to build the same requests later, with no key, environment or code of the user's."""
        model = self.provider.model
        settings = {
            "model": vars(model) | {"settings": _changed(model.settings, _SHAPING)},
            "variant": self.variant.name,
            "prompt": _changed(self.variant.settings),
            "examples": [to_row(example) for example in self.variant.examples],
        }
        as_stored: Json = orjson.loads(orjson.dumps(settings))
        return as_stored

    @classmethod
    def from_settings(cls, name: str, settings: Json, config: Config) -> Self:
        stored = settings["model"]
        if stored["kind"] not in PROVIDERS:
            raise PairsError(f"The run '{name}' was made by a newer pairs. Upgrade pairs, or name other runs with -m.")
        current = config.models.get(stored["name"])
        own = ModelSettings.model_construct(**stored["settings"], price=current.price if current else None)
        provider = provider_class(stored["kind"])(Model(**stored | {"settings": own}))
        prompt, examples = VariantSettings.model_construct(**settings["prompt"]), map(to_item, settings["examples"])
        return cls(name, provider, Variant(settings["variant"], prompt, own.system, list(examples)))

    def as_run(self, answers: dict[str, Answer], repeats: list[dict[str, Answer]]) -> Run:
        model = self.provider.model
        prompt = _changed(self.variant.settings) | _changed(model.settings, _SHAPING)
        if isinstance(self.provider, ChatService):
            system = self.variant.settings.system or self.variant.system
            prompt["system"] = system_prompt(Prompt("", system=system, advice=prompt.pop("advice", None)))
        served = next((answer.served for answer in answers.values() if answer.served), None)
        rates = service_rates(self.provider, served) if isinstance(self.provider, Service) else None
        return Run(
            name=self.name,
            model=model.name,
            variant=self.variant.name,
            version=model.version or None,
            answers=answers,
            repeats=repeats,
            baseline=self.provider.baseline,
            prompt=prompt,
            price=rates.per_million() if rates else None,
        )


def _changed(settings: ModelSettings | VariantSettings, names: Iterable[str] | None = None) -> Json:
    fields = type(settings).model_fields
    values = {name: getattr(settings, name) for name in sorted(names or fields)}
    return {name: value for name, value in values.items() if value != fields[name].default}


def plan_run(provider: Provider, variant: str, config: Config, items: Sequence[Item]) -> RunPlan:
    """Raises where the model or the variant cannot take the items."""
    settings = find_variant(variant, config)
    examples = _worked_examples(Path(settings.examples), items) if settings.examples else []
    name = provider.model.name if variant == "default" else f"{provider.model.name}@{variant}"
    _check_limits(provider, items)
    if settings.descriptions and not any(key in settings.descriptions for item in items for key in item.keys):
        raise PairsError(f"No item has any option that variant '{variant}' describes. Check its keys in pairs.yaml.")
    return RunPlan(name, provider, Variant(variant, settings, provider.model.settings.system, examples))


def _worked_examples(path: Path, items: Sequence[Item]) -> list[Item]:
    if not path.exists():
        raise PairsError(f"Worked examples are read from {path}, which does not exist. Put labelled items there.")
    examples = load_items([path])
    tested = {_loosely(item): item for item in items}
    leaks = [
        Problem(f"this example is also the test item '{tested[text].id}'. Remove one.", example.file, example.line)
        for example in examples
        if (text := _loosely(example)) in tested
    ]
    if leaks:
        raise InputError(leaks)
    if not {example.question for example in examples} & {item.question for item in items}:
        raise PairsError(f"No example in {path} asks the question of any test item. Give them the same `question`.")
    return examples


def _loosely(item: Item) -> str:
    return " ".join(item.text.casefold().split())


def _check_limits(provider: Provider, items: Sequence[Item]) -> None:
    model = provider.model
    most = option_limit(provider, model.settings)
    levels = model.settings.max_options or min(most, provider.max_levels)
    problems = [
        Problem(
            f"'{item.id}' has {len(item.options)} options, and {model.name} takes {limit}. "
            "Leave the item out or use another model.",
            item.file,
            item.line,
        )
        for item in items
        if len(item.options) > (limit := levels if item.type == "score" else most)
    ]
    if problems:
        raise InputError(problems)
