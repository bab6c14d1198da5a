"""The order of a report's sections, and the sections on overall scores, cost and what was run."""

from pairspec.analysis.scores import Agreement
from pairspec.core.text import count, dollars, listing, shorten
from pairspec.report import breakdowns, confidence, mistakes
from pairspec.report import numbers as write
from pairspec.report.answered_pairs import answered_pairs, how_many, pairs_table
from pairspec.report.benchmark import benchmark_blocks
from pairspec.report.choosing import choice_blocks
from pairspec.report.columns import ExtraColumns, metric_table
from pairspec.report.comparisons import head_to_head_blocks, noise_blocks, probe_blocks, variant_blocks
from pairspec.report.document import Block, Note, Section, table
from pairspec.report.examples import LISTED_PAIRS
from pairspec.report.gate_sections import gate_sections
from pairspec.report.links import View, counted, link, rich, score
from pairspec.report.stored import history_blocks
from pairspec.report.summary import Summary

_MORE = "--full has every table; --out report.html has every example too."
_BRIEF_KINDS = 3
_BRIEF_DISAGREEING = 1


def report_sections(report: Summary, full: bool) -> list[Section]:
    """The sections that are not empty. A brief report has the verdict, the main scores and what to look at next."""
    sections = [
        *gate_sections(report, report.gates, full),
        Section("verdict", "", [report.verdict]),
        Section("notes", "Notes", [*report.incomplete, *report.notes]),
        Section("benchmark", "Data sets", benchmark_blocks(report.benchmark, full)),
        Section("choice", "Which to use", choice_blocks(report, report.choice) if full else []),
        Section("leaderboard", f"Scores on {_size(report)}", _leaderboard(report, full)),
        Section("thresholds", "When to accept an answer" + ", cross-validated" * (not full), _thresholds(report, full)),
        Section("invariance", "Pairs that must agree", _invariance(report, full)),
        Section("disagreeing", "Pairs that did not agree", _disagreeing(report, full)),
        Section("found", "Pairs chosen for failing a model", _found(report)),
        Section("head_to_head", "Head to head", head_to_head_blocks(report) if full else []),
        Section("variants", "Prompt variants", variant_blocks(report)),
        Section("noise", "Rerun noise", noise_blocks(report, full)),
        Section("probes", "Memorisation probes", probe_blocks(report)),
        Section("unusable", "Unusable replies", _unusable(report)),
        Section("cost", "Cost and speed", _cost(report) if full else []),
        *(mistakes.sections(report) if full and report.contenders else []),
        Section("calibration", "Confidence", confidence.calibration_blocks(report) if full else []),
        *breakdowns.sections(report, full),
        Section("history", "Earlier runs", _history(report) if full else []),
        Section("next", "Look at next", [] if full else mistakes.look_next(report)),
        Section("provenance", "What was run", _provenance(report) if full else []),
    ]
    if not full:
        sections.append(Section("more", "", [Note(_spent(report) + _MORE)]))
    return [section for section in sections if section.blocks]


def _spent(report: Summary) -> str:
    spent = report.new_spend
    return (
        f"Newly spent: {write.spend(spent)}. "
        if spent and (spent.usd or any(run.cost_usd for run in report.runs))
        else ""
    )


def _thresholds(report: Summary, full: bool) -> list[Block]:
    return confidence.threshold_blocks(report) if full else confidence.brief_thresholds(report)


def _history(report: Summary) -> list[Block]:
    entries = [entry for entries in report.history.values() for entry in entries]
    return [*history_blocks(entries), Note("`pairs runs history RUN` lists them all.")] if entries else []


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
    return [asked]


def _leaderboard(report: Summary, full: bool) -> list[Block]:
    if not any(run.items for run in report.runs):
        return []
    scores = metric_table("leaderboard", report.ranked, full)
    if not full and any(run.cost_per_task_usd or (run.cost_usd is None and run.input_tokens) for run in report.runs):
        scores.columns.append("Per million")
        for run, row in zip(report.ranked, scores.rows, strict=True):
            row.append(write.per_million(run.cost_per_task_usd))
    if not full:
        return [
            scores,
            *[Note("Pairs: both halves right. Items: accuracy. Same answer: the edit went unnoticed.")]
            * bool(report.pairs),
        ]
    note = (
        "A pair is two inputs, its halves, that differ by one small edit and have different right answers. Pairs is "
        "the share with both halves right, and Items is accuracy. Same answer: the model did not notice the edit."
    )
    counts: ExtraColumns = {
        "Pairs right": lambda run: _out_of(run.pairs_right, run.pairs, run=run.name, type="flip"),
        "Items right": lambda run: _out_of(run.items_right, run.items, run=run.name, per="item"),
    }
    note = note if report.pairs else "Items is accuracy."
    return [scores, Note(note), metric_table("counts", report.ranked, full, counts)]


def _out_of(right: int, asked: int, **view: str) -> str:
    return counted(f"{right:,} of {asked:,}", right, show="passed", **view) if asked else ""


def _invariance(report: Summary, full: bool) -> list[Block]:
    rows: list[list[str]] = []
    for run in report.ranked:
        if found := run.invariance:
            kinds = sorted(found.edits.items(), key=lambda kind: kind[1].held)
            noise = write.percent(1 - run.rerun_noise.changed) if run.rerun_noise else ""
            parts: list[tuple[str, Agreement, View]] = [(kind, part, {"kind": kind}) for kind, part in kinds]
            if full:
                for group, part in found.name_groups.items():
                    parts.append((f"name: {group}", part, {"field": "name_group", "value": group}))
            else:
                parts = parts[:_BRIEF_KINDS] * (len(kinds) > 1 and not rows)
            for kind, part, view in [("all", found, {}), *parts]:
                cells = [
                    link(write.whole(part.pairs), type="same", **view),
                    counted(write.percent(part.held), 1 - part.held, show="changed", run=run.name, **view),
                    write.interval(part.held_ci),
                ]
                rows.append([run.name, kind, *cells, noise if part is found else ""])
    note = "Held: both halves got the same answer, as they should. A model that always gives one answer holds 100%."
    note += " With no edit: the share of answers that stay the same when the same input is sent again." * any(
        row[-1] for row in rows
    )
    return [table(["Run", "Edit", "Pairs", "Held", "95% CI", "With no edit"], rows, (0, 1)), Note(note)] if rows else []


def _disagreeing(report: Summary, full: bool) -> list[Block]:
    runs = [run for run in report.ranked if run.invariance]
    runs = [run for run in runs if not run.baseline] or runs
    blocks: list[Block] = []
    for run in runs if full else runs[:1]:
        halves = report.table.same_b[run.results.same_asked & ~run.results.held].tolist()
        if broken := answered_pairs(report, run.name, [report.table.ids[at] for at in halves]):
            blocks.append(rich([f"{run.name}: ", link(how_many(broken), show="changed", run=run.name), "."]))
            blocks += pairs_table(broken, LISTED_PAIRS if full else _BRIEF_DISAGREEING)
    return blocks


def _found(report: Summary) -> list[Block]:
    if report.only_found:
        return []
    rows = [
        [
            run.name,
            counted(write.whole(own.items), own.items, set="found", per="item") if own.items else "",
            score(write.percent(own.pair_accuracy), own.pair_accuracy, run=run.name, set="found", type="flip"),
            score(write.percent(own.accuracy), own.accuracy, run=run.name, set="found", per="item"),
            write.whole(own.invariance.pairs) if own.invariance else "",
            write.percent(own.held),
        ]
        for run in report.ranked
        if (own := run.on_found)
    ]
    note = f"These were chosen for failing {write.joined(report.found_against)}, so every other score leaves them out."
    note += " Held: both halves got the same answer, as they should." * any(row[-2] for row in rows)
    return (
        [table(["Run", "Labelled items", "Pairs", "Items", "Pairs that must agree", "Held"], rows), Note(note)]
        if rows
        else []
    )


def _unusable(report: Summary) -> list[Block]:
    runs = [run for run in report.ranked if run.unusable]
    kinds = sorted({kind for run in runs for kind in run.unusable_kinds})
    rows = [
        [
            run.name,
            link(write.percent(run.unusable), show="unusable", per="item", run=run.name),
            *(
                counted(write.whole(times), times, show="unusable", per="item", run=run.name, said=f"({kind})")
                for kind in kinds
                for times in [run.unusable_kinds.get(kind, 0)]
            ),
        ]
        for run in runs
    ]
    return [table(["Run", "Share", *map(str.title, kinds)], rows), Note("Each counts as wrong.")] if rows else []


def _cost(report: Summary) -> list[Block]:
    measured = [run for run in report.ranked if run.cost_usd is not None or run.latency_p50_ms is not None]
    if not measured:
        return []
    blocks: list[Block] = [metric_table("cost", measured, True)]
    if len(measured) > 1:
        for axis, better in (("cost", "cheapest"), ("latency", "fastest")):
            if front := report.pareto[axis]:
                blocks.append(f"Pareto front of accuracy and {axis}, {better} first: {', '.join(front)}.")
    if unknown := [run.name for run in report.contenders if run not in measured]:
        blocks.append(Note(f"No price or latency is known for {write.joined(unknown)}."))
    return blocks


def _provenance(report: Summary) -> list[Block]:
    blocks: list[Block] = [
        *_subject(report),
        f"Item set {report.fingerprint} has {_size(report)}. Intervals and tests rest on "
        f"{count(report.clusters, 'independent unit')}. ECE uses {count(report.bins, 'bin')}.",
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
