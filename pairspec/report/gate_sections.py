"""The top of a result that was gated: what failed, and the pairs behind it."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from pairspec.analysis.evaluation import Evaluation
from pairspec.core.text import count, shorten
from pairspec.items.answers import Run
from pairspec.items.edit import edit_between
from pairspec.items.item import Item, halves_by_pair
from pairspec.report.document import Block, Section
from pairspec.report.examples import example_rows, example_table, outcome
from pairspec.report.gates import Gate

BRIEF, LISTED = 10, 200


class Case(NamedTuple):
    """A pair, or an item that stands alone, as one run answered it."""

    halves: Sequence[Item]
    run: Run

    @property
    def id(self) -> str:
        return self.halves[0].pair_id or self.halves[0].id

    @property
    def edit(self) -> str:
        first, last = self.halves[0], self.halves[-1]
        return shorten(first.text, 200) if first is last else edit_between(first.state, last.state).marked

    @property
    def outcome(self) -> str:
        told = ". ".join(f"{half.id}: {outcome(half, [self.run])}" for half in self.halves)
        return told + ("." if self.halves[0].gold else ". They must agree.")


def cases(report: Evaluation, run: str, ids: Sequence[str]) -> list[Case]:
    """Those that hold these items, each once."""
    items = {item.id: item for scoring in (report.scoring, report.found) if scoring for item in scoring.items}
    paired = halves_by_pair(items.values())
    found = (Case(paired.get(items[id].pair_id or "") or [items[id]], report[run].run) for id in ids)
    return list({(case.halves[0].pair_id is None, case.id): case for case in found}.values())


def broken_by_run(report: Evaluation, gates: Sequence[Gate]) -> Iterator[tuple[str, list[Case]]]:
    """A heading for each run, and its cases: first those that must pass, then those that a change broke."""
    urgency = {"must_pass": 0, "no_worse_than": 1}
    failed = sorted((gate for gate in gates if gate.broken), key=lambda gate: urgency.get(gate.name, 2))
    for run in dict.fromkeys(gate.run for gate in failed):
        own = [gate for gate in failed if gate.run == run]
        broken = cases(report, run, [id for gate in own for id in gate.broken])
        # The reference may already have had the other half of such a pair wrong.
        verb = "has new mistakes in" if [gate.name for gate in own] == ["no_worse_than"] else "broke"
        yield f"{run} {verb} {noun(broken)}", broken


def noun(broken: Sequence[Case]) -> str:
    return count(len(broken), "pair" if all(len(case.halves) == 2 for case in broken) else "case")


def case_table(listed: Sequence[Case], most: int) -> list[Block]:
    rows = [row for case in listed[:most] for row in example_rows(case.halves, [case.run])]
    rest = "--full lists more" if most < LISTED else "the JSON names them all"
    return example_table(rows, f"These are {most} of {len(listed):,}; {rest}." * (len(listed) > most))


def case_lines(listed: Sequence[Case], most: int) -> Iterator[str]:
    for case in islice(listed, most):
        yield from (f"  {case.id}: {case.edit}", f"    {case.outcome}")
    if len(listed) > most:
        yield f"  ... and {len(listed) - most:,} more"


def gate_sections(report: Evaluation, gates: Sequence[Gate], full: bool) -> list[Section]:
    if not gates:
        return []
    ordered = sorted(gates, key=lambda gate: gate.passed)
    lines: list[Block] = [f"{'Passed' if gate.passed else 'FAILED'}: {gate.message}" for gate in ordered]
    return [
        Section("gates", "", lines),
        *(
            Section(f"gate_pairs_{at}", heading, case_table(broken, LISTED if full else BRIEF))
            for at, (heading, broken) in enumerate(broken_by_run(report, gates))
        ),
    ]
