"""The report's wording for where runs go wrong: by question type, family, edit, field, answer and pair."""

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate

from pairspec.analysis.metrics import RunMetrics
from pairspec.analysis.question_types import FEWEST_OF_EACH, FEWEST_TO_TUNE
from pairspec.analysis.scores import Accuracy
from pairspec.core.text import count, listing
from pairspec.report import numbers as write
from pairspec.report.columns import Columns, metric_table
from pairspec.report.document import Block, Note, Section, Table, table
from pairspec.report.summary import Summary

BRIEF_RUNS = 5
BRIEF_ROWS = 10
LISTED_PAIRS = 200
_ROOM_FOR_RUNS = 42
_BRIEF_EDITS = 5
_BRIEF_MISSES = 4
_BRIEF_FAILURES = 3


def shown_runs(full: bool, runs: Sequence[RunMetrics]) -> list[RunMetrics]:
    """All of them, or the few best with the baselines last."""
    return list(runs) if full else sorted(runs, key=lambda run: run.baseline)[:BRIEF_RUNS]


def _side_by_side(runs: list[RunMetrics]) -> list[RunMetrics]:
    """As many as fit in the columns of a brief table, and at least two."""
    ends = accumulate(max(len(run.name), len("100.0%")) + 2 for run in runs)
    return runs[: max(2, sum(end <= _ROOM_FOR_RUNS for end in ends))]


def sections(report: Summary, full: bool) -> list[Section]:
    runs = shown_runs(full, [run for run in report.ranked if run.items])
    if not runs:
        return []
    across = runs if full else _side_by_side(runs)
    most = None if full else BRIEF_ROWS
    found = [
        Section("yes_no", "Yes-or-no questions", _yes_no(runs, full)),
        Section("score", "Score questions", _score(runs)),
        Section("families", "Items right, by family", _families(across, most) + _narrowed(across, report)),
        Section("difficulty", "Items right, by difficulty", _slices("Difficulty", across, lambda run: run.difficulty)),
        Section(
            "edits",
            "Pairs right, by kind of edit",
            _slices("Edit", across, lambda run: run.edits, None if full else _BRIEF_EDITS, pairs=True),
        ),
    ]
    if full:
        by_size = _slices("Edit", runs, lambda run: report.edit_sizes[run.name], pairs=True)
        found.append(Section("edit_sizes", "Pairs right, by size of edit", by_size))
    found += [Section(f"by_{field}", f"By {field}", _by_field(field, runs)) for field in runs[0].by]
    found.append(Section("answers", "Precision and recall of each answer", _answers(report) if full else []))
    found.append(Section("shared_misses", "Missed by every model", _shared_misses(report, full)))
    listed = LISTED_PAIRS if full else _BRIEF_FAILURES if len(report.contenders) == 1 and not report.gates else 0
    found.append(Section("failed_pairs", "Failed pairs", _failed_pairs(report, listed) if listed else []))
    return found


def _narrowed(across: list[RunMetrics], report: Summary) -> list[Block]:
    scored = sum(run.items > 0 for run in report.runs)
    return [Note(f"The leading {len(across)} of {scored:,} runs.")] if len(across) < scored else []


def _slices(
    heading: str,
    runs: list[RunMetrics],
    parts_of: Callable[[RunMetrics], Mapping[str, Accuracy]],
    most: int | None = None,
    *,
    pairs: bool = False,
    beside: Mapping[str, Mapping[str, str]] | None = None,
) -> list[Block]:
    """A row for each part and a column for each run. Over `most` parts, those where the first run is weakest."""

    def share(part: Accuracy | None) -> float | None:
        return None if part is None else part.pair_accuracy if pairs else part.accuracy

    parts = [parts_of(run) for run in runs]
    sizes: dict[str, int] = {}
    for of_run in parts:
        for name, part in of_run.items():
            if size := part.pairs if pairs else part.items:
                sizes[name] = max(size, sizes.get(name, 0))
    names = list(sizes)
    notes: list[Block] = []
    if most is not None and len(names) > most:
        names.sort(key=lambda name: (2 if (own := share(parts[0].get(name))) is None else own, -sizes[name]))
        notes.append(Note(f"The {most} of {len(names):,} where {runs[0].name} is weakest."))
    rows = [
        [
            name,
            write.whole(sizes[name]),
            *(column.get(name, "") for column in (beside or {}).values()),
            *(write.percent(share(of.get(name))) for of in parts),
        ]
        for name in names[:most]
    ]
    columns = [heading, "Pairs" if pairs else "Items", *(beside or ()), *(run.name for run in runs)]
    return [table(columns, rows), *notes] if rows else []


def _families(runs: list[RunMetrics], most: int | None) -> list[Block]:
    # The run that was asked most has the last word on a family's majority.
    families = {
        name: family for run in sorted(runs, key=lambda run: run.items) for name, family in run.families.items()
    }
    beside = {"Majority": {name: write.percent(family.majority_baseline) for name, family in families.items()}}
    # Where options differ from pair to pair, an even guess beats always giving one answer.
    if any(family.chance > family.majority_baseline + 1e-9 for family in families.values()):
        beside["Best guess"] = {name: write.percent(max(f.chance, f.majority_baseline)) for name, f in families.items()}
    blocks = _slices("Family", runs, lambda run: run.families, most, beside=beside)
    if most is None:
        for block in _slices("Family", runs, lambda run: run.families, pairs=True):
            if isinstance(block, Table):
                block.caption = "Pairs right"
            blocks.append(block)
    return blocks


def _by_field(field: str, runs: list[RunMetrics]) -> list[Block]:
    rows = [
        [
            value,
            run.name if len(runs) > 1 else "",
            write.whole(part.items),
            write.percent(part.accuracy),
            write.interval(part.accuracy_ci),
            write.percent(part.pair_accuracy),
            write.interval(part.pair_accuracy_ci),
        ]
        for value in dict.fromkeys(value for run in runs for value in run.by[field])
        for run in runs
        if (part := run.by[field].get(value))
    ]
    return [table([field, "Run", "Items", "Items right", "95% CI", "Pairs right", "95% CI"], rows, (0, 1))]


def _yes_no(runs: list[RunMetrics], full: bool) -> list[Block]:
    scored = [(run.name, run.yes_no) for run in runs if run.yes_no]
    if not scored:
        return []
    rows = [
        [
            name,
            write.whole(metrics.items),
            *map(write.percent, (metrics.accuracy, metrics.f1)),
            *map(write.decimal, (metrics.auroc, metrics.auprc, metrics.ece, metrics.brier)),
            *map(write.percent, (metrics.micro_f1, metrics.macro_f1)),
        ]
        for name, metrics in scored
    ]
    columns = ["Run", "Items", "Right", "F1", "AUROC", "AUPRC", "ECE", "Brier", "Label micro F1", "Label macro F1"]
    blocks: list[Block] = [table(columns, rows), Note("F1 is for yes at 0.5. ECE and Brier are on P(yes).")]
    rows = [
        [
            name,
            write.whole(tuning.test_items),
            *map(write.percent, (tuning.accuracy, tuning.accuracy_tuned, tuning.f1, tuning.f1_tuned)),
            *(write.percent(f1) * (len(metrics.questions) > 1) for f1 in (tuning.macro_f1, tuning.macro_f1_tuned)),
            *map(write.amount, (tuning.expected_cost, tuning.expected_cost_tuned)),
        ]
        for name, metrics in scored
        if (tuning := metrics.tuning)
    ]
    if rows:
        columns = ["Run", "Items", "Right at 0.5", "Tuned", "F1 at 0.5", "Tuned", "Macro F1 at 0.5", "Tuned"]
        columns += ["Mistakes at 0.5", "Tuned"]
        blocks.append(table(columns, rows, caption="The test split, with thresholds tuned on the dev split"))
    elif any(metrics.reliability for _, metrics in scored):
        needed = f"{FEWEST_TO_TUNE} dev items with probabilities, at least {FEWEST_OF_EACH} of each answer"
        blocks.append(Note(f"No threshold was tuned: a question needs {needed}, and test items to try it on."))
    for name, metrics in scored if full else ():
        rows = [
            [
                question,
                f"{own.positives:,} of {own.items:,}",
                write.percent(own.f1),
                *map(write.decimal, (own.auroc, own.auprc)),
                write.decimal(own.threshold, 2),
                *map(write.percent, (own.test_f1, own.test_f1_tuned)),
            ]
            for question, own in metrics.questions.items()
        ]
        columns = ["Question", "Yes", "F1", "AUROC", "AUPRC", "Threshold", "Test F1", "Tuned"]
        blocks.append(table(columns, rows, caption=f"{name}, by question"))
    return blocks


def _score(runs: list[RunMetrics]) -> list[Block]:
    scored = [run for run in runs if run.score]
    note = Note("On the probability-weighted level. Ordered: the pair's score moves the right way.")
    size: Columns = {"Items": lambda run: write.whole(run.score.items if run.score else None)}
    return [metric_table("score", scored, True, size), note] if scored else []


def _answers(report: Summary) -> list[Block]:
    runs = report.contenders
    blocks: list[Block] = []
    for name in sorted({name for run in runs for name in run.families}):
        answers = {run.name: run.families[name].answers for run in runs if name in run.families}
        rows = [
            [
                key,
                run if len(runs) > 1 else "",
                write.whole(answer.gold),
                *map(write.percent, (answer.precision, answer.recall, answer.f1)),
                listing((f"{given} ({times:,})" for given, times in answer.confused_with.items()), 3),
            ]
            for key in sorted({key for of_run in answers.values() for key in of_run})
            for run, of_run in answers.items()
            if (answer := of_run.get(key))
        ]
        blocks.append(
            table(["Answer", "Run", "Items", "Precision", "Recall", "F1", "Taken for"], rows, (0, 1, 6), name)
        )
    return blocks


def _shared_misses(report: Summary, full: bool) -> list[Block]:
    misses = report.shared_misses
    if len(report.contenders) < 2 or not misses:
        return []
    named = listing(misses, LISTED_PAIRS if full else _BRIEF_MISSES)
    # Among weak models a shared miss says nothing of the label.
    doubt = ", worth a second look at the label" if len(misses) <= report.items / 10 else ""
    return [f"{count(len(misses), 'item')}{doubt}: {named}."]


def _failed_pairs(report: Summary, most: int) -> list[Block]:
    total, listed = report.failures([run.name for run in report.contenders], most)
    rows = []
    for failed in listed:
        runs_saying: dict[str, list[str]] = {}
        for run in failed.failed_by:
            runs_saying.setdefault(failed.said(run), []).append(run)
        said = "; ".join(f"{write.joined(runs)}: {answers}" for answers, runs in runs_saying.items())
        rows.append([failed.pair.id, failed.marked_edit, f"Right: {failed.gold}; {said}"])
    note = "[-Only in the first half-]{+only in the second+}."
    if total > len(listed):
        note += f" These are {len(listed)} of {total:,}; the HTML page and the full JSON have the rest."
    return [table(["Pair", "Edit", "Answers"], rows, (0, 1, 2)), Note(note)] if rows else []
