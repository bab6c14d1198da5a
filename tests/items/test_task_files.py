"""What a task file can make of a row."""

from hashlib import sha256

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pairspec.api.importing import import_items
from pairspec.core.errors import PairsError
from pairspec.items.importing.cleaning import Step, widest
from tests.items.samples import save

BASE = "state: text\nlabel: label\nquestion: Q?\noptions: [x, y, z]\n"


def made(task, rows, **settings):
    return import_items(save("d.jsonl" if isinstance(rows, list) else "d.csv", rows), save("t.yaml", task), **settings)


def test_a_field_shadows_a_column_and_builds_on_earlier_fields():
    task = BASE + 'fields:\n  a: {from: a, clean: [trim]}\n  text: "{{ a | upper }}: {{ b.c }}"\n'
    assert made(task, [{"a": " no ", "b": {"c": 1.10}, "text": "old", "label": "x"}]).items[0].state == "NO: 1.1"


def test_a_tables_cells_are_numbers_lists_and_records_too():
    table = 'Body,N,lists,label\n"{""t"": ""hi""}",2,a|b,x\nbye,1,c,y\n'
    task = (
        "each: lists\nwhere: n > 1\nstate: {said: body.t, part: lists}\nlabel: label\nquestion: Q?\noptions: [x, y]\n"
    )
    result = made(task, table)
    assert [item.state for item in result.items] == [{"said": "hi", "part": "a"}, {"said": "hi", "part": "b"}]
    assert (result.filtered, len({item.cluster for item in result.items})) == (1, 1)


def test_a_row_on_which_an_expression_fails_is_a_bad_row():
    rows = [{"text": "a", "n": 1, "label": "x"}, {"text": "b", "label": "x"}]
    result = made(BASE + "where: n + 1 > 0\n", rows, skip_invalid=True)
    assert (len(result.items), [str(problem) for problem in result.skipped]) == (
        1,
        ["d.jsonl:2: `n + 1 > 0` has no value for n = None. Correct the row."],
    )


def test_a_cap_keeps_the_rows_with_the_lowest_digests():
    items = made(BASE + "cap: 5\n", [{"text": f"t{n}", "label": "x"} for n in range(40)]).items
    lowest = sorted(range(40), key=lambda n: sha256(f"t/{n}".encode()).hexdigest())[:5]
    assert [item.state for item in items] == [f"t{n}" for n in sorted(lowest)]


def test_a_limit_keeps_a_rows_entries_together():
    rows = [{"text": [f"t{n}.{k}" for k in range(4)], "label": "x"} for n in range(10)]
    items = made(BASE + "each: text\n", rows, limit=3).items
    assert (len(items), len({item.state.partition(".")[0] for item in items})) == (12, 3)


def test_expanded_rows_keep_their_ids_and_splits():
    task = "each: text\nstate: text\nquestions:\n  a: {label: a}\n  b: {label: b}\ntype: noul\nquestion: Q?\n"
    rows = [{"text": [f"{word} one", f"{word} two"], "a": 1, "b": 0} for word in ("lamp", "carpet", "window", "sofa")]
    before = made(task, rows[1:], out="items").items
    after = made(task, rows[::-1], out="items", force=True).items
    assert sorted(before, key=str) == sorted((item for item in after if "lamp" not in item.state), key=str)


def test_several_right_answers():
    [item] = made(BASE + "right_answers: listed\n", "text,label\na,z|X\n").items
    assert (item.gold, item.extra["also_right"]) == ("z", ["x"])


@given(st.text("ab.[] ", max_size=30))
def test_cleaning_agrees_with_patterns_and_stays_within_its_width(text):
    import re

    assert Step(remove_between=("[", "]")).apply(text) == re.sub(r"\[.*?\]", "", text)
    steps = [Step.model_validate({"replace": "ab", "with": "abbba"}), Step(end_with="??")]
    assert len(steps[1].apply(steps[0].apply(text))) <= widest(len(text), steps)


DOUBLING = "fields:\n  f0: text\n" + "".join(f'  f{n + 1}: "{{{{ f{n} }}}}{{{{ f{n} }}}}"\n' for n in range(40))


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ("where: 9 ** 9 > 1", "t.yaml: in `9 ** 9 > 1`: templates have no `**`"),
        ("where: text.upper()", "cannot call functions"),
        ("where: txet == 'a'", "there is no column 'txet' among: text"),
        ("where: text == 'b'", "no row meets"),
        (DOUBLING, "past the limit of 1,000 times"),
        ("fields: {text: {from: text, clean: [" + "{replace: a, with: aaaa}, " * 9 + "]}}", "past the limit"),
        ("fields: {text: {from: text, clean: [strip]}}", "t.yaml:5: 'strip' is not a key here"),
        ("fields: {text: {from: text, clean: [{replace: a}]}}", "`replace` and `with` go together"),
        ("fields: {text: [body, words]}", "there is no column 'body' or 'words'"),
        ("each: [two, three]", "d.jsonl:1: 'two' has 2 entries and 'three' has 3"),
        ("questions: {a: {type: score, options: []}}", "in the question 'a', a score needs `options`"),
        ("headline: {metric: f1, question: b}", "not among `questions`"),
        ("gold: x", "`label` and `gold` do not go together"),
        ("cap: 5\npair_by: text", "do not go together"),
    ],
)
def test_a_mistake_is_named(more, expected):
    with pytest.raises(PairsError) as caught:
        made(BASE + more, [{"text": "a", "label": "x", "two": [1, 2], "three": [1, 2, 3]}])
    assert expected in str(caught.value)


def test_a_flag_that_every_question_would_override_is_refused():
    with pytest.raises(PairsError, match="has its own `label`"):
        import_items([{"user_input": "a"}], "toxicchat", label="x")
