"""The numbers in a report. Field names are the JSON keys. Shares are fractions, and what is undefined is None."""

from dataclasses import dataclass

from pairspec.analysis.calibration import Bin
from pairspec.analysis.intervals import Interval


@dataclass(slots=True, kw_only=True)
class Accuracy:
    """Scores on the items that a run was asked. A pair counts where both halves are among them."""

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
class AnswerFigures:
    gold: int
    """Items on which this answer is right."""
    predicted: int
    precision: float | None
    recall: float | None
    f1: float
    confused_with: dict[str, int]
    """What was answered when this was right, most frequent first."""


@dataclass(slots=True, kw_only=True)
class FamilyFigures(Accuracy):
    majority_baseline: float
    macro_f1: float
    answers: dict[str, AnswerFigures]


@dataclass(slots=True, kw_only=True)
class YesNoQuestion:
    items: int
    positives: int
    f1: float | None
    auroc: float | None
    auprc: float | None
    threshold: float | None
    """Tuned on the dev split; None where that has no probabilities for this question."""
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


@dataclass(slots=True, kw_only=True)
class YesNoFigures:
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
class ScoreFigures:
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
    """Each repeat's accuracy less the first pass's, on the same items."""


@dataclass(slots=True, kw_only=True)
class RunFigures(Accuracy):
    name: str
    model: str
    variant: str
    probe: str | None
    """`rotated` or `options_only`, if the variant is a memorisation probe."""
    baseline: bool
    """A shortcut, or a probe with the input withheld. It stays out of the verdict, shared misses and gates."""
    complete: bool
    missing: int
    """Items never asked."""
    accuracy_bootstrap_ci: Interval | None
    chance: float | None
    macro_f1: float | None
    unusable: float | None
    unusable_kinds: dict[str, int]
    items_with_probabilities: int
    ece: float | None
    ece_if_calibrated: float | None
    brier: float | None
    reliability: list[Bin]
    option_mass: float | None
    """The mean share of next-token probability that fell on the options."""
    accuracy_at_80: float | None
    accuracy_at_50: float | None
    aurc: float | None
    risk_coverage: list[tuple[float, float]]
    """(coverage, error rate) points."""
    latency_p50_ms: float | None
    latency_p95_ms: float | None
    cost_usd: float | None
    cost_per_task_usd: float | None
    cost_per_right_usd: float | None
    input_tokens: float | None
    """This and `output_tokens` are means per task."""
    output_tokens: float | None
    auroc: float | None
    spearman: float | None
    yes_no: YesNoFigures | None
    score: ScoreFigures | None
    rerun_noise: RerunNoise | None
    families: dict[str, FamilyFigures]
    difficulty: dict[str, Accuracy]
    edits: dict[str, Accuracy]
    """By kind of edit."""
    by: dict[str, dict[str, Accuracy]]
    """By field, then by value."""
    served: list[str]
    first_answer_at: str | None
    """ISO 8601, in UTC."""
    last_answer_at: str | None
    prompt: dict[str, object]
    price: dict[str, float] | None


@dataclass(slots=True, kw_only=True)
class Comparison:
    """Two runs on the items that both were asked. Differences are b less a."""

    a: str
    b: str
    items: int
    both_right: int
    a_only: int
    b_only: int
    both_wrong: int
    changed: int
    """Items given different answers."""
    pairs: int
    pairs_fixed: int
    """Right in b and not in a."""
    pairs_broken: int
    accuracy_difference: float | None
    accuracy_difference_ci: Interval | None
    pair_accuracy_difference: float | None
    pair_accuracy_difference_ci: Interval | None
    mcnemar_p: float | None
    pair_p: float | None
    holm_p: float | None
    """`pair_p` after Holm's correction."""
    significant: bool

    @property
    def winner(self) -> str | None:
        if not self.significant:
            return None
        return self.a if self.a_only > self.b_only else self.b


@dataclass(slots=True, kw_only=True)
class Probe:
    """A memorisation probe against chance."""

    run: str
    kind: str
    accuracy: float
    accuracy_ci: Interval
    chance: float
    above_chance: bool
    drop: float | None
    """Accuracy lost against the model's default prompt, where that was run."""
    drop_significant: bool


@dataclass(slots=True, kw_only=True)
class Gate:
    run: str
    name: str
    """A figure, or `no_worse_than`."""
    passed: bool
    message: str
