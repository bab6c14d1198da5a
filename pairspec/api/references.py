"""Which stored run a name refers to. `run`, `report` and `compare` all look up a gate's reference here, to agree."""

from collections.abc import Mapping
from pathlib import Path

from pairspec.core.errors import PairsError
from pairspec.core.text import iso_time
from pairspec.items.formats.rows import SUFFIXES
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
