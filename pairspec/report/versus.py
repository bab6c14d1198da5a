"""Two runs head to head."""

from dataclasses import asdict, replace
from itertools import compress
from math import ceil
from typing import Any

import numpy as np

from pairspec.analysis.comparisons import cluster_gains
from pairspec.analysis.intervals import Flags
from pairspec.analysis.metrics import RunMetrics
from pairspec.analysis.power import POWER, items_to_detect, observed_spread
from pairspec.analysis.regression import DEFAULT_MARGIN
from pairspec.analysis.scoring import Scoring
from pairspec.core.errors import PairsError
from pairspec.core.text import count
from pairspec.items.answer_table import AnswerTable
from pairspec.items.answers import RunSet
from pairspec.report import numbers as write
from pairspec.report.columns import written
from pairspec.report.comparisons import noise_blocks, won_and_lost
from pairspec.report.document import Block, Note, Section, table
from pairspec.report.examples import LISTED_PAIRS, example_rows, example_table
from pairspec.report.gate_sections import gate_sections
from pairspec.report.gates import Gate
from pairspec.report.links import counted, link, rich
from pairspec.report.model import AnswerSource, Report
from pairspec.report.page import Page
from pairspec.report.result import Result
from pairspec.report.verdict import large_group, mixed_versions, on_pairs

_SMALLEST_GAP = 0.01
# Near significance, the power formula may ask for almost no more items. Always advise at least this share more.
_LEAST_MORE = 0.25
_BRIEF_PAIRS = 2


def _asked_of_all(scoring: Scoring, run_set: RunSet) -> Flags:
    return np.asarray(np.all([AnswerTable.of(run.answers, scoring.table.ids).asked for run in run_set.runs], axis=0))


def on_shared_items(scoring: Scoring, run_set: RunSet) -> Report:
    """The runs scored on the items that all of them were asked, with a note if that leaves any out."""
    items = scoring.items
    shared = list(compress(items, _asked_of_all(scoring, run_set).tolist()))
    names = " and ".join(run.name for run in run_set.runs)
    if not any(item.gold for item in shared):
        raise PairsError(f"No labelled item here was answered by {names}. Get the answers with `pairs run`.")
    notes = list(run_set.notes)
    if left_out := len(items) - len(shared):
        notes.append(f"{left_out:,} of {count(len(items), 'item')} left out: only those answered by {names} count.")
    return Report(scoring.on(shared) if left_out else scoring, replace(run_set, notes=notes))


class HeadToHead(Result):
    """Runs `a` and `b` on the items that both answered. Differences are `b` minus `a`."""

    title = "Head to head"

    def __init__(self, scoring: Scoring, run_set: RunSet, source: AnswerSource) -> None:
        self.report = on_shared_items(scoring, run_set)
        self._scoring, self._run_set, self._source = scoring, run_set, source
        self.warnings = self.report.warnings
        self.a, self.b = self.report.runs
        self.comparison = self.report.comparisons[0]
        self.significant, self.winner = self.comparison.significant, self.comparison.winner
        self.left_out = int((~_asked_of_all(scoring, run_set)).sum())
        self._gated = self.report
        self._incomplete = self.report.incomplete
        first, second = self.report.results.values()
        self._fixed = np.flatnonzero(second.pair_right & ~first.pair_right).tolist()
        self._broken = np.flatnonzero(first.pair_right & ~second.pair_right).tolist()
        self._gap = abs(self.comparison.accuracy_difference or 0) or _SMALLEST_GAP
        needed = items_to_detect(
            self._gap, observed_spread(*cluster_gains(first, second), self._gap, self.report.table.grouped)
        )
        self.more_items = (
            None if self.significant else max(needed - self.report.items, ceil(self.report.items * _LEAST_MORE))
        )
        """How many more items would settle the comparison. None if it is already significant."""
        self.more_pairs = ceil(self.more_items / 2) if self.more_items and self.report.pairs else None
        self.verdict = " ".join(
            [
                self._verdict(),
                *on_pairs([self.comparison]),
                *large_group(self.report, self.report.runs),
                *mixed_versions(self.report),
            ]
        )

    def __getitem__(self, name: str) -> RunMetrics:
        return self.report[name]

    @property
    def fixed(self) -> list[str]:
        """The ids of the pairs that `b` gets right and `a` does not."""
        return self._pair_ids(self._fixed)

    @property
    def broken(self) -> list[str]:
        """The ids of the pairs that `a` gets right and `b` does not."""
        return self._pair_ids(self._broken)

    def _pair_ids(self, pairs: list[int]) -> list[str]:
        item_table = self.report.table
        return [str(item_table.items[at].pair_id) for at in item_table.a[pairs].tolist()]

    @property
    def incomplete(self) -> list[str]:
        return self._incomplete

    def check(self, margin: float = DEFAULT_MARGIN) -> list[Gate]:
        """Apply the gate that `b` is no worse than `a`. The gate is missed if `b` has not answered every item."""
        if run_set := self._source.with_reference(self.a.name):
            self.__dict__ = vars(HeadToHead(self._scoring, run_set, self._source))
        self._gated = Report(self._scoring, self._run_set) if self.left_out else self.report
        applied = self._gated.check({}, self.a.name, margin)
        self.gates, self._incomplete = applied, self._gated.incomplete
        return applied

    def _verdict(self) -> str:
        found = self.comparison
        ahead, behind = (self.a, self.b) if found.a_only > found.b_only else (self.b, self.a)
        lead = f"by {write.points(self._gap)} of accuracy ({write.p_clause(found.p)})"
        provisional = " This is provisional: failed calls count as wrong." if self.incomplete else ""
        if self.report.only_found:
            return self.report.verdict
        if self.more_items is None:
            return f"{ahead.name} is significantly better than {behind.name}, {lead}.{provisional}"
        more = count(self.more_pairs, "more pair") if self.more_pairs else count(self.more_items, "more item")
        if self.report.table.largest_cluster > 2:
            more += ", in new groups like these,"
        if found.a_only == found.b_only:
            level = "are equally accurate" if found.changed else "gave the same answers"
            state, gap = f"{self.a.name} and {self.b.name} {level}", f"finding a gap of {write.points(self._gap)}"
        else:
            state, gap = f"{ahead.name} leads {behind.name} {lead}", "settling it, if that gap is real"
        return f"Too close to call: {state}. About {more} would give an {POWER:.0%} chance of {gap}.{provisional}"

    def sections(self, full: bool = True) -> list[Section]:
        a, b, found = self.a.name, self.b.name, self.comparison
        won, lost = won_and_lost(found)
        view = {"per": "item", "run": a}
        agreement = [
            [
                f"{a} right",
                counted(write.whole(found.both_right), found.both_right, show="passed", right=b, **view),
                lost,
            ],
            [
                f"{a} wrong",
                won,
                counted(write.whole(found.both_wrong), found.both_wrong, show="failed", wrong=b, **view),
            ],
        ]
        tests: str = rich(
            [
                counted(count(found.changed, "answer"), found.changed, unlike=b, **view),
                f" changed. Sign-flip test by pair: {write.p_clause(found.pair_p)}. ",
                f"McNemar on items: {write.p_clause(found.mcnemar_p)}.",
            ]
        )
        note = Note("The test by pair decides, since the halves of a pair are not independent.")
        if self.report.table.grouped:
            tests = rich([tests, f" Allowing for groups: {write.p_clause(found.p)}."])
            note = Note("The test that allows for groups decides, since the pairs of a group tend to fail together.")
        if not self.significant:
            note.text += " To add pairs and look again without raising false alarms, use `pairs run --until-settled`."
        most = LISTED_PAIRS if full else _BRIEF_PAIRS
        sections = [
            *gate_sections(self._gated, self.gates, full),
            Section("verdict", "", [self.verdict]),
            Section("notes", "Notes", [*self.incomplete, *self.report.notes]),
            Section("scores", f"Scores on {count(found.items, 'item')}", self._scores()),
            Section("items", "Item by item", [table(["", f"{b} right", f"{b} wrong"], agreement), tests, note]),
            Section("noise", "Rerun noise", noise_blocks(self.report, full)),
            Section(
                "broken",
                f"{count(len(self._broken), 'pair')} broken by {b}",
                self._pairs(self._broken, a, most) * (not any(gate.broken for gate in self.gates)),
            ),
            Section("fixed", f"{count(len(self._fixed), 'pair')} fixed by {b}", self._pairs(self._fixed, b, most)),
        ]
        return [section for section in sections if section.blocks]

    def _scores(self) -> list[Block]:
        found = self.comparison
        shares = [
            ("Pairs right", "pair_accuracy", found.pair_accuracy_difference, found.pair_accuracy_difference_ci),
            ("Items right", "accuracy", found.accuracy_difference, found.accuracy_difference_ci),
        ]
        rows = [
            [
                label,
                *(written(run, name) for run in self.report.runs),
                write.change(difference),
                write.change_interval(bounds),
            ]
            for label, name, difference, bounds in shares
            if difference is not None
        ]
        for label, name, writer in [
            ("Per million tasks", "cost_per_task_usd", write.per_million),
            ("Per million right answers", "cost_per_right_usd", write.per_million),
            ("Mistakes, per task", "expected_cost", write.amount),
            ("Latency p50", "latency_p50_ms", write.milliseconds),
            ("Latency p95", "latency_p95_ms", write.milliseconds),
        ]:
            values = [getattr(run, name) for run in self.report.runs]
            if values != [None, None]:
                rows.append([label, *map(writer, values), "", ""])
        return [table(["", self.a.name, self.b.name, "Change, points", "95% CI"], rows)]

    def _pairs(self, pairs: list[int], right: str, most: int) -> list[Block]:
        report = self.report
        wrong = self.a.name if right == self.b.name else self.b.name
        listed = [[report.table.items[half[at]] for half in (report.table.a, report.table.b)] for at in pairs[:most]]
        rows = [row for halves in listed for row in example_rows(halves, [report[wrong].run])]
        if not rows:
            return []
        these = link(count(len(pairs), "pair"), show="failed", type="flip", run=wrong, right=right)
        where = "--full lists more" if most < LISTED_PAIRS else "the JSON names them all"
        rest = f"... and {len(pairs) - most:,} more; {where}." * (len(pairs) > most)
        return [
            rich([f"What {wrong} said on the ", these, f" that only {right} gets right:"]),
            *example_table(rows, rest),
        ]

    @property
    def _summary(self) -> Report:
        return self._gated

    def _page(self) -> Page:
        differ = self.comparison.a_only + self.comparison.b_only
        return replace(super()._page(), summary=self.report, first_view="show=split" if differ else "show=failed")

    def rows(self) -> list[dict[str, Any]]:
        """One flat record for each run and item compared."""
        return self.report.rows()

    def _content(self, full: bool) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "winner": self.winner,
            **asdict(self.comparison),
            "left_out": self.left_out,
            "more_pairs": self.more_pairs,
            "more_items": self.more_items,
            "fixed": self.fixed,
            "broken": self.broken,
            "runs": self.report.runs,
            "comparisons": self.report.comparisons,
            "gates": self.gates,
            "notes": [*self.incomplete, *self.report.notes],
        }
