"""`pairs draft`."""

import sys
from pathlib import Path
from typing import Any

import click

from pairspec.cli import options
from pairspec.cli.output import EXIT_INCOMPLETE, print_json, warn
from pairspec.cli.questions import column_option, question_options


@click.command("draft")
@click.argument("spec", type=options.PATH)
@click.option("-m", "--model", required=True, metavar="MODEL", help="The chat model that writes the pairs.")
@click.option("-n", "n", type=click.IntRange(min=1), default=10, metavar="N", help="Pairs to add.  [default: 10]")
@click.option(
    "--checker",
    metavar="MODEL",
    help="The model that checks each draft, without seeing its labels.  [default: the writer]",
)
@click.option(
    "--against",
    metavar="MODEL",
    help="Aim at this model's mistakes on the dev split, and keep only the pairs that it fails.",
)
@click.option(
    "--expect",
    type=click.Choice(["flip", "same"]),
    default="flip",
    help="Whether each edit must change the answer (flip) or leave it alone (same).  [default: flip]",
)
@question_options("The question, if SPEC is new or asks a different one.")
@click.option("--inputs", type=options.PATH, metavar="FILE", help="Your own inputs to edit: one a line, or a table.")
@column_option
@click.option("--mask", is_flag=True, help="Mask personal data in --inputs. By default, such inputs are left out.")
@click.option(
    "--rounds",
    type=click.IntRange(min=1),
    default=5,
    metavar="N",
    help="The most rounds of drafting for each 20 pairs.  [default: 5]",
)
@click.option("--max-cost", type=click.FloatRange(min=0), metavar="USD", help="Spend no more than this.  [default: 2]")
@options.pacing
@options.project
@options.output_format("text", "json")
def command(spec: Path, output_format: str, **settings: Any) -> None:
    """Have a model write new pairs into a spec.

    The model is asked for the answers and kinds of edit that the spec covers least. A draft is kept if it passes the
    lint rules and the checker agrees with both of its labels. Exits with 3 if fewer than N drafts were kept.

    \b
    Examples:
      pairs draft specs/returns.yaml -m anthropic:claude-sonnet-5-6 -n 20
      pairs draft specs/returns.yaml -m anthropic:claude-sonnet-5-6 --against tev
      pairs draft specs/spam.yaml -m openai:gpt-6-sol --inputs mail.csv \\
          --type noul --question "Is this message spam?"
    """
    from pairspec.api.drafting import draft
    from pairspec.authoring.drafting.rounds import spent
    from pairspec.cli.progress import TerminalWatcher
    from pairspec.core.text import count, printable

    class RoundWatcher(TerminalWatcher):
        def planned(self, forecasts: object) -> None:
            """Print no forecast, since each round prints its own progress line."""

    result = draft(spec, watcher=RoundWatcher(), **settings)
    for note in result.notes:
        warn(note)
    if output_format == "json":
        print_json(result)
    else:
        added = count(result.wanted, "draft") if result.complete else f"{len(result.added)} of {result.wanted} drafts"
        lines = [f"Added {added} to {spec}; {spent(result.spend)}."]
        if result.rejected:
            lines.append(f"Rejected: {', '.join(f'{times} {rule}' for rule, times in result.rejected.items())}.")
        if result.added:
            lines.append("Accept or reject them with `pairs review`. `pairs generate` turns them into items.")
        click.echo(printable("\n".join(lines)))
    if not result.complete:
        sys.exit(EXIT_INCOMPLETE)
