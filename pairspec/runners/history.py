"""Stored runs, read back offline."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import orjson

from pairspec.core.config import Config
from pairspec.core.text import listing
from pairspec.items.answer_table import AnswerTable
from pairspec.items.answers import Answer, Run
from pairspec.items.item import Item
from pairspec.runners.plan import RunPlan
from pairspec.runners.recording import Recording, without_examples
from pairspec.runners.run_cache import RunCache
from pairspec.runners.staleness import what_changed
from pairspec.runners.store.runs import StoredRun
from pairspec.runners.store.store import Store

TEST_ITEMS_CHECKED = 1000


def read_run(store: Store, name: str, run: StoredRun, items: Sequence[Item], config: Config) -> Run:
    return _read(store, RunPlan.from_settings(name, run.settings, config), run, items)


def _read(store: Store, plan: RunPlan, run: StoredRun, items: Sequence[Item]) -> Run:
    left_out = plan.left_out(items)
    scored = without_examples(items, left_out)
    tables = RunCache(store, plan, run, scored, run.repeats).read(
        lambda missing: Recording(store, plan, missing, run.repeats, run, use_cache=False).tables()
    )
    # Items with the same input share one call.
    calls = sum(len(np.unique(table.columns["call"][table.asked])) for table in tables)
    return replace(plan.as_run(tables, scored, left_out), unmatched=(store.runs.size(run) - calls) // run.repeats)


def read_for_report(store: Store, name: str, stored: StoredRun, items: Sequence[Item], config: Config) -> Run:
    """Like `read_run`, but marks the run as out of date if its model has changed since it answered."""
    plan = RunPlan.from_settings(name, stored.settings, config)
    run = _read(store, plan, stored, items)
    if changed := what_changed(name, plan.provider, plan.variant, plan.headers, config):
        run.changed = changed
        run.notes.append(f"The answers of {name} are out of date: {changed} has changed. Run it again.")
    return run


def prompts_tried(store: Store, test_items: Sequence[Item], config: Config) -> int:
    """How many different prompts any model has answered these items under."""
    sample = test_items[:: len(test_items) // TEST_ITEMS_CHECKED + 1]
    tried = set()
    for settings in {orjson.dumps(run.settings): run.settings for run in store.runs.all()}.values():
        own = settings["model"]["settings"]
        prompt = orjson.dumps([settings["prompt"], settings["examples"], own.get("system"), own.get("messages")])
        if prompt not in tried:
            plan = RunPlan.from_settings("", settings, config)
            if not plan.provider.baseline and store.calls.any_answered(plan.cache_keys(sample)[0]):
                tried.add(prompt)
    return len(tried)


def split_by_version(run: Run) -> tuple[list[Run], list[str]]:
    """Split a run by the model version that answered, since versions must not be pooled.

    Adds a note if it was split.
    """
    repeats = [run.answers, *run.repeats]
    if len({name for answers in repeats for name in AnswerTable.of(answers).distinct("served")}) < 2:
        return [run], []
    newest: dict[str, float] = {}
    for answers in repeats:
        for answer in answers.values():
            if answer.served:
                newest[answer.served] = max(newest.get(answer.served, 0), answer.at or 0)
    versions = sorted(newest, key=newest.__getitem__)

    def part(answers: Mapping[str, Answer], version: str) -> dict[str, Answer]:
        return {item: answer for item, answer in answers.items() if (answer.served or versions[-1]) == version}

    runs = []
    for version in versions:
        if parts := [found for answers in repeats if (found := part(answers, version))]:
            runs.append(replace(run, name=f"{run.name} ({version})", answers=parts[0], repeats=parts[1:]))
    note = (
        f"{run.name} was answered by {len(versions)} versions ({listing(versions)}), which are scored separately. "
        "Ask again with `pairs run --refresh`, or name a fixed version."
    )
    return runs, [note]
