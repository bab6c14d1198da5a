"""Applies many changes to a spec while rewriting and checking its text only once."""

from collections.abc import Callable, Sequence
from typing import Any

from pairspec.authoring.editing.specfile import SpecFile
from pairspec.authoring.editing.yaml_document import Document
from pairspec.items.item import Item

SpecChange = Callable[[SpecFile], SpecFile]


class _Recorder(SpecFile):
    """A spec that records each change instead of applying it. Its `pairs` are not updated."""

    def __init__(self, spec: SpecFile) -> None:
        vars(self).update(vars(spec))
        self.changes: list[Callable[[Document], None]] = []

    def _with(self, change: Callable[[Document], None], entries: list[Any], instead: Sequence[Item] = ()) -> SpecFile:
        self.changes.append(change)
        self.entries = entries
        return self


def at_once(spec: SpecFile, steps: Sequence[SpecChange]) -> SpecFile:
    """The spec after all the steps.

    Each step must change a different entry. Steps that delete entries must run from the last entry to the first.
    """
    if len(steps) <= 1:
        return steps[0](spec) if steps else spec
    recorder = _Recorder(spec)
    for step in steps:
        step(recorder)

    def change(document: Document) -> None:
        for one in recorder.changes:
            one(document)

    return spec._with(change, recorder.entries)
