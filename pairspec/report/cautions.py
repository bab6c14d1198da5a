"""What a reader must know before trusting a report's numbers."""

import time
from collections.abc import Iterable

import numpy as np

from pairspec.analysis.comparisons import Comparison, luck_of_the_best
from pairspec.analysis.evaluation import Evaluation
from pairspec.analysis.metrics import RunMetrics
from pairspec.analysis.power import FEWEST_TO_TELL
from pairspec.analysis.results import ItemTable
from pairspec.core.text import count, iso_time
from pairspec.report.links import link, rich
from pairspec.report.numbers import joined, points

_FEW_CLUSTERS = 20
_NOTABLE_LUCK = 0.001


def ages(report: Evaluation, before: float) -> list[str]:
    """Notes on the age of the answers that arrived before the time `before`, and so came from the store."""
    by_day: dict[tuple[str, int, str], list[str]] = {}
    for run in report.runs:
        times = run.results.amounts("at")
        times = times[times < before]
        if len(times) and not run.baseline:
            asked = int(run.results.asked.sum())
            share = "the stored answers" if len(times) == asked else f"{len(times):,} of the {asked:,} answers"
            days = int(max(time.time() - times.min(), 0) // (24 * 3600))
            by_day.setdefault((share, days, str(iso_time(times.min()))[:10]), []).append(run.name)
    return [
        f"{share.capitalize()} of {joined(names)} are "
        + (f"up to {count(days, 'day')} old" if days else "under a day old")
        + f" (from {day})."
        for (share, days, day), names in by_day.items()
    ]


def few_clusters(table: ItemTable) -> list[str]:
    """Warn when the intervals are wide because there are few groups, however many pairs each has."""
    sizes = np.bincount(table.cluster)
    worth = sizes.sum() ** 2 / (sizes @ sizes)
    if table.largest_cluster <= 2 or worth >= _FEW_CLUSTERS:
        return []
    untestable = " No difference can be significant." if table.clusters < FEWEST_TO_TELL else ""
    return [
        f"Items of one group tend to pass or fail together, so these {len(table.items):,} may be worth as few as "
        f"{count(round(worth), 'independent case')}, and the intervals allow for that.{untestable} "
        "Adding groups will narrow the intervals; adding pairs to these groups will not."
    ]


def interval_disagrees(comparisons: Iterable[Comparison]) -> list[str]:
    """Explain a difference that is significant although its confidence interval includes 0."""
    for found in comparisons:
        if found.significant and (bounds := found.accuracy_difference_ci) and bounds[0] <= 0 <= bounds[1]:
            return [
                f"The gap between {found.a} and {found.b} is significant although its interval includes 0. Go by the "
                "test, which is exact; the interval is conservative. The gap may still be small."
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


def unreviewed(drafts: int, pairs: int) -> list[str]:
    if not drafts:
        return []
    these = link(f"{drafts:,} of the {count(pairs, 'scored pair')}", type="draft")
    are = "is an unreviewed draft" if drafts == 1 else "are unreviewed drafts"
    return [rich([these, f" {are}, labelled by a model. Check them with `pairs review`."])]


def best_of_several(report: Evaluation) -> list[str]:
    prompts: dict[str, list[RunMetrics]] = {}
    for run in report.contenders:
        if run.probe is None and run.name not in report.partial:
            prompts.setdefault(run.model, []).append(run)
    return [
        f"{runs[0].name} is the best of {len(runs)} prompts, so part of its score may be luck. If all were equally "
        f"good, the best would still score about {points(luck)} too high here. Choose on --split dev, and score the "
        "choice on --split test."
        for runs in prompts.values()
        if len({run.variant for run in runs}) > 1 and (luck := luck_of_the_best(runs)) >= _NOTABLE_LUCK
    ]


def cautions(report: Evaluation, stopped_early: bool) -> list[str]:
    if stopped_early:
        return ["The overall intervals and tests allow for stopping early. Those of families and other slices do not."]
    notes = [*few_clusters(report.table), *best_of_several(report)]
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
