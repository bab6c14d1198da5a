"""A spec as its author writes it. The JSON Schema for editors is made from these types."""

import re
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, StringConstraints

from pairspec.core.validation import Name, StrictModel, Text, as_typed
from pairspec.items.formats.record import ItemRecord, Options, StateField
from pairspec.items.item import MAX_OPTIONS, Difficulty, Expect, QuestionType, State

MAX_PAIRS = 500_000
DEFAULT_PAIRS = 10
MAX_RECORDS = 50

_OWN_KEYS = {"author", "canary", "draft", "family", "ignore", "ordered", "signed_off"}


def _slug(name: str) -> str:
    # The family is used as a file name, so it must not contain a path.
    if not re.fullmatch(r"\w[\w.-]{0,59}", name):
        raise ValueError(f"'{name}' cannot be a name. Use up to 60 letters, digits, '_', '-' and '.'.")
    return name


def _family(name: str) -> str:
    if name.lower() == "pairs":
        raise ValueError("a family cannot be called 'pairs', as pairs.yaml holds settings. Rename it.")
    return name


def _one_answer(given: Any) -> Any:
    if isinstance(given, list):
        raise ValueError("'gold' is one option key, not a list. Give each answer its own pair or rule.")
    return given


def _free_fields(extra: dict[str, Any]) -> dict[str, Any]:
    for name in extra:
        if name in ItemRecord.model_fields or name in _OWN_KEYS:
            raise ValueError(f"'{name}' already has a meaning, so it cannot go under `extra`. Move or rename it.")
    return extra


def _path(given: Any) -> tuple[str, ...]:
    steps = list(map(as_typed, given)) if isinstance(given, list) else str(as_typed(given)).split(".")
    if isinstance(given, dict) or not steps or not all(isinstance(step, str) for step in steps):
        raise ValueError("'path' should be keys joined by dots, or a list of keys. Correct it.")
    return tuple(steps)


Slug = Annotated[Name, AfterValidator(_slug)]
Gold = Annotated[Name, BeforeValidator(_one_answer)]
Filled = Annotated[str, StringConstraints(min_length=1), BeforeValidator(as_typed, json_schema_input_type=str | float)]
FieldPath = Annotated[tuple[str, ...], PlainValidator(_path, json_schema_input_type=str | int | list[str | int])]
Bounds = Annotated[list[Text], Field(min_length=2, max_length=2)]


class Shared(StrictModel):
    """What a spec sets for all its pairs, and a pair or template may set for itself."""

    question: Filled | None = None
    """What the model is asked. Put the policy here or in the options' descriptions."""
    type: QuestionType | None = None
    """`choice` (the default), `noul` (yes or no) or `score` (the options are levels, lowest first)."""
    options: Options | None = None
    """Each answer's key and description. `noul` needs none."""
    ordered: bool | None = None
    """The options are a scale: they are shown forwards or backwards, never shuffled."""
    author: Name | None = None
    """Who wrote it; `model` for a model."""
    split: Literal["dev", "test", "train"] | None = None
    """Sets the split instead of leaving it to be drawn. `train` is in neither dev nor test."""
    ignore: list[Name] = Field(default=[], max_length=100)
    """Lint rules that do not apply here."""
    must_pass: bool = False
    """Any gate fails if one of its items is wrong."""
    extra: Annotated[dict[str, Any], AfterValidator(_free_fields)] = Field(default={}, max_length=100)
    """Fields of your own, copied to the items. Reports can be sliced on them."""


class WrittenEdit(StrictModel):
    """The one change that turns the state into the other half."""

    path: FieldPath | None = None
    """The field of a JSON state to change, such as `order.lines.0.price`."""
    replace: Filled | None = None
    """Text that occurs exactly once in the state, or in the field at `path`."""
    with_: Any = Field(default=None, alias="with")
    """The new text, or the field's new value."""
    remove: bool = False
    """Takes the field at `path` out, in place of `with`."""
    gold: Gold | None = None
    """The right answer after the edit. With `expect: same` it is the answer before."""
    also_right: list[Gold] = Field(default=[], max_length=MAX_OPTIONS)
    """Other answers that count as right after the edit."""
    expect: Expect = "flip"
    """`same` for an edit that must leave the answer alone."""
    kind: Name | None = None
    """The kind of edit, such as `negation` or `number`."""
    signed_off: Name | None = None
    """Written by `pairs review` on one of several `edits`."""
    dropped: bool = False
    """Leaves this one of several `edits` out of the items."""


class WrittenPair(Shared):
    """One input, and one or more edits of it."""

    id: Slug | None = None
    """A name, or a number that later pairs count on from. Defaults to the next number."""
    state: StateField
    """The input: text, or a JSON object or array. It is never interpreted."""
    gold: Gold | None = None
    """The right answer before the edit. It may be left out where every edit has `expect: same`."""
    also_right: list[Gold] = Field(default=[], max_length=MAX_OPTIONS)
    """Other answers that count as right before the edit."""
    edit: WrittenEdit | None = None
    edits: Annotated[list[WrittenEdit], Field(min_length=1, max_length=1000)] | None = None
    """Use instead of `edit` to make several pairs from one original. They share a group."""
    difficulty: Difficulty | None = None
    group: Name | None = None
    """Pairs made from one original share it, and are resampled together."""
    draft: bool = False
    """Marks a pair that a model drafted and no person has reviewed."""
    signed_off: Name | None = None
    """Written by `pairs review`. It lapses when the pair changes."""
    dropped: bool = False
    """Leaves the pair out of the items, and stops `pairs draft` from writing it again."""
    placed_as: Annotated[list[Name], Field(min_length=2, max_length=2)] | None = None
    """Two answers to use instead of the golds when the option order is balanced."""


class Values(StrictModel):
    """One of `values`, `range`, `dates`, `times`, `durations`, `fake` and `pattern`. A bare list is `values`."""

    values: Annotated[list[Any], Field(min_length=1)] | None = None
    range: Bounds | None = None
    """The lowest and the highest number."""
    dates: Bounds | None = None
    """The first and the last day, as YYYY-MM-DD."""
    times: Bounds | None = None
    """The first and the last moment, with an offset, as 2026-03-02T09:00+01:00."""
    durations: Bounds | None = None
    """The shortest and the longest, as `45m` or `2d 4h`."""
    fake: Literal["first_name", "name", "username", "email", "company", "city", "address"] | None = None
    """Made-up values. No two in one input are alike."""
    pattern: Annotated[Filled, StringConstraints(max_length=100)] | None = None
    """An id, with `#` for a digit, `?` for a capital and `%` for a hex digit."""
    step: Text | None = None
    """The gap between values. Defaults to 1, the last decimal place of the range, or one minute."""
    margin: Text | None = None
    """Keeps inputs away from a rule's edge: moving the fact this far either way never changes the answer."""
    edit: bool = True
    """`false` keeps it the same in both halves."""
    kind: Name | None = None
    """The kind of edit, when the halves differ in this fact."""


def _bare_list(given: Any) -> Any:
    if not isinstance(given, list | dict):
        raise ValueError("expected a list, {range: [low, high]} or {dates: [first, last]}. Correct it.")
    return {"values": given} if isinstance(given, list) else given


ValuesField = Annotated[Values, BeforeValidator(_bare_list, json_schema_input_type=Values | list[Any])]


class Variable(Values):
    """Plain values, or `records` with a `length`, or `phrasings`."""

    records: Annotated[dict[str, ValuesField], Field(min_length=1, max_length=50)] | None = None
    """The fields of each record in a list."""
    length: Annotated[list[Annotated[int, Field(ge=0, le=MAX_RECORDS)]], Field(min_length=2, max_length=2)] | None = (
        None
    )
    """The fewest records and the most."""
    phrasings: Annotated[list[Filled], Field(min_length=1, max_length=100)] | None = None
    """Alternative wordings, which may contain facts. Both halves use the same one."""


VariableField = Annotated[Variable, BeforeValidator(_bare_list, json_schema_input_type=Variable | list[Any])]


class LabelRule(StrictModel):
    name: Slug | None = None
    """The rule's name in reports and explanations. Defaults to its number."""
    when: Filled | None = None
    """A condition on the facts, such as `days > 30 and not member`. Always true if left out."""
    gold: Gold


class Template(Shared):
    """A pattern whose pairs are labelled by rules."""

    name: Slug
    state: StateField
    """Text or JSON, with `{{ name }}` for each fact and fill value."""
    facts: dict[str, VariableField] = Field(min_length=1, max_length=100)
    """What the answer may depend on. The halves differ in exactly one."""
    fill: dict[str, VariableField] = Field(default={}, max_length=100)
    """Varies between pairs, and never changes the answer."""
    limits: dict[str, VariableField] = Field(default={}, max_length=100)
    """The policy's own values, such as a spending limit. Both halves share them, so the question can show them."""
    derived: dict[str, Filled] = Field(default={}, max_length=100)
    """Named expressions, for the rules and the state."""
    rules: list[LabelRule] = Field(min_length=1, max_length=1000)
    """The first that matches gives the answer."""
    where: Filled | None = None
    """A condition on the facts that leaves out impossible combinations, such as `requested >= delivered`."""
    pairs: int | None = Field(default=None, ge=0, le=MAX_PAIRS)
    """How many pairs to make; 10 if left out. `--pairs` overrides it."""
    same: int = Field(default=0, ge=0, le=MAX_PAIRS)
    """How many `expect: same` pairs to make as well. `--pairs` keeps the proportion."""
    distractors: list[Name] = Field(default=[], max_length=100)
    """The names that those pairs may change, such as `lines.note` for a record's field. Defaults to all."""
    on_edge: float | None = Field(default=None, ge=0, le=1)
    """The share of number, date and time edits that sit exactly on a rule's edge. The others are well past it."""
    difficulty: Difficulty | None = None
    group: Name | None = None
    """The group of the template's pairs. Defaults to the family plus the template's name."""


class Heading(Shared):
    family: Annotated[Slug, AfterValidator(_family)]
    """Names the items file, and starts each id."""
    canary: Name | None = None
    """A unique string put on every item, so that a leak into training data can be traced."""


class Spec(Heading):
    """A family of contrastive pairs, for `pairs generate`."""

    pairs: list[WrittenPair] | None = None
    templates: list[Template] | None = None


class Half(NamedTuple):
    state: State
    gold: str
    why: str = ""
    """How a template's rules give the answer."""
    also_right: tuple[str, ...] = ()


class SpecError(Exception):
    """A mistake at `path` within one pair or template."""

    def __init__(self, message: str, *path: str | int, rule: str = "schema") -> None:
        super().__init__(message)
        self.path = path
        self.rule = rule
