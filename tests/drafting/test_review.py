import csv
import json
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from pairspec.api.inputs import load
from pairspec.api.reviewing import review
from pairspec.authoring.editing.specfile import SpecFile
from pairspec.core.errors import PairsError
from pairspec.items.item import pair_up
from tests.standin.wire import Said

SPEC, ITEMS = Path("specs/desk.yaml"), Path("items/desk.yaml")
KEYS = ["billing", "repair", "sales"]
THINGS = ["invoice", "toaster", "catalogue"]
TEMPLATE = """\
templates:
  - name: sum
    state: "We were charged {{ n }} euros"
    facts: {n: {range: [1, 900]}}
    rules: [{when: "n > 500", gold: billing}, {gold: sales}]
"""


def write_spec(size=6, drafts=(), end=""):
    text = "# kept\nfamily: desk\nquestion: Who?\noptions: {billing: Money., repair: Broken., sales: Orders.}\npairs:\n"
    for n in range(1, size + 1):
        a, b = n % 3, (n + 1) % 3
        text += f"  - state: Case {n} is about my {THINGS[a]} again  # note {n}\n    gold: {KEYS[a]}\n"
        text += f"    edit: {{replace: {THINGS[a]}, with: {THINGS[b]}, gold: {KEYS[b]}}}\n"
        text += "    draft: true\n" * (n in drafts)
    SPEC.parent.mkdir(exist_ok=True)
    SPEC.write_text(text + end)


def right(entry):
    return "".join(str(KEYS.index(half.gold) + 1) for half in entry.halves)


def requests(path=ITEMS):
    return {item.id: (item.state, item.options) for item in load(path)}


def write_answers(items, wrong):
    for name in ("one", "two"):
        rows = [{"item_id": item.id, "key": wrong.get(item.id, item.gold)} for item in items]
        Path(f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return ["--answers", "one.jsonl", "--answers", "two.jsonl"]


def waiting(pairs, *arguments):
    return json.loads(pairs("review", "--list", "--format", "json", *arguments).stdout)["waiting"]


@pytest.fixture
def editor(monkeypatch):
    """Makes one replacement each time that it is opened."""

    def script(*replacements):
        Path("todo").write_text(json.dumps(replacements))
        code = (
            "import json, pathlib, sys; todo, file = map(pathlib.Path, ['todo', sys.argv[1]]);"
            "first, *rest = json.loads(todo.read_text()); todo.write_text(json.dumps(rest));"
            "file.write_text(file.read_text().replace(*first))"
        )
        monkeypatch.setenv("VISUAL", shlex.join([sys.executable, "-S", "-c", code]))

    return script


def test_nothing_gives_the_labels_away_before_the_answers(pairs):
    write_spec(drafts=[1])
    before = SPEC.read_text()
    screen = pairs("review", input="1").stdout
    assert "[toaster]" in screen and "[catalogue]" in screen and "labelled" not in screen
    assert SPEC.read_text() == before
    SPEC.write_text(before.replace("gold: repair", "gold: billing", 1))
    assert pairs("review", input="1").stdout == screen
    revealed = pairs("review", input="1?q").stdout
    assert "is labelled billing" in revealed and "you were unsure" in revealed


def test_the_written_half_is_not_always_first():
    write_spec(40)
    written = {entry["state"] for entry in SpecFile(SPEC).entries}
    assert 12 < sum(entry.halves[0].state in written for entry in review(everything=True).queue) < 28


def test_a_sign_off_reaches_the_report_and_lapses_on_a_change(pairs):
    write_spec(drafts=[2, 5])
    pairs("generate")
    assert pairs("review", input="12a12s").stdout.endswith(f"1 accepted; 1 left.\nUpdated {ITEMS}.\n")
    assert "signed off 1 of 6 pairs" in pairs("run", "-m", "first", "--full").stdout
    assert [entry["id"] for entry in waiting(pairs)] == ["desk-005"]
    SPEC.write_text(SPEC.read_text().replace("Case 2", "Case two"))
    assert waiting(pairs)[0]["reasons"] == ["It has changed since it was signed off."]


def test_relabelling_and_dropping_lose_no_stored_answer(pairs):
    write_spec(12, end=TEMPLATE)
    pairs("generate", "--seed", 7, "--pairs", 3)
    before, first = requests(), review(everything=True).queue[0]
    swapped = right(first)[::-1]
    assert pairs("review", "--all", input=f"{swapped}r12d").exit_code == 0
    assert requests() == {id: asked for id, asked in before.items() if "desk-002" not in id}
    pair = pair_up(load(ITEMS))[0]
    assert pair.signed_off and {half.state: half.gold for half in pair}[first.halves[0].state] == first.halves[1].gold
    updated = ITEMS.read_text()
    assert pairs("generate", "--seed", 7, "--pairs", 3).exit_code == 0 and ITEMS.read_text() == updated
    assert SPEC.read_text().count("# note") == 12


@pytest.mark.parametrize("asked", [False, True])
def test_a_dropped_draft_is_deleted_and_changes_no_other_pair(pairs, asked):
    write_spec(drafts=[4, 5, 6])
    pairs("generate")
    if asked:
        pairs("run", "-m", "first")
    before = load(ITEMS)
    pairs("review", input="12d")
    assert "Case 4" not in SPEC.read_text()
    assert load(ITEMS) == [item for item in before if "Case 4" not in item.text]
    assert [pair.id[-1] for pair in pair_up(load(ITEMS))] == list("12356")


def test_relabelling_asks_again_and_refuses_one_answer_for_both(pairs):
    write_spec(drafts=[1])
    screen = pairs("review", input="11r33r31").stdout
    assert "need different answers" in screen and "1 relabelled" in screen
    assert sorted(half.gold for half in SpecFile(SPEC).pairs["desk-001"]) == ["billing", "sales"]


def test_undo_restores_the_file(pairs):
    write_spec(drafts=[1, 2])
    before = SPEC.read_bytes()
    assert "Nothing changed; 2 left." in pairs("review", input="u12duq").stdout
    assert SPEC.read_bytes() == before


def test_ctrl_c_keeps_the_decisions_and_updates_the_items(pairs, monkeypatch):
    def keys():
        yield from "12a1"
        raise KeyboardInterrupt

    write_spec(drafts=[1, 2])
    pairs("generate")
    monkeypatch.setattr("pairspec.cli.review_screen._keys", keys)
    result = pairs("review", SPEC, "--format", "json")
    assert (result.exit_code, json.loads(result.stdout)["accepted"]) == (0, ["desk-001"])
    assert pair_up(load(ITEMS))[0].signed_off


def test_an_edit_is_validated_and_the_text_is_not_lost(pairs, editor):
    write_spec(drafts=[1])
    editor(["my toaster again", "a kettle once more"], ["replace: toaster", "replace: kettle"])
    screen = pairs("review", input="12eea").stdout
    assert "Not saved: `replace` must match exactly once" in screen and "1 accepted, 1 edited" in screen
    assert "  - state: Case 1 is about a kettle once more  # note 1\n" in SPEC.read_text()
    assert SpecFile(SPEC).pairs["desk-001"].signed_off


@pytest.mark.parametrize(
    "change", [["draft: true", "id: 3"], ["draft: true", "draft: ["], ["with: catalogue", 'with: "toaster "']]
)
def test_a_bad_edit_changes_nothing(pairs, editor, change):
    write_spec(drafts=[1])
    before = SPEC.read_text()
    editor(change)
    assert "Not saved" in pairs("review", input="12eq").stdout
    assert SPEC.read_text() == before


def test_a_pair_changed_meanwhile_is_not_signed_off():
    write_spec(drafts=[1, 2])
    sitting = review()
    SPEC.write_text(SPEC.read_text().replace("Case 1", "Case one"))
    with pytest.raises(PairsError, match="has changed"):
        sitting.accept(sitting.queue[0])
    sitting.accept(sitting.queue[1])
    assert "Case one" in SPEC.read_text()


def test_items_edited_by_hand_are_not_overwritten(pairs):
    write_spec(drafts=[1])
    pairs("generate")
    ITEMS.write_text(edited := ITEMS.read_text().replace("Case 3", "Case three"))
    assert "was edited by hand" in pairs("review", "items", input="12a").stderr
    assert ITEMS.read_text() == edited and SpecFile(SPEC).pairs["desk-001"].signed_off


@pytest.mark.parametrize(
    ("question", "keys", "golds"),
    [
        ("type: noul", "nyr", ["no", "yes"]),
        ("type: score\noptions: [0, 1, 2]", "20r", ["2", "0"]),
        (f"options: {[f'k{n:02}' for n in range(1, 41)]}", "99\n13\x7f2\n3\nr", ["k12", "k03"]),
    ],
)
def test_every_kind_of_question_can_be_answered(pairs, question, keys, golds):
    a, b = golds
    entry = {"state": "[bold]x\x1b[2J {{ y }}", "gold": b, "edit": {"replace": "x", "with": "z", "gold": a}}
    Path("f.yaml").write_text(f"family: f\nquestion: Q?\n{question}\npairs: [{json.dumps(entry)}]\n")
    (entry,) = review("f.yaml", everything=True).queue
    if [half.gold for half in entry.halves] == golds:
        Path("f.yaml").write_text(SpecFile(Path("f.yaml")).relabelled(entry.id, swap(entry)).text)
    screen = pairs("review", "f.yaml", "--all", input=keys).stdout
    assert "[bold]x\\x1b[2J" in screen and "\x1b" not in screen
    labels = {half.text: half.gold for half in SpecFile(Path("f.yaml")).items}
    assert [labels[half.text] for half in entry.halves] == golds


def swap(entry):
    a, b = entry.halves
    return {a.text: b.gold, b.text: a.gold}


@pytest.mark.parametrize("suffix", ["yaml", "json", "jsonl", "csv", "tsv"])
def test_items_without_a_spec_are_changed_in_place(pairs, editor, suffix):
    write_spec(drafts=range(1, 7))
    pairs("generate")
    pairs("export", "--out", path := Path(f"flat.{suffix}"))
    before, queue = load(path), review(path).queue
    editor(["again", "at last"])
    keys = f"12a{right(queue[1])[::-1]}r12d12es"
    assert "1 accepted, 1 relabelled, 1 edited, 1 dropped; 3 left." in pairs("review", path, input=keys).stdout
    after = pair_up(load(path))
    assert [(pair.id[-1], pair.signed_off) for pair in after] == [(n, n in "12") for n in "12456"]
    assert {half.text: half.gold for half in after[1]} == swap(queue[1])
    assert all(half.state.endswith("at last") for half in after[2])
    assert load(path)[-4:] == before[-4:]


def test_a_table_keeps_its_spelling(pairs):
    rows = ["My sheet", "ID;Pair ID;State;Question;Type;Gold;Notes"]
    rows += ['1;p;"é\r\nx";Q?;noul;yes;"a;b"', "2;p;é y;Q?;noul;no", "", '3;;"alone";Q?;noul;Y; 007']
    Path("t.csv").write_bytes("\r\n".join(rows).encode("utf-8-sig"))
    pairs("review", "t.csv", "--all", input="yna")
    mark = pair_up(load("t.csv"))[0].fingerprint
    rows[-1] = rows[-1].replace('"', "")
    endings = ["", ";signed_off", f";{mark}", f";;{mark}", "", ";"]
    assert Path("t.csv").read_bytes() == "\r\n".join(map(str.__add__, rows, endings)).encode("utf-8-sig")
    pairs("review", "t.csv", "--all", input="nr")
    assert list(csv.reader(Path("t.csv").read_text().splitlines(), delimiter=";"))[-1][5:7] == ["no", " 007"]
    assert "Nothing to review." in pairs("review", "t.csv", "--all").stdout


def test_a_draft_is_still_one_after_a_spreadsheet_saved_it(pairs):
    Path("t.csv").write_text("id,state,question,type,gold,draft\n1,x,Q?,noul,yes,TRUE\n2,y,Q?,noul,no,FALSE\n")
    assert [entry["id"] for entry in waiting(pairs, "t.csv")] == ["1"]
    pairs("review", "t.csv", input="ya")
    assert waiting(pairs, "t.csv") == []


def test_what_cannot_be_saved_says_why(pairs):
    write_spec(end=TEMPLATE)
    pairs("generate")
    pairs("export", "--out", "book.xlsx")
    item = load(ITEMS)[-1]
    answers = write_answers(load(ITEMS), {item.id: "repair"})
    assert "correct the template" in waiting(pairs, *answers)[0]["locked"]
    before = Path("book.xlsx").read_bytes()
    assert "is a workbook" in pairs("review", "book.xlsx", *answers, input="12ad").stdout
    assert "is a workbook" in pairs("review", "book.xlsx", "--all", input="12ad").output
    assert Path("book.xlsx").read_bytes() == before
    SPEC.unlink()
    assert "spec was not found" in waiting(pairs, *answers)[0]["locked"]


def test_doubts_come_first_and_a_sign_off_settles_them(pairs):
    write_spec(drafts=[1])
    pairs("generate")
    item = load(ITEMS)[7]
    answers = write_answers(load(ITEMS), {item.id: next(key for key in KEYS if key != item.gold)})
    assert [entry["id"] for entry in waiting(pairs, *answers)] == ["desk-004", "desk-001"]
    assert "against the gold" not in pairs("review", *answers, input="1").stdout
    assert "2 of 2 models answer against the gold" in pairs("review", *answers, input="12a").stdout
    assert "doubtful-label" not in pairs("lint", *answers).stdout
    assert [entry["id"] for entry in waiting(pairs, *answers)] == ["desk-001"]


def test_stored_runs_and_a_stored_judge_are_walked_through(pairs, standin):
    def brain(asked):
        key = next(key for key, thing in zip(KEYS, THINGS, strict=True) if thing in asked.state)
        return Said("sales" if asked.state.startswith("Case 3 is about my invoice") else key)

    standin.brain = brain
    write_spec()
    pairs("generate")
    pairs("run", "-m", "jev", "-m", "first")
    assert waiting(pairs) == []
    pairs("lint", "--judge", "jev")
    (entry,) = waiting(pairs)
    assert entry["id"] == "desk-003" and "jev answers 'sales'" in entry["reasons"][0]
    pairs("run", "-m", "tev", "-m", "jev", "--variant", "all")
    calls = len(standin.requests)
    assert [len(entry["reasons"]) for entry in waiting(pairs)] == [1]
    assert [len(entry["reasons"]) for entry in waiting(pairs, "--judge", "jev")] == [2]
    SPEC.write_text(SPEC.read_text().replace("# note 3", "\n    ignore: [doubtful-label]"))
    pairs("generate")
    assert waiting(pairs) == [] and len(standin.requests) == calls


def test_the_public_sets_doubtful_labels_come_first(pairs, public):
    shutil.copytree(public / "items", "items", copy_function=shutil.copyfile)
    Path("items").chmod(0o755)
    answers = [f"--answers={file}" for file in (public / "answers").iterdir()]
    ids = [entry["id"] for entry in waiting(pairs, *answers)]
    assert set(ids[:2]) == {"review_sentiment-021", "content_moderation-023"} and len(ids) <= 10
    pairs("review", *answers, input="12a")
    name = f"{ids[0].rpartition('-')[0]}.jsonl"
    mark = next(pair.fingerprint for pair in pair_up(load("items")) if pair.signed_off)
    text = Path("items", name).read_text()
    assert text.replace(f',"signed_off":"{mark}"', "") == (public / "items" / name).read_text()


AGREEING = """\
family: desk
question: Who?
options: {billing: Money., repair: Broken., sales: Orders.}
pairs:
  - state: Could someone ring me about my invoice
    edits:
      - {replace: ring, with: call, expect: same}
      - {replace: "me about", with: "me  about", expect: same}
"""


def test_a_pair_with_no_gold_is_reviewed_for_agreement(pairs):
    SPEC.parent.mkdir(exist_ok=True)
    SPEC.write_text(AGREEING)
    pairs("generate")
    shown = " ".join(pairs("review", "--all", input="11a12s").stdout.split())
    assert "(there is no label), as you found" in shown and "but your answers differ" in shown
    assert "is labelled" not in shown and "[<space>]" in shown
    assert [(pair.signed_off, pair.a.gold) for pair in pair_up(load(ITEMS))] == [(True, ""), (False, "")]


def test_relabelling_gives_an_agreeing_pair_one_gold(pairs):
    SPEC.parent.mkdir(exist_ok=True)
    SPEC.write_text(AGREEING)
    pairs("generate")
    assert "need the same answer" in pairs("review", "--all", input="12r12q").stdout
    pairs("review", "--all", input="11rq")
    assert {item.gold for item in load(ITEMS)} == {"billing"} and pair_up(load(ITEMS))[0].signed_off


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".yaml"])
def test_perturbed_inputs_can_be_accepted_labelled_edited_and_dropped(pairs, suffix):
    Path("mail.txt").write_text("Could someone look at my latest statement?\n")
    out = Path(f"same{suffix}")
    asking = ["--question", "Who?", *(f"--option={key}" for key in KEYS)]
    assert pairs("perturb", "mail.txt", "--out", out, "--per-input", 4, *asking).exit_code == 0
    sitting = review(out, everything=True)
    first, second, third, fourth = sitting.queue
    sitting.accept(first)
    sitting.relabel(second, ["billing", "billing"])
    sitting.edit(third, sitting.source(third).replace("latest", "newest"))
    sitting.drop(fourth)
    left = pair_up(load(out))
    assert [(pair.signed_off, pair.b.gold) for pair in left] == [(True, ""), (True, "billing"), (False, "")]
    assert "newest" in left[2].a.state
    assert "would be lost" in pairs("perturb", "mail.txt", "--out", out, *asking).stderr
