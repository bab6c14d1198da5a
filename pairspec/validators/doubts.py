"""Finds labels that models' answers put in doubt. Nothing here changes a label."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pairspec.analysis.results import encode
from pairspec.core.text import listing
from pairspec.items.answer_table import AnswerTable
from pairspec.items.answers import Answer, Run
from pairspec.items.item import Item, Pair, pair_up
from pairspec.items.item_list import ItemList
from pairspec.items.keys import right_keys

MIN_ACCURACY = 0.75
MIN_MODELS = 2
MIN_MARGIN = 0.1
JUDGE_VARIANTS = ("default", "reversed")


class Doubt(NamedTuple):
    item: Item
    suggested: str | None
    """The answer that the models prefer; None where a judge could not decide."""
    score: float
    """The share of the models' probability that is on answers other than the gold, from 0 to 1."""
    reason: str


class Voter(NamedTuple):
    run: Run
    accuracy: float
    weight: float
    usable: NDArray[np.bool_]
    right: NDArray[np.bool_]
    """For each item, whether it gave a usable answer to a labelled one, and whether that is right."""


def voters(items: Sequence[Item], runs: Sequence[Run], min_accuracy: float = MIN_ACCURACY) -> list[Voter]:
    """The runs accurate enough to judge labels by, strongest first. Only each model's best run is used."""
    found, ids = [], ItemList.of(items).ids
    gold, golds = encode(item.gold for item in items)
    labelled = np.array([bool(key) for key in golds], bool)[gold]
    several = {at: right_keys(item) for at, item in enumerate(items) if "also_right" in item.extra}
    for run in (run for run in runs if not run.baseline):
        answers = AnswerTable.of(run.answers, ids)
        keys, usable = answers.columns["key"], answers.has("key") & labelled
        right = keys == np.array(list(map(answers.code, golds)), int)[gold]
        right[list(several)] = [answers.texts[keys[at]] in also for at, also in several.items()]
        hits, marked = int((right & usable).sum()), int(usable.sum())
        if marked and hits >= min_accuracy * marked:
            # Log odds are the optimal weights for a vote. Smoothing stops a short, perfect run from dominating it.
            odds = (hits + 1) / (marked - hits + 1)
            found.append(Voter(run, hits / marked, max(math.log(odds), 0.1), usable, right))
    by_model: dict[str, Voter] = {}
    for voter in sorted(found, key=lambda voter: -voter.weight):
        by_model.setdefault(voter.run.model, voter)
    return list(by_model.values())


def doubtful_labels(
    items: Sequence[Item], runs: Sequence[Run], *, min_accuracy: float = MIN_ACCURACY, min_models: float = MIN_MODELS
) -> list[Doubt]:
    """Items that every strong model misses, or that the strongest agree on against the gold; most doubtful first.

    Baselines, models under `min_accuracy` and pairs that a person has signed off are left out.
    """
    strong = voters(items, runs, min_accuracy)
    doubts = []
    for item in _unsettled(items, _opposed(strong)) if strong else ():
        heard = [(voter, answer) for voter in strong if (answer := _usable(voter.run, item))]
        against = [(voter, answer) for voter, answer in heard if answer.key not in right_keys(item)]
        if len(against) < max(min_models, 1):
            continue
        votes: dict[str, float] = {}
        for voter, answer in against:
            votes[str(answer.key)] = votes.get(str(answer.key), 0) + voter.weight
        suggested = max(votes, key=votes.__getitem__)
        total = sum(voter.weight for voter, _ in heard)
        strongest_agree = {answer.key for _, answer in heard[:2]} == {suggested}
        if len(against) == len(heard) or strongest_agree or votes[suggested] > total / 2:
            score = sum(voter.weight * _disbelief(answer, item) for voter, answer in heard) / total
            said = listing(f"{voter.run.name} '{answer.key}'" for voter, answer in against)
            reason = f"{len(against)} of {len(heard)} models answer against the gold '{item.gold}': {said}"
            doubts.append(Doubt(item, suggested, score, reason))
    return sorted(doubts, key=lambda doubt: -doubt.score)


def _opposed(strong: Sequence[Voter]) -> list[bool]:
    """For each item, whether half the weight or the two strongest voters are against its gold."""
    heard, balance, strongest_against = np.zeros((3, len(strong[0].right)))
    for voter in strong:
        against = voter.usable & ~voter.right
        heard += voter.usable
        balance += voter.weight * (2 * against - voter.usable)
        strongest_against += against & (heard <= 2)
    return list((((balance > -1e-9) & (heard > 0)) | (strongest_against == 2)).tolist())


def judged_labels(items: Sequence[Item], runs: Sequence[Run], *, min_margin: float = MIN_MARGIN) -> list[Doubt]:
    """Items that a judge labels against the gold or cannot decide; most doubtful first.

    `runs` are one model's, in different option orders. Pairs that a person has signed off are left out.
    """
    doubts = []
    for item in _unsettled(items) if runs else ():
        answers = [answer for run in runs if (answer := _usable(run, item))]
        if not answers:
            continue
        judge, keys = runs[0].model, list(dict.fromkeys(str(answer.key) for answer in answers))
        score = sum(_disbelief(answer, item) for answer in answers) / len(answers)
        if len(keys) > 1:
            reason = f"{judge} answers '{keys[0]}' or '{keys[1]}' depending on option order; the gold is '{item.gold}'"
            doubts.append(Doubt(item, None, score, reason))
        elif tie := _near_tie(answers, min_margin):
            doubts.append(Doubt(item, None, score, f"{judge} is torn between {tie}; the gold is '{item.gold}'"))
        elif not {*keys} <= {*right_keys(item)}:
            doubts.append(Doubt(item, keys[0], score, f"{judge} answers '{keys[0]}' against the gold '{item.gold}'"))
    return sorted(doubts, key=lambda doubt: -doubt.score)


def _unsettled(items: Sequence[Item], among: Sequence[bool] | None = None) -> list[Item]:
    settled = {pair.id for pair in pair_up(items) if pair.signed_off}
    # An unpaired item is fingerprinted as a pair with itself.
    chosen = items if among is None else compress(items, among)
    return [item for item in chosen if not (item.pair_id in settled if item.pair_id else Pair(item, item).signed_off)]


def _usable(run: Run, item: Item) -> Answer | None:
    answer = run.answers.get(item.id)
    return answer if answer and answer.key is not None and item.gold else None


def _disbelief(answer: Answer, item: Item) -> float:
    probs = answer.probs or {answer.key or "": 1.0}
    return 1 - sum(probs.get(key, 0) for key in set(right_keys(item)))


def _near_tie(answers: Sequence[Answer], min_margin: float) -> str | None:
    rated = [answer.probs for answer in answers if answer.probs]
    totals: Counter[str] = Counter()
    for probs in rated:
        totals.update(probs)
    top = [(key, total / len(rated)) for key, total in totals.most_common(2)]
    if len(top) < 2 or top[0][1] - top[1][1] >= min_margin:
        return None
    return " and ".join(f"'{key}' ({share:.0%})" for key, share in top)
