"""The entry point: finds commands, and turns errors into messages and exit statuses."""

import gc
import io
import os
import pkgutil
import sys
from importlib import import_module
from typing import Any

import click

from pairspec import __version__
from pairspec.cli import commands
from pairspec.cli.output import EXIT_INCOMPLETE, EXIT_USAGE, warn
from pairspec.items.errors import PairsError, RunCutShort


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name.rstrip("_") for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for module in pkgutil.iter_modules(commands.__path__):
            if module.name.rstrip("_") == cmd_name:
                command: click.Command = import_module(f"{commands.__name__}.{module.name}").command
                return command
        return None

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        known = self.list_commands(ctx)
        if args[0] not in known and not args[0].startswith("-") and not ctx.resilient_parsing:
            from pairspec.items.text import suggest

            ctx.fail(f"There is no command '{args[0]}'. {suggest(args[0], known)}")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except PairsError as error:
            warn(f"Error: {error}")
            ctx.exit(EXIT_INCOMPLETE if isinstance(error, RunCutShort) else EXIT_USAGE)
        except KeyboardInterrupt:
            warn("\nStopped. All answers so far are stored; run the same command again to go on.")
            ctx.exit(EXIT_INCOMPLETE)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="pairs")
def pairs() -> None:
    """Write and run contrastive tests of classifiers.

    \b
    Example:
      pairs init demo && cd demo && pairs run
    """


def main() -> None:
    # Items and answers hold no cycles; frequent collections would only rescan them.
    gc.set_threshold(200_000, 50, 1000)
    # The threads that numpy starts would otherwise spin for a tenth of a second, waiting for work.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        pairs(prog_name="pairs")
    except SystemExit as stop:
        # Its traceback holds the result. In a frozen cycle that is left to the system, not freed object by object.
        held: list[object] = [stop]
        held.append(held)
        gc.freeze()
        raise
