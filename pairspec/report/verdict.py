"""The report's finding in plain sentences, and the cautions that go with it."""

import time
from collections.abc import Iterable
from itertools import combinations

import numpy as np

from pairspec.analysis.comparisons import Comparison, versions_differ
from pairspec.analysis.evaluation import Evaluation
from pairspec.analysis.metrics import RunMetrics
from pairspec.analysis.power import FEWEST_TO_TELL
from pairspec.analysis.results import ItemTable
from pairspec.core.text import count, iso_time
from pairspec.report.numbers import joined, per_million, percent

_FEW_CLUSTERS = 20


def shortfall(run: RunMetrics) -> str:
    """Why a run is incomplete."""
    reasons = [f"{count(run.missing, 'item')} never asked, left out of its scores"] if run.missing else []
    if failed := run.unusable_kinds.get("failed"):
        reasons.append(f"{count(failed, 'failed call')}, counted as wrong")
    return f"{run.name} is incomplete: {'; '.join(reasons)}."


def scores(run: RunMetrics) -> str:
    items = f"{percent(run.accuracy)} of items"
    return f"{percent(run.pair_accuracy)} of pairs and {items}" if run.pairs else items


def report_verdict(report: Evaluation) -> str:
    answering = [run for run in report.contenders if run.unusable != 1]
    if not answering and (agreeing := [(run.name, run.invariance) for run in report.runs if run.invariance]):
        held = joined(
            [f"{name} holds {percent(found.held)} of {count(found.pairs, 'pair')}" for name, found in agreeing]
        )
        return f"{held} that must agree. No item has a label, so this says nothing of accuracy."
    if not answering:
        return "There is no verdict: no run gave a usable answer."
    leader, *others = answering
    rivals = [run for run in others if run.name not in report.partial]
    sentences = _among_rivals(report, leader, rivals) if rivals else [f"{leader.name} gets {scores(leader)} right."]
    shortcuts = [run for run in report.ranked if run.baseline and run.items and run.probe != "options_only"]
    if shortcuts and not leader.baseline:
        sentences += _against_shortcut(report, leader, shortcuts[0])
    sentences += mixed_versions(report)
    if unfinished := [run.name for run in report.runs if not run.complete]:
        sentences.append(f"This is provisional: {joined(unfinished)} {_is(unfinished)} incomplete.")
    return " ".join(sentences)


def mixed_versions(report: Evaluation) -> list[str]:
    """Where a model's prompts were tried on different versions of it, and so cannot be compared."""
    sentences = {}
    for a, b in combinations([run for run in report.runs if run.items], 2):
        if a.variant != b.variant and versions_differ(a, b) and not {a.name, b.name} <= _with_a_match(report):
            served = f" ({joined(a.served)}; {joined(b.served)})" if a.served != b.served else ""
            were = "were answered by different versions" if served else "may come from different versions"
            sentences[a.model] = (
                f"{a.name} and {b.name} {were} of the model{served}, so their gap is not an effect of the prompt. "
                "To compare prompts, run them in one command with --refresh."
            )
    return list(sentences.values())


def _with_a_match(report: Evaluation) -> set[str]:
    return {name for found in report.variants.values() for each in found for name in (each.a, each.b)}


def ages(report: Evaluation, before: float) -> list[str]:
    """How old the stored answers are."""
    by_day: dict[tuple[str, int, str], list[str]] = {}
    for run in report.runs:
        times = [answer.at for answer in run.results.answers if answer.at and answer.at < before]
        if times and not run.baseline:
            asked = int(run.results.asked.sum())
            share = "the stored answers" if len(times) == asked else f"{len(times):,} of the {asked:,} answers"
            days = int(max(time.time() - min(times), 0) // (24 * 3600))
            by_day.setdefault((share, days, str(iso_time(min(times)))[:10]), []).append(run.name)
    return [
        f"{share.capitalize()} of {joined(names)} are "
        + (f"up to {count(days, 'day')} old" if days else "under a day old")
        + f" (from {day})."
        for (share, days, day), names in by_day.items()
    ]


def _is(names: list[str]) -> str:
    return "is" if len(names) == 1 else "are"


def _among_rivals(report: Evaluation, leader: RunMetrics, rivals: list[RunMetrics]) -> list[str]:
    versus = [(run, report.comparison(leader.name, run.name)) for run in rivals]
    behind = [run.name for run, found in versus if found.winner == leader.name]
    ahead = [run.name for run, found in versus if found.winner == run.name]
    tied = [run for run, found in versus if found.items and not found.significant]
    if len(behind) == len(rivals):
        ahead_of = joined(behind) + (f", which gets {scores(rivals[0])}" if len(rivals) == 1 else "")
        return [f"{leader.name} is best, with {scores(leader)} right, significantly ahead of {ahead_of}."]
    if tied:
        names = joined([leader.name, *(run.name for run in tied)])
        sentences = [f"{names} are too close to call; {leader.name} gets {scores(leader)} right."]
    else:
        sentences = [f"{leader.name} gets {scores(leader)} right."]
    if behind:
        sentences.append(f"{joined(behind)} {_is(behind)} significantly behind {leader.name}.")
    if ahead:
        sentences.append(f"On the items they share, {joined(ahead)} {_is(ahead)} significantly ahead of it.")
    costs = {run.name: run.cost_per_task_usd for run in (leader, *tied) if run.cost_per_task_usd is not None}
    if len(costs) == len(tied) + 1 and len(set(costs.values())) > 1:
        cheapest = min(costs, key=costs.__getitem__)
        sentences.append(f"Of the leaders, {cheapest} costs least: {per_million(costs[cheapest])} a million tasks.")
    return sentences


def _against_shortcut(report: Evaluation, leader: RunMetrics, shortcut: RunMetrics) -> list[str]:
    found = report.comparison(leader.name, shortcut.name)
    if not found.items:
        return []
    relations = {
        leader.name: "is significantly more accurate than",
        shortcut.name: "is significantly less accurate than",
    }
    relation = relations.get(found.winner or "", "cannot be told apart in accuracy from")
    subject = "It" if len(report.contenders) == 1 else leader.name
    return [f"{subject} {relation} the {shortcut.name} baseline, which gets {scores(shortcut)}."]


def few_clusters(table: ItemTable) -> list[str]:
    """A caution where groups, rather than the number of pairs, are what makes the intervals wide."""
    sizes = np.bincount(table.cluster)
    worth = sizes.sum() ** 2 / (sizes @ sizes)
    if table.largest_cluster <= 2 or worth >= _FEW_CLUSTERS:
        return []
    untestable = " No difference can be significant." if table.clusters < FEWEST_TO_TELL else ""
    return [
        f"Items of one group tend to pass or fail together, so these {len(table.items):,} may be worth as few as "
        f"{count(round(worth), 'independent case')}, and the intervals allow for that.{untestable} "
        "More groups will narrow them; larger groups will not."
    ]


def interval_disagrees(comparisons: Iterable[Comparison]) -> list[str]:
    """Where a difference is significant and its interval takes in 0, says which of the two to believe."""
    for found in comparisons:
        if found.significant and (bounds := found.accuracy_difference_ci) and bounds[0] <= 0 <= bounds[1]:
            return [
                f"The gap between {found.a} and {found.b} is significant though its interval takes in 0. The test is "
                "exact and decides; the interval errs wide. The gap may be small."
            ]
    return []


def held_out(prompts_tried: int | None) -> list[str]:
    if not prompts_tried:
        return []
    if prompts_tried == 1:
        return ["1 prompt has been tried on the test split."]
    return [
        f"{prompts_tried:,} different prompts have been tried on the test split. If you chose among them by these "
        "scores it is no longer held out: choose on --split dev."
    ]


def cautions(report: Evaluation) -> list[str]:
    notes = few_clusters(report.table)
    notes += interval_disagrees(report.comparisons)
    if partial := [run.name for run in report.runs if run.items and run.name in report.partial]:
        notes.append(
            f"{joined(partial)} answered too few items to be ranked. To score runs on the same items, give the "
            "--split or --limit that they were run with, or choose runs with -m."
        )
    for run in report.runs:
        if len(run.served) > 1:
            notes.append(f"{run.name} mixes answers from {joined(run.served)}. Give each version its own file.")
    return notes
