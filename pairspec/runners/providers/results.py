"""Turning a classifier's result into an answer. It may be a label, scores in any usual shape, or a list of tags."""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from pairspec.core.text import listing, shorten, to_json
from pairspec.items.answers import Answer
from pairspec.items.item import Option
from pairspec.items.keys import match_key
from pairspec.runners.prompts.paths import agreed_value, steps_of, value_at
from pairspec.runners.prompts.variants import Prompt
from pairspec.runners.providers.base import yes_or_no

_LABEL_FIELDS = ("label", "name", "tag", "class")
_SCORE_FIELDS = ("score", "probability", "prob", "confidence")
# Rounding lets probabilities add up to a little more than 1.
_MOST_IN_ALL = 1.05
_TAG = re.compile(r"(?!(?i:i|sorry|unable|cannot)\b)[\w/&+-]+(?: [\w/&+-]+){0,2}")

Scores = dict[str, float]


def read_document(document: Any, prompt: Prompt, *, weights: bool = False) -> Answer:
    """The answer at the paths that the user gave, or else the document itself."""
    answer, probs = prompt.reading.answer, prompt.reading.probs
    try:
        result = value_at(document, steps_of(answer or probs))
    except LookupError:
        return nothing_at(prompt, to_json(document))
    if answer and probs:
        return with_probs_path(partial(read_result, result, prompt), [document], prompt)
    return read_result(_scores_in(result, prompt) if probs and _is_vector(result) else result, prompt, weights=weights)


def with_probs_path(read: Callable[[Any], Answer], documents: Sequence[Any], prompt: Prompt) -> Answer:
    """Call `read` with the scores found at the user's `probs` path."""
    scores = None
    with suppress(LookupError):
        scores = agreed_value(documents, steps_of(prompt.reading.probs))
    return without_scores(read(scores), f"the reply has nothing at '{prompt.reading.probs}'")


def nothing_at(prompt: Prompt, reply: str) -> Answer:
    path = prompt.reading.answer or prompt.reading.probs
    return Answer("unreadable", detail=f"no single value at '{path}' in {reply or 'an empty reply'}")


def without_scores(answer: Answer, why: str) -> Answer:
    answer.detail = answer.detail or (None if answer.probs else why)
    return answer


def read_result(result: Any, prompt: Prompt, scores: Any = None, *, weights: bool = False) -> Answer:
    """The answer in a classifier's result. With `weights`, scores are rescaled to sum to 1, whatever their total."""
    if prompt.type == "noul" and isinstance(result, float) and scores is None and not _named(result, prompt):
        return _probability_of_yes(result)
    own = None if _is_vector(result) and not prompt.tag else _scores_in(result, prompt)
    if prompt.type == "noul" and _is_tagging(result, own, prompt):
        return _tagged(result, own, scores, prompt)
    if own:
        return _likeliest(own, prompt, weights)
    if result is None or isinstance(result, dict | list):
        return _unreadable(result, "is not a label. Say where the label is with `answer`")
    if (key := key_of(result, prompt)) is None:
        return _no_option(result, prompt)
    return with_scores(Answer("answered", key), scores, prompt)


def key_of(label: Any, prompt: Prompt) -> str | None:
    return match_key(_named(label, prompt) or _text(label), prompt.options, prompt.type)


def _keys_of(scores: Scores, prompt: Prompt) -> list[str | None]:
    # Most labels are keys as they stand. Searching the options for each would be quadratic in their number.
    exact = () if prompt.reading.labels else set(prompt.keys)
    return [label if label in exact else key_of(label, prompt) for label in scores]


def with_scores(answer: Answer, given: Any, prompt: Prompt, weights: bool = False) -> Answer:
    """The answer with these probabilities, or with the reason why it has none."""
    if given is None:
        return answer
    if _is_number(given) and 0 <= given <= 1:
        if len(prompt.options) > 2:
            answer.probs = {str(answer.key): float(given)}
            return answer
        # With two options, the number may be the answer's probability or that of a fixed class. Either way, the answer
        # gets the larger of p and 1 - p.
        top = float(max(given, 1 - given))
        answer.probs = {key: top if key == answer.key else 1 - top for key in prompt.keys}
        return answer
    scores = _scores_in(given, prompt) or {}
    total = sum(scores.values())
    if not total > 0 or min(scores.values()) < 0 or not (weights or total <= _MOST_IN_ALL or abs(total - 100) < 2):
        return without_scores(answer, f"{shorten(to_json(given), 80)} are not probabilities that add up to 1")
    known: Scores = {}
    for key, score in zip(_keys_of(scores, prompt), scores.values(), strict=True):
        if key is not None:
            known[key] = known.get(key, 0) + score
    covered = sum(known.values())
    if len(known) < 2 or not covered or answer.key not in known:
        return without_scores(answer, f"the scores are for {listing(scores, 8)}. Map them to options with `labels`")
    if len(scores) == len(known) < len(prompt.options) and total < 1:  # The rest belongs to the options not listed.
        answer.probs = {key: known[key] for key in prompt.keys if key in known}
        return answer
    answer.probs = {key: known[key] / covered for key in prompt.keys if key in known}
    if not weights and (mass := covered / max(total, 1)) < 0.999:
        answer.mass = mass
    return answer


def _likeliest(scores: Scores, prompt: Prompt, weights: bool) -> Answer:
    if min(scores.values()) < 0 or not (max(scores.values()) > 0 or (prompt.type == "noul" and len(scores) == 1)):
        return _unreadable(scores, "gives no probabilities of the options")
    keys = dict(zip(scores, _keys_of(scores, prompt), strict=True))
    order = {key: place for place, key in enumerate(["yes", "no"] if prompt.type == "noul" else prompt.keys)}
    top = max(scores, key=lambda label: (scores[label], -order.get(keys[label] or "", len(order))))
    if (key := keys[top]) is None:
        return _no_option(top, prompt)
    if len(scores) > 1:
        return with_scores(Answer("answered", key), scores, prompt, weights)
    if prompt.type == "noul":
        return _probability_of_yes(scores[top] if key == "yes" else 1 - scores[top])
    is_its_own = scores[top] > 0.5 or len(prompt.options) > 2
    return with_scores(Answer("answered", key), scores[top], prompt) if is_its_own else _alone(key)


def _probability_of_yes(value: float) -> Answer:
    return yes_or_no(value) if 0 <= value <= 1 else _unreadable(value, "is not a probability")


def _alone(key: str) -> Answer:
    return without_scores(Answer("answered", key), "only one option has a score")


def _is_tagging(result: Any, scores: Scores | None, prompt: Prompt) -> bool:
    if scores:
        return bool(prompt.tag) and not all(key_of(label, prompt) for label in scores)
    return isinstance(result, list) or (isinstance(result, dict) and bool(prompt.tag))


def _tagged(result: Any, own: Scores | None, given: Any, prompt: Prompt) -> Answer:
    """Yes if the item's tag is among those returned. If tags come only as probabilities, 0.5 or more means yes."""
    if not prompt.tag:
        return _unreadable(result, "is a list of tags. Name the item's own in its `label` field")
    tag = (Option(prompt.tag),)

    def is_tag(label: Any) -> bool:
        return match_key(_named(label, prompt) or _text(label), tag) is not None

    if isinstance(result, dict) and all(isinstance(each, bool) for each in result.values()):
        result = [label for label, applies in result.items() if applies]
    if not own and (isinstance(result, dict) or not all(isinstance(each, str | int) for each in result)):
        return _unreadable(result, "is not a list of tags. Say where they are with `answer`")
    scores = own or _scores_in(given, prompt) or {}
    p_yes = max((score for label, score in scores.items() if is_tag(label)), default=None)
    are_probabilities = all(0 <= score <= 1 for score in scores.values())
    if own and not are_probabilities:
        return _unreadable(result, "gives no probabilities of the tags")
    applies = (p_yes or 0) >= 0.5 if own else any(map(is_tag, result))
    answer = Answer("answered", "yes" if applies else "no")
    if p_yes is not None and are_probabilities:
        answer.probs = yes_or_no(p_yes).probs
    return without_scores(answer, "the tag has no probability in the reply") if own or given is not None else answer


def tags_in(text: str, prompt: Prompt) -> list[str] | None:
    """The tags in a text, separated by commas or lines. None if the text looks like prose."""
    tags = [
        tag for piece in re.split(r"[,;|\n、，]", text.strip().removesuffix(".")) if (tag := piece.strip(" \t\r-*`'\""))
    ]
    mention = re.compile(rf"(?<!\S){re.escape(prompt.tag or '')}(?!\S)", re.IGNORECASE)
    is_prose = any(
        not _TAG.fullmatch(tag) or (mention.search(tag) and not mention.fullmatch(tag))
        for tag in tags
        if not _named(tag, prompt) and not mention.fullmatch(tag)
    )
    return None if is_prose or not tags else tags


def _scores_in(value: Any, prompt: Prompt) -> Scores | None:
    """Scores by label, from a mapping, from records of a label and a score, from two lists, or from a vector."""
    if isinstance(value, list) and len(value) == 1 and isinstance(value[0], list):
        value = value[0]
    pairs: list[tuple[Any, Any]] = []
    if isinstance(value, dict) and isinstance(value.get("labels"), list) and isinstance(value.get("scores"), list):
        pairs = list(zip(value["labels"], value["scores"], strict=False))
    elif isinstance(value, dict):
        record = _record(value)
        pairs = [record] if record and not all(key_of(name, prompt) for name in value) else list(value.items())
    elif _is_vector(value):
        # `labels` names the vector's positions: by index if its keys are numbers, and otherwise in the order written.
        names = [label for label, _ in prompt.reading.labels]
        by_order = len(names) == len(value) and not any(map(str.isdecimal, names))
        pairs = list(zip(names if by_order else range(len(value)), value, strict=True))
    elif isinstance(value, list) and all(records := [_record(each) for each in value]):
        pairs = list(filter(None, records))
    if not pairs or not all(_is_number(score) for _, score in pairs):
        return None
    return {_text(label): float(score) for label, score in pairs}


def _record(value: Any) -> tuple[Any, Any] | None:
    if isinstance(value, list) and len(value) == 2 and isinstance(value[0], str):
        return value[0], value[1]
    if not isinstance(value, dict):
        return None
    label, score = (next((name for name in names if name in value), None) for names in (_LABEL_FIELDS, _SCORE_FIELDS))
    return (value[label], value[score]) if label and score else None


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e300


def _is_vector(value: Any) -> bool:
    """Whether it is a list of scores. A list of only integers is taken for labels."""
    return isinstance(value, list) and all(map(_is_number, value)) and any(isinstance(each, float) for each in value)


def _text(label: Any) -> str:
    return label if isinstance(label, str) else json.dumps(label)


def _named(label: Any, prompt: Prompt) -> str | None:
    """The key that the user's `labels` setting maps this label to, if any."""
    reading = prompt.reading
    found = match_key(_text(label), reading.as_options) if reading.labels else None
    return None if found is None else dict(reading.labels)[found]


def _no_option(label: Any, prompt: Prompt) -> Answer:
    meant = _named(label, prompt)
    means = f"stands for {meant!r}, which " if meant else ""
    return Answer(
        "unreadable", detail=f"{label!r} {means}is not one of {listing(prompt.keys, 8)}. Map it with `labels`"
    )


def _unreadable(result: Any, why: str) -> Answer:
    return Answer("unreadable", detail=f"{shorten(to_json(result), 160)} {why}")
