"""Asking models for what is not stored yet, and scoring them."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pairspec.api.asking import Models, calling, plan_runs, unseen_prompts
from pairspec.api.evidence import add_store_facts, evidence_of, recorded_runs
from pairspec.api.inputs import DEFAULT_ITEMS, DEFAULT_STORE, ItemSource, PathName, listed, load, narrow
from pairspec.config import load_config
from pairspec.items.errors import PairsError
from pairspec.items.item import Item
from pairspec.items.subset import Split
from pairspec.runners.history import find_run, read_runs
from pairspec.runners.watcher import Forecast, Watcher

if TYPE_CHECKING:
    from pairspec.report.model import Report

DEFAULT_MODELS = ("embed", "keyword")


def run(
    items: ItemSource = DEFAULT_ITEMS,
    models: Models = DEFAULT_MODELS,
    *,
    variants: str | Iterable[str] = "default",
    repeat: int = 1,
    refresh: bool = False,
    pack: bool = False,
    batch: bool = False,
    concurrency: int | None = None,
    rpm: float | None = None,
    max_cost: float | None = None,
    split: Split | None = None,
    limit: int | None = None,
    answers: PathName | Iterable[PathName] = (),
    beside: str | Iterable[str] = (),
    bins: int = 15,
    by: str | Iterable[str] = (),
    store: PathName = DEFAULT_STORE,
    config: PathName | None = None,
    watcher: Watcher | None = None,
) -> "Report":
    """Ask each model, under each variant, for the answers that the store does not hold, and report on all of them.

    A model is a name as `-m` takes it, or any callable, plain or async; a dict gives callables names. A run that
    would cost more than a few dollars needs `max_cost`. `answers` files and the stored runs named in `beside`
    are scored too. A model that stops early leaves `Report.incomplete` set, and its reason in `Report.notes`.
    """
    whole_set = load(items)
    asked, settings = narrow(whole_set, split=split, limit=limit), load_config(config)
    plans = plan_runs(models, variants, asked, settings)
    stale = _behind_their_specs(whole_set)
    if watcher and stale:
        watcher.note("\n".join(stale))
    recorded, notes = recorded_runs(listed(answers), whole_set, asked, settings)
    names = {plan.name for plan in plans}
    if clashes := names & set(recorded):
        raise PairsError(f"An answers file and a model are both named '{min(clashes)}'. Rename the file.")
    with calling(store, watcher, concurrency=concurrency, rpm=rpm, max_cost=max_cost, pack=pack, batch=batch) as caller:
        runs = caller.ask(plans, asked, repeat, refresh)
        history = caller.store.runs()
        if split == "test" and not caller.unanswered and any(item.type == "noul" for item in asked):
            # Yes-or-no thresholds are tuned on whatever is stored for the dev items.
            runs = read_runs(caller.store, {plan.name: history[plan.name][-1] for plan in plans}, whole_set, settings)
        others = {name: find_run(name, history) for name in listed(beside) if name not in names | set(recorded)}
        runs += [*read_runs(caller.store, others, whole_set, settings), *recorded.values()]
        evidence = evidence_of(runs, [*caller.notes(), *stale, *unseen_prompts(plans), *notes])
        evidence.new_spend, evidence.unanswered = caller.budget.spend, caller.unanswered
        add_store_facts(evidence, caller.store, whole_set, split, settings)
    from pairspec.report.build import build_report

    return build_report(asked, evidence, bins=bins, by=listed(by), whole_set=whole_set)


def _behind_their_specs(items: Sequence[Item]) -> list[str]:
    """A note for each generated file whose spec, in ./specs, now gives other items."""
    last_edit = max((spec.stat().st_mtime for spec in Path("specs").glob("*") if spec.is_file()), default=0)
    files = map(Path, dict.fromkeys(item.file for item in items))
    # Finding a file's specs means reading it again, so only those older than some spec are looked at.
    older = [file for file in files if file.is_file() and file.stat().st_mtime < last_edit]
    if not older:
        return []
    from pairspec.spec.output import sources_of

    suspects = [
        path
        for file in older
        for spec in (Path("specs", name) for name in sources_of(file))
        if spec.is_file() and spec.stat().st_mtime > file.stat().st_mtime
        for path in (spec, file)
    ]
    if not suspects:
        return []
    from pairspec.validators.sources import outdated, read_sources

    return list(outdated(read_sources(suspects)))


def dry_run(
    items: ItemSource = DEFAULT_ITEMS,
    models: Models = DEFAULT_MODELS,
    *,
    variants: str | Iterable[str] = "default",
    repeat: int = 1,
    refresh: bool = False,
    pack: bool = False,
    batch: bool = False,
    split: Split | None = None,
    limit: int | None = None,
    store: PathName = DEFAULT_STORE,
    config: PathName | None = None,
) -> list[Forecast]:
    """The calls that `run` would make for each model, and their likely cost. Needs no key, and stores nothing."""
    asked = load(items, split=split, limit=limit)
    plans = plan_runs(models, variants, asked, load_config(config))
    with calling(store, dry=True, pack=pack, batch=batch) as caller:
        return caller.forecast(plans, asked, repeat, refresh)
