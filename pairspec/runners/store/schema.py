"""The store's tables, and the migrations from each released format to the next."""

import sqlite3
from collections.abc import Callable
from hashlib import blake2b

import orjson

APPLICATION_ID = int.from_bytes(b"pair")

_FORMAT_1 = (
    """CREATE TABLE calls (
        id INTEGER PRIMARY KEY,
        service BLOB NOT NULL,  -- digest of endpoint, model and version
        request BLOB NOT NULL,  -- digest of service, body, option order and repeat
        status TEXT NOT NULL,   -- an answer's status, or 'discarded' for a call that counts as spend alone
        key TEXT, probs TEXT, mass REAL, served TEXT, latency_ms REAL,
        input_tokens REAL, output_tokens REAL, cache_read_tokens REAL, cache_write_tokens REAL, cost_usd REAL,
        sent TEXT NOT NULL,     -- 'alone', 'packed' or 'batch'
        at REAL NOT NULL, detail TEXT,
        billed INTEGER NOT NULL,  -- 1 on one row of each billed request
        reply TEXT              -- as received, on the first row of its request
    )""",
    "CREATE INDEX calls_by_service ON calls (service)",
    "CREATE TABLE runs (id INTEGER PRIMARY KEY, name, recipe, after_call, since_call, refreshing, repeats, at)",
    "CREATE TABLE batches (id TEXT PRIMARY KEY, service BLOB NOT NULL, requests TEXT NOT NULL, collected INTEGER)",
    f"PRAGMA application_id = {APPLICATION_ID}",
)
_FORMAT_2 = (
    "ALTER TABLE runs RENAME TO runs_1",
    "ALTER TABLE calls RENAME COLUMN request TO cache_key",
    # A packed request has a row for each question, one after another.
    "ALTER TABLE calls ADD COLUMN position INTEGER NOT NULL DEFAULT 0",
    # Stored only for a request that cannot be rebuilt from its run's settings and its item.
    "ALTER TABLE calls ADD COLUMN packed_request TEXT",
    # Which version of the parsers gave status, key, probs, mass and detail.
    "ALTER TABLE calls ADD COLUMN parser INTEGER NOT NULL DEFAULT 0",
    # The run that paid, or 0.
    "ALTER TABLE calls ADD COLUMN run INTEGER NOT NULL DEFAULT 0",
    "CREATE INDEX calls_by_cache_key ON calls (cache_key)",
    """CREATE TABLE runs (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL,
        settings TEXT NOT NULL,       -- what it takes to build the run's requests again
        started REAL NOT NULL,
        not_before REAL NOT NULL,     -- it takes no further stored answer that is older
        repeats INTEGER NOT NULL,
        refreshing INTEGER NOT NULL,  -- 1 until the refresh that began it has tried every item
        scores TEXT,                  -- as its last command gave them
        for_gate INTEGER NOT NULL,    -- 1 if only a gate's need for current answers began it
        missed_gate INTEGER NOT NULL
    )""",
    "CREATE INDEX runs_by_name ON runs (name, started)",
    """CREATE TABLE asked (
        run INTEGER NOT NULL,
        cache_key BLOB NOT NULL,
        input TEXT,             -- the item's digest; NULL for a repeat, and where format 1 did not record it
        call INTEGER NOT NULL,  -- the call that answered, or else the last that failed
        PRIMARY KEY (run, cache_key)
    ) WITHOUT ROWID""",
    "CREATE TABLE spend (run INTEGER PRIMARY KEY, calls INTEGER, usd REAL, unpriced_calls INTEGER)",
    "INSERT INTO spend SELECT 0, total(billed), total(cost_usd), total(billed AND cost_usd IS NULL) FROM calls",
    """CREATE TRIGGER add_to_spend AFTER INSERT ON calls WHEN new.billed OR new.cost_usd BEGIN
        INSERT INTO spend VALUES (new.run, new.billed, coalesce(new.cost_usd, 0), new.billed AND new.cost_usd IS NULL)
        ON CONFLICT (run) DO UPDATE SET calls = calls + excluded.calls, usd = usd + excluded.usd,
            unpriced_calls = unpriced_calls + excluded.unpriced_calls;
    END""",
    """UPDATE calls SET position = id - (
        SELECT max(first.id) FROM calls AS first WHERE first.id < calls.id AND first.reply IS NOT NULL
    ) WHERE sent = 'packed' AND reply IS NULL""",
)
_FORMAT_1_PATHS = {
    "jev": "/v1/systemone",
    "tev": "/v1/chat/completions",
    "anthropic": "/v1/messages",
    "openai": "/chat/completions",
    "decisions": "/decisions",
}


def _to_format_1(db: sqlite3.Connection) -> None:
    for statement in _FORMAT_1:
        db.execute(statement)


def _to_format_2(db: sqlite3.Connection) -> None:
    """In format 1, a run was a range of a model's calls. Record each request in that range with its reported answer."""
    for statement in _FORMAT_2:
        db.execute(statement)
    runs = db.execute("""
        SELECT id, name, recipe, after_call, since_call, refreshing, repeats, at,
            lead(after_call, 1, 1 << 62) OVER (PARTITION BY name ORDER BY id),
            max(at) OVER (PARTITION BY name ORDER BY id)
        FROM runs_1 ORDER BY id""").fetchall()
    refreshed: dict[tuple[str, int], float] = {}
    for run, name, recipe, began, since, refreshing, repeats, at, until, started in runs:
        settings = orjson.loads(recipe)
        model = settings["model"]
        model["version"] = model.pop("fingerprint")
        path, base = _FORMAT_1_PATHS.get(model["kind"]), model["base_url"]
        endpoint = (base.removesuffix("/v1") if path.startswith("/v1/") else base) + path if path else model["kind"]
        service = blake2b(orjson.dumps([endpoint, model["id"], model["version"]]), digest_size=16).digest()
        not_before = refreshed.setdefault((name, since), at) if since else 0
        row = (run, name, orjson.dumps(settings).decode(), started, not_before, repeats, refreshing)
        db.execute("INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, NULL, 0, 0)", row)
        # For each request: the newest answer from before the run began, or else the first after, or else the last
        # failure.
        db.execute(
            """INSERT INTO asked SELECT :run, cache_key, NULL, coalesce(
                max(CASE WHEN status != 'failed' AND id <= :began THEN id END),
                min(CASE WHEN status != 'failed' THEN id END),
                max(id)
            ) FROM calls INDEXED BY calls_by_service
            WHERE service = :service AND id > :since AND id <= :until AND status != 'discarded' GROUP BY cache_key""",
            {"run": run, "service": service, "since": since, "began": began, "until": until},
        )
    db.execute("DROP TABLE runs_1")
    db.execute("DROP INDEX calls_by_service")


# A new store runs every migration too, so that all stores of one format have the same schema.
_STEPS: tuple[Callable[[sqlite3.Connection], None], ...] = (_to_format_1, _to_format_2)
FORMAT_VERSION = len(_STEPS)


def migrate(db: sqlite3.Connection) -> None:
    """Bring an empty or older store up to date. The caller holds a transaction."""
    (version,) = db.execute("PRAGMA user_version").fetchone()
    for step in _STEPS[version:]:
        step(db)
    db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
