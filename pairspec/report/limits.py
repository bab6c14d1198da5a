"""What `--require` can name: a metric of the whole run, of one family or of one answer."""

from collections.abc import Mapping, Sequence
from math import isfinite
from typing import NamedTuple

import numpy as np

from pairspec.analysis.intervals import Flags
from pairspec.analysis.metrics import METRICS, Metric, RunMetrics
from pairspec.core.errors import PairsError
from pairspec.core.text import suggest
from pairspec.items.item import Item, Option
from pairspec.items.keys import match_key

GATED = {name: metric for name, metric in METRICS.items() if metric.better}
OF_AN_ANSWER = ("recall", "precision", "f1")
OF_A_FAMILY = ("accuracy", "pair_accuracy", "macro_f1", "same_answer")
# A limit is missed if a smaller share of the answers than this has the probabilities or latencies that it needs.
LEAST_COVERAGE = 0.9

GivenLimits = Mapping[str, float | Mapping[str, float]]
"""`{"recall": {"block": 0.99}}` is the same as `{"recall.block": 0.99}`."""


class Limit(NamedTuple):
    name: str
    metric: str
    bound: float
    family: str | None = None
    answer: str | None = None

    @property
    def declared(self) -> Metric:
        return GATED.get(self.metric) or Metric(better="higher")

    def scope(self, run: RunMetrics) -> Flags:
        """The items that count towards this limit's metric."""
        table, results = run.results.table, run.results
        in_scope = [self.family in (None, table.families[f]) and self.answer in (None, key) for f, key in table.labels]
        labels = np.array([*in_scope, False])  # A missing label or answer has the index -1.
        golds, said = labels[results.gold], labels[results.key]
        if self.answer is None:
            return np.array([self.family in (None, name) for name in table.families])[table.family]
        scope: Flags = {"recall": golds, "precision": said}.get(self.metric, golds | said)
        return scope

    def value(self, run: RunMetrics) -> float | None:
        if self.answer is None:
            holder = run if self.family is None else run.families.get(self.family)
            value: float | None = getattr(holder, self.metric, None)
            return value
        scope = self.scope(run) & run.results.scored
        right, size = int(run.results.right[scope].sum()), int(scope.sum())
        return None if not size else 2 * right / (size + right) if self.metric == "f1" else right / size

    def coverage(self, run: RunMetrics) -> tuple[int, int]:
        """How many answers have the data that the metric needs, such as a latency, and how many should have it."""
        results, needs = run.results, self.declared.needs
        if needs == "latencies":
            among, known = results.replied & results.table.distinct, ~np.isnan(results.latency)
        else:
            among, known = results.scored & results.usable, results.rated if needs else results.usable
            among = among & results.table.of_type("noul") if needs == "yes-or-no probabilities" else among
        return int((among & known).sum()), int(among.sum())


def parse_limits(limits: GivenLimits, items: Sequence[Item]) -> list[Limit]:
    """Raises if a limit names an unknown metric, family or answer, or if its bound is impossible."""
    flat: dict[str, float] = {}
    for name, given in limits.items():
        flat |= (
            {f"{name}.{part}": bound for part, bound in given.items()} if isinstance(given, Mapping) else {name: given}
        )
    parsed = [_parse(name, bound, items) for name, bound in flat.items()]
    for limit in parsed:
        name, bound, most = limit.name, limit.bound, limit.declared.most
        if not isinstance(bound, int | float) or not isfinite(bound) or bound < 0:
            raise PairsError(f"The limit on {name} should be a number from 0 up, not {bound!r}. Correct it.")
        if bound > most:
            raise PairsError(f"{name} is at most {most:g}. For {bound:g}%, write {bound / 100:g}.")
    return parsed


def _parse(name: str, bound: float, items: Sequence[Item]) -> Limit:
    metric, _, part = name.partition(".")
    if not part:
        if metric not in GATED:
            hint = f"Name the answer, as in {metric}.KEY." if metric in OF_AN_ANSWER else suggest(metric, GATED)
            raise PairsError(f"There is no metric '{metric}' to require. {hint}")
        return Limit(name, metric, bound)
    options: dict[str, set[tuple[Option, ...]]] = {}
    for item in items:
        options.setdefault(item.family, set()).add(item.options)
    if metric in OF_A_FAMILY:
        if part not in options:
            raise PairsError(f"{name} names no family. {suggest(part, options)}")
        return Limit(name, metric, bound, part)
    if metric not in OF_AN_ANSWER:
        hint = suggest(metric, [*OF_AN_ANSWER, *OF_A_FAMILY])
        raise PairsError(f"'{metric}' cannot be required of one answer or family. {hint}")

    def keys(*families: str) -> tuple[Option, ...]:
        return tuple({Option(key) for family in families for each in options[family] for key, _ in each})

    # A key or a family name may contain a dot, so try every way of reading `part` as KEY or FAMILY.KEY.
    readings = [
        (None, part),
        *((family, part[len(family) + 1 :]) for family in options if part.startswith(f"{family}.")),
    ]
    for family, typed in readings:
        if key := match_key(typed, keys(family) if family else keys(*options)):
            return Limit(name, metric, bound, family, key)
    raise PairsError(f"{name} names no answer. {suggest(readings[-1][1], sorted(key for key, _ in keys(*options)))}")
