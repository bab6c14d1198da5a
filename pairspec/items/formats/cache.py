"""A cache of validated items, as columns of JSON, so that a large set is parsed and checked only once."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import count, starmap
from operator import attrgetter
from pathlib import Path
from typing import Any

import orjson

from pairspec.core.cache import Entry, are_large, cached, content_of
from pairspec.items.item import Item, Option
from pairspec.items.item_list import ItemList

_CHUNK = 4096
# Fields whose values repeat across items. Each distinct value is written once, in the first chunk that has it.
_SHARED = ("question", "options", "gold", "type", "family", "difficulty", "edit", "file")
_OWN = ("id", "state", "pair_id", "group", "extra", "line")


def cached_items(
    folder: Path | None, files: Sequence[Path], encoding: str | None, load: Callable[[], ItemList]
) -> ItemList:
    """The files' items: from the cache if their content is unchanged, or else from `load`."""

    def find() -> Entry | None:
        if folder and are_large(files) and (content := content_of(files)):
            return Entry.of(folder, "items", repr(list(map(str, files))), content, encoding)
        return None

    return cached(find, load, _blocks, _items)


def _blocks(items: ItemList) -> Iterator[bytes]:
    yield items.digest or b""
    known: dict[str, dict[Any, int]] = {name: {} for name in _SHARED}
    for start in range(0, len(items), _CHUNK):
        chunk = items[start : start + _CHUNK]
        columns: dict[str, Any] = {name: list(map(attrgetter(name), chunk)) for name in (*_OWN, *_SHARED)}
        for name, codes in known.items():
            new = [value for value in dict.fromkeys(columns[name]) if value not in codes]
            codes.update(zip(new, count(len(codes))))
            columns[name] = new, list(map(codes.__getitem__, columns[name]))
        yield orjson.dumps(columns, default=list)


def _items(blocks: Iterator[bytes]) -> ItemList:
    digest = next(blocks)
    items: list[Item] = []
    known: dict[str, list[Any]] = {name: [] for name in _SHARED}
    option = cache(Option)
    for columns in map(orjson.loads, blocks):
        for name, values in known.items():
            new, codes = columns[name]
            values += [tuple(starmap(option, each)) for each in new] if name == "options" else new
            columns[name] = map(values.__getitem__, codes)
        items += _chunk(columns)
    restored = ItemList(items)
    restored.digest = digest or None
    return restored


def _chunk(columns: dict[str, Any]) -> list[Item]:
    rows = zip(*columns.values(), strict=True)
    return [
        Item(
            id=id,
            state=state,
            pair_id=pair,
            group=group,
            extra=extra,
            line=line,
            question=question,
            options=options,
            gold=gold,
            type=type,
            family=family,
            difficulty=difficulty,
            edit=edit,
            file=file,
        )
        for id, state, pair, group, extra, line, question, options, gold, type, family, difficulty, edit, file in rows
    ]
