"""Probabilities of the options, from a chat completion's token log-probabilities."""

import math
from collections.abc import Iterable

from pairspec.core.jsonfile import Json
from pairspec.items.answers import Answer
from pairspec.runners.prompts.chat import labels
from pairspec.runners.prompts.replies import DECORATION, find_choice
from pairspec.runners.prompts.variants import Prompt

_AROUND_LETTER = DECORATION + "\n.:"


def add_probabilities(answer: Answer, logprobs: Json, prompt: Prompt) -> None:
    """Read them at the token that gave the answer. Where no token did, the answer keeps none."""
    entries = logprobs.get("content")
    tokens = [entry["token"] for entry in entries] if entries else logprobs.get("tokens") or []
    letters = labels(len(prompt.options))
    at = _answering_token(tokens, letters, answer, prompt)
    if at is None:
        return
    rivals: Iterable[tuple[str, float]]
    if entries:
        own = entries[at]["logprob"]
        rivals = [(rival["token"], rival["logprob"]) for rival in entries[at].get("top_logprobs") or ()]
    else:
        own, top = logprobs["token_logprobs"][at], logprobs.get("top_logprobs") or {}
        rivals = list((top[at] if isinstance(top, list) else top if at == 0 else {}).items())
    if not rivals:
        return  # The answer's own probability, rescaled alone, would always be 1.
    if tokens[at] not in dict(rivals):
        rivals = [*rivals, (tokens[at], own)]
    by_letter: dict[str, float] = {}
    for token, logprob in rivals:
        letter = token.strip(_AROUND_LETTER)
        if letter in letters and logprob is not None and (weight := math.exp(min(logprob, 0))) > 0:
            by_letter[letter] = by_letter.get(letter, 0) + weight
    weights = {
        option.key: by_letter[letter]
        for letter, option in zip(letters, prompt.options, strict=True)
        if letter in by_letter
    }
    total = sum(weights.values())
    # An option seen alone is rescaled to 1, which is near the truth only if it was the likely token anyway.
    if answer.key in weights and (len(weights) > 1 or total >= 0.9):
        answer.probs = {key: weight / total for key, weight in weights.items()}
        answer.mass = min(total, 1.0)


def _answering_token(tokens: list[str], letters: tuple[str, ...], answer: Answer, prompt: Prompt) -> int | None:
    # A server may list its end-of-turn token, which is not part of the text.
    if len(tokens) > 1 and tokens[-1].startswith("<") and tokens[-1].endswith(">"):
        tokens = tokens[:-1]
    found = find_choice("".join(tokens), letters, prompt.options)
    if found is None or prompt.options[found.position].key != answer.key:
        return None
    end = 0
    for at, token in enumerate(tokens):
        end += len(token)
        if end > found.offset:
            return at if token.strip(_AROUND_LETTER) == letters[found.position] else None
    return None
