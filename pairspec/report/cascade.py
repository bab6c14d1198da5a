"""A cheap model that passes its doubtful answers on to a strong one."""

from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

import numpy as np

from pairspec.analysis.intervals import Flags, Interval, Ints, difference_interval, share_interval
from pairspec.analysis.metrics import latency_percentiles
from pairspec.analysis.results import defined, mean
from pairspec.analysis.routing import FORCED, Routing
from pairspec.analysis.thresholds import THRESHOLDS
from pairspec.core.errors import PairsError
from pairspec.core.text import count
from pairspec.report import numbers as write
from pairspec.report.document import Block, Note, Section, table
from pairspec.report.model import Report
from pairspec.report.result import Result

Route = Literal["confidence", "answer"]


@dataclass(slots=True, kw_only=True)
class RoutingRule:
    """When to pass an item on to the strong model.

    An unusable reply is always passed on. When routing by confidence, so is a reply without probabilities.
    """

    route: Route
    everything: bool
    """Every item goes to the strong model, and the cheap one is not asked."""
    threshold: float | None
    """Pass on when the top probability is below this."""
    answers: dict[str, list[str]]
    """For each family, the cheap model's answers that are passed on."""
    text: str


@dataclass(slots=True, kw_only=True)
class CascadeScores:
    """The scores of one routing rule, or of one model alone."""

    name: str
    escalated: float
    accuracy: float
    accuracy_ci: Interval
    pair_accuracy: float | None
    against_strong: float
    against_strong_ci: Interval | None
    cost_per_task_usd: float | None
    latency_p50_ms: float | None
    latency_p95_ms: float | None
    expected_cost: float | None
    """The cost of mistakes per task, if the settings have `mistake_costs`."""
    rule: RoutingRule | None = None
    fitted: "CascadeScores | None" = None
    """The rule's scores on the items that it was chosen on."""
    held_out: "CascadeScores | None" = None
    """The cross-validated scores: each fold is routed by a rule chosen on the other folds."""


_SCORES = ("accuracy", "accuracy_ci", "pair_accuracy", "against_strong", "against_strong_ci", "expected_cost")


class Cascade(Result):
    """`rule` is the routing rule to deploy, and `outcome` has its scores.

    A rule scores too well on the items that it was chosen on, so `outcome` gives the cross-validated accuracy whenever
    that is lower.
    """

    title = "Cascade"

    def __init__(
        self, report: Report, *, route: Route | None, tolerance: float | None, max_escalated: float, folds: int
    ) -> None:
        self.report, self._table, self.warnings = report, report.table, report.warnings
        (self.cheap, self._cheap), (self.strong, self._strong) = report.results.items()
        self.tolerance, self.max_escalated, self.folds = tolerance, max_escalated, min(folds, report.clusters)
        self._mistakes = [run.mistake_costs for run in report.runs]
        if report.clusters < 2:
            raise PairsError("Cross-validating a rule takes at least two pairs or groups, and there is one. Add more.")
        rated = bool(report[self.cheap].items_with_probabilities)
        if route == "confidence" and not rated:
            raise PairsError(f"{self.cheap} gave no probabilities to route by. Use the route `answer` instead.")
        self._fold = self._table.folds(self.folds)
        nothing = np.zeros(len(self._table.items), bool)
        self.alone = [self._score(self.cheap, ~nothing, nothing), self._score(self.strong, nothing, ~nothing)]
        self.routes: dict[str, CascadeScores] = {}
        self._passed: dict[str, Flags] = {}
        self._held_out: dict[str, Flags] = {}
        if rated:
            self._fit("confidence")
        self._fit("answer")
        self.route: Route = route or ("confidence" if rated else "answer")
        self.outcome = self.routes[self.route]
        assert self.outcome.rule is not None
        self.rule = self.outcome.rule
        self.verdict = self._verdict()

    def _fit(self, route: Route) -> None:
        cheap, labels = self._cheap, self._table.labels
        if route == "confidence":
            steps = np.searchsorted(THRESHOLDS, cheap.confidence, side="right")
            bucket = np.where(np.isnan(cheap.confidence), FORCED, steps)
        else:
            # Numbered by name, so that ties between answers do not depend on the order of the items.
            place = np.argsort(sorted(range(len(labels)), key=self._answer_name))
            bucket = np.where(cheap.usable, place[cheap.key], FORCED)
        gain = self._strong.right.astype(float) - cheap.right
        if self.tolerance is None:
            gain = self._mistakes[0] - self._mistakes[1] - np.nan_to_num(self._strong.price)
        routing = Routing(bucket, gain, route == "confidence", self.tolerance, self.max_escalated)
        everyone, counted = np.ones(len(gain), bool), self._table.counted
        chosen, name = routing.choose(counted), f"by {route}"
        self._passed[route] = routing.passes(chosen)
        self._held_out[route] = routing.held_out(self._fold, counted)
        fitted, held_out = (self._score(name, everyone, passed[route]) for passed in (self._passed, self._held_out))
        rule = self._rule(route, chosen, self._passed[route])
        if rule.everything:  # The cheap model is then not asked at all.
            fitted = held_out = replace(self.alone[1], name=name)
        worse = max(fitted, held_out, key=lambda each: (self.tolerance is None and each.expected_cost, -each.accuracy))
        scores = {score: getattr(worse, score) for score in _SCORES}
        self.routes[route] = replace(fitted, rule=rule, fitted=fitted, held_out=held_out, **scores)

    def _answer_name(self, label: int) -> tuple[str, str]:
        family, key = self._table.labels[label]
        return self._table.families[family], key

    def _rule(self, route: Route, chosen: Ints, passed: Flags) -> RoutingRule:
        rule = RoutingRule(route=route, everything=bool(passed.all()), threshold=None, answers={}, text="")
        if rule.everything:
            rule.text = f"Ask {self.strong} alone."
            return rule
        conditions = ["its reply is unusable"]
        if route == "confidence":
            if (self._cheap.usable & np.isnan(self._cheap.confidence)).any():
                conditions.append("it gives no probabilities")
            if len(chosen):
                rule.threshold = float(THRESHOLDS[chosen[-1]])
                conditions.append(f"its top probability is below {rule.threshold:g}")
        else:
            labels = np.unique(self._cheap.key[passed & self._cheap.usable]).tolist()
            for family, key in sorted(map(self._answer_name, labels)):
                rule.answers.setdefault(family, []).append(key)
            several = len(self._table.families) > 1
            if named := [" or ".join(keys) + f" in {family}" * several for family, keys in rule.answers.items()]:
                conditions.append(f"it answers {'; '.join(named)}")
        rule.text = f"Ask {self.cheap}. Ask {self.strong} instead if {', or if '.join(conditions)}."
        return rule

    def _score(self, name: str, cheap_asked: Flags, passed: Flags) -> CascadeScores:
        items, cheap, strong = self._table, self._cheap, self._strong
        counted = items.counted
        right = np.where(passed, strong.right, cheap.right)
        gain = right.astype(np.int64) - strong.right
        # The strong model is asked only once the cheap one has answered, so both are paid and waited for.
        cost = np.where(cheap_asked, cheap.price, 0) + np.where(passed, strong.price, 0)
        latency = np.where(cheap_asked, cheap.latency, 0) + np.where(passed, strong.latency, 0)
        # If either model has no latencies, percentiles over the remaining items would be misleading.
        untimed = any(
            used.any() and np.isnan(run.latency[used]).all() for run, used in ((cheap, cheap_asked), (strong, passed))
        )
        p50, p95 = (None, None) if untimed else latency_percentiles(latency)
        return CascadeScores(
            name=name,
            escalated=float(passed[counted].mean()),
            accuracy=float(right[counted].mean()),
            accuracy_ci=share_interval(*items.by_cluster(right, counted)),
            pair_accuracy=mean(items.both(right)),
            against_strong=float(gain[counted].mean()),
            against_strong_ci=difference_interval(*items.by_cluster(gain, counted), items.grouped)
            if cheap_asked.any()
            else None,
            cost_per_task_usd=defined(cost[items.distinct].mean()),
            latency_p50_ms=p50,
            latency_p95_ms=p95,
            expected_cost=mean(np.where(passed, *self._mistakes[::-1])[counted]) if self.report.scoring.costs else None,
        )

    def _verdict(self) -> str:
        mixed, (cheap, strong) = self.outcome, self.alone
        if self.rule.everything:
            return f"No cascade helps: the best rule passes every item on to {self.strong}."
        if not self.rule.threshold and not self.rule.answers and not mixed.escalated:
            against = f"{write.percent(cheap.accuracy)} of items right against {write.percent(strong.accuracy)}"
            return f"The best rule passes nothing on to {self.strong}: {self.cheap} alone gets {against}."
        verdict = (
            f"Passing {write.percent(mixed.escalated)} of {self.cheap}'s answers on to {self.strong} gets "
            f"{write.percent(mixed.accuracy)} of items right, against {write.percent(cheap.accuracy)} for "
            f"{self.cheap} alone and {write.percent(strong.accuracy)} for {self.strong}."
        )
        if mixed.expected_cost is not None:
            costs = [write.amount(each.expected_cost) for each in (mixed, cheap, strong)]
            verdict += f" Its mistakes cost {costs[0]} a task, against {costs[1]} and {costs[2]}."
        if mixed.cost_per_task_usd is not None and strong.cost_per_task_usd:
            share = mixed.cost_per_task_usd / strong.cost_per_task_usd
            verdict += f" It costs {share:.0%} of what {self.strong} does{', so it saves nothing' * (share >= 1)}."
        return verdict

    @property
    def incomplete(self) -> list[str]:
        return self.report.incomplete

    def sections(self, full: bool = True) -> list[Section]:
        outcomes = [self.alone[0], *self.routes.values(), self.alone[1]]
        priced = any(each.cost_per_task_usd is not None for each in outcomes)
        rows = [
            [
                each.name,
                write.percent(each.escalated) if each.rule else "",
                write.percent(each.accuracy),
                write.interval(each.accuracy_ci),
                write.percent(each.pair_accuracy),
                write.amount(each.expected_cost),
                write.per_million(each.cost_per_task_usd) if priced else "",
                *map(write.milliseconds, (each.latency_p50_ms, each.latency_p95_ms)),
            ]
            for each in outcomes
        ]
        columns = ["", "Passed on", "Items right", "95% CI", "Pairs right", "Mistakes", "Per million", "p50", "p95"]
        against = (
            f"By {self.route}, against {self.strong} alone: {write.change(self.outcome.against_strong)} points "
            f"(95% CI {write.change_interval(self.outcome.against_strong_ci)})."
        )
        cap = f" It may pass on at most {write.setting(self.max_escalated)} of the items." * (self.max_escalated < 1)
        if self.outcome.escalated > self.max_escalated:
            cap += " It exceeds that, because it always passes on a reply that it cannot use."
        fitted, held_out = self.outcome.fitted, self.outcome.held_out
        assert fitted and held_out
        if self.tolerance is None:
            goal = f"minimises the total cost of mistakes and of calls to {self.strong}"
            if self.alone[1].cost_per_task_usd is None:
                goal += ", which count as free because their price is unknown"
        else:
            within = write.points(self.tolerance)
            goal = f"passes on as few items as it can while aiming to stay within {within} of {self.strong}'s accuracy"
        method = (
            f"The rule {goal}.{cap} It gets {write.percent(fitted.accuracy)} right on the items that it was chosen on, "
            f"and {write.percent(held_out.accuracy)} under {self.folds}-fold cross-validation. "
            "The table shows the worse of the two."
        )
        rules: list[Block] = [self.rule.text]
        for route, other in self.routes.items():
            if route != self.route and other.rule:
                rules.append(
                    Note(f"By {route}: {other.rule.text}" if full else f"--route {route} gives the other rule.")
                )
        sections = [
            Section("verdict", "", [self.verdict]),
            Section("notes", "Notes", [*self.incomplete, *self.report.notes]),
            Section("rule", "Rule to deploy", rules),
            Section(
                "scores", f"Scores on {count(self.report.items, 'item')}", [table(columns, rows), against, Note(method)]
            ),
        ]
        return [section for section in sections if section.blocks]

    def rows(self) -> list[dict[str, Any]]:
        """One flat record for each item, as the rule routes it."""
        rows = []
        for at, (item, passed) in enumerate(zip(self._table.items, self._passed[self.route].tolist(), strict=True)):
            answering = self._strong if passed else self._cheap
            key = answering.answers.row(at).key
            where = {"item_id": item.id, "pair_id": item.pair_id, "family": item.family, "fold": int(self._fold[at])}
            right = bool(answering.right[at]) if item.gold else None
            where["escalated_held_out"] = bool(self._held_out[self.route][at])
            rows.append(where | {"escalated": passed, "gold": item.gold, "key": key, "right": right})
        return rows

    def _content(self, full: bool) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "items": self.report.items,
            "pairs": self.report.pairs,
            "route": self.route,
            "folds": self.folds,
            "tolerance": self.tolerance,
            "max_escalated": self.max_escalated,
            **asdict(self.outcome),
            "cheap": self.alone[0],
            "strong": self.alone[1],
            "routes": self.routes,
            "notes": [*self.incomplete, *self.report.notes],
        }
