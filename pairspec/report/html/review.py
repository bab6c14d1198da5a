"""The page on which a colleague reviews labels."""

from collections.abc import Mapping
from typing import Any

from pairspec.report.html.shared import render_page, script_json

_SCRIPTS = ("review_work.js", "review_views.js", "review.js")


def render_review(data: Mapping[str, Any]) -> str:
    """`data` is described by `ReviewData` in review_work.js."""
    return render_page("review", _SCRIPTS, title="Label review", data=script_json(data))
