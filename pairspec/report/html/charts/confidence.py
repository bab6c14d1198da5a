"""Reliability diagrams, and risk against coverage: a small chart for each run, all on the same scales."""

from math import ceil

from pairspec.analysis.metrics import RunMetrics
from pairspec.report import numbers as write
from pairspec.report.html.charts.chart import WIDTH, Chart, draw
from pairspec.report.html.charts.scales import Scale, linear_ticks, round_step
from pairspec.report.summary import Summary

_HEIGHT, _HALF = 186, WIDTH // 2
_LEFT, _RIGHT, _TOP, _BOTTOM = 54, _HALF - 17, 8, _HEIGHT - 42
_SCALES = {"x": Scale(0, 1, _LEFT, _RIGHT, [0, 0.5, 1]), "y": Scale(0, 1, _BOTTOM, _TOP, [0, 0.5, 1])}


def confidence_charts(report: Summary) -> list[Chart]:
    runs = [run for run in report.ranked if run.reliability]
    # A baseline's errors would flatten every other curve, so baselines do not set the shared scale.
    shared_top = max((_highest_risk(run) for run in runs if not run.baseline), default=0)
    charts = []
    for run in runs:
        detail = (
            f"ECE {write.decimal(run.ece)}, against {write.decimal(run.ece_if_calibrated)} if perfectly calibrated. "
            f"AURC {write.decimal(run.aurc)}."
        )
        svg = draw(
            "confidence",
            f"Reliability diagram, and risk against coverage, for {run.name}. {detail}",
            WIDTH,
            _HEIGHT,
            titles=("Stated probability", "Items right"),
            bins=run.reliability,
            curve=run.risk_coverage,
            risk=_risk_scale(max(shared_top, _highest_risk(run), 0.01)),
            **_SCALES,
        )
        charts.append(Chart(run.name, svg, detail))
    return charts


def yes_no_charts(report: Summary) -> list[Chart]:
    charts = []
    for run in report.ranked:
        if run.yes_no and (bins := run.yes_no.reliability):
            detail, titles = f"ECE {write.decimal(run.yes_no.ece)}", ("Stated P(yes)", "Yes is right")
            description = f"Reliability diagram of P(yes) for {run.name}. {detail}."
            svg = draw("confidence", description, _HALF, _HEIGHT, titles=titles, bins=bins, curve=None, **_SCALES)
            charts.append(Chart(run.name, svg, detail))
    return charts


def _highest_risk(run: RunMetrics) -> float:
    return max(risk for _, risk in run.risk_coverage)


def _risk_scale(highest: float) -> Scale:
    step = round_step(highest, 3)
    top = step * ceil(round(highest / step, 9))
    return Scale(0, top, _BOTTOM, _TOP, linear_ticks(0, top, step))
