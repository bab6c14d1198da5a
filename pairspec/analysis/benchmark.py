"""A benchmark's figures: each data set's own headline metric, and calibration pooled over the data sets."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from math import nan
from typing import NamedTuple

import numpy as np

from pairspec.analysis.calibration import calibration_error, reliability
from pairspec.analysis.intervals import TAIL, Flags, Floats, Interval, Ints, ratio, share_interval, totals
from pairspec.analysis.question_types import gold_level_of, members_by_code, weighted_level
from pairspec.analysis.ranking import auroc, average_precision, f1, spearman
from pairspec.analysis.results import ItemTable, Results, encode, mean, mean_of_defined
from pairspec.items.item import QuestionType

RESAMPLES = 500
FEWEST_CLUSTERS = 10


class _Answers:
    """One run's answers to one data set. A metric takes the rows to use; a bootstrap sample repeats some."""

    def __init__(self, results: Results, at: Ints) -> None:
        self._at, self._results = at, results
        self._items = [results.table.items[place] for place in at.tolist()]
        self.right, self.usable = results.right[at], results.usable[at]
        self.cluster = np.unique(results.table.cluster[at], return_inverse=True)[1]

    def field(self, name: str) -> Ints:
        return encode(str(item.extra.get(name, "")) for item in self._items)[0]

    @cached_property
    def label(self) -> Ints:
        return self.field("label")

    @cached_property
    def source(self) -> Ints:
        return self.field("source")

    @cached_property
    def truth(self) -> Flags:
        return np.array([item.gold == "yes" for item in self._items])

    @cached_property
    def said_yes(self) -> Flags:
        """An unusable reply is wrong, so it stands as the opposite of the truth."""
        said: Flags = self.truth == self.right
        return said

    @cached_property
    def p_yes(self) -> Floats:
        return self._results.p_yes[self._at]

    @cached_property
    def level(self) -> Floats:
        return np.array(list(map(weighted_level, self._items, map(self._results.answers.row, self._at))), float)

    @cached_property
    def gold_level(self) -> Floats:
        return np.array(list(map(gold_level_of, self._items)), float)

    @cached_property
    def group_spearman(self) -> Floats:
        """A row for each group and a column for each label; NaN where either side is constant."""
        found = np.full((self.cluster.max() + 1, self.label.max() + 1), nan)
        known = np.flatnonzero(self.usable)
        for own in _parts(self.cluster * found.shape[1] + self.label, known):
            if (value := spearman(self.gold_level[own], self.level[own])) is not None:
                found[self.cluster[own[0]], self.label[own[0]]] = value
        return found

    @cached_property
    def in_scope_accuracy(self) -> float | None:
        outside = [item.extra.get("out_of_scope") for item in self._items]
        inside = [key is not None and item.gold != str(key) for item, key in zip(self._items, outside, strict=True)]
        return mean(self.right[np.array(inside, bool)])

    @cached_property
    def calibration(self) -> tuple[Floats, Flags, Flags]:
        """The stated probability, what happened, and whether it is P(yes). Scores state none."""
        types = np.array([item.type for item in self._items])
        noul = types == "noul"
        stated = np.where(noul, self.p_yes, self._results.confidence[self._at])
        known = ~np.isnan(stated) & (types != "score")
        return stated[known], np.where(noul, self.truth, self.right)[known], noul[known]


def _parts(code: Ints, at: Ints) -> list[Ints]:
    """The rows in `at`, grouped by their code."""
    return [at[members] for members in members_by_code(code[at]) if len(members)] if len(at) else []


def _f1(answers: _Answers, at: Ints) -> float | None:
    return f1(answers.truth[at], answers.said_yes[at])


def _macro_f1(answers: _Answers, at: Ints) -> float | None:
    """A label that is neither true nor predicted counts as 0."""
    label, truth, said = answers.label[at], answers.truth[at], answers.said_yes[at]
    scores = ratio(2 * totals(label, truth & said), totals(label, truth) + totals(label, said))
    return float(np.nan_to_num(scores)[np.bincount(label) > 0].mean())


def _over_labels(score: Callable[[Flags, Floats], float | None], answers: _Answers, at: Ints) -> float | None:
    rated = at[~np.isnan(answers.p_yes[at])]
    return mean_of_defined(score(answers.truth[own], answers.p_yes[own]) for own in _parts(answers.label, rated))


def _balanced_accuracy(answers: _Answers, at: Ints) -> float | None:
    """Within each source, the mean recall of the answers that are right there."""
    cell, cells = 2 * answers.source[at] + answers.truth[at], 2 * (int(answers.source.max()) + 1)
    recalls = ratio(totals(cell, answers.right[at], cells), np.bincount(cell, minlength=cells))
    return mean_of_defined(map(mean, recalls.reshape(-1, 2)))


def _spearman(answers: _Answers, at: Ints) -> float | None:
    parts = _parts(answers.label, at[answers.usable[at]])
    return mean_of_defined(spearman(answers.gold_level[own], answers.level[own]) for own in parts)


def _spearman_in_groups(answers: _Answers, at: Ints) -> float | None:
    times = np.bincount(answers.cluster[at], minlength=len(answers.group_spearman)) / np.bincount(answers.cluster)
    known = ~np.isnan(answers.group_spearman)
    return mean_of_defined(ratio(times @ np.nan_to_num(answers.group_spearman), times @ known).tolist())


class HeadlineMetric(NamedTuple):
    title: str
    score: Callable[[_Answers, Ints], float | None]
    type: QuestionType | None = None
    """The only items that it is defined on."""
    multi_label: bool = False


HEADLINES = {
    "accuracy": HeadlineMetric("accuracy", lambda answers, at: mean(answers.right[at])),
    "f1": HeadlineMetric("F1", _f1, "noul"),
    "macro_f1": HeadlineMetric("macro F1", _macro_f1, "noul", multi_label=True),
    "micro_f1": HeadlineMetric("micro F1", _f1, "noul", multi_label=True),
    "mean_auprc": HeadlineMetric("mean AUPRC", partial(_over_labels, average_precision), "noul", multi_label=True),
    "mean_balanced_accuracy": HeadlineMetric("bal. acc.", _balanced_accuracy, "noul"),
    "spearman": HeadlineMetric("rho", _spearman, "score"),
    "spearman_in_groups": HeadlineMetric("group rho", _spearman_in_groups, "score"),
}


@dataclass(slots=True, kw_only=True)
class DataSetScore:
    """One run on one data set."""

    items: int = 0
    """How many of the headline metric's items it was asked."""
    left_out: int = 0
    """How many of those a rank metric cannot use: unusable replies, and for AUPRC any without a probability."""
    value: float | None = None
    ci: Interval | None = None
    ece: float | None = None
    mean_auroc: float | None = None
    mean_auprc: float | None = None
    in_scope_accuracy: float | None = None


@dataclass(slots=True, kw_only=True)
class DataSet:
    name: str
    metric: str
    examples: int
    items: int
    """How many items the headline metric is based on."""
    runs: dict[str, DataSetScore]


@dataclass(slots=True, kw_only=True)
class Pooled:
    data_sets: int
    items: int
    ece: float


class Benchmark:
    """Scores the items that have the fields `data_set` and `headline`."""

    def __init__(self, table: ItemTable, runs: dict[str, Results], bins: int) -> None:
        self._bins = bins
        self._stated: dict[tuple[str, str], list[tuple[Floats, Flags]]] = {}
        members: dict[str, list[int]] = {}
        for at, item in enumerate(table.items):
            if "data_set" in item.extra and table.counted[at]:
                members.setdefault(str(item.extra["data_set"]), []).append(at)
        self.data_sets = [each for name, at in members.items() for each in self._data_set(name, table, at, runs)]
        self.pooled: dict[str, dict[str, Pooled]] = {}
        """By run, then by `choice`, `yes_no` or `multi_label`."""
        for (run, kind), parts in self._stated.items():
            stated, happened = map(np.concatenate, zip(*parts, strict=True))
            ece = calibration_error(reliability(stated, happened, bins))
            self.pooled.setdefault(run, {})[kind] = Pooled(data_sets=len(parts), items=len(stated), ece=ece)

    def _data_set(self, name: str, table: ItemTable, members: list[int], runs: dict[str, Results]) -> list[DataSet]:
        """One entry for each headline metric that the data set's items name."""
        headed: dict[str, list[int]] = {}
        for at in members:
            item = table.items[at]
            if (key := str(item.extra.get("headline"))) in HEADLINES and HEADLINES[key].type in (None, item.type):
                headed.setdefault(key, []).append(at)
        whole = np.array(members)
        for run, results in runs.items() if headed else ():
            stated, happened, noul = _Answers(results, whole[results.asked[whole]]).calibration
            tagging = any(HEADLINES[key].multi_label for key in headed)
            for kind, own in (("choice", ~noul), ("multi_label" if tagging else "yes_no", noul)):
                if own.any():
                    self._stated.setdefault((run, kind), []).append((stated[own], happened[own]))
        return [
            DataSet(
                name=name,
                metric=key,
                examples=max(Counter(str(table.items[place].extra.get("label")) for place in at).values()),
                items=len(at),
                runs={run: self._score(key, results, np.array(at)) for run, results in runs.items()},
            )
            for key, at in headed.items()
        ]

    def _score(self, key: str, results: Results, members: Ints) -> DataSetScore:
        if not len(asked := members[results.asked[members]]):
            return DataSetScore()
        metric, answers, every = HEADLINES[key], _Answers(results, asked), np.arange(len(asked))
        score = DataSetScore(items=len(asked), value=metric.score(answers, every))
        if key == "accuracy":
            score.ci = share_interval(
                totals(answers.cluster, answers.right), np.bincount(answers.cluster).astype(float)
            )
            score.in_scope_accuracy = answers.in_scope_accuracy
        elif score.value is not None:
            score.ci = _bootstrap(partial(metric.score, answers), answers.cluster)
        if key == "mean_auprc" or metric.type == "score":
            score.left_out = int((np.isnan(answers.p_yes) if metric.type == "noul" else ~answers.usable).sum())
        stated, happened, noul = answers.calibration
        if len(stated):
            score.ece = calibration_error(reliability(stated, happened, self._bins))
        if len(noul) and noul.all():
            score.mean_auroc = _over_labels(auroc, answers, every)
            score.mean_auprc = _over_labels(average_precision, answers, every)
        return score


def _bootstrap(score: Callable[[Ints], float | None], cluster: Ints) -> Interval | None:
    """The percentile interval from resampling whole clusters; None with too few clusters, or no variation."""
    if (clusters := int(cluster.max()) + 1) < FEWEST_CLUSTERS:
        return None
    generator, every = np.random.default_rng(0), np.arange(len(cluster))
    draws = (np.bincount(generator.integers(clusters, size=clusters), minlength=clusters) for _ in range(RESAMPLES))
    values = [value for times in draws if (value := score(np.repeat(every, times[cluster]))) is not None]
    if not values:
        return None
    low, high = np.quantile(values, [TAIL, 1 - TAIL])
    return (float(low), float(high)) if high - low > 1e-9 else None
