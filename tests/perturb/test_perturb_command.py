import json
from collections import Counter
from pathlib import Path

import pytest

import pairspec
from pairspec.items.item import pair_up

ASKING = ("--question", "Who takes this?", "--option", "billing=Money.", "--option", "repair=Faults.")
THINGS = ("kettle", "toaster", "blender", "heater", "printer", "monitor", "speaker", "charger")


@pytest.fixture
def mail():
    rows = [f"{n},I am sure the {thing} is on its way.,{'dev' if n < 4 else 'test'}" for n, thing in enumerate(THINGS)]
    Path("mail.csv").write_text("\n".join(["n,body,split", *rows, rows[0].replace("dev", "test")]))
    return ("mail.csv", "--column", "body", *ASKING)


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".yaml", ".xlsx"])
def test_bare_texts_become_pairs_that_load_lint_and_run(pairs, mail, suffix):
    out = f"same{suffix}"
    result = json.loads(pairs("perturb", *mail, "--out", out, "--per-input", 7, "--format", "json").stdout)
    assert (result["inputs"], result["pairs"], sum(result["kinds"].values())) == (8, 56, 56)
    made = pair_up(pairspec.load(out))
    assert all(a.expect == "same" and not a.gold and a.state != b.state for a, b in made)
    assert set(Counter(a.group for a, _ in made).values()) == {7}
    assert len({(a.group, a.edit) for a, _ in made}) == 56
    assert {(a.state.split()[4], b.extra["split"]) for a, b in made} == {
        (thing, "dev" if n < 4 else "test") for n, thing in enumerate(THINGS)
    }
    assert pairs("lint", out).exit_code == 0
    assert json.loads(pairs("run", out, "-m", "first", "--format", "json").stdout)["runs"][0]["invariance"]["held"] == 1


def test_an_edit_stays_in_the_split_of_its_original_and_keeps_its_gold():
    pairspec.init()
    originals = {item.text: item for item in pairspec.load("items/returns_policy.yaml")}
    for source in ("items/returns_policy.yaml", "specs/returns_policy.yaml"):
        made = pair_up(pairspec.perturb(source, per_input=1).items)
        assert {a.extra["split"] for a, _ in made} == {"dev", "test"}
        for a, b in made:
            assert (b.extra["split"], b.gold) == (originals[a.text].extra["split"], originals[a.text].gold)


def test_a_split_that_was_only_drawn_is_carried_over():
    rows = [
        {"id": n, "state": f"The {n} parcels came late", "question": "?", "options": "a|b", "gold": "a"}
        for n in range(40)
    ]
    dev = {item.state for item in pairspec.load(rows, split="dev")}
    made = pairspec.perturb(rows).items
    assert {item.state for item in pairspec.load(made, split="dev")[::2]} == dev


def test_the_draw_is_even_and_follows_from_the_seed_and_the_content():
    rows = [
        {"id": n, "state": f"I am sure the {n} parcels came late.", "question": "?", "options": "x|y", "gold": "x"}
        for n in range(800)
    ]
    result = pairspec.perturb(rows, per_input=1)
    assert len(result.kinds) == 8 and all(70 < number < 130 for number in result.kinds.values())
    assert pairspec.perturb(rows[:5][::-1], per_input=1).items[-2:] == result.items[:2]
    assert pairspec.perturb(rows[:5], per_input=1, seed=1).items != result.items[:10]


def test_own_kinds_and_protected_words(pairs, mail):
    Path("pairs.yaml").write_text(
        "perturb:\n  protect: [toaster]\n  kinds:\n"
        "    footer: {append: [' [via portal]'], prepend: ['Fwd: ']}\n"
        "    jargon: {replace: {kettle: boiler, toaster: grill, heat: warmth}}\n"
    )
    assert pairs("perturb", *mail, "--kind", "footer", "--kind", "jargon", "--out", "own.jsonl").exit_code == 0
    made = pair_up(pairspec.load("own.jsonl"))
    assert [b.state for _, b in made if b.edit == "jargon"] == ["I am sure the boiler is on its way."]
    assert sum(b.state in (f"Fwd: {a.state}", f"{a.state} [via portal]") for a, b in made) == 16


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["mail.csv"], "--state body --question"),
        (["mail.csv", *ASKING], "--state"),
        (["mail.csv", "--column", "body"], "need --question"),
        (["mail.csv", "--kind", "typos"], "Did you mean 'typo'?"),
        (["mail.csv", "--per-input", 0], "from 1 to"),
        (["mail.csv", "--column", "body", *ASKING, "--kind", "key_order"], "No edit fits any of the 8 inputs"),
        (["nothing.csv"], "no such file"),
    ],
)
def test_a_wrong_call_says_what_to_do(pairs, mail, arguments, message):
    result = pairs("perturb", *arguments, "--out", "same.jsonl")
    assert result.exit_code == 2 and message in result.stderr and not Path("same.jsonl").exists()


def test_only_its_own_output_is_replaced(pairs, mail):
    Path("mine.jsonl").write_text('{"id": 1, "state": "x", "question": "?", "options": "a|b", "gold": "a"}\n')
    Path("other.csv").write_text("a,b\n1,2\n")
    for out in ("mine.jsonl", "other.csv", "mail.csv"):
        before = Path(out).read_text()
        assert pairs("perturb", *mail, "--out", out).exit_code == 2 and Path(out).read_text() == before
    assert [pairs("perturb", *mail, "--out", "same.jsonl").exit_code for _ in range(2)] == [0, 0]
