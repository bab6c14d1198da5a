"""A run to make or to read back: a model under a variant, and the cache key of each of its requests."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self
from zlib import crc32

import orjson

from pairspec.core.config import Config, ModelSettings, PromptSettings, VariantSettings
from pairspec.core.errors import PairsError
from pairspec.core.jsonfile import Json
from pairspec.items.answer_table import AnswerTable
from pairspec.items.answers import Run
from pairspec.items.formats.record import to_item, to_row
from pairspec.items.item import Item
from pairspec.runners.examples import shown_as_examples, worked_examples
from pairspec.runners.models import PROVIDERS, provider_class, with_messages
from pairspec.runners.notes import notes_on
from pairspec.runners.preflight import check_option_limits, check_template_fits
from pairspec.runners.prices import Rates, own_rates, service_rates
from pairspec.runners.prompts.chat import system_prompt
from pairspec.runners.prompts.templates import TemplateFault, shows_letters
from pairspec.runners.prompts.variants import Prompt, Reading, Variant, find_variant
from pairspec.runners.providers.base import Model, Provider, Service
from pairspec.runners.settings import (
    digest,
    header_digest,
    prompt_settings,
    reading_from,
    reading_settings,
    request_settings,
    run_name,
)
from pairspec.runners.staleness import current_reading


@dataclass
class RunPlan:
    name: str
    provider: Provider
    variant: Variant
    headers: str = ""
    """A digest of the custom headers in pairs.yaml. Empty if there are none."""

    @cached_property
    def service(self) -> bytes:
        """A digest that identifies the model: its endpoint, id, version and custom headers."""
        model = self.provider.model
        endpoint = self.provider.url if isinstance(self.provider, Service) else model.kind
        return digest(orjson.dumps([endpoint, model.id, model.version, *filter(None, [self.headers])]))

    @property
    def own_rates(self) -> Rates | None:
        price = self.provider.model.settings.price
        return own_rates(price) if price else None

    @cached_property
    def reading(self) -> int:
        """A checksum of the settings for parsing replies; 0 for the defaults.

        Stored replies are reparsed if it changes.
        """
        variant = self.variant
        if not variant.is_templated and variant.reading == Reading():
            return 0
        return crc32(orjson.dumps([variant.is_templated, reading_settings(variant.reading)]))

    def cache_keys(self, items: Iterable[Item], repeats: int = 1) -> list[list[bytes]]:
        """For each repeat, a key for each item. Any change here makes users pay again for what they have stored."""
        request, service = self.provider.request, self.service
        prompts = map(self.variant.prompt, items)
        if self.variant.is_templated:
            first = [digest(self._templated(prompt), service) for prompt in prompts]
        else:
            # A request for a score may omit the option keys, but the stored answer names one, so they are hashed too.
            first = [
                digest(orjson.dumps((request(prompt), prompt.type != "noul" and prompt.keys)), service)
                for prompt in prompts
            ]
        return [first, *([digest(b"repeat %d" % repeat, key) for key in first] for repeat in range(1, repeats))]

    def _templated(self, prompt: Prompt) -> bytes:
        """What is hashed for a templated request. The keys are sorted, unless the model is shown their letters."""
        keys = prompt.keys if shows_letters(prompt.messages) else sorted(prompt.keys)
        try:
            return orjson.dumps((self.provider.request(prompt), keys, prompt.tag))
        except TemplateFault:  # A report may cover items that the template cannot render. They were never asked.
            return b""

    def request(self, item: Item) -> Json:
        """The URL and body that are sent for the item, without the headers."""
        prompt = self.variant.prompt(item)
        if isinstance(self.provider, Service):
            return self.provider.sent([prompt])
        return {"url": None, "body": self.provider.request(prompt)}

    def left_out(self, items: Sequence[Item]) -> frozenset[str]:
        """The ids of the items that are also worked examples. They are neither asked nor scored."""
        return shown_as_examples(items, self.variant.examples)

    @cached_property
    def settings(self) -> Json:
        """The settings to store.

        They rebuild the same requests later, without a key, the environment or the user's code.
        """
        model, reading = self.provider.model, reading_settings(self.variant.reading)
        own = request_settings(model.settings) | ({"headers": self.headers} if self.headers else {})
        settings = {
            "model": vars(model) | {"settings": own},
            "variant": self.variant.name,
            "prompt": prompt_settings(self.variant.settings),
            "examples": [to_row(example) for example in self.variant.examples],
        }
        as_stored: Json = orjson.loads(orjson.dumps(settings | ({"reading": reading} if reading else {})))
        return as_stored

    @classmethod
    def from_settings(cls, name: str, settings: Json, config: Config) -> Self:
        stored = settings["model"]
        if stored["kind"] not in PROVIDERS:
            raise PairsError(f"The run '{name}' was made by a newer pairs. Upgrade pairs, or name other runs with -m.")
        current, given = config.models.get(stored["name"]), dict(stored["settings"])
        headers = given.pop("headers", "")
        own = ModelSettings.model_construct(**given, price=current.price if current else None)
        provider = provider_class(stored["kind"])(Model(**stored | {"settings": own}))
        prompt, examples = VariantSettings.model_construct(**settings["prompt"]), map(to_item, settings["examples"])
        reading = current_reading(name, settings, provider, headers, config)
        reading = reading or reading_from(provider, PromptSettings.model_construct(**settings.get("reading", {})))
        return cls(name, provider, _variant(settings["variant"], prompt, provider, list(examples), reading), headers)

    def as_run(self, tables: Sequence[AnswerTable], items: Sequence[Item], left_out: frozenset[str]) -> Run:
        """The run to report. `tables` has the answers of each repeat."""
        answers, *repeats = tables
        model = self.provider.model
        prompt = request_settings(model.settings) | prompt_settings(self.variant.settings)
        prompt |= reading_settings(self.variant.reading)
        if self.provider.is_chat_service and not self.variant.messages:
            system = self.variant.settings.system or self.variant.system
            prompt["system"] = system_prompt(Prompt("", system=system, advice=prompt.pop("advice", None)))
        served = next(iter(answers.distinct("served")), None)
        rates = service_rates(self.provider, served) if isinstance(self.provider, Service) else None
        run = Run(
            name=self.name,
            model=model.name,
            variant=self.variant.name,
            version=model.version or None,
            answers=answers,
            repeats=list(filter(None, repeats)),
            baseline=self.provider.baseline,
            prompt=orjson.loads(orjson.dumps(prompt)),
            price=rates.per_million() if rates else None,
            left_out=left_out,
        )
        run.notes = list(notes_on(run, self.provider, self.variant, items)) if answers else []
        return run


def _variant(
    name: str, settings: VariantSettings, provider: Provider, examples: Sequence[Item], reading: Reading
) -> Variant:
    own = provider.model.settings
    messages = (settings.messages or own.messages) if provider.takes_messages else None
    system = None if messages and settings.messages else own.system
    is_templated = provider.template(Prompt("", messages=messages)) is not None
    return Variant(name, settings, system, examples, messages, reading, is_templated)


def plan_run(provider: Provider, variant: str, config: Config, items: Sequence[Item], is_dev: bool = False) -> RunPlan:
    """Plan a model under a variant. Raises if either cannot take the items."""
    settings, own = with_messages(find_variant(variant, config), config, "variants", variant), provider.model.settings
    examples = worked_examples(Path(settings.examples), items, is_dev) if settings.examples else []
    check_option_limits(provider, items)
    if settings.descriptions and not any(key in settings.descriptions for item in items for key in item.keys):
        raise PairsError(f"No item has any option that variant '{variant}' describes. Check its keys in pairs.yaml.")
    ready = _variant(variant, settings, provider, examples, reading_from(provider, settings, own))
    plan = RunPlan(run_name(provider.model.name, variant), provider, ready, header_digest(own))
    if plan.variant.is_templated:
        check_template_fits(plan.name, plan.request, items, withholds_input=settings.withhold_input)
    return plan
