"""Keeps an input in one split across all of a project's commands and files.

The files in ./items hold their own splits. Any split that is given out elsewhere is recorded in ./.splits.
"""

from collections.abc import Container, Iterable, Sequence
from pathlib import Path

from pairspec.core.errors import Problem
from pairspec.core.files import read_text
from pairspec.items.formats.previous import read_previous
from pairspec.items.item import Item
from pairspec.items.matching import wording
from pairspec.items.splits import Previous, group_digest, input_digest, splits_of

ITEMS, RECORD = Path("items"), Path(".splits")
_NOTICE = "# The split of each input that was given one outside items/, by a hash of the input. Commit this file.\n"


def read_project(paths: Iterable[Path] = (), *, replaced: Path | None = None, with_items: bool = True) -> Previous:
    """The earlier items in `paths`, with the splits of the project's other inputs.

    `replaced` is the file among them that is about to be overwritten, if any.
    """
    paths = list(paths)
    previous, recorded = read_previous(paths), _read_record()
    if with_items and ITEMS.resolve() not in map(Path.resolve, paths):
        rest = read_previous([ITEMS] if ITEMS.is_dir() else [])
        recorded |= dict.fromkeys(rest.former_dev, "dev") | _by_digest(rest.items)
    return previous._replace(recorded=recorded, staying={item.file for item in previous.items} - {str(replaced)})


def is_in_items(path: Path) -> bool:
    """Whether it is, or is inside, a folder named `items`, where later commands will look for its splits."""
    path = path.resolve()
    return path.is_relative_to(ITEMS.resolve()) or ITEMS.name in (path.name, path.parent.name)


def record_splits(items: Sequence[Item], named_groups: Container[str] = ()) -> list[Problem]:
    """Adds the items' splits to the record. Returns a warning if it cannot be written."""
    known = _read_record()
    new = {key: split for key, split in _by_digest(items, named_groups).items() if known.get(key) not in (split, "dev")}
    if not new:
        return []
    try:
        # Appending lets two commands run at once. The first line break ends a line that an editor left open.
        with RECORD.open("ab") as file:
            lines = "".join(f"{key} {split}\n" for key, split in sorted(new.items()))
            file.write((("\n" if file.tell() else _NOTICE) + lines).encode())
    except OSError as error:
        message = f"cannot be written ({error.strerror}), so another command may give these inputs other splits."
        return [Problem(message, str(RECORD))]
    return []


def _read_record() -> dict[str, str]:
    lines = read_text(RECORD).splitlines() if RECORD.is_file() else []
    entries = (line.strip().partition(" ") for line in lines)
    return _dev_first((key, split) for key, _, split in entries if split in ("dev", "test"))


def _by_digest(items: Sequence[Item], named_groups: Container[str] = ()) -> dict[str, str]:
    placed = list(zip(items, splits_of(items), strict=True))
    groups = {(item.group, split) for item, split in placed if item.group and item.group in named_groups}
    inputs = [(input_digest(wording(item.text)), split) for item, split in placed]
    return _dev_first([*inputs, *((group_digest(group), split) for group, split in groups)])


def _dev_first(entries: Iterable[tuple[str, str]]) -> dict[str, str]:
    """An input counts as test only if it is in no other split."""
    found: dict[str, str] = {}
    for key, split in entries:
        found[key] = found.get(key, "test") if split == "test" else "dev"
    return found
