"""Checked items kept as columns of JSON, so that a large set is parsed and checked once."""

from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from pathlib import Path
from typing import Any

import orjson

from pairspec.core.cache import Entry, are_large, cached, content_of
from pairspec.items.item import Item, Option

_CHUNK = 4096
# Many items have these in common. Each chunk holds each distinct value once.
_SHARED = ("question", "options", "gold", "type", "family", "difficulty", "edit", "file")
_OWN = ("id", "state", "pair_id", "group", "extra", "line")


def cached_items(
    folder: Path | None, files: Sequence[Path], encoding: str | None, load: Callable[[], list[Item]]
) -> list[Item]:
    """What `load` gives for these files."""

    def find() -> Entry | None:
        if folder and are_large(files) and (content := content_of(files)):
            return Entry.of(folder, "items", repr(list(map(str, files))), content, encoding)
        return None

    return cached(find, load, _blocks, lambda blocks: [item for block in blocks for item in _items(block)])


def _blocks(items: Sequence[Item]) -> Iterator[bytes]:
    for start in range(0, len(items), _CHUNK):
        chunk = items[start : start + _CHUNK]
        columns: list[Any] = [list(map(attrgetter(name), chunk)) for name in _OWN]
        for name in _SHARED:
            codes: dict[Any, int] = {}
            column = [codes.setdefault(value, len(codes)) for value in map(attrgetter(name), chunk)]
            columns.append([list(codes), column])
        yield orjson.dumps(columns, default=list)


def _items(block: bytes) -> list[Item]:
    columns = orjson.loads(block)
    own, shared = columns[: len(_OWN)], columns[len(_OWN) :]
    distinct_options = shared[_SHARED.index("options")][0]
    distinct_options[:] = [tuple(map(Option._make, options)) for options in distinct_options]
    rows = zip(*own, *(map(values.__getitem__, codes) for values, codes in shared), strict=True)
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
