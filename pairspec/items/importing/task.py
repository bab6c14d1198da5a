"""Task files: what the columns of a labelled data set mean."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from pydantic import Field, ValidationError, model_validator

from pairspec.core.errors import InputError, PairsError
from pairspec.core.text import suggest
from pairspec.core.validation import Name, StrictModel, Text, problems_from
from pairspec.core.yamlfile import read_yaml
from pairspec.items.formats.columns import Columns
from pairspec.items.formats.record import FIELDS, Options
from pairspec.items.item import QuestionType

SHIPPED = Path(__file__).with_name("tasks")
# Settings of which a task takes one. An override replaces whichever the file has.
_ALTERNATIVES = (
    ("family", "family_column"),
    ("question", "question_column"),
    ("options", "choices"),
    ("pair_by", "alternating", "edited_state", "original"),
)


class Task(StrictModel):
    """How the rows of a data set become items."""

    state: list[Name] = Field(min_length=1)
    """The column with the input. Several make a JSON object."""
    label: Name
    """The column with the right answer."""
    question: Text | None = None
    question_column: Name | None = None
    type: QuestionType | None = None
    """`choice`, or what `multi_label` or `score_range` implies."""
    options: Options = ()
    """The labels found, if left out."""
    choices: list[Name] = []
    """Each row's own options: a column for each, or one that holds a list."""
    labels: dict[str, Name] = {}
    """The option that each value of the label column stands for."""
    numbered_from: int | None = None
    """Labels are option numbers, and this is the first."""
    multi_label: bool = False
    """The label column lists every option that applies."""
    score_range: tuple[float, float] | None = None
    """Labels are ratings, and these two stand for the lowest and highest level."""
    id: Name | None = None
    family: Name | None = None
    family_column: Name | None = None
    keep: list[Name] = []
    """Columns to keep as fields."""
    pair_by: Name | None = None
    """A column whose value an original shares with its edits, which follow it."""
    alternating: bool = False
    """Each original is followed by its one edit."""
    edited_state: list[Name] = []
    """The columns of an edit in the original's own row, one for each in `state`."""
    edited_label: Name | None = None
    original: Name | None = None
    """A column in which an edit gives the `id` of its original."""

    @model_validator(mode="before")
    @classmethod
    def _one_column_as_list(cls, given: Any) -> Any:
        lists = ("state", "choices", "keep", "edited_state")
        if not isinstance(given, dict):
            return given
        return given | {name: [given[name]] for name in lists if not isinstance(given.get(name, []), list | tuple)}

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        for names in (*_ALTERNATIVES, ("choices", "multi_label", "score_range")):
            if len(given := [name for name in names if getattr(self, name)]) > 1:
                raise ValueError(f"`{given[0]}` and `{given[1]}` do not go together. Keep one.")
        implied = "noul" if self.multi_label else "score" if self.score_range else self.type
        taken = set(self.keep).intersection([*FIELDS, "family"]) - {"difficulty", "edit", "group"}
        faults = [
            (not (self.question or self.question_column), "there is no `question`. Add it, or `question_column`."),
            (self.type not in (None, implied), f"these settings make `{implied}` items. Leave `type` out."),
            (len(self.options) == 1, "there is one option. List them all, each with an --option of its own."),
            (self.kind == "score" and not self.options, "a score needs `options`. List its levels, lowest first."),
            (
                self.score_range and self.score_range[0] >= self.score_range[1],
                "`score_range` should be the lowest rating, then the highest. Correct it.",
            ),
            (
                self.multi_label
                and self.question
                and not ("{label}" in self.question or "{description}" in self.question),
                "each label gets a question of its own. Put {label} or {description} in `question`.",
            ),
            (self.multi_label and self.question_column, "`multi_label` takes one `question`. Give that."),
            (
                (self.edited_state or self.edited_label)
                and not (self.edited_label and len(self.edited_state) == len(self.state)),
                "an edit in the same row needs `edited_label`, and an `edited_state` for each column of `state`.",
            ),
            (self.original and not self.id, "`original` names rows by their id. Add `id`, the column that holds it."),
            (taken, f"`keep` names '{min(taken, default='')}', which is a field of every item. Rename the column."),
        ]
        for fault, message in faults:
            if fault:
                raise ValueError(message)
        return self

    @property
    def kind(self) -> QuestionType:
        return "noul" if self.multi_label else "score" if self.score_range else self.type or "choice"

    def columns(self, *, links: bool = True) -> Columns:
        """The columns that the task names; without `links`, those that a separate file of originals needs."""
        single = (self.label, self.question_column, self.id, self.family_column, self.edited_label, self.pair_by)
        names = [*self.state, *single, *self.choices, *self.keep, *self.edited_state, self.original if links else None]
        ratings = filter(None, (self.label, self.edited_label)) if self.score_range else ()
        required = dict.fromkeys(filter(None, names))
        # Under another spelling, the column has a use of its own.
        split = [] if any(name.strip().lower() == "split" for name in required) else ["split"]
        return Columns(required=required, optional=split, numbers=ratings, remedy="Check the names.")


def shipped_tasks() -> list[str]:
    return sorted(path.stem for path in SHIPPED.glob("*.yaml"))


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
        return Task.model_validate(settings)
    except ValidationError as error:
        problems = problems_from(error, Task, document, str(path))
        if path:
            raise InputError(problems) from None
        hint = "Describe the data with flags or a task file; `pairs import --help` has both."
        raise PairsError("\n".join([*(problem.message for problem in problems), hint])) from None
