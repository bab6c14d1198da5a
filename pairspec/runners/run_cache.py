"""A large run's answers, cached as columns. Reading them avoids hashing and looking up every request.

Rows are matched to items by content, so after an edit only the items that changed are looked up in the store.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pairspec.core import cache
from pairspec.items.answer_table import AnswerTable, from_blocks, stacked, to_blocks
from pairspec.items.item_list import PROMPT_HASH_BYTES, ItemList
from pairspec.runners.plan import RunPlan
from pairspec.runners.store.runs import StoredRun
from pairspec.runners.store.store import Store

# Looking up fewer than this share of the items takes less time than writing the entry again.
_WORTH_WRITING = 0.01


class _Cached(NamedTuple):
    tables: list[AnswerTable]
    rows: NDArray[np.int64] | None
    """Each item's row in the tables, or -1. None if the tables were made for exactly these items."""


def _are_complete(tables: Sequence[AnswerTable]) -> bool:
    return all(table.asked.all() and not table.holds("status", "failed").any() for table in tables)


class RunCache:
    """Each method takes or gives one table for each repeat, with a row for each of `items`."""

    def __init__(self, store: Store, plan: RunPlan, run: StoredRun, items: ItemList, repeats: int) -> None:
        self._store, self._plan, self._run, self._items, self._repeats = store, plan, run, items, repeats

    def _source(self) -> str:
        return f"{self._run.id} {self._run.started}"

    def _entry(self) -> cache.Entry | None:
        store, run, items = self._store, self._run, self._items
        if not (store.cache_folder and run.id and len(items) >= cache.FEWEST_ITEMS and items.digest):
            return None
        read_as = run.settings, self._plan.reading, self._plan.own_rates, self._repeats
        return cache.Entry.of(store.cache_folder, "run", self._source(), read_as, store.runs.checksum(run))

    def _restore(self, blocks: Iterator[bytes]) -> _Cached:
        digest, hashes = next(blocks), next(blocks)
        tables, _ = from_blocks(blocks, self._items.ids)
        return _Cached(tables, None if digest == self._items.digest else _rows(self._items.prompt_hashes, hashes))

    def _write(self, entry: cache.Entry, tables: Sequence[AnswerTable]) -> None:
        entry.write(chain([self._items.digest or b"", self._items.prompt_hashes], to_blocks(tables)))

    def read(self, look_up: Callable[[ItemList], list[AnswerTable]]) -> list[AnswerTable]:
        """The run's answers. `look_up` gets from the store those that the cache lacks."""
        items, entry = self._items, self._entry()
        if (found := entry.read(self._restore) if entry else None) is None:
            missing, tables = items, look_up(items)
        elif (rows := found.rows) is None:
            return found.tables
        else:
            missing = ItemList(compress(items, (rows < 0).tolist()))
            rows[rows < 0] = len(found.tables[0].asked) + np.arange(len(missing))
            tables = [stacked(both).take(items.ids, rows) for both in zip(found.tables, look_up(missing), strict=True)]
        # The entry's name changes if another process has added to the run in the meantime.
        if entry and len(missing) > _WORTH_WRITING * len(items) and self._entry() == entry:
            self._write(entry, tables)
        return tables

    def read_if_complete(self) -> list[AnswerTable] | None:
        """None unless the cache shows that there is nothing left to ask."""
        entry = self._entry()
        if (found := entry.read(self._restore) if entry else None) is None:
            return None
        tables = (
            found.tables if found.rows is None else [each.take(self._items.ids, found.rows) for each in found.tables]
        )
        return tables if _are_complete(tables) else None

    def write_if_complete(self, tables: Sequence[AnswerTable]) -> None:
        """Incomplete tables are not cached here, since another process may have stored the answers that they lack."""
        if _are_complete(tables) and (entry := self._entry()):
            self._write(entry, tables)

    def clear(self) -> None:
        if self._store.cache_folder:
            cache.clear(self._store.cache_folder, "run", self._source())


def _rows(wanted_hashes: bytes, known_hashes: bytes) -> NDArray[np.int64]:
    wanted, known = (np.frombuffer(each, f"S{PROMPT_HASH_BYTES}") for each in (wanted_hashes, known_hashes))
    # Sorting by the first eight bytes, as numbers, is much faster. A match is then checked in full.
    wanted_start, known_start = (each.view(np.int64)[:: PROMPT_HASH_BYTES // 8] for each in (wanted, known))
    order = np.argsort(known_start)
    nearest = order[np.minimum(np.searchsorted(known_start[order], wanted_start), len(known) - 1)]
    return np.where(known[nearest] == wanted, nearest, -1)
