"""Changes to a file that leave the rest of it as it is. Callers read the result back before it replaces the file."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from pairspec.items.errors import PairsError
from pairspec.items.files import read_bytes

REMOVE = object()
"""As a field's new value, takes the field out."""

LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


class Splice(NamedTuple):
    start: int
    end: int
    text: str = ""


class Reorder(NamedTuple):
    """As the new value of `options`, moves the entries as they are written."""

    order: list[int]
    """For each new place, the old one."""
    keys: list[str]
    """In the new order, for an item that has no list of its own."""


def spliced(text: str, splices: Iterable[Splice]) -> str:
    parts, at = [], 0
    for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
        parts += [text[at:start], new]
        at = max(at, end)
    return "".join([*parts, text[at:]])


def cannot_edit(path: Path | str, obstacle: str = "text shared through an alias") -> PairsError:
    return PairsError(
        f"{path} cannot be changed in place without touching something else in it, such as {obstacle}. "
        "It was left as it was. Change it by hand."
    )


def read_editable(path: Path) -> str:
    try:
        return read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise PairsError(f"{path} is not in UTF-8, so it cannot be changed in place. Save it as UTF-8.") from None


def encoded_like(path: Path, text: str) -> bytes:
    """With a byte-order mark if the file has one."""
    return text.encode("utf-8-sig" if path.exists() and read_bytes(path).startswith(BOM_UTF8) else "utf-8")
