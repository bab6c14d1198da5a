"""Generated files, kept in step with a spec whose written pairs have changed."""

from collections.abc import Sequence
from pathlib import Path

from pairspec.items.errors import PairsError
from pairspec.items.item import Item
from pairspec.items.read import load_items
from pairspec.spec.editing.specfile import SpecFile
from pairspec.spec.output import output_for, sources_of


def counterparts(file: Path) -> list[Path]:
    """In a project laid out as `specs/` beside `items/`: a spec's generated files, or a generated file's specs."""
    project = file.parent.parent
    if file.parent.name == "specs":
        return [path for path in sorted((project / "items").glob("*.y*ml")) if file.name in sources_of(path)]
    specs = (project / "specs" / Path(name).name for name in sources_of(file))
    return [spec for spec in specs if file.parent.name == "items" and spec.is_file()]


def refresh(path: Path, spec: SpecFile) -> bool:
    """Replace the spec's written pairs in a generated file, and say whether that changed it.

    The templates' pairs stay, since the file does not record the `--seed` and `--pairs` that made them.
    """
    items = _with_written_pairs(load_items([path]), spec)
    output = output_for(path, items, list(map(Path, sources_of(path))))
    standing = output.standing
    if standing in ("edited", "foreign"):
        how = "was edited by hand" if standing == "edited" else "was not written by `pairs generate`"
        raise PairsError(f"{path} {how}, so it was not updated. Make it again from {spec.path}.")
    if standing != "same":
        output.write()
        output.write_companion()
    return standing != "same"


def _with_written_pairs(items: Sequence[Item], spec: SpecFile) -> list[Item]:
    start = next((at for at, item in enumerate(items) if item.family == spec.family), len(items))
    kept = [item for item in items[start:] if item.family != spec.family or spec.is_templated(str(item.pair_id))]
    return [*items[:start], *spec.items, *kept]
