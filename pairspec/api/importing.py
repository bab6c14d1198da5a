"""A labelled table or data set, to items."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import fspath
from pathlib import Path
from typing import Any

from pairspec.core.errors import InputError, PairsError, Problem
from pairspec.core.files import PathName
from pairspec.core.text import listing, shorten
from pairspec.items.checks import IndexedItems, check_items, duplicate_id
from pairspec.items.formats.columns import Columns
from pairspec.items.formats.guessing import as_flags, import_command, likely_settings
from pairspec.items.formats.overwriting import check_output
from pairspec.items.formats.previous import read_previous, remember_dev, with_neighbours
from pairspec.items.formats.write import check_format, write_items
from pairspec.items.importing.convert import Converter, Table, labels_found, slug
from pairspec.items.importing.datasets import HUB_PREFIX, IN_MEMORY, DataSource, read_table, source_name
from pairspec.items.importing.linking import (
    Versions,
    by_named_original,
    by_position,
    by_shared_column,
    link,
    without_bad_rows,
)
from pairspec.items.importing.task import find_task, load_task
from pairspec.items.item import Item
from pairspec.items.splits import assign_splits, sample, split_violations


@dataclass(frozen=True, slots=True, kw_only=True)
class Imported:
    items: list[Item]
    rows: int
    """Rows that were read."""
    labels: dict[str, int]
    """How often each label stands in those rows, commonest first."""
    unpaired: list[Problem]
    """Rows whose other half is missing, and why. They are among the items."""
    skipped: list[Problem]
    """Rows that `skip_invalid` left out."""
    warnings: list[Problem]
    out: Path | None


def import_items(
    source: DataSource,
    task: PathName | None = None,
    *,
    out: PathName | None = None,
    originals: DataSource | None = None,
    subset: str | None = None,
    split: str | None = None,
    limit: int | None = None,
    skip_invalid: bool = False,
    force: bool = False,
    encoding: str | None = None,
    **settings: Any,
) -> Imported:
    """Items from a file, a data frame, dicts, a data set folder or `hf:OWNER/NAME` (with its `subset` and `split`).

    `task` is a task file or the name of a shipped one; `settings` are a task file's keys, and override it.
    With `originals`, the rows of `source` are edits of that file's. `limit` keeps a seeded sample of whole rows and
    pairs. `out` is a file or a folder to write to; a file that exists is replaced only with `force`, and
    its rows keep their ids and their split. `encoding` is that of a CSV or TSV file which is not Unicode.
    """
    task_file = None if task is None else find_task(fspath(task))
    given = {name.removesuffix("_column") for name, value in settings.items() if value}
    if task is None and (missing := [name for name in ("state", "label", "question") if name not in given]):
        raise PairsError(_ask_for(missing, read_table(source, Columns(), "", [], subset, split, encoding)))
    plan = load_task(task_file, settings)
    if originals is not None and (plan.pair_by or plan.alternating or plan.edited_state):
        raise PairsError("A file of originals is linked by `original` or by order. Leave the other link out.")
    sources = [source_name(source), *([] if originals is None else [source_name(originals)])]
    stem = "" if sources[0] == IN_MEMORY else Path(sources[0].removeprefix(HUB_PREFIX)).stem
    name = plan.family or (task_file.stem if task_file else stem) or "data"
    destination = None if out is None else _destination(Path(out), name)
    if destination:
        check_format(destination)
        check_output(destination, "items", [*map(Path, sources), *filter(None, [task_file])])
        if destination.exists() and not force:
            raise PairsError(f"{destination} exists. Replace it with --force, or choose another with --out.")

    previous = read_previous([*with_neighbours(destination), Path(out or "")] if destination else ())
    problems: list[Problem] = []
    tables = [read_table(source, plan.columns(), plan.label, problems, subset, split, encoding)]
    if originals is not None:
        tables.append(read_table(originals, plan.columns(links=False), plan.label, problems, encoding=encoding))
    if problems and (plan.alternating or (originals is not None and not plan.original)):
        raise InputError(problems)  # A row that cannot be read would shift all that follow.
    for table in tables:
        if not table.rows:
            raise InputError([*problems, Problem("no rows found. Check the file.", table.file)])
    try:
        converter = Converter(plan, name, tables, _replaced(previous.items, destination))
    except ValueError as error:
        raise InputError(Problem(str(error), sources[0])) from None
    unpaired: list[Problem] = []
    linked = _versions(converter, tables, problems, unpaired)
    sets = [kept for versions in linked for kept in without_bad_rows(versions, problems, unpaired)]
    for notes in (problems, unpaired):
        notes.sort(key=lambda note: (note.file, note.line or 0))
    if problems and not (skip_invalid and sets):
        remedy = "Correct these rows, or leave them out with --skip-invalid." if sets else "Correct these rows."
        refusal = InputError(problems)
        refusal.args = (f"{refusal}\n{labels_found(converter.found)}\nNothing was imported. {remedy}",)
        raise refusal
    if limit is not None:
        chosen = {item.id for item in sample([versions[0].items[0] for versions in sets], limit)}
        sets = [versions for versions in sets if versions[0].items[0].id in chosen]
    items = list(link(sets))
    check_items(items, [Problem(message, item.file, item.line) for item, message in split_violations(items)])
    items, moved = assign_splits(items, previous)
    if destination:
        remember_dev(previous, items, [destination])
        write_items(items, destination)
    rows = sum(len(table.rows) for table in tables)
    return Imported(
        items=items,
        rows=rows,
        labels=converter.found,
        unpaired=unpaired,
        skipped=problems,
        warnings=moved,
        out=destination,
    )


def _replaced(previous: Sequence[Item], destination: Path | None) -> list[Item]:
    return [item for item in previous if item.file == str(destination)]


def _ask_for(missing: list[str], table: Table) -> str:
    rows = [row for _, row in table.rows]
    names = listing((shorten(name, 30) for name in dict.fromkeys(name for row in rows for name in row)), 40)
    likely = {name: value for name, value in likely_settings(rows).items() if name in missing}
    if table.file == IN_MEMORY:
        wanted, example = missing, "add: " + ", ".join(f"{name}={value!r}" for name, value in likely.items())
    else:
        wanted = [f"--{name}" for name in missing]
        example = f"run:\n  {import_command(table.file, rows)}" if len(missing) == 3 else f"add:\n  {as_flags(likely)}"
    columns = f"{table.file} has the columns: {names}." if rows else f"{table.file} has no rows."
    return f"Missing {', '.join(wanted)}.\n{columns}\nCheck this guess, and {example}"


def _destination(out: Path, name: str) -> Path:
    return out / f"{slug(name)}.yaml" if out.is_dir() or not out.suffix else out


def _versions(
    converter: Converter, tables: list[Table], problems: list[Problem], unpaired: list[Problem]
) -> list[Versions]:
    task, file = converter.task, tables[0].file
    rows = list(converter.examples(tables[0], problems))
    own = [example for row in rows for example in row]
    originals = [row[0] for table in tables[1:] for row in converter.examples(table, problems, prefix="o")]
    repeats = duplicate_id(IndexedItems([item for example in (*originals, *own) for item in example.items[:1]]))
    if faults := [Problem(message, item.file, item.line) for item, message in repeats]:
        raise InputError(faults)
    if task.original:
        return by_named_original([*originals, *own], task.original, unpaired)
    if task.pair_by:
        return by_shared_column(own, task.pair_by, unpaired)
    if task.alternating:
        if len(own) % 2:
            raise InputError(Problem(f"{len(own):,} rows cannot alternate. Find the one without a partner.", file))
        return by_position(own[::2], own[1::2])
    if not originals:
        return rows
    if len(own) % len(originals):
        counts = f"{len(own):,} edits do not divide evenly among {len(originals):,} originals"
        raise InputError(Problem(f"{counts}. Link them with `id` and `original` columns.", file))
    return by_position(originals, own)
