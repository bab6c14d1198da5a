"""The option key that a label means."""

import unicodedata

from pairspec.items.item import Item, Option, QuestionType

_YES_NO_SPELLINGS = {"true": "yes", "y": "yes", "1": "yes", "false": "no", "n": "no", "0": "no"}


def _folded(label: str) -> str:
    return unicodedata.normalize("NFKC", label).strip().casefold()


def match_key(typed: str, options: tuple[Option, ...], type: QuestionType = "choice") -> str | None:
    """The key that a label means, whatever its letter case; None if it means none or several."""
    for option in options:
        if option.key == typed:
            return option.key
    folded = _folded(typed)
    if type == "noul":
        folded = _YES_NO_SPELLINGS.get(folded, folded)
    matches = [option.key for option in options if _folded(option.key) == folded]
    return matches[0] if len(matches) == 1 else None


def right_keys(item: Item) -> list[str]:
    """The gold, then the keys that are also right. One that is no option stays as it was typed."""
    others = (match_key(typed, item.options, item.type) or typed for typed in item.also_right)
    return list(filter(None, [item.gold, *others]))
