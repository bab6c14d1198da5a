"""`lint --fix`: rebalancing option order and trimming white space, neither of which can change a label."""

import shlex
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from pairspec.authoring.editing.itemsfile import ItemsFile, differences
from pairspec.authoring.editing.refresh import counterparts
from pairspec.core.errors import PairsError
from pairspec.items.item import Item
from pairspec.spec.balance import Balancer
from pairspec.spec.output import is_as_generated
from pairspec.validators.engine import Linter, Thresholds
from pairspec.validators.findings import LintResult
from pairspec.validators.sources import Source, read_files, versions
from pairspec.validators.suite import has_free_order
from pairspec.validators.words import tidied

FIXABLE = ("position-bias", "stray-whitespace")


def fix_files(sources: Sequence[Source], chosen: Thresholds, result: LintResult) -> list[Source]:
    """Fixes the files and returns them as reread. `result` is told what was fixed, and why anything was not."""
    problems = [problem for source in sources for problem in source.problems]
    linter = Linter(versions(sources)[-1], problems, {name: chosen[name] for name in FIXABLE if name in chosen})
    changes: dict[str, dict[str, tuple[Item, Item]]] = {}
    for old, new in _mended(linter):
        changes.setdefault(old.file, {})[old.id] = old, new
    for source in sources:
        if (file := str(source.path)) in changes:
            try:
                _apply(source, changes[file])
                result.fixed.append(file)
            except PairsError as error:
                result.notes.append(f"Not fixed: {error}")
    return read_files([source.path for source in sources]) if result.fixed else list(sources)


def _mended(linter: Linter) -> Iterator[tuple[Item, Item]]:
    """Each item that needs fixing, with its fixed version."""
    findings = linter.findings()
    balancers = {found.family: Balancer(str(found.family)) for found in findings if found.rule == "position-bias"}
    untidy = {finding.item_id for finding in findings if finding.rule == "stray-whitespace"}
    uses = Counter(item.id for item in linter.suite.items)
    for case in linter.suite.sound:
        if any(uses[item.id] > 1 for item in case):  # Changes are saved by id, so a repeated id is ambiguous.
            continue
        first, options = case[0], case[0].options
        # Halves in two files cannot both be reordered in one atomic write.
        if first.family in balancers and first.gold and has_free_order(first) and first.file == case[-1].file:
            second = (
                case[-1].gold if case[-1].gold != first.gold else next(key for key in first.keys if key != first.gold)
            )
            options = balancers[first.family].shuffled(options, first.gold, second)
        for item in case:
            state = tidied(item.text) if item.id in untidy else item.state
            if options != item.options or state is not item.state:
                yield item, replace(item, options=options, state=state)


def _apply(source: Source, changes: Mapping[str, tuple[Item, Item]]) -> None:
    path = source.path
    if source.is_spec:
        untidy = any(old.state != new.state for old, new in changes.values())
        remedy = "Remove the white space" if untidy else "Delete its `placed_as` lines and its generated file"
        command = shlex.join(["pairs", "generate", str(path)])
        raise PairsError(f"{path}: in a spec, each edit depends on the text. {remedy} by hand, then run `{command}`.")
    # A generated file is fixed through its spec, unless it has already been edited by hand.
    if is_as_generated(path):
        command = shlex.join(["pairs", "generate", *(map(str, counterparts([path])))])
        raise PairsError(f"{path}: this file is generated. Fix its spec, then run `{command}`.")
    ItemsFile(path).save({id: differences(old, new) for id, (old, new) in changes.items()})
