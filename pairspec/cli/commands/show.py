"""`pairs show`."""

from typing import Any

import click

from pairspec.cli import options
from pairspec.cli.reporting import show as print_result


@click.command("show")
@click.argument("id")
@options.items
@click.option("-m", "--model", "models", multiple=True, metavar="RUN", help="Only this run; repeatable.")
@options.project
@options.output_format("text", "json", "md")
def command(output_format: str, **given: Any) -> None:
    """Show an item or pair, with each run's request and reply.

    \b
    Examples:
      pairs show returns_policy-007
      pairs show returns_policy-007b -m tev@careful
    """
    from pairspec.api.showing import show

    print_result(show(**given), output_format=output_format)
