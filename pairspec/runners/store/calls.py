"""Stored calls: adding them, looking up their answers, and reparsing old replies."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal, NamedTuple

import orjson

from pairspec.core import cache
from pairspec.core.jsonfile import Json
from pairspec.core.version import code_version
from pairspec.items.answers import Answer, Spend
from pairspec.runners.prices import BATCH_DISCOUNT, Rates
from pairspec.runners.providers.base import Usage
from pairspec.runners.store.database import Database, StoreError

Sent = Literal["alone", "packed", "batch"]
Reread = Callable[[bytes, str, int], Answer | None]
"""Parses a stored reply again, given its cache key, text and position. Gives None if it cannot be parsed."""

COLUMNS = (
    "service, cache_key, status, key, probs, mass, served, latency_ms, input_tokens, output_tokens, cache_read_tokens, "
    "cache_write_tokens, cost_usd, sent, at, detail, billed, reply, position, packed_request, parser, run"
)
INSERT = f"INSERT INTO calls ({COLUMNS}) VALUES (?{', ?' * COLUMNS.count(',')})"
_SELECT = """SELECT calls.cache_key, id, status, key, probs, mass, served, latency_ms, cost_usd, sent, at, detail,
    parser, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens"""


class Call(NamedTuple):
    """One row to add."""

    service: bytes
    cache_key: bytes
    answer: Answer
    usage: Usage | None = None
    sent: Sent = "alone"
    billed: bool = False
    reply: str | None = None
    discarded: bool = False
    position: int = 0
    packed_request: str | None = None
    reading: int = 0
    """The `RunPlan.reading` with which its answer was parsed."""


class RawReply(NamedTuple):
    text: str | None
    position: int
    packed_request: str | None


def parser_version() -> int:
    """A checksum of the code that parses replies. Stored replies are reparsed when it changes, so fixes reach them."""
    return code_version("runners/prompts", "runners/providers", "items/keys.py", "items/spelling.py")


class Calls:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, calls: Sequence[Call], paid_by: Callable[[Call], int]) -> None:
        """Insert the calls, and set each answer's `call` to the id of its row."""
        with self._database.transaction() as db:
            db.executemany(INSERT, ((*_row(call), paid_by(call)) for call in calls))
            (last,) = db.execute("SELECT max(id) FROM calls").fetchone()
        for before_last, call in enumerate(reversed(calls)):
            call.answer.call = last - before_last

    def of_run(
        self, run: int, keys: Sequence[bytes], rates: Rates | None, reread: Reread, reading: int = 0
    ) -> dict[bytes, Answer]:
        """The run's answers and failures for these keys. If `rates` is given, costs are recomputed from the tokens."""
        query = f"{_SELECT} FROM asked JOIN calls ON id = call WHERE asked.run = ? AND asked.cache_key IN ({{keys}})"
        return self._answers(self._database.rows_for(keys, query, run), rates, reread, reading)

    def cached(
        self, keys: Sequence[bytes], not_before: float, rates: Rates | None, reread: Reread, reading: int = 0
    ) -> dict[bytes, Answer]:
        """The newest answer to each key that has one, whichever run paid for it."""
        query = f"""{_SELECT} FROM calls WHERE at >= ? AND status NOT IN ('failed', 'discarded')
            AND cache_key IN ({{keys}}) ORDER BY cache_key, at, id"""
        return self._answers(self._database.rows_for(keys, query, not_before), rates, reread, reading)

    def any_answered(self, keys: Sequence[bytes]) -> bool:
        query = "SELECT 1 FROM calls WHERE status != 'failed' AND cache_key IN ({keys}) LIMIT 1"
        with self._database.reading():
            return any(list(self._database.rows_for(keys, query)))

    def _answers(self, rows: Iterable[Any], rates: Rates | None, reread: Reread, reading: int) -> dict[bytes, Answer]:
        found: dict[bytes, Answer] = {}
        outdated: dict[bytes, Answer] = {}
        shared, current = dict[Any, Any]().setdefault, parser_version() ^ reading
        with self._database.reading():
            for cache_key, call, status, key, probs, mass, served, ms, cost, sent, at, detail, parser, *usage in rows:
                if rates and usage[0] is not None:
                    cost = rates.cost(Usage(*usage)) * (BATCH_DISCOUNT if sent == "batch" else 1)
                # Intern repeated texts, to save memory.
                status, key, served = shared(status, status), shared(key, key), shared(served, served)
                probs, packed = probs and orjson.loads(probs), sent == "packed"
                answer = Answer(
                    status, key, probs, mass, served, ms, usage[0], usage[1], cost, packed, at, detail, call
                )
                found[cache_key] = answer
                if parser != current and status != "failed":
                    outdated[cache_key] = answer
        again = {key: self._reread(key, old, reread) for key, old in outdated.items() if found[key] is old}
        if again:
            if folder := self._database.cache_folder:
                cache.clear(folder, "history")  # It counts answers that differ between runs.
            # Keeping the result only saves time, so a store that cannot be written is no obstacle.
            with suppress(StoreError), self._database.transaction() as db:
                update = (
                    "UPDATE calls SET status = ?, key = ?, probs = ?, mass = ?, detail = ?, parser = ? WHERE id = ?"
                )
                db.executemany(update, ((*_parsed(new), new.detail, current, new.call) for new in again.values()))
        return found | again if again else found

    def _reread(self, cache_key: bytes, old: Answer, reread: Reread) -> Answer:
        raw = self.raw_reply(old.call or 0)
        new = reread(cache_key, raw.text, raw.position) if raw.text else None
        if new is None:
            return old
        return replace(old, status=new.status, key=new.key, probs=new.probs, mass=new.mass, detail=new.detail)

    def raw_reply(self, call: int) -> RawReply:
        query = """SELECT first.reply, own.position, first.packed_request
            FROM calls AS own JOIN calls AS first ON first.id = own.id - own.position WHERE own.id = ?"""
        with self._database.reading() as db:
            return RawReply(*db.execute(query, [call]).fetchone())

    def spend(self, run: int | None = None) -> Spend:
        """What one run paid. With no run, the store's total, which includes retries, drafting and removed runs."""
        query = "SELECT total(calls), total(usd), total(unpriced_calls) FROM spend WHERE coalesce(run = ?, 1)"
        with self._database.reading() as db:
            calls, usd, unpriced = db.execute(query, [run]).fetchone()
        return Spend(int(calls), usd, int(unpriced))

    def add_batch(self, batch_id: str, service: bytes, requests: Json) -> None:
        with self._database.transaction() as db:
            db.execute("INSERT INTO batches VALUES (?, ?, ?, 0)", (batch_id, service, orjson.dumps(requests).decode()))

    def open_batches(self, service: bytes) -> dict[str, Json]:
        query = "SELECT id, requests FROM batches WHERE service = ? AND NOT collected"
        with self._database.reading() as db:
            return {batch_id: orjson.loads(requests) for batch_id, requests in db.execute(query, [service])}

    def close_batch(self, batch_id: str) -> bool:
        """False if it was collected already."""
        update = "UPDATE batches SET collected = 1, requests = '{}' WHERE id = ? AND NOT collected"
        with self._database.transaction() as db:
            return db.execute(update, [batch_id]).rowcount > 0


def _parsed(answer: Answer) -> tuple[Any, ...]:
    return answer.status, answer.key, answer.probs and orjson.dumps(answer.probs).decode(), answer.mass


def _row(call: Call) -> tuple[Any, ...]:
    answer = call.answer
    status, *parsed = _parsed(answer)
    return (
        *(call.service, call.cache_key, "discarded" if call.discarded else status, *parsed),
        *(answer.served, answer.latency_ms, *(call.usage or (None,) * 4), answer.cost_usd),
        *(call.sent, answer.at, answer.detail, call.billed, call.reply),
        *(call.position, call.packed_request, parser_version() ^ call.reading),
    )
