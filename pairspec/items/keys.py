"""The option key that a label means."""

import re
import unicodedata
from functools import lru_cache

from pairspec.items.item import Option, QuestionType

_YES_NO_SPELLINGS = {"true": "yes", "y": "yes", "1": "yes", "false": "no", "n": "no", "0": "no"}

# How a data frame or a spreadsheet writes a whole number.
_WHOLE_NUMBER = re.compile(r"(-?\d+)\.0+")


def _folded(label: str) -> str:
    folded = unicodedata.normalize("NFKC", label).strip().casefold()
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(folded)) else folded


@lru_cache(maxsize=1024)
def _by_folded(options: tuple[Option, ...]) -> dict[str, list[str]]:
    keys: dict[str, list[str]] = {}
    for key, _ in options:
        keys.setdefault(_folded(key), []).append(key)
    return keys


def match_key(typed: str, options: tuple[Option, ...], type: QuestionType = "choice") -> str | None:
    """The key that a label means, whatever its letter case, and `1.0` as `1`; None if it means none or several."""
    for option in options:
        if option.key == typed:
            return option.key
    folded = _folded(typed)
    if type == "noul":
        folded = _YES_NO_SPELLINGS.get(folded, folded)
    matches = _by_folded(options).get(folded, [])
    return matches[0] if len(matches) == 1 else None
