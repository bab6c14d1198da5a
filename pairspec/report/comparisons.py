"""The sections that compare runs: head to head, prompt variants, rerun noise and memorisation probes."""

from itertools import combinations

from pairspec.analysis.comparisons import Comparison
from pairspec.core.text import count
from pairspec.report import numbers as write
from pairspec.report.breakdowns import shown_runs
from pairspec.report.document import Block, Note, table
from pairspec.report.links import counted
from pairspec.report.summary import Summary

_MOST_RUNS_ALL_COMPARED = 6


def _tie_marks(report: Summary) -> list[str]:
    """A letter for each tie group, or a number if there are more than 26 groups."""
    groups = len(report.tie_groups)
    return [chr(ord("a") + at) if groups <= 26 else str(at + 1) for at in range(groups)]


def _tie_letters(report: Summary) -> dict[str, str]:
    """For each run, the marks of the tie groups that it is in."""
    groups, marks = report.tie_groups, _tie_marks(report)
    return {
        run.name: ("," if "1" in marks else "").join(
            mark for mark, group in zip(marks, groups, strict=True) if run.name in group
        )
        for run in report.ranked
    }


def head_to_head_blocks(report: Summary) -> list[Block]:
    in_variant_tables = {frozenset((found.a, found.b)) for founds in report.variants.values() for found in founds}
    names = [run.name for run in report.ranked]
    if len(names) <= _MOST_RUNS_ALL_COMPARED:
        matches = list(combinations(names, 2))
    else:
        matches = [(names[0], name) for name in names[1:]]
    found = [report.comparison(b, a) for a, b in matches if frozenset((a, b)) not in in_variant_tables]
    rows = [
        [
            f"{each.b} vs {each.a}",
            each.winner or "none",
            write.change(each.accuracy_difference),
            write.change_interval(each.accuracy_difference_ci),
            *won_and_lost(each),
            write.p_value(each.mcnemar_p),
            write.p_value(each.pair_p),
            _holm(each),
        ]
        for each in found
        if each.items
    ]
    if not rows:
        return []
    columns = ["Runs", "Winner", "Points", "95% CI", "Won", "Lost", "McNemar p", "Pair p", "Holm p"]
    note = (
        "Won and Lost count the items that only the first run, or only the second, got right. Pair p is the chance of "
        "so large a gap between two equal models. Holm p is corrected for the number of comparisons, and decides the "
        "winner: * marks a value under 0.05."
    )
    if report.settled:
        columns[-1] = "p"
        note = (
            "Won and Lost count items. * marks a significant gap, allowing for stopping early and for the number of "
            "comparisons."
        )
    blocks: list[Block] = [table(columns, rows, (0, 1)), Note(note)]
    if any(len(group) > 1 for group in report.tie_groups):
        letters = "; ".join(f"{name} {marks}" for name, marks in _tie_letters(report).items() if marks)
        blocks.append(Note(f"Runs that share a letter cannot be told apart: {letters}."))
    return blocks


def won_and_lost(found: Comparison) -> list[str]:
    """Two table cells: how many items only `b` got right, and how many only `a` did."""
    return [
        counted(write.whole(number), number, show="failed", per="item", run=wrong, right=right)
        for number, wrong, right in ((found.b_only, found.a, found.b), (found.a_only, found.b, found.a))
    ]


def _holm(found: Comparison) -> str:
    return write.p_value(found.holm_p) + ("*" if found.significant else "")


def variant_blocks(report: Summary) -> list[Block]:
    blocks: list[Block] = []
    for default, comparisons in report.variants.items():
        rows = [
            [
                found.b.removeprefix(f"{default}@"),
                write.change(found.accuracy_difference),
                write.change_interval(found.accuracy_difference_ci),
                write.change(found.pair_accuracy_difference),
                counted(write.whole(found.changed), found.changed, per="item", run=found.b, unlike=found.a),
                *won_and_lost(found),
                _holm(found),
            ]
            for found in comparisons
        ]
        columns = ["Variant", "Items", "95% CI", "Pairs", "Changed", "Fixed", "Broken", "Holm p"]
        blocks.append(table(columns, rows, caption=f"{default}, against its default prompt"))
        if noise := report[default].rerun_noise:
            changed = f"{noise.changed * report[default].items:,.0f}"
            blocks.append(Note(f"Asking again with the default prompt changes about {changed} of its answers."))
    note = "Items and Pairs are changes in points. Changed, Fixed and Broken count items. * marks a significant change."
    return [*blocks, Note(note)] if blocks else []


def noise_blocks(report: Summary, full: bool) -> list[Block]:
    repeated = [run for run in report.ranked if run.rerun_noise]
    rows = [
        [
            run.name,
            write.whole(noise.repeats),
            write.percent(noise.changed),
            " to ".join(dict.fromkeys(write.change(pick(noise.accuracy_changes)) for pick in (min, max))),
        ]
        for run in shown_runs(full, repeated)
        if (noise := run.rerun_noise)
    ]
    if not rows:
        return []
    left_out = len(repeated) - len(rows)
    return [
        table(["Run", "Repeats", "Answers changed", "Accuracy, points"], rows),
        *([Note(f"... and {count(left_out, 'more run')}.")] if left_out else []),
        Note("The same requests, sent again. Scores use the first answers alone."),
    ]


def probe_blocks(report: Summary) -> list[Block]:
    rows = [
        [
            probe.run,
            write.percent(probe.accuracy),
            write.interval(probe.accuracy_ci),
            write.percent(probe.chance),
            write.change(probe.drop and -probe.drop) + ("*" if probe.drop_significant else ""),
        ]
        for probe in report.probes
    ]
    if not rows:
        return []
    findings = []
    if blind := [probe for probe in report.probes if probe.kind == "options_only"]:
        names = write.joined([probe.run for probe in blind if probe.above_chance])
        reason = "The options or uneven labels give answers away, or the items were memorised."
        findings.append(
            f"Above chance without the input: {names}. {reason}" if names else "None beats chance without the input."
        )
    if moved := [probe for probe in report.probes if probe.kind == "rotated" and probe.drop is not None]:
        names = write.joined([probe.run for probe in moved if probe.drop_significant])
        findings.append(f"Significantly worse with the options moved: {names or 'none'}.")
    return [table(["Run", "Items right", "95% CI", "Chance", "Against default"], rows), *findings]
