"""One row of an answers file, as an answer."""

import math
import re
from operator import itemgetter
from typing import Any, get_args

from pairspec.core.text import shorten, suggest
from pairspec.core.validation import as_typed
from pairspec.items.answers import Answer, Status
from pairspec.items.formats.cells import THOUSANDS_OR_DECIMALS, parse_list, parse_number
from pairspec.items.item import Item
from pairspec.items.keys import match_key

AMOUNTS = ("latency_ms", "input_tokens", "output_tokens", "cost_usd", "mass")
_STATUSES = get_args(Status)
_UNKNOWN = ("", "na", "n/a", "#n/a")
_LARGEST_AMOUNT = 1e15
_FLOAT = frozenset([float])
_ONE_NUMBER = re.compile(r"\s*\d*[.,]?\d+(?:[eE]-?\d+)?\s*%?\s*")
_KEY = itemgetter(0)
# How far a probability given to two decimals may lie from the true one.
_ROUNDING = 0.005


def field_text(row: dict[str, Any], name: str) -> str:
    value = row.get(name)
    return "" if value is None else value.strip() if type(value) is str else str(as_typed(value))


def is_given(value: Any) -> bool:
    return value is not None and not (isinstance(value, str) and value.strip().lower() in _UNKNOWN)


def to_answer(row: dict[str, Any], item: Item) -> Answer:
    answer = Answer()
    for name, value in row.items():
        if name in AMOUNTS:
            if is_given(value):
                setattr(answer, name, _amount(value, name))
        elif name == "model":
            answer.served = field_text(row, name) or None
        elif name == "packed":
            answer.packed = field_text(row, name).lower() == "true"
        elif name == "status":
            answer.status = _status(field_text(row, name).lower() or "answered")
    if answer.status != "answered":
        answer.detail = field_text(row, "detail") or None
        return answer
    typed = row.get("key", "")
    typed = typed if type(typed) is str else str(as_typed(typed))
    key = match_key(typed, item.options, item.type)
    probs = _probabilities(row["probs"], item, key) if is_given(row.get("probs")) else None
    if key is None and item.type == "noul" and probs is None:
        key, probs = _yes_or_no(typed, item)
    elif "key" not in row and probs and (item.type == "noul" or not _is_one_number(row["probs"])):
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
    """Read a numeric key as P(yes)."""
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
            raise ValueError(f"in '{name}', the point in '{value}' may be a thousands separator. Write a whole number.")
        try:
            value = parse_number(value)
        except ValueError as error:
            raise ValueError(f"in '{name}', {error}. Write a plain number, such as 1234.5.") from None
    if type(value) not in (int, float) or not 0 <= value <= _LARGEST_AMOUNT:
        raise ValueError(f"'{name}' should be a number from 0 to 1e15, not {shorten(repr(value), 40)}. Correct it.")
    number: float = value
    return number


def _is_one_number(given: Any) -> bool:
    return type(given) in (int, float) or (isinstance(given, str) and _ONE_NUMBER.fullmatch(given) is not None)


def _probabilities(given: Any, item: Item, chosen: str | None = None) -> dict[str, float]:
    """Parse `probs`. A single number is P(yes) in a yes-or-no item, and otherwise that of the chosen key."""
    if item.type != "noul" and _is_one_number(given):
        given = {chosen or item.options[0].key: given}  # With no chosen key it is only validated.
    if isinstance(given, str) and (item.type != "noul" or any(mark in given for mark in ":|")):
        try:
            given = parse_list(given)
        except ValueError as error:
            raise ValueError(f"in 'probs', {error}. Map each option to a number.") from None
    if isinstance(given, dict):
        if _are_plain(given, item):
            return dict(given)  # Copied, since a YAML alias may share it with other rows.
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
    if len(probs) == 1 and (only := sum(probs.values())) > 1 + _ROUNDING:
        raise ValueError(f"a probability should be from 0 to 1, not {only:g}. Correct it.")
    if not any(probs.values()):
        raise ValueError("'probs' are all zero. Correct them, or leave them out.")
    return probs


def _are_plain(probs: dict[str, Any], item: Item) -> bool:
    """A fast path: whether they are already floats under the options' exact keys."""
    values = probs.values()
    are_floats = len(probs) > 1 and _FLOAT.issuperset(map(type, values))
    return are_floats and min(values) >= 0 and 0 < sum(values) <= 2 and not probs.keys() - map(_KEY, item.options)


def rescale(probs: dict[str, float], options: int) -> bool:
    """Rescale in place to sum to 1, and return whether they were further off than rounding explains.

    If they cover fewer than all the `options` and sum to less than 1, the rest belongs to the unlisted options, and
    nothing is rescaled.
    """
    total = math.fsum(probs.values())
    if len(probs) < options and total < 1:
        return False
    if not math.isclose(total, 1, rel_tol=1e-12):  # Leaves exported probabilities exactly as they were.
        for key, weight in probs.items():
            probs[key] = weight / total
    return abs(total - 1) > _ROUNDING * (len(probs) + 2)
