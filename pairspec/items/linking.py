"""Originals and their edits, joined into pairs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pairspec.items.checks import different_options, different_question, same_gold
from pairspec.items.convert import Example, cell_text
from pairspec.items.errors import Problem
from pairspec.items.item import Item

Versions = list[Example]
"""An original, then its edits."""


def by_shared_column(examples: Sequence[Example], column: str, notes: list[Problem]) -> list[Versions]:
    sets: dict[str | int, Versions] = {}
    for at, example in enumerate(examples):
        sets.setdefault(cell_text(example.row, column) or at, []).append(example)
    for value, versions in sets.items():
        if len(versions) == 1:
            why = f"no other row has the {column} '{value}'" if isinstance(value, str) else f"'{column}' is empty"
            notes.append(_unpaired(versions[0], why))
    return list(sets.values())


def by_named_original(examples: Sequence[Example], column: str, notes: list[Problem]) -> list[Versions]:
    """A row that names no original, or itself, is one."""
    named = [(example, cell_text(example.row, column) or example.id) for example in examples]
    sets = {example.id: [example] for example, name in named if name == example.id}
    strays = []
    for example, name in named:
        if name not in sets:
            notes.append(_unpaired(example, f"no original has the id '{name}'"))
            strays.append([example])
        elif name != example.id:
            sets[name].append(example)
    notes += [
        _unpaired(versions[0], "no row is an edit of this one") for versions in sets.values() if len(versions) == 1
    ]
    return [*sets.values(), *strays]


def by_position(originals: Sequence[Versions], edits: Sequence[Versions], notes: list[Problem]) -> list[Versions]:
    """Each original has the same number of edits, in order. A row that was left out still holds its place."""
    each = len(edits) // len(originals)
    sets = []
    for at, original in enumerate(originals):
        own = [edit for row in edits[at * each : (at + 1) * each] for edit in row]
        if original and own:
            sets.append([*original, *own])
        else:
            notes += [_unpaired(example, "its other half was left out") for example in (*original, *own)]
            sets += [[example] for example in (*original, *own)]
    return sets


def link(versions: Versions, notes: list[Problem]) -> Iterator[Item]:
    """A pair for each edit that flips the answer. Any other item is kept, unpaired, in the same group."""
    original, *edits = versions
    if not edits:
        yield from original.items
        return
    group = original.items[0].group or original.id
    paired: set[str] = set()
    alone: list[Item] = []
    for edit in edits:
        reasons = []
        for before, after in zip(original.items, edit.items, strict=True):
            a, b = (replace(half, pair_id=f"{before.id}+{after.id}", group=group) for half in (before, after))
            if reason := _why_no_pair(a, b):
                reasons.append(reason)
                alone.append(after)
                continue
            # An original stands in each of its pairs, and every item needs an id of its own.
            yield replace(a, id=f"{a.id}@{b.id}") if a.id in paired else a
            yield b
            paired.add(a.id)
        if len(reasons) == len(edit.items):
            first = original.items[0]
            where = f"line {first.line}" if first.file == edit.items[0].file else f"{first.file}:{first.line}"
            notes.append(_unpaired(edit, f"{reasons[0]} its original ({where})"))
    for item in (*(item for item in original.items if item.id not in paired), *alone):
        yield replace(item, group=group)


def _why_no_pair(a: Item, b: Item) -> str | None:
    if any(different_question([a, b])):
        return "it has another question or family than"
    if any(different_options([a, b])):
        return "it has other options than"
    if any(same_gold([a, b])):
        return "it has the same label as"
    return "it has the same input as" if a.state == b.state else None


def _unpaired(example: Example, why: str) -> Problem:
    return Problem(f"kept unpaired: {why}.", example.items[0].file, example.items[0].line)
