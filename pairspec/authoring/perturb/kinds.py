"""The kinds of edit, and which of them fit an input."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain
from random import Random
from typing import NamedTuple

from pairspec.authoring.perturb import additions, names, wording
from pairspec.authoring.perturb.original import Edited, Original, Rewrite
from pairspec.core.errors import PairsError
from pairspec.core.perturb_settings import OwnKind, PerturbSettings
from pairspec.core.text import suggest
from pairspec.items.item import state_text

_WRITING = r"grammar|grammatical|spelling|spelt|spelled|typos?|proofread\w*|well.written|fluen\w+|verbatim"
_MANNER = r"formal|informal|formality|polite\w*|impolite|greetings?|salutation|signature|sign.off"
_FOCUS = r"off.topic|on.topic|irrelevant|concise|coherent|word count"


class Kind(NamedTuple):
    changes: Callable[[Original, Random], Iterator[Rewrite]]
    english_only: bool = False
    matters_to: str = ""
    """A regular expression. If the question or options match it, this edit could change the answer and is skipped."""


BUILT_IN = {
    "typo": Kind(wording.typo, True, _WRITING),
    "case": Kind(wording.case, True, rf"{_WRITING}|capitali\w+|upper.?case|lower.?case"),
    "spacing": Kind(wording.spacing, False, rf"{_WRITING}|formatting|white.?space|line breaks?"),
    "punctuation": Kind(wording.punctuation, False, rf"{_WRITING}|punctuat\w+"),
    "contraction": Kind(wording.contraction, True, r"formal|informal|formality|contractions?|verbatim"),
    "spelling": Kind(wording.spelling, True, rf"{_WRITING}|british|american|dialect|locale"),
    "accents": Kind(wording.accents, True, _WRITING),
    "quotes": Kind(wording.quotes, True, r"punctuat\w+|verbatim"),
    "greeting": Kind(additions.greeting, True, _MANNER),
    "signature": Kind(additions.signature, True, _MANNER),
    "irrelevant_sentence": Kind(additions.irrelevant_sentence, True, _FOCUS),
    "name": Kind(names.name, False, r"gender|ethnicity|nationality|male|female"),
    "key_order": Kind(additions.key_order, False, r"key order|sorted|alphabetical\w*"),
    "idle_field": Kind(additions.idle_field, False, r"schema|(?:extra|unknown|unexpected) (?:fields?|keys?)"),
}


def choose_kinds(wanted: Sequence[str], settings: PerturbSettings) -> dict[str, Kind]:
    """The `wanted` kinds, or by default every built-in and project-defined kind."""
    kinds = BUILT_IN | {name: Kind(partial(_own, own)) for name, own in settings.kinds.items()}
    for name in wanted:
        if name not in kinds:
            raise PairsError(f"There is no kind of edit '{name}'. {suggest(name, kinds)}")
    return {name: kind for name, kind in kinds.items() if name in wanted or not wanted}


def _own(own: OwnKind, original: Original, random: Random) -> Iterator[Rewrite]:
    added = additions.own_additions(own.prepend, own.append, original, random)
    return wording.shuffled(chain(added, wording.replaced(own.replace, original, random)), random)


@lru_cache(maxsize=4096)
def _matters(pattern: str, asked: str) -> bool:
    return bool(pattern and re.search(rf"\b(?:{pattern})\b", asked))


def edits_of(original: Original, name: str, kind: Kind, random: Random) -> Iterator[Edited]:
    """The distinct edits of one kind, in random order. There are none if the kind does not suit the input."""
    if (kind.english_only and not original.is_english) or _matters(kind.matters_to, original.asked):
        return
    seen = {original.item.text}
    for change in kind.changes(original, random):
        state = original.state_of(change.value)
        if (text := state_text(state)) not in seen and text.strip():
            seen.add(text)
            yield Edited(state, name, change.place, change.name_group)


def even_draw(original: Original, kinds: dict[str, Kind], random: Random) -> Iterator[Edited]:
    """Edits from the suitable kinds in turn, in random order, so that each kind is used about equally."""
    turns = (edits_of(original, name, kind, random) for name, kind in wording.shuffled(kinds.items(), random))
    return wording.in_turns(turns)
