import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.standin.wire import Said

OPTIONS = {"refund": "Money back.", "deny": "No refund.", "escalate": "Ask a manager.", "wait": "Need more facts."}


def make_rows(pairs, **fields):
    return [
        {
            "id": f"p{number}{half}",
            "pair_id": f"p{number}",
            "state": f"Order {number} came back on day {day}.",
            "question": "What now?",
            "options": [{"key": key, "description": text} for key, text in OPTIONS.items()],
            "gold": gold,
        }
        | fields
        for number in range(pairs)
        for half, day, gold in (("a", 30, "refund"), ("b", 31, "deny"))
    ]


def write_rows(rows, path="items/set.jsonl"):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return rows


def reads_the_day(asked):
    return Said("refund" if "day 30" in str(asked.state) else "deny")


def stored(query):
    with closing(sqlite3.connect(".pairs/calls.sqlite")) as store:
        return store.execute(query).fetchall()


@pytest.fixture
def server(standin):
    """The stand-in, answering rightly, with three pairs in ./items."""
    write_rows(make_rows(3))
    standin.brain = reads_the_day
    return standin


@pytest.fixture
def scored(pairs):
    """The JSON report of a command, which must exit as expected."""

    def invoke(*arguments, exit_code=0):
        result = pairs(*arguments, "--format", "json")
        assert result.exit_code == exit_code, result.stderr
        return json.loads(result.stdout)

    return invoke
