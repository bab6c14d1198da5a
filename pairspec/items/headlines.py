"""The metrics that a benchmark's data set may be known by. A task names one, and its items carry the name."""

from typing import Literal

HeadlineName = Literal[
    "accuracy", "f1", "macro_f1", "micro_f1", "mean_auprc", "mean_balanced_accuracy", "spearman", "spearman_in_groups"
]
