"""A list of items that caches its ids and its digest, since every run on it needs them."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from functools import cached_property
from hashlib import blake2b, sha256
from operator import attrgetter

import orjson

from pairspec.items.item import Item

PROMPT_HASH_BYTES = 16
_CHUNK = 4096
_FIELDS = [field.name for field in fields(Item) if field.compare and field.name != "options"]


class Ids(list[str]):
    """Item ids in order. Do not modify it, since `rows` is cached."""

    @cached_property
    def rows(self) -> dict[str, int]:
        return dict(zip(self, range(len(self)), strict=True))


class ItemList(tuple[Item, ...]):
    """A tuple, so that what is cached about its items cannot go out of date."""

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

    @cached_property
    def prompt_hashes(self) -> bytes:
        """PROMPT_HASH_BYTES for each item. They cover every field that a request to a model is built from."""
        options, dumps = _option_hashes(self), orjson.dumps
        shown = (
            dumps((item.state, item.question, item.type, item.extra.get("label"))) + options[id(item.options)]
            for item in self
        )
        return b"".join([blake2b(each, digest_size=PROMPT_HASH_BYTES).digest() for each in shown])


def _option_hashes(items: Sequence[Item]) -> dict[int, bytes]:
    """By the `id` of a tuple of options. Items share a few tuples, so each is hashed once."""
    shared = {id(item.options): item.options for item in items}
    return {key: sha256(orjson.dumps(options, default=list)).digest() for key, options in shared.items()}


def _content(items: Sequence[Item]) -> bytes:
    hashes = _option_hashes(items)
    columns = [list(map(attrgetter(name), items)) for name in _FIELDS]
    return orjson.dumps(columns) + b"".join([hashes[id(item.options)] for item in items])
