"""Text reduced to its words, so that case, punctuation and layout do not count."""

import json
import re
import string
import unicodedata
from functools import cache
from typing import Any

from pairspec.items.edit import UNSPACED
from pairspec.items.item import State, state_text

RUN = 3
"""The n-gram length. Similar texts are found through shared n-grams, instead of comparing every two texts."""
BOILERPLATE = 5
"""An n-gram that appears in this many texts counts as boilerplate."""

_ASCII_WORDS = bytes(
    ord(char.lower()) if char in string.ascii_letters + string.digits else 32 for char in map(chr, range(256))
)
_JSON_ESCAPE = re.compile(r"\\[\\nrt]")
_sorted_json = json.JSONEncoder(ensure_ascii=False, sort_keys=True).encode


@cache
def _word() -> re.Pattern[str]:
    # `\w` leaves out the vowel signs of Indic scripts, which are part of their words.
    return re.compile(rf"(?!\W)[{UNSPACED}]|(?:[^\W_{UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+")


@cache
def _unspaced() -> re.Pattern[str]:
    return re.compile(f"[{UNSPACED}]")


def exact(state: State) -> str:
    """The input as text, with JSON keys in one order."""
    return state if isinstance(state, str) else _sorted_json(state)


def plain(value: Any) -> str:
    """The words of a text or JSON value in lower case, with one space between them."""
    text = value if isinstance(value, str) else without_escapes(state_text(value))
    if text.isascii():
        return " ".join(text.encode().translate(_ASCII_WORDS).decode().split())
    return " ".join(_word().findall(unicodedata.normalize("NFKC", text).casefold()))


def without_escapes(json_text: str) -> str:
    """Replaces each escaped line break or tab with a space, so that its `n` or `t` does not join the next word."""
    return _JSON_ESCAPE.sub(" ", json_text) if "\\" in json_text else json_text


def length_in_words(text: str) -> float:
    """In a script without spaces, two characters count as a word."""
    if text.isascii():
        return len(text.split())
    rest, characters = _unspaced().subn(" ", text)
    return len(rest.split()) + characters / 2


def tidied(text: str) -> str:
    """Strips white space from both ends, but keeps a multi-line text's indentation and one final line break."""
    core = text.rstrip()
    if "\n" not in core.lstrip():
        core = core.lstrip()
    return core + "\n" if text.endswith("\n") else core
