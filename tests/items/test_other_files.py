"""Files in the shapes that public data sets and other tools have."""

import json
import shlex
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pairspec
from pairspec.api.inputs import load
from pairspec.core.errors import PairsError
from pairspec.items.item import Option, pair_up
from pairspec.items.option_order import refers_to_others
from pairspec.items.spelling import folded
from tests.items.samples import save
from tests.items.test_import import FLAGS, halves, imported


def lettered(*texts):
    return tuple(map(Option, "ABCDE", texts))


def labelled(result):
    return [(item.state, item.gold) for item in result.items]


def suggested(pairs, file):
    message = pairs("import", file).stderr
    return shlex.split(message[message.rindex("pairs import") :])[1:]


@pytest.mark.parametrize(
    "text",
    [
        *("Both A and B", "A and B only", "both (a) and (b)", "A, B, and D", "Neither A nor B.", "a & b", "A+B"),
        *("Only B", "B only", "Same as A", "See option b", "Answers 1 and 2", "All of the above", "all above"),
        *("none_of_the_above", "None of the options below", "The first two", "The previous answer", "the latter"),
        *("以上都不对", "A和B", "Ａ、Ｂ均正确", "AB都对", "Ninguna de las anteriores", "Всё перечисленное"),
    ],
)
def test_an_option_that_names_others(text):
    assert refers_to_others(lettered("2", "3", text, "7"))


@pytest.mark.parametrize(
    "text",
    [
        *(
            "A cat and a dog",
            "2 and 3",
            "Vitamin A",
            "X and Y",
            "None of these",
            "All above 500 wait",
            "a e-mail or a fax",
        ),
        *("Answer a question", "The first two weeks", "B", "It's a bad idea, a bit late", "三人以上", "Rock and roll"),
    ],
)
def test_an_option_that_stands_alone(text):
    assert not refers_to_others(lettered("2", "3", text, "7"))


def test_a_long_option_is_searched_without_backtracking():
    assert not refers_to_others(lettered("A" + " ," * 5000 + " x", "B" * 5000))


def test_numbers_name_options_where_they_are_the_keys():
    assert refers_to_others(tuple(map(Option, "123", ["salt", "sand", "1 and 2"])))


def test_fix_moves_no_option_that_names_others(pairs):
    third = ["Both A and B", "5"]
    rows = [
        {"text": f"Which divide {6 * n}?", "c": ["2", "3", third[n % 2], "997"], "label": "C"} for n in range(1, 61)
    ]
    before = imported(rows, choices="c", out="items").items
    pairs("lint", "--fix")
    moved = [old.options != new.options for old, new in zip(before, load(), strict=True)]
    assert any(moved[::2]) and not any(moved[1::2])


def test_an_original_with_ten_edits_counts_once():
    rows = [
        {"text": f"The {thing} is good", "label": "pos", "edit": f"The {thing} is bad{n}", "to": "neg"}
        for thing in ("lamp", "rug")
        for n in range(10)
    ]
    items = imported(rows, edited_state="edit", edited_label="to").items
    answers = save("a.jsonl", [{"item_id": item.id, "key": "pos"} for item in items])
    report = pairspec.make_report(items, answers=[answers])
    assert (report.clusters, report.items, report["a"].accuracy) == (2, 22, 2 / 22)


def test_a_rows_own_choices_are_no_inconsistency(pairs):
    jobs = [("baker", "guest"), ("tailor", "client"), ("pilot", "guest"), ("porter", "guest"), ("cook", "child")]
    rows = [{"text": f"{a} and {b} {n}", "label": n, "a": a, "b": b} for a, b in jobs for n in (0, 1)]
    imported(rows, choices=["a", "b"], numbered_from=0, alternating=True, out="items")
    assert "inconsistent-description" not in pairs("lint").stdout


def test_one_label_in_several_spellings():
    assert imported("text,label\na,1.0\nb,0\nc,1\nd,0.00\ne,+1\nf,007\n").labels == {"1": 3, "0": 2, "007": 1}
    assert imported("text,label\na,café\nb,cafe\u0301\nc,thé\nd,ＴＨÉ\n").labels == {"café": 2, "thé": 2}
    assert labelled(imported("text,label\na,1.0\nb,0.0\n", type="noul")) == [("a", "yes"), ("b", "no")]
    assert labelled(imported("text,label\na,1\nb,0.50\n", labels={"1.0": "x", ".5": "y"})) == [("a", "x"), ("b", "y")]
    assert labelled(imported("text,label\na,1.10\nb,1.1\n", options="1.1|1.10")) == [("a", "1.10"), ("b", "1.1")]


@given(st.decimals(-1000, 1000, places=2), st.decimals(-1000, 1000, places=4))
def test_numbers_are_one_label_only_if_they_are_equal(a, b):
    assert folded(f"{a:f}") == folded(f"{a:+.6f}")
    assert (folded(f"{a:f}") == folded(f"{b:f}")) == (a == b)


def test_an_answer_may_spell_its_number_otherwise():
    items = save("i.csv", "id,state,question,options,gold\na,Loved it,Stars?,1|2|3,3.0\nb,Hated it,Stars?,1|2|3,1\n")
    files = [
        save("c.csv", "item_id,key\na,3.0\nb,1.0\n"),
        save("j.jsonl", '{"item_id":"a","key":3.0}\n{"item_id":"b","key":1.0}'),
    ]
    assert [run.accuracy for run in pairspec.make_report(items, answers=files).runs] == [1, 1]
    assert pairspec.run(items, lambda state: 3.0 if "Loved" in state else 1.0).runs[0].accuracy == 1


CHATS = [
    {"messages": [{"role": "user", "content": text}, {"role": "assistant", "content": team}]}
    for text, team in [("I was charged twice", "billing"), ("I was logged out twice", "tech")]
]
STUDIO = [
    {"id": n, "data": {"text": text}, "annotations": [{"id": n, "result": [{"value": {"choices": [team]}}]}]}
    for n, (text, team) in enumerate([("I was charged twice", "billing"), ("I was logged out twice", "tech")])
]
PROMPTFOO = """prompts: ["Route {{text}}"]
providers: [{id: echo}]
tests:
  - {vars: {text: I was charged twice}, assert: [{type: equals, value: billing}]}
  - {vars: {text: I was logged out twice}, assert: [{type: icontains, value: tech}]}
"""
RASA = """version: "3.1"
nlu:
- intent: billing
  examples: |
    - I was charged [twice](times)
- synonym: twice
  examples: |
    - two times
- intent: tech
  examples:
  - text: I was logged out [twice]{"entity":"times"}
"""
INSPECT = [
    {"id": 1, "input": "I was charged twice", "target": ["billing"]},
    {"id": 2, "input": "I was logged out twice", "target": "tech"},
]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("chat.jsonl", CHATS),
        ("studio.json", json.dumps(STUDIO)),
        ("sheet.csv", "text,__expected\nI was charged twice,equals:billing\nI was logged out twice,tech\n"),
        ("promptfooconfig.yaml", PROMPTFOO),
        ("nlu.yml", RASA),
        ("inspect.jsonl", INSPECT),
    ],
)
def test_the_suggested_command_imports_another_tools_file(pairs, name, content):
    assert pairs(*suggested(pairs, save(name, content))).exit_code == 0
    assert [(item.state, item.gold) for item in load()] == [
        ("I was charged twice", "billing"),
        ("I was logged out twice", "tech"),
    ]


def test_paths():
    assert imported(CHATS, state="messages.0.content", label="messages.-1.content").labels == {"billing": 1, "tech": 1}
    assert labelled(imported("a.b,a,label\nx,y,p\nz,w,q\n", state="a.b"))[0] == ("x", "p")
    with pytest.raises(PairsError, match=r"no row has 'messages\.2\.content'. The first has: messages\.0\.role"):
        imported(CHATS, state="messages.0.content", label="messages.2.content")


@pytest.mark.parametrize("cell", ["not-equals:a", "llm-rubric: is polite", "similar(0.8):a", "is-json", "file://x.js"])
def test_an_assertion_that_names_no_answer_is_a_bad_row(cell):
    with pytest.raises(PairsError, match=r"d\.csv:4: the assertion '.*' names no right answer"):
        imported(f"text,__expected\nx,a\ny,b\nz,{cell}\n", label="__expected")


def test_nested_edits(pairs):
    edits = [{"text": "is ice hot", "label": "FALSE"}, {"text": "is ice warm", "label": "FALSE"}]
    save("d.jsonl", [{"text": "is ice cold", "label": "TRUE", "edits": edits}, {"text": "is fire", "label": "TRUE"}])
    hint = pairs("import", "d.jsonl", *FLAGS, "--type", "noul").stderr.splitlines()[0].partition("add: ")[2]
    assert pairs("import", "d.jsonl", *FLAGS, "--type", "noul", *hint.split(), "--force").exit_code == 0
    assert halves(load()) == [("is ice cold", "is ice hot"), ("is ice cold", "is ice warm")]
    assert (len(load()), len({item.cluster for item in load()})) == (5, 2)


def test_columns_with_a_fixed_label(pairs):
    save("d.jsonl", [{"good": "Cats nap.", "bad": "Cats naps."}, {"good": "It is wet.", "bad": "It are wet."}])
    flags = "--state good --gold yes --edited-state bad --edited-gold no --type noul --question Grammatical?"
    assert pairs("import", "d.jsonl", *flags.split()).exit_code == 0
    assert [(a.gold, b.gold) for a, b in pair_up(load())] == [("yes", "no")] * 2


def test_neither_an_id_nor_a_chance_pairing_is_suggested(pairs):
    shapes = ["Circle", "Square", "Triangle", "Hexagon", "Rhombus", "Octagon"]
    rows = [
        {"id": f"q{n}", "page": f"p{n // 2}", "question": f"What do you call shape number {n}?", "answer": shape}
        for n, shape in enumerate(shapes)
    ]
    assert suggested(pairs, save("d.jsonl", rows))[2:] == [
        "--state",
        "question",
        "--label",
        "answer",
        "--question",
        "Which label fits?",
    ]


def sentences(count):
    draw = Random(0)
    words = ["".join(draw.choices("abcdefghiklmnoprstu", k=5)) for _ in range(300)]
    return [" ".join(draw.sample(words, 8)) for _ in range(count)]


def rows_of(texts, ending, label):
    return [{"text": f"{text} {ending}", "label": label} for text in texts]


@pytest.mark.parametrize("label", ["neg", "pos"])
@pytest.mark.parametrize("order", [lambda rows: rows[:9] + rows[10:] + rows[9:10], lambda rows: rows[::-1]])
def test_edits_that_are_out_of_step_make_no_pairs(order, label):
    texts = sentences(40)
    settings = {"originals": save("o.jsonl", rows_of(texts, "good", "pos")), "options": "pos|neg", "skip_invalid": True}
    assert len(halves(imported(rows_of(texts, "bad", label), **settings).items)) == 40
    with pytest.raises(PairsError, match=r"d\.jsonl:(10|1): the originals and edits are out of step"):
        imported(order(rows_of(texts, "bad", label)), **settings)
    assert len(halves(imported(order(rows_of(texts, "bad", label)), in_step=True, **settings).items)) == 40


def test_alternating_rows_and_columns_that_are_out_of_step():
    texts = sentences(40)
    good, bad = rows_of(texts, "good", "pos"), rows_of(texts, "bad", "neg")
    rows = [row for both in zip(good, bad, strict=True) for row in both]
    for kept in (rows[:11] + rows[12:], rows[:11] + rows[12:60] + rows[61:]):
        with pytest.raises(PairsError, match=r"d\.jsonl:1[24]: the originals and edits are out of step"):
            imported(kept, alternating=True, skip_invalid=True)
    slipped = [a | {"edit": b["text"]} for a, b in zip(good, bad[1:], strict=False)]
    with pytest.raises(PairsError, match="out of step"):
        imported(slipped, edited_state="edit", edited_gold="neg")


@pytest.mark.parametrize("moved", [1, 2, 60])
def test_real_edits_that_are_out_of_step(pairs, shared_data, moved):
    header, *rows = (shared_data / "cad" / "nli_dev_revised_hypothesis.tsv").read_text("utf-8").splitlines()
    Path("d.tsv").write_text("\n".join([header, *rows[:100], *rows[100 + moved :], *rows[100 : 100 + moved]]), "utf-8")
    originals = shared_data / "cad" / "nli_dev_original.tsv"
    result = pairs("import", "d.tsv", "--originals", originals, "--task", "cad-nli", "--skip-invalid")
    assert (result.exit_code, "out of step" in result.stderr) == (2, True)


def test_text_is_read_rightly_or_refused(pairs):
    save("stray.csv", "text,label\ncafé,x\n".encode() + b"th\xe9,y\n")
    assert "stray.csv:3: the text is not valid UTF-8" in pairs("import", "stray.csv", *FLAGS).stderr
    save("d.csv", "text,label\nТовар,x\nЦена,y\n".encode("cp1251"))
    assert "--encoding" in pairs("import", "d.csv", *FLAGS).stderr
    pairs("import", "d.csv", *FLAGS, "--encoding", "cp1251")
    assert load()[0].state == "Товар"


def test_edits_of_other_originals_make_no_pairs():
    texts = sentences(80)
    with pytest.raises(PairsError, match="out of step, or from different sets"):
        imported(rows_of(texts[:40], "bad", "neg"), originals=save("o.jsonl", rows_of(texts[40:], "good", "pos")))


def test_real_pairs_that_are_far_apart_are_in_step(public):
    for file in (public / "items").iterdir():
        rows = [{"text": item.text, "label": item.gold} for pair in pair_up(load(file)) for item in pair]
        assert len(halves(imported(rows, alternating=True, options=list({row["label"] for row in rows})).items)) == 25


@pytest.mark.parametrize(
    "content",
    [
        "good,bad\nThe lamps are on.,The lamps is on.\nThe rug is wet.,The rug are wet.\n",
        "text,label,edit,edit_label\nThe lamp is good,pos,The lamp is bad,neg\nA rug is ok,pos,A rug is off,neg\n",
    ],
)
def test_pairs_with_fixed_labels_are_suggested(pairs, content):
    assert pairs(*suggested(pairs, save("d.csv", content))).exit_code == 0
    assert [(a.gold, b.gold) for a, b in pair_up(load())] in ([("good", "bad")] * 2, [("pos", "neg")] * 2)
