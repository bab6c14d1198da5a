"""Normalising labels, so that different spellings of one label compare equal."""

import re
import unicodedata
from functools import lru_cache

# A leading zero makes a code, such as 007, and not a number.
_NUMBER = re.compile(r"([+-]?)(0|[1-9][0-9]*|(?=\.[0-9]))(?:\.([0-9]*))?")


@lru_cache(maxsize=4096)
def folded(label: str) -> str:
    """The label with case, Unicode form and number format normalised: `Yes` is `yes`, and `1.50` is `1.5`."""
    text = unicodedata.normalize("NFKC", label).strip().casefold()
    if number := _NUMBER.fullmatch(text.replace("\N{MINUS SIGN}", "-")):
        digits = f"{number[2] or 0}.{number[3] or ''}".rstrip("0").removesuffix(".")
        return f"-{digits}" if number[1] == "-" and digits != "0" else digits
    return text
