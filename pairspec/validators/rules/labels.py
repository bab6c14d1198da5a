"""Warnings on labels that models disagree with."""

from collections.abc import Iterator

from pairspec.validators.doubts import MIN_ACCURACY, MIN_MARGIN, MIN_MODELS, doubtful_labels, judged_labels
from pairspec.validators.registry import Hit, rule
from pairspec.validators.suite import Suite


@rule("labels")
def doubtful_label(
    suite: Suite, *, min_accuracy: float = MIN_ACCURACY, min_models: float = MIN_MODELS
) -> Iterator[Hit]:
    """Every strong model misses the item, or the strongest agree on another answer.

    Either the label is wrong or the item is very hard. It takes `min_models` models against the gold, from stored
    runs or `--answers`. Baselines and models under `min_accuracy` have no say, and a model's variants count once.
    The most doubtful come first: each model's belief against the gold is weighted by its accuracy. A pair that a
    person has signed off passes.
    """
    for doubt in doubtful_labels(suite.sound_items, suite.runs, min_accuracy=min_accuracy, min_models=min_models):
        yield Hit(doubt.item, f"{doubt.reason}. Settle it with `pairs review`.")


@rule("labels")
def judge_disagrees(suite: Suite) -> Iterator[Hit]:
    """The `--judge` model gives another answer than the gold, in both option orders.

    It sees one half at a time, and never the label. A pair that a person has signed off passes.
    """
    for doubt in judged_labels(suite.sound_items, suite.judge, min_margin=0):
        if doubt.suggested is not None:
            yield Hit(doubt.item, f"{doubt.reason}. Settle it with `pairs review`.")


@rule("labels")
def judge_unsure(suite: Suite, *, min_margin: float = MIN_MARGIN) -> Iterator[Hit]:
    """The `--judge` model changes its answer with the option order, or finds two answers about as likely.

    The item may have two defensible answers. Two probabilities are about equal within `min_margin`. A pair that a
    person has signed off passes.
    """
    for doubt in judged_labels(suite.sound_items, suite.judge, min_margin=min_margin):
        if doubt.suggested is None:
            yield Hit(doubt.item, f"{doubt.reason}. Reword the input so that one answer is right.")
