"""Runs set against each other."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from pairspec.analysis.intervals import Floats, difference_interval
from pairspec.analysis.significance import ALPHA, holm, mcnemar_p, sign_flip_p
from pairspec.report.figures import Comparison, RunFigures
from pairspec.report.sheet import Marks


def cluster_gains(a: Marks, b: Marks) -> tuple[Floats, Floats]:
    """For each cluster: the items that b has right less those that a has, and the items that both were asked."""
    return a.sheet.by_cluster(b.right.astype(np.int64) - a.right, a.asked & b.asked)


def compare_marks(a_name: str, a: Marks, b_name: str, b: Marks) -> Comparison:
    """The comparison as if it were the only one made."""
    shared, shared_pairs = a.asked & b.asked, a.pair_asked & b.pair_asked
    items, pairs = int(shared.sum()), int(shared_pairs.sum())
    both_wrong, b_only, a_only, both_right = np.bincount((2 * a.right + b.right)[shared], minlength=4).tolist()
    pair_gain = b.pair_right.astype(np.int64) - a.pair_right
    broken, _, fixed = np.bincount(pair_gain[shared_pairs] + 1, minlength=3).tolist()
    gains, sizes = cluster_gains(a, b)
    pair_p = sign_flip_p(gains) if items else None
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
        accuracy_difference_ci=difference_interval(gains, sizes) if items else None,
        pair_accuracy_difference=(fixed - broken) / pairs if pairs else None,
        pair_accuracy_difference_ci=(
            difference_interval(*a.sheet.by_cluster(pair_gain, shared_pairs, pairs=True)) if pairs else None
        ),
        mcnemar_p=mcnemar_p(a_only, b_only) if items else None,
        pair_p=pair_p,
        holm_p=pair_p,
        significant=pair_p is not None and pair_p < ALPHA,
    )


def correct(family: Sequence[Comparison]) -> None:
    """Apply Holm's correction to comparisons that answer one question."""
    tested = [(comparison, comparison.pair_p) for comparison in family if comparison.pair_p is not None]
    for (comparison, _), adjusted in zip(tested, holm([p for _, p in tested]), strict=True):
        comparison.holm_p, comparison.significant = adjusted, adjusted < ALPHA


def default_runs(runs: Sequence[RunFigures]) -> dict[str, str]:
    """For each run under a prompt variant, the name of its model's run under the default prompt, if there is one."""
    defaults = {run.model: run.name for run in reversed(runs) if run.variant == "default"}
    defaults |= {run.model: run.name for run in runs if run.variant == "default" and run.name == run.model}
    return {run.name: defaults[run.model] for run in runs if run.variant != "default" and run.model in defaults}


def partial_runs(runs: Sequence[RunFigures]) -> set[str]:
    """Those asked under nine tenths as many items as the fullest."""
    most = max((run.items for run in runs), default=0)
    return {run.name for run in runs if run.items < 0.9 * most}


def compare_all(runs: Sequence[RunFigures], marks: Sequence[Marks]) -> list[Comparison]:
    """Each two runs, in the order given.

    Every comparison is corrected within one family: those with a baseline, one model's variants against its
    default, those with a partial run, or the rest. So a baseline never changes what is said of two models.
    """
    default_of, partial = default_runs(runs), partial_runs(runs)
    comparisons = []
    families: dict[tuple[str, ...], list[Comparison]] = {}
    for (a, a_marks), (b, b_marks) in combinations(zip(runs, marks, strict=True), 2):
        if a.baseline or b.baseline:
            family: tuple[str, ...] = ("baselines",)
        elif default_of.get(a.name) == b.name or default_of.get(b.name) == a.name:
            family = ("variants", a.model)
        else:
            family = ("partial",) if partial & {a.name, b.name} else ("models",)
        comparisons.append(compare_marks(a.name, a_marks, b.name, b_marks))
        families.setdefault(family, []).append(comparisons[-1])
    for members in families.values():
        correct(members)
    return comparisons


def facing(comparison: Comparison, a: str) -> Comparison:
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
