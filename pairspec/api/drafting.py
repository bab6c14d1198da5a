"""`draft`: a model writes new pairs into a spec, and another call labels each half blind."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pairspec.api.inputs import DEFAULT_STORE
from pairspec.api.project import Project
from pairspec.authoring.drafting.rounds import Drafting, DraftResult
from pairspec.authoring.drafting.seeds import open_or_start, question_to_draft, read_inputs, trial_pair
from pairspec.authoring.vetting import OwnInputs, findings_on
from pairspec.core.errors import PairsError, Problem
from pairspec.core.files import PathName
from pairspec.items.item import Item, QuestionType
from pairspec.runners.credentials import api_key
from pairspec.runners.models import resolve
from pairspec.runners.plan import plan_run
from pairspec.runners.prices import service_rates
from pairspec.runners.providers.base import Provider, Service
from pairspec.runners.watcher import Watcher

DEFAULT_MAX_COST = 2.0
DEFAULT_ROUNDS = 5
MAX_DRAFTS = 1000


def draft(
    spec: PathName,
    model: str,
    n: int = 10,
    *,
    checker: str | None = None,
    question: str | None = None,
    options: Mapping[str, str] | None = None,
    type: QuestionType | None = None,
    inputs: PathName | None = None,
    column: str | None = None,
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
    rounds. `max_cost` is $2 unless given; `limits` are `concurrency` and `rpm`.
    """
    if not 1 <= n <= MAX_DRAFTS or rounds < 1:
        raise PairsError(f"One call drafts from 1 to {MAX_DRAFTS:,} pairs, in 1 round or more. Correct the numbers.")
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
            Path(inputs), read_inputs(Path(inputs), column, encoding), specfile, trial[0], settings, result.notes
        )

    def vet(new: Sequence[Item], others: Sequence[Item]) -> list[Problem]:
        findings = findings_on(new, others, settings)
        return [Problem(one.message, one.file, one.line, one.pair_id, one.rule) for one in findings]

    cap = DEFAULT_MAX_COST if max_cost is None else max_cost
    with project.client(watcher, max_cost=cap, allow_unpriced=max_cost is None, **limits) as client:
        result.spend = client.budget.spend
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
        )
        drafting.run(rounds, json.dumps([str(specfile.path.resolve()), model, asked.text, asked.options, str(inputs)]))
    result.complete = len(result.added) == n
    return result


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
