"""Picks the distinct inputs to edit, and turns an edit into a pair."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from hashlib import blake2b
from random import Random
from typing import Any, NamedTuple

from pairspec.authoring.perturb.original import Edited
from pairspec.items.item import Item, Pair, State, pair_up, state_text
from pairspec.items.matching import wording
from pairspec.items.splits import splits_of

MAX_CHARACTERS = 100_000
# These fields describe the original's own pair, and do not apply to a new one.
_NOT_INHERITED = ("signed_off", "draft", "must_pass", "ignore", "name_group", "weak_spot")


class Input(NamedTuple):
    item: Item
    """Its `split` field is always set."""
    twins: list[State]

    def random(self, seed: int) -> Random:
        """Seeded by the input's text, so that its edits do not depend on its position in a file."""
        return Random(f"{seed} {self.item.text}")


def distinct_inputs(items: Sequence[Item]) -> list[Input]:
    """Each input once. One that is in dev anywhere is put in dev, so that no edit of it ends up in test."""
    splits, texts = splits_of(items), [item.text for item in items]
    held_in = {wording(text): split for text, split in zip(texts, splits, strict=True) if split != "test"}
    twins: defaultdict[str, list[State]] = defaultdict(list)
    for a, b in pair_up(items):
        if a.expect == "flip":
            twins[a.text].append(b.state)
            twins[b.text].append(a.state)
    inputs: dict[object, Input] = {}
    for item, text, split in zip(items, texts, splits, strict=True):
        if (key := (text, item.question, frozenset(item.options))) not in inputs:
            split = held_in.get(wording(text), split) if split == "test" else split
            inputs[key] = Input(replace(item, extra={**item.extra, "split": split}), twins.get(text, []))
    return list(inputs.values())


def short_digest(*texts: str) -> str:
    return blake2b("\0".join(texts).encode(), digest_size=5).hexdigest()


def content_id(state: State) -> str:
    """The id of an input that came without one."""
    return f"input-{short_digest(state_text(state))}"


def same_pair(item: Item, edited: Edited, marks: Mapping[str, Any]) -> Pair:
    """Half `a` is the original. The id is a hash of the edit, so answers files stay valid under another seed."""
    pair_id = f"{item.id}-{edited.kind}-{short_digest(state_text(edited.state), *map(str, marks.values()))}"
    extra = {name: value for name, value in item.extra.items() if name not in _NOT_INHERITED}
    extra |= {"expect": "same", **marks} | ({"name_group": edited.name_group} if edited.name_group else {})
    a, b = (
        Item(
            id=pair_id + letter,
            pair_id=pair_id,
            state=state,
            question=item.question,
            options=item.options,
            gold=item.gold,
            type=item.type,
            family=item.family,
            difficulty=item.difficulty,
            edit=edited.kind,
            group=item.group or item.id,
            extra=extra,
        )
        for letter, state in (("a", item.state), ("b", edited.state))
    )
    return Pair(a, b)


def halves(pairs: Iterable[Pair]) -> list[Item]:
    return [half for pair in pairs for half in pair]
