"""`draft`: a model writes new pairs into a spec, and a checker labels each half without seeing its gold."""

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
    """Add `n` pairs written by a chat `model` to a spec, marked as drafts. With fewer, `complete` is False.

    `checker` labels each half without seeing its gold, and defaults to `model`. If you give `question` and `options`,
    the spec need not exist yet. Drafting stops after `rounds` rounds for every 20 pairs, or at `max_cost`, which
    defaults to $2. `limits` are `concurrency` and `rpm`.

    `inputs` names a file of real inputs to edit, taken from `column` if it is a table. Inputs with personal data are
    left out, unless `mask` is set to replace that data with made-up values.

    With `against`, drafts are modelled on that model's failures on dev, and kept only if it fails them too. With
    `expect="same"`, each edit must leave the answer unchanged.
    """
    if not 1 <= n <= MAX_DRAFTS or rounds < 1:
        raise PairsError(f"Ask for 1 to {MAX_DRAFTS:,} pairs, and for at least 1 round. Correct the numbers.")
    if expect not in ("flip", "same"):
        raise PairsError(f"A pair cannot expect '{expect}'. Choose flip or same.")
    if against == (checker or model):
        raise PairsError(f"{against} cannot be both the model under test and the checker. Name another with --checker.")
    project = Project(store, config, encoding=encoding)
    settings = project.settings
    fields = {"question": question, "type": type, "options": dict(options or {})}
    given = {name: value for name, value in fields.items() if value}
    specfile = open_or_start(Path(spec), given)
    asked, own = question_to_draft(specfile, given)
    result = DraftResult(spec=str(spec), wanted=n)
    # Before anything is paid for, check that the spec can take a pair and the checker can take its options.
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
    """The dev pairs that the model gets wrong, among the spec's written pairs and its generated template pairs."""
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
        result.notes.append(f"{found} With no failures to imitate, drafts fill the gaps in the spec instead.")
    return misses


def _check_models(providers: Sequence[Provider], max_cost: float | None, result: DraftResult) -> None:
    """Raises if a key is missing. A model with no known price is an error under `max_cost`, and otherwise a note."""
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
