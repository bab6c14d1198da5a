"""The ways in which a run is worse than a reference, on the items that both answered."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pairspec.analysis.intervals import Flags, Floats, Ints, totals
from pairspec.analysis.results import Results
from pairspec.analysis.significance import ALPHA, sign_flip_p, tarone

DEFAULT_MARGIN = 0.05
_SLACK = 1e-9
_STEEP = 0.2
_FEWEST_LOST = 3


@dataclass(slots=True, kw_only=True)
class Drop:
    """A score that fell."""

    metric: Literal["accuracy", "pair_accuracy", "held", "recall"]
    family: str | None = None
    answer: str | None = None
    before: float
    after: float
    size: int
    """How many items or pairs the score is based on."""
    p: float
    """Corrected for multiple comparisons."""
    past_margin: bool = False
    lost: bool = False
    """None of its items is right any more, however few they are."""

    @property
    def fails(self) -> bool:
        return self.past_margin or self.lost or self.p < ALPHA


def shared_items(reference: Results, run: Results) -> Flags:
    """Leaves out the reference's failed calls. Counting them as wrong would make any run look better."""
    shared: Flags = reference.replied & run.asked
    return shared


def _gains(unit: Ints, gain: Ints) -> Floats:
    return totals(np.unique(unit, return_inverse=True)[1], gain)


def drops(reference: Results, run: Results, margin: float, runs: int = 1) -> list[Drop]:
    """Every overall score that fell, and every answer and family that fell significantly.

    `runs` is how many runs are compared with this reference. The p-values are corrected for that number.
    """
    table, shared = run.table, shared_items(reference, run)
    overall: list[tuple[Literal["accuracy", "pair_accuracy", "held"], Flags, Flags, Flags, Ints]] = [
        ("accuracy", reference.right, run.right, shared & table.counted, table.cluster),
        ("pair_accuracy", reference.pair_right, run.pair_right, table.both(shared), table.cluster[table.a]),
        ("held", reference.held, run.held, shared[table.same_a] & shared[table.same_b], table.cluster[table.same_a]),
    ]
    found = []
    for metric, was, now, among, cluster in overall:
        if now[among].sum() < was[among].sum():
            before, after = float(was[among].mean()), float(now[among].mean())
            p = min(1, runs * sign_flip_p(_gains(cluster[among], now[among].astype(np.int64) - was[among])))
            past = before - after > margin + _SLACK
            found.append(Drop(metric=metric, before=before, after=after, size=int(among.sum()), p=p, past_margin=past))
    return found + [drop for drop in _slice_drops(reference, run, shared & table.counted, runs) if drop.fails]


def _slices(run: Results, among: Flags) -> Iterator[tuple[str | None, str | None, Ints]]:
    """Each family, each answer within a family, and each answer that several families share."""
    table, places = run.table, np.flatnonzero(among)
    several = len(table.families) > 1
    order = places[np.argsort(table.gold[places], kind="stable")]
    labels, starts = np.unique(table.gold[order], return_index=True)
    by_family: dict[str, list[Ints]] = {}
    by_key: dict[str, list[Ints]] = {}
    for label, members in zip(labels.tolist(), np.split(order, starts[1:]), strict=False):
        family, key = table.families[table.labels[label][0]], table.labels[label][1]
        by_family.setdefault(family, []).append(members)
        by_key.setdefault(key, []).append(members)
        yield family if several else None, key, members
    yield from ((family, None, np.concatenate(parts)) for family, parts in by_family.items() if several)
    yield from ((None, key, np.concatenate(parts)) for key, parts in by_key.items() if len(parts) > 1)


def _slice_drops(reference: Results, run: Results, among: Flags, runs: int) -> list[Drop]:
    table = run.table
    found, least = [], []
    for family, key, members in _slices(run, among):
        was, now = reference.right[members], run.right[members]
        # A steep fall is tested by pair, not by group, so that it counts even within a single template.
        unit = table.unit if was.mean() - now.mean() >= _STEEP else table.cluster
        gains = _gains(unit[members], now.astype(np.int64) - was)
        least.append(0.5 ** np.count_nonzero(gains))
        one_sided = sign_flip_p(gains) / 2 if gains.sum() < 0 and least[-1] < ALPHA else 1.0
        found.append(
            Drop(
                metric="recall" if key else "accuracy",
                family=family,
                answer=key,
                size=len(was),
                p=one_sided,
                lost=bool(was.sum() >= _FEWEST_LOST and not now.any()),
                before=float(was.mean()),
                after=float(now.mean()),
            )
        )
    for drop, p in zip(found, tarone([drop.p for drop in found], least), strict=True):
        drop.p = min(1, p * runs)
    return found
