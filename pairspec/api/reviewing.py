"""`review`: people's decisions on pairs, in the terminal or on a page, saved in the file that each pair is in."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

from pairspec.api.gathering import gather
from pairspec.api.inputs import DEFAULT_STORE, listed
from pairspec.api.project import ItemSet, Project
from pairspec.authoring.review.agreement import Reviewer, ReviewerAgreement, agreement
from pairspec.authoring.review.decisions import Review, ReviewResult
from pairspec.authoring.review.item import ReviewItem
from pairspec.authoring.review.returned import ReturnedFile, keys_of, latest, read_applied, read_returned, save_applied
from pairspec.authoring.review.unsettled import AnsweredSet, Unsettled, reviewable
from pairspec.authoring.review.votes import (
    Comment,
    Dispute,
    PairIndex,
    Skipped,
    VoteCount,
    matched,
    names_of,
    open_remarks,
    votes_by_pair,
)
from pairspec.core.errors import PairsError
from pairspec.core.files import PathName, write_text
from pairspec.items.splits import Split
from pairspec.items.unlabelled import ticks_not_counted
from pairspec.validators.sources import read_sources, versions

Paths = PathName | Iterable[PathName]


@dataclass(frozen=True, slots=True, kw_only=True)
class ReviewPage:
    out: str | None
    """None if nothing needed review, in which case no page was written."""
    pairs: int
    unpaired: int
    notes: list[str]


@dataclass(slots=True, kw_only=True)
class AppliedReviews(ReviewResult):
    unchanged: list[str]
    """Pairs that already matched their reviewers' decisions."""
    disputed: list[Dispute]
    skipped: list[Skipped]
    comments: list[Comment]
    reviewers: list[Reviewer]
    agreement: list[ReviewerAgreement]
    """For every two reviewers who saw some of the same pairs."""


class _Reviewed:
    """The specs and items under review, and the returned files that were applied to them before."""

    def __init__(self, project: Project, paths: Paths, judge: str | None = None) -> None:
        self.project, settings = project, project.settings
        self.sources = reviewable(read_sources(map(Path, listed(paths)), project.encoding))
        self.versions = versions(self.sources)
        self.unsettled = Unsettled(self.sources, settings.lint, judge)
        self.kept = read_applied(Path(project.store))

    @cached_property
    def entries(self) -> list[ReviewItem]:
        return self.unsettled.entries(self.versions[0])

    @cached_property
    def index(self) -> PairIndex:
        return PairIndex(self.entries)

    def waiting(self, everything: bool, answers: Sequence[PathName], split: Split | None) -> Review:
        if split not in (None, "dev", "test"):
            raise PairsError(f"There is no split '{split}'. Choose dev or test.")
        unsettled, sets = self.unsettled, []
        for items in self.versions:
            stored = gather(self.project, ItemSet(items, items, [])).runs if items else []
            against = [] if answers else stored
            # An answers file refers to items by id, so match it with the items files' version of the set.
            if answers and items is self.versions[-1]:
                run_set = gather(self.project, ItemSet(items, items, []), answers=answers)
                against = run_set.runs
                unsettled.notes += run_set.notes
            sets.append(AnsweredSet(items, stored, against))
        unsettled.notes += ticks_not_counted(self.versions[0])
        queue = unsettled.queue(sets, everything, open_remarks(self.kept, self.index) if self.kept else {})
        return self.review(unsettled.in_split(queue, split) if split else queue)

    def review(self, queue: list[ReviewItem]) -> Review:
        unsettled = self.unsettled
        return Review(queue, unsettled.notes, unsettled.spec_items, unsettled.made_from_specs, self.project.settings)


def review(
    paths: Paths = (),
    *,
    everything: bool = False,
    answers: Paths = (),
    judge: str | None = None,
    split: Split | None = None,
    store: PathName = DEFAULT_STORE,
    config: PathName | None = None,
    encoding: str | None = None,
) -> Review:
    """Start a review of the specs and items in `paths`, or in ./specs and ./items. No file is changed yet.

    The queue starts with the labels that `lint` doubts, going by `answers` files or else stored runs, and by a stored
    `judge`. Then come drafts, lapsed sign-offs, disputes and unlabelled inputs. With `everything`, every other pair
    that is not signed off follows. `split` keeps only the dev or the test part.
    """
    reviewed = _Reviewed(Project(store, config, encoding=encoding), paths, judge)
    return reviewed.waiting(everything, listed(answers), split)


def review_page(
    out: PathName,
    paths: Paths = (),
    *,
    everything: bool = False,
    answers: Paths = (),
    judge: str | None = None,
    split: Split | None = None,
    store: PathName = DEFAULT_STORE,
    config: PathName | None = None,
    encoding: str | None = None,
) -> ReviewPage:
    """Write the review queue for `paths`, or ./specs and ./items, as one offline page to send to a colleague.

    The queue has drafts, unlabelled inputs, disputes, and the labels that `lint` doubts given `answers`, stored runs or
    a `judge`. With `everything`, it has every pair that is not signed off. `split` keeps only dev or test.
    """
    from pairspec.api.review_data import page_data
    from pairspec.report.html.review import render_review

    out, answers, project = Path(out), listed(answers), Project(store, config, encoding=encoding)
    if out.suffix.lower() not in (".html", ".htm"):
        raise PairsError(f"{out}: the review is a page. Name a file that ends in .html.")
    reviewed = _Reviewed(project, paths, judge)
    project.check_output(out, None, [*answers, *(source.path for source in reviewed.sources)])
    waiting = reviewed.waiting(everything, answers, split)
    locked = Counter(entry.locked for entry in waiting.queue if entry.locked)
    notes = [*waiting.notes, *(f"Left {times:,} off the page. {why}" for why, times in locked.items())]
    if entries := [entry for entry in waiting.queue if not entry.locked]:
        # A doubted pair's entry may come from another version of the set than `reviewed.entries`.
        copied = {key[:16] for key in keys_of(reviewed.entries) if ":" in key}
        write_text(out, render_review(page_data(entries, copied)))
    pairs = sum(len(entry.halves) == 2 for entry in entries)
    return ReviewPage(out=str(out) if entries else None, pairs=pairs, unpaired=len(entries) - pairs, notes=notes)


def apply_reviews(
    files: Paths,
    paths: Paths = (),
    *,
    store: PathName = DEFAULT_STORE,
    config: PathName | None = None,
    encoding: str | None = None,
) -> AppliedReviews:
    """Apply the decisions in `files` to the specs and items in `paths`, or in ./specs and ./items.

    Each file was saved by the review page, or holds exported items with yes under `signed_off`. A pair is changed only
    if it is still as the reviewers saw it and they all agree. That includes reviewers whose files for the same page
    were applied earlier. If any file has a fault, nothing is changed.
    """
    notes: list[str] = []
    reviewed = _Reviewed(Project(store, config, encoding=encoding), paths)
    index = reviewed.index
    given = [(str(file), read_returned(Path(file), notes, index.by_key, encoding)) for file in listed(files)]
    pages = {file.page for _, file in given}
    earlier = [file for file in reviewed.kept if file.page in pages]
    for name, file in given:
        index.check(file, name, known_page=any(one.page == file.page for one in earlier))
        notes += _notes_on(name, file, earlier)
    pooled = latest([*earlier, *(file for _, file in given)])
    names = names_of(pooled)
    votes, applied = votes_by_pair(pooled, names, index), votes_by_pair(earlier, names, index)
    count = VoteCount(index)
    for pair in votes_by_pair([file for _, file in given], names, index):
        count.add(votes[pair], applied.get(pair, ()))
    sitting = reviewed.review([])
    # Save the votes first, so that an unwritable store changes nothing and an interrupted call can be repeated.
    save_applied(Path(store), (file for file in matched(pooled, earlier, index) if file not in earlier))
    refused = [Skipped(entry.id, str(error)) for entry, error in sitting.decide(count.verdicts)]
    result = sitting.finish()
    result.notes[:0] = notes
    result.left = len(count.disputed) + len(refused)
    reviewers, between = agreement(votes.values())
    return AppliedReviews(
        **asdict(result),
        unchanged=count.unchanged,
        disputed=count.disputed,
        skipped=[*count.skipped, *refused],
        comments=count.comments,
        reviewers=reviewers,
        agreement=between,
    )


def _notes_on(name: str, file: ReturnedFile, earlier: Sequence[ReturnedFile]) -> list[str]:
    if not file.decisions:
        return [f"{name} holds no decisions."]
    if any((one.page, one.reviewer_id) == (file.page, file.reviewer_id) and one.saved > file.saved for one in earlier):
        return [f"{name} is older than a file that was applied from the same reviewer. The newer decisions stand."]
    return []
