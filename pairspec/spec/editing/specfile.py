"""A spec's written pairs, added and changed in the spec's own text."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from pairspec.items.errors import InputError, PairsError, Problem
from pairspec.items.files import replacing
from pairspec.items.item import Item, Pair, pair_up, state_text
from pairspec.items.record import parse_state
from pairspec.items.validation import as_typed
from pairspec.items.yamlfile import parse_yaml
from pairspec.spec.editing.outline import Node, Outline
from pairspec.spec.editing.splices import REMOVE, Splice, cannot_edit, encoded_like, read_editable, spliced
from pairspec.spec.generator import items_from_spec, written_ids


class SpecFile:
    """A spec whose written pairs are sound. Each change gives a new one, and nothing is written before `save`."""

    def __init__(self, path: Path, text: str | None = None) -> None:
        self.path = path
        self.text = read_editable(path) if text is None else text
        self.document = parse_yaml(self.text, str(path))
        self.items = written_items(self.document, str(path))
        self.pairs = {pair.id: pair for pair in pair_up(self.items)}
        self.entries: list[Any] = self.document.get("pairs") or []
        self.family = as_typed(self.document["family"]).strip()
        self.ids = written_ids(self.family, self.entries)

    def save(self) -> None:
        with replacing(self.path) as scratch:
            scratch.write_bytes(encoded_like(self.path, self.text))

    def items_with_dropped(self) -> list[Item]:
        entries = [entry | {"dropped": False} for entry in self.entries]
        return written_items(self.document | {"pairs": entries}, str(self.path))

    def is_templated(self, pair_id: str) -> bool:
        return pair_id.startswith(self._template_stems) and pair_id not in self.pairs

    def appended(self, entries: Sequence[Mapping[str, Any]]) -> "SpecFile":
        numbers = [int(tail) for tail in map(self._tail, self.ids) if tail.isdecimal() and len(tail) < 10]
        if numbers and numbers[-1] < max(numbers):
            entries = [{"id": max(numbers) + 1, **entries[0]}, *entries[1:]]
        return self._with(self._outline.append("pairs", entries), [*self.entries, *entries])

    def signed(self, pair_id: str) -> "SpecFile":
        inherited = self._entry(pair_id).get("draft") and "draft" not in self._node(pair_id).fields
        draft = False if inherited else REMOVE
        return self.changed(pair_id, {"draft": draft, "signed_off": self.pairs[pair_id].fingerprint})

    def relabelled(self, pair_id: str, golds: Mapping[str, str]) -> "SpecFile":
        """`golds` gives each half's answer by the half's text."""
        written, edited = self._halves(pair_id)
        edit = {"gold": golds[edited.text]} if golds[edited.text] != edited.gold else {}
        return self.changed(pair_id, {"gold": golds[written.text]} if golds[written.text] != written.gold else {}, edit)

    def placed_like(self, earlier: "SpecFile", pair_id: str) -> "SpecFile":
        """With the pair balanced by the answers that it had, so that it and those after it keep their option orders."""
        placed = earlier._entry(pair_id).get("placed_as") or [half.gold for half in earlier._halves(pair_id)]
        return self.changed(pair_id, {"placed_as": placed})

    def without(self, pair_id: str) -> "SpecFile":
        """The entry deleted. The next numbered pair is given its `id`, from which the rest count on as before."""
        index = self.ids.index(pair_id)
        entries, ids = self.entries[:index] + self.entries[index + 1 :], self.ids[:index] + self.ids[index + 1 :]
        splices = list(self._outline.remove_entries(self._list, [index]))
        for at, (was, now) in enumerate(zip(ids, written_ids(self.family, entries), strict=True)):
            if was != now:
                pinned = {"id": int(self._tail(was))}
                splices += self._outline.set_fields(self._node(was), pinned)
                entries[at] = entries[at] | pinned
                break
        return self._with(splices, entries)

    def changed(self, pair_id: str, fields: Mapping[str, Any], edit: Mapping[str, Any] | None = None) -> "SpecFile":
        node, entries = self._node(pair_id), list(self.entries)
        entry = {name: value for name, value in {**self._entry(pair_id), **fields}.items() if value is not REMOVE}
        splices = list(self._outline.set_fields(node, fields))
        if edit:
            if "edit" not in node.fields or not node.fields["edit"][1].shape:
                raise cannot_edit(self.path)
            splices += self._outline.set_fields(node.fields["edit"][1], edit)
            entry["edit"] = entry["edit"] | edit
        entries[self.ids.index(pair_id)] = entry
        return self._with(splices, entries)

    def source_of(self, pair_id: str) -> str:
        """The entry as its author wrote it, moved to the left margin."""
        span, indent = self._span(pair_id)
        return re.sub(rf"(?m)^ {{0,{indent}}}", "", self.text[span.start : span.end].replace("\r\n", "\n"))

    def with_source(self, pair_id: str, source: str) -> "SpecFile":
        span, indent = self._span(pair_id)
        if not self._list.flow:
            source = re.sub(r"(?m)^(?=.)", " " * indent, source.removesuffix("\n") + "\n")
        splice = span._replace(text=source.replace("\n", self._outline.newline))
        spec = SpecFile(self.path, spliced(self.text, [splice]))
        if spec.ids != self.ids or pair_id not in spec.pairs:
            raise PairsError("The text must hold this one pair, under the same id. Correct it.")
        entries = list(self.entries)
        entries[self.ids.index(pair_id)] = spec._entry(pair_id)
        return self._checked(spec, entries)

    @cached_property
    def _template_stems(self) -> tuple[str, ...]:
        return tuple(f"{self.family}-{as_typed(one['name']).strip()}-" for one in self.document.get("templates") or ())

    @cached_property
    def _outline(self) -> Outline:
        return Outline(self.text, str(self.path))

    @property
    def _list(self) -> Node:
        if "pairs" not in self._outline.root.fields or not self._outline.root.fields["pairs"][1].shape:
            raise cannot_edit(self.path)
        return self._outline.root.fields["pairs"][1]

    def _node(self, pair_id: str) -> Node:
        node = self._list.children[self.ids.index(pair_id)]
        if not node.shape:
            raise cannot_edit(self.path)
        return node

    def _span(self, pair_id: str) -> tuple[Splice, int]:
        span = self._outline.span(self._list, self.ids.index(pair_id))
        return span, 0 if self._list.flow else self.text.index("-", span.start) - span.start

    def _entry(self, pair_id: str) -> dict[str, Any]:
        return dict(self.entries[self.ids.index(pair_id)])

    def _halves(self, pair_id: str) -> Pair:
        """The half that is written out, then the one that the edit makes."""
        a, b = self.pairs[pair_id]
        return Pair(a, b) if a.text == state_text(parse_state(self._entry(pair_id)["state"])) else Pair(b, a)

    def _tail(self, pair_id: str) -> str:
        return pair_id.removeprefix(f"{self.family}-")

    def _with(self, splices: Iterable[Splice], entries: list[Any]) -> "SpecFile":
        try:
            spec = SpecFile(self.path, spliced(self.text, splices))
        except InputError:
            raise cannot_edit(self.path) from None
        return self._checked(spec, entries)

    def _checked(self, spec: "SpecFile", entries: list[Any]) -> "SpecFile":
        """The new spec, if it has these entries and all else as before."""
        wanted, found = self.document | {"pairs": entries}, spec.document | {"pairs": spec.entries}
        if json.dumps(wanted, sort_keys=True) != json.dumps(found, sort_keys=True):
            raise cannot_edit(self.path)
        return spec


def written_items(document: Any, file: str) -> list[Item]:
    """The items of a spec's written pairs. Raises InputError with every fault in them."""
    problems: list[Problem] = []
    if isinstance(document, dict) and "templates" in document:
        document = {name: value for name, value in document.items() if name != "templates"}
    items = items_from_spec(document, file, problems)
    if problems:
        raise InputError(problems)
    return items
