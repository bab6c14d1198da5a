"""`pairs report`."""

from typing import Any

import click

from pairspec.cli import options
from pairspec.cli.report_options import SHOWING, report_options
from pairspec.cli.reporting import check_out, finish


@click.command("report")
@options.items
@options.models
@options.variants
@options.answers
@options.subset
@report_options
@options.project
def command(**given: Any) -> None:
    """Score stored answers, without calling any model.

    With no -m and no --answers, it scores every stored run. It exits 1 if a gate is missed, and 3 if a run has items
    never asked or calls that failed.

    \b
    Examples:
      pairs report --out report.html
      pairs report --answers mine.jsonl --require pair_accuracy=0.9
    """
    from pairspec.api.reporting import make_report

    showing = {name: given.pop(name) for name in SHOWING}
    check_out(given, showing["out"], showing["output_format"])
    finish(make_report(**given), **showing)
