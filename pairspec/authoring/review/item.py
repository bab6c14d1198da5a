"""One step of a review."""

from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from pairspec.authoring.editing.settling import as_pair
from pairspec.items.item import Item


@dataclass(kw_only=True)
class ReviewItem:
    """A pair, or an unpaired item, for a person to settle."""

    halves: list[Item]
    """In an order that follows from their text alone, and so says nothing of their answers."""
    in_spec: bool = False
    reasons: list[str] = field(default_factory=list)
    """Why it is here. They name answers, so show them only once the person has given their own."""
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
