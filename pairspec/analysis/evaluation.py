"""Several runs on one item set: their metrics, their comparisons and their ranking."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from hashlib import sha256

import numpy as np
import orjson

from pairspec.analysis import slices
from pairspec.analysis.benchmark import Benchmark
from pairspec.analysis.comparisons import Comparison, compare_all, default_runs, oriented, partial_runs
from pairspec.analysis.leaderboard import pareto_front, tie_groups
from pairspec.analysis.metrics import RunMetrics
from pairspec.analysis.scores import Accuracy, Probe
from pairspec.analysis.scoring import Scoring
from pairspec.core.errors import PairsError
from pairspec.core.text import suggest
from pairspec.items.answers import Run
from pairspec.items.edit import Edit, edit_between
from pairspec.items.item import Pair


class Evaluation:
    """Answers to other items are ignored. Whatever needs the items' text is worked out on first use."""

    def __init__(self, scoring: Scoring, runs: Sequence[Run]) -> None:
        for name, times in Counter(run.name for run in runs).items():
            if times > 1:
                raise PairsError(f"{times} runs are named '{name}'. Rename an answers file, or name the model once.")
        models = {name for run in runs for name in (run.model, run.name)}
        found = [item for item in scoring.items if item.extra and str(item.extra.get("found_against")) in models]
        self.found_against = sorted({str(item.extra["found_against"]) for item in found})
        """The models in the report that some items were chosen for failing. Those items are scored apart."""
        self.found = scoring.on(found) if found else None
        self.only_found = len(found) == len(scoring.items)
        if found and not self.only_found:
            chosen = {item.id for item in found}
            scoring = scoring.on([item for item in scoring.items if item.id not in chosen])
        self.scoring, self.table, self.bins = scoring, scoring.table, scoring.bins
        self.items, self.pairs = int(self.table.distinct.sum()), len(self.table.a)
        self.clusters = self.table.clusters
        """The independent units: groups, and the pairs and items outside any."""
        self.runs = [RunMetrics(run, scoring, self.found) for run in runs]
        """In the order given."""
        self.results = {run.name: run.results for run in self.runs}
        self.partial = partial_runs(self.runs)
        """The names of runs that were asked too few of the items to be ranked among the others."""
        self.comparisons = compare_all(self.runs)
        for comparison in self.comparisons if self.only_found else ():
            comparison.significant = comparison.pair_accuracy_significant = False

    def __getitem__(self, name: str) -> RunMetrics:
        for run in self.runs:
            if run.name == name:
                return run
        raise PairsError(f"There is no run '{name}' in the report. {suggest(str(name), self.results)}")

    def __contains__(self, name: str) -> bool:
        return name in self.results

    @cached_property
    def ranked(self) -> list[RunMetrics]:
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
    def contenders(self) -> list[RunMetrics]:
        """The ranked runs that have answers, without the baselines unless there is nothing else."""
        scored = [run for run in self.ranked if run.items]
        return [run for run in scored if not run.baseline] or scored

    @cached_property
    def _comparison_of(self) -> dict[frozenset[str], Comparison]:
        return {frozenset((comparison.a, comparison.b)): comparison for comparison in self.comparisons}

    def comparison(self, a: str, b: str) -> Comparison:
        """Two different runs compared; differences are b minus a."""
        return oriented(self._comparison_of[frozenset((self[a].name, self[b].name))], a)

    @cached_property
    def tie_groups(self) -> list[list[str]]:
        """Two runs share a group exactly when they cannot be told apart. Partial runs are in none."""
        apart = {names for names, found in self._comparison_of.items() if found.significant or not found.items}
        return tie_groups([run.name for run in self.ranked if run.items and run.name not in self.partial], apart)

    @cached_property
    def pareto(self) -> dict[str, list[str]]:
        """For `cost` and `latency`: the complete runs on the Pareto front against accuracy, cheapest first."""
        return {
            axis: pareto_front(
                {
                    run.name: (getattr(run, name), run.accuracy or 0)
                    for run in self.contenders
                    if run.complete and getattr(run, name) is not None
                }
            )
            for axis, name in (("cost", "cost_per_task_usd"), ("latency", "latency_p50_ms"))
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
    def benchmark(self) -> Benchmark:
        return Benchmark(self.table, self.results, self.bins)

    @cached_property
    def shared_misses(self) -> list[str]:
        """The items that were put to at least one contender, and that none got right."""
        runs = [run.results for run in self.contenders]
        missed = np.any([run.scored for run in runs], axis=0) & ~np.any([run.right for run in runs], axis=0)
        return [self.table.ids[at] for at in np.flatnonzero(missed).tolist()]

    @cached_property
    def _pairs(self) -> list[Pair]:
        items = self.table.items
        return [Pair(items[a], items[b]) for a, b in zip(self.table.a.tolist(), self.table.b.tolist(), strict=True)]

    @cached_property
    def signed_off(self) -> int:
        """Pairs that a person accepted as they now stand."""
        if not any("signed_off" in item.extra for item in self.table.items):
            return 0
        return sum(pair.signed_off for pair in self._pairs)

    @cached_property
    def fingerprint(self) -> str:
        """Changes with any input, question, option or label, but not with the order of the items."""
        digest = sha256()
        for item in sorted(self.table.items, key=lambda item: item.id):
            shown = [item.id, item.pair_id, item.type, item.text, item.question, item.options, item.gold]
            digest.update(orjson.dumps(shown, default=list))
        return digest.hexdigest()[:12]

    @cached_property
    def edits(self) -> dict[str, Edit]:
        """By pair id."""
        return {pair.id: edit_between(pair.a.state, pair.b.state) for pair in self._pairs}

    @cached_property
    def edit_sizes(self) -> dict[str, dict[str, Accuracy]]:
        """By run, then by the number of words that the edit changes; smallest first."""
        slicing = slices.by_edit_size(self.table, (edit.size for edit in self.edits.values()))
        return {name: slices.accuracies(slicing, results) for name, results in self.results.items()}
