"""The dev and test splits, and samples. An input that has been in dev must never move to test."""

from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from hashlib import sha256
from typing import Literal, NamedTuple

from pairspec.core.errors import Problem
from pairspec.core.text import shorten
from pairspec.items.item import Item
from pairspec.items.matching import near_matches, wording

Split = Literal["dev", "test"]
_SPELLINGS = {
    **dict.fromkeys(["dev", "development", "validation", "valid", "val"], "dev"),
    **dict.fromkeys(["test", "testing"], "test"),
    **dict.fromkeys(["train", "training"], "train"),
}
_COMPARED_OF_A_GROUP = 20


def _draw(purpose: str, name: str) -> bytes:
    return sha256(f"{purpose}:{name}".encode()).digest()


def marked_split(item: Item) -> str:
    """The item's `split` field, normalised (`validation` is `dev`). Empty if it has none."""
    given = item.extra.get("split")
    typed = "" if given is None else str(given).strip().lower()
    return _SPELLINGS.get(typed, typed)


def is_split_name(text: str) -> bool:
    return text.strip().lower() in _SPELLINGS


def splits_of(items: Sequence[Item]) -> list[str]:
    """Each item's split. An unmarked half takes its partner's. With no mark, a hash of the cluster decides."""
    marks = list(map(marked_split, items))
    by_pair: dict[str, set[str]] = defaultdict(set)
    for item, mark in zip(items, marks, strict=True):
        if mark and item.pair_id is not None:
            by_pair[item.pair_id].add(mark)
    agreed = {pair_id: _safest(found) for pair_id, found in by_pair.items()}
    drawn = cache(lambda cluster: "dev" if _draw("split", cluster)[0] < 128 else "test")
    return [
        agreed.get(item.pair_id or "") or mark or drawn(item.cluster) for item, mark in zip(items, marks, strict=True)
    ]


def _safest(splits: Iterable[str]) -> str:
    """Resolve conflicting splits. Test loses to any other, since the item may have been used for tuning."""
    return min(splits, key=lambda split: (split == "test", split))


def split_violations(items: Sequence[Item]) -> Iterator[tuple[Item, str]]:
    first: dict[str, str] = {}
    for item in items:
        if not (mark := marked_split(item)):
            continue
        if mark not in _SPELLINGS:
            yield item, f"there is no split '{shorten(mark, 30)}'. Write dev, test or train, or rename the field."
        elif item.pair_id is not None and (other := first.setdefault(item.pair_id, mark)) != mark:
            yield item, f"the halves of '{item.pair_id}' are in different splits, {other} and {mark}. Use one for both."


def input_digest(text: str) -> str:
    """A digest of an input's `wording`. Splits are assigned in its order, so they depend on content alone."""
    return _draw("input", text)[:8].hex()


def group_digest(name: str) -> str:
    return _draw("group", name)[:8].hex()


class Previous(NamedTuple):
    """What is known of the earlier version of a set of items."""

    items: Sequence[Item] = ()
    former_dev: Collection[str] = ()
    """The `input_digest` of each input that was in dev when it was removed."""
    recorded: Mapping[str, str] = {}
    """Splits given elsewhere in the project, by `input_digest` or `group_digest`. Those of `items` come first."""
    staying: Container[str] = ()
    """The files among those of `items` that are not being replaced."""


def assign_splits(
    items: Sequence[Item], previous: Previous, named_groups: Container[str] = ()
) -> tuple[list[Item], list[Problem]]:
    """The items with a `split` field, and a warning for each whose own field moves it from dev to test.

    Items that are linked by a pair, a group or a shared input get the same split. It is the one marked on them, or else
    the one that they had before, or else one chosen to keep their family balanced. A group in `named_groups` also keeps
    its earlier split by its name, even if its inputs have changed.
    """
    texts = [wording(item.text) for item in items]
    units = _linked(items, texts)
    had: dict[str, set[str]] = defaultdict(set)
    by_group: dict[str | None, set[str]] = defaultdict(set)
    old_texts = [wording(item.text) for item in previous.items]
    for item, text, split in zip(previous.items, old_texts, splits_of(previous.items), strict=True):
        had[text].add("test" if split == "test" else "dev")
        if item.group is not None and item.group in named_groups:
            by_group[item.group].add("test" if split == "test" else "dev")
    for text in texts if previous.former_dev else ():
        if input_digest(text) in previous.former_dev:
            had[text].add("dev")
    known = [
        {split for at in unit for split in (*had.get(texts[at], ()), *by_group.get(items[at].group, ()))}
        for unit in units
    ]
    recorded = [previous.recorded.get(input_digest(text)) for text in texts] if previous.recorded else []
    for unit, splits in zip(units, known, strict=True) if recorded else ():
        groups = {group for at in unit if (group := items[at].group) and group in named_groups} - by_group.keys()
        splits.update(filter(None, (previous.recorded.get(group_digest(group)) for group in groups)))
        splits.update(filter(None, (recorded[at] for at in unit if texts[at] not in had)))
    in_use = {text for item, text in zip(previous.items, old_texts, strict=True) if item.file in previous.staying}
    _add_corrected(units, known, texts, had, [items[unit[0]].group in by_group for unit in units], in_use)
    marks = [marked_split(item) for item in items]
    for unit, splits in zip(units, known, strict=True):
        if marked := {marks[at] for at in unit} - {""}:
            splits.discard("test")
            splits |= marked
    chosen = [_safest(splits) if splits else "" for splits in known]
    _draw_evenly(items, texts, units, chosen)
    own = dict(zip(range(len(items)), splits_of(items), strict=True)) if any(marks) else {}
    marked_pairs = {item.pair_id for item, mark in zip(items, marks, strict=True) if mark} - {None}
    assigned, warnings = list(items), []
    for unit, split in zip(units, chosen, strict=True):
        for at in unit:
            item = items[at]
            given = own[at] if marks[at] or item.pair_id in marked_pairs else split
            assigned[at] = replace(item, extra={**item.extra, "split": given})
            if given == "test" and ("dev" in had.get(texts[at], ()) or (recorded and recorded[at] == "dev")):
                warnings.append(Problem("this input was in dev, so it is not held out in test.", item.file, item.line))
    return assigned, list(dict.fromkeys(warnings))


def _linked(items: Sequence[Item], texts: Sequence[str]) -> list[list[int]]:
    """The items' indexes, in sets that must stay in one split. Found by union-find over the clusters."""
    parent: dict[str, str] = {}

    def root(cluster: str) -> str:
        while (above := parent.setdefault(cluster, cluster)) != cluster:
            parent[cluster] = parent[above]
            cluster = above
        return cluster

    clusters = [item.cluster for item in items]
    holder: dict[str, str] = {}
    for cluster, text in zip(clusters, texts, strict=True):
        if (first := holder.setdefault(text, cluster)) != cluster:
            parent[root(cluster)] = root(first)
    units: dict[str, list[int]] = defaultdict(list)
    for at, cluster in enumerate(clusters):
        units[root(cluster)].append(at)
    return list(units.values())


def _add_corrected(
    units: list[list[int]],
    known: list[set[str]],
    texts: Sequence[str],
    had: dict[str, set[str]],
    settled: list[bool],
    in_use: set[str],
) -> None:
    """Let corrected inputs keep their split.

    A removed input passes its split to the most similar new input, and a new input takes the split of the most similar
    removed one.
    """
    # An input that is still in use elsewhere was not corrected, so being like it cannot change a known split.
    was_known = list(map(bool, known))
    gone = sorted(had.keys() - set(texts))
    new = [
        (number, texts[at])
        for number, unit in enumerate(units)
        if gone and not settled[number]
        for at in [at for at in unit if texts[at] not in had][:_COMPARED_OF_A_GROUP]
    ]
    matches = list(near_matches([text for _, text in new], gone))
    best_of_new: dict[int, float] = defaultdict(float)
    best_of_gone: dict[int, float] = defaultdict(float)
    for similarity, place, at in matches:
        best_of_new[place], best_of_gone[at] = max(best_of_new[place], similarity), max(best_of_gone[at], similarity)
    for similarity, place, at in matches:
        number = new[place][0]
        if similarity in (best_of_new[place], best_of_gone[at]) and not (was_known[number] and gone[at] in in_use):
            known[number] |= had[gone[at]]


def _draw_evenly(items: Sequence[Item], texts: Sequence[str], units: list[list[int]], chosen: list[str]) -> None:
    """Fill in the empty entries of `chosen`, balancing each family's groups and single pairs separately."""
    strata: dict[tuple[str, bool], list[int]] = defaultdict(list)
    for number, unit in enumerate(units):
        strata[items[unit[0]].family, len(unit) > 2].append(number)
    lead: Counter[str] = Counter()
    for (family, _), numbers in sorted(strata.items(), reverse=True):
        counts = Counter(chosen[number] for number in numbers)
        open_ = sorted((input_digest(min(texts[at] for at in units[n])), n) for n in numbers if not chosen[n])
        surplus = len(open_) + counts["test"] - counts["dev"]
        # With an odd count, the extra one goes to the split in which the family has fewer. A digest breaks a tie.
        odd_to_dev = lead[family] < 0 or (not lead[family] and bool(open_) and open_[len(open_) // 2][0][-1] < "8")
        for place, (_, number) in enumerate(open_):
            chosen[number] = "dev" if place < (surplus + odd_to_dev) // 2 else "test"
        lead[family] += sum({"dev": 1, "test": -1}.get(chosen[number], 0) for number in numbers)


def sample(items: Sequence[Item], limit: int, seed: int = 0) -> list[Item]:
    """A sample of `limit` whole pairs or unpaired items. With the same seed, larger samples contain smaller ones."""
    units = [f"item:{item.id}" if item.pair_id is None else f"pair:{item.pair_id}" for item in items]
    chosen = set(sorted(set(units), key=lambda unit: _draw(f"sample {seed}", unit))[:limit])
    return [item for item, unit in zip(items, units, strict=True) if unit in chosen]
