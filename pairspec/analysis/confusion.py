"""Precision and recall of each answer, and the answers that it is confused with."""

import numpy as np

from pairspec.analysis.results import Results
from pairspec.analysis.scores import AnswerMetrics


def answer_metrics(results: Results) -> dict[str, dict[str, AnswerMetrics]]:
    """By family and key, for the answers that are gold or predicted."""
    table, labels = results.table, len(results.table.labels)
    scored = results.scored
    counted = (results.gold[scored], results.key[scored & results.usable], results.key[scored & results.right])
    counts = np.transpose([np.bincount(numbers, minlength=labels) for numbers in counted]).tolist()
    families: dict[str, dict[str, AnswerMetrics]] = {name: {} for name in table.families}
    for (family, key), (gold, predicted, right) in zip(table.labels, counts, strict=True):
        if gold or predicted:
            families[table.families[family]][key] = AnswerMetrics(
                gold=gold,
                predicted=predicted,
                precision=right / predicted if predicted else None,
                recall=right / gold if gold else None,
                f1=2 * right / (gold + predicted),
                confused_with={},
            )
    wrong = scored & results.usable & ~results.right
    cells, times = np.unique(table.gold[wrong] * labels + results.key[wrong], return_counts=True)
    confusions = [
        (-count, table.labels[cell % labels][1], table.labels[cell // labels])
        for cell, count in zip(cells.tolist(), times.tolist(), strict=True)
    ]
    for negated, given, (family, key) in sorted(confusions):
        families[table.families[family]][key].confused_with[given] = -negated
    return families
