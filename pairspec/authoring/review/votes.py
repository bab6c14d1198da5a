"""Combines several reviewers' decisions on each pair into changes and disputes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pairspec.authoring.editing.settling import as_pair
from pairspec.authoring.editing.verdicts import Verdict
from pairspec.authoring.review.item import ReviewItem
from pairspec.authoring.review.returned import Judgement, ReturnedFile, keys_of
from pairspec.core.errors import InputError, Problem
from pairspec.core.text import count, shorten
from pairspec.validators.suite import case_name


class Vote(NamedTuple):
    reviewer: str
    judgement: Judgement

    @property
    def wish(self) -> str:
        """The decision in words."""
        verdict = self.judgement.verdict
        if verdict == "drop" or verdict is None:
            return verdict or "no decision"
        labels = " and ".join(verdict)
        return f"label {labels}" if verdict != self.judgement.shown else f"accept {labels if any(verdict) else 'it'}"


@dataclass(frozen=True, slots=True)
class Dispute:
    id: str
    decisions: dict[str, str]
    """Each reviewer's decision, in words."""
    note: str | None = None


@dataclass(frozen=True, slots=True)
class Skipped:
    id: str
    reason: str


@dataclass(frozen=True, slots=True)
class Comment:
    id: str
    reviewer: str
    text: str


class PairIndex:
    """The current pairs, by the keys that returned files use."""

    def __init__(self, entries: Sequence[ReviewItem]) -> None:
        self.by_key: dict[str, ReviewItem] = {}
        for key, entry in zip(keys_of(entries), entries, strict=True):
            # Index both forms of the key, since a copy may have been added or removed after the page was made.
            self.by_key[key] = self.by_key[f"{key[:16]}:{entry.id}"] = entry
        self.ids = {entry.id for entry in entries}

    def find(self, judgement: Judgement) -> ReviewItem | None:
        return self.by_key.get(judgement.key) or self.by_key.get(f"{judgement.key}:{judgement.id}")

    def check(self, file: ReturnedFile, name: str, known_page: bool) -> None:
        """Raises if the file reviews some other set, or gives answers that do not fit its pairs."""
        entries = [self.find(judgement) for judgement in file.decisions]
        if entries and not (known_page or any(entries) or any(one.id in self.ids for one in file.decisions)):
            message = (
                f"nothing here matches its {count(len(entries), 'decision')}, such as that on "
                f"'{shorten(file.decisions[0].id)}'. Name the specs or items that it was made from."
            )
            raise InputError(Problem(message, name))
        for judgement, entry in zip(file.decisions, entries, strict=True):
            if entry and (fault := _misfit(judgement, entry)):
                raise InputError(Problem(f"on {entry.id}, {fault}. Correct it, or have it saved again.", name))


def _misfit(judgement: Judgement, entry: ReviewItem) -> str | None:
    size, keys = len(entry.halves), entry.halves[0].keys
    if any(len(given) != size for given in (judgement.shown, judgement.labels, judgement.answers) if given):
        return "there is not one answer for each half"
    labels = () if judgement.labels == entry.golds else judgement.labels
    strays = [key for key in (*judgement.answers, *labels) if key is not None and key not in keys]
    return f"'{shorten(strays[0], 40)}' is not one of the options" if strays else None


def names_of(files: Sequence[ReturnedFile]) -> dict[str, str]:
    """Each reviewer's name, by id. If several typed the same name, the later ones get a number."""
    names, taken = {}, Counter[str]()
    for id, name in {file.reviewer_id: " ".join(file.reviewer.split()) for file in files}.items():
        unique = name
        while taken[unique]:
            taken[name] += 1
            unique = f"{name} ({taken[name]})"
        names[id], taken[unique] = unique, 1
    return names


def votes_by_pair(files: Sequence[ReturnedFile], names: dict[str, str], index: PairIndex) -> dict[str, list[Vote]]:
    votes: dict[str, dict[str, Vote]] = {}
    for file in files:
        for judgement in file.decisions:
            entry = index.find(judgement)
            pair = case_name(entry.halves[0]) if entry else judgement.key
            votes.setdefault(pair, {})[file.reviewer_id] = Vote(names[file.reviewer_id], judgement)
    return {pair: list(by_reviewer.values()) for pair, by_reviewer in votes.items()}


def matched(files: Sequence[ReturnedFile], earlier: Sequence[ReturnedFile], index: PairIndex) -> Iterator[ReturnedFile]:
    """The files without the decisions that matched no pair, so that those are not later taken as applied."""
    known = {one.key for file in earlier for one in file.decisions}
    for file in files:
        decisions = tuple(one for one in file.decisions if one.key in known or index.find(one))
        yield file.model_copy(update={"decisions": decisions})


def open_remarks(files: Sequence[ReturnedFile], index: PairIndex) -> dict[str, list[str]]:
    """The disputes and comments to show in a later review, by `case_name`."""
    pairs = votes_by_pair(files, names_of(files), index)
    return {pair: list(_remarks(votes)) for pair, votes in pairs.items()}


def _remarks(votes: Sequence[Vote]) -> Iterator[str]:
    if len(_verdicts(votes)) > 1:
        yield f"Reviewers disagree. {'; '.join(f'{who}: {wish}' for who, wish in _wishes(votes).items())}."
    yield from (f"Comment from {vote.reviewer}: {vote.judgement.comment}" for vote in votes if vote.judgement.comment)


def _verdicts(votes: Sequence[Vote]) -> set[Verdict]:
    return {verdict for vote in votes if (verdict := vote.judgement.verdict)}


def _wishes(votes: Sequence[Vote]) -> dict[str, str]:
    return {vote.reviewer: vote.wish for vote in votes if vote.judgement.verdict}


@dataclass
class VoteCount:
    """The outcome of the votes. A pair is changed only if everyone who decided on it agrees."""

    index: PairIndex
    verdicts: list[tuple[ReviewItem, Verdict]] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    disputed: list[Dispute] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)

    def add(self, votes: Sequence[Vote], earlier: Sequence[Vote]) -> None:
        """Counts one pair's votes. `earlier` are the ones that a previous `--apply` counted."""
        entry = self.index.find(votes[0].judgement)
        id = entry.id if entry else votes[0].judgement.id
        self.comments += [Comment(id, who, said.comment) for who, said in votes if said.comment]
        verdicts, applied = _verdicts(votes), _verdicts(earlier)
        if entry and verdicts:
            self._add_present(entry, votes, applied)
        elif verdicts == {"drop"} and ("drop" in applied or id not in self.index.ids):
            self.unchanged.append(id)
        elif verdicts and "drop" in applied:
            note = "It is dropped already. To have it back, restore it in its file."
            self.disputed.append(Dispute(id, _wishes(votes), note))
        elif verdicts:
            self.skipped.append(Skipped(id, f"it {'has changed' if id in self.index.ids else 'was removed'} since"))

    def _add_present(self, entry: ReviewItem, votes: Sequence[Vote], applied: set[Verdict]) -> None:
        is_signed = as_pair(entry.halves).signed_off
        by_these = is_signed and applied == {entry.golds}
        wanted = _verdicts(votes)
        current = [vote for vote in votes if by_these or _saw(vote.judgement, entry, wanted)]
        verdicts = _verdicts(current)
        if is_signed and wanted == {entry.golds}:
            self.unchanged.append(entry.id)
        elif is_signed and not by_these:
            self.skipped.append(Skipped(entry.id, "it was signed off since, with labels that not every reviewer chose"))
        elif not verdicts or (not is_signed and verdicts == applied and _has_lapsed(entry, verdicts)):
            self.skipped.append(Skipped(entry.id, "its labels have changed since"))
        elif len(verdicts) > 1:
            self.disputed.append(
                Dispute(entry.id, _wishes(current), "It is no longer signed off." if by_these else None)
            )
            self.verdicts += [(entry, "reopen")] if by_these else []
        else:
            self.verdicts.append((entry, verdicts.pop()))


def _saw(judgement: Judgement, entry: ReviewItem, wanted: set[Verdict]) -> bool:
    """Whether the vote is still valid: each current label was shown to this reviewer or asked for by one."""
    if judgement.shown is None:
        return True
    known = [judgement.shown, *(verdict for verdict in wanted if not isinstance(verdict, str))]
    return all(any(labels[at] == gold for labels in known) for at, gold in enumerate(entry.golds))


def _has_lapsed(entry: ReviewItem, verdicts: Iterable[Verdict]) -> bool:
    """Whether it was signed off with one of these verdicts, and its labels were changed afterwards."""
    mark = entry.halves[0].extra.get("signed_off")
    return any(
        mark == as_pair([replace(half, gold=gold) for half, gold in zip(entry.halves, golds, strict=True)]).fingerprint
        for golds in verdicts
        if not isinstance(golds, str)
    )
