"""A person's decision on one pair, saved in the spec or the items file that the pair is written in."""

from collections.abc import Callable, Container, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pairspec.items.errors import PairsError
from pairspec.items.item import Item, Pair
from pairspec.items.record import match_key, parse_state
from pairspec.items.text import count
from pairspec.items.validation import as_typed
from pairspec.items.yamlfile import parse_yaml
from pairspec.items.yamlwrite import to_yaml
from pairspec.spec.editing.itemsfile import ItemsFile, differences
from pairspec.spec.editing.specfile import SpecFile
from pairspec.spec.editing.splices import REMOVE

Vet = Callable[[Sequence[Item], Sequence[Item]], object]
"""Takes the edited halves and all of their file's items, and raises to refuse the edit."""


def as_pair(case: Sequence[Item]) -> Pair:
    return Pair(case[0], case[-1])


def is_draft(item: Item) -> bool:
    return item.extra.get("draft") in (True, "TRUE", "True")  # As Excel and pandas save it.


class PairInSpec:
    """Later pairs are numbered and balanced by this one, so a change is made in the way that costs fewest answers."""

    def __init__(self, halves: Sequence[Item], answered: Container[str]) -> None:
        self._id, self._answered = as_pair(halves).id, answered
        self._spec = SpecFile(Path(halves[0].file))
        self.notes: list[str] = []
        _check_current(halves, self._spec.pairs.get(self._id, ()))

    def accept(self) -> None:
        self._spec.signed(self._id).save()

    def relabel(self, halves: Sequence[Item]) -> None:
        changed = self._spec.relabelled(self._id, {half.text: half.gold for half in halves}).signed(self._id)
        self._least_disruptive(changed).save()

    def source(self) -> str:
        return self._spec.source_of(self._id)

    def edit(self, source: str, vet: Vet) -> list[Item]:
        spec = self._least_disruptive(self._spec.with_source(self._id, source))
        vet(halves := list(spec.pairs[self._id]), spec.items)
        spec.save()
        return halves

    def drop(self) -> None:
        """The entry is deleted only where no answers depend on it; otherwise it is marked `dropped`."""
        deleted = None
        with suppress(PairsError):  # Another entry may use an anchor in this one.
            deleted = self._spec.without(self._id)
        if deleted is None or self._disturbed(deleted):
            deleted = self._spec.changed(self._id, {"dropped": True})
        deleted.save()

    def _least_disruptive(self, changed: SpecFile) -> SpecFile:
        """The spec is balanced afresh unless that would cost answers, which `placed_as` can save."""
        choices = [changed]
        with suppress(PairsError):  # The options that it was placed by may be gone.
            choices += [changed.placed_like(self._spec, self._id)] if self._disturbed(changed) else []
        best = min(choices, key=lambda choice: len(self._disturbed(choice)))
        if others := {item.pair_id for item in self._disturbed(best)} - {self._id}:
            self.notes.append(f"Changing {self._id} reordered {count(len(others), 'later pair')}, to be asked again.")
        return best

    def _disturbed(self, after: SpecFile) -> list[Item]:
        """The items that models may have answered, and whose answers would no longer hold."""
        asked = {item.id: (item.state, item.options) for item in after.items}
        return [
            item
            for item in self._spec.items
            if (item.id in self._answered or not is_draft(item)) and asked.get(item.id) != (item.state, item.options)
        ]


class PairInItems:
    """Also an item that stands alone."""

    def __init__(self, halves: Sequence[Item]) -> None:
        self._halves, self._file = halves, ItemsFile(Path(halves[0].file))
        self.notes: list[str] = []
        ids = {half.id for half in halves}
        _check_current(halves, [item for item in self._file.items if item.id in ids])

    def accept(self) -> None:
        self.relabel(self._halves)

    def relabel(self, halves: Sequence[Item]) -> None:
        self._save(halves, draft=REMOVE, signed_off=as_pair(halves).fingerprint)

    def source(self) -> str:
        return to_yaml({half.id: {"state": half.state, "gold": half.gold} for half in self._halves})

    def edit(self, source: str, vet: Vet) -> list[Item]:
        vet(halves := _edited(self._halves, source), self._file.items)
        self._save(halves)
        return halves

    def drop(self) -> None:
        self._file.save({half.id: None for half in self._halves})

    def _save(self, halves: Sequence[Item], **marks: object) -> None:
        self._file.save({new.id: differences(old, new) | marks for old, new in zip(self._halves, halves, strict=True)})


def _check_current(shown: Sequence[Item], saved: Sequence[Item]) -> None:
    if not saved or as_pair(saved).fingerprint != as_pair(shown).fingerprint:
        name, file = shown[0].pair_id or shown[0].id, shown[0].file
        raise PairsError(f"{name} has changed in {file} since the review began. Start the review again.")


def _edited(before: Sequence[Item], source: str) -> list[Item]:
    document, halves = parse_yaml(source, "the edited text"), []
    for half in before:
        fields = document.get(half.id) if isinstance(document, Mapping) and len(document) == len(before) else None
        if not isinstance(fields, Mapping) or set(fields) != {"state", "gold"}:
            ids = " and ".join(f"'{half.id}'" for half in before)
            raise PairsError(f"The text must hold {ids}, with `state` and `gold` alone. Correct it.")
        typed = str(as_typed(fields["gold"]))
        try:
            state = parse_state(fields["state"])
        except ValueError as error:
            raise PairsError(f"{half.id}: {error}") from None
        halves.append(replace(half, state=state, gold=match_key(typed, half.options, half.type) or typed))
    return halves
