"""The page on which a colleague reviews labels."""

from collections.abc import Mapping
from typing import Any

from jinja2 import Environment, StrictUndefined

from pairspec.report.html.shared import asset, page_script, script_json


def render_review(data: Mapping[str, Any]) -> str:
    """`data` has the type `Data` of review_work.js."""
    script, digest = page_script("review_work.js", "review_views.js", "review.js")
    template = Environment(autoescape=True, undefined=StrictUndefined).from_string(str(asset("review.html")))
    style = asset("shared.css") + asset("review.css")
    return template.render(data=script_json(data), script=script, digest=digest, style=style)
