"""Limits that a run must meet, for CI and for tests."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import isfinite

from pairspec.analysis.evaluation import Evaluation
from pairspec.analysis.metrics import METRICS, RunMetrics
from pairspec.analysis.significance import ALPHA, holm
from pairspec.core.errors import PairsError
from pairspec.core.text import suggest
from pairspec.report import numbers
from pairspec.report.verdict import shortfall


@dataclass(slots=True, kw_only=True)
class Gate:
    run: str
    name: str
    """A metric, or `no_worse_than`."""
    passed: bool
    message: str


GATED = {name: metric for name, metric in METRICS.items() if metric.better}
_SLACK = 1e-12


def check_limits(limits: Mapping[str, float]) -> None:
    for name, limit in limits.items():
        if name not in GATED:
            raise PairsError(f"There is no metric '{name}' to require. {suggest(name, GATED)}")
        if not isinstance(limit, int | float) or not isfinite(limit) or limit < 0:
            raise PairsError(f"The limit on {name} should be a number from 0 up, not {limit!r}. Correct it.")
        if limit > GATED[name].most:
            raise PairsError(f"{name} is at most {GATED[name].most:g}. For {limit:g}%, write {limit / 100:g}.")


def gated_runs(report: Evaluation, no_worse_than: str | None, only: str | None) -> list[RunMetrics]:
    """The run `only`, or else each run but the baselines and the one to be no worse than."""
    reference = None if no_worse_than is None else report[no_worse_than]
    runs = [run for run in (report.runs if only is None else [report[only]]) if run is not reference]
    if not runs:
        raise PairsError("There is no run to hold to the gates. Name one with -m or --answers.")
    return [run for run in runs if not run.baseline] or runs


def try_gates(
    report: Evaluation, limits: Mapping[str, float], no_worse_than: str | None, only: str | None = None
) -> list[Gate]:
    check_limits(limits)
    if not limits and no_worse_than is None:
        return []
    runs, reference = gated_runs(report, no_worse_than, only), None if no_worse_than is None else report[no_worse_than]
    gates = [_limit(run, name, limit) for run in runs for name, limit in limits.items()]
    return gates + (_no_worse(report, runs, reference) if reference else [])


def _limit(run: RunMetrics, name: str, limit: float) -> Gate:
    is_floor, value = GATED[name].better == "higher", getattr(run, name)
    if not run.complete:
        return Gate(run=run.name, name=name, passed=False, message=f"{name} cannot be judged. {shortfall(run)}")
    if value is None:
        return Gate(run=run.name, name=name, passed=False, message=f"{run.name} has no {name} to judge.")
    passed = value >= limit - _SLACK if is_floor else value <= limit + _SLACK * limit
    # As many digits as it takes for a miss not to look like the limit.
    shown = next((text for digits in range(4, 17) if float(text := f"{value:.{digits}g}") != limit or passed), value)
    side = ("at least", "below") if is_floor else ("at most", "above")
    message = f"{run.name}: {name} is {shown}, {side[not passed]} the required {limit:g}."
    return Gate(run=run.name, name=name, passed=passed, message=message)


def _no_worse(report: Evaluation, runs: list[RunMetrics], reference: RunMetrics) -> list[Gate]:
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
