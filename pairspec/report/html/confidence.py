"""Reliability diagrams, and risk against coverage: a small chart for each run, all on the same scales."""

from math import sqrt

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from pairspec.analysis.calibration import Bin
from pairspec.analysis.metrics import RunMetrics
from pairspec.report import numbers as write
from pairspec.report.html.canvas import ACCENT, FAINT, WIDTH, Canvas, Chart, percent_tick
from pairspec.report.summary import Summary

_HEIGHT, _HALF = 186, WIDTH / 2
_MARGINS = {"top": 8, "bottom": 42}
_LEFT, _RIGHT = 50, 17


def confidence_charts(report: Summary) -> list[Chart]:
    runs = [run for run in report.ranked if run.reliability]
    if not runs:
        return []
    canvas = Canvas("confidence", WIDTH, _HEIGHT)
    reliability = _unit_square(canvas, _LEFT, _HALF + _RIGHT, "Stated probability", "Items right")
    risk = _unit_square(canvas, _HALF + _LEFT, _RIGHT, "Coverage", "Error rate")
    # A baseline's errors would flatten every other curve, so it alone may go beyond the shared scale.
    shared_top = max((_highest_risk(run) for run in runs if not run.baseline), default=0)
    charts = []
    for run in runs:
        _draw_bins(reliability, run.reliability)
        top = max(shared_top, _highest_risk(run), 0.01)
        ticks = MaxNLocator(3, steps=[1, 2, 2.5, 5, 10]).tick_values(0, top)
        risk.set(yticks=ticks, ylim=(0, ticks[-1]))
        coverage, errors = np.transpose(run.risk_coverage)
        risk.plot(coverage, errors, color=ACCENT, linewidth=2)
        detail = (
            f"ECE {write.decimal(run.ece)}, against {write.decimal(run.ece_if_calibrated)} if perfectly calibrated. "
            f"AURC {write.decimal(run.aurc)}."
        )
        description = f"Reliability diagram, and risk against coverage, for {run.name}. {detail}"
        charts.append(Chart(run.name, canvas.svg(description), detail))
    return charts


def yes_no_charts(report: Summary) -> list[Chart]:
    rated = [(run.name, run.yes_no) for run in report.ranked if run.yes_no and run.yes_no.reliability]
    if not rated:
        return []
    canvas = Canvas("yes", _HALF, _HEIGHT)
    axes = _unit_square(canvas, _LEFT, _RIGHT, "Stated P(yes)", "Yes is right")
    charts = []
    for name, metrics in rated:
        _draw_bins(axes, metrics.reliability)
        detail = f"ECE {write.decimal(metrics.ece)}"
        charts.append(Chart(name, canvas.svg(f"Reliability diagram of P(yes) for {name}. {detail}."), detail))
    return charts


def _highest_risk(run: RunMetrics) -> float:
    return max(risk for _, risk in run.risk_coverage)


def _unit_square(canvas: Canvas, left: float, right: float, across: str, up: str) -> Axes:
    axes = canvas.axes(left=left, right=right, **_MARGINS)
    axes.set(xlim=(0, 1), ylim=(0, 1), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1], xlabel=across, ylabel=up)
    axes.yaxis.set_label_coords(-0.28, 0.5)
    axes.xaxis.set_major_formatter(percent_tick)
    axes.yaxis.set_major_formatter(percent_tick)
    return axes


def _draw_bins(axes: Axes, bins: list[Bin]) -> None:
    items = sum(bin.items for bin in bins)
    stated, observed = [bin.stated for bin in bins], [bin.observed for bin in bins]
    axes.plot([0, 1], [0, 1], color=FAINT, linewidth=1, linestyle="--")
    sizes = [(3 + 11 * sqrt(bin.items / items)) ** 2 for bin in bins]
    axes.scatter(stated, observed, sizes, color=ACCENT, linewidths=0, alpha=0.85, zorder=3)
