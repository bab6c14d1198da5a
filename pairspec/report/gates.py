"""Limits that a run must meet, for CI and for tests."""

from collections.abc import Mapping
from math import isfinite
from typing import TYPE_CHECKING, NamedTuple

from pairspec.analysis.significance import ALPHA, holm
from pairspec.items.errors import PairsError
from pairspec.items.text import suggest
from pairspec.report import numbers
from pairspec.report.figures import Gate, RunFigures
from pairspec.report.verdict import shortfall

if TYPE_CHECKING:
    from pairspec.report.model import Report


class _Figure(NamedTuple):
    floor: bool
    """More is better."""
    most: float = 1
    part: str | None = None
    """The part of a run's figures that holds it."""


FIGURES = {
    **dict.fromkeys(
        ["accuracy", "pair_accuracy", "macro_f1", "accuracy_at_80", "accuracy_at_50", "auroc", "spearman"],
        _Figure(True),
    ),
    **dict.fromkeys(["f1", "micro_f1", "auprc"], _Figure(True, part="yes_no")),
    "pairs_ordered": _Figure(True, part="score"),
    **dict.fromkeys(["same_answer", "unusable", "ece", "aurc"], _Figure(False)),
    "brier": _Figure(False, 2),
    "mae": _Figure(False, float("inf"), "score"),
    **dict.fromkeys(["latency_p50_ms", "latency_p95_ms", "cost_per_task_usd"], _Figure(False, float("inf"))),
}
_SLACK = 1e-12


def check_limits(limits: Mapping[str, float]) -> None:
    for name, limit in limits.items():
        if name not in FIGURES:
            raise PairsError(f"There is no figure '{name}' to require. {suggest(name, FIGURES)}")
        if not isinstance(limit, int | float) or not isfinite(limit) or limit < 0:
            raise PairsError(f"The limit on {name} should be a number from 0 up, not {limit!r}. Correct it.")
        if limit > FIGURES[name].most:
            raise PairsError(f"{name} is at most {FIGURES[name].most:g}. For {limit:g}%, write {limit / 100:g}.")


def try_gates(
    report: "Report", limits: Mapping[str, float], no_worse_than: str | None, only: str | None = None
) -> list[Gate]:
    """Every gate for the run `only`, or else for each run but the baselines and the one to be no worse than."""
    check_limits(limits)
    if not limits and no_worse_than is None:
        return []
    reference = None if no_worse_than is None else report[no_worse_than]
    runs = [run for run in (report.runs if only is None else [report[only]]) if run is not reference]
    runs = [run for run in runs if not run.baseline] or runs
    if not runs:
        raise PairsError("There is no run to hold to the gates. Name one with -m or --answers.")
    gates = [_limit(run, name, limit) for run in runs for name, limit in limits.items()]
    return gates + (_no_worse(report, runs, reference) if reference else [])


def _limit(run: RunFigures, name: str, limit: float) -> Gate:
    figure = FIGURES[name]
    value = getattr(getattr(run, figure.part) if figure.part else run, name, None)
    if not run.complete:
        return Gate(run=run.name, name=name, passed=False, message=f"{name} cannot be judged. {shortfall(run)}")
    if value is None:
        return Gate(run=run.name, name=name, passed=False, message=f"{run.name} has no {name} to judge.")
    passed = value >= limit - _SLACK if figure.floor else value <= limit + _SLACK * limit
    # As many digits as it takes for a miss not to look like the limit.
    shown = next((text for digits in range(4, 17) if float(text := f"{value:.{digits}g}") != limit or passed), value)
    side = ("at least", "below") if figure.floor else ("at most", "above")
    message = f"{run.name}: {name} is {shown}, {side[not passed]} the required {limit:g}."
    return Gate(run=run.name, name=name, passed=passed, message=message)


def _no_worse(report: "Report", runs: list[RunFigures], reference: RunFigures) -> list[Gate]:
    # The correction covers these comparisons alone, so that other runs in the report do not blunt the gate.
    comparisons = [report.comparison(reference.name, run.name) for run in runs]
    adjusted = holm([1.0 if found.pair_p is None else found.pair_p for found in comparisons])
    gates = []
    for run, found, p in zip(runs, comparisons, adjusted, strict=True):
        if unfinished := [shortfall(each) for each in (run, reference) if not each.complete]:
            passed, message = False, f"{run.name} cannot be judged against {reference.name}. {' '.join(unfinished)}"
        else:
            passed = not (p < ALPHA and found.a_only > found.b_only)
            message = (
                f"{run.name} is {'not ' * passed}significantly worse than {reference.name}: "
                f"{numbers.change(found.accuracy_difference)} points of accuracy, {numbers.p_clause(p)}."
            )
        gates.append(Gate(run=run.name, name="no_worse_than", passed=passed, message=message))
    return gates
