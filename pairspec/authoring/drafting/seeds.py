"""What drafting starts from: the question to write for, and the user's own inputs."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from pairspec.authoring.editing.specfile import SpecFile
from pairspec.core.errors import InputError, PairsError, Problem
from pairspec.core.files import read_text
from pairspec.core.text import listing
from pairspec.core.validation import describe
from pairspec.core.yamlwrite import to_yaml
from pairspec.items.formats.columns import Columns
from pairspec.items.formats.record import parse_state
from pairspec.items.formats.rows import SUFFIXES, YAML_SUFFIXES, read_rows
from pairspec.items.importing.table import cell_text
from pairspec.items.item import Expect, Item, State
from pairspec.spec.model import Shared, SpecError
from pairspec.spec.question import SpecQuestion, question_of

QUESTION_KEYS = ("question", "type", "options", "ordered")
USUAL_COLUMNS = ("state", "text", "input")


def open_or_start(path: Path, given: Mapping[str, Any]) -> SpecFile:
    if path.suffix.lower() not in YAML_SUFFIXES:
        raise PairsError(f"{path}: a spec is a .yaml file. Name one, such as specs/refunds.yaml.")
    if path.exists():
        return SpecFile(path)
    if "question" not in given or not ("options" in given or given.get("type") == "noul"):
        raise PairsError(f"{path}: no such file. To start a spec there, give --question and two or more of --option.")
    return SpecFile(path, to_yaml({"family": path.stem, **given}))


def trial_pair(spec: SpecFile, question: SpecQuestion, own: Mapping[str, Any]) -> list[Item]:
    """A made-up pair with the same question as the drafts. Raises if no pair can be added to the spec."""
    first, second = question.options[:2]
    entry = {"state": "a", **own, "gold": first.key, "edit": {"replace": "a", "with": "b", "gold": second.key}}
    return spec.appended([entry]).items[-2:]


def asks(item: Item, question: SpecQuestion, expect: Expect) -> bool:
    return item.expect == expect and item.question == question.text and set(item.keys) == set(dict(question.options))


def question_to_draft(spec: SpecFile, given: Mapping[str, Any]) -> tuple[SpecQuestion, dict[str, Any]]:
    """The question to draft for, and the fields that each draft needs because the spec's heading lacks them.

    The question is the one `given`. Failing that it is the heading's, and failing that the spec's commonest one.
    """
    heading = _shared(spec.document)
    entries = [*spec.entries, *(one for one in spec.document.get("templates") or () if isinstance(one, dict))]
    own = {name: value for name, value in given.items() if getattr(_shared(given), name) != getattr(heading, name)}
    try:
        return question_of(_shared(own), heading), own
    except SpecError as fault:
        if given or not entries:
            raise PairsError(f"{spec.path}: {fault} Or give --question and --option.") from None
    usual = Counter(map(_spelling, entries)).most_common(1)[0][0]
    own = _question_fields(next(entry for entry in entries if _spelling(entry) == usual))
    try:
        return question_of(_shared(own), heading), own
    except SpecError as fault:
        raise PairsError(f"{spec.path}: {fault}") from None


def question_given(given: Mapping[str, Any]) -> SpecQuestion:
    """The question described by `--question`, `--option` and `--type`, with no spec."""
    if "question" not in given or not (len(given.get("options", ())) > 1 or given.get("type") == "noul"):
        raise PairsError("Unlabelled inputs need --question, and either two or more --option or --type noul. Add them.")
    try:
        return question_of(_shared(given), _shared({}))
    except SpecError as fault:
        raise PairsError(str(fault)) from None


def _question_fields(entry: Mapping[str, Any]) -> dict[str, Any]:
    return {name: entry[name] for name in QUESTION_KEYS if name in entry}


def _spelling(entry: Mapping[str, Any]) -> str:
    return repr(_question_fields(entry))


def _shared(entry: Mapping[str, Any]) -> Shared:
    try:
        return Shared.model_validate(_question_fields(entry))
    except ValidationError as error:
        raise PairsError("\n".join(map(describe, error.errors()))) from None


class BareInput(NamedTuple):
    line: int | None
    state: State
    split: Any
    """The value in its row's `split` column, if any."""
    id: str = ""


def read_inputs(path: Path, column: str | None, encoding: str | None, id: str | None = None) -> list[BareInput]:
    """Reads one column of a table or JSON file, or each line of any other file. `id` names a column of ids."""
    values: list[tuple[int | None, Any, Any, str]]
    if path.suffix.lower() in SUFFIXES:
        problems: list[Problem] = []
        columns = Columns(optional=[*([column] if column else USUAL_COLUMNS), "split", *filter(None, [id])])
        rows = list(read_rows(path, problems, columns, encoding))
        if problems:
            raise InputError(problems)
        found = list(dict.fromkeys(name for _, row in rows for name in row))
        wanted = [column] if column else found if len(found) == 1 else USUAL_COLUMNS
        name = next((name for name in wanted if name in found), None)
        if name is None and rows:
            raise PairsError(f"{path} has the columns {listing(found)}. Name the column of inputs with --state.")
        if id and rows and id not in found:
            raise PairsError(f"{path} has no column '{id}'. Give --id one of: {listing(found)}.")
        values = [(line, row.get(str(name)), row.get("split"), cell_text(row, id) if id else "") for line, row in rows]
    elif id:
        raise PairsError(f"{path} is read as one input on each line, so it has no ids. Leave --id out.")
    else:
        values = [(line, text, None, "") for line, text in enumerate(read_text(path, encoding).split("\n"), 1)]
    inputs = []
    for line, value, split, own_id in values:
        value = value.strip() if isinstance(value, str) else value
        try:
            inputs += [BareInput(line, parse_state(value), split, own_id)] if value not in (None, "") else []
        except ValueError as error:
            raise InputError(Problem(str(error), str(path), line)) from None
    return inputs
