"""What `generate` and `import` keep from the files that they replace."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from pairspec.core.files import read_text, write_text
from pairspec.items.formats.read import find_files, read_items
from pairspec.items.item import Item
from pairspec.items.matching import wording
from pairspec.items.splits import Previous, input_digest, splits_of

FORMER_DEV = ".former-dev"
_NOTICE = "# Digests of inputs that were in dev when they were removed. If one comes back, it goes to dev again.\n"


def read_previous(paths: Iterable[Path]) -> Previous:
    """The readable items in these files and folders, in the order given, and the record of former dev inputs."""
    paths = list(paths)
    items = [item for file in find_files(filter(Path.exists, paths)) for item in read_items(file, [])]
    folders = {path if path.is_dir() else path.parent for path in paths}
    return Previous(items, {digest for folder in folders for digest in _former_dev(folder)})


def with_neighbours(out: Path) -> list[Path]:
    """Where to look for earlier versions of `out`. In ./items that is the whole folder, as files get renamed."""
    return [out, out.parent] if out.absolute().parent.name == "items" else [out]


def remember_dev(previous: Previous, written: Sequence[Item], files: Iterable[Path]) -> None:
    """Record the dev inputs that are about to be dropped from these files, so that they never return as test."""
    replaced = {file.resolve(): file.parent for file in files}
    folder_of = {file: replaced.get(Path(file).resolve()) for file in {item.file for item in previous.items}}
    kept = {item.text for item in written}
    lost: dict[Path, set[str]] = {}
    for item, split in zip(previous.items, splits_of(previous.items), strict=True):
        if split != "test" and (folder := folder_of[item.file]) and item.text not in kept:
            lost.setdefault(folder, set()).add(input_digest(wording(item.text)))
    for folder, digests in lost.items():
        write_text(folder / FORMER_DEV, _NOTICE + "".join(f"{one}\n" for one in sorted(digests | _former_dev(folder))))


def _former_dev(folder: Path) -> set[str]:
    path = folder / FORMER_DEV
    return {line for line in read_text(path).splitlines() if line.isalnum()} if path.is_file() else set()
