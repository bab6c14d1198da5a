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
    """What the charts are drawn from."""
    full_charts: bool = False
    """Every chart, rather than the leaderboard alone."""
    first_view: str = "show=failed"
    """The examples that it opens with."""
