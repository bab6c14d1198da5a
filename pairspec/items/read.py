"""Items from files and folders."""

import gc
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from pydantic import ValidationError

from pairspec.items.checks import CHECKS, plainly_sound
from pairspec.items.columns import ITEM_COLUMNS
from pairspec.items.errors import MAX_PROBLEMS, InputError, PairsError, Problem, collect
from pairspec.items.item import Item
from pairspec.items.record import to_item
from pairspec.items.rows import SUFFIXES, Row, read_rows
from pairspec.items.validation import as_typed, describe


def find_files(paths: Iterable[Path]) -> list[Path]:
    """The files named, and those of a known format in the folders named, each once."""
    files: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            ungenerated = path == Path("items") and Path("specs").is_dir()
            remedy = (
                "make items from ./specs with `pairs generate`" if ungenerated else "start a project with `pairs init`"
            )
            raise PairsError(f"{path}: no such file or folder. Check the path, or {remedy}.")
        found = [file for file in sorted(path.rglob("*")) if _is_data(file, path)] if path.is_dir() else [path]
        for file in found:
            files.setdefault(file.resolve(), file)
    return list(files.values())


def _is_data(file: Path, folder: Path) -> bool:
    # "~$" starts the lock file that Excel keeps beside an open workbook.
    hidden = any(part.startswith((".", "~$")) for part in file.relative_to(folder).parts)
    other = file.name == "pairs.yaml" or file.name.endswith(".schema.json")
    return file.suffix.lower() in SUFFIXES and not other and not hidden and file.is_file()


def items_from_rows(rows: Iterable[Row], file: str, problems: list[Problem]) -> list[Item]:
    """The rows that are well-formed items. The others go to `problems`."""
    items = []
    for line, row in rows:
        try:
            items.append(to_item(row, file, line))
        except ValueError as error:
            pair_id = str(as_typed(row["pair_id"])).strip() if row.get("pair_id") not in (None, "") else None
            for message in map(describe, error.errors()) if isinstance(error, ValidationError) else [str(error)]:
                collect(problems, Problem(message, file, line, pair_id))
    return items


def read_items(file: Path, problems: list[Problem]) -> list[Item]:
    """What can be read of one file. Its faults go to `problems`."""
    try:
        return items_from_rows(read_rows(file, problems, ITEM_COLUMNS), str(file), problems)
    except InputError as error:
        problems += error.problems
        return []


def check_items(items: Sequence[Item], problems: Sequence[Problem] = ()) -> None:
    """Raise every fault that would make a score wrong, together with the `problems` met while reading."""
    if not problems and plainly_sound(items):
        return
    malformed = {problem.pair_id for problem in problems} - {None}
    faults = [
        Problem(message, item.file, item.line, item.pair_id, check.__name__.replace("_", "-"))
        for check in CHECKS
        for item, message in islice(check(items), MAX_PROBLEMS)
        if item.pair_id not in malformed
    ]
    if problems or faults:
        raise InputError([*problems, *sorted(faults, key=lambda fault: (fault.file, fault.line or 0))])


@contextmanager
def _collector_paused() -> Iterator[None]:
    # Items hold no cycles, and a collection would scan all that were loaded so far.
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_collector_paused()
def load_items(paths: Sequence[Path]) -> list[Item]:
    problems: list[Problem] = []
    items = [item for file in find_files(paths) for item in read_items(file, problems)]
    check_items(items, problems)
    if not items:
        places = ", ".join(map(str, paths))
        raise PairsError(f"{places}: no items found. Write some with `pairs generate` or `pairs import`.")
    return items
