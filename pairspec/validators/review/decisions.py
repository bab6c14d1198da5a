"""A review in progress: each decision is saved at once, and can be taken back."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, NamedTuple

from pairspec.config import Config
from pairspec.items.errors import PairsError
from pairspec.items.files import read_bytes, replacing
from pairspec.items.item import Item
from pairspec.items.text import suggest
from pairspec.spec.editing.refresh import refresh
from pairspec.spec.editing.settling import PairInItems, PairInSpec
from pairspec.spec.editing.specfile import SpecFile
from pairspec.validators.review.task import Task
from pairspec.validators.vetting import findings_on

Action = Literal["accepted", "relabelled", "edited", "dropped"]


class Decision(NamedTuple):
    action: Action
    task: Task
    """As it was before."""
    before: bytes
    after: bytes
    notes: list[str]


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

    tasks: list[Task]
    notes: list[str]
    _answered: set[str]
    _made_from_specs: dict[Path, set[str]]
    """Items files, each with its families."""
    _settings: Config
    decisions: list[Decision] = field(default_factory=list)

    def accept(self, task: Task) -> None:
        """Sign the pair off as it stands."""
        with self._deciding("accepted", task) as pair:
            pair.accept()

    def relabel(self, task: Task, golds: Sequence[str]) -> None:
        """Give the halves these answers, in the task's order, and sign the pair off."""
        halves = [replace(half, gold=gold) for half, gold in zip(task.halves, golds, strict=True)]
        for half in halves:
            if half.gold not in half.keys:
                raise PairsError(f"'{half.gold}' is not one of the options. {suggest(half.gold, half.keys)}")
        if len(set(golds)) < len(golds):
            raise PairsError("The halves of a pair need different answers. Edit it, or drop it.")
        with self._deciding("relabelled", task) as pair:
            pair.relabel(halves)

    def source(self, task: Task) -> str:
        """The YAML that `edit` takes: a spec's entry as it is written, or else the state and gold of each half."""
        return self._opened(task).source()

    def edit(self, task: Task, source: str) -> Task:
        """Save the pair as `source` has it, not signed off. The new task's reasons are its lint warnings."""
        warnings: list[str] = []

        def vet(halves: Sequence[Item], items: Sequence[Item]) -> None:
            ids = {half.id for half in halves}
            findings = findings_on(halves, [item for item in items if item.id not in ids], self._settings)
            if errors := [finding.message for finding in findings if finding.severity == "error"]:
                raise PairsError("\n".join(errors))
            warnings.extend(f"{finding.rule}: {finding.message}" for finding in findings)

        with self._deciding("edited", task) as pair:
            return Task(halves=pair.edit(source, vet), in_spec=task.in_spec, reasons=warnings)

    def drop(self, task: Task) -> None:
        """Take the pair out of the set."""
        with self._deciding("dropped", task) as pair:
            pair.drop()

    def undo(self) -> Task:
        """Take the last decision back, and return its task."""
        if not self.decisions:
            raise PairsError("There is nothing to undo.")
        last = self.decisions[-1]
        if read_bytes(last.task.path) != last.after:
            raise PairsError(f"{last.task.path} was changed since by something else, so nothing was undone.")
        with replacing(last.task.path) as scratch:
            scratch.write_bytes(last.before)
        return self.decisions.pop().task

    def finish(self) -> ReviewResult:
        """Bring the items of the changed specs up to date, and say what was done."""

        def ids(*actions: Action) -> list[str]:
            return list(dict.fromkeys(one.task.id for one in self.decisions if one.action in actions))

        result = ReviewResult(
            accepted=ids("accepted"),
            relabelled=ids("relabelled"),
            edited=ids("edited"),
            dropped=ids("dropped"),
            left=len(self.tasks) - len(ids("accepted", "relabelled", "dropped")),
            notes=[note for one in self.decisions for note in one.notes],
        )
        for path in dict.fromkeys(one.task.path for one in self.decisions if one.task.in_spec):
            spec = SpecFile(path)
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

    def _opened(self, task: Task) -> PairInSpec | PairInItems:
        if task.locked:
            raise PairsError(task.locked)
        return PairInSpec(task.halves, self._answered) if task.in_spec else PairInItems(task.halves)

    @contextmanager
    def _deciding(self, action: Action, task: Task) -> Iterator[PairInSpec | PairInItems]:
        before, pair = read_bytes(task.path), self._opened(task)
        try:
            yield pair
        finally:
            # Also after Ctrl-C, which may come just after the file was replaced.
            if (after := read_bytes(task.path)) != before:
                self.decisions.append(Decision(action, task, before, after, pair.notes))
