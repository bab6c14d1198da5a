"""The answers that a report is built from: stored runs and answers files. Nothing here calls a model."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path

from pairspec.api.inputs import DEFAULT_STORE, PathName, listed, narrow
from pairspec.config import Config, load_config
from pairspec.items.answers import Evidence, Run
from pairspec.items.errors import PairsError
from pairspec.items.item import Item
from pairspec.items.subset import Split, split_of
from pairspec.items.text import count, shorten, suggest
from pairspec.runners.adapter import Usage
from pairspec.runners.history import find_run, prompts_tried, read_runs, split_by_version
from pairspec.runners.prices import own_rates, recorded_rates
from pairspec.runners.prompts import expand_variants, variant_names
from pairspec.runners.store import Store, StoredRun


def gather(
    items: Sequence[Item],
    *,
    models: str | Iterable[str] = (),
    variants: str | Iterable[str] = (),
    answers: PathName | Iterable[PathName] = (),
    store: PathName = DEFAULT_STORE,
    config: PathName | None = None,
    split: Split | None = None,
    limit: int | None = None,
) -> Evidence:
    """The runs named, then the other answers files. With neither, every stored run that answered these items."""
    settings = load_config(config)
    variants = expand_variants(listed(variants))
    recorded, notes = recorded_runs(
        listed(answers), items, narrow(list(items), split=split, limit=limit) if split or limit else items, settings
    )
    names = [
        model if model in recorded else run_name(model, variant)
        for model in listed(models)
        for variant in variants or ["default"]
    ]
    names = list(dict.fromkeys([*names, *recorded]))
    if names and set(names) <= set(recorded):
        return evidence_of([recorded[name] for name in names], notes)
    with closing(Store(Path(store), create=False)) as stored:
        history = stored.runs()
        wanted = {name: find_run(name, history) for name in names if name not in recorded}
        runs = read_runs(stored, wanted if names else _latest(history, variants, settings), items, settings)
        by_name = recorded | {run.name: run for run in runs}
        evidence = evidence_of([by_name[name] for name in names] or [run for run in runs if run.answers], notes)
        add_store_facts(evidence, stored, items, split, settings)
    return evidence


def run_name(model: str, variant: str) -> str:
    base, mark, steps = model.rpartition("~")
    if not (mark and steps.isdigit()):
        base, mark, steps = model, "", ""
    return (base.removesuffix("@default") if variant == "default" else f"{base}@{variant}") + mark + steps


def _latest(history: dict[str, list[StoredRun]], variants: list[str], settings: Config) -> dict[str, StoredRun]:
    latest = {name: runs[-1] for name, runs in history.items()}
    known = [*variant_names(settings), *(run.recipe["variant"] for run in latest.values())]
    for variant in variants:
        if variant not in known:
            raise PairsError(f"There is no variant '{variant}'. {suggest(variant, dict.fromkeys(known))}")
    return {name: run for name, run in latest.items() if not variants or run.recipe["variant"] in variants}


def recorded_runs(
    files: Sequence[PathName], items: Sequence[Item], reported: Sequence[Item], settings: Config
) -> tuple[dict[str, Run], list[str]]:
    runs: dict[str, Run] = {}
    notes: list[str] = []
    for file in dict.fromkeys(map(Path, files)):
        from pairspec.items.answerfile import read_answers

        run, file_notes = read_answers(file, items, reported)
        if run.name in runs:
            raise PairsError(f"Two answers files would both be the run '{run.name}'. Rename {file}.")
        _price(run, settings)
        runs[run.name] = run
        notes += file_notes
    return runs, notes


def _price(run: Run, settings: Config) -> None:
    own = settings.models.get(run.name)
    given = own_rates(own.price) if own and own.price else None
    for answer in run.answers.values():
        if answer.cost_usd is not None or answer.input_tokens is None:
            continue
        rates = given or (recorded_rates(answer.served) if answer.served else None)
        # Without a count of output tokens, only a model whose output is free has a known cost.
        if rates and (answer.output_tokens is not None or not rates.tiers[0][1].output):
            answer.cost_usd = rates.cost(Usage(answer.input_tokens, answer.output_tokens or 0))
            run.price = run.price or rates.per_million()


def evidence_of(runs: Iterable[Run], notes: Iterable[str]) -> Evidence:
    evidence = Evidence(runs=[], notes=list(notes))
    for run in runs:
        versions, version_notes = split_by_version(run)
        evidence.runs += versions
        evidence.notes += version_notes + _trouble_with(run)
    return evidence


def _trouble_with(run: Run) -> list[str]:
    remedies = {
        "failed": "Run again to retry.",
        "truncated": "Give the model a larger `max_tokens` in pairs.yaml.",
        "unreadable": "Such replies count as wrong.",
    }
    unusable = [(item, answer) for item, answer in run.answers.items() if answer.detail]
    notes = []
    for status, remedy in remedies.items():
        if found := [(item, answer) for item, answer in unusable if answer.status == status]:
            item, answer = found[0]
            example = f"{item}: {shorten(answer.detail or '', 240).rstrip('.')}"
            notes.append(f"{run.name} has {count(len(found), f'{status} answer')} ({example}). {remedy}")
    return notes


def add_store_facts(
    evidence: Evidence, store: Store, items: Sequence[Item], split: Split | None, settings: Config
) -> None:
    evidence.total_spend = store.spend()
    if split == "test":
        evidence.prompts_tried_on_test = prompts_tried(store, [i for i in items if split_of(i) == "test"], settings)
