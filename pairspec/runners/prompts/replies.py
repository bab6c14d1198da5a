"""Finding the option that a chat model chose in its text. An ambiguous reply is unreadable, never guessed at."""

import json
import re
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from pairspec.items.item import Option
from pairspec.runners.prompts import languages
from pairspec.runners.prompts.markup import LONGEST_READ, final_text, plain_text

_LONGEST_SENTENCE = 300

_pattern = partial(re.compile, flags=re.IGNORECASE)
DECORATION = " \t\r*_`$\"'“”‘’()[]{}<>#"
_OPENING = _pattern(rf"(?:[{re.escape(DECORATION)}\n]|\\boxed|\\[(\[]|(?:(?:option|letter)\b|{languages.OPTION}):?)*+")
_CLOSING = _pattern(rf"(?:[{re.escape(DECORATION)}]|\\[)\]]|(?<=<)/\w+)*+")
_ANSWER = r"\b(?:answer|(?:final|correct|best|right|my) (?:choice|option))[*_\"' ]{0,4}"
_HEADING = _pattern(
    rf"(?<!wrong )(?<!incorrect )(?:{_ANSWER}(?:[:=]|- )|\b(?:choice|decision)\W{{0,3}}:)"
    rf"|<answer>|\\boxed|\\fbox|{languages.HEADING}"
)
_BOXED_NUMBER = re.compile(r"\\[a-z]+\s*\{(?:[^\w\n]|\d|\\[a-z]+){0,80}\d[^\w\n]*(?:\n|$)")
_ONE_OF_TWO = re.compile(r"\}[^\w\n]*(?:or|and)[^\w\n]*\Z")
_FIELDS = "label|category|class|classification|route|intent|sentiment|verdict|result|output|action|prediction"
_FIELD = _pattern(rf"(?m)^[*_# ]{{0,6}}(?:{_FIELDS})[*_ ]{{0,3}}:|<(?:{_FIELDS})>")
_PROSE = _pattern(
    rf"{_ANSWER}(?:is|would be|should be|must be)\b[*_ ]{{0,3}}:?"
    r"|\bI(?: would| will|'d|'ll)? (?:choose|select|pick|go with)\b:?"
    rf"|{languages.PROSE}"
)
_HEDGE = _pattern(r"\b(?:if|unless|had|otherwise|wrong|incorrect|tempting|obvious|might|doubt|say|think|not)\b|n['’]t")
_SUPPOSITION = _pattern(r"\W*(?:if|unless|had|were)\b")
_JSON_FIELDS = ("final_answer", "answer", "label", "letter", "choice", "option", "key")
_JSON_OBJECT = re.compile(r"\s*+(?:```(?:json)?\s*+)?(\{.*\})\s*+(?:```\s*+)?", re.DOTALL)
_ENDS_CLAUSE = re.compile(
    rf"$|[\n.,;:!=|—–]|- |(?:because|since|as)\b|is (?:the )?(?:correct|right|best)\b|{languages.ENDS_CLAUSE}"
)
_UNSPACED = re.compile(f"[{languages.UNSPACED}]")
_ALTERNATIVE = _pattern(r"[,;/&|]? ?(?:(?:or|and|vs)\b\.?)?(?: (?:maybe|possibly|perhaps))?")
_DOUBT = _pattern(r"\W{0,4}(?:is (?:wrong|incorrect|not)\b|(?:wrong|incorrect)\W*+$|\?)")
_RULED_OUT = _pattern(r"(?:\bnot|than|instead of|unlike)\W+(?:option\W+)?$")
_CONCLUDED = _pattern(r"\b(?:so|therefore|thus|hence|or)\W+$")
_RETRACTION = _pattern(
    r"\b(?:wait[,.!]|but wait|actually|correction|on (?:second thought|reflection)|scratch that|i meant?|"
    r"sorry|oops|hmm|no[,.]|or maybe|or perhaps|should be|make that|changed? my)"
    rf"|{languages.RETRACTION}"
)


class StatedOption(NamedTuple):
    position: int
    """The option's index, in the order shown to the model."""
    offset: int
    """Where in the text the option is named."""


def find_choice(
    text: str, labels: tuple[str, ...], options: tuple[Option, ...], aliases: tuple[tuple[str, str], ...] = ()
) -> StatedOption | None:
    """The option that the text chooses. `labels` are the letters shown; `aliases` pairs the user's labels with keys."""
    if text in labels and not aliases:
        return StatedOption(labels.index(text), 0)
    text = final_text(text).rstrip()
    start = len(text) - len(text.lstrip())
    if len(text) - start > LONGEST_READ and (start := text.find("\n", len(text) - LONGEST_READ)) < 0:
        return None
    found = _reader(labels, options, aliases).read(text[start:])
    return found and StatedOption(found.position, start + found.offset)


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at


def _sentence_before(text: str, at: int) -> str:
    return re.split(r"[.!?] |\n", text[max(at - _LONGEST_SENTENCE, 0) : at])[-1]


class _ChoiceReader:
    def __init__(self, labels: Sequence[str], options: Sequence[Option], aliases: Sequence[tuple[str, str]]) -> None:
        self.keys = [option.key for option in options]
        self.labels = {label: position for position, label in enumerate(labels)}
        self.names: dict[str, set[int]] = {}
        for position, (key, description) in enumerate(options):
            for name in filter(None, (*_spellings(key), plain_text(description).rstrip("."))):
                self.names.setdefault(name.lower(), set()).add(position)
        self.yes_or_no = self.names.keys() & {"yes", "no"}
        for alias, key in aliases:
            if len(alias) == 1 and alias.isupper():
                self.labels[alias] = self.keys.index(key)
            else:
                self.names |= {name.lower(): {self.keys.index(key)} for name in _spellings(alias) if name}
        self.mention = _any_of([*self.labels, *self.names])

    def read(self, text: str) -> StatedOption | None:
        if fields := _json_fields(text):
            return self._from_json(text, fields)
        text = plain_text(text)
        for heading in reversed(list(_HEADING.finditer(text))):
            stated = self._stated_at(text, heading.end())
            if _ONE_OF_TWO.search(text, max(heading.start() - 20, 0), heading.start()):
                return None
            # A boxed number is a step in a calculation, not a change of answer.
            if stated or not _BOXED_NUMBER.match(text, heading.start()):
                return self._unless_contradicted(text, stated)
        lines = list(re.finditer(r"(?m)^[^\w\n]*+\w.*", text))
        leading = [self._leading(text, line) for line in lines]
        said = [
            self._stated_at(text, cue.end())
            for cue in _PROSE.finditer(text)
            if not _HEDGE.search(_sentence_before(text, cue.start()).rpartition(", so ")[2])
        ]
        said += filter(None, (self._stated_at(text, field.end()) for field in _FIELD.finditer(text)))
        # Lines that each begin with another letter are a list of the options.
        alone = len({found.position for found in leading if found}) == 1
        if alone and leading[-1] and self._is_bare(lines[-1][0]):
            said.append(leading[-1])
        if alone and leading[0]:
            said.insert(0, leading[0])
        if len({found and found.position for found in said}) != 1:
            return None
        return self._unless_contradicted(text, said[-1])

    def _leading(self, text: str, line: re.Match[str]) -> StatedOption | None:
        """The option that a line starts with.

        A key can be an ordinary word, as in "Wait, ...", so it must stand alone.
        """
        found = self._stated_at(text, line.start())
        word = self.mention.match(text, found.offset) if found else None
        # No sentence opens with a name like PAY_BACK by chance.
        is_plain = word and (word[0].upper() in self.labels or word[0].lower() in self.yes_or_no or "_" in word[0])
        return found if is_plain or self._is_bare(line[0]) else None

    def _from_json(self, text: str, fields: list[tuple[str, str]]) -> StatedOption | None:
        found = [
            StatedOption(self.keys.index(value), 0)
            if name == "key" and value in self.keys
            else self._stated_at(plain_text(value), 0)
            for name, value in fields
        ]
        if not found[0] or {each and each.position for each in found} != {found[0].position}:
            return None
        name, value = fields[0]
        return StatedOption(
            found[0].position, text.find(value, text.find(f'"{name}"') + len(name) + 2) + found[0].offset
        )

    def _mention_at(self, text: str, at: int) -> tuple[StatedOption, int] | None:
        """The option named at `at`, past any decoration, and where its name ends."""
        found = self.mention.match(text, at) or self.mention.match(text, _skip(_OPENING, text, at))
        if found is None:
            return None
        word = found[0]
        is_label = word in self.labels or (word.upper() in self.labels and word.lower() not in self.names)
        positions = {self.labels[word.upper()]} if is_label else self.names.get(word.lower(), set())
        if len(positions) != 1:
            return None
        return StatedOption(min(positions), found.start()), found.end()

    def _stated_at(self, text: str, at: int) -> StatedOption | None:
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
        if second and _ends_clause(text, second[1]):
            unmarked_article = follows == after and not set_apart and text[choice.offset : end] in ("A", "a", "I")
            return choice if second[0].position == choice.position and not unmarked_article else None
        if re.search(r"\b(?:or|and|vs)\b|/" if second else r"\bor\b", text[after:follows]):
            return None
        return choice if _ends_clause(text, end) or (set_apart and text[after].isupper()) else None

    def _is_bare(self, text: str) -> bool:
        """Whether the text holds only option names, punctuation and markup."""
        return not any(map(str.isalnum, self.mention.sub("", text[_skip(_OPENING, text, 0) :])))

    def _unless_contradicted(self, text: str, choice: StatedOption | None) -> StatedOption | None:
        """The choice, or None if the text later proposes another option."""
        if choice is None:
            return None
        retraction = _RETRACTION.search(text, choice.offset + 1)
        for found in self.mention.finditer(text, choice.offset):
            other = self._mention_at(text, found.start())
            if other is None or other[0].position == choice.position or found[0] in ("a", "I"):
                continue
            if retraction and found.start() >= retraction.end():
                return None
            before = _sentence_before(text, found.start())
            put_forward = found[0] in self.labels or _CONCLUDED.search(before) or self._is_bare(before)
            set_aside = _SUPPOSITION.match(before) or _RULED_OUT.search(before)
            if put_forward and not set_aside and _ends_clause(text, found.end()):
                return None
        return choice


def _any_of(names: Sequence[str]) -> re.Pattern[str]:
    """A pattern for the longest name that appears as a whole word. Unspaced scripts such as Chinese may adjoin it."""
    by_letter: dict[str, list[str]] = {}
    for name in sorted(names, key=len, reverse=True):
        letter = "[0-9a-zà-öø-ÿ]" if name.isascii() or _UNSPACED.search(name) else r"[^\W_]"
        by_letter.setdefault(letter, []).append(re.escape(name))
    words = (rf"(?<!{letter})(?:{'|'.join(own)})(?!{letter}|['’.\-_]{letter})" for letter, own in by_letter.items())
    return _pattern("|".join(words))


def _spellings(name: str) -> tuple[str, ...]:
    name = plain_text(name)
    return name, name.replace("_", " "), name.replace("_", "\\_")


def _ends_clause(text: str, at: int) -> bool:
    return _ENDS_CLAUSE.match(text, _skip(_CLOSING, text, at)) is not None


def _json_fields(text: str) -> list[tuple[str, str]]:
    found = _JSON_OBJECT.fullmatch(text)
    try:
        fields = json.loads(found[1]) if found else {}
    except (ValueError, RecursionError):
        return []
    return [(name, str(value)) for name, value in fields.items() if name.lower() in _JSON_FIELDS]


_reader = lru_cache(maxsize=1024)(_ChoiceReader)
