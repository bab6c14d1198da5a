"""How commands show a result, and which exit status they return."""

import os
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from pairspec.cli.output import EXIT_FAILED_CHECK, EXIT_INCOMPLETE, warn

if TYPE_CHECKING:
    from pairspec.report.model import Report
    from pairspec.report.result import Result

_NARROWEST, _WIDEST = 40, 120


def check_out(given: Mapping[str, Any], out: Path | None, output_format: str | None) -> None:
    """Refuse an `--out` that cannot or must not be written, before any call is paid for."""
    if out is None:
        return
    from pairspec.api.project import Project
    from pairspec.core.errors import PairsError
    from pairspec.report.result import format_of

    items = [Path(path) for path in given.get("items", ())]
    Project(given["store"], given["config"]).check_output(out, None, [*items, *given.get("answers", ())])
    if output_format is None:
        format_of(out)
    if out.suffix.lower() == ".json" and any(path.resolve() in out.resolve().parents for path in items):
        raise PairsError(f"{out} would be read as items by the next command. Write it outside that folder.")


def show(result: "Result", *, output_format: str | None = None, out: Path | None = None, full: bool = False) -> None:
    """Print the result, or write it to `out` and say so."""
    if out is not None:
        result.save(out, output_format, full=full)
        warn(f"{result.verdict}\nWrote {out}.")
    elif output_format in (None, "text"):
        terminal = sys.stdout.isatty()
        width = min(max(shutil.get_terminal_size().columns, _NARROWEST), _WIDEST) if terminal else 80
        colour = terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        click.echo(result.render(full=full, width=width, colour=colour), nl=False)
    else:
        # These formats are usually redirected to a file, so write UTF-8 whatever the terminal's encoding.
        click.echo(result.render(str(output_format), full=full).encode(), nl=False)


def conclude(result: "Result", **output: Any) -> NoReturn:
    """Show the result, and exit 3 if a run is incomplete, 1 if a gate was missed, or else 0."""
    show(result, **output)
    missed = [gate.message for gate in result.gates if not gate.passed]
    # Repeat the problems on standard error, unless the report has just shown them in the terminal.
    if output.get("out") or output.get("output_format") not in (None, "text") or not sys.stdout.isatty():
        for message in [*result.warnings, *result.incomplete, *(f"Gate missed. {message}" for message in missed)]:
            warn(message)
    sys.exit(EXIT_INCOMPLETE if result.incomplete else EXIT_FAILED_CHECK if missed else 0)


def finish(
    report: "Report", *, require: Mapping[str, float], no_worse_than: str | None, margin: float, **output: Any
) -> NoReturn:
    """Apply the gates, show the report and exit."""
    report.check(require, no_worse_than, margin)
    conclude(report, **output)
