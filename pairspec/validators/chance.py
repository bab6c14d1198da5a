"""Tests whether a count is higher than chance would explain."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import TypeVar

ALPHA = 0.005

Key = TypeVar("Key", bound=Hashable)


def upper_tail(hits: int, trials: int, chance: float) -> float:
    """P(X >= hits) for a binomial X."""
    if hits <= 0 or chance >= 1:
        return 1.0
    if hits > trials or chance <= 0:
        return 0.0
    if hits <= trials * chance:
        return 1 - upper_tail(trials - hits + 1, trials, 1 - chance)
    ways = math.lgamma(trials + 1) - math.lgamma(hits + 1) - math.lgamma(trials - hits + 1)
    term = total = math.exp(ways + hits * math.log(chance) + (trials - hits) * math.log1p(-chance))
    while hits < trials and term > total * 1e-15:
        term *= (trials - hits) / (hits + 1) * chance / (1 - chance)
        total += term
        hits += 1
    return total


@dataclass(slots=True)
class Tally:
    """Observed hits against those expected by chance. The items of one group are weighted to count as one trial."""

    trials: float = 0
    hits: float = 0
    expected: float = 0
    seen: int = 0
    seen_hits: int = 0
    """`seen` and `seen_hits` are unweighted, for use in messages."""

    def add(self, hit: bool, chance: float, weight: float) -> None:
        self.trials += weight
        self.expected += weight * chance
        self.seen += 1
        if hit:
            self.hits += weight
            self.seen_hits += 1

    def opposite(self) -> "Tally":
        misses = self.trials - self.hits
        return Tally(self.trials, misses, self.trials - self.expected, self.seen, self.seen - self.seen_hits)

    @property
    def lead(self) -> float:
        return (self.hits - self.expected) / self.trials

    def p_value(self, hits: float) -> float:
        # The binomial is conservative here: unequal chances and fractional hits vary less, and so does the rounding.
        return upper_tail(math.floor(hits + 1e-6), math.ceil(self.trials - 1e-6), self.expected / self.trials)


def beyond_chance(tallies: Mapping[Key, Tally], alpha: float) -> list[Key]:
    """The keys with significantly more hits than chance, most significant first.

    `alpha` is divided only among the tallies that are large enough to reach significance (Tarone's correction).
    """
    best_cases = sorted(tally.p_value(tally.trials) for tally in tallies.values() if tally.trials)
    tests = next((number for number, p in enumerate(best_cases[1:], 1) if p > alpha / number), len(best_cases))
    p_values = {key: tally.p_value(tally.hits) for key, tally in tallies.items() if tally.hits > tally.expected}
    return sorted((key for key, p in p_values.items() if p * tests <= alpha), key=p_values.__getitem__)
