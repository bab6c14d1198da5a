"""The options of the commands that print a report: its format, its slices and its gates."""

from collections.abc import Callable
from typing import Any

import click

from pairspec.cli.options import PATH, together

# The options that are passed to `reporting.finish` and not to the API.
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
        if name in limits and limits[name] != share(limit):
            raise click.BadParameter(f"{name} is given two limits. Keep one.")
        limits[name] = share(limit)
    return limits


output_options: Callable[[Any], Any] = together(
    click.option(
        "--format",
        "output_format",
        type=click.Choice(["text", "json", "md", "html", "junit"], case_sensitive=False),
        help="[default: text, or by the extension of --out]",
    ),
    click.option("--out", type=PATH, metavar="FILE", help="Write to this file."),
    click.option("--full", is_flag=True, help="Show every table, not only the summary."),
)
margin = click.option(
    "--margin",
    type=share,
    default=0.05,
    metavar="SHARE",
    help="The largest gap in accuracy to tolerate.  [default: 5%]",
)
gate_options: Callable[[Any], Any] = together(
    click.option(
        "--require",
        multiple=True,
        metavar="METRIC=LIMIT",
        callback=_limits,
        help="Exit 1 if a score is below this floor (pair_accuracy=0.9, recall.KEY=0.99, accuracy.FAMILY=0.8) or above "
        "this ceiling (ece=0.05); repeatable.",
    ),
    click.option("--no-worse-than", metavar="RUN", help="Exit 1 if a run is worse than this one."),
    margin,
)
report_options: Callable[[Any], Any] = together(
    output_options,
    click.option(
        "--bins",
        type=click.IntRange(1, 1000),
        default=15,
        metavar="N",
        help="Bins for the calibration error (ECE).  [default: 15]",
    ),
    click.option("--by", multiple=True, metavar="FIELD", help="Slice the scores by a field of the items; repeatable."),
    gate_options,
)
