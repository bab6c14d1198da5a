"""Edits that add text or a field to the input, or reorder its keys, without changing its words."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from random import Random

from pairspec.authoring.perturb.english import COMMON
from pairspec.authoring.perturb.original import Original, Rewrite, is_message
from pairspec.authoring.perturb.passage import Passage, stem
from pairspec.authoring.perturb.wording import shuffled
from pairspec.items.state_fields import fields_in, with_field

GREETINGS = ("Hi,\n", "Hello,\n\n", "Hi there. ", "Hello. ", "Hi all,\n\n", "Hey,\n", "To whom it may concern,\n\n")
SIGNATURES = (
    *("\n\nSent from my iPhone", "\n\nSent from my phone", "\n\nSent from my iPad", "\n\nGet Outlook for Android"),
    *("\n\nSent from Mail for Windows", "\n\nRegards", "\n\n--\nSent via webmail"),
)
# None of these has a number, time, negation, feeling or request, any of which could affect the answer.
ASIDES = (
    "I am typing this at my desk.",
    "There is a pencil on the table next to me.",
    "The wall behind me is painted white.",
    "My neighbour owns a ladder.",
    "My chair has a cushion on it.",
    "There is an oak tree outside the window.",
    "I keep my spoons in a drawer.",
    "The curtains in this room are made of cotton.",
)
_IDLE_FIELDS = ("trace_id", "span_id", "log_ref", "etag")

_GREETED = re.compile(r"\W*(?:hi|hello|hey|dear|greetings|good (?:morning|afternoon|evening)|to whom)\b", re.I)
_SIGNED = re.compile(r"\b(?:sent from|regards|sincerely|cheers)\b", re.I)
_LABEL = re.compile(r"(?:^|[.!?\"”] )[^\W\d][\w ,()'-]{0,40}:\s", re.MULTILINE)


def _messages(original: Original) -> list[Passage]:
    """The texts that may be added to. In JSON that is messages only: adding to a claim or policy would alter it."""
    return [one for one in original.passages if not one.path or is_message(one.path)]


def _open_at_start(passage: Passage) -> bool:
    return all(start > 0 for start, _ in passage.code)


def _open_at_end(passage: Passage) -> bool:
    """False if the text ends in code or has a label such as `Claim:`, since an addition would read as part of that."""
    end = len(passage.text.rstrip())
    return all(stop < end for _, stop in passage.code) and not (":" in passage.text and _LABEL.search(passage.text))


@lru_cache(maxsize=4096)
def _unrelated(additions: tuple[str, ...], kept: frozenset[str]) -> list[str]:
    """The additions that share no word with the options."""
    return [
        text
        for text in additions
        if not any(word not in COMMON and stem(word) in kept for word in re.findall(r"[a-z]{4,}", text.lower()))
    ]


def _added(original: Original, random: Random, places: Sequence[tuple[Passage, str, str]]) -> Iterator[Rewrite]:
    for passage, before, after in shuffled(places, random):
        yield original.changed(passage, before + passage.text + after, before + after)


def greeting(original: Original, random: Random) -> Iterator[Rewrite]:
    texts = _unrelated(GREETINGS, original.kept)
    open_ = [one for one in _messages(original) if _open_at_start(one) and not _GREETED.match(one.text)]
    return _added(original, random, [(one, text, "") for one in open_ for text in texts])


def signature(original: Original, random: Random) -> Iterator[Rewrite]:
    texts = _unrelated(SIGNATURES, original.kept)
    if re.search(r"\b(?:phone|iphone|mobile|device|ios|android|windows|platform)", original.asked):
        texts = [text for text in texts if "Regards" in text]
    open_ = [one for one in _messages(original) if _open_at_end(one) and not _SIGNED.search(one.text[-80:])]
    return _added(original, random, [(one, "", text) for one in open_ for text in texts])


def irrelevant_sentence(original: Original, random: Random) -> Iterator[Rewrite]:
    texts, places = _unrelated(ASIDES, original.kept), []
    for passage in _messages(original):
        if _open_at_end(passage):
            gap = " " if passage.text[-1] in ".!?" else "\n\n"
            places += [(passage, "", f"{gap}By the way, {_lowered(text)}") for text in texts]
        elif _open_at_start(passage):
            places += [(passage, f"{text}\n\n", "") for text in texts]
    return _added(original, random, places)


def _lowered(sentence: str) -> str:
    return sentence if sentence.startswith("I ") else sentence[0].lower() + sentence[1:]


def own_additions(before: Sequence[str], after: Sequence[str], original: Original, random: Random) -> Iterator[Rewrite]:
    places = [(one, text, "") for one in _messages(original) for text in before]
    return _added(original, random, places + [(one, "", text) for one in _messages(original) for text in after])


def key_order(original: Original, random: Random) -> Iterator[Rewrite]:
    """Reverses or rotates the keys of one object. Lists keep their order."""
    ways = [(*found, turn) for found in fields_in(original.value, dict) for turn in range(min(len(found[1]), 4))]
    for path, fields, turn in shuffled(ways, random):
        entries = list(fields.items())
        entries = entries[turn:] + entries[:turn] if turn else entries[::-1]
        yield Rewrite(with_field(original.value, path, dict(entries)), f"{path} {turn}")


def idle_field(original: Original, random: Random) -> Iterator[Rewrite]:
    """Adds a top-level field with a meaningless identifier."""
    if isinstance(original.value, dict):
        for name in shuffled(_IDLE_FIELDS, random):
            if name not in original.value and name.partition("_")[0] not in original.asked.split():
                field = {name: f"f{random.getrandbits(44):011x}"}
                yield Rewrite(original.value | field if random.random() < 0.5 else field | original.value, name)
