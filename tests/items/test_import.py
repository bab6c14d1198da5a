import json
import sys
from collections import Counter
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest

from pairspec.api.importing import import_items
from pairspec.api.inputs import load
from pairspec.core.errors import PairsError
from pairspec.items.item import Option, pair_up
from tests.items.samples import save

PLAIN = {"state": "text", "label": "label", "question": "Q?"}
FLAGS = ["--state", "text", "--label", "label", "--question", "Q?"]


def imported(content, **settings):
    return import_items(save("d.jsonl" if isinstance(content, list) else "d.csv", content), **PLAIN | settings)


def halves(items):
    return [(a.state, b.state) for a, b in pair_up(items)]


def test_flags_turn_a_table_into_items(pairs):
    save(
        "my data.csv",
        b'\xef\xbb\xbfText,Label,lang\r\n"late,\r\nunused",None,en\r\nb,NA,de\r\nc,null,\r\nd,none,en\r\n',
    )
    result = pairs("import", "my data.csv", *FLAGS, "--keep", "lang")
    assert result.stdout.splitlines() == [
        "Wrote 4 items (0 pairs, 4 unpaired) from 4 rows to items/my_data.yaml.",
        "Labels found: None (2), NA (1), null (1).",
    ]
    assert "No pairs were made" in result.stderr
    items = load()
    assert [item.gold for item in items] == ["None", "NA", "null", "None"]
    first = items[0]
    assert (first.id, first.state, first.keys) == ("my_data-2", "late,\r\nunused", ["NA", "None", "null"])
    assert [item.extra.get("lang") for item in items] == ["en", "de", None, "en"]


def test_flags_override_a_task_file(pairs):
    save("t.yaml", "state: text\nlabel: y\nquestion_column: q\nlabels: {0: bad, 1: good}\n")
    save("d.csv", "text,label\na,1.0\nb,0\n")
    flags = ["--label", "label", "--question", "Q?", "--option", "good=A = fine", "--option", "bad"]
    result = pairs("import", "d.csv", "--task", "t.yaml", *flags, "--out", "o.csv", "--format", "json")
    assert json.loads(result.stdout) == {
        "out": "o.csv",
        "rows": 2,
        "items": 2,
        "pairs": 0,
        "labels": {"good": 1, "bad": 1},
        "unpaired": [],
        "skipped": [],
    }
    a, b = load("o.csv")
    assert (a.family, a.options, a.gold, b.gold) == ("t", (Option("good", "A = fine"), Option("bad")), "good", "bad")


def test_bad_rows_stop_the_import_unless_skipped(pairs):
    save("d.csv", "text,label\na,x\nb,\n,y\nc,y\n")
    refused = pairs("import", "d.csv", *FLAGS)
    assert (refused.exit_code, Path("items").exists()) == (2, False)
    skipped = pairs("import", "d.csv", *FLAGS, "--skip-invalid")
    for result in (refused, skipped):
        assert "d.csv:3: 'label' is empty. Fill it in.\nd.csv:4: 'text' is empty." in result.stderr
    assert [item.id for item in load()] == ["d-2", "d-5"]


def test_nothing_is_overwritten_unasked(pairs):
    save("d.csv", "text,label\na,x\nb,y\n")
    assert [pairs("import", "d.csv", *FLAGS, *more).exit_code for more in ([], [], ["--force"])] == [0, 2, 0]
    assert "is an input" in pairs("import", "d.csv", *FLAGS, "--force", "--out", "d.csv").stderr


def test_a_shared_column_links_an_original_to_each_edit(pairs):
    save("d.csv", "text,label,set\no,x,1\nalone,x,2\ne1,y,1\ne2,z,1\nsame,x,1\no,y,1\nblank,y,\n")
    result = pairs("import", "d.csv", *FLAGS, "--pair-by", "set", "--skip-invalid")
    items = load()
    assert halves(items) == [("o", "e1"), ("o", "e2"), ("o", "same")]
    assert [item.expect for item in items[:6:2]] == ["flip", "flip", "same"]
    assert sorted(Counter(item.cluster for item in items).values()) == [1, 1, 6]
    assert result.stderr.splitlines() == [
        "d.csv:7: this row and its original (line 2) have the same input. Edit one.",
        "1 row left out.",
        "d.csv:3: kept unpaired: found no other row with the set '2'.",
        "d.csv:8: kept unpaired: 'set' is empty.",
        "2 rows kept unpaired.",
        "1 edit kept the label, so such pairs are marked `expect: same`.",
    ]
    assert [(item.id, item.pair_id) for item in items[:4]] == [
        ("d-2", "d-2+4"),
        ("d-4", "d-2+4"),
        ("d-2@5", "d-2+5"),
        ("d-5", "d-2+5"),
    ]


def test_two_columns_in_a_row_are_a_pair():
    table, settings = "text,label,t2,l2\na,x,b,y\nc,x,c,y\n", {"edited_state": "t2", "edited_label": "l2"}
    with pytest.raises(PairsError, match=r"d\.csv:3: the two halves have the same input"):
        imported(table, limit=1, **settings)
    result = imported(table, skip_invalid=True, **settings)
    assert [(item.id, item.pair_id) for item in result.items] == [("d-2", "d-2"), ("d-2-edit", "d-2")]
    assert ([note.line for note in result.skipped], result.unpaired) == ([3], [])


def test_a_column_names_the_original():
    result = imported("n,text,label,of\n2,e,y,1\n1,o,x,\n3,lost,y,9\n4,self,x,4\n", id="n", original="of")
    assert (halves(result.items), [item.id for item in result.items]) == ([("o", "e")], ["1", "2", "4", "3"])
    assert [note.line for note in result.unpaired] == [4, 5]


def test_a_skipped_row_shifts_no_edit_onto_another_original():
    originals = save("o.csv", "text,label\na,x\nb,\nc,x\n")
    result = imported("text,label\na1,\na2,y\nb1,y\nb2,y\nc1,y\nc2,y\n", originals=originals, skip_invalid=True)
    assert halves(result.items) == [("a", "a2"), ("c", "c1"), ("c", "c2")]
    assert (len(result.skipped), len(result.unpaired)) == (2, 2)
    with pytest.raises(PairsError, match="do not divide evenly"):
        imported("text,label\na1,y\nb1,y\n", originals=originals, skip_invalid=True)


@pytest.mark.parametrize("labels", ["a|c", '"a, c"', "\"['a', 'c']\"", "[0 2]", '"0,2"'])
def test_a_multi_label_row_asks_about_each_label(labels):
    settings = {"multi_label": True, "options": "a|b|c", "numbered_from": 0, "question": "Is it {label}? {x}"}
    items = imported(f"text,label\none,{labels}\ntwo,\n", **settings).items
    assert [item.gold for item in items] == ["yes", "no", "yes", "no", "no", "no"]
    assert {(item.type, item.state, item.group) for item in items[:3]} == {("noul", "one", "d-2")}
    assert (items[1].question, items[1].extra["label"]) == ("Is it b? {x}", "b")


def test_multi_label_rows_pair_on_the_labels_that_flip():
    result = imported("text,label,set\no,a|b,1\ne,a,1\n", multi_label=True, question="{label}?", pair_by="set")
    assert ([a.extra["label"] for a, _ in pair_up(result.items)], len(result.items), result.unpaired) == (["b"], 4, [])


@pytest.mark.parametrize("choices", [["red", "blue"], "red|blue", {"label": ["A", "B"], "text": ["red", "blue"]}])
@pytest.mark.parametrize("label", ["b", "blue"])
def test_each_row_may_have_its_own_options(choices, label):
    [item] = imported([{"text": "sky", "label": label, "c": choices}], choices="c").items
    assert (item.options, item.gold) == ((Option("A", "red"), Option("B", "blue")), "B")


def test_a_limit_takes_nested_samples_of_whole_pairs():
    table = "text,label,set\n" + "".join(f"a{n},x,{n}\nb{n},y,{n}\n" for n in range(30))
    small, large = (halves(imported(table, pair_by="set", limit=limit).items) for limit in (5, 10))
    assert (len(small), len(large)) == (5, 10)
    assert set(small) < set(large)


@pytest.mark.parametrize(
    ("content", "settings", "expected"),
    [
        ("body,label\na,x\n", {}, "there is no column 'text' among: body, label"),
        ([{"body": "a", "label": "x"}], {}, "there is no column 'text' among: body, label"),
        ("text,label\n", {}, "no rows found"),
        ("text,label\na,x\n", {}, "the labels in 'label' come to 1"),
        ("text,label\na,1\n", {"options": "x|y"}, "d.csv:2: the label 1 is not an option. Map numbers with"),
        ("text,label,c\na,1,1|2\n", {"choices": "c"}, "Map numbers with"),
        ("text,label\na,-1\n", {"options": "x|y", "numbered_from": 0}, "the label -1 is not from 0 to 1"),
        ("text,label\na,goood\n", {"options": "good|bad"}, "Did you mean 'good'?"),
        ("text,label\na,6\n", {"options": "x|y", "score_range": (1, 5)}, "the rating 6 is not from 1 to 5"),
        ("text,label,n\na,x,1\nb,y,1\n", {"id": "n"}, "d.csv:3: the id '1' is also used at d.csv:2"),
        ([{"text": "a", "label": ["x", "y"]}], {"options": "x|y"}, "Set `multi_label`"),
        ("text,label\na,x\nb,y\nc,x\n", {"alternating": True}, "3 rows cannot alternate"),
        ("text,label\na,x\nb,b,y\nc,c,x\nd,y\n", {"alternating": True, "skip_invalid": True}, "with no name"),
        ("text,label,text,label\na,x,b,y\n", {}, "the column 'text' is given twice. Rename"),
        ("", {"options": {"x": "a,y=b"}}, "there is one option"),
        ("", {"multi_label": True}, "Put {label} or {description} in `question`"),
        ("", {"pair_by": "a", "original": "b"}, "do not go together"),
        ("", {"type": "score"}, "a score needs `options`"),
        ("", {"keep": "gold"}, "a field of every item"),
        ("", {"lable": "x"}, "Did you mean 'label'?"),
        ("", {"task": "sst-2"}, "Did you mean 'sst2'?"),
    ],
)
def test_a_mistake_is_named(content, settings, expected):
    with pytest.raises(PairsError) as caught:
        imported(content, **settings)
    assert expected in str(caught.value)


def test_a_fault_in_a_task_file_has_its_line(pairs):
    save("t.yaml", "state: text\nlabel: label\nquestoin: Q\n")
    assert "t.yaml:3: 'questoin' is not a key here" in pairs("import", "d.csv", "--task", "t.yaml").stderr


BELEBELE = {f"mc_answer{number}": text for number, text in enumerate(["Ann", "Bo", "Cy", "Di"], 1)}
# Made-up rows with each set's columns, and the gold that they should get.
SHIPPED = {
    "sst2": ({"idx": 0, "sentence": "a dull hour", "label": 0}, "negative"),
    "imdb": ({"text": "I loved it.", "label": 1}, "positive"),
    "banking77": ({"text": "Where is my card?", "label": 11}, "card_arrival"),
    "anli": ({"uid": "u", "premise": "It rains.", "hypothesis": "It is dry.", "label": 2}, "contradiction"),
    "boolq": ({"question": "is it wet", "passage": "It rains.", "answer": True}, "yes"),
    "mmlu": ({"question": "1 + 1?", "subject": "sums", "choices": ["3", "2", "1", "0"], "answer": 1}, "B"),
    "belebele": (
        {"flores_passage": "Cy won.", "question": "Who?", "correct_answer_num": "3", "dialect": "eng_Latn"} | BELEBELE,
        "C",
    ),
    "goemotions": ({"text": "Wow!", "labels": [0, 26], "id": "e"}, "yes"),
    "stsb": ({"sentence1": "A cat naps.", "sentence2": "A cat rests.", "label": 3.6}, "near_same"),
    "cad-sentiment": ({"Text": "Fine.", "Sentiment": "Positive", "batch_id": 1}, "positive"),
    "cad-nli": ({"sentence1": "It rains.", "sentence2": "It is cold.", "gold_label": "neutral"}, "neutral"),
}


@pytest.mark.parametrize("task", SHIPPED)
def test_a_shipped_task_imports_rows_with_its_columns(pairs, task):
    record, gold = SHIPPED[task]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist([record]), "d.parquet")
    assert pairs("import", "d.parquet", "--task", task).exit_code == 0
    assert load()[0].gold == gold
    assert import_items(save("d.jsonl", [record]), task).items == load()
    assert task in pairs("import", "--help").stdout


def test_what_the_shipped_tasks_make():
    made = {task: import_items(save("d.jsonl", [record]), task).items for task, (record, _) in SHIPPED.items()}
    assert (made["stsb"][0].type, made["stsb"][0].extra["gold_score"]) == ("score", 3.6)
    assert [item.extra["label"] for item in made["goemotions"] if item.gold == "yes"] == ["admiration", "surprise"]
    assert (len(made["goemotions"]), len(made["banking77"][0].options), made["mmlu"][0].family) == (28, 77, "sums")


def test_ratings_go_onto_the_scale_of_levels():
    items = imported("text;label\na;1\nb;2\nc;4,5\n", options="low|mid|high", score_range=(1, 5)).items
    assert [(item.gold, item.extra["gold_score"]) for item in items] == [("low", 0), ("mid", 0.5), ("high", 1.75)]


def test_a_data_set_s_own_label_names_beat_the_order_of_options():
    features = {"label": {"names": ["pos", "neg"], "_type": "ClassLabel"}}
    metadata = {"huggingface": json.dumps({"info": {"features": features}})}
    pyarrow.parquet.write_table(pyarrow.table({"text": ["Good."], "label": [0]}, metadata=metadata), "d.parquet")
    assert import_items("d.parquet", "imdb").items[0].gold == "positive"


def test_a_damaged_parquet_file_is_refused(pairs):
    assert "not readable Parquet" in pairs("import", save("d.parquet", "PAR1"), *FLAGS).stderr


@pytest.mark.parametrize(
    ("source", "module", "extra"), [("d.parquet", "pyarrow", "parquet"), (".", "datasets", "datasets")]
)
def test_a_missing_extra_is_named(pairs, monkeypatch, source, module, extra):
    monkeypatch.setitem(sys.modules, module, None)
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    assert f"pip install '.[{extra}]'" in pairs("import", source, *FLAGS).stderr


@pytest.mark.local
@pytest.mark.parametrize("layout", ["saved", "files"])
def test_a_data_set_folder(pairs, monkeypatch, project, layout):
    import datasets

    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", project / "cache")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    features = datasets.Features(text=datasets.Value("string"), label=datasets.ClassLabel(names=["no", "ok"]))
    data = datasets.Dataset.from_dict({"text": ["a", "b"], "label": [1, 0]}, features)
    splits = datasets.DatasetDict(train=data.select([1]), test=data)
    if layout == "saved":
        splits.save_to_disk("set")
    else:
        for name, split in splits.items():
            split.to_parquet(f"set/{name}.parquet")
    assert "has the splits train, test" in pairs("import", "set", *FLAGS).stderr
    assert pairs("import", "set", *FLAGS, "--split", "dev").exit_code == 2
    assert pairs("import", "set", *FLAGS, "--split", "test").exit_code == 0
    assert [(item.state, item.gold) for item in load()] == [("a", "ok"), ("b", "no")]


def test_the_counterfactually_augmented_data(pairs, shared_data):
    cad = shared_data / "cad"
    sentiment = pairs("import", cad / "sentiment_dev_paired.tsv", "--task", "cad-sentiment")
    originals = ["--originals", cad / "nli_dev_original.tsv"]
    nli = pairs("import", cad / "nli_dev_revised_hypothesis.tsv", *originals, "--task", "cad-nli")
    assert (sentiment.stderr, nli.stderr) == ("", "")
    found = pair_up(load())
    assert Counter(a.family for a, _ in found) == {"cad-sentiment": 245, "cad-nli": 400}
    assert len({a.cluster for a, _ in found}) == 245 + 200
    assert all(a.state["sentence1"] == b.state["sentence1"] for a, b in found if a.family == "cad-nli")


@pytest.mark.parametrize("number", [{"limit": 0}, {"limit": -1}, {"dev": -1}])
def test_a_sample_of_no_rows_is_refused(number):
    rows = [{"text": f"row {n}", "label": "ab"[n % 2]} for n in range(6)]
    with pytest.raises(PairsError, match="at least"):
        import_items(rows, state="text", label="label", question="Which?", **number)
