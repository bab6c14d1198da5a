"""`perturb:` in `pairs.yaml`: words that no edit may touch, and the project's own kinds of edit."""

from typing import Annotated, Self

from pydantic import StringConstraints, model_validator

from pairspec.core.validation import Name, StrictModel, Text

Addition = Annotated[Text, StringConstraints(min_length=1)]


class OwnKind(StrictModel):
    """A kind of edit that you know to be harmless. Each entry makes one edit."""

    prepend: list[Addition] = []
    """Text to put before the input, with its own space or line break."""
    append: list[Addition] = []
    """Text to put after the input, with its own space or line break."""
    replace: dict[Name, Text] = {}
    """Whole words or phrases, each with what may stand in its place."""

    @model_validator(mode="after")
    def _has_an_edit(self) -> Self:
        if not (self.prepend or self.append or self.replace):
            raise ValueError("a kind of edit needs `prepend`, `append` or `replace`. Add one.")
        return self


class PerturbSettings(StrictModel):
    protect: list[Name] = []
    """Words and phrases that no edit touches, in any letter case."""
    kinds: dict[Name, OwnKind] = {}
    """Your own kinds of edit, by name. One with a built-in name takes its place."""
