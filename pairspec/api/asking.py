"""Calling models: the step that `run`, `lint --judge` and `draft` share."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from pairspec.api.evidence import evidence_of
from pairspec.api.inputs import DEFAULT_STORE, PathName, listed
from pairspec.config import Config, load_config
from pairspec.items.answers import Evidence
from pairspec.items.errors import PairsError
from pairspec.items.item import Item
from pairspec.runners.adapter import Adapter
from pairspec.runners.caller import Caller
from pairspec.runners.models import from_callable, resolve
from pairspec.runners.plan import RunPlan, plan_run
from pairspec.runners.prompts import expand_variants, variant_names
from pairspec.runners.store import Store
from pairspec.runners.watcher import Watcher

Model = str | Callable[..., Any]
Models = Model | Iterable[Model] | Mapping[str, Callable[..., Any]]


@contextmanager
def calling(
    store: PathName = DEFAULT_STORE, watcher: Watcher | None = None, *, dry: bool = False, **limits: Any
) -> Iterator[Caller]:
    """A `Caller` on an open store. `limits` are its fields, such as `max_cost`."""
    for name in ("concurrency", "rpm"):
        if limits.get(name) is not None and not limits[name] > 0:
            raise PairsError(f"{name} is {limits[name]}. Give a number above 0.")
    if limits.get("max_cost") is not None and not limits["max_cost"] >= 0:
        raise PairsError(f"max_cost is {limits['max_cost']}. Give an amount from 0 up.")
    with closing(Store(Path(store), create=not dry)) as opened:
        yield Caller(store=opened, watcher=watcher or Watcher(), **limits)


def plan_runs(models: Models, variants: str | Iterable[str], items: Sequence[Item], settings: Config) -> list[RunPlan]:
    """Each model under each variant. `tev@careful` names a model with one variant of its own."""
    variants = expand_variants(listed(variants)) or ["default"]
    given: list[tuple[str | None, Model]]
    if isinstance(models, Mapping):
        given = list(models.items())
    else:
        given = [(None, model) for model in ([models] if callable(models) else listed(models))]
    adapters: dict[str, Adapter] = {}
    plans: dict[str, RunPlan] = {}
    for name, model in given:
        chosen = variants
        if isinstance(model, str):
            base, _, variant = model.rpartition("@")
            if base and (variant in variant_names(settings) or ":" not in base) and model not in settings.models:
                model, chosen = base, [variant]
            adapter = adapters.get(model) or resolve(model, settings)
        else:
            adapter = from_callable(model, name, settings)
        if adapters.setdefault(adapter.model.name, adapter).model != adapter.model:
            raise PairsError(f"Two models are named '{adapter.model.name}'. Pass a dict of names to functions.")
        for variant in chosen:
            plan = plan_run(adapter, variant, settings, items)
            plans.setdefault(plan.name, plan)
    return list(plans.values())


def unseen_prompts(plans: Iterable[RunPlan]) -> list[str]:
    """A note for each model that is run under a wording which it is never shown."""
    reworded = {
        plan.adapter.model.name: plan.adapter
        for plan in plans
        if (variant := plan.prompt.variant).system or variant.advice or variant.question
    }
    return [
        f"{name} does not take `question`, so variants that reword the prompt cannot change its answers."
        for name, adapter in reworded.items()
        if not adapter.sees_prompt
    ]


def ask(
    items: Sequence[Item],
    models: Models,
    *,
    variants: str | Iterable[str] = "default",
    store: PathName = DEFAULT_STORE,
    config: PathName | None = None,
    watcher: Watcher | None = None,
    **limits: Any,
) -> Evidence:
    """The models' answers to the items, calling for those that are not stored."""
    plans = plan_runs(models, variants, items, load_config(config))
    with calling(store, watcher, **limits) as caller:
        evidence = evidence_of(caller.ask(plans, items), caller.notes())
        evidence.new_spend = caller.budget.spend
    return evidence
