"""What the report page and the review page share on the Python side.

    data = script_json({"pairs": [{"id": pair.id, "input": input_data(pair.a.state, pair.b.state)}]})
    script, digest = page_script("page.js")

In the template, put `data` in a `<script type="application/json">`, `script` in a `<script type="module">`, and
`script-src 'sha256-{{ digest }}'` in the content security policy. `drawInput` in shared.js draws each `input`.
"""

import json
import re
from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from rapidfuzz.distance import Prefix

from pairspec.core.text import printable
from pairspec.items.edit import Edit, edit_between
from pairspec.items.item import State
from pairspec.report.document import Note, Table, Verbatim

Part = str | tuple[str, str]
_ESCAPE = re.compile(r"\\.")
_IMPORT = re.compile(r"^import\b[^;]*;\n", re.MULTILINE)
# What could end the script element, cannot be written in UTF-8, or would act on a terminal that shows the page.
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
    table=lambda block: isinstance(block, Table),
    note=lambda block: isinstance(block, Note),
    verbatim=lambda block: isinstance(block, Verbatim),
)
template = _TEMPLATES.get_template


def input_data(a: State, b: State | None = None, *, edit: Edit | None = None) -> dict[str, Any]:
    """One input, or the two halves of a pair.

    `parts` are texts that both halves have, and `[in a, in b]` where they differ. Joined in order they give each
    half back, with every space. `json` is set where an input is an object or an array, which is then indented.
    `edit` saves working out again the one between the halves.
    """
    structured = not isinstance(a, str) or not isinstance(b, str | None)
    parts = [_laid_out(a)] if b is None else _parts(_laid_out(a), _laid_out(b), structured, edit)
    return {"parts": parts, "json": True} if structured else {"parts": parts}


def _laid_out(state: State) -> str:
    if isinstance(state, str):
        return state
    text = json.dumps(state, indent=2, ensure_ascii=False)
    return _ESCAPE.sub(lambda found: "\n" if found[0] == "\\n" else found[0], text)


def _parts(a: str, b: str, structured: bool, edit: Edit | None) -> list[Part]:
    around = _AROUND_JSON if structured else _AROUND_TEXT
    merged: list[tuple[list[str], list[str], bool]] = []
    for left, right in _aligned(a, b, None if structured else edit):
        if not (left or right):
            continue
        if not merged or merged[-1][2] != (left != right):
            merged.append(([], [], left != right))
        merged[-1][0].append(left)
        merged[-1][1].append(right)
    parts: list[Part] = []
    for lefts, rights, changed in merged:
        left, right = "".join(lefts), "".join(rights)
        for part in _trimmed(left, right, around) if changed else [left]:
            if isinstance(part, str) and parts and isinstance(parts[-1], str):
                parts[-1] += part
            elif part not in ("", ("", "")):
                parts.append(part)
    return parts


def _aligned(a: str, b: str, edit: Edit | None) -> Iterator[tuple[str, str]]:
    """The word-by-word edit, and within its unchanged stretches the white space, which that edit overlooks."""
    if not (a.strip() and b.strip()):
        yield a, b
        return
    for span in (edit or edit_between(a, b)).spans:
        if span.changed or span.a == span.b:
            yield span.a, span.b
        else:
            yield from zip(_words_and_spaces(span.a), _words_and_spaces(span.b), strict=True)


def _words_and_spaces(text: str) -> list[str]:
    """Each visible character, with the white space (perhaps none) before it and at the end."""
    return re.split(r"(\S)", text)


def _trimmed(a: str, b: str, around: re.Pattern[str]) -> list[Part]:
    """A change without the spaces, or JSON's quotes and commas, that both sides begin and end with."""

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


def asset(name: str) -> Markup:
    """A file of this folder."""
    return Markup(files("pairspec.report.html").joinpath(name).read_text(encoding="utf-8"))


def page_script(*names: str) -> tuple[Markup, str]:
    """shared.js and these modules as one, less their `import` lines, and its SHA-256 in base 64."""
    script = "\n".join(_IMPORT.sub("", str(asset(name))) for name in ("shared.js", *names))
    return Markup(script), b64encode(sha256(script.encode()).digest()).decode()
