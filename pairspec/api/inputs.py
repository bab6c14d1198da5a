"""The items that a call works on."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from pairspec.items.errors import PairsError, Problem
from pairspec.items.item import Item
from pairspec.items.read import check_items, items_from_rows, load_items
from pairspec.items.subset import Split, sample, split_of

PathName = str | PathLike[str]
ItemSource = PathName | Iterable[PathName | Item | Mapping[str, Any]]

DEFAULT_ITEMS = "items"


def listed(given: Any) -> list[Any]:
    """One name or several, as a list."""
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def load(
    items: ItemSource = DEFAULT_ITEMS, *, split: Split | None = None, limit: int | None = None, seed: int = 0
) -> list[Item]:
    """Checked items from files, folders, `Item`s or dicts with the fields of an items file.

    `split` keeps the dev or the test part; `limit` then keeps a seeded sample of that many whole pairs.
    """
    sources = listed(items)
    paths = [Path(source) for source in sources if isinstance(source, str | PathLike)]
    loaded = load_items(paths) if paths else []
    if len(paths) < len(sources):
        problems: list[Problem] = []
        rows = [(number, dict(row)) for number, row in enumerate(sources, 1) if isinstance(row, Mapping)]
        loaded += [source for source in sources if isinstance(source, Item)]
        loaded += items_from_rows(rows, "<items>", problems)
        check_items(loaded, problems)
    return narrow(loaded, split=split, limit=limit, seed=seed)


def narrow(loaded: list[Item], *, split: Split | None = None, limit: int | None = None, seed: int = 0) -> list[Item]:
    """The part of a loaded set that `split` and `limit` keep."""
    if split not in (None, "dev", "test"):
        raise PairsError(f"There is no split '{split}'. Choose dev or test.")
    if split:
        loaded = [item for item in loaded if split_of(item) == split]
    if limit is not None:
        loaded = sample(loaded, limit, seed)
    if not loaded:
        raise PairsError(f"No items {f'fall in the {split} split' if split else 'were given'}. Add some.")
    return loaded
