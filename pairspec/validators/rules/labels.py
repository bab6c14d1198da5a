"""Warnings on labels that models disagree with."""

from collections.abc import Iterator

from pairspec.validators.doubts import MIN_ACCURACY, MIN_MARGIN, MIN_MODELS, doubtful_labels, judged_labels
from pairspec.validators.registry import Hit, rule
from pairspec.validators.suite import Suite


@rule("labels")
def doubtful_label(
    suite: Suite, *, min_accuracy: float = MIN_ACCURACY, min_models: float = MIN_MODELS
) -> Iterator[Hit]:
    """Every accurate model misses the item, or the best two or a weighted majority agree on another answer.

    Either the label is wrong or the item is very hard. At least `min_models` models must disagree with the label,
    in stored runs or `--answers` files. Baselines and models with an accuracy below `min_accuracy` are ignored, and
    all the variants of a model count as one model. The most doubtful items come first, ranked by the probability
    that the models give to other answers, with more weight for more accurate models. Pairs that are signed off are
    exempt.
    """
    for doubt in doubtful_labels(suite.sound_items, suite.runs, min_accuracy=min_accuracy, min_models=min_models):
        yield Hit(doubt.item, f"{doubt.reason}. Settle it with `pairs review`.")


@rule("labels")
def judge_disagrees(suite: Suite) -> Iterator[Hit]:
    """The `--judge` model disagrees with the label, in both option orders.

    The judge sees one half at a time, and never sees the label. Pairs that are signed off are exempt.
    """
    for doubt in judged_labels(suite.sound_items, suite.judge, min_margin=0):
        if doubt.suggested is not None:
            yield Hit(doubt.item, f"{doubt.reason}. Settle it with `pairs review`.")


@rule("labels")
def judge_unsure(suite: Suite, *, min_margin: float = MIN_MARGIN) -> Iterator[Hit]:
    """The `--judge` model's answer depends on the option order, or is nearly tied with another answer.

    The item may have two defensible answers. Two answers are nearly tied if their probabilities differ by less than
    `min_margin`. Pairs that are signed off are exempt.
    """
    for doubt in judged_labels(suite.sound_items, suite.judge, min_margin=min_margin):
        if doubt.suggested is None:
            yield Hit(doubt.item, f"{doubt.reason}. Reword the input so that one answer is right.")
