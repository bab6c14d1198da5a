"""What a hunt found."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pairspec.analysis.intervals import Interval, share_interval
from pairspec.items.item import Pair

PAIRS_PER_WEAK_SPOT = 20
"""The most failures that are saved for one weak spot. Hundreds of near copies would test nothing more."""


class Rate(NamedTuple):
    """Failures among distinct inputs that were drawn uniformly."""

    wrong: int
    of: int

    @classmethod
    def among(cls, wrong: Sequence[bool]) -> "Rate":
        return cls(sum(wrong), len(wrong))

    @property
    def share(self) -> float | None:
        return self.wrong / self.of if self.of else None

    @property
    def interval(self) -> Interval | None:
        hits = (np.arange(self.of) < self.wrong).astype(float)
        return share_interval(hits, np.ones(self.of)) if self.of else None


class FoundPair(NamedTuple):
    """A pair, with what the model said to each half: a key, or why its answer was unusable."""

    pair: Pair
    answers: tuple[str, str]
    original: str = ""
    """For a harmless edit, the id of the input that was edited, or its file and line if it came without one."""


@dataclass(kw_only=True)
class TemplateWeakSpot:
    family: str
    template: str
    when: str
    """In the language of a template's rules."""
    inside: Rate
    elsewhere: Rate
    """Outside this weak spot, and outside those of its template that were found before it."""
    example: FoundPair | None
    """Half `a` is answered rightly. Half `b` is one value away, inside the weak spot, and answered wrongly."""


@dataclass(kw_only=True)
class SearchedTemplate:
    family: str
    template: str
    calls: int
    failures: int
    """All that the search met, whether or not they were saved."""
    rate: Rate


@dataclass(kw_only=True)
class SearchedEdits:
    """The search favours edits that change answers, so these counts are not estimates of a rate."""

    inputs: int
    tried: int
    changed: list[FoundPair]
    """Half `a` is the original. Each input's smallest edit comes before its others."""

    @property
    def smallest(self) -> list[FoundPair]:
        """One for each input."""
        first: dict[str, FoundPair] = {}
        for one in self.changed:
            first.setdefault(one.pair.a.digest, one)
        return list(first.values())
