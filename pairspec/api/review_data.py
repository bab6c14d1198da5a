"""What the review page is given. Nothing in its order follows from a label."""

from collections.abc import Container, Sequence
from typing import Any

from pairspec.authoring.review.item import ReviewItem, numbered_options
from pairspec.authoring.review.returned import FORMAT, MAX_COMMENT, MAX_NAME, VERSION, token
from pairspec.core.text import to_json
from pairspec.items.keys import right_keys
from pairspec.report.html.shared import input_data


def page_data(entries: Sequence[ReviewItem], copied: Container[str]) -> dict[str, Any]:
    """`copied` holds the `content` of the pairs that have an exact copy in the set."""
    asked = [to_json([entry.halves[0].question, list(numbered_options(entry.halves[0]).items())]) for entry in entries]
    # A file is often sorted by label, so the page has an order of its own, with each question's pairs together.
    order = sorted(
        range(len(entries)),
        key=lambda at: (entries[at].doubt is None, token(asked[at]), token(entries[at].content), entries[at].id),
    )
    places: dict[str, int] = {}
    questions: list[dict[str, Any]] = []
    pairs = []
    for at in order:
        entry, first = entries[at], entries[at].halves[0]
        if asked[at] not in places:
            places[asked[at]] = len(questions)
            options = [{"press": press, **option._asdict()} for press, option in numbered_options(first).items()]
            questions.append(
                {"text": first.question, "options": options, "key": token(to_json(sorted(first.keys)))[:8]}
            )
        pairs.append(_pair(entry, copied) | {"question": places[asked[at]]})
    content = {"questions": questions, "pairs": pairs}
    limits = {"comment": MAX_COMMENT, "name": MAX_NAME}
    return {"format": FORMAT, "version": VERSION, "page": token(to_json(content)), "limits": limits, **content}


def _pair(entry: ReviewItem, copied: Container[str]) -> dict[str, Any]:
    also_right, content = [right_keys(half)[1:] for half in entry.halves], entry.content
    optional = {
        "same": entry.halves[0].expect == "same" and len(entry.halves) == 2,
        "unlabelled": entry.unlabelled,
        "alsoRight": any(also_right) and also_right,
        "reasons": entry.reasons[entry.unlabelled :],  # The page has its own words for an input with no label.
    }
    return {
        "id": entry.id,
        "key": f"{content}:{entry.id}" if content in copied else content,
        "input": input_data(*(half.state for half in entry.halves)),
        "labels": entry.golds,
    } | {name: value for name, value in optional.items() if value}
