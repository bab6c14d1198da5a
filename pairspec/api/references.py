"""Which stored run a name refers to. `run`, `report` and `compare` all look up a gate's reference here, to agree."""

from collections.abc import Callable, Mapping
from pathlib import Path

from pairspec.api.project import Project
from pairspec.core.errors import PairsError
from pairspec.core.text import iso_time
from pairspec.items.answers import RunSet
from pairspec.items.formats.rows import SUFFIXES
from pairspec.report.model import AnswerSource
from pairspec.runners.store.runs import StoredRun, split_name
from pairspec.runners.store.store import Store


def find_run(store: Store, name: str) -> StoredRun:
    if Path(name).suffix.lower() in SUFFIXES and not store.runs.history(name, 1):
        raise PairsError(
            f"{name} is not a stored run. Give a file with --answers, and refer to it as '{Path(name).stem}'."
        )
    return store.runs.find(name)


def find_reference(store: Store, name: str, gated: Mapping[str, StoredRun | None]) -> StoredRun:
    """The stored run that `name` means as the reference for the `gated` runs.

    When `jev` itself is gated, `jev~1` skips runs that missed a gate (see `Runs.before`). Otherwise a worse model would
    pass on its second try, by being compared with its first.
    """
    base, steps = split_name(name)
    if not (steps and (latest := gated.get(base))):
        return find_run(store, name)
    if (earlier := store.runs.before(latest, steps)) is None:
        raise PairsError(
            f"There is no '{name}': {base} has too few earlier runs, not counting any that missed a gate. "
            f"`pairs runs history {base}` lists them."
        )
    return earlier


def reference_notes(name: str, run: StoredRun) -> list[str]:
    """Say which run a name such as `jev~1` stood for, since `pairs runs history` may number it differently."""
    return [f"{name} is the run that started at {iso_time(run.started)}."] if split_name(name)[1] else []


def is_version_of(reported: str, stored: str) -> bool:
    """A stored run that two versions answered is reported as two runs, such as `jev (1.12)` and `jev (1.13)`."""
    return reported == stored or reported.startswith(f"{stored} (")


class StoredAnswers(AnswerSource):
    """Answers from the store and from files. `read` gathers them, with a gate's reference if it is given one."""

    def __init__(self, project: Project, read: Callable[[str | None], RunSet]) -> None:
        self._project, self._read = project, read
        self.run_set = read(None)
        self._added: str | None = None

    def with_reference(self, name: str | None) -> RunSet | None:
        needed = name if name and self._lacks(name) else None
        if needed == self._added:
            return None
        run_set = self._read(needed) if needed else self.run_set
        self._added = needed
        return run_set

    def _lacks(self, name: str) -> bool:
        """Whether the store has this reference and `run_set` has not, or has another run under its name."""
        base, steps = split_name(name)
        reported = [run.name for run in self.run_set.runs]
        if name in reported and not (steps and any(is_version_of(each, base) for each in reported)):
            return False
        with self._project.open_store() as store:
            if not (latest := store.runs.history(base, 1)):
                return False
            return name not in reported or find_reference(store, name, {base: latest[0]}) != store.runs.find(name)
