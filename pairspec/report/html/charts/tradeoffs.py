"""Cost and latency against accuracy, with the Pareto front."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from math import ceil, floor, log10
from typing import NamedTuple

from pairspec.report import numbers as write
from pairspec.report.html.charts.chart import WIDTH, Chart, draw
from pairspec.report.html.charts.labels import TICK_FONT_SIZE, one_line, place_labels, text_width
from pairspec.report.html.charts.scales import Scale, linear_ticks, log_ticks, percent_scale, round_step
from pairspec.report.summary import Summary

_MOST_NAMED, _WIDEST_NAME = 8, 150
"""With more runs than this, or a wider name, the dots get numbers and a legend."""
_LOG_FROM = 20
"""The axis is logarithmic if its largest value is at least this many times its smallest above zero."""


class _Expense(NamedTuple):
    name: str
    title: str
    tick_label: Callable[[float], str]
    exact_label: Callable[[float], str]


def _dollar_label(amount: float) -> str:
    text = f"${amount:,.10g}"
    return f"{text}0" if text[-2] == "." else text


_COST = _Expense("cost", "Cost per million tasks", _dollar_label, write.amount)
_LATENCY = _Expense("latency", "Median latency", "{:,.10g} ms".format, write.milliseconds)


def tradeoff_charts(report: Summary) -> list[Chart]:
    runs = report.contenders
    costs = {run.name: run.cost_per_task_usd * 1e6 for run in runs if run.cost_per_task_usd is not None}
    latencies = {run.name: run.latency_p50_ms for run in runs if run.latency_p50_ms is not None}
    return [
        _chart(report, expense, values)
        for expense, values in ((_COST, costs), (_LATENCY, latencies))
        if len(values) > 1 and any(values.values())
    ]


def _chart(report: Summary, expense: _Expense, values: dict[str, float]) -> Chart:
    runs, front = [report[name] for name in values], report.pareto[expense.name]
    height = 340 if len(runs) > _MOST_NAMED else 260
    lows, highs = zip(*(run.accuracy_ci or (0, 1) for run in runs), strict=True)
    margin = 0.08 * (max(highs) - min(lows))
    y = percent_scale(max(0, min(lows) - margin), min(1, max(highs) + margin), height - 42, 12, 7)
    x = _expense_scale(list(values.values()), expense.tick_label, left=max(58, ceil(28 + _widest_tick(y))))
    dots = {run.name: (x(values[run.name]), y(run.accuracy or 0)) for run in runs}
    bars = [((at, y(low)), (at, y(high))) for (at, _), low, high in zip(dots.values(), lows, highs, strict=True)]
    # The front is a staircase: accuracy stays level until the next run on it can be afforded.
    stairs = [corner for a, b in pairwise(dots[name] for name in front) for corner in (a, (b[0], a[1]), b)]
    names = list(map(one_line, values))
    numbered = len(runs) > _MOST_NAMED or any(text_width(name) > _WIDEST_NAME for name in names)
    texts = [str(rank) for rank, run in enumerate(report.ranked, 1) if run.name in values] if numbered else names
    corners = (x.start - 2, y.end - 2), (x.end + 2, y.start + 2)
    tips = [f"{run.name}: {write.percent(run.accuracy)} at {expense.exact_label(values[run.name])}" for run in runs]
    title = f"Accuracy against {expense.name}"
    svg = draw(
        "tradeoffs",
        f"{title}. {'; '.join(tips)}.",
        WIDTH,
        height,
        x=x,
        y=y,
        x_title=expense.title,
        bars=bars,
        stairs=stairs,
        dots=[(dot, name in front, tip) for (name, dot), tip in zip(dots.items(), tips, strict=True)],
        labels=list(place_labels(list(dots.values()), texts, [*bars, *pairwise(stairs)], corners)),
    )
    unknown = [run.name for run in report.contenders if run.name not in values]
    return Chart(
        title,
        svg,
        legend=list(zip(texts, names, strict=True)) if numbered else [],
        note=f"Not shown, since the {expense.name} is unknown: {write.joined(unknown)}." if unknown else "",
    )


def _expense_scale(values: Sequence[float], label: Callable[[float], str], left: int) -> Scale:
    least, most = min(filter(None, values)), max(values)
    log = most / least >= _LOG_FROM
    if not log:
        low, high = 0.0, 1.15 * most
        ticks = linear_ticks(low, high, round_step(high, 5))
    elif all(values):
        low, high = least / 2, most * 2
        ticks = log_ticks(low, high)
    else:
        # Zero takes the place of the power of ten below the first that is needed.
        low, high = 10.0 ** (floor(log10(least)) - 1), most * 2
        ticks = [0, *log_ticks(low, high)[1:]]
    scale = Scale(low, high, left, WIDTH, ticks, label, log)
    widest = _widest_tick(scale)
    scale = replace(scale, end=WIDTH - max(20, ceil(widest / 2)))
    # Where the labels would touch, only every second or third tick is kept.
    gap = min(b - a for a, b in pairwise(map(scale, ticks)))
    return replace(scale, ticks=ticks[:: ceil((widest + 4) / gap)])


def _widest_tick(scale: Scale) -> float:
    return max(text_width(scale.label(tick), TICK_FONT_SIZE) for tick in scale.ticks)
