"""The sections that open a gated report: which gates were missed, and the pairs that caused it."""

from collections.abc import Iterator, Sequence

from pairspec.analysis.evaluation import Evaluation
from pairspec.report.answered_pairs import AnsweredPair, answered_pairs, how_many, pairs_table
from pairspec.report.document import Block, Section
from pairspec.report.examples import LISTED_PAIRS
from pairspec.report.gates import Gate

BRIEF_PAIRS = 10


def broken_by_run(report: Evaluation, gates: Sequence[Gate]) -> Iterator[tuple[str, list[AnsweredPair]]]:
    """For each run that missed a gate, a heading and its failed pairs: `must_pass` pairs first, then regressions."""
    urgency = {"must_pass": 0, "no_worse_than": 1}
    failed = sorted((gate for gate in gates if gate.broken), key=lambda gate: urgency.get(gate.name, 2))
    for run in dict.fromkeys(gate.run for gate in failed):
        own = [gate for gate in failed if gate.run == run]
        broken = answered_pairs(report, run, [id for gate in own for id in gate.broken])
        # "Broke" would overstate a regression, since the reference may have had the pair's other half wrong already.
        verb = "has new mistakes in" if [gate.name for gate in own] == ["no_worse_than"] else "broke"
        yield f"{run} {verb} {how_many(broken)}", broken


def gate_sections(report: Evaluation, gates: Sequence[Gate], full: bool) -> list[Section]:
    if not gates:
        return []
    ordered = sorted(gates, key=lambda gate: gate.passed)
    lines: list[Block] = [f"{'Passed' if gate.passed else 'FAILED'}: {gate.message}" for gate in ordered]
    return [
        Section("gates", "", lines),
        *(
            Section(f"gate_pairs_{at}", heading, pairs_table(broken, LISTED_PAIRS if full else BRIEF_PAIRS))
            for at, (heading, broken) in enumerate(broken_by_run(report, gates))
        ),
    ]
