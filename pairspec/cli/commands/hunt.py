"""`pairs hunt`."""

from pathlib import Path
from typing import Any

import click

from pairspec.cli import options
from pairspec.cli.output import warn
from pairspec.cli.questions import editing_options
from pairspec.cli.reporting import conclude


@click.command("hunt", short_help="Search for where a model fails.")
@click.argument("inputs", nargs=-1, type=options.PATH, metavar="[SPEC]...")
@click.option("-m", "--model", required=True, metavar="MODEL", help="The model to search.")
@click.option("--calls", type=int, default=1000, metavar="N", help="Answers to use, at most.  [default: 1000]")
@click.option("--out", type=options.PATH, metavar="FILE", help="Add the failures to this items file, as pairs.")
@click.option("--only", type=click.Choice(["templates", "edits"]), help="Spend every call on one of the two searches.")
@editing_options
@click.option("--split", type=click.Choice(["dev", "test"]), help="Only this half of the templates and inputs.")
@options.spending
@options.project
@options.output_format("text", "json", "md", "html")
@click.option("--full", is_flag=True, help="Every edit that changed an answer.")
def command(inputs: tuple[Path, ...], yes: bool, output_format: str, full: bool, **given: Any) -> None:
    """Search for where a model fails.

    A spec's templates are searched for weak spots, each given as a rule and confirmed on new draws. Written pairs,
    items and bare inputs are searched for the smallest harmless edit that changes the answer. SPEC defaults to
    ./specs. Every reply is stored, so the same command goes on from where it stopped.

    \b
    Examples:
      pairs hunt specs/returns_policy.yaml -m embed --out found.jsonl
      pairs hunt mail.csv -m tev --max-cost 1 \\
          --type noul --question "Is this message spam?"
    """
    from pairspec.api.hunting import hunt
    from pairspec.cli.progress import TerminalWatcher
    from pairspec.core.text import count

    result = hunt(inputs or "specs", watcher=TerminalWatcher(yes), **given)
    if out := given["out"]:
        pairs = count(len(result.items) // 2, "pair")
        warn(f"{out} holds the {pairs} found." if result.items else f"No failure was found, so {out} was not written.")
    conclude(result, output_format=output_format, full=full)
