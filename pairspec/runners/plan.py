"""A run to make or to read back: a model under a variant, and the cache key of each of its requests."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Self
from zlib import crc32

import orjson

from pairspec.core.config import Config, ModelSettings, PromptSettings, VariantSettings
from pairspec.core.errors import InputError, PairsError, Problem
from pairspec.core.jsonfile import Json
from pairspec.items.answer_table import AnswerTable
from pairspec.items.answers import Run
from pairspec.items.formats.record import to_item, to_row
from pairspec.items.item import Item
from pairspec.runners.examples import shown_as_examples, worked_examples
from pairspec.runners.models import PROVIDERS, declared, option_limit, provider_class, with_messages
from pairspec.runners.notes import notes_on
from pairspec.runners.prices import Rates, own_rates, service_rates
from pairspec.runners.prompts.chat import system_prompt
from pairspec.runners.prompts.templates import TemplateFault, shows_letters
from pairspec.runners.prompts.variants import Prompt, Reading, Variant, find_variant
from pairspec.runners.providers.base import InProcess, Model, Provider, Service
from pairspec.runners.versions import files_matching, version_from

# The settings that change what is asked, and how replies are read. The others only say how fast, and at what price.
_SHAPING = {"system", "body", "max_tokens", "messages"}
_READING = ("answer", "probs", "labels")


def _digest(data: bytes, key: bytes = b"") -> bytes:
    return blake2b(key + data, digest_size=16).digest()


@dataclass
class RunPlan:
    name: str
    provider: Provider
    variant: Variant
    headers: str = ""
    """A digest of the user's own, which may choose the model and may hold a key."""

    @cached_property
    def service(self) -> bytes:
        """Stands for the model: where it is, its id and its version."""
        model = self.provider.model
        endpoint = self.provider.url if isinstance(self.provider, Service) else model.kind
        return _digest(orjson.dumps([endpoint, model.id, model.version, *filter(None, [self.headers])]))

    @property
    def own_rates(self) -> Rates | None:
        price = self.provider.model.settings.price
        return own_rates(price) if price else None

    @cached_property
    def reading(self) -> int:
        """Stands for how its replies are read; 0 for the usual way. An answer that was read otherwise is read again."""
        variant = self.variant
        if not variant.is_templated and variant.reading == Reading():
            return 0
        return crc32(orjson.dumps([variant.is_templated, _stored(variant.reading)]))

    def cache_keys(self, items: Iterable[Item], repeats: int = 1) -> list[list[bytes]]:
        """For each repeat, a key for each item. Any change here makes users pay again for what they have stored."""
        request, service = self.provider.request, self.service
        prompts = map(self.variant.prompt, items)
        if self.variant.is_templated:
            first = [_digest(self._templated(prompt), service) for prompt in prompts]
        else:
            # A rubric's request may leave its keys out, and a stored answer names one.
            first = [
                _digest(orjson.dumps((request(prompt), prompt.type != "noul" and prompt.keys)), service)
                for prompt in prompts
            ]
        return [first, *([_digest(b"repeat %d" % repeat, key) for key in first] for repeat in range(1, repeats))]

    def _templated(self, prompt: Prompt) -> bytes:
        """The request, and what its reply is read against. The options' order counts only where it is sent."""
        keys = prompt.keys if shows_letters(prompt.messages) else sorted(prompt.keys)
        try:
            return orjson.dumps((self.provider.request(prompt), keys, prompt.tag))
        except TemplateFault:  # A report may cover items that the template does not fit. None was ever asked.
            return b""

    def request(self, item: Item) -> Json:
        """What is sent for the item, but for the headers."""
        prompt = self.variant.prompt(item)
        if isinstance(self.provider, Service):
            return self.provider.sent([prompt])
        return {"url": None, "body": self.provider.request(prompt)}

    def left_out(self, items: Sequence[Item]) -> frozenset[str]:
        """The ids of the items that it shows as worked examples, and so is neither asked nor scored on."""
        return shown_as_examples(items, self.variant.examples)

    @cached_property
    def settings(self) -> Json:
        """What it takes to build the same requests later, with no key, environment or code of the user's."""
        model, reading = self.provider.model, _stored(self.variant.reading)
        own = _changed(model.settings, _SHAPING) | ({"headers": self.headers} if self.headers else {})
        settings = {
            "model": vars(model) | {"settings": own},
            "variant": self.variant.name,
            "prompt": _changed(self.variant.settings),
            "examples": [to_row(example) for example in self.variant.examples],
        }
        as_stored: Json = orjson.loads(orjson.dumps(settings | ({"reading": reading} if reading else {})))
        return as_stored

    @classmethod
    def from_settings(cls, name: str, settings: Json, config: Config) -> Self:
        stored = settings["model"]
        if stored["kind"] not in PROVIDERS:
            raise PairsError(f"The run '{name}' was made by a newer pairs. Upgrade pairs, or name other runs with -m.")
        current, shaping = config.models.get(stored["name"]), dict(stored["settings"])
        headers = shaping.pop("headers", "")
        own = ModelSettings.model_construct(**shaping, price=current.price if current else None)
        provider = provider_class(stored["kind"])(Model(**stored | {"settings": own}))
        prompt, examples = VariantSettings.model_construct(**settings["prompt"]), map(to_item, settings["examples"])
        reading = _current_reading(name, settings, provider, config)
        reading = reading or _reading(provider, PromptSettings.model_construct(**settings.get("reading", {})))
        return cls(name, provider, _variant(settings["variant"], prompt, provider, list(examples), reading), headers)

    def as_run(self, tables: Sequence[AnswerTable], items: Sequence[Item], left_out: frozenset[str]) -> Run:
        """`tables` holds the answers of each repeat."""
        answers, *repeats = tables
        model = self.provider.model
        prompt = _changed(model.settings, _SHAPING) | _changed(self.variant.settings) | _stored(self.variant.reading)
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


def _changed(settings: ModelSettings | VariantSettings, names: Iterable[str] | None = None) -> Json:
    fields = type(settings).model_fields
    values = {name: getattr(settings, name) for name in sorted(names or fields.keys() - _READING)}
    return {name: value for name, value in values.items() if value != fields[name].default}


def _reading(provider: Provider, *settings: PromptSettings) -> Reading:
    """Each part from the first of the settings that gives it."""
    if not (provider.takes_messages or provider.reads_results):
        return Reading()
    answer, probs, labels = (
        next((value for each in settings if (value := getattr(each, name)) is not None), None) for name in _READING
    )
    return Reading(answer or "", probs or "", tuple((labels or {}).items()))


def _stored(reading: Reading) -> Json:
    values = zip(_READING, (reading.answer, reading.probs, dict(reading.labels)), strict=True)
    return {name: value for name, value in values if value}


def _current_reading(run: str, settings: Json, provider: Provider, config: Config) -> Reading | None:
    """What pairs.yaml now says of reading a stored run's replies, if it still describes that run."""
    model, name = provider.model, settings["variant"]
    # An earlier run, or another version, may have meant something else by the same labels.
    if model.name not in config.models or run != _run_name(provider, name):
        return None
    if (version := config.models[model.name].version) and not f"{model.version} ".startswith(f"{version} "):
        return None
    # Worked examples are written with the labels, so there the reading shapes the request.
    if settings["examples"] and (model.kind == "http" or model.settings.messages or "messages" in settings["prompt"]):
        return None
    with suppress(PairsError):
        own, variant = config.models[model.name], with_messages(find_variant(name, config), config)
        if own.model or model.kind != "python":
            kind, model_id, own = declared(model.name, config)
            if (kind, model_id, own.url or model.base_url) != (model.kind, model.id, model.base_url):
                return None
        if (_changed(own, _SHAPING), _changed(variant)) == (_changed(model.settings, _SHAPING), settings["prompt"]):
            return _reading(provider, variant, own)
    return None


def what_changed(run: str, settings: Json, config: Config) -> str | None:
    """What is no longer as it was when the latest run of a name was made. Runs none of the user's code.

    None also where that cannot be told, as when the model's files or its entry in pairs.yaml are not here.
    """
    plan = RunPlan.from_settings(run, settings, config)
    provider, model, variant = plan.provider, plan.provider.model, plan.variant.name
    if run != _run_name(provider, variant):
        return None
    own = config.models.get(model.name)
    if not model.is_asked_afresh:
        if own and own.version and not f"{model.version} ".startswith(f"{own.version} "):
            return "its `version`"
        with suppress(PairsError):
            if version_from(run, None, files_matching(run, model.depends_on)) not in model.version:
                return "a file that it depends on"
        if isinstance(provider, InProcess) and provider.version_of(model.id) not in model.version:
            return "its folder"
    with suppress(PairsError):
        if own and (own.model or model.kind != "python"):
            kind, model_id, own = declared(model.name, config)
            if (kind, model_id, _changed(own, _SHAPING)) != (model.kind, model.id, _changed(model.settings, _SHAPING)):
                return "its entry in pairs.yaml"
        if (
            variant in config.variants
            and _changed(with_messages(config.variants[variant], config)) != settings["prompt"]
        ):
            return "its variant in pairs.yaml"
    return None


def _variant(
    name: str, settings: VariantSettings, provider: Provider, examples: Sequence[Item], reading: Reading
) -> Variant:
    own = provider.model.settings
    messages = (settings.messages or own.messages) if provider.takes_messages else None
    system = None if messages and settings.messages else own.system
    is_templated = provider.template(Prompt("", messages=messages)) is not None
    return Variant(name, settings, system, examples, messages, reading, is_templated)


def _run_name(provider: Provider, variant: str) -> str:
    return provider.model.name if variant == "default" else f"{provider.model.name}@{variant}"


def header_digest(provider: Provider) -> str:
    headers = provider.model.settings.headers
    return _digest(orjson.dumps(sorted(headers.items()))).hex() if headers else ""


def plan_run(provider: Provider, variant: str, config: Config, items: Sequence[Item], is_dev: bool = False) -> RunPlan:
    """Raises where the model or the variant cannot take the items."""
    settings, own = with_messages(find_variant(variant, config), config, "variants", variant), provider.model.settings
    examples = worked_examples(Path(settings.examples), items, is_dev) if settings.examples else []
    _check_limits(provider, items)
    if settings.descriptions and not any(key in settings.descriptions for item in items for key in item.keys):
        raise PairsError(f"No item has any option that variant '{variant}' describes. Check its keys in pairs.yaml.")
    ready = _variant(variant, settings, provider, examples, _reading(provider, settings, own))
    plan = RunPlan(_run_name(provider, variant), provider, ready, header_digest(provider))
    if plan.variant.is_templated:
        _check_template(plan, items)
    return plan


def _check_template(plan: RunPlan, items: Sequence[Item]) -> None:
    """Before anything is paid for: it fits every item, and inputs that differ do not all come out the same."""
    problems: dict[str, Problem] = {}
    for item in items:
        try:
            plan.request(item)
        except TemplateFault as error:
            problems.setdefault(str(error), Problem(f"for '{item.id}' and {plan.name}, {error}", item.file, item.line))
    if problems:
        raise InputError(problems.values())
    states = {item.text: item.state for item in items}
    if len(states) > 1 and not plan.variant.settings.withhold_input:
        requests = (plan.request(replace(items[0], state=state)) for state in states.values())
        with suppress(TemplateFault):
            first = next(requests)
            if all(request == first for request in requests):
                raise PairsError(
                    f"{plan.name} would be sent the same request for every input. "
                    "Use {{ state }} in its template, or the fields in which the inputs differ."
                )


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
