"""A large run's answers are cached as columns. Whatever happens next, a report is the same as without the cache."""

import json
import shutil
from dataclasses import fields, replace
from pathlib import Path

import pytest

from pairspec.core import cache
from pairspec.core.config import VariantSettings
from pairspec.items.formats import answers as answers_file
from pairspec.items.item import YES_NO, Item
from pairspec.items.item_list import ItemList
from pairspec.runners.plan import RunPlan
from pairspec.runners.prompts.variants import Variant
from tests.runners.conftest import make_rows, reads_the_day, write_rows
from tests.standin.server import error
from tests.standin.wire import Said


@pytest.fixture(autouse=True)
def every_set_is_large(monkeypatch):
    monkeypatch.setattr(cache, "FEWEST_ITEMS", 0)


@pytest.fixture
def report(pairs, monkeypatch):
    """The first run's scores, once they are seen to be the same on a first reading, a second, and with no cache."""

    def checked(*arguments):
        command = "report", *arguments, "--format", "json", "--full"
        first, second = pairs(*command).stdout, pairs(*command).stdout
        with monkeypatch.context() as patch:
            patch.setattr(cache, "FEWEST_ITEMS", 10**9)
            assert first == second == pairs(*command).stdout
        return json.loads(first)["runs"][0]

    return checked


def test_a_rerun_and_a_report_look_nothing_up(server, scored, report, monkeypatch):
    first = scored("run", "-m", "jev", "--repeat", "2")["runs"]
    keys = RunPlan.cache_keys
    monkeypatch.setattr(RunPlan, "cache_keys", lambda plan, items, repeats: 1 / 0 if items else [[]] * repeats)
    assert scored("run", "-m", "jev", "--repeat", "2")["runs"] == scored("report")["runs"] == first
    assert len(server.requests) == 12
    monkeypatch.setattr(RunPlan, "cache_keys", keys)
    assert report() == first[0]


def test_edited_relabelled_reordered_and_renamed_items(server, scored, report):
    scored("run", "-m", "jev")
    rows = write_rows(make_rows(3)[::-1])
    assert report()["accuracy"] == 1
    rows[0]["state"], rows[1]["state"] = rows[1]["state"], rows[0]["state"]
    write_rows(rows)
    assert report()["items_right"] == 4
    rows[0]["id"], rows[2]["state"], rows[4]["question"], rows[5]["question"] = "new", "On day 9.", "And?", "And?"
    write_rows(rows)
    assert report()["missing"] == 3
    assert scored("run", "-m", "jev")["runs"][0]["complete"]
    assert len(server.requests) == 9
    write_rows([row | {"options": row["options"][::-1]} for row in rows])
    assert report("-m", "jev")["missing"] == 6


def test_a_run_that_grows_retries_and_is_refreshed(server, pairs, scored, report):
    pairs("run", "-m", "jev", "--limit", "1")
    assert report()["missing"] == 4
    server.brain = lambda asked: error(400, "No.") if "Order 1" in asked.state else reads_the_day(asked)
    pairs("run", "-m", "jev")
    assert report()["missing"] == 0
    server.brain = reads_the_day
    assert scored("run", "-m", "jev")["runs"][0]["accuracy"] == report()["accuracy"] == 1
    server.brain = lambda asked: Said("wait")
    assert scored("run", "-m", "jev", "--refresh")["runs"][0]["accuracy"] == 0
    assert [report("-m", name)["accuracy"] for name in ("jev", "jev~1")] == [0, 1]


def test_a_new_price_is_applied(server, scored, report):
    scored("run", "-m", "jev")
    before = report()["cost_usd"]
    Path("pairs.yaml").write_text("models: {jev: {price: {input: 1000}}}")
    assert scored("run", "-m", "jev")["runs"][0]["cost_usd"] == report()["cost_usd"] > 100 * before


def test_a_copy_of_the_store_that_went_another_way(server, pairs, report):
    pairs("run", "-m", "jev", "--limit", "1")
    shutil.copytree(".pairs", "copy")
    pairs("run", "-m", "jev")
    server.brain = lambda asked: Said("wait")
    pairs("run", "-m", "jev", "--store", "copy")
    assert report()["items_right"] == 6
    shutil.copy("copy/calls.sqlite", ".pairs")
    assert report()["items_right"] == 2


def test_removing_a_run_leaves_none_of_its_answers_behind(server, pairs):
    pairs("run", "-m", "jev")
    assert list(Path(".pairs/cache").glob("*.run"))
    pairs("runs", "remove", "jev", "--yes")
    assert not list(Path(".pairs/cache").glob("*.run"))


def test_the_users_own_files_in_a_folder_named_cache_are_left_alone(server, pairs):
    own = {Path("cache/.gitignore"): "*.tmp\n", Path("cache/bm25.run"): "q1 Q0 d1 1 9.5 bm25\n"}
    Path("cache").mkdir()
    for path, text in own.items():
        path.write_text(text)
    pairs("run", "-m", "jev", "--store", ".")
    assert len(list(Path("cache").iterdir())) == 3
    pairs("runs", "remove", "jev", "--yes", "--store", ".")
    assert {path: path.read_text() for path in Path("cache").iterdir()} == own


def test_an_entry_that_a_killed_process_left_half_written_is_removed_too(server, pairs):
    pairs("run", "-m", "jev")
    [entry] = Path(".pairs/cache").glob("*.run")
    entry.rename(entry.with_name(f".123.{entry.name}"))
    pairs("runs", "remove", "jev", "--yes")
    assert [path.name for path in Path(".pairs/cache").iterdir()] == [".gitignore"]


def test_renamed_and_merged_runs(server, pairs, report):
    server.brain = lambda asked: error(400, "No.") if "Order 1" in asked.state else reads_the_day(asked)
    pairs("run", "-m", "jev")
    shutil.copytree(".pairs", "copy")
    assert report()["items_right"] == 4
    server.brain = reads_the_day
    pairs("run", "-m", "jev", "--store", "copy")
    pairs("runs", "merge", "copy")
    assert report()["items_right"] == 6
    pairs("runs", "rename", "jev", "before")
    server.brain = lambda asked: Said("wait")
    pairs("run", "-m", "jev", "--refresh")
    assert [report("-m", name)["items_right"] for name in ("before", "jev")] == [6, 0]


def test_new_labels_in_pairs_yaml_are_applied(pairs, report):
    write_rows(make_rows(3))
    Path("numbered.py").write_text("def f(text): return int('day 30' in text)")
    settings = "models: {mine: {model: 'python:numbered:f', version: one, labels: {%d: refund, %d: deny}}}"
    for labels, accuracy in [((0, 1), 0), ((1, 0), 1), ((0, 1), 0)]:
        Path("pairs.yaml").write_text(settings % labels)
        if Path(".pairs").exists():
            assert report()["accuracy"] == accuracy
        assert json.loads(pairs("run", "-m", "mine", "--format", "json").stdout)["runs"][0]["accuracy"] == accuracy


def test_a_history_is_as_before_once_a_change_of_labels_is_undone(server, pairs, scored):
    settings = "models: {prod: {model: 'openai:small', messages: [{role: user, content: '{{ state }}'}], labels: %s}}"
    Path("pairs.yaml").write_text(settings % "{X: refund, Z: deny}")
    for text in "XZ":
        server.brain = lambda asked, text=text: Said(text=text)
        pairs("run", "-m", "prod", "--refresh")
    for meaning, changed in [("deny", 6), ("refund", 0), ("deny", 6)]:
        Path("pairs.yaml").write_text(settings % f"{{X: refund, Z: {meaning}}}")
        pairs("report")
        assert scored("runs", "history", "prod")["runs"][-1]["answers_changed"] == changed


def test_an_answers_file_is_read_again_only_when_it_or_the_items_change(server, pairs, scored, report, monkeypatch):
    rows = [{"item_id": row["id"], "key": "refund"} for row in make_rows(4)]
    write_rows(rows, "mine.jsonl")
    assert report("--answers", "mine.jsonl")["accuracy"] == 0.5
    with monkeypatch.context() as patch:
        patch.delattr(answers_file, "_read")
        assert "left out 2 answers for unknown items" in scored("report", "--answers", "mine.jsonl")["notes"][0]
    write_rows([row | {"key": "wait"} for row in rows], "mine.jsonl")
    assert report("--answers", "mine.jsonl")["accuracy"] == 0
    write_rows(make_rows(5))
    assert report("--answers", "mine.jsonl")["missing"] == 2


def test_old_entries_make_room(server, scored, monkeypatch):
    for pairs in range(1, 6):
        write_rows(make_rows(pairs))
        scored("run", "-m", "jev")
    sizes = [path.stat().st_size for path in Path(".pairs/cache").glob("*.run")]
    assert len(sizes) == 3
    monkeypatch.setattr(cache, "MOST_BYTES", 1.5 * max(sizes))
    scored("run", "-m", "tev")
    assert len(list(Path(".pairs/cache").glob("*.run"))) == 1


def test_a_history_follows_new_answers_and_new_labels(server, pairs, scored):
    def changed():
        first, second = (scored("runs", "history", "prod")["runs"][-1] for _ in range(2))
        assert first == second
        return first["answers_changed"]

    settings = "models: {prod: {model: 'openai:small', messages: [{role: user, content: '{{ state }}'}], labels: %s}}"
    Path("pairs.yaml").write_text(settings % "{X: refund, Z: deny}")
    server.brain = lambda asked: Said(text="X")
    pairs("run", "-m", "prod")
    server.brain = lambda asked: Said(text="Z")
    pairs("run", "-m", "prod", "--refresh")
    assert changed() == 6
    Path("pairs.yaml").write_text(settings % "{X: refund, Z: refund}")
    pairs("report")
    assert changed() == 0


def test_after_an_edit_only_the_items_that_changed_are_looked_up(server, scored, report, monkeypatch):
    scored("run", "-m", "jev", "--repeat", "2")
    rows = make_rows(4)[::-1]
    rows[2]["gold"], rows[4]["state"], rows[6]["id"] = "wait", "On day 9.", "renamed"
    write_rows(rows)
    looked_up, keys = [], RunPlan.cache_keys
    with monkeypatch.context() as patch:
        patch.setattr(RunPlan, "cache_keys", lambda *given: looked_up.extend(given[1]) or keys(*given))
        scores = scored("report", exit_code=3)["runs"][0]
    assert [item.id for item in looked_up] == ["p3b", "p3a", "p1b"]
    assert (scores["items"], scores["items_right"], scores["rerun_noise"]["changed"]) == (5, 4, 0)
    assert report() == scores


def test_every_field_that_shapes_a_prompt_is_in_its_hash():
    item = Item(id="a", state={"a": 1, "b": 2}, question="Q", options=YES_NO, gold="yes", type="noul")
    edits = {"state": {"b": 2, "a": 1}, "question": "R", "options": YES_NO[::-1], "type": "choice"}
    edits |= {"extra": {"label": "tag"}, "id": "b", "gold": "no", "family": "f", "pair_id": "p", "group": "g"}
    edits |= {"difficulty": "hard", "edit": "e", "file": "f", "line": 2}
    assert edits.keys() == {field.name for field in fields(Item)}
    prompt = Variant("default", VariantSettings()).prompt
    for name, value in edits.items():
        edited = replace(item, **{name: value})
        same_hash = ItemList([edited]).prompt_hashes == ItemList([item]).prompt_hashes
        assert same_hash == (repr(prompt(edited)) == repr(prompt(item))), name
