"""Faults that stop a set from being scored. Loading refuses them, and `pairs lint` reports them as rules."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from operator import attrgetter

from pairspec.core.errors import MAX_PROBLEMS, InputError, Problem
from pairspec.core.text import suggest
from pairspec.items.item import Expect, Item, halves_by_pair
from pairspec.items.keys import right_keys

Violation = tuple[Item, str]

_SHARED_BY_HALVES = ("question", "type", "family", "group", "expect")
_shared = attrgetter(*_SHARED_BY_HALVES)


class IndexedItems:
    """Items, indexed once for all the checks."""

    def __init__(self, items: Sequence[Item]) -> None:
        self.items = items
        self.halves = halves_by_pair(items)
        self.pairs = [halves for halves in self.halves.values() if len(halves) == 2]
        self._alike: defaultdict[object, list[Item]] = defaultdict(list)
        for item in items:
            self._alike[id(item.options), item.gold, item.type].append(item)

    def where(self, test: Callable[[Item], object]) -> Iterator[Item]:
        """The items that match a test of options, gold and type only. Items that share those are tested once."""
        return (item for alike in self._alike.values() if test(alike[0]) for item in alike)


def duplicate_id(indexed: IndexedItems) -> Iterator[Violation]:
    """Two items have the same id.

    Answers are matched to items by id, so one answer would be scored against both.
    """
    first: dict[str, Item] = {}
    for item in indexed.items:
        if item.id in first:
            earlier = first[item.id]
            yield item, f"the id '{item.id}' is also used at {earlier.file}:{earlier.line}. Rename one."
        else:
            first[item.id] = item


def duplicate_option(indexed: IndexedItems) -> Iterator[Violation]:
    """An item lists one option key twice.

    An answer with that key could mean either option.
    """
    for item in indexed.where(lambda item: len(dict(item.options)) < len(item.options)):
        key = Counter(item.keys).most_common(1)[0][0]
        yield item, f"the option '{key}' is listed twice. Rename or remove one."


def unusable_options(indexed: IndexedItems) -> Iterator[Violation]:
    """An item has fewer than two options, or a yes-or-no item has others than `yes` and `no`.

    A model cannot be asked such a question.
    """
    for item in indexed.where(lambda item: item.type == "noul" and sorted(item.keys) != ["no", "yes"]):
        yield item, "a noul item's options are 'yes' and 'no'. Give both, or leave `options` out."
    for item in indexed.where(lambda item: item.type != "noul" and len(item.options) < 2):
        yield item, f"'{item.id}' needs at least two options and has {len(item.options)}. Add to `options`."


def unknown_gold(indexed: IndexedItems) -> Iterator[Violation]:
    """The right answer is not one of the options.

    Every model would be marked wrong on the item.
    """
    for item in indexed.where(lambda item: item.options and item.gold and item.gold not in item.keys):
        yield item, f"the gold '{item.gold}' is not one of the options. {suggest(item.gold, item.keys)}"
    yield from _unknown_also_right(indexed.items)


def _unknown_also_right(items: Sequence[Item]) -> Iterator[Violation]:
    for item in items:
        for key in right_keys(item)[1:] if "also_right" in item.extra else ():
            if key not in item.keys:
                yield item, f"`also_right` names '{key}', which is not one of the options. {suggest(key, item.keys)}"


def missing_half(indexed: IndexedItems) -> Iterator[Violation]:
    """Only one item has this `pair_id`.

    A pair is scored on both halves. An item that stands alone should have no `pair_id`.
    """
    for item in indexed.where(lambda item: not item.gold):
        if item.pair_id is None:
            yield item, f"'{item.id}' has no gold, and no other half to agree with. Add one or the other."
    for pair_id, halves in indexed.halves.items():
        if len(halves) == 1:
            yield halves[0], f"pair '{pair_id}' has one half. Add the other, or remove its pair_id."


def extra_half(indexed: IndexedItems) -> Iterator[Violation]:
    """More than two items have this `pair_id`.

    An original with several edits is several pairs that share a `group`.
    """
    for pair_id, halves in indexed.halves.items():
        if len(halves) > 2:
            yield halves[2], f"pair '{pair_id}' has {len(halves)} halves. Give each pair its own pair_id."


def gold_conflict(expect: Expect, a: str, b: str) -> str | None:
    """Why two halves cannot have these right answers, if they cannot."""
    if expect == "flip" and a == b:
        return f"both halves have the gold '{a}'. Correct the label or the edit, or mark the pair `expect: same`."
    if expect == "same" and a != b:
        return f"the halves should agree, but have the golds '{a}' and '{b}'. Correct a label or `expect`."
    return None


def same_gold(indexed: IndexedItems) -> Iterator[Violation]:
    """Both halves have the same right answer, or different ones in a pair marked `expect: same`.

    The edit must flip the answer, or a model that ignores it still gets the pair. An edit that is meant to leave the
    answer alone must say so.
    """
    for a, b in indexed.pairs:
        if (expect := a.expect) == b.expect and (conflict := gold_conflict(expect, a.gold, b.gold)):
            yield b, f"in '{a.pair_id}', {conflict}"


def different_question(indexed: IndexedItems) -> Iterator[Violation]:
    """The halves ask different questions, or differ in type, family, group or `expect`.

    Only the input may change within a pair, or the pair does not show that the model read the edit.
    """
    for a, b in indexed.pairs:
        for name in _SHARED_BY_HALVES if _shared(a) != _shared(b) else ():
            if getattr(a, name) != getattr(b, name):
                values = f"{getattr(a, name)!r} and {getattr(b, name)!r}"
                yield b, f"the halves of '{a.pair_id}' differ in {name}: {values}. Use one for both."


def different_options(indexed: IndexedItems) -> Iterator[Violation]:
    """The halves have different options or descriptions.

    Only the input may change within a pair, or the pair does not show that the model read the edit.
    """
    for a, b in indexed.pairs:
        if a.options != b.options and (differing := set(a.options) ^ set(b.options)):
            key = min(differing).key
            yield b, f"the halves of '{a.pair_id}' differ in the option '{key}'. Use the same options for both."


CHECKS = (
    duplicate_id,
    duplicate_option,
    unusable_options,
    unknown_gold,
    missing_half,
    extra_half,
    same_gold,
    different_question,
    different_options,
)


def check_items(items: Sequence[Item], problems: Sequence[Problem] = ()) -> None:
    """Raise every fault that would make a score wrong, together with the `problems` met while reading."""
    malformed, indexed = {problem.pair_id for problem in problems} - {None}, IndexedItems(items)
    faults = [
        Problem(message, item.file, item.line, item.pair_id, check.__name__.replace("_", "-"))
        for check in CHECKS
        for item, message in islice(check(indexed), MAX_PROBLEMS)
        if item.pair_id not in malformed
    ]
    if problems or faults:
        raise InputError([*problems, *sorted(faults, key=lambda fault: (fault.file, fault.line or 0))])
