"""Matching a typed label to an option's key."""

from functools import lru_cache

from pairspec.items.item import Item, Option, QuestionType
from pairspec.items.spelling import folded

_YES_NO_SPELLINGS = {"true": "yes", "y": "yes", "1": "yes", "false": "no", "n": "no", "0": "no"}


@lru_cache(maxsize=1024)
def _by_folded(options: tuple[Option, ...]) -> dict[str, list[str]]:
    keys: dict[str, list[str]] = {}
    for key, _ in options:
        keys.setdefault(folded(key), []).append(key)
    return keys


def match_key(typed: str, options: tuple[Option, ...], type: QuestionType = "choice") -> str | None:
    """The key that a label means, however it is spelt; None if it means none or several."""
    for option in options:
        if option.key == typed:
            return option.key
    plain = folded(typed)
    if type == "noul" and "." not in typed:  # As an answer, 1.0 is a probability.
        plain = _YES_NO_SPELLINGS.get(plain, plain)
    matches = _by_folded(options).get(plain, [])
    return matches[0] if len(matches) == 1 else None


def right_keys(item: Item) -> list[str]:
    """The gold, then the keys that are also right. A key that matches no option is returned as it was typed."""
    others = (match_key(typed, item.options, item.type) or typed for typed in item.also_right)
    return list(filter(None, [item.gold, *others]))
