"""`review`: a person's decisions on pairs, each saved at once in the file that the pair is written in."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pairspec.api.evidence import DEFAULT_STORE, settings_from
from pairspec.api.inputs import PathName, listed
from pairspec.api.linting import DEFAULT_PATHS
from pairspec.api.unsettled import Task, Unsettled, as_pair, is_draft
from pairspec.api.vetting import findings_on
from pairspec.config import Config
from pairspec.items.errors import PairsError
from pairspec.items.files import read_bytes, replacing
from pairspec.items.item import Item
from pairspec.items.read import check_items, find_files
from pairspec.items.record import match_key, parse_state
from pairspec.items.text import count, listing, suggest
from pairspec.items.validation import as_typed
from pairspec.items.yamlfile import parse_yaml
from pairspec.items.yamlwrite import to_yaml
from pairspec.spec.editing.itemsfile import ItemsFile
from pairspec.spec.editing.outline import REMOVE
from pairspec.spec.editing.refresh import counterparts, is_sealed, refresh
from pairspec.spec.editing.specfile import SpecFile
from pairspec.validators.sources import Source, read_source, versions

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


def review(
    paths: PathName | Iterable[PathName] = (),
    *,
    everything: bool = False,
    answers: PathName | Iterable[PathName] = (),
    judge: str | None = None,
    store: PathName = DEFAULT_STORE,
    config: PathName | None = None,
) -> "Review":
    """What a person should look at in specs and items; with no `paths`, in ./specs and ./items. It changes nothing.

    That is the labels that `lint` doubts, from `answers` files or else stored runs, and from a stored `judge`; then
    drafts and lapsed sign-offs; and with `everything`, every other pair that is not signed off.
    """
    unsettled = Unsettled(_read(listed(paths)))
    tasks = unsettled.tasks(everything, listed(answers), judge, store, config)
    files = {
        source.path: {item.family for item in source.items}
        for source in unsettled.sources
        if source.generated or (not source.is_spec and any(item.pair_id in unsettled.written for item in source.items))
    }
    return Review(tasks, unsettled.notes, unsettled.answered, files, settings_from(config))


def _read(given: Sequence[PathName]) -> list[Source]:
    paths = list(map(Path, given)) or [path for path in map(Path, DEFAULT_PATHS) if path.exists()]
    if not paths:
        raise PairsError("There is no ./specs or ./items. Name a path, or start a project with `pairs init`.")
    files = find_files(paths)
    sources = list(map(read_source, find_files([*files, *(other for file in files for other in counterparts(file))])))
    for source in sources:
        source.generated = source.generated or is_sealed(source.path)
    problems = [problem for source in sources for problem in source.problems]
    for items in versions(sources):
        check_items(items, problems)
    if not any(source.items or source.is_spec for source in sources):
        raise PairsError(f"{listing(map(str, paths))}: no specs or items found. Check the path.")
    return sources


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
        with self._deciding("accepted", task):
            if task.in_spec:
                _spec_of(task).signed(task.id).save()
            else:
                _file_of(task).save({half.id: _signature(task.halves) for half in task.halves})

    def relabel(self, task: Task, golds: Sequence[str]) -> None:
        """Give the halves these answers, in the task's order, and sign the pair off."""
        halves = [replace(half, gold=gold) for half, gold in zip(task.halves, golds, strict=True)]
        for half in halves:
            if half.gold not in half.keys:
                raise PairsError(f"'{half.gold}' is not one of the options. {suggest(half.gold, half.keys)}")
        if len(set(golds)) < len(golds):
            raise PairsError("The halves of a pair need different answers. Edit it, or drop it.")
        with self._deciding("relabelled", task) as notes:
            if task.in_spec:
                spec = _spec_of(task)
                changed = spec.relabelled(task.id, {half.text: half.gold for half in halves}).signed(task.id)
                self._least_disruptive(spec, changed, task, notes).save()
            else:
                changes = {new.id: _changes(old, new) for old, new in zip(task.halves, halves, strict=True)}
                _file_of(task).save({id: fields | _signature(halves) for id, fields in changes.items()})

    def source(self, task: Task) -> str:
        """The YAML that `edit` takes: a spec's entry as it is written, or else the state and gold of each half."""
        _check_unlocked(task)
        if task.in_spec:
            return _spec_of(task).source_of(task.id)
        return to_yaml({half.id: {"state": half.state, "gold": half.gold} for half in task.halves})

    def edit(self, task: Task, source: str) -> Task:
        """Save the pair as `source` has it, not signed off. The new task's reasons are its lint warnings."""
        with self._deciding("edited", task) as notes:
            if task.in_spec:
                spec = _spec_of(task)
                spec = self._least_disruptive(spec, spec.with_source(task.id, source), task, notes)
                halves = list(spec.pairs[task.id])
                warnings = self._vet(halves, spec.items)
                spec.save()
            else:
                file, halves = _file_of(task), _edited_halves(task, source)
                warnings = self._vet(halves, file.items)
                file.save({new.id: _changes(old, new) for old, new in zip(task.halves, halves, strict=True)})
        return Task(halves=halves, in_spec=task.in_spec, reasons=warnings)

    def drop(self, task: Task) -> None:
        """In a spec, the entry is deleted only where no answers depend on it; otherwise it is marked `dropped`."""
        with self._deciding("dropped", task):
            if task.in_spec:
                spec = _spec_of(task)
                deleted = None
                # Another entry may use an anchor in this one.
                with suppress(PairsError):
                    deleted = spec.without(task.id)
                if deleted is None or self._disturbed(spec, deleted):
                    deleted = spec.changed(task.id, {"dropped": True})
                deleted.save()
            else:
                _file_of(task).save({half.id: None for half in task.halves})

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

    @contextmanager
    def _deciding(self, action: Action, task: Task) -> Iterator[list[str]]:
        _check_unlocked(task)
        before = read_bytes(task.path)
        notes: list[str] = []
        try:
            yield notes
        finally:
            # Also after Ctrl-C, which may come just after the file was replaced.
            if (after := read_bytes(task.path)) != before:
                self.decisions.append(Decision(action, task, before, after, notes))

    def _least_disruptive(self, spec: SpecFile, changed: SpecFile, task: Task, notes: list[str]) -> SpecFile:
        """The spec is balanced afresh unless that would cost answers, which `placed_as` can save."""
        choices = [changed]
        with suppress(PairsError):  # The options that it was placed by may be gone.
            choices += [changed.placed_like(spec, task.id)] if self._disturbed(spec, changed) else []
        best = min(choices, key=lambda choice: len(self._disturbed(spec, choice)))
        if others := {item.pair_id for item in self._disturbed(spec, best)} - {task.id}:
            notes.append(f"Changing {task.id} reordered {count(len(others), 'later pair')}, to be asked again.")
        return best

    def _disturbed(self, before: SpecFile, after: SpecFile) -> list[Item]:
        """The items that models may have answered, and whose answers would no longer hold."""
        asked = {item.id: (item.state, item.options) for item in after.items}
        return [
            item
            for item in before.items
            if (item.id in self._answered or not is_draft(item)) and asked.get(item.id) != (item.state, item.options)
        ]

    def _vet(self, halves: Sequence[Item], items: Sequence[Item]) -> list[str]:
        ids = {half.id for half in halves}
        findings = findings_on(halves, [item for item in items if item.id not in ids], self._settings)
        if errors := [finding.message for finding in findings if finding.severity == "error"]:
            raise PairsError("\n".join(errors))
        return [f"{finding.rule}: {finding.message}" for finding in findings]


def _check_unlocked(task: Task) -> None:
    if task.locked:
        raise PairsError(task.locked)


def _spec_of(task: Task) -> SpecFile:
    spec = SpecFile(task.path)
    _check_current(task, spec.pairs.get(task.id, ()))
    return spec


def _file_of(task: Task) -> ItemsFile:
    file, ids = ItemsFile(task.path), {half.id for half in task.halves}
    _check_current(task, [item for item in file.items if item.id in ids])
    return file


def _check_current(task: Task, halves: Sequence[Item]) -> None:
    if not halves or as_pair(halves).fingerprint != task.fingerprint:
        raise PairsError(f"{task.id} has changed in {task.path} since the review began. Start the review again.")


def _signature(halves: Sequence[Item]) -> dict[str, Any]:
    return {"draft": REMOVE, "signed_off": as_pair(halves).fingerprint}


def _changes(old: Item, new: Item) -> dict[str, Any]:
    changes: dict[str, Any] = {"state": new.state} if new.text != old.text else {}
    # An exact score that went with the old level would contradict the new one.
    return changes | ({"gold": new.gold, "gold_score": REMOVE} if new.gold != old.gold else {})


def _edited_halves(task: Task, source: str) -> list[Item]:
    document, halves = parse_yaml(source, "the edited text"), []
    for half in task.halves:
        fields = document.get(half.id) if isinstance(document, Mapping) and len(document) == len(task.halves) else None
        if not isinstance(fields, Mapping) or set(fields) != {"state", "gold"}:
            ids = " and ".join(f"'{half.id}'" for half in task.halves)
            raise PairsError(f"The text must hold {ids}, with `state` and `gold` alone. Correct it.")
        typed = str(as_typed(fields["gold"]))
        try:
            state = parse_state(fields["state"])
        except ValueError as error:
            raise PairsError(f"{half.id}: {error}") from None
        halves.append(replace(half, state=state, gold=match_key(typed, half.options, half.type) or typed))
    return halves
