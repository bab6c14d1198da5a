"""`pairs lint`."""

import shutil
import sys
from pathlib import Path
from typing import Any

import click

from pairspec.cli import options
from pairspec.cli.output import EXIT_FAILED_CHECK, EXIT_INCOMPLETE, print_json, warn

_STYLES: dict[str, dict[str, Any]] = {
    "error": {"fg": "red", "bold": True},
    "warning": {"fg": "yellow", "bold": True},
    "place": {"bold": True},
    "more": {"dim": True},
    "a": {"fg": "red"},
    "b": {"fg": "green"},
}


def _names(_context: click.Context, _parameter: click.Parameter, given: tuple[str, ...]) -> list[str]:
    return [name.strip() for names in given for name in names.split(",") if name.strip()]


@click.command("lint")
@click.argument("paths", nargs=-1, type=options.PATH, metavar="[PATH]...")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option(
    "--select",
    multiple=True,
    metavar="RULES",
    callback=_names,
    help="Run only these rules, and show all their findings.",
)
@click.option("--ignore", multiple=True, metavar="RULES", callback=_names, help="Skip these rules.")
@click.option("--all", "everything", is_flag=True, help="Show every finding, not only the first few of each rule.")
@click.option("--explain", metavar="RULE", help="Describe a rule, or `all` of them.")
@click.option(
    "--fix", is_flag=True, help="Edit the files to balance the positions of right answers and tidy white space."
)
@click.option(
    "--against",
    multiple=True,
    type=options.PATH,
    metavar="FILE",
    help="Training data that the items must not appear in.",
)
@options.answers
@click.option("--judge", metavar="MODEL", help="Have a model label every item, in two option orders.")
@options.spending
@options.project
@options.output_format("text", "json", "github")
def command(
    paths: tuple[Path, ...],
    strict: bool,
    everything: bool,
    explain: str | None,
    yes: bool,
    output_format: str,
    **settings: Any,
) -> None:
    """Find bad labels, large edits and shortcuts.

    A PATH is a spec, an items file or a folder of them; the default is ./specs and ./items. Exits with 1 on errors.

    \b
    Examples:
      pairs lint --strict
      pairs lint items --against train.jsonl
      pairs lint --explain large-edit
    """
    from pairspec.validators import render
    from pairspec.validators.registry import rule_named

    if explain is not None:
        click.echo(render.rules_page() if explain == "all" else render.explanation(rule_named(explain)))
        return

    from pairspec.api.linting import lint

    if settings["judge"]:
        from pairspec.cli.progress import TerminalWatcher

        settings["watcher"] = TerminalWatcher(yes=yes)
    result = lint(paths, **settings)
    for file in result.fixed:
        warn(f"Fixed {file}. The next run asks again about the items that changed.")
    for note in result.notes:
        warn(note)
    if output_format == "json":
        print_json(result)
    elif output_format == "github":
        click.echo("\n".join([*map(render.annotation, result.findings), render.summary(result)]))
    else:
        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
        lines = render.text_lines(result, everything=everything or bool(settings["select"]), width=width)
        click.echo("\n".join([*(_styled(text, role) for text, role in lines), render.summary(result)]))
    if not result.complete:
        sys.exit(EXIT_INCOMPLETE)
    if result.errors or (strict and result.findings):
        sys.exit(EXIT_FAILED_CHECK)


def _styled(text: str, role: str) -> str:
    if role == "diff":
        from pairspec.items.edit import marked_parts

        return "".join(_styled(part, half) for part, half in marked_parts(text))
    return click.style(text, **_STYLES[role]) if role in _STYLES else text
