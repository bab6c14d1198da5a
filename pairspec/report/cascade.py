"""A cheap model that passes its doubtful answers on to a strong one."""

from dataclasses import asdict, dataclass
from hashlib import sha256
from typing import Any, Literal

import numpy as np

from pairspec.analysis.intervals import Flags, Interval, Ints, difference_interval, share_interval
from pairspec.analysis.metrics import latency_percentiles
from pairspec.analysis.results import ItemTable, defined, mean
from pairspec.analysis.routing import FORCED, Routing
from pairspec.core.errors import PairsError
from pairspec.core.text import count
from pairspec.report import numbers as write
from pairspec.report.document import Block, Note, Section, table
from pairspec.report.model import Report
from pairspec.report.result import Result

Route = Literal["confidence", "answer"]

# Round numbers, so that the rule that is printed is exactly the rule that was chosen.
THRESHOLDS = np.array([*np.arange(1, 100) / 100, 0.995, 0.999, 0.9999, 1])


@dataclass(slots=True, kw_only=True)
class RoutingRule:
    """Unusable replies are always passed on, and so are those without probabilities when routing by confidence."""

    route: Route
    everything: bool
    threshold: float | None
    """Pass on when the top probability is below this."""
    answers: dict[str, list[str]]
    """By family: pass on when the answer is one of these."""
    text: str


@dataclass(slots=True, kw_only=True)
class Outcome:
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
    rule: RoutingRule | None = None


def _folds(items: ItemTable, folds: int) -> Ints:
    """Whole clusters, dealt out in an order that depends on their names alone."""
    order = sorted(range(items.clusters), key=lambda at: sha256(items.cluster_names[at].encode()).digest())
    return (np.argsort(order) % folds)[items.cluster]


class Cascade(Result):
    """`outcome` scores the routing on items that its rule was not chosen on; `rule` is then chosen on all of them."""

    title = "Cascade"

    def __init__(
        self, report: Report, *, route: Route | None, tolerance: float, max_escalated: float, folds: int
    ) -> None:
        self.report, self._table, self.warnings = report, report.table, report.warnings
        (self.cheap, self._cheap), (self.strong, self._strong) = report.results.items()
        self.tolerance, self.max_escalated, self.folds = tolerance, max_escalated, min(folds, report.clusters)
        if report.clusters < 2:
            raise PairsError("The items form one pair or group, so none is left to score a rule on. Add more.")
        rated = bool(report[self.cheap].items_with_probabilities)
        if route == "confidence" and not rated:
            raise PairsError(f"{self.cheap} gave no probabilities to route by. Route by `answer` instead.")
        self._fold = _folds(self._table, self.folds)
        nothing = np.zeros(len(self._table.items), bool)
        self.alone = [self._score(self.cheap, ~nothing, nothing), self._score(self.strong, nothing, ~nothing)]
        self.routes: dict[str, Outcome] = {}
        self._passed: dict[str, Flags] = {}
        if rated:
            self._try("confidence")
        self._try("answer")
        self.route: Route = route or ("confidence" if rated else "answer")
        self.outcome = self.routes[self.route]
        assert self.outcome.rule is not None
        self.rule = self.outcome.rule
        self.verdict = self._verdict()

    def _try(self, route: Route) -> None:
        cheap, labels = self._cheap, self._table.labels
        if route == "confidence":
            steps = np.searchsorted(THRESHOLDS, cheap.confidence, side="right")
            bucket = np.where(np.isnan(cheap.confidence), FORCED, steps)
        else:
            # Numbered by name, so that ties between answers do not depend on the order of the items.
            place = np.argsort(sorted(range(len(labels)), key=self._answer_name))
            bucket = np.where(cheap.usable, place[cheap.key], FORCED)
        gain = self._strong.right.astype(np.int64) - cheap.right
        routing = Routing(bucket, gain, route == "confidence", self.tolerance, self.max_escalated)
        everyone, counted = np.ones(len(gain), bool), self._table.counted
        self._passed[route] = routing.held_out(self._fold, counted)
        self.routes[route] = self._score(f"by {route}", everyone, self._passed[route])
        chosen = routing.choose(counted)
        self.routes[route].rule = self._rule(route, chosen, routing.passes(chosen))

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

    def _score(self, name: str, cheap_asked: Flags, passed: Flags) -> Outcome:
        items, cheap, strong = self._table, self._cheap, self._strong
        counted = items.counted
        right = np.where(passed, strong.right, cheap.right)
        gain = right.astype(np.int64) - strong.right
        # The strong model is asked only once the cheap one has answered, so both are paid and waited for.
        cost = np.where(cheap_asked, cheap.cost, 0) + np.where(passed, strong.cost, 0)
        latency = np.where(cheap_asked, cheap.latency, 0) + np.where(passed, strong.latency, 0)
        # Leaving out only the items of an untimed model would flatter the rest.
        untimed = any(
            used.any() and np.isnan(run.latency[used]).all() for run, used in ((cheap, cheap_asked), (strong, passed))
        )
        p50, p95 = (None, None) if untimed else latency_percentiles(latency)
        return Outcome(
            name=name,
            escalated=float(passed[counted].mean()),
            accuracy=float(right[counted].mean()),
            accuracy_ci=share_interval(*items.by_cluster(right, counted)),
            pair_accuracy=mean(items.both(right)),
            against_strong=float(gain[counted].mean()),
            against_strong_ci=difference_interval(*items.by_cluster(gain, counted)) if cheap_asked.any() else None,
            cost_per_task_usd=defined(cost[counted].mean()),
            latency_p50_ms=p50,
            latency_p95_ms=p95,
        )

    def _verdict(self) -> str:
        mixed, (cheap, strong) = self.outcome, self.alone
        if self.rule.everything:
            return f"No cascade helps: only passing on every item comes close enough to {self.strong}."
        if not self.rule.threshold and not self.rule.answers and not mixed.escalated:
            against = f"{write.percent(cheap.accuracy)} of items right against {write.percent(strong.accuracy)}"
            return f"The best rule passes nothing on to {self.strong}: {self.cheap} alone gets {against}."
        verdict = (
            f"Passing {write.percent(mixed.escalated)} of {self.cheap}'s answers on to {self.strong} gets "
            f"{write.percent(mixed.accuracy)} of items right, against {write.percent(cheap.accuracy)} for "
            f"{self.cheap} alone and {write.percent(strong.accuracy)} for {self.strong}."
        )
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
                write.per_million(each.cost_per_task_usd) if priced else "",
                *map(write.milliseconds, (each.latency_p50_ms, each.latency_p95_ms)),
            ]
            for each in outcomes
        ]
        columns = ["", "Passed on", "Items right", "95% CI", "Pairs right", "Per million", "p50", "p95"]
        against = (
            f"By {self.route}, against {self.strong} alone: {write.change(self.outcome.against_strong)} points "
            f"(95% CI {write.change_interval(self.outcome.against_strong_ci)})."
        )
        cap = f", and at most {self.max_escalated:.0%}" if self.max_escalated < 1 else ""
        method = (
            f"A rule passes on as few items as it can{cap}, aiming within {write.points(self.tolerance)} of "
            f"{self.strong}. Each of {self.folds} folds is scored by a rule chosen on the others."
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
        """One flat record for each item, as it was routed when its fold was held out."""
        rows = []
        for at, (item, passed) in enumerate(zip(self._table.items, self._passed[self.route].tolist(), strict=True)):
            key = (self._strong if passed else self._cheap).answers[at].key
            where = {"item_id": item.id, "pair_id": item.pair_id, "family": item.family, "fold": int(self._fold[at])}
            rows.append(where | {"escalated": passed, "gold": item.gold, "key": key, "right": key == item.gold})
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
