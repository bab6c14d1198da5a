from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pairspec.api.inputs import load
from pairspec.core.errors import InputError
from pairspec.items.answers import Answer, Run
from pairspec.items.formats.answers import ANSWER_COLUMNS, ANSWER_FIELDS, answer_rows, read_answers
from pairspec.items.formats.write import write_rows
from tests.items.samples import FORMATS, row, save

ITEMS = load([row(id, state=f"input {id}", options=["refund", "deny", "null"]) for id in ("a", "b", "007")])
YES_NO = load([row(id, type="noul", options=None, gold="yes") for id in "abc"])


def answers(content, items=ITEMS):
    return read_answers(save("run.jsonl" if isinstance(content, list) else "run.csv", content), items)[0].answers


def test_a_run_is_named_after_its_file():
    text = "Item ID,Key,Model,latency_ms,input_tokens\na, Deny,m-1,12.5,NA\nb,null,m-1,,7\n007,refund,,,\n"
    run, notes = read_answers(save("my.model.csv", text), ITEMS)
    assert (run.name, notes) == ("my.model", [])
    assert run.answers == {
        "a": Answer(key="deny", served="m-1", latency_ms=12.5),
        "b": Answer(key="null", served="m-1", input_tokens=7),
        "007": Answer(key="refund"),
    }


def test_unknown_repeated_unreadable_and_missing_answers_are_reported():
    run, notes = read_answers(save("r.csv", "item_id,key\nz,deny\na,maybe\nb,\na,maybe\n"), ITEMS)
    assert run.answers == dict.fromkeys("ab", Answer("unreadable"))
    assert notes == [
        "r.csv: left out 1 answer for unknown items: z.",
        "r.csv: counted 1 repeated answer once: a.",
        "r.csv: counted 2 answers naming no option as unreadable: a (maybe), b (empty).",
        "r.csv: found no answer for 1 item: 007.",
    ]


@pytest.mark.parametrize(
    "probs",
    [{"Refund": 0.75, "deny": 0.25}, "refund: 0,75 | deny: 25%", "{'refund': 0.75, 'deny': 0.25}", [0.75, 0.25, 0]],
)
def test_probabilities_as_typed(probs):
    found = answers([{"item_id": "a", "probs": probs}])["a"]
    assert (found.key, found.probs["refund"], found.probs["deny"]) == ("refund", 0.75, 0.25)


def test_probabilities_are_rescaled_and_the_key_is_kept():
    rows = [
        {"item_id": "a", "key": "deny", "probs": [0.33] * 3},
        {"item_id": "b", "key": "deny", "probs": {"deny": 1.2, "refund": 0.4}},
    ]
    run, notes = read_answers(save("r.jsonl", rows), ITEMS[:2])
    assert (run.answers["a"].key, list(run.answers["a"].probs.values())) == ("deny", pytest.approx([1 / 3] * 3))
    assert run.answers["b"].probs == pytest.approx({"deny": 0.75, "refund": 0.25})
    assert notes == ["r.jsonl: rescaled the probabilities of 1 answer, which were far from summing to 1: b."]


@pytest.mark.parametrize("column", ["key", "probs"])
def test_one_number_is_the_probability_of_yes(column):
    found = answers(f"item_id;{column}\na;0,25\nb;0,5\nc;1\n", YES_NO).values()
    assert [(one.key, one.probs["yes"], one.probs["no"]) for one in found] == [
        ("no", 0.25, 0.75),
        ("yes", 0.5, 0.5),
        ("yes", 1, 0),
    ]


def test_zeros_and_ones_alone_are_labels():
    assert answers("item_id,key\na,0\nb,1\n", YES_NO) == {"a": Answer(key="no"), "b": Answer(key="yes")}


def test_semicolons_settle_a_decimal_comma():
    assert answers("item_id;key;latency_ms\na;deny;173,456\n")["a"].latency_ms == 173.456


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("item_id,key\na,deny\nb,deny\na,refund\n", "run.csv:4: 'a' has different answers on lines 2 and 4"),
        ("item_id,key\n,deny\n", "run.csv:2: 'item_id' is missing"),
        ("id,key\na,deny\n", "run.csv:1: there is no column 'item_id'"),
        ("item_id,prediction\na,deny\n", "a `key` or `probs`"),
        ("item_id,key\n7,deny\n", "no answer is for a known item. It has 7; the items have a, b, 007"),
        ("item_id,key,status\na,,faild\n", "Did you mean 'failed'?"),
        ('item_id,key,input_tokens\na,deny,"1,234"\n', "run.csv:2: in 'input_tokens', '1,234' could be 1234 or 1.234"),
        ("item_id;key;latency_ms\na;deny;1.234\nb;deny;1,5\n", "run.csv:2: '1.234' may mean thousands"),
        ('item_id,key,latency_ms\na,deny,1.234\nb,deny,"1,5"\n', "run.csv:2: '1.234' may mean thousands"),
        ("item_id;key;input_tokens\na;deny;1.500\n", "the point in '1.500' may be a thousands separator"),
        ("item_id,key,latency_ms\na,deny,NaN\n", "'NaN' is not a number"),
        ("item_id,key,cost_usd\na,deny,1e999\n", "'cost_usd' should be a number"),
        *[
            ([{"item_id": "a", "key": "deny", "probs": probs}], expected)
            for probs, expected in [
                ({"deny": -0.1}, "run.jsonl:1: 'probs' should be a number from 0"),
                ({"deny": True}, "run.jsonl:1: 'probs' should be a number from 0"),
                ({"deny": 10**400}, "run.jsonl:1: 'probs' should be a number from 0"),
                ({"deny": float("nan")}, "run.jsonl:1: not valid JSON"),
                ({"deny": 0, "refund": 0}, "run.jsonl:1: 'probs' are all zero"),
                ({"deni": 1}, "run.jsonl:1: 'probs' names 'deni', which is not an option"),
                ({"deny": 0.5, "Deny": 0.5}, "names 'deny' twice"),
                (90, "a probability should be from 0 to 1"),
                (True, "should map options to numbers"),
            ]
        ],
    ],
)
def test_a_bad_answer_names_its_line(content, expected):
    with pytest.raises(InputError) as caught:
        answers(content)
    assert expected in str(caught.value)


AMOUNTS = st.none() | st.floats(0, 1e9) | st.integers(0, 10**6)
WORDS = st.none() | st.text("=a7.'\x1b日[]", min_size=1, max_size=4)
MEASURES = dict.fromkeys(["latency_ms", "input_tokens", "output_tokens", "cost_usd"], AMOUNTS)
ANSWERS = st.builds(
    Answer,
    key=st.sampled_from(ITEMS[0].keys),
    probs=st.none() | st.floats(0, 1).map(lambda share: {"deny": share, "null": 1 - share}),
    mass=st.none() | st.floats(0, 1),
    served=WORDS,
    packed=st.booleans(),
    **MEASURES,
) | st.builds(Answer, st.sampled_from(["unreadable", "refused", "truncated", "failed"]), detail=WORDS, **MEASURES)


@pytest.mark.parametrize("suffix", FORMATS)
@settings(max_examples=25)
@given(given_answers=st.dictionaries(st.sampled_from(["a", "b", "007"]), ANSWERS, min_size=1))
def test_written_answers_read_back_equal(tmp_path_factory, suffix, given_answers):
    path = Path(tmp_path_factory.getbasetemp(), f"run{suffix}")
    run = Run(name="run", model="run", answers=given_answers)
    write_rows(answer_rows(run, ITEMS), path, ANSWER_FIELDS, ANSWER_COLUMNS)
    assert read_answers(path, ITEMS)[0] == run


@pytest.mark.parametrize(("name", "right"), [("tev", 360), ("jev", 389), ("glm", 396), ("opus", 397)])
def test_the_public_answers(public, name, right):
    items = load(public / "items")
    run, notes = read_answers(public / "answers" / f"{name}.jsonl", items)
    assert (sum(run.answers[item.id].key == item.gold for item in items), notes) == (right, [])
