"""A result as JUnit XML, which CI systems show as test results."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from xml.etree import ElementTree

from pairspec.analysis.evaluation import Evaluation
from pairspec.analysis.metrics import RunMetrics
from pairspec.core.text import printable
from pairspec.report.answered_pairs import answered_pairs, pair_lines
from pairspec.report.examples import LISTED_PAIRS
from pairspec.report.gates import Gate

_NOT_IN_XML = re.compile("[\ufffe\uffff]")


class _Test(NamedTuple):
    name: str
    outcome: str | None = None
    """`failure`, `error` or `skipped`; None if it passed."""
    message: str = ""
    detail: str = ""


def _text(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", printable(text))


def render_junit(report: Evaluation, gates: Sequence[Gate], incomplete: Sequence[str]) -> str:
    """Each gate is a test, so the file fails exactly when the command does. Without gates, each pair is a test."""
    suites = {"answers": [_Test("complete", "error", message) for message in incomplete]}
    for gate in gates:
        detail = "\n".join([gate.message, *pair_lines(answered_pairs(report, gate.run, gate.broken), LISTED_PAIRS)])
        suites.setdefault(gate.run, []).append(
            _Test(gate.name, None if gate.passed else "failure", gate.message, detail)
        )
    for run in () if gates else report.runs:
        suites.setdefault(run.name, []).extend(_pair_tests(report, run))
    root = ElementTree.Element(
        "testsuites", _counts([test for tests in suites.values() for test in tests]), name="pairs"
    )
    for name, tests in ((name, tests) for name, tests in suites.items() if tests):
        suite = ElementTree.SubElement(root, "testsuite", _counts(tests), name=_text(name))
        for test in tests:
            case = ElementTree.SubElement(suite, "testcase", classname=_text(name), name=_text(test.name))
            if test.outcome:
                ElementTree.SubElement(case, test.outcome, message=_text(test.message)).text = _text(test.detail)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'


def _counts(tests: Sequence[_Test]) -> dict[str, str]:
    kinds = {"failures": "failure", "errors": "error", "skipped": "skipped"}
    return {"tests": str(len(tests))} | {
        name: str(sum(t.outcome == kind for t in tests)) for name, kind in kinds.items()
    }


def _pair_tests(report: Evaluation, run: RunMetrics) -> Iterator[_Test]:
    right = dict(zip(report.table.ids, run.results.right.tolist(), strict=True))
    for pair in answered_pairs(report, run.name, report.table.ids):
        answers = [run.run.answers.get(half.id) for half in pair.halves]
        keys = {answer.key if answer else None for answer in answers}
        if None in answers:
            yield _Test(pair.id, "skipped", "not asked")
        elif (
            all(right[half.id] for half in pair.halves) if pair.halves[0].gold else len(keys) == 1 and None not in keys
        ):
            yield _Test(pair.id)
        else:
            yield _Test(pair.id, "failure", pair.outcome, pair.edit)
