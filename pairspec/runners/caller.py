"""Asks models for whatever the store does not hold yet."""

import math
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial

from pairspec.config import VariantSettings
from pairspec.items.answers import Answer, Run
from pairspec.items.errors import PairsError, RunCutShort
from pairspec.items.item import Item
from pairspec.runners.adapter import Adapter, InProcess, Service
from pairspec.runners.backlog import Backlog, backlogs_of
from pairspec.runners.budget import Budget, ceiling, estimate
from pairspec.runners.credentials import api_key
from pairspec.runners.history import current_runs
from pairspec.runners.jobs import Job, make_jobs
from pairspec.runners.lettered import ChatService
from pairspec.runners.plan import RunPlan
from pairspec.runners.prices import BATCH_DISCOUNT, service_rates
from pairspec.runners.prompts import Prompt
from pairspec.runners.scheduler import Lane, Work, run_side_by_side
from pairspec.runners.senders import InProcessSender, Sender
from pairspec.runners.store import Call, Store, StoredRun, StoreError
from pairspec.runners.watcher import Forecast, Watcher

COSTLY_USD = 3


@dataclass(kw_only=True)
class Caller:
    """One command's calls: they share a store, a cap and a watcher."""

    store: Store
    watcher: Watcher = field(default_factory=Watcher)
    concurrency: int | None = None
    rpm: float | None = None
    max_cost: float | None = None
    pack: bool = False
    batch: bool = False
    stops: dict[str, str] = field(default_factory=dict)
    """Why a model was not asked everything, by its name."""
    unanswered: int = 0
    """What `ask` left failed or never asked, repeats included."""

    def __post_init__(self) -> None:
        self.budget = Budget(math.inf if self.max_cost is None else self.max_cost)
        self._runs: dict[str, StoredRun] = {}
        self._refresh = False

    def forecast(
        self, plans: Sequence[RunPlan], items: Sequence[Item], repeats: int = 1, refresh: bool = False
    ) -> list[Forecast]:
        """What `ask` would call and pay. Nothing is sent or stored."""
        self._runs = current_runs(self.store, plans, repeats, refresh)
        return [self._remainder(backlog)[1] for backlog in backlogs_of(plans, items, repeats)]

    def ask(
        self, plans: Sequence[RunPlan], items: Sequence[Item], repeats: int = 1, refresh: bool = False
    ) -> list[Run]:
        """A run for each plan, kept in the store under the plan's name."""
        backlogs = backlogs_of(plans, items, repeats)
        with self._alone_with(backlogs):
            self._runs = current_runs(self.store, plans, repeats, refresh)
            self._refresh = refresh
            self._say_what_changed(plans)
            asked = self._clear(backlogs)
            self.unanswered = sum(1 for backlog in backlogs for _ in backlog.unanswered()) if asked else 0
            for run in self._runs.values():
                if run.refreshing and not self.unanswered:
                    run.refreshing = False
                    self.store.save_run(run)
        runs = {plan.name: backlog.run_of(plan) for backlog in backlogs for plan in backlog.plans}
        return [runs[plan.name] for plan in plans]

    def _say_what_changed(self, plans: Sequence[RunPlan]) -> None:
        """Why answers that a user expects to be stored are asked for, or the reverse."""
        history, notes = self.store.runs(), []
        for plan in plans:
            model, run = plan.adapter.model, self._runs[plan.name]
            if self._refresh and run.id is not None:
                notes.append(f"{model.name}: going on with the refresh that was cut short.")
            elif plan.name in history and history[plan.name][-1].recipe["model"]["fingerprint"] != model.fingerprint:
                notes.append(f"{model.name} has changed since its last run.")
        for note in dict.fromkeys(notes):
            self.watcher.note(note)

    def write(self, adapter: Adapter, system: str, prompts: Sequence[str]) -> list[Answer | None]:
        """Free text for each prompt, as the answer's `key`. None for a prompt that was never sent."""
        if not isinstance(adapter, ChatService) or adapter.model.kind == "tev":
            raise PairsError(f"{adapter.model.name} cannot write text. Name a chat model: anthropic:... or openai:...")
        plan = RunPlan(adapter.model.name, adapter, "default", Prompt(VariantSettings.model_construct(), system))
        items = [Item(id=str(n), state=prompt, question="", options=(), gold="") for n, prompt in enumerate(prompts)]
        return self.ask_aside(plan, items)

    def ask_aside(self, plan: RunPlan, items: Sequence[Item]) -> list[Answer | None]:
        """An answer for each item, or None if it was never asked. The calls are stored, but form no run to report."""
        backlog = Backlog([plan], items)
        with self._alone_with([backlog]):
            self._runs = {}
            self._clear([backlog])
        answers = backlog.run_of(plan).answers
        return [answers.get(item.id) for item in items]

    def _alone_with(self, backlogs: Sequence[Backlog]) -> ExitStack:
        """Wait for any other process that is asking these models, and so reuse what it paid for."""
        with ExitStack() as locks:
            for service, name in sorted({backlog.service: backlog.name for backlog in backlogs}.items()):
                waiting = partial(self.watcher.note, f"Waiting for another run of {name} to end.")
                locks.enter_context(self.store.lock(service.hex(), waiting))
            return locks.pop_all()

    def _remainder(self, backlog: Backlog) -> tuple[list[Job], Forecast]:
        adapter = backlog.adapter
        backlog.look_up(self.store, self._runs)
        remaining = list(backlog.unanswered())
        # What is in an open batch is paid for already.
        batches = self.store.open_batches(backlog.service).values()
        seen = {bytes.fromhex(address) for batch in batches for address in batch}
        questions = []
        for question in remaining:
            if question.address not in seen:
                seen.add(question.address)
                questions.append(question)
        jobs = make_jobs(adapter, questions, pack_variants=self.pack)
        cost: float | None = None if jobs and isinstance(adapter, InProcess) and not adapter.free else 0.0
        if jobs and isinstance(adapter, Service):
            rates = service_rates(adapter)
            cost = estimate(adapter, rates, jobs) * (BATCH_DISCOUNT if self._batches(adapter) else 1) if rates else None
        calls = len(jobs) if isinstance(adapter, Service) else len(questions)
        return jobs, Forecast(backlog.name, backlog.size - len(remaining), len(remaining), calls, cost)

    def _batches(self, adapter: Adapter) -> bool:
        return self.batch and adapter.model.kind == "anthropic"

    def _clear(self, backlogs: Sequence[Backlog]) -> bool:
        """Ask for what is missing, and say whether anything was."""
        remainders = [self._remainder(backlog) for backlog in backlogs]
        forecasts = [forecast for _, forecast in remainders]
        self.watcher.planned(forecasts)
        works: list[tuple[str, int, Work]] = []
        problems = []
        for backlog, (jobs, forecast) in zip(backlogs, remainders, strict=True):
            try:
                if forecast.remaining:
                    works += [(forecast.model, answers, work) for answers, work in self._work_for(backlog, jobs)]
            except PairsError as error:
                problems.append(str(error))
        if problems:
            raise PairsError("\n".join(dict.fromkeys(problems)))
        cost = sum(forecast.cost_usd or 0 for forecast in forecasts)
        if cost > COSTLY_USD and self.max_cost is None:
            self.watcher.approve(cost)
        for run in self._runs.values():
            # A refresh sets the older answers aside, so it is saved only with its own first answer.
            if run.id is not None or not run.refreshing:
                self.store.save_run(run)
        if not works:
            return False
        try:
            for name, answers, _ in works:
                self.watcher.began(name, answers)
            run_side_by_side([work for *_, work in works])
        except StoreError as error:
            raise RunCutShort(str(error)) from None
        finally:
            self.watcher.ended()
        for name, _, work in works:
            if work.stopped:
                self.stops[name] = work.stopped
                self.watcher.note(f"{name} stopped: {work.stopped}")
        return True

    def _work_for(self, backlog: Backlog, jobs: list[Job]) -> list[tuple[int, Work]]:
        """What will ask the jobs and collect open batches, each with the answers it is to bring."""
        adapter, service_id = backlog.adapter, backlog.service
        settings, save = adapter.model.settings, partial(self._save, backlog)
        works: list[tuple[int, Work]] = []
        sender: Sender
        job_ceiling = None
        if isinstance(adapter, Service):
            key, job_ceiling = api_key(adapter), self._ceiling(adapter)
            batched, jobs = (jobs, []) if self._batches(adapter) else ([], jobs)
            waiting = sum(map(len, self.store.open_batches(service_id).values()))
            if batched or waiting:
                from pairspec.runners.batches import Batches

                batches = Batches(
                    batched,
                    adapter,
                    service_id,
                    key,
                    store=self.store,
                    budget=self.budget,
                    ceiling=job_ceiling,
                    save=save,
                    note=self.watcher.note,
                    give_up_missing=self._refresh,
                )
                works.append((len(batched) + waiting, batches))
            if not jobs:
                return works
            from pairspec.runners.http import HttpSender

            concurrency = self.concurrency or settings.concurrency or adapter.concurrency
            sender = HttpSender(adapter, service_id, key)
        else:
            assert isinstance(adapter, InProcess)
            adapter.prepare()
            # A model that batches already uses every core.
            concurrency = 1 if adapter.free else self.concurrency or settings.concurrency or adapter.concurrency
            sender = InProcessSender(adapter, service_id, concurrency)
        rpm = None if isinstance(adapter, InProcess) and adapter.free else self.rpm or settings.rpm
        lane = Lane(jobs, sender, concurrency=concurrency, rpm=rpm, budget=self.budget, ceiling=job_ceiling, save=save)
        return [*works, (sum(len(job.questions) for job in jobs), lane)]

    def _ceiling(self, service: Service) -> Callable[[Job], float] | None:
        if self.max_cost is None:
            return None
        rates = service_rates(service)
        if rates is None:
            raise PairsError(
                f"The price of {service.model.name} is unknown, so no cap can be kept. "
                "Give it a `price` in pairs.yaml, or leave out --max-cost."
            )
        if isinstance(service, ChatService) and not service.output_is_bounded:
            raise PairsError(
                f"The `body` of {service.model.name} leaves its replies unbounded, so no cap can be kept. "
                "Keep a limit on tokens and one reply a request, or leave out --max-cost."
            )
        return partial(ceiling, service, rates)

    def _save(self, backlog: Backlog, calls: Sequence[Call], batch_id: str | None = None) -> bool:
        answers = {call.request: call.answer for call in calls if not call.discarded}
        for plan in backlog.plans:
            run = self._runs.get(plan.name)
            if run and run.id is None and any(answer.status != "failed" for answer in answers.values()):
                self.store.save_run(run)
        is_new = self.store.add(calls, collects_batch=batch_id)
        backlog.keep(answers)
        self.watcher.advanced(backlog.name, len(answers), self.budget.spend)
        return is_new

    def notes(self) -> list[str]:
        return [
            f"{name} stopped: {reason} What it answered is stored, and the same command goes on from there."
            for name, reason in self.stops.items()
        ]
