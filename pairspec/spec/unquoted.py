"""Finds unquoted text in a spec that YAML cuts short."""

import re
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from pairspec.core.errors import Problem
from pairspec.core.files import read_text
from pairspec.core.text import shorten

# A real comment has a space after the `#`. An order number or a hashtag does not.
_NOT_A_COMMENT = re.compile(r"[ \t]+(#\w+)")
_VALUE_THEN_NO_KEY = [yaml.ValueToken, yaml.ScalarToken, yaml.FlowEntryToken, yaml.ScalarToken]


def texts_cut_short(path: Path) -> Iterator[Problem]:
    """Finds cases such as `state: Order #12 is late` and `{refund: Money, or credit}`. The file must be valid YAML."""
    text = read_text(path)
    recent: deque[Any] = deque(maxlen=len(_VALUE_THEN_NO_KEY))
    token: Any
    for token in yaml.scan(text, yaml.CBaseLoader):
        recent.append(token)
        if not getattr(token, "plain", False):
            continue
        if found := _NOT_A_COMMENT.match(text, token.end_mark.index):
            yield _problem(token, f"'{found[1]}', which starts a comment", path)
        elif list(map(type, recent)) == _VALUE_THEN_NO_KEY and recent[1].plain:
            yield _problem(recent[1], f"the comma, and '{shorten(token.value, 30)}' is read as a key", path)


def _problem(token: Any, end: str, path: Path) -> Problem:
    message = f"the text '{shorten(token.value, 40)}' ends at {end}. Put the whole text in quotes."
    return Problem(message, str(path), token.end_mark.line + 1)
