"""The report: every number and list that the terminal, Markdown, JSON and the page show."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from pairspec.analysis.metrics import RunMetrics
from pairspec.analysis.question_types import weighted_level
from pairspec.analysis.race import Settled
from pairspec.analysis.regression import DEFAULT_MARGIN
from pairspec.analysis.scoring import Scoring
from pairspec.core.errors import PairsError
from pairspec.core.text import printable
from pairspec.items.answers import RunSet
from pairspec.report.answered_pairs import pair_lines
from pairspec.report.benchmark import benchmark_content
from pairspec.report.document import Section
from pairspec.report.failures import probability
from pairspec.report.gate_sections import BRIEF_PAIRS, broken_by_run
from pairspec.report.gates import Gate, Gates, apply_gates, gated_runs
from pairspec.report.limits import GivenLimits
from pairspec.report.result import Result
from pairspec.report.sections import report_sections
from pairspec.report.summary import Summary


class AnswerSource:
    """Where a report's answers came from. A gate may need other answers than those that the report was built with.

    The methods that give a `RunSet` give None when the report's own answers will do.
    """

    def with_reference(self, name: str | None) -> RunSet | None:
        """The answers, including the run that `no_worse_than` means by this name."""
        return None

    def with_current_answers(self, names: Collection[str]) -> RunSet | None:
        """The answers, after asking again for any of these runs' stored answers that may be out of date."""
        return None

    def record_gates(self, missed: Mapping[str, bool]) -> None:
        """Remember, for each run, whether it was worse than its reference."""


class Report(Summary, Result):
    """Runs scored on one item set. `report["tev"]` gives a run's metrics."""

    title = "Contrastive test report"

    def __init__(
        self, scoring: Scoring, run_set: RunSet, source: AnswerSource | None = None, settled: Settled | None = None
    ) -> None:
        super().__init__(scoring, run_set, settled)
        self._scoring, self._source = scoring, source or AnswerSource()

    def _apply(self, gates: Gates, only: str | None) -> list[Gate]:
        if not gates:
            return []
        if self.settled:
            raise PairsError("A run that stopped early cannot be gated. Run it on all the items.")
        # Checked first, so that a mistyped limit costs no calls.
        limits = gates.checked_limits(self._scoring.whole_set or self._scoring.items)
        self._rebuild(self._source.with_reference(gates.no_worse_than))
        names = [run.name for run in gated_runs(self, gates.no_worse_than, only)]
        self._rebuild(self._source.with_current_answers([*names, gates.no_worse_than or ""]))
        applied = apply_gates(self, gates, limits, only)
        self._source.record_gates({gate.run: not gate.passed for gate in applied if gate.name == "no_worse_than"})
        return applied

    def _rebuild(self, run_set: RunSet | None) -> None:
        """Start again from these answers, so that the report shows the same answers that the gates judge."""
        if run_set:
            self.__dict__ = vars(Report(self._scoring, run_set, self._source))

    def check(
        self, limits: GivenLimits, no_worse_than: str | None = None, margin: float = DEFAULT_MARGIN
    ) -> list[Gate]:
        """Apply the gates and return their results. From then on, the report opens with those results."""
        applied = self._apply(Gates(limits, no_worse_than, margin), None)
        self.gates, self.reference = applied, no_worse_than
        self._conclude()
        return applied

    def require(
        self,
        run: str | None = None,
        *,
        no_worse_than: str | None = None,
        margin: float = DEFAULT_MARGIN,
        **limits: float | Mapping[str, float],
    ) -> None:
        """Raise AssertionError unless `run`, or else every run but the baselines, meets every limit.

        A limit is a floor, as in `pair_accuracy=0.9`, or a ceiling if lower is better, as in `ece=0.05`. A limit on one
        answer or family is written `recall={"block": 0.99}`. A limit is always missed if the run is incomplete or the
        metric is undefined. The error lists the broken pairs with their edits.

        A model without a `version` may have changed since its answers were stored. If this report came from `run`, such
        a model is first asked again.
        """
        __tracebackhide__ = True
        if not (gates := Gates(limits, no_worse_than, margin)):
            raise PairsError("Nothing is required. Give a limit, such as pair_accuracy=0.9.")
        if missed := [gate for gate in self._apply(gates, run) if not gate.passed]:
            lines = [gate.message for gate in missed]
            for heading, broken in broken_by_run(self, missed):
                lines += [f"{heading}:", *pair_lines(broken, BRIEF_PAIRS)]
            raise AssertionError("\n".join(map(printable, lines)))

    def sections(self, full: bool = True) -> list[Section]:
        return report_sections(self, full)

    @property
    def _summary(self) -> Summary:
        return self

    def rows(self) -> list[dict[str, Any]]:
        """One flat record for each run and item that it was asked."""
        return [row for run in self.runs for row in _answer_rows(run)]

    def _content(self, full: bool) -> dict[str, Any]:
        content = {
            "verdict": self.verdict,
            "complete": not self.incomplete,
            "items": self.items,
            "pairs": self.pairs,
            "clusters": self.clusters,
            "signed_off": self.signed_off,
            "drafts": self.drafts,
            "bins": self.bins,
            "runs": self.runs,
            "comparisons": self.comparisons,
            "ranking": [run.name for run in self.ranked],
            "choice": self.choice,
            "tie_groups": self.tie_groups,
            "pareto": self.pareto,
            "variants": self.variants,
            "probes": self.probes,
            "benchmark": benchmark_content(self.benchmark),
            "shared_misses": self.shared_misses,
            "weakest": self.weakest,
            "history": self.history,
            "gates": self.gates,
            "settled": self.settled,
            "prompts_tried_on_test": self.prompts_tried_on_test,
            "total_spend": self.total_spend,
            "new_spend": self.new_spend,
            "notes": self.notes,
        }
        if full:
            failed = [pair.to_dict() for pair in self.failed_pairs]
            content |= {"fingerprint": self.fingerprint, "edit_sizes": self.edit_sizes, "failed_pairs": failed}
        return content


def _answer_rows(run: RunMetrics) -> list[dict[str, Any]]:
    results, item_table = run.results, run.results.table
    pair_right = np.full(len(item_table.items), None)
    for half in (item_table.a, item_table.b):
        pair_right[half[results.pair_asked]] = results.pair_right[results.pair_asked]
    rows = []
    for at in np.flatnonzero(results.asked).tolist():
        item, answer = item_table.items[at], results.answers.row(at)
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
            "right": bool(results.right[at]) if item.gold else None,
            "pair_right": pair_right[at],
            "probability": probability(answer),
            "gold_probability": answer.probs.get(item.gold, 0.0) if answer.probs else None,
            "level": weighted_level(item, answer) if item.type == "score" and answer.key else None,
            **{name: getattr(answer, name) for name in ("latency_ms", "input_tokens", "output_tokens", "cost_usd")},
        }
        rows.append(row | {name: value for name, value in item.extra.items() if name not in row})
    return rows
