"""Predictions made elsewhere as a run, and a run as rows that read back."""

import math
from collections.abc import Iterator, Sequence
from operator import itemgetter
from pathlib import Path
from typing import Any, get_args

from pairspec.items.answers import Answer, Run, Status
from pairspec.items.cells import THOUSANDS_OR_DECIMALS, parse_list, parse_number
from pairspec.items.columns import Columns
from pairspec.items.errors import InputError, Problem, collect
from pairspec.items.item import Item
from pairspec.items.record import match_key
from pairspec.items.rows import read_rows
from pairspec.items.text import count, listing, shorten, suggest
from pairspec.items.validation import as_typed

_AMOUNTS = ("latency_ms", "input_tokens", "output_tokens", "cost_usd", "mass")
ANSWER_FIELDS = ("item_id", "key", "status", "probs", "model", *_AMOUNTS, "packed", "detail")
ANSWER_COLUMNS = Columns(
    required=["item_id"],
    optional=ANSWER_FIELDS,
    texts=["item_id", "key", "model", "detail"],
    numbers=[*_AMOUNTS, "probs"],
    remedy="Name the columns `item_id` and `key`.",
)
_STATUSES = get_args(Status)
_UNKNOWN = ("", "na", "n/a", "#n/a")
_LARGEST_AMOUNT = 1e15
_FLOAT = frozenset([float])
_KEY = itemgetter(0)
# How far a probability given to two decimals may lie from the true one.
_ROUNDING = 0.005


def read_answers(path: Path, items: Sequence[Item], reported: Sequence[Item] = ()) -> tuple[Run, list[str]]:
    """The file's answers to `items` (the whole set), and notes on what was left out or, of `reported`, is missing."""
    by_id = {item.id: item for item in items}
    file = str(path)
    problems: list[Problem] = []
    answers: dict[str, Answer] = {}
    lines: dict[str, int | None] = {}
    unknown, repeated, unreadable, rescaled = [], [], [], []
    answered = keys_are_probabilities = False
    zero_or_one: list[Answer] = []
    for line, row in read_rows(path, problems, ANSWER_COLUMNS):
        try:
            item_id = _text(row, "item_id")
            if not item_id:
                raise ValueError("'item_id' is missing or empty. Give the id of the item that this answers.")
            answered = answered or "key" in row or "probs" in row or "status" in row
            if item_id not in by_id:
                unknown.append(item_id)
                continue
            answer = _answer(row, by_id[item_id])
            if answer.probs and _rescale(answer.probs):
                rescaled.append(item_id)
            if by_id[item_id].type == "noul" and answer.key and not _given(row.get("probs")):
                keys_are_probabilities |= answer.probs is not None
                zero_or_one += [answer] if _text(row, "key") in ("0", "1") else []
            if (first := answers.get(item_id)) is None:
                answers[item_id], lines[item_id] = answer, line
                if answer.status == "unreadable" and not _text(row, "status"):
                    unreadable.append(f"{item_id} ({shorten(_text(row, 'key'), 30) or 'empty'})")
            elif (first.status, first.key, first.probs) == (answer.status, answer.key, answer.probs):
                repeated.append(item_id)
            else:
                raise ValueError(f"'{item_id}' has different answers on lines {lines[item_id]} and {line}. Keep one.")
        except ValueError as error:
            collect(problems, Problem(str(error), file, line))
    if problems:
        raise InputError(problems)
    if not answered:
        raise InputError(Problem("no answers found. Give each an `item_id`, and a `key` or `probs`.", file))
    if not answers:
        ids = f"It has {_some(unknown)}; the items have {_some(list(by_id))}"
        raise InputError(Problem(f"no answer is for a known item. {ids}. Name the items that it answers.", file))
    for answer in zero_or_one if keys_are_probabilities else []:
        answer.probs = {key: float(key == answer.key) for key in ("yes", "no")}
    missing = [item.id for item in reported or items if item.id not in answers]
    notes = [
        f"{file}: {sentence.format(count(len(ids), noun))}: {_some(ids)}."
        for ids, noun, sentence in [
            (unknown, "answer", "left out {} for unknown items"),
            (repeated, "repeated answer", "counted {} once"),
            (unreadable, "answer", "counted {} naming no option as unreadable"),
            (rescaled, "answer", "rescaled the probabilities of {}, which were far from summing to 1"),
            (missing, "item", "found no answer for {}"),
        ]
        if ids
    ]
    return Run(name=path.stem, model=path.stem, answers=answers), notes


def answer_rows(run: Run, items: Sequence[Item]) -> Iterator[dict[str, Any]]:
    """The run's answers to `items`, as `read_answers` takes them."""
    for item in items:
        if answer := run.answers.get(item.id):
            row = {"item_id": item.id, "model": answer.served, "packed": answer.packed or None}
            fields = {name: row[name] if name in row else getattr(answer, name) for name in ANSWER_FIELDS}
            yield {name: value for name, value in fields.items() if value is not None}


def _some(ids: list[str]) -> str:
    return listing([shorten(name) for name in ids[:5]] + ids[5:], 5)


def _text(row: dict[str, Any], name: str) -> str:
    value = row.get(name)
    return "" if value is None else value.strip() if type(value) is str else str(as_typed(value))


def _given(value: Any) -> bool:
    return value is not None and not (isinstance(value, str) and value.strip().lower() in _UNKNOWN)


def _answer(row: dict[str, Any], item: Item) -> Answer:
    answer = Answer()
    for name, value in row.items():
        if name in _AMOUNTS:
            if _given(value):
                setattr(answer, name, _amount(value, name))
        elif name == "model":
            answer.served = _text(row, name) or None
        elif name == "packed":
            answer.packed = _text(row, name).lower() == "true"
        elif name == "status":
            answer.status = _status(_text(row, name).lower() or "answered")
    if answer.status != "answered":
        answer.detail = _text(row, "detail") or None
        return answer
    probs = _probabilities(row["probs"], item) if _given(row.get("probs")) else None
    typed = row.get("key", "")
    typed = typed if type(typed) is str else str(as_typed(typed))
    key = match_key(typed, item.options, item.type)
    if key is None and item.type == "noul" and probs is None:
        key, probs = _yes_or_no(typed, item)
    elif "key" not in row and probs:
        key = _likeliest(probs, item)
    if key is None:
        answer.status = "unreadable"
    else:
        answer.key, answer.probs = key, probs
    return answer


def _status(typed: Any) -> Status:
    if typed not in _STATUSES:
        raise ValueError(f"there is no status '{shorten(typed)}'. {suggest(typed, _STATUSES)}")
    status: Status = typed
    return status


def _yes_or_no(typed: str, item: Item) -> tuple[str | None, dict[str, float] | None]:
    """A key that is a number is P(yes)."""
    try:
        number = parse_number(typed)
    except ValueError:
        return None, None
    probs = _probabilities(number, item)
    return _likeliest(probs, item), probs


def _likeliest(probs: dict[str, float], item: Item) -> str:
    """A tie goes to `yes`, or to the earlier option."""
    return max(["yes", "no"] if item.type == "noul" else item.keys, key=lambda key: probs.get(key, 0))


def _amount(value: Any, name: str) -> float:
    if isinstance(value, str):
        if name.endswith("_tokens") and "." in value and THOUSANDS_OR_DECIMALS.fullmatch(value):
            raise ValueError(f"in '{name}', the point in '{value}' may part thousands. Write a whole number.")
        try:
            value = parse_number(value)
        except ValueError as error:
            raise ValueError(f"in '{name}', {error}. Write a plain number, such as 1234.5.") from None
    if type(value) not in (int, float) or not 0 <= value <= _LARGEST_AMOUNT:
        raise ValueError(f"'{name}' should be a number from 0 to 1e15, not {shorten(repr(value), 40)}. Correct it.")
    number: float = value
    return number


def _probabilities(given: Any, item: Item) -> dict[str, float]:
    if isinstance(given, str) and (item.type != "noul" or any(mark in given for mark in ":|")):
        try:
            given = parse_list(given)
        except ValueError as error:
            raise ValueError(f"in 'probs', {error}. Map each option to a number.") from None
    if isinstance(given, dict):
        if _are_plain(given, item):
            return dict(given)  # A YAML alias may share it.
        entries = list(given.items())
    elif isinstance(given, list) and all(isinstance(entry, str) and ":" in entry for entry in given):
        entries = [entry.rpartition(":")[::2] for entry in given]
    elif isinstance(given, list) and item.type == "noul":
        raise ValueError("a list in 'probs' does not say which is P(yes). Give that one number.")
    elif isinstance(given, list) and len(given) == len(item.options):
        entries = list(zip(item.keys, given, strict=True))
    elif item.type == "noul":
        if (yes := _amount(given, "probs")) > 1:
            raise ValueError(f"P(yes) should be from 0 to 1, not {yes:g}. Correct it.")
        entries = [("yes", yes), ("no", 1 - yes)]
    else:
        raise ValueError(f"'probs' should map options to numbers, or list all {len(item.options)}. Correct it.")
    probs: dict[str, float] = {}
    for typed, value in entries:
        key = match_key(typed, item.options, item.type)
        if key is None:
            raise ValueError(f"'probs' names '{shorten(typed)}', which is not an option. {suggest(typed, item.keys)}")
        if key in probs:
            raise ValueError(f"'probs' names '{key}' twice. Keep one.")
        probs[key] = float(_amount(value, "probs"))
    if item.type == "noul" and len(probs) == 1 and (only := sum(probs.values())) <= 1:
        probs["no" if "yes" in probs else "yes"] = 1 - only
    if not any(probs.values()):
        raise ValueError("'probs' are all zero. Correct them, or leave them out.")
    return probs


def _are_plain(probs: dict[str, Any], item: Item) -> bool:
    """Whether they need no conversion, which takes a fraction of the time that converting does."""
    values = probs.values()
    are_floats = len(probs) > 1 and _FLOAT.issuperset(map(type, values))
    return are_floats and min(values) >= 0 and 0 < sum(values) <= 2 and not probs.keys() - map(_KEY, item.options)


def _rescale(probs: dict[str, float]) -> bool:
    """Make them sum to 1, and say whether they were further off than rounding explains."""
    total = math.fsum(probs.values())
    if not math.isclose(total, 1, rel_tol=1e-12):  # Those that we wrote come back to the last digit.
        for key, weight in probs.items():
            probs[key] = weight / total
    return abs(total - 1) > _ROUNDING * (len(probs) + 2)
