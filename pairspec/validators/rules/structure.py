"""The set cannot be scored rightly."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import wraps
from itertools import zip_longest
from typing import Any

from pairspec.items.checks import CHECKS, IndexedItems, Violation
from pairspec.items.item import Item, State
from pairspec.items.splits import split_violations
from pairspec.spec.origin import OUTDATED
from pairspec.validators.registry import Check, Hit, rule
from pairspec.validators.suite import Suite, case_name
from pairspec.validators.words import exact

# Control and format codes, variation selectors and fillers: none of them takes up room of its own.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u034f\u061c\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\U000e0000-\U000e0fff]"
)


def _as_rule(check: Callable[[IndexedItems], Iterator[Violation]]) -> Check:
    @wraps(check)
    def on_suite(suite: Suite) -> Iterator[Hit]:
        return (Hit(*fault) for fault in check(suite.indexed))

    return on_suite


for _check in CHECKS:
    rule("errors")(_as_rule(_check))


@rule("errors")
def schema(suite: Suite) -> Iterator[Hit]:
    """A file, an item or a pair in a spec cannot be read.

    The syntax is invalid, or a field is missing, repeated or of the wrong type. The rest of the file is still
    checked. This rule cannot be turned off.
    """
    return iter(())  # Its findings come from the readers.


@rule("errors")
def different_option_order(suite: Suite) -> Iterator[Hit]:
    """The halves list their options in different orders.

    A model that always picks one position could get both halves.
    """
    for a, b in suite.pairs:
        if a.options != b.options and sorted(a.options) == sorted(b.options):
            yield Hit(b, f"the halves order their options as {a.keys} and {b.keys}. Use one order for both.")


@rule("errors")
def bad_split(suite: Suite) -> Iterator[Hit]:
    """The halves of a pair are in different splits, or `split` is not dev, test or train.

    Tuning on one half would reveal the answer to the other. `validation` is read as dev.
    """
    return (Hit(*violation) for violation in split_violations(suite.items))


@rule("errors")
def identical_halves(suite: Suite) -> Iterator[Hit]:
    """The halves have the same input.

    No model can give two answers to one input. JSON objects that differ only in the order of their keys are the same.
    """
    for a, b in suite.pairs:
        if a.state == b.state and (a.text == b.text if a.expect == "same" else exact(a.state) == exact(b.state)):
            yield Hit(b, f"the halves of '{a.pair_id}' have the same input. Edit one so that its answer changes.")


@rule("errors")
def invisible_edit(suite: Suite) -> Iterator[Hit]:
    """The halves differ only in white space, invisible characters or Unicode normalisation.

    To a reader, they are one input with two labels. If white space is what you are testing, as in code, suppress
    this rule.
    """
    for a, b in suite.pairs:
        left, right = exact(a.state), exact(b.state)
        if left != right and a.expect == "flip" and _visible(a.state) == _visible(b.state):
            at = next(at for at, (x, y) in enumerate(zip_longest(left, right)) if x != y)
            seen = " and ".join(ascii(text[max(at - 10, 0) : at + 10]) for text in (left, right))
            yield Hit(b, f"the halves differ only invisibly: {seen}. Make an edit that a reader can see.")


@rule("errors")
def conflicting_labels(suite: Suite) -> Iterator[Hit]:
    """The same input and question appear twice, with different labels.

    Every model will be marked wrong on at least one of them. Two labels conflict only if both items offer both
    answers as options.
    """
    seen: dict[tuple[str, str], dict[str, Item]] = {}
    for item in suite.items:
        by_gold = seen.setdefault((item.question, _visible(item.state)), {})
        for other in by_gold.values():
            if other.gold != item.gold and case_name(other) != case_name(item) and _both_offer_both(item, other):
                yield Hit(
                    item,
                    f"the gold is '{item.gold}', but '{other.id}' at {other.file}:{other.line} has the same input "
                    f"and the gold '{other.gold}'. Correct one.",
                )
                break
        by_gold.setdefault(item.gold, item)


def _both_offer_both(a: Item, b: Item) -> bool:
    return {a.gold, b.gold} <= {option.key for option in set(a.options) & set(b.options)}


def _visible(state: State) -> str:
    text = state if isinstance(state, str) else exact(_visible_leaves(state))
    if not (text.isascii() and text.isprintable()):
        return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())
    return " ".join(text.split()) if "  " in text else text.strip()


def _visible_leaves(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _visible_leaves(entry) for key, entry in value.items()}
    if isinstance(value, list):
        return list(map(_visible_leaves, value))
    return _visible(value) if isinstance(value, str) else value


@rule("files")
def outdated_items(suite: Suite) -> Iterator[Hit]:
    """A generated items file is out of date with its spec.

    Runs and reports read the items, so they would miss the change to the spec. Only content is compared, not
    comments, layout or file dates.
    """
    return (Hit(item, f"{item.file} {OUTDATED}") for item in suite.outdated())
