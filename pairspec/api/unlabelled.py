"""`import --unlabelled`: inputs that nobody has labelled yet, as items for a review to label."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from pairspec.api.importing import destination_of, import_items
from pairspec.core.errors import InputError, PairsError, Problem
from pairspec.core.files import PathName, read_text
from pairspec.core.text import listing, shorten
from pairspec.items.formats.columns import Columns, Row
from pairspec.items.formats.frames import plain_rows
from pairspec.items.formats.overwriting import check_output
from pairspec.items.formats.previous import with_neighbours
from pairspec.items.formats.record import parse_options
from pairspec.items.formats.rows import read_rows
from pairspec.items.formats.split_record import is_in_items, read_project, record_splits
from pairspec.items.formats.write import check_format, write_items
from pairspec.items.importing.datasets import records_in
from pairspec.items.item import Item
from pairspec.items.splits import assign_splits, is_split_name
from pairspec.items.unlabelled import NO_LABEL

# Two columns that are added to the rows while they are imported.
_MARK, _STAND_IN = "has no label", "label to give"
_TAKEN = {"state", "label", "question", "question_column", "type", "options", "labels", "id", "family"}
_TAKEN |= {"family_column", "keep", "limit", "skip_invalid"}


@dataclass(frozen=True, slots=True, kw_only=True)
class ImportedInputs:
    items: list[Item]
    unlabelled: int
    """How many of the items have the gold `?`."""
    skipped: list[Problem]
    warnings: list[Problem]
    out: Path | None


def import_unlabelled(
    source: PathName | Iterable[Any], *, out: PathName | None = None, encoding: str | None = None, **settings: Any
) -> ImportedInputs:
    """Unpaired items from a table, a .txt file with an input on each line, dicts or a data frame.

    `settings` are those of `import_items`, but `label` may be left out, or its column be empty in places. Such rows
    get the gold `?`, and are not run until a review has labelled them. A file that exists is never replaced.
    """
    if strays := sorted(name for name, value in settings.items() if value and name not in _TAKEN):
        raise PairsError(f"Unlabelled inputs are imported without --{strays[0].replace('_', '-')}. Leave it out.")
    path = Path(source) if isinstance(source, str | PathLike) else None
    label = settings.pop("label", None)
    rows = _rows(source, path, label, encoding)
    if path and path.suffix.lower() == ".txt":
        settings.setdefault("state", "text")
    if not settings.get("state") or not (settings.get("question") or settings.get("question_column")):
        columns = listing(shorten(name, 60) for name in dict.fromkeys(name for _, row in rows for name in row))
        raise PairsError(f"Give --question, and name the column of inputs with --state. The columns are: {columns}.")
    column = label or _STAND_IN
    stand_in = _any_label(settings, (row.get(column) for _, row in rows))
    filled = [row if _has(row.get(column)) else row | {column: stand_in, _MARK: True} for _, row in rows]
    keep = [settings["keep"]] if isinstance(settings.get("keep"), str) else list(settings.get("keep") or ())
    name = settings.get("family") or (path.stem if path else "data")
    settings |= {"label": column, "keep": keep + [_MARK] * any(_MARK in row for row in filled)}
    settings |= {} if settings.get("family_column") else {"family": name}

    def placed(problems: Iterable[Problem]) -> list[Problem]:
        """As they apply to the user's file, which does not have the added columns."""
        own = [replace(one, message=re.sub(f", (?:{_STAND_IN}|{_MARK})", "", one.message)) for one in problems]
        if path is None:
            return own
        return [replace(one, file=str(path), line=one.line and rows[one.line - 1][0]) for one in own]

    try:
        imported = import_items(filled, **settings)
    except InputError as error:
        raise InputError(placed(error.problems)) from None
    unlabelled = sum(_MARK in item.extra for item in imported.items)
    items = [_unmarked(item, filled[(item.line or 0) - 1]) for item in imported.items]
    if path:
        items = [replace(item, file=str(path), line=rows[(item.line or 0) - 1][0]) for item in items]
    destination = None if out is None else _destination(Path(out), name, path)
    items, warnings = assign_splits(items, read_project(with_neighbours(destination) if destination else ()))
    if destination:
        warnings += [] if is_in_items(destination) else record_splits(items)
        write_items(items, destination)
    skipped = placed(imported.skipped)
    return ImportedInputs(items=items, unlabelled=unlabelled, skipped=skipped, warnings=warnings, out=destination)


def _rows(source: Any, path: Path | None, label: str | None, encoding: str | None) -> list[Row]:
    problems: list[Problem] = []
    rows: list[Row]
    if path is None:
        rows = list(enumerate(plain_rows(records_in(source)), 1))
    elif path.suffix.lower() == ".txt":
        lines = enumerate(read_text(path, encoding).split("\n"), 1)
        rows = [(at, {"text": line.strip()}) for at, line in lines if line.strip()]
    else:
        rows = list(read_rows(path, problems, Columns(optional=filter(None, [label])), encoding))
    if problems:
        raise InputError(problems)
    if not rows:
        raise PairsError(f"{path or 'The data'} has no rows. Check it.")
    if label and not any(label in row for _, row in rows):
        raise PairsError(f"No row has anything under '{label}'. Check the name, or leave --label out.")
    return rows


def _has(label: Any) -> bool:
    return label is not None and str(label).strip() not in ("", NO_LABEL)


def _any_label(settings: Mapping[str, Any], given: Iterable[Any]) -> Any:
    """Any valid label, to stand in for the missing ones while the rows are imported."""
    try:
        keys = [option.key for option in parse_options(settings.get("options") or [])]
    except ValueError as error:
        raise PairsError(str(error)) from None
    if NO_LABEL in keys:
        raise PairsError(f"'{NO_LABEL}' marks an input with no label, so it cannot be an option. Rename the option.")
    if found := [*keys, *["yes"] * (settings.get("type") == "noul"), *filter(_has, given)]:
        return found[0]
    raise PairsError("With no labels to go by, the options must be listed. Give each with --option.")


def _unmarked(item: Item, row: Mapping[str, Any]) -> Item:
    """Drops the placeholder label, and a split that was only drawn: the draw did not know of earlier items.

    White space around a text goes too, as it does when `hunt` or `perturb` reads the same file.
    """
    has_split = any(name.strip().lower() == "split" and is_split_name(str(value)) for name, value in row.items())
    extra = {name: value for name, value in item.extra.items() if name != _MARK and (has_split or name != "split")}
    state = item.state.strip() if isinstance(item.state, str) else item.state
    return replace(item, state=state, gold=NO_LABEL if _MARK in item.extra else item.gold, extra=extra)


def _destination(out: Path, name: str, source: Path | None) -> Path:
    destination = destination_of(out, name)
    check_format(destination)
    check_output(destination, "items", filter(None, [source]))
    if destination.exists():
        raise PairsError(f"{destination} exists, and the labels given in it would be lost. Choose another with --out.")
    return destination
