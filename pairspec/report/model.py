"""The report: every number and list that the terminal, Markdown, JSON and the page show."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from hashlib import sha256
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
import orjson

from pairspec.analysis.standings import pareto_front, tie_groups
from pairspec.items.answers import Evidence
from pairspec.items.errors import PairsError
from pairspec.items.item import Pair
from pairspec.items.text import count, printable, shorten, suggest
from pairspec.report import gates, slices, verdict
from pairspec.report.document import Section
from pairspec.report.failures import FailedPair, edit_of, failed_pairs, probability
from pairspec.report.figures import Accuracy, Comparison, Gate, Probe, RunFigures
from pairspec.report.pairwise import compare_all, default_runs, facing, partial_runs
from pairspec.report.question_types import weighted_level
from pairspec.report.result import Result
from pairspec.report.sections import report_sections
from pairspec.report.sheet import Marks, Sheet

if TYPE_CHECKING:
    from pairspec.items.edit import Edit

_LISTED_FAILURES = 10


class Report(Result):
    """Runs scored on one item set. `report["tev"]` gives a run's figures.

    Whatever needs the items' text is worked out on first use.
    """

    title = "Contrastive test report"

    def __init__(
        self, sheet: Sheet, marks: Mapping[str, Marks], runs: list[RunFigures], evidence: Evidence, bins: int
    ) -> None:
        self.sheet, self.marks = sheet, marks
        self.items, self.pairs = len(sheet.items), len(sheet.a)
        self.clusters = sheet.clusters
        """The independent units: groups, and the pairs and items outside any."""
        self.bins = bins
        self.runs = runs
        """In the order given."""
        self.partial = partial_runs(runs)
        """The names of runs that were asked too few of the items to be ranked among the others."""
        self.comparisons = compare_all(runs, list(marks.values()))
        self.total_spend, self.new_spend = evidence.total_spend, evidence.new_spend
        self._unanswered = evidence.unanswered
        self.prompts_tried_on_test = evidence.prompts_tried_on_test
        self.warnings = evidence.notes
        self.notes = [*evidence.notes, *verdict.cautions(self)]
        self.gates: list[Gate] = []
        """Set by `check`."""
        self.verdict = verdict.report_verdict(self)

    def __getitem__(self, name: str) -> RunFigures:
        for run in self.runs:
            if run.name == name:
                return run
        raise PairsError(f"There is no run '{name}' in the report. {suggest(str(name), self.marks)}")

    def __contains__(self, name: str) -> bool:
        return name in self.marks

    @cached_property
    def ranked(self) -> list[RunFigures]:
        """Best first, by accuracy and then pair accuracy. Partial runs come last."""
        return sorted(
            self.runs,
            key=lambda run: (
                (1, -run.items) if run.name in self.partial else (0, 0),
                -(run.accuracy or 0),
                -(run.pair_accuracy or 0),
            ),
        )

    @cached_property
    def contenders(self) -> list[RunFigures]:
        """The ranked runs that have answers, less the baselines unless there is nothing else."""
        scored = [run for run in self.ranked if run.items]
        return [run for run in scored if not run.baseline] or scored

    @cached_property
    def _comparison_of(self) -> dict[frozenset[str], Comparison]:
        return {frozenset((comparison.a, comparison.b)): comparison for comparison in self.comparisons}

    def comparison(self, a: str, b: str) -> Comparison:
        """Two different runs compared; differences are b less a."""
        return facing(self._comparison_of[frozenset((self[a].name, self[b].name))], a)

    @cached_property
    def tie_groups(self) -> list[list[str]]:
        """Two runs share a group exactly when they cannot be told apart. Partial runs are in none."""
        apart = {names for names, found in self._comparison_of.items() if found.significant or not found.items}
        return tie_groups([run.name for run in self.ranked if run.items and run.name not in self.partial], apart)

    @cached_property
    def pareto(self) -> dict[str, list[str]]:
        """For `cost` and `latency`: the complete runs that no other matches in accuracy for less; cheapest first."""
        return {
            axis: pareto_front(
                {
                    run.name: (getattr(run, figure), run.accuracy or 0)
                    for run in self.contenders
                    if run.complete and getattr(run, figure) is not None
                }
            )
            for axis, figure in (("cost", "cost_per_task_usd"), ("latency", "latency_p50_ms"))
        }

    @cached_property
    def variants(self) -> dict[str, list[Comparison]]:
        """By a model's default run: that run (a) against each of its prompt variants (b)."""
        tables: dict[str, list[Comparison]] = {}
        for name, default in default_runs(self.runs).items():
            if not self[name].baseline:
                tables.setdefault(default, []).append(self.comparison(default, name))
        return tables

    @cached_property
    def probes(self) -> list[Probe]:
        default_of = default_runs(self.runs)
        probes = []
        for run in self.runs:
            if run.probe and run.accuracy is not None and run.accuracy_ci and run.chance:
                versus = self.comparison(run.name, default_of[run.name]) if run.name in default_of else None
                probe = Probe(
                    run=run.name,
                    kind=run.probe,
                    accuracy=run.accuracy,
                    accuracy_ci=run.accuracy_ci,
                    chance=run.chance,
                    above_chance=run.accuracy_ci[0] > run.chance,
                    drop=versus.accuracy_difference if versus else None,
                    drop_significant=versus is not None and versus.winner == versus.b,
                )
                probes.append(probe)
        return probes

    @cached_property
    def shared_misses(self) -> list[str]:
        """The items that every contender was asked and got wrong."""
        missed = [self.marks[run.name].asked & ~self.marks[run.name].right for run in self.contenders]
        return [self.sheet.ids[at] for at in np.flatnonzero(np.all(missed, axis=0)).tolist()] if missed else []

    @property
    def incomplete(self) -> list[str]:
        shortfalls = [verdict.shortfall(run) for run in self.runs if not run.complete]
        return shortfalls or [f"The repeats lack {count(self._unanswered, 'answer')}."] * (self._unanswered > 0)

    @cached_property
    def _pairs(self) -> list[Pair]:
        items = self.sheet.items
        return [Pair(items[a], items[b]) for a, b in zip(self.sheet.a.tolist(), self.sheet.b.tolist(), strict=True)]

    @cached_property
    def signed_off(self) -> int:
        """Pairs that a person accepted as they now stand."""
        if not any("signed_off" in item.extra for item in self.sheet.items):
            return 0
        return sum(pair.signed_off for pair in self._pairs)

    @cached_property
    def fingerprint(self) -> str:
        """Changes with any input, question, option or label, but not with the order of the items."""
        digest = sha256()
        for item in sorted(self.sheet.items, key=lambda item: item.id):
            shown = [item.id, item.pair_id, item.type, item.text, item.question, item.options, item.gold]
            digest.update(orjson.dumps(shown, default=list))
        return digest.hexdigest()[:12]

    @cached_property
    def edits(self) -> dict[str, "Edit"]:
        """By pair id."""
        return {pair.id: edit_of(pair) for pair in self._pairs}

    @cached_property
    def edit_sizes(self) -> dict[str, dict[str, Accuracy]]:
        """By run, then by the number of words that the edit changes; smallest first."""
        slicing = slices.by_edit_size(self.sheet, (edit.size for edit in self.edits.values()))
        return {name: slices.accuracies(slicing, marks) for name, marks in self.marks.items()}

    @cached_property
    def failed_pairs(self) -> list[FailedPair]:
        """Every pair that a contender got wrong, those that most got wrong first."""
        return self.failures([run.name for run in self.contenders])[1]

    def failures(self, runs: Sequence[str], most: int | None = None) -> tuple[int, list[FailedPair]]:
        """How many pairs any of these runs got wrong, and the `most` that the most of them did."""
        times = np.zeros(self.pairs, np.int64)
        for name in runs:
            times += self.marks[name].pair_asked & ~self.marks[name].pair_right
        failed = np.argsort(-times, kind="stable")[: np.count_nonzero(times)]
        return len(failed), list(failed_pairs(self.sheet, self.marks, runs, failed[:most].tolist()))

    def check(self, limits: Mapping[str, float], no_worse_than: str | None = None) -> list[Gate]:
        """Try the gates, and show them in the report from now on."""
        self.gates = gates.try_gates(self, limits, no_worse_than)
        return self.gates

    def require(self, run: str | None = None, *, no_worse_than: str | None = None, **limits: float) -> None:
        """Raise AssertionError unless `run`, or else every run but the baselines, meets every limit.

        A limit is a floor, as in `pair_accuracy=0.9`, or a ceiling where less is better, as in `ece=0.05`.
        An incomplete run or an undefined figure meets none. The error lists the broken pairs with their edits.
        """
        __tracebackhide__ = True
        if not limits and no_worse_than is None:
            raise PairsError("Nothing is required. Give a limit, such as pair_accuracy=0.9.")
        missed = [gate for gate in gates.try_gates(self, limits, no_worse_than, run) if not gate.passed]
        if missed:
            lines = [gate.message for gate in missed]
            for name in dict.fromkeys(gate.run for gate in missed):
                lines += self._misses_of(name)
            raise AssertionError("\n".join(map(printable, lines)))

    def _misses_of(self, run: str) -> list[str]:
        total, listed = self.failures([run], _LISTED_FAILURES)
        lines = [f"{run} broke {count(total, 'pair')}:"] if total else []
        for failed in listed:
            lines += [
                f"  {failed.pair.id}: {failed.marked_edit}",
                f"    expected {failed.gold}, got {failed.said(run)}",
            ]
        if total > len(listed):
            lines.append(f"  ... and {total - len(listed):,} more")
        marks = self.marks[run]
        wrong = (
            at for at in np.flatnonzero(marks.asked & ~marks.right).tolist() if self.sheet.items[at].pair_id is None
        )
        for at in islice(wrong, _LISTED_FAILURES):
            item, answer = self.sheet.items[at], marks.answers[at]
            lines.append(f"  {item.id}: {shorten(item.text)}: expected {item.gold}, got {answer.key or answer.status}")
        return lines

    def sections(self, full: bool = True) -> list[Section]:
        return report_sections(self, full)

    def rows(self) -> list[dict[str, Any]]:
        """One flat record for each run and item that it was asked."""
        return [row for name, marks in self.marks.items() for row in answer_rows(self[name], marks)]

    def _content(self, full: bool) -> dict[str, Any]:
        content = {
            "verdict": self.verdict,
            "complete": not self.incomplete,
            "items": self.items,
            "pairs": self.pairs,
            "clusters": self.clusters,
            "signed_off": self.signed_off,
            "bins": self.bins,
            "runs": self.runs,
            "comparisons": self.comparisons,
            "ranking": [run.name for run in self.ranked],
            "tie_groups": self.tie_groups,
            "pareto": self.pareto,
            "variants": self.variants,
            "probes": self.probes,
            "shared_misses": self.shared_misses,
            "gates": self.gates,
            "prompts_tried_on_test": self.prompts_tried_on_test,
            "total_spend": self.total_spend,
            "new_spend": self.new_spend,
            "notes": self.notes,
        }
        if full:
            failed = [pair.to_dict() for pair in self.failed_pairs]
            content |= {"fingerprint": self.fingerprint, "edit_sizes": self.edit_sizes, "failed_pairs": failed}
        return content


def answer_rows(run: RunFigures, marks: Marks) -> list[dict[str, Any]]:
    sheet = marks.sheet
    pair_right = np.full(len(sheet.items), None)
    for half in (sheet.a, sheet.b):
        pair_right[half[marks.pair_asked]] = marks.pair_right[marks.pair_asked]
    rows = []
    for at in np.flatnonzero(marks.asked).tolist():
        item, answer = sheet.items[at], marks.answers[at]
        row = {
            "run": run.name,
            "model": run.model,
            "variant": run.variant,
            "item_id": item.id,
            **{name: getattr(item, name) for name in ("pair_id", "group", "family", "type", "difficulty", "edit")},
            "state": item.text,
            "gold": item.gold,
            "key": answer.key,
            "status": answer.status,
            "right": answer.key == item.gold,
            "pair_right": pair_right[at],
            "probability": probability(answer),
            "gold_probability": answer.probs.get(item.gold, 0.0) if answer.probs else None,
            "level": weighted_level(item, answer) if item.type == "score" and answer.key else None,
            **{name: getattr(answer, name) for name in ("latency_ms", "input_tokens", "output_tokens", "cost_usd")},
        }
        rows.append(row | {name: value for name, value in item.extra.items() if name not in row})
    return rows
