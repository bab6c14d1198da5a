"""Guesses about somebody else's table. They go into messages, and never into items."""

import re
import shlex
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

_SAMPLE_ROWS = 200
_RARER_BY = 3
# In `level 1` and `level 2`, or `plan A` and `plan B`, one character is meant to make the difference.
_NUMBERED = re.compile(r"\d|(?<![^\W_])[^\W_](?![^\W_])")


def likely_settings(rows: Iterable[Mapping[str, Any]]) -> dict[str, str]:
    """What the columns seem to hold, as a task's settings."""
    columns: dict[str, Counter[str]] = {}
    for row in islice(rows, _SAMPLE_ROWS):
        for name, value in row.items():
            if name.strip() and (text := str(value).strip().casefold()):
                columns.setdefault(name, Counter())[text] += 1
    length = {name: sum(map(len, cells.elements())) for name, cells in columns.items()}
    varied = [name for name, cells in columns.items() if len(cells) > 1]
    settings = {"state": "COLUMN", "label": "COLUMN", "question": "Which label fits?"}
    if len(varied) < 2:
        return settings
    values = columns[min(varied, key=lambda name: (len(columns[name]), length[name]))]
    labels = [name for name in varied if 2 * sum(columns[name][value] for value in values) > columns[name].total()]
    others = [name for name in varied if name not in labels]
    longest = max((length[name] for name in others), default=0)
    texts = [name for name in others if 2 * length[name] >= longest]
    settings |= {"state": texts[0] if texts else "COLUMN", "label": labels[0]}
    if len(texts) > 1 and len(labels) > 1:
        return settings | {"edited_state": texts[1], "edited_label": labels[1]}
    for name in others:
        if name not in texts and 2 * list(columns[name].values()).count(2) > len(columns[name]):
            return settings | {"pair_by": name}
    return settings


def as_flags(settings: Mapping[str, str]) -> str:
    return " ".join(f"--{name.replace('_', '-')} {shlex.quote(value)}" for name, value in settings.items())


def import_command(file: str, rows: Iterable[Mapping[str, Any]]) -> str:
    return f"pairs import {shlex.quote(file)} {as_flags(likely_settings(rows))}"


def label_slips(counts: Mapping[str, int]) -> dict[str, str]:
    """The labels that are unlikely to be options of their own, each with the reason."""
    words = sorted((label for label in counts if any(map(str.isalnum, label))), key=lambda label: -counts[label])
    # Where the labels are signs, such as + and -, a sign is no slip.
    slips = {label: "has no letters or digits" for label in counts.keys() - words if len(words) > 1}
    words = [label for label in words if not _NUMBERED.search(label)]
    for rare in words:
        for common in words:
            if counts[common] < _RARER_BY * counts[rare]:
                break
            if _is_near(rare.casefold(), common.casefold()):
                slips[rare] = f"is rare, and looks like '{common}'"
                break
    return slips


def _is_near(rare: str, common: str) -> bool:
    from rapidfuzz.distance import OSA  # Every command loads this module, and few need the library.

    if len(rare) < 3:
        return False
    if common.startswith(stem := rare.rstrip(".")) and common[len(stem) : len(stem) + 1].isalpha():
        return True
    # Opposites often differ in their first two letters: `increase` and `decrease`.
    allowed = 2 if len(common) >= 8 and rare[:2] == common[:2] else 1 if len(common) >= 4 else 0
    return OSA.distance(rare, common, score_cutoff=allowed) <= allowed
