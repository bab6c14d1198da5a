"""`pairs run`."""

from dataclasses import replace
from typing import Any

import click

from pairspec.cli import options
from pairspec.cli.output import print_json
from pairspec.cli.report_options import SHOWING, report_options
from pairspec.cli.reporting import check_out, finish

_FORECAST = (
    *("items", "models", "variants", "repeat", "refresh", "gates", "pack", "batch"),
    *("split", "limit", "store", "config", "encoding"),
)


@click.command("run")
@options.items
@options.models
@options.variants
@click.option(
    "--dry-run", is_flag=True, help="Count the calls and estimate their cost; send nothing. --full shows a request."
)
@options.spending
@click.option("--repeat", type=click.IntRange(1, 1000), default=1, metavar="N", help="Ask everything N times.")
@click.option("--refresh", is_flag=True, help="Ask everything again. The older answers are kept as RUN~1.")
@click.option(
    "--until-settled",
    is_flag=True,
    help="Stop once one run clearly wins, or the best runs are within --margin of each other.",
)
@click.option(
    "--seed", type=int, default=0, metavar="N", help="The seed for the order of the pairs in --until-settled."
)
@click.option("--pack", is_flag=True, help="Put an item's variants in one request (jev, decisions).")
@click.option("--batch", is_flag=True, help="Ask Claude through Message Batches, at half price.")
@options.subset
@options.answers
@report_options
@options.project
def command(dry_run: bool, yes: bool, **given: Any) -> None:
    """Ask models for what is not stored yet, then report.

    MODEL is jev, tev, anthropic:MODEL, openai:MODEL, decisions:MODEL, local:REPO, python:module:function, embed,
    keyword, first, random, or a name from pairs.yaml. With no -m, it runs embed and keyword, which need no API key.

    \b
    Examples:
      pairs run
      pairs run -m jev -m tev --max-cost 1
      pairs run -m jev -m tev --until-settled
      pairs run -m python:my_module:classify --variant all
    """
    from pairspec.api import running
    from pairspec.cli.progress import TerminalWatcher
    from pairspec.report.gates import Gates

    if not (given["until_settled"] and given["answers"]):
        given["models"] = given["models"] or running.DEFAULT_MODELS
    showing = {name: given.pop(name) for name in SHOWING}
    given["gates"] = Gates(showing["require"], showing["no_worse_than"], showing["margin"])
    check_out(given, showing["out"], showing["output_format"])
    if dry_run:
        _show_forecasts(
            running.dry_run(**{name: given[name] for name in _FORECAST}), showing["output_format"], showing["full"]
        )
    else:
        finish(running.run(**given, margin=showing["margin"], watcher=TerminalWatcher(yes)), **showing)


def _show_forecasts(forecasts: list[Any], output_format: str | None, full: bool) -> None:
    from pairspec.cli.progress import describe
    from pairspec.core.text import count, dollars, printable
    from pairspec.report.item_detail import request_text

    calls, costs = sum(each.calls for each in forecasts), [each.cost_usd for each in forecasts]
    known = sum(filter(None, costs))
    if output_format == "json":
        forecasts = forecasts if full else [replace(each, request=None) for each in forecasts]
        print_json({"calls": calls, "cost_usd": None if None in costs else known, "models": forecasts})
        return
    for forecast in forecasts:
        click.echo(printable(describe(forecast)))
        if full:
            click.echo(printable(f"{request_text(forecast.request)}\n"))
    cost = f"about {dollars(known)}" if known else "free"
    if None in costs:
        cost = f"{cost} plus calls of unknown price" if known else "at an unknown cost"
    click.echo(f"In all: {count(calls, 'call')}, {cost}. Nothing was sent.")
