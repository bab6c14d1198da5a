"""`run --until-settled`: asking pairs in a random order, and only for as long as the verdict is open."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from itertools import accumulate

import numpy as np

from pairspec.analysis.intervals import Floats, ratio, totals
from pairspec.analysis.race import Race, Settled
from pairspec.analysis.results import ItemTable, Results
from pairspec.core.errors import PairsError
from pairspec.core.text import count
from pairspec.items.answers import Answer, Run, Spend
from pairspec.items.item import Item
from pairspec.runners.client import Client
from pairspec.runners.plan import RunPlan
from pairspec.runners.watcher import Watcher

_PROGRESS = "until settled"


class Steps(Watcher):
    """The many small asks of a race, shown as one."""

    def __init__(self, outer: Watcher) -> None:
        self.outer = outer

    def approve(self, cost_usd: float) -> None:
        self.outer.approve(cost_usd)

    def advanced(self, model: str, answers: int, spend: Spend) -> None:
        self.outer.advanced(_PROGRESS, answers, spend)

    def note(self, message: str) -> None:
        self.outer.note(message)


def _shuffled_clusters(items: Sequence[Item], seed: int) -> list[list[Item]]:
    """By content, so that the order is the same when the command is run again, and ids play no part."""
    clusters: dict[str, list[Item]] = {}
    for item in items:
        clusters.setdefault(item.cluster, []).append(item)

    def draw(cluster: list[Item]) -> bytes:
        return sha256(f"{seed} {min(item.digest for item in cluster)}".encode()).digest()

    return sorted((cluster for cluster in clusters.values() if any(item.gold for item in cluster)), key=draw)


def _shares(table: ItemTable, answers: Mapping[str, Answer]) -> Floats:
    """Of each cluster, the share right; NaN unless every call came back, so that an outage makes no winner."""
    results = Results(table, answers)
    shares = ratio(totals(table.cluster, results.right & table.counted), totals(table.cluster, table.counted))
    return np.where(totals(table.cluster, ~results.replied) > 0, np.nan, shares)


def settle(
    client: Client,
    plans: Sequence[RunPlan],
    given: Sequence[Run],
    items: Sequence[Item],
    *,
    margin: float,
    seed: int,
    refresh: bool,
) -> tuple[list[Item], list[Run], Settled]:
    """The items asked, each run's answers to them, and the outcome. `given` are runs whose answers are at hand."""
    if len(plans) + len(given) < 2:
        raise PairsError("--until-settled compares runs. Name two or more models or variants.")
    models = {*(plan.provider.model.name for plan in plans), *(run.name for run in given)}
    fair = [item for item in items if str(item.extra.get("found_against")) not in models]
    clusters = [
        each for each in _shuffled_clusters(fair, seed) if all(i.id in run.answers for run in given for i in each)
    ]
    if not clusters:
        raise PairsError("--until-settled needs labelled items that every run can answer. Add some.")
    ordered = [item for cluster in clusters for item in cluster]
    table = ItemTable(ordered)
    shares = {
        run.name: _shares(table, run.answers) for run in (*client.stored(plans, ordered, refresh=refresh), *given)
    }
    race = Race(shares, totals(table.cluster, table.counted), margin)
    pairs = [0, *accumulate(len({item.pair_id or item.id for item in cluster}) for cluster in clusters)]
    starts = [0, *accumulate(map(len, clusters))]
    runs: dict[str, Run] = {}
    assert isinstance(client.watcher, Steps)
    watcher, forecasts = client.watcher.outer, client.forecast(plans, ordered, refresh=refresh)
    watcher.planned(forecasts)
    try:
        watcher.began(_PROGRESS, sum(forecast.remaining for forecast in forecasts))
        while not client.stops and (step := race.next_step()):
            some = ordered[starts[race.asked] : starts[race.asked + step]]
            left, part = [plan for plan in plans if plan.name in race.left], ItemTable(some)
            for run in client.ask(left, some, refresh=refresh, go_on=True) if left else ():
                runs.setdefault(run.name, replace(run, answers={})).answers.update(run.answers)
                shares[run.name][race.asked : race.asked + step] = _shares(part, run.answers)
            for name in race.advance(step):
                watcher.note(f"{name} is clearly behind after {count(pairs[race.asked], 'pair')}.")
    finally:
        watcher.ended()
    for run in given:
        reached = ordered[: starts[race.dropped.get(run.name, race.asked)]]
        runs[run.name] = replace(run, answers={item.id: run.answers[item.id] for item in reached})
    outcome = race.outcome
    settled = Settled(
        winner=race.left[0] if outcome == "winner" else None,
        pairs=pairs[race.asked],
        outcome=outcome,
        margin=margin,
        total_pairs=pairs[-1],
        left=race.left,
        dropped={name: pairs[asked] for name, asked in race.dropped.items()},
    )
    if not client.stops:
        unasked = client.forecast(plans, ordered, refresh=refresh, go_on=True)
        settled.calls_saved = sum(forecast.calls for forecast in unasked)
        costs = [forecast.cost_usd for forecast in unasked]
        settled.usd_saved = None if None in costs else sum(filter(None, costs))
    asked = {item.id for item in ordered[: starts[race.asked]]}
    return [item for item in items if item.id in asked], list(runs.values()), settled
