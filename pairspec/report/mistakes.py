"""The sections on mistakes: weak spots, confusions, items that every model misses, and failed pairs."""

from typing import NamedTuple

import numpy as np

from pairspec.analysis.metrics import RunMetrics
from pairspec.analysis.weakest import WeakSpot
from pairspec.core.text import count
from pairspec.report import numbers as write
from pairspec.report.document import Block, Bullet, Note, Section, table
from pairspec.report.examples import LISTED_PAIRS, example_rows, example_table
from pairspec.report.links import link, linked_list, rich
from pairspec.report.summary import Summary

_LISTED_CONFUSIONS = 10
_BRIEF_SPOTS, _BRIEF_MISSES, _BRIEF_PAIRS = 3, 2, 3


class _Confusion(NamedTuple):
    times: int
    out_of: int
    family: str
    gold: str
    said: str


def sections(report: Summary) -> list[Section]:
    return [
        Section("weak_spots", "Weak spots", _weak_spots(report)),
        Section("confusions", "Commonest confusions", _confusions(report)),
        Section("shared_misses", "Missed by every model", _shared_misses(report, LISTED_PAIRS)),
        Section("failed_pairs", "Failed pairs" if report.pairs else "Failed items", _failed(report)),
    ]


def look_next(report: Summary) -> list[Block]:
    """The end of a brief report: one run's weak spots, and a few failed pairs if no other model is compared.

    That run is one that missed a gate, or else the recommended one.
    """
    if not report.contenders:
        return []
    failed = [gate.run for gate in report.gates if not gate.passed and gate.run in report.weakest]
    run = report[next(iter(failed), report.choice.cheapest or report.contenders[0].name)]
    spots = report.weakest[run.name][:_BRIEF_SPOTS]
    told = {(spot.family, spot.value, spot.wrong) for spot in spots if spot.field == "answer"}
    blocks: list[Block] = [
        Bullet(f"- {run.name} gets {spot.wrong:,} of {spot.items:,} wrong {_place(spot, report)}.") for spot in spots
    ]
    blocks += [
        Bullet(
            f"- {run.name} answers {found.said} on {found.times:,} of the {found.out_of:,} {found.gold} items"
            f"{_within(found.family, report)}."
        )
        for found in _ranked_confusions(run)[:1]
        if found.times > 1 and (found.family, found.gold, found.times) not in told
    ]
    blocks += [
        Bullet(f"- Every model misses {line}")
        for line in _shared_misses(report, _BRIEF_MISSES)
        if type(line) is not Note
    ]
    if not report.gates and (len(report.contenders) == 1 or not blocks):
        blocks += example_table(_failed_rows(report, [run.name], 1 if run.thresholds else _BRIEF_PAIRS)[1])
    return blocks


def _within(family: str | None, report: Summary) -> str:
    return f", in {family}" if len(report.table.families) > 1 else ""


def _place(spot: WeakSpot, report: Summary) -> str:
    return {
        "family": f"in {spot.value}",
        "answer": f"where the label is {spot.value}{_within(spot.family, report)}",
        "edit": f"where the edit is {spot.value}",
        "rule": f"under the rule {spot.value}",
        "fact": f"where {spot.value} changes",
    }.get(spot.field, f"where {spot.field} is {spot.value}")


def _spot_view(spot: WeakSpot) -> dict[str, str]:
    if spot.field == "answer":
        return {"family": spot.family or "", "answer": spot.value}
    key = {"family": "family", "edit": "kind"}.get(spot.field)
    return {key: spot.value} if key else {"field": spot.field, "value": spot.value}


def _weak_spots(report: Summary) -> list[Block]:
    blocks: list[Block] = []
    for name, spots in report.weakest.items():
        rows = [
            [
                _place(spot, report),
                link(f"{spot.wrong:,} of {spot.items:,}", show="failed", per="item", run=name, **_spot_view(spot)),
                *map(write.percent, (spot.error_rate, spot.elsewhere)),
            ]
            for spot in spots
        ]
        blocks += [table(["Items", "Wrong", "Error rate", "Elsewhere"], rows, caption=name)] if rows else []
    note = "These are the worst of many slices, so their error rates will tend to be somewhat lower on new items."
    if even := [name for name, spots in report.weakest.items() if not spots]:
        note += f" No slice stands out for {write.joined(even)}."
    return [*blocks, Note(note)] if blocks else []


def _ranked_confusions(run: RunMetrics) -> list[_Confusion]:
    found = [
        _Confusion(times, answer.gold, name, gold, said)
        for name, family in run.families.items()
        for gold, answer in family.answers.items()
        for said, times in answer.confused_with.items()
    ]
    return sorted(found, key=lambda each: (-each.times, each.out_of))


def _confusions(report: Summary) -> list[Block]:
    blocks: list[Block] = []
    for run in report.contenders:
        ranked, view = _ranked_confusions(run), {"show": "failed", "per": "item", "run": run.name}
        rows = [
            [
                each.gold,
                link(
                    f"{each.times:,} of {each.out_of:,}", family=each.family, answer=each.gold, said=each.said, **view
                ),
                each.said,
                each.family * (len(report.table.families) > 1),
            ]
            for each in ranked[:_LISTED_CONFUSIONS]
        ]
        if rows:
            blocks.append(table(["Right answer", "Times", "Mistaken for", "Family"], rows, (0, 2, 3), run.name))
        if len(ranked) > len(rows):
            every = link(f"all {count(run.items - run.items_right, 'mistake')}", **view)
            blocks.append(Note(rich([f"The first {len(rows)} of {len(ranked):,} confusions in ", every, "."])))
    return blocks


def _shared_misses(report: Summary, most: int) -> list[Block]:
    misses = report.shared_misses
    if len(report.contenders) < 2 or not misses:
        return []
    # If the models all miss many items, they are weak, and a shared miss is no evidence of a wrong label.
    doubt = ", worth a second look at the label" if len(misses) <= report.items / 10 else ""
    named = linked_list(link(id, item=id) for id in misses[:most])
    rest = f" and {len(misses) - most:,} more" * (len(misses) > most)
    blocks: list[Block] = [
        rich([link(count(len(misses), "item"), show="missed", per="item"), doubt, ": ", named, rest, "."])
    ]
    missed = list(map(report.table.ids.rows.__getitem__, misses))
    if unasked := [run.name for run in report.contenders if not run.results.asked[missed].all()]:
        blocks.append(Note(f"Some of these were never asked of {write.joined(unasked)}."))
    return blocks


def _failed_rows(report: Summary, names: list[str], most: int) -> tuple[int, list[list[str]]]:
    """The number of pairs and unpaired items that any of these runs failed, and table rows for the first `most`."""
    item_table, named = report.table, len(report.contenders) > 1
    total, pairs = report.failures(names, most)
    listed = [(list(failed.pair), failed.failed_by) for failed in pairs]
    alone = np.ones(len(item_table.items), bool)
    alone[np.concatenate([item_table.a, item_table.b, item_table.same_a, item_table.same_b])] = False
    wrong = {name: alone & report.results[name].scored & ~report.results[name].right for name in names}
    times = np.sum(list(wrong.values()), axis=0)
    failed = np.argsort(-times, kind="stable")[: np.count_nonzero(times)].tolist()
    listed += [
        ([item_table.items[at]], [name for name in names if wrong[name][at]]) for at in failed[: most - len(listed)]
    ]
    rows = [row for halves, by in listed for row in example_rows(halves, [report[name].run for name in by], named)]
    return total + len(failed), rows


def _failed(report: Summary) -> list[Block]:
    total, rows = _failed_rows(report, [run.name for run in report.contenders], LISTED_PAIRS)
    return example_table(
        rows, f"These are {LISTED_PAIRS} of {total:,}; the HTML page has them all." * (total > LISTED_PAIRS)
    )
