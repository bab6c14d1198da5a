"""`pairs import`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from pairspec.cli import options
from pairspec.cli.output import print_json, warn


def _assignments(_context: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    parts = [entry.partition("=") for entry in given]
    if len({name for name, _, _ in parts}) < len(parts):
        raise click.BadParameter("a name is given twice. Keep one.", param=parameter)
    return {name.strip(): value for name, _, value in parts}


def _options(context: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> str | dict[str, str]:
    # No question has one option, so a lone value is a list: `a,b` or `a|b`.
    return given[0] if len(given) == 1 and "=" not in given[0] else _assignments(context, parameter, given)


def _column(name: str, help: str, multiple: bool = False) -> Callable[[options.Command], options.Command]:
    return click.option(name, metavar="COLUMN", multiple=multiple, help=help)


@click.command("import", short_help="Turn a labelled table or data set into items.")
@click.argument("source", metavar="FILE")
@click.option("--task", metavar="FILE|NAME", help="A task file, or a shipped task. Flags override it.")
@_column("--state", "The input. Repeat it for a JSON object.", multiple=True)
@_column("--label", "The right answer.")
@click.option("--question", metavar="TEXT", help="The question for every row.")
@_column("--question-column", "Each row's own question.")
@click.option("--type", type=click.Choice(["choice", "noul", "score"]), help="The question's type.  [default: choice]")
@click.option(
    "--option",
    "options",
    multiple=True,
    metavar="KEY[=TEXT]",
    callback=_options,
    help="An option and its description, repeated; or A,B,C.  [default: the labels found]",
)
@_column("--choices", "Each row's own options: a list, or repeated.", multiple=True)
@click.option(
    "--label-name", "labels", multiple=True, metavar="VALUE=KEY", callback=_assignments, help="What a label stands for."
)
@click.option("--numbered-from", type=int, metavar="N", help="Labels are option numbers, starting at N.")
@click.option("--multi-label", is_flag=True, default=None, help="A row lists all the labels that apply.")
@click.option("--score-range", type=(float, float), metavar="LOW HIGH", help="Labels are ratings in this range.")
@_column("--id", "The row's id.")
@click.option("--family", metavar="NAME", help="[default: the task's or the file's name]")
@_column("--family-column", "Each row's own family.")
@_column("--keep", "Keep this as a field; repeatable.", multiple=True)
@_column("--pair-by", "Rows that share this are an original and its edits.")
@click.option("--alternating", is_flag=True, default=None, help="Each original is followed by its one edit.")
@_column("--edited-state", "An edit in the same row.", multiple=True)
@_column("--edited-label", "That edit's right answer.")
@_column("--original", "The id of the row that this one edits.")
@click.option("--originals", type=options.PATH, metavar="FILE", help="The rows that those in FILE are edits of.")
@click.option("--subset", metavar="NAME", help="A data set's configuration.")
@click.option("--split", metavar="NAME", help="A data set's split.")
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="A seeded sample of N rows, with their edits.")
@click.option("--skip-invalid", is_flag=True, help="List bad rows and go on without them.")
@click.option("--out", type=options.PATH, default="items", show_default=True, help="A file or a folder.")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
@options.encoding
@options.output_format("text", "json")
def command(source: str, output_format: str, out: Path, **given: Any) -> None:
    """Turn a labelled table or data set into items.

    FILE is CSV, TSV, xlsx, JSON, JSON Lines, YAML or Parquet, a data set's folder, or hf:OWNER/NAME.
    Shipped tasks: anli, banking77, belebele, boolq, cad-nli, cad-sentiment, goemotions, imdb, mmlu, sst2, stsb.

    \b
    Examples:
      pairs import tickets.csv --state text --label team --question "Which team?"
      pairs import dev.parquet --task boolq --limit 500
    """
    from pairspec.api.importing import import_items
    from pairspec.core.errors import InputError
    from pairspec.core.text import count, printable
    from pairspec.items.importing.convert import labels_found
    from pairspec.items.item import pair_up

    settings = {name: value for name, value in given.items() if value not in (None, (), {})}
    result = import_items(source, out=out, **settings)
    items, pairs = len(result.items), len(pair_up(result.items))
    for notes, outcome in ((result.skipped, "left out"), (result.unpaired, "kept unpaired")):
        if notes:
            rows = count(len({(note.file, note.line) for note in notes}), "row")
            warn(f"{InputError(notes)}\n{rows} {outcome}.")
    if result.warnings:
        warn(str(InputError(result.warnings)))
    if not (pairs or result.unpaired):
        warn(
            "No pairs were made. If the data has them, say how: --pair-by, --alternating, --edited-state or --original."
        )
    if output_format == "json":
        counts = {"out": str(result.out), "rows": result.rows, "items": items, "pairs": pairs}
        print_json(counts | {"labels": result.labels, "unpaired": result.unpaired, "skipped": result.skipped})
    else:
        made = f"{count(items, 'item')} ({count(pairs, 'pair')}, {items - 2 * pairs:,} unpaired)"
        if agreeing := sum(pair.a.expect == "same" for pair in pair_up(result.items)):
            warn(f"{count(agreeing, 'edit')} kept the label, so such pairs are marked `expect: same`.")
        click.echo(printable(f"Wrote {made} from {count(result.rows, 'row')} to {result.out}."))
        click.echo(printable(labels_found(result.labels)))
