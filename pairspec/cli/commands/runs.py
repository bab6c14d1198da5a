"""`pairs runs`."""

import sys
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from pairspec.cli import options
from pairspec.cli.output import print_json
from pairspec.cli.reporting import show
from pairspec.core.errors import PairsError
from pairspec.core.text import count, printable

_shared = options.together(options.store, options.config, options.output_format("text", "json", "md"))


def _settings() -> dict[str, Any]:
    """The values of the shared options, which may be given before or after the subcommand."""
    inner = click.get_current_context()
    outer = inner.parent or inner
    settings = dict(outer.params)
    for name in settings:
        if inner.get_parameter_source(name) is ParameterSource.COMMANDLINE:
            if outer.get_parameter_source(name) is ParameterSource.COMMANDLINE:
                inner.fail(f"--{name.removeprefix('output_')} is given 2 times, and takes one value. Keep one.")
            settings[name] = inner.params[name]
    return settings


def _say(message: str, result: dict[str, Any]) -> None:
    if _settings()["output_format"] == "json":
        print_json(result)
    else:
        click.echo(printable(message))


@click.group("runs", invoke_without_command=True)
@_shared
def command(output_format: str, **given: Any) -> None:
    """List, remove, rename and merge stored runs.

    \b
    Examples:
      pairs runs
      pairs runs history jev
      pairs runs rename jev~1 jev-december
      pairs runs merge ../teammate/.pairs
    """
    if click.get_current_context().invoked_subcommand is None:
        from pairspec.api.stored import list_runs

        show(list_runs(**given), output_format=output_format)


@command.command()
@click.argument("run")
@_shared
def history(run: str, **_: Any) -> None:
    """Show one run over time, with what changed."""
    from pairspec.api.stored import run_history

    settings = _settings()
    show(run_history(run, store=settings["store"], config=settings["config"]), output_format=settings["output_format"])


@command.command()
@click.argument("run")
@click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
@_shared
def remove(run: str, yes: bool, **_: Any) -> None:
    """Delete a run, and the answers that no other run uses.

    `jev` is that name with all its history. `jev~0` is its latest run alone, and `jev~1` the one before.
    """
    from pairspec.api.stored import remove_run

    def confirm(what: str) -> None:
        if not yes and not sys.stdin.isatty():
            raise PairsError(f"{what} To go ahead, add --yes.")
        if not yes and not click.confirm(printable(f"{what} Go ahead?"), err=True):
            raise PairsError("Nothing was removed.")

    answers = remove_run(run, store=_settings()["store"], confirm=confirm)
    _say(f"Removed {run} and {count(answers, 'answer')}.", {"removed": run, "answers": answers})


@command.command()
@click.argument("old")
@click.argument("new")
@_shared
def rename(old: str, new: str, **_: Any) -> None:
    """Rename a run, or give an earlier one a name of its own."""
    from pairspec.api.stored import rename_run

    rename_run(old, new, store=_settings()["store"])
    _say(f"Renamed {old} to {new}.", {"old": old, "new": new})


@command.command()
@click.argument("other", type=options.PATH, metavar="STORE")
@_shared
def merge(other: Path, **_: Any) -> None:
    """Add another store's runs and answers to this one."""
    from pairspec.api.stored import merge_store

    added = merge_store(other, store=_settings()["store"])
    _say(f"Added {count(added.runs, 'run')} and {count(added.calls, 'call')} from {other}.", added._asdict())
