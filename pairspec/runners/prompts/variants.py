"""Prompt variants: what a model is shown of an item."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from hashlib import sha256
from typing import Any

from pairspec.core.config import Config, VariantSettings
from pairspec.core.errors import PairsError
from pairspec.core.text import suggest
from pairspec.items.item import Item, Option, QuestionType, State
from pairspec.items.option_order import refers_to_others

# The wording of `careful` and `generic_question` is the public benchmark's, so that results can be compared.
BUILT_IN: dict[str, dict[str, Any]] = {
    "default": {},
    "careful": {
        "advice": "Read the whole input before deciding. Pay close attention to negations, dates and numbers, "
        "stated exceptions, and who is speaking."
    },
    "keys_only": {"keys_only": True},
    "reversed": {"order": "reversed"},
    "generic_question": {"question": "Which option best fits the input?"},
    "examples": {"examples": "examples"},
    "rotated": {"order": "rotated"},
    "options_only": {"withhold_input": True},
}
ALL = ("default", "careful", "keys_only", "reversed", "generic_question")
WITHHELD = "(withheld)"


@dataclass(frozen=True)
class Reading:
    """The user's `answer`, `probs` and `labels`: how a reply is read."""

    answer: str = ""
    probs: str = ""
    labels: tuple[tuple[str, str], ...] = ()

    @cached_property
    def as_options(self) -> tuple[Option, ...]:
        """The model's own labels, to match a reply against."""
        return tuple(Option(label) for label, _ in self.labels)


@dataclass(slots=True)
class Prompt:
    """All that a model may see, and how its reply is read. With no options it is a request for free text."""

    state: State
    question: str = ""
    options: tuple[Option, ...] = ()
    type: QuestionType = "choice"
    system: str | None = None
    advice: str | None = None
    keys_only: bool = False
    examples: Sequence[tuple["Prompt", str]] = ()
    """Worked examples, each with its right key."""
    messages: list[Any] | None = None
    """The user's own chat messages, as templates."""
    reading: Reading = Reading()
    tag: str | None = None
    """For a multi-label classifier (a tagger): the label that this yes-or-no item asks about."""

    @property
    def keys(self) -> list[str]:
        return [option.key for option in self.options]

    @property
    def instructions(self) -> str:
        """The whole prompt, for a model that has no system prompt."""
        if not (self.system or self.advice):
            return self.question
        return " ".join(filter(None, (self.system, self.advice, self.question)))

    def examples_of(self, key: str) -> list[State]:
        return [example.state for example, gold in self.examples if gold == key]


def tag_of(item: Item) -> str | None:
    tag = item.extra.get("label") if item.type == "noul" else None
    return None if tag is None else str(tag)


def _withheld(state: Any, name: str = "") -> Any:
    """The input with its values hidden. Its fields and roles are kept, since a template may refer to them."""
    if isinstance(state, dict):
        return {name: _withheld(value, name) for name, value in state.items()}
    return list(map(_withheld, state)) if isinstance(state, list) else state if name == "role" else WITHHELD


def meaning(option: Option) -> str:
    """The description, or else the key as words."""
    return option.description or option.key.replace("_", " ")


@dataclass
class Variant:
    """A variant, ready to apply to items."""

    name: str
    settings: VariantSettings
    system: str | None = None
    """The model's own system prompt, which a variant's replaces."""
    examples: Sequence[Item] = ()
    messages: list[Any] | None = None
    """The variant's `messages`, or else the model's."""
    reading: Reading = field(default_factory=Reading)
    is_templated: bool = False
    _fitting: dict[Any, list[tuple[Prompt, str]]] = field(default_factory=dict)

    def prompt(self, item: Item) -> Prompt:
        prompt = self._shown(item)
        if self.settings.withhold_input:
            prompt.state = _withheld(item.state) if self.is_templated else WITHHELD
        if self.examples:
            prompt.examples = self._examples_for(item)
        return prompt

    def _shown(self, item: Item) -> Prompt:
        variant, options = self.settings, item.options
        if variant.keys_only:
            options = tuple(Option(key) for key, _ in options)
        elif variant.descriptions:
            options = tuple(Option(key, variant.descriptions.get(key, text)) for key, text in options)
        order = "given" if variant.order == "given" or refers_to_others(item.options) else variant.order
        if order == "reversed":
            options = options[::-1]
        elif order == "rotated" and item.type != "score":
            step = _rotation(item.question, item.options)
            options = options[step:] + options[:step]
        question = variant.question.replace("{question}", item.question) if variant.question else item.question
        system = variant.system or self.system
        own = (), self.messages, self.reading, tag_of(item)
        return Prompt(item.state, question, options, item.type, system, variant.advice, variant.keys_only, *own)

    def _examples_for(self, item: Item) -> list[tuple[Prompt, str]]:
        asked = (item.question, item.type, frozenset(item.keys))
        if asked not in self._fitting:
            self._fitting[asked] = [
                (replace(self._shown(example), system=None, advice=None), example.gold)
                for example in self.examples
                if (example.question, example.type) == asked[:2] and example.gold in asked[2]
            ]
        return self._fitting[asked]


@lru_cache(maxsize=4096)
def _rotation(question: str, options: tuple[Option, ...]) -> int:
    digest = sha256(repr((question, list(map(tuple, options)))).encode()).digest()
    return 1 + int.from_bytes(digest) % (len(options) - 1)


def variant_names(config: Config) -> list[str]:
    return list(BUILT_IN | config.variants)


def expand_variants(names: Iterable[str]) -> list[str]:
    """The names without duplicates, with `all` and comma-separated lists expanded."""
    typed = (name.strip() for given in names for name in given.split(","))
    return list(dict.fromkeys(each for name in typed for each in (ALL if name == "all" else [name])))


def find_variant(name: str, config: Config) -> VariantSettings:
    if name in config.variants:
        return config.variants[name]
    if name not in BUILT_IN:
        raise PairsError(f"There is no variant '{name}'. {suggest(name, [*variant_names(config), 'all'])}")
    return VariantSettings.model_construct(**BUILT_IN[name])
