"""What `perturb` and `hunt` start from: items, unlabelled inputs with a question, or specs."""

import shlex
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pairspec.api.inputs import load
from pairspec.authoring.drafting.seeds import question_given, read_inputs
from pairspec.authoring.editing.specfile import SpecFile, open_specs
from pairspec.authoring.perturb.pairing import MAX_CHARACTERS, Input, content_id, distinct_inputs, short_digest
from pairspec.core.errors import InputError, PairsError, Problem
from pairspec.core.text import count, listing, shorten
from pairspec.core.yamlfile import read_yaml
from pairspec.items.checks import check_items
from pairspec.items.formats.columns import Columns
from pairspec.items.formats.read import find_files, read_items
from pairspec.items.formats.rows import SUFFIXES, YAML_SUFFIXES, is_spec, read_rows
from pairspec.items.formats.split_record import ITEMS, read_project, record_splits
from pairspec.items.item import Item, state_text
from pairspec.items.matching import wording
from pairspec.items.splits import Split, assign_splits, is_split_name, marked_split, split_violations
from pairspec.items.unlabelled import by_label
from pairspec.spec.origin import items_folder

_ASKING = '--question "QUESTION" --option FIRST --option SECOND'


@dataclass
class Originals:
    inputs: list[Input]
    """Those in the chosen split."""
    specs: list[SpecFile]
    every_input: list[Item]
    notes: list[str] = field(default_factory=list)

    def record(self, templates: Sequence[Item] = ()) -> None:
        """Record the splits, so that later commands keep to them. `templates` holds one input from each."""
        groups = {item.group for item in templates if item.group}
        self.notes += map(str, record_splits([*self.every_input, *templates], groups))


def read_originals(
    sources: Sequence[Any],
    asked: Mapping[str, Any],
    column: str | None,
    id: str | None,
    split: Split | None,
    encoding: str | None,
) -> Originals:
    """`asked` holds `question`, `options` and `type`. With any of them, `column` or `id`, the files are not items."""
    if split not in (None, "dev", "test"):
        raise PairsError(f"There is no split '{split}'. Choose dev or test.")
    files = find_files(Path(source) for source in sources if not isinstance(source, Item | Mapping))
    others: list[Any] = [source for source in sources if isinstance(source, Item | Mapping)]
    specs: list[SpecFile] = []
    warnings: list[Problem] = []
    if (given := {name: value for name, value in asked.items() if value}) or column or id:
        if others:
            raise PairsError("With a question, inputs are read from a file. Give its path, or give only whole items.")
        items, warnings = assign_splits(_bare_items(files, given, column, id, encoding), read_project([ITEMS]))
    else:
        specs = open_specs(
            [file for file in files if file.suffix.lower() in YAML_SUFFIXES and is_spec(read_yaml(file))]
        )
        spec_paths = {spec.path for spec in specs}
        items = _items([file for file in files if file not in spec_paths], others, encoding)
        items += with_generated_splits([one for spec in specs for one in spec.split_items(default="")], specs)
    if faults := [Problem(message, item.file, item.line) for item, message in split_violations(items)]:
        raise InputError(faults)
    if not items and not specs:
        raise PairsError("No inputs were found. Name a file that holds some.")
    distinct = distinct_inputs(items)
    inputs = [one for one in distinct if split in (None, one.item.extra["split"])]
    editable = _with_distinct_ids([one for one in inputs if len(one.item.text) <= MAX_CHARACTERS])
    found = Originals(editable, specs, [one.item for one in distinct], [str(InputError(warnings))] if warnings else [])
    if long := len(inputs) - len(found.inputs):
        found.notes.append(f"Left out {count(long, 'input')} past the limit of {MAX_CHARACTERS:,} characters.")
    return found


def with_generated_splits(items: list[Item], specs: Sequence[SpecFile]) -> list[Item]:
    """Gives the specs' items that have no split yet one by the same rules as `generate`."""
    if all(map(marked_split, items)):
        return items
    previous = read_project({folder: None for spec in specs if (folder := items_folder(spec.path))})
    return assign_splits(items, previous, {item.group for item in items if item.group})[0]


def _with_distinct_ids(inputs: list[Input]) -> list[Input]:
    """A spec and an items file may use one id for two inputs."""
    taken: set[str] = set()
    for at, (item, twins) in enumerate(inputs):
        if item.id in taken:
            inputs[at] = Input(replace(item, id=f"{item.id}-{short_digest(item.digest)}"), twins)
        taken.add(item.id)
    return inputs


def _items(files: Sequence[Path], others: Sequence[Any], encoding: str | None) -> list[Item]:
    """Unlike `load`, this keeps the items that have no label yet: a harmless edit needs none."""
    items = [one for one in others if isinstance(one, Item)]
    problems: list[Problem] = []
    for file in files:
        if file.suffix.lower() not in SUFFIXES:
            raise PairsError(f"{file} is not an items file. To take each line as an unlabelled input, add: {_ASKING}")
        known = len(problems)
        items += (own := read_items(file, problems, encoding))
        if not own and any(name in one.message for one in problems[known:][:1] for name in ("'question'", "'id'")):
            raise PairsError(_how_to_read(file, encoding))
    if dicts := [one for one in others if not isinstance(one, Item)]:
        items += load(dicts)
    labelled, waiting = by_label(items)
    check_items(labelled, problems)
    return [*labelled, *(replace(item, gold="") for item in waiting)]


def _how_to_read(table: Path, encoding: str | None) -> str:
    """Gives every missing flag at once. The column with the most text is the guess for the inputs."""
    lengths: Counter[str] = Counter()
    for _, row in read_rows(table, [], Columns(), encoding):
        lengths.update({name: len(str(value)) for name, value in row.items()})
    state = shlex.quote(shorten(max(lengths, key=lengths.__getitem__, default="COLUMN"), 60))
    return (
        f"{table} is not an items file. It has the columns: {listing(shorten(name, 60) for name in lengths)}.\n"
        f"To take its rows as unlabelled inputs, add:\n  --state {state} {_ASKING}"
    )


def _bare_items(
    files: Sequence[Path], given: Mapping[str, Any], column: str | None, id: str | None, encoding: str | None
) -> list[Item]:
    question = question_given(given)
    return [
        Item(
            id=own_id or content_id(state),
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
        for line, state, split, own_id in read_inputs(file, column, encoding, id)
    ]
