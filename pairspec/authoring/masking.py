"""Replaces personal data in an input with made-up values of the same kind."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any

from pairspec.items.item import State, state_text
from pairspec.validators.private import personal_data_in
from pairspec.validators.words import without_escapes

MASK_HINT = " Or add --mask."

# These cannot belong to anyone: each is in a reserved range or fails its checksum.
_STAND_INS: dict[str, Callable[[int], str]] = {
    "an email address": lambda n: f"person{n}@example.com",
    "a phone number": lambda n: f"{202 + n // 100}-555-01{n % 100:02}",
    "a card number": lambda n: f"0000 0000 0000 {n:04}",
    "a US social security number": lambda n: f"000-00-{n:04}",
    "an IBAN": lambda n: f"XX00 0000 0000 {n:04}",
}


def masked(state: State) -> State:
    """Equal values get the same replacement and different values different ones, as the answer may depend on that.

    Secrets are not masked, because there is no reliable way to tell where one ends.
    """
    text = state if isinstance(state, str) else without_escapes(state_text(state))
    used: Counter[str] = Counter()
    by_identity: dict[str, str] = {}
    stand_ins: dict[str, str] = {}
    for kind, value in personal_data_in(text):
        identity = value.lower() if "@" in value else re.sub(r"\W", "", value)
        while identity not in by_identity:
            used[kind] += 1
            if (stand_in := _STAND_INS[kind](used[kind])) not in text:
                by_identity[identity] = stand_in
        stand_ins[value] = by_identity[identity]
    if not stand_ins:
        return state
    pattern = re.compile("|".join(map(re.escape, sorted(stand_ins, key=len, reverse=True))))

    def mask(value: Any) -> Any:
        if isinstance(value, dict):
            return {mask(key): mask(entry) for key, entry in value.items()}
        if isinstance(value, list):
            return list(map(mask, value))
        if isinstance(value, str) or (type(value) is int and str(value) in stand_ins):
            return pattern.sub(lambda found: stand_ins[found[0]], str(value))
        return value

    result: State = mask(state)
    return result
