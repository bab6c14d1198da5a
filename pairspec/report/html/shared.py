"""What the report page and the review page share: their templates, their assembly, and inputs with edits marked."""

import json
import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from hashlib import sha256
from importlib.resources import files
from itertools import groupby
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from rapidfuzz.distance import Prefix

from pairspec.core.text import printable
from pairspec.items.edit import Edit, edit_between
from pairspec.items.item import State
from pairspec.report.document import Note, Table, Verbatim
from pairspec.report.links import Rich

_Segment = str | tuple[str, str]
_ESCAPE = re.compile(r"\\.")
_VISIBLE = re.compile(r"(\S)")
_IMPORT = re.compile(r"^import\b[^;]*;\n", re.MULTILINE)
# "<" could end the script element, lone surrogates are not valid UTF-8, and the rest would act on a terminal.
_UNSAFE = re.compile("[<\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_AROUND_TEXT, _AROUND_JSON = re.compile(r"\s*"), re.compile(r'[\s",]*')

_TEMPLATES = Environment(
    loader=PackageLoader("pairspec.report.html", "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
    finalize=lambda value: printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value,
)
_TEMPLATES.tests.update(
    rich=lambda text: isinstance(text, Rich),
    table=lambda block: isinstance(block, Table),
    note=lambda block: isinstance(block, Note),
    verbatim=lambda block: isinstance(block, Verbatim),
)
template = _TEMPLATES.get_template


def input_data(a: State, b: State | None = None, *, edit: Edit | None = None) -> dict[str, Any]:
    """One input, or the two halves of a pair, for `drawInput` in shared.js.

    `parts` lists the text that both halves share as strings, and each difference as `[in a, in b]`. Joined in order,
    they give each half back exactly. `json` is set if an input is an object or an array, which is then indented.
    Pass `edit` if the edit between the halves is already known.
    """
    structured = not isinstance(a, str) or not isinstance(b, str | None)
    parts = [_laid_out(a)] if b is None else _parts(_laid_out(a), _laid_out(b), structured, edit)
    return {"parts": parts, "json": True} if structured else {"parts": parts}


def _laid_out(state: State) -> str:
    """Text as it is, and JSON indented, with the line breaks inside its strings shown as line breaks."""
    if isinstance(state, str):
        return state
    text = json.dumps(state, indent=2, ensure_ascii=False)
    return _ESCAPE.sub(lambda found: "\n" if found[0] == "\\n" else found[0], text)


def _parts(a: str, b: str, structured: bool, edit: Edit | None) -> list[_Segment]:
    around = _AROUND_JSON if structured else _AROUND_TEXT
    parts: list[_Segment] = []
    for changed, stretches in groupby(_aligned(a, b, None if structured else edit), lambda both: both[0] != both[1]):
        left, right = map("".join, zip(*stretches, strict=True))
        for part in _trimmed(left, right, around) if changed else [left]:
            if isinstance(part, str) and parts and isinstance(parts[-1], str):
                parts[-1] += part
            elif part not in ("", ("", "")):
                parts.append(part)
    return parts


def _aligned(a: str, b: str, edit: Edit | None) -> Iterator[tuple[str, str]]:
    """Matching stretches of both texts. The word-by-word edit ignores white space, so that is compared here."""
    if not (a.strip() and b.strip()):
        yield a, b
        return
    for span in (edit or edit_between(a, b)).spans:
        if span.changed or span.a == span.b:
            yield span.a, span.b
        else:
            # Both sides have the same visible characters, so splitting at them lines up the spaces in between.
            yield from filter(any, zip(_VISIBLE.split(span.a), _VISIBLE.split(span.b), strict=True))


def _trimmed(a: str, b: str, around: re.Pattern[str]) -> list[_Segment]:
    """Moves the spaces that both sides begin or end with out of a change; in JSON, the quotes and commas too."""

    def shared(left: str, right: str) -> int:
        found = around.match(left, 0, Prefix.similarity(left, right))
        return found.end() if found else 0

    start = shared(a, b)
    end = shared(a[start:][::-1], b[start:][::-1])
    return [a[:start], (a[start : len(a) - end], b[start : len(b) - end]), a[len(a) - end :]]


def script_json(data: object) -> Markup:
    """Compact JSON that is safe inside a script element."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return Markup(_UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text))


def render_page(name: str, scripts: Sequence[str], **values: object) -> str:
    """The template NAME.html as one file, with NAME.css, the scripts, and the shared style and script inside it."""
    # The modules are joined into one, so their imports of each other must go.
    script = "\n".join(_IMPORT.sub("", _asset(file)) for file in ("shared.js", *scripts))
    return template(f"{name}.html").render(
        values,
        style=Markup(_asset("shared.css") + _asset(f"{name}.css")),
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _asset(name: str) -> str:
    return files("pairspec.report.html").joinpath(name).read_text(encoding="utf-8")
