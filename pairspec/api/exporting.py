"""Items, or a run's answers, in the format of a file's extension."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from pairspec.api.inputs import DEFAULT_ITEMS, DEFAULT_STORE, ItemSource, PathName, item_sources, load
from pairspec.config import CONFIG_FILE
from pairspec.items.answerfile import ANSWER_COLUMNS, ANSWER_FIELDS, answer_rows
from pairspec.items.answers import Run
from pairspec.items.errors import PairsError
from pairspec.items.item import Item
from pairspec.items.read import find_files
from pairspec.items.subset import Split
from pairspec.items.text import count, listing
from pairspec.items.write import check_destination, write_items, write_rows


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
) -> Exported:
    """Write the items, or the stored answers of the run named `model`, so that they read back unchanged."""
    destination, sources = Path(out), item_sources(items)
    paths = [Path(source) for source in sources if isinstance(source, str | PathLike)]
    check_destination(destination, [*find_files(paths), Path(config or CONFIG_FILE)])
    chosen = load(sources, split=split, limit=limit)
    notes = [
        f"{destination} is inside {path}, where later commands will read it as items. Move it."
        for path in paths
        if path.resolve() in destination.resolve().parents
    ]
    if model is None:
        write_items(chosen, destination)
        return Exported(out=destination, rows=len(chosen), run=None, notes=notes)
    return _export_answers(chosen, model, destination, store, config, notes)


def _export_answers(
    items: list[Item], model: str, out: Path, store: PathName, config: PathName | None, notes: list[str]
) -> Exported:
    from pairspec.api.evidence import gather

    evidence = gather(items, models=[model], store=store, config=config)
    # A run that two served versions answered comes in parts. The `model` column keeps them apart.
    answers = {item_id: answer for run in evidence.runs for item_id, answer in run.answers.items()}
    rows = list(answer_rows(Run(name=model, model=model, answers=answers), items))
    if not rows:
        raise PairsError(f"'{model}' has no stored answers for these items. Get them with `pairs run`.")
    if missing := [item.id for item in items if item.id not in answers]:
        notes.append(f"'{model}' has no answer for {count(len(missing), 'item')}: {listing(missing, 5)}.")
    write_rows(rows, out, ANSWER_FIELDS, ANSWER_COLUMNS)
    return Exported(out=out, rows=len(rows), run=model, notes=[*evidence.notes, *notes])
