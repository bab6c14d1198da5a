"""A service that misbehaves loses us no answer, and costs no more than it must."""

import random
import re
import socket
import time
from email.utils import formatdate
from pathlib import Path

import pytest
from aiohttp import web

from pairspec.runners.calls.failures import retry_after
from tests.runners.conftest import make_rows, reads_the_day, stored, write_rows
from tests.standin.server import error
from tests.standin.wire import Said

MODELS = ["jev", "tev", "openai:gpt-6-luna", "anthropic:claude-haiku-5-5", "decisions"]


def page(status):
    return web.Response(status=status, text="<html><h1>Bad gateway</h1></html>", content_type="text/html")


@pytest.mark.parametrize("model", MODELS)
def test_every_item_is_answered_under_a_mix_of_faults(server, scored, model):
    write_rows(make_rows(200))
    Path("pairs.yaml").write_text(f"models:\n  '{model}': {{timeout: 1}}")
    faults = [
        *[lambda: error(429, Retry_After="0.3")] * 10,
        *[lambda: error(500), lambda: error(529), lambda: page(502), lambda: error(503), lambda: error(408)],
        *[lambda: "drop", lambda: "hang", lambda: "cut", lambda: page(200), lambda: error(200, {"error": "busy"})],
    ]
    draws, refused, early = {}, {}, []

    def trouble(request):
        body = str(request.body)
        if request.at < refused.pop(body, 0):
            early.append(body)
        draw = draws.setdefault(body, random.Random(body)).randrange(100)
        if draw < 10:
            refused[body] = request.at + 0.3
        return faults[draw]() if draw < len(faults) else None

    server.trouble = trouble
    (run,) = scored("run", "-m", model, "--concurrency", 64)["runs"]
    assert (run["items"], run["accuracy"], early) == (400, 1, [])
    assert len(server.requests) > 460


def test_waiting_is_obeyed_and_stays_out_of_the_latency(server, scored):
    write_rows([make_rows(1)[0] | {"pair_id": None}])
    server.trouble = lambda request: error(429, Retry_After="1") if request.number == 1 else None
    (run,) = scored("run", "-m", "tev")["runs"]
    assert server.requests[1].at - server.requests[0].at >= 1 > run["latency_p95_ms"] / 1000


def test_spellings_of_retry_after():
    assert retry_after({"retry-after-ms": "250", "retry-after": "9"}) == 0.25
    assert retry_after({"retry-after": formatdate(time.time() + 60, usegmt=True)}) == pytest.approx(60, abs=5)
    assert [retry_after({"retry-after": value}) for value in ("soon", "nan", "-3", "")] == [0] * 4


@pytest.mark.parametrize("fault", [lambda: error(500), lambda: error(200, {"error": "busy"}), lambda: "cut"])
def test_a_failure_is_retried_five_times_then_asked_again_by_a_rerun(server, scored, fault):
    server.trouble = lambda request: fault() if "Order 2 came back on day 31" in str(request.body) else None
    for command in ("run", "report"):
        (run,) = scored(command, "-m", "tev", exit_code=3)["runs"]
        assert (run["accuracy"], run["unusable"]) == pytest.approx((5 / 6, 1 / 6))
    assert len(server.requests) == 5 + 6
    server.trouble = lambda request: None
    assert scored("run", "-m", "tev")["runs"][0]["accuracy"] == 1
    assert len(server.requests) == 12


SPENT = {"error": {"type": "insufficient_quota", "message": "You exceeded your quota"}}
CLAUDE_SPENT = {"error": {"message": "Limit", "details": {"error_code": "enforced_spend_limit_reached"}}}


@pytest.mark.parametrize(
    ("fault", "remedy"),
    [
        (lambda: error(401), "Check TOGETHER_API_KEY"),
        (lambda: error(403), "Check TOGETHER_API_KEY"),
        (lambda: error(402), "Add credit"),
        (lambda: error(429, SPENT), "Add credit"),
        (lambda: error(429, CLAUDE_SPENT), "Add credit"),
        (lambda: error(429, Retry_After="86400"), "1,440 minutes"),
        (lambda: error(404), "Check the model's name"),
        (lambda: error(307, Location="http://127.0.0.1:9/"), "and address"),
    ],
)
def test_a_hopeless_model_stops_after_two_requests_and_the_others_go_on(server, pairs, scored, fault, remedy):
    write_rows(make_rows(50))
    server.trouble = lambda request: fault() if "chat" in request.path else None
    result = pairs("run", "-m", "tev", "-m", "jev", "--concurrency", 64)
    assert result.exit_code == 3 and remedy in " ".join(result.stdout.split()) and remedy in result.stderr
    assert sum("chat" in request.path for request in server.requests) <= 2
    assert scored("report", "-m", "jev")["runs"][0]["items"] == 100


@pytest.mark.parametrize(
    "fault",
    [
        lambda: error(400, {"detail": {"error_type": "max_tokens_exceeded"}}),
        lambda: error(403, {"error": {"message": "Input token count exceeds the context length"}}),
        lambda: error(413),
    ],
)
def test_over_long_items_fail_alone_and_at_once(server, scored, fault):
    write_rows(make_rows(20))
    server.trouble = lambda request: fault() if "day 30" in str(request.body) else None
    for requests in (40, 60):
        (run,) = scored("run", "-m", "jev", exit_code=3)["runs"]
        assert (run["items"], run["unusable"], len(server.requests)) == (40, 0.5, requests)


@pytest.mark.parametrize("status", [500, 429, 400])
def test_a_service_that_never_answers_is_given_up_on(server, scored, status):
    write_rows(make_rows(200))
    server.trouble = lambda request: error(status)
    report = scored("run", "-m", "tev", "--concurrency", 64, exit_code=3)
    assert len(server.requests) <= (27 if status == 429 else 12) and f"scripted {status}" in report["notes"][0]


def test_a_service_that_goes_down_is_given_up_on_with_its_answers_kept(server, scored):
    write_rows(make_rows(200))
    server.trouble = lambda request: error(503) if request.number > 50 else None
    scored("run", "-m", "tev", exit_code=3)
    assert len(server.requests) < 130
    assert stored("SELECT count(*) FROM calls WHERE status = 'answered'") == [(50,)]


def test_a_dead_endpoint(server, pairs, monkeypatch):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv("TYPESAFE_BASE_URL", f"http://127.0.0.1:{unused.getsockname()[1]}")
        result = pairs("run", "-m", "jev")
    assert result.exit_code == 3 and "cannot connect to 127.0.0.1" in result.stderr


def test_a_truncated_reply_is_billed_and_not_retried(server, scored):
    choice = {"message": {"content": None}, "finish_reason": "length"}
    reply = {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 4096}}
    server.trouble = lambda request: error(200, reply)
    Path("pairs.yaml").write_text("models:\n  'openai:gpt-6-sol': {price: {input: 2, output: 10}}")
    for _ in range(2):
        report = scored("run", "-m", "openai:gpt-6-sol")
    assert (report["runs"][0]["unusable"], len(server.requests)) == (1, 6)
    assert report["total_spend"]["usd"] == pytest.approx(6 * (200 + 40960) / 1e6)
    assert "larger `max_tokens`" in " ".join(report["notes"])


def test_a_billed_reply_that_is_retried_is_in_the_spend(server, scored):
    server.brain = lambda asked: Said("deny", {"deny": 0}) if len(server.requests) == 1 else reads_the_day(asked)
    report = scored("run", "-m", "jev", "--concurrency", 1)
    assert report["runs"][0]["accuracy"] == 1
    assert report["new_spend"] == report["total_spend"] | {"usd": pytest.approx(7 * 4.2e-6), "calls": 7}


def test_an_endless_reply_is_refused(server, scored):
    server.trouble = lambda request: web.Response(body=b" " * (17 * 2**20)) if request.number == 1 else None
    assert "over the limit of 16 MiB" in " ".join(scored("run", "-m", "jev", exit_code=3)["notes"])


def test_concurrency_and_rate_are_kept(server, scored):
    write_rows(make_rows(15))
    server.delay = 0.05
    scored("run", "-m", "jev", "--concurrency", 4)
    assert server.most_in_flight == 4
    began = time.monotonic()
    scored("run", "-m", "tev", "--rpm", 3000)
    assert server.requests[-1].at - began >= 29 * 0.02


def test_a_family_that_always_fails_counts_as_wrong_and_is_not_taken_for_an_outage(server, scored):
    write_rows(make_rows(150))
    server.trouble = lambda request: error(500) if re.search(r"Order 1\d\d ", str(request.body)) else None
    (run,) = scored("run", "-m", "jev", exit_code=3)["runs"]
    assert (run["items"], run["unusable_kinds"]) == (300, {"failed": 100})


def test_rejections_that_begin_midway_stop_the_model(server, scored):
    write_rows(make_rows(200))
    server.trouble = lambda request: error(400) if request.number > 50 else None
    assert "every request is rejected" in scored("run", "-m", "tev", exit_code=3)["notes"][0]
    assert len(server.requests) < 100


def test_a_server_that_never_replies_gets_two_rounds(server, scored):
    Path("pairs.yaml").write_text("models:\n  jev: {timeout: 0.1}")
    server.trouble = lambda request: "hang"
    assert scored("run", "-m", "jev", exit_code=3)["total_spend"]["unpriced_calls"] in (4, 5)


def test_minus_infinity_and_half_characters_lose_no_answer(server, scored):
    top = '[{"token": "A", "logprob": -0.1}, {"token": "B", "logprob": -Infinity}, {"token": "\\ud83d", "logprob": -9}]'
    logprobs = f'{{"content": [{{"token": "A", "logprob": -0.1, "top_logprobs": {top}}}]}}'
    reply = f'{{"model": "m\\ud83d", "choices": [{{"message": {{"content": "A"}}, "logprobs": {logprobs}}}]}}'
    server.trouble = lambda request: web.Response(text=reply)
    (run,) = scored("run", "-m", "openai:any")["runs"]
    assert (run["accuracy"], run["items_with_probabilities"], len(server.requests)) == (0.5, 6, 6)


def test_a_rate_limit_that_outlasts_five_retries_loses_no_item(server, scored, monkeypatch):
    monkeypatch.setattr("pairspec.runners.calls.queue.limit_patience", lambda: 60)
    server.trouble = lambda request: error(429) if 4 < request.number <= 34 else None
    assert scored("run", "-m", "jev")["runs"][0]["accuracy"] == 1


def test_an_item_that_is_always_refused_fails_in_the_end(server, scored):
    server.trouble = lambda request: error(429) if "Order 2 came back on day 31" in str(request.body) else None
    assert scored("run", "-m", "jev", exit_code=3)["runs"][0]["unusable_kinds"] == {"failed": 1}
