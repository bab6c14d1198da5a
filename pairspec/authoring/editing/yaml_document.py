"""Edits YAML or JSON text while keeping its comments, quotes and indentation."""

import json
import re
from io import StringIO
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import CommentMark, YAMLError
from ruamel.yaml.resolver import VersionedResolver
from ruamel.yaml.scalarstring import LiteralScalarString
from ruamel.yaml.tokens import CommentToken

from pairspec.authoring.editing.files import REMOVE, Reorder, cannot_edit
from pairspec.core.yamlwrite import to_yaml

_FIRST_DASH = re.compile(r"^( *)[^\s#-].*:(?: +#.*| *)\n(?:[ ]*(?:#.*)?\n)*\1( *)-( *)", re.MULTILINE)
_FIRST_NESTED_KEY = re.compile(r"^[^\s#-].*:(?: +#.*| *)\n(?:[ ]*(?:#.*)?\n)*( +)[^\s#-]", re.MULTILINE)
_COMMENT_LINE = re.compile(r"^ *#", re.MULTILINE)
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff]")


class _AsTyped(VersionedResolver):
    """Reads every scalar as text, so that `007`, `1.10` and `2026-03-01` are written back as they were typed."""

    @property
    def versioned_resolver(self) -> Any:
        return {
            "<": [("tag:yaml.org,2002:merge", re.compile("^<<$"))],
            "": [("tag:yaml.org,2002:null", re.compile("^$"))],
        }


def json_like(value: Any, original: str) -> str:
    """JSON text with the same indentation, spacing and escaping as `original`."""
    indent = re.match(r"\s*[\[{]\r?\n([ \t]+)", original)
    tight = not indent and not re.match(r'[^:]*":\s', original)
    text = json.dumps(
        value,
        indent=indent[1] if indent else None,
        separators=(",", ":") if tight else None,
        ensure_ascii=original.isascii() and "\\u" in original,
    )
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text) + original[len(original.rstrip()) :]


class Document:
    """A parsed file. Change `root` through these methods, and make any new value with `new`."""

    def __init__(self, text: str, file: str) -> None:
        self._newline, self._file = "\r\n" if "\r\n" in text else "\n", file
        self._emptied: Any = None
        self._text = text.replace("\r\n", "\n")
        try:
            self.root, self._yaml = json.loads(text), None
        except ValueError:
            self._yaml = yaml = YAML()
            yaml.Resolver, yaml.preserve_quotes, yaml.width = _AsTyped, True, 2**30
            yaml.explicit_start = bool(re.search(r"^---", self._text, re.MULTILINE))
            dash, key = _FIRST_DASH.search(self._text), _FIRST_NESTED_KEY.search(self._text)
            is_top_level_list = re.search("^-[ \n]", self._text, re.MULTILINE)
            offset = len(dash[2]) if dash else 0 if is_top_level_list else 2
            width = 1 + max(len(dash[3]), 1) if dash else 2
            yaml.indent(mapping=len(key[1]) if key else 2, sequence=offset + width, offset=offset)
            self.root = self.parse(self._text)
            comments = len(_COMMENT_LINE.findall(self._text))
            if comments and len(_COMMENT_LINE.findall(self.dump())) < comments:
                raise cannot_edit(file, "a comment") from None

    def parse(self, text: str) -> Any:
        try:
            return self._yaml.load(text) if self._yaml else json.loads(text)
        except (YAMLError, ValueError):
            raise cannot_edit(self._file, "syntax that cannot be written back") from None

    def new(self, value: Any) -> Any:
        """A JSON value as a node of this document, quoted where YAML would otherwise misread it."""
        return self.parse(to_yaml({"value": value}))["value"] if self._yaml else value

    def set_fields(self, mapping: Any, values: dict[str, Any]) -> None:
        """New fields go last."""
        for name, value in values.items():
            if value is REMOVE:
                if name in mapping:
                    self.remove(mapping, name)
            elif not isinstance(value, Reorder):
                self._set(mapping, name, self.new(value))
            elif name in mapping:
                self._reorder(mapping, name, value.order)
            else:
                self._set(mapping, name, self.new(value.keys))

    def _set(self, mapping: Any, name: str, value: Any) -> None:
        if type(mapping.get(name)) is LiteralScalarString and value == mapping[name].rstrip(" "):
            value = LiteralScalarString(value)
        elif self._yaml and name in mapping and isinstance(value, str):
            # Otherwise ruamel keeps the old value's quotes, which would turn a number into text.
            dict.__setitem__(mapping, name, None)
        below = "" if name in mapping else self._take_trailing(mapping)
        mapping[name] = value
        self._put_trailing(mapping, below)

    def extend(self, mapping: Any, name: str, entries: list[Any]) -> None:
        """Append to the list under `name`, which may be empty or missing. Unindented comments after it stay last."""
        below = self._take_trailing(mapping, name) if name in mapping else ""
        if isinstance(mapping.get(name), list) and mapping[name]:
            indented = re.match(r"(?: +#.*\n)*", below)
            end = indented.end() if indented else 0
            self._put_trailing(mapping, below[:end], name)
            mapping[name].extend(self.new(entries))
            below = below[end:]
        else:
            mapping[name] = self.new(entries)
        self._put_trailing(mapping, below, name)

    def remove(self, holder: Any, key: str | int) -> None:
        """Remove an entry, but keep the comments and blank lines that follow it."""
        keys = list(holder) if isinstance(holder, dict) else list(range(len(holder)))
        place = keys.index(key)
        below = self._take_trailing(holder, key)
        del holder[key]
        self._emptied = None if holder or not self._yaml or holder.fa.flow_style() else holder
        if place:
            self._put_trailing(holder, below, keys[place - 1])
        elif below.strip() and self._yaml:
            holder.ca.comment = holder.ca.comment or [None, []]
            holder.ca.comment[1] = [*(holder.ca.comment[1] or ()), _comment(below)]

    def _last_slot(self, holder: Any, key: Any = None) -> tuple[list[Any], int] | None:
        """The list and index where ruamel stores the comments that follow an entry's last line."""
        if not self._yaml or not holder or holder.fa.flow_style():
            return None
        key = (list(holder)[-1] if isinstance(holder, dict) else len(holder) - 1) if key is None else key
        if isinstance(holder[key], dict | list) and (inner := self._last_slot(holder[key])):
            return inner
        return holder.ca.items.setdefault(key, [None] * 4), 2 if isinstance(holder, dict) else 0

    def _take_trailing(self, holder: Any, key: Any = None) -> str:
        """Detaches and returns the comment lines after an entry, which describe whatever comes next."""
        if not (found := self._last_slot(holder, key)) or not (token := found[0][found[1]]):
            return ""
        own, _, below = str(token.value).partition("\n")
        token.value = f"{own}\n"
        if not own:
            found[0][found[1]] = None
        return below

    def _put_trailing(self, holder: Any, lines: str, key: Any = None) -> None:
        if lines and (found := self._last_slot(holder, key)):
            slot, at = found
            slot[at] = slot[at] or _comment("\n")
            slot[at].value += lines

    def _reorder(self, mapping: Any, name: str, order: list[int]) -> None:
        entries = mapping[name]
        if isinstance(entries, str):
            return self._set(mapping, name, self.new(reordered_text(entries, order, self._file)))
        below = self._take_trailing(entries)
        if isinstance(entries, dict):
            keys = list(entries)
            for key in (keys[at] for at in order):
                if self._yaml:
                    mapping[name].move_to_end(key)
                else:
                    entries[key] = entries.pop(key)
        else:
            moved = [entries[at] for at in order]
            for at, entry in enumerate(moved):
                list.__setitem__(entries, at, entry)
            if self._yaml:  # Each comment goes with its entry.
                comments = dict(entries.ca.items)
                entries.ca.items.clear()
                entries.ca.items.update({at: comments[old] for at, old in enumerate(order) if old in comments})
        return self._put_trailing(entries, below)

    def dump(self, part: Any = None) -> str:
        """The text of the whole document, or of one part of it. A part always has Unix line endings."""
        value = self.root if part is None else part
        if self._yaml:
            # After a comment, ruamel would write `[]` on a line of its own, which is not valid YAML.
            for name in [name for name, entries in value.items() if entries == []] if isinstance(value, dict) else ():
                value[name] = None if value[name] is self._emptied else value[name]
            self._yaml.dump(value, written := StringIO())
            text = written.getvalue()
        else:
            text = json_like(value, self._text)
        return text.replace("\n", self._newline) if part is None else text


def _comment(text: str) -> CommentToken:
    return CommentToken(text, CommentMark(0))


def reordered_text(options: str, order: list[int], file: str) -> str:
    """Reorders options that are written as one string, either JSON or a list with separators."""
    if options.lstrip().startswith(("[", "{")):
        document = Document(options, file)
        document.set_fields(holder := {"options": document.root}, {"options": Reorder(order, [])})
        return document.dump(holder["options"]).strip()
    for mark in "\n|;,":
        parts = options.split(mark)
        if len(entries := [part.strip() for part in parts if part.strip()]) == len(order):
            moved = (entries[at] for at in order)
            return mark.join(part.replace(part.strip(), next(moved)) if part.strip() else part for part in parts)
    raise cannot_edit(file, "the way that its options are listed")
