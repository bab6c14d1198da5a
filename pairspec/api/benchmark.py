"""Importing every data set of the benchmark."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from pairspec.api.importing import Imported, destination_of, import_items
from pairspec.core.errors import PairsError
from pairspec.core.files import PathName
from pairspec.items.importing.datasets import datasets_library
from pairspec.items.importing.task import benchmark_tasks


class BenchmarkImport(NamedTuple):
    """The result for one data set. If `imported` and `error` are both None, its file already existed."""

    task: str
    out: Path
    imported: Imported | None = None
    error: str | None = None


def import_benchmark(
    mirror: PathName | None = None,
    *,
    out: PathName = "items",
    limit: int | None = None,
    dev: int | None = None,
    skip_invalid: bool = False,
    force: bool = False,
    progress: Callable[[str], object] = lambda _line: None,
) -> Iterator[BenchmarkImport]:
    """Import each benchmark data set to a file in the folder `out`, as the result is iterated.

    They come from the Hugging Face hub, or from the folders OWNER/NAME in `mirror`. A data set that fails does not stop
    the others.
    """
    folder = Path(out)
    if folder.is_file() or (folder.suffix and not folder.is_dir()):
        raise PairsError(f"{folder} is not a folder. Name one with --out, since each data set gets its own file.")
    if mirror is not None and not Path(mirror).is_dir():
        raise PairsError(f"{mirror} is not a folder. Name one with the data sets as OWNER/NAME, or leave it out.")
    datasets_library()
    tasks = benchmark_tasks()
    for at, (file, source) in enumerate(tasks.items(), 1):
        name, destination = file.stem, destination_of(folder, file.stem)
        progress(f"[{at}/{len(tasks)}] {name}")
        copy = None if mirror is None else Path(mirror, source.name)
        if destination.exists() and not force:
            yield BenchmarkImport(name, destination)
        elif copy and not copy.is_dir():
            yield BenchmarkImport(name, destination, error=f"{copy}: no such folder. Put a copy of the data set there.")
        else:
            try:
                result = import_items(
                    copy,
                    file,
                    out=folder,
                    limit=limit,
                    dev=dev,
                    skip_invalid=skip_invalid,
                    force=force,
                    progress=progress,
                )
            except PairsError as error:
                yield BenchmarkImport(name, destination, error=str(error))
            else:
                yield BenchmarkImport(name, destination, result)
