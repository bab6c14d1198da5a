"""What a report advises: which run, which threshold, and what to look at."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import PredefinedSplit

import pairspec
from pairspec.analysis.thresholds import FOLDS, THRESHOLDS
from pairspec.items.answers import Answer
from pairspec.items.edit import edit_between
from pairspec.items.item import Pair
from pairspec.report.confidence import trust
from pairspec.report.document import Section, Table
from pairspec.report.examples import excerpts, marked_edit
from pairspec.report.html.page import render_html
from pairspec.report.html.shared import input_data
from pairspec.report.page import Page
from tests.report.pages import everything
from tests.report.samples import flat, make_pairs, make_run, report_of, write_project

ITEMS = make_pairs(200)


def confident(stated, right):
    items = ITEMS[: len(stated)]
    run = make_run("m", items, set(np.flatnonzero(~right).tolist()))
    for answer, top in zip(run.answers.values(), stated.tolist(), strict=True):
        answer.probs = {answer.key: top, "escalate": 1 - top}
    return report_of(items, run)["m"]


def test_the_recorded_models_end_in_a_decision_within_forty_lines(public):
    report = pairspec.make_report(public / "items", answers=sorted((public / "answers").iterdir()))
    assert report.verdict.startswith(
        "opus, glm and jev are too close to call; jev is the cheapest of them with a known price, at $19.64 a million "
        "tasks. Choosing jev gives up 2 points of accuracy against opus here, and perhaps as much as 4.2 points. "
        "The price of opus and glm is unknown."
    )
    assert "significant on its own (p=0.035)" in report.verdict
    assert len(str(report).splitlines()) <= 40
    for format in ("text", "md", "html"):
        assert "accept at 0.90 or more: 98.4% right, 89.0% kept" in flat(report.render(format))
        assert "opus and glm gave no probabilities" in flat(report.render(format))


def test_a_clear_winner_has_its_price_and_the_cheaper_runs():
    report = report_of(ITEMS, make_run("big", ITEMS, cost_usd=1e-3), make_run("small", ITEMS, range(40), cost_usd=1e-5))
    assert report.verdict.endswith(
        "big costs $1,000.00 a million tasks. small costs less, $10.00, but is 10 points behind."
    )


def test_a_run_that_missed_a_gate_is_not_the_pick():
    costs = {"a": 3e-5, "b": 2e-5, "c": 1e-5}
    report = report_of(
        ITEMS, *(make_run(name, ITEMS, range(at), cost_usd=costs[name]) for at, name in enumerate(costs))
    )
    assert (report.choice.cheapest, report.choice.gives_up) == ("c", 2 / 400)
    report.check({"accuracy": 0.996})
    assert "b is the cheapest of them that passes the gates, at $20.00" in report.verdict


def test_where_mistakes_have_a_cost_the_verdict_counts_it():
    runs = make_run("dear", ITEMS, cost_usd=1e-3), make_run("cheap", ITEMS, [0], cost_usd=1e-5)
    report = report_of(ITEMS, *runs, mistake_costs={"refund": 100})
    assert "Counting what its mistakes cost, dear costs least: $0.0010 a task." in report.verdict


@pytest.mark.parametrize("seed", range(4))
def test_thresholds_agree_with_a_plain_cross_validation(seed):
    random = np.random.default_rng(seed)
    stated = random.beta(5, 0.7, 400).round(2)
    right = random.random(400) < stated
    run = confident(stated, right)
    fold = run.results.table.folds(FOLDS)
    assert (fold[::2] == fold[1::2]).all()

    def lowest(among, target):
        for level in sorted(set(stated[among]) & set(THRESHOLDS)):
            if len(kept := right[among][stated[among] >= level]) >= 20 and kept.mean() >= target - 1e-12:
                return 0 if len(kept) == len(among) else level
        return 2

    assert run.thresholds[1].threshold
    for found in (found for found in run.thresholds if found.threshold is not None):
        splits = PredefinedSplit(fold).split()
        held = np.concatenate([right[test][stated[test] >= lowest(train, found.target)] for train, test in splits])
        assert found.threshold == lowest(np.arange(400), found.target)
        assert found.kept == np.mean(stated >= found.threshold)
        assert found.accuracy == min(held.mean(), right[stated >= found.threshold].mean())


def test_confidence_that_means_nothing_is_not_flattered():
    random = np.random.default_rng(0)
    runs = [confident(random.uniform(0.5, 1, 400), random.random(400) < 0.85) for _ in range(30)]
    assert sum(any(each.threshold for each in run.thresholds) for run in runs) <= 1
    assert sum("a threshold does little" in trust(run) for run in runs) >= 28


@pytest.mark.parametrize(
    ("size", "shift", "finding"),
    [(400, 0, "can be trusted"), (400, -0.2, "is too high"), (400, 0.15, "is too low"), (6, 0, "cannot be judged")],
)
def test_the_sentence_on_trust(size, shift, finding):
    stated = np.full(size, 0.8)
    assert finding in trust(confident(stated, np.arange(size) % 20 < round(20 * (0.8 + shift))))


def test_a_reply_without_a_probability_is_never_accepted_and_a_small_set_has_no_threshold():
    run = confident(np.full(400, 0.9), np.ones(400, bool)).run
    run.answers |= {item.id: Answer("refused") for item in ITEMS[:40]}
    assert {(each.kept, each.accuracy) for each in report_of(ITEMS, run)["m"].thresholds} == {(0.9, 1)}
    assert {each.threshold for each in confident(np.full(8, 0.9), np.ones(8, bool)).thresholds} == {None}


def test_a_weak_rule_is_found_and_scattered_mistakes_are_not():
    items = make_pairs(10, extra={"rule": "limit"}) + make_pairs(90, 10, extra={"rule": "other"})
    report = report_of(items, make_run("weak", items, [*range(12), 50]), make_run("even", items, range(0, 200, 21)))
    (spot,) = report.weakest["weak"]
    assert (spot.field, spot.value, spot.wrong, spot.items, spot.elsewhere) == ("rule", "limit", 12, 20, 1 / 180)
    assert report.weakest["even"] == []


def test_a_half_finished_run_takes_nothing_from_the_shared_misses():
    items = make_pairs(20)
    runs = [make_run(name, items, [0, 1, 30]) for name in "ab"]
    report = report_of(items, *runs, make_run("half", items[:20], [0]))
    assert report.shared_misses == ["p0a", "p15a"]
    assert "never asked of half" in report.render("md")


def test_drafts_are_counted_until_they_are_signed_off():
    items = make_pairs(3, extra={"draft": True}) + make_pairs(2, 3)
    mark = {"draft": True, "signed_off": Pair(*items[:2]).fingerprint}
    items[:2] = [replace(item, extra=mark) for item in items[:2]]
    report = report_of(items, make_run("m", items))
    assert report.to_dict()["drafts"] == 2
    assert "2 of the 5 scored pairs are unreviewed drafts" in flat(str(report))


def test_the_report_has_a_runs_history_and_a_file_of_that_name_has_none(pairs):
    items = make_pairs(4)
    files = write_project(items, make_run("mine", items))
    for key in ("refund", "wait"):
        Path(f"says_{key}.py").write_text(f"def classify(text):\n    return '{key}'\n")
        Path("pairs.yaml").write_text(f"models:\n  mine: {{model: 'python:says_{key}:classify'}}\n")
        content = json.loads(pairs("run", "-m", "mine", "--format=json").stdout)
    assert [(each["name"], each["accuracy"]) for each in content["history"]["mine"]] == [("mine~1", 0.5), ("mine", 0)]
    assert (
        "8 of 8 answers"
        in BeautifulSoup(pairs("report", "--format=html").stdout, "html.parser").find(id="history").text
    )
    assert json.loads(pairs("run", "-m", "first", *files, "--format=json").stdout)["history"] == {}


def test_a_full_stop_in_a_name_does_not_cut_the_headline():
    items = make_pairs(3)
    page = BeautifulSoup(report_of(items, make_run("m2 v. old", items)).render("html"), "html.parser")
    assert page.select_one(".lead").text == "m2 v. old gets 100.0% of pairs and 100.0% of items right."


def test_a_failed_gate_is_shown_once_and_its_edits_have_no_raw_marks():
    report = everything()
    (gate, *_) = report.check({"accuracy": 0.999})
    page = BeautifulSoup(report.render("html"), "html.parser")
    assert page.body.text.count(gate.message) == 1
    assert [mark.text for mark in page.select("#gate_pairs_0 mark")][:2] == ["30.", "31."]


def test_any_results_sections_make_a_page():
    cases = Table(["Pair", "Edit"], [["p", marked_edit(edit_between("day 30", "day 31"))]], (0, 1))
    sections = [Section(key, "Found", [cases, "So."]) for key in ("weak_spots", "examples")]
    page = BeautifulSoup(render_html(Page("Hunt", "One. Two.", sections)), "html.parser")
    assert [mark.text for mark in page.select("main mark")] == ["30", "31"] * 2
    assert not page.select("#filters, .needs-script")


@pytest.mark.parametrize(
    ("states", "expected"),
    [
        (("rm -rf [-x-] now", "rm [-x-] now"), ["rm [-rf] [-x-] now", "rm [] [-x-] now"]),
        (("pay now", "pay  now"), ["pay [] now", "pay [<space>] now"]),
        (("pay", "p\u200bay"), ["[pay]", "[p<U+200B>ay]"]),
    ],
)
def test_each_half_has_its_own_line(states, expected):
    assert excerpts([replace(item, state=state) for item, state in zip(ITEMS, states, strict=False)]) == expected


@given(*[st.text('ab \n\t\u00a0\u200b\x1c中文",😀', max_size=12)] * 2)
def test_the_parts_of_an_input_give_back_both_halves(a, b):
    parts = input_data(a, b)["parts"]
    assert ["".join(part if isinstance(part, str) else part[side] for part in parts) for side in (0, 1)] == [a, b]
    assert any(not isinstance(part, str) for part in parts) == (a != b)


def test_marks_in_an_input_are_not_taken_for_its_edit():
    states = ["Run [-x-] {+y+} on day 30", "Run [-x-] {+y+} on day [-31-]"]
    items = [replace(item, state=state) for item, state in zip(make_pairs(1), states, strict=True)]
    gated = report_of(items, make_run("m", items, [0]))
    gated.check({"accuracy": 1})
    shown = pairspec.show("p0", items)
    for result, section in ((gated, "#gate_pairs_0"), (shown, "#edit")):
        found = BeautifulSoup(result.render("html"), "html.parser").select_one(section)
        assert [mark.text for mark in found.select("mark")] == ["30", "[-31-]"]
        assert "Run [-x-] {+y+} on day" in found.text
    assert "Run [-x-] {+y+} on day [-30-]{+[-31-]+}" in str(shown)
