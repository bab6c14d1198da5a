"""Messages for people go to standard error; results go to standard output."""

from contextlib import suppress

import click

from pairspec.core.text import printable

EXIT_FAILED_CHECK = 1
EXIT_USAGE = 2
EXIT_INCOMPLETE = 3


def warn(message: str) -> None:
    with suppress(OSError):  # The terminal may have been closed.
        click.echo(printable(message), err=True)


def print_json(result: object) -> None:
    """`result` may hold dataclasses and numpy values. The output is UTF-8, whatever the terminal's encoding."""
    import orjson

    click.echo(orjson.dumps(result, option=orjson.OPT_INDENT_2 | orjson.OPT_SERIALIZE_NUMPY))
