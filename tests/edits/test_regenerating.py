"""No edit to a spec or a sheet moves an input from dev to test, changes another pair, or misplaces an answer."""

import json
import random
import shutil
from collections import Counter
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import pairspec

KEYS = ["refund", "deny", "escalate", "wait", "repair"]
TEMPLATE = {
    "name": "days",
    "pairs": 4,
    "state": "{{ who }} sent it back after {{ days }} days.",
    "facts": {"days": {"range": [1, 90]}},
    "fill": {"who": list("ABCDEFGH")},
    "rules": [{"when": "days > 30", "gold": "deny"}, {"gold": "refund"}],
}
FLAGS = ["--state", "text", "--label", "label", "--question", "Which?", "--force"]


def sentence(number):
    draws = random.Random(number)
    return " ".join("".join(draws.choices("abcdefghijklmnop", k=6)) for _ in range(9))


def entry(number):
    before, after = random.Random(number).sample(KEYS, 2)
    return {
        "state": f"{sentence(number)} OLD",
        "gold": before,
        "edit": {"replace": "OLD", "with": "NEW", "gold": after},
    }


def generate(entries, family="shop", **more):
    Path("specs").mkdir(exist_ok=True)
    document = {"family": family, "question": "Which?", "options": KEYS, "pairs": entries, **more}
    Path("specs/shop.yaml").write_text(yaml.safe_dump(json.loads(json.dumps(document)), sort_keys=False))
    pairspec.generate()
    return pairspec.load(f"items/{family}.yaml")


def inputs(path, split):
    return {item.text for item in pairspec.load(path, split=split)}


def placed(items):
    return {item.text: (item.id.partition("-")[2], item.options) for item in items}


def corrected(entries):
    return [one | {"state": "corrected " + one["state"].partition(" ")[2]} for one in entries]


ENTRIES = list(map(entry, range(40)))
EDITS = {
    "delete": lambda entries: entries[1:],
    "insert": lambda entries: [entry(100), *entries],
    "move": lambda entries: [*entries[1:], entries[0]],
    "reverse": lambda entries: entries[::-1],
    "relabel": lambda entries: [
        entries[0] | {"gold": "wait", "edit": entries[0]["edit"] | {"gold": "deny"}},
        *entries[1:],
    ],
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_changes_no_other_pair_and_no_split(edit):
    before = placed(generate(ENTRIES, templates=[TEMPLATE]))
    dev = inputs("items", "dev")
    after = placed(generate(EDITS[edit](ENTRIES), templates=[TEMPLATE]))
    assert {text: after[text] for text in after if text in before} == {t: before[t] for t in before if t in after}
    assert len(before.keys() - after.keys()) == 2 * (edit == "delete")
    assert dev.isdisjoint(inputs("items", "test")) and len(dev & inputs("items", "dev")) >= len(dev) - 2


def test_a_renamed_family_keeps_its_inputs_numbers_orders_and_split():
    before = placed(generate(ENTRIES, templates=[TEMPLATE]))
    dev = inputs("items", "dev")
    assert placed(generate(ENTRIES, "store", templates=[TEMPLATE])) == before
    Path("items/shop.yaml").unlink()
    assert placed(generate(ENTRIES, "store", templates=[TEMPLATE])) == before
    assert inputs("items", "dev") == dev


def test_a_corrected_word_keeps_the_pair_where_it_was():
    def by_id():
        return {item.id: (item.options, item.gold) for item in pairspec.load("items", split="dev")}

    generate(ENTRIES)
    before = by_id()
    generate(corrected(ENTRIES)[::-1])
    assert by_id() == before


def test_a_dev_pair_that_is_removed_and_put_back_returns_to_dev():
    generate(ENTRIES)
    dev = inputs("items", "dev")
    generate([entry(100), entry(101)])
    generate([*map(entry, range(200, 230)), *(one for one in ENTRIES if one["state"] in dev)])
    assert dev <= inputs("items", "dev")


def test_a_pair_moved_to_another_spec_keeps_its_split():
    generate(ENTRIES)
    dev = inputs("items", "dev")
    moved = [one for one in ENTRIES if one["state"] in dev]
    Path("specs/other.yaml").write_text(
        json.dumps({"family": "other", "question": "Which?", "options": KEYS, "pairs": moved})
    )
    generate([one for one in ENTRIES if one not in moved])
    assert inputs("items", "dev") == dev


def test_a_first_draw_is_even_and_follows_content_alone():
    items = generate(ENTRIES)
    assert Counter(item.extra.get("split") for item in items) == {"dev": 40, "test": 40}
    dev = inputs("items", "dev")
    shutil.rmtree("items")
    generate(ENTRIES[::-1], "store")
    assert inputs("items", "dev") == dev


@settings(max_examples=12)
@given(st.lists(st.lists(st.integers(0, 29), min_size=2, max_size=14, unique=True), min_size=2, max_size=4))
def test_any_history_of_edits_keeps_dev_out_of_test_and_ids_in_place(versions):
    shutil.rmtree("items", ignore_errors=True)
    ever_dev, before = set(), {}
    for numbers in versions:
        items = generate(list(map(entry, numbers)))
        assert ever_dev.isdisjoint(item.text for item in items if item.extra["split"] == "test")
        ever_dev |= {item.text for item in items if item.extra["split"] == "dev"}
        assert all(before.get(text, place) == place for text, place in placed(items).items())
        before = placed(items)


def test_pairs_added_one_by_one_at_the_top_stay_balanced():
    entries = []
    for number in range(25):
        items = generate(entries := [entry(number), *entries])
    positions = Counter(item.keys.index(item.gold) for item in items)
    assert max(positions.values()) - min(positions.values()) <= 2 and len(positions) == len(KEYS)


def sheet(numbers, fix=""):
    rows = [f"{fix}{sentence(n)} {word},{label}" for n in numbers for word, label in (("OLD", "x"), ("NEW", "y"))]
    Path("d.csv").write_text("\n".join(["text,label", *rows]) + "\n")


@pytest.mark.parametrize("flags", [[], ["--alternating"]])
@pytest.mark.parametrize(("numbers", "fix"), [(range(1, 40), ""), ([99, *range(40)], ""), (range(39, -1, -1), "A")])
def test_importing_again_keeps_ids_and_the_split(pairs, flags, numbers, fix):
    def dev_and_ids():
        items, dev = pairspec.load("items"), inputs("items", "dev")
        return {item.text.removeprefix("A"): (item.id, item.text in dev) for item in items}

    sheet(range(40))
    pairs("import", "d.csv", *FLAGS, *flags)
    before = dev_and_ids()
    sheet(numbers, fix)
    assert pairs("import", "d.csv", *FLAGS, *flags).exit_code == 0
    after = dev_and_ids()
    assert len(after) == 2 * len(numbers) and all(before.get(text, found) == found for text, found in after.items())


@pytest.mark.parametrize("keep", [[], ["--keep", "Split"]])
def test_train_rows_are_in_neither_split_and_validation_rows_in_dev(pairs, keep):
    marks = ["train", "Validation", "test"] * 10
    rows = [f"{sentence(number)},{'xy'[number % 2]},{mark}" for number, mark in enumerate(marks)]
    Path("d.csv").write_text("\n".join(["text,label,Split", *rows]))
    pairs("import", "d.csv", *FLAGS, *keep)
    for split, start in (("dev", 1), ("test", 2)):
        assert inputs("items", split) == set(map(sentence, range(start, 30, 3)))


@pytest.mark.parametrize(("splits", "message"), [(("dev", "test"), "different splits"), (("fold 1",) * 2, "no split")])
def test_halves_are_never_parted_in_silence(pairs, splits, message):
    rows = [f"{half},p,{half},Q,x|y,{gold},{split}" for half, gold, split in zip("ab", "xy", splits, strict=True)]
    Path("i.csv").write_text("\n".join(["id,pair_id,state,question,options,gold,split", *rows]))
    refused = pairs("run", "i.csv", "-m", "first", "--split", "test")
    assert refused.exit_code == 2 and message in refused.stderr and "i.csv:" in refused.stderr
    assert message in pairs("run", "i.csv", "-m", "first").stderr
    assert "bad-split" in pairs("lint", "i.csv").stdout


def classifier(share):
    """Right on this share of inputs."""
    golds = {item.text: item.gold for item in pairspec.load("items")}
    return lambda state: (
        golds[state] if random.Random(state).random() < share else next(k for k in KEYS if k != golds[state])
    )


@pytest.fixture
def baseline():
    generate(ENTRIES)
    accuracy = pairspec.run("items", {"good": classifier(0.91)})["good"].accuracy
    pairspec.export(model="good", out="baseline.jsonl")
    return accuracy


@pytest.mark.parametrize("afresh", [False, True])
def test_a_baseline_is_matched_by_input_whatever_the_ids(baseline, afresh):
    if afresh:
        shutil.rmtree("items")
    generate(ENTRIES[1:])
    report = pairspec.run("items", {"bad": classifier(0.59)}, answers="baseline.jsonl")
    assert report["baseline"].accuracy == pytest.approx(baseline, abs=0.02) and report["baseline"].items == 78
    with pytest.raises(AssertionError, match="worse"):
        report.require(no_worse_than="baseline")


def test_an_answer_to_a_changed_input_is_left_out_with_a_note(baseline):
    generate([*corrected(ENTRIES[:1]), *ENTRIES[1:]])
    report = pairspec.make_report(answers="baseline.jsonl")
    assert report["baseline"].items == 78
    assert any("left out 2 answers whose input has changed" in note for note in report.notes)


def without_digests():
    rows = [json.loads(line) for line in Path("baseline.jsonl").read_text().splitlines()]
    Path("baseline.jsonl").write_text("".join(json.dumps(row | {"input_digest": None}) + "\n" for row in rows))


@pytest.mark.parametrize("edit", ["delete", "insert", "move"])
def test_an_older_baseline_is_scored_where_it_fits_and_refused_where_ids_have_moved(pairs, baseline, edit):
    without_digests()
    generate(EDITS[edit](ENTRIES))
    assert pairspec.make_report(answers="baseline.jsonl")["baseline"].accuracy == pytest.approx(baseline, abs=0.02)
    shutil.rmtree("items")
    generate(EDITS[edit](ENTRIES))
    result = pairs("report", "--answers", "baseline.jsonl")
    assert result.exit_code == 2 and "do not fit the items" in result.stderr


@pytest.mark.parametrize("seed", range(20))
def test_a_bad_model_is_not_taken_for_a_file_that_does_not_fit(seed):
    draws = random.Random(seed)
    keys = KEYS[: 2 + seed % 4]
    golds = [keys[at % len(keys)] if seed % 2 else draws.choice(keys) for at in range(200)]
    rows = [
        {"id": at, "state": f"s{at}", "question": "Q", "options": keys, "gold": gold} for at, gold in enumerate(golds)
    ]
    for choose in (lambda gold: draws.choice(keys), lambda gold: keys[keys.index(gold) - 1], lambda gold: keys[0]):
        Path("a.csv").write_text("item_id,key\n" + "".join(f"{at},{choose(gold)}\n" for at, gold in enumerate(golds)))
        assert pairspec.make_report(rows, answers="a.csv")["a"].items == 200


def test_items_behind_their_spec_are_told_by_content(pairs):
    generate(ENTRIES, templates=[TEMPLATE])
    pairs("run", "-m", "first")
    spec = Path("specs/shop.yaml")
    text = spec.read_text()
    for changed, behind in ((f"# A comment\n{text}", False), (text.replace("> 30", "> 40"), True)):
        spec.write_text(changed)
        Path("items/shop.yaml").touch()
        assert ("pairs generate" in pairs("report").stderr) == behind
        assert ("pairs generate" in pairs("run", "-m", "first").stderr) == behind
        assert ("outdated-items" in pairs("lint", "--strict").stdout) == behind


SEVERAL = {
    "state": "Back on day 12, unused",
    "gold": "refund",
    "edits": [
        {"replace": "12", "with": "41", "gold": "deny"},
        {"replace": "unused", "with": "broken", "gold": "repair"},
        {"replace": "Back", "with": "Returned", "expect": "same", "kind": "synonym"},
    ],
}


def test_an_original_with_several_edits_is_asked_and_counted_once():
    unlabelled = {
        "state": "Hello there",
        "edit": {"replace": "Hello", "with": "hello", "expect": "same", "kind": "case"},
    }
    items = generate([SEVERAL, unlabelled])
    assert len({item.group for item in items[:6]}) == len({item.options for item in items[:6]}) == 1
    asked = []

    def classify(state):
        asked.append(state)
        return "deny" if "41" in state else "wait" if state[0] == "h" else "refund"

    report = pairspec.run("items", classify).to_dict()
    (run,) = report["runs"]
    assert (len(asked), report["items"], report["pairs"], report["clusters"]) == (6, 6, 2, 2)
    assert (run["items"], run["accuracy"], run["pair_accuracy"], run["same_answer"]) == (4, 0.75, 0.5, 0.5)
    assert (run["invariance"]["pairs"], run["invariance"]["held"]) == (2, 0.5)
    assert {kind: part["held"] for kind, part in run["invariance"]["edits"].items()} == {"case": 0, "synonym": 1}
    assert not pairspec.lint().errors
    for suffix in (".csv", ".jsonl", ".yaml"):
        assert pairspec.load(pairspec.export(out=f"out{suffix}").out) == items


def test_removing_one_of_several_edits_changes_no_other():
    before = {(item.id, item.text, item.options) for item in generate([entry(0), SEVERAL])}
    assert {(i.id, i.text, i.options) for i in generate([SEVERAL | {"edits": SEVERAL["edits"][1:]}])} < before


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"gold": "refund"}, "both halves have the gold"),
        ({"gold": "deny", "expect": "same"}, "should agree"),
        ({}, "missing"),
    ],
)
def test_an_edit_must_say_what_it_expects(edit, message):
    with pytest.raises(pairspec.InputError, match=message):
        generate([{"state": "a b", "gold": "refund", "edit": {"replace": "a", "with": "c"} | edit}])


def test_an_original_repeated_in_a_sheet_is_one_cluster():
    rows = [{"t": f"original {n}", "l": "x", "e": f"edit {n} {m}", "el": "y"} for n in range(2) for m in range(10)]
    items = pairspec.import_items(rows, state="t", label="l", edited_state="e", edited_label="el", question="Q").items
    report = pairspec.run(items, lambda state: "x")
    assert (report.clusters, report.items, report["lambda"].accuracy) == (2, 22, 2 / 22)


def test_options_that_name_others_keep_their_order():
    options = "{A: Red, B: Blue, C: Both A and B}"
    pairs = [f"{{state: x{n}, gold: A, edit: {{replace: x, with: y, gold: C}}}}" for n in range(6)]
    Path("f.yaml").write_text(f"family: f\nquestion: Q\noptions: {options}\npairs: [{', '.join(pairs)}]")
    assert {tuple(item.keys) for item in pairspec.generate("f.yaml", out=None).items} == {("A", "B", "C")}
