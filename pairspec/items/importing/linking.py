"""Originals and their edits, joined into pairs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from pairspec.core.errors import Problem
from pairspec.items.importing.convert import Example
from pairspec.items.importing.table import cell_text
from pairspec.items.item import Expect, Item
from pairspec.items.splits import marked_split

Versions = list[Example]
"""An original followed by its edits. An invalid row stays in the list, so that positions do not shift."""


def by_shared_column(examples: Sequence[Example], column: str, notes: list[Problem]) -> list[Versions]:
    sets: dict[str | int, Versions] = {}
    for at, example in enumerate(examples):
        sets.setdefault(cell_text(example.row, column) or at, []).append(example)
    for value, versions in sets.items():
        if len(versions) == 1:
            why = (
                f"found no other row with the {column} '{value}'" if isinstance(value, str) else f"'{column}' is empty"
            )
            notes += _unpaired(versions, why)
    return list(sets.values())


def by_named_original(examples: Sequence[Example], column: str, notes: list[Problem], prefix: str) -> list[Versions]:
    """Links each edit to the original whose id is in `column`. A row that names nothing, or itself, is an original.

    Ids start with `prefix`, which the column leaves out.
    """
    named = [(each, prefix + name if (name := cell_text(each.row, column)) else each.id) for each in examples]
    sets: dict[str, Versions] = {}
    for example, name in named:
        if name == example.id and (example.items or name not in sets):  # A bad row may repeat a good one's id.
            sets[name] = [example]
    strays = []
    for example, name in named:
        if name not in sets:
            notes += _unpaired([example], f"found no original with the id '{name}'")
            strays.append([example])
        elif name != example.id:
            sets[name].append(example)
    notes += _unpaired((versions[0] for versions in sets.values() if len(versions) == 1), "found no edit of this row")
    return [*sets.values(), *strays]


def by_position(originals: Sequence[Example], edits: Sequence[Example]) -> list[Versions]:
    """Links edits in order, giving every original the same number."""
    each = max(1, round(len(edits) / max(1, len(originals))))
    return [[original, *edits[at * each : (at + 1) * each]] for at, original in enumerate(originals)]


def without_bad_rows(versions: Versions, problems: list[Problem], notes: list[Problem]) -> list[Versions]:
    """The set without its invalid rows. An edit that cannot be paired with its original is invalid too."""
    original, *edits = versions
    good = [edit for edit in edits if edit.items]
    if not original.items:
        notes += _unpaired(good, "its original was left out")
        return [[edit] for edit in good]
    kept = [original]
    for edit in good:
        if fault := _why_no_pair(original, edit):
            problems.append(Problem(fault, edit.items[0].file, edit.items[0].line))
            if edit.row is original.row:
                return []
        else:
            kept.append(edit)
    if edits and len(kept) == 1:
        notes += _unpaired(kept, "its edit was left out")
    return [kept]


def link(sets: Iterable[Versions]) -> Iterator[Item]:
    """Makes a pair for each edit. Pairs with the same original share a group, even if it is in several rows."""
    groups: dict[str, str] = {}
    for original, *edits in sets:
        if edits:
            first = original.items[0]
            yield from _pairs(original, edits, first.group or groups.setdefault(first.digest, original.id))
        else:
            yield from original.items


def _pairs(original: Example, edits: Sequence[Example], group: str) -> Iterator[Item]:
    """In a multi-label row, a label that the edit does not change gives unpaired items in the same group."""
    paired: set[str] = set()
    alone: list[Item] = []
    for edit in edits:
        marks = {"expect": "same"} if _expect(original, edit) == "same" else {}
        for before, after in zip(original.items, edit.items, strict=True):
            if before.gold == after.gold and not marks:
                alone.append(after)
                continue
            pair_id = before.id if edit.row is original.row else f"{before.id}+{edit.short_id}"
            # An original stands in each of its pairs, and every item needs an id of its own.
            own_id = f"{before.id}@{edit.short_id}" if before.id in paired else before.id
            paired.add(before.id)
            # The import owns these items, so only an original with several edits needs copying.
            for half in (replace(before, id=own_id) if len(edits) > 1 else before, after):
                half.pair_id, half.group, half.extra = pair_id, group, {**half.extra, **marks}
                yield half
    for item in (*(item for item in original.items if item.id not in paired), *alone):
        yield replace(item, group=group)


def _expect(original: Example, edit: Example) -> Expect:
    """An edit that keeps the label is assumed to do so on purpose."""
    return "same" if [item.gold for item in original.items] == [item.gold for item in edit.items] else "flip"


def _why_no_pair(original: Example, edit: Example) -> str | None:
    a, b = original.items[0], edit.items[0]
    if (a.question, a.type, a.family) != (b.question, b.type, b.family):
        fault = "different questions or families. Use one for both."
    elif a.options != b.options and set(a.options) != set(b.options):
        fault = "different options. Use the same for both."
    elif len(splits := {marked_split(a), marked_split(b)} - {""}) > 1:
        fault = f"different splits, {' and '.join(sorted(splits))}. Use one for both."
    elif a.state == b.state:
        fault = "the same input. Edit one."
    else:
        return None
    if edit.row is original.row:
        return f"the two halves have {fault}"
    where = f"line {a.line}" if a.file == b.file else f"{a.file}:{a.line}"
    return f"this row and its original ({where if a.line else a.id}) have {fault}"


def _unpaired(examples: Iterable[Example], why: str) -> list[Problem]:
    return [Problem(f"kept unpaired: {why}.", item.file, item.line) for each in examples for item in each.items[:1]]
