"""Splices for YAML or JSON text, worked out from where the parser saw each node, so comments and layout stay."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import yaml

from pairspec.items.yamlwrite import to_yaml
from pairspec.spec.editing.splices import LINE, REMOVE, Reorder, Splice, cannot_edit

_BLANK_LINES = re.compile(r"(?:[ \t]*(?:\r\n?|\n|\Z))*")
_COMMENT = re.compile(r"[ \t]+#")
# What JSON allows and YAML does not. Masking it keeps every offset.
_MASKED = re.compile(r"[^\x00-\x7e]|(?<=\\u)[dD]")
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff]")


@dataclass(slots=True)
class Node:
    start: int
    end: int
    """Just past its own last character, short of any comment that follows."""
    column: int
    shape: str
    """`{` for a mapping, `[` for a list, and empty for a scalar or an alias."""
    flow: bool = False
    value: str = ""
    children: list["Node"] = field(default_factory=list)
    """A mapping's keys and values take turns."""

    @property
    def fields(self) -> dict[str, tuple["Node", "Node"]]:
        return {key.value: (key, value) for key, value in zip(self.children[::2], self.children[1::2], strict=True)}


class Outline:
    """A text that is known to parse, with the place of each of its nodes."""

    def __init__(self, text: str, file: str) -> None:
        self.text, self.file = text, file
        self.newline = "\r\n" if "\r\n" in text else "\n"
        try:
            self.root = self._parse()
        except yaml.YAMLError:
            raise cannot_edit(file) from None

    def _parse(self) -> Node:
        stack = [Node(0, 0, 0, "[")]
        event: Any
        for event in yaml.parse(_MASKED.sub("0", self.text), yaml.CBaseLoader):
            start, end, column = event.start_mark.index, event.end_mark.index, event.start_mark.column
            if isinstance(event, yaml.CollectionStartEvent):
                shape = "{" if isinstance(event, yaml.MappingStartEvent) else "["
                stack.append(Node(start, end, column, shape, bool(event.flow_style)))
            elif isinstance(event, yaml.CollectionEndEvent):
                node = stack.pop()
                node.end = end if node.flow else node.children[-1].end
                stack[-1].children.append(node)
            elif isinstance(event, yaml.ScalarEvent):
                if event.style in ("|", ">"):
                    # Blank lines after a block are part of it only under `+`.
                    block = self.text[start:end]
                    kept = block.removesuffix(self.newline) if "+" in block.split()[0] else block.rstrip()
                    end = start + len(kept)
                stack[-1].children.append(Node(start, end, column, "", value=event.value))
            elif isinstance(event, yaml.AliasEvent):
                stack[-1].children.append(Node(start, end, column, ""))
        return stack[0].children[0]

    def set_fields(self, mapping: Node, values: Mapping[str, Any]) -> Iterator[Splice]:
        """New fields go last, spelt as the mapping's others are."""
        fields, last_key = mapping.fields, mapping.children[-2]
        is_json = self.text[last_key.start] == '"'
        for name, value in values.items():
            value = value.keys if isinstance(value, Reorder) and name not in fields else value
            if value is REMOVE:
                if name in fields:
                    yield self._remove_field(mapping, *fields[name])
            elif isinstance(value, Reorder):
                yield from self.reorder(fields[name][1], value.order)
            elif name in fields:
                yield self._replace_value(*fields[name], value, is_json)
            elif mapping.flow:
                end = mapping.children[-1].end
                colon = self.text[last_key.end : mapping.children[-1].start]
                added = f"{_inline(name, is_json)}{':' if colon == ':' else ': '}{_inline(value, is_json)}"
                yield Splice(end, end, f",{self._gap(last_key, compact=colon == ':')}{added}")
            else:
                yield self._lines_after(mapping, to_yaml({name: value}, " " * last_key.column))

    def reorder(self, entries: Node, order: Sequence[int]) -> Iterator[Splice]:
        """Moves the entries of a list or the fields of a mapping. `order` has the old place of each."""
        step = 2 if entries.shape == "{" else 1
        nodes = entries.children
        spans = [(first.start, last.end) for first, last in zip(nodes[::step], nodes[step - 1 :: step], strict=True)]
        if len(spans) != len(order):
            raise cannot_edit(self.file, "options that are one text, or an alias")
        gaps = (self.text[end:start] for (_, end), (start, _) in pairwise(spans))
        if any("#" in gap for gap in gaps) or _COMMENT.match(self.text, spans[-1][1]):
            raise cannot_edit(self.file, "comments among the options")
        for (start, end), source in zip(spans, order, strict=True):
            yield Splice(start, end, self.text[slice(*spans[source])])

    def remove_entries(self, entries: Node, indexes: Sequence[int]) -> Iterator[Splice]:
        nodes = entries.children
        last_kept = next((index for index in reversed(range(len(nodes))) if index not in indexes), None)
        if last_kept is None and (entries.flow or entries is self.root):
            yield Splice(entries.start, entries.end, "[]")
            return
        for index in indexes:
            if not entries.flow:
                yield self.span(entries, index)
            elif last_kept is not None and index < last_kept:
                yield Splice(nodes[index].start, nodes[index + 1].start)
            else:
                yield Splice(nodes[index - 1].end, nodes[index].end)

    def append(self, name: str, entries: Sequence[Mapping[str, Any]]) -> Iterator[Splice]:
        """Adds to the list under a key at the top, which may be empty or missing."""
        key, old = self.root.fields.get(name, (None, None))
        if old and old.children and old.flow:
            last = old.children[-1]
            yield Splice(last.end, last.end, "".join(f",{self._gap(last)}{_inline(one, True)}" for one in entries))
        elif old and old.children:
            indent = self.text.index("-", start := self.span(old, len(old.children) - 1).start) - start
            yield self._lines_after(old, _block_entries(entries, indent), comments_from=indent + 1)
        elif self.root.flow:
            yield from self.set_fields(self.root, {name: entries})
        elif key and old:
            yield Splice(self.text.index(":", key.end) + 1, old.end)
            yield self._lines_after(old, _block_entries(entries, key.column + 2))
        else:
            indent = self.root.children[0].column
            yield self._lines_after(self.root, f"{' ' * indent}{name}:\n{_block_entries(entries, indent + 2)}")

    def span(self, entries: Node, index: int) -> Splice:
        """The text of a list's entry: in block style, whole lines from the one with its dash."""
        node = entries.children[index]
        if entries.flow:
            return Splice(node.start, node.end)
        start = self._line_start(node.start)
        while start and not self.text[start : node.start].lstrip().startswith("-"):
            start = self._line_start(start - 1)
        return Splice(start, self._line_end(node.end))

    def _replace_value(self, key: Node, old: Node, value: Any, is_json: bool) -> Splice:
        is_block = self.text.startswith(("|", ">"), old.start) and self.text[old.end - 1].strip()
        if is_block and isinstance(value, str) and _MASKED.sub("0", value).rstrip() == old.value.rstrip():
            # Only white space goes from its end, so it stays a block.
            blank = found[0] if (found := _BLANK_LINES.match(self.text, old.end)) else ""
            return Splice(old.end, old.end + len(blank), re.sub(r"[ \t]", "", blank))
        spelling = _inline(value, is_json)
        if old.start > key.end and self._line_start(old.start) > key.end:
            return Splice(key.end, old.end, f": {spelling}")
        return Splice(old.start, old.end, spelling if old.end > old.start else f" {spelling}")

    def _remove_field(self, mapping: Node, key: Node, value: Node) -> Splice:
        if mapping.flow:
            at = mapping.children.index(key)
            if at:
                return Splice(mapping.children[at - 1].end, value.end)
            return Splice(key.start, mapping.children[2].start)
        start, end = self._line_start(key.start), self._line_end(value.end)
        shares_line = (self.text[start : key.start] + self.text[value.end : end]).strip()
        return Splice(key.start, value.end) if shares_line else Splice(start, end)

    def _lines_after(self, node: Node, lines: str, comments_from: int | None = None) -> Splice:
        """Comments indented to `comments_from` or beyond belong to the node, so the lines go after them."""
        at = self._line_end(node.end)
        while comments_from and re.compile(rf" {{{comments_from},}}#").match(self.text, at):
            at = self._line_end(at)
        lines = lines if self.text[at - 1] in "\r\n" else "\n" + lines.removesuffix("\n")
        return Splice(at, at, lines.replace("\n", self.newline))

    def _gap(self, sibling: Node, compact: bool = False) -> str:
        """What goes after a comma: a new line where the sibling starts one."""
        indent = self.text[self._line_start(sibling.start) : sibling.start]
        return ("" if compact else " ") if indent.strip() else self.newline + indent

    def _line_start(self, at: int) -> int:
        return self.text.rfind("\n", 0, at) + 1

    def _line_end(self, at: int) -> int:
        return rest.end() if (rest := LINE.match(self.text, at)) else at


def _inline(value: Any, is_json: bool) -> str:
    if not is_json and isinstance(value, str) and "\n" not in value:
        return to_yaml({"x": value}).removeprefix("x: ").removesuffix("\n")
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))


def _block_entries(entries: Iterable[Mapping[str, Any]], indent: int) -> str:
    return "".join(f"{' ' * indent}- {to_yaml(entry, ' ' * (indent + 2))[indent + 2 :]}" for entry in entries)
