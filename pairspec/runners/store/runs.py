"""Stored runs: each has its settings, what it asked, and the call that answered each request."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import astuple, dataclass, replace
from itertools import dropwhile
from typing import Any, NamedTuple

import orjson

from pairspec.core import cache
from pairspec.core.errors import PairsError
from pairspec.core.jsonfile import Json
from pairspec.core.text import count, listing, suggest
from pairspec.runners.store.database import Database

_EARLIER = re.compile(r"(.+)~([0-9]{1,6})")
_NEWEST_FIRST = "ORDER BY started DESC, id DESC"


@dataclass
class StoredRun:
    """One run in a name's history. Each refresh, and each change of settings, starts a new one."""

    id: int | None
    """None until it is saved."""
    name: str
    settings: Json
    started: float
    not_before: float = 0
    """Stored answers that are older than this time are not reused."""
    repeats: int = 1
    refreshing: bool = False
    """True until the refresh that started it has tried every item."""
    scores: Json | None = None
    for_gate: bool = False
    """Whether it was started only because a gate needed current answers, with no change of settings."""
    missed_gate: bool = False

    def asks_alike(self, settings: Json) -> bool:
        """Whether these settings give the same requests. The model's name, file paths and reply parsing are ignored."""
        own, other = (
            each | {"model": each["model"] | {"name": "", "depends_on": None}, "reading": None}
            for each in (self.settings, settings)
        )
        return orjson.dumps(own) == orjson.dumps(other)


class Activity(NamedTuple):
    last_answer: float | None
    served: list[str]


def split_name(name: str) -> tuple[str, int]:
    """Split `jev~1` into ("jev", 1), which means the run of `jev` before its last change or refresh."""
    earlier = _EARLIER.fullmatch(name)
    return (earlier[1], int(earlier[2])) if earlier else (name, 0)


class Runs:
    def __init__(self, database: Database) -> None:
        self._database = database

    def _select(self, clause: str, *parameters: Any) -> list[StoredRun]:
        with self._database.reading() as db:
            rows = db.execute(f"SELECT * FROM runs {clause}", parameters).fetchall()
        return [
            StoredRun(
                id,
                name,
                orjson.loads(settings),
                started,
                since,
                repeats,
                refreshing,
                scores and orjson.loads(scores),
                *gate,
            )
            for id, name, settings, started, since, repeats, refreshing, scores, *gate in rows
        ]

    def all(self) -> list[StoredRun]:
        """Newest first."""
        return self._select(_NEWEST_FIRST)

    def history(self, name: str, most: int = -1) -> list[StoredRun]:
        """Newest first."""
        return self._select(f"WHERE name = ? {_NEWEST_FIRST} LIMIT ?", name, most)

    def names(self) -> list[str]:
        """In the order that they were first used."""
        with self._database.reading() as db:
            return [name for (name,) in db.execute("SELECT name FROM runs GROUP BY name ORDER BY min(id)")]

    def latest(self) -> dict[str, StoredRun]:
        return {name: self.history(name, 1)[0] for name in self.names()}

    def find(self, name: str) -> StoredRun:
        base, steps = (name, 0) if self.history(name, 1) else split_name(name)
        history = self.history(base, steps + 1)
        if not history:
            names = self.names()
            if variants := [known for known in names if known.endswith(f"@{base}")]:
                raise PairsError(f"'{base}' is a variant. Name its run: {listing(variants)}.")
            hint = f"{suggest(base, names)} Or make" if names else "Make"
            raise PairsError(f"The store has no run '{base}'. {hint} it with `pairs run -m {base}`.")
        if steps >= len(history):
            earlier = count(len(history) - 1, "earlier run")
            raise PairsError(f"There is no '{name}': {base} has {earlier}. `pairs run --refresh` makes a new one.")
        return history[steps]

    def before(self, run: StoredRun, steps: int) -> StoredRun | None:
        """The run that `RUN~steps` refers to in a gate on `run`, which may not be saved yet.

        Reruns made only for a gate, and runs that missed a gate, are skipped. Otherwise a worse model could pass on a
        second try by being compared with itself.
        """
        history = [each for each in self.history(run.name) if each.id != run.id]
        earlier = list(dropwhile(lambda each: each.for_gate, [run, *history]))[1:]
        accepted = [each for each in earlier if not each.missed_gate]
        if not earlier:  # The settings have never changed, so compare with earlier answers to catch drift.
            accepted = [each for each in history if not each.missed_gate]
        return accepted[steps - 1] if steps <= len(accepted) else None

    def size(self, run: StoredRun) -> int:
        """How many of its requests have an answer or a failure."""
        with self._database.reading() as db:
            return int(db.execute("SELECT count(*) FROM asked WHERE run = ?", [run.id]).fetchone()[0])

    def checksum(self, run: StoredRun) -> tuple[Any, ...]:
        """A checksum of the calls that the run uses, for naming its cache entry.

        It changes whenever an answer is added or replaced. It includes the time of the last call, to tell apart two
        copies of a store that have since diverged.
        """
        query = """SELECT *, (SELECT at FROM calls WHERE id = last) FROM (
            SELECT count(*), total(call), total(call * call % 1000003), max(call) AS last FROM asked WHERE run = ?)"""
        with self._database.reading() as db:
            return tuple(db.execute(query, [run.id]).fetchone())

    def save(self, run: StoredRun) -> int:
        settings: Any = orjson.dumps(run.settings).decode()
        scores: Any = None if run.scores is None else orjson.dumps(run.scores).decode()
        row = astuple(replace(run, settings=settings, scores=scores))
        with self._database.transaction() as db:
            run.id = db.execute("INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid or 0
        return run.id

    def mark(self, missed_gate: Mapping[int, bool]) -> None:
        with self._database.transaction() as db:
            db.executemany("UPDATE runs SET missed_gate = ? WHERE id = ?", (row[::-1] for row in missed_gate.items()))

    def record(self, asked: Iterable[tuple[int | None, bytes, str | None, int | None]]) -> None:
        """Link requests to their calls. Each row is (run id, cache key, input digest, call id)."""
        with self._database.transaction() as db:
            db.executemany("INSERT OR REPLACE INTO asked VALUES (?, ?, ?, ?)", asked)

    def inherit(self, run: StoredRun, earlier: StoredRun, but_for: Iterable[bytes] = (), not_before: float = 0) -> None:
        """Copy the earlier run's answers for the requests that `run` has not answered, except those in `but_for`."""
        with self._database.transaction() as db:
            db.execute(
                """INSERT INTO asked SELECT :run, asked.cache_key, input, call FROM asked JOIN calls ON id = call
                WHERE asked.run = :earlier AND at >= :not_before
                ON CONFLICT DO UPDATE SET call = excluded.call
                WHERE (SELECT status FROM calls WHERE id = asked.call) = 'failed'""",
                {"run": run.id, "earlier": earlier.id, "not_before": not_before},
            )
            db.executemany("DELETE FROM asked WHERE run = ? AND cache_key = ?", ((run.id, key) for key in but_for))

    def activity(self, run: StoredRun) -> Activity:
        query = """SELECT max(at), served FROM calls
            WHERE id IN (SELECT call FROM asked WHERE run = ?) AND status != 'failed' GROUP BY served ORDER BY 1"""
        with self._database.reading() as db:
            rows = self._cached("activity", [run], lambda: db.execute(query, [run.id]).fetchall())
        return Activity(rows[-1][0] if rows else None, [served for _, served in rows if served])

    def changes(self, earlier: StoredRun, later: StoredRun) -> tuple[int, int]:
        """How many inputs both runs answered, and on how many of those the answers differ."""
        shared, changed = self._cached("changes", [earlier, later], lambda: self._changes(earlier, later))
        return shared, changed

    def _cached(self, what: str, runs: list[StoredRun], compute: Callable[[], Any]) -> Any:
        """JSON that takes a pass over all the calls of large runs. It is computed again only when one has changed."""

        def find() -> cache.Entry | None:
            folder, checksums = self._database.cache_folder, list(map(self.checksum, runs))
            if not folder or max(size for size, *_ in checksums) < cache.FEWEST_ITEMS:
                return None
            return cache.Entry.of(folder, "history", f"{what} {[(run.id, run.started) for run in runs]}", checksums)

        return cache.cached(find, compute, lambda result: [orjson.dumps(result)], lambda blocks: orjson.loads(*blocks))

    def _changes(self, earlier: StoredRun, later: StoredRun) -> tuple[int, int]:
        query = """SELECT asked.cache_key, input, key FROM asked JOIN calls ON id = call
            WHERE asked.run = ? AND status != 'failed'"""
        with self._database.reading() as db:
            before, after = (db.execute(query, [run.id]).fetchall() for run in (earlier, later))
        # Match by input if both runs recorded their inputs, and otherwise by request.
        by = 1 if all(any(row[1] for row in rows) for rows in (before, after)) else 0
        old, new = ({row[by]: row[2] for row in rows if row[by]} for rows in (before, after))
        shared = old.keys() & new.keys()
        return len(shared), sum(old[each] != new[each] for each in shared)

    def forget(self, run: StoredRun) -> None:
        """Delete the run, but keep its calls."""
        with self._database.transaction() as db:
            db.execute("DELETE FROM asked WHERE run = ?", [run.id])
            db.execute("DELETE FROM runs WHERE id = ?", [run.id])

    def remove(self, runs: Iterable[StoredRun]) -> int:
        """Delete the runs and the answers that no other run uses, and return how many answers.

        The total spend is kept.
        """
        with self._database.transaction() as db:
            db.execute("CREATE TEMP TABLE unused (call INTEGER PRIMARY KEY)")
            for run in runs:
                db.execute("INSERT OR IGNORE INTO unused SELECT call FROM asked WHERE run = ?", [run.id])
                self.forget(run)
            db.execute("DELETE FROM unused WHERE call IN (SELECT call FROM asked)")
            # A packed reply may hold another run's answer.
            forgotten = db.execute(
                """UPDATE calls SET status = 'discarded', key = NULL, probs = NULL, detail = NULL,
                reply = CASE sent WHEN 'packed' THEN reply END WHERE status != 'failed' AND id IN unused"""
            ).rowcount
            db.execute("DROP TABLE unused")
        if folder := self._database.cache_folder:
            cache.clear(folder, "run")
        return forgotten
