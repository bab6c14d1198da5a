"""Items and the pairs they form."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import blake2b, sha256
from typing import Any, Literal, NamedTuple

import orjson

from pairspec.core.text import to_json

State = str | dict[str, Any] | list[Any]
QuestionType = Literal["choice", "noul", "score"]
Difficulty = Literal["easy", "hard"]
Expect = Literal["flip", "same"]

MAX_OPTIONS = 255


class Option(NamedTuple):
    key: str
    description: str = ""


YES_NO = (Option("yes"), Option("no"))


@dataclass(slots=True, kw_only=True)
class Item:
    """One input, its question and its right answer. Treat it as read-only; copy with `dataclasses.replace`."""

    id: str
    state: State
    question: str
    options: tuple[Option, ...]
    gold: str
    """Empty in a pair that tests only that its two answers agree."""
    type: QuestionType = "choice"
    pair_id: str | None = None
    family: str = "all"
    difficulty: Difficulty | None = None
    edit: str | None = None
    group: str | None = None
    extra: Mapping[str, Any] = field(default_factory=dict)
    file: str = field(default="<items>", compare=False)
    line: int | None = field(default=None, compare=False)

    @property
    def keys(self) -> list[str]:
        return [option.key for option in self.options]

    @property
    def text(self) -> str:
        return state_text(self.state)

    @property
    def cluster(self) -> str:
        """Items that share this are not independent: they are resampled and split together."""
        if self.group is not None:
            return f"group:{self.group}"
        return f"item:{self.id}" if self.pair_id is None else f"pair:{self.pair_id}"

    @property
    def expect(self) -> Expect:
        """Whether the edit should change the answer or leave it alone."""
        return expectation(self.extra["expect"]) if "expect" in self.extra else "flip"

    @property
    def also_right(self) -> list[str]:
        """Other keys that count as right, as they are typed: a list, or text with commas or bars."""
        given = self.extra.get("also_right")
        if given is None:
            return []
        typed = given if isinstance(given, list) else re.split(r"[|,;\n]", given) if isinstance(given, str) else [given]
        return list(filter(None, (state_text(key).strip() for key in typed)))

    @property
    def must_pass(self) -> bool:
        return bool(ticked(self.extra.get("must_pass")))

    @property
    def is_draft(self) -> bool:
        return bool(ticked(self.extra.get("draft")))

    @property
    def digest(self) -> str:
        """A digest of what a model is asked: the input, the question and the options. Exported answers include it."""
        asked = orjson.dumps([self.state, self.question, self.type]) + _options_text(self.options, self.type == "score")
        return "in" + blake2b(asked, digest_size=10).hexdigest()

    @property
    def ordered(self) -> bool:
        """Whether the options are a scale, whose order carries meaning."""
        return self.type == "score" or self.extra.get("ordered") in (True, "TRUE", "True")


def ticked(typed: object) -> bool | None:
    """A typed value such as `yes`, `x` or `0`, as a boolean. None if it is neither a yes nor a no."""
    text = str(typed).strip().lower()
    if text in ("", "none", "false", "no", "n", "0", "0.0", "-"):
        return False
    return text in ("true", "yes", "y", "ok", "x", "1", "1.0") or None


def expectation(typed: object) -> Expect:
    return "same" if str(typed).strip().lower() == "same" else "flip"


@lru_cache(maxsize=4096)
def _options_text(options: tuple[Option, ...], keep_order: bool) -> bytes:
    return orjson.dumps(options if keep_order else sorted(options), default=list)


class Pair(NamedTuple):
    a: Item
    b: Item

    @property
    def id(self) -> str:
        return str(self.a.pair_id)

    @property
    def fingerprint(self) -> str:
        """A digest of everything that a reviewer judged. The order of the halves or the options does not affect it."""
        halves = sorted([half.text, half.gold] for half in self)
        judged = [self.a.question, self.a.type, sorted(self.a.options), halves]
        judged += ["same"] * (self.a.expect == "same")
        return "v" + sha256(json.dumps(judged).encode()).hexdigest()[:12]

    @property
    def signed_off(self) -> bool:
        """Whether a person accepted the pair, and it has not changed since."""
        mark = self.a.extra.get("signed_off")
        return mark is not None and mark == self.fingerprint


def state_text(state: State) -> str:
    return state if isinstance(state, str) else to_json(state)


def halves_by_pair(items: Iterable[Item]) -> dict[str, list[Item]]:
    halves: dict[str, list[Item]] = {}
    for item in items:
        if item.pair_id is not None:
            halves.setdefault(item.pair_id, []).append(item)
    return halves


def pair_up(items: Iterable[Item]) -> list[Pair]:
    """The whole pairs among the items, in order of appearance."""
    return [Pair(*halves) for halves in halves_by_pair(items).values() if len(halves) == 2]
