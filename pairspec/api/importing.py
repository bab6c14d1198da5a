"""A labelled table or data set, to items."""

import re
from dataclasses import dataclass
from os import fspath
from pathlib import Path
from typing import Any

from pairspec.api.datasets import HUB_PREFIX, read_table
from pairspec.api.inputs import PathName
from pairspec.items.checks import duplicate_id
from pairspec.items.convert import Converter, Table
from pairspec.items.errors import InputError, PairsError, Problem
from pairspec.items.item import Item
from pairspec.items.linking import Versions, by_named_original, by_position, by_shared_column, link
from pairspec.items.read import check_items
from pairspec.items.subset import sample
from pairspec.items.task import Task, find_task, load_task
from pairspec.items.write import check_destination, write_items


@dataclass(frozen=True, slots=True, kw_only=True)
class Imported:
    items: list[Item]
    rows: int
    """Rows that were read."""
    unpaired: list[Problem]
    """Rows that should have been half of a pair, and why they are not. They are among the items."""
    skipped: list[Problem]
    """Rows that `skip_invalid` left out."""
    out: Path | None


def import_items(
    source: PathName,
    task: PathName | None = None,
    *,
    out: PathName | None = None,
    originals: PathName | None = None,
    subset: str | None = None,
    split: str | None = None,
    limit: int | None = None,
    skip_invalid: bool = False,
    force: bool = False,
    **settings: Any,
) -> Imported:
    """Items from a file, a data set folder or `hf:OWNER/NAME` (with its `subset` and `split`).

    `task` is a task file or the name of a shipped one; `settings` are a task file's keys, and override it.
    With `originals`, the rows of `source` are edits of that file's. `limit` keeps a seeded sample of whole rows and
    pairs. `out` is a file or a folder to write to; a file that exists is replaced only with `force`.
    """
    task_file = None if task is None else find_task(fspath(task))
    plan = load_task(task_file, settings)
    if originals is not None and (plan.pair_by or plan.edited_state):
        raise PairsError("A file of originals is linked by `original` or by order. Leave the other link out.")
    sources = [fspath(source), *([] if originals is None else [fspath(originals)])]
    name = plan.family or (task_file.stem if task_file else Path(sources[0].removeprefix(HUB_PREFIX)).stem) or "data"
    destination = None if out is None else _destination(Path(out), name)
    if destination:
        check_destination(destination, [*map(Path, sources), *filter(None, [task_file])])
        if destination.exists() and not force:
            raise PairsError(f"{destination} exists. Replace it with --force, or choose another with --out.")

    problems: list[Problem] = []
    tables = [read_table(sources[0], plan.columns(), plan.label, problems, subset, split)]
    tables += [read_table(file, plan.columns(links=False), plan.label, problems, None, None) for file in sources[1:]]
    if problems and originals is not None and not plan.original:
        raise InputError(problems)  # A row that cannot be read would shift all that follow.
    for table in tables:
        if not table.rows:
            raise InputError([*problems, Problem("no rows found. Check the file.", table.file)])
    unpaired: list[Problem] = []
    sets = _versions(plan, name, tables, problems, unpaired)
    if problems and not (skip_invalid and sets):
        hint = Problem("nothing was imported. Correct these rows, or leave them out with --skip-invalid.", sources[0])
        raise InputError([*problems, hint] if sets else problems)
    if limit is not None:
        chosen = {item.id for item in sample([versions[0].items[0] for versions in sets], limit)}
        sets = [versions for versions in sets if versions[0].items[0].id in chosen]
    items = [item for versions in sets for item in link(versions, unpaired)]
    check_items(items)
    if destination:
        write_items(items, destination)
    rows = sum(len(table.rows) for table in tables)
    return Imported(items=items, rows=rows, unpaired=unpaired, skipped=problems, out=destination)


def _destination(out: Path, name: str) -> Path:
    return out / (re.sub(r"[^\w-]+", "_", name) + ".yaml") if out.is_dir() or not out.suffix else out


def _versions(
    task: Task, name: str, tables: list[Table], problems: list[Problem], unpaired: list[Problem]
) -> list[Versions]:
    try:
        converter = Converter(task, name, tables)
    except ValueError as error:
        raise InputError(Problem(str(error), tables[0].file)) from None
    rows = list(converter.examples(tables[0], problems))
    originals = [row for table in tables[1:] for row in converter.examples(table, problems, prefix="o")]
    examples = [example for row in (*originals, *rows) for example in row]
    repeats = duplicate_id([example.items[0] for example in examples])
    if faults := [Problem(message, item.file, item.line) for item, message in repeats]:
        raise InputError(faults)
    if task.original:
        return by_named_original(examples, task.original, unpaired)
    if task.pair_by:
        return by_shared_column(examples, task.pair_by, unpaired)
    if not originals:
        return [row for row in rows if row]
    if len(rows) % len(originals):
        counts = f"{len(rows):,} edits do not divide evenly among {len(originals):,} originals"
        raise InputError(Problem(f"{counts}. Link them with `id` and `original` columns.", tables[0].file))
    return by_position(originals, rows, unpaired)
