"""Stored runs, read back offline by name."""

import re
import time
from collections.abc import Sequence
from dataclasses import replace

import orjson

from pairspec.config import Config
from pairspec.items.answers import Answer, Run
from pairspec.items.errors import PairsError
from pairspec.items.item import Item
from pairspec.items.text import count, listing, suggest
from pairspec.runners.backlog import backlogs_of
from pairspec.runners.plan import RunPlan, plan_from_recipe
from pairspec.runners.store import Store, StoredRun

_EARLIER = re.compile(r"(.+)~([0-9]{1,6})")
TEST_ITEMS_CHECKED = 1000
# Within this many seconds, --refresh goes on with one that was cut short instead of paying for it again.
REFRESH_RESUMES = 24 * 3600


def current_runs(store: Store, plans: Sequence[RunPlan], repeats: int, refresh: bool) -> dict[str, StoredRun]:
    """The run that each plan goes on with, or else begins. One that begins has no id until it is saved."""
    history, newest, now = store.runs(), store.newest_call(), time.time()
    runs = {}
    for plan in plans:
        recipe, run = plan.recipe(), history.get(plan.name, [None])[-1]
        is_same = run is not None and orjson.dumps(run.recipe) == orjson.dumps(recipe)
        if refresh and not (run and is_same and run.refreshing and now - run.at < REFRESH_RESUMES):
            run = StoredRun(None, plan.name, recipe, newest, newest, True, repeats, now)
        elif run is None or not is_same:
            run = StoredRun(None, plan.name, recipe, newest, run.since_call if run else 0, False, repeats, now)
        run.repeats = max(run.repeats, repeats)
        runs[plan.name] = run
    return runs


def find_run(name: str, history: dict[str, list[StoredRun]]) -> StoredRun:
    """`jev~1` is the run named `jev` as it stood before its last change or refresh."""
    earlier = None if name in history else _EARLIER.fullmatch(name)
    base, steps = (earlier[1], int(earlier[2])) if earlier else (name, 0)
    if base not in history:
        if variants := [known for known in history if known.endswith(f"@{base}")]:
            raise PairsError(f"'{base}' is a variant. Name its run: {listing(variants)}.")
        hint = f"{suggest(base, history)} Or make" if history else "Make"
        raise PairsError(f"The store has no run '{base}'. {hint} it with `pairs run -m {base}`.")
    if steps >= len(history[base]):
        earlier_runs = count(len(history[base]) - 1, "earlier run")
        raise PairsError(f"There is no '{name}': {base} has {earlier_runs}. `pairs run --refresh` makes a new one.")
    return history[base][-1 - steps]


def read_runs(store: Store, wanted: dict[str, StoredRun], items: Sequence[Item], config: Config) -> list[Run]:
    plans = [plan_from_recipe(name, run.recipe, config) for name, run in wanted.items()]
    runs: dict[str, Run] = {}
    for repeats in {run.repeats for run in wanted.values()}:
        for backlog in backlogs_of([plan for plan in plans if wanted[plan.name].repeats == repeats], items, repeats):
            backlog.look_up(store, wanted)
            runs |= {plan.name: backlog.run_of(plan) for plan in backlog.plans}
    return [runs[name] for name in wanted]


def prompts_tried(store: Store, test_items: Sequence[Item], config: Config) -> int:
    """How many different prompts any model has answered these items under."""
    by_recipe = {orjson.dumps(run.recipe): run for runs in store.runs().values() for run in runs}
    wanted = {str(run.id): replace(run, since_call=0, until_call=2**62, repeats=1) for run in by_recipe.values()}
    runs = read_runs(store, wanted, test_items[:: len(test_items) // TEST_ITEMS_CHECKED + 1], config)
    recipes = [wanted[run.name].recipe for run in runs if run.answers and not run.baseline]
    prompts = ([recipe["prompt"], recipe["examples"], recipe["model"]["settings"].get("system")] for recipe in recipes)
    return len(set(map(orjson.dumps, prompts)))


def split_by_version(run: Run) -> tuple[list[Run], list[str]]:
    """One run for each version served, since their answers must never be pooled, and a note if there were several."""
    if len({answer.served for answers in (run.answers, *run.repeats) for answer in answers.values()} - {None}) < 2:
        return [run], []
    newest: dict[str, float] = {}
    for answers in (run.answers, *run.repeats):
        for answer in answers.values():
            if answer.served:
                newest[answer.served] = max(newest.get(answer.served, 0), answer.at or 0)
    versions = sorted(newest, key=newest.__getitem__)

    def part(answers: dict[str, Answer], version: str) -> dict[str, Answer]:
        return {item: answer for item, answer in answers.items() if (answer.served or versions[-1]) == version}

    runs = []
    for version in versions:
        if parts := [found for answers in (run.answers, *run.repeats) if (found := part(answers, version))]:
            runs.append(replace(run, name=f"{run.name} ({version})", answers=parts[0], repeats=parts[1:]))
    note = (
        f"{run.name} was answered by {len(versions)} versions ({listing(versions)}), which are scored apart. "
        "Ask again with `pairs run --refresh`, or name a fixed version."
    )
    return runs, [note]
