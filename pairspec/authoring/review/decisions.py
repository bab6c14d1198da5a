"""A review in progress: each decision is saved at once, and can be taken back."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, NamedTuple

from pairspec.authoring.editing.files import editing
from pairspec.authoring.editing.refresh import refresh
from pairspec.authoring.editing.settling import PairInItems, PairInSpec
from pairspec.authoring.editing.specfile import SpecFile
from pairspec.authoring.review.item import ReviewItem
from pairspec.authoring.vetting import findings_on
from pairspec.core.config import Config
from pairspec.core.errors import PairsError
from pairspec.core.files import read_bytes, replacing
from pairspec.core.text import suggest
from pairspec.items.checks import gold_conflict
from pairspec.items.item import Item

Action = Literal["accepted", "relabelled", "edited", "dropped"]


class Decision(NamedTuple):
    action: Action
    entry: ReviewItem
    """As it was before."""
    before: bytes
    after: bytes


@dataclass(slots=True, kw_only=True)
class ReviewResult:
    accepted: list[str]
    relabelled: list[str]
    edited: list[str]
    dropped: list[str]
    left: int
    """Pairs that are still waiting."""
    regenerated: list[str] = field(default_factory=list)
    """The items files that were brought up to date."""
    notes: list[str] = field(default_factory=list)


@dataclass
class Review:
    """A decision that cannot be saved raises PairsError and leaves the file as it was. Call `finish` at the end."""

    queue: list[ReviewItem]
    notes: list[str]
    _spec_items: dict[Path, list[Item]]
    _made_from_specs: dict[Path, set[str]]
    """Items files, each with its families."""
    _settings: Config
    decisions: list[Decision] = field(default_factory=list)

    def accept(self, entry: ReviewItem) -> None:
        """Sign the pair off as it stands."""
        with self._deciding("accepted", entry) as pair:
            pair.accept()

    def relabel(self, entry: ReviewItem, golds: Sequence[str]) -> None:
        """Give the halves these answers, in the entry's order, and sign the pair off."""
        halves = [replace(half, gold=gold) for half, gold in zip(entry.halves, golds, strict=True)]
        for half in halves:
            if half.gold not in half.keys:
                raise PairsError(f"'{half.gold}' is not one of the options. {suggest(half.gold, half.keys)}")
        if len(golds) == 2 and gold_conflict(halves[0].expect, *golds):
            needed = "the same answer" if halves[0].expect == "same" else "different answers"
            raise PairsError(f"The halves of this pair need {needed}. Edit it, or drop it.")
        with self._deciding("relabelled", entry) as pair:
            pair.relabel(halves)

    def source(self, entry: ReviewItem) -> str:
        """The YAML that `edit` takes: a spec's entry as it is written, or else the state and gold of each half."""
        return self._opened(entry).source()

    def edit(self, entry: ReviewItem, source: str) -> ReviewItem:
        """Save the pair as `source` has it, not signed off. The new entry's reasons are its lint warnings."""
        warnings: list[str] = []

        def vet(halves: Sequence[Item], items: Sequence[Item]) -> None:
            ids = {half.id for half in halves}
            findings = findings_on(halves, [item for item in items if item.id not in ids], self._settings)
            if errors := [finding.message for finding in findings if finding.severity == "error"]:
                raise PairsError("\n".join(errors))
            warnings.extend(f"{finding.rule}: {finding.message}" for finding in findings)

        with self._deciding("edited", entry) as pair:
            return ReviewItem(halves=pair.edit(source, vet), in_spec=entry.in_spec, reasons=warnings)

    def drop(self, entry: ReviewItem) -> None:
        """Take the pair out of the set."""
        with self._deciding("dropped", entry) as pair:
            pair.drop()

    def undo(self) -> ReviewItem:
        """Take the last decision back, and return its entry."""
        if not self.decisions:
            raise PairsError("There is nothing to undo.")
        last = self.decisions[-1]
        if read_bytes(last.entry.path) != last.after:
            raise PairsError(f"{last.entry.path} was changed since by something else, so nothing was undone.")
        with replacing(last.entry.path) as scratch:
            scratch.write_bytes(last.before)
        return self.decisions.pop().entry

    def finish(self) -> ReviewResult:
        """Bring the items of the changed specs up to date, and say what was done."""

        def ids(*actions: Action) -> list[str]:
            return list(dict.fromkeys(one.entry.id for one in self.decisions if one.action in actions))

        result = ReviewResult(
            accepted=ids("accepted"),
            relabelled=ids("relabelled"),
            edited=ids("edited"),
            dropped=ids("dropped"),
            left=len(self.queue) - len(ids("accepted", "relabelled", "dropped")),
        )
        for path in dict.fromkeys(one.entry.path for one in self.decisions if one.entry.in_spec):
            spec = SpecFile(path, previous=self._spec_items[path])
            files = [file for file, families in self._made_from_specs.items() if spec.family in families]
            if not files and spec.items:
                result.notes.append(f"To bring the items up to date, run `pairs generate {path}`.")
            for file in files:
                try:
                    if refresh(file, spec) and str(file) not in result.regenerated:
                        result.regenerated.append(str(file))
                except PairsError as error:
                    result.notes.append(str(error))
        return result

    def _opened(self, entry: ReviewItem) -> PairInSpec | PairInItems:
        if entry.locked:
            raise PairsError(entry.locked)
        return PairInSpec(entry.halves, self._spec_items) if entry.in_spec else PairInItems(entry.halves)

    @contextmanager
    def _deciding(self, action: Action, entry: ReviewItem) -> Iterator[PairInSpec | PairInItems]:
        with editing(entry.path):
            before, pair = read_bytes(entry.path), self._opened(entry)
            try:
                yield pair
            finally:
                # Also after Ctrl-C, which may come just after the file was replaced.
                if (after := read_bytes(entry.path)) != before:
                    self.decisions.append(Decision(action, entry, before, after))
