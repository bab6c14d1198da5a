"""The question that a pair or template asks, once the spec's defaults are filled in."""

from dataclasses import dataclass

from pairspec.core.text import suggest
from pairspec.items.item import YES_NO, Option, QuestionType
from pairspec.items.keys import match_key
from pairspec.spec.model import Shared, SpecError


@dataclass(frozen=True, slots=True)
class SpecQuestion:
    text: str
    type: QuestionType
    options: tuple[Option, ...]
    ordered: bool

    def key(self, gold: str, *path: str | int) -> str:
        """The option key that a label means."""
        key = match_key(gold, self.options, self.type)
        if key is None:
            remedy = suggest(gold, dict(self.options))
            raise SpecError(f"the gold '{gold}' is not one of the options. {remedy}", *path, rule="unknown-gold")
        return key


def question_of(entry: Shared, spec: Shared) -> SpecQuestion:
    text = entry.question or spec.question
    if text is None:
        raise SpecError("'question' is missing. Add it at the top of the spec, or to each pair and template.")
    kind = entry.type or spec.type or "choice"
    inherits = entry.options is None and (kind == "noul") == (spec.type == "noul")
    options = spec.options if inherits else entry.options
    if kind == "noul":
        options = tuple(Option(match_key(key, YES_NO, "noul") or key, about) for key, about in options or YES_NO)
        if sorted(option.key for option in options) != ["no", "yes"]:
            raise SpecError(
                "a noul question's options are 'yes' and 'no'. Give both, or leave `options` out.", "options"
            )
    if options is None:
        raise SpecError("'options' is missing. Add it at the top of the spec, or to each pair and template.")
    if len(options) < 2 or len(dict(options)) < len(options):
        raise SpecError("'options' needs two or more keys, each given once. Correct it.", "options")
    ordered = inherits and spec.ordered if entry.ordered is None else entry.ordered
    return SpecQuestion(text, kind, options, bool(ordered) and kind == "choice")
