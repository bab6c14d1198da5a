"""Items from files and folders."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from pydantic import ValidationError

from pairspec.items.checks import CHECKS
from pairspec.items.errors import InputError, PairsError, Problem
from pairspec.items.item import Item
from pairspec.items.record import to_item
from pairspec.items.rows import SUFFIXES, Row, read_rows
from pairspec.items.validation import as_typed, describe


def find_files(paths: Iterable[Path]) -> list[Path]:
    """The files named, and those of a known format in the folders named, each once."""
    files: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise PairsError(f"{path}: no such file or folder. Check the path, or start a project with `pairs init`.")
        found = [file for file in sorted(path.rglob("*")) if _is_data(file, path)] if path.is_dir() else [path]
        for file in found:
            files.setdefault(file.resolve(), file)
    return list(files.values())


def _is_data(file: Path, folder: Path) -> bool:
    # "~$" starts the lock file that Excel keeps beside an open workbook.
    hidden = any(part.startswith((".", "~$")) for part in file.relative_to(folder).parts)
    return file.suffix.lower() in SUFFIXES and file.name != "pairs.yaml" and not hidden and file.is_file()


def items_from_rows(rows: Iterable[Row], file: str, problems: list[Problem]) -> list[Item]:
    """The rows that are well-formed items. The others go to `problems`."""
    items = []
    for line, row in rows:
        try:
            items.append(to_item(row, file, line))
        except ValidationError as error:
            pair_id = str(as_typed(row["pair_id"])) if row.get("pair_id") not in (None, "") else None
            problems += [Problem(describe(fault), file, line, pair_id) for fault in error.errors()]
    return items


def read_items(file: Path, problems: list[Problem]) -> list[Item]:
    """What can be read of one file. Its faults go to `problems`."""
    try:
        return items_from_rows(read_rows(file, problems), str(file), problems)
    except InputError as error:
        problems += error.problems
        return []


def check_items(items: Sequence[Item], problems: Sequence[Problem] = ()) -> None:
    """Raise every fault that would make a score wrong, together with the `problems` met while reading."""
    malformed = {problem.pair_id for problem in problems} - {None}
    faults = [
        Problem(message, item.file, item.line, item.pair_id, check.__name__.replace("_", "-"))
        for check in CHECKS
        for item, message in check(items)
        if item.pair_id not in malformed
    ]
    if problems or faults:
        raise InputError([*problems, *sorted(faults, key=lambda fault: (fault.file, fault.line or 0))])


def load_items(paths: Sequence[Path]) -> list[Item]:
    problems: list[Problem] = []
    items = [item for file in find_files(paths) for item in read_items(file, problems)]
    check_items(items, problems)
    if not items:
        places = ", ".join(map(str, paths))
        raise PairsError(f"{places}: no items found. Write some with `pairs generate` or `pairs import`.")
    return items
