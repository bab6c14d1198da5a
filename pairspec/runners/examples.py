"""Worked examples. An item that a model was shown with its answer is never scored."""

from collections.abc import Sequence
from pathlib import Path

from pairspec.core.errors import InputError, PairsError, Problem
from pairspec.items.formats.read import load_items
from pairspec.items.item import Item
from pairspec.items.matching import wording


def worked_examples(path: Path, items: Sequence[Item], is_dev: bool) -> list[Item]:
    """Load and check the examples. An example may also be one of the items only in a run on the dev split."""
    if not path.exists():
        raise PairsError(f"Worked examples are read from {path}, which does not exist. Put labelled items there.")
    examples = list(load_items([path]))
    tested = {} if is_dev else {wording(item.text): item for item in items}
    remedy = "Remove one. A dev item may be an example under --split dev or --split test."
    leaks = [
        Problem(f"this example is also the test item '{tested[text].id}'. {remedy}", example.file, example.line)
        for example in examples
        if (text := wording(example.text)) in tested
    ]
    if leaks:
        raise InputError(leaks)
    if not {example.question for example in examples} & {item.question for item in items}:
        raise PairsError(f"No example in {path} asks the question of any test item. Give them the same `question`.")
    if len(shown_as_examples(items, examples)) == len(items):
        raise PairsError(f"Every item is also an example in {path}, so none is left to score. Use fewer examples.")
    return examples


def shown_as_examples(items: Sequence[Item], examples: Sequence[Item]) -> frozenset[str]:
    """The ids of the items that are examples too, whatever their case and punctuation."""
    shown = {wording(example.text) for example in examples}
    return frozenset(item.id for item in items if wording(item.text) in shown) if shown else frozenset()
