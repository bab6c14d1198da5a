"""Reading and writing whole files."""

import os
import shutil
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BufferedReader, TextIOWrapper
from json import detect_encoding
from pathlib import Path

from pairspec.core.errors import InputError, PairsError, Problem

MAX_FILE_BYTES = 2**30
_ALWAYS_UNICODE = (".yaml", ".yml", ".json", ".jsonl", ".ndjson", "")

PathName = str | os.PathLike[str]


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


@contextmanager
def open_text(path: Path, encoding: str | None = None, newline: str | None = "") -> Iterator[TextIOWrapper]:
    """Open a file as UTF-8 or `encoding`, unless it is detected as UTF-16 or 32 or has a byte-order mark."""
    with _opened(path) as file:
        marked = detect_encoding(file.peek(4))
        try:
            text = TextIOWrapper(file, encoding if encoding and marked == "utf-8" else marked, newline=newline)
        except LookupError:
            raise PairsError(f"There is no encoding '{encoding}'. Name one such as cp1252 or shift_jis.") from None
        try:
            yield text
        except UnicodeDecodeError as error:
            remedy = "Save the file as UTF-8"
            if path.suffix.lower() not in _ALWAYS_UNICODE:
                remedy = (
                    f"If byte 0x{error.object[error.start]:02X} on this line is the only bad one, retype it. If the "
                    "whole file is in another encoding, save it as UTF-8 or name that: --encoding cp1252 for Western "
                    "European text, cp1251 for Cyrillic, shift_jis for Japanese"
                )
            message = f"the text is not valid {text.encoding.removesuffix('-sig').upper()}. {remedy}."
            raise InputError(Problem(message, str(path), _line_of(error, file))) from None


def _line_of(error: UnicodeDecodeError, file: BufferedReader) -> int | None:
    if not file.seekable():
        return None
    offset = file.tell() - len(error.object) + error.start
    file.seek(0)
    return file.read(offset).count(b"\n") + 1


def read_text(path: Path, encoding: str | None = None) -> str:
    with open_text(path, encoding) as text:
        return text.read()


@contextmanager
def locked(lock: Path, on_wait: Callable[[], object] = lambda: None) -> Iterator[None]:
    """A lock across processes. The operating system releases it if the holder dies."""
    from filelock import FileLock, Timeout

    holder = FileLock(lock)
    try:
        try:
            holder.acquire(blocking=False)
        except Timeout:
            on_wait()
            holder.acquire()
    except OSError as error:
        raise PairsError(f"{lock.parent}: cannot be written: {error.strerror}. Check its permissions.") from None
    try:
        yield
    finally:
        holder.release()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Write atomically: yield a temporary path, which replaces `path` only if the block succeeds."""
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
