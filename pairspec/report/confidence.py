"""The sections on confidence: the threshold at which to accept an answer, and how well calibrated a run is."""

from itertools import groupby

from pairspec.analysis.intervals import share_interval
from pairspec.analysis.metrics import RunMetrics
from pairspec.analysis.ranking import auroc
from pairspec.analysis.thresholds import FEWEST_ACCEPTED, FOLDS, Threshold
from pairspec.report import numbers as write
from pairspec.report.columns import metric_table
from pairspec.report.document import Block, Bullet, Note, table
from pairspec.report.links import link
from pairspec.report.summary import Summary

_NOTABLE_ERROR, _LARGE_ERROR = 0.02, 0.05
_FEWEST_TO_RANK, _LEAST_AUROC = 10, 0.6
_BRIEF_RUNS = 2
_TERMS = [
    "ECE is the average gap between the stated probability and the share right; 0 is best. If calibrated is the ECE "
    "that a perfectly calibrated model would get by chance on this many items.",
    "Brier is the squared error of the probabilities, from 0 (best) to 2. Surest 80% and 50% are the accuracy on that "
    "share of the most confident answers. AURC is the error rate of the most confident answers, averaged over every "
    "share kept; 0 is best.",
]


def trust(run: RunMetrics) -> str:
    """Say whether the run's confidence is calibrated, and warn if it does not separate right answers from wrong."""
    results = run.results
    stated, right = results.confidence[results.rated], results.right[results.rated]
    error, by_chance, gap = run.ece or 0, run.ece_if_calibrated or 0, stated.mean() - right.mean()
    low, high = share_interval(*results.table.by_cluster(results.right, results.rated))
    if abs(gap) > _NOTABLE_ERROR and not low <= stated.mean() <= high:
        finding = ("is a little " if abs(gap) < _LARGE_ERROR else "is ") + ("too high" if gap > 0 else "too low")
    elif error - by_chance > max(_NOTABLE_ERROR, by_chance) and len(right) >= FEWEST_ACCEPTED:
        finding = f"is off by {write.points(error)} for the average answer"
    elif error > _LARGE_ERROR or len(right) < FEWEST_ACCEPTED:
        finding = "cannot be judged on so few answers"
    else:
        finding = "can be trusted"
    figures = f"it averages {write.percent(stated.mean())}, and {write.percent(right.mean())} are right"
    sentence = f"{run.name}'s confidence {finding}: {figures}."
    if min(right.sum(), (~right).sum()) >= _FEWEST_TO_RANK and (auroc(right, stated) or 0) < _LEAST_AUROC:
        sentence += " Its confidence is hardly lower on mistakes, if at all, so a threshold does little."
    return sentence


def _level(threshold: float) -> str:
    return f"{threshold:.4f}".rstrip("0").ljust(4, "0")


def _rule(found: Threshold) -> str:
    if found.threshold is None:
        return "no threshold can be shown to reach it"
    return f"accept at {_level(found.threshold)} or more" if found.threshold else "accept at any confidence"


def _advice(found: Threshold) -> str:
    if found.accuracy is None:
        return _rule(found)
    return f"{_rule(found)}: {write.percent(found.accuracy)} right, {write.percent(found.kept)} kept"


def _absent(report: Summary) -> list[Block]:
    names = [run.name for run in report.ranked if run.items and not run.thresholds]
    return [Note(f"{write.joined(names)} gave no probabilities.")] if names else []


def brief_thresholds(report: Summary) -> list[Block]:
    rated = [run for run in report.contenders if run.items_with_probabilities >= FEWEST_ACCEPTED]
    rated.sort(key=lambda run: run.name != report.choice.cheapest)
    blocks: list[Block] = []
    for run in rated[:_BRIEF_RUNS]:
        blocks.append(trust(run))
        for advice, alike in groupby(run.thresholds or (), _advice):
            blocks.append(Bullet(f"- Aiming at {write.joined([f'{each.target:.0%}' for each in alike])}, {advice}."))
    return blocks + _absent(report) if blocks else []


def threshold_blocks(report: Summary) -> list[Block]:
    rated = [run for run in report.ranked if run.thresholds]
    rows = [
        [run.name, f"{found.target:.0%}", _linked(run, found), write.interval(found.accuracy_ci)]
        for run in rated
        for found in run.thresholds or ()
    ]
    method = Note(
        "Confidence is the probability of the answer given. Kept is the share of items accepted; the rest need a "
        "person or a stronger model. Right is the accuracy on the items kept. It can fall short of the target, because "
        f"it is cross-validated over {FOLDS} folds of whole pairs. A threshold must keep at least {FEWEST_ACCEPTED} "
        "answers."
    )
    advice = table(["Run", "Target", "Rule", "Right, 95% CI"], rows, (0, 2))
    return [*map(trust, rated), advice, method, *_absent(report)] if rated else []


def _linked(run: RunMetrics, found: Threshold) -> str:
    if found.threshold is None:
        return _advice(found)
    return link(_advice(found), run=run.name, per="item", min=f"{found.threshold:g}")


def calibration_blocks(report: Summary) -> list[Block]:
    rated = [run for run in report.ranked if run.ece is not None]
    partly = [
        Note(f"{run.name} gave probabilities for {run.items_with_probabilities:,} of {run.items:,} items.")
        for run in rated
        if run.items_with_probabilities < run.items
    ]
    return [metric_table("confidence", rated, True), *map(Note, _TERMS), *partly, *_absent(report)] if rated else []
