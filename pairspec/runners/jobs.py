"""What is left to ask, grouped into requests."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pairspec.items.item import Item, state_text
from pairspec.runners.adapter import Adapter, InProcess, Service
from pairspec.runners.plan import RunPlan
from pairspec.runners.prompts import WITHHELD, Task

# Characters of questions in one request: well inside the 64,000 tokens that Jev takes.
PACKED_SIZE = 60_000


class Question(NamedTuple):
    """One answer that is wanted."""

    address: bytes
    plan: RunPlan
    item: Item
    repeat: int = 0

    @property
    def task(self) -> Task:
        return self.plan.prompt.task(self.item)


@dataclass(slots=True)
class Job:
    """One request to a service, or one batch for a model in this process."""

    questions: Sequence[Question]
    tried: bool = False
    failures: int = 0
    timeouts: int = 0
    successes_seen: int = 0
    """How many jobs had succeeded when this one was last refused."""
    refusals: int = 0
    refused_since: float = 0
    """Rate limits in a row with nothing else answered, and when they began."""


def make_jobs(adapter: Adapter, questions: Sequence[Question], *, pack_variants: bool) -> list[Job]:
    """In a shuffled order that keeps halves together.

    A run cut short is then a fair sample, and a family that fails is not taken for a service that is down.
    """
    jobs = _grouped(adapter, questions, pack_variants)
    starts = list(range(0, len(jobs), 2))
    random.Random(0).shuffle(starts)
    return [job for start in starts for job in jobs[start : start + 2]]


def _grouped(adapter: Adapter, questions: Sequence[Question], pack_variants: bool) -> list[Job]:
    if isinstance(adapter, InProcess):
        size = adapter.batch_size
        return [Job(questions[start : start + size]) for start in range(0, len(questions), size)]
    assert isinstance(adapter, Service)
    most = min(adapter.model.settings.max_questions or adapter.max_questions, adapter.max_questions)
    if most == 1:
        return [Job((question,)) for question in questions]
    by_state: dict[tuple[object, ...], list[Question]] = {}
    for question in questions:
        plan, state = question.plan, question.item.state
        # The default run stays apart from the others, so that its latency and cost per task are true.
        company = "" if pack_variants and plan.variant != "default" else plan.name
        shown = WITHHELD if plan.prompt.variant.withhold_input else state_text(state)
        by_state.setdefault((company, question.repeat, isinstance(state, str), shown), []).append(question)
    return [
        Job(pack) for shared in by_state.values() for pack in ([shared] if len(shared) == 1 else _packs(shared, most))
    ]


def _packs(questions: Iterable[Question], most: int) -> Iterator[list[Question]]:
    pack: list[Question] = []
    size = 0
    for question in questions:
        task = question.task
        length = len(task.instructions) + sum(len(key) + len(text) for key, text in task.options)
        if pack and (len(pack) == most or size + length > PACKED_SIZE):
            yield pack
            pack, size = [], 0
        pack.append(question)
        size += length
    yield pack
