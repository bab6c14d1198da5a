"""Sections as Markdown, and as the bare HTML that a notebook shows."""

import re
from collections.abc import Iterator, Sequence
from html import escape

from pairspec.core.text import printable
from pairspec.report.document import Bullet, Note, Section, Table, Verbatim

# An underscore inside a word, as in most option keys, is not emphasis and needs no escape.
_ACTIVE = re.compile(r"[\\`*\[\]<>|&~$#!@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_LIST_MARK = re.compile(r"^(\d*)([-+=.)])(?=[\s=-]|$)")


def _text(text: str) -> str:
    return _ACTIVE.sub(r"\\\g<0>", printable(" ".join(text.split())))


def _paragraph(text: str) -> str:
    return _LIST_MARK.sub(r"\1\\\2", _text(text))


def render_markdown(sections: Sequence[Section], title: str) -> str:
    parts = [f"# {_text(title)}"]
    for section in sections:
        if section.heading:
            parts.append(f"## {_text(section.heading)}")
        for at, block in enumerate(section.blocks):
            if isinstance(block, Bullet):
                entry = f"- {_paragraph(block[2:])}"
                parts.append(f"{parts.pop()}\n{entry}" if at and isinstance(section.blocks[at - 1], Bullet) else entry)
            elif isinstance(block, Table):
                parts += [f"**{_text(block.caption)}**"] if block.caption else []
                rule = [":--" if at in block.text_columns else "--:" for at in range(len(block.columns))]
                lines = [map(_text, block.columns), rule, *(map(_text, row) for row in block.rows)]
                parts.append("\n".join(f"| {' | '.join(cells)} |" for cells in lines))
            elif isinstance(block, Verbatim):
                fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", block.text))])
                parts.append(f"{fence}\n{printable(block.text)}\n{fence}")
            else:
                parts.append(f"*{_text(block.text)}*" if isinstance(block, Note) else _paragraph(block))
    return "\n\n".join(parts) + "\n"


def render_fragment(sections: Sequence[Section]) -> str:
    # These classes keep a notebook from reading two dollar signs as mathematics.
    return "\n".join(['<div class="tex2jax_ignore mathjax_ignore">', *_elements(sections), "</div>"])


def _elements(sections: Sequence[Section]) -> Iterator[str]:
    def tag(name: str, text: str, attributes: str = "") -> str:
        return f"<{name}{attributes}>{escape(printable(text))}</{name}>"

    def row(name: str, cells: list[str], table: Table) -> str:
        sides = ["left" if at in table.text_columns else "right" for at in range(len(cells))]
        tags = [tag(name, cell, f' style="text-align:{side}"') for cell, side in zip(cells, sides, strict=True)]
        return f"<tr>{''.join(tags)}</tr>"

    for section in sections:
        if section.heading:
            yield tag("h3", section.heading)
        for block in section.blocks:
            if isinstance(block, Table):
                yield "<table>" + (tag("caption", block.caption) if block.caption else "")
                yield f"<thead>{row('th', block.columns, block)}</thead><tbody>"
                yield from (row("td", cells, block) for cells in block.rows)
                yield "</tbody></table>"
            elif isinstance(block, Verbatim):
                yield tag("pre", block.text)
            else:
                yield f"<p>{tag('small', block.text)}</p>" if isinstance(block, Note) else tag("p", block)
