"""Saves a reviewer's edit of one pair in the spec or items file that the pair comes from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from pairspec.authoring.editing.itemsfile import ItemsFile, differences
from pairspec.authoring.editing.specfile import SpecFile
from pairspec.core.errors import PairsError
from pairspec.core.validation import as_typed
from pairspec.core.yamlfile import parse_yaml
from pairspec.core.yamlwrite import to_yaml
from pairspec.items.formats.record import parse_state
from pairspec.items.item import Item, Pair
from pairspec.items.keys import match_key
from pairspec.items.unlabelled import by_label, is_unlabelled

Vet = Callable[[Sequence[Item], Sequence[Item]], object]
"""Takes the edited halves and all the items in their file. It raises to refuse the edit."""


def as_pair(case: Sequence[Item]) -> Pair:
    """An unpaired item is treated as a pair with itself, so that it can be fingerprinted and signed off."""
    return Pair(case[0], case[-1])


class PairInSpec:
    """`spec_items` holds each spec's items as the review last saw them, which keeps their ids stable."""

    def __init__(self, halves: Sequence[Item], spec_items: dict[Path, list[Item]]) -> None:
        path = Path(halves[0].file)
        self._id, self._spec_items = as_pair(halves).id, spec_items
        self._spec = SpecFile(path, previous=spec_items[path])
        check_current(halves, self._spec.pairs.get(self._id, ()))

    def source(self) -> str:
        return self._spec.source_of(self._id)

    def edit(self, source: str, vet: Vet) -> list[Item]:
        spec = self._spec.with_source(self._id, source)
        vet(halves := list(spec.pairs[self._id]), spec.items)
        save_spec(spec, self._spec_items)
        return halves


class PairInItems:
    """A pair, or an unpaired item, in an items file."""

    def __init__(self, halves: Sequence[Item]) -> None:
        self._halves, self._file = halves, ItemsFile(Path(halves[0].file))
        ids = {half.id for half in halves}
        check_current(halves, [item for item in self._file.items if item.id in ids])

    def source(self) -> str:
        return to_yaml({half.id: {"state": half.state, "gold": half.gold} for half in self._halves})

    def edit(self, source: str, vet: Vet) -> list[Item]:
        halves = _edited(self._halves, source)
        # An input that is still waiting for its label is not linted.
        if not (is_unlabelled(self._halves[0]) and is_unlabelled(halves[0])):
            vet(halves, by_label(self._file.items)[0])
        self._file.save({new.id: differences(old, new) for old, new in zip(self._halves, halves, strict=True)})
        return halves


def save_spec(spec: SpecFile, spec_items: dict[Path, list[Item]]) -> None:
    spec.save()
    spec_items[spec.path] = list({item.id: item for item in (*spec_items[spec.path], *spec.items)}.values())


def check_current(shown: Sequence[Item], saved: Sequence[Item]) -> None:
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
