"""The pairs that a model gets wrong, used to steer new drafts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pairspec.authoring.drafting.targets import Target
from pairspec.items.answers import Answer
from pairspec.items.item import Pair
from pairspec.runners.plan import RunPlan


class Miss(NamedTuple):
    pair: Pair
    answers: tuple[str | None, str | None]

    @property
    def contrast(self) -> tuple[str, str]:
        """The two right answers to ask for in a similar pair. If this pair has no gold, the model's answer is used."""
        a, b = self.pair
        given = str(self.answers[0] or self.answers[1] or a.keys[0])
        return a.gold or given, b.gold or given


def is_missed(pair: Sequence[Answer], golds: Sequence[str]) -> bool:
    """Whether the model failed the pair. An unusable answer is wrong. With no gold, the two answers must agree."""
    keys = [answer.key for answer in pair]
    return None in keys or (keys != list(golds) if golds[0] else keys[0] != keys[1])


def misses_among(pairs: Sequence[Pair], answers: Sequence[Answer | None]) -> list[Miss]:
    """`answers` has two entries for each pair. A failed call does not count as a miss."""
    return [
        Miss(pair, (a.key, b.key))
        for pair, a, b in zip(pairs, answers[::2], answers[1::2], strict=True)
        if a and b and "failed" not in (a.status, b.status) and is_missed((a, b), (pair.a.gold, pair.b.gold))
    ]


@dataclass
class TestedModel:
    """The model given by `--against`. Only drafts that it gets wrong are kept."""

    name: str
    plan: RunPlan
    misses: list[Miss]

    def __post_init__(self) -> None:
        self._aims = _in_proportion(Counter((*miss.contrast, miss.pair.a.edit) for miss in self.misses))

    def aimed(self, target: Target) -> Target:
        """The target, changed to two answers and a kind of edit that the model has got wrong."""
        if not self.misses:
            return target
        before, after, kind = next(self._aims)
        return Target(before, after, kind or target.kind, "hard", target.state)


def _in_proportion(counts: Counter[tuple[str, str, str | None]]) -> Iterator[tuple[str, str, str | None]]:
    """An endless stream in which each key appears in proportion to its count, starting with the commonest."""
    given: Counter[tuple[str, str, str | None]] = Counter()
    while True:
        aim = max(counts, key=lambda aim: counts[aim] / (2 * given[aim] + 1))
        given[aim] += 1
        yield aim
