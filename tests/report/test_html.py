"""The page as a file: what it holds before any script runs."""

import json
import re

import matplotlib
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from pairspec.core.text import printable
from pairspec.items.answers import Answer
from pairspec.report.document import Note, Table
from tests.report.pages import MARKUP, hostile, ladder, rated_run, twenty_runs, unpaired_types
from tests.report.samples import flat, make_pairs, make_run, report_of, write_project


def parsed(report):
    return BeautifulSoup(report if isinstance(report, str) else report.render("html"), "html.parser")


def texts(parent, selector):
    return [found.get_text() for found in parent.select(selector)]


def dots(svg):
    """By tooltip: where the dot is, and whether it is filled."""
    return {
        group.title.string: (float(dot["x"]), float(dot["y"]), "fill: var(--accent)" in dot["style"])
        for group in svg.select("g")
        if group.title and (dot := group.find("use"))
    }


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


def test_chart_colours_all_come_from_the_theme(twenty):
    _, page = twenty
    styles = " ".join(found["style"] for found in page.select("svg [style]"))
    assert "#" not in styles
    assert "font-family" not in styles
    for variable in set(re.findall(r"var\((--\w+)\)", styles)):
        assert page.style.string.count(f"{variable}:") == 2


def test_names_in_charts_are_text(twenty):
    _, page = twenty
    shown = texts(page.select_one("#leaderboard svg"), "text")
    assert {"$\\frac{$", "_hidden", "分類モデル・大規模版", "مصنف", "#000001"} <= set(shown)
    assert any(re.fullmatch("W+…W+", text) for text in shown)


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


def test_dots_lie_at_their_values_on_the_axis():
    svg = parsed(ladder(["a", "b", "c"], pairs=10)).select_one("#leaderboard svg")
    ticks = {text.string: float(text["x"]) for text in svg.select("text[style*='text-anchor: middle']")}
    per_point = (ticks["100%"] - ticks["20%"]) / 80
    found = [100 - (ticks["100%"] - x) / per_point for x, _, _ in dots(svg).values()]
    assert found == pytest.approx([90, 70, 50], abs=0.02)


def test_tie_letters_and_the_fingerprint_are_below_the_first_screen(twenty):
    report, page = twenty
    assert "share a letter" in page.select_one("#head_to_head").get_text()
    assert report.fingerprint in page.select_one("#provenance").get_text()
    assert report.fingerprint not in page.header.get_text()


@pytest.mark.parametrize("cheapest", [0, 1e-9, 5e-5])
def test_only_the_pareto_front_is_filled(cheapest):
    items = make_pairs(10)
    costs = {"best": (0, 1e-4), "poor_value": (4, 3e-4), "cheap": (6, cheapest), "unpriced": (1, None)}
    runs = [make_run(name, items, range(wrong), cost_usd=cost) for name, (wrong, cost) in costs.items()]
    (figure,) = parsed(report_of(items, *runs)).select("#cost figure")
    found = {tip.partition(":")[0]: dot for tip, dot in dots(figure).items()}
    assert {name for name, (_, _, filled) in found.items() if filled} == {"best", "cheap"}
    assert sorted(found, key=lambda name: found[name][0]) == ["cheap", "best", "poor_value"]
    assert sorted(found, key=lambda name: found[name][1]) == ["best", "poor_value", "cheap"]
    assert "unknown: unpriced" in figure.get_text()


@pytest.mark.parametrize(("cost", "ticks"), [(0, set()), (1e-6, {"$0", "$0.25", "$0.50", "$0.75", "$1"})])
def test_the_cost_axis_is_in_dollars_and_cents_and_absent_if_all_are_free(cost, ticks):
    items = make_pairs(3)
    page = parsed(report_of(items, make_run("a", items, cost_usd=0), make_run("b", items, cost_usd=cost)))
    assert {text for text in texts(page, "#cost text") if text.startswith("$")} == ticks


def test_each_small_chart_holds_its_own_run_alone():
    items = make_pairs(10)
    page = parsed(report_of(items, rated_run("two_bins", items, {1}), rated_run("one_bin", items)))
    bins = {
        figure.b.string: len(figure.select("[style*=fill-opacity]")) for figure in page.select("#calibration figure")
    }
    assert bins == {"one_bin": 1, "two_bins": 2}


def test_what_is_unknown_is_not_drawn():
    items = make_pairs(3)
    page = parsed(report_of(items, make_run("right", items)))
    assert len(page.select("svg")) == 2
    assert not page.select("#cost, #calibration, #failed_pairs, #thresholds")


def test_unpaired_items_have_no_chart_of_pairs_and_yes_or_no_has_its_own():
    page = parsed(unpaired_types())
    assert texts(page, "#leaderboard figcaption b") == ["Items right"]
    assert texts(page, "#yes_no figcaption span") == ["ECE 0.200"]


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


def test_the_page_is_the_same_whatever_the_users_matplotlib_settings():
    report = ladder(["a", "b"], pairs=4)
    usual = report.render("html")
    with matplotlib.rc_context({"text.usetex": True, "svg.fonttype": "path", "font.size": 30, "lines.marker": "x"}):
        assert report.render("html") == usual
        assert matplotlib.rcParams["font.size"] == 30


@pytest.mark.parametrize("command", [("compare", "a", "b"), ("cascade", "a", "b"), ("plan",)])
def test_other_results_get_the_same_page(pairs, command):
    items = make_pairs(20)
    runs = rated_run("a", items, range(9), cost_usd=1e-6), rated_run("b", items, {30}, cost_usd=1e-4)
    arguments = [*command, *write_project(items, *runs), "--format"]
    page = parsed(pairs(*arguments, "html").stdout)
    assert json.loads(pairs(*arguments, "json").stdout)["verdict"] in flat(page.select_one("#verdict").get_text())
    assert page.select("main .table table")
