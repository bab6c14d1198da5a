"""Builds the review queue: doubtful labels, disputes, drafts, lapsed sign-offs and unlabelled inputs."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from pairspec.authoring.editing.refresh import counterparts
from pairspec.authoring.editing.settling import as_pair
from pairspec.authoring.editing.specfile import SpecFile
from pairspec.authoring.review.item import NO_LABEL_YET, ReviewItem
from pairspec.core.config import LintSettings
from pairspec.core.errors import PairsError
from pairspec.core.text import count
from pairspec.items.answers import Run
from pairspec.items.checks import check_items
from pairspec.items.formats.read import find_files
from pairspec.items.item import Item, ticked
from pairspec.items.splits import marked_split, splits_of
from pairspec.items.unlabelled import is_unlabelled
from pairspec.spec.output import is_sealed
from pairspec.validators.doubts import JUDGE_VARIANTS, Doubt, doubtful_labels, judged_labels, voters
from pairspec.validators.registry import choose_rules
from pairspec.validators.sources import Source, read_files, versions
from pairspec.validators.suite import Case, Suite, case_name, ignored_by

_FINGERPRINT = re.compile(r"v[0-9a-f]+")


class AnsweredSet(NamedTuple):
    """One version of the set, with its runs."""

    items: Sequence[Item]
    stored: Sequence[Run]
    """The stored runs, which include any judge's."""
    against: Sequence[Run]
    """The runs whose answers are compared with the labels."""


def reviewable(named: Sequence[Source]) -> list[Source]:
    """The named sources, plus their specs and generated files. Raises InputError if any of them has a fault."""
    files = [source.path for source in named]
    others = find_files([*files, *counterparts(files)])[len(files) :]
    sources = read_files([*files, *others]) if others else list(named)
    for source in sources:
        source.generated = source.generated or is_sealed(source.path)
    problems = [problem for source in sources for problem in source.problems]
    # Give unlabelled inputs a placeholder label, so that they can go through the usual checks.
    waiting = [replace(item, gold=(*item.keys, item.gold)[0]) for source in sources for item in source.unlabelled]
    for items in versions(sources):
        check_items([*items, *waiting], problems)
    return sources


@dataclass
class Unsettled:
    sources: Sequence[Source]
    settings: LintSettings
    judge: str | None
    notes: list[str] = field(default_factory=list)

    @property
    def made_from_specs(self) -> dict[Path, set[str]]:
        """The items files to update when a spec changes, each with the families in it."""
        return {
            source.path: {item.family for item in source.items}
            for source in self.sources
            if source.generated or (not source.is_spec and any(item.pair_id in self._written for item in source.items))
        }

    @property
    def spec_items(self) -> dict[Path, list[Item]]:
        return {
            source.path: list({item.id: item for item in (*source.previous, *source.items)}.values())
            for source in self.sources
            if source.is_spec
        }

    def entries(self, items: Sequence[Item]) -> list[ReviewItem]:
        """Every pair, unpaired item and unlabelled input, whether or not it needs review."""
        return list(map(self._entry, self._cases(items).values()))

    def queue(
        self, sets: Sequence[AnsweredSet], everything: bool, remarks: Mapping[str, Sequence[str]]
    ) -> list[ReviewItem]:
        """The most doubtful first, then the rest in file order. `remarks` are earlier disputes and comments."""
        cases = self._cases(sets[0].items)
        queue: dict[str, ReviewItem] = {}
        outdated = set()
        for answered in sets:
            for case, doubt in self._doubts(*answered):
                current = cases.get(name := case_name(case[0]), case)
                if as_pair(current).fingerprint != as_pair(case).fingerprint:
                    if case[0].pair_id in self._written:
                        outdated.add(name)
                        continue
                    current = case  # Its template was generated with another seed.
                if not as_pair(current).signed_off:
                    entry = queue.setdefault(name, self._entry(current))
                    entry.doubt = max(entry.doubt or 0, doubt.score)
                    if as_pair(current).fingerprint == entry.fingerprint:
                        entry.reasons = list(dict.fromkeys([*entry.reasons, _on_half(entry, doubt)]))
        if outdated := outdated.difference(queue):
            self.notes.append(f"Left out {count(len(outdated), 'doubt')} about items that have changed in their spec.")
        queue = dict(sorted(queue.items(), key=lambda entry: -(entry[1].doubt or 0)))
        for name, case in cases.items():
            if as_pair(case).signed_off:
                continue
            reasons = [*_open_reasons(case), *remarks.get(name, ())]
            if reasons or everything:
                entry = queue.get(name) or self._entry(case)
                # Skip a template's pairs: its rules label them, and there can be very many.
                if not (entry.in_spec and entry.locked):
                    queue.setdefault(name, entry).reasons += reasons
        self.notes = list(dict.fromkeys(self.notes))
        return list(queue.values())

    def in_split(self, queue: Sequence[ReviewItem], split: str) -> list[ReviewItem]:
        """A spec's pair is in the split of the items that were generated from it."""
        held: dict[tuple[str, str], str] = {}
        for source in self.sources:
            items = source.previous if source.is_spec else [*source.items, *source.unlabelled]
            for item, own in zip(items, splits_of(items), strict=True):
                held[str(source.path), item.text if source.is_spec else item.id] = own

        def split_of(entry: ReviewItem) -> str:
            found = (
                marked_split(half) or held.get((half.file, half.text if entry.in_spec else half.id), "")
                for half in entry.halves
            )
            return min(filter(None, found), default="")

        splits = list(map(split_of, queue))
        if undecided := splits.count(""):
            self.notes.append(f"Left out {count(undecided, 'pair')} with no split yet. Run `pairs generate`.")
        return [entry for entry, own in zip(queue, splits, strict=True) if own == split]

    def _cases(self, items: Sequence[Item]) -> dict[str, Case]:
        waiting = [item for source in self.sources for item in source.unlabelled]
        return {case_name(case[0]): case for case in Suite(items=[*items, *waiting]).cases}

    def _doubts(
        self, items: Sequence[Item], stored: Sequence[Run], runs: Sequence[Run]
    ) -> Iterator[tuple[Case, Doubt]]:
        """The labels that `lint` would doubt under the same settings."""
        chosen = choose_rules((), self.settings.ignore, self.settings.rules)
        found: list[tuple[str, Doubt]] = []
        if "doubtful-label" in chosen:
            found += [("doubtful-label", one) for one in doubtful_labels(items, runs, **chosen["doubtful-label"])]
        for judged in self._judges(items, stored):
            for one in judged_labels(items, judged, **chosen.get("judge-unsure", {"min_margin": 0})):
                found.append(("judge-unsure" if one.suggested is None else "judge-disagrees", one))
        cases = {case_name(case[0]): case for case in Suite(items=items).cases} if found else {}
        for rule, doubt in found:
            if rule in chosen and rule not in ignored_by(case := cases[case_name(doubt.item)]):
                yield case, doubt

    def _judges(self, items: Sequence[Item], runs: Sequence[Run]) -> Iterable[list[Run]]:
        """Each judge's runs. The store does not mark judges, so one is recognised by having just the two variants."""
        by_model: dict[str, list[Run]] = {}
        for run in runs:
            by_model.setdefault(run.model, []).append(run)
        if (named := self.judge) is not None:
            if named not in by_model:
                raise PairsError(f"The store has no answers from '{named}'. Get them: `pairs lint --judge {named}`.")
            yield [run for run in by_model[named] if run.variant in JUDGE_VARIANTS]
            return
        for model, own in by_model.items():
            variants = {run.variant for run in own}
            if variants == set(JUDGE_VARIANTS) and voters(items, own):
                yield own
            elif variants >= set(JUDGE_VARIANTS) and not own[0].baseline:
                self.notes.append(f"To review the labels that {model} doubts as a judge, add --judge {model}.")

    @cached_property
    def _specs(self) -> set[str]:
        return {str(source.path) for source in self.sources if source.is_spec}

    @cached_property
    def _generated(self) -> set[str]:
        return {str(source.path) for source in self.sources if source.generated}

    @cached_property
    def _written(self) -> set[str]:
        """The ids of the specs' written pairs."""
        ids: set[str] = set()
        for source in self.sources:
            if source.is_spec and source.items:
                ids.update(SpecFile(source.path, previous=source.items).pairs)
        return ids

    def _entry(self, case: Case) -> ReviewItem:
        file = case[0].file
        entry = ReviewItem(halves=list(case), in_spec=file in self._specs)
        if file in self._generated or (entry.in_spec and entry.id not in self._written):
            from_spec = any(item.family == case[0].family for s in self.sources if s.is_spec for item in s.items[:1])
            entry.locked = (
                "Its labels come from a template's rules. If they are wrong, correct the template."
                if from_spec
                else f"{file} is generated, and its spec was not found. Name the spec too."
            )
        elif case[-1].file != file:
            entry.locked = "Its halves are in two files, which cannot be changed in one step. Move them into one."
        elif entry.path.suffix.lower() == ".xlsx":
            entry.locked = (
                f"{file} is a workbook, whose formulas may depend on its rows and columns. "
                "Review a copy from `pairs export --out FILE.csv`."
            )
        return entry


def _open_reasons(case: Case) -> Iterator[str]:
    if is_unlabelled(case[0]):
        yield NO_LABEL_YET
    elif any(ticked(half.extra.get("signed_off")) for half in case):
        yield "Its `signed_off` was typed by hand, and has not been applied."
    elif _FINGERPRINT.fullmatch(str(case[0].extra.get("signed_off"))):
        yield "It has changed since it was signed off."
    elif any(half.is_draft for half in case):
        yield "It is a draft, written and labelled by a model."


def _on_half(entry: ReviewItem, doubt: Doubt) -> str:
    if len(entry.halves) == 1:
        return f"{doubt.reason}."
    return f"On {'A' if doubt.item.text == entry.halves[0].text else 'B'}, {doubt.reason}."
