"""The report: every number and list that the terminal, Markdown, JSON and the page show."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from pairspec.analysis.metrics import RunMetrics, Scoring
from pairspec.analysis.question_types import weighted_level
from pairspec.analysis.results import Results
from pairspec.core.errors import PairsError
from pairspec.core.text import count, printable, shorten
from pairspec.items.answers import RunSet
from pairspec.report import gates
from pairspec.report.benchmark import benchmark_content
from pairspec.report.document import Section
from pairspec.report.failures import probability
from pairspec.report.gates import Gate
from pairspec.report.page import Page
from pairspec.report.result import Result
from pairspec.report.sections import report_sections
from pairspec.report.summary import Summary

_LISTED_FAILURES = 10


AskAgain = Callable[[Collection[str]], RunSet | None]
"""Takes the names of runs, and gives the answers with none of theirs stale; None if that is so already."""


class Report(Summary, Result):
    """Runs scored on one item set. `report["tev"]` gives a run's metrics."""

    title = "Contrastive test report"

    def __init__(self, scoring: Scoring, run_set: RunSet, ask_again: AskAgain | None = None) -> None:
        super().__init__(scoring, run_set)
        self._scoring, self._ask_again = scoring, ask_again

    def _try_gates(self, limits: Mapping[str, float], no_worse_than: str | None, only: str | None) -> list[Gate]:
        gates.check_limits(limits)
        if self._ask_again and (limits or no_worse_than):
            names = [run.name for run in gates.gated_runs(self, no_worse_than, only)]
            if current := self._ask_again([*names, no_worse_than or ""]):
                # The report shows the answers that were judged.
                self.__dict__ = vars(Report(self._scoring, current, self._ask_again))
        return gates.try_gates(self, limits, no_worse_than, only)

    def check(self, limits: Mapping[str, float], no_worse_than: str | None = None) -> list[Gate]:
        """Try the gates, and show them in the report from now on."""
        self.gates = self._try_gates(limits, no_worse_than, None)
        return self.gates

    def require(self, run: str | None = None, *, no_worse_than: str | None = None, **limits: float) -> None:
        """Raise AssertionError unless `run`, or else every run but the baselines, meets every limit.

        A limit is a floor, as in `pair_accuracy=0.9`, or a ceiling where less is better, as in `ece=0.05`.
        An incomplete run or an undefined metric meets none. The error lists the broken pairs with their edits.
        On a report from `run`, a model without a `version` is first asked again for any answers that were reused.
        """
        __tracebackhide__ = True
        if not limits and no_worse_than is None:
            raise PairsError("Nothing is required. Give a limit, such as pair_accuracy=0.9.")
        missed = [gate for gate in self._try_gates(limits, no_worse_than, run) if not gate.passed]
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
        results = self.results[run]
        wrong = (
            at
            for at in np.flatnonzero(results.scored & ~results.right).tolist()
            if self.table.items[at].pair_id is None
        )
        for at in islice(wrong, _LISTED_FAILURES):
            item, answer = self.table.items[at], results.answers[at]
            lines.append(f"  {item.id}: {shorten(item.text)}: expected {item.gold}, got {answer.key or answer.status}")
        return lines

    def sections(self, full: bool = True) -> list[Section]:
        return report_sections(self, full)

    def _page(self) -> Page:
        return replace(super()._page(), summary=self, full_charts=True)

    def rows(self) -> list[dict[str, Any]]:
        """One flat record for each run and item that it was asked."""
        return [row for name, results in self.results.items() for row in answer_rows(self[name], results)]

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
            "benchmark": benchmark_content(self.benchmark),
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


def answer_rows(run: RunMetrics, results: Results) -> list[dict[str, Any]]:
    sheet = results.table
    pair_right = np.full(len(sheet.items), None)
    for half in (sheet.a, sheet.b):
        pair_right[half[results.pair_asked]] = results.pair_right[results.pair_asked]
    rows = []
    for at in np.flatnonzero(results.asked).tolist():
        item, answer = sheet.items[at], results.answers[at]
        row = {
            "run": run.name,
            "model": run.model,
            "variant": run.variant,
            "item_id": item.id,
            **{name: getattr(item, name) for name in ("pair_id", "group", "family", "type", "difficulty", "edit")},
            "state": item.text,
            "gold": item.gold or None,
            "key": answer.key,
            "status": answer.status,
            "right": answer.key == item.gold if item.gold else None,
            "pair_right": pair_right[at],
            "probability": probability(answer),
            "gold_probability": answer.probs.get(item.gold, 0.0) if answer.probs else None,
            "level": weighted_level(item, answer) if item.type == "score" and answer.key else None,
            **{name: getattr(answer, name) for name in ("latency_ms", "input_tokens", "output_tokens", "cost_usd")},
        }
        rows.append(row | {name: value for name, value in item.extra.items() if name not in row})
    return rows
