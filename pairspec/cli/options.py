"""Arguments and options that several commands share. Each is named after the API parameter that it fills."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])
PATH = click.Path(path_type=Path)


def together(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def output_format(*formats: str) -> Callable[[Command], Command]:
    choice = click.Choice(formats, case_sensitive=False)
    return click.option("--format", "output_format", type=choice, default=formats[0], show_default=True)


items = click.argument("items", nargs=-1, type=PATH, callback=lambda _context, _parameter, given: given or ("items",))
models = click.option("-m", "--model", "models", multiple=True, metavar="MODEL", help="A model; repeatable.")
variants = click.option(
    "--variant",
    "variants",
    multiple=True,
    metavar="NAME",
    help="A prompt variant; repeatable. `all` is default, careful, keys_only, reversed and generic_question.",
)
answers = click.option(
    "--answers", multiple=True, type=PATH, metavar="FILE", help="A file of predictions, scored as a run; repeatable."
)
encoding = click.option("--encoding", metavar="NAME", help="The encoding of CSV and TSV files that are not Unicode.")
store = click.option("--store", type=PATH, default=".pairs", show_default=True, help="The folder of stored calls.")
config = click.option("--config", type=PATH, metavar="FILE", help="The settings file.  [default: pairs.yaml]")
project = together(store, config, encoding)
subset = together(
    click.option("--split", type=click.Choice(["dev", "test"]), help="Use only this split of the items."),
    click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Use a fixed random sample of N pairs."),
)
pacing = together(
    click.option(
        "--concurrency", type=click.IntRange(min=1), metavar="N", help="The most calls at once to each model."
    ),
    click.option("--rpm", type=click.FloatRange(min=0, min_open=True), metavar="N", help="The most requests a minute."),
)
spending = together(
    pacing,
    click.option("--max-cost", type=click.FloatRange(min=0), metavar="USD", help="Spend no more than this."),
    click.option("-y", "--yes", is_flag=True, help="Do not ask before a costly run."),
)
