"""Balances which half comes first, and where the right answers stand among the options.

Each choice depends only on the pairs before it, so adding a pair does not move the earlier ones.
"""

from collections import Counter
from collections.abc import Iterator
from random import Random

from pairspec.items.item import Option


class Balancer:
    """Balances one sequence of pairs.

    After any number of pairs, the counts of right answers at each position differ by at most 1. That holds over all
    items, over first halves and over second halves. A family's written and templated pairs are separate sequences, so
    across a family the counts can differ by 2.
    """

    def __init__(self, seed: str) -> None:
        self._seed = seed
        self._coin = Random(f"{seed} halves")
        self._lead: Counter[str] = Counter()
        self._shufflers: dict[int, tuple[Random, Iterator[tuple[int, int]]]] = {}
        self._backwards = _even_coin(Random(f"{seed} scales"))
        self._used: dict[int, tuple[Counter[int], Counter[int]]] = {}

    def keep(self, options: tuple[Option, ...], first: str, second: str) -> None:
        """Count a pair whose order is already fixed. Later pairs then fill the least used positions."""
        self._lead[first] += 1
        self._lead[second] -= 1
        self._count(options, first, second)

    def _count(self, options: tuple[Option, ...], *golds: str) -> None:
        keys = [option.key for option in options]
        for used, gold in zip(self._used.setdefault(len(keys), (Counter(), Counter())), golds, strict=True):
            used[keys.index(gold)] += 1

    def _least_used(self, size: int, random: Random) -> list[int]:
        firsts, seconds = self._used[size]
        places: list[int] = []
        for own in (firsts, seconds):
            free = [place for place in random.sample(range(size), size) if place not in places]
            places.append(min(free, key=lambda place: firsts[place] + seconds[place] + own[place]))
        return places

    def swaps(self, first: str, second: str) -> bool:
        """Whether to swap the halves, so that the answer that has come first less often goes first."""
        toss = self._coin.random() < 0.5
        gap = self._lead[first] - self._lead[second]
        swap = gap > 0 if gap else toss
        self._lead[first] += -1 if swap else 1
        self._lead[second] += 1 if swap else -1
        return swap

    def shuffled(self, options: tuple[Option, ...], first: str, second: str) -> tuple[Option, ...]:
        """The option order for both halves, given their right answers."""
        size = len(options)
        if size not in self._shufflers:
            random = Random(f"{self._seed} {size} options")
            self._shufflers[size] = random, _positions(size, random)
        random, positions = self._shufflers[size]
        places = dict(
            zip((first, second), self._least_used(size, random) if size in self._used else next(positions), strict=True)
        )
        order = [option for option in options if option.key not in places]
        random.shuffle(order)
        for place, option in sorted((places[option.key], option) for option in options if option.key in places):
            order.insert(place, option)
        if size in self._used:
            self._count(tuple(order), first, second)
        return tuple(order)

    def scale(self, options: tuple[Option, ...]) -> tuple[Option, ...]:
        """Shows a scale forwards and backwards equally often."""
        return options[::-1] if next(self._backwards) else options


def _positions(size: int, random: Random) -> Iterator[tuple[int, int]]:
    """Positions for the two right answers of each pair.

    In each block of `size` pairs, every position is used once by a first half and once by a second half.
    """
    while True:
        dealt = random.sample(range(size), size)
        firsts, seconds = dealt[0::2], dealt[1::2]
        firsts, seconds = firsts + random.sample(seconds, len(seconds)), seconds + random.sample(firsts, len(firsts))
        # With an odd size, the middle pair can get the same position for both answers. Draw again if it does.
        if firsts[size // 2] != seconds[size // 2]:
            yield from zip(firsts, seconds, strict=True)


def _even_coin(random: Random) -> Iterator[bool]:
    while True:
        yield from random.sample((False, True), 2)
