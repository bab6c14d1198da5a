"""Converting between JSON values and table cells, and parsing the numbers and lists that people type in cells."""

import ast
import re
import unicodedata
import warnings
from contextlib import suppress
from typing import Any

from pairspec.core.jsonfile import parse_json
from pairspec.core.text import shorten, to_json
from pairspec.core.yamlfile import plain_value

GUARD = "'"
# A spreadsheet may evaluate a cell that starts like this as a formula. A leading apostrophe guards against that.
_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")

_DECIMAL = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?P<group>[,. '])\d{3}(?:(?P=group)\d{3})*(?:(?!(?P=group))[.,]\d+)?")
THOUSANDS_OR_DECIMALS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


def _typed(text: str) -> Any:
    if text.startswith(("{", "[")):
        try:
            return parse_json(text.encode())
        except ValueError:
            return text
    return plain_value(text)


def _needs_guard(text: str) -> bool:
    bare = text.lstrip(GUARD)
    return not bare.strip() or _FORMULA.match(bare) is not None or _typed(bare) is not bare


def text_of(cell: str) -> str:
    """The cell's text, without the leading apostrophe that `to_cell` may have added."""
    return cell[1:] if cell.startswith(GUARD) and _needs_guard(cell) else cell


def from_cell(cell: str) -> Any:
    """The cell's value: parsed if it is valid JSON, or else its text."""
    return text_of(cell) if cell.startswith(GUARD) else _typed(cell)


def to_cell(value: Any) -> str:
    """A cell that `from_cell` reads back as this value, and that no spreadsheet evaluates as a formula."""
    if isinstance(value, str):
        return GUARD + value if _needs_guard(value) else value
    return to_json(value)


def parse_number(text: str, decimal_comma: bool = False) -> float:
    """A number as written in any locale. Raises ValueError, also where `1,234` could be two numbers."""
    digits = unicodedata.normalize("NFKC", text).strip()
    divisor = 100 if digits.endswith("%") else 1
    digits = digits.removesuffix("%").rstrip()
    if THOUSANDS_OR_DECIMALS.fullmatch(digits):
        if "," in digits and not decimal_comma:
            raise ValueError(f"'{digits}' could be {digits.replace(',', '')} or {digits.replace(',', '.')}")
    elif grouped := _GROUPED.fullmatch(digits):
        digits = digits.replace(grouped["group"], "")
    digits = digits.replace(",", ".")
    if len(digits) > 400 or not _DECIMAL.fullmatch(digits):
        raise ValueError(f"'{shorten(text, 40)}' is not a number")
    return float(digits) / divisor


def parse_list(text: str) -> Any:
    """A list typed as lines, as `a|b`, `a;b` or `a,b`, or as pandas saves one. Raises ValueError."""
    text = text.strip()
    if text.startswith(("[", "{")) and text.endswith(("]", "}")):
        with suppress(ValueError):
            return parse_json(text.encode())
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return parse_json(to_json(ast.literal_eval(text)).encode())
        raise ValueError(f"'{shorten(text, 40)}' is not valid JSON")
    # Descriptions may contain commas and semicolons, so those separate entries only in a list of bare names.
    separator = next((mark for mark in ("\n|" if ": " in text else "\n|;,") if mark in text), "\n")
    return [part.strip() for part in text.split(separator) if part.strip()]
