"""What is waiting for a person: doubtful labels, drafts and lapsed sign-offs. Nothing here calls a model."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from pairspec.api.evidence import gather, settings_from
from pairspec.api.inputs import PathName
from pairspec.api.linting import JUDGE_VARIANTS
from pairspec.items.answers import Run
from pairspec.items.errors import PairsError
from pairspec.items.item import Item, Pair
from pairspec.items.text import count
from pairspec.items.yamlfile import read_yaml
from pairspec.spec.editing.itemsfile import check_editable
from pairspec.spec.generator import written_ids
from pairspec.validators.doubts import Doubt, doubtful_labels, judged_labels, witnesses
from pairspec.validators.registry import choose_rules
from pairspec.validators.sources import Source, versions
from pairspec.validators.suite import Case, Suite, case_name, ignored_by


@dataclass(kw_only=True)
class Task:
    """A pair, or an unpaired item, for a person to settle."""

    halves: list[Item]
    """In an order that follows from their text alone, and so says nothing of their answers."""
    in_spec: bool = False
    reasons: list[str] = field(default_factory=list)
    """Why it is here. They name answers, so show them only once the person has given their own."""
    doubt: float | None = None
    locked: str | None = None
    """Why no decision on it can be saved, and what to do instead."""

    def __post_init__(self) -> None:
        self.halves = sorted(self.halves, key=lambda half: sha256(half.text.encode()).digest())

    @property
    def id(self) -> str:
        return self.halves[0].pair_id or self.halves[0].id

    @property
    def path(self) -> Path:
        return Path(self.halves[0].file)

    @property
    def fingerprint(self) -> str:
        return as_pair(self.halves).fingerprint


def as_pair(case: Sequence[Item]) -> Pair:
    return Pair(case[0], case[-1])


def is_draft(item: Item) -> bool:
    return item.extra.get("draft") is True


@dataclass
class Unsettled:
    sources: Sequence[Source]
    notes: list[str] = field(default_factory=list)
    answered: set[str] = field(default_factory=set)
    """The ids of the items that some run has answered."""

    def tasks(
        self, everything: bool, answers: Sequence[PathName], judge: str | None, store: PathName, config: PathName | None
    ) -> list[Task]:
        """The most doubtful first, and the rest in file order."""
        sets = versions(self.sources)
        cases = {case_name(case[0]): case for case in Suite(items=sets[0]).cases}
        tasks: dict[str, Task] = {}
        outdated = set()
        for items in sets:
            # An answers file goes by ids, which mean what the items files say.
            given = answers if items is sets[-1] or not answers else None
            for case, doubt in self._doubts(items, given, judge, store, config):
                current = cases.get(name := case_name(case[0]), case)
                if as_pair(current).fingerprint != as_pair(case).fingerprint:
                    if case[0].pair_id in self.written:
                        outdated.add(name)
                        continue
                    current = case  # Its template was generated with another seed.
                if not as_pair(current).signed_off:
                    task = tasks.setdefault(name, self._task(current))
                    task.doubt = max(task.doubt or 0, doubt.score)
                    if as_pair(current).fingerprint == task.fingerprint:
                        task.reasons = list(dict.fromkeys([*task.reasons, _on_half(task, doubt)]))
        if outdated := outdated.difference(tasks):
            self.notes.append(f"Left out {count(len(outdated), 'doubt')} on items that their spec no longer gives.")
        tasks = dict(sorted(tasks.items(), key=lambda entry: -(entry[1].doubt or 0)))
        for name, case in cases.items():
            reason = _standing_reason(case)
            if reason or (everything and not as_pair(case).signed_off):
                task = tasks.get(name) or self._task(case)
                # A template's pairs are labelled by its rules, and can be very many.
                if not (task.in_spec and task.locked):
                    tasks.setdefault(name, task).reasons += [reason] if reason else []
        self.notes = list(dict.fromkeys(self.notes))
        return list(tasks.values())

    def _doubts(
        self,
        items: Sequence[Item],
        answers: Sequence[PathName] | None,
        judge: str | None,
        store: PathName,
        config: PathName | None,
    ) -> Iterator[tuple[Case, Doubt]]:
        """What `lint` flags under the same settings. `answers` of None leaves `doubtful-label` out."""
        lint = settings_from(config).lint
        chosen = choose_rules((), lint.ignore, lint.rules)
        runs = stored = gather(items, store=store, config=config).runs
        if answers:
            evidence = gather(items, answers=answers, config=config)
            runs = evidence.runs
            self.notes += evidence.notes
        self.answered.update(*(run.answers for run in (*stored, *runs)))
        found: list[tuple[str, Doubt]] = []
        if answers is not None and "doubtful-label" in chosen:
            found += [("doubtful-label", one) for one in doubtful_labels(items, runs, **chosen["doubtful-label"])]
        for judged in self._judges(items, stored, judge):
            for one in judged_labels(items, judged, **chosen.get("judge-unsure", {"min_margin": 0})):
                found.append(("judge-unsure" if one.suggested is None else "judge-disagrees", one))
        cases = {case_name(case[0]): case for case in Suite(items=items).cases} if found else {}
        for rule, doubt in found:
            if rule in chosen and rule not in ignored_by(case := cases[case_name(doubt.item)]):
                yield case, doubt

    def _judges(self, items: Sequence[Item], runs: Sequence[Run], named: str | None) -> Iterable[list[Run]]:
        """The store does not mark a judge: it is a model that was run in the judge's two option orders and no other."""
        by_model: dict[str, list[Run]] = {}
        for run in runs:
            by_model.setdefault(run.model, []).append(run)
        if named is not None:
            if named not in by_model:
                raise PairsError(f"The store has no answers from '{named}'. Get them: `pairs lint --judge {named}`.")
            yield [run for run in by_model[named] if run.variant in JUDGE_VARIANTS]
            return
        for model, own in by_model.items():
            variants = {run.variant for run in own}
            if variants == set(JUDGE_VARIANTS) and witnesses(items, own):
                yield own
            elif variants >= set(JUDGE_VARIANTS) and not own[0].baseline:
                self.notes.append(f"To go through what {model} flags as a judge, add --judge {model}.")

    @cached_property
    def _specs(self) -> set[str]:
        return {str(source.path) for source in self.sources if source.is_spec}

    @cached_property
    def _generated(self) -> set[str]:
        return {str(source.path) for source in self.sources if source.generated}

    @cached_property
    def written(self) -> set[str]:
        """The ids of the specs' written pairs."""
        ids: set[str] = set()
        for source in self.sources:
            if source.is_spec and source.items:
                ids.update(written_ids(source.items[0].family, read_yaml(source.path).get("pairs") or []))
        return ids

    def _task(self, case: Case) -> Task:
        file = case[0].file
        task = Task(halves=list(case), in_spec=file in self._specs)
        if file in self._generated or (task.in_spec and task.id not in self.written):
            from_spec = any(item.family == case[0].family for s in self.sources if s.is_spec for item in s.items[:1])
            task.locked = (
                "Its labels come from a template's rules. If they are wrong, correct the template."
                if from_spec
                else f"{file} is generated, and its spec was not found. Name the spec too."
            )
        elif case[-1].file != file:
            task.locked = "Its halves are in two files, which cannot be changed in one step. Move them into one."
        else:
            try:
                check_editable(task.path)
            except PairsError as error:
                task.locked = str(error)
        return task


def _standing_reason(case: Case) -> str | None:
    if as_pair(case).signed_off:
        return None
    if case[0].extra.get("signed_off"):
        return "It has changed since it was signed off."
    return "It is a draft, written and labelled by a model." if any(map(is_draft, case)) else None


def _on_half(task: Task, doubt: Doubt) -> str:
    if len(task.halves) == 1:
        return f"{doubt.reason}."
    return f"On {'A' if doubt.item.text == task.halves[0].text else 'B'}, {doubt.reason}."
