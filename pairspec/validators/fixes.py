"""`--fix`: the two changes that cannot alter a label."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from pairspec.items.files import read_bytes, replacing
from pairspec.items.item import Item
from pairspec.spec.balance import Balancer
from pairspec.spec.output import Output
from pairspec.validators.findings import Finding
from pairspec.validators.rewrite import Unsafe, rewritten
from pairspec.validators.sources import Source, read_source
from pairspec.validators.suite import Case
from pairspec.validators.words import tidied

FIXABLE = ("position-bias", "stray-whitespace")


def mended(cases: Sequence[Case], findings: Sequence[Finding]) -> dict[str, Item]:
    """The items that the findings would have changed, as they should be, by id."""
    biased = {str(finding.family) for finding in findings if finding.rule == "position-bias"}
    untidy = {finding.item_id for finding in findings if finding.rule == "stray-whitespace"}
    balancers = {family: Balancer(family) for family in biased}
    changed = {}
    for case in cases:
        first, options = case[0], case[0].options
        # Halves in two files could not be reordered in one atomic step.
        movable = first.type != "noul" and not first.ordered and first.file == case[-1].file
        if movable and first.family in biased:
            second = case[1].gold if len(case) == 2 else next(key for key in first.keys if key != first.gold)
            options = balancers[first.family].shuffled(options, first.gold, second)
        for item in case:
            state = tidied(item.text) if item.id in untidy else item.state
            if options != item.options or state is not item.state:
                changed[item.id] = replace(item, options=options, state=state)
    return changed


def apply(source: Source, changed: Mapping[str, Item]) -> Source:
    """Rewrites the file and returns what it then holds, or raises `Unsafe` and leaves it."""
    if source.is_spec:
        raise Unsafe("an edit in a spec may depend on its text. Mend it by hand")
    # A generated file that someone has already edited is theirs.
    if Output(source.path, "", "").standing in ("same", "outdated"):
        raise Unsafe("it is generated. Mend its spec and run `pairs generate`")
    changes = [(item, changed[item.id]) for item in source.items if item.id in changed]
    data = rewritten(read_bytes(source.path), source.path.suffix.lower(), changes)
    with replacing(source.path) as scratch:
        scratch.write_bytes(data)
        check = read_source(scratch)
        intended = [changed.get(item.id, item) for item in source.items]
        if check.items != intended or len(check.problems) != len(source.problems):
            raise Unsafe("it would not read back as intended. Mend it by hand")
    return read_source(source.path)
