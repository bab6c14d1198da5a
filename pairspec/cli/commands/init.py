"""`pairs init`."""

from pathlib import Path

import click

from pairspec.cli import options
from pairspec.cli.output import print_json, warn


@click.command("init")
@click.argument("folder", type=options.PATH, default=".", metavar="[DIR]")
@click.option(
    "--suite",
    type=click.Choice(["written", "hard"]),
    default="written",
    show_default=True,
    help="The bundled suite: short written pairs, or long inputs that templates generate and label.",
)
@options.output_format("text", "json")
def command(folder: Path, suite: str, output_format: str) -> None:
    """Create a project that is ready to run.

    Writes a bundled suite's specs, their items, a commented pairs.yaml and a .gitignore. Files already there are kept.

    \b
    Examples:
      pairs init demo && cd demo && pairs run
      pairs init policies --suite hard
    """
    import shlex

    from pairspec.api.generating import init
    from pairspec.core.text import count, listing, printable

    project = init(folder, suite=suite)
    for warning in project.warnings:
        warn(f"Warning: {warning}")
    if output_format == "json":
        print_json(project)
        return
    lines = [f"Wrote {count(len(project.written), 'file')} to {folder.resolve()}"]
    if project.kept:
        lines.append(f"Kept what was already there: {listing(project.kept, 3)}")
    lines += ["", "Next:"] + ([] if folder.resolve() == Path.cwd() else [f"  cd {shlex.quote(str(folder))}"])
    lines += [
        "  pairs run         # score the default model; needs no key",
        "  pairs generate    # after you edit or add a file in specs/",
        "  pairs lint        # check the items for faults and shortcuts",
    ]
    click.echo(printable("\n".join(lines)))
