"""A project: its settings, its store, and the part of its items that a command works on."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from pairspec.api.inputs import DEFAULT_ITEMS, DEFAULT_STORE, ItemSource, load_whole, narrow
from pairspec.core.config import CONFIG_FILE, Config, load_config
from pairspec.core.files import PathName
from pairspec.items.formats.overwriting import Content, check_output
from pairspec.items.formats.read import find_files
from pairspec.items.formats.split_leaks import leak_notes
from pairspec.items.item import Item
from pairspec.items.item_list import ItemList
from pairspec.items.splits import Split, split_violations
from pairspec.items.unlabelled import ticks_not_counted
from pairspec.runners.store.database import cache_folder, store_file
from pairspec.spec.origin import OUTDATED, outdated

if TYPE_CHECKING:
    from pairspec.runners.client import Client
    from pairspec.runners.store.store import Store
    from pairspec.runners.watcher import Watcher


class ItemSet(NamedTuple):
    whole: Sequence[Item]
    selected: Sequence[Item]
    """What the project's `split` and `limit` keep."""
    notes: list[str]


@dataclass
class Project:
    """A store and its settings, by default those of the working folder. The other functions take the same keywords."""

    store: PathName = DEFAULT_STORE
    config: PathName | None = None
    split: Split | None = None
    limit: int | None = None
    encoding: str | None = None
    """The encoding of CSV and TSV files that are not Unicode."""

    @cached_property
    def settings(self) -> Config:
        return load_config(self.config)

    @property
    def cache_folder(self) -> Path | None:
        return cache_folder(Path(self.store))

    def load(self, items: ItemSource = DEFAULT_ITEMS) -> ItemSet:
        notes: list[str] = []
        whole = load_whole(items, self.encoding, self.cache_folder, notes)
        selected = ItemList.of(narrow(whole, split=self.split, limit=self.limit))
        notes += [f"{item.file} {OUTDATED}" for item in outdated(whole)]
        notes += ticks_not_counted(whole)
        notes += leak_notes(whole, self.cache_folder, self.split is not None)
        if violation := next(split_violations(whole), None):
            notes.append(f"{violation[0].file}:{violation[0].line}: {violation[1]}")
        return ItemSet(whole, selected, notes)

    @contextmanager
    def open_store(self, *, write: bool = False) -> Iterator["Store"]:
        from pairspec.runners.store.store import Store

        with closing(Store(Path(self.store), write=write)) as store:
            yield store

    @contextmanager
    def client(self, watcher: "Watcher | None" = None, *, dry: bool = False, **limits: Any) -> Iterator["Client"]:
        """A client for any number of calls. `limits` are `concurrency`, `rpm`, `max_cost`, `pack` and `batch`."""
        from pairspec.runners.client import Client
        from pairspec.runners.dispatch import CallLimits
        from pairspec.runners.watcher import Watcher

        checked, settings = CallLimits(**limits), self.settings
        with (
            self.open_store(write=not dry) as store,
            closing(Client(store, settings, checked, watcher or Watcher())) as client,
        ):
            yield client

    def check_output(self, path: Path, writes: Content | None, inputs: Iterable[object]) -> None:
        """Refuse to overwrite one of the command's inputs, or a file with other content than it `writes`.

        Entries of `inputs` that are not paths are ignored.
        """
        paths = [Path(each) for each in inputs if isinstance(each, str | PathLike)]
        own = [Path(self.config or CONFIG_FILE), store_file(Path(self.store))]
        check_output(path, writes, [*find_files(filter(Path.exists, paths)), *own])
