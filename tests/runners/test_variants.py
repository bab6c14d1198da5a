import json
from pathlib import Path

import pytest

from tests.runners.conftest import OPTIONS, make_rows, stored, write_rows
from tests.standin.wire import Said

CAREFUL = "Read the whole input before deciding."


def sent(server, pairs, model, variant):
    assert pairs("run", "-m", model, "--variant", variant, "--limit", 1).exit_code == 0
    body = server.requests[-1].body
    return (
        body["questions"]["q0"] if model == "jev" else (body["messages"], json.loads(body["messages"][-1]["content"]))
    )


@pytest.mark.parametrize("model", ["jev", "tev", "openai:any", "anthropic:any", "decisions"])
def test_answers_map_back_to_keys_under_every_variant(server, scored, model):
    report = scored("run", "-m", model, "--variant", "all", "--variant", "rotated")
    suffixes = ["", "@careful", "@keys_only", "@reversed", "@generic_question", "@rotated"]
    assert [(run["name"], run["accuracy"]) for run in report["runs"]] == [(model + each, 1) for each in suffixes]
    assert len({json.dumps(request.body) for request in server.requests}) == len(server.requests) == 36


def test_what_tev_is_sent(server, pairs):
    assert f"with no explanation. {CAREFUL}" in sent(server, pairs, "tev", "careful")[0][0]["content"]
    assert sent(server, pairs, "tev", "keys_only")[1]["options"][0] == {"label": "A", "key": "refund"}
    assert sent(server, pairs, "tev", "reversed")[1]["options"][0]["key"] == "wait"
    assert sent(server, pairs, "tev", "generic_question")[1]["question"] == "Which option best fits the input?"
    assert "Order" not in sent(server, pairs, "tev", "options_only")[1]["state"]


def test_what_jev_is_sent(server, pairs):
    instructions = sent(server, pairs, "jev", "careful")["instructions"]
    assert instructions.startswith(CAREFUL) and instructions.endswith("speaking. What now?")
    assert sent(server, pairs, "jev", "keys_only")["criteria"] == {key: key for key in OPTIONS}
    assert list(sent(server, pairs, "jev", "reversed")["criteria"]) == list(OPTIONS)[::-1]
    rotated = sent(server, pairs, "jev", "rotated")["criteria"]
    assert all(shown != given for shown, given in zip(rotated, OPTIONS, strict=True))


def test_a_variant_of_ones_own(server, pairs):
    Path("pairs.yaml").write_text(
        "variants:\n  mine:\n    system: Be strict.\n    question: 'Count days. {question} {other}'\n"
        "    descriptions: {deny: Too late.}"
    )
    messages, task = sent(server, pairs, "tev", "mine")
    assert (messages[0]["content"], task["question"]) == ("Be strict.", "Count days. What now? {other}")
    assert [option["description"] for option in task["options"]][:2] == ["Money back.", "Too late."]
    assert sent(server, pairs, "jev", "mine")["instructions"] == "Be strict. Count days. What now? {other}"


def test_a_slot_for_the_input_is_refused_instead_of_sent(server, pairs):
    Path("pairs.yaml").write_text("variants:\n  mine:\n    system: 'Classify {state}'")
    result = pairs("run", "-m", "tev", "--variant", "default,mine")
    assert result.exit_code == 2 and "pairs.yaml:3: {state} would be sent literally" in result.stderr


def test_worked_examples(server, pairs, scored):
    write_rows([make_rows(1)[1] | {"pair_id": None, "state": "Back after a year."}], "examples/set.jsonl")
    criteria = sent(server, pairs, "jev", "examples")["criteria"]
    assert criteria["deny"] == {"what": "No refund.", "examples": ["Back after a year."]}
    messages, _ = sent(server, pairs, "tev", "examples")
    assert "Back after a year." in messages[1]["content"] and messages[2] == {"role": "assistant", "content": "B"}
    assert [run["items"] for run in scored("report", "--limit", 1)["runs"]] == [2, 2]

    write_rows([make_rows(1)[1] | {"pair_id": None, "state": "ORDER 0 came back on day 31."}], "examples/set.jsonl")
    result = pairs("run", "-m", "tev", "--variant", "examples")
    assert result.exit_code == 2 and "set.jsonl:1: this example is also the test item 'p0b'" in result.stderr


def test_packing_five_variants_takes_two_requests_an_item(server, scored):
    default, *packed = scored("run", "-m", "jev", "--variant", "all", "--pack")["runs"]
    assert sorted(len(request.body["questions"]) for request in server.requests) == [1] * 6 + [4] * 6
    assert default["latency_p50_ms"] > 0 and default["cost_per_task_usd"] == pytest.approx(4.2e-6)
    assert [(run["accuracy"], run["latency_p50_ms"]) for run in packed] == [(1, None)] * 4
    again = scored("run", "-m", "jev", "--variant", "all")
    assert (len(server.requests), again["total_spend"]["calls"]) == (12, 12)
    assert again["total_spend"]["usd"] == pytest.approx(12 * 4.2e-6)


def tags(number):
    row = make_rows(1)[0] | {"pair_id": None, "type": "noul", "options": None, "gold": "yes"}
    return [row | {"id": f"tag{tag}", "question": f"Is it about {tag}?"} for tag in range(number)]


def test_questions_on_one_state_share_requests_within_the_limit(standin, scored):
    write_rows(tags(70))
    assert scored("run", "-m", "jev")["runs"][0]["accuracy"] == 1
    assert sorted(len(request.body["questions"]) for request in standin.requests) == [6, 64]
    assert stored("SELECT round(total(input_tokens)), count(reply) FROM calls") == [(200, 2)]


def test_a_pack_that_is_refused_is_asked_question_by_question(standin, scored):
    from tests.standin.server import error

    write_rows(tags(3))
    standin.trouble = lambda request: error(413) if len(request.body["questions"]) > 1 else None
    assert scored("run", "-m", "jev")["runs"][0]["accuracy"] == 1


@pytest.mark.parametrize("model", ["jev", "tev", "openai:any", "anthropic:any", "decisions"])
@pytest.mark.parametrize("variant", ["default", "reversed"])
def test_yes_or_no_and_rubric_questions(standin, scored, model, variant):
    levels = {"low": "low", "mid": "mid", "high": "high"}
    write_rows([*tags(1), tags(1)[0] | {"id": "s", "state": "x", "type": "score", "options": levels, "gold": "high"}])
    top = "0" if variant == "reversed" else "2"
    standin.brain = lambda asked: Said(next(key for key in ("yes", "high", top) if key in asked.keys))
    assert scored("run", "-m", model, "--variant", variant)["runs"][0]["accuracy"] == 1


def test_a_models_limit_on_options_is_reported_before_any_call(standin, pairs, scored):
    write_rows([make_rows(1)[0] | {"pair_id": None, "options": [f"k{n}" for n in range(255)], "gold": "k254"}])
    result = pairs("run", "-m", "jev", "-m", "tev")
    assert (result.exit_code, standin.requests) == (2, [])
    assert "set.jsonl:1: 'p0a' has 255 options, and tev takes 24" in result.stderr
    standin.brain = lambda asked: Said("k254")
    assert [run["accuracy"] for run in scored("run", "-m", "jev", "-m", "openai:any")["runs"]] == [1, 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-m", "tevv"], "Did you mean 'tev'?"),
        (["-m", "claude-opus-5-5"], "Did you mean 'anthropic:claude-opus-5-5'?"),
        (["-m", "triage:classify"], "write python:triage:classify."),
        (["-m", "openai"], "Write openai:MODEL."),
        (["-m", "tev", "--variant", "carefull"], "Did you mean 'careful'?"),
        (["-m", "tev@reverse"], "Did you mean 'reversed'?"),
    ],
)
def test_mistyped_names_get_a_suggestion(server, pairs, arguments, message):
    result = pairs("run", *arguments)
    assert result.exit_code == 2 and message in result.stderr


@pytest.mark.parametrize("last", ["Both A and B", "None of the above"])
def test_options_that_name_others_keep_their_order(server, pairs, last):
    write_rows(make_rows(1, options={"refund": "2", "deny": "3", "other": last}))
    for variant in ("reversed", "rotated"):
        assert list(sent(server, pairs, "jev", variant)["criteria"]) == ["refund", "deny", "other"]


def test_an_example_that_is_a_test_item_but_for_punctuation_is_refused(server, pairs):
    write_rows([make_rows(1)[1] | {"pair_id": None, "state": "order 0 came back on day 31"}], "examples/set.jsonl")
    result = pairs("run", "--variant", "examples", "-m", "tev")
    assert (result.exit_code, server.requests) == (2, []) and "also the test item 'p0b'" in result.stderr


def test_a_dev_item_that_serves_as_an_example_is_left_out_of_the_score(server, scored, pairs):
    rows = write_rows(make_rows(3, split="dev") + make_rows(4, split="test")[6:])
    write_rows([rows[1] | {"pair_id": None}], "examples/set.jsonl")
    for command in ("run", "report"):
        report = scored(
            command, "-m", "tev", "--variant", "default,examples", "--split", "dev", "--require", "accuracy=0.5"
        )
        assert [(run["items"], run["pairs"], run["complete"]) for run in report["runs"]] == [(6, 3, True), (5, 2, True)]
        assert "1 item as worked examples (p0b)" in report["notes"][0]
    assert len(server.requests) == 11
    assert pairs("compare", "tev", "tev@examples", "--split", "dev").exit_code == 0
    assert scored("run", "-m", "tev@examples", "--split", "test")["runs"][0]["items"] == 2
    assert scored("report", "-m", "tev@examples")["runs"][0]["items"] == 7
    assert pairs("run", "-m", "tev@examples").exit_code == 2
