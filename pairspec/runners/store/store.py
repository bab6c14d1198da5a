"""The store: its calls, its runs, and merging another store into it."""

from pathlib import Path
from typing import NamedTuple

from pairspec.runners.store.calls import COLUMNS, INSERT, Calls
from pairspec.runners.store.database import Database
from pairspec.runners.store.runs import Runs


class Merged(NamedTuple):
    """How many runs and calls a merge added."""

    runs: int
    calls: int


class Store(Database):
    def __init__(self, path: Path, *, write: bool) -> None:
        super().__init__(path, write=write)
        self.calls, self.runs = Calls(self), Runs(self)

    def merge(self, other: "Store") -> Merged:
        """Add what another store holds and this one lacks. Runs of one name form one history, in date order."""
        with self.transaction() as db, other.reading() as source:
            source.execute("BEGIN")  # Read from one snapshot, in case another process is writing to it.
            own_latest = self.runs.latest()
            # Runs are matched by start time and settings, since they may have been renamed.
            known = {(run.started, repr(run.settings)): run.id for run in self.runs.all()}
            run_ids: dict[int | None, int] = {}
            added_runs = []
            for run in reversed(other.runs.all()):
                theirs, run.id = run.id, known.get((run.started, repr(run.settings)))
                if run.id is None:
                    added_runs.append(run)
                run_ids[theirs] = run.id or self.runs.save(run)
            call_ids, added_calls = {}, 0
            # Copying in id order keeps the rows of a packed request adjacent.
            for call, key, at, *row, paid_by in source.execute(
                f"SELECT id, cache_key, at, {COLUMNS} FROM calls ORDER BY id"
            ):
                same = db.execute("SELECT id, status FROM calls WHERE cache_key = ? AND at = ?", (key, at)).fetchall()
                if not same or (row[2] != "discarded" and all(status == "discarded" for _, status in same)):
                    added_calls += 1
                    call_ids[call] = self._copy(row, run_ids.get(paid_by, 0), same[0][0] if same else None)
                else:
                    call_ids[call] = min(same, key=lambda each: (each[1] == "discarded") != (row[2] == "discarded"))[0]
            db.executemany(
                """INSERT INTO asked VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET call = excluded.call
                WHERE (SELECT status FROM calls WHERE id = asked.call) = 'failed'""",
                (
                    (run_ids[run], key, input, call_ids[call])
                    for run, key, input, call in source.execute("SELECT * FROM asked")
                ),
            )
            # If each store ran some of the items with the same settings, the later run gets the answers of both.
            for name, theirs_latest in other.runs.latest().items():
                theirs_latest.id = run_ids[theirs_latest.id]
                if (
                    (own := own_latest.get(name))
                    and own.id != theirs_latest.id
                    and own.asks_alike(theirs_latest.settings)
                ):
                    earlier, later = sorted((own, theirs_latest), key=lambda run: run.started)
                    self.runs.inherit(later, earlier, not_before=later.not_before)
        return Merged(len(added_runs), added_calls)

    def _copy(self, row: list[object], paid_by: int, removed: int | None) -> int | None:
        """Insert a call.

        One that was removed from this store is restored in its old row, so its cost is not counted twice.
        """
        with self.transaction() as db:
            if removed is None:
                return db.execute(INSERT, (*row, paid_by)).lastrowid
            db.execute(f"UPDATE calls SET ({COLUMNS}) = (?{', ?' * len(row)}) WHERE id = ?", (*row, paid_by, removed))
            return removed
