"""Steps that clean a field. None takes a regular expression, so each runs in time linear in the text."""

import re
from collections.abc import Sequence
from math import ceil, prod
from typing import Any, Self

from pydantic import Field, model_validator

from pairspec.core.validation import StrictModel, Text, as_typed


class Step(StrictModel):
    """One cleaning step: set exactly one field. The first three can be written as a bare word, such as `trim`."""

    trim: bool = False
    """Removes outer white space."""
    upper_first: bool = False
    """Makes the first letter a capital, and leaves the others."""
    distinct: bool = False
    """Removes repeated entries from a list."""
    replace: Text = ""
    with_: Text | None = Field(None, alias="with")
    remove_between: tuple[Text, Text] | None = None
    """Removes everything from the first marker to the second, including the markers."""
    squeeze: Text = ""
    """Collapses repeats of this text into one."""
    end_with: Text = ""
    """Appends this, unless the text already ends with it."""

    @model_validator(mode="before")
    @classmethod
    def _bare_word(cls, given: Any) -> Any:
        return {given: True} if isinstance(given, str) else given

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if sum(bool(getattr(self, name)) for name in self.model_fields_set - {"with_"}) != 1:
            raise ValueError("a step of `clean` does one thing. Give each an entry of its own.")
        if bool(self.replace) != (self.with_ is not None):
            raise ValueError("`replace` and `with` go together. Give both.")
        if not all(self.remove_between or ()):
            raise ValueError("a mark of `remove_between` is empty. Fill it in.")
        return self

    def apply(self, value: Any) -> Any:
        """A list is cleaned entry by entry."""
        if isinstance(value, list):
            return list({repr(entry): entry for entry in value}.values() if self.distinct else map(self.apply, value))
        if value is None or isinstance(value, dict) or self.distinct:
            return value
        text = str(as_typed(value))
        if self.trim:
            return text.strip()
        if self.upper_first:
            return text[:1].upper() + text[1:]
        if self.replace:
            return text.replace(self.replace, self.with_ or "")
        if self.remove_between:
            return _without_spans(text, *self.remove_between)
        if self.squeeze:
            return re.sub(f"(?:{re.escape(self.squeeze)})+", lambda _: self.squeeze, text)
        return text if not text or text.endswith(self.end_with) else text + self.end_with


def _without_spans(text: str, opening: str, closing: str) -> str:
    kept, at = [], 0
    while (start := text.find(opening, at)) >= 0 and (end := text.find(closing, start + len(opening))) >= 0:
        kept.append(text[at:start])
        at = end + len(closing)
    return "".join(kept) + text[at:]


def widest(width: int, steps: Sequence[Step]) -> int:
    """The greatest length that a text of this length can have after the steps."""
    growth = prod(max(1, ceil(len(step.with_ or "") / len(step.replace))) for step in steps if step.replace)
    return (width + sum(len(step.end_with) for step in steps)) * growth
