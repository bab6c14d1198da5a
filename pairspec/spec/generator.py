"""A spec's items: written pairs first, then those of its templates."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

from pairspec.items.errors import Problem
from pairspec.items.item import Item, Option
from pairspec.items.text import suggest
from pairspec.items.validation import as_typed, problems_from
from pairspec.items.yamlfile import line_of
from pairspec.spec.balance import Balancer
from pairspec.spec.edits import apply_edit
from pairspec.spec.model import DEFAULT_PAIRS, Fault, Half, Heading, Shared, Spec, Template, WrittenPair
from pairspec.spec.question import Question, question_of
from pairspec.spec.templates.budget import Budget
from pairspec.spec.templates.compiled import CompiledTemplate
from pairspec.spec.templates.expand import expand

T = TypeVar("T")
Model = TypeVar("Model", bound=BaseModel)
_SECTIONS = ("pairs", "templates")


def items_from_spec(
    document: Any,
    file: str,
    problems: list[Problem],
    *,
    pairs: int | None = None,
    seed: int = 0,
    warnings: list[Problem] | None = None,
) -> list[Item]:
    """The sound pairs of a spec read with `read_yaml`, each half pointing at its line. Every fault goes to `problems`.

    `pairs` and `seed` concern templates alone. What is worth knowing but no fault goes to `warnings`.
    """
    if not isinstance(document, dict) or "items" in document:
        problems.append(Problem("this is not a spec. One has `family`, `question`, `options` and `pairs`.", file, 1))
        return []
    reader = _SpecReader(document, file, [] if warnings is None else warnings)
    written = list(reader.written())
    items = written + list(reader.templated(pairs, seed, written))
    problems += sorted(reader.problems, key=lambda problem: problem.line or 0)
    if not items and not reader.problems:
        reader.warnings.append(Problem("gives no pairs. Write some, or try `pairs draft`.", file))
    return items


def written_ids(family: str, entries: list[Any]) -> list[str]:
    """The pair id of each entry under `pairs:`. A numeric `id` moves the count, and a named one takes no number."""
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


def _placed_as(pair: WrittenPair, question: Question) -> list[str]:
    keys = pair.placed_as or []
    if len(set(keys).intersection(dict(question.options))) < len(keys):
        raise Fault("'placed_as' should be two different option keys. Correct it, or remove it.", "placed_as")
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
        # What is sound still lets the pairs be checked.
        sound = {name: value for name, value in fields.items() if name not in self.broken}
        return Heading.model_validate({"family": "unnamed"} | sound)

    def _section(self, name: str) -> list[Any]:
        entries = self.document.get(name) or []
        if isinstance(entries, list):
            return entries
        message = f"'{name}' should be a list. Start each entry with '- '."
        self.problems.append(Problem(message, self.file, line_of(self.document, [name])))
        return []

    def written(self) -> Iterator[Item]:
        entries = self._section("pairs")
        balancer = Balancer(f"{self.heading.family} written")
        for index, pair_id in enumerate(written_ids(self.heading.family, entries)):
            place = _Place(self, entries[index], line_of(entries, [index]), pair_id)
            if (pair := place.parse(WrittenPair)) is None:
                continue
            edited = place.attempt(apply_edit, pair.state, pair.edit)
            if (question := self._question(pair, place)) is None:
                continue
            before = place.attempt(question.key, pair.gold, "gold")
            after = place.attempt(question.key, pair.edit.gold, "edit", "gold")
            if before is not None and before == after:
                message = f"both halves have the gold '{before}'. Correct the label or the edit."
                place.report(Fault(message, "edit", "gold", rule="same-gold"))
            elif self._claim(pair_id, place) and edited is not None and before and after:
                marks = {"draft": pair.draft, "signed_off": pair.signed_off}
                make = self._pair_maker(pair, question, marks, pair.group, place.line, balancer)
                first, second = place.attempt(_placed_as, pair, question) or (None, None)
                halves = make(pair_id, Half(pair.state, before, first), Half(edited, after, second), pair.edit.kind)
                yield from () if pair.dropped else halves

    def templated(self, pairs: int | None, seed: int, written: list[Item]) -> Iterator[Item]:
        family = self.heading.family
        budget = Budget()
        # Apart from the written pairs' balancer, so that appending one of those moves nothing here.
        balancer = Balancer(f"{family} templates {seed}")
        taken: defaultdict[tuple[str, frozenset[Option]], dict[str, str]] = defaultdict(dict)
        for item in written:
            taken[item.question, frozenset(item.options)][item.text] = item.gold
        for place, template, question, compiled in self._templates():
            asked = template.pairs if pairs is None else pairs
            if asked == 0:
                continue
            name = f"{family}-{template.name}"
            inputs = taken[question.text, frozenset(question.options)]
            try:
                budget.admit(compiled, asked or DEFAULT_PAIRS, len(question.options))
                drawn, warnings = expand(compiled, asked, f"{name} {seed}", budget, inputs)
            except Fault as fault:
                place.report(fault)
                continue
            self.warnings += map(place.problem, warnings)
            make = self._pair_maker(template, question, {}, template.group or name, place.line, balancer)
            # Another seed gives other inputs, which an answers file must not match by id.
            stem = f"{name}-s{seed}" if seed else name
            for number, pair in enumerate(drawn, 1):
                if self._claim(pair_id := f"{stem}-{number:03}", place):
                    yield from make(pair_id, pair.a, pair.b, pair.kind)

    def _templates(self) -> Iterator[tuple["_Place", Template, Question, CompiledTemplate]]:
        entries = self._section("templates")
        lines: dict[str, int | None] = {}
        for index, entry in enumerate(entries):
            place = _Place(self, entry, line_of(entries, [index]), None)
            if (template := place.parse(Template)) is None:
                continue
            place = place._replace(subject=f"template '{template.name}': ")
            if template.name in lines:
                place.report(Fault(f"the name is also used on line {lines[template.name]}. Rename one.", "name"))
                continue
            lines[template.name] = place.line
            if (question := self._question(template, place)) is None:
                continue
            compiled = CompiledTemplate(template, question)
            for fault in compiled.faults:
                place.report(fault)
            if not compiled.faults:
                yield place, template, question, compiled

    def _claim(self, pair_id: str, place: "_Place") -> bool:
        if pair_id in self.id_lines:
            message = f"the id '{pair_id}' is also used on line {self.id_lines[pair_id]}. Give one another `id`."
            place.report(Fault(message, "id"))
            return False
        self.id_lines[pair_id] = place.line
        return True

    def _question(self, entry: Shared, place: "_Place") -> Question | None:
        if any(name in self.broken and getattr(entry, name) is None for name in ("question", "type", "options")):
            return None
        try:
            return question_of(entry, self.heading)
        except Fault as fault:
            if entry.options is not None:
                place.report(fault)
            elif str(fault) not in self.said:  # The fault is at the top, so once is enough.
                self.said.add(str(fault))
                line = line_of(self.document, fault.path) if fault.path else place.line
                self.problems.append(Problem(str(fault), self.file, line))
            return None

    def _pair_maker(
        self,
        entry: WrittenPair | Template,
        question: Question,
        marks: dict[str, Any],
        group: str | None,
        line: int | None,
        balancer: Balancer,
    ) -> Callable[[str, Half, Half, str | None], list[Item]]:
        heading = self.heading
        fields = marks | {
            "author": entry.author or heading.author,
            "ordered": question.ordered,
            "ignore": list(dict.fromkeys(heading.ignore + entry.ignore)),
            "canary": heading.canary,
        }
        extra = {name: value for name, value in fields.items() if value} | heading.extra | entry.extra

        def make(pair_id: str, a: Half, b: Half, kind: str | None) -> list[Item]:
            if balancer.swaps(a.placed, b.placed):
                a, b = b, a
            if question.type == "score":
                options = question.options
            elif question.ordered:
                options = balancer.scale(question.options)
            else:
                options = balancer.shuffled(question.options, a.placed, b.placed)
            return [
                Item(
                    id=pair_id + letter,
                    pair_id=pair_id,
                    family=heading.family,
                    type=question.type,
                    state=half.state,
                    question=question.text,
                    options=options,
                    gold=half.gold,
                    difficulty=entry.difficulty,
                    edit=kind,
                    group=group,
                    extra=extra,
                    file=self.file,
                    line=line,
                )
                for letter, half in (("a", a), ("b", b))
            ]

        return make


class _Place(NamedTuple):
    """One entry of the spec, to which faults are pinned."""

    reader: _SpecReader
    entry: Any
    line: int | None
    pair_id: str | None
    subject: str = ""

    def problem(self, fault: Fault) -> Problem:
        line = line_of(self.entry, fault.path) or self.line
        return Problem(f"{self.subject}{fault}", self.reader.file, line, self.pair_id, fault.rule)

    def report(self, fault: Fault) -> None:
        self.reader.problems.append(self.problem(fault))

    def attempt(self, step: Callable[..., T], *arguments: Any) -> T | None:
        try:
            return step(*arguments)
        except Fault as fault:
            self.report(fault)
            return None

    def parse(self, model: type[Model]) -> Model | None:
        try:
            return model.model_validate(self.entry)
        except ValidationError as error:
            found = problems_from(error, model, self.entry, self.reader.file)
            self.reader.problems += [replace(one, line=one.line or self.line, pair_id=self.pair_id) for one in found]
            return None
