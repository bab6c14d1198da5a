"""Probabilities of the options, from a chat completion's token log-probabilities."""

import math
import re
from collections.abc import Callable, Mapping
from functools import lru_cache, partial

from pairspec.core.jsonfile import Json
from pairspec.items.answers import Answer
from pairspec.runners.prompts.markup import plain_text
from pairspec.runners.prompts.replies import DECORATION

_AROUND_LABEL = DECORATION + "\n.:,"
# How SentencePiece and byte-level vocabularies spell white space.
_SPACES = str.maketrans("▁ĠĊĉ", "  \n\t")
_CONTROL = re.compile(r"\s*(?:<.+>)?\s*")
_PLACEHOLDER = -9999
_NEGLIGIBLE = 0.02

TopTokens = list[tuple[str, float]]


class NoProbabilities(Exception):
    """The reply gives no usable probabilities. The message says why."""


def add_probabilities(answer: Answer, logprobs: Json, text: str, offset: int, keys: Mapping[str, str]) -> None:
    """Set the answer's probabilities from the token at `offset` in the text, where the answer begins.

    `keys` maps each label that the model may write to its option's key. Raises NoProbabilities.
    """
    entries = logprobs.get("content")
    tokens = [entry["token"] for entry in entries] if entries else logprobs.get("tokens") or []
    if not tokens:
        raise NoProbabilities("the server gave no log-probabilities")
    at = _token_at([token.translate(_SPACES) for token in tokens], text, offset)
    own, top_tokens = _top_tokens(logprobs, at)
    if not top_tokens:  # With only the answer's own token, rescaling would always give 1.
        raise NoProbabilities("the server listed no other tokens beside the answer's")
    if tokens[at] not in dict(top_tokens):
        top_tokens.append((tokens[at], own))
    if all(logprob == 0 or logprob <= _PLACEHOLDER for _, logprob in top_tokens):
        raise NoProbabilities("the server's log-probabilities are placeholders, all 0 or -9999")
    # Match case exactly, so that "The" does not count for THEFT, unless the model's own answer is in another case.
    spelt = tuple(keys.items())
    meant_by = _matcher(spelt, answer.key not in _matcher(spelt, False)(tokens[at]))
    if answer.key not in meant_by(tokens[at]):
        raise NoProbabilities("the answer was not given as its letter or label")
    weights: dict[str, float] = {}
    for token, logprob in top_tokens:
        meant, weight = meant_by(token), math.exp(min(logprob, 0))
        if len(meant) > 1 and (weight > _NEGLIGIBLE or token == tokens[at]):
            raise NoProbabilities("several labels begin with the same token")
        if len(meant) == 1 and weight > 0:
            weights[min(meant)] = weights.get(min(meant), 0) + weight
    total = sum(weights.values())
    # A single option would be rescaled to 1, which is accurate only if it was very likely anyway.
    if answer.key not in weights or (len(weights) == 1 and total < 0.9):
        raise NoProbabilities("no other option was among the likeliest tokens")
    answer.probs = {key: weights[key] / total for key in keys.values() if key in weights}
    answer.mass = min(total, 1.0)


def _top_tokens(logprobs: Json, at: int) -> tuple[float, TopTokens]:
    if entries := logprobs.get("content"):
        own = entries[at]["logprob"]
        top_tokens = [(each["token"], each["logprob"]) for each in entries[at].get("top_logprobs") or ()]
    else:
        own, top = logprobs["token_logprobs"][at], logprobs.get("top_logprobs") or {}
        top_tokens = list((top[at] if isinstance(top, list) else top if at == 0 else {}).items())
    return own, [each for each in top_tokens if each[1] is not None]


@lru_cache(maxsize=256)
def _matcher(keys: tuple[tuple[str, str], ...], any_case: bool) -> Callable[[str], set[str]]:
    """A cached `_meant`, since the same few tokens appear in every reply."""
    return lru_cache(maxsize=1024)(partial(_meant, keys, any_case))


def _meant(keys: tuple[tuple[str, str], ...], any_case: bool, token: str) -> set[str]:
    """The options whose label the token spells or starts. A letter code such as `AB` must match exactly."""
    word = plain_text(token.translate(_SPACES)).strip(_AROUND_LABEL)
    fold = str.casefold if any_case else str
    meant = set()
    for label, key in keys if word else ():
        if len(label) <= 2 and label.isupper():
            fits = label == word
        else:
            fits = label.casefold() == word.casefold() or fold(label).startswith(fold(word))
        if fits:
            meant.add(key)
    return meant


def _token_at(tokens: list[str], text: str, offset: int) -> int:
    """The index of the token at `offset`.

    It aligns from the end first, since the tokens may include hidden thinking.
    """
    text, last = text.translate(_SPACES), len(tokens)
    while (
        last > 1
        and _CONTROL.fullmatch(tokens[last - 1])
        and not text.rstrip().endswith(tokens[last - 1].strip() or "\0")
    ):
        last -= 1
    joined, head, tail = "".join(tokens[:last]), text[: offset + 1].lstrip(), text[offset:].rstrip()
    if joined.rstrip().endswith(tail):
        place = len(joined.rstrip()) - len(tail)
    elif joined.lstrip().startswith(head):
        place = len(joined) - len(joined.lstrip()) + len(head) - 1
    else:
        raise NoProbabilities("the server's tokens do not match its reply's text")
    for at, token in enumerate(tokens):
        place -= len(token)
        if place < 0:
            return at
    raise AssertionError
