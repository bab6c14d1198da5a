"""The option key that a label means."""

import unicodedata

from pairspec.items.item import Option, QuestionType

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
