"""The verdict: the sentences that open a report and give its result."""

from collections.abc import Collection, Sequence
from itertools import combinations

import numpy as np

from pairspec.analysis.choice import Choice
from pairspec.analysis.comparisons import Comparison, versions_differ
from pairspec.analysis.evaluation import Evaluation
from pairspec.analysis.metrics import RunMetrics
from pairspec.analysis.race import Settled
from pairspec.analysis.results import mean
from pairspec.core.text import count, dollars
from pairspec.report.choosing import cheapest_clause, price_sentences, why_tied
from pairspec.report.numbers import joined, p_clause, percent, points

_LARGE_GROUP = 0.25


def shortfall(run: RunMetrics) -> str:
    """Why a run is incomplete."""
    reasons = [f"{count(run.missing, 'item')} never asked, left out of its scores"] if run.missing else []
    if failed := run.unusable_kinds.get("failed"):
        reasons.append(f"{count(failed, 'failed call')}, counted as wrong")
    return f"{run.name} is incomplete: {'; '.join(reasons)}."


def _scores(run: RunMetrics) -> str:
    items = f"{percent(run.accuracy)} of items"
    return f"{percent(run.pair_accuracy)} of pairs and {items}" if run.pairs else items


def report_verdict(
    report: Evaluation, choice: Choice, missed_a_gate: Collection[str], unfinished: list[str], settled: Settled | None
) -> str:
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
    cheapest = cheapest_clause(report, choice, missed_a_gate)
    if settled:
        first, *rest = _settled(report, settled)
        sentences = [first, *[f"{cheapest}."] * bool(cheapest), *price_sentences(report, choice), *rest]
    elif report.only_found:
        sentences = [f"{joined([f'{run.name} gets {_scores(run)} right' for run in answering])}."]
        sentences.append(f"These were all chosen for failing {joined(report.found_against)}, so they rank no model.")
    else:
        sentences = _among_rivals(report, choice, cheapest, leader, rivals)
        baselines = [run for run in report.ranked if run.baseline and run.items and run.probe != "options_only"]
        if baselines and not leader.baseline:
            sentences += _against_baseline(report, leader, baselines[0])
        sentences += on_pairs([report.comparison(leader.name, run.name) for run in rivals])
        sentences += large_group(report, [leader, *rivals[:1]])
    if leader.invariance and leader.held != 1:
        broken = round(leader.invariance.pairs * (1 - leader.invariance.held))
        among = count(leader.invariance.pairs, "pair")
        sentences.append(f"{leader.name} changes its answer in {broken:,} of {among} that must agree.")
    sentences += mixed_versions(report)
    if unfinished:
        sentences.append(f"This is provisional: {joined(unfinished)} {_is(unfinished)} incomplete.")
    return " ".join(sentences)


def _settled(report: Evaluation, settled: Settled) -> list[str]:
    after = f"after {settled.pairs:,} of {count(settled.total_pairs, 'pair' if report.pairs else 'item')}"
    if settled.winner:
        sentences = [f"{settled.winner} is the most accurate, settled {after}."]
    elif settled.outcome == "within_margin":
        sentences = [
            f"{joined(settled.left)} are within {points(settled.margin)} of each other in accuracy, settled {after}."
        ]
    else:
        sentences = [f"Not settled {after}: none of {joined(settled.left)} is clearly ahead."]
        if settled.pairs == settled.total_pairs:
            sentences.append("Add pairs and run this again; the test allows for that.")
    if dropped := [f"{name} after {pairs:,}" for name, pairs in settled.dropped.items() if len(report.runs) > 2]:
        sentences.append(f"Dropped as clearly behind: {joined(dropped, 8)}.")
    if settled.calls_saved:
        money = f", about {dollars(settled.usd_saved)}" if settled.usd_saved else ""
        sentences.append(f"Stopping early saved {count(settled.calls_saved, 'call')}{money}.")
    return sentences


def on_pairs(comparisons: Sequence[Comparison]) -> list[str]:
    """Mention a significant gap in pair accuracy that item accuracy does not show, or contradicts."""
    sentences = []
    for found in comparisons:
        ahead, behind = (found.b, found.a) if found.pairs_fixed > found.pairs_broken else (found.a, found.b)
        if found.pair_accuracy_significant and found.winner != ahead:
            gap = f"by {points(found.pair_accuracy_difference or 0)} ({p_clause(found.pair_accuracy_p)})"
            sentences.append(f"In pair accuracy, though, {ahead} is significantly ahead of {behind}, {gap}.")
    return sentences[:3]


def large_group(report: Evaluation, runs: Sequence[RunMetrics]) -> list[str]:
    """Warn when one group has so many of the items that it dominates the scores."""
    table = report.table
    sizes = np.bincount(table.cluster[table.counted])
    largest, sizes = int(sizes.argmax()), np.sort(sizes[sizes > 0])
    if len(sizes) < 2 or sizes[-1] < max(_LARGE_GROUP * sizes.sum(), 2 * sizes[-2], 5):
        return []
    rest = table.cluster != largest
    without = [f"{run.name} gets {percent(mean(run.results.right[rest & run.results.scored]))}" for run in runs]
    name = table.cluster_names[largest].removeprefix("group:")
    return [
        f"One group, {name}, has {sizes[-1] / sizes.sum():.0%} of the items and drives the score. "
        f"On the other items, {joined(without)}."
    ]


def mixed_versions(report: Evaluation) -> list[str]:
    """Warn when two prompts were run on different versions of a model, and so cannot be compared."""
    sentences = {}
    for a, b in combinations([run for run in report.runs if run.items], 2):
        if a.variant != b.variant and versions_differ(a, b) and not {a.name, b.name} <= _comparable(report):
            served = f" ({joined(a.served)}; {joined(b.served)})" if a.served != b.served else ""
            were = "were answered by different versions" if served else "may come from different versions"
            sentences[a.model] = (
                f"{a.name} and {b.name} {were} of the model{served}, so their gap is not an effect of the prompt. "
                "To compare prompts, run them in one command with --refresh."
            )
    return list(sentences.values())


def _comparable(report: Evaluation) -> set[str]:
    """The runs that appear in a table of prompt variants."""
    return {name for found in report.variants.values() for each in found for name in (each.a, each.b)}


def _is(names: list[str]) -> str:
    return "is" if len(names) == 1 else "are"


def _among_rivals(
    report: Evaluation, choice: Choice, cheapest: str, leader: RunMetrics, rivals: list[RunMetrics]
) -> list[str]:
    winners = {run.name: report.comparison(leader.name, run.name).winner for run in rivals}
    behind = [name for name, winner in winners.items() if winner == leader.name]
    ahead = [name for name, winner in winners.items() if winner == name]
    prices, gets = price_sentences(report, choice), f"{leader.name} gets {_scores(leader)} right"
    if rivals and len(behind) == len(rivals):
        ahead_of = joined(behind) + (f", which gets {_scores(rivals[0])}" if len(rivals) == 1 else "")
        return [f"{leader.name} is best, with {_scores(leader)} right, significantly ahead of {ahead_of}.", *prices]
    among_leaders = [report.comparison(choice.leaders[0], name) for name in choice.leaders[1:]]
    are_alike = all(found.items and not found.changed for found in among_leaders)
    tie = "give the same answers" if are_alike else "are too close to call"
    tied = f"{joined(choice.leaders)} {tie}; " * bool(among_leaders)
    sentences = [f"{tied}{cheapest or gets}.", *prices]
    if behind:
        sentences.append(f"{joined(behind)} {_is(behind)} significantly behind {leader.name}.")
    if ahead:
        sentences.append(f"On the items they share, {joined(ahead)} {_is(ahead)} significantly ahead of it.")
    return sentences + why_tied(report, choice)


def _against_baseline(report: Evaluation, leader: RunMetrics, baseline: RunMetrics) -> list[str]:
    found = report.comparison(leader.name, baseline.name)
    if not found.items:
        return []
    relations = {
        leader.name: "is significantly more accurate than",
        baseline.name: "is significantly less accurate than",
    }
    relation = relations.get(found.winner or "", "cannot be told apart in accuracy from")
    subject = "It" if len(report.contenders) == 1 else leader.name
    return [f"{subject} {relation} the {baseline.name} baseline, which gets {_scores(baseline)}."]
