"""The parts of a run's metrics. Field names are JSON keys. Shares are fractions, and what is undefined is None."""

from dataclasses import dataclass

from pairspec.analysis.calibration import Bin
from pairspec.analysis.intervals import Interval


@dataclass(slots=True, kw_only=True)
class Accuracy:
    """Scores on the items that a run was asked. A pair counts only if it was asked both halves."""

    items: int
    pairs: int
    items_right: int
    pairs_right: int
    accuracy: float | None
    accuracy_ci: Interval | None
    pair_accuracy: float | None
    pair_accuracy_ci: Interval | None
    same_answer: float | None


@dataclass(slots=True, kw_only=True)
class AnswerMetrics:
    gold: int
    """Items on which this answer is right."""
    predicted: int
    precision: float | None
    recall: float | None
    f1: float
    confused_with: dict[str, int]
    """What was answered when this was right, most frequent first."""


@dataclass(slots=True, kw_only=True)
class FamilyMetrics(Accuracy):
    majority_baseline: float
    chance: float
    """The score of a uniform guess. Where options differ from pair to pair, it may beat the majority baseline."""
    macro_f1: float
    answers: dict[str, AnswerMetrics]


@dataclass(slots=True, kw_only=True)
class YesNoQuestion:
    items: int
    positives: int
    f1: float | None
    auroc: float | None
    auprc: float | None
    threshold: float | None
    """Tuned on the dev split; None where that has too few probabilities for this question."""
    test_f1: float | None
    test_f1_tuned: float | None


@dataclass(slots=True, kw_only=True)
class Tuning:
    """The test split at 0.5, and at the thresholds tuned on the dev split."""

    dev_items: int
    test_items: int
    accuracy: float
    accuracy_tuned: float
    f1: float | None
    f1_tuned: float | None
    macro_f1: float | None
    macro_f1_tuned: float | None
    expected_cost: float | None
    """Where mistakes have costs, thresholds are tuned for this and not for F1."""
    expected_cost_tuned: float | None


@dataclass(slots=True, kw_only=True)
class YesNoMetrics:
    """Over the `noul` items. F1 is that of `yes`; ECE and Brier are on P(yes)."""

    items: int
    accuracy: float
    f1: float | None
    auroc: float | None
    auprc: float | None
    ece: float | None
    brier: float | None
    reliability: list[Bin]
    micro_f1: float | None
    """This and `macro_f1` are over the questions that share a state with another: the labels of a tagging task."""
    macro_f1: float | None
    questions: dict[str, YesNoQuestion]
    tuning: Tuning | None


@dataclass(slots=True, kw_only=True)
class ScoreMetrics:
    """Over the `score` items, on the probability-weighted level."""

    items: int
    pairs: int
    spearman: float | None
    """The mean over families, since each has its own scale."""
    mae: float | None
    pairs_ordered: float | None
    """The share of pairs whose score moves the right way."""


@dataclass(slots=True, kw_only=True)
class RerunNoise:
    """What changes when the same requests are sent again."""

    repeats: int
    changed: float
    """The share of repeated answers that differ from the first."""
    accuracy_changes: list[float]
    """Each repeat's accuracy minus the first pass's, on the same items."""


@dataclass(slots=True, kw_only=True)
class Agreement:
    """Pairs whose edit must leave the answer alone, and the share in which it did."""

    pairs: int
    held: float
    held_ci: Interval


@dataclass(slots=True, kw_only=True)
class Invariance(Agreement):
    edits: dict[str, Agreement]
    """By kind of edit."""
    name_groups: dict[str, Agreement]
    """Where a person's name was changed: by the group of the new name."""


@dataclass(slots=True, kw_only=True)
class Probe:
    """A memorisation probe, compared with chance."""

    run: str
    kind: str
    accuracy: float
    accuracy_ci: Interval
    chance: float
    above_chance: bool
    drop: float | None
    """Accuracy lost against the model's default prompt, where that was run."""
    drop_significant: bool
