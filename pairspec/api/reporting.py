"""Reports on answers that are already stored or were made elsewhere."""

from collections.abc import Iterable
from functools import partial

from pairspec.api.gathering import gather, scoring_of
from pairspec.api.inputs import DEFAULT_ITEMS, DEFAULT_STORE, ItemSource, listed
from pairspec.api.project import Project
from pairspec.api.references import StoredAnswers
from pairspec.core.errors import PairsError
from pairspec.core.files import PathName
from pairspec.items.splits import Split
from pairspec.report.model import Report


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
