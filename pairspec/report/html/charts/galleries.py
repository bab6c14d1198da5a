"""Which charts go with which section."""

from dataclasses import dataclass

from pairspec.report.html.charts.chart import Chart
from pairspec.report.html.charts.confidence import confidence_charts, yes_no_charts
from pairspec.report.html.charts.leaderboard import leaderboard_charts
from pairspec.report.html.charts.tradeoffs import tradeoff_charts
from pairspec.report.summary import Summary


@dataclass(slots=True)
class Gallery:
    charts: list[Chart]
    guide: str
    """How to read them."""


def charts_by_section(report: Summary, full: bool) -> dict[str, Gallery]:
    if not full:
        return {"scores": _leaderboard(report)}
    galleries = {
        "leaderboard": _leaderboard(report),
        "cost": Gallery(
            tradeoff_charts(report),
            "Up and to the left is better. Filled dots are the Pareto front: no other run shown is as accurate "
            "for less. Upright bars are 95% intervals.",
        ),
        "calibration": Gallery(
            confidence_charts(report),
            "Left: a dot under the diagonal is overconfident, and a larger dot holds more items. "
            "Right: the errors that remain when only the most confident answers are kept.",
        ),
        "yes_no": Gallery(
            yes_no_charts(report),
            "On the diagonal, yes is right as often as the run says. A larger dot holds more items.",
        ),
    }
    return {key: gallery for key, gallery in galleries.items() if gallery.charts}


def _leaderboard(report: Summary) -> Gallery:
    sentences = ["Bars are 95% intervals."]
    if any(len(group) > 1 for group in report.tie_groups):
        sentences.append("A bracket joins runs that the paired test cannot tell apart.")
    if any(run.baseline for run in report.runs):
        sentences.append("Hollow dots are baselines.")
    return Gallery(leaderboard_charts(report), " ".join(sentences))
