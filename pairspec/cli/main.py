"""The entry point: finds commands, and turns errors into messages and exit statuses."""

import io
import pkgutil
import signal
import sys
from collections import Counter
from importlib import import_module
from typing import Any

import click

from pairspec.cli import commands
from pairspec.cli.output import EXIT_INCOMPLETE, EXIT_USAGE, warn
from pairspec.core.errors import PairsError, RunCutShort
from pairspec.core.version import __version__


def _refuse_repeats(command: click.Command, context: click.Context, arguments: list[str]) -> None:
    """Refuse a file or name option that is given twice. Click would silently keep only the last value."""
    _, rest, given = command.make_parser(context).parse_args(list(arguments))
    for option, times in Counter(given).items():
        is_name = isinstance(option.type, click.Path) or option.type is click.STRING
        if times > 1 and is_name and not option.multiple:
            remedy = "To use both, join them with `pairs runs merge`." if option.name == "store" else "Keep one."
            context.fail(f"{option.opts[-1]} is given {times} times, and takes one value. {remedy}")
    if isinstance(command, click.Group) and rest and (inner := command.get_command(context, rest[0])):
        _refuse_repeats(inner, click.Context(inner, context, rest[0]), rest[1:])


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
            from pairspec.core.text import suggest

            ctx.fail(f"There is no command '{args[0]}'. {suggest(args[0], known)}")
        name, command, rest = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            _refuse_repeats(command, click.Context(command, ctx, name), rest)
        return name, command, rest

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
    # Treat a closed terminal or a cancelled CI job as Ctrl-C, so that the calls in flight are still stored.
    for name in ("SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    pairs(prog_name="pairs")
