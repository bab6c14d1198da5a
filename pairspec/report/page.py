"""What the HTML page is made from."""

from dataclasses import dataclass

from pairspec.report.document import Section
from pairspec.report.summary import Summary


@dataclass
class Page:
    title: str
    verdict: str
    sections: list[Section]
    summary: Summary | None = None
    """The data for the charts and the examples."""
    full_charts: bool = False
    """Whether to draw every chart, or only the leaderboard."""
    first_view: str = "show=failed"
    """The filter on the examples when the page opens, as a query string."""
