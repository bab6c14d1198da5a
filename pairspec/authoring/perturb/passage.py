"""Splits a text into words, and works out which of them an edit may touch."""

import re
from collections.abc import Container, Iterable
from functools import lru_cache
from typing import NamedTuple

from pairspec.authoring.perturb.english import COMMON, FOREIGN, GUARDED, NUMBERS, dictionary
from pairspec.items.state_fields import JsonPath

Offsets = tuple[int, int]

_WORD = re.compile(r"""([("'“‘«¿¡]*)([^\W\d_]+(?:['’][^\W\d_]+)?)([.,;:!?)"'”’»…]*)""")
_SENTENCE = re.compile(r"[^\n]+?(?:[.!?](?= +[A-Z][a-z ])|$)", re.MULTILINE)
_PROGRAMS = (
    "sudo|kubectl|helm|docker|git|gh|npm|npx|yarn|pip|apt|curl|wget|ssh|scp|rsync|rm|mv|cp|ls|cd|chmod|chown|mkdir|"
    "grep|sed|awk|aws|gcloud|gsutil|az|terraform|ansible|psql|mysql|mongo|systemctl|bash|sh|python|def|const|var"
)
_CODE = re.compile(
    rf"(?<![\w'’-])(?:(?:{_PROGRAMS}) \S|--?[A-Za-z]|(?:SELECT|INSERT|UPDATE|DELETE|DROP|ALTER|TRUNCATE|GRANT|CREATE) |"
    r"select .{1,80} from |insert into |delete from |(?:drop|alter|truncate|create) (?:table|database|index) |"
    r"update \w+ set |(?:run|runs|execute|[Cc]ommand): )|[={}|]|&&|\w\(|^(?:\t|    |\$ |>>> |import \w|from \S+ import)"
)
# A quick filter: every match of _CODE contains a token that matches this, and most texts have none.
_CODE_HINT = re.compile(
    rf"(?i:\b(?:{_PROGRAMS}|select|insert|update|delete|drop|alter|truncate|grant|create|import)$)|"
    r"(?:runs?|execute|ommand):|(?<![\w'’-])--?[A-Za-z]|[={}|`<\[]|&&|\w\(|^\$$|>>>"
)
_LITERAL = re.compile(r"```.*?(?:```|\Z)|`[^`\n]+`|<[A-Za-z/!][^<>]{0,500}>|\[[^\[\]\n]{0,200}\]", re.DOTALL)
_STREET = re.compile(
    r"(?<!\S)\d+\w?,? (?:[\w.']+ ){1,3}(?:street|st|road|rd|avenue|ave|lane|drive|way|close|court|place|square|"
    r"boulevard|blvd|terrace|crescent|gardens|park|hill|row)\b(?:, [\w ]{1,30}){0,2}",
    re.IGNORECASE,
)
QUOTED = re.compile(
    r"""(?<![\w"])"[^"]{1,2000}"|“[^“”]{1,2000}”|(?<![\w'])'(?!s )\w[^'\n]{0,80}'(?!\w)|‘[^‘’]{1,80}’"""
)

_LOCKED, _IN_QUOTES = b"\1", b"\2"
_LEAST_ENGLISH = 0.8


class Word(NamedTuple):
    start: int
    end: int
    text: str
    lower: str
    """In lower case, with any curly apostrophe made straight."""
    opens: bool
    """Whether it starts a sentence."""
    free: bool
    """Whether an edit may change it."""


class _Token(NamedTuple):
    lead: int
    text: str
    lower: str
    ordinary: bool
    known: bool
    counts: bool
    """Whether it is a number. The next word is then taken as its unit."""
    closes: bool
    hints_at_code: bool


@lru_cache(maxsize=2**16)
def _read(token: str) -> _Token:
    closes = token.rstrip(")\"'”’")[-1:] in tuple(".!?:")
    hints = bool(_CODE_HINT.search(token))
    if not (found := _WORD.fullmatch(token)):
        return _Token(0, "", "", False, False, any(map(str.isdigit, token)) and token[-1] not in ".;", closes, hints)
    lead, text, trail = found.groups()
    lower = text.lower().replace("’", "'")
    known = lower in dictionary() and lower not in FOREIGN
    negates = lower.endswith("n't") or (len(lower) > 5 and lower.startswith(("un", "non")))
    # A word before a colon labels a field, a single letter names a plan or grade, and inner capitals mark a name.
    names = ":" in trail or (len(text) == 1 and lower not in "ai") or not (text[1:].islower() or len(text) == 1)
    ordinary = not (negates or names or lower in GUARDED)
    return _Token(len(lead), text, lower, ordinary, known, lower in NUMBERS and not trail, closes, hints)


@lru_cache(maxsize=2**16)
def stem(word: str) -> str:
    """A crude stem, enough to match `refunds` and `refunded` with `refund`."""
    for ending in ("ing", "ed", "es", "s", "e"):
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            return word.removesuffix(ending)
    return word


class Passage:
    """One text of an input. Edits must leave alone the word stems in `kept` and the character ranges in `locked`."""

    def __init__(self, text: str, path: JsonPath, kept: Container[str], locked: Iterable[Offsets]) -> None:
        self.text, self.path, self._kept = text, path, kept
        self._marks = marks = bytearray(len(text))
        if '"' in text or "'" in text or not text.isascii():
            self._mark((found.span() for found in QUOTED.finditer(text)), _IN_QUOTES)
        typed = text.split()
        tokens = list(map(_read, typed))
        may_hold_code = "\t" in text or "    " in text or any(token.hints_at_code for token in tokens)
        self.code = _code_in(text) if may_hold_code else []
        streets = _STREET.finditer(text) if any(token.counts for token in tokens) else ()
        self._mark([*self.code, *locked, *(found.span() for found in streets)], _LOCKED)
        self.words: list[Word] = []
        self.letters = self.english_letters = 0
        """Letter counts for deciding whether the text is English. Code and names are not counted."""
        opens, is_unit, reached = True, False, 0
        for token, (lead, word, lower, ordinary, known, counts, closes, _) in zip(typed, tokens, strict=True):
            start = text.find(token, reached)
            reached = start + len(token)
            if word:
                opens = opens or text[start - 1] == "\n"
                start += lead
                end = start + len(word)
                is_name = word[0].isupper() and not (lower in COMMON and (opens or lower[:2] in ("i", "i'")))
                is_bare = not (marks[start] or marks[end - 1])
                if (is_bare or marks[start] != _LOCKED[0]) and (not is_name or (opens and known)):
                    self.letters += len(word)
                    self.english_letters += len(word) * known
                free = ordinary and is_bare and not (is_name or is_unit) and stem(lower) not in kept
                self.words.append(Word(start, end, word, lower, opens, free))
            elif not token.isascii():
                self.letters += sum(char.isalpha() and char > "\u024f" for char in token)
            opens, is_unit = closes, counts

    def _mark(self, spans: Iterable[Offsets], mark: bytes) -> None:
        for start, end in spans:
            self._marks[start:end] = mark * (end - start)

    def is_locked(self, start: int, end: int) -> bool:
        return _LOCKED in self._marks[start:end]

    def is_bare(self, start: int, end: int) -> bool:
        """Whether the range is neither locked nor inside quotes."""
        return not any(self._marks[start:end])

    def may_replace(self, start: int, end: int) -> bool:
        """Whether a user-defined replacement may go here. Unlike built-in edits, it may change names and rare words."""
        tokens = map(_read, self.text[start:end].split())
        return self.is_bare(start, end) and not any(
            one.counts or one.lower in GUARDED or one.lower.endswith("n't") or stem(one.lower) in self._kept
            for one in tokens
        )

    def with_text(self, start: int, end: int, new: str) -> str:
        return self.text[:start] + new + self.text[end:]


def is_english(passages: Iterable[Passage]) -> bool:
    letters = english = 0
    for passage in passages:
        letters, english = letters + passage.letters, english + passage.english_letters
    return letters > 0 and english >= _LEAST_ENGLISH * letters


def _code_in(text: str) -> list[Offsets]:
    """The ranges of code: anything in backticks, tags or brackets, and any sentence that looks like code."""
    spans = [found.span() for found in _LITERAL.finditer(text)]
    rest = _LITERAL.sub(lambda found: "_" * len(found[0]), text) if spans else text
    if "\n" in rest or _CODE.search(rest):
        spans += [found.span() for found in _SENTENCE.finditer(rest) if _CODE.search(found[0])]
    return spans
