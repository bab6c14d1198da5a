"""An input prepared for editing: which of its texts are prose, and which parts must not change."""

import json
import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from pairspec.authoring.perturb.english import COMMON
from pairspec.authoring.perturb.passage import Offsets, Passage, is_english, stem
from pairspec.items.edit import edit_between
from pairspec.items.item import Item, Option, State
from pairspec.items.state_fields import JsonPath, field_at, fields_in, with_field

_LETTERS = re.compile(r"[^\W\d_]+")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NOT_PROSE = re.compile(
    r"(?:^| )(?:id|ids|key|token|sku|code|command|cmd|args|argv|script|sql|query|regex|pattern|diff|patch|log|logs|"
    r"trace|stack|path|file|filename|url|uri|host|address|street|city|name|date|time|amount|price|total|status|state|"
    r"type|label|tags|tool|password|secret)$"
)
_MESSAGE = re.compile(r"(?:^| )(?:message|messages|msg|body|text|content|comment|review|feedback|ticket|email|post)$")
_FEWEST_WORDS = 5
_JSON_LAYOUTS: list[dict[str, Any]] = [
    {"ensure_ascii": escaped, **layout}
    for escaped in (False, True)
    for layout in ({}, {"separators": (",", ":")}, {"indent": 2}, {"indent": 4})
]


class Edited(NamedTuple):
    """A finished edit."""

    state: State
    kind: str
    place: str
    """The word that was changed, or the text that was added. `hunt` learns which of these move a model's answer."""
    name_group: str | None = None


class Rewrite(NamedTuple):
    """What an edit function yields: the input's new text or JSON value."""

    value: Any
    place: str
    name_group: str | None = None


class Original:
    """`twins` are the other halves of any pairs that this input belongs to."""

    def __init__(self, item: Item, twins: Sequence[State] = (), protected: re.Pattern[str] | None = None) -> None:
        self.item, self.protected = item, protected
        self.asked, self.kept = _about(item.question, item.options)
        self.value, self._layout = _parsed(item.state)
        self._twins = [_parsed(twin)[0] for twin in twins]
        self.texts = list(fields_in(self.value, str))
        self.passages = [
            Passage(text, path, self.kept, self.locked(path, text))
            for path, text in self.texts
            if not path or _is_prose(path, text)
        ]
        self.is_english = is_english(self.passages)

    @cached_property
    def whole_text(self) -> str:
        return "\n".join(text for _, text in self.texts)

    def locked(self, path: JsonPath, text: str) -> list[Offsets]:
        """The ranges to leave alone: the user's protected words, and the words that the input's own pair edits."""
        spans = [found.span() for found in self.protected.finditer(text)] if self.protected else []
        for twin in self._twins:
            other = field_at(twin, path)
            if other != text:
                spans += _differing(text, other) if isinstance(other, str) else [(0, len(text))]
        return spans

    def changed(self, passage: Passage, text: str, place: str) -> Rewrite:
        return Rewrite(with_field(self.value, passage.path, text), place)

    def state_of(self, value: Any) -> State:
        state: State = value if self._layout is None else json.dumps(value, **self._layout)
        return state


def protection(words: Sequence[str]) -> re.Pattern[str] | None:
    """A pattern for the protected words and phrases, with any ending. None if there are none."""
    phrases = [r"\s+".join(map(re.escape, word.split())) for word in sorted(words, key=len, reverse=True)]
    return re.compile(rf"(?<![A-Za-z])(?:{'|'.join(filter(None, phrases))})[a-z]*", re.I) if any(phrases) else None


@lru_cache(maxsize=4096)
def field_name(path: JsonPath) -> str:
    """The path's last key as lower-case words: `customerName` gives `customer name`."""
    key = next((step for step in reversed(path) if isinstance(step, str)), "")
    return " ".join(_LETTERS.findall(_CAMEL.sub(" ", key).lower()))


def is_message(path: JsonPath) -> bool:
    """Whether the field's name suggests a message that a person wrote."""
    return bool(_MESSAGE.search(field_name(path)))


@lru_cache(maxsize=1024)
def _about(question: str, options: tuple[Option, ...]) -> tuple[str, frozenset[str]]:
    """The question and options as one lower-case text, and the stems of the words in the options."""
    keys = _LETTERS.findall(" ".join(_CAMEL.sub(" ", option.key) for option in options).lower())
    described = _LETTERS.findall(" ".join(option.description for option in options).lower())
    kept = [*keys, *(word for word in described if len(word) > 3 or word not in COMMON)]
    return " ".join([question.lower(), *keys, *described]), frozenset(map(stem, kept))


def _parsed(state: State) -> tuple[Any, dict[str, Any] | None]:
    """The value to edit and, for JSON given as text, the `json.dumps` arguments that reproduce its layout.

    If no known layout matches, the value is None and the input gets no edits.
    """
    if not isinstance(state, str) or state.lstrip()[:1] not in ("{", "["):
        return state, None
    try:
        value = json.loads(state)
        layout = next((layout for layout in _JSON_LAYOUTS if json.dumps(value, **layout) == state), None)
    except (ValueError, RecursionError):
        return state, None
    return (value, layout) if layout else (None, None)


def _is_prose(path: JsonPath, text: str) -> bool:
    """Whether a JSON string is free text. A short one is probably a name, unless it is a sentence or a message."""
    fewest = 2 if text.endswith((".", "!", "?")) or is_message(path) else _FEWEST_WORDS
    is_long = len(text.split(maxsplit=fewest)) >= fewest or "。" in text
    return is_long and text.lstrip()[0] not in "{[" and not _NOT_PROSE.search(field_name(path))


def _differing(text: str, other: str) -> list[Offsets]:
    """The ranges where `text` differs from `other`. For an insertion, that is the words on either side of it."""
    spans, at = [], 0
    for span in edit_between(text, other).spans:
        end = at + len(span.a)
        if span.changed and span.a:
            spans.append((at, end))
        elif span.changed:
            before, after = text.rfind(" ", 0, max(at - 1, 0)), text.find(" ", at)
            spans.append((before + 1, len(text) if after < 0 else after))
        at = end
    return spans
