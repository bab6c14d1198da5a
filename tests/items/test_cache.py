"""Checked items are kept between commands, and never stand in for files that have changed."""

import os
from dataclasses import astuple, fields
from pathlib import Path

import pytest

import pairspec
from pairspec.items.formats import cache, read
from pairspec.items.item_list import ItemList
from tests.runners.conftest import make_rows, write_rows


@pytest.fixture(autouse=True)
def rows(monkeypatch):
    monkeypatch.setattr("pairspec.core.cache.FEWEST_BYTES", 0)
    monkeypatch.setattr(cache, "_CHUNK", 3)
    rows = make_rows(4, group="g", difficulty="hard", edit="number", own={"a": [1, 2.0, None, 2**63, "\n\u2028"]})
    rows.append({"id": "alone", "state": {"b": 1.5, "a": True}, "question": "Q", "type": "noul", "gold": "yes"})
    return write_rows(rows)


def load(store=".pairs"):
    return [repr(astuple(item)) for item in pairspec.Project(store).load("items").whole]


def entry():
    [found] = Path(".pairs/cache").glob("*.items")
    return found


def test_the_second_load_gives_the_same_items_without_parsing(monkeypatch):
    first = load()
    monkeypatch.delattr(read, "read_items")
    assert load() == first
    restored = pairspec.Project().load("items").whole
    assert vars(restored)["digest"] == ItemList(list(restored)).digest
    assert {*cache._OWN, *cache._SHARED} == {field.name for field in fields(pairspec.Item)}


def test_an_edit_that_keeps_the_size_and_the_time_is_seen():
    file = Path("items/set.jsonl")
    load()
    was = file.stat()
    file.write_text(file.read_text().replace("Order 2", "Order 7"))
    os.utime(file, ns=(was.st_atime_ns, was.st_mtime_ns))
    assert "Order 7" in load()[4]
    assert len(list(Path(".pairs/cache").glob("*.items"))) == 2


def test_a_file_that_is_added_or_spoiled_is_seen(rows):
    load()
    write_rows(make_rows(5)[8:], "items/more.jsonl")
    assert len(load()) == 11
    write_rows(rows[1:])
    for _ in range(2):
        with pytest.raises(pairspec.InputError, match="has one half"):
            load()


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b"Order 1", b"Order 9"),
        lambda data: data[:-12],
        lambda data: b"\xff" * 8 + data[8:],
    ],
)
def test_a_damaged_entry_is_not_used(damage):
    first = load()
    entry().write_bytes(damage(entry().read_bytes()))
    assert load() == first


def test_a_cache_that_cannot_be_written_is_no_obstacle():
    Path(".pairs").mkdir()
    Path(".pairs/cache").touch()
    assert load() == load("calls.sqlite")
    assert sorted(map(str, Path().iterdir())) == [".pairs", "items"]


def test_a_file_over_the_size_limit_is_refused_without_being_read(monkeypatch):
    monkeypatch.setattr("pairspec.core.files.MAX_FILE_BYTES", 10)
    monkeypatch.setattr("pairspec.core.cache.MAX_FILE_BYTES", 10)
    monkeypatch.delattr("pairspec.core.cache.file_digest")
    with pytest.raises(pairspec.InputError, match="over the limit"):
        load()
