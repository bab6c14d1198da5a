"""`pairs generate`."""

from pathlib import Path

import click

from pairspec.cli import options
from pairspec.cli.output import print_json, warn


@click.command("generate")
@click.argument("specs", nargs=-1, type=options.PATH, metavar="[SPEC]...")
@click.option(
    "--out", type=options.PATH, default="items", show_default=True, help="A folder, or one .yaml or .jsonl file."
)
@click.option(
    "--pairs",
    type=click.IntRange(min=0),
    metavar="N",
    help="Pairs from each template.  [default: the template's own number, or 10]",
)
@click.option(
    "--seed",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    help="A different seed gives different pairs from each template.",
)
@click.option("--force", is_flag=True, help="Overwrite files that were edited by hand.")
@options.output_format("text", "json")
def command(specs: tuple[Path, ...], out: Path, pairs: int | None, seed: int, force: bool, output_format: str) -> None:
    """Turn specs into items.

    SPEC is a file or a folder, ./specs if left out. Nothing is written if any spec has an error.

    \b
    Examples:
      pairs generate
      pairs generate specs/returns_policy.yaml --pairs 500 --seed 7 --out x.jsonl
    """
    from pairspec.api.generating import generate
    from pairspec.core.text import count, printable

    result = generate(specs or "specs", out=out, pairs=pairs, seed=seed, force=force)
    for warning in result.warnings:
        warn(f"Warning: {warning}")
    total = len(result.items) // 2
    if output_format == "json":
        print_json({"items": len(result.items), "pairs": total, "files": result.files, "warnings": result.warnings})
        return
    for file in result.files:
        click.echo(printable(f"{file.path}: {count(file.pairs, 'pair')}{'' if file.changed else ', unchanged'}"))
    if len(result.files) > 1:
        click.echo(f"{count(total, 'pair')} in {count(len(result.files), 'file')}")
