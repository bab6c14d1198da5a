"""Every call and its reply, in SQLite. A stored call is never changed or removed."""

import sqlite3
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

import orjson

from pairspec.items.answers import Answer, Spend
from pairspec.items.errors import PairsError
from pairspec.runners.adapter import Json, Usage
from pairspec.runners.prices import BATCH_DISCOUNT, Rates

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"pair")
FILE_NAME = "calls.sqlite"
_NO_END = 2**63 - 1

_SCHEMA = (
    """CREATE TABLE calls (
        id INTEGER PRIMARY KEY,
        service BLOB NOT NULL,  -- digest of endpoint and model
        request BLOB NOT NULL,  -- digest of service, body, option order and repeat
        status TEXT NOT NULL,   -- an answer's status, or 'discarded' for a billed attempt that was retried
        key TEXT, probs TEXT, mass REAL, served TEXT, latency_ms REAL,
        input_tokens REAL, output_tokens REAL, cache_read_tokens REAL, cache_write_tokens REAL, cost_usd REAL,
        sent TEXT NOT NULL,     -- 'alone', 'packed' or 'batch'
        at REAL NOT NULL, detail TEXT,
        billed INTEGER NOT NULL,  -- 1 on one row of each billed request
        reply TEXT              -- as received, on the first row of its request
    )""",
    "CREATE INDEX calls_by_service ON calls (service)",
    """CREATE TABLE runs (
        id INTEGER PRIMARY KEY,
        name TEXT NOT NULL,
        recipe TEXT NOT NULL,         -- what it takes to build the run's requests again
        after_call INTEGER NOT NULL,  -- the newest call when it began
        since_call INTEGER NOT NULL,  -- the newest call when it, or an earlier run of its name, was refreshed
        refreshing INTEGER NOT NULL,  -- 1 until the command that refreshed it has every answer
        repeats INTEGER NOT NULL,
        at REAL NOT NULL
    )""",
    "CREATE TABLE batches (id TEXT PRIMARY KEY, service BLOB NOT NULL, requests TEXT NOT NULL, collected INTEGER)",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)

Sent = Literal["alone", "packed", "batch"]


class StoreError(PairsError):
    pass


class Call(NamedTuple):
    """One row to add."""

    service: bytes
    request: bytes
    answer: Answer
    usage: Usage | None = None
    sent: Sent = "alone"
    billed: bool = False
    reply: str | None = None
    discarded: bool = False


class Window(NamedTuple):
    """The calls that count for a run.

    It keeps the newest answers that there were when it began, and otherwise the first to come after. So a refresh
    under another name does not change it.
    """

    since: int = 0
    began: int = _NO_END
    until: int = _NO_END


@dataclass
class StoredRun:
    id: int | None
    name: str
    recipe: Json
    after_call: int
    since_call: int
    refreshing: bool
    repeats: int
    at: float
    until_call: int = _NO_END
    """The newest call when the next run of this name began."""

    @property
    def window(self) -> Window:
        return Window(self.since_call, self.after_call, self.until_call)


class Store:
    """`path` is a folder, or a file that ends in .sqlite or .db. Without `create`, a missing store is an empty one."""

    def __init__(self, path: Path, *, create: bool) -> None:
        self.file = path if path.is_file() or path.suffix in (".sqlite", ".db") else path / FILE_NAME
        self._on_disk = create or self.file.exists()
        with self._explained():
            if create:
                self.file.parent.mkdir(parents=True, exist_ok=True)
            location = self.file if self._on_disk else ":memory:"
            self._db = sqlite3.connect(location, timeout=60, isolation_level=None, check_same_thread=False)
            try:
                self._open()
            except BaseException:
                self._db.close()
                raise

    def _open(self) -> None:
        if self._is_empty():
            # Changing the journal mode does not wait for other processes as a transaction does.
            with self.lock("setup", lambda: None):
                self._db.execute("PRAGMA journal_mode = WAL")
                with self._transaction():
                    for statement in _SCHEMA if self._is_empty() else ():
                        self._db.execute(statement)
        if self._value("PRAGMA application_id") != APPLICATION_ID:
            raise StoreError(f"{self.file} is not a pairs store. It was left as it is; name another with --store.")
        if (version := self._value("PRAGMA user_version")) > FORMAT_VERSION:
            raise StoreError(
                f"{self.file} has format {version}, from a newer pairs; this one reads format {FORMAT_VERSION}. "
                "It was left as it is. Upgrade pairs."
            )
        self._db.execute("PRAGMA synchronous = NORMAL")

    def close(self) -> None:
        self._db.close()

    def _is_empty(self) -> bool:
        return not self._value("SELECT count(*) FROM sqlite_master")

    def _value(self, query: str) -> Any:
        return self._db.execute(query).fetchone()[0]

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.OperationalError) as error:
            raise StoreError(
                f"{self.file} cannot be used: {getattr(error, 'strerror', error)}. What it holds is kept. "
                "Check free disk space and permissions, then run the same command again."
            ) from None
        except (sqlite3.DatabaseError, orjson.JSONDecodeError) as error:
            raise StoreError(
                f"{self.file} is damaged: {error}. It was left as it is. Restore a copy, "
                "salvage it with the sqlite3 shell's .recover, or name another with --store."
            ) from None

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._explained(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def lock(self, name: str, on_wait: Callable[[], None]) -> Iterator[None]:
        """Held by one process at a time, and let go by the system if that process dies."""
        location: Path | str = ":memory:"
        with self._explained():
            if self._on_disk:
                location = self.file.with_name(f"{self.file.name}-locks") / name
                location.parent.mkdir(exist_ok=True)
            holder = sqlite3.connect(location, timeout=0.2, isolation_level=None)
        with closing(holder):
            with self._explained():
                if not _seize(holder):
                    on_wait()
                    while not _seize(holder):
                        pass
            yield

    def add(self, calls: Iterable[Call], *, collects_batch: str | None = None) -> bool:
        """False, with nothing added, for a batch that was collected already."""
        collect = "UPDATE batches SET collected = 1 WHERE id = ? AND NOT collected"
        with self._transaction():
            is_new = collects_batch is None or self._db.execute(collect, [collects_batch]).rowcount > 0
            if is_new:
                self._db.executemany(f"INSERT INTO calls VALUES (NULL{', ?' * 18})", map(_row, calls))
        return is_new

    def answers(
        self, service: bytes, wanted: Container[bytes], window: Window, rates: Rates | None
    ) -> dict[bytes, Answer]:
        """The outcome of each wanted request, priced anew at `rates` if given. A failure never hides an answer."""
        query = """SELECT request, id, status, key, probs, mass, served, latency_ms, input_tokens, output_tokens,
                   cache_read_tokens, cache_write_tokens, cost_usd, sent, at, detail FROM calls
                   WHERE service = ? AND id > ? AND id <= ? AND status != 'discarded' ORDER BY id"""
        found: dict[bytes, Answer] = {}
        shared = dict[Any, Any]().setdefault
        with self._explained():
            for row in self._db.execute(query, (service, window.since, window.until)):
                request, call, status, key, probs, mass, served, latency = row[:8]
                if request not in wanted:
                    continue
                held = found.get(request)
                if held and held.status != "failed" and (status == "failed" or call > window.began):
                    continue
                tokens_in, tokens_out, _, _, cost, sent, at, detail = row[8:]
                if rates and tokens_in is not None:
                    cost = rates.cost(Usage(*row[8:12])) * (BATCH_DISCOUNT if sent == "batch" else 1)
                # Each distinct text is kept once.
                status, key, served = shared(status, status), shared(key, key), shared(served, served)
                probs, packed = probs and orjson.loads(probs), sent == "packed"
                found[request] = Answer(
                    status, key, probs, mass, served, latency, tokens_in, tokens_out, cost, packed, at, detail
                )
        return found

    def spend(self) -> Spend:
        query = "SELECT total(billed), total(cost_usd), total(billed AND cost_usd IS NULL) FROM calls"
        with self._explained():
            calls, usd, unpriced = self._db.execute(query).fetchone()
        return Spend(int(calls), usd, int(unpriced))

    def runs(self) -> dict[str, list[StoredRun]]:
        """Each name's runs, oldest first."""
        history: dict[str, list[StoredRun]] = {}
        with self._explained():
            for run_id, name, recipe, *rest in self._db.execute("SELECT * FROM runs ORDER BY id"):
                run = StoredRun(run_id, name, orjson.loads(recipe), *rest)
                if name in history:
                    history[name][-1].until_call = run.after_call
                history.setdefault(name, []).append(run)
        return history

    def newest_call(self) -> int:
        with self._explained():
            return int(self._value("SELECT coalesce(max(id), 0) FROM calls"))

    def save_run(self, run: StoredRun) -> None:
        recipe = orjson.dumps(run.recipe).decode()
        row = (run.id, run.name, recipe, run.after_call, run.since_call, run.refreshing, run.repeats, run.at)
        with self._transaction():
            run.id = self._db.execute("INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid

    def add_batch(self, batch_id: str, service: bytes, requests: Json) -> None:
        with self._transaction():
            row = (batch_id, service, orjson.dumps(requests).decode())
            self._db.execute("INSERT INTO batches VALUES (?, ?, ?, 0)", row)

    def open_batches(self, service: bytes) -> dict[str, Json]:
        query = "SELECT id, requests FROM batches WHERE service = ? AND NOT collected"
        with self._explained():
            return {batch_id: orjson.loads(requests) for batch_id, requests in self._db.execute(query, [service])}


def _seize(holder: sqlite3.Connection) -> bool:
    try:
        holder.execute("BEGIN IMMEDIATE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True


def _row(call: Call) -> tuple[Any, ...]:
    answer = call.answer
    return (
        call.service,
        call.request,
        "discarded" if call.discarded else answer.status,
        answer.key,
        answer.probs and orjson.dumps(answer.probs).decode(),
        answer.mass,
        answer.served,
        answer.latency_ms,
        *(call.usage or (None,) * 4),
        answer.cost_usd,
        call.sent,
        answer.at,
        answer.detail,
        call.billed,
        call.reply,
    )
