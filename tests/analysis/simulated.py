"""Runs drawn at random, for the tests of how often a gate or a verdict is wrong."""

import numpy as np

from pairspec.analysis.results import ItemTable, Results
from pairspec.items.answers import Answer
from tests.report.samples import make_pairs

_SAID = {key: Answer(key=key) for key in ("refund", "deny", "wait")}


def table_of(groups, pairs_in_each=1, families=1):
    """Plain pairs, unless a group has several."""
    sizes = np.broadcast_to(pairs_in_each, groups).tolist()
    starts = np.cumsum([0, *sizes]).tolist()
    return ItemTable(
        [
            item
            for at, size in enumerate(sizes)
            for item in make_pairs(size, starts[at], group=f"g{at}" if size > 1 else None, family=f"f{at % families}")
        ]
    )


def results_of(table, right):
    said = (_SAID[item.gold if hit else "wait"] for item, hit in zip(table.items, right.tolist(), strict=True))
    return Results(table, dict(zip(table.ids, said, strict=True)))


def at_random(random, table, accuracy):
    return random.random(len(table.ids)) < accuracy


def by_cluster(random, table, accuracy, correlation=1):
    """Items of one cluster pass or fail together, as far as they correlate."""
    if correlation == 1:
        return (random.random(table.clusters) < accuracy)[table.cluster]
    weight = 1 / correlation - 1
    chance = random.beta(accuracy * weight, (1 - accuracy) * weight, table.clusters)
    return random.random(len(table.ids)) < chance[table.cluster]


def rate(trial, times, seed=0):
    random = np.random.default_rng(seed)
    return float(np.mean([bool(trial(random)) for _ in range(times)]))
