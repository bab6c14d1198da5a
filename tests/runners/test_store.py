"""No call is paid for twice, and no stored answer stands in for another request."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.runners.conftest import make_rows, stored, write_rows
from tests.standin.server import error
from tests.standin.wire import Said


def test_a_rerun_makes_no_call_and_shows_the_first_runs_latency_and_cost(server, scored, pairs):
    server.delay = 0.05
    first, again = scored("run", "-m", "tev"), scored("run", "-m", "tev")
    assert len(server.requests) == 6
    assert again["runs"] == first["runs"] == scored("report")["runs"]
    assert again["runs"][0]["latency_p50_ms"] >= 50
    assert (first["new_spend"]["calls"], again["new_spend"]["usd"], again["total_spend"]["calls"]) == (6, 0, 6)
    assert "tev: 6 answers stored, 0 to ask." in pairs("run", "-m", "tev").stderr


def test_the_store_keeps_the_reply_version_tokens_and_latency(server, scored):
    scored("run", "-m", "jev")
    reply, served, tokens, latency = stored("SELECT reply, served, input_tokens, latency_ms FROM calls")[0]
    assert (json.loads(reply)["model"], served, tokens) == ("jev-1.14.0", "jev-1.14.0", 100)
    assert latency > 0
    assert stored("PRAGMA user_version") == [(2,)]


def test_only_changed_requests_are_sent(server, scored):
    scored("run", "-m", "jev")
    rows = make_rows(3)[::-1]
    rows[0]["state"] += " Thanks!"
    write_rows(rows)
    assert scored("run", "-m", "jev")["runs"][0]["accuracy"] == 1
    assert len(server.requests) == 7

    rows[0]["gold"] = "wait"
    write_rows([row | {"id": f"renamed-{row['id']}"} for row in rows])
    assert scored("run", "-m", "jev")["runs"][0]["accuracy"] == pytest.approx(5 / 6)
    assert len(server.requests) == 7


@pytest.mark.parametrize(
    ("settings", "calls"),
    [
        ("model: 'openai:other'", 6),
        ("model: 'openai:one', body: {temperature: 0.5}", 6),
        ("model: 'openai:one', system: Be strict.", 6),
        ("model: 'openai:one', base_url: 'LOCALHOST/v1'", 6),
        ("model: 'openai:one', concurrency: 2, price: {input: 1}", 0),
    ],
)
def test_a_setting_causes_new_calls_only_if_it_changes_the_request(server, scored, settings, calls):
    scored("run", "-m", "openai:one")
    settings = settings.replace("LOCALHOST", server.url.replace("127.0.0.1", "localhost"))
    Path("pairs.yaml").write_text(f"models:\n  mine: {{{settings}}}")
    assert scored("run", "-m", "mine")["runs"][0]["accuracy"] == 1
    assert len(server.requests) == 6 + calls


def test_models_that_share_a_server_keep_their_own_settings(server, scored):
    Path("pairs.yaml").write_text("models:\n  warm: {model: 'openai:one', body: {temperature: 1, logprobs: null}}")
    scored("run", "-m", "openai:one", "-m", "warm")
    sent = sorted((request.body["temperature"], "logprobs" in request.body) for request in server.requests)
    assert sent == [(0, True)] * 6 + [(1, False)] * 6


def test_renaming_a_rubrics_levels_does_not_reuse_old_keys(standin, scored):
    for low, high in (("low", "high"), ("high", "low")):
        write_rows(
            [make_rows(1)[0] | {"pair_id": None, "type": "score", "options": {low: "x", high: "y"}, "gold": low}]
        )
        assert scored("run", "-m", "jev")["runs"][0]["accuracy"] == 1


def test_identical_requests_are_sent_once(server, scored):
    copies = [row | {"id": row["id"] + "2", "pair_id": row["pair_id"] + "2"} for row in make_rows(3)]
    write_rows(make_rows(3) + copies)
    report = scored("run", "-m", "tev", "-m", "tev:together/Tev1-4B-experimental")
    assert [(run["items"], run["accuracy"]) for run in report["runs"]] == [(12, 1), (12, 1)]
    assert len(server.requests) == 6


def test_resuming_matches_work_by_request_not_by_position(server, scored):
    server.trouble = lambda request: error(402) if request.number == 5 else None
    assert scored("run", "-m", "tev", "--concurrency", 1, exit_code=3)["runs"][0]["items"] == 4
    rows = make_rows(3)
    rows[0]["state"] += "!"
    write_rows(rows[::-1])
    assert scored("run", "-m", "tev")["runs"][0]["items"] == 6
    assert len(server.requests) == 5 + 3


def test_a_report_needs_no_key_or_address(server, scored, monkeypatch):
    ran = scored("run", "-m", "jev", "--variant", "careful")
    for name in server.env:
        monkeypatch.delenv(name)
    assert scored("report", "-m", "jev", "--variant", "careful")["runs"] == ran["runs"]


def test_a_price_given_later_applies_to_stored_tokens(server, scored):
    assert scored("run", "-m", "openai:unlisted")["runs"][0]["cost_per_task_usd"] is None
    Path("pairs.yaml").write_text("models:\n  'openai:unlisted': {price: {input: 1, output: 10}}")
    assert scored("report")["runs"][0]["cost_per_task_usd"] == pytest.approx(120e-6)


def test_repeats_really_call_and_do_not_count_as_items(server, scored):
    for _ in range(2):
        report = scored("run", "-m", "jev", "--repeat", 3)
        assert (len(server.requests), report["runs"][0]["items"]) == (18, 6)
    assert scored("report")["runs"] == report["runs"]


def test_refresh_keeps_the_older_answers(server, scored):
    scored("run", "-m", "jev")
    server.brain = lambda asked: Said("refund", model="jev-1.16.0")
    assert scored("run", "-m", "jev", "--refresh")["runs"][0]["accuracy"] == 0.5
    assert [run["accuracy"] for run in scored("report", "-m", "jev~1", "-m", "jev")["runs"]] == [1, 0.5]
    scored("run", "-m", "jev")
    assert len(server.requests) == 12


def test_a_refresh_that_was_cut_short_goes_on_and_is_not_padded_with_old_answers(server, scored):
    scored("run", "-m", "jev")
    server.trouble = lambda request: error(402) if request.number == 9 else None
    scored("run", "-m", "jev", "--refresh", "--concurrency", 1, exit_code=3)
    assert scored("report", exit_code=3)["runs"][0]["items"] == 2
    scored("run", "-m", "jev", "--refresh")
    assert len(server.requests) == 6 + 3 + 4


def test_drift_fails_the_gate(server, scored):
    write_rows(make_rows(12))
    scored("run", "-m", "jev")
    scored("run", "-m", "jev", "--refresh", "--no-worse-than", "jev~1")
    server.brain = lambda asked: Said("wait")
    scored("run", "-m", "jev", "--refresh", "--no-worse-than", "jev~1", exit_code=1)


def test_two_versions_behind_one_alias_are_scored_apart(server, scored):
    scored("run", "-m", "jev")
    write_rows(make_rows(5))
    server.brain = lambda asked: Said("wait", model="jev-1.16.0")
    report = scored("run", "-m", "jev", exit_code=3)
    scores = [(run["name"], run["items"], run["accuracy"]) for run in report["runs"]]
    assert scores == [("jev (jev-1.14.0)", 6, 1), ("jev (jev-1.16.0)", 4, 0)]


def test_prompts_tried_on_the_test_part_are_counted(server, scored):
    write_rows(make_rows(12))
    scored("run", "-m", "tev", "--variant", "all", "--split", "dev")
    assert scored("run", "-m", "tev", "-m", "jev", "--split", "test")["prompts_tried_on_test"] == 1
    scored("run", "-m", "tev@careful")
    assert scored("report", "-m", "tev", "--split", "test")["prompts_tried_on_test"] == 2


def test_a_dry_run_sends_and_stores_nothing(server, scored, monkeypatch):
    monkeypatch.delenv("TOGETHER_API_KEY")
    forecast = scored("run", "-m", "tev", "--variant", "all", "--dry-run")
    assert (forecast["calls"], server.requests, Path(".pairs").exists()) == (30, [], False)
    assert scored("run", "-m", "openai:unlisted", "--dry-run")["cost_usd"] is None


def make_newer(file):
    with closing(sqlite3.connect(file)) as store:
        store.execute("PRAGMA user_version = 3")


def make_foreign(file):
    file.unlink()
    with closing(sqlite3.connect(file)) as store:
        store.execute("CREATE TABLE accounts (name)")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (make_newer, "from a newer pairs"),
        (make_foreign, "not a pairs store"),
        (lambda file: file.write_bytes(b"not a database" * 99), "is damaged"),
        (
            lambda file: file.write_bytes(file.read_bytes()[:4096] + b"\xff" * (file.stat().st_size - 4096)),
            "is damaged",
        ),
    ],
)
def test_a_store_that_cannot_be_used_is_left_as_it_is(server, pairs, spoil, message):
    pairs("run", "-m", "jev")
    file = Path(".pairs/calls.sqlite")
    spoil(file)
    before = file.read_bytes()
    for command in ("run", "report"):
        result = pairs(command, "-m", "jev")
        assert (result.exit_code, message in result.stderr) == (2, True)
    assert (file.read_bytes(), len(server.requests)) == (before, 6)


def test_resuming_a_refresh_pays_nothing_again_for_the_model_that_finished(server, scored):
    both = ("run", "-m", "jev", "-m", "tev", "--repeat", 2, "--concurrency", 1)
    scored(*both)
    server.requests.clear()
    chats = iter(range(99))
    server.trouble = lambda request: error(402) if "chat" in request.path and next(chats) == 11 else None
    scored(*both, "--refresh", exit_code=3)
    scored(*both, "--refresh")
    assert len(server.requests) == 24 + 1
    assert stored("SELECT count(*) FROM runs WHERE name = 'jev'") == [(2,)]


def test_a_refresh_that_gets_no_answer_sets_nothing_aside(server, scored):
    scored("run", "-m", "jev")
    server.trouble = lambda request: error(500)
    scored("run", "-m", "jev", "--refresh", exit_code=3)
    assert scored("run", "-m", "jev")["runs"][0]["accuracy"] == 1


def test_two_names_share_answers_but_a_refresh_of_one_leaves_the_other(server, scored):
    Path("pairs.yaml").write_text("models:\n  a: {model: jev}\n  b: {model: jev, rpm: 60000}")
    scored("run", "-m", "a", "-m", "b")
    assert len(server.requests) == 6
    server.brain = lambda asked: Said("wait")
    scored("run", "-m", "a", "--refresh")
    assert [run["accuracy"] for run in scored("run", "-m", "a", "-m", "b", "-m", "jev")["runs"]] == [0, 1, 0]
