"""`pairs import`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pairspec.cli import options
from pairspec.cli.output import EXIT_INCOMPLETE, print_json, warn
from pairspec.cli.questions import key_values
from pairspec.cli.unlabelled import run_unlabelled_import

if TYPE_CHECKING:
    from pairspec.api.importing import Imported


def _options(context: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> str | dict[str, str]:
    # A question has at least two options, so a single value must be a list: `a,b` or `a|b`.
    return given[0] if len(given) == 1 and "=" not in given[0] else key_values(context, parameter, given)


def _column(name: str, help: str, multiple: bool = False) -> Callable[[options.Command], options.Command]:
    return click.option(name, metavar="COLUMN", multiple=multiple, help=help)


@click.command("import", short_help="Turn a table or a data set into items.")
@click.argument("source", metavar="[FILE]", required=False)
@click.option(
    "--task", metavar="FILE|NAME|all", help="A task file, a bundled task, or `all`. Other flags override its settings."
)
@_column("--state", "The column of inputs. Repeat it to make each input a JSON object.", multiple=True)
@_column("--label", "The column of right answers.")
@click.option("--gold", metavar="KEY", help="The right answer, if it is the same in every row.")
@click.option("--unlabelled", is_flag=True, help="Keep rows that have no label, for `pairs review` to label.")
@click.option("--question", metavar="TEXT", help="The question for every row.")
@_column("--question-column", "The column of questions, if they differ by row.")
@click.option("--type", type=click.Choice(["choice", "noul", "score"]), help="The question's type.  [default: choice]")
@click.option(
    "--option",
    "options",
    multiple=True,
    metavar="KEY[=TEXT]",
    callback=_options,
    help="A possible answer and its description; repeatable. Or list them as A,B,C.  [default: the labels found]",
)
@_column(
    "--choices", "A column that lists each row's options. Or repeat it, with one column for each option.", multiple=True
)
@click.option(
    "--label-name",
    "labels",
    multiple=True,
    metavar="VALUE=KEY",
    callback=key_values,
    help="Read the label VALUE as the option KEY; repeatable.",
)
@click.option("--numbered-from", type=int, metavar="N", help="Labels are option numbers, starting at N.")
@click.option("--multi-label", is_flag=True, default=None, help="A row lists all the labels that apply.")
@click.option(
    "--right-answers",
    type=click.Choice(["listed", "scored"]),
    help="Several options can be right. The label either lists them or gives each option a score.",
)
@click.option("--score-range", type=(float, float), metavar="LOW HIGH", help="Labels are ratings in this range.")
@click.option(
    "--partial-range", is_flag=True, default=None, help="Accept ratings that cover only part of --score-range."
)
@_column("--each", "Make an item for each entry of this list column; repeatable.", multiple=True)
@click.option("--where", metavar="CONDITION", help="Keep only the rows that meet this condition.")
@_column("--id", "The column of ids.")
@click.option("--family", metavar="NAME", help="The family of every row.  [default: the task's or the file's name]")
@_column("--family-column", "The column of families, if they differ by row.")
@_column("--keep", "Keep this column as a field; repeatable.", multiple=True)
@_column("--pair-by", "Rows with the same value here are an original and its edits.")
@click.option("--alternating", is_flag=True, default=None, help="Each original is followed by its one edit.")
@_column("--edited-state", "The column of edited inputs, if each is in its original's row.", multiple=True)
@_column("--edited-label", "The column of the edited inputs' right answers.")
@click.option(
    "--edited-gold", metavar="KEY", help="The right answer of every edited input, if they all have the same one."
)
@_column("--original", "The column that gives the id of each edit's original.")
@click.option(
    "--originals", type=options.PATH, metavar="FILE", help="A separate file that holds the originals of the edits."
)
@click.option(
    "--in-step",
    is_flag=True,
    default=None,
    help="Pair rows by their order, even if an edit looks more like another row.",
)
@click.option("--subset", metavar="NAME", help="A data set's configuration.")
@click.option("--split", metavar="NAME", help="A data set's split.  [default: the task's test splits]")
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="A seeded sample of N rows, with their edits.")
@click.option("--dev", type=click.IntRange(min=1), metavar="N", help="Add N rows of the task's dev splits.")
@click.option("--skip-invalid", is_flag=True, help="List bad rows and go on without them.")
@click.option("--out", type=options.PATH, default="items", show_default=True, help="A file or a folder.")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
@options.encoding
@options.output_format("text", "json")
def command(source: str | None, output_format: str, out: Path, unlabelled: bool, **given: Any) -> None:
    """Turn a table or a data set into items.

    FILE is CSV, TSV, xlsx, JSON, JSON Lines, YAML or Parquet, a data set's folder, or hf:OWNER/NAME. Without it, the
    task's data set is fetched from the Hugging Face hub. A COLUMN may be a path, such as messages.0.content.

    \b
    Bundled tasks; `all` imports the first 37:
      ag-news imdb rotten-tomatoes sst2 emotion financial-phrasebank sms-spam
      language-id goemotions banking77 clinc150 sib200 anli afrixnli paws
      llm-aggrefact boolq belebele pubmedqa mmlu ceval bigbench hellaswag
      winogrande arc commonsenseqa art toxigen openai-moderation toxicchat
      prompt-injections agb-de unfair-tos stsb sst5 summeval helpsteer2
      cad-nli cad-sentiment

    \b
    Examples:
      pairs import tickets.csv --state text --label team --question "Which team?"
      pairs import inbox.csv --unlabelled --state body --question Spam? --type noul
      pairs import dev.parquet --task boolq --limit 500
      pairs import --task all --limit 100
    """
    from pairspec.api.importing import import_items
    from pairspec.core.text import printable
    from pairspec.items.importing.labelling import labels_found

    settings = {name: value for name, value in given.items() if value not in (None, (), {})}
    if unlabelled:
        if source is None:
            raise click.UsageError("--unlabelled imports a file. Name it.")
        run_unlabelled_import(source, out, settings, output_format)
        return
    if settings.get("task") == "all":
        _benchmark(source, out, output_format, settings)
        return
    result = import_items(source, out=out, progress=warn, **settings)
    counts = _counts(result)
    _warn_of(result)
    if not (counts["pairs"] or result.unpaired or "data_set" in result.items[0].extra):
        warn(
            "No pairs were made. If the data has them, say how: --pair-by, --alternating, --edited-state or --original."
        )
    if output_format == "json":
        print_json(counts)
    else:
        click.echo(printable(_wrote(counts)))
        click.echo(printable(labels_found(result.labels)))


def _benchmark(mirror: str | None, out: Path, output_format: str, settings: dict[str, Any]) -> None:
    from pairspec.api.benchmark import import_benchmark
    from pairspec.core.text import count, printable

    if others := settings.keys() - {"task", "limit", "dev", "skip_invalid", "force"}:
        raise click.UsageError(f"{_flag(min(others))} does not go with --task all. Import that data set by its name.")
    del settings["task"]
    imported, kept, failed = {}, {}, {}
    for outcome in import_benchmark(mirror, out=out, progress=warn, **settings):
        if outcome.imported:
            _warn_of(outcome.imported)
            imported[outcome.task] = _counts(outcome.imported)
            if output_format == "text":
                click.echo(printable(_wrote(imported[outcome.task])))
        elif outcome.error:
            failed[outcome.task] = outcome.error
            warn(outcome.error)
        else:
            kept[outcome.task] = str(outcome.out)
            warn(f"{outcome.out} exists, and was kept. --force replaces it.")
    if output_format == "json":
        print_json({"imported": imported, "kept": kept, "failed": failed})
    else:
        click.echo(f"Imported {count(len(imported), 'data set')}, kept {len(kept)} and could not import {len(failed)}.")
    if failed:
        warn(f"Missing: {', '.join(failed)}. Run the same command to try these again.")
        raise click.exceptions.Exit(EXIT_INCOMPLETE)


def _flag(name: str) -> str:
    return next(parameter.opts[0] for parameter in command.params if parameter.name == name)


def _counts(result: "Imported") -> dict[str, Any]:
    from pairspec.items.item import pair_up

    counts = {"out": str(result.out), "rows": result.rows, "items": len(result.items)}
    counts |= {"pairs": len(pair_up(result.items))} | ({"filtered": result.filtered} if result.filtered else {})
    return counts | {"labels": result.labels, "unpaired": result.unpaired, "skipped": result.skipped}


def _wrote(counts: dict[str, Any]) -> str:
    from pairspec.core.text import count

    items, pairs = counts["items"], counts["pairs"]
    made = f"{count(items, 'item')} ({count(pairs, 'pair')}, {items - 2 * pairs:,} unpaired)"
    return f"Wrote {made} from {count(counts['rows'], 'row')} to {counts['out']}."


def _warn_of(result: "Imported") -> None:
    from pairspec.core.errors import InputError
    from pairspec.core.text import count
    from pairspec.items.item import pair_up

    for notes, outcome in ((result.skipped, "left out"), (result.unpaired, "kept unpaired")):
        if notes:
            rows = count(len({(note.file, note.line) for note in notes}), "row")
            warn(f"{InputError(notes)}\n{rows} {outcome}.")
    if result.filtered:
        warn(f"{count(result.filtered, 'row')} left out by the task's `where` or `cap`.")
    if result.warnings:
        warn(str(InputError(result.warnings)))
    if agreeing := sum(pair.a.expect == "same" for pair in pair_up(result.items)):
        warn(f"{count(agreeing, 'edit')} kept the label, so such pairs are marked `expect: same`.")
