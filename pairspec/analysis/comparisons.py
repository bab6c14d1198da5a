"""Runs set against each other."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from pairspec.analysis.intervals import Flags, Floats, Interval, difference_interval
from pairspec.analysis.metrics import RunMetrics
from pairspec.analysis.race import Sample
from pairspec.analysis.results import Results
from pairspec.analysis.sequential import Draws
from pairspec.analysis.significance import ALPHA, cluster_p, holm, mcnemar_p, sign_flip_p


@dataclass(slots=True, kw_only=True)
class Comparison:
    """Two runs on the items that both were asked. Differences are b minus a."""

    a: str
    b: str
    items: int
    both_right: int
    a_only: int
    b_only: int
    both_wrong: int
    changed: int
    """Items given different answers."""
    pairs: int
    pairs_fixed: int
    """Right in b and not in a."""
    pairs_broken: int
    accuracy_difference: float | None
    accuracy_difference_ci: Interval | None
    pair_accuracy_difference: float | None
    pair_accuracy_difference_ci: Interval | None
    mcnemar_p: float | None
    pair_p: float | None
    p: float | None
    """The p-value that decides. It is `pair_p`, or with groups the interval's p-value if that is larger."""
    holm_p: float | None
    """`p` after Holm's correction."""
    significant: bool
    pair_accuracy_p: float | None
    """The same test on pairs right, after Holm's correction."""
    pair_accuracy_significant: bool

    @property
    def winner(self) -> str | None:
        if not self.significant:
            return None
        return self.a if self.a_only > self.b_only else self.b


def cluster_gains(a: Results, b: Results) -> tuple[Floats, Floats]:
    """For each cluster: b's right items minus a's, and the number of items that both were asked."""
    return a.table.by_cluster(b.right.astype(np.int64) - a.right, a.scored & b.scored)


def compare_results(a_name: str, a: Results, b_name: str, b: Results) -> Comparison:
    """The comparison as if it were the only one made."""
    shared, shared_pairs = a.scored & b.scored, a.pair_asked & b.pair_asked
    items, pairs = int(shared.sum()), int(shared_pairs.sum())
    both_wrong, b_only, a_only, both_right = np.bincount((2 * a.right + b.right)[shared], minlength=4).tolist()
    pair_gain = b.pair_right.astype(np.int64) - a.pair_right
    broken, _, fixed = np.bincount(pair_gain[shared_pairs] + 1, minlength=3).tolist()
    gains, sizes = cluster_gains(a, b)
    grouped, pair_gains = a.table.grouped, a.table.by_cluster(pair_gain, shared_pairs, pairs=True)
    p = cluster_p(gains, sizes, grouped) if items else None
    pairs_p = cluster_p(*pair_gains, grouped) if pairs else None
    return Comparison(
        a=a_name,
        b=b_name,
        items=items,
        both_right=both_right,
        a_only=a_only,
        b_only=b_only,
        both_wrong=both_wrong,
        changed=int((shared & (a.key != b.key)).sum()),
        pairs=pairs,
        pairs_fixed=fixed,
        pairs_broken=broken,
        accuracy_difference=(b_only - a_only) / items if items else None,
        accuracy_difference_ci=difference_interval(gains, sizes, grouped) if items else None,
        pair_accuracy_difference=(fixed - broken) / pairs if pairs else None,
        pair_accuracy_difference_ci=(difference_interval(*pair_gains, grouped) if pairs else None),
        mcnemar_p=mcnemar_p(a_only, b_only) if items else None,
        pair_p=sign_flip_p(gains) if items and grouped else p,
        p=p,
        holm_p=p,
        significant=p is not None and p < ALPHA,
        pair_accuracy_p=pairs_p,
        pair_accuracy_significant=pairs_p is not None and pairs_p < ALPHA,
    )


def correct(family: Sequence[Comparison]) -> None:
    """Apply Holm's correction to comparisons that answer one question."""
    tested = [(comparison, comparison.p) for comparison in family if comparison.p is not None]
    for (comparison, _), adjusted in zip(tested, holm([p for _, p in tested]), strict=True):
        comparison.holm_p, comparison.significant = adjusted, adjusted < ALPHA
    tested = [(each, each.pair_accuracy_p) for each in family if each.pair_accuracy_p is not None]
    for (comparison, _), adjusted in zip(tested, holm([p for _, p in tested]), strict=True):
        comparison.pair_accuracy_p, comparison.pair_accuracy_significant = adjusted, adjusted < ALPHA


def revise_for_stopping(runs: Sequence[RunMetrics], comparisons: Sequence[Comparison], sample: Sample) -> None:
    """Replace the fixed-sample tests and intervals with ones that are valid whenever the run stopped."""
    results = {run.name: run.results for run in runs}

    def items(own: Results, among: Flags) -> Draws:
        return sample.draws(own.table, own.right, among)

    def pairs(own: Results, among: Flags) -> Draws:
        table, draws = own.table, items(own, among)
        values, whole = np.full(len(draws.values), np.nan), table.both(among)
        values[table.unit[table.a[whole]]] = own.pair_right[whole]
        return Draws(values, np.ones(len(values)), draws.first)

    def gaps(kind: Callable[[Results, Flags], Draws], found: Comparison) -> Draws:
        a, b = (kind(results[name], results[name].replied) for name in (found.a, found.b))
        return b._replace(values=b.values - a.values)

    for run in runs:
        own, run.accuracy_bootstrap_ci = run.results, None
        if run.items:
            run.accuracy_ci = _around(items(own, own.asked).share_interval(), run.accuracy)
        if run.pairs:
            run.pair_accuracy_ci = _around(pairs(own, own.asked).share_interval(), run.pair_accuracy)
    for found in comparisons:
        found.mcnemar_p = found.pair_p = None
        if found.items:
            draws = gaps(items, found)
            found.accuracy_difference_ci = _around(draws.interval(len(comparisons)), found.accuracy_difference)
            found.p, found.holm_p = draws.p(), draws.p(len(comparisons))
            found.significant = found.holm_p <= ALPHA
        if found.pairs:
            draws = gaps(pairs, found)
            bounds = draws.interval(len(comparisons))
            found.pair_accuracy_difference_ci = _around(bounds, found.pair_accuracy_difference)
            found.pair_accuracy_p = draws.p(len(comparisons))
            found.pair_accuracy_significant = found.pair_accuracy_p <= ALPHA


def _around(bounds: Interval, value: float | None) -> Interval:
    """Widens the bounds to hold the score shown, which differs a little: it counts failed calls as wrong."""
    return bounds if value is None else (min(bounds[0], value), max(bounds[1], value))


def luck_of_the_best(runs: Sequence[RunMetrics]) -> float:
    """If the runs are equally accurate, how much better than that the best of them is expected to look."""
    shared = np.all([run.results.scored for run in runs], axis=0)
    if not shared.any():
        return 0.0
    by_cluster = [run.results.table.by_cluster(run.results.right, shared) for run in runs]
    residuals = np.array([hits - hits.sum() / sizes.sum() * sizes for hits, sizes in by_cluster])
    residuals = (residuals - residuals.mean(axis=0)) / shared.sum()
    draws = np.random.default_rng(0).multivariate_normal(np.zeros(len(runs)), residuals @ residuals.T, 2000, "ignore")
    return float(draws.max(axis=1).mean())


def versions_differ(a: RunMetrics, b: RunMetrics) -> bool:
    """Whether two runs of one model may have been answered by different versions of it."""
    return a.model == b.model and (
        a.run.version != b.run.version or bool(a.served and b.served and a.served != b.served)
    )


def default_runs(runs: Sequence[RunMetrics]) -> dict[str, str]:
    """For each run under a prompt variant, the run in which the same version of its model had the default prompt."""
    defaults = sorted((run for run in runs if run.variant == "default"), key=lambda run: run.name != run.model)
    found = {
        run.name: next(
            (each.name for each in defaults if each.model == run.model and not versions_differ(run, each)), ""
        )
        for run in runs
        if run.variant != "default"
    }
    return {name: default for name, default in found.items() if default}


def partial_runs(runs: Sequence[RunMetrics]) -> set[str]:
    """The runs that were asked fewer than 90% as many items as the largest run."""
    most = max((run.items for run in runs), default=0)
    return {run.name for run in runs if run.items < 0.9 * most}


def compare_all(runs: Sequence[RunMetrics]) -> list[Comparison]:
    """Every two runs, in the order given.

    Holm's correction is applied separately to comparisons with a baseline, to each model's variants against its
    default, to comparisons with a partial run, and to the rest. So adding a baseline never changes a verdict.
    """
    default_of, partial = default_runs(runs), partial_runs(runs)
    comparisons = []
    families: dict[tuple[str, ...], list[Comparison]] = {}
    for a, b in combinations(runs, 2):
        if a.baseline or b.baseline:
            family: tuple[str, ...] = ("baselines",)
        elif default_of.get(a.name) == b.name or default_of.get(b.name) == a.name:
            family = ("variants", a.model)
        else:
            family = ("partial",) if partial & {a.name, b.name} else ("models",)
        comparisons.append(compare_results(a.name, a.results, b.name, b.results))
        families.setdefault(family, []).append(comparisons[-1])
    for members in families.values():
        correct(members)
    return comparisons


def oriented(comparison: Comparison, a: str) -> Comparison:
    """The comparison with the named run as `a`, so that differences are the other's gain over it."""
    if comparison.a == a:
        return comparison
    was = comparison

    def negated(interval: tuple[float, float] | None) -> tuple[float, float] | None:
        return None if interval is None else (-interval[1], -interval[0])

    return replace(
        was,
        a=was.b,
        b=was.a,
        a_only=was.b_only,
        b_only=was.a_only,
        pairs_fixed=was.pairs_broken,
        pairs_broken=was.pairs_fixed,
        accuracy_difference=was.accuracy_difference and -was.accuracy_difference,
        accuracy_difference_ci=negated(was.accuracy_difference_ci),
        pair_accuracy_difference=was.pair_accuracy_difference and -was.pair_accuracy_difference,
        pair_accuracy_difference_ci=negated(was.pair_accuracy_difference_ci),
    )
