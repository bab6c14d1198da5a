"""`pairs cascade`."""

from pathlib import Path
from typing import Any

import click

from pairspec.cli import options
from pairspec.cli.report_options import output_options, share
from pairspec.cli.reporting import check_out, conclude


@click.command("cascade")
@click.argument("cheap")
@click.argument("strong")
@options.items
@click.option(
    "--route",
    type=click.Choice(["confidence", "answer"]),
    help="Route by CHEAP's confidence, or by its answer.  [default: confidence, if CHEAP gives probabilities]",
)
@click.option(
    "--tolerance",
    type=share,
    help="How far accuracy may fall below STRONG's.  [default: 0.01; if pairs.yaml has `mistake_costs`, the rule "
    "minimises cost instead]",
)
@click.option("--max-escalated", type=share, default=1.0, help="Pass on at most this share of items.")
@click.option(
    "--folds", type=click.IntRange(2, 100), default=5, metavar="N", help="Cross-validation folds.  [default: 5]"
)
@options.answers
@options.subset
@output_options
@options.project
def command(output_format: str | None, out: Path | None, full: bool, **given: Any) -> None:
    """Find when to pass CHEAP's answers on to STRONG.

    Each is a stored run or an answers file. The accuracy shown is cross-validated, and no model is called.

    \b
    Example:
      pairs cascade tev jev --max-escalated 20%
    """
    from pairspec.api.deciding import cascade

    check_out(given, out, output_format)
    conclude(cascade(**given), output_format=output_format, out=out, full=full)
