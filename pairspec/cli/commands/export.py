"""`pairs export`."""

from typing import Any

import click

from pairspec.cli import options
from pairspec.cli.output import print_json, warn


@click.command("export", short_help="Write items, or a run's answers, to a flat file.")
@options.items
@click.option("-m", "--model", metavar="RUN", help="Write this run's answers instead of the items.")
@click.option(
    "--out", type=options.PATH, required=True, metavar="FILE", help="The file to write. Its extension gives the format."
)
@options.subset
@options.project
@options.output_format("text", "json")
def command(output_format: str, **given: Any) -> None:
    """Write items, or a run's answers, as .jsonl, .json, .csv, .tsv, .xlsx or .yaml.

    Every command reads the items back, and --answers reads the answers.

    \b
    Examples:
      pairs export --out items.xlsx
      pairs export -m tev@keys_only --out answers.csv
    """
    from pairspec.api.exporting import export
    from pairspec.core.text import count, printable

    result = export(**given)
    for note in result.notes:
        warn(note)
    if output_format == "json":
        print_json({"out": str(result.out), "rows": result.rows, "run": result.run, "notes": result.notes})
    else:
        written = f"{count(result.rows, 'answer')} of {result.run}" if result.run else count(result.rows, "item")
        click.echo(printable(f"Wrote {written} to {result.out}."))
