"""Changes to an item's input and option order, made in the file's own text so that all else stays as it is."""

import codecs
import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate, pairwise
from typing import cast

import yaml

from pairspec.items.cells import from_cell, to_cell
from pairspec.items.item import Item
from pairspec.items.rows import JSON_LINES_SUFFIXES, YAML_SUFFIXES

Change = tuple[Item, Item]
"""An item as it is, and as it should be."""
Splice = tuple[int, int, str]

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")
_SEPARATORS = {".csv": ",;", ".tsv": "\t"}


class Unsafe(Exception):
    """Why a file is left as it is."""


def rewritten(data: bytes, suffix: str, changes: Sequence[Change]) -> bytes:
    rewrite: Callable[[str, Sequence[Change]], str]
    if suffix in JSON_LINES_SUFFIXES:
        rewrite = _json_lines
    elif suffix in (*YAML_SUFFIXES, ".json"):
        rewrite = _document
    elif suffix in _SEPARATORS:
        rewrite = partial(_table, separators=_SEPARATORS[suffix])
    else:
        raise Unsafe(f"a {suffix} file cannot be rewritten without loss. Mend it by hand, or `pairs export` it")
    mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Unsafe("it is not in UTF-8. Save it as UTF-8") from None
    return mark + rewrite(text, changes).encode()


def _json_lines(text: str, changes: Sequence[Change]) -> str:
    lines = _LINE.findall(text)
    for old, new in changes:
        at = (old.line or 1) - 1
        lines[at] = _spliced(lines[at], list(_item_splices(lines[at], _outline(lines[at]), old, new)))
    return "".join(lines)


def _document(text: str, changes: Sequence[Change]) -> str:
    root = _outline(text)
    lists = [value for _, value in root.value] if isinstance(root, yaml.MappingNode) else [root]
    by_id = {old.id: (old, new) for old, new in changes}
    splices: list[Splice] = []
    for node in (node for entries in lists if isinstance(entries, yaml.SequenceNode) for node in entries.value):
        if isinstance(node, yaml.MappingNode) and "id" in (fields := _fields(node)):
            spelling = text[fields["id"][1].start_mark.index : fields["id"][1].end_mark.index]
            if change := by_id.get(json.loads(spelling) if _is_json(spelling) else spelling.strip("'")):
                splices += _item_splices(text, node, *change)
    return _spliced(text, splices)


def _table(text: str, changes: Sequence[Change], separators: str) -> str:
    lines = _LINE.findall(text)
    separator, starts = max(separators, key=lines[0].count), [0, *accumulate(map(len, lines))]
    cell_pattern = re.compile(rf'("(?:[^"]|"")*"|[^{separator}\r\n]*)({separator}?)')
    splices: list[Splice] = []
    for old, new in changes:
        for found in cell_pattern.finditer(text, starts[(old.line or 1) - 1]):
            quoted = found[1].startswith('"')
            cell = found[1][1:-1].replace('""', '"') if quoted else found[1]
            if (changed := _changed_cell(cell, old, new)) != cell:
                splices.append((*found.span(1), '"' + changed.replace('"', '""') + '"' if quoted else changed))
            if not found[2]:
                break
    return _spliced(text, splices)


def _changed_cell(cell: str, old: Item, new: Item) -> str:
    value = from_cell(cell)
    if value == old.state:
        return cell if new.state is old.state else to_cell(new.state)
    if new.options == old.options or not all(key in cell for key in old.keys):
        return cell
    order = [old.options.index(option) for option in new.options]
    if isinstance(value, list | dict):
        return _spliced(cell, list(_reordered(cell, _outline(cell), order))) if len(value) == len(order) else cell
    for mark in "\n|;,":
        parts = cell.split(mark)
        if len(parts) == len(order) and all(map(str.startswith, map(str.lstrip, parts), old.keys)):
            return mark.join(
                part.replace(part.strip(), parts[at].strip()) for part, at in zip(parts, order, strict=True)
            )
    return cell


def _is_json(spelling: str) -> bool:
    return re.fullmatch(r'"(?:[^"\\\x00-\x1f]|\\["\\/bfnrtu])*"', spelling) is not None


def _outline(text: str) -> yaml.Node:
    """The tree of a YAML or JSON text, for the places of its nodes alone."""
    # Masking keeps every offset, and hides what JSON allows and YAML does not.
    masked = re.sub(r"[^\x00-\x7e]|(?<=\\u)[dD]", "0", text)
    try:
        return cast(yaml.Node, yaml.compose(masked, yaml.CBaseLoader))
    except yaml.YAMLError:
        raise Unsafe("its layout is too unusual to edit in place. Mend it by hand") from None


def _fields(node: yaml.Node) -> dict[str, tuple[yaml.Node, yaml.Node]]:
    return {key.value: (key, value) for key, value in node.value}


def _item_splices(text: str, node: yaml.Node, old: Item, new: Item) -> Iterator[Splice]:
    fields = _fields(node)
    if new.state is not old.state and "state" in fields:
        start, end = fields["state"][1].start_mark.index, fields["state"][1].end_mark.index
        if text[start] in "|>":
            yield start + len(text[start:end].rstrip()), end, re.sub(r"[^\r\n]", "", _trailing_space(text[start:end]))
        else:
            yield start, end, json.dumps(new.state, ensure_ascii=text[start:end].isascii())
    if new.options != old.options and "options" in fields:
        yield from _reordered(text, fields["options"][1], [old.options.index(option) for option in new.options])
    elif new.options != old.options:
        # The item takes the file's options, and now needs an order of its own.
        mark = node.value[-1][0].start_mark
        newline = "\r\n" if "\r\n" in text[: mark.index + 1][-4096:] else "\n"
        after = ", " if getattr(node, "flow_style", False) else newline + " " * mark.column
        name = '"options"' if text[mark.index] == '"' else "options"
        yield mark.index, mark.index, f"{name}: {json.dumps(new.keys, ensure_ascii=False)}{after}"


def _trailing_space(text: str) -> str:
    return text[len(text.rstrip()) :]


def _reordered(text: str, options: yaml.Node, order: Sequence[int]) -> Iterator[Splice]:
    if isinstance(options, yaml.ScalarNode):
        raise Unsafe("its options are written as one text. Mend it by hand")
    entries = [entry if isinstance(entry, tuple) else (entry, entry) for entry in options.value]
    spans = [(first.start_mark.index, _end(text, last)) for first, last in entries]
    gaps = [text[end:start] for (_, end), (start, _) in pairwise(spans)]
    if any("#" in gap for gap in gaps) or re.compile(r"[ \t]+#").match(text, spans[-1][1]):
        raise Unsafe("comments among the options would be parted from them. Mend it by hand")
    for (start, end), source in zip(spans, order, strict=True):
        yield start, end, text[slice(*spans[source])]


def _end(text: str, node: yaml.Node) -> int:
    """Where a node's own text ends; the mark of a block runs on to whatever follows it."""
    if isinstance(node, yaml.MappingNode) and not node.flow_style:
        return _end(text, node.value[-1][1])
    start: int = node.start_mark.index
    return start + len(text[start : node.end_mark.index].rstrip())


def _spliced(text: str, splices: list[Splice]) -> str:
    parts, at = [], 0
    for start, end, new in sorted(splices):
        if start < at:
            raise Unsafe("several items share the text through an alias. Mend it by hand")
        parts += [text[at:start], new]
        at = end
    return "".join([*parts, text[at:]])
