"""All calls to models go through a client. It keeps connections, rate limits, the budget and loaded weights."""

import math
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from pairspec.core.config import Config, VariantSettings
from pairspec.core.errors import PairsError, RunCutShort
from pairspec.core.text import dollars
from pairspec.items.answers import Answer, Run
from pairspec.items.item import Item
from pairspec.runners.calls.budget import COSTLY_USD, Budget
from pairspec.runners.calls.queue import Work
from pairspec.runners.dispatch import CallLimits, Dispatcher, Workload, workloads
from pairspec.runners.models import callable_name, from_callable, resolve
from pairspec.runners.plan import RunPlan, plan_run
from pairspec.runners.prompts.variants import Variant, expand_variants, variant_names
from pairspec.runners.providers.base import Provider
from pairspec.runners.recording import Recording, cut_short
from pairspec.runners.settings import header_digest
from pairspec.runners.store.database import StoreError
from pairspec.runners.store.runs import StoredRun
from pairspec.runners.store.store import Store
from pairspec.runners.watcher import Forecast, Watcher

ModelName = str | Callable[..., Any]
Models = ModelName | Iterable[ModelName] | Mapping[str, Callable[..., Any]]


@dataclass
class Client:
    """Stores every reply as it arrives, and makes no call whose answer is already stored."""

    store: Store
    config: Config
    limits: CallLimits = field(default_factory=CallLimits)
    watcher: Watcher = field(default_factory=Watcher)

    def __post_init__(self) -> None:
        self.started = time.time()
        self.budget = Budget(math.inf if self.limits.max_cost is None else self.limits.max_cost)
        self.stops: dict[str, str] = {}
        """By model name: why it stopped before every item was asked."""
        self.unanswered = 0
        """How many answers failed or were never asked in the last `ask`, counting repeats."""
        self.recorded: dict[str, StoredRun] = {}
        """By run name: the stored run that this client last recorded."""
        self._is_gated = False
        self._models: dict[str, ModelName] = {}
        self._providers: dict[str, Provider] = {}
        self._dispatcher = Dispatcher(self.store, self.limits, self.budget, self.watcher)

    def close(self) -> None:
        self._dispatcher.close()

    def provider(self, model: ModelName, name: str | None = None) -> Provider:
        """The model's provider. It is cached by name, so that weights are loaded only once."""
        name = model if isinstance(model, str) else name or callable_name(model)
        if self._models.setdefault(name, model) != model:
            raise PairsError(f"Two models are named '{name}'. Pass a dict of names to functions.")
        if name not in self._providers:
            found = resolve(model, self.config) if isinstance(model, str) else from_callable(model, name, self.config)
            self._providers[name] = found
        return self._providers[name]

    def plans(
        self, models: Models, variants: str | Iterable[str], items: Sequence[Item], *, is_dev: bool = False
    ) -> list[RunPlan]:
        """Each model under each variant. `tev@careful` names a model with one variant of its own."""
        variants = expand_variants([variants] if isinstance(variants, str) else variants) or ["default"]
        given: list[tuple[str | None, ModelName]]
        if isinstance(models, Mapping):
            given = list(models.items())
        else:
            one: Any = models
            is_one = isinstance(one, str) or callable(one) or hasattr(one, "predict")
            given = [(None, model) for model in ([one] if is_one else one)]
        plans: dict[str, RunPlan] = {}
        for name, model in given:
            chosen = variants
            if isinstance(model, str) and model not in self.config.models:
                base, _, variant = model.rpartition("@")
                if base and (variant in variant_names(self.config) or ":" not in base):
                    model, chosen = base, [variant]
            provider = self.provider(model, name)
            for variant in chosen:
                plan = plan_run(provider, variant, self.config, items, is_dev)
                plans.setdefault(plan.name, plan)
        return list(plans.values())

    def _recordings(
        self,
        plans: Sequence[RunPlan],
        items: Sequence[Item],
        repeats: int,
        refresh: bool,
        current: bool,
        go_on: bool = False,
    ) -> list[Recording]:
        if repeats < 1:
            raise PairsError(f"repeat is {repeats}. Give a number from 1 up.")
        recordings, now = [], time.time()
        resumed = cut_short(self.store, plans) if refresh else set()
        for plan in plans:
            if go_on and (run := self.recorded.get(plan.name)) and run.id:
                recordings.append(Recording(self.store, plan, items, repeats, run, fresh_only=refresh))
                continue
            is_gated = current and plan.provider.may_drift
            since = self.started if is_gated else now if refresh and plan.name not in resumed else None
            recordings.append(
                Recording.start(self.store, plan, items, repeats, refresh=refresh, not_before=since, is_gated=is_gated)
            )
        return recordings

    def forecast(
        self,
        plans: Sequence[RunPlan],
        items: Sequence[Item],
        *,
        repeats: int = 1,
        refresh: bool = False,
        current: bool = False,
        go_on: bool = False,
    ) -> list[Forecast]:
        """What `ask` would call and pay. Nothing is sent or stored."""
        recordings = self._recordings(plans, items, repeats, refresh, current, go_on)
        return [replace(load.forecast, request=load.sample_request()) for load in workloads(recordings, self.limits)]

    def ask(
        self,
        plans: Sequence[RunPlan],
        items: Sequence[Item],
        *,
        repeats: int = 1,
        refresh: bool = False,
        current: bool = False,
        go_on: bool = False,
        check: Callable[[Sequence[Recording]], object] = lambda recordings: None,
    ) -> list[Run]:
        """Get the missing answers, and return a run for each plan, recorded under the plan's name.

        `current` is for gates: a model with no version, which may have changed unnoticed, reuses no answer from before
        this client was opened. `go_on` adds these items to the runs that this client has already started. `check` is
        called before any call is paid for, and may raise to cancel.
        """
        self._is_gated = current
        with self._alone_with(plans):
            recordings = self._recordings(plans, items, repeats, refresh, current, go_on)
            check(recordings)
            begun = [each for each in recordings if not (go_on and each.plan.name in self.recorded)]
            for note in dict.fromkeys(filter(None, (self._why_asked(each, refresh) for each in begun))):
                self.watcher.note(note)
            resumed = {
                at: len(each.answers) for at, each in enumerate(recordings) if refresh and each.is_saved and not go_on
            }
            self._fill(recordings, give_up_batches=refresh)
            # If a resumed refresh got no new answer, start it over, so that old answers are not reported as fresh.
            if stuck := [
                at for at, had in resumed.items() if had == len(recordings[at].answers) < len(recordings[at].inputs)
            ]:
                for at in stuck:
                    recordings[at] = Recording.start(self.store, plans[at], items, repeats, not_before=self.started)
                    recordings[at].supersedes = True
                self._fill([recordings[at] for at in stuck])
            self.unanswered = sum(1 for recording in recordings for _ in recording.unanswered())
            for recording in recordings:
                if len(recording.answers) == len(recording.inputs):
                    recording.finish()
            self.recorded |= {each.plan.name: each.run for each in recordings if each.run}
            return [recording.as_run(is_recorded=True) for recording in recordings]

    def stored(self, plans: Sequence[RunPlan], items: Sequence[Item], *, refresh: bool = False) -> list[Run]:
        """The answers that `ask` would not have to call for. Nothing is sent or stored."""
        recordings = self._recordings(plans, items, 1, refresh, current=False)
        for recording in recordings:
            recording.take_cached()
        return [recording.as_run() for recording in recordings]

    def answers(self, model: ModelName | RunPlan, items: Sequence[Item]) -> list[Answer | None]:
        """An answer for each item, or None if it was never asked. The calls are stored, but not as a run."""
        plan = model if isinstance(model, RunPlan) else self.plans(model, "default", items)[0]
        with self._alone_with([plan]):
            recording = Recording(self.store, plan, items, 1, None)
            self._fill([recording])
        return list(map(recording.answers.get, recording.cache_keys[0]))

    def write(self, model: str, system: str, prompts: Sequence[str]) -> list[Answer | None]:
        """Free text for each prompt, as the answer's `key`. None for a prompt that was never sent."""
        provider = self.provider(model)
        if not provider.is_chat_service or provider.model.kind == "tev":
            raise PairsError(f"{model} cannot write text. Name a chat model: anthropic:... or openai:...")
        variant = Variant("default", VariantSettings.model_construct(), system)
        plan = RunPlan(model, provider, variant, header_digest(provider.model.settings))
        items = [Item(id=str(n), state=prompt, question="", options=(), gold="") for n, prompt in enumerate(prompts)]
        return self.answers(plan, items)

    def notes(self) -> list[str]:
        notes = []
        for name, reason in self.stops.items():
            provider = self._providers.get(name)
            stored = " Its answers so far are stored. Run the same command again to resume."
            if provider and not provider.model.reuses_answers:
                stored = ""
            elif provider and provider.may_drift and self._is_gated:
                stored = " A gate asks for every answer again, unless the model has a `version`."
            notes.append(f"{name} stopped: {reason}{stored}")
        return notes

    def _why_asked(self, recording: Recording, refresh: bool) -> str | None:
        """A note for a user who would be surprised that answers are being asked again, or being reused."""
        model, run = recording.plan.provider.model, recording.run
        if run is None or run.id:
            return f"{model.name}: resuming the interrupted refresh." if refresh else None
        latest = next(iter(self.store.runs.history(run.name, 1)), None)
        if latest is None or refresh:
            return None
        if not model.reuses_answers:
            return (
                f"{model.name} is called again, since it may have changed. "
                "To reuse its answers, give it a `version` or `depends_on` in pairs.yaml."
            )
        if latest.settings["model"]["version"] != model.version:
            return f"{model.name} has changed since its last run."
        if recording.replaces:
            return (
                f"{model.name} is called again for the gate, since it may have changed. "
                "To reuse its answers, give it a `version` in pairs.yaml."
            )
        return None

    def _alone_with(self, plans: Sequence[RunPlan]) -> ExitStack:
        """Lock these models against other processes. One that has to wait then reuses the other's answers."""
        models = {plan.service: plan.provider.model for plan in plans if plan.provider.model.reuses_answers}
        with ExitStack() as locks:
            for service, model in sorted(models.items()):
                waiting = partial(self.watcher.note, f"Waiting for another run of {model.name} to end.")
                locks.enter_context(self.store.lock(service.hex(), waiting))
            return locks.pop_all()

    def _fill(self, recordings: Sequence[Recording], give_up_batches: bool = False) -> None:
        """Ask for what is missing."""
        loads = workloads(recordings, self.limits)
        self.watcher.planned([load.forecast for load in loads])
        works: list[tuple[Workload, int, Work]] = []
        problems = []
        for load in loads:
            try:
                works += [(load, *work) for work in self._dispatcher.works(load, give_up_batches)]
            except PairsError as error:
                problems.append(str(error))
        if problems:
            raise PairsError("\n".join(dict.fromkeys(problems)))
        self._approve(sum(load.forecast.cost_usd or 0 for load in loads))
        for recording in recordings:
            recording.save()
        if not works:
            return
        self.store.check_writable()
        last_call = self.budget.spend.calls + sum(load.forecast.calls for load in loads if load.forecast.cost_usd)
        try:
            for load, answers, _ in works:
                self.watcher.began(load.name, answers)
            self._dispatcher.run([work for *_, work in works], partial(self._review_spending, last_call))
        except StoreError as error:
            raise RunCutShort(str(error)) from None
        finally:
            self.watcher.ended()
        for load, _, work in works:
            if work.stopped:
                self.stops[load.name] = work.stopped
                self.watcher.note(f"{load.name} stopped: {work.stopped}")

    def _approve(self, cost: float) -> None:
        budget = self.budget
        total = budget.spend.usd + cost
        if cost and self.limits.max_cost is None and total > max(COSTLY_USD, 2 * budget.approved):
            self.watcher.approve(cost)
            budget.approved = total
        budget.estimated += cost

    def _review_spending(self, last_call: int) -> None:
        """If spending is far above the estimate, ask the user before any more paid calls are made."""
        budget, spend = self.budget, self.budget.spend
        if not budget.is_waiting:
            return
        overrun = f"{dollars(spend.usd)} has been spent, against an estimate of {dollars(budget.estimated)} in all."
        rest = max(last_call - spend.calls, 1) * spend.usd / spend.calls
        self.watcher.note(f"{overrun} The rest is on hold.")
        try:
            self.watcher.approve(rest)
            budget.approved = spend.usd + rest
        except PairsError:
            budget.refusal = f"{overrun} The rest would cost about {dollars(rest)}. To continue, set --max-cost."
        budget.is_waiting = False
