"""Items, or a run's answers, in the format of a file's extension."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from pairspec.api.inputs import DEFAULT_ITEMS, DEFAULT_STORE, ItemSource, item_sources
from pairspec.api.project import ItemSet, Project
from pairspec.core.errors import PairsError
from pairspec.core.files import PathName
from pairspec.core.text import count, listing
from pairspec.items.answers import Run
from pairspec.items.formats.answers import ANSWER_COLUMNS, ANSWER_FIELDS, answer_rows
from pairspec.items.formats.write import check_format, write_items, write_rows
from pairspec.items.item import Item
from pairspec.items.splits import Split


@dataclass(frozen=True, slots=True, kw_only=True)
class Exported:
    out: Path
    rows: int
    run: str | None
    """The run whose answers were written, or None for items."""
    notes: list[str]


def export(
    items: ItemSource = DEFAULT_ITEMS,
    *,
    out: PathName,
    model: str | None = None,
    split: Split | None = None,
    limit: int | None = None,
    store: PathName = DEFAULT_STORE,
    config: PathName | None = None,
    encoding: str | None = None,
) -> Exported:
    """Write the items, or the stored answers of the run named `model`, so that they read back unchanged."""
    project, destination, sources = Project(store, config, split, limit, encoding), Path(out), item_sources(items)
    paths = [Path(source) for source in sources if isinstance(source, str | PathLike)]
    check_format(destination)
    project.check_output(destination, "items" if model is None else "exported answers", paths)
    if destination.exists() and Path(DEFAULT_ITEMS).resolve() in destination.resolve().parents:
        raise PairsError(f"{destination} is among the project's items. Choose another file to write, or delete it.")
    _, chosen, item_notes = project.load(sources)
    notes = [
        f"{destination} is inside {path}, where later commands will read it as items. Move it."
        for path in paths
        if path.resolve() in destination.resolve().parents
    ] + item_notes
    if model is None:
        write_items(chosen, destination)
        return Exported(out=destination, rows=len(chosen), run=None, notes=notes)
    return _export_answers(project, chosen, model, destination, notes)


def _export_answers(project: Project, items: Sequence[Item], model: str, out: Path, notes: list[str]) -> Exported:
    from pairspec.api.gathering import gather

    run_set = gather(replace(project, split=None), ItemSet(items, items, []), [model])
    # `gather` splits a run by served version. Join the parts again; the `model` column records each version.
    answers = {item_id: answer for run in run_set.runs for item_id, answer in run.answers.items()}
    rows = list(answer_rows(Run(name=model, model=model, answers=answers), items))
    if not rows:
        raise PairsError(f"'{model}' has no stored answers for these items. Get them with `pairs run`.")
    if missing := [item.id for item in items if item.id not in answers]:
        notes.append(f"'{model}' has no answer for {count(len(missing), 'item')}: {listing(missing, 5)}.")
    write_rows(rows, out, ANSWER_FIELDS, ANSWER_COLUMNS)
    return Exported(out=out, rows=len(rows), run=model, notes=[*run_set.notes, *notes])
