from pathlib import Path

import pytest

from pairspec.cli.progress import TerminalWatcher
from pairspec.core.errors import PairsError
from tests.runners.conftest import make_rows, reads_the_day, write_rows
from tests.standin.server import error
from tests.standin.wire import Said

OPUS = "anthropic:claude-opus-5-5"


@pytest.mark.parametrize(("input_tokens", "output_tokens"), [(100, 8192), (100, 900), (60_000, 2)])
def test_the_cap_holds_over_all_models_with_calls_in_flight(server, scored, input_tokens, output_tokens):
    write_rows(make_rows(100))
    server.delay = 0.01
    server.brain = lambda asked: Said("deny", input_tokens=input_tokens, output_tokens=output_tokens)
    report = scored("run", "-m", OPUS, "-m", f"{OPUS}@careful", "--max-cost", 2, "--concurrency", 64, exit_code=3)
    billed = len(server.requests) * (input_tokens * 4 + output_tokens * 20) / 1e6
    assert 1.7 < billed <= 2
    assert report["new_spend"]["usd"] == pytest.approx(billed)
    assert "Raise --max-cost" in report["notes"][0]


def test_calls_whose_bill_never_came_count_against_the_cap(server, scored):
    server.trouble = lambda request: "cut"
    report = scored("run", "-m", OPUS, "--max-cost", 0.5, exit_code=3)
    assert len(server.requests) == report["new_spend"]["unpriced_calls"] == 2


def test_a_cap_of_nothing_sends_nothing_but_lets_free_models_run(server, scored):
    report = scored("run", "-m", "jev", "-m", "first", "--max-cost", 0, exit_code=3)
    assert ([run["items"] for run in report["runs"]], server.requests) == ([0, 6], [])


def test_an_unknown_price_cannot_slip_past_a_cap(server, pairs):
    result = pairs("run", "-m", "openai:unlisted", "--max-cost", 5)
    assert (result.exit_code, server.requests) == (2, []) and "Give it a `price`" in result.stderr
    assert "price unknown" in pairs("run", "-m", "openai:unlisted").stderr


@pytest.mark.parametrize("flags", [["--yes"], ["--max-cost", 100]])
def test_a_costly_run_needs_a_flag_without_a_terminal(server, pairs, flags):
    Path("pairs.yaml").write_text("models:\n  jev: {price: {input: 5000}}")
    result = pairs("run", "-m", "jev")
    assert (result.exit_code, server.requests) == (2, []) and "add --yes" in result.stderr
    assert pairs("run", "-m", "jev", *flags).exit_code == 0


def test_a_costly_run_asks_in_a_terminal(monkeypatch):
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("click.confirm", lambda question, err: "$4.00" in question)
    TerminalWatcher().approve(4)
    with pytest.raises(PairsError, match="Nothing was asked"):
        TerminalWatcher().approve(9)


@pytest.fixture(autouse=True)
def quick_polls(monkeypatch):
    monkeypatch.setattr("pairspec.runners.calls.batches.FIRST_POLL", 0.01)


def test_a_batch_costs_half_and_has_no_latency(server, scored):
    (run,) = scored("run", "-m", OPUS, "--batch")["runs"]
    assert (run["accuracy"], run["latency_p50_ms"], run["cost_per_task_usd"]) == (1, None, pytest.approx(220e-6))
    assert scored("run", "-m", OPUS)["runs"] == [run]
    assert [request.path for request in server.requests] == ["/v1/messages/batches"]


def test_requests_that_expire_in_a_batch_are_asked_again(server, scored):
    def brain(asked):
        if "Order 1" in asked.state:
            raise TimeoutError
        return reads_the_day(asked)

    server.brain = brain
    assert "expired in its batch" in " ".join(scored("run", "-m", OPUS, "--batch", exit_code=3)["notes"])
    server.brain = reads_the_day
    assert scored("run", "-m", OPUS, "--batch")["runs"][0]["accuracy"] == 1
    assert list(map(len, server.batches.values())) == [6, 2]


def test_batches_keep_the_cap(server, scored):
    server.brain = lambda asked: Said("deny", output_tokens=8192)
    report = scored("run", "-m", OPUS, "--batch", "--max-cost", 0.3, exit_code=3)
    assert report["runs"][0]["items"] == 3 and report["new_spend"]["usd"] <= 0.3


def test_a_batch_with_a_bad_key(server, pairs):
    server.trouble = lambda request: error(401)
    result = pairs("run", "-m", OPUS, "--batch")
    assert (result.exit_code, len(server.requests)) == (3, 1) and "Check ANTHROPIC_API_KEY" in result.stderr


def test_no_cap_is_promised_for_replies_of_any_length(server, pairs):
    Path("pairs.yaml").write_text("models:\n  'openai:gpt-4o': {body: {max_tokens: null}, price: {input: 1}}")
    result = pairs("run", "-m", "openai:gpt-4o", "--max-cost", 1)
    assert (result.exit_code, server.requests) == (2, []) and "does not limit its output" in result.stderr


def test_a_batch_is_sent_again_after_a_refusal_but_not_after_a_doubtful_failure(server, scored):
    server.trouble = lambda request: error({1: 429, 2: 529, 3: 504}[request.number])
    report = scored("run", "-m", OPUS, "--batch", exit_code=3)
    assert (len(server.requests), report["total_spend"]["unpriced_calls"]) == (3, 1)
    assert "sent but not confirmed" in report["notes"][0]


def test_a_batch_that_cannot_be_found_is_kept_until_given_up(server, scored):
    class Forgetful(dict):
        known = False

        def __contains__(self, batch):
            return self.known or batch != "msgbatch_1"

    server.batches = Forgetful()
    for _ in range(2):
        assert "Use the key that made it" in scored("run", "-m", OPUS, "--batch", exit_code=3)["notes"][0]
    assert len(server.batches) == 1
    scored("run", "-m", OPUS, "--batch", "--refresh", exit_code=3)
    assert scored("run", "-m", OPUS, "--batch")["runs"][0]["accuracy"] == 1


def test_two_models_on_one_service_count_each_batch_once(server, scored):
    Path("pairs.yaml").write_text(f"models:\n  brief: {{model: '{OPUS}', max_tokens: 99}}")
    report = scored("run", "-m", OPUS, "-m", "brief", "--batch")
    assert [run["accuracy"] for run in report["runs"]] == [1, 1]
    assert report["new_spend"]["calls"] == report["total_spend"]["calls"] == 12
