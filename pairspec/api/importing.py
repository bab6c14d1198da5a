"""`import`: turns a labelled table or data set into items."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from os import fspath
from pathlib import Path
from typing import Any

from pairspec.core.errors import InputError, PairsError, Problem
from pairspec.core.files import PathName
from pairspec.core.text import listing, shorten
from pairspec.items.checks import IndexedItems, check_items, duplicate_id
from pairspec.items.formats.columns import Columns
from pairspec.items.formats.guessing import as_flags, import_command, likely_settings, nested_edits
from pairspec.items.formats.overwriting import check_output
from pairspec.items.formats.paths import leaves
from pairspec.items.formats.previous import remember_dev, with_neighbours
from pairspec.items.formats.split_record import is_in_items, read_project, record_splits
from pairspec.items.formats.write import check_format, write_items
from pairspec.items.importing.alignment import out_of_step
from pairspec.items.importing.convert import Converter, Example, slug, states_in
from pairspec.items.importing.datasets import HUB_PREFIX, IN_MEMORY, DataSource, is_data_set, read_table, source_name
from pairspec.items.importing.labelling import labels_found
from pairspec.items.importing.linking import (
    Versions,
    by_named_original,
    by_position,
    by_shared_column,
    link,
    without_bad_rows,
)
from pairspec.items.importing.parts import Selection, read_parts
from pairspec.items.importing.restating import restated
from pairspec.items.importing.shaping import Expression, Shaper, capped
from pairspec.items.importing.table import DataSetPart, RawTable, ShapedTable
from pairspec.items.importing.task import Task, find_task, load_task
from pairspec.items.item import Item
from pairspec.items.splits import Previous, assign_splits, marked_split, sample, split_violations

_NEEDED = ("state", "label", "question")
_STANDS_FOR = {"question_column": "question", "gold": "label"}


@dataclass(frozen=True, slots=True, kw_only=True)
class Imported:
    items: list[Item]
    rows: int
    """Rows that were read."""
    filtered: int
    """How many of those rows the task's `where` and `cap` left out."""
    labels: dict[str, int]
    """How often each label appears in the rows that were kept, commonest first."""
    unpaired: list[Problem]
    """The rows that were imported unpaired, each with the reason."""
    skipped: list[Problem]
    """Rows that `skip_invalid` left out."""
    warnings: list[Problem]
    out: Path | None


def import_items(
    source: DataSource | None = None,
    task: PathName | None = None,
    *,
    out: PathName | None = None,
    originals: DataSource | None = None,
    subset: str | None = None,
    split: str | None = None,
    limit: int | None = None,
    dev: int | None = None,
    skip_invalid: bool = False,
    force: bool = False,
    encoding: str | None = None,
    progress: Callable[[str], object] = lambda _line: None,
    **settings: Any,
) -> Imported:
    """Import items from a file, a data frame, dicts, a data set folder, or `hf:OWNER/NAME` with `subset` and `split`.

    `task` is a task file or the name of a shipped task. `settings` are task file keys, and override the file. With no
    `source`, the task's own data set is fetched: all its test rows, and `dev` rows from its dev splits.

    With `originals`, the rows of `source` are edits of the rows in that file. `limit` keeps a seeded sample of rows,
    each with its edits. `encoding` is for a CSV or TSV file that is not Unicode.

    `out` is a file or folder to write to. An existing file is replaced only with `force`, and its rows then keep their
    ids and splits.
    """
    if (limit is not None and limit < 1) or (dev is not None and dev < 0):
        raise PairsError("`limit` must be at least 1, and `dev` at least 0. Correct the number, or leave it out.")
    if source is None and task is None:
        raise PairsError("There is nothing to import. Name a file, or a data set with --task.")
    if source is not None and task is None and (missing := _missing_settings(settings)):
        raise PairsError(_ask_for(missing, read_table(source, Columns(), [], subset, split, encoding)))
    task_file = None if task is None else find_task(fspath(task))
    plan = load_task(task_file, settings)
    own_copy = source is not None
    if source is None:
        if plan.source is None:
            raise PairsError(f"The task '{task}' has no `source` to fetch. Name the file to import.")
        source = HUB_PREFIX + plan.source.name
    sources = [source_name(source), *([] if originals is None else [source_name(originals)])]
    hub = plan.source if is_data_set(sources[0]) else None
    _check_links(plan, originals is not None)
    if dev and not hub:
        raise PairsError("--dev takes rows from a data set whose task has a `source`. Leave it out.")
    stem = "" if sources[0] == IN_MEMORY else Path(sources[0].removeprefix(HUB_PREFIX)).stem
    data_set = (task_file.stem if task_file else plan.family or stem) or "data"
    name = plan.family or data_set
    destination = None if out is None else destination_of(Path(out), name)
    if destination:
        check_format(destination)
        check_output(destination, "items", [*map(Path, sources), *filter(None, [task_file])])
        if destination.exists() and not force:
            raise PairsError(f"{destination} exists. Replace it with --force, or choose another with --out.")

    try:
        shapers = [Shaper(plan, data_set, _compile_expression, links=not at) for at in range(len(sources))]
    except ValueError as error:
        raise PairsError(f"{task_file}: {error}" if task_file else str(error)) from None
    problems: list[Problem] = []
    if hub:
        chosen = Selection(sources[0], own_copy, subset, split, with_dev=bool(dev))
        read = list(read_parts(hub, chosen, shapers[0].columns, progress))
    else:
        read = [read_table(source, shapers[0].columns, problems, subset, split, encoding)]
    own_count = len(read)
    if originals is not None:
        read.append(
            read_table(originals, shapers[1].columns, problems, encoding=encoding)._replace(
                part=DataSetPart(prefix="o")
            )
        )
    if problems and (plan.alternating or (originals is not None and not plan.original)):
        raise InputError(problems)  # A row that cannot be read would shift all that follow.
    for table in read:
        if not table.rows:
            raise InputError([*problems, Problem("no rows found. Check the file.", table.file)])
    own = [shapers[0].shape(table) for table in read[:own_count]]
    apart = [shapers[1].shape(table) for table in read[own_count:]]
    rows = sum(len(table.rows) for table in read)
    filtered = rows - sum(len({row.place for row in table.rows}) for table in (*own, *apart))
    if not any(table.rows for table in own):
        raise InputError(Problem("no row meets the task's `where`. Check the condition, and the split.", sources[0]))
    if dev:
        for_dev = [table for table in own if not table.part.scored]
        own = [*(table for table in own if table.part.scored), *capped(for_dev, data_set, dev)]

    previous, replaced = _earlier_items(plan, own, apart, destination, Path(out or ""))
    try:
        converter = Converter(plan, name, data_set, [*own, *apart], replaced)
    except ValueError as error:
        raise InputError(Problem(str(error), sources[0])) from None
    unpaired: list[Problem] = []
    linked = _versions(converter, own, apart, problems, unpaired)
    sets = [kept for versions in linked for kept in without_bad_rows(versions, problems, unpaired)]
    for notes in (problems, unpaired):
        notes.sort(key=lambda note: (note.file, note.line or 0))
    if problems and not (skip_invalid and sets):
        remedy = "Correct these rows, or leave them out with --skip-invalid." if sets else "Correct these rows."
        refusal = InputError(problems)
        refusal.args = (f"{refusal}\n{labels_found(converter.found)}\nNothing was imported. {remedy}",)
        raise refusal
    items = list(link(sets if limit is None else _sampled(sets, limit, spare_dev=bool(dev))))
    check_items(items, [Problem(message, item.file, item.line) for item, message in split_violations(items)])
    items, moved = assign_splits(items, previous)
    if destination:
        remember_dev(previous, items, [destination])
        moved += [] if is_in_items(destination) else record_splits(items)
        write_items(items, destination)
    return Imported(
        items=items,
        rows=rows,
        filtered=filtered,
        labels=converter.found,
        unpaired=unpaired,
        skipped=problems,
        warnings=[*moved, *_edits_passed_over(plan, read[0])],
        out=destination,
    )


def _missing_settings(settings: Mapping[str, Any]) -> list[str]:
    given = {_STANDS_FOR.get(name, name) for name, value in settings.items() if value}
    given |= {"label", "question"} if "questions" in given else set()
    return [name for name in _NEEDED if name not in given]


def _earlier_items(
    plan: Task, own: list[ShapedTable], apart: list[ShapedTable], destination: Path | None, out: Path
) -> tuple[Previous, list[Item]]:
    """The earlier items whose splits must be kept, and those of them that this import replaces."""
    # If every row comes with a split, the other files need not be read for earlier splits.
    marked = all("split" in table.part.fields for table in own)
    if destination is None:
        return read_project(with_items=not marked), []
    places = [destination] if marked else [*with_neighbours(destination), out]
    previous = read_project(places, replaced=destination, with_items=not marked)
    file = str(destination)
    replaced = restated([item for item in previous.items if item.file == file], states_in(plan, [*own, *apart]))
    return previous._replace(items=[*replaced, *(item for item in previous.items if item.file != file)]), replaced


def _compile_expression(source: str, widths: Mapping[str, int], condition: bool) -> Expression:
    from pairspec.spec.column_expressions import compile_expression  # Jinja is slow to import, and few tasks need it.

    return compile_expression(source, widths, condition)


def _check_links(plan: Task, with_originals: bool) -> None:
    if with_originals and (plan.pair_by or plan.alternating or plan.edited_state):
        raise PairsError("A file of originals is linked by `original` or by order. Leave the other link out.")
    if with_originals and (plan.cap or (plan.where and not plan.original)):
        raise PairsError("`where` and `cap` could separate edits from their originals. Use --limit instead.")


def _sampled(sets: list[Versions], limit: int, spare_dev: bool) -> list[Versions]:
    """A sample of `limit` source rows, each with all its edits and list entries. `spare_dev` keeps every dev row."""
    spared = [spare_dev and marked_split(original.items[0]) == "dev" for original, *_ in sets]
    rows = {original.row_id: original.items[0] for (original, *_), spare in zip(sets, spared, strict=True) if not spare}
    drawn = {item.id for item in sample(list(rows.values()), limit)}
    return [each for each, spare in zip(sets, spared, strict=True) if spare or rows[each[0].row_id].id in drawn]


def _edits_passed_over(plan: Task, table: RawTable) -> list[Problem]:
    found = {} if plan.each else nested_edits((row for _, row in table.rows), plan.state_columns[0], plan.label)
    message = (
        f"'{found.get('each')}' seems to hold edits, which were not imported. To pair them, add: {as_flags(found)}"
    )
    return [Problem(message, table.file)] if found else []


def _ask_for(missing: list[str], table: RawTable) -> str:
    rows = [row for _, row in table.rows]
    names = listing((shorten(name, 60) for name in dict.fromkeys(name for row in rows for name, _ in leaves(row))), 40)
    likely = {name: value for name, value in ({"label": "COLUMN"} | likely_settings(rows)).items() if name in missing}
    if table.file == IN_MEMORY:
        wanted, example = missing, "add: " + ", ".join(f"{name}={value!r}" for name, value in likely.items())
    else:
        wanted = [f"--{name}" for name in missing]
        example = f"run:\n  {import_command(table.file, rows)}" if len(missing) == 3 else f"add:\n  {as_flags(likely)}"
    columns = f"{table.file} has the columns: {names}." if rows else f"{table.file} has no rows."
    columns += " If it has no labels yet, add --unlabelled." * ("--label" in wanted)
    return f"Missing {', '.join(wanted)}.\n{columns}\nCheck this guess, and {example}"


def destination_of(out: Path, name: str) -> Path:
    return out / f"{slug(name)}.yaml" if out.is_dir() or not out.suffix else out


def _versions(
    converter: Converter,
    own: list[ShapedTable],
    apart: list[ShapedTable],
    problems: list[Problem],
    unpaired: list[Problem],
) -> list[Versions]:
    """`apart` is a separate file of originals, if there is one."""
    task = converter.task
    parts = [list(converter.examples(table, problems)) for table in own]
    originals = [row[0] for table in apart for row in converter.examples(table, problems)]
    examples = [example for rows in parts for row in rows for example in row]
    repeats = duplicate_id(IndexedItems([item for example in (*originals, *examples) for item in example.items[:1]]))
    if faults := [Problem(message, item.file, item.line) for item, message in repeats]:
        raise InputError(faults)
    return [
        versions
        for table, rows in zip(own, parts, strict=True)
        for versions in _linked(task, table, rows, originals, unpaired)
    ]


def _linked(
    task: Task, table: ShapedTable, rows: list[Versions], originals: list[Example], unpaired: list[Problem]
) -> list[Versions]:
    own = [example for row in rows for example in row]
    if task.original:
        return by_named_original([*originals, *own], task.original, unpaired, table.part.prefix)
    if task.pair_by:
        return by_shared_column(own, task.pair_by, unpaired)
    if task.alternating:
        sets = by_position(own[::2], own[1::2])
        uneven = len(own) % 2 and f"{len(own):,} rows cannot alternate. Find the one without a partner."
    elif originals:
        sets = by_position(originals, own)
        counts = f"{len(own):,} edits do not divide evenly among {len(originals):,} originals"
        uneven = len(own) % len(originals) and f"{counts}. Link them with `id` and `original` columns."
    else:
        sets, uneven = rows, 0
    # Edits that are nested inside their original's row cannot be misaligned.
    slips = [] if task.in_step or task.each else out_of_step(sets)
    if faults := [*([Problem(str(uneven), table.file)] if uneven else []), *slips]:
        raise InputError(faults)
    return sets
