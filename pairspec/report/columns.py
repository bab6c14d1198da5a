"""Tables of runs, with the columns that the metrics declare."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pairspec.analysis.metrics import METRICS, RunMetrics
from pairspec.report import numbers
from pairspec.report.document import Table, table
from pairspec.report.links import counted, score

ExtraColumns = Mapping[str, Callable[[RunMetrics], str]]
"""For each heading, the function that writes a run's cell."""

_VIEWS = {"accuracy": {"per": "item"}, "pair_accuracy": {"type": "flip"}}


def written(run: RunMetrics, name: str) -> str:
    """The metric in its unit, linked to the examples behind it if the page can show them."""
    write: Callable[[Any], str] = getattr(numbers, METRICS[name].unit)
    value = getattr(run, name)
    if name in _VIEWS:
        return score(write(value), value, run=run.name, **_VIEWS[name])
    if name == "same_answer":
        return counted(write(value), value, show="unnoticed", run=run.name)
    return write(value)


def metric_table(name: str, runs: Sequence[RunMetrics], full: bool, before: ExtraColumns | None = None) -> Table:
    """A row for each run, with the metrics that declare `name` as their table. `before` adds columns ahead of them."""
    own = before or {}
    shown = {key: metric for key, metric in METRICS.items() if metric.table == name and (full or metric.brief)}
    rows = [[run.name, *(cell(run) for cell in own.values()), *(written(run, key) for key in shown)] for run in runs]
    return table(["Run", *own, *(metric.heading for metric in shown.values())], rows)
