"""Turning missing answers into calls: each model's requests, their estimated cost, sending them and saving replies."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from pairspec.core.config import PromptSettings
from pairspec.core.errors import PairsError
from pairspec.core.jsonfile import Json
from pairspec.runners.calls.budget import Budget, ceiling, estimate
from pairspec.runners.calls.jobs import Job, PendingQuestion, make_jobs
from pairspec.runners.calls.loop import CallLoop
from pairspec.runners.calls.pacing import Pacer
from pairspec.runners.calls.queue import CallQueue, Channel, Work
from pairspec.runners.calls.senders import InProcessSender
from pairspec.runners.credentials import api_key
from pairspec.runners.prices import BATCH_DISCOUNT, service_rates
from pairspec.runners.providers.base import InProcess, Service
from pairspec.runners.recording import Recording
from pairspec.runners.store.calls import Call
from pairspec.runners.store.store import Store
from pairspec.runners.watcher import Forecast, Watcher

# Models whose settings differ only in these, or in their prompts, use the same account and share one queue.
_SAME_ACCOUNT = ("model", "system", "concurrency", "rpm", "timeout", "max_options", "max_input_tokens")
_IN_PROMPTS = tuple(PromptSettings.model_fields)


@dataclass(frozen=True, kw_only=True)
class CallLimits:
    """Limits and options for a client's calls. `concurrency` and `rpm` are per model, and override pairs.yaml."""

    concurrency: int | None = None
    rpm: float | None = None
    max_cost: float | None = None
    pack: bool = False
    batch: bool = False
    allow_unpriced: bool = False
    """Whether a model of unknown price may be called outside the cap."""

    def __post_init__(self) -> None:
        for name in ("concurrency", "rpm"):
            if (value := getattr(self, name)) is not None and not value > 0:
                raise PairsError(f"{name} is {value}. Give a number above 0.")
        if self.max_cost is not None and not self.max_cost >= 0:
            raise PairsError(f"max_cost is {self.max_cost}. Give an amount from 0 up.")


class Workload:
    """The missing answers of all the runs on one model and account. A request that runs share is sent once."""

    def __init__(self, account: tuple[bytes, str], recordings: Sequence[Recording], limits: CallLimits) -> None:
        first = recordings[0]
        self.account, self.service, self.provider = account, first.plan.service, first.plan.provider
        self.name = ", ".join(dict.fromkeys(each.plan.provider.model.name for each in recordings))
        self.is_batched = limits.batch and self.provider.model.kind == "anthropic"
        # The default variant goes first, so that a request which it shares with another variant counts as its own.
        self.recordings = sorted(recordings, key=lambda each: each.plan.variant.name != "default")
        # What is in an open batch is paid for already.
        batches = first.store.calls.open_batches(self.service).values()
        self.in_batches = {bytes.fromhex(key) for batch in batches for key in batch}
        questions: dict[bytes, PendingQuestion] = {}
        remaining = 0
        for recording in self.recordings:
            recording.take_cached()
            for key, item, repeat in recording.unanswered():
                remaining += 1
                if key not in questions and key not in self.in_batches:
                    questions[key] = PendingQuestion(key, recording.plan, item, repeat)
        self.questions = questions
        self.jobs = make_jobs(self.provider, list(questions.values()), pack_variants=limits.pack)
        calls = len(self.jobs) if isinstance(self.provider, Service) else sum(len(job.parts) for job in self.jobs)
        stored = sum(each.size for each in recordings) - remaining
        self.forecast = Forecast(self.name, stored, remaining, calls, self._cost())

    def sample_request(self) -> Json:
        """A request to show in a dry run: the first to be sent, or else one that is already answered."""
        if self.jobs and isinstance(self.provider, Service):
            return self.provider.sent(self.jobs[0].prompts)
        first = self.recordings[0]
        question = self.jobs[0].questions[0] if self.jobs else PendingQuestion(b"", first.plan, first.items[0])
        return question.plan.request(question.item)

    def _cost(self) -> float | None:
        provider = self.provider
        if not self.jobs or (isinstance(provider, InProcess) and provider.free):
            return 0.0
        if isinstance(provider, Service) and (rates := service_rates(provider)):
            return estimate(provider, rates, self.jobs) * (BATCH_DISCOUNT if self.is_batched else 1)
        return None


def workloads(recordings: Sequence[Recording], limits: CallLimits) -> list[Workload]:
    alike: dict[tuple[bytes, str], list[Recording]] = {}
    for recording in recordings:
        plan = recording.plan
        settings = sorted(each for each in plan.provider.model.settings if each[0] not in _SAME_ACCOUNT + _IN_PROMPTS)
        alike.setdefault((plan.service, repr(settings)), []).append(recording)
    return [Workload(account, shared, limits) for account, shared in alike.items()]


class Dispatcher:
    def __init__(self, store: Store, limits: CallLimits, budget: Budget, watcher: Watcher) -> None:
        self._store, self._limits, self._budget, self._watcher = store, limits, budget, watcher
        self._channels: dict[tuple[bytes, str], Channel] = {}
        self._loop: CallLoop | None = None

    def works(self, load: Workload, give_up_batches: bool) -> list[tuple[int, Work]]:
        """The workers that send the jobs and collect open batches, each with how many answers it expects."""
        if not load.forecast.remaining:
            return []
        works: list[tuple[int, Work]] = []
        provider, save = load.provider, partial(self._save, load)
        batched, jobs = (load.jobs, []) if load.is_batched else ([], load.jobs)
        if isinstance(provider, Service) and (batched or load.in_batches):
            from pairspec.runners.calls.batches import Batches

            batches = Batches(
                batched,
                provider,
                load.service,
                api_key(provider),
                store=self._store,
                budget=self._budget,
                ceiling=self._ceiling(provider),
                save=save,
                note=self._watcher.note,
                give_up_missing=give_up_batches,
            )
            works.append((len(batched) + len(load.in_batches), batches))
        if jobs:
            if load.account not in self._channels:
                self._channels[load.account] = self._open(load)
            if isinstance(provider, InProcess):  # Its batch size is known only now that it is loaded.
                jobs = make_jobs(provider, list(load.questions.values()), pack_variants=False)
            queue = CallQueue(jobs, self._channels[load.account], self._budget, save)
            works.append((sum(len(job.questions) for job in jobs), queue))
        return works

    def run(self, works: Sequence[Work], meanwhile: Callable[[], None]) -> None:
        self._loop = self._loop or CallLoop()
        self._loop.run(works, meanwhile)

    def close(self) -> None:
        if self._loop:
            self._loop.close([channel.sender.close for channel in self._channels.values()])
        self._loop, self._channels = None, {}

    def _open(self, load: Workload) -> Channel:
        provider, settings = load.provider, load.provider.model.settings
        concurrency = self._limits.concurrency or settings.concurrency or provider.concurrency
        rpm = self._limits.rpm or settings.rpm
        if isinstance(provider, Service):
            from pairspec.runners.calls.http import HttpSender

            key, most = api_key(provider), self._ceiling(provider)
            sender = HttpSender(provider, load.service, key, self._watcher.note)
            return Channel(sender, concurrency, Pacer(rpm, concurrency), most)
        assert isinstance(provider, InProcess)
        provider.prepare()
        if provider.free:  # A model that batches already uses every core.
            concurrency, rpm = 1, None
        return Channel(InProcessSender(provider, load.service, concurrency), concurrency, Pacer(rpm, concurrency))

    def _ceiling(self, service: Service) -> Callable[[Job], float] | None:
        rates = None if self._limits.max_cost is None else service_rates(service)
        if self._limits.max_cost is None or (rates is None and self._limits.allow_unpriced):
            return None
        if rates is None:
            raise PairsError(
                f"The price of {service.model.name} is unknown, so a spending cap cannot be enforced. "
                "Give it a `price` in pairs.yaml, or leave out --max-cost."
            )
        if not service.output_is_bounded:
            raise PairsError(
                f"The `body` of {service.model.name} does not limit its output, so a spending cap cannot be enforced. "
                "Set a token limit and ask for one reply per request, or leave out --max-cost."
            )
        return partial(ceiling, service, rates)

    def _save(self, load: Workload, calls: Sequence[Call], batch_id: str | None = None) -> bool:
        """Store the calls and record them in their runs.

        Returns False, doing nothing, if the batch was already collected.
        """

        def paid_by(call: Call) -> int:
            if not (call.billed or call.position):
                return 0
            runs = (each.run for each in load.recordings if each.wants(call.cache_key))
            return next((run.id for run in runs if run and run.id), 0)

        # A batch's replies were parsed with the default settings, since another command may have submitted it.
        if batch_id is None and any(each.plan.reading for each in load.recordings):
            calls = [call._replace(reading=load.questions[call.cache_key].plan.reading) for call in calls]
        answers = {call.cache_key: call.answer for call in calls if not call.discarded}
        with self._store.transaction():
            if batch_id is not None and not self._store.calls.close_batch(batch_id):
                return False
            for each in load.recordings:
                if each.replaces and any(each.wants(key) and got.status != "failed" for key, got in answers.items()):
                    each.save(has_answer=True)
            self._store.calls.add(calls, paid_by)
            for recording in load.recordings:
                read_otherwise = [
                    call.cache_key
                    for call in calls
                    if call.reading != recording.plan.reading
                    and call.answer.status != "failed"
                    and recording.wants(call.cache_key)
                ]
                recording.add(answers | recording.cached(read_otherwise) if read_otherwise else answers)
        self._watcher.advanced(load.name, len(answers), self._budget.spend)
        return True
