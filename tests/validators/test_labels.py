import json
from pathlib import Path
from random import Random

import pytest

from pairspec.api.inputs import load
from pairspec.items.answers import Answer, Run
from pairspec.items.item import pair_up
from pairspec.validators.doubts import doubtful_labels, judged_labels
from tests.validators.sets import both, save, sound

ROWS = sound()
JUDGE = """
GOLD = {gold!r}

def label(state, options):
    first = next(iter(options))
    return {{{wrong!r}: {other!r}, {torn!r}: first if isinstance(first, str) else first["key"]}}.get(state, GOLD[state])

def broken(state):
    raise RuntimeError("down")
"""


def wrong(row, choice=0):
    return sorted(option["key"] for option in row["options"] if option["key"] != row["gold"])[choice]


def run(name, misses, choice=0, **fields):
    answers = {
        row["id"]: Answer(key=wrong(row, choice) if at in misses else row["gold"]) for at, row in enumerate(ROWS)
    }
    return Run(**{"name": name, "model": name, "answers": answers} | fields)


def doubted(*runs, rows=ROWS):
    return [doubt.item.id for doubt in doubtful_labels(load(rows), runs)]


def test_doubts_are_ranked():
    runs = [run("best", {0, 2}), run("good", {0, 2, 4}), run("fair", {2, 6, 8, 10})]
    assert doubted(*runs) == ["desk1a", "desk0a"]


def test_an_item_that_all_miss_differently_is_doubted():
    assert doubted(run("one", {0}), run("two", {0}, choice=1)) == ["desk0a"]


def test_baselines_weak_models_and_variants_cause_no_flood():
    weak = [run(f"weak{seed}", set(Random(seed).sample(range(80), 40))) for seed in range(3)]
    assert doubted(*weak) == []
    assert doubted(run("good", {0, 2}), run("keyword", {0, 2}, baseline=True), *weak) == []
    assert doubted(run("good", {0, 2}), run("good@careful", {0, 2}, model="good")) == []
    assert doubted(run("good", {0}), run("fine", {0}), *weak) == ["desk0a"]


def test_an_unusable_answer_is_no_evidence():
    failed = run("two", set())
    failed.answers["desk0a"] = Answer("failed")
    assert doubted(run("one", {0}), failed) == []


def test_a_signed_off_pair_passes_until_it_changes():
    rows, runs = sound(), [run("one", {0}), run("two", {0})]
    both(rows[:2], signed_off=pair_up(load(rows))[0].fingerprint)
    assert doubted(*runs, rows=rows) == []
    rows[1]["state"] += " more"
    assert doubted(*runs, rows=rows) == ["desk0a"]


@pytest.mark.parametrize(("belief", "torn"), [(0.52, True), (0.7, False)])
def test_a_judge_torn_between_two_answers(belief, torn):
    judge = run("judge", set())
    judge.answers["desk0a"].probs = {ROWS[0]["gold"]: belief, wrong(ROWS[0]): 1 - belief}
    assert [doubt.suggested for doubt in judged_labels(load(ROWS), [judge, judge])] == [None] * torn


def test_answers_files(pairs, found):
    for name in ("one", "two"):
        save([{"item_id": id, "key": answer.key} for id, answer in run(name, {4}).answers.items()], f"{name}.jsonl")
    assert found(ROWS, "--answers", "one.jsonl", "--answers", "two.jsonl") == [("doubtful-label", "desk2")]
    assert "Labels were not checked" in pairs("lint", "items.jsonl", "--answers", "one.jsonl").stderr


@pytest.fixture
def judge(request):
    """A module of its own for each test, since Python keeps those it has imported."""
    gold = {row["state"]: row["gold"] for row in ROWS}
    source = JUDGE.format(gold=gold, wrong=ROWS[4]["state"], other=wrong(ROWS[4]), torn=ROWS[6]["state"])
    Path(f"{request.node.name}.py").write_text(source + "\ndef again(state, options): return label(state, options)\n")
    return f"python:{request.node.name}"


def test_the_judge(pairs, found, judge):
    before = Path(save(ROWS)).read_bytes()
    Path("pairs.yaml").write_text(f"models: {{'{judge}:label': {{version: 1}}}}")
    assert found(ROWS, "--judge", f"{judge}:label") == [("judge-disagrees", "desk2"), ("judge-unsure", "desk3")]
    assert ", 0 to ask" in pairs("lint", "items.jsonl", "--judge", f"{judge}:label").stderr
    assert Path("items.jsonl").read_bytes() == before


def test_stored_runs_are_used_unasked(found, judge):
    found(ROWS, "--judge", f"{judge}:label")
    assert found(ROWS) == []
    found(ROWS, "--judge", f"{judge}:again")
    assert ("doubtful-label", "desk2") in found(ROWS)


def test_an_incomplete_judge_exits_3(pairs, judge):
    result = pairs("lint", save(ROWS[:4]), "--judge", f"{judge}:broken", "--format", "json")
    assert result.exit_code == 3
    assert json.loads(result.stdout)["complete"] is False
    assert "did not label 4 items" in result.stderr
