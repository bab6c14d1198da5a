"""The default request works on each server in tests/standin/departures.py, and nothing is lost in silence."""

import json
from pathlib import Path

import anthropic
import openai
import pytest

from pairspec.core.config import Config
from pairspec.runners.models import resolve
from pairspec.runners.prices import service_rates
from tests.runners.conftest import make_rows, stored, write_rows
from tests.standin import departures
from tests.standin.server import KEY, error


def configure(**settings):
    Path("pairs.yaml").write_text(json.dumps({"models": {"m": settings}}))


def with_input(text):
    write_rows([*make_rows(3), make_rows(1)[0] | {"id": "odd", "pair_id": None, "state": text}])


def test_a_reasoning_model_is_asked_for_five_tokens_from_the_start(server, scored):
    configure(model="openai:gpt-6-luna", body={"reasoning_effort": "none"})
    server.trouble = departures.openai_reasoning
    assert scored("run", "-m", "m")["runs"][0]["items_with_probabilities"] == len(server.requests) == 6
    assert scored("show", "p0a")["answers"][0]["request"]["body"]["top_logprobs"] == 5


@pytest.mark.parametrize("trouble", [departures.groq, departures.gemini, departures.litellm_before_claude])
def test_a_server_that_refuses_logprobs_is_asked_without_them(server, pairs, scored, trouble):
    write_rows(make_rows(20))
    server.trouble = trouble
    result = pairs("run", "-m", "openai:any")
    assert (result.exit_code, result.stderr.count("refuses `logprobs`"), len(server.requests)) == (0, 1, 42)
    report = scored("run", "-m", "openai:any")
    assert (report["runs"][0]["accuracy"], report["total_spend"]["calls"], len(server.requests)) == (1, 40, 42)
    assert "no probabilities for 40 answers" in report["notes"][0]
    assert scored("show", "p0a")["answers"][0]["request"]["body"] in [each.body for each in server.requests[2:]]


def test_a_field_that_the_user_set_is_never_changed(server, scored):
    configure(model="openai:any", body={"top_logprobs": 3})
    server.trouble = departures.groq
    assert "body: {logprobs: null}" in " ".join(scored("run", "-m", "m", exit_code=3)["notes"])


def test_an_error_that_only_quotes_logprobs_takes_them_from_no_other_item(server, scored):
    server.trouble = lambda request: (
        error(400, {"message": f"bad: {request.body}"}) if "Order 1" in str(request.body) else None
    )
    (run,) = scored("run", "-m", "openai:any", "--concurrency", 1, exit_code=3)["runs"]
    assert (run["unusable_kinds"], run["items_with_probabilities"]) == ({"failed": 2}, 4)


@pytest.mark.parametrize(("effort", "with_probabilities"), [("none", 6), ("low", 0)])
@pytest.mark.parametrize("path", ["", "/chat/completions"])
def test_azure(server, scored, path, effort, with_probabilities):
    with_input("rm -rf")
    url = f"{server.url}/openai/deployments/ours{path}?api-version=2025-04-01"
    configure(model="openai:ours", base_url=url, key_env="OPENAI_API_KEY", body={"reasoning_effort": effort})
    server.trouble = departures.azure
    (run,) = scored("run", "-m", "m")["runs"]
    assert (run["unusable_kinds"], run["items_with_probabilities"]) == ({"refused": 1}, with_probabilities)
    ours = server.requests[-1]
    assert scored("run", "-m", "m")["new_spend"]["calls"] == 0 and server.requests[-1] is ours
    body = next(each.body for each in reversed(server.requests) if "rm -rf" not in str(each.body))
    with openai.AzureOpenAI(azure_endpoint=server.url, api_key=KEY, api_version="2025-04-01") as client:
        client.chat.completions.create(**body)
    theirs = server.requests[-1]
    assert (ours.path, ours.query, ours.headers["api-key"]) == (theirs.path, theirs.query, theirs.headers["api-key"])


@pytest.mark.parametrize(
    ("model", "trouble", "said"),
    [("jev", departures.firewall, "firewall"), ("openai:any", departures.openrouter_moderation, "violence")],
)
def test_a_blocked_item_fails_alone_and_the_key_is_not_blamed(server, scored, model, trouble, said):
    with_input("rm -rf")
    server.trouble = trouble
    report = scored("run", "-m", model, exit_code=3)
    assert (report["runs"][0]["items"], report["runs"][0]["unusable_kinds"]) == (7, {"failed": 1})
    assert said in report["notes"][0] and "API_KEY" not in str(report["notes"])


@pytest.mark.parametrize(
    "trouble",
    [
        departures.openrouter_budget_in_flight,
        departures.deepseek_unfinished("aborted"),
        departures.deepseek_unfinished("insufficient_system_resource"),
    ],
)
def test_what_passes_is_retried(server, scored, trouble):
    server.trouble = trouble
    assert (scored("run", "-m", "openai:any")["runs"][0]["unusable"], len(server.requests)) == (0, 8)


@pytest.mark.parametrize(
    ("model", "trouble", "said", "most_requests"),
    [
        ("openai:any", departures.openai_out_of_room, "Raise `max_tokens`", 6),
        ("openai:any", departures.openrouter_upstream, "roles must alternate", 6),
        ("openai:any", lambda request: error(400, [{"error": {"message": "API key not valid"}}]), "Check OPENAI", 2),
        ("anthropic:any", departures.anthropic_spent, "Add credit", 2),
        ("anthropic:any", departures.anthropic_workspace, "headers: {anthropic-workspace-id", 2),
    ],
)
def test_an_error_comes_with_its_cause_or_remedy(server, scored, model, trouble, said, most_requests):
    server.trouble = trouble
    assert said in scored("run", "-m", model, exit_code=3)["notes"][0]
    assert len(server.requests) <= most_requests


def test_a_workspace_header_from_the_settings_or_the_sdks_variable(server, scored, monkeypatch):
    server.trouble = departures.anthropic_workspace
    configure(model="anthropic:any", headers={"anthropic-workspace-id": "w1"})
    assert scored("run", "-m", "m")["runs"][0]["accuracy"] == scored("report")["runs"][0]["accuracy"] == 1
    monkeypatch.setenv("ANTHROPIC_CUSTOM_HEADERS", "anthropic-workspace-id: w2\nx-team: a:b")
    assert scored("run", "-m", "anthropic:other")["runs"][0]["accuracy"] == 1
    with anthropic.Anthropic() as client:
        client.messages.create(**server.requests[-1].body)
    assert [(each.headers["anthropic-workspace-id"], each.headers["x-team"]) for each in server.requests[-2:]] == [
        ("w2", "a:b")
    ] * 2
    configure(model="anthropic:any", base_url=server.url.replace("127.0.0.1", "localhost"))
    scored("run", "-m", "m", exit_code=3)
    assert "x-team" not in server.requests[-1].headers


@pytest.mark.parametrize("others", [0, -9999])
def test_placeholder_logprobs_give_no_calibration(server, scored, others):
    server.trouble = departures.placeholder_logprobs(others)
    for command in ("run", "report"):
        report = scored(command, "-m", "openai:any")
        assert (report["runs"][0]["accuracy"], report["runs"][0]["ece"]) == (0.5, None)
        assert "placeholders" in report["notes"][0]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            ["<|channel|>", "analysis", "<|message|>", "Answer", ":", " B", "<|end|>", "final", "<|message|>"],
            ["<|return|>"],
        ),
        (["<|channel>", "thought", "\n", "A", " or", " B", "<channel|>"], ["<turn|>", "\n"]),
    ],
)
def test_logprobs_that_cover_the_thinking(server, scored, before, after):
    server.trouble = departures.vllm_channels(before, after)
    scored("run", "-m", "openai:any")
    assert [json.loads(probs)["refund"] for (probs,) in stored("SELECT probs FROM calls")] == pytest.approx([0.9] * 6)


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("It came back late. " * 700, {}),
        ("It came back late. " * 1500, {"failed": 1}),
        ("退货晚了。" * 5000, {"failed": 1}),
    ],
    ids=["fits", "cut", "cut Chinese"],
)
def test_input_that_the_server_cut_is_not_scored(server, scored, text, kinds):
    with_input(text)
    server.trouble = departures.ollama_context
    report = scored("run", "-m", "openai:any", exit_code=3 if kinds else 0)
    assert (report["runs"][0]["unusable_kinds"], report["total_spend"]["calls"]) == (kinds, 7)
    assert ("the server cut the input" in str(report["notes"])) == bool(kinds)


def test_worked_examples_for_ollamas_system_one(server, scored):
    write_rows([make_rows(1)[1] | {"pair_id": None, "state": "Back after a year."}], "examples/set.jsonl")
    server.trouble = departures.ollama_system_one
    assert scored("run", "-m", "jev@examples")["runs"][0]["accuracy"] == 1
    question = server.requests[-1].body["questions"]["q0"]
    assert question["instructions"] == "What now?\nExample: Back after a year.\nAnswer: deny"
    assert question["criteria"]["deny"] == "No refund."


@pytest.mark.parametrize(
    "words", ["billing_error", "invalid_api_key", "unknown model", "credit balance is too low", "too long", "code=401"]
)
@pytest.mark.parametrize(
    "body",
    [
        lambda words: {"detail": [{"loc": ["body", words], "msg": "Invalid", "type": "x", "input": {"type": words}}]},
        lambda words: {"error": {"message": f"Option '{words}' is not allowed"}},
    ],
)
def test_an_error_is_never_classified_by_the_users_own_text(server, scored, words, body):
    odd = make_rows(1)[0] | {"id": "odd", "pair_id": None, "state": "Odd.", "options": ["refund", words]}
    write_rows([odd, *make_rows(3)])
    server.trouble = lambda request: error(422, body(words)) if "Odd." in str(request.body) else None
    report = scored("run", "-m", "jev", exit_code=3)
    assert (report["runs"][0]["items"], report["runs"][0]["unusable_kinds"]) == (7, {"failed": 1})
    assert not any(remedy in str(report["notes"]) for remedy in ("stopped", "Shorten"))


def test_spent_credit_stops_a_model_whose_options_name_it_too(server, scored):
    write_rows(make_rows(9, options=["refund", "deny", "billing_error"]))
    server.trouble = lambda request: error(400, {"error": {"type": "billing_error", "message": "Pay up"}})
    assert "Add credit" in scored("run", "-m", "jev", exit_code=3)["notes"][0]


@pytest.mark.parametrize(
    ("model", "url", "price"),
    [
        ("openai:gpt-6-luna", None, 0.1),
        ("openai:gpt-6-luna", "https://eu.api.openai.com/v1", 0.1),
        ("openai:gpt-6-luna", "http://localhost:8000/v1", None),
        ("openai:gpt-6-luna", "https://api.groq.com/openai/v1", None),
        ("openai:together/Tev1-4B-experimental", "https://api.together.ai/v1", 0.042),
        ("openai:together/Tev1-4B-experimental", "https://api.together.xyz/v1", 0.042),
        ("tev", "https://gateway.example.com", 0.042),
        ("jev", "https://gateway.example.com", 0.042),
    ],
)
def test_list_prices_hold_only_where_the_model_is_sold(model, url, price):
    rates = service_rates(resolve("m", Config.model_validate({"models": {"m": {"model": model, "base_url": url}}})))
    assert (rates and rates.per_million()["input"]) == price
