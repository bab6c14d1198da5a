"""Adds and changes the written pairs in a spec file."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from pairspec.authoring.editing.files import REMOVE, cannot_edit, encoded_like
from pairspec.authoring.editing.yaml_document import Document
from pairspec.core.errors import InputError, PairsError, Problem
from pairspec.core.files import read_text, replacing
from pairspec.core.validation import as_typed
from pairspec.core.yamlfile import parse_yaml
from pairspec.items.formats.read import read_items
from pairspec.items.item import Item, state_text
from pairspec.items.splits import marked_split, splits_of
from pairspec.spec.generator import place
from pairspec.spec.origin import generated_from, generated_from_each
from pairspec.spec.reader import SpecPair, read_pairs


class SpecFile:
    """A spec whose written pairs are valid. Each change returns a new SpecFile, and nothing is written until `save`.

    Pairs keep the ids that they have in `previous`, which defaults to the items generated from this spec.
    """

    def __init__(self, path: Path, text: str | None = None, previous: Sequence[Item] | None = None) -> None:
        self.path = path
        self.text = read_text(path) if text is None else text
        self.document = parse_yaml(self.text, str(path))
        if previous is None:
            previous = [item for file in generated_from(path) for item in read_items(file, [])]
        self._previous = previous
        written = _written_pairs(self.document, str(path))
        self._all = place(written, previous)
        self._written = {pair.id: one for one, pair in zip(written, self._all, strict=True) if not one.dropped}
        self.pairs = {pair.id: pair for pair in self._all if pair.id in self._written}
        self.items = [half for pair in self.pairs.values() for half in pair]
        self.ids_by_entry: dict[int, list[str]] = {}
        for pair_id in self.pairs:
            self.ids_by_entry.setdefault(self._index(pair_id), []).append(pair_id)
        self.entries: list[Any] = self.document.get("pairs") or []
        self.family = as_typed(self.document["family"]).strip()

    def save(self) -> None:
        with replacing(self.path) as scratch:
            scratch.write_bytes(encoded_like(self.path, self.text))

    def items_with_dropped(self) -> list[Item]:
        return [half for pair in self._all for half in pair]

    def split_items(self, default: str = "dev") -> list[Item]:
        """The written items, each marked with its generated split. A pair that is not generated yet gets `default`."""
        splits = dict(zip((item.text for item in self._previous), splits_of(self._previous), strict=True))
        marked = []
        for pair in self.pairs.values():
            found = {marked_split(half) or splits.get(half.text, default) for half in pair}
            marked += [replace(half, extra={**half.extra, "split": min(found)}) for half in pair]
        return marked

    def generated_items(self) -> list[Item]:
        return [item for item in self._previous if item.family == self.family]

    def split_of_group(self, group: str) -> str:
        """The split of a template's generated pairs, or an empty string if there are none."""
        return min(splits_of([item for item in self._previous if item.group == group]), default="")

    def is_templated(self, pair_id: str) -> bool:
        stems = tuple(f"{self.family}-{as_typed(one['name']).strip()}-" for one in self.document.get("templates") or ())
        return pair_id.startswith(stems) and pair_id not in self.pairs

    def entry(self, pair_id: str) -> dict[str, Any]:
        return dict(self.entries[self._index(pair_id)])

    def appended(self, entries: Sequence[Mapping[str, Any]]) -> "SpecFile":
        stems = [pair.stem.removeprefix(f"{self.family}-") for pair in _written_pairs(self.document, "")]
        numbers = [int(tail) for tail in stems if tail.isdecimal() and len(tail) < 10]
        if numbers and numbers[-1] < max(numbers):  # The next automatic number might already be in use.
            highest = max(int(tail) for id in [*stems, *self.pairs] if (tail := id.rpartition("-")[2]).isdecimal())
            entries = [{"id": highest + 1, **entries[0]}, *entries[1:]]

        return self._with(
            lambda document: document.extend(document.root, "pairs", list(entries)), [*self.entries, *entries]
        )

    def items_if_appended(self, entries: Sequence[Mapping[str, Any]]) -> list[Item]:
        """The items that `appended` would give, without the cost of rewriting the YAML."""
        document = self.document | {
            "pairs": [*self.entries, *({"id": f"new-{at}", **one} for at, one in enumerate(entries))]
        }
        return [half for pair in place(_written_pairs(document, str(self.path)), self._previous) for half in pair]

    def signed(self, pair_id: str) -> "SpecFile":
        mark = {"signed_off": self.pairs[pair_id].fingerprint}
        siblings = [self.pairs[id] for id in self.ids_by_entry[self._index(pair_id)] if id != pair_id]
        settled = {"draft": REMOVE} if all(pair.signed_off for pair in siblings) else {}
        is_one = self._written[pair_id].edit is None
        try:
            return self.changed(pair_id, settled | mark) if is_one else self.changed(pair_id, settled, mark)
        except PairsError:  # `draft` is inherited through a YAML merge key, so it must be overridden.
            return self.changed(pair_id, {"draft": False} | mark)

    def relabelled(self, pair_id: str, golds: Mapping[str, str]) -> "SpecFile":
        """`golds` gives each half's answer by the half's text."""
        pair = self._written[pair_id]
        before, after = (golds[state_text(half.state)] for half in (pair.a, pair.b))
        is_implied = pair.a.gold == pair.b.gold
        edit = {} if after == pair.b.gold else {"gold": REMOVE if is_implied else after}
        return self.changed(pair_id, {} if before == pair.a.gold else {"gold": before}, edit)

    def dropped(self, pair_id: str) -> "SpecFile":
        if self._written[pair_id].edit is None:
            return self.changed(pair_id, {"dropped": True})
        return self.changed(pair_id, {}, {"dropped": True})

    def without(self, pair_id: str) -> "SpecFile":
        """Deletes the pair's whole entry, including any other edits in it."""
        index = self._index(pair_id)
        entries = self.entries[:index] + self.entries[index + 1 :]
        return self._with(lambda document: document.remove(document.root["pairs"], index), entries)

    def changed(self, pair_id: str, fields: dict[str, Any], edit: dict[str, Any] | None = None) -> "SpecFile":
        index, which = self._index(pair_id), self._written[pair_id].edit

        def parts(entry: Any) -> list[tuple[Any, dict[str, Any]]]:
            return [(entry, fields), (entry["edit"] if which is None else entry["edits"][which], edit or {})]

        def change(document: Document) -> None:
            for mapping, values in parts(document.root["pairs"][index]):
                document.set_fields(mapping, values)

        entries = list(self.entries)
        entries[index] = json.loads(json.dumps(entries[index]))
        for mapping, values in parts(entries[index]):
            mapping.update(values)
            for name in [name for name, value in values.items() if value is REMOVE]:
                del mapping[name]
        return self._with(change, entries)

    def source_of(self, pair_id: str) -> str:
        """The entry as its author wrote it."""
        document = Document(self.text, str(self.path))
        return document.dump(document.root["pairs"][self._index(pair_id)]).removeprefix("---\n")

    def with_source(self, pair_id: str, source: str) -> "SpecFile":
        index, entries = self._index(pair_id), list(self.entries)
        entries[index] = parse_yaml(source, "the edited text")
        not_this_pair = PairsError("The text must hold this one pair, under the same id. Correct it.")
        if not isinstance(entries[index], dict) or entries[index].get("id") != self.entries[index].get("id"):
            raise not_this_pair
        written = _written_pairs(self.document | {"pairs": entries}, str(self.path))

        def change(document: Document) -> None:
            document.root["pairs"][index] = document.parse(source)

        # Given as an earlier version of itself, the pair keeps its id however much its text has changed.
        spec = self._with(change, entries, self._with_new_states(pair_id, written))
        if pair_id not in spec.pairs:
            raise not_this_pair
        return spec

    def _with_new_states(self, pair_id: str, written: Sequence[SpecPair]) -> list[Item]:
        """The pair's present items, with the states that it has among `written`."""
        place = self._index(pair_id), self._written[pair_id].edit
        new = [one for one in written if (one.entry, one.edit) == place]
        old = self.pairs[pair_id]
        first = old.a.text == state_text(self._written[pair_id].a.state)
        states = [half.state for one in new for half in ((one.a, one.b) if first else (one.b, one.a))]
        return [replace(half, state=state) for half, state in zip(old, states, strict=False)]

    def _index(self, pair_id: str) -> int:
        return self._written[pair_id].entry or 0

    def _with(self, change: Callable[[Document], None], entries: list[Any], instead: Sequence[Item] = ()) -> "SpecFile":
        """Applies the change. Raises unless the new text has exactly these `entries` and is otherwise unchanged."""
        change(document := Document(self.text, str(self.path)))
        own = {item.id: item for item in (*self._previous, *self.items, *instead)}
        try:
            spec = SpecFile(self.path, document.dump(), list(own.values()))
        except InputError as error:
            if any(problem.rule == "same-gold" for problem in error.problems):
                raise PairsError(
                    f"This label conflicts with another edit of the same original: {error.problems[0].message}"
                ) from None
            raise cannot_edit(self.path) from None
        wanted, found = self.document | {"pairs": entries}, spec.document | {"pairs": spec.entries}
        if json.dumps(wanted, sort_keys=True) != json.dumps(found, sort_keys=True):
            raise cannot_edit(self.path)
        return spec


def open_specs(paths: Sequence[Path]) -> list[SpecFile]:
    """Like `SpecFile` for each path, but each generated file is read only once."""
    read = cache(lambda file: read_items(file, []))
    return [
        SpecFile(path, previous=[item for file in files for item in read(file)])
        for path, files in generated_from_each(paths).items()
    ]


def _written_pairs(document: Any, file: str) -> list[SpecPair]:
    """The spec's pairs without its templates. Raises InputError with every fault in them."""
    problems: list[Problem] = []
    if isinstance(document, dict) and "templates" in document:
        document = {name: value for name, value in document.items() if name != "templates"}
    pairs = read_pairs(document, file, problems, [])
    if problems:
        raise InputError(problems)
    return pairs


def written_items(document: Any, file: str) -> list[Item]:
    """The items of a spec's written pairs. Raises InputError with every fault in them."""
    return [half for pair in place(_written_pairs(document, file), ()) for half in pair]
