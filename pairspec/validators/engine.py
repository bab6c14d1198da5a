"""Runs the rules over a suite, and applies suppressions."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import get_args

from pairspec.core.errors import Problem
from pairspec.items.checks import CHECKS
from pairspec.items.edit import edit_between
from pairspec.items.item import Item
from pairspec.validators.findings import Finding
from pairspec.validators.private import quotable
from pairspec.validators.registry import Hit, Rule, Topic, all_rules
from pairspec.validators.suite import Case, Suite, case_name, ignored_by
from pairspec.validators.words import exact, without_escapes

Thresholds = Mapping[str, Mapping[str, float]]

MOST_DIFFS = 1000
_REFUSED_ON_LOADING = {check.__name__ for check in CHECKS}


class Linter:
    """Looks for errors at once, so that `suite.sound` is known before any model is asked about it."""

    def __init__(self, items: Sequence[Item], problems: Sequence[Problem], chosen: Thresholds) -> None:
        self.suite = Suite(items=items)
        self._chosen = chosen
        self._ignores = {case_name(case[0]): names for case in self.suite.cases if (names := ignored_by(case))}
        self._used: set[tuple[str, str]] = set()
        self._fired: dict[str, set[str]] = {}
        self._problems = _with_pairs(problems, self.suite.cases)
        malformed = {problem.pair_id for problem in self._problems} - {None}
        # Errors that are not shown are still looked for: the other rules rely on sound cases.
        self._errors = [
            (rule, hit)
            for rule in _rules_on("errors")
            for hit in rule.check(self.suite, **chosen.get(rule.name, {}))
            if not (rule.name == "missing-half" and hit.item.pair_id in malformed)
        ]
        self.suite.broken = {f"pair:{id}" for id in malformed} | {
            case_name(hit.item)
            for rule, hit in self._errors
            if rule.check.__name__ in _REFUSED_ON_LOADING or not self._suppressed(rule, hit.item)
        }

    def findings(self) -> list[Finding]:
        found = [
            Finding(problem.rule, "error", problem.message, problem.file, problem.line, problem.pair_id)
            for problem in self._problems
        ]
        for rule, hit in self._errors:
            if rule.name in self._chosen and not self._suppressed(rule, hit.item):
                found.append(_finding(rule, hit))
        for topic in get_args(Topic)[1:]:
            if topic == "suppressions":
                self.suite.idle_ignores = list(self._idle_ignores())
            for rule in sorted(_rules_on(topic), key=lambda rule: rule.unless is not None):
                if rule.name in self._chosen:
                    found += self._warnings(rule)
        return in_order(found)

    def _warnings(self, rule: Rule) -> Iterator[Finding]:
        fired, needless = self._fired.setdefault(rule.name, set()), self._fired.get(rule.unless or "", ())
        shown = 0
        for hit in rule.check(self.suite, **self._chosen[rule.name]):
            fired.add(name := case_name(hit.item))
            if not self._suppressed(rule, hit.item) and name not in needless:
                shown += 1
                yield _finding(rule, hit if shown <= MOST_DIFFS else hit._replace(compared=None))

    def _suppressed(self, rule: Rule, item: Item) -> bool:
        if rule.name not in self._ignores.get(case_name(item), ()):
            return False
        cases = self._family_members[item.family] if rule.topic == "families" else [case_name(item)]
        if not all(rule.name in self._ignores.get(name, ()) for name in cases):
            return False
        self._used.update((name, rule.name) for name in cases)
        return True

    @cached_property
    def _family_members(self) -> dict[str, list[str]]:
        return {family.name: [case_name(case[0]) for case, _ in family.cases] for family in self.suite.families}

    def _idle_ignores(self) -> Iterator[tuple[Item, str]]:
        if not self._ignores:
            return
        circles: dict[tuple[str, str | None], list[str]] = {}
        for item, *_ in self.suite.cases:
            for circle in {(item.file, None), (item.file, item.group)}:
                circles.setdefault(circle, []).append(case_name(item))
        earned = {
            (circle, rule)
            for circle, names in circles.items()
            for rule in frozenset.intersection(*(self._ignores.get(name, frozenset()) for name in names))
            if any((name, rule) in self._used for name in names)
        }
        judged = {name for name in self._chosen if all_rules()[name].topic in ("errors", "pairs", "families")}
        for item, *_ in self.suite.sound:
            for rule in sorted(self._ignores.get(case_name(item), frozenset()) & judged):
                shared = {((item.file, None), rule), ((item.file, item.group), rule)}
                if (case_name(item), rule) not in self._used and earned.isdisjoint(shared):
                    yield item, rule


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    """By topic and rule, then by place. Findings on labels stay in order of doubt."""
    rules = sorted(all_rules().values(), key=lambda rule: (get_args(Topic).index(rule.topic), rule.name != "schema"))
    ranks = {rule.name: (rank, rule.topic != "labels") for rank, rule in enumerate(rules)}

    def key(finding: Finding) -> tuple[int, str, int]:
        rank, by_place = ranks[finding.rule]
        return (rank, finding.file, finding.line or 0) if by_place else (rank, "", 0)

    return sorted(findings, key=key)


def merged(first: list[Finding], second: list[Finding]) -> list[Finding]:
    """What is found in both a spec and its items is reported once, in the spec."""

    def subject(finding: Finding) -> tuple[object, ...]:
        return finding.rule, finding.pair_id or finding.item_id or finding.family or (finding.file, finding.line)

    known = set(map(subject, first))
    return in_order([*first, *(finding for finding in second if subject(finding) not in known)])


def _rules_on(topic: Topic) -> list[Rule]:
    return [rule for rule in all_rules().values() if rule.topic == topic]


def _finding(rule: Rule, hit: Hit) -> Finding:
    item = hit.item
    pair_id, item_id = (None, None) if rule.topic in ("files", "families") else (item.pair_id, item.id)
    diff = _diff(*map(exact, hit.compared)) if hit.compared else None
    return Finding(rule.name, rule.severity, hit.message, item.file, item.line, pair_id, item_id, item.family, diff)


def _diff(before: str, after: str) -> str | None:
    """None where it might show a secret."""
    return edit_between(before, after).marked if quotable(without_escapes(f"{before} {after}")) else None


def _with_pairs(problems: Sequence[Problem], cases: Sequence[Case]) -> list[Problem]:
    """A row too broken to name its pair is taken for the partner of a lone half right beside it."""
    named = {problem.pair_id for problem in problems}
    if None not in named:
        return list(problems)
    by_file: dict[str, list[Item]] = {}
    for item in sorted((item for case in cases for item in case), key=lambda item: item.line or 0):
        by_file.setdefault(item.file, []).append(item)
    lone = {case[0].pair_id for case in cases if len(case) == 1} - named
    partners: dict[tuple[str, int | None], str | None] = {}
    for problem in problems:
        if problem.pair_id is None and problem.line and (problem.file, problem.line) not in partners:
            items = by_file.get(problem.file, [])
            at = bisect_right(items, problem.line, key=lambda item: item.line or 0)
            partner = next((item.pair_id for item in items[max(at - 1, 0) : at + 1] if item.pair_id in lone), None)
            partners[problem.file, problem.line] = partner
            lone.discard(partner)
    return [replace(one, pair_id=one.pair_id or partners.get((one.file, one.line))) for one in problems]
