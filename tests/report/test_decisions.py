import json
import random

import numpy as np
import pytest

from pairspec.analysis.intervals import share_interval
from pairspec.api.deciding import cascade, compare, plan
from pairspec.items.answers import Answer, Run
from tests.report.samples import flat, make_pairs, make_run, write_project

ITEMS = make_pairs(50)


def as_json(pairs, *arguments):
    result = pairs(*arguments, "--format", "json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def test_compare_gives_the_table_the_pairs_and_a_verdict(pairs):
    old = make_run("old", ITEMS, range(0, 24, 2), cost_usd=0.001)
    answers = write_project(ITEMS, old, make_run("new", ITEMS, [0, 99], cost_usd=0.002))
    found = as_json(pairs, "compare", "old", "new", *answers)
    assert [found[key] for key in ("both_right", "a_only", "b_only", "both_wrong")] == [87, 1, 11, 1]
    assert (found["accuracy_difference"], found["pair_accuracy_difference"]) == (0.1, 0.2)
    assert 0 < found["accuracy_difference_ci"][0] < 0.1 < found["accuracy_difference_ci"][1]
    assert (found["fixed"], found["broken"]) == ([f"p{number}" for number in range(1, 12)], ["p49"])
    assert (found["winner"], found["more_pairs"]) == ("new", None)
    assert found["runs"][1]["cost_per_right_usd"] == pytest.approx(0.2 / 98)
    text = pairs("compare", "old.jsonl", "new.jsonl").stdout
    assert text.startswith("new is significantly better than old, by 10 points")
    assert "on day [30.] wait; expected refund" in " ".join(text.split())
    assert pairs("compare", "old.jsonl", "new.jsonl", "--fail-if-worse").exit_code == 0
    assert pairs("compare", "new.jsonl", "old.jsonl", "--fail-if-worse").exit_code == 1


def test_too_close_to_call_says_how_many_more_pairs_would_settle_it():
    write_project(
        ITEMS, make_run("a", ITEMS, [0, 2, 4, 6, 8]), make_run("b", ITEMS, [10, 12]), make_run("c", ITEMS, [10, 12])
    )
    close = compare("a.jsonl", "b.jsonl")
    assert close.verdict.startswith("Too close to call: b leads a by 3 points")
    assert f"About {close.more_pairs} more pairs" in close.verdict
    assert close.more_pairs + 50 == plan(answers=["a.jsonl", "b.jsonl"]).pairs
    assert "b and c gave the same answers" in compare("b.jsonl", "c.jsonl").verdict


def test_compare_leaves_out_what_one_run_lacks_and_then_passes_no_gate(pairs):
    write_project(ITEMS, make_run("a", ITEMS, range(91, 100)), make_run("b", ITEMS[:91]))
    found = as_json(pairs, "compare", "a.jsonl", "b.jsonl")
    assert (found["items"], found["pairs"], found["left_out"], found["runs"][0]["accuracy"]) == (91, 45, 9, 1)
    assert "9 of 100 items left out" in flat(pairs("compare", "a.jsonl", "b.jsonl").stdout)
    assert pairs("compare", "a.jsonl", "b.jsonl", "--fail-if-worse").exit_code == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("compare a.jsonl a.jsonl", "two different runs"),
        ("compare a.jsonl b.jsonl", "No labelled item here was answered by a and b"),
        ("compare a.jsonl tev", "no run 'tev'"),
        ("cascade a.jsonl c.jsonl --route confidence", "no probabilities"),
        ("cascade a.jsonl c.jsonl --limit 1 --tolerance 5", "Write 5% as 0.05"),
        ("plan --gap 2", "Write 5% as 0.05"),
        ("plan --gap two", "should be a number"),
        ("plan --gap 0.2 --disagreement 0.1", "cannot be larger than the disagreement"),
        ("plan --gap 0.1 --answers a.jsonl", "the pilot has only one"),
        ("plan --accuracy 0.8 --answers a.jsonl", "pilot measures the accuracy"),
    ],
)
def test_a_wrong_call_is_explained(pairs, arguments, message):
    write_project(ITEMS, make_run("a", ITEMS[:10]), make_run("b", ITEMS[10:]), make_run("c", ITEMS))
    result = pairs(*arguments.split())
    assert result.exit_code == 2
    assert message in result.stderr


def doubting(items, wrong):
    """A cheap model that is unsure exactly where it is wrong."""
    run = make_run("cheap", items, wrong, cost_usd=0.001, latency_ms=100)
    for answer in run.answers.values():
        top = 0.6 if answer.key == "wait" else 0.9
        answer.probs = {answer.key: top, "escalate": 1 - top}
    return run


def test_a_cascade_pays_and_waits_for_both_models_where_it_passes_on(pairs):
    cheap = doubting(ITEMS, range(0, 100, 5))
    cheap.answers["p0a"] = Answer("refused", cost_usd=0.001, latency_ms=100)
    write_project(ITEMS, cheap, make_run("strong", ITEMS, cost_usd=0.01, latency_ms=1000))
    found = as_json(pairs, "cascade", "cheap.jsonl", "strong.jsonl")
    assert (found["accuracy"], found["escalated"], found["cost_per_task_usd"]) == pytest.approx((1, 0.2, 0.003))
    assert (found["latency_p50_ms"], found["latency_p95_ms"]) == (100, 1100)
    assert 0.6 < found["rule"]["threshold"] <= 0.9
    assert found["routes"]["answer"]["rule"]["answers"] == {"all": ["wait"]}
    assert found["rule"]["text"] in flat(pairs("cascade", "cheap.jsonl", "strong.jsonl").stdout)
    capped = cascade("cheap.jsonl", "strong.jsonl", max_escalated=0.1)
    assert (capped.rule.threshold, capped.outcome.escalated) == (None, 0.01)


def test_a_cascade_is_not_recommended_when_one_model_will_do():
    sure = make_run("sure", ITEMS, range(0, 100, 3))
    for answer in sure.answers.values():
        answer.probs = {answer.key: 1.0}
    write_project(ITEMS, sure, make_run("strong", ITEMS))
    assert cascade("sure.jsonl", "strong.jsonl").rule.text == "Ask strong alone."
    backwards = cascade("strong.jsonl", "sure.jsonl")
    assert (backwards.route, backwards.outcome.escalated, backwards.outcome.cost_per_task_usd) == ("answer", 0, None)


def test_a_rule_that_only_memorises_gains_nothing_on_held_out_groups():
    # Each group is a family of its own, so a rule by answer knows nothing of a group that it has not seen.
    items = [item for at in range(20) for item in make_pairs(2, 2 * at, group=f"g{at}", family=f"f{at}")]
    write_project(items, make_run("cheap", items, range(0, 80, 4)), make_run("strong", items))
    result = cascade("cheap.jsonl", "strong.jsonl", tolerance=0)
    assert (len(result.rule.answers), result.outcome.accuracy) == (20, 0.75)
    assert len({(row["family"], row["fold"]) for row in result.rows()}) == 20


def test_a_cascade_does_not_depend_on_the_order_of_the_items():
    generator = random.Random(0)
    answers = {}
    for item in ITEMS:
        top = generator.uniform(0.5, 1)
        key = item.gold if generator.random() < top else generator.choice(["wait", "refund", "deny"])
        answers[item.id] = Answer(key=key, probs={key: top, "escalate": 1 - top})
    write_project(ITEMS, Run(name="cheap", model="cheap", answers=answers), make_run("strong", ITEMS, [7]))
    first, second = (cascade("cheap.jsonl", "strong.jsonl", order).routes for order in (ITEMS, ITEMS[::-1]))
    for route in ("confidence", "answer"):
        assert (first[route].rule, first[route].accuracy) == (second[route].rule, second[route].accuracy)


def test_plan_needs_no_items_and_meets_the_larger_goal(pairs):
    gap, width, both = (
        as_json(pairs, "plan", *goals.split())["pairs"] for goals in ("--gap 5%", "--width 0.02", "--gap 5% --width 2%")
    )
    assert gap < width == both
    assert pairs("plan", "--gap", "5%").stdout.startswith(f"It takes {gap} pairs")


@pytest.mark.parametrize("correlation", [0, 0.5, 1])
def test_a_test_of_the_planned_size_has_the_planned_width(correlation):

    size = plan(width=0.06, accuracy=0.85, correlation=correlation).pairs
    generator = np.random.default_rng(0)
    first, second = (generator.random((2, 100, size)) < 0.85).astype(float)
    trials = first + np.where(generator.random((100, size)) < correlation, first, second)
    widths = [np.ptp(share_interval(hits, np.full(size, 2.0))) for hits in trials]
    assert np.mean(widths) == pytest.approx(0.06, rel=0.03)


def test_an_unpaired_pilot_is_planned_in_items():
    items = make_pairs(50, pair_id=None)
    write_project(items, make_run("a", items, range(10)))
    found = plan(answers="a.jsonl", width=0.05)
    assert (found.pairs, found.items) == (None, plan(width=0.05, correlation=1).pairs)


def test_the_users_own_settings_are_not_rounded(pairs):
    items = make_pairs(20)
    write_project(items, make_run("a", items, range(4)), make_run("b", items))
    assert "at most 2.5% of" in flat(pairs("cascade", "a.jsonl", "b.jsonl", "--max-escalated", "2.5%").stdout)
    assert "99.9% of the time" in flat(pairs("plan", "--power", "0.999").stdout)
    assert "is right on 0% of items" in flat(pairs("plan", "--width", "5%", "--disagreement", "0").stdout)


@pytest.mark.parametrize(("groups", "deciding"), [(20, "The test by pair"), (4, "The test that allows for groups")])
def test_compare_names_the_test_that_decides(pairs, groups, deciding):
    items = [item for number in range(20) for item in make_pairs(1, number, group=f"g{number % groups}")]
    write_project(items, make_run("a", items, range(9)), make_run("b", items))
    assert f"{deciding} decides" in flat(pairs("compare", "a.jsonl", "b.jsonl").stdout)
