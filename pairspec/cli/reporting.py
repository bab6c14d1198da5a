"""How commands show a result, and the exit status that it earns."""

import os
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from pairspec.cli.options import PATH, together
from pairspec.cli.output import EXIT_FAILED_CHECK, EXIT_INCOMPLETE, warn

if TYPE_CHECKING:
    from pairspec.report.gates import Gate
    from pairspec.report.model import Report
    from pairspec.report.result import Result

_NARROWEST, _WIDEST = 40, 120
# The options that go to `finish` and not to the API.
SHOWING = ("output_format", "out", "full", "require", "no_worse_than", "margin")


def share(given: str | float) -> float:
    """A fraction such as 0.05, or a percentage such as 5%."""
    text = str(given).strip()
    try:
        return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        raise click.BadParameter(f"'{text}' should be a number, such as 0.05 or 5%.") from None


def _limits(_context: click.Context, _parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, float]:
    limits: dict[str, float] = {}
    for text in given:
        name, _, limit = text.rpartition("=")
        if not (name and limit):
            raise click.BadParameter(f"'{text}' should be METRIC=LIMIT, such as pair_accuracy=0.9.")
        metric, dot, part = name.strip().partition(".")
        name = metric.replace("-", "_") + dot + part
        if limits.setdefault(name, share(limit)) != share(limit):
            raise click.BadParameter(f"{name} is given two limits. Keep one.")
    return limits


def check_out(given: Mapping[str, Any], out: Path | None, output_format: str | None) -> None:
    """Refuses a file that cannot or must not be written, before any work is paid for."""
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


output_options: Callable[[Any], Any] = together(
    click.option(
        "--format",
        "output_format",
        type=click.Choice(["text", "json", "md", "html", "junit"], case_sensitive=False),
        help="[default: text, or by the extension of --out]",
    ),
    click.option("--out", type=PATH, metavar="FILE", help="Write to this file."),
    click.option("--full", is_flag=True, help="Every table and row, in text and JSON."),
)
margin = click.option(
    "--margin", type=share, default=0.05, metavar="SHARE", help="The gap in accuracy that matters.  [default: 5%]"
)
gate_options: Callable[[Any], Any] = together(
    click.option(
        "--require",
        multiple=True,
        metavar="METRIC=LIMIT",
        callback=_limits,
        help="Exit 1 under this floor (pair_accuracy=0.9, recall.KEY=0.99, accuracy.FAMILY=0.8) or over this ceiling "
        "(ece=0.05); repeatable.",
    ),
    click.option("--no-worse-than", metavar="RUN", help="Exit 1 if a run is worse than this one."),
    margin,
)
report_options: Callable[[Any], Any] = together(
    output_options,
    click.option("--bins", type=click.IntRange(1, 1000), default=15, metavar="N", help="Bins for ECE.  [default: 15]"),
    click.option("--by", multiple=True, metavar="FIELD", help="Slice the scores by a field of the items; repeatable."),
    gate_options,
)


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
        # These are files in all but name, so they are UTF-8 whatever the terminal's encoding.
        click.echo(result.render(str(output_format), full=full).encode(), nl=False)


def conclude(result: "Result", gates: Sequence["Gate"] = (), **output: Any) -> NoReturn:
    """Show the result, and exit 3 if a run is incomplete, 1 if a gate was missed, or else 0."""
    show(result, **output)
    missed = [gate.message for gate in gates if not gate.passed]
    # Unless the person has just read them in the report.
    if output.get("out") or output.get("output_format") not in (None, "text") or not sys.stdout.isatty():
        for message in [*result.warnings, *result.incomplete, *(f"Gate missed. {message}" for message in missed)]:
            warn(message)
    sys.exit(EXIT_INCOMPLETE if result.incomplete else EXIT_FAILED_CHECK if missed else 0)


def finish(
    report: "Report",
    *,
    require: Mapping[str, float] | None = None,
    no_worse_than: str | None = None,
    margin: float,
    **output: Any,
) -> NoReturn:
    """Try the gates, show the report and exit."""
    gates = report.check(require or {}, no_worse_than, margin)
    conclude(report, gates, **output)
