"""Gathering the answers that a report is built from: stored runs and answers files. Nothing here calls a model."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from pairspec.analysis.results import defined
from pairspec.analysis.scoring import Scoring
from pairspec.api.inputs import listed, narrow
from pairspec.api.project import ItemSet, Project
from pairspec.api.references import find_reference, find_run, reference_notes
from pairspec.api.stored import history_entries
from pairspec.core.config import Config
from pairspec.core.errors import PairsError
from pairspec.core.files import PathName
from pairspec.core.text import count, shorten, suggest
from pairspec.items.answer_table import AnswerTable
from pairspec.items.answers import Run, RunSet
from pairspec.items.item_list import ItemList
from pairspec.items.splits import splits_of
from pairspec.runners.history import prompts_tried, read_for_report, split_by_version
from pairspec.runners.prices import own_rates, recorded_rates
from pairspec.runners.prompts.variants import expand_variants, variant_names
from pairspec.runners.providers.base import Usage
from pairspec.runners.store.runs import StoredRun, split_name
from pairspec.runners.store.store import Store

_RECENT_RUNS = 5


def gather(
    project: Project,
    items: ItemSet,
    models: str | Iterable[str] = (),
    variants: str | Iterable[str] = (),
    answers: PathName | Iterable[PathName] = (),
    reference: str | None = None,
) -> RunSet:
    """The runs that `models` names, then any other answers files. With neither, every stored run for these items.

    `reference` adds the stored run that a gate compares the others with.
    """
    variants = expand_variants(listed(variants))
    items = items._replace(whole=ItemList.of(items.whole))
    from_files, notes = answers_files(project, items, answers)
    notes = [*items.notes, *notes]
    names = [
        model if model in from_files else run_name(model, variant)
        for model in listed(models)
        for variant in variants or ["default"]
    ]
    names = list(dict.fromkeys([*names, *from_files]))
    reference = None if reference in from_files else reference
    if names and set(names) <= set(from_files) and not reference:
        chosen = [from_files[name] for name in names]
        return run_set_of(chosen, [*notes, *_one_split_only(chosen, items)])
    with project.open_store() as store:
        wanted = {name: find_run(store, name) for name in names if name not in from_files}
        wanted = wanted if names else _latest(store, variants, project.settings)
        if reference:
            wanted[reference] = find_reference(store, reference, wanted)
            notes += reference_notes(reference, wanted[reference])
        runs = {name: read_for_report(store, name, run, items.whole, project.settings) for name, run in wanted.items()}
        names = names or [name for name, run in runs.items() if run.answers]
        chosen = [(from_files | runs)[name] for name in dict.fromkeys([*names, reference]) if name]
        run_set = run_set_of(chosen, [*notes, *_one_split_only(chosen, items)])
        add_store_facts(run_set, project, store, items)
    return run_set


def _one_split_only(runs: Iterable[Run], items: ItemSet) -> list[str]:
    """Suggest `--split` for a run that is incomplete only because it was run on one split."""
    if len(items.selected) < len(items.whole):
        return []
    selected = ItemList.of(items.selected)
    asked = {run.name: AnswerTable.of(run.answers, selected.ids).asked for run in runs}
    if all(each.all() for each in asked.values()):
        return []
    splits = np.array(splits_of(selected))
    return [
        f"{name} answered only the {split} split. To score that alone, add --split {split}."
        for name, own in asked.items()
        for split in ("dev", "test")
        if own.any() and not own.all() and (own == (splits == split)).all()
    ]


def scoring_of(project: Project, items: ItemSet, bins: int = 15, by: str | Iterable[str] = ()) -> Scoring:
    return Scoring(items.selected, bins, listed(by), items.whole, project.settings.mistake_costs)


def run_name(model: str, variant: str) -> str:
    """The variant goes before any `~N`, as in `jev@careful~1`."""
    base, _ = split_name(model)
    return (base.removesuffix("@default") if variant == "default" else f"{base}@{variant}") + model.removeprefix(base)


def _latest(store: Store, variants: list[str], settings: Config) -> dict[str, StoredRun]:
    latest = store.runs.latest()
    known = [*variant_names(settings), *(run.settings["variant"] for run in latest.values())]
    for variant in variants:
        if variant not in known:
            raise PairsError(f"There is no variant '{variant}'. {suggest(variant, dict.fromkeys(known))}")
    return {name: run for name, run in latest.items() if not variants or run.settings["variant"] in variants}


def answers_files(
    project: Project, items: ItemSet, files: PathName | Iterable[PathName]
) -> tuple[dict[str, Run], list[str]]:
    runs: dict[str, Run] = {}
    notes: list[str] = []
    for file in dict.fromkeys(map(Path, listed(files))):
        from pairspec.items.formats.answers import read_answers

        run, file_notes = read_answers(file, items.whole, items.selected, project.encoding, project.cache_folder)
        if run.name in runs:
            raise PairsError(f"Two answers files would both be the run '{run.name}'. Rename {file}.")
        _price(run, project.settings)
        runs[run.name] = run
        notes += file_notes
    return runs, notes


def _price(run: Run, settings: Config) -> None:
    """Fill in the cost of each answer that has token counts but no cost."""
    own = settings.models.get(run.name)
    given = own_rates(own.price) if own and own.price else None
    answers = AnswerTable.of(run.answers)
    costs, served, tokens_in, tokens_out = (
        answers.columns[name] for name in ("cost_usd", "served", "input_tokens", "output_tokens")
    )
    costs = costs.copy()
    for at in np.flatnonzero(answers.has("input_tokens") & ~answers.has("cost_usd")).tolist():
        model, output = answers.texts[served.item(at)], defined(tokens_out.item(at))
        rates = given or (recorded_rates(model) if model else None)
        # Without a count of output tokens, only a model whose output is free has a known cost.
        if rates and (output is not None or not rates.tiers[0][1].output):
            costs[at] = rates.cost(Usage(tokens_in.item(at), output or 0))
            run.price = run.price or rates.per_million()
    run.answers = answers.with_column("cost_usd", costs)


def run_set_of(runs: Iterable[Run], notes: Iterable[str]) -> RunSet:
    run_set = RunSet(runs=[], notes=list(notes))
    for run in runs:
        versions, version_notes = split_by_version(run)
        run_set.runs += versions
        run_set.notes += version_notes + _unusable_notes(run) + run.notes
    return run_set


def _unusable_notes(run: Run) -> list[str]:
    remedies = {
        "failed": "Run again to retry.",
        "truncated": "Give the model a larger `max_tokens` in pairs.yaml.",
        "unreadable": "Such replies count as wrong.",
    }
    answers = AnswerTable.of(run.answers)
    notes = []
    for status, remedy in remedies.items():
        if (found := answers.holds("status", status) & answers.has("detail")).any():
            item, answer = answers.first(found)
            example = f"{item}: {shorten(answer.detail or '', 240).rstrip('.')}"
            notes.append(f"{run.name} has {count(int(found.sum()), f'{status} answer')} ({example}). {remedy}")
    return notes


def add_store_facts(run_set: RunSet, project: Project, store: Store, items: ItemSet) -> None:
    """Add what only the store knows: the total spend, earlier runs, and the prompts tried on the test split."""
    run_set.total_spend = store.calls.spend()
    for run in run_set.runs:
        is_stored = AnswerTable.of(run.answers).has("call").any()  # An answers file may share a run's name.
        if is_stored and not run.baseline and len(store.runs.history(run.name, 2)) > 1:
            run_set.history[run.name] = history_entries(project, store, run.name, _RECENT_RUNS)
    if project.split == "test":
        run_set.prompts_tried_on_test = prompts_tried(store, narrow(items.whole, split="test"), project.settings)
