"""The items that lint rules examine, arranged as pairs and as families."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from random import Random
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from pairspec.items.answers import Run
from pairspec.items.checks import IndexedItems
from pairspec.items.edit import Edit, edit_between
from pairspec.items.item import Item, Option, Pair
from pairspec.items.option_order import OF_THE_ABOVE, refers_to_others
from pairspec.validators.chance import Tally
from pairspec.validators.words import exact, length_in_words, plain

SAMPLE = 2000

Case = tuple[Item, ...]
"""The halves of a pair, or an item that stands alone."""
ModelLimit = tuple[str, int | None, int | None]
"""A model's name, and the most options and input tokens that it takes."""


class CorpusText(NamedTuple):
    """A line or a cell of a file that the items must not appear in."""

    text: str
    file: str
    line: int | None


@dataclass
class Family:
    name: str
    cases: list[tuple[Case, float]]
    """Each case with its weight. The weights within one group add up to 1."""

    def __str__(self) -> str:
        return "the set" if self.name == "all" else self.name

    @property
    def first(self) -> Item:
        return self.cases[0][0][0]

    @cached_property
    def pairs(self) -> list[tuple[Case, float]]:
        return [(case, weight) for case, weight in self.cases if len(case) == 2]

    def sample(self) -> "Family":
        """The family, or if it is large, a sample big enough to estimate a share to within about two points."""
        if len(self.cases) <= SAMPLE:
            return self
        return Family(f"a sample of {self}", [self.cases[0], *Random(0).sample(self.cases[1:], SAMPLE - 1)])

    def tally(self, guesses: Callable[[tuple[Option, ...]], dict[str, str]]) -> dict[str, Tally]:
        """How often each guessing strategy is right on one half of a case. `guesses` gives each strategy's pick."""
        tallies: dict[str, Tally] = defaultdict(Tally)
        picks = lru_cache(maxsize=4096)(guesses)
        for case, weight in self.cases:
            golds = (case[0].gold, case[-1].gold)
            chance = len(case) / len(case[0].options)
            for name, key in picks(case[0].options).items():
                tallies[name].add(key in golds, chance, weight)
        return tallies


@dataclass(kw_only=True)
class Suite:
    items: Sequence[Item]
    runs: Sequence[Run] = ()
    judge: Sequence[Run] = ()
    """One model's runs in different option orders."""
    limits: Sequence[ModelLimit] = ()
    against: Callable[[], Iterable[CorpusText]] | None = None
    outdated: Callable[[], Iterable[Item]] = tuple
    """One item from each generated file that is out of date with its spec."""
    broken: set[str] = field(default_factory=set)
    """The `case_name` of every case with an error, known before the first warning rule runs."""
    idle_ignores: Sequence[tuple[Item, str]] = ()
    """The `ignore` entries that suppressed nothing. It is filled in after the other rules have run."""
    _edits: dict[str, Edit] = field(default_factory=dict)

    @cached_property
    def indexed(self) -> IndexedItems:
        return IndexedItems(self.items)

    @cached_property
    def cases(self) -> list[Case]:
        paired = self.indexed.halves
        return [
            (item,) if item.pair_id is None else tuple(paired[item.pair_id])
            for item in self.items
            if item.pair_id is None or paired[item.pair_id][0] is item
        ]

    @cached_property
    def pairs(self) -> list[Pair]:
        return [Pair(*case) for case in self.cases if len(case) == 2]

    @cached_property
    def sound(self) -> list[Case]:
        """The cases without errors. Rules that compare or count cases use these, so one fault gives one finding."""
        return [case for case in self.cases if case_name(case[0]) not in self.broken]

    @cached_property
    def sound_items(self) -> list[Item]:
        return [item for case in self.sound for item in case]

    @cached_property
    def families(self) -> list[Family]:
        by_name: dict[str, list[Case]] = {}
        # The shortcut and balance rules apply only to pairs whose edit changes the answer.
        for case in (case for case in self.sound if case[0].expect == "flip"):
            by_name.setdefault(case[0].family, []).append(case)
        families = []
        for name, cases in by_name.items():
            sizes = Counter(case[0].cluster for case in cases)
            families.append(Family(name, [(case, 1 / sizes[case[0].cluster]) for case in cases]))
        return families

    @cached_property
    def wording(self) -> dict[str, str]:
        """Each sound item's input as `plain` words, by id."""
        return {item.id: plain(item.state) for item in self.sound_items}

    def edits(self, longer_than: float) -> Iterator[tuple[Pair, Edit]]:
        """The edits that span more than this many words. Shorter ones, usually most, are skipped without aligning."""
        for pair in self.pairs:
            if pair.id not in self._edits:
                a, b = exact(pair.a.state), exact(pair.b.state)
                start = Prefix.similarity(a, b)
                end = Postfix.similarity(a[start:], b[start:])
                # Each "x" stands for the rest of a word that the differing part starts or ends inside.
                if max(length_in_words(f"x{text[start : len(text) - end]}x") for text in (a, b)) <= longer_than:
                    continue
                self._edits[pair.id] = edit_between(a, b)
            yield pair, self._edits[pair.id]


def case_name(item: Item) -> str:
    return f"item:{item.id}" if item.pair_id is None else f"pair:{item.pair_id}"


@lru_cache(maxsize=4096)
def refers_by_place(options: tuple[Option, ...]) -> Option | None:
    """The option, such as "none of the above", whose meaning depends on the options before it, if there is one."""
    return next((one for one in options if OF_THE_ABOVE.search(" ".join(one).replace("_", " "))), None)


def has_free_order(item: Item) -> bool:
    """Whether the options mean the same in any order."""
    return item.type != "noul" and not item.ordered and not refers_to_others(item.options)


def ignored_by(case: Case) -> frozenset[str]:
    """The rules that either half names under `ignore`: a list, or text with commas."""
    given = [item.extra["ignore"] for item in case if item.extra.get("ignore")]
    names = [name for entry in given for name in (entry if isinstance(entry, list) else str(entry).split(","))]
    return frozenset(str(name).strip() for name in names) - {""}
