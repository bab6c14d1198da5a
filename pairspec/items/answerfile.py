"""Predictions made elsewhere, as a run."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args

from pairspec.items.answers import Answer, Run, Status
from pairspec.items.errors import InputError, Problem
from pairspec.items.item import Item
from pairspec.items.record import match_key
from pairspec.items.rows import read_rows
from pairspec.items.text import count, listing, suggest
from pairspec.items.validation import as_typed

_AMOUNTS = ("latency_ms", "input_tokens", "output_tokens", "cost_usd", "mass")


def read_answers(path: Path, items: Sequence[Item]) -> tuple[Run, list[str]]:
    """The file's answers to `items` (the whole set), and notes on what was left out."""
    by_id = {item.id: item for item in items}
    problems: list[Problem] = []
    answers: dict[str, Answer] = {}
    lines: dict[str, int | None] = {}
    unknown, repeated = [], []
    for line, row in read_rows(path, problems):
        try:
            if row.get("item_id") in (None, ""):
                raise ValueError("'item_id' is missing. Add it.")
            item_id = str(as_typed(row["item_id"])).strip()
            if item_id not in by_id:
                unknown.append(item_id)
                continue
            answer = _answer(row, by_id[item_id])
            if item_id not in answers:
                answers[item_id], lines[item_id] = answer, line
            elif answers[item_id].key == answer.key:
                repeated.append(item_id)
            else:
                raise ValueError(f"'{item_id}' has different answers on lines {lines[item_id]} and {line}. Keep one.")
        except ValueError as error:
            problems.append(Problem(str(error), str(path), line))
    if problems:
        raise InputError(problems)
    unreadable = [item_id for item_id, answer in answers.items() if answer.status == "unreadable"]
    missing = [item_id for item_id in by_id if item_id not in answers]
    notes = [
        f"{path} has {count(len(ids), noun)} {what}: {listing(ids, 5)}."
        for ids, noun, what in [
            (unknown, "answer", "for unknown items, left out"),
            (repeated, "answer", "repeated, counted once"),
            (unreadable, "answer", "that name no option, counted as unreadable"),
            (missing, "item", "without an answer"),
        ]
        if ids
    ]
    return Run(name=path.stem, model=path.stem, answers=answers), notes


def _answer(row: dict[str, Any], item: Item) -> Answer:
    answer = Answer(served=str(row["model"]) if row.get("model") else None)
    for name in _AMOUNTS:
        if row.get(name) not in (None, ""):
            setattr(answer, name, _amount(row[name], name))
    answer.status = row.get("status") or "answered"
    if answer.status not in get_args(Status):
        raise ValueError(f"there is no status '{answer.status}'. {suggest(str(answer.status), get_args(Status))}")
    if answer.status == "answered":
        answer.key = match_key(str(as_typed(row.get("key", ""))), item.options, item.type)
        if answer.key is None:
            answer.status = "unreadable"
        elif row.get("probs") not in (None, ""):
            answer.probs = _probabilities(row["probs"], item)
    return answer


def _amount(value: Any, name: str) -> float:
    if not isinstance(value, int | float) or not 0 <= value < math.inf:
        raise ValueError(f"'{name}' should be a number from 0 up, not {value!r}. Correct it.")
    return value


def _probabilities(given: Any, item: Item) -> dict[str, float]:
    if not isinstance(given, dict):
        given = {"yes": _amount(given, "probs"), "no": 1 - given}
    for key, value in given.items():
        if key not in item.keys:
            raise ValueError(f"'probs' names '{key}', which is not an option. {suggest(key, item.keys)}")
        _amount(value, "probs")
    total = math.fsum(given.values())
    if not total:
        raise ValueError("'probs' are all zero. Correct them, or leave them out.")
    return {key: value / total for key, value in given.items()}
