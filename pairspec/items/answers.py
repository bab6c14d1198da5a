"""What models answered, wherever the answers came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Any, ClassVar, Literal

Status = Literal["answered", "unreadable", "refused", "truncated", "failed"]
DETAIL_WIDTH = 300


@dataclass(slots=True)
class Answer:
    """One model's answer to one item. Any status but `answered` is unusable and has no key."""

    status: Status = "answered"
    key: str | None = None
    probs: dict[str, float] | None = None
    """By option key. Options that the service left out are absent, and share whatever is missing from 1."""
    mass: float | None = None
    """The share of a language model's next-token probability that fell on the options."""
    served: str | None = None
    """The model version that the service named."""
    latency_ms: float | None = None
    input_tokens: float | None = None
    output_tokens: float | None = None
    cost_usd: float | None = None
    """None where the price or the tokens are unknown."""
    packed: bool = False
    """Whether it shared a request with other items. It then has its share of the cost, and no latency."""
    at: float | None = None
    """When it arrived, in seconds since the epoch."""
    detail: str | None = None
    """Why it is unusable, or why it has no probabilities."""
    call: int | None = field(default=None, compare=False)
    """The stored call that it was read from."""


@dataclass(slots=True, kw_only=True)
class Run:
    """A model under a prompt variant. Its answers all come from one served version."""

    name: str
    model: str
    variant: str = "default"
    version: str | None = None
    """The version that the model's settings declare, or that its files give."""
    answers: Mapping[str, Answer]
    """By item id. An item that was never asked is absent."""
    repeats: Sequence[Mapping[str, Answer]] = field(default_factory=list)
    """Further answers to the same requests."""
    unmatched: int = 0
    """How many of its answers are for inputs that are no longer among the items."""
    baseline: bool = False
    """Whether it is a built-in baseline: `keyword`, `first` or `random`."""
    prompt: dict[str, Any] = field(default_factory=dict)
    """The prompt settings that it ran with, for the report."""
    price: dict[str, float] | None = None
    """Dollars per million tokens, by kind of token."""
    left_out: frozenset[str] = frozenset()
    """The ids of items that it was shown as worked examples. They are not scored, and do not count as missing."""
    notes: list[str] = field(default_factory=list)
    changed: str | None = None
    """What has changed in the model since it gave these answers. If this is set, the run misses every gate."""


@dataclass(slots=True)
class Spend:
    calls: int = 0
    usd: float = 0.0
    unpriced_calls: int = 0
    """Calls whose cost is unknown, and so is not in `usd`."""

    def __add__(self, other: "Spend") -> "Spend":
        return Spend(self.calls + other.calls, self.usd + other.usd, self.unpriced_calls + other.unpriced_calls)


@dataclass(kw_only=True)
class RunEntry:
    """A stored run, without its answers."""

    SCORES: ClassVar = ("items", "pairs", "accuracy", "pair_accuracy", "complete")

    name: str
    model: str
    variant: str
    version: str | None
    """The version that the model's settings declare, or that its files give."""
    served: list[str]
    started_at: str | None
    last_answer_at: str | None
    items: int | None = None
    pairs: int | None = None
    accuracy: float | None = None
    pair_accuracy: float | None = None
    complete: bool | None = None
    spend: Spend
    earlier: int = 0
    """How many runs had this name before it."""
    changed: list[str] = field(default_factory=list)
    """In a history: what differs from the run before."""
    shared_items: int | None = None
    answers_changed: int | None = None


@dataclass(slots=True, kw_only=True)
class RunSet:
    """Everything that a report is built from, beside the items."""

    runs: list[Run]
    notes: list[str] = field(default_factory=list)
    """Notes that the report must show, such as why a run stopped or which answers were left out."""
    reused_before: float = inf
    """Answers older than this time were reused from the store."""
    unanswered: int = 0
    """How many answers the command tried and failed to get, counting repeats."""
    total_spend: Spend | None = None
    """Every billed call in the store, retries and drafting included."""
    new_spend: Spend | None = None
    """What this command paid for."""
    prompts_tried_on_test: int | None = None
    """How many different prompts have been run on the test split. Set only when that split is reported."""
    history: dict[str, list[RunEntry]] = field(default_factory=dict)
    """For each run that has earlier runs of the same name: the last few of those and the run itself, oldest first."""
