"""Gates: the requirements that a run must meet in CI or in a test."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from pairspec.analysis.evaluation import Evaluation
from pairspec.analysis.intervals import Flags
from pairspec.analysis.metrics import RunMetrics
from pairspec.analysis.regression import DEFAULT_MARGIN, Drop, drops, shared_items
from pairspec.analysis.results import Results
from pairspec.analysis.significance import ALPHA
from pairspec.core.errors import PairsError
from pairspec.core.text import count, listing
from pairspec.items.item import Item
from pairspec.report import numbers as write
from pairspec.report.limits import LEAST_COVERAGE, GivenLimits, Limit, parse_limits
from pairspec.report.verdict import shortfall

_SLACK = 1e-12
_REASONS_SHOWN = 4
# When one of these metrics misses its limit, the report lists the wrong answers that caused it.
_FROM_MISTAKES = ("accuracy", "pair_accuracy", "macro_f1", "same_answer", "expected_cost", "recall", "precision", "f1")


@dataclass(frozen=True)
class Gates:
    """The requirements that the user set."""

    limits: GivenLimits = field(default_factory=dict)
    no_worse_than: str | None = None
    margin: float = DEFAULT_MARGIN

    def __bool__(self) -> bool:
        return bool(self.limits) or self.no_worse_than is not None

    def checked_limits(self, items: Sequence[Item]) -> list[Limit]:
        """The parsed limits. Raises if any part of the gates is invalid."""
        if self.no_worse_than == "":  # As from an unset variable in a CI script, which must not turn the gate off.
            raise PairsError("The name of the reference is empty. Name the run that the others must be no worse than.")
        check_margin(self.margin)
        return parse_limits(self.limits, items)


@dataclass(slots=True, kw_only=True)
class Gate:
    """The result of one requirement on one run."""

    run: str
    name: str
    """The name of a limit, such as `recall.block`, or else `no_worse_than`, `must_pass` or `up_to_date`."""
    passed: bool
    message: str
    drops: list[Drop] = field(default_factory=list)
    """The drops in score that made a `no_worse_than` gate fail."""
    broken: list[str] = field(default_factory=list)
    """The ids of the items that caused a failure, the most important first."""


def check_margin(margin: float) -> None:
    if not 0 <= margin <= 1:
        raise PairsError(f"margin should be from 0 to 1, not {margin:g}. Write 5 points as 0.05 or 5%.")


def gated_runs(report: Evaluation, no_worse_than: str | None, only: str | None) -> list[RunMetrics]:
    """The run named `only`, or else all but the reference. Baselines are gated only if there is no other run."""
    reference = None if no_worse_than is None else report[no_worse_than]
    runs = [run for run in (report.runs if only is None else [report[only]]) if run is not reference]
    if not runs:
        raise PairsError("There is no run to apply the gates to. Name one with -m or --answers.")
    return [run for run in runs if not run.baseline] or runs


def apply_gates(report: Evaluation, gates: Gates, limits: Sequence[Limit], only: str | None) -> list[Gate]:
    """`limits` are those that `gates.checked_limits` gives."""
    runs = gated_runs(report, gates.no_worse_than, only)
    outdated = [_outdated(run) for run in runs if run.run.changed]
    runs = [run for run in runs if not run.run.changed]
    applied = outdated + [_limit(run, limit) for run in runs for limit in limits]
    if gates.no_worse_than is not None:
        applied += [_no_worse(run, report[gates.no_worse_than], gates.margin, len(runs)) for run in runs]
    return applied + [gate for run in runs if (gate := _must_pass(run, report.scoring.whole_set))]


def _outdated(run: RunMetrics) -> Gate:
    message = f"{run.name} cannot be judged: {run.run.changed} has changed since it answered. Gate it with `pairs run`."
    return Gate(run=run.name, name="up_to_date", passed=False, message=message)


def _failing(results: Results) -> Flags:
    """Wrong items, and the edited half of each pair that should agree and does not."""
    failing: Flags = results.scored & ~results.right
    failing[results.table.same_b[results.same_asked & ~results.held]] = True
    return failing


def _ids(results: Results, flags: Flags) -> list[str]:
    return [results.table.ids[at] for at in np.flatnonzero(flags).tolist()]


def _limit(run: RunMetrics, limit: Limit) -> Gate:
    name, value, (known, needed) = limit.name, limit.value(run), limit.coverage(run)
    gate = Gate(run=run.name, name=name, passed=False, message="")
    if not run.complete:
        gate.message = f"{name} cannot be judged. {shortfall(run)}"
    elif value is None:
        remedy = " Set `mistake_costs` in pairs.yaml." * (name == "expected_cost")
        gate.message = f"{run.name} has no {name} to judge.{remedy}"
    elif known < LEAST_COVERAGE * needed:
        gate.message = (
            f"{name} cannot be judged: {run.name} has {limit.declared.needs} for {known:,} of {needed:,} answers."
        )
    else:
        is_floor, bound = limit.declared.better == "higher", limit.bound
        gate.passed = value >= bound - _SLACK if is_floor else value <= bound + _SLACK * bound
        # Show enough digits that a near miss, such as 0.89999 against 0.9, does not print as the limit itself.
        shown = next((text for n in range(4, 17) if float(text := f"{value:.{n}g}") != bound or gate.passed), value)
        side = ("at least", "below") if is_floor else ("at most", "above")
        gate.message = f"{run.name}: {name} is {shown}, {side[not gate.passed]} the required {bound:g}."
        if not gate.passed and name.startswith("found_") and run.on_found:
            gate.broken = _ids(run.on_found.results, _failing(run.on_found.results))
        elif not gate.passed and limit.metric in (*_FROM_MISTAKES, "held"):
            wrong = np.flatnonzero(_failing(run.results) & limit.scope(run))
            dearest_first = wrong[np.argsort(-run.mistake_costs[wrong], kind="stable")]
            gate.broken = [run.results.table.ids[at] for at in dearest_first.tolist()]
    return gate


def _must_pass(run: RunMetrics, whole_set: Sequence[Item]) -> Gate | None:
    """The gate on items marked `must_pass`. An unlabelled item passes if both halves of its pair get one answer."""
    marked: dict[str, Item] = {}
    broken: dict[str, Item] = {}
    for results in (each.results for each in (run, run.on_found) if each):
        table, passes = results.table, results.right | (results.gold < 0)
        for half in (table.same_a, table.same_b):
            passes[half] &= results.held | (results.gold[half] >= 0)
        for at, item in enumerate(table.items):
            if item.extra and item.must_pass:
                marked[item.id] = item
                broken |= {} if passes[at] else {item.id: item}
    unasked = sum(1 for item in whole_set if item.extra and item.must_pass and item.id not in marked)
    if not marked and not unasked:
        return None
    message = f"{run.name} passes all {count(len(marked), 'must_pass item')}."
    if broken:
        message = f"{run.name} fails {len(broken):,} of {count(len(marked), 'must_pass item')}: {listing(broken, 5)}."
    message += f" Not judged: {unasked:,} that --split or --limit left out." * bool(unasked)
    return Gate(run=run.name, name="must_pass", passed=not broken, message=message, broken=list(broken))


def _no_worse(run: RunMetrics, reference: RunMetrics, margin: float, runs: int) -> Gate:
    gate = Gate(run=run.name, name="no_worse_than", passed=False, message="")
    then, now = reference.results, run.results
    shared, distinct = shared_items(then, now), now.table.distinct
    if not run.complete or not shared.any():
        reason = shortfall(run) if not run.complete else "They answered no item in common."
        gate.message = f"{run.name} cannot be judged against {reference.name}. {reason}"
        return gate
    new = int((distinct & ~shared).sum())
    if min(reference.run.unmatched, new) > shared.sum():
        gate.message = (
            f"{run.name} cannot be judged against {reference.name}: only {int(shared.sum()):,} of the items are "
            f"unchanged since {reference.name} answered them. Run the model that you trust on the current items, and "
            "use that run as the reference."
        )
        return gate
    found = drops(then, now, margin, runs)
    gate.drops = [drop for drop in found if drop.fails]
    gate.passed = not gate.drops
    basis = (
        f"Judged on {count(int((distinct & shared).sum()), 'shared item')}"
        + f"; {new:,} {'is' if new == 1 else 'are'} new" * bool(new)
        + " or changed" * bool(new and reference.run.unmatched)
    )
    if gate.passed:
        labelled = shared & now.scored
        change = float(now.right[labelled].mean() - then.right[labelled].mean()) if labelled.any() else None
        changed = "" if change is None else f": accuracy changed by {write.change(change)} points"
        changed = ": accuracy is unchanged" if change == 0 else changed
        gate.message = f"{run.name} is no worse than {reference.name}{changed}. {basis}."
        return gate
    reasons = [_reason(drop, margin) for drop in gate.drops]
    more = f"; and {len(reasons) - _REASONS_SHOWN} more" if len(reasons) > _REASONS_SHOWN else ""
    gate.message = f"{run.name} is worse than {reference.name}: {'; '.join(reasons[:_REASONS_SHOWN])}{more}. {basis}."
    newly = _failing(now) & ~_failing(then) & shared
    # Mistakes in a family or an answer whose score dropped are listed first.
    first = np.zeros(len(newly), bool)
    for drop in gate.drops:
        if drop.family or drop.answer:
            first |= Limit("", drop.metric, 0, drop.family, drop.answer).scope(run)
    gate.broken = _ids(now, newly & first) + _ids(now, newly & ~first)
    return gate


def _reason(drop: Drop, margin: float) -> str:
    subject = {"held": "the share held"}.get(drop.metric, drop.metric.replace("_", " "))
    subject += f" of {drop.answer}" * bool(drop.answer) + f" in {drop.family}" * bool(drop.family)
    why = f"over the margin of {write.points(margin)}" if drop.past_margin else write.p_clause(drop.p)
    why = f"on all {drop.size:,} items" if drop.lost and drop.p >= ALPHA else why
    return f"{subject} fell from {write.percent(drop.before)} to {write.percent(drop.after)} ({why})"
