"""The names of benchmarks' headline metrics. An import task names one, and its items record it."""

from typing import Literal

HeadlineName = Literal[
    "accuracy", "f1", "macro_f1", "micro_f1", "mean_auprc", "mean_balanced_accuracy", "spearman", "spearman_in_groups"
]
