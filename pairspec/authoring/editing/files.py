"""What every editor of a user's file shares. Each reads its result back before that replaces the file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from tempfile import gettempdir
from typing import NamedTuple

from pairspec.core.errors import PairsError
from pairspec.core.files import locked, open_text

REMOVE = object()
"""As a field's new value, takes the field out."""


class Reorder(NamedTuple):
    """As the new value of `options`, moves the entries as they are written."""

    order: list[int]
    """For each new place, the old one."""
    keys: list[str]
    """In the new order, for an item that has no list of its own."""


def cannot_edit(path: Path | str, obstacle: str = "text shared through an alias") -> PairsError:
    return PairsError(
        f"{path} cannot be changed in place without touching something else in it, such as {obstacle}. "
        "It was left as it was. Change it by hand."
    )


def encoded_like(path: Path, text: str) -> bytes:
    """In the file's own form of Unicode, with a byte-order mark if it has one."""
    if not path.exists():
        return text.encode()
    with open_text(path) as file:
        return text.encode(file.encoding)


@contextmanager
def editing(path: Path) -> Iterator[None]:
    """Held from reading a file to saving it, so that two commands do not undo each other's changes."""
    name = sha256(os.fsencode(Path.home()) + os.fsencode(path.resolve())).hexdigest()[:24]
    with locked(Path(gettempdir(), f"pairs-{name}.lock")):
        yield
