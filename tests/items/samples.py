"""Small items and files that the tests of this folder share."""

import json
from pathlib import Path

import pytest

from pairspec.api.inputs import load
from pairspec.core.errors import InputError

FORMATS = [".yaml", ".jsonl", ".json", ".csv", ".tsv", ".xlsx"]
OPTIONS = [{"key": "refund", "description": ""}, {"key": "deny", "description": ""}]


def row(id="a", **fields):
    return {"id": id, "state": "day 30", "question": "What now?", "options": OPTIONS, "gold": "refund"} | fields


def pair(pair_id="p", **second):
    other = row(f"{pair_id}b", pair_id=pair_id, state="day 31", gold="deny")
    return [row(f"{pair_id}a", pair_id=pair_id), other | second]


def save(name, content):
    """Text and bytes go in as they are, rows as JSON Lines."""
    if isinstance(content, list):
        content = "".join(json.dumps(entry) + "\n" for entry in content)
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def loaded(name, content):
    return load(save(name, content))


def refusal(name, content):
    with pytest.raises(InputError) as caught:
        loaded(name, content)
    return str(caught.value)
