"""YAML text that reads well in a diff and loads back exactly."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from pairspec.core.errors import PairsError
from pairspec.core.text import to_json
from pairspec.core.yamlfile import plain_value

# Only simple words go unquoted, and none that another YAML reader would take for a boolean or null.
_BARE = re.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)$)[A-Za-z_][A-Za-z0-9_./-]*")
# What YAML forbids or takes for a line break, and what would hide or reorder text in a diff.
_HIDDEN = "\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff"
_NEEDS_ESCAPE = re.compile(f"[{_HIDDEN}]")
_SPOILS_BLOCK = re.compile(rf"[\x00-\x09\x0b-\x1f{_HIDDEN}]")
_LONGEST_SIMPLE_KEY = 160  # YAML allows 1,024 characters, and an escape takes six.
_SHORT = 48


def to_yaml(mapping: Mapping[str, Any], indent: str = "") -> str:
    """A mapping of JSON values in block style, each line starting with `indent`."""
    lines = []
    for key, value in mapping.items():
        name = _name(key) if len(key) <= _LONGEST_SIMPLE_KEY else f"? {_text(key)}\n{indent}"
        # A cached fast path, since most values are short and repeat.
        if type(value) is str and len(value) <= _SHORT and "\n" not in value:
            lines.append(f"{indent}{name}: {_name(value)}\n")
        else:
            lines.append(f"{indent}{name}:{_value(value, indent)}")
    return "".join(lines)


def yaml_pieces(mapping: Mapping[str, Any], key: str, entries: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    """The mapping and then a long list under `key`, in pieces, so that the whole text is never in memory."""
    yield f"{to_yaml(mapping)}{_name(key)}:"
    before = "\n"
    for entry in entries:
        yield before + _list_entry(entry, "  ")
        before = ""
    yield " []\n" * bool(before)


def _value(value: Any, indent: str) -> str:
    """What follows a key's colon or a list's dash, up to the end of its last line."""
    if isinstance(value, str):
        if "\n" in value and _fits_block(value):
            body = "".join(f"{indent}  {line}\n" if line else "\n" for line in value.removesuffix("\n").split("\n"))
            return (" |\n" if value.endswith("\n") else " |-\n") + body
        return f" {_text(value)}\n"
    if isinstance(value, dict):
        return "\n" + to_yaml(value, indent + "  ") if value else " {}\n"
    if isinstance(value, list | tuple):
        if all(isinstance(entry, str) and len(entry) <= _SHORT for entry in value):
            return f" [{', '.join(map(_name, value))}]\n"
        return "\n" + "".join([_list_entry(entry, indent + "  ") for entry in value])
    spelling = to_json(value)
    if isinstance(plain_value(spelling), str):
        raise PairsError(f"The number {spelling} cannot be kept in a YAML file. Turn it into text.")
    return f" {spelling}\n"


def _list_entry(value: Any, indent: str) -> str:
    if isinstance(value, dict) and value:
        return f"{indent}- {to_yaml(value, indent + '  ')[len(indent) + 2 :]}"
    return f"{indent}-{_value(value, indent)}"


def _fits_block(text: str) -> bool:
    ragged = text[0].isspace() or text.endswith((" ", "\n\n")) or " \n" in text
    return not ragged and not _SPOILS_BLOCK.search(text)


def _text(text: str) -> str:
    if _BARE.fullmatch(text):
        return text
    quoted = to_json(text)
    if quoted.isascii() and "\x7f" not in quoted:
        return quoted
    return _NEEDS_ESCAPE.sub(lambda found: f"\\u{ord(found[0]):04x}", quoted)


_name = lru_cache(maxsize=4096)(_text)
