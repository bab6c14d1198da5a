"""Warnings on `ignore` itself."""

from collections.abc import Iterator

from pairspec.core.text import suggest
from pairspec.validators.registry import Hit, all_rules, rule
from pairspec.validators.suite import Suite, ignored_by


@rule("suppressions")
def unused_ignore(suite: Suite) -> Iterator[Hit]:
    """A pair's `ignore` field names a rule that does not exist, or that finds nothing on the pair.

    An unneeded `ignore` would hide a later problem. If a whole file or group ignores a rule, a finding on any one
    of its pairs is enough to justify that. Rules that did not run, or that depend on a model or on `--against`, are
    not reported.
    """
    for case in suite.cases:
        for name in sorted(ignored_by(case)):
            if name not in all_rules():
                yield Hit(case[0], f"`ignore` names '{name}', which is no rule. {suggest(name, all_rules())}")
    for item, name in suite.idle_ignores:
        yield Hit(item, f"`ignore` names '{name}', which finds nothing here. Remove it.")
