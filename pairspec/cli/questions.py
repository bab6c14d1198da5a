"""The options of commands that take a question, unlabelled inputs or kinds of edit."""

from collections.abc import Callable, Sequence
from typing import Any

import click

from pairspec.cli.options import together


def key_values(_context: click.Context, _parameter: click.Parameter, given: Sequence[str]) -> dict[str, str]:
    """Reads a repeated `KEY=VALUE` option."""
    found = {key.strip(): value for key, _, value in (text.partition("=") for text in given)}
    if len(found) < len(given):
        raise click.BadParameter("a key is given twice. Keep one.")
    return found


def _options(context: click.Context, parameter: click.Parameter, given: Sequence[str]) -> dict[str, str]:
    # A question has at least two options, so a single value must be a list, as it is for `import`.
    if len(given) == 1 and "=" not in given[0]:
        given = given[0].split("|" if "|" in given[0] else ",")
    return {key: description.strip() for key, description in key_values(context, parameter, given).items()}


def question_options(about: str) -> Callable[[Any], Any]:
    return together(
        click.option("--question", metavar="TEXT", help=about),
        click.option(
            "--option",
            "options",
            multiple=True,
            metavar="KEY[=TEXT]",
            callback=_options,
            help="A possible answer and its description; repeatable.",
        ),
        click.option(
            "--type", type=click.Choice(["choice", "noul", "score"]), help="The question's type; noul is yes or no."
        ),
    )


column_option = click.option(
    "--state", "--column", "column", metavar="COLUMN", help="The column of inputs.  [default: state, text or input]"
)
editing_options: Callable[[Any], Any] = together(
    click.option("--kind", "kinds", multiple=True, metavar="KIND", help="Make only this kind of edit; repeatable."),
    click.option("--protect", multiple=True, metavar="WORD", help="A word or phrase to leave alone; repeatable."),
    click.option("--seed", type=int, default=0, metavar="N", help="Change it to get different edits."),
    question_options("The question to ask, if the files are plain text or tables of unlabelled inputs."),
    column_option,
    click.option("--id", metavar="COLUMN", help="The column of ids."),
)
