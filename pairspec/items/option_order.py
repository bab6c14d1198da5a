"""Options whose meaning depends on the order that they are shown in."""

import re
import unicodedata
from functools import lru_cache
from string import ascii_uppercase

from pairspec.items.item import Option

OF_THE_ABOVE = re.compile(r"(?i)\b(?:none|all|any|neither|both|either) of the above\b")

_OPTION = r"(?:option|choice|answer|alternative|response)s?"
_ORDINAL = r"(?:first|second|third|fourth|fifth|last|previous|preceding|next)"
_BY_PLACE = re.compile(
    rf"(?i)\b(?:none|all|any|neither|both|either|one|two|three|each)(?: of)?(?: the| those| these)?(?: {_OPTION})?"
    r"(?: listed| given| mentioned)? (?:above|below|foregoing|preceding)\b(?! ?[\d$£€])"
    rf"|\bof the above\b|\b(?:{_ORDINAL}|above)(?: two| three)? {_OPTION}\b|\b{_OPTION} (?:above|below)\b(?! ?[\d$£€])"
    rf"|^(?:both |neither |only )?(?:of )?the (?:{_ORDINAL} (?:two|three)|former|latter)\W*$"
    r"|\b(?:las|los) anteriores\b|\bdas anteriores\b|\bci-dessus\b|\b(?:der|die) (?:oben genannten|obigen)\b"
    r"|(?:выше)?перечисленн|(?:以上|上述|上記)(?:[都均皆全各的の]|[说說]法|[选選][项項]|答案|[两二三四]|すべて)"
)
_AND = r"(?: ?(?:[,&+/、和与與及或]|\b(?:and|or|nor|but not|und|oder|et|ou|y|e|и)\b)){1,2} ?"
_NOT_IN_A_WORD = r"(?<![^\W\u3000-\u9fff])", r"(?![^\W\u3000-\u9fff]|['’.-]\w)"


@lru_cache(maxsize=256)
def _by_mark(letters: str, digits: str) -> re.Pattern[str]:
    """A pattern for references to other options by letter or number, such as "A and B" or "option 2"."""
    before, after = _NOT_IN_A_WORD
    mark = rf"{before}\(?[{letters}{letters.lower()}{digits}]{after}\)?"
    # A lone "a" is usually the article, and a lone digit is usually just a number.
    lone = rf"{before}(?:\(?[{letters}1-9]{after}|\([{letters.lower()}]\)|[{letters.lower()}]\W*$)"
    return re.compile(
        rf"{mark}{_AND}{mark}|(?i:\b{_OPTION}) {lone}|(?i:\b(?:same as|except|all but)) \(?[{letters}]{after}"
        rf"|^(?i:only |not ){mark}\W*$|^{mark} (?i:only|alone)\W*$|{before}[{letters}]{{2,26}}[都均皆]"
    )


@lru_cache(maxsize=4096)
def refers_to_others(options: tuple[Option, ...]) -> bool:
    """Whether an option refers to others by letter or position, as "Both A and B" and "none of the above" do.

    It errs toward yes, as for "Vitamins A and C", because keeping the given order is always safe.
    """
    digits = "".join(key for key, _ in options if len(key) == 1 and key in "123456789")
    by_mark = _by_mark(ascii_uppercase[: max(len(options), 1)], digits)
    texts = (unicodedata.normalize("NFKC", text).replace("_", " ").strip() for option in options for text in option)
    return any(_BY_PLACE.search(text) or by_mark.search(text) for text in (" ".join(each.split()) for each in texts))
