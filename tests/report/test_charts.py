"""The charts, read as a person reads them: a mark's value is worked out from the labelled ticks around it."""

import re
from dataclasses import replace
from itertools import pairwise
from math import log10

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from pairspec.report.html.charts.tradeoffs import tradeoff_charts
from tests.report.pages import everything, ladder, parsed, priced, rated_run, texts, twenty_runs, unpaired_types
from tests.report.samples import make_pairs, make_run, report_of


def ticks_of(chart, axis):
    """Each tick's value and coordinate."""
    return [
        (float(re.sub("[$,%]| ms", "", tick.string)) / (100 if "%" in tick.string else 1), float(tick[axis]))
        for tick in chart.select(f".tick.{axis}")
    ]


def reader(chart, axis, log=False):
    """A function from a coordinate to its value. All the ticks must agree with it."""
    ticks = [(log10(value) if log else value, at) for value, at in ticks_of(chart, axis) if value or not log]
    (low, start), (high, end) = ticks[0], ticks[-1]
    slope = (high - low) / (end - start)
    assert (slope > 0) == (axis == "x")
    assert [start + (value - low) / slope for value, _ in ticks] == pytest.approx([at for _, at in ticks], abs=0.02)

    def read(coordinate):
        value = low + (float(coordinate) - start) * slope
        return 10**value if log else value

    return read


def points(line):
    return [point.split(",") for point in line["points"].split()]


def near(expected):
    return pytest.approx(expected, abs=2e-4)


@pytest.mark.parametrize("make", [lambda: ladder(["one"]), lambda: ladder(list("abcd"), 10), everything, twenty_runs])
def test_leaderboard_dots_and_bars_lie_at_their_figures(make):
    report = make()
    for svg, metric in zip(parsed(report).select("#leaderboard svg"), ["pair_accuracy", "accuracy"], strict=True):
        x = reader(svg, "x")
        for run, row in zip(report.ranked, svg.select("g"), strict=True):
            assert x(row.circle["cx"]) == near(getattr(run, metric))
            assert (x(row.line["x1"]), x(row.line["x2"])) == near(getattr(run, f"{metric}_ci"))
            assert texts(row, ".score") == [f"{getattr(run, metric):.1%}"]


def test_a_bracket_has_a_tooth_at_each_tied_run():
    report = ladder(list("abcdefgh"))
    svg = parsed(report).select("#leaderboard svg")[1]
    rows = {float(re.findall(r"\d+", row["transform"])[1]): row.find("text").string for row in svg.select("g")}
    teeth = [re.findall(r"(\d+)h-4", bracket["d"]) for bracket in svg.select(".bracket")]
    joined = [[rows[min(rows, key=lambda y: abs(y - float(tooth)))] for tooth in each] for each in teeth]
    assert len(joined) > 1
    assert joined == report.tie_groups


def test_only_baselines_are_hollow():
    items = make_pairs(5)
    page = parsed(report_of(items, make_run("model", items), make_run("first", items, {1}, baseline=True)))
    assert texts(page, "#leaderboard g:has(.hollow) text:first-of-type") == ["first", "first"]


def test_cost_and_latency_dots_bars_and_front_lie_at_their_figures():
    report = ladder(list("abcdefghij"))
    cost, latency = parsed(report).select("#cost svg")
    assert texts(cost, ".axis")[0] == "Cost per million tasks, log scale"
    assert texts(latency, ".axis")[0] == "Median latency"
    for svg, expenses in (
        (cost, [1000 / 1.5**at for at in range(10)]),
        (latency, [900 - 40 * at for at in range(10)]),
    ):
        x, y = reader(svg, "x", log=svg is cost), reader(svg, "y")
        dots, bars = svg.select(".dot"), map(points, svg.select(".interval"))
        for run, expense, dot, (low, high) in zip(report.ranked, expenses, dots, bars, strict=True):
            assert [x(dot["cx"]), x(low[0]), x(high[0])] == pytest.approx([expense] * 3, rel=1e-3)
            assert [y(dot["cy"]), y(low[1]), y(high[1])] == near([run.accuracy, *run.accuracy_ci])
        stairs = [[b["cx"], a["cy"]] for a, b in pairwise(dots[::-1])]
        assert points(svg.select_one(".front"))[1::3] == stairs


@settings(max_examples=40)
@given(st.lists(st.just(0) | st.floats(-11, 1).map(lambda power: 10**power), min_size=2, max_size=5).filter(any))
@example([1e-5, 1e-5])
@example([2.1e-6, 4.3e-5])
@example([0, 1e-6, 2e-5])
@example([0, 1e-11, 10])
def test_any_costs_can_be_read_back_from_the_axis(costs):
    report = priced({f"run{at}": cost for at, cost in enumerate(costs)}, pairs=1)
    for chart in tradeoff_charts(report):
        svg = parsed(chart.svg)
        log, ticks = "log scale" in svg.get_text(), dict(ticks_of(svg, "x"))
        x = reader(svg, "x", log)
        for cost, dot in zip(costs, svg.select(".dot"), strict=True):
            assert 58 <= float(dot["cx"]) <= 380
            assert x(dot["cx"]) == pytest.approx(cost * 1e6, rel=5e-3) if cost else float(dot["cx"]) == ticks[0]


@pytest.mark.parametrize("cheapest", [0, 1e-9, 5e-5])
def test_only_the_pareto_front_is_filled(cheapest):
    items = make_pairs(10)
    costs = {"best": (0, 1e-4), "poor_value": (4, 3e-4), "cheap": (6, cheapest), "unpriced": (1, None)}
    runs = [make_run(name, items, range(wrong), cost_usd=cost) for name, (wrong, cost) in costs.items()]
    (figure,) = parsed(report_of(items, *runs)).select("#cost figure")
    assert [tip.partition(":")[0] for tip in texts(figure, ".dot:not(.hollow) title")] == ["best", "cheap"]
    assert texts(figure, ".hollow title") == ["poor_value: 80.0% at $300.00"]
    assert "unknown: unpriced" in figure.get_text()


def test_a_dots_number_is_its_runs_rank():
    items = make_pairs(10)
    costs = {"W" * 30: 1e-4, "unpriced": None, "third": 1e-5}
    runs = [make_run(name, items, range(at), cost_usd=cost) for at, (name, cost) in enumerate(costs.items())]
    figure = parsed(report_of(items, *runs)).select_one("#cost figure")
    assert texts(figure, ".legend li") == [f"1 {'W' * 30}", "3 third"]
    assert texts(figure, ".name") == ["1", "3"]
    for dot, label in zip(figure.select(".dot"), figure.select(".name"), strict=True):
        assert [float(label[axis]) for axis in "xy"] == pytest.approx([float(dot[f"c{a}"]) for a in "xy"], abs=20)


def test_bins_and_risk_curves_lie_at_their_figures():
    report = everything()
    for run, figure in zip(report.ranked, parsed(report).select("#calibration figure"), strict=True):
        assert figure.b.string == run.name
        left, right = figure.select("g")
        x, y, dots = reader(left, "x"), reader(left, "y"), left.select(".bin")
        for dot, bin in zip(dots, run.reliability, strict=True):
            assert (x(dot["cx"]), y(dot["cy"])) == near((bin.stated, bin.observed))
        sizes = [
            bin.items for _, bin in sorted(zip(dots, run.reliability, strict=True), key=lambda d: float(d[0]["r"]))
        ]
        assert sizes == sorted(sizes)
        x, y = reader(right, "x"), reader(right, "y")
        for (across, up), expected in zip(points(right.polyline)[1:], run.risk_coverage, strict=True):
            assert (x(across), y(up)) == near(expected)
            assert y(up) <= ticks_of(right, "y")[-1][0] + 1e-9


def test_runs_share_a_scale_of_risk_that_a_baseline_does_not_stretch():
    items = make_pairs(10)
    baseline = replace(rated_run("first", items, range(15)), baseline=True)
    page = parsed(report_of(items, rated_run("a", items), rated_run("b", items, {1, 2}), baseline))
    assert [texts(chart, ".y")[-1] for chart in page.select(".risk")] == ["10%", "10%", "75%"]


def test_a_single_answer_is_drawn():
    items = make_pairs(1, pair_id=None)[:1]
    page = parsed(report_of(items, rated_run("a", items)))
    first, second = points(page.select_one(".curve"))
    assert first == second
    assert len(page.select(".bin")) == 1


def test_names_in_charts_are_text():
    shown = texts(parsed(twenty_runs()).select_one("#leaderboard svg"), "text")
    assert {"$\\frac{$", "_hidden", "分類モデル・大規模版", "مصنف", "#000001"} <= set(shown)
    assert any(re.fullmatch("W+…W+", text) for text in shown)


@pytest.mark.parametrize(("cost", "ticks"), [(0, set()), (1e-6, {"$0", "$0.25", "$0.50", "$0.75", "$1"})])
def test_the_cost_axis_is_in_dollars_and_cents_and_absent_if_all_are_free(cost, ticks):
    items = make_pairs(3)
    page = parsed(report_of(items, make_run("a", items, cost_usd=0), make_run("b", items, cost_usd=cost)))
    assert {text for text in texts(page, "#cost text") if text.startswith("$")} == ticks


def test_what_is_unknown_is_not_drawn():
    items = make_pairs(3)
    page = parsed(report_of(items, make_run("right", items)))
    assert len(page.select("svg")) == 2
    assert not page.select("#cost, #calibration, #failed_pairs, #thresholds")


def test_unpaired_items_have_no_chart_of_pairs_and_yes_or_no_has_its_own():
    page = parsed(unpaired_types())
    assert texts(page, "#leaderboard figcaption b") == ["Items right"]
    assert texts(page, "#yes_no figcaption span") == ["ECE 0.200"]
