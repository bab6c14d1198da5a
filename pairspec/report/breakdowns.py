"""The sections that break scores down: by question type, family, difficulty, edit, field and answer."""

from collections.abc import Callable, Mapping, Sequence

from pairspec.analysis.metrics import RunMetrics
from pairspec.analysis.question_types import FEWEST_OF_EACH, FEWEST_TO_TUNE
from pairspec.analysis.scores import Accuracy, AnswerMetrics
from pairspec.report import numbers as write
from pairspec.report.columns import ExtraColumns, metric_table
from pairspec.report.document import Block, Note, Section, Table, table
from pairspec.report.links import View, counted, link, linked_list, rich, score
from pairspec.report.summary import Summary

BRIEF_RUNS = 5
_CONFUSIONS_SHOWN = 3
EDIT_SIZE = "size of edit"


def shown_runs(full: bool, runs: Sequence[RunMetrics]) -> list[RunMetrics]:
    """Every run in a full report. Otherwise the first few, with the baselines last."""
    return list(runs) if full else sorted(runs, key=lambda run: run.baseline)[:BRIEF_RUNS]


def sections(report: Summary, full: bool) -> list[Section]:
    """A brief report has only the yes-or-no and score questions, and the slices that `--by` asked for."""
    runs = shown_runs(full, [run for run in report.ranked if run.items])
    if not runs:
        return []
    found = [
        Section("yes_no", "Yes-or-no questions", _yes_no(runs, full)),
        Section("score", "Score questions", _score(runs)),
    ]
    if full:
        difficulty = _slices("Difficulty", runs, lambda run: run.difficulty, _in_field("difficulty"))
        edits = _slices("Edit", runs, lambda run: run.edits, lambda kind: {"kind": kind}, pairs=True)
        sizes = _slices("Edit", runs, lambda run: report.edit_sizes[run.name], _in_field(EDIT_SIZE), pairs=True)
        found += [
            Section("families", "Items right, by family", _families(runs)),
            Section("difficulty", "Items right, by difficulty", difficulty),
            Section("edits", "Pairs right, by kind of edit", edits),
            Section("edit_sizes", "Pairs right, by size of edit", sizes),
        ]
    found += [Section(f"by_{field}", f"By {field}", _by_field(field, runs)) for field in runs[0].by]
    return [*found, Section("answers", "Precision and recall of each answer", _answers(report) if full else [])]


def _in_field(field: str) -> Callable[[str], View]:
    return lambda value: {"field": field, "value": value}


def _slices(
    heading: str,
    runs: list[RunMetrics],
    parts_of: Callable[[RunMetrics], Mapping[str, Accuracy]],
    view_of: Callable[[str], View],
    *,
    pairs: bool = False,
    beside: Mapping[str, Mapping[str, str]] | None = None,
) -> list[Block]:
    """A row for each slice and a column for each run. `beside` adds columns before the runs, keyed by heading."""
    unit = {"type": "flip"} if pairs else {"per": "item"}

    def cell(run: RunMetrics, name: str, part: Accuracy | None) -> str:
        share = None if part is None else part.pair_accuracy if pairs else part.accuracy
        return score(write.percent(share), share, run=run.name, **view_of(name), **unit)

    parts = [parts_of(run) for run in runs]
    sizes: dict[str, int] = {}
    for of_run in parts:
        for name, part in of_run.items():
            if size := part.pairs if pairs else part.items:
                sizes[name] = max(size, sizes.get(name, 0))
    rows = [
        [
            name,
            link(write.whole(size), **view_of(name), **unit),
            *(column.get(name, "") for column in (beside or {}).values()),
            *(cell(run, name, of_run.get(name)) for run, of_run in zip(runs, parts, strict=True)),
        ]
        for name, size in sizes.items()
    ]
    columns = [heading, "Pairs" if pairs else "Items", *(beside or ()), *(run.name for run in runs)]
    return [table(columns, rows)] if rows else []


def _families(runs: list[RunMetrics]) -> list[Block]:
    # Runs may have answered different items. Take each family's baselines from the run that answered the most.
    families = {
        name: family for run in sorted(runs, key=lambda run: run.items) for name, family in run.families.items()
    }
    beside = {"Majority": {name: write.percent(family.majority_baseline) for name, family in families.items()}}
    # If the options differ from pair to pair, a random guess can beat always giving the commonest label.
    if any(family.chance > family.majority_baseline + 1e-9 for family in families.values()):
        beside["Best guess"] = {name: write.percent(max(f.chance, f.majority_baseline)) for name, f in families.items()}
    blocks = _slices("Family", runs, lambda run: run.families, lambda name: {"family": name}, beside=beside)
    for block in _slices("Family", runs, lambda run: run.families, lambda name: {"family": name}, pairs=True):
        if isinstance(block, Table):
            block.caption = "Pairs right"
        blocks.append(block)
    return blocks


def _by_field(field: str, runs: list[RunMetrics]) -> list[Block]:
    rows = [
        [
            value,
            run.name if len(runs) > 1 else "",
            counted(write.whole(part.items), part.items, run=run.name, per="item", field=field, value=value),
            score(write.percent(part.accuracy), part.accuracy, run=run.name, per="item", field=field, value=value),
            write.interval(part.accuracy_ci),
            score(
                write.percent(part.pair_accuracy),
                part.pair_accuracy,
                run=run.name,
                type="flip",
                field=field,
                value=value,
            ),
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
    blocks: list[Block] = [
        table(columns, rows),
        Note("F1 is for the answer yes, at a threshold of 0.5. ECE and Brier use P(yes)."),
    ]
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
    note = Note(
        "Scores use the probability-weighted level. A pair is ordered if the half with the higher label scores higher."
    )
    size: ExtraColumns = {"Items": lambda run: write.whole(run.score.items if run.score else None)}
    return [metric_table("score", scored, True, size), note] if scored else []


def _answers(report: Summary) -> list[Block]:
    runs = report.contenders
    blocks: list[Block] = []
    for name in sorted({name for run in runs for name in run.families}):
        answers = {run.name: run.families[name].answers for run in runs if name in run.families}
        rows = [
            [key, run if len(runs) > 1 else "", *_answer_cells(answer, key, {"run": run, "family": name})]
            for key in sorted({key for of_run in answers.values() for key in of_run})
            for run, of_run in answers.items()
            if (answer := of_run.get(key))
        ]
        blocks.append(
            table(["Answer", "Run", "Items", "Precision", "Recall", "F1", "Mistaken for"], rows, (0, 1, 6), name)
        )
    return blocks


def _answer_cells(answer: AnswerMetrics, key: str, view: View) -> list[str]:
    view = view | {"per": "item"}
    confusions = [
        link(f"{given} ({times:,})", show="failed", answer=key, said=given, **view)
        for given, times in answer.confused_with.items()
    ]
    rest = f" and {len(confusions) - _CONFUSIONS_SHOWN:,} more" * (len(confusions) > _CONFUSIONS_SHOWN)
    return [
        counted(write.whole(answer.gold), answer.gold, answer=key, **view),
        score(write.percent(answer.precision), answer.precision, said=key, **view),
        score(write.percent(answer.recall), answer.recall, answer=key, **view),
        write.percent(answer.f1),
        rich([linked_list(confusions[:_CONFUSIONS_SHOWN]), rest]),
    ]
