"""One pair or input in a review."""

import json
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from pairspec.authoring.editing.settling import as_pair
from pairspec.authoring.editing.verdicts import Verdict
from pairspec.core.text import suggest
from pairspec.items.checks import gold_conflict
from pairspec.items.item import Item, Option
from pairspec.items.unlabelled import is_unlabelled

NO_LABEL_YET = "It has no label yet."


@dataclass(kw_only=True)
class ReviewItem:
    """A pair, or an unpaired item, for a person to decide on."""

    halves: list[Item]
    """Sorted by a hash of their text, so that the order gives no hint of the answers."""
    in_spec: bool = False
    reasons: list[str] = field(default_factory=list)
    """Why it needs review. These mention the answers, so show them only after the reviewer has answered."""
    doubt: float | None = None
    locked: str | None = None
    """Why no decision on it can be saved, and what to do instead."""

    def __post_init__(self) -> None:
        self.halves = sorted(self.halves, key=lambda half: sha256(half.text.encode()).digest())

    @property
    def id(self) -> str:
        return self.halves[0].pair_id or self.halves[0].id

    @property
    def path(self) -> Path:
        return Path(self.halves[0].file)

    @property
    def fingerprint(self) -> str:
        return as_pair(self.halves).fingerprint

    @property
    def golds(self) -> tuple[str, ...]:
        return tuple(half.gold for half in self.halves)

    @property
    def unlabelled(self) -> bool:
        return is_unlabelled(self.halves[0])

    @property
    def content(self) -> str:
        """A digest of everything a reviewer sees except the labels. Unlike an id, it survives renumbering."""
        first = self.halves[0]
        judged = [first.question, first.type, sorted(first.options), first.expect, [half.text for half in self.halves]]
        return sha256(json.dumps(judged).encode()).hexdigest()[:16]

    def fault_in(self, verdict: Verdict) -> str | None:
        """Why the verdict cannot be applied, or None if it can."""
        first = self.halves[0]
        if isinstance(verdict, str):
            return None
        if verdict == self.golds:
            return f"{NO_LABEL_YET} Relabel it to give it one." if self.unlabelled else None
        if len(verdict) != len(self.halves):
            return f"It takes {len(self.halves)} labels, not {len(verdict)}. Give one for each half."
        for gold in verdict:
            if gold not in first.keys:
                return f"'{gold}' is not one of the options. {suggest(gold, first.keys)}"
        if len(verdict) == 2 and gold_conflict(first.expect, *verdict):
            needed = "the same answer" if first.expect == "same" else "different answers"
            return f"The halves of this pair need {needed}. Edit it, or drop it."
        return None


def numbered_options(item: Item) -> dict[str, Option]:
    """The options, by the keyboard key that picks each. They are sorted, because their order may hint at the label.

    An input with no label has nothing to hide, so its options stay in the order that the user gave.
    """
    if item.type == "noul":
        return {option.key[0]: option for option in sorted(item.options, reverse=True)}
    if all(key.isascii() and key.isdecimal() for key in item.keys):
        return {option.key: option for option in sorted(item.options, key=lambda option: (len(option.key), option.key))}
    options = list(item.options) if item.ordered or is_unlabelled(item) else sorted(item.options)
    if item.ordered and item.type != "score" and not is_unlabelled(item):
        options = min(options, options[::-1])
    return {str(number): option for number, option in enumerate(options, 1)}
