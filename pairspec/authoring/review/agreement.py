"""How far reviewers agree with the labels, and with each other."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

from pairspec.analysis.agreement import cohens_kappa
from pairspec.authoring.review.returned import Judgement
from pairspec.authoring.review.votes import Vote
from pairspec.items.unlabelled import NO_LABEL


@dataclass(frozen=True, slots=True)
class Reviewer:
    name: str
    decided: int
    """How many pairs and unpaired inputs they decided on."""
    answered: int
    """How many labelled inputs they answered before seeing the label, not counting "unsure"."""
    unsure: int
    as_labelled: float | None
    """The share of `answered` on which they agreed with the label."""


@dataclass(frozen=True, slots=True)
class ReviewerAgreement:
    a: str
    b: str
    answered: int
    """How many inputs both answered before seeing the label, with neither unsure."""
    same_answer: float | None
    kappa: float | None
    decided: int
    """How many pairs both decided on."""
    same_decision: float | None


def agreement(pairs: Iterable[Sequence[Vote]]) -> tuple[list[Reviewer], list[ReviewerAgreement]]:
    own: dict[str, list[Judgement]] = {}
    shared: dict[tuple[str, str], list[tuple[Judgement, Judgement]]] = {}
    for votes in pairs:
        for vote in votes:
            own.setdefault(vote.reviewer, []).append(vote.judgement)
        for a, b in combinations(sorted(votes, key=lambda vote: vote.reviewer), 2):
            shared.setdefault((a.reviewer, b.reviewer), []).append((a.judgement, b.judgement))
    reviewers = [_reviewer(name, own[name]) for name in sorted(own)]
    return reviewers, [_between(*names, shared[names]) for names in sorted(shared)]


def _reviewer(name: str, judgements: Sequence[Judgement]) -> Reviewer:
    answers = [both for one in judgements for both in zip(one.answers, one.shown or (), strict=False)]
    matches = [answer == label for answer, label in answers if answer is not None and label not in ("", NO_LABEL)]
    decided, unsure = sum(bool(one.action) for one in judgements), sum(answer is None for answer, _ in answers)
    return Reviewer(name, decided, len(matches), unsure, _share(matches))


def _between(a: str, b: str, shared: Sequence[tuple[Judgement, Judgement]]) -> ReviewerAgreement:
    answers = [
        (one.options, mine, theirs)
        for one, other in shared
        for mine, theirs in zip(one.answers, other.answers, strict=False)
        if mine is not None and theirs is not None
    ]
    decisions = [one.verdict == other.verdict for one, other in shared if one.action and other.action]
    same = _share([mine == theirs for _, mine, theirs in answers])
    return ReviewerAgreement(a, b, len(answers), same, cohens_kappa(answers), len(decisions), _share(decisions))


def _share(hits: Sequence[bool]) -> float | None:
    return sum(hits) / len(hits) if hits else None
