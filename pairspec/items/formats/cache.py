"""Checked items kept as columns of JSON, so that a large set is parsed and checked once.

An entry is used only if the files, and the code that reads them, are byte for byte what they were. So it is always
safe to delete.
"""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from hashlib import file_digest, sha256
from itertools import islice
from operator import attrgetter
from pathlib import Path
from typing import Any
from zlib import crc32

import orjson

from pairspec.core.errors import PairsError
from pairspec.core.files import replacing
from pairspec.core.version import code_version
from pairspec.items.item import Item, Option

FOLDER = "cache"
# Smaller sets load in less time than the libraries do.
FEWEST_BYTES = 2**20
_KEPT = 8
_CHUNK = 4096
# Many items have these in common. Each chunk holds each distinct value once.
_SHARED = ("question", "options", "gold", "type", "family", "difficulty", "edit", "file")
_OWN = ("id", "state", "pair_id", "group", "extra", "line")


def cached(folder: Path, files: Sequence[Path], encoding: str | None, load: Callable[[], list[Item]]) -> list[Item]:
    """What `load` gives for these files."""
    if not (digest := _digest(files, encoding)):
        return load()
    entry = folder / (sha256(b"\0".join(map(os.fsencode, files))).hexdigest()[:24] + ".items")
    with suppress(OSError, ValueError):
        return _read(entry, digest)
    items = load()
    # The cache only saves time, so a folder that cannot be written is no obstacle.
    with suppress(OSError, PairsError, orjson.JSONEncodeError):
        if _digest(files, encoding) == digest:
            _write(entry, digest, items)
    return items


def _digest(files: Sequence[Path], encoding: str | None) -> bytes | None:
    with suppress(OSError):
        if all(map(Path.is_file, files)) and sum(file.stat().st_size for file in files) >= FEWEST_BYTES:
            digest = sha256(f"{code_version('core', 'items')} {encoding}".encode())
            for file in files:
                with file.open("rb") as opened:
                    digest.update(file_digest(opened, "sha256").digest())
            return digest.hexdigest().encode()
    return None


def _write(entry: Path, digest: bytes, items: Sequence[Item]) -> None:
    with replacing(entry) as scratch, scratch.open("wb") as file:
        file.write(b"%s %d\n" % (digest, len(items)))
        for start in range(0, len(items), _CHUNK):
            chunk = items[start : start + _CHUNK]
            columns: list[Any] = [list(map(attrgetter(name), chunk)) for name in _OWN]
            for name in _SHARED:
                codes: dict[Any, int] = {}
                column = [codes.setdefault(value, len(codes)) for value in map(attrgetter(name), chunk)]
                columns.append([list(codes), column])
            line = orjson.dumps(columns, default=list)
            file.write(b"%08x%s\n" % (crc32(line), line))
    (entry.parent / ".gitignore").write_text("*\n")
    newest_first = sorted(entry.parent.glob("*.items"), key=lambda each: -each.stat().st_mtime)
    for old in islice(newest_first, _KEPT, None):
        old.unlink()


def _read(entry: Path, digest: bytes) -> list[Item]:
    """Raises ValueError if the entry is for other files, or damaged."""
    items: list[Item] = []
    with entry.open("rb") as file:
        stored, count = file.readline().split()
        for line in file if stored == digest else ():
            if int(line[:8], 16) == crc32(body := memoryview(line)[8:-1]):
                items += _items(orjson.loads(body))
    if stored != digest or len(items) != int(count):
        raise ValueError(entry)
    return items


def _items(columns: list[Any]) -> list[Item]:
    own, shared = columns[: len(_OWN)], columns[len(_OWN) :]
    distinct_options = shared[_SHARED.index("options")][0]
    distinct_options[:] = [tuple(map(Option._make, options)) for options in distinct_options]
    rows = zip(*own, *(map(values.__getitem__, codes) for values, codes in shared), strict=True)
    return [
        Item(
            id=id,
            state=state,
            pair_id=pair,
            group=group,
            extra=extra,
            line=line,
            question=question,
            options=options,
            gold=gold,
            type=type,
            family=family,
            difficulty=difficulty,
            edit=edit,
            file=file,
        )
        for id, state, pair, group, extra, line, question, options, gold, type, family, difficulty, edit, file in rows
    ]
