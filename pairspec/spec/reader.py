"""Reads and checks a spec's pairs: the written ones first, then those from its templates."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from math import ceil
from operator import getitem
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

from pairspec.core.errors import Problem
from pairspec.core.jsonfile import Json
from pairspec.core.text import suggest
from pairspec.core.validation import as_typed, problems_from
from pairspec.core.yamlfile import line_of
from pairspec.items.checks import gold_conflict
from pairspec.items.item import state_text
from pairspec.spec.edits import apply_edit
from pairspec.spec.model import (
    DEFAULT_PAIRS,
    Half,
    Heading,
    Shared,
    Spec,
    SpecError,
    Template,
    WrittenEdit,
    WrittenPair,
)
from pairspec.spec.question import SpecQuestion, question_of
from pairspec.spec.templates.budget import WorkBudget
from pairspec.spec.templates.compiled import CompiledTemplate
from pairspec.spec.templates.expand import expand
from pairspec.spec.templates.expansion import ExpansionBudget
from pairspec.spec.templates.sampler import UsedInputs

T = TypeVar("T")
Model = TypeVar("Model", bound=BaseModel)
_SECTIONS = ("pairs", "templates")


@dataclass(slots=True, kw_only=True)
class SpecPair:
    """A pair before its halves and options are put in order."""

    id: str
    """The id by position in the spec, before ids from earlier items are taken into account."""
    a: Half
    b: Half
    question: SpecQuestion
    fields: dict[str, Any]
    """The Item fields that both halves share."""
    extra: dict[str, Any]
    entry: int | None = None
    """Its index under `pairs:`, or None if it comes from a template."""
    edit: int | None = None
    """Its index under `edits:`, or None if the entry has a single `edit`."""
    stem: str = ""
    """The id of its entry."""
    has_own_id: bool = True
    placed_as: Sequence[str] = ()
    dropped: bool = False


def read_pairs(
    document: Any,
    file: str,
    problems: list[Problem],
    warnings: list[Problem],
    *,
    pairs: int | None = None,
    seed: int = 0,
    seeded_by: str | None = None,
) -> list[SpecPair]:
    """The valid pairs of a spec read with `read_yaml`. Every fault goes to `problems`.

    `pairs`, `seed` and `seeded_by` affect only templates. `seeded_by` is the family's name before any renaming.
    """
    if not isinstance(document, dict) or "items" in document:
        problems.append(Problem("this is not a spec. One has `family`, `question`, `options` and `pairs`.", file, 1))
        return []
    reader = _SpecReader(document, file, warnings)
    found = list(reader.written())
    found += list(reader.templated(pairs, seed, seeded_by or reader.heading.family, found))
    problems += sorted(reader.problems, key=lambda problem: problem.line or 0)
    if all(pair.dropped for pair in found) and not reader.problems:
        warnings.append(Problem("gives no pairs. Write some, or try `pairs draft`.", file))
    return found


def read_templates(
    document: dict[str, Any], file: str, problems: list[Problem]
) -> list[tuple[Template, SpecQuestion, CompiledTemplate]]:
    """The valid templates of a spec, compiled. Every fault goes to `problems`."""
    reader = _SpecReader(document, file, [])
    found = [(template, question, compiled) for _, template, question, compiled in reader.templates()]
    problems += reader.problems
    return found


def _written_ids(family: str, entries: list[Any]) -> list[str]:
    """The id of each entry under `pairs:`. Numbering continues from a numeric `id`, and skips named entries."""
    ids = []
    number = 0
    for entry in entries:
        given = as_typed(entry.get("id") if isinstance(entry, dict) and entry.get("id") is not None else "")
        name = given.strip().removeprefix(f"{family}-") if isinstance(given, str) else ""
        if not name or (name.isdecimal() and len(name) < 10):
            number = int(name) if name else number + 1
            name = f"{number:03}"
        ids.append(f"{family}-{name}")
    return ids


def _placed_as(pair: WrittenPair, question: SpecQuestion) -> list[str]:
    keys = pair.placed_as or []
    if len(set(keys).intersection(dict(question.options))) < len(keys):
        raise SpecError("'placed_as' should be two different option keys. Correct it, or remove it.", "placed_as")
    return keys


class _SpecReader:
    def __init__(self, document: dict[str, Any], file: str, warnings: list[Problem]) -> None:
        self.document, self.file, self.warnings = document, file, warnings
        self.problems: list[Problem] = []
        self.id_lines: dict[str, int | None] = {}
        self.said: set[str] = set()
        self.broken: set[str | int] = set()
        self.heading = self._heading()

    def _heading(self) -> Heading:
        fields = {name: value for name, value in self.document.items() if name not in _SECTIONS}
        for name in [name for name in fields if name not in Heading.model_fields]:
            message = f"'{name}' is not a key here. {suggest(name, Spec.model_fields)}"
            self.problems.append(Problem(message, self.file, line_of(self.document, [name])))
            del fields[name]
        try:
            return Heading.model_validate(fields)
        except ValidationError as error:
            self.problems += problems_from(error, Heading, self.document, self.file)
            self.broken = {fault["loc"][0] for fault in error.errors()}
        # Keep the valid fields, so that the pairs can still be checked.
        sound = {name: value for name, value in fields.items() if name not in self.broken}
        return Heading.model_validate({"family": "unnamed"} | sound)

    def _section(self, name: str) -> list[Any]:
        entries = self.document.get(name) or []
        if isinstance(entries, list):
            return entries
        message = f"'{name}' should be a list. Start each entry with '- '."
        self.problems.append(Problem(message, self.file, line_of(self.document, [name])))
        return []

    def written(self) -> Iterator[SpecPair]:
        entries = self._section("pairs")
        for index, stem in enumerate(_written_ids(self.heading.family, entries)):
            place = _Place(self, entries[index], line_of(entries, [index]), stem)
            if (entry := place.parse(WrittenPair)) is None:
                continue
            if (entry.edit is None) == (entry.edits is None):
                both = "`edit` and `edits` do not go together. Keep one."
                place.report(SpecError(both if entry.edit else "'edit' is missing. Add it."))
                continue
            edits: dict[int | None, WrittenEdit] = (
                {None: entry.edit} if entry.edit else dict(enumerate(entry.edits or ()))
            )
            places = {at: place.within("edit") if at is None else place.within("edits", at) for at in edits}
            states = {at: places[at].attempt(apply_edit, entry.state, edit) for at, edit in edits.items()}
            if (question := self._question(entry, place)) is None:
                continue
            before = _gold(entry.gold, question, place, needed=any(edit.expect == "flip" for edit in edits.values()))
            also_before = _also_right(entry.also_right, question, place)
            for at, edit in edits.items():
                also_after = _also_right(edit.also_right, question, places[at])
                after = _gold(edit.gold, question, places[at], needed=edit.expect == "flip")
                if before is None or after is None:
                    continue
                pair_id, state = f"{stem}-{at + 1}" if at else stem, states[at]
                if conflict := gold_conflict(edit.expect, before, after := after or before):
                    places[at].report(SpecError(conflict, "gold", rule="same-gold"))
                elif self._claim(pair_id, place) and state is not None:
                    marks = {"draft": entry.draft, "signed_off": edit.signed_off or entry.signed_off}
                    marks["expect"] = "same" if edit.expect == "same" else None
                    yield SpecPair(
                        id=pair_id,
                        a=Half(entry.state, before, also_right=also_before),
                        b=Half(state, after, also_right=also_after or also_before * (edit.expect == "same")),
                        question=question,
                        fields=self._fields(
                            entry, edit.kind, entry.group, place.line if at is None else places[at].line
                        ),
                        extra=self._extra(entry, question, marks),
                        entry=index,
                        edit=at,
                        stem=stem,
                        has_own_id=entry.id is not None,
                        placed_as=place.attempt(_placed_as, entry, question) or (),
                        dropped=entry.dropped or edit.dropped,
                    )

    def templated(self, pairs: int | None, seed: int, seeded_by: str, written: list[SpecPair]) -> Iterator[SpecPair]:
        family = self.heading.family
        budget = WorkBudget()
        taken: UsedInputs = defaultdict(dict)
        for pair in written:
            for half in (pair.a, pair.b) if pair.a.gold and not pair.dropped else ():
                taken[pair.question.text, frozenset(pair.question.options)][state_text(half.state)] = half.gold
        for place, template, question, compiled in self.templates():
            asked = template.pairs if pairs is None else pairs
            if asked == 0:
                continue
            name = f"{family}-{template.name}"
            same = ceil(template.same * (asked or DEFAULT_PAIRS) / (template.pairs or DEFAULT_PAIRS))
            try:
                budget.admit(compiled, (asked or DEFAULT_PAIRS) + same, len(question.options))
                drawn, warnings = expand(compiled, asked, same, f"{seeded_by}-{template.name} {seed}", budget, taken)
            except SpecError as fault:
                place.report(fault)
                continue
            if compiled.policy.names and any(pair.question == question for pair in written):
                message = "written pairs share its question, but cannot fill in limits. Give it its own `question`."
                warnings.append(SpecError(message, "limits"))
            self.warnings += map(place.problem, warnings)
            extra = self._extra(template, question, {})
            # Another seed gives other inputs, which an answers file must not match by id.
            stem = f"{name}-s{seed}" if seed else name
            ids = [f"{stem}-{number:03}" for number in range(1, len(drawn) - same + 1)]
            ids += [f"{stem}-same-{number:03}" for number in range(1, same + 1)]
            for pair_id, one in zip(ids, drawn, strict=True):
                if self._claim(pair_id, place):
                    fields = self._fields(template, one.kind, template.group or name, place.line)
                    # The author's own fields override the generated ones, except for `expect`.
                    marks = one.marks | extra | ({"expect": "same"} if "expect" in one.marks else {})
                    yield SpecPair(id=pair_id, a=one.a, b=one.b, question=one.question, fields=fields, extra=marks)

    def templates(self) -> Iterator[tuple["_Place", Template, SpecQuestion, CompiledTemplate]]:
        entries = self._section("templates")
        lines: dict[str, int | None] = {}
        allowance = ExpansionBudget()
        for index, entry in enumerate(entries):
            place = _Place(self, entry, line_of(entries, [index]), None)
            if (template := place.parse(Template)) is None:
                continue
            place = place._replace(subject=f"template '{template.name}': ")
            if template.name in lines:
                place.report(SpecError(f"the name is also used on line {lines[template.name]}. Rename one.", "name"))
                continue
            lines[template.name] = place.line
            if (question := self._question(template, place)) is None:
                continue
            compiled = CompiledTemplate(template, question, allowance)
            for fault in compiled.faults:
                place.report(fault)
            if not compiled.faults:
                yield place, template, question, compiled

    def _claim(self, pair_id: str, place: "_Place") -> bool:
        if pair_id in self.id_lines:
            message = f"the id '{pair_id}' is also used on line {self.id_lines[pair_id]}. Give one another `id`."
            place.report(SpecError(message, "id"))
            return False
        self.id_lines[pair_id] = place.line
        return True

    def _question(self, entry: Shared, place: "_Place") -> SpecQuestion | None:
        if any(name in self.broken and getattr(entry, name) is None for name in ("question", "type", "options")):
            return None
        try:
            return question_of(entry, self.heading)
        except SpecError as fault:
            if entry.options is not None:
                place.report(fault)
            elif str(fault) not in self.said:  # The fault is in the heading, so report it only once.
                self.said.add(str(fault))
                line = line_of(self.document, fault.path) if fault.path else place.line
                self.problems.append(Problem(str(fault), self.file, line))
            return None

    def _fields(self, entry: WrittenPair | Template, kind: str | None, group: str | None, line: int | None) -> Json:
        place = {"file": self.file, "line": line}
        return {"family": self.heading.family, "difficulty": entry.difficulty, "edit": kind, "group": group, **place}

    def _extra(self, entry: WrittenPair | Template, question: SpecQuestion, marks: Json) -> Json:
        heading = self.heading
        fields = marks | {
            "author": entry.author or heading.author,
            "ordered": question.ordered,
            "ignore": list(dict.fromkeys(heading.ignore + entry.ignore)),
            "must_pass": entry.must_pass or heading.must_pass,
            "canary": heading.canary,
            "split": entry.split or heading.split,
        }
        return {name: value for name, value in fields.items() if value} | heading.extra | entry.extra


def _gold(gold: str | None, question: SpecQuestion, place: "_Place", *, needed: bool) -> str | None:
    """The gold's option key. Empty if it is optional and missing, and None if a fault was reported."""
    if gold is not None:
        return place.attempt(question.key, gold, "gold")
    if needed:
        place.report(SpecError("'gold' is missing. Add it."))
    return None if needed else ""


def _also_right(typed: list[str], question: SpecQuestion, place: "_Place") -> tuple[str, ...]:
    return tuple(filter(None, (place.attempt(question.key, key, "also_right") for key in typed)))


class _Place(NamedTuple):
    """A position in the spec, for reporting faults with their line."""

    reader: _SpecReader
    entry: Any
    line: int | None
    pair_id: str | None
    subject: str = ""

    def within(self, *path: str | int) -> "_Place":
        inner = reduce(getitem, path, self.entry)
        return self._replace(entry=inner, line=line_of(self.entry, path) or self.line)

    def problem(self, fault: SpecError) -> Problem:
        line = line_of(self.entry, fault.path) or self.line
        return Problem(f"{self.subject}{fault}", self.reader.file, line, self.pair_id, fault.rule)

    def report(self, fault: SpecError) -> None:
        self.reader.problems.append(self.problem(fault))

    def attempt(self, step: Callable[..., T], *arguments: Any) -> T | None:
        try:
            return step(*arguments)
        except SpecError as fault:
            self.report(fault)
            return None

    def parse(self, model: type[Model]) -> Model | None:
        try:
            return model.model_validate(self.entry)
        except ValidationError as error:
            found = problems_from(error, model, self.entry, self.reader.file)
            self.reader.problems += [replace(one, line=one.line or self.line, pair_id=self.pair_id) for one in found]
            return None
