"""Reports on answers that are already stored or were made elsewhere."""

from collections.abc import Callable, Iterable
from functools import partial

from pairspec.api.gathering import gather, scoring_of
from pairspec.api.inputs import DEFAULT_ITEMS, DEFAULT_STORE, ItemSource, listed
from pairspec.api.project import Project
from pairspec.api.references import find_reference, is_version_of
from pairspec.core.errors import PairsError
from pairspec.core.files import PathName
from pairspec.items.answers import RunSet
from pairspec.items.splits import Split
from pairspec.report.model import AnswerSource, Report
from pairspec.runners.store.runs import split_name


def make_report(
    items: ItemSource = DEFAULT_ITEMS,
    *,
    models: str | Iterable[str] = (),
    variants: str | Iterable[str] = (),
    answers: PathName | Iterable[PathName] = (),
    split: Split | None = None,
    limit: int | None = None,
    bins: int = 15,
    by: str | Iterable[str] = (),
    store: PathName = DEFAULT_STORE,
    config: PathName | None = None,
    encoding: str | None = None,
) -> Report:
    """Score stored runs and `answers` files on the items, without calling any model.

    With neither `models` nor `answers`, every stored run that has answers for the items is scored.
    `bins` is the number of bins for ECE, and `by` names fields of the items to slice the scores on.
    """
    project = Project(store, config, split, limit, encoding)
    item_set = project.load(items)
    scoring = scoring_of(project, item_set, bins, by)
    source = StoredAnswers(
        project, partial(gather, project, item_set, listed(models), listed(variants), listed(answers))
    )
    if not source.run_set.runs:
        raise PairsError("No answers are stored for these items. Get some with `pairs run`, or give --answers FILE.")
    return Report(scoring, source.run_set, source)


class StoredAnswers(AnswerSource):
    """Answers from the store and from files. `read` gathers them, with a gate's reference if it is given one."""

    def __init__(self, project: Project, read: Callable[[str | None], RunSet]) -> None:
        self._project, self._read = project, read
        self.run_set = read(None)
        self._added: str | None = None

    def with_reference(self, name: str | None) -> RunSet | None:
        needed = name if name and self._lacks(name) else None
        if needed == self._added:
            return None
        run_set = self._read(needed) if needed else self.run_set
        self._added = needed
        return run_set

    def _lacks(self, name: str) -> bool:
        """Whether the store has this reference and `run_set` has not, or has another run under its name."""
        base, steps = split_name(name)
        reported = [run.name for run in self.run_set.runs]
        if name in reported and not (steps and any(is_version_of(each, base) for each in reported)):
            return False
        with self._project.open_store() as store:
            if not (latest := store.runs.history(base, 1)):
                return False
            return name not in reported or find_reference(store, name, {base: latest[0]}) != store.runs.find(name)
