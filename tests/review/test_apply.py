import csv
import json
import random
import shutil
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

import pairspec
from pairspec import apply_reviews, load
from pairspec.analysis.agreement import cohens_kappa
from pairspec.api.reviewing import review
from pairspec.authoring.editing import specfile
from pairspec.authoring.editing.specfile import SpecFile
from pairspec.items.item import pair_up
from tests.drafting.test_review import SPEC, TEMPLATE, waiting, write_answers, write_spec
from tests.review.returns import page, returned, snapshot, write_pairs

EDITS = """\
family: desk
question: Who?
options: {billing: Money., repair: Broken., sales: Orders., legal: Law.}
pairs:
  - state: It is about my invoice
    gold: billing
    draft: true
    edits:
      - {replace: invoice, with: toaster, gold: repair}
      - {replace: invoice, with: catalogue, gold: sales}
"""


def signed(path="items"):
    return {pair.id for pair in pair_up(load(path)) if pair.signed_off}


def relabelled(data, pair_id, **new):
    return [new.get(label, label) for pair in data["pairs"] if pair["id"] == pair_id for label in pair["labels"]]


@pytest.mark.parametrize("where", ["spec", "yaml", "json", "jsonl", "csv"])
def test_a_file_gives_the_same_bytes_as_the_terminal_and_twice_changes_nothing(pairs, where):
    write_spec(8, drafts=[2, 3, 6, 7], end=TEMPLATE * (where == "spec"))
    pairs("generate")
    if where != "spec":
        pairs("export", "--out", f"set.{where}")
        shutil.rmtree("specs"), shutil.rmtree("items"), Path("items").mkdir()
        Path(f"set.{where}").rename(f"items/set.{where}")
    before = snapshot()
    said = dict(
        zip(
            (f"desk-00{n}" for n in range(1, 8)),
            ["accept", "accept", "drop", "swap", "drop", "drop", "swap"],
            strict=True,
        )
    )
    file = returned(page(), "first", said)
    sitting = review(everything=True)
    for entry in (entry for entry in sitting.queue if entry.id in said):
        action = said[entry.id]
        sitting.relabel(entry, entry.golds[::-1]) if action == "swap" else getattr(sitting, action)(entry)
    sitting.finish()
    by_terminal = snapshot()
    for path, content in before.items():
        path.write_bytes(content)
    assert pairs("review", "--apply", file).stdout.startswith("2 accepted, 2 relabelled, 3 dropped.")
    assert snapshot() == by_terminal != before
    assert signed() == {"desk-001", "desk-002", "desk-004", "desk-007"}
    assert pairs("review", "--apply", file, "--apply", file).stdout.startswith("Nothing changed; 7 already in effect.")
    assert snapshot() == by_terminal


def test_a_spec_is_rewritten_as_often_for_many_decisions_as_for_few(monkeypatch):
    opened, document = [], specfile.Document
    monkeypatch.setattr(specfile, "Document", lambda *given: opened.append(1) or document(*given))
    write_spec(30, drafts=range(15))
    said = {f"desk-{n:03}": ["accept", "swap", "drop"][n % 3] for n in range(1, 31)}
    result = apply_reviews(returned(page(), "first", said))
    assert list(map(len, (result.accepted, result.relabelled, result.dropped, opened))) == [10, 10, 10, 2]


def test_ids_that_shift_when_a_draft_goes_do_not_misplace_a_decision():
    write_spec(3, drafts=[1, 2, 3])
    data = page()
    first = returned(data, "first", {"desk-001": "drop"})
    apply_reviews(first), apply_reviews(first)
    apply_reviews(returned(data, "second", {"desk-002": "accept"}))
    assert [(pair.a.text[:6], pair.signed_off) for pair in SpecFile(SPEC).pairs.values()] == [
        ("Case 2", True),
        ("Case 3", False),
    ]


def test_dropping_one_of_two_copies_twice_leaves_the_other():
    rows = write_pairs(1)
    copies = [row | {"id": f"q{row['id']}", "pair_id": "q"} for row in rows]
    Path("items/copy.json").write_text(json.dumps(copies))
    file = returned(page(), "first", {"p0": "drop"})
    apply_reviews(file), apply_reviews(file), shutil.rmtree(".pairs")
    with pytest.raises(pairspec.InputError, match="nothing here matches"):
        apply_reviews(file)
    assert [pair.id for pair in pair_up(load())] == ["q"]


def test_pairs_that_changed_meanwhile_are_skipped_each_time():
    write_pairs(5)
    file = returned(page(), "first", {"p0": "drop", "p1": "accept", "p2": "drop", "p3": "accept", "p4": "accept"})
    sitting = review(everything=True)
    sitting.accept(sitting.queue[2]), sitting.drop(sitting.queue[3])
    path = Path("items/set.jsonl")
    lines = path.read_text().replace("Order 0", "Order zero").splitlines()
    path.write_text("\n".join([*lines[:2], lines[2].replace('"gold": "refund"', '"gold": "swap"'), *lines[3:]]))
    for _ in range(2):
        reasons = {one.id: one.reason for one in apply_reviews(file).skipped}
        assert reasons.keys() == {"p0", "p1", "p2", "p3"} and signed() == {"p2", "p4"} and len(load()) == 8
        assert "labels have changed" in reasons["p1"] and "signed off since" in reasons["p2"]


def test_a_label_put_back_by_hand_is_not_changed_again():
    write_pairs(1)
    data, path = page(), Path("items/set.jsonl")
    apply_reviews(file := returned(data, "first", {"p0": relabelled(data, "p0", refund="swap")}))
    path.write_text(path.read_text().replace('"gold": "swap"', '"gold": "refund"'))
    assert apply_reviews(file).skipped and load()[0].gold == "refund"


@pytest.mark.parametrize("in_spec", [True, False])
@pytest.mark.parametrize("calls", [["first second"], ["first", "second"], ["second", "first", "second", "first"]])
def test_disputes_stay_open_in_whatever_order_the_files_come(pairs, calls, in_spec):
    write_spec(3)
    pairs("generate", *([] if in_spec else ["--out", "set.jsonl"]))
    if not in_spec:
        Path("items").mkdir(), pairs("export", "set.jsonl", "--out", "items/set.csv"), shutil.rmtree("specs")
    data = page()
    returned(data, "first", {"desk-001": "accept", "desk-002": "accept", "desk-003": {"comment": "Unclear."}})
    returned(data, "second", {"desk-001": "accept", "desk-002": "swap"})
    for call in calls:
        result = apply_reviews([f"{name}.json" for name in call.split()])
    assert signed() == {"desk-001"}
    assert [(one.id, sorted(one.decisions)) for one in result.disputed] == [("desk-002", ["first", "second"])]
    reasons = {entry["id"]: entry["reasons"] for entry in waiting(pairs)}
    assert reasons["desk-003"] == ["Comment from first: Unclear."] and "disagree" in reasons["desk-002"][0]
    # A new page settles it, and the old files do not open it again.
    apply_reviews(returned(page(everything=False), "third", {"desk-002": "accept"}))
    apply_reviews(["first.json", "second.json"])
    assert signed() == {"desk-001", "desk-002"}


def test_a_reviewer_may_change_their_mind_and_an_old_file_does_not_change_it_back(pairs):
    write_pairs(1)
    data = page()
    apply_reviews(old := returned(data, "first", {"p0": "accept"}))
    assert apply_reviews(returned(data, "first", {"p0": "swap"}, file="new.json", minute=5)).relabelled == ["p0"]
    assert "is older" in pairs("review", "--apply", old).stderr
    assert load()[0].gold == "deny" and signed() == {"p0"}


def test_two_people_with_one_name_stay_two():
    write_pairs(1)
    data = page()
    files = [returned(data, "first", {"p0": "accept"}), returned(data, "first ", {"p0": "drop"}, file="b.json")]
    assert sorted(apply_reviews(files).disputed[0].decisions) == ["first", "first (2)"]


def test_the_edits_of_one_original_share_its_label():
    SPEC.parent.mkdir(), SPEC.write_text(EDITS)
    data = page()
    both = {id: relabelled(data, id, billing="legal") for id in ("desk-001", "desk-001-2")}
    assert len(apply_reviews(returned(data, "first", both)).relabelled) == 2
    assert all(pair.signed_off for pair in SpecFile(SPEC).pairs.values()) and "draft" not in SPEC.read_text()
    SPEC.write_text(EDITS), shutil.rmtree(".pairs")
    result = apply_reviews(returned(data, "first", both | {"desk-001": "accept"}))
    assert [one.id for one in result.skipped] == ["desk-001"] and not SpecFile(SPEC).pairs["desk-001"].signed_off


def test_a_pair_that_cannot_be_saved_does_not_hold_up_the_rest():
    write_spec(4)
    text = SPEC.read_text().replace("edit: {replace: toaster", "edit: &e {replace: toaster", 1)
    SPEC.write_text(text.rpartition("edit:")[0] + "edit: *e\n")
    result = apply_reviews(returned(page(), "first", {f"desk-00{n}": "swap" for n in (1, 2, 3)}))
    assert sorted(result.relabelled) == ["desk-002", "desk-003"] and [one.id for one in result.skipped] == ["desk-001"]


def test_agreement_is_that_of_scikit_learn(pairs):
    write_pairs(40)
    data, draw = page(), random.Random(0)
    answers = {
        name: {pair["id"]: [draw.choice([x, x, x, "swap", None]) for x in pair["labels"]] for pair in data["pairs"]}
        for name in ("first", "second")
    }
    for name, own in answers.items():
        returned(
            data, name, dict.fromkeys(own, "accept") | {"p0": "drop" if name == "first" else "accept"}, answers=own
        )
    found = json.loads(pairs("review", "--apply", "first.json", "--apply", "second.json", "--format", "json").stdout)
    a, b = ([key for keys in own.values() for key in keys] for own in answers.values())
    both = [(x, y) for x, y in zip(a, b, strict=True) if x and y]
    assert found["agreement"] == [
        {"a": "first", "b": "second", "answered": len(both), "decided": 40, "same_decision": 39 / 40}
        | {"same_answer": sum(x == y for x, y in both) / len(both)}
        | {"kappa": pytest.approx(cohen_kappa_score(*zip(*both, strict=True)))}
    ]
    first = found["reviewers"][0]
    assert first["unsure"] == a.count(None) and first["as_labelled"] == pytest.approx(
        1 - a.count("swap") / first["answered"]
    )


def test_kappa_gives_no_credit_for_knowing_the_options():
    guesses = [(question, f"{question}{a}", f"{question}{b}") for question in "xyz" for a in "01" for b in "01"]
    assert cohens_kappa(guesses) == 0
    assert cohens_kappa([]) is None and cohens_kappa([("q", "a", "a")] * 3) is None


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-20], "cut short"),
        (lambda text: "", "cut short"),
        (lambda text: "[" * 5000, "not a saved review"),
        (lambda text: '{"runs": []}', "not a saved review"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "Upgrade"),
        (lambda text: text.replace('"page": "', '"page": "../'), "damaged"),
        (lambda text: text.replace('"relabel"', '"edit"'), "in decision 1"),
        (lambda text: text.replace('"relabel"', '"accept"'), "do not fit"),
        (lambda text: text.replace('"labels": ["', '"labels": ["x'), "not one of the options"),
        (lambda text: text.replace('"shown": [', '"shown": ["a"], "answer": ['), "damaged"),
        (lambda text: text.replace('"key": "', '"key": "0').replace('"p1"', '"z"'), "nothing here matches"),
    ],
)
def test_one_bad_file_stops_all(pairs, damage, message):
    write_pairs(2)
    data, before = page(), snapshot()
    good, bad = returned(data, "first", {"p0": "drop"}), returned(data, "second", {"p1": "swap"})
    bad.write_text(damage(bad.read_text()))
    result = pairs("review", "--apply", good, "--apply", bad)
    assert result.exit_code == 2 and "second.json: " in result.stderr and message in result.stderr
    assert snapshot() == before and not Path(".pairs").exists()


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(["", "drop", "deny", "\ud800", "accept"]),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=3,
)


def test_no_value_in_a_file_gives_a_traceback_or_an_unsound_set():
    write_pairs(2)
    sound = json.loads(returned(page(), "first", {"p0": "swap"}).read_text())

    @settings(max_examples=120)
    @given(st.sampled_from([*sound, *sound["decisions"][0], "comment"]), JSON)
    def check(name, value):
        write_pairs(2), shutil.rmtree(".pairs", ignore_errors=True)
        changed = {name: value} if name in sound else {"decisions": [sound["decisions"][0] | {name: value}]}
        Path("x.json").write_text(json.dumps(sound | changed))
        try:
            apply_reviews("x.json")
        except pairspec.InputError as error:
            assert str(error).startswith("x.json: ")
        assert len(load()) == 4 and review(everything=True).queue

    check()


def test_a_reviewers_text_stays_text_in_the_terminal(pairs):
    write_pairs(1)
    file = returned(page(), "a\x1b[2J\nb", {"p0": {"comment": "\x1b]0;x\x07\n9 accepted."}}, file="x.json")
    shown = pairs("review", "--apply", file).stdout
    assert "\x1b" not in shown and "\n9 accepted" not in shown and "9 accepted" in shown
    assert "the page itself" in pairs("review", "--apply", "review.html").stderr


def tick(path, marks, golds=()):
    rows = list(csv.DictReader(Path(path).read_text().splitlines()))
    with Path(path).open("w", newline="") as file:
        writer = csv.DictWriter(file, [*rows[0], "Signed off"])
        writer.writeheader()
        for row in rows:
            writer.writerow(
                row | {"Signed off": marks.get(row["id"], ""), "gold": dict(golds).get(row["id"], row["gold"])}
            )


def test_yes_in_an_exported_sheet_is_applied_or_else_pointed_out(pairs):
    write_pairs(4)
    pairs("export", "--out", "sheet.csv")
    marks = {"p0a": "yes", "p0b": "Yes ", "p1a": "x", "p1b": "TRUE", "p2a": "yes", "p3a": "no", "p3b": "no"}
    tick("sheet.csv", marks, {"p1a": "swap", "p3a": "swap"})
    for command in (["run", "-m", "first"], ["review", "--list"]):
        assert "--apply sheet.csv" in pairs(*command, "sheet.csv").stderr
    assert [entry["id"] for entry in waiting(pairs, "sheet.csv")] == ["p0", "p1", "p2"]
    result = pairs("review", "--apply", "sheet.csv")
    assert result.stdout.startswith("1 accepted, 1 relabelled.") and "sheet.csv:6: p2 was not signed" in result.stderr
    assert "p3: the labels differ" in result.stderr
    assert signed() == {"p0", "p1"} and load()[2].gold == "swap"
    shutil.rmtree(".pairs"), pairs("review", "sheet.csv", "--apply", "sheet.csv")
    assert signed("sheet.csv") == {"p0", "p1"}


def test_a_workbook_signs_off_the_spec_that_it_came_from(pairs):
    write_spec(2)
    pairs("generate"), pairs("export", "--out", "sheet.xlsx")
    workbook = openpyxl.load_workbook("sheet.xlsx")
    column = workbook.active.max_column + 1
    for row, value in enumerate(["signed_off", True, "yes"], 1):
        workbook.active.cell(row, column, value)
    workbook.save("sheet.xlsx")
    assert apply_reviews("sheet.xlsx").accepted == ["desk-001"] and signed() == {"desk-001"}


def test_yes_in_a_spec_is_applied_as_the_warning_says(pairs):
    write_spec(2, end="    signed_off: yes\n")
    assert f"--apply {SPEC}" in pairs("review", "--list").stderr
    assert apply_reviews(SPEC).accepted == ["desk-002"] and SpecFile(SPEC).pairs["desk-002"].signed_off


def test_the_page_is_the_same_but_for_its_labels_whatever_they_are():
    def blind(rows):
        Path("items/set.jsonl").write_text("\n".join(map(json.dumps, rows)))
        data = page()
        return data["questions"], [pair | {"labels": None} for pair in data["pairs"]]

    rows = write_pairs(60)
    other = [row | {"gold": {"deny": "refund", "refund": "deny"}[row["gold"]]} for row in rows[::-1]]
    assert blind(rows) == blind([row | {"options": row["options"][::-1]} for row in other])
    assert 18 < sum(pair["labels"][0] == "deny" for pair in page()["pairs"]) < 42


def test_what_cannot_be_saved_is_not_sent(pairs):
    write_spec(6, end=TEMPLATE)
    pairs("generate", "--pairs", 20)
    items = load()
    wrong = {item.id: "billing" if item.gold != "billing" else "sales" for item in (items[0], items[-1])}
    result = pairs("review", "--out", "review.html", *write_answers(items, wrong))
    assert "Wrote 1 pair " in result.stdout and "Left 1 off the page" in result.stderr
    assert pairs("review", "--out", SPEC, "--all").exit_code == 2
    assert "No page was written" in pairs("review", "--out", "other.html").stdout and not Path("other.html").exists()
