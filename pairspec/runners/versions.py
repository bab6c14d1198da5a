"""A model's version, from the label that the user gives it and the files that it depends on."""

import glob
from collections.abc import Iterable, Iterator
from hashlib import file_digest, sha256
from os import PathLike
from pathlib import Path

from pairspec.core.errors import PairsError


def patterns_from(folder: Path, patterns: Iterable[str | PathLike[str]]) -> list[str]:
    """Resolve patterns against `folder`. Those inside the working folder stay relative, so the project can move."""
    paths, here = [folder / Path(pattern).expanduser() for pattern in patterns], Path.cwd()
    return [str(path.relative_to(here) if path.is_relative_to(here) else path) for path in paths]


def files_matching(name: str, patterns: Iterable[str]) -> list[Path]:
    files = []
    for path in map(Path, patterns):
        matches = [path] if path.exists() else sorted(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
        if not (found := [file for match in matches for file in _files_in(match)]):
            raise PairsError(f"{name} depends on {path}, where there is no file. Correct its `depends_on`.")
        files += found
    return files


def _files_in(path: Path) -> Iterator[Path]:
    if path.is_dir():
        for entry in sorted(path.iterdir()):
            # These change without the model changing.
            if entry.name not in ("__pycache__", ".git", ".pairs"):
                yield from _files_in(entry)
    elif path.is_file():
        yield path
        # SQLite keeps its latest changes in a second file.
        if (log := path.with_name(f"{path.name}-wal")).is_file() and log.stat().st_size:
            yield log


def version_from(name: str, label: str | None, files: list[Path]) -> str:
    """The label, and a digest of the files' content."""
    digest = sha256()
    for path in files:
        try:
            with path.open("rb") as file:
                digest.update(file_digest(file, "sha256").digest())
        except OSError as error:
            raise PairsError(f"{name} depends on {path}, which cannot be read: {error.strerror}. Check it.") from None
    return " ".join(filter(None, (label, f"files:{digest.hexdigest()[:16]}" if files else "")))
