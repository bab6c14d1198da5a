"""Gates, as a CI job meets them."""

import json
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

import pairspec
from pairspec.items.answers import Answer
from pairspec.items.item import Option
from tests.report.samples import flat, make_pairs, make_run, report_of, write_project

AGAINST = ("--no-worse-than", "old")


def guard_items():
    """12 of 400 items should be blocked."""
    options = tuple(map(Option, ["approve", "review", "block", "wait"]))
    return [
        replace(item, options=options, gold="approve" if at % 2 == 0 else "block" if at < 24 else "review")
        for at, item in enumerate(make_pairs(200))
    ]


@pytest.fixture
def guard():
    """The new guard approves all that it should block, and mends 14 other items."""
    items = guard_items()
    new = make_run("new", items)
    new.answers |= {item.id: Answer(key="approve") for item in items if item.gold == "block"}
    return write_project(items, make_run("old", items, range(100, 128, 2)), new)


def test_losing_one_answer_fails_though_accuracy_rises(pairs, guard):
    result = pairs("report", *guard, *AGAINST)
    assert result.exit_code == 1
    assert flat(result.stdout).startswith("FAILED: new is worse than old: recall of block fell from 100.0% to 0.0% (p")
    assert pairs("compare", "old.jsonl", "new.jsonl", "--fail-if-worse").exit_code == 1


def test_a_fall_in_one_family_fails():
    items = make_pairs(20, family="small") + make_pairs(300, 20, family="large")
    report = report_of(items, make_run("old", items, range(100, 124)), make_run("new", items, range(0, 40, 2)))
    with pytest.raises(AssertionError, match=r"accuracy in small fell from 100\.0% to 50\.0%"):
        report.require(no_worse_than="old")


@pytest.mark.parametrize(("margin", "status"), [([], 1), (["--margin", "10%"], 0), (["--margin", "9%"], 1)])
def test_a_drop_past_the_margin_fails_without_being_significant(pairs, margin, status):
    items = make_pairs(20)
    files = write_project(items, make_run("old", items), make_run("new", items, range(4)))
    assert pairs("report", *files, *AGAINST, *margin).exit_code == status
    assert pairs("compare", "old.jsonl", "new.jsonl", "--fail-if-worse", *margin).exit_code == status


def test_a_change_that_adds_a_pair_is_judged_on_the_shared_items(pairs):
    items = make_pairs(21)
    files = write_project(items, make_run("old", items[:40]), make_run("new", items))
    for command in (["report", *files, *AGAINST], ["compare", "old.jsonl", "new.jsonl", "--fail-if-worse"]):
        result = pairs(*command)
        assert result.exit_code == 0
        assert "Judged on 40 shared items; 2 are new." in flat(result.stdout)
    assert pairs("report", *files, "--no-worse-than", "new").exit_code == 3


def test_the_references_failed_calls_do_not_lower_the_bar():
    items = make_pairs(20)
    old = make_run("old", items)
    old.answers |= {item.id: Answer(status="failed") for item in items[20:]}
    with pytest.raises(AssertionError, match=r"accuracy fell from 100\.0% to 80\.0%"):
        report_of(items, old, make_run("new", items, range(4))).require(no_worse_than="old")


@pytest.mark.parametrize(
    ("limit", "status", "said"),
    [
        ("recall.block=0.99", 1, "new: recall.block is 0, below the required 0.99."),
        ("recall.Approve=100%", 0, "is 1, at least"),
        ("precision.approve=0.95", 1, f"precision.approve is {200 / 212:.4f}"),
        ("f1.approve=0.9", 0, f"is {400 / 412:.4f}"),
        ("precision.block=0.5", 1, "new has no precision.block to judge."),
        ("recall.blok=0.5", 2, "Did you mean 'block'?"),
        ("accuracy.nowhere=0.5", 2, "names no family"),
        ("recall=0.5", 2, "Name the answer"),
        ("expected_cost=0.5", 1, "Set `mistake_costs`"),
    ],
)
def test_floors_on_one_answer(pairs, guard, limit, status, said):
    result = pairs("report", *guard[2:], "--require", limit)
    assert (result.exit_code, said in flat(result.output)) == (status, True), result.output


def test_a_floor_on_one_family_from_python():
    items = make_pairs(5, family="a.b") + make_pairs(45, 5, family="c")
    report = report_of(items, make_run("m", items, [1]))
    report.require(accuracy={"c": 1}, recall={"a.b.refund": 1})
    with pytest.raises(AssertionError, match=r"pair_accuracy\.a\.b is 0\.8, below(.|\n)*p0: "):
        report.require(pair_accuracy={"a.b": 0.9})


def test_any_gate_fails_if_a_must_pass_item_is_wrong(pairs):
    items = make_pairs(1, extra={"must_pass": True}) + make_pairs(99, 1)
    files = write_project(items, make_run("good", items, [5]), make_run("bad", items, [1]))
    assert pairs("report", *files[:2], "--require", "accuracy=0.9").exit_code == 0
    result = pairs("report", *files[2:], "--require", "accuracy=0.9")
    assert (result.exit_code, flat(result.stdout)[:46]) == (1, "FAILED: bad fails 1 of 2 must_pass items: p0b.")


def test_mistakes_are_priced_by_kind(pairs, guard):
    Path("pairs.yaml").write_text("mistake_costs: {block: {approve: 100, '*': 5}, approve: 0.5}")
    old, new = json.loads(pairs("report", *guard, "--format", "json").stdout)["runs"]
    assert (old["expected_cost"], new["expected_cost"]) == pytest.approx((14 * 0.5 / 400, 12 * 100 / 400))
    assert pairs("report", *guard[:2], "--require", "expected_cost=1").exit_code == 0
    assert pairs("report", *guard[2:], "--require", "expected_cost=1").exit_code == 1
    Path("pairs.yaml").write_text("mistake_costs: {blocks: 100}")
    assert "Did you mean 'block'?" in pairs("report", *guard).stderr


def test_a_cascade_passes_on_the_answer_whose_mistakes_cost_most():
    items = guard_items()
    cheap = make_run("cheap", items, cost_usd=0.001)
    cheap.answers |= {item.id: Answer(key="wait", cost_usd=0.001) for item in items[1:8:2]}
    write_project(items, cheap, make_run("strong", items, cost_usd=0.1))
    assert pairspec.cascade("cheap.jsonl", "strong.jsonl").rule.answers == {}
    Path("pairs.yaml").write_text("mistake_costs: {block: 100}")
    found = pairspec.cascade("cheap.jsonl", "strong.jsonl")
    assert (list(found.rule.answers.values()), found.outcome.expected_cost) == ([["wait"]], 0)


def test_calibration_is_not_judged_on_a_few_answers():
    items = make_pairs(200)
    run = make_run("m", items)
    run.answers |= {item.id: Answer(key=item.gold, probs={item.gold: 1.0}) for item in items[:2]}
    with pytest.raises(AssertionError, match="ece cannot be judged: m has probabilities for 2 of 400 answers"):
        report_of(items, run).require(ece=0.05)


@pytest.mark.parametrize("probs", [lambda key: {key: 0.6}, lambda key: 0.6, lambda key: {key: 0.6, "escalate": 0.1}])
def test_the_chosen_options_probability_is_not_rescaled(probs):
    items = make_pairs(100)
    write_project(items)
    keys = [item.gold if at < 119 else "wait" for at, item in enumerate(items)]
    rows = [{"item_id": item.id, "key": key, "probs": probs(key)} for item, key in zip(items, keys, strict=True)]
    Path("m.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert pairspec.make_report(answers="m.jsonl")["m"].ece == pytest.approx(0.005)


def test_a_key_that_is_not_the_likeliest_has_its_own_confidence():
    items = make_pairs(5)
    run = make_run("m", items)
    run.answers = {item.id: Answer(key=item.gold, probs={item.gold: 0.3, "wait": 0.7}) for item in items}
    assert report_of(items, run)["m"].ece == pytest.approx(0.7)


def test_the_summary_opens_with_the_failure_and_the_pairs_broken(pairs, guard):
    lines = pairs("report", *guard, *AGAINST, "--format", "md").stdout.splitlines()
    top = "\n".join(lines[:12])
    assert "FAILED" in top
    assert "new has new mistakes in 12 pairs" in top
    assert "approve; expected block" in top
    assert len(lines) < 70


def test_junit_fails_exactly_when_the_command_does(pairs, guard):
    result = pairs("report", *guard, *AGAINST, "--require", "accuracy=0.9", "--out", "out.xml")
    root = ElementTree.parse("out.xml").getroot()
    assert (result.exit_code, root.get("tests"), root.get("failures")) == (1, "2", "1")
    assert "p11: " in root.find(".//testcase[@name='no_worse_than']/failure").text


def test_junit_without_gates_has_a_test_for_each_pair_and_keeps_text_as_text(pairs):
    items = [replace(item, state=f"<b>&\x00\x1b[0m\uffff {item.state}") for item in make_pairs(3)]
    files = write_project(items, make_run("m", items[:4], [1]))
    root = ElementTree.fromstring(pairs("report", *files, "--format", "junit").stdout)
    assert [root.get(key) for key in ("tests", "failures", "errors", "skipped")] == ["4", "1", "1", "1"]


def test_an_answer_lost_on_a_few_items_fails():
    items = [replace(item, gold="escalate") if at in (1, 3, 5, 7) else item for at, item in enumerate(make_pairs(200))]
    report = report_of(items, make_run("old", items), make_run("new", items, [1, 3, 5, 7]))
    with pytest.raises(AssertionError, match=r"recall of escalate fell .* 0\.0% \(on all 4 items\)"):
        report.require(no_worse_than="old")


def test_a_steep_fall_within_one_template_fails():
    items = make_pairs(60, group="g", family="small") + make_pairs(400, 60)
    with pytest.raises(AssertionError, match="recall of deny in small fell"):
        report_of(items, make_run("old", items), make_run("new", items, range(1, 36, 2))).require(no_worse_than="old")


@pytest.mark.parametrize("reference", [["old", "--answers", "old.jsonl"], ["first"]])
def test_changed_inputs_are_not_taken_for_new_ones(pairs, reference):
    items = make_pairs(50)
    write_project(items)
    pairs("run", "-m", "first")
    pairs("export", "-m", "first", "--out", "old.jsonl")
    write_project(items[:2] + [replace(item, question="And now?") for item in items[2:]])
    result = pairs("run", "-m", "keyword", "--no-worse-than", *reference)
    assert (result.exit_code, "only 2 of the items are unchanged" in flat(result.stdout)) == (1, True)


def test_no_gate_is_dropped_without_a_word(pairs):
    items = make_pairs(30, extra={"must_pass": "Yes"})
    files = write_project(items, make_run("m", items))
    assert pairs("report", *files, "--require", "accuracy=0.9", "--require", "accuracy=0.1").exit_code == 2
    assert "Not judged: 50 that --split or --limit left out" in flat(
        pairs("report", *files, "--require", "accuracy=0.9", "--limit", 5).stdout
    )
    write_project(make_pairs(30, extra={"must_pass": "WAHR"}))
    assert "all.jsonl:1: 'must_pass' should be true or false" in pairs("report", *files).stderr


def test_a_spec_marks_pairs_that_must_pass_and_other_right_answers(pairs):
    Path("f.yaml").write_text(
        "family: f\nquestion: Q\noptions: [a, b, c]\npairs:\n"
        "- {state: x, gold: a, also_right: [C], must_pass: true, edit: {replace: x, with: y, gold: b}}\n"
    )
    items = sorted(pairspec.generate("f.yaml", out=None).items, key=lambda item: item.state)
    assert [(item.also_right, item.must_pass) for item in items] == [(["c"], True), ([], True)]
    Path("f.yaml").write_text(Path("f.yaml").read_text().replace("[C]", "[d]"))
    assert "f.yaml:5" in pairs("generate", "f.yaml").stderr


def test_broken_pairs_and_unpaired_items_are_counted_apart():
    items = make_pairs(2) + make_pairs(1, 2, pair_id=None)
    with pytest.raises(AssertionError, match="m broke 1 pair and 2 items:"):
        report_of(items, make_run("m", items, [0, 1, 4, 5])).require(accuracy=1)
