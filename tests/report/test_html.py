"""The page as a file: what it holds before any script runs."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pairspec
from pairspec.core.text import printable
from pairspec.items.answers import Answer
from pairspec.report.document import Note, Table
from tests.report.pages import MARKUP, hostile, ladder, parsed, rated_run, texts, twenty_runs, unpaired_types
from tests.report.samples import flat, make_pairs, make_run, report_of, write_project


@pytest.fixture(scope="module")
def twenty():
    report = twenty_runs()
    return report, parsed(report)


def test_the_recorded_models_show_their_published_figures(pairs, public):
    answers = [part for path in sorted((public / "answers").iterdir()) for part in ("--answers", path)]
    page = parsed(pairs("report", public / "items", *answers, "--format", "html").stdout)
    assert "too close to call" in page.select_one("#verdict").get_text()
    both_halves, items = page.select("#leaderboard svg")
    assert "tev: 80.0%" in both_halves["aria-label"]
    assert "tev: 90.0%" in items["aria-label"]
    assert "tev: 90.0% at $10.33" in page.select_one("#cost svg")["aria-label"]
    assert texts(page, "#cost figure .note")[0] == "Not shown, since the cost is unknown: opus and glm."
    assert texts(page, "#calibration figcaption b") == ["jev", "tev"]
    assert "Lowest recall: 25.0% on ask_clarifying_question, by tev" in texts(page, "#answers summary span")


@pytest.mark.parametrize("make", [lambda: ladder(["a", "b", "c"]), hostile, unpaired_types])
def test_every_sentence_and_cell_of_the_other_formats_is_on_the_page(make):
    report = make()
    page = parsed(report)
    for section in report.sections():
        shown = page.find(id=section.key)
        for mark in shown.select("mark"):
            mark.string = f"[{mark.get_text()}]"
        tables = [
            [texts(row, "th, td") for row in table.select("tr")] for table in shown.select("table:not(.slider *)")
        ]
        assert tables == [
            [list(map(printable, row)) for row in (block.columns, *block.rows)]
            for block in section.blocks
            if isinstance(block, Table)
        ]
        for block in section.blocks:
            if not isinstance(block, Table):
                assert flat(printable(block.text if isinstance(block, Note) else block)) in flat(shown.get_text())


def test_a_table_of_many_runs_is_cut_without_losing_a_column(twenty):
    report, page = twenty
    (whole,) = next(section for section in report.sections() if section.key == "edit_sizes").blocks
    parts = page.select("#edit_sizes table")
    assert len(parts) == 3
    assert [name for part in parts for name in texts(part, "thead th")[2:]] == list(map(printable, whole.columns[2:]))
    assert [cell for part in parts for cell in texts(part, "td.share")] == whole.rows[0][2:]


def test_the_page_refers_to_nothing_outside_itself(twenty):
    _, page = twenty
    ids = [found["id"] for found in page.select("[id]")]
    assert len(ids) == len(set(ids))
    assert {found["href"].partition("?")[0] for found in page.select("[href]")} <= {f"#{name}" for name in ids}
    assert not page.select("[src], link, img, iframe")
    assert not re.search(r"url\(|@import|https?:", str(page))
    assert page.select_one("meta[http-equiv=Content-Security-Policy]")["content"].startswith("default-src 'none';")


def test_markup_makes_no_element():
    page = parsed(hostile())
    assert len(page.select("script")) == 2
    assert not page.select("#made")
    assert not re.search("[\x1b\u202e]", str(page))
    assert "<" not in page.select_one("#pairs").string
    assert MARKUP in [run["name"] for run in json.loads(page.select_one("#pairs").string)["runs"]]


@settings(max_examples=10)
@given(st.text(st.characters(exclude_categories=()), min_size=1))
def test_any_name_gives_a_page_that_can_be_saved(name):
    items = make_pairs(2, family=name)
    page = parsed(report_of(items, make_run(name, items, {1})).render("html").encode().decode())
    assert json.loads(page.select_one("#pairs").string)["runs"][0]["name"] == name


def test_tie_letters_and_the_fingerprint_are_below_the_first_screen(twenty):
    report, page = twenty
    assert "share a letter" in page.select_one("#head_to_head").get_text()
    assert report.fingerprint in page.select_one("#provenance").get_text()
    assert report.fingerprint not in page.header.get_text()


@pytest.mark.parametrize(
    "answers", [{}, {"p0a": Answer(key="wait")}, {"p0a": Answer("failed"), "p0b": Answer("failed")}]
)
@pytest.mark.parametrize("alone", [True, False])
def test_an_incomplete_run_is_announced_at_the_top(answers, alone):
    items = make_pairs(3)
    partial = make_run("partial", items)
    partial.answers = answers
    page = parsed(report_of(items, partial, *([] if alone else [make_run("whole", items, {1})])))
    assert "partial is incomplete" in page.header.get_text()


def test_missed_gates_come_before_the_scores():
    report = ladder(["good", "poor"], pairs=10)
    report.check({"accuracy": 0.9})
    (missed,) = texts(parsed(report), "header p.missed")
    assert missed.startswith("FAILED: poor")


@pytest.mark.parametrize("command", [("compare", "a", "b"), ("cascade", "a", "b"), ("plan",)])
def test_other_results_get_the_same_page(pairs, command):
    items = make_pairs(20)
    runs = rated_run("a", items, range(9), cost_usd=1e-6), rated_run("b", items, {30}, cost_usd=1e-4)
    arguments = [*command, *write_project(items, *runs), "--format"]
    page = parsed(pairs(*arguments, "html").stdout)
    assert json.loads(pairs(*arguments, "json").stdout)["verdict"] in flat(page.select_one("#verdict").get_text())
    assert page.select("main .table table")


HUNTED = """\
family: claims
question: Is the claim paid?
type: noul
templates:
  - name: claim
    state: "Please pay <b>{{ amount }}</b> for the order of {{ days }} days ago."
    facts: {days: {range: [0, 90]}, amount: {range: [1, 2000]}}
    rules: [{when: "days > 30", gold: "no"}, {gold: "yes"}]
pairs:
  - {state: "Please pay for 3 days.", gold: "yes", edit: {replace: "3", with: "50", gold: "no"}}
"""


def lenient(state):
    """Pays up to day 60, and only if it is asked in just these words."""
    days = re.search(r"(\d+) days", state)
    return "yes" if state.startswith("Please pay") and days and int(days[1]) <= 60 else "no"


def test_a_hunts_edits_are_highlighted():
    Path("claims.yaml").write_text(HUNTED)
    page = parsed(pairspec.hunt("claims.yaml", lenient, calls=800, kinds=["greeting"]))
    assert not re.search(r"\[-|\{\+", page.main.get_text())
    before, after = map(int, texts(page, "#weak-spot-1 td mark"))
    assert 30 < after <= 60 and not 30 < before <= 60
    assert any(texts(page, "#harmless-edits mark.b")) and not any(texts(page, "#harmless-edits mark.a"))
    assert not page.select(".runs-across, main b")
    assert texts(page, "nav a") == texts(page, "main h2")
