"""`pairs hunt`."""

from pathlib import Path
from typing import Any

import click

from pairspec.cli import options
from pairspec.cli.output import warn
from pairspec.cli.questions import editing_options
from pairspec.cli.reporting import conclude


@click.command("hunt", short_help="Search for where a model fails.")
@click.argument("inputs", nargs=-1, type=options.PATH, metavar="[INPUTS]...")
@click.option("-m", "--model", required=True, metavar="MODEL", help="The model to test.")
@click.option("--calls", type=int, default=1000, metavar="N", help="The most answers to use.  [default: 1000]")
@click.option("--out", type=options.PATH, metavar="FILE", help="Add the failures to this items file, as pairs.")
@click.option("--only", type=click.Choice(["templates", "edits"]), help="Run only one of the two searches.")
@editing_options
@click.option("--split", type=click.Choice(["dev", "test"]), help="Search only this split.")
@options.spending
@options.project
@options.output_format("text", "json", "md", "html")
@click.option("--full", is_flag=True, help="List every edit that changed an answer.")
def command(inputs: tuple[Path, ...], yes: bool, output_format: str, full: bool, **given: Any) -> None:
    """Search for where a model fails.

    INPUTS are specs or items, labelled or not. The default is ./specs, or ./items if there is no ./specs. With
    --question, they are text files or tables of unlabelled inputs.

    In a spec's templates, it looks for weak spots: conditions, such as `age < 16`, where the model is often wrong.
    In all other inputs, it looks for harmless edits, such as typos, that change the answer. Replies are stored, so
    repeating the command resumes the search.

    \b
    Examples:
      pairs hunt specs/returns_policy.yaml -m embed --out found.jsonl
      pairs hunt mail.csv --state body -m tev --max-cost 1 \\
          --type noul --question "Is this message spam?"
    """
    from pairspec.api.hunting import hunt
    from pairspec.cli.progress import TerminalWatcher

    default = "items" if Path("items").exists() and not Path("specs").exists() else "specs"
    result = hunt(inputs or default, watcher=TerminalWatcher(yes), **given)
    if out := given["out"]:
        warn(result.saved_to(str(out)))
    conclude(result, output_format=output_format, full=full)
