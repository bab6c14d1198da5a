"""A run: a model under a prompt, and the address in the store of each of its requests."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Any

import orjson

from pairspec.config import Config, ModelSettings, VariantSettings
from pairspec.items.answers import Answer, Run
from pairspec.items.errors import InputError, PairsError, Problem
from pairspec.items.item import Item
from pairspec.items.read import load_items
from pairspec.items.record import to_item, to_row
from pairspec.runners.adapter import Adapter, Json, Model, Service
from pairspec.runners.lettered import ChatService, system_prompt
from pairspec.runners.models import adapter_class, option_limit
from pairspec.runners.prices import Rates, own_rates, service_rates
from pairspec.runners.prompts import Prompt, Task, find_variant

# The settings that change what is asked. The others only say how fast, and at what price.
_SHAPING = {"system", "body", "max_tokens"}


def _digest(data: bytes, key: bytes = b"") -> bytes:
    return blake2b(key + data, digest_size=16).digest()


def repeat_address(address: bytes, repeat: int) -> bytes:
    return _digest(b"repeat %d" % repeat, address) if repeat else address


@dataclass
class RunPlan:
    name: str
    adapter: Adapter
    variant: str
    prompt: Prompt

    @cached_property
    def service(self) -> bytes:
        model = self.adapter.model
        endpoint = self.adapter.url if isinstance(self.adapter, Service) else model.kind
        return _digest(orjson.dumps([endpoint, model.id, model.fingerprint]))

    @property
    def own_rates(self) -> Rates | None:
        price = self.adapter.model.settings.price
        return own_rates(price) if price else None

    def addresses(self, items: Iterable[Item]) -> list[bytes]:
        request, service = self.adapter.request, self.service
        # A rubric's request may leave its keys out, and a stored answer names one.
        return [
            _digest(orjson.dumps((request(task), task.type != "noul" and task.keys)), service)
            for task in map(self.prompt.task, items)
        ]

    def recipe(self) -> Json:
        """What it takes to build the same requests later, with no key, environment or code of the user's."""
        model = self.adapter.model
        return {
            "model": asdict(model) | {"settings": _changed(model.settings, _SHAPING)},
            "variant": self.variant,
            "prompt": _changed(self.prompt.variant),
            "examples": [to_row(example) for example in self.prompt.examples],
        }

    def as_run(self, answers: dict[str, Answer], repeats: list[dict[str, Answer]]) -> Run:
        prompt = _changed(self.prompt.variant) | _changed(self.adapter.model.settings, _SHAPING)
        if isinstance(self.adapter, ChatService):
            system = self.prompt.variant.system or self.prompt.system
            prompt["system"] = system_prompt(Task("", system=system, advice=prompt.pop("advice", None)))
        served = next((answer.served for answer in answers.values() if answer.served), None)
        rates = service_rates(self.adapter, served) if isinstance(self.adapter, Service) else None
        return Run(
            name=self.name,
            model=self.adapter.model.name,
            variant=self.variant,
            answers=answers,
            repeats=repeats,
            baseline=self.adapter.baseline,
            prompt=prompt,
            price=rates.per_million() if rates else None,
        )


def _changed(settings: ModelSettings | VariantSettings, names: Iterable[str] | None = None) -> Json:
    fields = type(settings).model_fields
    values = {name: getattr(settings, name) for name in sorted(names or fields)}
    return {name: value for name, value in values.items() if value != fields[name].default}


def plan_run(adapter: Adapter, variant: str, config: Config, items: Sequence[Item]) -> RunPlan:
    settings = find_variant(variant, config)
    examples = _worked_examples(Path(settings.examples), items) if settings.examples else []
    name = adapter.model.name if variant == "default" else f"{adapter.model.name}@{variant}"
    _check_limits(adapter, items)
    if settings.descriptions and not any(key in settings.descriptions for item in items for key in item.keys):
        raise PairsError(f"No item has any option that variant '{variant}' describes. Check its keys in pairs.yaml.")
    return RunPlan(name, adapter, variant, Prompt(settings, adapter.model.settings.system, examples))


def plan_from_recipe(name: str, recipe: Json, config: Config) -> RunPlan:
    stored: dict[str, Any] = recipe["model"]
    current = config.models.get(stored["name"])
    settings = ModelSettings.model_construct(**stored["settings"], price=current.price if current else None)
    adapter = adapter_class(stored["kind"])(replace(Model(**stored), settings=settings))
    examples = [to_item(row) for row in recipe["examples"]]
    prompt = Prompt(VariantSettings.model_construct(**recipe["prompt"]), settings.system, examples)
    return RunPlan(name, adapter, recipe["variant"], prompt)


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


def _check_limits(adapter: Adapter, items: Sequence[Item]) -> None:
    model = adapter.model
    most = option_limit(adapter, model.settings)
    levels = model.settings.max_options or min(most, adapter.max_levels)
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
