"""Generates a spec's items. A pair that was generated before keeps its id and its order of halves and options."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

from pairspec.core.errors import Problem
from pairspec.items.item import Item, Option, Pair, pair_up, state_text
from pairspec.items.matching import best_matches
from pairspec.items.option_order import refers_to_others
from pairspec.spec.balance import Balancer
from pairspec.spec.model import Half
from pairspec.spec.question import SpecQuestion
from pairspec.spec.reader import SpecPair, read_pairs

_EDIT_NUMBER = re.compile(r"(?:-\d+)?")
_NUMBERED = re.compile(r"([0-9]{1,9})(?:-[0-9]+)?")


class EarlierPairs:
    """Pairs that were generated before, indexed so that each of many specs looks only at those that concern it."""

    def __init__(self, items: Sequence[Item]) -> None:
        self.by_inputs: dict[tuple[str, ...], list[Pair]] = {}
        self.by_family: dict[str, list[Pair]] = {}
        for pair in pair_up(items):
            self.by_inputs.setdefault(tuple(sorted(half.text for half in pair)), []).append(pair)
            self.by_family.setdefault(pair.a.family, []).append(pair)


def items_from_spec(
    document: Any,
    file: str,
    problems: list[Problem],
    *,
    pairs: int | None = None,
    seed: int = 0,
    seeded_by: str | None = None,
    previous: Sequence[Item] | EarlierPairs = (),
    warnings: list[Problem] | None = None,
) -> list[Item]:
    """The items of a spec read with `read_yaml`. Faults go to `problems`, and the pairs with faults are left out.

    `previous` holds the items generated before. It may include other specs' items.
    """
    warnings = [] if warnings is None else warnings
    found = read_pairs(document, file, problems, warnings, pairs=pairs, seed=seed, seeded_by=seeded_by)
    placed = place(found, previous, seed)
    return [half for pair, halves in zip(found, placed, strict=True) if not pair.dropped for half in halves]


def place(pairs: Sequence[SpecPair], previous: Sequence[Item] | EarlierPairs, seed: int = 0) -> list[Pair]:
    """Gives each pair its id, the order of its halves and the order of its options."""
    if not pairs:
        return []
    family = pairs[0].fields["family"]
    old = previous if isinstance(previous, EarlierPairs) else EarlierPairs(previous)
    earlier = _earlier_versions(pairs, old, family)
    ids = _ids(pairs, earlier, [pair.id for pair in old.by_family.get(family, ())], family)
    # Templates get their own balancer, so that adding a written pair does not reorder their pairs.
    balancers = {False: Balancer(f"{family} written"), True: Balancer(f"{family} templates {seed}")}
    swaps: dict[int, bool] = {}
    orders: dict[int, tuple[Option, ...]] = {}
    for at, before in earlier.items():
        pair = pairs[at]
        swaps[at], described = _is_swapped(pair, before), dict(pair.question.options)
        if (keys := before.a.keys) and _may_stand_as(pair, keys):
            orders[at] = tuple(Option(key, described[key]) for key in keys)
            if not pair.dropped and not _keeps_order(pair.question) and not pair.question.ordered:
                balancers[pair.entry is None].keep(orders[at], *_balanced_by(pair, swaps[at]))
    # All edits of one original share an option order, so that the model is asked about the original only once.
    of_entry = {pairs[at].entry: order for at, order in reversed(orders.items()) if pairs[at].entry is not None}
    placed = []
    for at, (pair, (pair_id, stem)) in enumerate(zip(pairs, ids, strict=True)):
        balancer, question = balancers[pair.entry is None], pair.question
        if at not in swaps:
            swaps[at] = pair.a.gold != pair.b.gold and balancer.swaps(*_balanced_by(pair, False))
        options = orders.get(at) or of_entry.get(pair.entry)
        if options is None and not _keeps_order(question):
            golds = _balanced_by(pair, swaps[at])
            options = (
                balancer.scale(question.options) if question.ordered else balancer.shuffled(question.options, *golds)
            )
        options = options or question.options
        if pair.entry is not None:
            of_entry.setdefault(pair.entry, options)
        fields = pair.fields if pair.edit is None else pair.fields | {"group": pair.fields["group"] or stem}
        a, b = (
            Item(
                id=pair_id + letter,
                pair_id=pair_id,
                type=question.type,
                state=half.state,
                question=question.text,
                options=options,
                gold=half.gold,
                extra=pair.extra | _own_fields(half, pair.extra),
                **fields,
            )
            for letter, half in zip("ab", (pair.b, pair.a) if swaps[at] else (pair.a, pair.b), strict=True)
        )
        placed.append(Pair(a, b))
    return placed


def _balanced_by(pair: SpecPair, swapped: bool) -> Sequence[str]:
    """The two keys to balance positions by, one for each half. If the golds are equal, another key stands in."""
    keys = list(pair.placed_as or (pair.a.gold, pair.b.gold))
    if keys[0] == keys[1]:
        keys = list(dict.fromkeys(filter(None, [keys[0], *dict(pair.question.options)])))[:2]
    return keys[::-1] if swapped else keys


def _own_fields(half: Half, shared: Mapping[str, Any]) -> dict[str, Any]:
    own = {"why": half.why} if half.why and "why" not in shared else {}
    return {**own, "also_right": list(half.also_right)} if half.also_right else own


def _keeps_order(question: SpecQuestion) -> bool:
    return question.type == "score" or refers_to_others(question.options)


def _may_stand_as(pair: SpecPair, keys: list[str]) -> bool:
    """Whether an earlier order of the option keys is still valid for this pair."""
    own = [option.key for option in pair.question.options]
    if _keeps_order(pair.question):
        return keys == own
    return keys in (own, own[::-1]) if pair.question.ordered else sorted(keys) == sorted(own)


def _is_swapped(pair: SpecPair, before: Pair) -> bool:
    """Whether the edited half came first."""
    first, second = state_text(pair.a.state), state_text(pair.b.state)
    if before.a.text == first or before.b.text == second:
        return False
    if before.a.text == second or before.b.text == first:
        return True
    return pair.a.gold != pair.b.gold and (before.a.gold == pair.b.gold or before.b.gold == pair.a.gold)


def _earlier_versions(pairs: Sequence[SpecPair], old: EarlierPairs, family: str) -> dict[int, Pair]:
    """Maps a pair's index to its earlier version: one with the same inputs or, for a written pair, nearly the same."""
    if not old.by_family:
        return {}
    texts = [tuple(sorted((state_text(pair.a.state), state_text(pair.b.state)))) for pair in pairs]
    waiting: dict[tuple[object, ...], list[Pair]] = defaultdict(list)
    for halves in dict.fromkeys(texts):
        for before in reversed(old.by_inputs.get(halves, ())):
            for key in ((before.a.question, before.a.family), (before.a.family,), ()):
                waiting[halves, *key].append(before)
    earlier: dict[int, Pair] = {}
    used: set[int] = set()
    # Match on inputs, question and family first, then on inputs and family, then on inputs alone.
    for closeness in range(3):
        for at, pair in enumerate(pairs):
            alike = () if at in earlier else waiting.get((texts[at], *(pair.question.text, family)[closeness:]))
            while alike and at not in earlier:
                if id(before := alike.pop()) not in used:
                    earlier[at] = before
                    used.add(id(before))
    # If the family was renamed, its old name is the one that most of its matched pairs had.
    families = Counter(before.a.family for before in earlier.values())
    own = family if not families or family in old.by_family else families.most_common(1)[0][0]
    templates = {pair.fields["group"] for pair in pairs if pair.entry is None}
    gone = [one for one in old.by_family.get(own, ()) if id(one) not in used and one.a.group not in templates]
    new = [at for at, pair in enumerate(pairs) if at not in earlier and pair.entry is not None and not pair.dropped]
    gone_texts = [" ".join(sorted(half.text for half in before)) for before in gone]
    corrected = best_matches([" ".join(texts[at]) for at in new], gone_texts)
    return earlier | {new[place]: gone[at] for place, at in corrected.items()}


def _ids(pairs: Sequence[SpecPair], earlier: dict[int, Pair], old_ids: list[str], family: str) -> list[tuple[str, str]]:
    """Each pair's id, and the id of its entry. A new entry is numbered above every number the family has used."""
    if not (earlier or old_ids):
        return [(pair.id, pair.stem) for pair in pairs]

    def number(pair_id: str) -> int:
        found = _NUMBERED.fullmatch(pair_id.removeprefix(f"{family}-"))
        return int(found[1]) if found else 0

    had = {at: f"{family}-{old.id.removeprefix(f'{old.a.family}-')}" for at, old in earlier.items()}
    # A pair moved from another family keeps its number only if this family has not used it.
    known = set(old_ids)
    had = {at: id for at, id in had.items() if number(id) or pairs[at].has_own_id}
    had = {at: id for at, id in had.items() if earlier[at].a.family == family or id not in known}
    stems = {pair.entry: pair.stem for pair in pairs if pair.has_own_id}
    taken = set(stems.values())
    for at, pair_id in had.items():
        # If an entry was split in two, only one part keeps the number.
        if pairs[at].entry not in stems and (stem := f"{family}-{number(pair_id):03}") not in taken:
            stems[pairs[at].entry] = stem
            taken.add(stem)
    highest = max(map(number, [*old_ids, *had.values()]), default=0)
    for pair in pairs:
        if pair.entry not in stems:
            highest = next(n for n in count(max(number(pair.stem), highest + 1)) if f"{family}-{n:03}" not in taken)
            stems[pair.entry] = f"{family}-{highest:03}"
    ids = {at: pair.id for at, pair in enumerate(pairs) if pair.entry is None}
    used = set(ids.values())
    for at, pair_id in had.items():
        stem = stems[pairs[at].entry]
        is_of_entry = pair_id.startswith(stem) and _EDIT_NUMBER.fullmatch(pair_id, len(stem))
        if is_of_entry and at not in ids and pair_id not in used:
            ids[at] = pair_id
            used.add(pair_id)
    for at, pair in enumerate(pairs):
        if at not in ids:
            stem = stems[pair.entry]
            free = (f"{stem}-{n}" if n > 1 else stem for n in count(1))
            ids[at] = next(id for id in free if id not in used and (pair.edit is None or id not in known))
            used.add(ids[at])
    return [(ids[at], stems[pair.entry]) for at, pair in enumerate(pairs)]
