"""Lays a result's sections, charts, style and script into the template."""

import re
from base64 import b64encode
from collections.abc import Mapping
from functools import cache
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from pairspec.core.text import count, printable
from pairspec.core.version import __version__
from pairspec.items.edit import marked_parts
from pairspec.report.document import Note, Section, Table, Verbatim
from pairspec.report.html import tables
from pairspec.report.html.explorer import explorer_data
from pairspec.report.page import Page
from pairspec.report.summary import Summary

_SHORT_HEADINGS = {
    "leaderboard": "Scores",
    "families": "Families",
    "difficulty": "Difficulty",
    "edits": "Kinds of edit",
    "edit_sizes": "Sizes of edit",
    "answers": "Precision and recall",
}


def render_html(page: Page) -> str:
    """The page for any result. A `Report` also gets its charts and the search over its failed pairs."""
    sections = {section.key: section for section in page.sections}
    # The first sentence is the headline.
    lead, *rest = re.split(r"(?<=\.) ", page.verdict, maxsplit=1)
    beneath = [block for block in sections.pop("verdict").blocks if block != page.verdict]
    gates = sections["gates"].blocks if "gates" in sections else []
    if gates:
        sections["gates"].heading = "Gates"
    report = page.summary if page.full_charts else None
    script = _asset("page.js")
    return _template().render(
        title=page.title,
        lead=lead,
        verdict=Section("verdict", "", [*rest, *beneath]),
        facts=_facts(report) if report else [],
        missed=[line for line in gates if isinstance(line, str) and line.startswith("FAILED")],
        notes=sections.pop("notes", None),
        sections=list(sections.values()),
        charts=_charts(page),
        explorer=explorer_data(report) if report else None,
        style=_asset("page.css"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _facts(report: Summary) -> list[str]:
    sizes = {"run": len(report.runs), "item": report.items, "pair": report.pairs}
    return [*(count(size, noun) for noun, size in sizes.items() if size), f"item set {report.fingerprint}"]


def _charts(page: Page) -> Mapping[str, object]:
    if page.summary is None:
        return {}
    from pairspec.report.html.charts import charts_by_section  # Matplotlib is slow to import.

    return charts_by_section(page.summary, page.full_charts)


def _asset(name: str) -> Markup:
    return Markup(files("pairspec.report.html").joinpath(name).read_text(encoding="utf-8"))


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader("pairspec.report.html", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.tests["verbatim"] = lambda block: isinstance(block, Verbatim)
    environment.tests.update(table=lambda block: isinstance(block, Table), note=lambda block: isinstance(block, Note))
    environment.globals.update(
        version=__version__, short_headings=_SHORT_HEADINGS, tables=tables, marked_parts=marked_parts
    )
    return environment.get_template("page.html")
