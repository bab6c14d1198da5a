"""From specs to items, and a new project."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from pairspec.api.inputs import listed
from pairspec.core.errors import InputError, PairsError, Problem
from pairspec.core.files import PathName, read_text, write_text
from pairspec.core.yamlfile import line_of, read_yaml
from pairspec.items.checks import check_items
from pairspec.items.formats.overwriting import check_output
from pairspec.items.formats.previous import remember_dev, with_neighbours
from pairspec.items.formats.read import find_files
from pairspec.items.formats.rows import JSON_LINES_SUFFIXES, SUFFIXES, YAML_SUFFIXES
from pairspec.items.formats.split_record import is_in_items, read_project, record_splits
from pairspec.items.item import Item
from pairspec.items.splits import Previous, assign_splits
from pairspec.spec.generator import EarlierPairs, items_from_spec
from pairspec.spec.origin import Origin, items_folder, origin_of, specs_digest
from pairspec.spec.output import Output, output_for
from pairspec.spec.schemas import place_schema, schema_link
from pairspec.spec.starter import starter_files
from pairspec.spec.unquoted import texts_cut_short

_IN_THE_WAY = {
    "edited": "was edited by hand since it was generated. Move the change into the spec and delete this file",
    "foreign": "was not written by `pairs generate`. Choose another --out",
}


@dataclass(frozen=True)
class GeneratedFile:
    path: str
    pairs: int
    changed: bool
    """False if the file already held these items."""


@dataclass(frozen=True)
class Generated:
    items: list[Item] = field(repr=False)
    files: list[GeneratedFile]
    warnings: list[Problem]


@dataclass(frozen=True)
class Initialized:
    folder: str
    written: list[str]
    kept: list[str]
    """Files that were there already, and were left alone."""
    warnings: list[Problem]


def generate(
    specs: PathName | Iterable[PathName] = "specs",
    *,
    out: PathName | None = "items",
    pairs: int | None = None,
    seed: int = 0,
    force: bool = False,
) -> Generated:
    """Generate items from spec files, or folders of them.

    `out` is a folder, which gets one YAML file for each family; a single `.yaml` or `.jsonl` file; or None to write
    nothing. `pairs` is how many pairs each template gives, and `seed` chooses which. Nothing is written if a spec has a
    fault. A file that was edited by hand is replaced only with `force`.

    A pair that was generated before, to `out` or to the project's items, keeps its id, option order and split.
    """
    if pairs is not None and pairs < 0:
        raise PairsError(f"A template cannot give {pairs} pairs. Ask for 0 or more.")
    warnings: list[Problem] = []
    files = _spec_files(specs)
    places = [*([] if out is None else with_neighbours(Path(out))), *filter(None, map(items_folder, files))]
    previous = read_project(places)
    families = _read_specs(files, pairs, seed, previous, warnings)
    items = [item for family in families for item in family.items]
    if out is None:
        return Generated(items, [], warnings)
    planned = _plan(families, Path(out), pairs, seed)
    statuses = [output.status for output, _ in planned]
    obstacles = [
        Problem(f"{_IN_THE_WAY[status]}, or overwrite it with --force.", str(output.path))
        for (output, _), status in zip(planned, statuses, strict=True)
        if status in _IN_THE_WAY and not force
    ]
    if obstacles:
        raise InputError(obstacles)
    for (output, _), status in zip(planned, statuses, strict=True):
        if status == "foreign":
            check_output(output.path, "items")
    remember_dev(previous, items, [output.path for output, _ in planned])
    if not is_in_items(Path(out)):
        warnings += record_splits(items, {item.group for item in items if item.group})
    written = []
    for (output, size), status in zip(planned, statuses, strict=True):
        if status != "same":
            output.write()
        output.write_companion()
        written.append(GeneratedFile(str(output.path), size, status != "same"))
    for spec in (family.spec for family in families):
        if read_text(spec).startswith(schema_link("spec").rstrip()):
            place_schema("spec", spec.parent)
    if Path(out).is_dir():
        warnings += _left_over(Path(out), [output.path for output, _ in planned], [one.spec for one in families])
    return Generated(items, written, warnings)


def init(folder: PathName = ".", *, suite: str = "written") -> Initialized:
    """Create a project that is ready to run: a suite's specs, their items and a pairs.yaml. No file is overwritten.

    `suite` is `written` for short pairs, or `hard` for long inputs whose labels are computed from policies.
    """
    root = Path(folder)
    if root.exists() and not root.is_dir():
        raise PairsError(f"{root}: this is a file. Name a folder.")
    written: list[str] = []
    kept: list[str] = []
    starters = {root / name: text for name, text in starter_files(suite).items()}

    def is_new(path: Path) -> bool:
        new = not (path.exists() or path.is_symlink())
        (written if new else kept).append(str(path))
        return new

    for path, text in starters.items():
        if is_new(path):
            write_text(path, text)
    place_schema("config", root)
    place_schema("spec", root / "specs")
    warnings: list[Problem] = []
    specs = [path for path in starters if path.parent == root / "specs"]
    for output, _ in _plan(_read_specs(specs, None, 0, Previous(), warnings), root / "items", None, 0):
        if is_new(output.path):
            output.write()
            output.write_companion()
    ignored = [line.strip().strip("/") for line in read_text(root / ".gitignore").splitlines()]
    if missing := [name for name in (".pairs", ".env") if name not in ignored]:
        message = f"add {' and '.join(missing)} to this file, to keep stored calls and keys out of git."
        warnings.append(Problem(message, str(root / ".gitignore")))
    return Initialized(str(root), written, kept, warnings)


def _spec_files(specs: PathName | Iterable[PathName]) -> list[Path]:
    given: list[PathName] = listed(specs)
    paths = list(map(Path, given))
    files = [file for file in find_files(paths) if file.suffix.lower() in YAML_SUFFIXES or file in paths]
    if not files:
        raise PairsError(f"{', '.join(map(str, paths))}: no specs found. Write one, or start with `pairs init`.")
    return files


class _GeneratedSpec(NamedTuple):
    spec: Path
    document: Any
    seeded_by: str
    items: list[Item]


def _read_specs(
    files: list[Path], pairs: int | None, seed: int, previous: Previous, warnings: list[Problem]
) -> list[_GeneratedSpec]:
    problems: list[Problem] = []
    families: list[_GeneratedSpec] = []
    owners: dict[str, Path] = {}
    by_file: dict[str, list[Item]] = {}
    for item in previous.items:
        by_file.setdefault(item.file, []).append(item)
    origins = {file: origin for file in by_file if (origin := origin_of(Path(file)))}
    earlier = EarlierPairs(previous.items)
    for file in files:
        known = len(problems)
        try:
            document = read_yaml(file, problems)
        except InputError as error:
            problems += error.problems
            continue
        own = (origin.first_family(file, by_file[old]) for old, origin in origins.items() if file.name in origin.specs)
        first = next(filter(None, own), None)
        items = items_from_spec(
            document, str(file), problems, pairs=pairs, seed=seed, seeded_by=first, previous=earlier, warnings=warnings
        )
        # If the spec has a fault, text that YAML cut short is a likely cause, so report it with the fault.
        (warnings if len(problems) == known else problems).extend(texts_cut_short(file))
        if not items:
            continue
        # Ignore case, since on some file systems both families would be written to one file.
        if (owner := owners.setdefault(items[0].family.casefold(), file)) == file:
            families.append(_GeneratedSpec(file, document, first or items[0].family, items))
        elif len(problems) == known:
            message = f"the family '{items[0].family}' is also used by {owner}. Rename one, or merge them."
            problems.append(Problem(message, str(file), line_of(document, ["family"])))
    if problems:
        raise InputError(problems)
    if not families:
        raise InputError(warnings)
    items = [item for family in families for item in family.items]
    if len(families) > 1:  # Ids can collide across specs: family `a` with id `b-1`, and family `a-b` with id `1`.
        check_items(items)
    names = {file.name for file in files}
    staying = by_file.keys() - {file for file, origin in origins.items() if names.intersection(origin.specs)}
    assigned, moved = assign_splits(
        items, previous._replace(staying=staying), {item.group for item in items if item.group}
    )
    warnings += moved
    remaining = iter(assigned)
    return [family._replace(items=list(islice(remaining, len(family.items)))) for family in families]


def _plan(families: list[_GeneratedSpec], out: Path, pairs: int | None, seed: int) -> list[tuple[Output, int]]:
    suffix = "" if out.is_dir() else out.suffix.lower()
    if suffix in (*YAML_SUFFIXES, *JSON_LINES_SUFFIXES):
        targets = {out: families}
    elif suffix in SUFFIXES or out.is_file():
        raise PairsError(f"{out}: name a folder, a .yaml or a .jsonl file. `pairs export` writes the other formats.")
    else:
        targets = {out / f"{family.items[0].family}.yaml": [family] for family in families}
    resolved = {family.spec.resolve() for family in families}
    planned = []
    for path, own in targets.items():
        if path.resolve() in resolved:
            raise PairsError(f"{path}: the items would replace this spec. Choose another --out.")
        items = [item for family in own for item in family.items]
        names, digest = [family.spec.name for family in own], specs_digest(family.document for family in own)
        origin = Origin(names, digest, seed, pairs, [family.seeded_by for family in own])
        planned.append((output_for(path, items, origin), len(items) // 2))
    return planned


def _left_over(folder: Path, current: list[Path], specs: list[Path]) -> list[Problem]:
    """Warns of files whose spec is gone or has a new family name. They may be the only copy, so they are kept."""
    others = {file.name for parent in {spec.parent for spec in specs} for file in parent.iterdir()}
    others -= {spec.name for spec in specs}
    return [
        Problem(f"left over from {names[0]}, and `pairs run` would still read it. Delete it if unwanted.", str(path))
        for path in sorted(folder.iterdir())
        if path not in current and (origin := origin_of(path)) and (names := origin.specs) and others.isdisjoint(names)
    ]
