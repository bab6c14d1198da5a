"""The items that a call works on."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from pairspec.core.errors import InputError, PairsError, Problem
from pairspec.core.files import PathName
from pairspec.core.text import listing, shorten
from pairspec.items.checks import check_items
from pairspec.items.formats.columns import ITEM_COLUMNS
from pairspec.items.formats.frames import frame_rows, is_frame, plain_rows
from pairspec.items.formats.read import items_from_rows, load_items
from pairspec.items.formats.rows import named_rows
from pairspec.items.item import Item
from pairspec.items.item_list import ItemList
from pairspec.items.splits import Split, sample, split_violations, splits_of

ItemSource = PathName | Iterable[PathName | Item | Mapping[str, Any]]

DEFAULT_ITEMS = "items"
DEFAULT_STORE = ".pairs"


def listed(given: Any) -> list[Any]:
    """One name or several, as a list."""
    if is_frame(given):
        raise PairsError("A data frame is not read here. Save it as a file, and give the path.")
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def item_sources(given: ItemSource) -> list[Any]:
    """The paths, `Item`s and dicts that were given, with a data frame as its rows."""
    sources: list[Any] = []
    for source in [given] if is_frame(given) or isinstance(given, Mapping | bytes) else listed(given):
        if is_frame(source):
            rows = frame_rows(source)
            names = [ITEM_COLUMNS.name(str(name)) for row in rows[:1] for name in row]
            if rows and (missing := [f"'{name}'" for name in ITEM_COLUMNS.missing(names)]):
                raise PairsError(
                    f"The data frame has no column {' or '.join(missing)} among: {listing(names)}. Rename the "
                    "columns, or say what they hold: import_items(frame, state=..., label=..., question=...).items"
                )
            sources += rows
        elif isinstance(source, str | PathLike | Item | Mapping):
            sources.append(source)
        else:
            remedy = "Give the items first, then the models." if callable(source) else "Correct it."
            shown = shorten(repr(source), 60)
            raise PairsError(f"Items are paths, `Item`s, dicts or a data frame, not {shown}. {remedy}")
    return sources


def load(
    items: ItemSource = DEFAULT_ITEMS,
    *,
    split: Split | None = None,
    limit: int | None = None,
    seed: int = 0,
    encoding: str | None = None,
) -> list[Item]:
    """Checked items from files, folders, `Item`s, or dicts or a data frame with the fields of an items file.

    `split` keeps only the dev or the test split; `limit` then keeps a seeded sample of that many whole pairs.
    `encoding` is the encoding of CSV and TSV files that are not Unicode.
    """
    return list(narrow(load_whole(items, encoding), split=split, limit=limit, seed=seed))


def load_whole(
    items: ItemSource, encoding: str | None, cache: Path | None = None, notes: list[str] | None = None
) -> ItemList:
    sources = item_sources(items)
    paths = [Path(source) for source in sources if isinstance(source, str | PathLike)]
    loaded = load_items(paths, encoding, cache, notes) if paths else ItemList()
    if len(paths) < len(sources):
        problems: list[Problem] = []
        dicts = {number: row for number, row in enumerate(sources, 1) if isinstance(row, Mapping)}
        rows = named_rows(zip(dicts, plain_rows(list(dicts.values())), strict=True), "<items>", problems)
        given = [source for source in sources if isinstance(source, Item)]
        loaded = ItemList([*loaded, *given, *items_from_rows(rows, "<items>", problems)])
        check_items(loaded, problems)
    return loaded


def narrow(
    loaded: Sequence[Item], *, split: Split | None = None, limit: int | None = None, seed: int = 0
) -> Sequence[Item]:
    """The part of a loaded set that `split` and `limit` keep."""
    if split not in (None, "dev", "test"):
        raise PairsError(f"There is no split '{split}'. Choose dev or test.")
    if split:
        if faults := [Problem(message, item.file, item.line) for item, message in split_violations(loaded)]:
            raise InputError(faults)
        loaded = [item for item, own in zip(loaded, splits_of(loaded), strict=True) if own == split]
    if limit is not None:
        loaded = sample(loaded, limit, seed)
    if not loaded:
        raise PairsError(f"No items {f'fall in the {split} split' if split else 'were given'}. Add some.")
    return loaded
