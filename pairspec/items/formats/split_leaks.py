"""Warns of test inputs that are also in dev or train."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import orjson

from pairspec.core import cache
from pairspec.core.cache import Entry, cached
from pairspec.core.text import count, listing
from pairspec.items.item import Item
from pairspec.items.item_list import ItemList
from pairspec.items.matching import wording
from pairspec.items.splits import splits_of

_LISTED = 5


def leak_notes(items: ItemList, cache_folder: Path | None, split_chosen: bool) -> list[str]:
    """One note, or none. Someone who neither marks nor chooses a split holds nothing out, and is not told."""
    if not (split_chosen or any("split" in item.extra for item in items)):
        return []

    def find() -> Entry | None:
        if cache_folder and len(items) >= cache.FEWEST_ITEMS and items.digest:
            return Entry.of(cache_folder, "leaks", f"leaks in {items[0].file}", items.digest)
        return None

    def from_blocks(blocks: Iterator[bytes]) -> list[tuple[int, int]]:
        return [(test, other) for block in blocks for test, other in orjson.loads(block)]

    leaks = cached(find, lambda: _leaks(items), lambda found: [orjson.dumps(found)], from_blocks)
    if not leaks:
        return []
    places = listing((f"{_place(items[test])} (also {_place(items[other])})" for test, other in leaks), _LISTED)
    return [
        f"Not held out: dev or train also has {count(len(leaks), 'input')} of the test split: {places}. "
        "Give the test copies `split: dev`, or remove them."
    ]


def _leaks(items: Sequence[Item]) -> list[tuple[int, int]]:
    """For each such input, the places of its first copy in test and of its first copy outside."""
    splits = splits_of(items)
    if "test" not in splits or len(set(splits)) == 1:
        return []
    in_test: dict[str, int] = {}
    outside: dict[str, int] = {}
    for at, (item, split) in enumerate(zip(items, splits, strict=True)):
        (in_test if split == "test" else outside).setdefault(wording(item.text), at)
    return [(at, outside[text]) for text, at in in_test.items() if text in outside]


def _place(item: Item) -> str:
    return f"{item.file}:{item.line}" if item.line else item.id
