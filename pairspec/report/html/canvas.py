"""Matplotlib figures as inline SVG, with text as text and colours that the page's theme sets."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from io import StringIO
from typing import Any
from xml.etree import ElementTree

import matplotlib
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from pairspec.core.text import printable

WIDTH = 400
FONT_SIZE, SMALL_FONT_SIZE = 13, 11.5

# Stand-ins, each replaced in the SVG by a variable of page.css.
INK, MUTED, RULE, FAINT, ACCENT, WASH, CARD = (f"#00000{at}" for at in range(1, 8))
_VARIABLES = {INK: "ink", MUTED: "muted", RULE: "rule", FAINT: "faint", ACCENT: "accent", WASH: "wash", CARD: "card"}
_COLOUR = re.compile("|".join(_VARIABLES))
_FONT_FAMILY = re.compile(r"font-family:[^;]*;? ?")
_EXCESS_DIGITS = re.compile(r"(?<=\.\d\d)\d+")
_NOT_IN_XML = re.compile("[\ufffe\uffff]")
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "pairs",
    "text.parse_math": False,
    "text.color": INK,
    "font.size": FONT_SIZE,
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.labelcolor": MUTED,
    "axes.labelsize": SMALL_FONT_SIZE,
    "grid.color": RULE,
    "grid.linewidth": 1,
    "lines.solid_capstyle": "round",
    **{f"{axis}tick.labelcolor": MUTED for axis in "xy"},
    **{f"{axis}tick.labelsize": SMALL_FONT_SIZE for axis in "xy"},
    "xtick.major.pad": 6,
    "xtick.bottom": False,
    "ytick.left": False,
}


@dataclass(slots=True)
class Chart:
    title: str
    svg: Markup
    detail: str = ""
    """Beside the title."""
    legend: list[tuple[str, str]] = field(default_factory=list)
    """Marks in the chart, and the names that they stand for."""
    note: str = ""


@contextmanager
def page_style() -> Iterator[None]:
    """Draw within this. The user's own matplotlib settings neither count nor change."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        # The browser draws the text, in fonts of its own.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


class Canvas:
    """A figure measured in the SVG's own units. It can be drawn on again, which is far quicker than a new one."""

    def __init__(self, name: str, width: float, height: float) -> None:
        self._name, self._width, self._height = name, width, height
        self._figure = Figure(figsize=(width / 72, height / 72), dpi=72, frameon=False)
        self._tips: dict[str, str] = {}
        self._backdrops: dict[object, ElementTree.Element] = {}
        self._drawn = 0

    def axes(self, *, left: float, right: float, top: float, bottom: float) -> Axes:
        """A plot within these margins."""
        width, height = self._width, self._height
        box = (left / width, bottom / height, 1 - (left + right) / width, 1 - (top + bottom) / height)
        axes = self._figure.add_axes(box, frameon=False)
        # Fixed places spare matplotlib from measuring every tick label.
        axes.xaxis.set_label_coords(0.5, -27 / (height - top - bottom))
        axes.yaxis.set_label_coords(-(left - 14) / (width - left - right), 0.5)
        axes.set_title("", y=1)
        return axes

    def tip(self, text: str) -> str:
        """The `gid` for an artist that shows this text under the pointer."""
        gid = f"tip{len(self._tips)}"
        self._tips[gid] = one_line(text)
        return gid

    def svg(self, description: str) -> Markup:
        """What has been drawn since the last call, on the axes."""
        plots = self._figure.axes
        marks = [mark for axes in plots for mark in (*axes.lines, *axes.collections, *axes.texts)]
        for mark in marks:
            mark.set_clip_on(False)
        drawing = self._render(with_axes=False)
        for mark in marks:
            mark.remove()
        # Axes take most of the time, so those with the same limits are rendered once.
        limits = tuple(axes.axis() for axes in plots)
        if limits not in self._backdrops:
            self._backdrops[limits] = self._render(with_axes=True)
        self._drawn += 1
        root = ElementTree.Element("svg", viewBox=f"0 0 {self._width:g} {self._height:g}", role="img")
        root.set("aria-label", one_line(description))
        self._adopt(self._backdrops[limits], root)
        self._adopt(drawing, root)
        return Markup(ElementTree.tostring(root, encoding="unicode"))

    def _render(self, *, with_axes: bool) -> ElementTree.Element:
        for axes in self._figure.axes:
            axes.axison = with_axes
        written = StringIO()
        FigureCanvasSVG(self._figure).print_svg(written)  # type: ignore[no-untyped-call]
        return ElementTree.fromstring(written.getvalue())

    def _adopt(self, source: ElementTree.Element, parent: ElementTree.Element) -> None:
        """Copies the drawing without namespaces, metadata, clipping or bare groups, and with ids unique in the page."""
        for element in source:
            tag = element.tag.rpartition("}")[2]
            if tag == "g" and element.get("id") in self._tips:
                group = ElementTree.SubElement(parent, "g")
                ElementTree.SubElement(group, "title").text = self._tips[element.attrib["id"]]
                self._adopt(element, group)
            elif tag == "g" and "transform" not in element.attrib:
                self._adopt(element, parent)
            elif tag not in ("metadata", "style", "clipPath"):
                attributes = {name.rpartition("}")[2]: value for name, value in element.attrib.items()}
                attributes.pop("clip-path", None)
                attributes = {name: self._value(name, value) for name, value in attributes.items()}
                copy = ElementTree.SubElement(parent, tag, attributes)
                copy.text = element.text if tag == "text" else None
                self._adopt(element, copy)

    def _value(self, attribute: str, value: str) -> str:
        if attribute in ("id", "href"):
            return f"{value}-{self._name}{self._drawn}"
        if attribute == "style":
            return _COLOUR.sub(lambda found: f"var(--{_VARIABLES[found[0]]})", _FONT_FAMILY.sub("", value))
        return " ".join(_EXCESS_DIGITS.sub("", value).split())


def one_line(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", printable(" ".join(text.split())))


@lru_cache(maxsize=1024)
def text_width(text: str) -> float:
    """In matplotlib's own font, which is wider than those that browsers use."""
    return text_to_path.get_text_width_height_descent(text, FontProperties(size=FONT_SIZE), ismath=False)[0]


def fitted(name: str, width: float) -> str:
    """The name, cut in the middle if it is too wide: its end often tells it from the others."""
    name = shown = one_line(name)
    kept = min(len(name), int(width))
    while (needed := text_width(shown)) > width and kept > 2:
        kept = max(2, min(kept - 1, int(len(shown) * width / needed)))
        shown = f"{name[: kept - kept // 2]}…{name[-(kept // 2) :]}"
    return shown


def percent_tick(share: float, _position: float) -> str:
    return f"{round(100 * share, 6):g}%"
