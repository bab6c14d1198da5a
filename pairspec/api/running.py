"""Asking models for what is not stored yet, and scoring them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pairspec.analysis.evaluation import Evaluation
from pairspec.analysis.regression import DEFAULT_MARGIN
from pairspec.analysis.scoring import Scoring
from pairspec.api.gathering import add_store_facts, answers_files, run_set_of, scoring_of
from pairspec.api.inputs import DEFAULT_ITEMS, DEFAULT_STORE, ItemSource, listed
from pairspec.api.project import ItemSet, Project
from pairspec.api.references import find_reference, is_version_of, reference_notes
from pairspec.api.settling import Steps, settle
from pairspec.core.errors import PairsError, RunCutShort
from pairspec.core.files import PathName
from pairspec.items.answer_table import AnswerTable
from pairspec.items.answers import Run, RunEntry, RunSet, Spend
from pairspec.items.splits import Split
from pairspec.report.gates import Gates, check_margin
from pairspec.report.model import AnswerSource, Report
from pairspec.runners.client import Client, Models
from pairspec.runners.history import read_for_report, read_run
from pairspec.runners.plan import RunPlan
from pairspec.runners.recording import Recording
from pairspec.runners.store.runs import StoredRun
from pairspec.runners.watcher import Forecast, Watcher

DEFAULT_MODELS = ("embed", "keyword")


def run(
    items: ItemSource = DEFAULT_ITEMS,
    models: Models = DEFAULT_MODELS,
    *,
    variants: str | Iterable[str] = "default",
    repeat: int = 1,
    refresh: bool = False,
    gates: Gates | None = None,
    until_settled: bool = False,
    margin: float = DEFAULT_MARGIN,
    seed: int = 0,
    pack: bool = False,
    batch: bool = False,
    concurrency: int | None = None,
    rpm: float | None = None,
    max_cost: float | None = None,
    split: Split | None = None,
    limit: int | None = None,
    answers: PathName | Iterable[PathName] = (),
    beside: str | Iterable[str] = (),
    bins: int = 15,
    by: str | Iterable[str] = (),
    store: PathName = DEFAULT_STORE,
    config: PathName | None = None,
    encoding: str | None = None,
    watcher: Watcher | None = None,
) -> Report:
    """Ask each model, under each variant, for the answers that the store does not hold, and report on all of them.

    A model is a name that `-m` accepts, or any callable, plain or async. To name callables, pass a dict. A run that
    would cost more than a few dollars needs `max_cost`. `answers` files and the stored runs named in `beside` are
    scored too. If a model stops early, `Report.incomplete` says so and `Report.notes` gives the reason.

    With `until_settled`, pairs are asked in a random order that `seed` fixes. Asking stops when one run is clearly the
    most accurate, or when the remaining runs are within `margin` of each other; see `Report.settled`.

    `gates` are the gates that the caller will apply to the report. They are validated before any call is made, and a
    model without a `version` is then asked again, since it may have changed.
    """
    project = Project(store, config, split, limit, encoding)
    item_set = project.load(items)
    scoring = scoring_of(project, item_set, bins, by)
    _check_gates(gates, project, item_set)
    if until_settled:
        check_margin(margin)
        if clash := next(
            (name for name, given in [("a gate", gates), ("--batch", batch), ("--repeat", repeat > 1)] if given), None
        ):
            raise PairsError(f"--until-settled cannot be combined with {clash}. Leave one out.")
    if watcher and item_set.notes:
        watcher.note("\n".join(item_set.notes))
    limits: dict[str, Any] = {
        "concurrency": concurrency,
        "rpm": rpm,
        "max_cost": max_cost,
        "pack": pack,
        "batch": batch,
    }
    others, notes = answers_files(project, item_set, answers)
    with project.client(Steps(watcher or Watcher()) if until_settled else watcher, **limits) as client:
        plans = client.plans(models, variants, item_set.selected, is_dev=split == "dev")
        if clashes := {plan.name for plan in plans} & set(others):
            raise PairsError(f"An answers file and a model are both named '{min(clashes)}'. Rename the file.")
        notes = [*item_set.notes, *_unseen_prompts(plans), *notes]
        if until_settled:
            asked, runs, settled = settle(
                client, plans, list(others.values()), item_set.selected, margin=margin, seed=seed, refresh=refresh
            )
            run_set = run_set_of(runs, [*client.notes(), *notes])
            if len(run_set.runs) > len(runs):
                raise RunCutShort("A model changed its version between calls, so nothing is settled. Add --refresh.")
            run_set.new_spend, run_set.reused_before = client.budget.spend, client.started
            add_store_facts(run_set, project, client.store, item_set)
            return Report(scoring.on(asked), run_set, settled=settled)
        references = [*listed(beside), *([gates.no_worse_than] if gates and gates.no_worse_than else [])]
        if gates and {*(plan.name for plan in plans), *others, *references} == {name := gates.no_worse_than}:
            raise PairsError(f"{name} cannot be its own reference. For its previous run, use --no-worse-than {name}~1.")
        command = _Command(project, item_set, scoring, plans, repeat, others, notes, limits, watcher, client.started)
        return Report(scoring, command.ask(client, plans, refresh, bool(gates), references), command)


def _check_gates(gates: Gates | None, project: Project, items: ItemSet) -> None:
    if gates:
        gates.checked_limits(items.whole)
        if "expected_cost" in gates.limits and not project.settings.mistake_costs:
            raise PairsError("expected_cost needs the cost of each mistake. Set `mistake_costs` in pairs.yaml.")


@dataclass
class _Command(AnswerSource):
    """The state of one call of `run`. The report keeps it, so that a gate applied later can ask the models again."""

    project: Project
    items: ItemSet
    scoring: Scoring
    plans: Sequence[RunPlan]
    repeats: int
    others: dict[str, Run]
    notes: list[str]
    limits: dict[str, Any]
    watcher: Watcher | None
    started: float
    runs: dict[str, Run] = field(default_factory=dict)
    stored: dict[str, int | None] = field(default_factory=dict)
    spend: Spend = field(default_factory=Spend)

    def ask(
        self, client: Client, plans: Sequence[RunPlan], refresh: bool, gated: bool, beside: Sequence[str] = ()
    ) -> RunSet:
        store, items, settings = client.store, self.items, self.project.settings

        def read_beside(recordings: Sequence[Recording]) -> None:
            """The client calls this before it sends anything, so that a missing reference costs no calls."""
            asked = {each.plan.name: each.run for each in recordings}
            for name in (name for name in beside if name not in asked and name not in self.others):
                stored = find_reference(store, name, asked)
                self.notes += reference_notes(name, stored) if gated else []
                self.others = {name: read_for_report(store, name, stored, items.whole, settings)} | self.others

        runs = client.ask(
            plans, items.selected, repeats=self.repeats, refresh=refresh, current=gated, check=read_beside
        )
        tunes = self.project.split == "test" and any(item.type == "noul" for item in items.selected)
        for run in runs:
            if (stored := client.recorded[run.name]).id:
                self._record_scores(client, stored, run)
                if tunes:  # Yes-or-no thresholds are tuned on whatever is stored for the dev items.
                    run.answers = {**read_run(store, run.name, stored, items.whole, settings).answers, **run.answers}
            self.runs[run.name], self.stored[run.name] = run, stored.id
        self.spend += client.budget.spend
        run_set = run_set_of([*self.runs.values(), *self.others.values()], [*client.notes(), *self.notes])
        run_set.new_spend, run_set.unanswered, run_set.reused_before = self.spend, client.unanswered, self.started
        add_store_facts(run_set, self.project, store, items)
        return run_set

    def _record_scores(self, client: Client, stored: StoredRun, run: Run) -> None:
        """Store the scores for `pairs runs`. Scores from --split or --limit never replace those on more items."""
        metrics = Evaluation(self.scoring, [run]).runs[0]
        is_part = self.project.split or self.project.limit
        if not (is_part and stored.scores and stored.scores["items"] > metrics.items):
            client.store.runs.save(replace(stored, scores={name: getattr(metrics, name) for name in RunEntry.SCORES}))

    def record_gates(self, missed: Mapping[str, bool]) -> None:
        marks = {id: missed[name] for name, id in self.stored.items() if id and name in missed}
        if marks:
            with self.project.open_store(write=True) as store:
                store.runs.mark(marks)

    def with_current_answers(self, names: Collection[str]) -> RunSet | None:
        def is_stale(plan: RunPlan) -> bool:
            run = self.runs[plan.name]
            is_named = any(is_version_of(name, plan.name) for name in names)
            times = AnswerTable.of(run.answers, self.scoring.table.ids).columns["at"]
            return is_named and plan.provider.may_drift and bool((times < self.started).any())

        if not (stale := list(filter(is_stale, self.plans))):
            return None
        cap = self.limits["max_cost"]
        limits: dict[str, Any] = self.limits | {"max_cost": None if cap is None else max(cap - self.spend.usd, 0)}
        with self.project.client(self.watcher, **limits) as client:
            client.started = self.started
            return self.ask(client, stale, refresh=False, gated=True)


def _unseen_prompts(plans: Iterable[RunPlan]) -> list[str]:
    """A note for each model that ignores the prompt but is run under a variant that rewords it."""
    reworded = {
        plan.provider.model.name: plan.provider
        for plan in plans
        if (variant := plan.variant.settings).system or variant.advice or variant.question
    }
    return [
        f"{name} does not take `question`, so variants that reword the prompt cannot change its answers."
        for name, provider in reworded.items()
        if not provider.sees_prompt
    ]


def dry_run(
    items: ItemSource = DEFAULT_ITEMS,
    models: Models = DEFAULT_MODELS,
    *,
    variants: str | Iterable[str] = "default",
    repeat: int = 1,
    refresh: bool = False,
    gates: Gates | None = None,
    pack: bool = False,
    batch: bool = False,
    split: Split | None = None,
    limit: int | None = None,
    store: PathName = DEFAULT_STORE,
    config: PathName | None = None,
    encoding: str | None = None,
) -> list[Forecast]:
    """The calls that `run` would make for each model, and their likely cost. Needs no key, and stores nothing."""
    project = Project(store, config, split, limit, encoding)
    item_set = project.load(items)
    _check_gates(gates, project, item_set)
    selected = item_set.selected
    with project.client(dry=True, pack=pack, batch=batch) as client:
        plans = client.plans(models, variants, selected, is_dev=split == "dev")
        return client.forecast(plans, selected, repeats=repeat, refresh=refresh, current=bool(gates))
