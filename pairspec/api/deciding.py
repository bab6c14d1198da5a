"""Decisions from stored answers: which run, which mix of two, and how many pairs. Nothing here calls a model."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path

from pairspec.analysis.power import POWER, USUAL_CORRELATION
from pairspec.analysis.scoring import Scoring
from pairspec.api.gathering import gather, run_name, scoring_of
from pairspec.api.inputs import DEFAULT_ITEMS, DEFAULT_STORE, ItemSource, listed
from pairspec.api.project import Project
from pairspec.api.reporting import StoredAnswers
from pairspec.core.errors import PairsError
from pairspec.core.files import PathName
from pairspec.items.answers import RunSet
from pairspec.items.formats.rows import SUFFIXES
from pairspec.items.splits import Split
from pairspec.report.cascade import Cascade, Route
from pairspec.report.plan import Assumptions, Pilot, Plan
from pairspec.report.versus import HeadToHead, on_shared_items

_SMALLEST_GOAL = 1e-4
_USUAL_TOLERANCE = 0.01


def compare(
    a: PathName,
    b: PathName,
    items: ItemSource = DEFAULT_ITEMS,
    *,
    answers: PathName | Iterable[PathName] = (),
    split: Split | None = None,
    limit: int | None = None,
    store: PathName = DEFAULT_STORE,
    config: PathName | None = None,
    encoding: str | None = None,
) -> HeadToHead:
    """Compare run `b` with run `a` on the items that both answered.

    Each is a stored run (`tev`, `tev@careful`, `jev~1`), the name of one of `answers`, or the path of an answers file.
    """
    scoring, source = _named_runs(Project(store, config, split, limit, encoding), [a, b], items, answers)
    return HeadToHead(scoring, source.run_set, source)


def cascade(
    cheap: PathName,
    strong: PathName,
    items: ItemSource = DEFAULT_ITEMS,
    *,
    route: Route | None = None,
    tolerance: float | None = None,
    max_escalated: float = 1.0,
    folds: int = 5,
    answers: PathName | Iterable[PathName] = (),
    split: Split | None = None,
    limit: int | None = None,
    store: PathName = DEFAULT_STORE,
    config: PathName | None = None,
    encoding: str | None = None,
) -> Cascade:
    """Find and score a rule for passing `cheap`'s doubtful answers on to `strong`. Runs are named as in `compare`.

    The rule passes on as few items as it can while keeping accuracy within `tolerance` (0.01 by default) of `strong`.
    If the settings have `mistake_costs` and no `tolerance` is given, it minimises the expected cost instead. It never
    passes on a larger share of the items than `max_escalated`.

    `route` is what the rule looks at: `confidence`, the default if `cheap` gives probabilities, or else `answer`.
    """
    if route not in (None, "confidence", "answer"):
        raise PairsError(f"There is no route '{route}'. Choose confidence or answer.")
    if folds < 2:
        raise PairsError("Cross-validation needs at least 2 folds. Give more.")
    _check_shares(0, 1, tolerance=tolerance, max_escalated=max_escalated)
    scoring, source = _named_runs(Project(store, config, split, limit, encoding), [cheap, strong], items, answers)
    report = on_shared_items(scoring, source.run_set)
    tolerance = _USUAL_TOLERANCE if tolerance is None and not scoring.costs else tolerance
    return Cascade(report, route=route, tolerance=tolerance, max_escalated=max_escalated, folds=folds)


def plan(
    items: ItemSource = DEFAULT_ITEMS,
    *,
    gap: float | None = None,
    width: float | None = None,
    power: float = POWER,
    accuracy: float | None = None,
    disagreement: float | None = None,
    correlation: float | None = None,
    models: str | Iterable[str] = (),
    answers: PathName | Iterable[PathName] = (),
    split: Split | None = None,
    limit: int | None = None,
    store: PathName = DEFAULT_STORE,
    config: PathName | None = None,
    encoding: str | None = None,
) -> Plan:
    """How many pairs it takes to detect a `gap` in accuracy with probability `power`, or to get an interval `width`.

    The variance is estimated from a pilot: one or two runs on `items`, named by `models` or `answers`. Without a pilot,
    it comes from three assumptions: the `accuracy` (0.9), the share of items on which exactly one run is right
    (`disagreement`, 0.1), and the `correlation` between the halves of a pair (0.5).
    """
    assumed = {"accuracy": accuracy, "disagreement": disagreement, "correlation": correlation}
    _check_shares(0, 1, **assumed)
    _check_shares(_SMALLEST_GOAL, 0.99, gap=gap, width=width)
    _check_shares(0.5, 0.999, power=power)
    files = list(map(Path, listed(answers)))
    names: Sequence[PathName] = listed(models) or files
    if not names:
        basis = Assumptions(
            0.9 if accuracy is None else accuracy,
            disagreement,
            USUAL_CORRELATION if correlation is None else correlation,
        )
        return Plan(basis, gap=gap, width=width, power=power)
    if given := [name for name, value in assumed.items() if value is not None]:
        raise PairsError(f"The pilot measures the {given[0]}. Give either a pilot or an assumed {given[0]}, not both.")
    if len(names) == 1:
        names = [*names, *(file for file in files if file != Path(names[0]) and file.stem != names[0])]
    if len(names) > 2:
        raise PairsError(f"A pilot is one run or two, not {len(names)}. Name the runs to use, each with -m.")
    scoring, source = _named_runs(Project(store, config, split, limit, encoding), names, items, files)
    return Plan(Pilot(on_shared_items(scoring, source.run_set)), gap=gap, width=width, power=power)


def _check_shares(low: float, high: float, **shares: float | None) -> None:
    for name, share in shares.items():
        if share is not None and not low <= share <= high:
            raise PairsError(f"{name} should be from {low:g} to {high:g}, not {share:g}. Write 5% as 0.05.")


def _named_runs(
    project: Project, named: Sequence[PathName], items: ItemSource, answers: PathName | Iterable[PathName]
) -> tuple[Scoring, StoredAnswers]:
    """The items to score, and the answers of only the named runs, in the order given."""
    files, names = list(map(Path, listed(answers))), []
    for name in named:
        if not isinstance(name, str | PathLike):
            raise PairsError(f"{name!r} names no run. Run it first, and give its name as the report shows it.")
        if not isinstance(name, str) or Path(name).suffix.lower() in SUFFIXES:
            files.append(Path(name))
            names.append(Path(name).stem)
        else:
            names.append(name)
    if len({run_name(name, "default") for name in names}) < len(names):
        raise PairsError(f"Both runs are named '{names[0]}'. Name two different runs, or rename an answers file.")
    item_set = project.load(items)
    source = StoredAnswers(
        project, lambda reference: _only(names, gather(project, item_set, names, (), files, reference))
    )
    return scoring_of(project, item_set), source


def _only(names: Sequence[str], run_set: RunSet) -> RunSet:
    runs = {run.name: run for run in run_set.runs}
    run_set.runs = []
    for name in names:
        run = runs.get(name) or runs.get(run_name(name, "default"))
        if run is None:
            raise PairsError(
                f"'{name}' was answered by more than one served version, and those are never pooled. "
                "Ask again with `pairs run --refresh`, or see each version in `pairs report`."
            )
        run_set.runs.append(run)
    return run_set
