"""The built-in baselines: shortcuts that a good test should defeat."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from hashlib import sha256

import orjson

from pairspec.core.jsonfile import Json
from pairspec.items.item import Option, state_text
from pairspec.runners.providers.base import InProcess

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
    batch_size = 4096

    def answer(self, requests: Sequence[Json]) -> list[Json]:
        return [{"key": self.choose(request)} for request in requests]

    @abstractmethod
    def choose(self, request: Json) -> str: ...


class First(Baseline):
    def choose(self, request: Json) -> str:
        return str(next(iter(request["options"])))


class Keyword(Baseline):
    def choose(self, request: Json) -> str:
        return keyword_choice(state_text(request["state"]), [Option(*entry) for entry in request["options"].items()])


class Random(Baseline):
    """A uniformly random option, always the same for the same request. `random:SEED` gives other draws."""

    def choose(self, request: Json) -> str:
        keys: list[str] = list(request["options"])
        return keys[int.from_bytes(sha256(orjson.dumps([self.model.id, request])).digest()) % len(keys)]


@lru_cache(maxsize=4096)
def _option_words(option: Option) -> frozenset[str]:
    return frozenset(_WORD.findall(f"{option.key} {option.description}".lower())) - _FUNCTION_WORDS


def keyword_choice(text: str, options: Sequence[Option]) -> str:
    """The option whose key and description share the most words with the text. A tie goes to the earlier one."""
    words = set(_WORD.findall(text.lower()))
    return max(options, key=lambda option: len(_option_words(option) & words)).key
