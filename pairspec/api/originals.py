"""What `perturb` and `hunt` start from: items, bare inputs with a question, or specs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pairspec.api.inputs import load
from pairspec.authoring.drafting.seeds import question_given, read_inputs
from pairspec.authoring.editing.specfile import SpecFile, open_specs
from pairspec.authoring.perturb.pairing import MAX_CHARACTERS, Input, distinct_inputs, short_digest
from pairspec.core.errors import InputError, PairsError, Problem
from pairspec.core.text import count
from pairspec.core.yamlfile import read_yaml
from pairspec.items.formats.read import find_files
from pairspec.items.formats.rows import SUFFIXES, YAML_SUFFIXES, is_spec
from pairspec.items.item import Item, state_text
from pairspec.items.matching import wording
from pairspec.items.splits import Split, is_split_name, split_violations

_BARE = "If these are bare inputs, give --question and two or more of --option."


@dataclass
class Originals:
    inputs: list[Input]
    specs: list[SpecFile]
    notes: list[str] = field(default_factory=list)


def read_originals(
    sources: Sequence[Any], asked: Mapping[str, Any], column: str | None, split: Split | None, encoding: str | None
) -> Originals:
    """`asked` holds `question`, `options` and `type`. If any of them or `column` is set, the files are bare inputs."""
    if split not in (None, "dev", "test"):
        raise PairsError(f"There is no split '{split}'. Choose dev or test.")
    files = find_files(Path(source) for source in sources if not isinstance(source, Item | Mapping))
    others: list[Any] = [source for source in sources if isinstance(source, Item | Mapping)]
    specs: list[SpecFile] = []
    if (given := {name: value for name, value in asked.items() if value}) or column:
        if others:
            raise PairsError("Bare inputs are read from a file. Give its path, or give whole items and no question.")
        items = _bare_items(files, given, column, encoding)
    else:
        specs = open_specs(
            [file for file in files if file.suffix.lower() in YAML_SUFFIXES and is_spec(read_yaml(file))]
        )
        spec_paths = {spec.path for spec in specs}
        others += [file for file in files if file not in spec_paths]
        items = [*(_items(others, encoding) if others else ()), *(one for spec in specs for one in spec.split_items())]
    if faults := [Problem(message, item.file, item.line) for item, message in split_violations(items)]:
        raise InputError(faults)
    if not items and not specs:
        raise PairsError("No inputs were found. Name a file that holds some.")
    inputs = [one for one in distinct_inputs(items) if split in (None, one.item.extra["split"])]
    found = Originals(_with_distinct_ids([one for one in inputs if len(one.item.text) <= MAX_CHARACTERS]), specs)
    if long := len(inputs) - len(found.inputs):
        found.notes.append(f"Left out {count(long, 'input')} past the limit of {MAX_CHARACTERS:,} characters.")
    return found


def _with_distinct_ids(inputs: list[Input]) -> list[Input]:
    """A spec and an items file may use one id for two inputs."""
    taken: set[str] = set()
    for at, (item, twins) in enumerate(inputs):
        if item.id in taken:
            inputs[at] = Input(replace(item, id=f"{item.id}-{short_digest(item.digest)}"), twins)
        taken.add(item.id)
    return inputs


def _items(sources: Sequence[Any], encoding: str | None) -> list[Item]:
    for source in sources:
        if isinstance(source, Path) and source.suffix.lower() not in SUFFIXES:
            raise PairsError(f"{source} is not an items file. {_BARE}")
    try:
        return load(sources, encoding=encoding)
    except InputError as error:
        if "'question'" in (first := error.problems[0]).message or "'id'" in first.message:
            raise PairsError(f"{first}\n{_BARE}") from None
        raise


def _bare_items(
    files: Sequence[Path], given: Mapping[str, Any], column: str | None, encoding: str | None
) -> list[Item]:
    question = question_given(given)
    return [
        Item(
            id=f"input-{short_digest(state_text(state))}",
            state=state,
            question=question.text,
            options=question.options,
            gold="",
            type=question.type,
            # Inputs that differ only in case or punctuation share a group, and so a split.
            group=f"input-{short_digest(wording(state_text(state)))}",
            extra={"split": split} if is_split_name(str(split)) else {},
            file=str(file),
            line=line,
        )
        for file in files
        for line, state, split in read_inputs(file, column, encoding)
    ]
