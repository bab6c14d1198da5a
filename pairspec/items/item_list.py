"""A list of items that caches its ids and its digest, since every run on it needs them."""

from collections.abc import Iterable
from dataclasses import fields
from functools import cached_property
from hashlib import sha256
from operator import attrgetter

import orjson

from pairspec.items.item import Item

_CHUNK = 4096
_FIELDS = [field.name for field in fields(Item) if field.compare and field.name != "options"]


class Ids(list[str]):
    """Item ids in order. Do not modify it, since `rows` is cached."""

    @cached_property
    def rows(self) -> dict[str, int]:
        return dict(zip(self, range(len(self)), strict=True))


class ItemList(list[Item]):
    """Do not modify it, since `ids` and `digest` are cached."""

    @classmethod
    def of(cls, items: Iterable[Item]) -> "ItemList":
        return items if isinstance(items, ItemList) else cls(items)

    @cached_property
    def ids(self) -> Ids:
        return Ids([item.id for item in self])

    @cached_property
    def digest(self) -> bytes | None:
        """A digest of every field of every item, in order. None if an `Item` holds something that is not JSON."""
        digest = sha256()
        try:
            for start in range(0, len(self), _CHUNK):
                digest.update(_content(self[start : start + _CHUNK]))
        except orjson.JSONEncodeError:
            return None
        return digest.digest()


def _content(items: list[Item]) -> bytes:
    # Items share a few tuples of options, so each tuple is written out once.
    shared = {id(item.options): item.options for item in items}
    hashes = {key: sha256(orjson.dumps(options, default=list)).digest() for key, options in shared.items()}
    columns = [list(map(attrgetter(name), items)) for name in _FIELDS]
    return orjson.dumps(columns) + b"".join([hashes[id(item.options)] for item in items])
