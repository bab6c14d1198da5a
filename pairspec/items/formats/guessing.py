"""Guesses at what the columns of an unknown table hold. They are only suggested in messages, never applied."""

import re
import shlex
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

from pairspec.items.formats.paths import leaves

_SAMPLE_ROWS, _COMPARED_WORDS = 200, 1000
_LABEL_WORDS = {"answer", "category", "class", "expected", "gold", "intent", "label", "labels", "sentiment", "target"}
_BOOKKEEPING_WORDS = {"at", "by", "guid", "id", "idx", "index", "role", "time", "uid", "uuid"}
_RARER_BY = 3
# Labels such as `level 1` and `level 2` are meant to differ by one character, so they are not typos.
_NUMBERED = re.compile(r"\d|(?<![^\W_])[^\W_](?![^\W_])")


def likely_settings(rows: Iterable[Mapping[str, Any]]) -> dict[str, str]:
    """The import settings that seem to fit the columns."""
    sample = list(islice(rows, _SAMPLE_ROWS))
    flat = [{name: str(value).strip().casefold() for name, value in leaves(dict(row))} for row in sample]
    columns: dict[str, Counter[str]] = {}
    for row in flat:
        for name, text in row.items():
            if name.strip() and text:
                columns.setdefault(name, Counter())[text] += 1
    length = {name: sum(map(len, cells.elements())) for name, cells in columns.items()}
    lists = {name for row in sample for name, value in leaves(dict(row)) if isinstance(value, list) and len(value) > 1}
    choices = [name for name in columns if name in lists and _words(name)[-1:] in (["choices"], ["options"])][:1]
    varied = [name for name in columns if len(columns[name]) > 1 or len(sample) == 1 or _words(name)[-1:] == ["label"]]
    varied = [name for name in varied if name not in choices]
    content = [name for name in varied if not _is_bookkeeping(name, columns[name])]
    settings = {"state": "COLUMN", "label": "COLUMN", "question": "Which label fits?"}
    if len(content) < 2:
        return settings
    likeliest = min(
        content, key=lambda name: (not _is_label(name), len(columns[name]) < 2, len(columns[name]), length[name])
    )
    values = columns[likeliest]
    labels = [name for name in content if 2 * sum(columns[name][value] for value in values) > columns[name].total()]
    if len(values) == 1:  # Every original has one label, and every edit another.
        labels = [name for name in content if name in labels or (_is_label(name) and len(columns[name]) == 1)]
    labels = sorted(labels, key=lambda name: not _is_label(name))
    longest = max((length[name] for name in content if name not in labels), default=0)
    texts = [name for name in content if name not in labels and 2 * length[name] >= longest]
    if not texts:
        return settings | {"label": labels[0]}
    if not _is_label(likeliest) and _are_edits([(row.get(texts[0]), row.get(likeliest)) for row in flat]):
        first, second = (name for name in content if name in (texts[0], likeliest))
        fixed = {"gold": first, "edited_state": second, "edited_gold": second}
        return {"state": first, **fixed, "question": settings["question"]}
    texts.sort(key=lambda name: _words(name)[-1:] not in (["text"], ["input"]))
    settings |= {"state": texts[0], "label": labels[0]} | ({"choices": choices[0]} if choices else {})
    if len(texts) > 1 and len(labels) > 1 and _are_edits([(row.get(texts[0]), row.get(texts[1])) for row in flat]):
        in_row = {"edited_state": texts[1], "edited_label": labels[1]}
        return settings | (nested_edits(sample, texts[0], labels[0]) or in_row)
    for name in varied:
        sets: dict[str, list[str | None]] = {}
        for row in flat if name not in (*texts, *labels) else ():
            sets.setdefault(row.get(name, ""), []).append(row.get(texts[0]))
        twos = [(found[0], found[1]) for found in sets.values() if len(found) == 2]
        if 2 * len(twos) > len(sets) and _are_edits(twos):
            return settings | {"pair_by": name}
    return settings


def _words(name: str) -> list[str]:
    return re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def _is_label(name: str) -> bool:
    return bool(_LABEL_WORDS.intersection(_words(name))) or name.endswith(("value.choices", ".value"))


def _is_bookkeeping(name: str, cells: Counter[str]) -> bool:
    """An id, a row's number, a time or a message's role: neither an input nor a label."""
    if (words := _words(name)) and words[-1] in _BOOKKEEPING_WORDS:
        return not _LABEL_WORDS.intersection(words[-2:-1])
    numbered = len(cells) == cells.total() > 4 and all(re.fullmatch(r"[a-z_-]*[0-9]+", cell) for cell in cells)
    return numbered and not _is_label(name)


def _are_edits(halves: Sequence[tuple[str | None, str | None]]) -> bool:
    """Whether most second texts are a small edit of their first text, and closer to it than to the next row's."""
    from rapidfuzz.distance import Indel

    texts = [(a.split()[:_COMPARED_WORDS], b.split()[:_COMPARED_WORDS]) for a, b in halves if a and b]
    alike = Indel.normalized_similarity
    edits = sum(
        a != b and alike(a, b) >= 0.5 and (a == other or alike(a, b) > alike(other, b))
        for (a, b), (other, _) in zip(texts, texts[1:] + texts[:1], strict=True)
    )
    return 3 * edits >= 2 * len(texts) > 0


def nested_edits(rows: Iterable[Mapping[str, Any]], state: str, label: str) -> dict[str, str]:
    """Import settings for rows that list their edits as nested records with the same `state` and `label` fields."""
    for row in islice(rows, _SAMPLE_ROWS):
        for name, value in row.items():
            first = value[0] if isinstance(value, list) and value else None
            if isinstance(first, dict) and state in first and label in first:
                return {"each": name, "edited_state": f"{name}.{state}", "edited_label": f"{name}.{label}"}
    return {}


def as_flags(settings: Mapping[str, str]) -> str:
    return " ".join(f"--{name.replace('_', '-')} {shlex.quote(value)}" for name, value in settings.items())


def import_command(file: str, rows: Iterable[Mapping[str, Any]]) -> str:
    return f"pairs import {shlex.quote(file)} {as_flags(likely_settings(rows))}"


def label_slips(counts: Mapping[str, int]) -> dict[str, str]:
    """The labels that look like typos, each with the reason."""
    words = sorted((label for label in counts if any(map(str.isalnum, label))), key=lambda label: -counts[label])
    # If the labels are symbols, such as + and -, a symbol is not a typo.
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
