"""Faults that stop a set from being scored. Loading refuses them, and `pairs lint` reports them as rules."""

from collections import Counter
from collections.abc import Iterator, Sequence
from operator import attrgetter

from pairspec.items.item import Item, halves_by_pair, pair_up
from pairspec.items.text import suggest

Fault = tuple[Item, str]

_SHARED_BY_HALVES = ("question", "type", "family", "group")


def duplicate_id(items: Sequence[Item]) -> Iterator[Fault]:
    """Two items have the same id.

    Answers are matched to items by id, so one answer would be scored against both.
    """
    first: dict[str, Item] = {}
    for item in items:
        if item.id in first:
            earlier = first[item.id]
            yield item, f"the id '{item.id}' is also used at {earlier.file}:{earlier.line}. Rename one."
        else:
            first[item.id] = item


def duplicate_option(items: Sequence[Item]) -> Iterator[Fault]:
    """An item lists one option key twice.

    An answer with that key could mean either option.
    """
    for item in items:
        if len(dict(item.options)) < len(item.options):
            key = Counter(item.keys).most_common(1)[0][0]
            yield item, f"the option '{key}' is listed twice. Rename or remove one."


def unusable_options(items: Sequence[Item]) -> Iterator[Fault]:
    """An item has fewer than two options, or a yes-or-no item has others than `yes` and `no`.

    A model cannot be asked such a question.
    """
    for item in items:
        if item.type == "noul" and sorted(item.keys) != ["no", "yes"]:
            yield item, "a noul item's options are 'yes' and 'no'. Give both, or leave `options` out."
        elif len(item.options) < 2:
            yield item, f"'{item.id}' needs at least two options and has {len(item.options)}. Add to `options`."


def unknown_gold(items: Sequence[Item]) -> Iterator[Fault]:
    """The right answer is not one of the options.

    Every model would be marked wrong on the item.
    """
    for item in items:
        if item.options and item.gold not in dict(item.options):
            yield item, f"the gold '{item.gold}' is not one of the options. {suggest(item.gold, item.keys)}"


def missing_half(items: Sequence[Item]) -> Iterator[Fault]:
    """Only one item has this `pair_id`.

    A pair is scored on both halves. An item that stands alone should have no `pair_id`.
    """
    for pair_id, halves in halves_by_pair(items).items():
        if len(halves) == 1:
            yield halves[0], f"pair '{pair_id}' has one half. Add the other, or remove its pair_id."


def extra_half(items: Sequence[Item]) -> Iterator[Fault]:
    """More than two items have this `pair_id`.

    An original with several edits is several pairs that share a `group`.
    """
    for pair_id, halves in halves_by_pair(items).items():
        if len(halves) > 2:
            yield halves[2], f"pair '{pair_id}' has {len(halves)} halves. Give each two their own pair_id."


def same_gold(items: Sequence[Item]) -> Iterator[Fault]:
    """Both halves have the same right answer.

    The edit must flip the answer, or a model that ignores it still gets the pair.
    """
    for a, b in pair_up(items):
        if a.gold == b.gold:
            yield b, f"both halves of '{a.pair_id}' have the gold '{a.gold}'. Correct the label or the edit."


def different_question(items: Sequence[Item]) -> Iterator[Fault]:
    """The halves ask different questions, or are of different types, families or groups.

    Only the input may change within a pair, or the pair does not show that the model read the edit.
    """
    for a, b in pair_up(items):
        for name in _SHARED_BY_HALVES:
            if getattr(a, name) != getattr(b, name):
                values = f"{getattr(a, name)!r} and {getattr(b, name)!r}"
                yield b, f"the halves of '{a.pair_id}' differ in {name}: {values}. Use one for both."


def different_options(items: Sequence[Item]) -> Iterator[Fault]:
    """The halves have different options or descriptions.

    Only the input may change within a pair, or the pair does not show that the model read the edit.
    """
    for a, b in pair_up(items):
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


def plainly_sound(items: Sequence[Item]) -> bool:
    """True only if none of `CHECKS` would find a fault, and several times quicker than running them."""
    shared = attrgetter(*_SHARED_BY_HALVES)
    waiting: dict[str, Item] = {}
    whole: set[str] = set()
    for item in items:
        if item.pair_id is None:
            continue
        other = waiting.pop(item.pair_id, None)
        if other is None:
            waiting[item.pair_id] = item
            continue
        same_options = other.options == item.options or set(other.options) == set(item.options)
        if item.pair_id in whole or other.gold == item.gold or shared(other) != shared(item) or not same_options:
            return False
        whole.add(item.pair_id)
    unlike = list({(id(item.options), item.gold, item.type): item for item in items}.values())
    faulty = any(any(check(unlike)) for check in (duplicate_option, unusable_options, unknown_gold))
    return not faulty and not waiting and len({item.id for item in items}) == len(items)
