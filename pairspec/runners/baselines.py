"""Shortcuts that a good test defeats."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from functools import lru_cache

from pairspec.items.item import Option
from pairspec.runners.adapter import InProcess, Json

_WORD = re.compile(r"[^\W_]+")
_FUNCTION_WORDS = frozenset(
    _WORD.findall(
        "a an and any are as at be been but by can do does for from has have i if in into is it its me my of on or "
        "our s so such t than that the their them they this to was we were what when which who will with you your"
    )
)


class Baseline(InProcess):
    default_id = ""
    baseline = True
    batch_size = 512

    def answer(self, requests: Sequence[Json]) -> list[Json]:
        return [{"key": self.choose(request)} for request in requests]

    @abstractmethod
    def choose(self, request: Json) -> str: ...


@lru_cache(maxsize=4096)
def _option_words(option: Option) -> frozenset[str]:
    return frozenset(_WORD.findall(f"{option.key} {option.description}".lower())) - _FUNCTION_WORDS


def keyword_choice(text: str, options: Sequence[Option]) -> str:
    """The option whose key and description share most words with the text; the first of equals."""
    words = set(_WORD.findall(text.lower()))
    return max(options, key=lambda option: len(_option_words(option) & words)).key
