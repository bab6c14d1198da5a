"""Helpers shared by the code that edits users' files. Every edit is read back and checked before it is saved."""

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
"""Give this as a field's new value to remove the field."""


class Reorder(NamedTuple):
    """Give this as the new value of `options` to reorder them while keeping each as it was typed."""

    order: list[int]
    """The old index of each option, in the new order."""
    keys: list[str]
    """The keys in the new order, for an item that inherits its options from the top of the file."""


def cannot_edit(path: Path | str, obstacle: str = "text shared through an alias") -> PairsError:
    return PairsError(
        f"{path} cannot be changed in place without touching something else in it, such as {obstacle}. "
        "It was left as it was. Change it by hand."
    )


def encoded_like(path: Path, text: str) -> bytes:
    """Encodes the text as the file is encoded now, with a byte-order mark if it has one."""
    if not path.exists():
        return text.encode()
    with open_text(path) as file:
        return text.encode(file.encoding)


@contextmanager
def editing(path: Path) -> Iterator[None]:
    """A lock to hold from reading a file until saving it, so that two commands cannot undo each other's changes."""
    name = sha256(os.fsencode(Path.home()) + os.fsencode(path.resolve())).hexdigest()[:24]
    with locked(Path(gettempdir(), f"pairs-{name}.lock")):
        yield
