"""Task files: where a labelled data set is, and what its columns mean."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, ValidationError, model_validator

from pairspec.core.errors import InputError, PairsError
from pairspec.core.text import suggest
from pairspec.core.validation import Name, StrictModel, Text, problems_from
from pairspec.core.yamlfile import read_yaml
from pairspec.items.formats.record import FIELDS
from pairspec.items.headlines import HeadlineName
from pairspec.items.importing.cleaning import Step
from pairspec.items.importing.question import TaskQuestion, as_lists, check_alternatives, raise_first
from pairspec.items.item import MAX_OPTIONS

SHIPPED = Path(__file__).with_name("tasks")
MAX_FIELDS, MAX_STEPS = 100, 50
_LINKS = ("pair_by", "alternating", "edited_state", "original")
# A task takes one setting from each group. Overriding one removes the others that the task file has.
_ALTERNATIVES = (
    ("family", "family_column"),
    ("question", "question_column"),
    ("options", "choices"),
    ("label", "gold"),
    ("edited_label", "edited_gold"),
    _LINKS,
)


class HubSource(StrictModel):
    """A data set on the Hugging Face hub."""

    name: Name
    subsets: list[Name] | Literal["all"] = []
    """The configurations to import. Several are pooled."""
    skip: list[Name] = []
    """Configurations that `all` leaves out."""
    test: list[Name] = Field(min_length=1)
    """The splits to score on."""
    dev: list[Name] = []
    """The splits to tune on."""

    @model_validator(mode="before")
    @classmethod
    def _one_as_list(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return as_lists(given, "skip", "test", "dev", *["subsets"] * (given.get("subsets") != "all"))

    @property
    def pooled(self) -> bool:
        return self.subsets == "all" or len(self.subsets) > 1


class ComputedField(StrictModel):
    """A value computed from a row's columns. As a shorthand, give just the value of `from`."""

    sources: list[Text] = Field(alias="from", min_length=1)
    """A column, a path or a template. Given several, the first whose columns exist is used."""
    default: Text | None = None
    """Used when the value is empty."""
    clean: list[Step] = Field([], max_length=MAX_STEPS)

    @model_validator(mode="before")
    @classmethod
    def _shorthand(cls, given: Any) -> Any:
        return as_lists(given if isinstance(given, dict) else {"from": given}, "from")


class Headline(StrictModel):
    """The figure that the report gives for the data set. As a shorthand, give just the `metric`."""

    metric: HeadlineName
    question: Name | None = None
    """Which of the task's `questions` it covers. Defaults to all."""
    out_of_scope: Name | None = None
    """The option whose items in-scope accuracy leaves out."""

    @model_validator(mode="before")
    @classmethod
    def _shorthand(cls, given: Any) -> Any:
        return {"metric": given} if isinstance(given, str) else given


class Task(TaskQuestion):
    """How the rows of a data set become items."""

    source: HubSource | None = None
    fields: dict[Name, ComputedField] = Field({}, max_length=MAX_FIELDS)
    """Computed fields. Each can be used wherever a column can, including in later fields."""
    each: list[Name] = []
    """Columns that hold lists of equal length. The row is imported once for each position in them."""
    where: Text | None = None
    """The condition that a row must meet."""
    cap: int | None = Field(None, ge=1)
    """The most rows to take from each configuration and split."""
    state: list[Name] | dict[Name, Name] = Field(min_length=1)
    """The column with the input. Several make a JSON object, as does a mapping of names to columns."""
    questions: dict[Name, TaskQuestion] = Field({}, max_length=MAX_OPTIONS)
    """Several questions about each row. Settings that a question leaves out are taken from the task."""
    headline: Headline | None = None
    id: Name | None = None
    family: Name | None = None
    family_column: Name | None = None
    keep: list[Name] = []
    """Columns to keep as fields."""
    pair_by: Name | None = None
    """A column with the same value in an original and its edits. The original comes first."""
    alternating: bool = False
    """Each original is followed by its one edit."""
    edited_state: list[Name] = []
    """The columns of an edit in the original's own row, one for each in `state`."""
    edited_label: Name | None = None
    edited_gold: Name | None = None
    original: Name | None = None
    """A column in which an edit gives the `id` of its original."""
    in_step: bool = False
    """Skips the check that edits resemble the originals that they are paired with by position."""

    @model_validator(mode="before")
    @classmethod
    def _one_column_as_list(cls, given: Any) -> Any:
        return as_lists(given, "state", "keep", "edited_state", "each") if isinstance(given, dict) else given

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        check_alternatives(self, ("family", "family_column"), _LINKS, ("questions", "edited_state"))
        check_alternatives(self, ("cap", "pair_by", "alternating", "original"), ("where", "alternating"))
        for name, question in self.asked.items():
            try:
                question.check()
            except ValueError as error:
                raise ValueError(f"in the question '{name}', {error}" if name else str(error)) from None
        taken = set(self.keep).intersection([*FIELDS, "family"]) - {"difficulty", "edit", "group"}
        headed = self.headline and self.headline.question
        raise_first(
            (
                (self.edited_state or self.edited_label)
                and not (self.edited_label and len(self.edited_state) == len(self.state)),
                "an edit in the same row needs `edited_label`, and an `edited_state` for each column of `state`.",
            ),
            (self.original and not self.id, "`original` names rows by their id. Add `id`, the column that holds it."),
            (taken, f"`keep` names '{min(taken, default='')}', which is a field of every item. Rename the column."),
            (headed and headed not in self.questions, f"`headline` names '{headed}', which is not among `questions`."),
        )
        return self

    @cached_property
    def asked(self) -> dict[str, TaskQuestion]:
        """The questions by name. If there is only one, its name is empty."""
        return {
            name: self.model_copy(update={key: getattr(own, key) for key in own.model_fields_set})
            for name, own in self.questions.items()
        } or {"": self}

    @property
    def state_columns(self) -> list[str]:
        return list(self.state.values() if isinstance(self.state, dict) else self.state)

    @property
    def label_columns(self) -> list[str]:
        return [*(question.label for question in self.asked.values()), *filter(None, [self.edited_label])]

    def named_columns(self, *, links: bool = True) -> list[str]:
        """The columns that the task uses. With `links=False`, only those needed in a separate file of originals."""
        asked = [name for each in self.asked.values() for name in (each.question_column, *each.choices)]
        single = (self.id, self.family_column, self.pair_by, self.original if links else None)
        names = [*self.state_columns, *self.label_columns, *asked, *single, *self.keep, *self.edited_state]
        return list(dict.fromkeys(filter(None, names)))


def shipped_tasks() -> list[str]:
    return sorted(path.stem for path in SHIPPED.glob("*.yaml"))


def benchmark_tasks() -> dict[Path, HubSource]:
    """The shipped tasks that say where their data is."""
    files = (SHIPPED / f"{name}.yaml" for name in shipped_tasks())
    return {file: source for file in files if (source := load_task(file, {}).source)}


def find_task(name: str) -> Path:
    """A task file of the user's, or else a shipped one."""
    if Path(name).is_file():
        return Path(name)
    if name.lower() in shipped_tasks():
        return SHIPPED / f"{name.lower()}.yaml"
    raise PairsError(f"There is no task file or shipped task '{name}'. {suggest(name, shipped_tasks())}")


def load_task(path: Path | None, overrides: Mapping[str, Any]) -> Task:
    document = (read_yaml(path) if path else None) or {}
    settings = document
    if isinstance(document, dict):
        replaced = {name for names in _ALTERNATIVES if overrides.keys() & names for name in names}
        settings = {name: value for name, value in document.items() if name not in replaced} | dict(overrides)
    try:
        task = Task.model_validate(settings)
    except ValidationError as error:
        problems = problems_from(error, Task, document, str(path))
        if path:
            raise InputError(problems) from None
        hint = "Describe the data with flags or a task file; `pairs import --help` has both."
        raise PairsError("\n".join([*(problem.message for problem in problems), hint])) from None
    for question in () if "questions" in overrides else task.questions.values():
        if idle := question.model_fields_set & (overrides.keys() | replaced):
            raise PairsError(f"Each question in {path} has its own `{min(idle)}`. Change it in a copy of that file.")
    return task
