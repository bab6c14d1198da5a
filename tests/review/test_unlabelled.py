import json
from pathlib import Path

import pandas as pd
import pytest

import pairspec
from tests.review.returns import page, returned

ASK = ["--unlabelled", "--question", "Which team?", "--option", "billing=Money.", "--option", "repair=Broken."]


@pytest.mark.parametrize("out", ["items/inbox.yaml", "items/inbox.csv", "items/inbox.jsonl"])
def test_inputs_are_labelled_by_review_and_only_then_run(pairs, out):
    Path("inbox.txt").write_text("My invoice is wrong\n\nThe toaster smokes\nHello\nasdf\n")
    assert "4 with no label" in pairs("import", "inbox.txt", *ASK, "--out", out).stdout
    assert "no labelled items" in pairs("run", "-m", "first").stderr
    assert pairs("lint").exit_code == 0
    data = page(everything=False)
    first = returned(data, "first", {"inbox-1": ["billing"], "inbox-2": ["repair"], "inbox-3": ["billing"]})
    second = returned(data, "second", {"inbox-1": ["billing"], "inbox-3": ["repair"], "inbox-4": {"action": "drop"}})
    second.write_text(second.read_text().replace('"answers": ["?"]', '"answers": []'))
    result = pairspec.apply_reviews([first, second])
    assert (sorted(result.labelled), result.dropped) == (["inbox-1", "inbox-2"], ["inbox-4"])
    assert [one.id for one in result.disputed] == ["inbox-3"] and result.reviewers[0].as_labelled is None
    run = pairs("run", "-m", "first", "--format", "json")
    assert json.loads(run.stdout)["items"] == 2 and "Left out 1 input with no label" in run.stderr
    before = Path(out).read_bytes()
    assert len(pairspec.apply_reviews([first, second]).unchanged) == 3 and Path(out).read_bytes() == before
    assert "would be lost" in pairs("import", "inbox.txt", *ASK, "--out", out).stderr
    screen = pairs("review", input="a2").stdout
    assert "first: " in screen and "Labelled inbox-3 as repair" in screen and "1 labelled; 0 left" in screen
    assert [item.gold for item in pairspec.load()] == ["billing", "repair", "repair"]


def test_one_key_labels_an_input_and_the_options_keep_their_order(pairs):
    Path("inbox.txt").write_text("one\ntwo\nthree\nfour\n")
    pairs("import", "inbox.txt", *ASK[:3], "--option", "positive,negative")
    screen = pairs("review", input="2u1?d2").stdout
    assert screen.index("1 positive") < screen.index("2 negative")
    assert not any(words in screen for words in ("is labelled", "ccept", "elabel"))
    assert "2 labelled, 1 dropped; 1 left" in screen
    assert [(item.state, item.gold) for item in pairspec.load()] == [("one", "positive"), ("four", "negative")]


def test_an_input_can_be_edited_before_it_has_a_label(pairs, monkeypatch):
    Path("inbox.txt").write_text("Call Maria about the invoice\n")
    pairs("import", "inbox.txt", *ASK)
    monkeypatch.setattr("click.edit", lambda text, **_: text.replace("Maria", "me"))
    assert "1 labelled, 1 edited" in pairs("review", input="e1").stdout
    assert [(item.state, item.gold) for item in pairspec.load()] == [("Call me about the invoice", "billing")]


def test_one_split_can_be_labelled_alone_and_then_passes_lint(pairs):
    words = ("kettle", "toaster", "blender", "heater", "printer", "monitor")
    Path("inbox.csv").write_text("n,body\n" + "".join(f"{n},{word} \n" for n, word in enumerate(words)))
    pairs("import", "inbox.csv", "--state", "body", *ASK[:3], "--option", "positive,negative")
    assert pairspec.review_page("dev.html", split="dev").unpaired == 3
    assert "3 labelled; 0 left" in pairs("review", "--split", "test", input="121").stdout
    assert [item.extra["split"] for item in pairspec.load()] == ["test"] * 3
    assert "Nothing to review in the test split" in pairs("review", "--split", "test").stdout
    assert [finding.rule for finding in pairspec.lint().findings] == ["too-few-pairs"]


def test_a_specs_pairs_are_reviewed_by_the_split_of_their_items(pairs):
    pairspec.init()
    command = ("review", "specs/ticket_triage.yaml", "--all", "--list", "--format", "json", "--split")
    for split in ("dev", "test"):
        listed = {entry["id"] for entry in json.loads(pairs(*command, split).stdout)["waiting"]}
        own = pairspec.load("items/ticket_triage.yaml", split=split)
        assert {item.pair_id for item in own if not item.group} <= listed <= {item.pair_id for item in own}
    Path("items/ticket_triage.yaml").unlink()
    assert "with no split yet. Run `pairs generate`" in pairs(*command, "test").stderr


def test_a_partly_labelled_table_keeps_its_labels_and_its_line_numbers(pairs):
    Path("t.csv").write_text("text,team,lang\none,billing,en\ntwo,,de\nthree,repair,en\n,,fr\n")
    arguments = ["import", "t.csv", "--state", "text", "--label", "team", "--keep", "lang", *ASK[:3]]
    assert "t.csv:5: 'text' is empty" in pairs(*arguments).stderr
    assert "3 items to items/t.yaml, 1 with no label" in pairs(*arguments, "--skip-invalid").stdout
    assert [(item.gold, set(item.extra)) for item in pairspec.load()] == [
        (gold, {"lang", "split"}) for gold in ("billing", "repair")
    ]
    assert "--unlabelled" in pairs("import", "t.csv", "--state", "text", *ASK[1:]).stderr
    assert "--option" in pairs("import", "t.csv", "--state", "text", *ASK[:3]).stderr
    assert "among: text, team, lang. Check" in pairs("import", "t.csv", "--state", "body", *ASK).stderr
    assert "without --pair-by" in pairs(*arguments, "--pair-by", "lang").stderr


def test_a_data_frame_and_a_yes_or_no_question():
    frame = pd.DataFrame({"body": ["Win now", "Lunch?"], "spam": ["yes", None]})
    result = pairspec.import_unlabelled(frame, state="body", label="spam", question="Spam?", type="noul")
    assert [item.gold for item in result.items] == ["yes", "?"] and result.unlabelled == 1


def test_a_question_mark_is_still_an_error_in_a_pair_and_a_label_where_it_is_an_option():
    row = {"state": "x", "question": "Q", "gold": "?"}
    Path("a.json").write_text(json.dumps([row | {"id": 1, "options": ["?", "!"]}]))
    assert pairspec.load("a.json")[0].gold == "?"
    halves = [row | {"id": n, "pair_id": "p", "options": ["a", "b"], "gold": gold} for n, gold in enumerate("a?")]
    Path("b.json").write_text(json.dumps(halves))
    with pytest.raises(pairspec.InputError, match="not one of the options"):
        pairspec.load("b.json")


def test_a_split_is_kept_whichever_row_first_has_one():
    rows = [{"text": "no split here"}, *({"text": f"message {n}", "split": "dev"} for n in range(20))]
    result = pairspec.import_unlabelled(rows, state="text", question="Spam?", type="noul")
    assert {item.extra["split"] for item in result.items[1:]} == {"dev"}


def test_an_input_from_dev_stays_there_when_only_other_rows_give_a_split():
    ask, texts = {"state": "text", "question": "Spam?", "type": "noul"}, [f"message {n}" for n in range(20)]
    pairspec.import_unlabelled([{"text": text, "split": "dev"} for text in texts], out="items/old.yaml", **ask)
    rows = [{"text": "something else", "split": "test"}, *({"text": text} for text in texts)]
    result = pairspec.import_unlabelled(rows, out="items/new.yaml", **ask)
    assert [item.extra["split"] for item in result.items] == ["test", *["dev"] * 20]
