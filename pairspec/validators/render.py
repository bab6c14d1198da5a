"""Renders findings as terminal text or GitHub annotations, and rules as documentation."""

import textwrap
from collections.abc import Iterator
from itertools import groupby
from typing import get_args

from pairspec.core.text import count, printable
from pairspec.validators.findings import Finding, LintResult
from pairspec.validators.registry import Rule, Topic, all_rules

SHOWN = {"errors": 20, "files": 12, "pairs": 3, "families": 12, "labels": 10, "held out": 10, "suppressions": 5}
HEADINGS = {
    "errors": "Errors",
    "files": "Warnings on a file",
    "pairs": "Warnings on a pair",
    "families": "Warnings on a family",
    "labels": "Label checks",
    "held out": "Held-out check",
    "suppressions": "Suppressions",
}
Line = tuple[str, str]
"""A text and its role: `error`, `warning`, `place`, `message`, `diff` or `more`."""


def text_lines(result: LintResult, *, everything: bool = False, width: int | None = None) -> Iterator[Line]:
    """The findings, grouped by rule. Unless `everything` is set, repeats are merged and long lists are cut short."""
    for name, found in groupby(result.findings, key=lambda finding: finding.rule):
        findings, rule = list(found), all_rules()[name]
        yield f"{rule.severity} {name} ({len(findings):,})", rule.severity
        alike: dict[object, list[Finding]] = {}
        for number, finding in enumerate(findings):
            apart = everything or rule.topic in ("errors", "families", "labels")
            alike.setdefault(number if apart else (finding.file, finding.message, finding.diff), []).append(finding)
        groups = list(alike.values())
        shown = groups if everything else groups[: SHOWN[rule.topic]]
        for first, *repeats in shown:
            place = f"{first.file}:{first.line}" if first.line else first.file
            label = _subject(first) + (f" and {len(repeats):,} more" if repeats else "")
            yield printable(f"  {place}: {label}".rstrip(": ")), "place"
            yield _indented(first.message, width), "message"
            if first.diff:
                yield _indented(first.diff, width), "diff"
        if hidden := sum(map(len, groups[len(shown) :])):
            yield f"  ... and {hidden:,} more; add `--select {name}` to see them", "more"
        yield "", "message"


def _subject(finding: Finding) -> str:
    if finding.pair_id and (finding.severity == "error" or not finding.item_id):
        return f"pair {finding.pair_id}"
    return f"item {finding.item_id}" if finding.item_id else ""


def _indented(text: str, width: int | None) -> str:
    line = "    " + printable(" ".join(text.splitlines()))
    return textwrap.fill(line, width, subsequent_indent="    ", break_on_hyphens=False) if width else line


def summary(result: LintResult) -> str:
    checked = f"{count(result.items, 'item')} ({count(result.pairs, 'pair')})"
    if not result.findings:
        return f"No findings in {checked}."
    return f"{count(result.errors, 'error')} and {count(result.warnings, 'warning')} in {checked}."


def annotation(finding: Finding) -> str:
    """A GitHub Actions workflow command."""
    properties = {"file": finding.file, "line": finding.line, "title": finding.rule}
    listed = ",".join(
        f"{name}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
        if value
    )
    subject = finding.pair_id or finding.item_id
    message = "".join([f"{subject}: " if subject else "", finding.message, f"\n{finding.diff}" if finding.diff else ""])
    return f"::{finding.severity} {listed}::{_escaped(message)}"


def _escaped(text: str) -> str:
    return printable(text).replace("%", "%25").replace("\n", "%0A")


def explanation(rule: Rule) -> str:
    """Markdown that also reads as plain text."""
    thresholds = ", ".join(f"`{name}: {value:g}`" for name, value in rule.thresholds.items())
    paragraphs = [*rule.doc.split("\n\n"), *([f"Thresholds: {thresholds}."] if thresholds else [])]
    wrapped = (textwrap.fill(text, 80, break_on_hyphens=False) for text in paragraphs)
    return "\n\n".join([f"### {rule.name}", *wrapped])


def rules_page() -> str:
    parts = []
    for topic in get_args(Topic):
        parts += [f"## {HEADINGS[topic]}", *(explanation(rule) for rule in all_rules().values() if rule.topic == topic)]
    return "\n\n".join(parts)
