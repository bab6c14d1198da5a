"""The files that `lint` reads: specs, items, and the text to hold items out from."""

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pairspec.items.errors import InputError, Problem
from pairspec.items.files import read_loose_text
from pairspec.items.item import Item
from pairspec.items.jsonfile import read_json
from pairspec.items.read import items_from_rows, read_items
from pairspec.items.rows import JSON_LINES_SUFFIXES, TABLE_SUFFIXES, YAML_SUFFIXES, document_rows, is_spec, read_rows
from pairspec.items.yamlfile import line_of, read_yaml
from pairspec.validators.suite import Passage
from pairspec.validators.words import plain, without_escapes


@dataclass(slots=True)
class Source:
    path: Path
    items: list[Item]
    problems: list[Problem]
    is_spec: bool = False
    generated: bool = False


def read_source(path: Path) -> Source:
    source = Source(path, [], [])
    if path.suffix.lower() not in YAML_SUFFIXES:
        source.items = read_items(path, source.problems)
        return source
    try:
        document = read_yaml(path, source.problems)
        if is_spec(document):
            from pairspec.spec.generator import items_from_spec

            source.is_spec = True
            source.items = items_from_spec(document, str(path), source.problems)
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


def read_passages(paths: Iterable[Path]) -> Iterator[Passage]:
    """Every field of every row of a table, and every line of any other file, as `plain` words."""
    for path in paths:
        if path.suffix.lower() in (*JSON_LINES_SUFFIXES, *TABLE_SUFFIXES):
            yield from _fields(path)
        elif path.suffix.lower() == ".json":
            yield from _json_entries(path)
        else:
            file = str(path)
            for line, text in enumerate(io.StringIO(read_loose_text(path), newline=None), 1):
                if words := plain(without_escapes(text)):
                    yield Passage(words, file, line)


def _json_entries(path: Path) -> Iterator[Passage]:
    document = read_json(path)
    for part in document.values() if isinstance(document, dict) else [document]:
        for index, entry in enumerate(part if isinstance(part, list) else [part]):
            if words := plain(entry):
                yield Passage(words, str(path), line_of(part, [index]))


def _fields(path: Path) -> Iterator[Passage]:
    problems: list[Problem] = []
    file = str(path)
    above: dict[str, object] = {}
    for line, row in read_rows(path, problems):
        for name, value in row.items():
            # A question or system prompt is the same row after row, and often most of the file.
            if value != above.get(name) and (words := plain(value)):
                yield Passage(words, file, line)
        above = row
    if problems:
        raise InputError(problems)
