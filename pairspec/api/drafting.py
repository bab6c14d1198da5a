"""`draft`: a model writes new pairs into a spec, and another call labels each half blind."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pairspec.api.inputs import DEFAULT_STORE
from pairspec.api.project import Project
from pairspec.authoring.drafting.misses import Miss, TestedModel, misses_among
from pairspec.authoring.drafting.rounds import Drafting, DraftResult
from pairspec.authoring.drafting.seeds import asks, open_or_start, question_to_draft, read_inputs, trial_pair
from pairspec.authoring.editing.specfile import SpecFile
from pairspec.authoring.vetting import OwnInputs, findings_on
from pairspec.core.errors import PairsError, Problem, RunCutShort
from pairspec.core.files import PathName
from pairspec.core.text import count
from pairspec.items.item import Expect, Item, QuestionType, pair_up
from pairspec.items.splits import splits_of
from pairspec.runners.client import Client
from pairspec.runners.credentials import api_key
from pairspec.runners.models import resolve
from pairspec.runners.plan import RunPlan, plan_run
from pairspec.runners.prices import service_rates
from pairspec.runners.providers.base import Provider, Service
from pairspec.runners.watcher import Watcher
from pairspec.spec.question import SpecQuestion

DEFAULT_MAX_COST = 2.0
DEFAULT_ROUNDS = 5
MAX_DRAFTS = 1000


def draft(
    spec: PathName,
    model: str,
    n: int = 10,
    *,
    checker: str | None = None,
    against: str | None = None,
    expect: Expect = "flip",
    question: str | None = None,
    options: Mapping[str, str] | None = None,
    type: QuestionType | None = None,
    inputs: PathName | None = None,
    column: str | None = None,
    mask: bool = False,
    rounds: int = DEFAULT_ROUNDS,
    max_cost: float | None = None,
    store: PathName = DEFAULT_STORE,
    config: PathName | None = None,
    encoding: str | None = None,
    watcher: Watcher | None = None,
    **limits: Any,
) -> DraftResult:
    """Add `n` pairs written by a chat `model` to a spec, marked as drafts. Fewer leaves the result incomplete.

    `checker` labels each half blind, and is `model` unless given. With `question` and `options`, the spec need not
    exist. `inputs` names a file of real inputs to edit, in `column` if it is a table. Each 20 pairs get `rounds`
    rounds. `max_cost` is $2 unless given; `limits` are `concurrency` and `rpm`. With `mask`, personal data
    in the inputs is replaced by values that belong to nobody; otherwise such inputs are left out.

    With `against`, drafts are aimed at what that model gets wrong on dev, and kept only if it gets them wrong too.
    With `expect="same"`, each edit must leave the answer alone.
    """
    if not 1 <= n <= MAX_DRAFTS or rounds < 1:
        raise PairsError(f"One call drafts from 1 to {MAX_DRAFTS:,} pairs, in 1 round or more. Correct the numbers.")
    if expect not in ("flip", "same"):
        raise PairsError(f"A pair cannot expect '{expect}'. Choose flip or same.")
    if against == (checker or model):
        raise PairsError(f"{against} cannot check drafts that it must get wrong. Name another model with --checker.")
    project = Project(store, config, encoding=encoding)
    settings = project.settings
    fields = {"question": question, "type": type, "options": dict(options or {})}
    given = {name: value for name, value in fields.items() if value}
    specfile = open_or_start(Path(spec), given)
    asked, own = question_to_draft(specfile, given)
    result = DraftResult(spec=str(spec), wanted=n)
    # A spec that cannot take a pair, or a checker that cannot take its options, is refused before anything is paid.
    trial = trial_pair(specfile, asked, own)
    writer = resolve(model, settings)
    check = plan_run(resolve(checker or model, settings), "default", settings, trial)
    _check_models([writer, check.provider], max_cost, result)
    unused = None
    if inputs is not None:
        unused = OwnInputs(
            Path(inputs), read_inputs(Path(inputs), column, encoding), specfile, trial[0], settings, result.notes, mask
        )

    def vet(new: Sequence[Item], others: Sequence[Item]) -> list[Problem]:
        findings = findings_on(new, others, settings)
        return [Problem(one.message, one.file, one.line, one.pair_id, one.rule) for one in findings]

    cap = DEFAULT_MAX_COST if max_cost is None else max_cost
    with project.client(watcher, max_cost=cap, allow_unpriced=max_cost is None, **limits) as client:
        result.spend = client.budget.spend
        tested = client.plans([against], "default", trial) if against else []
        _check_models([plan.provider for plan in tested], max_cost, result)
        aim = None
        if against:
            aim = TestedModel(against, tested[0], _dev_misses(client, tested[0], specfile, asked, expect, result))
            own = own | {"split": "dev", "extra": {"found_against": against}}
        drafting = Drafting(
            client=client,
            writer=model,
            check=check,
            vet=vet,
            spec=specfile,
            question=asked,
            own=own,
            inputs=unused.left if unused else None,
            result=result,
            expect=expect,
            against=aim,
        )
        job = [str(specfile.path.resolve()), model, asked.text, asked.options, str(inputs)]
        drafting.run(rounds, json.dumps(job + ([expect, against] if against or expect == "same" else [])))
    result.complete = len(result.added) == n
    return result


def _dev_misses(
    client: Client, plan: RunPlan, spec: SpecFile, question: SpecQuestion, expect: Expect, result: DraftResult
) -> list[Miss]:
    """Among the spec's written pairs, and those that were generated from its templates."""
    written, generated = spec.split_items(), spec.generated_items()
    items = [item for item in written if item.extra["split"] == "dev"] + [
        item
        for item, split in zip(generated, splits_of(generated), strict=True)
        if split == "dev" and spec.is_templated(str(item.pair_id))
    ]
    pairs = pair_up(item for item in items if asks(item, question, expect))
    answers = client.answers(plan, [half for pair in pairs for half in pair]) if pairs else []
    if client.stops:
        raise RunCutShort(" ".join(client.notes()))
    if answers and all(answer and answer.status == "failed" for answer in answers):
        raise RunCutShort(f"Every call to {plan.name} failed. See why with `pairs run -m {plan.name} --limit 1`.")
    misses = misses_among(pairs, answers)
    found = f"{plan.name} gets {len(misses):,} of {count(len(pairs), 'dev pair')} wrong."
    if misses:
        client.watcher.note(found)
    else:
        result.notes.append(f"{found} With no misses to aim at, drafts are aimed at what the spec lacks.")
    return misses


def _check_models(providers: Sequence[Provider], max_cost: float | None, result: DraftResult) -> None:
    """Notes what the default cap cannot cover. Raises for a missing key, or a given cap that cannot be kept."""
    problems: list[str] = []
    for name, service in {each.model.name: each for each in providers if isinstance(each, Service)}.items():
        try:
            api_key(service)
        except PairsError as error:
            problems.append(str(error))
        if service_rates(service) is None:
            messages = result.notes if max_cost is None else problems
            messages.append(f"The price of {name} is unknown, so no cap covers it. Give it a `price` in pairs.yaml.")
    if problems:
        raise PairsError("\n".join(problems))
