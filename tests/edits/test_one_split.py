"""An input has one split, whichever command meets it first."""

import json
from itertools import permutations
from pathlib import Path

import pytest

import pairspec
from pairspec.items.formats.read import read_items

TEXTS = [f"The {thing} arrived {how} today." for thing in ("kettle", "heater", "printer") for how in
         ("broken", "scratched", "early", "soaked", "incomplete", "twice")]  # fmt: skip
ASKING = {"question": "Is it a fault?", "type": "noul"}
HEADING = "family: faults\nquestion: Is it a fault?\ntype: noul\n"
TEMPLATE = """\
  - name: limit{n}
    state: "Order {n} weighs {{{{ kilos }}}} kilos."
    facts: {{kilos: {{range: [1, 40]}}}}
    rules: [{{when: "kilos > 20", gold: "yes"}}, {{gold: "no"}}]
"""


def brittle(state):
    return "yes" if state.endswith(".") else "no"


def write_spec(texts):
    edit = "{replace: The, with: 'Nothing like the number %d', gold: 'no'}"
    pairs = [f"  - {{state: {text}, gold: 'yes', edit: {edit % at}}}\n" for at, text in enumerate(texts)]
    Path("specs").mkdir(exist_ok=True)
    Path("specs/faults.yaml").write_text(f"{HEADING}pairs:\n{''.join(pairs)}")


def table(name, texts):
    Path(name).write_text("text,label\n" + "".join(f"{text} ,yes\n" for text in texts))
    return name


def splits(items):
    return {item.text.strip(): item.extra["split"] for item in items if item.text.strip() in TEXTS}


# Each command sees a different part of the inputs, so an even draw of its own would disagree with the others.
def hunt(_):
    return pairspec.hunt(table("a.csv", TEXTS[:12]), brittle, kinds="punctuation", **ASKING).items


def perturb(_):
    return pairspec.perturb(table("b.csv", TEXTS[5:]), out="harmless.jsonl", per_input=1, **ASKING).items


def labelled(out):
    return pairspec.import_items(table("c.csv", TEXTS[::2]), out=out, state="text", label="label", **ASKING).items


def unlabelled(out):
    return pairspec.import_unlabelled(table("d.csv", TEXTS[3:14]), out=out, state="text", **ASKING).items


def generate(out):
    write_spec(TEXTS[8:])
    return pairspec.generate(out=out).items


@pytest.mark.parametrize("out", ["items", "elsewhere"])
@pytest.mark.parametrize("order", list(permutations([hunt, perturb, labelled, unlabelled, generate]))[::7])
def test_the_commands_agree_in_any_order(order, out):
    given = {}
    for command in order:
        own = splits(command(out))
        assert len(own) >= 9 and own == {text: given.setdefault(text, split) for text, split in own.items()}
    assert 6 <= list(given.values()).count("dev") <= 12


def test_one_file_gets_the_same_draw_from_hunt_and_import_with_no_record():
    found = splits(hunt(None))
    Path(".splits").unlink()
    assert splits(pairspec.import_unlabelled("a.csv", state="text", **ASKING).items) == found


def test_a_spec_that_is_hunted_first_is_generated_into_the_same_splits():
    write_spec(TEXTS)
    with Path("specs/faults.yaml").open("a") as spec:
        spec.write("templates:\n" + "".join(TEMPLATE.format(n=n) for n in range(6)))
    found = pairspec.hunt("specs", brittle, kinds="punctuation").items
    made = pairspec.generate(pairs=3, seed=5).items

    def of_templates(items):
        return {(item.group, item.extra["split"]) for item in items if "kilos" in item.text}

    assert splits(found) == splits(made) and len(splits(made)) == len(TEXTS)
    assert of_templates(found) == of_templates(made)
    assert sorted(split for _, split in of_templates(made)) == ["dev"] * 3 + ["test"] * 3


def test_a_corrected_dev_input_stays_in_dev_though_it_was_hunted_since():
    ask = {"out": "mine.jsonl", "force": True, "state": "text", "label": "label", **ASKING}
    Path("old.csv").write_text("text,label,split\nThe ketle came late,yes,dev\n")
    pairspec.import_items("old.csv", **ask)
    Path("new.csv").write_text("text,split\nThe kettle came late,test\n")
    pairspec.hunt("new.csv", brittle, **ASKING)
    assert pairspec.import_items(table("old.csv", ["The kettle came late"]), **ask).items[0].extra["split"] == "dev"


def test_the_record_moves_no_item_and_a_column_that_overrides_it_is_warned_of():
    before = splits(labelled("items"))
    Path("dev.csv").write_text("text,split\n" + "".join(f"{text},dev\n" for text in TEXTS))
    pairspec.perturb("dev.csv", out="harmless.jsonl", **ASKING)
    again = pairspec.import_items("c.csv", out="items", force=True, state="text", label="label", **ASKING)
    assert splits(again.items) == before and len(again.warnings) == list(before.values()).count("test")
    Path("test.csv").write_text(f"text,split\n{TEXTS[1]},test\n")
    (warning,) = pairspec.import_unlabelled("test.csv", out="items", state="text", **ASKING).warnings
    assert str(warning).startswith("test.csv:2: this input was in dev")


def test_a_record_that_cannot_be_written_is_a_warning():
    Path(".splits").mkdir()
    result = pairspec.perturb(table("a.csv", TEXTS), out="harmless.jsonl", **ASKING)
    assert ".splits: cannot be written" in result.notes[0] and read_items(Path("harmless.jsonl"), [])


def rows(name, states, split):
    made = [{"id": f"{name}{at}", "state": state, "gold": "yes", "split": split} for at, state in enumerate(states)]
    Path(f"{name}.jsonl").write_text("".join(json.dumps(row | ASKING) + "\n" for row in made))


@pytest.mark.parametrize("others", [3, 2500])
def test_files_that_hold_an_input_in_dev_and_in_test_are_reported(pairs, others):
    def said():
        return pairs("run", "held.jsonl", "tuned.jsonl", "-m", "first", "--split", "test", "--limit", 2).stderr

    rows("tuned", ["it came late ", *(f"message {n}" for n in range(others))], "dev")
    rows("held", ["It came early", "It came late."], "test")
    for _ in range(2):
        assert "dev or train also has 1 input of the test split: held.jsonl:2 (also tuned.jsonl:1)" in said()
    assert bool(list(Path(".pairs").rglob("*.leaks"))) == (others > 2000)
    rows("held", ["It came early", "It came later."], "test")
    assert "Not held out" not in said()
