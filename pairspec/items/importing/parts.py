"""Reads the configurations and splits that a task's `source` names, each as a table."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from pairspec.core.errors import PairsError
from pairspec.core.text import listing
from pairspec.items.formats.columns import Columns
from pairspec.items.importing.convert import slug
from pairspec.items.importing.datasets import load_splits, only_split, split_table, subset_names
from pairspec.items.importing.table import DataSetPart, RawTable
from pairspec.items.importing.task import HubSource


class Selection(NamedTuple):
    """The part of a data set that the user asked for."""

    location: str
    own_copy: bool
    """Whether the user gave the location. Their copy may have different splits from the task's source."""
    subset: str | None
    split: str | None
    with_dev: bool


def read_parts(
    source: HubSource, chosen: Selection, columns: Columns, progress: Callable[[str], object]
) -> Iterator[RawTable]:
    subsets = _subsets(source, chosen)
    for at, subset in enumerate(subsets, 1):
        if len(subsets) > 1:
            progress(f"  {subset} ({at} of {len(subsets)})")
        where = f"{chosen.location} ({subset})" if len(subsets) > 1 else chosen.location
        named = {"subset": subset} if subset and source.pooled else {}
        # In the user's own copy, any other split name is taken literally, and is read as a plain table.
        literal = chosen.own_copy and chosen.split not in (None, "test", "dev")
        splits = load_splits(chosen.location, subset, chosen.split if literal else None)
        if chosen.own_copy and not chosen.with_dev and _is_plain(source, splits, chosen.split):
            name = only_split(where, splits, chosen.split)
            prefix = f"{slug(subset)}-" if subset and len(subsets) > 1 else ""
            part = DataSetPart(subset or "", prefix, named, scored=name not in source.dev)
            yield split_table(where, splits[name], columns, part)
            continue
        for name in _split_names(source, chosen, where):
            if name not in splits:
                raise PairsError(f"{where} has no split '{name}', only {listing(splits)}. Choose one with --split.")
            is_test = name in source.test
            fields = named | ({} if source.test == [name] else {"source_split": name})
            prefix = "".join(f"{slug(value)}-" for value in fields.values())
            part = DataSetPart(subset or "", prefix, fields | {"split": "test" if is_test else "dev"}, is_test)
            file = f"{chosen.location} ({', '.join(fields.values())})" if fields else chosen.location
            yield split_table(file, splits[name], columns, part)


def _is_plain(source: HubSource, splits: Mapping[str, Any], split: str | None) -> bool:
    return split in splits if split else len(splits) == 1 and not splits.keys() >= set(source.test)


def _subsets(source: HubSource, chosen: Selection) -> list[str | None]:
    if chosen.subset or not source.subsets:
        return [chosen.subset]
    if not (available := subset_names(chosen.location)):
        return [None]
    if source.subsets == "all":
        return [name for name in available if name not in source.skip] or list(available)
    if missing := [name for name in source.subsets if name not in available]:
        if chosen.own_copy and not source.pooled:
            return [None]
        raise PairsError(f"{chosen.location} lacks the subsets {listing(missing)}. Import another with --subset.")
    return list(source.subsets)


def _split_names(source: HubSource, chosen: Selection, where: str) -> list[str]:
    if chosen.split == "dev" and not source.dev:
        raise PairsError(f"{where} has no split to tune on. Leave --split out.")
    names = {None: source.test, "test": source.test, "dev": source.dev}.get(chosen.split, [str(chosen.split)])
    return list(dict.fromkeys([*names, *source.dev * chosen.with_dev]))
