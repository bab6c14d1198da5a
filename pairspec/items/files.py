"""Reading and writing whole files."""

import logging
import os
import shutil
import stat
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from pairspec.items.errors import InputError, PairsError, Problem

MAX_FILE_BYTES = 2**30
STREAMED_FROM_BYTES = 2**26

# The decoder logs a false alarm for an empty file.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


@contextmanager
def _opened(path: Path) -> Iterator[tuple[BinaryIO, int]]:
    try:
        status = path.stat()
        if status.st_size > MAX_FILE_BYTES:
            raise InputError(Problem("the file is over the limit of 1 GiB. Split it into several.", str(path)))
        if stat.S_ISCHR(status.st_mode):
            raise InputError(Problem("this is a device, not a file. Check the path.", str(path)))
        with path.open("rb", buffering=2**20) as file:
            yield file, status.st_size
    except OSError as error:
        raise InputError(Problem(f"cannot be read: {error.strerror}. Check the path.", str(path))) from None


def read_bytes(path: Path) -> bytes:
    with _opened(path) as (file, _):
        return file.read()


def read_text(path: Path) -> str:
    """UTF-8, Windows-1252, or whatever a byte-order mark names."""
    from bs4.dammit import UnicodeDammit

    # Latin-1 takes any bytes: it ends the search before the library would guess, or replace characters.
    decoded = UnicodeDammit(read_bytes(path), user_encodings=["utf-8", "cp1252", "latin-1"])
    if decoded.unicode_markup is None or decoded.original_encoding == "latin-1":
        raise InputError(Problem("the text is not UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.", str(path)))
    return decoded.unicode_markup


def byte_lines(path: Path) -> Iterator[bytes]:
    """The lines in UTF-8. A large file is never held whole, and so must be in UTF-8 already."""
    with _opened(path) as (file, size):
        if size < STREAMED_FROM_BYTES:
            yield from read_text(path).encode().splitlines()
        else:
            yield file.readline().removeprefix(BOM_UTF8)
            yield from file


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path that takes the place of `path` only once it is whole."""
    target = path.resolve()
    scratch = target.with_name(f".{os.getpid()}.{target.name}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            with scratch.open("rb+") as written:
                os.fsync(written.fileno())
            if target.exists():
                shutil.copymode(target, scratch)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise PairsError(f"{path}: cannot be written: {error.strerror}. The file was left as it was.") from None


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(text.encode())
