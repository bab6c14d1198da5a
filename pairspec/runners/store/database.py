"""Opening the store's SQLite file, and turning its errors into clear messages."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Any

import orjson

from pairspec.core.errors import PairsError
from pairspec.core.files import locked
from pairspec.runners.store.schema import APPLICATION_ID, FORMAT_VERSION, migrate

FILE_NAME = "calls.sqlite"
_KEYS_AT_ONCE = 900
_CHECKPOINT_PAGES = 16_000
_CACHE_KIB = 64 * 1024


class StoreError(PairsError):
    pass


def store_file(path: Path) -> Path:
    """`path` is a folder, or a file that ends in .sqlite or .db."""
    return path if path.is_file() or path.suffix in (".sqlite", ".db") else path / FILE_NAME


def cache_folder(path: Path) -> Path | None:
    """None for a store given as a file, since the folder around it is the user's."""
    return None if store_file(path) == path else path / "cache"


def _connect(location: str | Path) -> sqlite3.Connection:
    return sqlite3.connect(location, timeout=60, isolation_level=None, check_same_thread=False, uri=True)


class Database:
    """The store's connection.

    Without `write`, a missing store reads as empty, and an old one is not migrated on disk.
    """

    def __init__(self, path: Path, *, write: bool) -> None:
        self.file, self.cache_folder = store_file(path), cache_folder(path)
        with self._explained():
            if write:
                self.file.parent.mkdir(parents=True, exist_ok=True)
                # Keep inputs and replies out of git. Any folder but the default may also hold the user's files.
                if self.file.parent.name == ".pairs" and not self.file.exists():
                    (self.file.parent / ".gitignore").write_text("*\n")
            self._db = _connect(self.file.absolute() if write or self.file.exists() else ":memory:")
            try:
                self._open_to_write() if write else self._open_to_read()
                self._db.execute("PRAGMA synchronous = NORMAL")
                self._db.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
                # Cache keys are random, so writes are scattered over the index. Rare checkpoints avoid copying the same
                # pages many times.
                self._db.execute(f"PRAGMA wal_autocheckpoint = {_CHECKPOINT_PAGES}")
            except BaseException:
                self._db.close()
                raise

    def _open_to_write(self) -> None:
        if not (version := self._format()):
            # Unlike a transaction, changing the journal mode does not wait for other processes.
            with self.lock("setup"):
                self._db.execute("PRAGMA journal_mode = WAL")
        self._inode = self.file.stat().st_ino
        if version < FORMAT_VERSION:
            with self.transaction():
                migrate(self._db)

    def check_writable(self) -> None:
        """Fail now if the store cannot be written, before any call is paid for."""
        with self.transaction():
            self._db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")

    def _open_to_read(self) -> None:
        self._inode = 0
        try:
            version = self._format()
        except sqlite3.OperationalError:
            # In a read-only folder, SQLite cannot create its WAL files. If there are none, nobody is writing and no
            # change is pending, so the file can be opened as immutable.
            if self.file.with_name(f"{self.file.name}-wal").exists():
                raise
            self._db.close()
            self._db = _connect(f"{self.file.absolute().as_uri()}?immutable=1")
            version = self._format()
        if version < FORMAT_VERSION:
            with closing(self._db) as original:
                self._db = _connect("")  # A temporary file.
                original.backup(self._db)
            with self.transaction():
                migrate(self._db)

    def _format(self) -> int:
        """The store's format version; 0 for an empty file."""
        if not self.value("SELECT count(*) FROM sqlite_master"):
            return 0
        if self.value("PRAGMA application_id") != APPLICATION_ID:
            raise StoreError(f"{self.file} is not a pairs store. It was left as it is; name another with --store.")
        if (version := int(self.value("PRAGMA user_version"))) > FORMAT_VERSION:
            raise StoreError(
                f"{self.file} has format {version}, from a newer pairs; this one reads format {FORMAT_VERSION}. "
                "It was left as it is. Upgrade pairs."
            )
        return version

    def close(self) -> None:
        self._db.close()

    def value(self, query: str) -> Any:
        return self._db.execute(query).fetchone()[0]

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.OperationalError) as error:
            raise StoreError(
                f"{self.file} cannot be used: {getattr(error, 'strerror', error)}. Nothing in it was lost. "
                "Check free disk space and permissions, then run the same command again."
            ) from None
        except (sqlite3.DatabaseError, orjson.JSONDecodeError) as error:
            raise StoreError(
                f"{self.file} is damaged: {error}. It was left as it is. Restore a copy, "
                "salvage it with the sqlite3 shell's .recover, or name another with --store."
            ) from None

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._explained():
            yield self._db

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """An atomic write. A nested transaction joins the outer one."""
        if self._db.in_transaction:
            yield self._db
            return
        with self._explained(), self._db:
            # SQLite would go on writing to a file that has been deleted.
            if self._inode and not (self.file.exists() and self.file.stat().st_ino == self._inode):
                raise StoreError(f"{self.file} was deleted or replaced while in use. Run the same command again.")
            self._db.execute("BEGIN IMMEDIATE")
            yield self._db

    def rows_for(self, keys: Sequence[bytes], query: str, *parameters: Any) -> Iterator[Any]:
        """The rows of a query whose last parameter, written `{keys}`, is a list of cache keys."""
        keys = sorted(keys)  # In sorted order, SQLite walks the index only once.
        for start in range(0, len(keys), _KEYS_AT_ONCE):
            some = keys[start : start + _KEYS_AT_ONCE]
            yield from self._db.execute(query.format(keys=",".join("?" * len(some))), (*parameters, *some))

    def lock(self, name: str, on_wait: Callable[[], object] = lambda: None) -> AbstractContextManager[None]:
        return locked(self.file.with_name(f"{self.file.name}-locks") / name, on_wait)
