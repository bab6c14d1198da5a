"""`draft`: a model writes new pairs into a spec, and another call labels each half blind."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pairspec.api.asking import calling
from pairspec.api.inputs import DEFAULT_STORE, PathName
from pairspec.config import load_config
from pairspec.items.errors import PairsError, Problem
from pairspec.items.item import Item, QuestionType
from pairspec.runners.adapter import Adapter, Service
from pairspec.runners.credentials import api_key
from pairspec.runners.models import resolve
from pairspec.runners.plan import plan_run
from pairspec.runners.prices import service_rates
from pairspec.runners.watcher import Watcher
from pairspec.spec.drafting.rounds import Drafting, DraftResult
from pairspec.spec.drafting.seeds import open_or_start, question_to_draft, read_inputs, trial_pair
from pairspec.validators.vetting import OwnInputs, findings_on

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
    settings = load_config(config)
    fields = {"question": question, "type": type, "options": dict(options or {})}
    given = {name: value for name, value in fields.items() if value}
    specfile = open_or_start(Path(spec), given)
    asked, own = question_to_draft(specfile, given)
    result = DraftResult(spec=str(spec), wanted=n)
    # A spec that cannot take a pair, or a checker that cannot take its options, is refused before anything is paid.
    trial = trial_pair(specfile, asked, own)
    writer = resolve(model, settings)
    check = plan_run(resolve(checker or model, settings), "default", settings, trial)
    unpriced = _unpriced([writer, check.adapter], max_cost, result)
    unused = None
    if inputs is not None:
        unused = OwnInputs(Path(inputs), read_inputs(Path(inputs), column), specfile, trial[0], settings, result.notes)

    def vet(new: Sequence[Item], others: Sequence[Item]) -> list[Problem]:
        findings = findings_on(new, others, settings)
        return [Problem(one.message, one.file, one.line, one.pair_id, one.rule) for one in findings]

    cap = DEFAULT_MAX_COST if max_cost is None else max_cost
    with calling(store, watcher, max_cost=cap, **limits) as caller:
        result.spend = caller.budget.spend
        drafting = Drafting(
            caller=caller,
            writer=writer,
            check=check,
            unpriced=unpriced,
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


def _unpriced(adapters: Sequence[Adapter], max_cost: float | None, result: DraftResult) -> set[str]:
    """The models that the default cap cannot cover. Raises for a missing key, or a given cap that cannot be kept."""
    problems, unpriced = [], set()
    for name, service in {each.model.name: each for each in adapters if isinstance(each, Service)}.items():
        try:
            api_key(service)
        except PairsError as error:
            problems.append(str(error))
        if service_rates(service) is None:
            unpriced.add(name)
            messages = result.notes if max_cost is None else problems
            messages.append(f"The price of {name} is unknown, so no cap covers it. Give it a `price` in pairs.yaml.")
    if problems:
        raise PairsError("\n".join(problems))
    return unpriced
