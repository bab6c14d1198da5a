"""Which of the leading runs to use."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from pairspec.analysis.evaluation import Evaluation
from pairspec.analysis.intervals import Interval


@dataclass(slots=True)
class Choice:
    leaders: list[str]
    """The most accurate run, then those that cannot be told apart from it."""
    unpriced: list[str]
    """The leaders whose price is unknown."""
    cheapest: str | None = None
    """The cheapest of the leaders that have a price and missed no gate."""
    cost_per_task_usd: float | None = None
    gives_up: float | None = None
    """The accuracy of the first leader, minus that of the cheapest."""
    gives_up_ci: Interval | None = None


def leaders_of(report: Evaluation) -> list[str]:
    answering = [run.name for run in report.contenders if run.unusable != 1]
    if not answering or report.only_found:
        return []
    best, *others = answering
    versus = [report.comparison(best, name) for name in others if name not in report.partial]
    return [best, *(found.b for found in versus if found.items and not found.significant)]


def choose(report: Evaluation, leaders: Sequence[str], missed_a_gate: Collection[str]) -> Choice:
    costs = {name: cost for name in leaders if (cost := report[name].cost_per_task_usd) is not None}
    choice = Choice(list(leaders), [name for name in leaders if name not in costs])
    if eligible := [name for name in costs if name not in missed_a_gate]:
        choice.cheapest = min(eligible, key=costs.__getitem__)
        choice.cost_per_task_usd = costs[choice.cheapest]
        if choice.cheapest != leaders[0]:
            found = report.comparison(choice.cheapest, leaders[0])
            choice.gives_up, choice.gives_up_ci = found.accuracy_difference, found.accuracy_difference_ci
    return choice
