"""Pair accuracy beside accuracy, with their intervals and the runs that cannot be told apart."""

from math import floor
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from pairspec.analysis.intervals import Interval
from pairspec.analysis.metrics import RunMetrics
from pairspec.report import numbers as write
from pairspec.report.html.canvas import (
    ACCENT,
    CARD,
    MUTED,
    RULE,
    SMALL_FONT_SIZE,
    WASH,
    WIDTH,
    Canvas,
    Chart,
    fitted,
    percent_tick,
)
from pairspec.report.summary import Summary

_ROW, _AXIS, _MARGIN = 42, 24, 16
_LANE, _ALL_LANES = 14, 110
_FIGURES = 128
"""Room for a share and its interval, at the end of a row."""


class _Row(NamedTuple):
    run: RunMetrics
    share: float | None
    bounds: Interval | None


class _Bracket(NamedTuple):
    rows: list[int]
    lane: int


def leaderboard_charts(report: Summary) -> list[Chart]:
    runs = [run for run in report.ranked if run.items]
    if not runs:
        return []
    pairs = [_Row(run, run.pair_accuracy, run.pair_accuracy_ci) for run in runs]
    items = [_Row(run, run.accuracy, run.accuracy_ci) for run in runs]
    lowest = min(row.bounds[0] for row in (*pairs, *items) if row.bounds)
    step = 0.05 if lowest >= 0.8 else 0.1 if lowest >= 0.5 else 0.2
    start = floor(lowest / step) * step
    charts = [_chart("items", "Items right", "Accuracy", items, start, _brackets(report, runs))]
    if any(run.pairs for run in runs):
        charts.insert(0, _chart("pairs", "Pairs right", "Both halves right", pairs, start, []))
    return charts


def _brackets(report: Summary, runs: list[RunMetrics]) -> list[_Bracket]:
    """Each takes the first lane that is free at its rows."""
    row = {run.name: at for at, run in enumerate(runs)}
    brackets = []
    taken_to: dict[int, int] = {}
    for group in report.tie_groups:
        if len(group) > 1:
            rows = [row[name] for name in group]
            lane = next((lane for lane, end in taken_to.items() if end < rows[0]), len(taken_to))
            taken_to[lane] = rows[-1]
            brackets.append(_Bracket(rows, lane))
    return brackets


def _chart(name: str, title: str, detail: str, rows: list[_Row], start: float, brackets: list[_Bracket]) -> Chart:
    lanes = max((bracket.lane + 1 for bracket in brackets), default=0)
    lane_width = min(_LANE, _ALL_LANES / max(lanes, 1))
    right = _MARGIN + lanes * lane_width
    width = WIDTH - _MARGIN - right
    canvas = Canvas(name, WIDTH, _ROW * len(rows) + _AXIS)
    axes = canvas.axes(left=_MARGIN, right=right, top=0, bottom=_AXIS)
    axes.set(xlim=(start, 1), ylim=(len(rows), 0), yticks=[])
    axes.grid(False)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(percent_tick)
    ticks = [tick for tick in axes.get_xticks() if start - 1e-9 <= tick <= 1 + 1e-9]
    tracks = [at + 0.72 for at in range(len(rows))]
    axes.hlines(tracks, start, 1, color=RULE, linewidth=1)
    axes.plot([x for x in ticks for _ in tracks], tracks * len(ticks), "|", color=RULE, markersize=7)
    said = []
    for at, (run, share, bounds) in enumerate(rows):
        said.append(f"{run.name}: {write.percent(share)}, 95% interval {write.interval(bounds)}")
        tip, line, unit = canvas.tip(said[-1]), at + 0.44, (1 - start) / width
        axes.text(start, line, fitted(run.name, width - _FIGURES), gid=tip)
        axes.text(1 - 70 * unit, line, write.percent(share), ha="right", fontweight="bold")
        axes.text(1, line, write.interval(bounds), ha="right", color=MUTED, fontsize=SMALL_FONT_SIZE)
        if share is not None and bounds:
            colour, fill = (MUTED, CARD) if run.baseline else (ACCENT, ACCENT)
            axes.plot(bounds, [tracks[at]] * 2, color=WASH, linewidth=7, solid_capstyle="butt", gid=tip)
            axes.plot(share, tracks[at], "o", markersize=8, color=colour, markerfacecolor=fill, gid=tip)
    for bracket in brackets:
        _draw_bracket(axes, bracket, 1 + (_MARGIN + (bracket.lane + 0.3) * lane_width) * unit, 4 * unit)
    return Chart(title, canvas.svg(f"{title}. {'; '.join(said)}."), detail)


def _draw_bracket(axes: Axes, bracket: _Bracket, x: float, hook: float) -> None:
    # A tooth for each member, since a group can pass over a run.
    top, *inner, bottom = (row + 0.72 for row in bracket.rows)
    top, bottom = top - 0.16, bottom + 0.08
    points = [point for y in (top, *inner, bottom) for point in ((x, y), (x - hook, y), (x, y))]
    axes.plot(*zip(*points, strict=True), color=MUTED, linewidth=1.2)
