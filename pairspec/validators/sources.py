"""The specs and items files that `lint` and `review` read."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pairspec.items.errors import InputError, PairsError, Problem
from pairspec.items.item import Item, pair_up
from pairspec.items.read import find_files, items_from_rows, read_items
from pairspec.items.rows import YAML_SUFFIXES, document_rows, is_spec
from pairspec.items.text import listing
from pairspec.items.yamlfile import read_yaml

DEFAULT_PATHS = ("specs", "items")


@dataclass(slots=True)
class Source:
    path: Path
    items: list[Item]
    problems: list[Problem]
    is_spec: bool = False
    generated: bool = False
    warnings: list[Problem] = field(default_factory=list)


def read_sources(given: Iterable[Path]) -> list[Source]:
    """The files and folders given, or else ./specs and ./items."""
    paths = list(given) or [path for path in map(Path, DEFAULT_PATHS) if path.exists()]
    if not paths:
        raise PairsError("There is no ./specs or ./items. Name a path, or start a project with `pairs init`.")
    sources = list(map(read_source, find_files(paths)))
    if not any(source.items or source.problems or source.is_spec for source in sources):
        raise PairsError(f"{listing(map(str, paths))}: no specs or items found. Check the path.")
    return sources


def read_source(path: Path) -> Source:
    source = Source(path, [], [])
    if path.suffix.lower() not in YAML_SUFFIXES:
        source.items = read_items(path, source.problems)
        return source
    try:
        document = read_yaml(path, source.problems)
        if is_spec(document):
            from pairspec.spec.generator import items_from_spec
            from pairspec.spec.unquoted import texts_cut_short

            source.is_spec, source.warnings = True, list(texts_cut_short(path))
            source.items = items_from_spec(document, str(path), source.problems, warnings=source.warnings)
        else:
            source.generated = isinstance(document, dict) and "checksum" in document
            rows = document_rows(document, str(path), source.problems)
            source.items = items_from_rows(rows, str(path), source.problems)
    except InputError as error:
        source.problems += error.problems
    return source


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
    if sorted(made, key=lambda item: item.id) == sorted(replaced, key=lambda item: item.id):
        return [from_specs + others]
    return [from_specs + others, [item for item in from_specs if item.family not in made_families] + made + others]


def outdated(sources: Sequence[Source]) -> Iterator[str]:
    """A note on each generated file that its spec has moved on from. A group may differ, by --seed or --pairs."""
    specs = {one.items[0].family: one for one in sources if one.is_spec and one.items and not one.problems}
    for source in sources:
        if source.generated and (families := specs.keys() & {item.family for item in source.items}):
            made = {pair.id: pair for pair in pair_up(source.items) if pair.a.family in families}
            wanted = {pair.id: pair for family in families for pair in pair_up(specs[family].items)}
            changed = (id for id in made.keys() & wanted.keys() if made[id] != wanted[id])
            unmatched = (made.get(id) or wanted[id] for id in made.keys() ^ wanted.keys())
            if any(made[id].fingerprint != wanted[id].fingerprint for id in changed) or any(
                pair.a.group is None for pair in unmatched
            ):
                yield f"{source.path} is not what its spec now gives. Run `pairs generate`."
