"""Many changes to a spec, with its text rewritten and checked once."""

from collections.abc import Callable, Sequence
from typing import Any

from pairspec.authoring.editing.specfile import SpecFile
from pairspec.authoring.editing.yaml_document import Document
from pairspec.items.item import Item

SpecChange = Callable[[SpecFile], SpecFile]


class _Recorder(SpecFile):
    """Notes each change in place of making it. Its pairs stay as they were."""

    def __init__(self, spec: SpecFile) -> None:
        vars(self).update(vars(spec))
        self.changes: list[Callable[[Document], None]] = []

    def _with(self, change: Callable[[Document], None], entries: list[Any], instead: Sequence[Item] = ()) -> SpecFile:
        self.changes.append(change)
        self.entries = entries
        return self


def at_once(spec: SpecFile, steps: Sequence[SpecChange]) -> SpecFile:
    """The spec after these steps. Each is for another entry, and any that delete one go from the last upwards."""
    if len(steps) <= 1:
        return steps[0](spec) if steps else spec
    recorder = _Recorder(spec)
    for step in steps:
        step(recorder)

    def change(document: Document) -> None:
        for one in recorder.changes:
            one(document)

    return spec._with(change, recorder.entries)
