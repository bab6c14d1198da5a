"""`pairs compare`."""

from pathlib import Path
from typing import Any

import click

from pairspec.cli import options
from pairspec.cli.report_options import margin, output_options
from pairspec.cli.reporting import check_out, conclude


@click.command("compare")
@click.argument("a")
@click.argument("b")
@options.items
@options.answers
@options.subset
@click.option("--fail-if-worse", is_flag=True, help="Exit 1 if B is worse than A.")
@margin
@output_options
@options.project
def command(
    fail_if_worse: bool, margin: float, output_format: str | None, out: Path | None, full: bool, **given: Any
) -> None:
    """Say whether run B is better than run A.

    Each is a stored run or an answers file. Only the items that both answered are compared, and no model is called.

    \b
    Examples:
      pairs compare tev tev@careful
      pairs compare jev~1 jev --fail-if-worse
      pairs compare old.jsonl new.jsonl
    """
    from pairspec.api.deciding import compare

    check_out(given, out, output_format)
    result = compare(**given)
    if fail_if_worse:
        result.check(margin)
    conclude(result, output_format=output_format, out=out, full=full)
