"""`run --until-settled`: asking pairs in a random order, and stopping once the comparison is settled."""

from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256
from itertools import accumulate, compress

from pairspec.analysis.race import Race, Sample, Settled
from pairspec.analysis.results import ItemTable, Results
from pairspec.analysis.sequential import Draws
from pairspec.core.errors import PairsError
from pairspec.core.text import count
from pairspec.items.answers import Answer, Run, Spend
from pairspec.items.item import Item, halves_by_pair
from pairspec.runners.client import Client
from pairspec.runners.plan import RunPlan
from pairspec.runners.watcher import Quiet

_PROGRESS = "until settled"


class Steps(Quiet):
    """Shows the answers of every model and step on one progress bar."""

    def advanced(self, model: str, answers: int, spend: Spend) -> None:
        self.outer.advanced(_PROGRESS, answers, spend)


def _shuffled_pairs(items: Sequence[Item], seed: int) -> list[list[Item]]:
    """The labelled pairs, ordered by a hash of their content, so that a rerun has the same order even if ids change."""
    pairs = [*halves_by_pair(items).values(), *([item] for item in items if item.pair_id is None)]

    def draw(pair: list[Item]) -> bytes:
        return sha256(" ".join([str(seed), *sorted(item.digest for item in pair)]).encode()).digest()

    return sorted((pair for pair in pairs if pair[0].gold), key=draw)


def _draws(sample: Sample, table: ItemTable, run: Run) -> Draws:
    """A pair with a failed call counts as unknown, not wrong, so that an outage cannot decide the winner."""
    results = Results(table, run.answers)
    return sample.draws(table, results.right, results.replied)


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
    """Returns the items asked, each run's answers to them, and the outcome. `given` are runs from answers files."""
    if len(plans) + len(given) < 2:
        raise PairsError("--until-settled compares runs. Name two or more models or variants.")
    models = {*(plan.provider.model.name for plan in plans), *(run.name for run in given)}
    # Pairs that were chosen for failing one of these models would bias the comparison against it.
    fair = [item for item in items if str(item.extra.get("found_against")) not in models]
    pairs = [
        each for each in _shuffled_pairs(fair, seed) if all(item.id in run.answers for run in given for item in each)
    ]
    if not pairs:
        raise PairsError("--until-settled needs labelled items that every run can answer. Add some.")
    ordered = [item for pair in pairs for item in pair]
    table = ItemTable(ordered)
    first = {pair[0].cluster: pair for pair in reversed(pairs)}.values()
    sample = Sample(
        frozenset(compress(table.ids, table.counted)), frozenset(item.id for pair in first for item in pair)
    )
    known = {run.name: _draws(sample, table, run) for run in (*client.stored(plans, ordered, refresh=refresh), *given)}
    shares, (_, weights, is_first) = {name: each.values for name, each in known.items()}, next(iter(known.values()))
    race = Race(shares, weights, is_first, margin)
    starts = [0, *accumulate(map(len, pairs))]
    runs: dict[str, Run] = {}
    answers: dict[str, dict[str, Answer]] = {}
    assert isinstance(client.watcher, Steps)
    watcher, forecasts = client.watcher.outer, client.forecast(plans, ordered, refresh=refresh)
    watcher.planned(forecasts)
    try:
        watcher.began(_PROGRESS, sum(forecast.remaining for forecast in forecasts))
        while not client.stops and (step := race.next_step()):
            some = ordered[starts[race.asked] : starts[race.asked + step]]
            left, part = [plan for plan in plans if plan.name in race.left], ItemTable(some)
            for run in client.ask(left, some, refresh=refresh, go_on=True) if left else ():
                answers.setdefault(run.name, {}).update(run.answers)
                runs.setdefault(run.name, replace(run, answers=answers[run.name]))
                shares[run.name][race.asked : race.asked + step] = _draws(sample, part, run).values
            for name in race.advance(step):
                watcher.note(f"{name} is clearly behind after {count(race.asked, 'pair')}.")
    finally:
        watcher.ended()
    for run in given:
        reached = ordered[: starts[race.dropped.get(run.name, race.asked)]]
        runs[run.name] = replace(run, answers={item.id: run.answers[item.id] for item in reached})
    outcome = race.outcome
    settled = Settled(
        winner=race.left[0] if outcome == "winner" else None,
        pairs=race.asked,
        outcome=outcome,
        margin=margin,
        total_pairs=len(pairs),
        left=race.left,
        dropped=race.dropped,
        _sample=sample,
    )
    if not client.stops:
        unasked = client.forecast(plans, ordered, refresh=refresh, go_on=True)
        settled.calls_saved = sum(forecast.calls for forecast in unasked)
        costs = [forecast.cost_usd for forecast in unasked]
        settled.usd_saved = None if None in costs else sum(filter(None, costs))
    asked = {item.id for item in ordered[: starts[race.asked]]}
    return [item for item in items if item.id in asked], list(runs.values()), settled
