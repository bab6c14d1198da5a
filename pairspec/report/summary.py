"""An evaluation with its verdict, notes and gates. The report's sections are written from this."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from pairspec.analysis.choice import choose, leaders_of
from pairspec.analysis.comparisons import revise_for_stopping
from pairspec.analysis.evaluation import Evaluation
from pairspec.analysis.metrics import RunMetrics
from pairspec.analysis.race import Settled
from pairspec.analysis.scoring import Scoring
from pairspec.analysis.weakest import WeakSpot, WeakSpotFinder
from pairspec.core.text import count
from pairspec.items.answers import RunSet
from pairspec.items.item import Pair
from pairspec.report.cautions import ages, cautions, held_out, unreviewed
from pairspec.report.failures import FailedPair, failed_pairs
from pairspec.report.gates import Gate
from pairspec.report.verdict import report_verdict, shortfall


class Summary(Evaluation):
    def __init__(self, scoring: Scoring, run_set: RunSet, settled: Settled | None = None) -> None:
        super().__init__(scoring, run_set.runs)
        self.total_spend, self.new_spend = run_set.total_spend, run_set.new_spend
        self._unanswered = run_set.unanswered
        self.prompts_tried_on_test = run_set.prompts_tried_on_test
        self.history = run_set.history
        self.warnings = run_set.notes
        self.settled = settled
        if settled:
            revise_for_stopping(self.runs, self.comparisons, settled.sample)
            self.partial = set()
        costs = self.scoring.costs.notes if self.scoring.costs else []
        self.notes = [
            *run_set.notes,
            *costs,
            *unreviewed(self.drafts, self.pairs + len(self.table.same_a)),
            *held_out(self.prompts_tried_on_test),
            *cautions(self, settled is not None),
        ]
        self.notes += ages(self, run_set.reused_before)
        self.gates: Sequence[Gate] = []
        """Set by `Report.check`."""
        self.reference: str | None = None
        """The run that `no_worse_than` names. It never counts as incomplete, as items may have been added later."""
        self._conclude()

    @property
    def unfinished(self) -> list[RunMetrics]:
        if self.settled:  # A run that was dropped early is incomplete only if one of its calls failed.
            return [
                run
                for run in self.runs
                if not (
                    run.complete if run.name in self.settled.left else all(run.results.replied == run.results.asked)
                )
            ]
        return [run for run in self.runs if not run.complete and run.name != self.reference]

    @property
    def incomplete(self) -> list[str]:
        shortfalls = list(map(shortfall, self.unfinished))
        return shortfalls or [f"The repeats lack {count(self._unanswered, 'answer')}."] * (self._unanswered > 0)

    def _conclude(self) -> None:
        missed_a_gate = {gate.run for gate in self.gates if not gate.passed}
        leaders = leaders_of(self)
        if self.settled and leaders:
            left = [self.settled.winner] if self.settled.winner else self.settled.left
            leaders = [run.name for run in self.contenders if run.name in left]
        self.choice = choose(self, leaders, missed_a_gate)
        unfinished = [run.name for run in self.unfinished]
        self.verdict = report_verdict(self, self.choice, missed_a_gate, unfinished, self.settled)

    @cached_property
    def weakest(self) -> dict[str, list[WeakSpot]]:
        """The weak spots of each run. Baselines are left out unless there is no other run."""
        finder = WeakSpotFinder(self.table)
        return {run.name: finder.find(run.results) for run in self.contenders}

    @cached_property
    def draft_pairs(self) -> set[str]:
        """The ids of the scored pairs that a model drafted and no person has signed off."""
        table, items = self.table, self.table.items
        drafted = np.array(["draft" in item.extra and item.is_draft for item in items])
        a, b = np.append(table.a, table.same_a), np.append(table.b, table.same_b)
        pairs = (Pair(items[a[at]], items[b[at]]) for at in np.flatnonzero(drafted[a] | drafted[b]))
        return {pair.id for pair in pairs if not pair.signed_off}

    @property
    def drafts(self) -> int:
        return len(self.draft_pairs)

    @cached_property
    def failed_pairs(self) -> list[FailedPair]:
        """Every pair that one of the `contenders` got wrong. The pairs that more of them got wrong come first."""
        return self.failures([run.name for run in self.contenders])[1]

    def failures(self, runs: Sequence[str], most: int | None = None) -> tuple[int, list[FailedPair]]:
        """The number of pairs that any of these runs got wrong, and the first `most`, ordered by how many runs did."""
        times = np.zeros(self.pairs, np.int64)
        for name in runs:
            times += self.results[name].pair_asked & ~self.results[name].pair_right
        failed = np.argsort(-times, kind="stable")[: np.count_nonzero(times)]
        return len(failed), list(failed_pairs(self.table, self.results, runs, failed[:most].tolist()))
