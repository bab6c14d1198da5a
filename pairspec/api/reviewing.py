"""`review`: a person's decisions on pairs, each saved at once in the file that the pair is written in."""

from collections.abc import Iterable
from pathlib import Path

from pairspec.api.evidence import gather
from pairspec.api.inputs import DEFAULT_STORE, PathName, listed
from pairspec.config import load_config
from pairspec.validators.review.decisions import Review
from pairspec.validators.review.unsettled import Answered, Unsettled, reviewable
from pairspec.validators.sources import read_sources, versions


def review(
    paths: PathName | Iterable[PathName] = (),
    *,
    everything: bool = False,
    answers: PathName | Iterable[PathName] = (),
    judge: str | None = None,
    store: PathName = DEFAULT_STORE,
    config: PathName | None = None,
) -> Review:
    """What a person should look at in specs and items; with no `paths`, in ./specs and ./items. It changes nothing.

    That is the labels that `lint` doubts, from `answers` files or else stored runs, and from a stored `judge`; then
    drafts and lapsed sign-offs; and with `everything`, every other pair that is not signed off.
    """
    settings, answers = load_config(config), listed(answers)
    sources = reviewable(read_sources(map(Path, listed(paths))))
    unsettled, sets = Unsettled(sources, settings.lint, judge), []
    for items in (all_versions := versions(sources)):
        stored = gather(items, store=store, config=config).runs
        against = [] if answers else stored
        # An answers file goes by ids, which mean what the items files say.
        if answers and items is all_versions[-1]:
            evidence = gather(items, answers=answers, config=config)
            against = evidence.runs
            unsettled.notes += evidence.notes
        sets.append(Answered(items, stored, against))
    tasks = unsettled.tasks(sets, everything)
    answered = {id for one in sets for run in (*one.stored, *one.against) for id in run.answers}
    return Review(tasks, unsettled.notes, answered, unsettled.made_from_specs, settings)
