"""A chat model under the user's own messages."""

import json
import math
from pathlib import Path

import anthropic
import openai
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pairspec.core.config import Config
from pairspec.items.item import Option
from pairspec.runners.models import resolve
from pairspec.runners.prompts.variants import Prompt, Reading
from tests.runners.conftest import OPTIONS, make_rows, write_rows
from tests.standin.wire import Said

SYSTEM = {"role": "system", "content": "Route the return."}
MESSAGES = [SYSTEM, {"role": "user", "content": "Ticket: {{ state }}"}]
LABELS = {"PAY_BACK": "refund", "NO": "deny"}
FOUR = tuple(Option(*entry) for entry in OPTIONS.items())
EXAMPLE = make_rows(1)[1] | {"pair_id": None, "state": "Back after a year."}


def configure(variants=None, **settings):
    prod = {"model": "openai:any", "messages": MESSAGES, "answer": "result.route", "labels": LABELS} | settings
    Path("pairs.yaml").write_text(json.dumps({"models": {"prod": prod}, "variants": variants or {}}, indent=1))


def route(asked):
    return {"result": {"route": "PAY_BACK" if "day 30" in str(asked.state) else "NO"}}


@pytest.fixture
def prod(server):
    configure()
    server.brain = lambda asked: Said(text=json.dumps(route(asked)))
    return server


def sent(messages, state, model="openai:any", **prompt):
    return resolve(model, Config()).request(Prompt(state, "What now?", FOUR, messages=messages, **prompt))


def filled(template, state="text"):
    return sent([{"role": "user", "content": template}], state)["messages"][0]["content"]


def test_only_the_users_messages_are_sent_and_a_report_needs_no_file(prod, scored):
    Path("prompts").mkdir()
    Path("prompts/system.txt").write_text(SYSTEM["content"])
    Path("prompts/prod.yaml").write_text(json.dumps([{"role": "system", "file": "system.txt"}, MESSAGES[1]]))
    configure(messages="prompts/prod.yaml", price={"input": 1})
    (run,) = scored("run", "-m", "prod")["runs"]
    assert (run["accuracy"], run["cost_per_task_usd"]) == (1, pytest.approx(1e-4))
    expected = [SYSTEM, {"role": "user", "content": "Ticket: Order 0 came back on day 30."}]
    assert expected in [request.body["messages"] for request in prod.requests]
    for file in ("prompts/system.txt", "pairs.yaml"):
        Path(file).unlink()
        assert scored("report")["runs"][0]["accuracy"] == 1
    assert scored("show", "p0a")["answers"][0]["request"]["body"]["messages"] == expected


def test_messages_under_body_are_templates_too(prod, scored):
    configure(messages=None, body={"messages": MESSAGES})
    assert scored("run", "-m", "prod")["runs"][0]["accuracy"] == 1


@given(st.text() | st.sampled_from(["{{ 7 * 7 }}", "{% raw %}", '"}]', "{{ key }}", "a\r\nb\n"]))
def test_an_items_text_stays_text(text):
    assert filled("<{{ state }}>", text) == filled("<{{ body }}>", {"body": text}) == f"<{text}>"
    assert json.loads(filled("{{ state | tojson }}", text)) == text


def test_what_a_template_can_use():
    assert filled("{{ state }}|{{ state.items }}", {"items": ["é", None]}) == '{"items": ["é", null]}|["é", null]'
    assert filled("{{ question }} {{ options | join(', ') }}") == "What now? refund, deny, escalate, wait"
    assert filled("{{ options }}").startswith("refund: Money back.\ndeny: No refund.")
    assert filled("{% for key, text in options.items() %}{{ key }}={{ text }}{% endfor %}").startswith("refund=Money")
    assert filled("{% for o in options %}{{ o.letter }} {{ o.key }} {{ o.description }}{% endfor %}")[:9] == "A refund "


def test_a_conversation_is_sent_as_turns(prod, scored):
    turns = [{"role": "user", "content": "{{ hi }}"}, {"role": "assistant", "content": "Hello."}]
    write_rows([row | {"state": [*turns, {"role": "user", "content": row["state"]}]} for row in make_rows(1)])
    configure(messages=[SYSTEM, "{{ state }}"])
    assert scored("run", "-m", "prod")["runs"][0]["accuracy"] == 1
    assert prod.requests[0].body["messages"][:3] == [SYSTEM, *turns]
    scored("run", "-m", "prod@options_only")
    assert prod.requests[-1].body["messages"][1:3] == [turn | {"content": "(withheld)"} for turn in turns]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("Ticket: {state}", "pairs.yaml:5: the input is never used"),
        ("{{ question }}", "the input is never used"),
        ("{{ text | default('') }}", "the same request for every input"),
        ("{{ state }} {{ key }}", "only in `headers`"),
        ("{{ state", "is not a valid template"),
        ("{{ state | nothing }}", "is not a valid template"),
        ("{{ state.title }}", "there is no field 'title'"),
        ("{{ ticket }}", "set.jsonl:1: for 'p0a' and prod, '{{ ticket }}' cannot be filled in"),
        ("{{ state.__class__ }}", "unsafe"),
        ("{{ state }}{{ options.clear() }}", "unsafe"),
    ],
)
def test_a_template_that_cannot_work_is_refused_before_any_call(prod, pairs, content, said):
    configure(messages=[{"role": "user", "content": content}])
    result = pairs("run", "-m", "prod")
    assert (result.exit_code, prod.requests) == (2, []) and said in " ".join(result.stderr.split())


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"messages": "nowhere.yaml"}, "there is no file nowhere.yaml"),
        ({"messages": [{"content": "{{ state }}"}]}, "is not a message"),
        ({"messages": ["{{ state }}"]}, "is not a list of turns"),
        ({"messages": 3}, "should be a list"),
        ({"model": "jev"}, "does not apply to a `jev` model"),
        ({"body": {"user": "{{ state }}"}}, "would be sent literally"),
    ],
)
def test_settings_that_cannot_work(prod, pairs, settings, said):
    configure(**settings)
    result = pairs("run", "-m", "prod")
    assert result.exit_code == 2 and said in " ".join(result.stderr.split())


def test_a_report_passes_over_items_that_the_template_does_not_fit(prod, scored):
    write_rows([row | {"state": {"body": row["state"]}} for row in make_rows(1)], "fit.jsonl")
    configure(messages="{{ state.body }}")
    scored("run", "fit.jsonl", "-m", "prod")
    write_rows(make_rows(3)[2:])
    assert scored("report", "fit.jsonl", "items", exit_code=3)["runs"][0]["items"] == 2


def test_changing_how_replies_are_read_rescores_them_free(prod, scored):
    configure(answer="route", labels={})
    assert "no single value at 'route'" in scored("run", "-m", "prod")["notes"][0]
    configure(labels={"PAY_BACK": "refund"})
    assert scored("report")["runs"][0]["accuracy"] == 0.5
    configure()
    assert scored("run", "-m", "prod")["runs"][0]["accuracy"] == 1
    assert (len(prod.requests), scored("runs")["runs"][0]["earlier"]) == (6, 0)
    configure(messages="Say it: {{ state }}", answer="")
    assert scored("report")["runs"][0]["accuracy"] == 1


def test_three_wordings_are_one_command_and_a_shared_request_is_read_by_each(prod, scored):
    swapped = {"labels": {"PAY_BACK": "deny", "NO": "refund"}}
    configure(
        {
            "terse": {"messages": "T {{ state }}", "answer": ""},
            "long": {"messages": "L {{ state }}"},
            "swapped": swapped,
        }
    )
    prod.brain = lambda asked: Said(
        text=route(asked)["result"]["route"] if asked.state[:2] == "T " else json.dumps(route(asked))
    )
    for command in (["run", "-m", "prod", "--variant", "default,terse,long,swapped,reversed"], ["report"]):
        report = scored(*command)
        found = {run["name"].partition("@")[2]: run["accuracy"] for run in report["runs"]}
        assert found == {"": 1, "terse": 1, "long": 1, "swapped": 0, "reversed": 1}
        assert "prod@reversed does not use `options`" in str(report["notes"])
    assert len(prod.requests) == 18
    assert "takes no `messages`" in str(scored("run", "-m", "keyword", "--variant", "terse")["notes"])


def test_advice_follows_the_users_system_prompt():
    assert sent(MESSAGES, "x", advice="Count.")["messages"][0]["content"] == "Route the return. Count."
    assert sent(MESSAGES[1:], "x", "anthropic:any", system="Strict.")["system"] == "Strict."
    assert "system" not in sent(MESSAGES[1:], "x", "anthropic:any")
    assert "response_format" not in sent(MESSAGES, "x", "tev")


def test_worked_examples_come_in_the_users_format(prod, scored):
    write_rows([EXAMPLE], "examples/set.jsonl")
    scored("run", "-m", "prod@examples")
    assert prod.requests[0].body["messages"][:3] == [
        SYSTEM,
        {"role": "user", "content": "Ticket: Back after a year."},
        {"role": "assistant", "content": '{"result": {"route": "NO"}}'},
    ]
    configure(messages="{% for e in examples %}{{ e.state }} => {{ e.label }}\n{% endfor %}{{ state }}")
    scored("run", "-m", "prod@examples")
    (message,) = prod.requests[-1].body["messages"]
    assert message["content"].startswith("Back after a year. => NO\nOrder")


@pytest.mark.parametrize("flags", [[], ["--batch"]])
@pytest.mark.parametrize("model", ["openai:any", "anthropic:any"])
def test_a_tool_calls_arguments(prod, scored, model, flags):
    write_rows([EXAMPLE], "examples/set.jsonl")
    tool = (
        {"type": "function", "function": {"name": "route"}}
        if "openai" in model
        else {"name": "route", "input_schema": {}}
    )
    configure(model=model, body={"tools": [tool]})
    prod.brain = lambda asked: Said(text="PAY_BACK", tool=route(asked))
    assert scored("run", "-m", "prod@examples", *flags)["runs"][0]["accuracy"] == 1
    body = scored("show", "p0b")["answers"][0]["request"]["body"]
    if "openai" in model:
        with openai.OpenAI(_strict_response_validation=True) as client:
            (call,) = client.chat.completions.create(**body).choices[0].message.tool_calls
        assert call.function.model_dump() == body["messages"][2]["tool_calls"][0]["function"]
    else:
        with anthropic.Anthropic(_strict_response_validation=True) as client:
            assert client.messages.create(**body).content[-1].input == body["messages"][1]["content"][0]["input"]


def read(text, answer="", logprobs=None, finish="stop", labels=LABELS, messages=MESSAGES, body=None, **message):
    prompt = Prompt("x", "?", FOUR, messages=messages, reading=Reading(answer, "", tuple(labels.items())))
    reply = {"choices": [{"message": {"content": text, **message}, "finish_reason": finish, "logprobs": logprobs}]}
    config = Config.model_validate({"models": {"openai:any": {"body": body or {}}}})
    return resolve("openai:any", config).read(reply, prompt)


@pytest.mark.parametrize(
    ("text", "answer", "key"),
    [
        *[(text, "", "refund") for text in ("PAY_BACK", "pay_back.", "**PAY_BACK**", "Route: PAY_BACK", "Refund")],
        *[
            (text, "", "refund")
            for text in ("PAY_BACK - it is unused", "<route>PAY_BACK</route>", '{"label": "PAY_BACK"}')
        ],
        *[
            (text, "", None)
            for text in ("A", "Answer: B", "PAY_BACK or NO", "No idea", "No, pay it back", "not PAY_BACK")
        ],
        ('{"reason": "NO", "route": "PAY_BACK"}', "", None),
        ('Sure:\n```json\n{"a": [{"b": "no"}]}\n```', "$.a[0].b", "deny"),
        ('<think>{"a": "PAY_BACK"}</think>{"a": "NO"}', "a", "deny"),
        ('{"a.b": "NO"}', '["a.b"]', "deny"),
        *[(text, "a", None) for text in ('{"a": "NO"} {"a": "PAY_BACK"}', '{"a": "NO", "a": "PAY_BACK"}', "NO")],
        *[(text, "a", None) for text in ('{"b": {"a": "NO"}, oops}', '{"a": null}', '{"a": ["NO"]}', '{"a": "A"}')],
    ],
)
def test_replies_in_the_users_format(text, answer, key):
    assert read(text, answer).key == key


def test_letters_count_where_the_model_was_shown_them():
    lettered = [{"role": "user", "content": "{{ state }}{% for o in options %}{{ o.letter }}{% endfor %}"}]
    assert read("B", messages=lettered).key == read("A. It is late.", labels={"A": "deny"}).key == "deny"


def test_a_tools_name_can_be_the_label():
    assert read(None, tool_calls=[{"function": {"name": "escalate", "arguments": "{}"}}]).key == "escalate"


def test_a_label_that_fills_a_tight_limit_is_whole_unless_another_begins_so():
    assert read("NO", finish="length", body={"max_tokens": 1}).key == "deny"
    assert read("NO", finish="length", body={"max_tokens": 1}, labels=LABELS | {"NOW": "wait"}).status == "truncated"


def tokens(*given):
    entries = [each if isinstance(each, dict) else {each: 0.99} for each in given]
    tops = [[{"token": token, "logprob": math.log(p)} for token, p in each.items()] for each in entries]
    return {"content": [top[0] | {"top_logprobs": top} for top in tops]}


def test_probabilities_of_the_users_labels():
    logprobs = tokens('{"', "a", '":', ' "', {"PAY": 0.6, "NO": 0.2, "Pa": 0.2}, "_BACK", '"}')
    answer = read('{"a": "PAY_BACK"}', "a", logprobs)
    assert (answer.probs, answer.mass) == (pytest.approx({"refund": 0.75, "deny": 0.25}), pytest.approx(0.8))
    alike = read('{"a": "PAY_BACK"}', "a", logprobs, labels=LABELS | {"PAY_LATER": "wait"})
    assert (alike.key, alike.probs, alike.detail) == ("refund", None, "several labels begin with the same token")
