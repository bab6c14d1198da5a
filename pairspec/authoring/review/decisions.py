"""A review in progress: each decision is saved at once, and can be taken back."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from pairspec.authoring.editing.files import editing
from pairspec.authoring.editing.refresh import refresh
from pairspec.authoring.editing.settling import PairInItems, PairInSpec
from pairspec.authoring.editing.specfile import SpecFile
from pairspec.authoring.editing.verdicts import PairVerdict, Verdict, save_in_items, save_in_spec
from pairspec.authoring.review.item import ReviewItem
from pairspec.authoring.vetting import findings_on
from pairspec.core.config import Config
from pairspec.core.errors import PairsError
from pairspec.core.files import read_bytes, replacing
from pairspec.items.item import Item

Action = Literal["accepted", "relabelled", "labelled", "edited", "dropped", "reopened"]


class Decision(NamedTuple):
    action: Action
    entry: ReviewItem
    """The entry before the decision."""
    before: bytes
    after: bytes


@dataclass(slots=True, kw_only=True)
class ReviewResult:
    accepted: list[str]
    relabelled: list[str]
    labelled: list[str]
    """Inputs that had no label."""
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
    """The generated files, each with the families in it."""
    _settings: Config
    decisions: list[Decision] = field(default_factory=list)

    def accept(self, entry: ReviewItem) -> None:
        """Sign the pair off as it stands."""
        self._decide_one(entry, entry.golds)

    def relabel(self, entry: ReviewItem, golds: Sequence[str]) -> None:
        """Give the halves these answers, in the entry's order, and sign the pair off."""
        self._decide_one(entry, tuple(golds))

    def decide(self, verdicts: Iterable[tuple[ReviewItem, Verdict]]) -> list[tuple[ReviewItem, PairsError]]:
        """Save many decisions, writing each file once. Returns those that could not be saved, with the reasons."""
        refused: list[tuple[ReviewItem, PairsError]] = []
        by_file: dict[Path, list[tuple[ReviewItem, Verdict]]] = {}
        for entry, verdict in verdicts:
            if fault := entry.locked or entry.fault_in(verdict):
                refused.append((entry, PairsError(fault)))
            else:
                by_file.setdefault(entry.path, []).append((entry, verdict))
        for path, own in by_file.items():
            changes = [PairVerdict(entry.halves, verdict) for entry, verdict in own]
            faults: dict[int, PairsError] = {}
            try:
                with self._recording(path, {at: (_action(*one), one[0]) for at, one in enumerate(own)}, faults):
                    if own[0][0].in_spec:
                        save_in_spec(path, changes, self._spec_items, faults)
                    else:
                        save_in_items(path, changes, faults)
            except PairsError as error:
                faults = dict.fromkeys(range(len(own)), error) | faults
            refused += [(own[at][0], error) for at, error in sorted(faults.items())]
        return refused

    def source(self, entry: ReviewItem) -> str:
        """The YAML text to pass to `edit`: a spec's entry as written, or else each half's state and gold."""
        return self._opened(entry).source()

    def edit(self, entry: ReviewItem, source: str) -> ReviewItem:
        """Save the edited pair without signing it off. The returned entry has its lint warnings as `reasons`."""
        warnings: list[str] = []

        def vet(halves: Sequence[Item], items: Sequence[Item]) -> None:
            ids = {half.id for half in halves}
            findings = findings_on(halves, [item for item in items if item.id not in ids], self._settings)
            if errors := [finding.message for finding in findings if finding.severity == "error"]:
                raise PairsError("\n".join(errors))
            warnings.extend(f"{finding.rule}: {finding.message}" for finding in findings)

        with self._recording(entry.path, {0: ("edited", entry)}):
            return ReviewItem(halves=self._opened(entry).edit(source, vet), in_spec=entry.in_spec, reasons=warnings)

    def drop(self, entry: ReviewItem) -> None:
        """Take the pair out of the set."""
        self._decide_one(entry, "drop")

    def undo(self) -> ReviewItem:
        """Take back the last decision, with any that were saved along with it, and return its entry."""
        if not self.decisions:
            raise PairsError("There is nothing to undo.")
        last = self.decisions[-1]
        if read_bytes(last.entry.path) != last.after:
            raise PairsError(f"{last.entry.path} was changed since by something else, so nothing was undone.")
        with replacing(last.entry.path) as scratch:
            scratch.write_bytes(last.before)
        self.decisions = [one for one in self.decisions if one.before is not last.before]
        return last.entry

    def finish(self) -> ReviewResult:
        """Bring the items of the changed specs up to date, and say what was done."""

        def ids(*actions: Action) -> list[str]:
            return list(dict.fromkeys(one.entry.id for one in self.decisions if one.action in actions))

        result = ReviewResult(
            accepted=ids("accepted"),
            relabelled=ids("relabelled"),
            labelled=ids("labelled"),
            edited=ids("edited"),
            dropped=ids("dropped"),
            left=len({entry.id for entry in self.queue} - set(ids("accepted", "relabelled", "labelled", "dropped"))),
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

    def _decide_one(self, entry: ReviewItem, verdict: Verdict) -> None:
        for _, error in self.decide([(entry, verdict)]):
            raise error

    @contextmanager
    def _recording(
        self, path: Path, done: Mapping[int, tuple[Action, ReviewItem]], failed: Container[int] = ()
    ) -> Iterator[None]:
        with editing(path):
            before = read_bytes(path)
            try:
                yield
            finally:
                # Record the change even after Ctrl-C, which may arrive just after the file was replaced.
                if (after := read_bytes(path)) != before:
                    self.decisions += [Decision(*one, before, after) for at, one in done.items() if at not in failed]


def _action(entry: ReviewItem, verdict: Verdict) -> Action:
    if isinstance(verdict, str):
        return "dropped" if verdict == "drop" else "reopened"
    return "labelled" if entry.unlabelled else "accepted" if verdict == entry.golds else "relabelled"
