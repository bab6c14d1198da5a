"""A run's metrics. Each is declared once, here; the JSON, the gates and the report's tables all follow from that."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property
from math import inf
from statistics import fmean
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np

from pairspec.analysis import slices
from pairspec.analysis.calibration import Bin, calibration_error, error_if_calibrated, reliability
from pairspec.analysis.confusion import answer_metrics
from pairspec.analysis.intervals import Floats, Interval, bootstrap_interval, totals
from pairspec.analysis.ranking import risk_at, risk_curve
from pairspec.analysis.results import Results, defined, mean
from pairspec.analysis.scores import (
    Accuracy,
    FamilyMetrics,
    Invariance,
    RerunNoise,
    ScoreMetrics,
    YesNoMetrics,
)
from pairspec.analysis.scoring import Scoring
from pairspec.analysis.thresholds import Threshold, thresholds
from pairspec.core.text import iso_time
from pairspec.items.answers import Run

T = TypeVar("T")
Unit = Literal["percent", "amount", "interval", "decimal", "whole", "milliseconds", "per_million"]
CURVE_POINTS = 40


class Metric(NamedTuple):
    table: str = ""
    """The report's table that has a column for it, if any. Columns stand in the order declared."""
    heading: str = ""
    unit: Unit = "percent"
    brief: bool = True
    """Whether the short report has that column too."""
    better: Literal["higher", "lower"] | None = None
    """Set where a gate may put a floor or a ceiling on it."""
    most: float = 1
    needs: Literal["probabilities", "yes-or-no probabilities", "latencies"] | None = None
    """What it is computed from, if some answers may lack that."""


METRICS: dict[str, Metric] = {}


def metric(*column: Any, **settings: Any) -> Callable[[Callable[["RunMetrics"], T]], cached_property[T]]:
    """Takes the fields of `Metric`. The method's name is the JSON key, and it is worked out on first use."""

    def declare(compute: Callable[["RunMetrics"], T]) -> cached_property[T]:
        METRICS[compute.__name__] = Metric(*column, **settings)
        return cached_property(compute)

    return declare


class RunMetrics:
    """One run's scores, as attributes. Shares are fractions, and what is undefined is None."""

    def __init__(self, run: Run, scoring: Scoring, found: Scoring | None = None) -> None:
        self.on_found: RunMetrics | None = RunMetrics(run, found) if found else None
        self.run, self.results, self._scoring = run, Results(scoring.table, run.answers), scoring
        self.name, self.model, self.variant = run.name, run.model, run.variant
        self._overall = Accuracy(**scoring.overall.score(self.results).get("all", slices.accuracy_fields()))

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("name", "model", "variant", *METRICS)}

    def __repr__(self) -> str:
        return f"<{self.name}: accuracy {self.accuracy}, pair_accuracy {self.pair_accuracy}>"

    @metric()
    def items(self) -> int:
        """The labelled items that it was asked. An original with several edits counts once."""
        return self._overall.items

    @metric()
    def pairs(self) -> int:
        return self._overall.pairs

    @metric()
    def items_right(self) -> int:
        return self._overall.items_right

    @metric()
    def pairs_right(self) -> int:
        return self._overall.pairs_right

    @metric("leaderboard", "Pairs", better="higher")
    def pair_accuracy(self) -> float | None:
        return self._overall.pair_accuracy

    @metric("leaderboard", "95% CI", "interval")
    def pair_accuracy_ci(self) -> Interval | None:
        return self._overall.pair_accuracy_ci

    @metric("leaderboard", "Items", better="higher")
    def accuracy(self) -> float | None:
        return self._overall.accuracy

    @metric("leaderboard", "95% CI", "interval")
    def accuracy_ci(self) -> Interval | None:
        return self._overall.accuracy_ci

    @metric("leaderboard", "Same answer", better="lower")
    def same_answer(self) -> float | None:
        return self._overall.same_answer

    @metric("leaderboard", "Macro F1", better="higher")
    def macro_f1(self) -> float | None:
        return fmean(family.macro_f1 for family in self.families.values()) if self.families else None

    @metric("leaderboard", "Mistakes, per task", "amount", better="lower", most=inf)
    def expected_cost(self) -> float | None:
        """What mistakes cost per task, by the `mistake_costs` in the settings."""
        return mean(self.mistake_costs[self.results.scored]) if self._scoring.costs else None

    @cached_property
    def mistake_costs(self) -> Floats:
        return self._scoring.costs.by_item(self.results) if self._scoring.costs else np.zeros(len(self.results.right))

    @metric("counts", "Bootstrap 95% CI", "interval")
    def accuracy_bootstrap_ci(self) -> Interval | None:
        results = self.results
        return bootstrap_interval(*results.table.by_cluster(results.right, results.scored)) if self.items else None

    @metric("counts", "Chance")
    def chance(self) -> float | None:
        return mean(self.results.table.chance[self.results.scored])

    @metric()
    def probe(self) -> Literal["options_only", "rotated"] | None:
        """Which memorisation probe this run is, if any. A custom variant can be one too."""
        if self.variant == "options_only" or self.run.prompt.get("withhold_input"):
            return "options_only"
        return "rotated" if self.variant == "rotated" or self.run.prompt.get("order") == "rotated" else None

    @metric()
    def baseline(self) -> bool:
        """A shortcut, or a probe with the input withheld. It stays out of the verdict, shared misses and gates."""
        return self.run.baseline or self.probe == "options_only"

    @metric()
    def complete(self) -> bool:
        return bool(self.results.replied[self._due].all()) and (self.on_found is None or self.on_found.complete)

    @metric()
    def missing(self) -> int:
        """Items never asked."""
        return int((~self.results.asked[self._due]).sum())

    @cached_property
    def _due(self) -> list[int] | slice:
        """The items that it was to be asked: all but its worked examples."""
        left_out = self.run.left_out
        return [at for at, id in enumerate(self.results.table.ids) if id not in left_out] if left_out else slice(None)

    @metric(better="lower")
    def unusable(self) -> float | None:
        return mean(~self.results.usable[self.results.asked & self.results.table.distinct])

    @metric()
    def unusable_kinds(self) -> dict[str, int]:
        results, answers = self.results, self.results.answers
        unusable = answers.columns["status"][results.asked & results.table.distinct & ~results.usable].tolist()
        return {str(answers.texts[code]): times for code, times in Counter(unusable).most_common()}

    @cached_property
    def _stated(self) -> Floats:
        return self.results.confidence[self.results.rated]

    @metric()
    def items_with_probabilities(self) -> int:
        return len(self._stated)

    @metric()
    def reliability(self) -> list[Bin]:
        return reliability(self._stated, self.results.right[self.results.rated], self._scoring.bins)

    @metric("confidence", "ECE", "decimal", better="lower", needs="probabilities")
    def ece(self) -> float | None:
        return calibration_error(self.reliability) if self.reliability else None

    @metric("confidence", "If calibrated", "decimal")
    def ece_if_calibrated(self) -> float | None:
        return error_if_calibrated(self._stated, self._scoring.bins) if self.reliability else None

    @metric("confidence", "Brier", "decimal", better="lower", most=2, needs="probabilities")
    def brier(self) -> float | None:
        error = mean(self.results.brier) if self.reliability else None
        return None if error == inf else error

    @cached_property
    def _risk(self) -> Floats:
        # Replies without probabilities rank last, so that full coverage is the run's accuracy.
        results = self.results
        return risk_curve(np.nan_to_num(results.confidence[results.scored], nan=-1), results.right[results.scored])

    @metric("confidence", "Surest 80%", better="higher", needs="probabilities")
    def accuracy_at_80(self) -> float | None:
        return 1 - risk_at(self._risk, 0.8) if self.reliability else None

    @metric("confidence", "Surest 50%", better="higher", needs="probabilities")
    def accuracy_at_50(self) -> float | None:
        return 1 - risk_at(self._risk, 0.5) if self.reliability else None

    @metric("confidence", "AURC", "decimal", better="lower", needs="probabilities")
    def aurc(self) -> float | None:
        return float(self._risk.mean()) if self.reliability else None

    @metric()
    def risk_coverage(self) -> list[tuple[float, float]]:
        """(coverage, error rate) points."""
        size = self.items if self.reliability else 0
        kept = sorted({-(-size * step // CURVE_POINTS) for step in range(1, CURVE_POINTS + 1)} - {0})
        return [(each / size, float(self._risk[each - 1])) for each in kept]

    @metric()
    def thresholds(self) -> list[Threshold] | None:
        return thresholds(self.results) if self.reliability else None

    @metric("confidence", "Mass on options", brief=False)
    def option_mass(self) -> float | None:
        """The mean share of next-token probability that fell on the options."""
        return self._mean_of("mass") if self.reliability else None

    @metric()
    def cost_usd(self) -> float | None:
        return defined(self.results.cost[self.results.table.distinct].sum()) if self._replies else None

    @metric("cost", "Per million tasks", "per_million", better="lower", most=inf)
    def cost_per_task_usd(self) -> float | None:
        return None if self.cost_usd is None else self.cost_usd / self._replies

    @metric("cost", "Per million right", "per_million", brief=False)
    def cost_per_right_usd(self) -> float | None:
        if self.cost_usd is None or not self.items_right:
            return None
        return float(self.results.cost[self.results.scored].sum()) / self.items_right

    @metric("cost", "Latency p50", "milliseconds", better="lower", most=inf, needs="latencies")
    def latency_p50_ms(self) -> float | None:
        return latency_percentiles(self.results.latency)[0]

    @metric("cost", "p95", "milliseconds", better="lower", most=inf, needs="latencies")
    def latency_p95_ms(self) -> float | None:
        return latency_percentiles(self.results.latency)[1]

    @metric("cost", "Tokens in", "whole", brief=False)
    def input_tokens(self) -> float | None:
        """The mean per task."""
        return self._mean_of("input_tokens")

    @metric("cost", "Tokens out", "whole", brief=False)
    def output_tokens(self) -> float | None:
        return self._mean_of("output_tokens")

    @property
    def _replies(self) -> int:
        return int((self.results.replied & self.results.table.distinct).sum())

    def _mean_of(self, amount: str) -> float | None:
        return mean(self.results.amounts(amount)[self.results.table.distinct])

    @metric()
    def yes_no(self) -> YesNoMetrics | None:
        return self._scoring.yes_no.score(self.run.answers, self._scoring.bins) if self._scoring.yes_no else None

    @metric(better="higher")
    def f1(self) -> float | None:
        return self.yes_no.f1 if self.yes_no else None

    @metric(better="higher")
    def micro_f1(self) -> float | None:
        return self.yes_no.micro_f1 if self.yes_no else None

    @metric(better="higher", needs="yes-or-no probabilities")
    def auroc(self) -> float | None:
        return self.yes_no.auroc if self.yes_no else None

    @metric(better="higher", needs="yes-or-no probabilities")
    def auprc(self) -> float | None:
        return self.yes_no.auprc if self.yes_no else None

    @metric()
    def score(self) -> ScoreMetrics | None:
        return self._scoring.levels.score(self.results) if self._scoring.levels else None

    @metric("score", "Spearman", "decimal", better="higher")
    def spearman(self) -> float | None:
        return self.score.spearman if self.score else None

    @metric("score", "Mean error, levels", "decimal", better="lower", most=inf)
    def mae(self) -> float | None:
        return self.score.mae if self.score else None

    @metric("score", "Pairs ordered", better="higher")
    def pairs_ordered(self) -> float | None:
        return self.score.pairs_ordered if self.score else None

    @metric()
    def invariance(self) -> Invariance | None:
        return slices.invariance(self.results)

    @metric(better="higher")
    def held(self) -> float | None:
        """Among pairs that must agree, the share that got one answer for both halves."""
        return self.invariance.held if self.invariance else None

    @metric()
    def found(self) -> Accuracy | None:
        """Its scores on the items that were chosen for failing a model in the report, which other scores leave out."""
        return None if self.on_found is None else self.on_found._overall

    @metric(better="higher")
    def found_accuracy(self) -> float | None:
        return self.on_found.accuracy if self.on_found else None

    @metric(better="higher")
    def found_pair_accuracy(self) -> float | None:
        return self.on_found.pair_accuracy if self.on_found else None

    @metric(better="higher")
    def found_held(self) -> float | None:
        return self.on_found.held if self.on_found else None

    @metric()
    def rerun_noise(self) -> RerunNoise | None:
        first, changes, changed, compared = self.results, [], 0, 0
        for answers in self.run.repeats:
            again = Results(first.table, answers)
            both = first.replied & again.replied & first.table.distinct
            if both.any():
                changes.append(mean((again.right.astype(float) - first.right)[both & first.scored]) or 0.0)
                changed += int((again.key != first.key)[both].sum())
                compared += int(both.sum())
        return (
            RerunNoise(repeats=len(changes), changed=changed / compared, accuracy_changes=changes) if changes else None
        )

    @metric()
    def families(self) -> dict[str, FamilyMetrics]:
        answers, table, scored = answer_metrics(self.results), self.results.table, self.results.scored
        guessed = dict(zip(table.families, totals(table.family, table.chance * scored).tolist(), strict=True))
        return {
            name: FamilyMetrics(
                **fields,
                majority_baseline=max(answer.gold for answer in answers[name].values()) / fields["items"],
                chance=guessed[name] / fields["items"],
                macro_f1=fmean(answer.f1 for answer in answers[name].values()),
                answers=dict(sorted(answers[name].items())),
            )
            for name, fields in sorted(self._scoring.families.score(self.results).items())
            if fields["items"]
        }

    @metric()
    def difficulty(self) -> dict[str, Accuracy]:
        return slices.accuracies(self._scoring.difficulty, self.results)

    @metric()
    def edits(self) -> dict[str, Accuracy]:
        """By kind of edit."""
        return slices.accuracies(self._scoring.edits, self.results)

    @metric()
    def by(self) -> dict[str, dict[str, Accuracy]]:
        """By field, then by value."""
        return {field: slices.accuracies(slicing, self.results) for field, slicing in self._scoring.fields.items()}

    @metric()
    def served(self) -> list[str]:
        return sorted(self.results.answers.distinct("served"))

    @metric()
    def first_answer_at(self) -> str | None:
        """ISO 8601, in UTC."""
        return iso_time(defined(np.fmin.reduce(self.results.amounts("at"))))

    @metric()
    def last_answer_at(self) -> str | None:
        return iso_time(defined(np.fmax.reduce(self.results.amounts("at"))))

    @metric()
    def prompt(self) -> dict[str, Any]:
        return self.run.prompt

    @metric()
    def price(self) -> dict[str, float] | None:
        return self.run.price


def latency_percentiles(latency: Floats) -> list[float | None]:
    """p50 and p95 of those that are known."""
    timed = latency[~np.isnan(latency)]
    return list(np.percentile(timed, [50, 95]).tolist()) if len(timed) else [None, None]
