"""Guarding against overwrites: an output may replace an earlier output of the same kind, but no other data."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Literal

from pairspec.core.config import CONFIG_FILE
from pairspec.core.errors import InputError, PairsError
from pairspec.core.secrets import DOTENV
from pairspec.core.yamlfile import read_yaml
from pairspec.items.formats.columns import ITEM_COLUMNS, Columns
from pairspec.items.formats.rows import SUFFIXES, YAML_SUFFIXES, document_rows, is_spec, read_rows

Content = Literal["items", "exported answers", "answers", "a spec", "stored calls", "settings", "unreadable data"]
_TELLING = Columns(optional=[*ITEM_COLUMNS.known, "item_id", "status"])
_SQLITE = b"SQLite format 3"


def check_output(path: Path, writes: Content | None = None, inputs: Iterable[Path] = ()) -> None:
    """Raise if writing `path` would destroy data.

    `writes` is the kind of content to be written, or None for a report. `inputs` are the files that the command reads,
    the store included.
    """
    if path.is_dir():
        raise PairsError(f"{path} is a folder. Name a file.")
    for source in inputs:
        if path.resolve() == source.resolve() or (path.exists() and source.exists() and path.samefile(source)):
            raise PairsError(f"{path} is an input and would be overwritten. Choose another file to write.")
    if path.is_file() and path.stat().st_size and (content := _content_of(path)) not in (None, writes):
        raise PairsError(f"{path} holds {content}, which would be lost. Choose another file to write, or delete it.")


def _content_of(path: Path) -> Content | None:
    if path.name in (CONFIG_FILE.name, DOTENV.name):
        return "settings"
    with suppress(OSError), path.open("rb") as file:
        if file.read(len(_SQLITE)) == _SQLITE or path.name.endswith((".sqlite-wal", ".sqlite-shm")):
            return "stored calls"
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        return None
    try:
        if suffix not in YAML_SUFFIXES:
            rows = read_rows(path, [], _TELLING, "latin-1")  # Only the names of its fields matter.
        elif is_spec(document := read_yaml(path, [])):
            return "a spec"
        else:
            rows = document_rows(document, str(path), [], _TELLING)
        fields = {name for _, row in islice(rows, 5) for name in row}
    except InputError:
        # Reports are never YAML, so this is probably a spec or an items file with a typo.
        return "unreadable data" if suffix in YAML_SUFFIXES else None
    if "item_id" in fields:
        return "exported answers" if "status" in fields else "answers"
    return "items" if {"state", "gold"} & fields else None
