"""The report's wording: which sections it has, and those that rank and compare the runs."""

from itertools import combinations

from pairspec.analysis.comparisons import Comparison
from pairspec.core.text import count, dollars, listing, shorten
from pairspec.report import breakdowns
from pairspec.report import numbers as write
from pairspec.report.benchmark import benchmark_blocks
from pairspec.report.breakdowns import shown_runs
from pairspec.report.columns import Columns, metric_table
from pairspec.report.document import Block, Note, Section, table
from pairspec.report.gate_sections import LISTED, case_table, cases, gate_sections, noun
from pairspec.report.summary import Summary

_EVERY_TWO_UP_TO = 6
_BRIEF_KINDS = 5


def report_sections(report: Summary, full: bool) -> list[Section]:
    """Those that have something to say. Without `full`: the leading runs, and the weakest rows of long tables."""
    sections = [
        *gate_sections(report, report.gates, full),
        Section("verdict", "", [report.verdict, *(_subject(report) if full else [])]),
        Section("notes", "Notes", [*report.incomplete, *report.notes]),
        Section("benchmark", "Data sets", benchmark_blocks(report.benchmark, full)),
        Section("leaderboard", f"Scores on {_size(report)}", _leaderboard(report, full)),
        Section("invariance", "Pairs that must agree", _invariance(report, full)),
        Section("disagreeing", "Pairs that did not agree", _disagreeing(report, full)),
        Section("found", "Pairs chosen for failing a model", _found(report)),
        Section("head_to_head", "Head to head", _head_to_head(report, full)),
        Section("variants", "Prompt variants", _variants(report)),
        Section("noise", "Rerun noise", noise_blocks(report, full)),
        Section("probes", "Memorisation probes", _probes(report)),
        Section("unusable", "Unusable replies", _unusable(report)),
        Section("cost", "Cost and speed", _cost(report, full)),
        Section("calibration", "Confidence", _confidence(report, full)),
        *breakdowns.sections(report, full),
        Section("provenance", "What was run", _provenance(report) if full else []),
    ]
    if not full:
        more = "--full adds every answer, failed pair and run; --out report.html draws them."
        sections.append(Section("more", "", [Note(more)]))
    return [section for section in sections if section.blocks]


def _size(report: Summary) -> str:
    table = report.table
    sizes = [
        count(report.pairs, "pair") * bool(report.pairs),
        f"{count(len(table.same_a), 'pair')} that must agree" * bool(len(table.same_a)),
    ]
    if not any(sizes):
        return count(report.items, "item")
    sizes.append(f"{table.unpaired:,} unpaired" * bool(table.unpaired))
    return f"{count(report.items, 'item')}: {write.joined(list(filter(None, sizes)))}"


def _subject(report: Summary) -> list[Block]:
    """What was tested, for a reader who did not run it."""
    questions = {item.question for item in report.table.items}
    asked = f"The question: {shorten(min(questions), 300)}"
    if len(questions) > 1:
        asked = f"The items ask {len(questions):,} questions, in {listing(report.table.families, 8)}."
    pair = "A pair is two inputs, its halves, that differ by one small edit and have different right answers."
    return [Note(asked), *([Note(pair)] if report.pairs else [])]


def tie_marks(report: Summary) -> list[str]:
    """A letter for each tie group. Numbers, should the alphabet run out."""
    groups = len(report.tie_groups)
    return [chr(ord("a") + at) if groups <= 26 else str(at + 1) for at in range(groups)]


def tie_letters(report: Summary) -> dict[str, str]:
    """By run, the marks of the tie groups that it is in."""
    groups, marks = report.tie_groups, tie_marks(report)
    return {
        run.name: ("," if "1" in marks else "").join(
            mark for mark, group in zip(marks, groups, strict=True) if run.name in group
        )
        for run in report.runs
    }


def _leaderboard(report: Summary, full: bool) -> list[Block]:
    if not any(run.items for run in report.runs):
        return []
    tied = any(len(group) > 1 for group in report.tie_groups)
    letters = tie_letters(report)
    scores = metric_table("leaderboard", report.ranked, full)
    if tied:
        scores.text_columns += (len(scores.columns),)
        scores.columns.append("Tie")
        for run, row in zip(report.ranked, scores.rows, strict=True):
            row.append(letters[run.name])
    notes = ["Items is accuracy."]
    if report.pairs:
        notes += ["Pairs is pair accuracy: both halves right.", "Same answer: the model did not notice the edit."]
    notes += ["Runs that share a letter cannot be told apart."] * tied
    blocks: list[Block] = [scores, Note(" ".join(notes))]
    if full:
        counts: Columns = {
            "Pairs right": lambda run: f"{run.pairs_right:,} of {run.pairs:,}" if run.pairs else "",
            "Items right": lambda run: f"{run.items_right:,} of {run.items:,}",
        }
        blocks.append(metric_table("counts", report.ranked, full, counts))
    return blocks


def _invariance(report: Summary, full: bool) -> list[Block]:
    rows = []
    for run in report.ranked:
        if found := run.invariance:
            kinds = sorted(found.edits.items(), key=lambda kind: kind[1].held)
            names = [(f"name: {group}", part) for group, part in found.name_groups.items()]
            noise = write.percent(1 - run.rerun_noise.changed) if run.rerun_noise else ""
            for kind, part in [
                ("all", found),
                *([*kinds, *names] if full else kinds[:_BRIEF_KINDS] * (len(kinds) > 1)),
            ]:
                cells = [write.whole(part.pairs), write.percent(part.held), write.interval(part.held_ci)]
                rows.append([run.name, kind, *cells, noise if part is found else ""])
    note = "Held: the edit left the answer alone, as it should. A model with one answer to everything holds 100%."
    note += " With no edit: the share that stays the same when asked again." * any(row[-1] for row in rows)
    return [table(["Run", "Edit", "Pairs", "Held", "95% CI", "With no edit"], rows, (0, 1)), Note(note)] if rows else []


def _disagreeing(report: Summary, full: bool) -> list[Block]:
    runs = [run for run in report.ranked if run.invariance]
    runs = [run for run in runs if not run.baseline] or runs
    blocks: list[Block] = []
    for run in runs if full else runs[:1]:
        halves = report.table.same_b[run.results.same_asked & ~run.results.held].tolist()
        if broken := cases(report, run.name, [report.table.ids[at] for at in halves]):
            blocks += [f"{run.name}: {noun(broken)}.", *case_table(broken, LISTED if full else _BRIEF_KINDS)]
    return blocks


def _found(report: Summary) -> list[Block]:
    if report.only_found:
        return []
    rows = [
        [run.name, write.whole(own.items), *map(write.percent, (own.pair_accuracy, own.accuracy, own.held))]
        for run in report.ranked
        if (own := run.on_found)
    ]
    note = f"They were found against {write.joined(report.found_against)}, so they are left out of every other score."
    return [table(["Run", "Size", "Pairs", "Items", "Held"], rows), Note(note)] if rows else []


def _head_to_head(report: Summary, full: bool) -> list[Block]:
    in_variant_tables = {frozenset((found.a, found.b)) for founds in report.variants.values() for found in founds}
    names = [run.name for run in (report.ranked if full or len(report.contenders) < 2 else report.contenders)]
    if full and len(names) <= _EVERY_TWO_UP_TO:
        matches = list(combinations(names, 2))
    else:
        matches = [(names[0], name) for name in names[1:]]
    found = [report.comparison(b, a) for a, b in matches if frozenset((a, b)) not in in_variant_tables]
    rows = [
        [
            f"{each.b} vs {each.a}",
            write.change(each.accuracy_difference),
            write.change_interval(each.accuracy_difference_ci) if full else "",
            write.whole(each.b_only),
            write.whole(each.a_only),
            write.p_value(each.mcnemar_p),
            write.p_value(each.pair_p),
            _holm(each),
        ]
        for each in found[: None if full else breakdowns.BRIEF_RUNS]
        if each.items
    ]
    if not rows:
        return []
    columns = ["Runs", "Points", "95% CI", "Won", "Lost", "McNemar p", "Pair p", "Holm p"]
    note = "Won and lost count items. * is significant by the pair test, Holm-corrected."
    if report.settled:
        columns[-1], note = "p", "Won and lost count items. * is significant by the betting test, corrected."
    return [table(columns, rows), Note(note)]


def _holm(found: Comparison) -> str:
    return write.p_value(found.holm_p) + ("*" if found.significant else "")


def _variants(report: Summary) -> list[Block]:
    blocks: list[Block] = []
    for default, comparisons in report.variants.items():
        rows = [
            [
                found.b.removeprefix(f"{default}@"),
                write.change(found.accuracy_difference),
                write.change_interval(found.accuracy_difference_ci),
                write.change(found.pair_accuracy_difference),
                write.whole(found.changed),
                write.whole(found.b_only),
                write.whole(found.a_only),
                _holm(found),
            ]
            for found in comparisons
        ]
        columns = ["Variant", "Items", "95% CI", "Pairs", "Changed", "Fixed", "Broken", "Holm p"]
        blocks.append(table(columns, rows, caption=f"{default}, against its default prompt"))
        if noise := report[default].rerun_noise:
            changed = f"{noise.changed * report[default].items:,.0f}"
            blocks.append(Note(f"Asking again with the default prompt changes about {changed} of its answers."))
    note = "Items and Pairs are in points; the counts are of answers. * is significant."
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
    return [
        table(["Run", "Repeats", "Answers changed", "Accuracy, points"], rows),
        *_left_out(len(repeated) - len(rows)),
        Note("The same requests, sent again. Scores use the first answers alone."),
    ]


def _probes(report: Summary) -> list[Block]:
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


def _unusable(report: Summary) -> list[Block]:
    runs = [run for run in report.ranked if run.unusable]
    kinds = sorted({kind for run in runs for kind in run.unusable_kinds})
    rows = [
        [run.name, write.percent(run.unusable), *(write.whole(run.unusable_kinds.get(kind, 0)) for kind in kinds)]
        for run in runs
    ]
    return [table(["Run", "Share", *map(str.title, kinds)], rows), Note("Each counts as wrong.")] if rows else []


def _cost(report: Summary, full: bool) -> list[Block]:
    measured = [run for run in report.ranked if run.cost_usd is not None or run.latency_p50_ms is not None]
    if not measured:
        return []
    runs = shown_runs(full, measured)
    blocks: list[Block] = [metric_table("cost", runs, full), *_left_out(len(measured) - len(runs))]
    if full and len(measured) > 1:
        for axis, better in (("cost", "cheapest"), ("latency", "fastest")):
            if front := report.pareto[axis]:
                blocks.append(f"Pareto front of accuracy and {axis}, {better} first: {', '.join(front)}.")
    if (spent := report.new_spend) and not full and (spent.usd or any(run.cost_usd for run in report.runs)):
        blocks.append(Note(f"Newly spent: {write.spend(spent)}."))
    return blocks


def _left_out(runs: int) -> list[Block]:
    return [Note(f"... and {count(runs, 'more run')}.")] if runs else []


def _confidence(report: Summary, full: bool) -> list[Block]:
    rated = [run for run in report.ranked if run.ece is not None]
    runs = shown_runs(full, rated)
    if not runs:
        return []
    notes = ["If calibrated: the ECE of chance alone. Surest: accuracy on the most confident."]
    notes += [
        f"{run.name} gave probabilities for {run.items_with_probabilities:,} of {run.items:,} items."
        for run in runs
        if run.items_with_probabilities < run.items
    ]
    return [metric_table("confidence", runs, full), *_left_out(len(rated) - len(runs)), Note(" ".join(notes))]


def _provenance(report: Summary) -> list[Block]:
    blocks: list[Block] = [
        f"Item set {report.fingerprint} has {_size(report)}. Intervals and tests rest on "
        f"{count(report.clusters, 'independent unit')}. ECE uses {count(report.bins, 'bin')}."
    ]
    if report.pairs:
        blocks.append(f"A person has signed off {report.signed_off:,} of {count(report.pairs, 'pair')}.")
    rows = [
        [
            run.name,
            ", ".join(run.served),
            " to ".join(dict.fromkeys(at[:10] for at in (run.first_answer_at, run.last_answer_at) if at)),
            ", ".join(f"{kind} ${usd:g}" for kind, usd in (run.price or {}).items()),
            dollars(run.cost_usd),
        ]
        for run in report.runs
    ]
    blocks.append(table(["Run", "Served by", "Dates (UTC)", "Price per million tokens", "Cost"], rows, (0, 1, 2, 3)))
    prompts: dict[tuple[str, str], list[str]] = {}
    for run in report.runs:
        for part, said in run.prompt.items():
            if said:
                prompts.setdefault((str(part), str(said)), []).append(run.name)
    if prompts:
        rows = [[", ".join(names), part, said] for (part, said), names in prompts.items()]
        blocks.append(table(["Runs", "Part", "Prompt"], rows, (0, 1, 2)))
    if report.new_spend:
        blocks.append(f"Newly spent: {write.spend(report.new_spend)}.")
    if report.total_spend and report.total_spend.calls:
        blocks.append(f"The store records {write.spend(report.total_spend)} in all, retries and drafting included.")
    return blocks
