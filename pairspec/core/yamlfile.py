"""Reading YAML with line numbers. Scalars stay text unless JSON would parse them, and duplicate keys are errors."""

import re
from collections.abc import Sequence
from functools import lru_cache
from io import StringIO
from pathlib import Path
from typing import Any, TextIO

import yaml

from pairspec.core.errors import InputError, Problem
from pairspec.core.files import open_text

MAX_DEPTH = 100
TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels. Flatten it."
# Aliases may expand a file to this many characters plus this multiple of its size. That allows any real use, and stops
# a "billion laughs" file.
ALIAS_ALLOWANCE = 10_000_000
ALIAS_GROWTH = 50

_WORDS = {"true": True, "false": False, "null": None}
_NUMBER = re.compile(r"-?[0-9]{1,20}(\.[0-9]+)?(e[-+][0-9]+)?")
_NO_KEY = object()
_REMEMBERED = 2**14


class LinedDict(dict[str, Any]):
    """A mapping that knows its own line and that of each key."""

    __slots__ = ("line", "lines")
    line: int
    lines: dict[str, int]


class LinedList(list[Any]):
    """A list that knows its own line and that of each entry."""

    __slots__ = ("line", "lines")
    line: int
    lines: dict[int, int]


def line_of(document: Any, path: Sequence[str | int] = ()) -> int | None:
    """The line of the deepest part of `path` that the document has."""
    line: int | None = getattr(document, "line", None)
    for step in path:
        if step in getattr(document, "lines", ()):
            line, document = document.lines[step], document[step]
    return line


def plain_value(text: str) -> Any:
    """An unquoted scalar is a number, boolean or null only where JSON would spell that value the same way."""
    if text >= ":":  # A fast path: digits and "-" sort before ":".
        return _WORDS.get(text, text)
    if found := _NUMBER.fullmatch(text):
        number = float(text) if found[1] or found[2] else int(text)
        if repr(number) == text and (isinstance(number, float) or -(2**63) <= number < 2**64):
            return number
    return text


def read_yaml(path: Path, problems: list[Problem] | None = None, plain_under: str | None = None) -> Any:
    """The file's document. Duplicate keys are added to `problems` if it is given, and are otherwise raised.

    Values under the top-level key `plain_under` become plain dicts and lists without line numbers, which halves their
    memory.
    """
    with open_text(path) as stream:
        return _parse(stream, path.stat().st_size, str(path), problems, plain_under)


def parse_yaml(text: str, file: str, problems: list[Problem] | None = None) -> Any:
    return _parse(StringIO(text), len(text), file, problems, None)


def _parse(stream: TextIO, size: int, file: str, problems: list[Problem] | None, plain_under: str | None) -> Any:
    def whole_text() -> str:
        return stream.read() if stream.seekable() and stream.seek(0) == 0 else ""

    repeats: list[Problem] = []
    try:
        document = _build(yaml.CBaseLoader(stream), file, repeats, plain_under, ALIAS_ALLOWANCE + ALIAS_GROWTH * size)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        context = f" {error.context} from line {error.context_mark.line + 1}" if error.context_mark else ""
        message = f"not valid YAML: {error.problem}{context}. {_remedy(whole_text(), line or 1)}"
        raise InputError(Problem(TOO_DEEP if "nesting depth" in message else message, file, line)) from None
    except yaml.reader.ReaderError as error:
        line = whole_text().encode().count(b"\n", 0, error.position) + 1
        raise InputError(Problem(f"not valid YAML: {error.reason}. Remove the character.", file, line)) from None
    if problems is not None:
        problems += repeats
    elif repeats:
        raise InputError(repeats)
    return document


def _remedy(text: str, line: int) -> str:
    """A remedy for the likely cause of a syntax error, which the parser's own message often does not name."""
    nearby = "\n".join(text.split("\n", line)[max(0, line - 2) : line])
    for pattern, remedy in (
        ("^```", "Remove the code fence."),
        ("^ *\t", "Indent with spaces, not tabs."),
        ("[:-]\u00a0", "Replace the no-break space with a plain one."),
        (r"[:-] '[^']*\w'\w", "Put text that holds an apostrophe in double quotes."),
        (r'[:-] "[^"]*\\[^"nt\\]', "Inside double quotes, write each backslash twice."),
    ):
        if re.search(pattern, nearby, re.MULTILINE):
            return remedy
    return "Check the indentation, and quote text that holds ': ' or starts with a symbol."


def _build(parser: Any, file: str, repeats: list[Problem], plain_under: str | None, allowance: int) -> Any:
    # Built from events, not nodes: it is faster, and the C composer overflows its stack on deep nesting.
    def refuse(message: str) -> InputError:
        return InputError(Problem(message, file, line))

    documents = LinedList()
    documents.lines = {}
    parent: Any = documents
    key: Any = _NO_KEY
    key_line = size = deepest = 0
    stack: list[tuple[Any, Any, int, str | None, int, int]] = []
    anchors: dict[str, tuple[Any, int, int]] = {}  # A value, its size and its depth.
    merging: list[Any] = []
    # Keys, labels and descriptions repeat a lot, so each distinct text is stored and converted only once.
    shared, typed = lru_cache(_REMEMBERED)(str), lru_cache(_REMEMBERED)(plain_value)
    value: Any
    for event in iter(parser.get_event, None):
        kind = type(event)
        line = event.start_mark.line + 1
        if kind is yaml.ScalarEvent:
            value = shared(event.value)
            size += len(value) + 1
            if key is not _NO_KEY or type(parent) is LinedList:
                if not (event.style or event.tag):
                    value = typed(value)
            elif value == "<<" and not event.style:
                merging.append(parent)
            if event.anchor:
                anchors[event.anchor] = value, len(event.value) + 1, 0
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            if len(stack) >= MAX_DEPTH:
                raise refuse(TOO_DEEP)
            stack.append((parent, key, key_line, event.anchor, size, deepest))
            deepest = len(stack)
            size += 1
            parent, key = LinedDict() if kind is yaml.MappingStartEvent else LinedList(), _NO_KEY
            parent.line, parent.lines = line, {}
            continue
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            value, line = parent, parent.line
            parent, key, key_line, anchor, size_before, deepest_before = stack.pop()
            if merging and merging[-1] is value:
                _merge(merging.pop())
            if anchor:
                anchors[anchor] = value, size - size_before, deepest - len(stack)
            elif plain_under and len(stack) > 1 and stack[1][1] == plain_under:
                value = dict(value) if kind is yaml.MappingEndEvent else list(value)
            deepest = max(deepest, deepest_before)
        elif kind is yaml.AliasEvent:
            if event.anchor not in anchors:
                raise refuse(f"*{event.anchor} names no earlier anchor. Quote text that starts with '*'.")
            value, alias_size, depth = anchors[event.anchor]
            deepest = max(deepest, len(stack) + depth)
            if deepest > MAX_DEPTH:
                raise refuse(TOO_DEEP)
            size += alias_size
            if size > allowance:
                raise refuse(f"aliases expand the file past the limit of {ALIAS_GROWTH} times. Use fewer.")
        else:
            continue

        if type(parent) is LinedList:
            parent.lines[len(parent)] = line
            parent.append(value)
        elif key is _NO_KEY:
            if not isinstance(value, str):
                raise refuse("a key must be text. Quote text that starts with '{' or '['.")
            key, key_line = value, line
        else:
            if key in parent:
                message = f"'{key}' is given twice, on lines {parent.lines[key]} and {key_line}. Keep one."
                repeats.append(Problem(message, file, key_line))
            parent[key], parent.lines[key] = value, key_line
            key = _NO_KEY
    if len(documents) > 1:
        line = documents.lines[1]
        raise refuse("a second YAML document starts here. Keep one to a file.")
    return documents[0] if documents and documents[0] != "" else None


def _merge(mapping: LinedDict) -> None:
    sources = mapping["<<"] if isinstance(mapping["<<"], list) else [mapping["<<"]]
    if all(isinstance(source, dict) for source in sources):
        del mapping["<<"], mapping.lines["<<"]
        for source in sources:
            for key in source:
                if key not in mapping:
                    mapping[key], mapping.lines[key] = source[key], line_of(source, [key]) or mapping.line
