"""The sentences and the table that say which run to use.

The leaders are the most accurate run and the runs that are not significantly worse than it.
"""

from collections.abc import Collection

from pairspec.analysis.choice import Choice
from pairspec.analysis.evaluation import Evaluation
from pairspec.analysis.significance import ALPHA
from pairspec.report import numbers as write
from pairspec.report.document import Block, Note, table
from pairspec.report.links import score


def _price(usd: float | None) -> str:
    return f"{write.per_million(usd)} a million tasks"


def cheapest_clause(report: Evaluation, choice: Choice, missed_a_gate: Collection[str]) -> str:
    """Name the cheapest leader. Empty if none has a price, or if all cost the same."""
    prices = {report[name].cost_per_task_usd for name in choice.leaders}
    if not choice.cheapest or len(prices) == 1:
        return ""
    limits = [" with a known price"] * bool(choice.unpriced)
    limits += [" that passes the gates"] * any(name in missed_a_gate for name in choice.leaders)
    return f"{choice.cheapest} is the cheapest of them{''.join(limits)}, at {_price(choice.cost_per_task_usd)}"


def price_sentences(report: Evaluation, choice: Choice) -> list[str]:
    """The accuracy that the cheapest leader gives up, any unknown prices, and any cheaper run that is not a leader."""
    costs = {
        run.name: run.cost_per_task_usd
        for run in report.contenders
        if run.cost_per_task_usd is not None and run.name not in report.partial and run.unusable != 1
    }
    best, sentences = choice.leaders[0], []
    if choice.cheapest and choice.gives_up is not None and choice.gives_up_ci:
        lost, worst = write.points(choice.gives_up), write.points(choice.gives_up_ci[1])
        here = (
            f"{lost} of accuracy against {best} here, and"
            if choice.gives_up > 0
            else f"nothing against {best} here, but"
        )
        sentences.append(f"Choosing {choice.cheapest} gives up {here} perhaps as much as {worst}.")
    elif len({costs.get(name) for name in choice.leaders}) == 1 and best in costs and any(costs.values()):
        subject = "Each" if len(choice.leaders) > 1 else best
        sentences.append(f"{subject} costs {_price(costs[best])}.")
    if choice.unpriced and any(costs.values()):
        sentences.append(f"The price of {write.joined(choice.unpriced)} is unknown.")
    # With several leaders, the verdict has already recommended the cheapest, so other runs are left to the table.
    sentences += _cheaper(report, choice, costs) if len(choice.leaders) == 1 else []
    return sentences + _with_mistakes(report, choice, costs)


def _cheaper(report: Evaluation, choice: Choice, costs: dict[str, float]) -> list[str]:
    """A sentence on the most accurate run that is behind the leaders but costs less than they do."""
    least = min((costs[name] for name in choice.leaders if name in costs), default=None)
    for name, cost in costs.items():
        found = report.comparison(name, choice.leaders[0]) if name not in choice.leaders else None
        if found and (gap := found.accuracy_difference) and gap > 0 and any(costs.values()):
            if least is None:
                return [f"{name} costs {_price(cost)}, and gives up {write.points(gap)}."]
            if cost < least:
                return [f"{name} costs less, {write.per_million(cost)}, but is {write.points(gap)} behind."]
    return []


def _with_mistakes(report: Evaluation, choice: Choice, costs: dict[str, float]) -> list[str]:
    totals = {name: cost + lost for name, cost in costs.items() if (lost := report[name].expected_cost) is not None}
    if len(totals) < 2:
        return []
    least = min(totals, key=totals.__getitem__)
    among = " of those with a price" * bool(choice.unpriced)
    return [f"Counting what its mistakes cost, {least} costs least{among}: {write.amount(totals[least])} a task."]


def why_tied(report: Evaluation, choice: Choice) -> list[str]:
    """Explain a tie that is due only to the correction for multiple comparisons."""
    for name in reversed(choice.leaders[1:]):
        found = report.comparison(choice.leaders[0], name)
        if found.p is not None and found.p < ALPHA and not found.significant:
            return [
                f"The gap between {found.a} and {name} is significant on its own ({write.p_clause(found.p)}), but not "
                f"after correcting for the number of comparisons ({write.p_clause(found.holm_p)})."
            ]
    return []


def choice_blocks(report: Evaluation, choice: Choice) -> list[Block]:
    if len(report.contenders) < 2 or not choice.leaders:
        return []
    best, rows = choice.leaders[0], []
    priced = any(run.cost_per_task_usd is not None for run in report.contenders)
    for run in report.contenders:
        standing = "Leader" if run.name in choice.leaders else "Behind"
        standing = "Not ranked" if run.name in report.partial or run.unusable == 1 else standing
        standing += ", lowest known price" * (run.name == choice.cheapest and len(choice.leaders) > 1)
        found = report.comparison(best, run.name) if run.name != best else None
        price = "unknown" if run.cost_per_task_usd is None else write.per_million(run.cost_per_task_usd)
        gap = (
            [write.change(found.accuracy_difference), write.change_interval(found.accuracy_difference_ci)]
            if found
            else []
        )
        right = score(write.percent(run.accuracy), run.accuracy, run=run.name, per="item")
        rows.append([run.name, standing, price * priced, right, *(gap or ["", ""])])
    columns = ["Run", "Standing", "Per million tasks", "Items right", "Points against the best", "95% CI"]
    note = "A leader is not significantly worse than the most accurate run on these items. It may still be worse."
    note += " To price a model, give its price in pairs.yaml." * bool(choice.unpriced)
    return [table(columns, rows, (0, 1)), Note(note)]
