"""Cost and latency against accuracy, with the Pareto front."""

from collections.abc import Callable
from itertools import pairwise
from math import cos, floor, log10, sin, tau

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from pairspec.analysis.intervals import Floats
from pairspec.analysis.metrics import RunMetrics
from pairspec.report import numbers as write
from pairspec.report.html.canvas import (
    ACCENT,
    CARD,
    FAINT,
    FONT_SIZE,
    MUTED,
    WASH,
    WIDTH,
    Canvas,
    Chart,
    one_line,
    percent_tick,
    text_width,
)
from pairspec.report.summary import Summary

_MOST_NAMED = 8
"""With more runs than this, or a name wider than `_LABEL_WIDTH`, dots get numbers and a legend."""
_LOG_FROM = 20
_LABEL_WIDTH = 150
_DIRECTIONS = [(cos(tau * turn / 12), sin(tau * turn / 12)) for turn in (0, 6, 1, 11, 5, 7, 2, 10, 4, 8, 3, 9)]
_DISTANCES = (8, 17, 28, 42, 58)
_Point = tuple[float, float]
_Tick = Callable[[str], str]
_Written = Callable[[RunMetrics], str]


def tradeoff_charts(report: Summary) -> list[Chart]:
    runs = report.contenders
    costs = {run.name: run.cost_per_task_usd * 1e6 for run in runs if run.cost_per_task_usd is not None}
    latencies = {run.name: run.latency_p50_ms for run in runs if run.latency_p50_ms is not None}
    axes: list[tuple[str, dict[str, float], str, _Tick, _Written]] = [
        ("cost", costs, "Cost per million tasks", _dollars, lambda run: write.per_million(run.cost_per_task_usd)),
        ("latency", latencies, "Median latency", "{} ms".format, lambda run: write.milliseconds(run.latency_p50_ms)),
    ]
    return [_chart(report, *axis) for axis in axes if len(axis[1]) > 1 and any(axis[1].values())]


def _dollars(amount: str) -> str:
    return f"${amount}0" if amount[-2:-1] == "." else f"${amount}"


def _chart(report: Summary, axis: str, prices: dict[str, float], label: str, tick: _Tick, written: _Written) -> Chart:
    runs, front = [report[name] for name in prices], report.pareto[axis]
    numbered = len(runs) > _MOST_NAMED or any(text_width(one_line(name)) > _LABEL_WIDTH for name in prices)
    canvas = Canvas(axis, WIDTH, 340 if len(runs) > _MOST_NAMED else 260)
    axes = canvas.axes(left=58, right=20, top=12, bottom=42)
    axes.set(xlabel=label + _scale(axes, list(prices.values())), ylabel="Items right")
    axes.xaxis.set_major_formatter(lambda value, _position: tick(f"{value:,.10g}"))
    lows, highs = np.transpose([run.accuracy_ci or (0, 1) for run in runs])
    margin = 0.08 * (highs.max() - lows.min())
    axes.set_ylim(max(0, lows.min() - margin), min(1, highs.max() + margin))
    axes.yaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(percent_tick)
    points = {run.name: (prices[run.name], run.accuracy or 0) for run in runs}
    axes.vlines(list(prices.values()), lows, highs, color=WASH, linewidth=3)
    lines = [((price, low), (price, high)) for price, low, high in zip(prices.values(), lows, highs, strict=True)]
    for left, right in pairwise(points[name] for name in front):
        corner = right[0], left[1]
        axes.plot(*np.transpose([left, corner, right]), color=ACCENT, linewidth=1.2, linestyle="--")
        lines += [(left, corner), (corner, right)]
    said = [f"{run.name}: {write.percent(run.accuracy)} at {written(run)}" for run in runs]
    for run, tip in zip(runs, said, strict=True):
        colour, fill = (ACCENT, ACCENT) if run.name in front else (MUTED, CARD)
        axes.plot(*points[run.name], "o", markersize=8, color=colour, markerfacecolor=fill, gid=canvas.tip(tip))
    ranks = {run.name: str(rank) for rank, run in enumerate(report.ranked, 1)}
    marks = [ranks[name] if numbered else one_line(name) for name in points]
    _label(axes, list(points.values()), marks, lines)
    unknown = [run.name for run in report.contenders if run.name not in prices]
    return Chart(
        f"Accuracy against {axis}",
        canvas.svg(f"Accuracy against {axis}. {'; '.join(said)}."),
        legend=list(zip(marks, map(one_line, points), strict=True)) if numbered else [],
        note=f"Not shown, since the {axis} is unknown: {write.joined(unknown)}." if unknown else "",
    )


def _scale(axes: Axes, prices: list[float]) -> str:
    """Sets the scale of the prices, and gives the words that the axis then needs."""
    most = max(prices)
    least = min(price for price in prices if price > 0)
    if most / least < _LOG_FROM:
        axes.set_xlim(0, 1.15 * most)
        axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
        return ""
    if min(prices) > 0:
        axes.set_xscale("log")
        axes.set_xlim(least / 2, most * 2)
        axes.xaxis.set_major_locator(LogLocator(numticks=6))
    else:
        # A free run needs a zero, which a plain log scale lacks.
        first, last = floor(log10(least)), floor(log10(most * 2))
        axes.set_xscale("symlog", linthresh=10.0**first)
        axes.set_xticks([0, *(10.0**power for power in range(last, first - 1, -1 - (last - first) // 4))])
        axes.set_xlim(0, most * 2)
    axes.xaxis.set_minor_locator(NullLocator())
    return ", log scale"


def _label(axes: Axes, points: list[_Point], labels: list[str], lines: list[tuple[_Point, _Point]]) -> None:
    """Puts each label at the nearest place where it covers no dot or label, and if it can, none of the lines."""
    spots = axes.transData.transform(points)
    taken = np.hstack([spots - 5, spots + 5])
    strokes = axes.transData.transform(np.reshape(lines, (-1, 2))).reshape(-1, 4) + np.array([-1, -1, 1, 1])
    directions = np.tile(_DIRECTIONS, (len(_DISTANCES), 1))
    offsets = directions * np.repeat(_DISTANCES, len(_DIRECTIONS))[:, None]
    bounds = axes.bbox.padded(2).get_points()
    to_data = axes.transData.inverted().transform
    for at, (spot, label) in enumerate(zip(spots, labels, strict=True)):
        half = np.array([text_width(label) / 2 + 1, FONT_SIZE / 2 + 1])
        centres = spot + offsets + half * np.clip(2 * directions, -1, 1)
        low, high = centres - half, centres + half
        outside = ((low < bounds[0]) | (high > bounds[1])).any(axis=1)
        untidiness = np.hypot(*offsets.T).round() + 0.4 * _covered(low, high, strokes)
        # A label beside another run's dot would be read as that run's.
        untidiness += _covered(low, high, np.delete(np.hstack([spots - 14, spots + 14]), at, axis=0))
        best = int(np.argmin(untidiness + 100 * _covered(low, high, taken) + 1e9 * outside))
        taken = np.vstack([taken, [*low[best], *high[best]]])
        # Held by its nearer end, since the browser's font is narrower.
        side = int(np.sign(directions[best, 0].round(2)))
        x, y = to_data(centres[best] - (side * half[0], 0))
        axes.text(x, y, label, ha=("center", "left", "right")[side], va="center_baseline")
        if best >= len(_DIRECTIONS):
            axes.plot(*to_data([spot, spot + offsets[best]]).T, color=FAINT, linewidth=0.8, zorder=1.9)


def _covered(low: Floats, high: Floats, boxes: Floats) -> Floats:
    """For each box from `low` to `high`, the area that it shares with `boxes`."""
    sides = np.minimum(high[:, None], boxes[:, 2:]) - np.maximum(low[:, None], boxes[:, :2])
    area: Floats = sides.clip(0).prod(axis=2).sum(axis=1)
    return area
