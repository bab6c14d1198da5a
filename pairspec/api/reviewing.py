"""`review`: a person's decisions on pairs, each saved at once in the file that the pair is written in."""

from collections.abc import Iterable
from pathlib import Path

from pairspec.api.gathering import gather
from pairspec.api.inputs import DEFAULT_STORE, listed
from pairspec.api.project import ItemSet, Project
from pairspec.authoring.review.decisions import Review
from pairspec.authoring.review.unsettled import Answered, Unsettled, reviewable
from pairspec.core.files import PathName
from pairspec.validators.sources import read_sources, versions


def review(
    paths: PathName | Iterable[PathName] = (),
    *,
    everything: bool = False,
    answers: PathName | Iterable[PathName] = (),
    judge: str | None = None,
    store: PathName = DEFAULT_STORE,
    config: PathName | None = None,
    encoding: str | None = None,
) -> Review:
    """What a person should look at in specs and items; with no `paths`, in ./specs and ./items. It changes nothing.

    That is the labels that `lint` doubts, from `answers` files or else stored runs, and from a stored `judge`; then
    drafts and lapsed sign-offs; and with `everything`, every other pair that is not signed off.
    """
    project = Project(store, config, encoding=encoding)
    settings, answers = project.settings, listed(answers)
    sources = reviewable(read_sources(map(Path, listed(paths)), encoding))
    unsettled, sets = Unsettled(sources, settings.lint, judge), []
    for items in (all_versions := versions(sources)):
        stored = gather(project, ItemSet(items, items, [])).runs
        against = [] if answers else stored
        # An answers file goes by ids, which mean what the items files say.
        if answers and items is all_versions[-1]:
            run_set = gather(project, ItemSet(items, items, []), answers=answers)
            against = run_set.runs
            unsettled.notes += run_set.notes
        sets.append(Answered(items, stored, against))
    queue = unsettled.queue(sets, everything)
    return Review(queue, unsettled.notes, unsettled.spec_items, unsettled.made_from_specs, settings)
