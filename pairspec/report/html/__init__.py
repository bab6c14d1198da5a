"""A result as one self-contained page."""

from pairspec.report.html.page import render_html

__all__ = ["render_html"]
