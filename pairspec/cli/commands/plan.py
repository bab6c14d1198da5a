"""`pairs plan`."""

from pathlib import Path
from typing import Any

import click

from pairspec.cli import options
from pairspec.cli.report_options import output_options, share
from pairspec.cli.reporting import check_out, conclude


@click.command("plan")
@options.items
@click.option("--gap", type=share, help="The true gap in accuracy to detect between two runs.")
@click.option("--width", type=share, help="The full width wanted for the 95% interval of accuracy.")
@click.option("--power", type=share, default=0.8, show_default=True, help="The chance of detecting the gap.")
@click.option("--accuracy", type=share, help="Assumed accuracy.  [default: 0.9]")
@click.option("--disagreement", type=share, help="Assumed share of items that just one run has right.  [default: 0.1]")
@click.option("--correlation", type=share, help="Assumed correlation between the halves of a pair.  [default: 0.5]")
@options.models
@options.answers
@options.subset
@output_options
@options.project
def command(output_format: str | None, out: Path | None, full: bool, **given: Any) -> None:
    """Say how many pairs a test needs.

    It works from assumptions, or from a pilot of one or two runs on ITEMS. No model is called.

    \b
    Examples:
      pairs plan --gap 0.02
      pairs plan --width 4% -m tev
      pairs plan --gap 2% -m tev -m jev
    """
    from pairspec.api.deciding import plan

    check_out(given, out, output_format)
    conclude(plan(**given), output_format=output_format, out=out, full=full)
