"""A drawn chart with its caption."""

from dataclasses import dataclass, field

from markupsafe import Markup

from pairspec.report.html.shared import template

WIDTH = 400
"""In the SVG's own units, as are all lengths here. The page scales each chart to its column."""


@dataclass(slots=True)
class Chart:
    title: str
    svg: Markup
    detail: str = ""
    """Shown beside the title."""
    legend: list[tuple[str, str]] = field(default_factory=list)
    """The numbers that label the dots, each with the name that it stands for."""
    note: str = ""


def draw(kind: str, description: str, width: float, height: float, **marks: object) -> Markup:
    """`description` is what a screen reader says in place of the chart."""
    return Markup(template(f"charts/{kind}.html").render(marks, description=description, width=width, height=height))
