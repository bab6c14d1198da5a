"""The summaries that `pairs review` prints when it ends."""

from collections.abc import Iterator, Sequence

from pairspec.api.reviewing import AppliedReviews
from pairspec.authoring.review.agreement import Reviewer, ReviewerAgreement
from pairspec.authoring.review.decisions import ReviewResult
from pairspec.core.text import count, listing, shorten

MOST_LISTED = 20
_ACTIONS = ("accepted", "relabelled", "labelled", "edited", "dropped")


def sitting_summary(result: ReviewResult) -> str:
    return "\n".join([f"{_done(result)}; {result.left:,} left.", *_updated(result)])


def applied_summary(result: AppliedReviews) -> str:
    others = {
        "already in effect": len(result.unchanged),
        "disputed": len(result.disputed),
        "skipped": len(result.skipped),
    }
    lines = ["; ".join([_done(result), *(f"{size:,} {name}" for name, size in others.items() if size)]) + "."]
    changed = {"Relabelled": result.relabelled, "Dropped": result.dropped}
    lines += [f"{name}: {listing(ids)}." for name, ids in changed.items() if ids]
    lines += _updated(result)
    disputes = [
        f"{one.id}  {'; '.join(f'{who}: {wish}' for who, wish in one.decisions.items())}. {one.note or ''}"
        for one in result.disputed
    ]
    by_reason: dict[str, list[str]] = {}
    for skipped in result.skipped:
        by_reason.setdefault(skipped.reason, []).append(skipped.id)
    lines += _block("Agreement", [*map(_reviewer, result.reviewers), *map(_between, result.agreement)])
    lines += _block("Disputed, and left open for `pairs review`", disputes)
    lines += _block("Skipped", [f"{listing(ids)}: {reason.rstrip('.')}." for reason, ids in by_reason.items()])
    lines += _block("Comments", [f"{one.id}  {one.reviewer}: {one.text}" for one in result.comments])
    return "\n".join(lines)


def _done(result: ReviewResult) -> str:
    done = ", ".join(f"{len(ids):,} {action}" for action in _ACTIONS if (ids := getattr(result, action)))
    return done or "Nothing changed"


def _updated(result: ReviewResult) -> list[str]:
    return [f"Updated {file}." for file in result.regenerated]


def _block(heading: str, lines: Sequence[str]) -> Iterator[str]:
    """Keeps each entry on one line, so that a reviewer's comment cannot look like the command's own output."""
    if lines:
        yield f"\n{heading}"
        yield from (f"  {shorten(line, 2200)}" for line in lines[:MOST_LISTED])
    if len(lines) > MOST_LISTED:
        yield f"  ... and {len(lines) - MOST_LISTED:,} more. --format json lists them all."


def _reviewer(one: Reviewer) -> str:
    line = f"{one.name} made {count(one.decided, 'decision')}"
    if one.as_labelled is not None:
        line += f", and, before seeing the label, agreed with it on {_of(one.as_labelled, one.answered, 'input')}"
    return line + (f"; unsure of {one.unsure:,}." if one.unsure else ".")


def _between(two: ReviewerAgreement) -> str:
    parts = []
    if two.same_answer is not None:
        kappa = "" if two.kappa is None else f", Cohen's kappa {two.kappa:.2f}"
        parts.append(f"the same answer on {_of(two.same_answer, two.answered, 'input', kappa)}")
    if two.same_decision is not None:
        parts.append(f"the same decision on {_of(two.same_decision, two.decided, 'pair')}")
    return f"{two.a} and {two.b}: {', and '.join(parts) or 'nothing to compare'}."


def _of(share: float, size: int, noun: str, more: str = "") -> str:
    return f"{round(share * size):,} of {count(size, noun)} ({share:.1%}{more})"
