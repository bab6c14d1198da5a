"""Reads which specs a generated file came from, and checks whether it is still up to date with them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from pairspec.core.errors import InputError, Problem
from pairspec.core.files import open_text
from pairspec.core.yamlfile import parse_yaml, read_yaml
from pairspec.items.formats.record import to_row
from pairspec.items.formats.rows import JSON_LINES_SUFFIXES, YAML_SUFFIXES
from pairspec.items.item import Item

OUTDATED = "is not what its spec now gives. Run `pairs generate`."
_HEADER = re.compile(r"^generated_(?:from|with):.*\n(?: .*\n)*", re.MULTILINE)
_HEADER_WITHIN = 2**20


class Origin(NamedTuple):
    specs: Sequence[str]
    """File names without folders, so that the output is the same wherever the project is."""
    digest: str | None = None
    """A digest of the specs' content."""
    seed: int | None = None
    """None in older files, which record neither this nor `pairs`."""
    pairs: int | None = None
    seeded_by: Sequence[str] = ()
    """Each spec's original family name. It seeds the templates, so that renaming a family keeps its pairs."""

    def header(self) -> dict[str, Any]:
        options = {name: value for name, value in self._asdict().items() if name != "specs" and value not in (None, ())}
        return {"generated_from": list(self.specs)} | ({"generated_with": options} if options else {})

    def first_family(self, spec: Path, items: Iterable[Item]) -> str | None:
        """The family name that seeds this spec's templates. `items` are those in the generated file."""
        families = self.seeded_by or list(dict.fromkeys(item.family for item in items))
        return dict(zip(self.specs, families, strict=False)).get(spec.name)


def is_flat(path: Path) -> bool:
    return path.suffix.lower() in JSON_LINES_SUFFIXES


def seal_of(path: Path) -> Path:
    """The hidden file that holds the checksum and origin of a JSON Lines file, which has no header."""
    return path.with_name(f".{path.name}.checksum")


def origin_of(path: Path) -> Origin | None:
    source = seal_of(path) if is_flat(path) else path
    if not (is_flat(path) or path.suffix.lower() in YAML_SUFFIXES) or not source.is_file():
        return None
    try:
        with open_text(source, newline=None) as file:
            header = parse_yaml("".join(_HEADER.findall(file.read(_HEADER_WITHIN))), str(source))
        return Origin(list(map(str, header["generated_from"])), **header.get("generated_with", {}))
    except (InputError, KeyError, TypeError):
        return None


def specs_digest(documents: Iterable[Any]) -> str:
    return "sha256-" + sha256(orjson.dumps(list(documents))).hexdigest()[:16]


def specs_of(file: Path) -> list[Path]:
    """The specs that a generated file came from. Empty unless they are all in one of the usual `specs` folders."""
    names = [Path(name).name for name in origin.specs] if (origin := origin_of(file)) else []
    above = file.parent.parent if file.parent.name not in ("", "..") else file.parent / ".."
    for folder in (above / "specs", file.parent / "specs", Path("specs")):
        if all((folder / name).is_file() for name in names):
            return [folder / name for name in names]
    return []


def items_folder(spec: Path) -> Path | None:
    """The `items` folder beside the spec's folder, if that is named `specs`."""
    if spec.parent.name == "specs":
        return spec.parent.with_name("items")
    return spec.parent / ".." / "items" if spec.resolve().parent.name == "specs" else None


def generated_from(spec: Path) -> list[Path]:
    return generated_from_each([spec])[spec]


def generated_from_each(specs: Sequence[Path]) -> dict[Path, list[Path]]:
    """Each spec's generated files. The headers in an items folder are read once, however many specs share it."""
    folders = {spec: items_folder(spec) for spec in specs}
    found: dict[tuple[Path | None, str], list[Path]] = {}
    for folder in set(folders.values()):
        for file in sorted(folder.iterdir()) if folder and folder.is_dir() else ():
            for name in set(origin.specs) if (origin := origin_of(file)) else ():
                found.setdefault((folder, name), []).append(file)
    return {spec: found.get((folder, spec.name), []) for spec, folder in folders.items()}


def outdated(items: Sequence[Item], specs: Sequence[Path] = ()) -> Iterator[Item]:
    """The first item of each generated file that is out of date. `specs` lists specs outside the usual folders."""
    by_file: dict[str, list[Item]] = {}
    for item in items:
        by_file.setdefault(item.file, []).append(item)
    named = {spec.name: spec for spec in specs}
    for file, own in by_file.items():
        if origin := origin_of(Path(file)):
            given = [named[name] for name in origin.specs if name in named]
            paths = specs_of(Path(file)) or (given if len(given) == len(origin.specs) else [])
            if paths and not still_gives(paths, origin, own):
                yield own[0]


def still_gives(specs: Sequence[Path], origin: Origin, items: Sequence[Item]) -> bool:
    """Whether generating from the specs would give these items. False if a spec cannot be read."""
    try:
        documents = [read_yaml(spec) for spec in specs]
    except InputError:
        return False
    if specs_digest(documents) == origin.digest:
        return True
    from pairspec.spec.generator import EarlierPairs, items_from_spec  # Slow to import, and seldom needed.

    seeds = (re.search(r"-s([0-9]+)-[0-9]+$", item.pair_id or "") for item in items if item.group)
    seed = next((int(found[1]) for found in seeds if found), 0) if origin.seed is None else origin.seed
    problems: list[Problem] = []
    earlier = EarlierPairs(items)
    wanted = [
        item
        for spec, document in zip(specs, documents, strict=True)
        for item in items_from_spec(
            document,
            str(spec),
            problems,
            pairs=origin.pairs,
            seed=seed,
            seeded_by=origin.first_family(spec, items),
            previous=earlier,
        )
    ]
    # The file does not record `--pairs`, so compare only the template pairs that both sides have.
    if origin.seed is None:
        ids = {item.id for item in items} & {item.id for item in wanted}
        groups = {item.group for item in items if item.group} & {item.group for item in wanted}
        items = [item for item in items if item.id in ids or item.group not in groups]
        wanted = [item for item in wanted if item.id in ids or item.group not in groups]
    return not problems and same_items(wanted, items)


def same_items(from_spec: Sequence[Item], from_file: Sequence[Item]) -> bool:
    """Compares items, ignoring their order, any split that `generate` drew, and fields that older files lack."""
    from pairspec.spec.templates.explanation import FIELDS

    lacking = {name: None for name in FIELDS if not any(name in item.extra for item in from_file)}
    marked = {item.id for item in from_spec if "split" in item.extra}

    def content(item: Item) -> bytes:
        row = to_row(item) | {"state": item.text} | lacking
        return orjson.dumps(row if item.id in marked else row | {"split": None}, option=orjson.OPT_SORT_KEYS)

    return len(from_spec) == len(from_file) and Counter(map(content, from_spec)) == Counter(map(content, from_file))
