"""What verdicts and advice say where the plain reading would mislead."""

from dataclasses import replace

import numpy as np
import pytest

import pairspec
from pairspec.analysis.comparisons import luck_of_the_best
from pairspec.items.answers import Answer
from pairspec.items.item import Option
from tests.report.samples import make_pairs, make_run, report_of, write_project


def test_a_difference_in_pair_accuracy_alone_is_said():
    items = make_pairs(200)
    report = report_of(items, make_run("whole", items, range(80)), make_run("halves", items, range(0, 160, 2)))
    assert "too close to call" in report.verdict
    assert "whole is significantly ahead of halves, by 20 points" in report.verdict


def test_one_large_template_that_drives_the_score_is_named():
    items = make_pairs(100, group="big") + make_pairs(20, 100)
    verdict = report_of(items, make_run("m", items, range(200, 220))).verdict
    assert "One group, big, has 83% of the items and drives the score. On the other items, m gets 50.0%." in verdict


def test_with_large_groups_the_advice_is_more_groups_worth_of_pairs():
    items = [item for group in range(4) for item in make_pairs(50, 50 * group, group=f"g{group}")]
    write_project(items, make_run("a", items), make_run("b", items, range(100)))
    found = pairspec.compare("a.jsonl", "b.jsonl")
    assert found.comparison.p == 1
    assert found.more_pairs > 500


def test_a_pilot_with_no_disagreements_is_not_taken_at_its_word():
    items = make_pairs(30)
    write_project(items, make_run("a", items), make_run("b", items))
    assert pairspec.plan(answers=["a.jsonl", "b.jsonl"], gap=0.02).pairs == pairspec.plan(gap=0.02).pairs == 1497


def test_a_cascade_describes_the_rule_that_it_prints(public):
    tev, jev = (public / "answers" / f"{name}.jsonl" for name in ("tev", "jev"))
    found = pairspec.cascade(tev, jev, public / "items")
    passed = np.mean(found.report["tev"].results.confidence < found.rule.threshold)
    assert found.outcome.escalated == passed == np.mean([row["escalated"] for row in found.rows()])
    assert found.verdict.startswith(f"Passing {passed:.1%}")


def test_a_failed_call_is_not_free_in_a_cascade():
    items = make_pairs(20)
    cheap = make_run("cheap", items, range(10), cost_usd=0.001)
    cheap.answers |= {item.id: Answer(status="failed") for item in items[30:]}
    write_project(items, cheap, make_run("strong", items, cost_usd=0.01))
    costs = [each.cost_per_task_usd for each in pairspec.cascade("cheap.jsonl", "strong.jsonl").alone]
    assert costs == pytest.approx([0.001, 0.01])
    assert costs[0] == pytest.approx(pairspec.compare("cheap.jsonl", "strong.jsonl").a.cost_per_task_usd)


def test_the_best_of_five_prompts_is_said_to_be_lucky_by_as_much_as_it_is():
    items, random = make_pairs(100), np.random.default_rng(0)
    reports = [
        report_of(items, *(make_run(f"m@{v}", items, set(np.flatnonzero(random.random(200) < 0.1))) for v in "abcde"))
        for _ in range(40)
    ]
    excess = np.mean([max(run.accuracy for run in report.runs) - 0.9 for report in reports])
    assert np.mean([luck_of_the_best(report.runs) for report in reports]) == pytest.approx(excess, abs=0.005)
    assert any("is the best of 5 prompts" in note for note in reports[0].notes)


def test_where_options_differ_by_pair_the_best_guess_is_chance():
    items = [
        replace(item, options=(Option(f"a{at // 2}"), Option(f"b{at // 2}")), gold=f"{'ab'[at % 2]}{at // 2}")
        for at, item in enumerate(make_pairs(20))
    ]
    report = report_of(items, make_run("m", items))
    [family] = report["m"].families.values()
    assert (family.majority_baseline, family.chance) == (1 / 40, 0.5)
    assert "50" in next(line for line in report.render("md").splitlines() if line.startswith(f"| {items[0].family} "))


def test_another_right_answer_counts_as_right():
    items = make_pairs(5, extra={"also_right": ["wait"]}) + make_pairs(5, 5)
    run = report_of(items, make_run("m", items, [0, 1, 10]))["m"]
    assert (run.accuracy, run.pair_accuracy, run.chance) == (0.95, 0.9, (0.5 + 0.25) / 2)


def test_pairs_chosen_for_failing_a_model_stay_out_of_the_ranking():
    items = make_pairs(20) + make_pairs(20, 20, extra={"found_against": "a"})
    report = report_of(items, make_run("a", items, range(40, 80)), make_run("b", items))
    assert (report["a"].accuracy, report.comparisons[0].significant) == (1, False)
    assert [run["found"]["accuracy"] for run in report.to_dict()["runs"]] == [0, 1]
    with pytest.raises(AssertionError, match="found_accuracy is 0"):
        report.require("a", found_accuracy=0.5)
