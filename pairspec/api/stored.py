"""Listing, removing, renaming and merging stored runs. Nothing here calls a model."""

from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache
from itertools import pairwise
from pathlib import Path

from pairspec.analysis.metrics import RunMetrics
from pairspec.analysis.scoring import Scoring
from pairspec.api.inputs import DEFAULT_STORE
from pairspec.api.project import Project
from pairspec.core.errors import PairsError
from pairspec.core.files import PathName
from pairspec.core.jsonfile import Json
from pairspec.core.text import count, iso_time
from pairspec.items.answers import RunEntry
from pairspec.report.stored import RunHistory, RunList
from pairspec.runners.history import read_run
from pairspec.runners.providers.base import UNDECLARED
from pairspec.runners.store.database import store_file
from pairspec.runners.store.runs import StoredRun, split_name
from pairspec.runners.store.store import Merged, Store

_SETTING_NAMES = {"kind": "model", "id": "model", "base_url": "base URL", "examples": "worked examples"}


def list_runs(*, store: PathName = DEFAULT_STORE, config: PathName | None = None) -> RunList:
    """The latest run of each name, with its dates, versions, scores and spend."""
    project = Project(store, config)
    with project.open_store() as opened:
        describe = _describer(project, opened)
        entries = []
        for name in opened.runs.names():
            latest, *earlier = opened.runs.history(name)
            spend = sum((opened.calls.spend(run.id) for run in earlier), opened.calls.spend(latest.id))
            entries.append(replace(describe(name, latest), earlier=len(earlier), spend=spend))
        return RunList(entries, opened.calls.spend())


def run_history(name: str, *, store: PathName = DEFAULT_STORE, config: PathName | None = None) -> RunHistory:
    """Every run of one name, oldest first, each with what changed since the one before."""
    project = Project(store, config)
    with project.open_store() as opened:
        name = opened.runs.find(name).name
        return RunHistory(name, history_entries(project, opened, name))


def history_entries(project: Project, store: Store, name: str, most: int = -1) -> list[RunEntry]:
    """The last `most` runs of a name, oldest first."""
    describe, history = _describer(project, store), store.runs.history(name, most)
    entries = [describe(f"{name}~{steps}" if steps else name, run) for steps, run in enumerate(history)]
    for (later, earlier), (entry, before) in zip(pairwise(history), pairwise(entries), strict=True):
        entry.changed = _changed_settings(earlier, later)
        if entry.served and before.served and entry.served != before.served:
            entry.changed.append("served version")
        entry.shared_items, entry.answers_changed = store.runs.changes(earlier, later)
    return entries[::-1]


def _describer(project: Project, store: Store) -> Callable[[str, StoredRun], RunEntry]:
    @cache
    def scoring() -> Scoring | None:
        with suppress(PairsError):
            return Scoring(project.load().whole)
        return None

    def describe(name: str, run: StoredRun) -> RunEntry:
        scores, model = run.scores or {}, run.settings["model"]
        # A run has no stored scores if it was interrupted or an older release made it. Score it on ./items instead.
        if not scores and (on := scoring()):
            metrics = RunMetrics(read_run(store, name, run, on.table.items, project.settings), on)
            scores = {key: getattr(metrics, key) for key in RunEntry.SCORES} if metrics.items else {}
        last_answer, served = store.runs.activity(run)
        return RunEntry(
            name=name,
            model=model["name"],
            variant=run.settings["variant"],
            version=None if model["version"].startswith(UNDECLARED) else model["version"] or None,
            served=served,
            started_at=iso_time(run.started),
            last_answer_at=iso_time(last_answer),
            spend=store.calls.spend(run.id),
            **scores,
        )

    return describe


def _changed_settings(earlier: StoredRun, later: StoredRun) -> list[str]:
    def flat(settings: Json) -> Json:
        model = {
            name: value for name, value in settings["model"].items() if name not in ("name", "settings", "depends_on")
        }
        model["version"] = "" if model["version"].startswith(UNDECLARED) else model["version"]
        prompt = {f"prompt: {name}": value for name, value in settings["prompt"].items()}
        return {**model, **settings["model"]["settings"], **prompt, "examples": settings["examples"]}

    old, new = flat(earlier.settings), flat(later.settings)
    return list(dict.fromkeys(_SETTING_NAMES.get(name, name) for name in old | new if old.get(name) != new.get(name)))


def _named(store: Store, name: str) -> list[StoredRun]:
    """`jev` means every run of that name. `jev~0` and `jev~1` each mean a single run."""
    found = store.runs.find(name)
    return store.runs.history(name) or [found]


def _existing(store: PathName) -> Project:
    if not store_file(Path(store)).is_file():
        raise PairsError(f"There is no store at {store}. Check the path.")
    return Project(store)


def remove_run(
    name: str, *, store: PathName = DEFAULT_STORE, confirm: Callable[[str], object] = lambda what: None
) -> int:
    """Delete a run with its history, and the answers that no other run uses. Returns the number of answers deleted.

    `confirm` is first called with a description of what will be deleted. It can raise to cancel.
    """
    with _existing(store).open_store(write=True) as opened:
        runs = _named(opened, name)
        earlier = f" and its {count(len(runs) - 1, 'earlier run')}" if len(runs) > 1 else ""
        confirm(f"This deletes {name}{earlier}. Answers that no other run uses would have to be paid for again.")
        return opened.runs.remove(runs)


def rename_run(old: str, new: str, *, store: PathName = DEFAULT_STORE) -> None:
    """Rename a run with its history, or give one earlier run such as `jev~1` a name of its own."""
    if not new.strip() or split_name(new)[0] != new or new.endswith("@default"):
        raise PairsError(f"'{new}' cannot name a run. Choose a name that does not end in ~N or @default.")
    with _existing(store).open_store(write=True) as opened, opened.transaction():
        runs = _named(opened, old)
        if opened.runs.history(new, 1):
            raise PairsError(f"The store already has a run '{new}'. Choose another name, or remove that run first.")
        for run in runs:
            opened.runs.save(replace(run, name=new))


def merge_store(other: PathName, *, store: PathName = DEFAULT_STORE) -> Merged:
    """Add another store's runs and calls to this one. The other is not changed, and a second merge adds nothing."""
    source = store_file(Path(_existing(other).store))
    if (own := store_file(Path(store))).exists() and own.samefile(source):
        raise PairsError(f"{other} is this project's own store. Name another.")
    with closing(Store(source, write=False)) as theirs, Project(store).open_store(write=True) as opened:
        return opened.merge(theirs)
