"""`pairs runs`, `pairs show`, and the long-lived client."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import pairspec
from tests.runners.conftest import make_rows, stored, write_rows
from tests.standin.wire import Said


def listed(scored, *arguments):
    return {run["name"]: run for run in scored("runs", *arguments)["runs"]}


def test_runs_lists_dates_versions_scores_and_spend(server, scored, pairs):
    assert scored("runs")["runs"] == [] and not Path(".pairs").exists()
    report = scored("run", "-m", "jev", "-m", "jev@careful")
    scored("run", "-m", "jev", "--limit", 1)
    shutil.rmtree("items")
    runs = listed(scored)
    assert list(runs) == ["jev", "jev@careful"]
    for name in ("served", "accuracy", "pair_accuracy", "items", "last_answer_at"):
        assert runs["jev"][name] == report["runs"][0][name]
    assert runs["jev"]["spend"] == {
        "calls": 6,
        "usd": pytest.approx(report["runs"][0]["cost_usd"]),
        "unpriced_calls": 0,
    }
    assert "jev-1.14.0" in pairs("runs").stdout


def test_history_is_in_date_order_and_says_what_changed(server, scored, pairs):
    scored("run", "-m", "jev")
    server.brain = lambda asked: Said("refund", model="jev-1.16.0")
    scored("run", "-m", "jev", "--refresh")
    Path("pairs.yaml").write_text("models: {jev: {system: Be strict.}}")
    scored("run", "-m", "jev")
    history = scored("runs", "history", "jev")["runs"]
    assert [(run["name"], run["accuracy"], run["changed"], run["answers_changed"]) for run in history] == [
        ("jev~2", 1, [], None),
        ("jev~1", 0.5, ["served version"], 3),
        ("jev", 0.5, ["system"], 0),
    ]
    assert "served version; 3 of 6 answers" in " ".join(pairs("runs", "history", "jev").stdout.split())


def test_remove_asks_first_and_keeps_the_spend_and_what_other_runs_use(server, scored, pairs):
    Path("pairs.yaml").write_text("models: {twin: {model: jev}}")
    spent = scored("run", "-m", "jev", "-m", "twin", "-m", "tev")["total_spend"]
    assert "--yes" in pairs("runs", "remove", "tev").stderr and "tev" in listed(scored)
    assert [scored("runs", "remove", name, "--yes")["answers"] for name in ("jev", "tev")] == [0, 6]
    report = scored("report")
    assert ([(run["name"], run["accuracy"]) for run in report["runs"]], report["total_spend"]) == ([("twin", 1)], spent)
    assert scored("run", "-m", "jev", "-m", "tev")["new_spend"]["calls"] == 6


def test_removing_a_bad_refresh_brings_the_run_before_it_back(server, scored):
    scored("run", "-m", "jev")
    server.brain = lambda asked: Said("wait")
    scored("run", "-m", "jev", "--refresh")
    scored("runs", "remove", "jev~0", "--yes")
    assert scored("run", "-m", "jev")["runs"][0]["accuracy"] == 1 and len(server.requests) == 12


def test_rename(server, scored, pairs):
    scored("run", "-m", "jev")
    server.brain = lambda asked: Said("wait")
    scored("run", "-m", "jev", "--refresh")
    scored("runs", "rename", "jev~1", "december")
    assert [run["accuracy"] for run in scored("report", "-m", "december", "-m", "jev")["runs"]] == [1, 0]
    for old, new in (("jev", "december"), ("jev", "x~1"), ("nosuch", "x")):
        assert pairs("runs", "rename", old, new).exit_code == 2


def test_merge_joins_two_peoples_work_once(server, scored):
    write_rows(make_rows(10))
    variants = ("--variant", "default", "--variant", "careful", "--variant", "reversed", "--pack")
    mine = scored("run", "-m", "jev", *variants, "--split", "dev")["total_spend"]["calls"]
    theirs = scored("run", "-m", "jev", "-m", "tev", *variants, "--split", "test", "--store", "theirs")
    before = Path("theirs/calls.sqlite").read_bytes()
    assert scored("runs", "merge", "theirs")["runs"] == 6
    assert scored("runs", "merge", "theirs") == {"runs": 0, "calls": 0}
    assert Path("theirs/calls.sqlite").read_bytes() == before
    with closing(sqlite3.connect(".pairs/calls.sqlite")) as store, store:
        store.execute("UPDATE calls SET parser = 0, key = 'wait'")
    report = scored("report", "-m", "jev", "-m", "jev@reversed")
    assert [(run["items"], run["accuracy"]) for run in report["runs"]] == [(20, 1), (20, 1)]
    assert report["total_spend"]["calls"] == mine + theirs["total_spend"]["calls"]
    assert scored("run", "-m", "jev", *variants)["new_spend"]["calls"] == 0


def test_merge_brings_back_a_removed_run_without_counting_its_cost_again(server, scored):
    spent = scored("run", "-m", "jev")["total_spend"]
    shutil.copytree(".pairs", "copy")
    scored("runs", "remove", "jev", "--yes")
    scored("runs", "--store", ".pairs", "merge", "copy")
    assert (scored("report")["runs"][0]["accuracy"], scored("report")["total_spend"]) == (1, spent)


def test_a_released_store_merges_and_is_left_as_it_is(scored):
    released = Path(__file__).parents[1] / "released" / "project"
    shutil.copytree(released, ".", dirs_exist_ok=True)
    before = Path("store.sqlite").read_bytes()
    assert scored("runs", "merge", "store.sqlite")["runs"] == 11
    assert scored("report", "-m", "tev")["runs"] == scored("report", "-m", "tev", "--store", "store.sqlite")["runs"]
    assert listed(scored)["tev"]["accuracy"] == scored("report", "-m", "tev")["runs"][0]["accuracy"]
    assert Path("store.sqlite").read_bytes() == before


def test_a_fix_to_a_parser_rescores_stored_replies_free(server, scored, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr("pairspec.runners.providers.written.find_choice", lambda *arguments: None)
        broken.setattr("pairspec.runners.store.calls.parser_version", lambda: 7)
        assert scored("run", "-m", "tev")["runs"][0]["unusable"] == 1
    assert scored("report")["runs"][0]["accuracy"] == 1
    assert stored("SELECT DISTINCT status FROM calls") == [("answered",)] and len(server.requests) == 6


@pytest.mark.parametrize(
    "flags", [["-m", "tev"], ["-m", "jev", "--variant", "careful", "--variant", "reversed", "--pack"]]
)
def test_show_prints_the_request_that_was_sent_and_the_raw_reply(server, scored, pairs, flags):
    scored("run", *flags)
    shown = scored("show", "p1")
    assert ([item["id"] for item in shown["items"]], "[-30.-]{+31.+}" in shown["edit"]) == (["p1a", "p1b"], True)
    for answer in shown["answers"]:
        assert answer["request"]["body"] in [request.body for request in server.requests]
        assert answer["request"]["url"].startswith(server.url) and "usage" in json.loads(answer["reply"])
    text = pairs("show", "p1b").stdout
    assert "on p1b: deny, right" in text and "on p1a" not in text
    assert "Did you mean" in pairs("show", "p1c").stderr


def test_a_full_dry_run_prints_a_request(server, pairs, scored):
    (forecast,) = scored("run", "-m", "tev", "--dry-run", "--full")["models"]
    assert "Evaluate the supplied" in pairs("run", "-m", "tev", "--dry-run", "--full").stdout
    scored("run", "-m", "tev")
    assert forecast["request"]["body"] in [request.body for request in server.requests]


def test_a_client_keeps_its_connection_and_budget_across_asks(server):
    items = pairspec.load(make_rows(10))
    server.brain = lambda asked: Said("deny", input_tokens=10**6)
    with pairspec.Project().client(concurrency=1, max_cost=0.2) as client:
        answers = [answer for item in items for answer in client.answers("jev", [item])]
    assert sum(answer is not None for answer in answers) == len(server.requests) == 4
    assert len({request.port for request in server.requests}) == 1 and "cap" in client.stops["jev"]


def test_a_client_loads_a_model_once(monkeypatch):
    loads = []
    monkeypatch.setattr("pairspec.runners.providers.local.baselines.First.prepare", lambda self: loads.append(self))
    with pairspec.Project().client() as client:
        keys = [client.answers("first", [item])[0].key for item in pairspec.load(make_rows(2))]
    assert (keys, len(loads)) == (["refund"] * 4, 1)


def test_no_query_of_a_run_or_report_scans_the_calls(server, scored, monkeypatch):
    scored("run", "-m", "tev")
    queries, connect = set(), sqlite3.connect

    def traced(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(queries.add)
        return connection

    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", traced)
        for arguments in (["run"], ["run", "--refresh", "--limit", 1], ["report", "--split", "test"]):
            scored(*arguments, "-m", "jev")
    reads = [query for query in queries if "calls" in query or "asked" in query]
    plans = [
        step[-1] for query in reads if not query.startswith("--") for step in stored(f"EXPLAIN QUERY PLAN {query}")
    ]
    assert len(reads) > 5 and not [step for step in plans if step.startswith(("SCAN calls", "SCAN asked"))]
