"""Items from files and folders."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from pydantic import ValidationError

from pairspec.core.errors import InputError, PairsError, Problem, collect
from pairspec.core.validation import as_typed, describe
from pairspec.items.checks import check_items
from pairspec.items.formats.cache import cached_items
from pairspec.items.formats.columns import ITEM_COLUMNS
from pairspec.items.formats.record import to_item
from pairspec.items.formats.rows import SUFFIXES, Row, read_rows
from pairspec.items.item import Item
from pairspec.items.item_list import ItemList
from pairspec.items.unlabelled import by_label, left_out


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


def read_items(file: Path, problems: list[Problem], encoding: str | None = None) -> list[Item]:
    """The valid items of one file. Its errors are added to `problems`."""
    try:
        return items_from_rows(read_rows(file, problems, ITEM_COLUMNS, encoding), str(file), problems)
    except InputError as error:
        problems += error.problems
        return []


def load_items(
    paths: Sequence[Path], encoding: str | None = None, cache: Path | None = None, notes: list[str] | None = None
) -> ItemList:
    files = find_files(paths)

    def load() -> ItemList:
        problems: list[Problem] = []
        items = [item for file in files for item in read_items(file, problems, encoding)]
        check_items(by_label(items)[0], problems)
        return ItemList(items)

    loaded = cached_items(cache, files, encoding, load)
    items, waiting = by_label(loaded)
    if waiting and not items:
        raise PairsError(f"There are no labelled items. {left_out(waiting)}")
    if waiting and notes is not None:
        notes.append(left_out(waiting))
    if not items:
        places = ", ".join(map(str, paths))
        raise PairsError(f"{places}: no items found. Write some with `pairs generate` or `pairs import`.")
    return ItemList(items) if waiting else loaded
