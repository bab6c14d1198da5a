"""A disk cache for results that are slow to compute.

Each entry is named by a digest of its inputs, so it can never be stale. The folder is always safe to delete.
"""

import os
import struct
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from hashlib import file_digest, sha256
from pathlib import Path
from typing import BinaryIO, TypeVar
from zlib import crc32

import orjson

from pairspec.core.errors import PairsError
from pairspec.core.files import MAX_FILE_BYTES, replacing
from pairspec.core.version import code_version

T = TypeVar("T")
# Smaller inputs are not cached, since reading them takes less time than importing the libraries.
FEWEST_BYTES, FEWEST_ITEMS = 2**20, 2000
MOST_BYTES = 2**31
# Entries kept for one source. Older ones serve a user who switches between branches.
_KEPT_OF_EACH = 3
_HEADER = struct.Struct("<QI")  # A block's length and checksum. An empty block with the checksum 1 ends the file.
_END = _HEADER.pack(0, 1)
# Under `--store .` the folder may also hold the user's own files, so only names of this shape are ever deleted.
_ENTRY_NAME = "[0-9a-f]" * 16 + "-" + "[0-9a-f]" * 32


@dataclass(frozen=True)
class Entry:
    """One cache file. It holds a sequence of byte blocks, each with a checksum."""

    path: Path

    @classmethod
    def of(cls, folder: Path, kind: str, source: str, *inputs: object) -> "Entry":
        """The entry for `source`, such as a file. Its name changes with `inputs` and with the package's code."""
        version = code_version("core", "items", "runners")
        return cls(folder / f"{_hashed(source)[:16]}-{_hashed((version, inputs))[:32]}.{kind}")

    def read(self, build: Callable[[Iterator[bytes]], T]) -> T | None:
        """None if the entry is missing or damaged. `build` must consume every block."""
        with suppress(OSError, EOFError), self.path.open("rb") as file:
            built = build(_blocks(file))
            with suppress(OSError):
                self.path.touch()
            return built
        return None

    def write(self, blocks: Iterable[bytes]) -> None:
        # The cache only saves time, so a failure to write it is ignored.
        with suppress(OSError, PairsError, orjson.JSONEncodeError):
            if not self.path.parent.exists():
                self.path.parent.mkdir(parents=True, exist_ok=True)
                (self.path.parent / ".gitignore").write_text("*\n")
            with replacing(self.path) as scratch, scratch.open("wb") as file:
                for block in blocks:
                    file.writelines([_HEADER.pack(len(block), crc32(block)), block])
                file.write(_END)
            self._make_room()

    def _make_room(self) -> None:
        source, total, alike = self.path.name.partition("-")[0], 0, 0
        entries = {path: path.stat() for path in _entries_in(self.path.parent)}
        for path in sorted(entries, key=lambda path: (path != self.path, -entries[path].st_mtime_ns)):
            is_alike = path.name.startswith(source)
            alike, total = alike + is_alike, total + entries[path].st_size
            if (is_alike and alike > _KEPT_OF_EACH) or total > MOST_BYTES:
                path.unlink()


def _hashed(value: object) -> str:
    return sha256(ascii(value).encode()).hexdigest()


def _blocks(file: BinaryIO) -> Iterator[bytes]:
    size = os.fstat(file.fileno()).st_size
    while (header := file.read(_HEADER.size)) != _END:
        if len(header) < _HEADER.size:
            raise EOFError
        length, checksum = _HEADER.unpack(header)
        if length > size or crc32(block := file.read(length)) != checksum:
            raise EOFError
        yield block


def _entries_in(folder: Path, kind: str = "*") -> list[Path]:
    """Includes the temporary files that killed processes left behind."""
    return [*folder.glob(f"{_ENTRY_NAME}.{kind}"), *folder.glob(f".*.{_ENTRY_NAME}.{kind}")]


def clear(folder: Path, kind: str, source: str | None = None) -> None:
    """Delete the entries of a kind, or only those of one source."""
    for path in _entries_in(folder, kind):
        if source is None or path.name.startswith(_hashed(source)[:16]):
            with suppress(OSError):
                path.unlink()


def content_of(files: Sequence[Path]) -> list[bytes] | None:
    """A digest of each file. None if one is unreadable, too large, or a pipe, which can be read only once."""
    with suppress(OSError):
        if all(file.is_file() and file.stat().st_size <= MAX_FILE_BYTES for file in files):
            return list(map(_digest, files))
    return None


def _digest(file: Path) -> bytes:
    with file.open("rb") as opened:
        return file_digest(opened, "sha256").digest()


def are_large(files: Sequence[Path]) -> bool:
    with suppress(OSError):
        return sum(file.stat().st_size for file in files) >= FEWEST_BYTES
    return False


def cached(
    find: Callable[[], Entry | None],
    compute: Callable[[], T],
    to_blocks: Callable[[T], Iterable[bytes]],
    from_blocks: Callable[[Iterator[bytes]], T],
) -> T:
    """The cached result, or else that of `compute`, which is then cached.

    `find` gives the entry for the inputs as they are now. It is called again after `compute`, so that nothing is cached
    if the inputs changed in the meantime.
    """
    if (entry := find()) and (kept := entry.read(from_blocks)) is not None:
        return kept
    result = compute()
    if entry and find() == entry:
        entry.write(to_blocks(result))
    return result
