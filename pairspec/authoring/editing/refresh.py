"""Updates generated files after a spec's written pairs have changed."""

from collections.abc import Sequence
from pathlib import Path

from pairspec.authoring.editing.specfile import SpecFile
from pairspec.core.errors import PairsError
from pairspec.core.yamlfile import read_yaml
from pairspec.items.formats.previous import remember_dev
from pairspec.items.formats.split_record import is_in_items, read_project, record_splits
from pairspec.items.item import Item
from pairspec.items.splits import assign_splits
from pairspec.spec.origin import Origin, generated_from_each, origin_of, specs_digest, specs_of, still_gives
from pairspec.spec.output import output_for


def counterparts(files: Sequence[Path]) -> list[Path]:
    """The generated files of the specs among `files`, and the specs of the generated files among them."""
    specs = {file: specs_of(file) for file in files}
    generated = generated_from_each([file for file in files if not specs[file]])
    return [other for file in files for other in specs[file] or generated[file]]


def refresh(path: Path, spec: SpecFile) -> bool:
    """Replace the spec's written pairs in a generated file, and return whether the file changed.

    Pairs from templates are left as they are.
    """
    previous = read_project([path], replaced=path)
    items = _with_written_pairs(previous.items, spec)
    items, _ = assign_splits(items, previous, {item.group for item in items if item.group})
    origin, specs = origin_of(path) or Origin([spec.path.name]), specs_of(path)
    # The digest claims that the file is up to date with its specs. Leave it out if a template has changed too.
    is_whole = specs and origin.seed is not None and still_gives(specs, origin._replace(digest=None), items)
    output = output_for(path, items, origin._replace(digest=specs_digest(map(read_yaml, specs)) if is_whole else None))
    status = output.status
    if status in ("edited", "foreign"):
        how = "was edited by hand" if status == "edited" else "was not written by `pairs generate`"
        raise PairsError(f"{path} {how}, so it was not updated. Make it again from {spec.path}.")
    if status != "same":
        remember_dev(previous, items, [path])
        if not is_in_items(path):
            record_splits(items)
        output.write()
        output.write_companion()
    return status != "same"


def _with_written_pairs(items: Sequence[Item], spec: SpecFile) -> list[Item]:
    start = next((at for at, item in enumerate(items) if item.family == spec.family), len(items))
    kept = [item for item in items[start:] if item.family != spec.family or spec.is_templated(str(item.pair_id))]
    return [*items[:start], *spec.items, *kept]
