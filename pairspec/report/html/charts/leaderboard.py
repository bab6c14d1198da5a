"""Pair accuracy beside accuracy, with their intervals and the runs that cannot be told apart."""

from math import floor
from typing import NamedTuple

from pairspec.analysis.intervals import Interval
from pairspec.analysis.metrics import RunMetrics
from pairspec.report import numbers as write
from pairspec.report.html.charts.chart import WIDTH, Chart, draw
from pairspec.report.html.charts.labels import fitted
from pairspec.report.html.charts.scales import percent_scale
from pairspec.report.summary import Summary

_ROW_HEIGHT, _AXIS_HEIGHT, _MARGIN = 42, 24, 16
_LANE_WIDTH, _ALL_LANES_WIDTH = 14, 110
_FIGURES_WIDTH = 128
"""Room for a share and its interval at the end of a row."""


class _Standing(NamedTuple):
    run: RunMetrics
    share: float | None
    bounds: Interval | None

    @property
    def description(self) -> str:
        return f"{self.run.name}: {write.percent(self.share)}, 95% interval {write.interval(self.bounds)}"


class _Bracket(NamedTuple):
    rows: list[int]
    lane: int


def leaderboard_charts(report: Summary) -> list[Chart]:
    runs = [run for run in report.ranked if run.items]
    if not runs:
        return []
    pairs = [_Standing(run, run.pair_accuracy, run.pair_accuracy_ci) for run in runs]
    items = [_Standing(run, run.accuracy, run.accuracy_ci) for run in runs]
    lowest = min(row.bounds[0] for row in (*pairs, *items) if row.bounds)
    step = 0.05 if lowest >= 0.8 else 0.1 if lowest >= 0.5 else 0.2
    low = floor(lowest / step) * step
    charts = [_chart("Items right", "Accuracy", items, low, _brackets(report, runs))]
    if any(run.pairs for run in runs):
        charts.insert(0, _chart("Pairs right", "Both halves right", pairs, low, []))
    return charts


def _brackets(report: Summary, runs: list[RunMetrics]) -> list[_Bracket]:
    """One for each group of tied runs. Brackets that share rows go side by side, each in the first free lane."""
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


def _chart(title: str, detail: str, rows: list[_Standing], low: float, brackets: list[_Bracket]) -> Chart:
    lanes = max((bracket.lane + 1 for bracket in brackets), default=0)
    lane_width = min(_LANE_WIDTH, _ALL_LANES_WIDTH / max(lanes, 1))
    x = percent_scale(low, 1, _MARGIN, round(WIDTH - _MARGIN - lanes * lane_width), 5)
    svg = draw(
        "leaderboard",
        f"{title}. {'; '.join(row.description for row in rows)}.",
        WIDTH,
        _ROW_HEIGHT * len(rows) + _AXIS_HEIGHT,
        x=x,
        rows=[(fitted(row.run.name, x.end - x.start - _FIGURES_WIDTH), row) for row in rows],
        row_height=_ROW_HEIGHT,
        brackets=[(round(x.end + _MARGIN + (lane + 0.3) * lane_width, 2), tied) for tied, lane in brackets],
        write=write,
    )
    return Chart(title, svg, detail)
