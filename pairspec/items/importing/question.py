"""The question that a task asks about each row, and where the right answer is found."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

from pydantic import model_validator

from pairspec.core.text import to_json
from pairspec.core.validation import Name, StrictModel, Text, as_typed
from pairspec.items.formats.record import Options
from pairspec.items.item import QuestionType


class TaskQuestion(StrictModel):
    label: Name = ""
    """The column with the right answer."""
    gold: Name | None = None
    """The right answer, where it is the same in every row."""
    question: Text | None = None
    question_column: Name | None = None
    type: QuestionType | None = None
    """Defaults to `choice`, unless `multi_label` or `score_range` implies another type."""
    options: Options = ()
    """Defaults to the labels found in the data."""
    last_options: Options = ()
    """Options that are shown after all the others."""
    choices: list[Name] = []
    """Each row's own options: a column for each, or one that holds a list."""
    labels: dict[str, Name] = {}
    """The option that each value of the label column stands for."""
    numbered_from: int | None = None
    """Set if labels are option numbers: the number of the first option, usually 0 or 1."""
    sort_options: bool = False
    """Show the options in code-point order. Label numbers still go by the order in `options`."""
    multi_label: bool = False
    """The label column lists every option that applies."""
    right_answers: Literal["listed", "scored"] | None = None
    """Any of several options is right. The label column lists them, or has a number for each option, 0 if wrong."""
    score_range: tuple[float, float] | None = None
    """Set if labels are ratings: the ratings that stand for the lowest and the highest level."""
    partial_range: bool = False
    """The ratings are known to cover only a part of `score_range`."""

    @model_validator(mode="before")
    @classmethod
    def _shorthands(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        given = as_lists(given, "choices")
        for column, fixed in (("label", "gold"), ("edited_label", "edited_gold")):
            if given.get(fixed) is not None:
                if given.get(column):
                    raise ValueError(f"`{column}` and `{fixed}` do not go together. Keep one.")
                given[column] = "{{ " + to_json(str(as_typed(given[fixed]))) + " }}"
        return given

    @property
    def kind(self) -> QuestionType:
        return "noul" if self.multi_label else "score" if self.score_range else self.type or "choice"

    def check(self) -> None:
        """Raises ValueError for settings that do not fit together."""
        check_alternatives(
            self,
            ("question", "question_column"),
            ("options", "choices"),
            ("last_options", "choices", "score_range"),
            ("sort_options", "choices", "score_range"),
            ("choices", "multi_label", "score_range"),
            ("right_answers", "multi_label", "score_range"),
        )
        names_label = "{label}" in (self.question or "") or "{description}" in (self.question or "")
        raise_first(
            (not self.label, "'label' is missing. Add it."),
            (not (self.question or self.question_column), "there is no `question`. Add it, or `question_column`."),
            (self.type not in (None, self.kind), f"these settings make `{self.kind}` items. Leave `type` out."),
            (len(self.options) == 1, "there is one option. List them all, each with an --option of its own."),
            (self.kind == "score" and not self.options, "a score needs `options`. List its levels, lowest first."),
            (
                self.score_range and self.score_range[0] >= self.score_range[1],
                "`score_range` should be the lowest rating, then the highest. Correct it.",
            ),
            (
                self.multi_label and self.question and not names_label,
                "each label gets a question of its own. Put {label} or {description} in `question`.",
            ),
            (self.multi_label and self.question_column, "`multi_label` takes one `question`. Give that."),
            (
                self.right_answers == "scored" and not (self.options or self.choices),
                "scores go by the order of the options. Add `options` or `choices`.",
            ),
        )


def as_lists(given: Mapping[str, Any], *names: str) -> dict[str, Any]:
    """Wraps each of these settings in a list if it was given as a single value."""
    return dict(given) | {
        name: [given[name]] for name in names if not isinstance(given.get(name, []), list | tuple | dict)
    }


def check_alternatives(settings: object, *alternatives: Iterable[str]) -> None:
    for names in alternatives:
        if len(given := [name for name in names if getattr(settings, name)]) > 1:
            raise ValueError(f"`{given[0]}` and `{given[1]}` do not go together. Keep one.")


def raise_first(*faults: tuple[object, str]) -> None:
    for fault, message in faults:
        if fault:
            raise ValueError(message)
