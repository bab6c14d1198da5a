"""The options of commands that take a question, bare inputs or kinds of edit."""

from collections.abc import Callable
from typing import Any

import click

from pairspec.cli.options import together


def _options(_context: click.Context, _parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    described = {key.strip(): description.strip() for key, _, description in (text.partition("=") for text in given)}
    if len(described) < len(given):
        raise click.BadParameter("a key is given twice. Keep one.")
    return described


def question_options(about: str) -> Callable[[Any], Any]:
    return together(
        click.option("--question", metavar="TEXT", help=about),
        click.option(
            "--option", "options", multiple=True, metavar="KEY=TEXT", callback=_options, help="An answer; repeatable."
        ),
        click.option("--type", type=click.Choice(["choice", "noul", "score"]), help="The question's type."),
    )


column_option = click.option("--column", metavar="NAME", help="Where the inputs are.  [default: state, text or input]")
editing_options: Callable[[Any], Any] = together(
    click.option("--kind", "kinds", multiple=True, metavar="KIND", help="Only this kind of edit; repeatable."),
    click.option("--protect", multiple=True, metavar="WORD", help="A word or phrase to leave alone; repeatable."),
    click.option("--seed", type=int, default=0, metavar="N", help="Another number gives another draw."),
    question_options("With this, the files hold bare inputs: lines, or a table."),
    column_option,
)
