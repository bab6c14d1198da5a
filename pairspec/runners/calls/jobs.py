"""What is left to ask, grouped into requests."""

import random
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import NamedTuple

from pairspec.items.item import Item, state_text
from pairspec.runners.plan import RunPlan
from pairspec.runners.prompts.variants import WITHHELD, Prompt, tag_of
from pairspec.runners.providers.base import Amendment, InProcess, Provider, Service

# Characters of questions in one request: well inside the 64,000 tokens that Jev takes.
PACKED_SIZE = 60_000


class PendingQuestion(NamedTuple):
    """One item that a run still needs an answer to."""

    cache_key: bytes
    plan: RunPlan
    item: Item
    repeat: int = 0

    @property
    def prompt(self) -> Prompt:
        return self.plan.variant.prompt(self.item)


@dataclass(slots=True)
class Job:
    """One request to a service, or one batch for a model in this process."""

    questions: Sequence[PendingQuestion]
    shared: Sequence[Sequence[PendingQuestion]] = ()
    """The questions, in sets that share one reply, such as a tagger's tags for one input. Empty if none are shared."""
    amendments: tuple[Amendment, ...] = ()
    """Changes being tried on its request, after the server rejected it."""
    tried: bool = False
    failures: int = 0
    timeouts: int = 0
    successes_seen: int = 0
    """How many jobs had succeeded when this one was last rate limited."""
    refusals: int = 0
    refused_since: float = 0
    """`refusals` counts its rate limits since any job last succeeded, and this is the time of the first."""

    @classmethod
    def of(cls, shared: Sequence[Sequence[PendingQuestion]]) -> "Job":
        return cls([question for part in shared for question in part], shared)

    @property
    def parts(self) -> Sequence[Sequence[PendingQuestion]]:
        """The sets of questions that could be sent separately."""
        return self.shared or [(question,) for question in self.questions]

    @property
    def prompts(self) -> list[Prompt]:
        """One for each part."""
        return [part[0].prompt for part in self.parts]


def make_jobs(provider: Provider, questions: Sequence[PendingQuestion], *, pack_variants: bool) -> list[Job]:
    """The jobs, shuffled two at a time so that the halves of a pair stay together.

    An interrupted run is then a fair sample, and a family that always fails is not mistaken for an outage.
    """
    jobs = _grouped(provider, questions, pack_variants)
    starts = list(range(0, len(jobs), 2))
    random.Random(0).shuffle(starts)
    return [job for start in starts for job in jobs[start : start + 2]]


def _grouped(provider: Provider, questions: Sequence[PendingQuestion], pack_variants: bool) -> list[Job]:
    if isinstance(provider, InProcess):
        parts = _sharing(provider, questions)
        sizes, left = provider.batch_sizes(part[0].prompt for part in parts), iter(parts)
        return list(map(Job.of, takewhile(bool, (list(islice(left, size)) for size in sizes))))
    assert isinstance(provider, Service)
    most = min(provider.model.settings.max_questions or provider.max_questions, provider.max_questions)
    if most == 1:
        return [Job(part, (part,)) for part in _sharing(provider, questions)]
    by_state: dict[tuple[object, ...], list[PendingQuestion]] = {}
    for question in questions:
        plan, state = question.plan, question.item.state
        # The default variant is never packed with others, so that its latency and cost are measured on their own.
        company = "" if pack_variants and plan.variant.name != "default" else plan.name
        shown = WITHHELD if plan.variant.settings.withhold_input else state_text(state)
        by_state.setdefault((company, question.repeat, isinstance(state, str), shown), []).append(question)
    return [
        Job(pack) for shared in by_state.values() for pack in ([shared] if len(shared) == 1 else _packs(shared, most))
    ]


def _sharing(provider: Provider, questions: Sequence[PendingQuestion]) -> list[list[PendingQuestion]]:
    parts: dict[Hashable, list[PendingQuestion]] = {}
    for question in questions:
        shared = provider.shared_input(question.prompt) if tag_of(question.item) else None
        parts.setdefault(question.cache_key if shared is None else (question.repeat, shared), []).append(question)
    return list(parts.values())


def _packs(questions: Iterable[PendingQuestion], most: int) -> Iterator[list[PendingQuestion]]:
    pack: list[PendingQuestion] = []
    size = 0
    for question in questions:
        prompt = question.prompt
        length = len(prompt.instructions) + sum(len(key) + len(text) for key, text in prompt.options)
        if pack and (len(pack) == most or size + length > PACKED_SIZE):
            yield pack
            pack, size = [], 0
        pack.append(question)
        size += length
    yield pack
