"""Recognises rows whose state has a new structure since the last import, so that they keep their ids and splits."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from pairspec.items.formats.paths import leaves
from pairspec.items.item import Item, State
from pairspec.items.matching import wording

_COMPARED = 50


def _shape(state: Any) -> tuple[str, ...]:
    return tuple(state) if isinstance(state, dict) else ()


def _parts(state: Any) -> set[str]:
    return {wording(str(value)) for _, value in leaves(state)}


def restated(previous: Sequence[Item], states: Iterable[State]) -> list[Item]:
    """The previous items, each with its state replaced by a new state that contains all its values, if one does."""
    states = list(states) if previous else []
    shapes = set(map(_shape, states))
    if all(_shape(item.state) in shapes for item in previous):
        return list(previous)
    parts = list(map(_parts, states))
    holders: dict[str, deque[int]] = {}
    for at, own in enumerate(parts):
        for part in own:
            holders.setdefault(part, deque()).append(at)
    found: dict[tuple[str, str], State] = {}
    for item in previous:
        if _shape(item.state) in shapes or (key := (item.cluster, item.text)) in found:
            continue
        own, question = _parts(item.state), wording(item.question)
        waiting = holders.get(max(sorted(own), key=len, default=""), deque())
        if fitting := [at for at in islice(waiting, _COMPARED) if own <= parts[at]]:
            # Prefer a state that contains the item's question, which may have been moved into it. Moving the match to
            # the back of the queue spreads identical rows over their copies.
            at = max(fitting, key=lambda at: question in parts[at])
            waiting.remove(at)
            waiting.append(at)
            found[key] = states[at]
    return [replace(item, state=found.get((item.cluster, item.text), item.state)) for item in previous]
