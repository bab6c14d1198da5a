"""Reading a chat model's choice out of its text. What is not plain is unreadable, never guessed."""

import json
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from pairspec.items.item import Option

# The answer stands at one end of a reply; a longer one is read from its end.
LONGEST_READ = 20_000

DECORATION = " \t\r*_`$\"'“”‘’()[]{}<>#"
_OPENING = re.compile(rf"(?:[{re.escape(DECORATION)}\n]|\\boxed|\\text\w*|\\math\w*|\\[(\[]|(?i:option|letter)\b:?)*+")
_CLOSING = re.compile(rf"(?:[{re.escape(DECORATION)}]|\\[)\]]|/answer)*+")
_THINK_START = re.compile(r"<(?:think|thinking|reasoning)>", re.IGNORECASE)
_THINK_END = re.compile(r"</(?:think|thinking|reasoning)>", re.IGNORECASE)
_CUE = re.compile(
    r"\b(?:answer|(?:final|correct|best|right|my) (?:choice|option)|choice(?=\W{0,3}:)|decision(?=\W{0,3}:))"
    r"[*_\"' ]{0,4}(?:(?:is|would be|should be|must be)\b[*_ ]{0,3}:?|[:=]| -)"
    r"|\bI(?: would| will|'d|'ll)? (?:choose|select|pick|go with)\b:?|<answer>|\\boxed",
    re.IGNORECASE,
)
_JSON_FIELDS = ("final_answer", "answer", "label", "letter", "choice", "option", "key")
_JSON_OBJECT = re.compile(r"\s*+(?:```(?:json)?\s*+)?(\{.*\})\s*+(?:```\s*+)?", re.DOTALL)
_ENDS_CLAUSE = re.compile(r"$|[\n.,;:!=|—–]|- |(?:because|since|as)\b")
_IS_RIGHT = re.compile(r"is (?:the )?(?:correct|right|best)\b")
_ALTERNATIVE = re.compile(r"[,/&|]? ?(?:(?:or|and|vs)\b\.?)?(?: (?:maybe|possibly|perhaps))?", re.IGNORECASE)
_DOUBT = re.compile(r"\W{0,4}(?:is (?:wrong|incorrect|not)\b|(?:wrong|incorrect)\W*+$|\?)", re.IGNORECASE)
# A sentence that opens like "Wait, ..." names no option, even if one has that key.
_ASIDE = re.compile(r"(?!yes|no,)[a-z]{2,}, [a-z]", re.IGNORECASE)
_RETRACTION = re.compile(
    r"\b(?:wait[,.!]|but wait|actually|correction|instead|on (?:second thought|reflection)|scratch that|i meant?|"
    r"sorry|oops|no[,.]|or maybe|or perhaps|should be|make that|changed? my)",
    re.IGNORECASE,
)


class Choice(NamedTuple):
    position: int
    """Among the options as shown."""
    offset: int
    """Where the text says it."""


def find_choice(text: str, labels: tuple[str, ...], options: tuple[Option, ...]) -> Choice | None:
    if text in labels:
        return Choice(labels.index(text), 0)
    start, end = _outside_thinking(text)
    if end - start > LONGEST_READ:
        start = text.find("\n", end - LONGEST_READ, end)
        if start < 0:
            return None
    found = _reader(labels, options).read(text[start:end])
    return found and Choice(found.position, start + found.offset)


def _outside_thinking(text: str) -> tuple[int, int]:
    # Servers may drop the opening tag, and a reply may stop before the closing one.
    start = max((tag.end() for tag in _THINK_END.finditer(text)), default=0)
    unclosed = _THINK_START.search(text, start)
    return start, unclosed.start() if unclosed else len(text)


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at


class _Reader:
    def __init__(self, labels: Sequence[str], options: Sequence[Option]) -> None:
        self.labels = {label: position for position, label in enumerate(labels)}
        self.names: dict[str, set[int]] = {}
        for position, (key, description) in enumerate(options):
            for name in filter(None, (key, key.replace("_", " "), description.rstrip("."))):
                self.names.setdefault(name.lower(), set()).add(position)
        names = "|".join(map(re.escape, sorted([*labels, *self.names], key=len, reverse=True)))
        self.mention = re.compile(rf"(?<![^\W_])(?:{names})(?![^\W_]|['’.\-_][^\W_])", re.IGNORECASE)

    def read(self, text: str) -> Choice | None:
        if fields := _json_fields(text):
            return self._from_json(text, fields)
        cues = list(_CUE.finditer(text))
        if cues:
            return self._unless_retracted(text, self._stated_at(text, cues[-1].end()))
        lines = list(re.finditer(r"(?m)^[^\w\n]*+\w.*", text))
        leading = [None if _ASIDE.match(text, line.start()) else self._stated_at(text, line.start()) for line in lines]
        if len({found.position for found in leading if found}) != 1:
            return None
        if leading[-1] and self._is_bare(text[leading[-1].offset :]):
            return leading[-1]
        return self._unless_retracted(text, leading[0])

    def _from_json(self, text: str, fields: list[tuple[str, str]]) -> Choice | None:
        found = [self._stated_at(value, 0) for _, value in fields]
        if not found[0] or {each and each.position for each in found} != {found[0].position}:
            return None
        name, value = fields[0]
        return Choice(found[0].position, text.find(value, text.find(f'"{name}"') + len(name) + 2) + found[0].offset)

    def _mention_at(self, text: str, at: int) -> tuple[Choice, int] | None:
        """The option named at `at`, past any decoration, and where its name ends."""
        found = self.mention.match(text, at) or self.mention.match(text, _skip(_OPENING, text, at))
        if found is None:
            return None
        word = found[0]
        is_label = word in self.labels or (word.upper() in self.labels and word.lower() not in self.names)
        positions = {self.labels[word.upper()]} if is_label else self.names.get(word.lower(), set())
        if len(positions) != 1:
            return None
        return Choice(min(positions), found.start()), found.end()

    def _stated_at(self, text: str, at: int) -> Choice | None:
        """The option that the text at `at` gives as its answer: named alone, and not as part of a sentence."""
        mention = self._mention_at(text, at)
        if mention is None:
            return None
        choice, end = mention
        after = _skip(_CLOSING, text, end)
        set_apart = bool(text[end:after].strip())
        if _DOUBT.match(text, end):
            return None
        # "B (deny)" is one answer; "B (refund)" and "A or B" are none.
        follows = after + 1 if text[after : after + 1] in ".:-" else _skip(_ALTERNATIVE, text, after)
        second = self._mention_at(text, follows)
        if second and "\n" in text[end : second[0].offset]:
            second = None
        if second and _ENDS_CLAUSE.match(text, _skip(_CLOSING, text, second[1])):
            unmarked_article = follows == after and not set_apart and text[choice.offset : end] in ("A", "a", "I")
            return choice if second[0].position == choice.position and not unmarked_article else None
        if re.search(r"\b(?:or|and|vs)\b|/" if second else r"\bor\b", text[after:follows]):
            return None
        return choice if set_apart or _ENDS_CLAUSE.match(text, after) or _IS_RIGHT.match(text, after) else None

    def _is_bare(self, text: str) -> bool:
        return not any(character.isalnum() for character in self.mention.sub("", text))

    def _unless_retracted(self, text: str, choice: Choice | None) -> Choice | None:
        if choice is None:
            return None
        rest = text[choice.offset :]
        last_line = rest.rstrip().rpartition("\n")[2]
        closing = self._stated_at(last_line, 0)
        if closing and closing.position != choice.position and self._is_bare(last_line):
            return None
        if retraction := _RETRACTION.search(rest, 1):
            for found in self.mention.finditer(rest, retraction.end()):
                other = self._mention_at(rest, found.start())
                if other and other[0].position != choice.position and found[0] not in ("a", "I"):
                    return None
        return choice


def _json_fields(text: str) -> list[tuple[str, str]]:
    found = _JSON_OBJECT.fullmatch(text)
    try:
        fields = json.loads(found[1]) if found else {}
    except (ValueError, RecursionError):
        return []
    return [(name, str(value)) for name, value in fields.items() if name.lower() in _JSON_FIELDS]


_reader = lru_cache(maxsize=1024)(_Reader)
