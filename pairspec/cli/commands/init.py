"""`pairs init`"""

from pathlib import Path

import click

from pairspec.cli import options
from pairspec.cli.output import print_json, warn


@click.command("init")
@click.argument("folder", type=options.PATH, default=".", metavar="[DIR]")
@options.output_format("text", "json")
def command(folder: Path, output_format: str) -> None:
    """Start a project that runs at once.

    Writes the bundled specs, their items, a commented pairs.yaml and a .gitignore. Files already there are kept.

    \b
    Example:
      pairs init demo && cd demo && pairs run
    """
    import shlex

    from pairspec.api.generating import init
    from pairspec.core.text import count, listing, printable

    project = init(folder)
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
