"""`pairs import --unlabelled`."""

from pathlib import Path
from typing import Any

import click

from pairspec.cli.output import print_json, warn
from pairspec.core.errors import InputError
from pairspec.core.text import count, printable


def run_unlabelled_import(source: str, out: Path, settings: dict[str, Any], output_format: str) -> None:
    from pairspec.api.unlabelled import import_unlabelled

    result = import_unlabelled(source, out=out, **settings)
    if result.skipped:
        warn(f"{InputError(result.skipped)}\n{count(len({note.line for note in result.skipped}), 'row')} left out.")
    if result.warnings:
        warn(str(InputError(result.warnings)))
    if output_format == "json":
        counts = {"items": len(result.items), "unlabelled": result.unlabelled}
        print_json({"out": str(result.out), **counts, "skipped": result.skipped})
    else:
        wrote = f"Wrote {count(len(result.items), 'item')} to {result.out}, {result.unlabelled:,} with no label."
        hint = (
            "\nLabel them with `pairs review`, or only the held-out half with `pairs review --split test`."
            "\nAdd `--out review.html` for a page that a colleague can label them on."
        )
        click.echo(printable(wrote + hint * bool(result.unlabelled)))
