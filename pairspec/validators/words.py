"""Text reduced to its words, so that case, punctuation and layout do not count."""

import json
import re
import string
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from pairspec.items.edit import UNSPACED
from pairspec.items.item import State, state_text

RUN = 3
"""Words in a run. Texts are found by the runs that they share, so none is compared with all the others."""
BOILERPLATE = 5
"""A run that this many texts hold is none's own."""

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
    text = value if isinstance(value, str) else _JSON_ESCAPE.sub(" ", state_text(value))
    if text.isascii():
        return " ".join(text.encode().translate(_ASCII_WORDS).decode().split())
    return " ".join(_word().findall(unicodedata.normalize("NFKC", text).casefold()))


def length_in_words(text: str) -> float:
    """In a script without spaces, two characters count as a word."""
    if text.isascii():
        return len(text.split())
    rest, characters = _unspaced().subn(" ", text)
    return len(rest.split()) + characters / 2


def tiles(words: Sequence[str]) -> list[int]:
    """The hashes of runs laid end to end. A changed word spoils only one."""
    return list(map(hash, zip(*[iter(words)] * RUN, strict=False)))


def all_runs(words: Sequence[str]) -> Iterator[int]:
    """The hash of the run that starts at each word."""
    return map(hash, zip(*[words[start:] for start in range(RUN)], strict=False))


def own_words(text_tiles: Sequence[int], holders: Mapping[int, int]) -> int:
    """About how many of a text's words are not boilerplate, given how many texts hold each tile."""
    return RUN * len([tile for tile in text_tiles if holders[tile] < BOILERPLATE])


def tidied(text: str) -> str:
    """The text without white space at its ends, but for indentation and one final line break."""
    core = text.rstrip()
    if "\n" not in core.lstrip():
        core = core.lstrip()
    return core + "\n" if text.endswith("\n") else core
