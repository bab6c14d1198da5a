"""Reading and writing whole files."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader, TextIOWrapper
from json import detect_encoding
from pathlib import Path

from pairspec.items.errors import InputError, PairsError, Problem

MAX_FILE_BYTES = 2**30
_NOT_UNICODE = "the text is not valid UTF-8. Save the file as UTF-8."


@contextmanager
def _opened(path: Path) -> Iterator[BufferedReader]:
    try:
        status = path.stat()
        if status.st_size > MAX_FILE_BYTES:
            raise InputError(Problem("the file is over the limit of 1 GiB. Split it into several.", str(path)))
        if stat.S_ISCHR(status.st_mode):
            raise InputError(Problem("this is a device, not a file. Check the path.", str(path)))
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise InputError(Problem(f"cannot be read: {error.strerror}. Check the path.", str(path))) from None


def read_bytes(path: Path) -> bytes:
    with _opened(path) as file:
        return file.read()


def read_text(path: Path) -> str:
    """Unicode, as YAML and JSON must be: UTF-8, or UTF-16 as some Windows programs write it."""
    data = read_bytes(path)
    try:
        return data.decode(detect_encoding(data))
    except UnicodeDecodeError as error:
        raise InputError(Problem(_NOT_UNICODE, str(path), error.object.count(b"\n", 0, error.start) + 1)) from None


def read_loose_text(path: Path) -> str:
    """Unicode or Windows-1252, for tables and plain text, which Excel saves in the latter."""
    from bs4.dammit import UnicodeDammit

    # Latin-1 takes any bytes: it ends the search before the library would guess, or replace characters.
    # It would also log a false alarm for an empty file.
    decoded = UnicodeDammit(read_bytes(path) or b" ", user_encodings=["utf-8", "cp1252", "latin-1"])
    if decoded.unicode_markup is None or decoded.original_encoding == "latin-1":
        raise InputError(Problem("the text is not UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.", str(path)))
    return decoded.unicode_markup


def byte_lines(path: Path) -> Iterator[bytes]:
    """The lines of a Unicode file in UTF-8, one at a time. Bytes that are not UTF-8 are left for the caller to find."""
    with _opened(path) as file, TextIOWrapper(file, detect_encoding(file.peek(4)), "surrogateescape") as lines:
        try:
            for line in lines:
                yield line.encode(errors="surrogateescape")
        except UnicodeError:
            raise InputError(Problem(_NOT_UNICODE, str(path))) from None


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
