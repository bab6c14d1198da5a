"""An evaluation with what a reader must be told of it. The report's sections are written from this."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from pairspec.analysis.evaluation import Evaluation
from pairspec.analysis.metrics import Scoring
from pairspec.core.text import count
from pairspec.items.answers import RunSet
from pairspec.report import verdict
from pairspec.report.failures import FailedPair, failed_pairs
from pairspec.report.gates import Gate


class Summary(Evaluation):
    def __init__(self, scoring: Scoring, run_set: RunSet) -> None:
        super().__init__(scoring, run_set.runs)
        self.total_spend, self.new_spend = run_set.total_spend, run_set.new_spend
        self._unanswered = run_set.unanswered
        self.prompts_tried_on_test = run_set.prompts_tried_on_test
        self.warnings = run_set.notes
        self.notes = [*run_set.notes, *verdict.held_out(self.prompts_tried_on_test), *verdict.cautions(self)]
        self.notes += verdict.ages(self, run_set.reused_before)
        self.gates: list[Gate] = []
        """Set by `check`."""
        self.verdict = verdict.report_verdict(self)

    @property
    def incomplete(self) -> list[str]:
        shortfalls = [verdict.shortfall(run) for run in self.runs if not run.complete]
        return shortfalls or [f"The repeats lack {count(self._unanswered, 'answer')}."] * (self._unanswered > 0)

    @cached_property
    def failed_pairs(self) -> list[FailedPair]:
        """Every pair that a contender got wrong, those that most got wrong first."""
        return self.failures([run.name for run in self.contenders])[1]

    def failures(self, runs: Sequence[str], most: int | None = None) -> tuple[int, list[FailedPair]]:
        """How many pairs any of these runs got wrong, and the `most` that the most of them did."""
        times = np.zeros(self.pairs, np.int64)
        for name in runs:
            times += self.results[name].pair_asked & ~self.results[name].pair_right
        failed = np.argsort(-times, kind="stable")[: np.count_nonzero(times)]
        return len(failed), list(failed_pairs(self.table, self.results, runs, failed[:most].tolist()))
