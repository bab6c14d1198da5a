"""Lays a result's sections, charts, style and script into the template."""

from pairspec.core.version import __version__
from pairspec.report.document import Section, Table
from pairspec.report.html import tables
from pairspec.report.html.charts.galleries import charts_by_section
from pairspec.report.html.explorer import explorer_data
from pairspec.report.html.shared import render_page, script_json
from pairspec.report.links import pieces_of
from pairspec.report.page import Page

# For the list of contents, where the sections' own headings are too long.
_SHORT_HEADINGS = {
    "leaderboard": "Scores",
    "thresholds": "When to accept",
    "confusions": "Confusions",
    "families": "Families",
    "difficulty": "Difficulty",
    "edits": "Kinds of edit",
    "edit_sizes": "Sizes of edit",
    "answers": "Precision and recall",
}

_SCRIPTS = ("data.js", "search.js", "filters.js", "cards.js", "explorer.js", "page.js")
# The examples go before the first of these sections that the report has.
_EXAMPLES_BEFORE = ("failed_pairs", "broken", "fixed", "calibration", "families", "provenance")


def render_html(page: Page) -> str:
    """The page for any result. A result that scores runs also gets charts and searchable examples."""
    sections = list(page.sections)

    def take(key: str) -> list[Section]:
        taken = [section for section in sections if section.key == key]
        sections[:] = [section for section in sections if section.key != key]
        return taken

    lead, rest = _headline(page)
    beneath = [block for section in take("verdict") for block in section.blocks if block != page.verdict]
    gates, notes, report = take("gates"), take("notes"), page.summary
    explorer = None
    if report and any(run.results.asked.any() for run in report.runs):
        failed = any((run.results.scored & ~run.results.right).any() for run in report.contenders)
        failed |= any(run.held not in (None, 1) for run in report.runs)
        explorer = script_json(explorer_data(report, page.first_view if failed else ""))
        keys = [section.key for section in sections]
        place = next((keys.index(key) for key in _EXAMPLES_BEFORE if key in keys), len(keys))
        sections.insert(place, Section("examples", "Examples", []))
    return render_page(
        "page",
        _SCRIPTS,
        title=page.title,
        lead=lead,
        verdict=Section("verdict", "", [*filter(None, [rest]), *beneath]),
        gates=gates,
        missed=[line for section in gates for line in section.blocks if str(line).startswith("FAILED")],
        notes=notes,
        sections=sections,
        charts=charts_by_section(report, page.full_charts) if report else {},
        explorer=explorer,
        version=__version__,
        short_headings=_SHORT_HEADINGS if report else {},
        tables=tables,
        pieces_of=pieces_of,
    )


def _headline(page: Page) -> tuple[str, str]:
    """The verdict's first sentence, and the rest. Names are masked first, since one may contain a full stop."""
    shown = [block for section in page.sections for block in section.blocks if isinstance(block, Table)]
    names = {row[0] for table in shown for row in table.rows} | set(page.summary.results if page.summary else ())
    masked = page.verdict
    for name in sorted((name for name in names if ". " in f"{name} "), key=len, reverse=True):
        masked = masked.replace(name, "_" * len(name))
    end = masked.find(". ") + 1 or len(masked)
    return page.verdict[:end], page.verdict[end + 1 :]
