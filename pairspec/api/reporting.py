"""Reports on answers that are already stored or were made elsewhere."""

from collections.abc import Iterable

from pairspec.api.evidence import gather
from pairspec.api.inputs import DEFAULT_ITEMS, DEFAULT_STORE, ItemSource, PathName, listed, load, narrow
from pairspec.items.errors import PairsError
from pairspec.items.subset import Split
from pairspec.report.build import build_report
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
) -> Report:
    """Score stored runs and `answers` files on the items, without calling any model.

    With neither `models` nor `answers`, every stored run that has answers for the items is scored.
    `bins` is the number of bins for ECE, and `by` names fields of the items to slice the scores on.
    """
    whole_set = load(items)
    reported = narrow(whole_set, split=split, limit=limit)
    evidence = gather(
        whole_set,
        models=models,
        variants=variants,
        answers=answers,
        store=store,
        config=config,
        split=split,
        limit=limit,
    )
    if not evidence.runs:
        raise PairsError("No answers are stored for these items. Get some with `pairs run`, or give --answers FILE.")
    return build_report(reported, evidence, bins=bins, by=listed(by), whole_set=whole_set)
