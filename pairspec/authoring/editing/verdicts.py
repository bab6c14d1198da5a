"""Saves review decisions on many pairs of one file at once. A decision that fails does not block the others."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from pairspec.authoring.editing.files import REMOVE
from pairspec.authoring.editing.itemsfile import Fields, ItemsFile, differences
from pairspec.authoring.editing.settling import as_pair, check_current, save_spec
from pairspec.authoring.editing.specbatch import at_once
from pairspec.authoring.editing.specfile import SpecFile
from pairspec.core.errors import PairsError
from pairspec.items.item import Item

Verdict = tuple[str, ...] | Literal["drop", "reopen"]
"""A label for each half, to sign the pair off with; "drop" to remove it; or "reopen" to clear its sign-off."""
Faults = dict[int, PairsError]
"""Why each failed change was not saved, by its index among the changes."""


class PairVerdict(NamedTuple):
    halves: Sequence[Item]
    """The halves as the reviewer saw them."""
    verdict: Verdict

    @property
    def id(self) -> str:
        return as_pair(self.halves).id

    @property
    def golds(self) -> dict[str, str]:
        """The labels to sign off, by each half's text."""
        labels = () if isinstance(self.verdict, str) else self.verdict
        return {half.text: gold for half, gold in zip(self.halves, labels, strict=False)}

    @property
    def relabels(self) -> bool:
        return not isinstance(self.verdict, str) and self.verdict != tuple(half.gold for half in self.halves)


def save_in_items(path: Path, changes: Sequence[PairVerdict], faults: Faults) -> None:
    file = ItemsFile(path)
    saved = {item.id: item for item in file.items}
    current = _current(changes, lambda change: [saved[half.id] for half in change.halves if half.id in saved], faults)

    def save(places: Sequence[int]) -> None:
        fields = {id: own for at in places for id, own in _fields(changes[at]).items()}
        (file if places is current else ItemsFile(path)).save(fields)

    _save_what_can_be(current, save, faults)


def _fields(change: PairVerdict) -> Mapping[str, Fields | None]:
    if isinstance(change.verdict, str):
        return {half.id: None if change.verdict == "drop" else {"signed_off": REMOVE} for half in change.halves}
    halves = [replace(half, gold=gold) for half, gold in zip(change.halves, change.verdict, strict=True)]
    marks = {"draft": REMOVE, "signed_off": as_pair(halves).fingerprint}
    return {new.id: differences(old, new) | marks for old, new in zip(change.halves, halves, strict=True)}


def save_in_spec(
    path: Path, changes: Sequence[PairVerdict], spec_items: dict[Path, list[Item]], faults: Faults
) -> None:
    spec = before = SpecFile(path, previous=spec_items[path])
    waiting = _current(changes, lambda change: before.pairs.get(change.id, ()), faults)
    entry_of = {id: entry for entry, ids in spec.ids_by_entry.items() for id in ids}

    def settle(places: Sequence[int]) -> None:
        nonlocal spec
        spec = _settled(spec, [changes[at] for at in places])

    # Several edits of one original share its entry and its label, so they are applied in separate turns. Drops go
    # first, then new labels, then plain sign-offs.
    waiting.sort(key=lambda at: (changes[at].verdict != "drop", not changes[at].relabels, -entry_of[changes[at].id]))
    while waiting:
        taken: Counter[int] = Counter()
        turns: dict[int, list[int]] = {}
        for at in waiting:
            turns.setdefault(taken[entry := entry_of[changes[at].id]], []).append(at)
            taken[entry] += 1
            faults.pop(at, None)
        for turn in turns.values():
            faults |= {at: _overruled(changes[at]) for at in turn if _is_overruled(changes[at], spec)}
            _save_what_can_be([at for at in turn if at not in faults], settle, faults)
        # Retry the failures, since a later turn may have removed the conflict.
        failed = [at for at in waiting if at in faults and taken[entry_of[changes[at].id]] > 1]
        waiting = failed if len(failed) < len(waiting) else []
    if spec is not before:
        save_spec(spec, spec_items)


def _settled(spec: SpecFile, changes: Sequence[PairVerdict]) -> SpecFile:
    relabelled = [change for change in changes if change.relabels]
    spec = at_once(spec, [partial(SpecFile.relabelled, pair_id=one.id, golds=one.golds) for one in relabelled])
    # The sort is stable, so drops stay ordered from the last entry to the first, as `at_once` requires.
    ordered = sorted(changes, key=lambda change: change.verdict == "drop")
    return at_once(spec, [partial(_marked, change=change) for change in ordered])


def _marked(spec: SpecFile, change: PairVerdict) -> SpecFile:
    if change.verdict == "drop":
        # A draft is deleted. Any other pair is marked `dropped`, since a person wrote or kept it.
        if spec.pairs[change.id].a.is_draft and "edit" in spec.entry(change.id):
            with suppress(PairsError):  # Another entry may use an anchor in this one.
                return spec.without(change.id)
        return spec.dropped(change.id)
    if change.verdict == "reopen":
        unsigned = {"signed_off": REMOVE}
        is_one = "edit" in spec.entry(change.id)
        return spec.changed(change.id, unsigned) if is_one else spec.changed(change.id, {}, unsigned)
    return spec.signed(change.id)


def _is_overruled(change: PairVerdict, spec: SpecFile) -> bool:
    """Whether another decision gave one half a label that this reviewer neither saw nor chose."""
    seen, wanted = {half.text: half.gold for half in change.halves}, change.golds
    return bool(wanted) and any(half.gold not in (seen[half.text], wanted[half.text]) for half in spec.pairs[change.id])


def _overruled(change: PairVerdict) -> PairsError:
    return PairsError(f"{change.id} was relabelled by a decision on another edit of its original. Review it again.")


def _current(
    changes: Sequence[PairVerdict], saved: Callable[[PairVerdict], Sequence[Item]], faults: Faults
) -> list[int]:
    """The indices of the changes whose pair is still as the reviewer saw it. The others get a fault."""
    for at, change in enumerate(changes):
        try:
            check_current(change.halves, saved(change))
        except PairsError as error:
            faults[at] = error
    return [at for at in range(len(changes)) if at not in faults]


def _save_what_can_be(places: Sequence[int], attempt: Callable[[Sequence[int]], None], faults: Faults) -> None:
    """Tries all the changes together. On failure it bisects them to find the ones at fault, and saves the rest."""
    if not places:
        return
    try:
        attempt(places)
    except PairsError as error:
        # If the file cannot be written, every change would fail in the same way.
        if len(places) == 1 or isinstance(error.__context__, OSError):
            faults |= dict.fromkeys(places, error)
        else:
            _save_what_can_be(places[: len(places) // 2], attempt, faults)
            _save_what_can_be(places[len(places) // 2 :], attempt, faults)
