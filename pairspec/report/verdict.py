"""The report's finding in plain sentences, and the cautions that go with it."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from pairspec.analysis.power import FEWEST_TO_TELL
from pairspec.items.text import count
from pairspec.report.figures import Comparison, RunFigures
from pairspec.report.numbers import joined, per_million, percent
from pairspec.report.sheet import Sheet

if TYPE_CHECKING:
    from pairspec.report.model import Report

_FEW_CLUSTERS = 20


def shortfall(run: RunFigures) -> str:
    """Why a run is incomplete."""
    reasons = [f"{count(run.missing, 'item')} never asked, left out of its scores"] if run.missing else []
    if failed := run.unusable_kinds.get("failed"):
        reasons.append(f"{count(failed, 'failed call')}, counted as wrong")
    return f"{run.name} is incomplete: {'; '.join(reasons)}."


def scores(run: RunFigures) -> str:
    items = f"{percent(run.accuracy)} of items"
    return f"{percent(run.pair_accuracy)} of pairs and {items}" if run.pairs else items


def report_verdict(report: "Report") -> str:
    answering = [run for run in report.contenders if run.unusable != 1]
    if not answering:
        return "There is no verdict: no run gave a usable answer."
    leader, *others = answering
    rivals = [run for run in others if run.name not in report.partial]
    sentences = _among_rivals(report, leader, rivals) if rivals else [f"{leader.name} gets {scores(leader)} right."]
    shortcuts = [run for run in report.ranked if run.baseline and run.items and run.probe != "options_only"]
    if shortcuts and not leader.baseline:
        sentences += _against_shortcut(report, leader, shortcuts[0])
    if unfinished := [run.name for run in report.runs if not run.complete]:
        sentences.append(f"This is provisional: {joined(unfinished)} {_is(unfinished)} incomplete.")
    return " ".join(sentences)


def _is(names: list[str]) -> str:
    return "is" if len(names) == 1 else "are"


def _among_rivals(report: "Report", leader: RunFigures, rivals: list[RunFigures]) -> list[str]:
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


def _against_shortcut(report: "Report", leader: RunFigures, shortcut: RunFigures) -> list[str]:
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


def few_clusters(sheet: Sheet) -> list[str]:
    """A caution where groups, rather than the number of pairs, are what makes the intervals wide."""
    sizes = np.bincount(sheet.cluster)
    worth = sizes.sum() ** 2 / (sizes @ sizes)
    if sheet.largest_cluster <= 2 or worth >= _FEW_CLUSTERS:
        return []
    untestable = " No difference can be significant." if sheet.clusters < FEWEST_TO_TELL else ""
    return [
        f"Items of one group tend to pass or fail together, so these {len(sheet.items):,} may be worth as few as "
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


def cautions(report: "Report") -> list[str]:
    notes = [*held_out(report.prompts_tried_on_test), *few_clusters(report.sheet)]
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
