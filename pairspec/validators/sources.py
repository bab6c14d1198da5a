"""The specs and items files that `lint` and `review` read."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pairspec.core.errors import InputError, PairsError, Problem
from pairspec.core.text import listing
from pairspec.core.yamlfile import read_yaml
from pairspec.items.formats.read import find_files, items_from_rows, read_items
from pairspec.items.formats.rows import YAML_SUFFIXES, document_rows, is_spec
from pairspec.items.item import Item
from pairspec.items.unlabelled import by_label
from pairspec.spec.origin import generated_from, origin_of, outdated, same_items, specs_of

DEFAULT_PATHS = ("specs", "items")


@dataclass(slots=True)
class Source:
    path: Path
    items: list[Item]
    problems: list[Problem]
    is_spec: bool = False
    generated: bool = False
    warnings: list[Problem] = field(default_factory=list)
    previous: list[Item] = field(default_factory=list)
    """The items that were generated from a spec."""
    unlabelled: list[Item] = field(default_factory=list)


def read_sources(given: Iterable[Path], encoding: str | None = None) -> list[Source]:
    """The files and folders given, or else ./specs and ./items."""
    paths = list(given) or [path for path in map(Path, DEFAULT_PATHS) if path.exists()]
    if not paths:
        raise PairsError("There is no ./specs or ./items. Name a path, or start a project with `pairs init`.")
    sources = read_files(find_files(paths), encoding)
    if not any(source.items or source.unlabelled or source.problems or source.is_spec for source in sources):
        raise PairsError(f"{listing(map(str, paths))}: no specs or items found. Check the path.")
    return sources


def read_files(files: Sequence[Path], encoding: str | None = None) -> list[Source]:
    """A spec's pairs get the ids and option orders that they have among its generated items."""
    sources, documents = [Source(path, [], []) for path in files], {}
    for source in sources:
        if (document := _read_items(source, encoding)) is not None:
            documents[source.path] = document
        source.items, source.unlabelled = by_label(source.items)
    known = {source.path.resolve(): source.items for source in sources if not source.is_spec}
    origins = {file: origin for file in (known if documents else ()) if (origin := origin_of(file))}
    for source in (source for source in sources if source.is_spec):
        from pairspec.spec.generator import items_from_spec
        from pairspec.spec.unquoted import texts_cut_short

        made = [file for file, origin in origins.items() if source.path.name in origin.specs]
        made = made or [file.resolve() for file in generated_from(source.path)]
        for file in made:
            if file not in known:
                known[file] = read_items(file, [])
        source.previous = [item for file in made for item in known[file]]
        origin = origin_of(made[0]) if made else None
        source.warnings = list(texts_cut_short(source.path))
        source.items = items_from_spec(
            documents[source.path],
            str(source.path),
            source.problems,
            seeded_by=origin.first_family(source.path, source.previous) if origin else None,
            previous=source.previous,
            warnings=source.warnings,
        )
    return sources


def _read_items(source: Source, encoding: str | None) -> Any:
    """Gives the document instead, if the file is a spec."""
    path = source.path
    if path.suffix.lower() not in YAML_SUFFIXES:
        source.items = read_items(path, source.problems, encoding)
        return None
    try:
        document = read_yaml(path, source.problems)
        if is_spec(document):
            source.is_spec = True
            return document
        source.generated = isinstance(document, dict) and "checksum" in document
        source.items = items_from_rows(document_rows(document, str(path), source.problems), str(path), source.problems)
    except InputError as error:
        source.problems += error.problems
    return None


def versions(sources: Sequence[Source]) -> list[list[Item]]:
    """The sets to lint. A spec and the items made from it are two versions of one family, never parts of one set.

    The first set takes such families from their specs, where they are mended. A second, which takes them from their
    files, is needed only where the two differ.
    """
    from_specs = [item for source in sources if source.is_spec for item in source.items]
    ids, families = {item.id for item in from_specs}, {item.family for item in from_specs}
    made: list[Item] = []
    others: list[Item] = []
    for source in sources:
        if not source.is_spec:
            derived = source.generated or any(item.id in ids for item in source.items)
            for item in source.items:
                (made if derived and item.family in families else others).append(item)
    made_families = {item.family for item in made}
    replaced = [item for item in from_specs if item.family in made_families]
    if same_items(replaced, made):
        return [from_specs + others]
    return [from_specs + others, [item for item in from_specs if item.family not in made_families] + made + others]


def outdated_items(sources: Sequence[Source]) -> Iterator[Item]:
    """An item of each generated file that is behind its spec. A fault in either is finding enough."""
    faulty = {source.path.resolve() for source in sources if source.problems}
    specs = [source.path for source in sources if source.is_spec]
    for source in (source for source in sources if not source.is_spec):
        if not faulty or faulty.isdisjoint(file.resolve() for file in (source.path, *specs_of(source.path))):
            yield from outdated(source.items, specs)
