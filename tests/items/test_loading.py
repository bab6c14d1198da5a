"""Items from YAML, JSON and JSON Lines, and what holds for every format."""

import gc
import json
import re
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pairspec.api.inputs import load
from pairspec.core import files
from pairspec.core.errors import InputError, PairsError
from pairspec.core.yamlfile import line_of, parse_yaml
from pairspec.items.item import YES_NO, Option, pair_up
from tests.items.samples import loaded, pair, refusal, row, save

TEXTS = {
    "a.jsonl": '{"id": "a", "state": "STATE", "question": "Q?", "options": ["x", "y"], "gold": "x"}\r\n',
    "a.json": '[{"id": "a", "state": "STATE", "question": "Q?", "options": ["x", "y"], "gold": "x"}]',
    "a.yaml": "- id: a\r\n  state: STATE\r\n  question: Q?\r\n  options: [x, y]\r\n  gold: x\r\n",
    "a.csv": "id,state,question,options,gold\r\na,STATE,Q?,x|y,x\r\n",
    "a.tsv": "id\tstate\tquestion\toptions\tgold\ra\tSTATE\tQ?\tx|y\tx",
}


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize(
    ("encoding", "state"),
    [
        ("utf-8", "Łódź ≤ 30 日"),
        ("utf-8-sig", "Łódź ≤ 30 日"),
        ("utf-16", "Łódź ≤ 30 日"),
        ("cp1252", "é"),
        ("cp1252", "“Müller” – 5 €"),
    ],
)
def test_encodings_and_line_ends(name, encoding, state):
    data = TEXTS[name].replace("STATE", state).encode(encoding)
    if encoding == "cp1252":
        assert re.match(rf"{name}:\d+: .* as UTF-8", message := refusal(name, data))
        if name.endswith("sv"):
            assert "--encoding cp1252" in message and load(name, encoding=encoding)[0].state == state
    else:
        [item] = loaded(name, data)
        assert (item.id, item.state, item.gold) == ("a", state, "x")


@given(st.text(), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_any_unicode_text_is_decoded_exactly(tmp_path_factory, text, encoding):
    path = save(tmp_path_factory.getbasetemp() / "text", f"a{text}".encode(encoding))
    assert text.startswith("\0") or files.read_text(path) == f"a{text}"


def test_bytes_in_no_known_encoding_are_refused():
    assert "a.csv:2: the text is not valid UTF-8" in refusal("a.csv", "id,state\n1,Товар\n".encode("cp1251"))
    stray = b"id,state\n" + "1,café\n".encode() * 5000 + b"2,\x92\n"
    assert "a.csv:5002: the text is not valid UTF-8" in refusal("a.csv", stray)


@pytest.mark.parametrize("name", TEXTS)
def test_an_empty_file_has_no_items(name):
    with pytest.raises(PairsError, match="no items found"):
        loaded(name, "")


def test_one_stray_byte_is_found_and_does_not_garble_the_other_lines():
    text = "\r\n".join(json.dumps(entry, ensure_ascii=False) for entry in pair(state="é"))
    assert [item.state for item in loaded("a.jsonl", text.encode("utf-8-sig"))] == ["day 30", "é"]
    message = refusal("a.jsonl", text.encode("cp1252"))
    assert message.startswith("a.jsonl:2:")
    assert "UTF-8" in message


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.yaml"])
def test_field_names_are_read_whatever_their_case_and_spaces(name):
    typed = {"ID": "a", " State": "s", "QUESTION ": "Q?", "Options": [{"Key": "x"}, "y"], "Gold": "X", "srcURL ": 1}
    [item] = loaded(name, json.dumps(typed if name == "a.jsonl" else [typed]))
    assert (item.id, item.state, item.keys, item.gold, item.extra) == ("a", "s", ["x", "y"], "x", {"srcURL": 1})


def test_two_spellings_of_one_field_are_refused():
    assert "'gold' is given twice, as 'gold' and 'Gold'" in refusal("a.jsonl", [row(Gold="deny")])


def test_yes_and_no_stay_text_in_yaml():
    [item] = loaded("a.yaml", "- {id: 1, state: s, question: Q, options: {yes: Allowed, no: Refused}, gold: no}")
    assert (item.id, item.options, item.gold) == ("1", (Option("yes", "Allowed"), Option("no", "Refused")), "no")


def test_yaml_scalars_stay_as_typed():
    keys = ["2026-03-01", "0123", "12:30", "1.10", "1e3", "null", "None", "NA", "true", "7", "~", ".nan"]
    [item] = loaded("a.yaml", f"- {{id: a, state: 1.10, question: Q, options: [{', '.join(keys)}], gold: null}}")
    assert (item.state, item.keys, item.gold) == ("1.10", keys, "null")


def test_a_repeated_yaml_key_names_both_lines():
    text = "- id: a\n  gold: refund\n  state: s\n  gold: deny\n  question: Q\n  options: [refund, deny]\n"
    assert refusal("a.yaml", text) == "a.yaml:4: 'gold' is given twice, on lines 2 and 4. Keep one."


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_a_repeated_json_key_is_refused(name):
    assert refusal(name, '\n{"gold": "x", "gold": "y"}') == f'{name}:2: "gold" is given twice. Keep one.'


def test_yaml_shares_fields_and_descriptions():
    text = "Category: f\nquestion: Q\noptions: {x: Ex, y: Why}\nitems:\n- {id: a, state: s, options: [y, x], gold: x}\n"
    [item] = loaded("a.yaml", text)
    assert (item.family, item.options, item.line) == ("f", (Option("y", "Why"), Option("x", "Ex")), 5)


def test_yaml_merges_and_knows_its_lines():
    document = parse_yaml("a: &base {x: 1, y: 2}\nb:\n  <<: *base\n  y: [3,\n    4]\n", "f")
    assert document["b"] == {"x": 1, "y": [3, 4]}
    assert [line_of(document, path) for path in (["b"], ["b", "y", 1], ["b", "absent"])] == [2, 5, 2]


def test_yaml_tags_run_nothing():
    assert parse_yaml("!!python/object/apply:os.mkdir [made]", "f") == ["made"]
    assert not Path("made").exists()


@pytest.mark.parametrize(
    "wrap", [lambda rows: rows, lambda rows: {"n": [2], "items": rows}, lambda rows: {"data": rows}]
)
def test_json_items_know_their_lines(wrap):
    text = json.dumps(wrap(pair(state='"], {')), indent=1)
    starts = [number for number, line in enumerate(text.splitlines()) if '"id":' in line]
    assert [item.line for item in loaded("a.json", text)] == starts


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "a.json",
            '{"id": 1}\n{"id": 2}\n',
            "a.json:2: not valid JSON at column 1: trailing characters. Correct it, or",
        ),
        ("a.jsonl", '[\n{"id": 1}\n]', "a.jsonl:1: this JSON is spread over several lines"),
        ("a.jsonl", '\n\n{"id": 1,}', "a.jsonl:3: not valid JSON at column 10: trailing comma"),
        ("a.jsonl", '{"id": NaN}', "NaN"),
        ("a.jsonl", '{"id": "\\ud800"}', "Remove the broken character"),
        ("a.jsonl", "[1]", "expected a mapping"),
        ("a.yaml", "- a: 1\n- b: c: d\n", "a.yaml:2: not valid YAML"),
        ("a.yaml", "- a\n---\n- b", "a.yaml:3: a second YAML document"),
        ("a.yaml", "a:\n\tb: 1", "Indent with spaces"),
        ("a.yaml", "a:\u00a01\nb: 2", "no-break space"),
        ("a.yaml", "```yaml\n- a\n```", "Remove the code fence"),
        ("a.yaml", "- *x", "names no earlier anchor"),
        ("a.yaml", "family: f\npairs: []", "this is a spec"),
        ("a.yaml", "format: 2\nitems: []", "Upgrade pairspec"),
        ("a.txt", "x", "Use one of .yaml"),
    ],
)
def test_a_broken_file_names_the_cause(name, text, expected):
    assert expected in refusal(name, text)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"id": None}, "'id' is empty"),
        ({"question": None}, "'question' is empty"),
        ({"question": " "}, "'question' is empty"),
        ({"gold": ""}, "'gold' is empty"),
        ({"state": " "}, "'state' is empty"),
        ({"state": {"n": 10**30}}, "'state' holds a number that is too large"),
        ({"weight": float("inf")}, "'weight' holds a number that is too large, or NaN"),
        ({"state": "\ud800"}, "lone surrogate"),
        ({"id": "\ud800"}, "'id'"),
        ({"category": "\ud800"}, "'category'"),
        ({"note": {"\ud800": 1}}, "lone surrogate"),
        ({"note": {1: 2}}, "a key that is not text"),
        ({"note": {1, 2}}, "'note' holds a set"),
        ({"type": "rating"}, "'type' should be"),
        ({"difficulty": "medium"}, "'difficulty' should be 'easy' or 'hard'"),
        ({"options": [{"description": "d"}]}, "no 'key'"),
        ({"options": ["", "x"]}, "key is empty"),
        ({"options": list(range(256))}, "over the limit of 255"),
        ({"options": 3}, "'options' should be a list"),
    ],
)
def test_a_bad_field_is_named(fields, expected):
    with pytest.raises(InputError) as caught:
        load([row(**fields)])
    assert expected in str(caught.value)


def test_every_fault_is_reported_once():
    message = refusal("a.jsonl", [*pair(gold="", type="odd"), row(gold="refnd")])
    assert [line.split(" ")[0] for line in message.splitlines()] == ["a.jsonl:2:", "a.jsonl:2:", "a.jsonl:3:"]
    assert "Did you mean 'refund'?" in message


def test_fields_are_normalised():
    fields = {"type": " NOUL", "options": None, "gold": True, "difficulty": "Hard", "group": ""}
    [item] = load([row(10**30, family=unicodedata.normalize("NFD", " café"), **fields)])
    assert (item.id, item.family, item.type, item.options) == (str(10**30), "café", "noul", YES_NO)
    assert (item.gold, item.difficulty, item.group, item.extra) == ("yes", "hard", None, {})


def test_a_folder_gives_each_data_file_once():
    save("items/b/two.JSONL", pair("two"))
    save("items/one.jsonl", pair("one"))
    for other in ["notes.md", ".hidden/x.json", "~$open.xlsx", "pairs.yaml", "items.schema.json"]:
        save(f"items/{other}", "{")
    assert [found.id for found in pair_up(load(["items", "items/one.jsonl"]))] == ["two", "one"]
    assert gc.isenabled()


def test_a_missing_path_is_named():
    with pytest.raises(PairsError, match="nowhere: no such file"):
        load("nowhere")


def test_the_public_set_loads(public):
    items = load(public / "items")
    assert (len(items), len(pair_up(items)), len({item.family for item in items})) == (400, 200, 8)


def test_an_item_can_merge_a_list_of_mappings_that_another_item_names():
    Path("set.yaml").write_text(
        "options: [x, y]\nquestion: Q\nitems:\n"
        "- {<<: &both [{gold: x}, {category: f}], id: a, state: A}\n"
        "- {id: b, state: B, gold: y, usual: &usual [{gold: x}, {category: g}]}\n"
        "- {<<: *both, id: c, state: C}\n"
        "- {<<: *usual, id: d, state: D}\n"
    )
    assert [item.gold + item.family for item in load("set.yaml")] == ["xf", "yall", "xf", "xg"]
